//! An inferred value can be read from some words of a message within the window.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{self, Field, Locale, Verdict, Wait};
use serde_json::Value as Json;

use super::LawRuling;
use crate::conform::observation::Observation;

/// No agent's window is wider.
const WIDEST_WINDOW: usize = 10;
/// The most words that one value is looked for in, other than a whole message.
const LONGEST_VALUE: usize = 12;

/// What the user has said, oldest first.
#[derive(Default)]
pub(super) struct SentMessages(Vec<SentMessage>);

enum SentMessage {
    Words(String),
    /// It takes a place in the window, but nothing may be read from it.
    Sensitive,
    /// A button's value, if it is known. It is in the window only if no handler took it.
    Press(Option<String>),
}

impl SentMessages {
    pub(super) fn note(&mut self, seen: &Observation) {
        let Some(before) = seen.before.as_ref().filter(|before| !matches!(before.wait, Some(Wait::Secure(_)))) else {
            return;
        };
        let words =
            seen.input().filter(|input| matches!(input, Input::Text(_) | Input::Speech(_))).and_then(Input::words);
        self.0.extend(match (seen.input(), words) {
            (_, Some(text)) if !text.contains(char::is_alphanumeric) => None,
            (_, Some(_)) if before.turn.asks_sensitive => Some(SentMessage::Sensitive),
            (_, Some(text)) => Some(SentMessage::Words(text.to_owned())),
            (Some(Input::Action(press)), _) => Some(SentMessage::Press(press.value.clone())),
            _ => None,
        });
    }

    /// Newest first.
    fn within(&self, window: usize) -> impl Iterator<Item = &SentMessage> {
        self.0.iter().rev().scan(0, move |places, message| {
            let is_inside = *places < window;
            *places += usize::from(!matches!(message, SentMessage::Press(_)));
            is_inside.then_some(message)
        })
    }
}

pub(super) fn within_window(seen: &Observation, messages: &SentMessages) -> LawRuling {
    let (subject, after) = (seen.subject, &seen.after);
    let window = if after.changed_agent() {
        WIDEST_WINDOW
    } else {
        inspect::history_window(&subject.program, &after.turn.agent)
    };
    let mut applied = false;
    for (name, value) in after.events.iter().filter(|event| event.is_inference()).flat_map(|it| it.entries("extracted"))
    {
        let is_source = |message: &SentMessage| match message {
            SentMessage::Words(text) | SentMessage::Press(Some(text)) => {
                subject.fields_named(name).iter().any(|field| can_be_read(field, value, text, &after.locale))
            }
            SentMessage::Press(None) => true,
            SentMessage::Sensitive => false,
        };
        if !messages.within(window).any(is_source) {
            return Err(format!("the value inferred for `{name}` is in none of the user's last {window} messages"));
        }
        applied = true;
    }
    Ok(applied)
}

/// Words that filled another field are left out before inference reads a message, so any run of words will do.
pub(super) fn can_be_read(field: &Field, value: &Json, text: &str, locale: &Locale) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let runs = (1..=LONGEST_VALUE).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
    let is_held = value.as_str().is_some_and(|value| text.contains(value));
    is_held
        || std::iter::once(text.to_owned())
            .chain(runs)
            .any(|run| matches!(field.read(&Input::Text(run), locale).verdict, Verdict::Valid(read) if read == *value))
}
