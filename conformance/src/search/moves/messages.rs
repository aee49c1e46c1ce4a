//! Messages that answer no field: words that a condition looks for, digressions, buttons and forms.

use std::sync::Arc;

use gatherflow_engine::inspect::{self, Button, Locale};
use gatherflow_engine::{Form, FormField, FormFieldKind, Input, Press, Session};
use serde_json::Value as Json;

use super::near::printed;
use super::{Gap, Move, MoveMaker, Purpose, Setting, first_of_each};
use crate::analysis::Needs;

/// Words that no flow is likely to look for. The first that it does not is used.
const PLAIN_WORDS: [&str; 3] = ["something else", "hmm", "zzz"];
/// An earlier digression may take the first keyword of a later one.
const PHRASES_PER_CUE: usize = 2;

/// What can be said in one step.
pub(super) struct Messages {
    /// What its conditions want to know of the message.
    pub(super) needs: Needs,
    /// A message that meets none of them.
    pub(super) plain: Move,
    /// One of each other class.
    pub(super) texts: Vec<String>,
    cues: Vec<Move>,
    pub(super) gaps: Vec<Gap>,
}

impl MoveMaker {
    /// `takes_any` if the step waits for any message, and not for an answer.
    pub(super) fn other_messages(&self, session: &Session, takes_any: bool) -> Vec<Move> {
        let messages = self.messages(session);
        let purpose = if takes_any { Purpose::Answer } else { Purpose::Aside };
        let is_keyed = |text: &str| inspect::is_call(session) && text.bytes().all(|key| key.is_ascii_digit());
        let said = |text: &String| if is_keyed(text) { Input::Dtmf(text.clone()) } else { Input::text(text) };
        let mut moves: Vec<_> = inspect::open_form(session).map(filled_in).map(Move::answer).into_iter().collect();
        moves.extend(inspect::buttons(session).iter().flat_map(|button| presses(button, &messages)));
        moves.extend(messages.texts.iter().map(|text| Move::new(said(text), purpose)));
        if takes_any {
            moves.push(messages.plain.clone());
            moves.extend(self.mentions(session));
        }
        moves.extend(messages.cues.iter().cloned());
        moves
    }

    /// A message for each way, but the plain one, in which the step's conditions can come out.
    pub(crate) fn tested_messages(&self, session: &Session) -> Vec<String> {
        self.messages(session).texts.clone()
    }

    pub(super) fn messages(&self, session: &Session) -> Arc<Messages> {
        self.messages.get(Setting::of(session), || {
            let (needs, locale) = (self.analysis.of_message(session), Locale::of(session));
            let class = |text: &Json| needs.class(text, locale.now);
            let [plain, others @ ..] = PLAIN_WORDS.map(Json::from);
            let named = self.near(&needs, &locale).values(&plain);
            let blank = named.iter().any(|text| text == "").then(|| " ".into());
            let all: Vec<_> = [plain.clone()].into_iter().chain(named).chain(others).chain(blank).collect();
            let gaps = self.unsplit(&needs, &all);
            let texts: Vec<_> = first_of_each(all, class).iter().skip(1).map(printed).collect();
            let cues = cues(session, &texts).map(|words| Move::new(Input::Text(words), Purpose::Aside)).collect();
            Messages { plain: Move::answer(Input::Text(printed(&plain))), texts, cues, gaps, needs }
        })
    }
}

/// A digression's `CONDITION` may test the rest of the message.
fn cues(session: &Session, texts: &[String]) -> impl Iterator<Item = String> {
    inspect::cues(session).into_iter().flat_map(move |cue| {
        let first = cue.phrases.first().cloned().unwrap_or_default();
        let tested = texts.iter().filter(move |_| cue.has_condition).map(move |text| format!("{first} {text}"));
        cue.phrases.into_iter().take(PHRASES_PER_CUE).chain(tested)
    })
}

/// With its own value, and with each value that a condition looks for.
fn presses(button: &Button, messages: &Messages) -> Vec<Move> {
    let press = |press, is_likely: bool| Move { is_unlikely: !is_likely, ..Move::answer(Input::Action(press)) };
    let valued = messages.texts.iter().map(|text| Press::new(&button.press.id, Some(text.clone())));
    let valued = valued.map(|valued| press(valued, button.is_shown && button.is_input));
    [press(button.press.clone(), button.is_shown)].into_iter().chain(valued).collect()
}

fn filled_in(form: &Form) -> Input {
    let value = |field: &FormField| match field.kind {
        FormFieldKind::Options => field.options.first().cloned().unwrap_or_default(),
        FormFieldKind::Number => "2".to_owned(),
        FormFieldKind::Email => "marlow@example.com".to_owned(),
        FormFieldKind::Date => "2030-01-15".to_owned(),
        FormFieldKind::Phone => "202-555-0142".to_owned(),
        _ => "Marlow".to_owned(),
    };
    Input::Text(match form.fields.as_slice() {
        [only] => value(only),
        fields => {
            fields.iter().map(|field| format!("{}: {}", field.label, value(field))).collect::<Vec<_>>().join(", ")
        }
    })
}
