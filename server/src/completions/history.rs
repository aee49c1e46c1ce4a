//! A request's `messages`, reduced to what matters to a flow: what the user said, the calls that this server asked for,
//! and what the user had heard before each.

use std::collections::HashMap;

use axum::http::StatusCode;
use gatherflow_engine::{Input, Refusal};
use serde_json::Value as Json;

use super::call_id::{CallId, ConversationTag};
use super::outcome::ToolOutcome;
use crate::hearing::plain;
use crate::http::Problem;
use crate::service::MAX_TEXT_LENGTH;

pub(super) const MAX_EVENTS: usize = 1000;
/// How Pipecat and Vapi mark keys that were pressed.
const KEYPAD_PREFIXES: [&str; 2] = ["DTMF:", "User's Keypad Entry:"];
/// LiveKit reports a tool that outlived its turn as a second call, whose id has this added.
const LATE_SUFFIX: &str = "_final";

#[derive(Default)]
pub(super) struct History {
    pub(super) events: Vec<HistoryEvent>,
    /// The assistant's words after the last event, made [`plain`].
    pub(super) tail: String,
}

pub(super) struct HistoryEvent {
    /// The assistant's words since the event before, made [`plain`].
    pub(super) heard: String,
    pub(super) kind: EventKind,
}

pub(super) enum EventKind {
    Words(String),
    Call(HistoryCall),
}

pub(super) struct HistoryCall {
    pub(super) id: CallId,
    pub(super) name: String,
    pub(super) outcome: ToolOutcome,
}

impl HistoryEvent {
    pub(super) fn words(&self) -> Option<&str> {
        if let EventKind::Words(words) = &self.kind { Some(words) } else { None }
    }

    pub(super) fn call(&self) -> Option<&HistoryCall> {
        if let EventKind::Call(call) = &self.kind { Some(call) } else { None }
    }
}

impl History {
    /// Calls whose tag is not `is_own` were made by a model or another flow, and are left out.
    pub(super) fn read(messages: &[Json], mut is_own: impl FnMut(&ConversationTag) -> bool) -> Result<Self, Problem> {
        let (mut history, mut outcomes) = (Self::default(), HashMap::new());
        for message in messages {
            let (role, content) = (message.get("role").and_then(Json::as_str), text_of(message)?);
            match role.ok_or_else(|| invalid("each message must have a `role`"))? {
                "user" => history.push(EventKind::Words(content.unwrap_or_default())),
                "assistant" => {
                    history.tail += &plain(&content.unwrap_or_default());
                    let calls = message.get("tool_calls").and_then(Json::as_array).into_iter().flatten();
                    let own = calls.filter_map(read_call).filter(|call| is_own(&call.id.tag));
                    own.for_each(|call| history.push(EventKind::Call(call)));
                }
                "tool" => {
                    let id = message.get("tool_call_id").and_then(Json::as_str).unwrap_or_default();
                    let id = id.strip_suffix(LATE_SUFFIX).unwrap_or(id).to_owned();
                    note(&mut outcomes, id, ToolOutcome::read(&content.unwrap_or_default()));
                }
                _ => {
                    if let Some((id, outcome)) = content.as_deref().and_then(ToolOutcome::read_late) {
                        note(&mut outcomes, id, outcome);
                    }
                }
            }
        }
        for event in &mut history.events {
            if let EventKind::Call(call) = &mut event.kind {
                call.outcome = outcomes.remove(&call.id.to_string()).unwrap_or(ToolOutcome::Running);
            }
        }
        history.check(messages.last())?;
        Ok(history)
    }

    pub(super) fn calls(&self) -> impl DoubleEndedIterator<Item = &HistoryCall> {
        self.events.iter().filter_map(HistoryEvent::call)
    }

    /// Where the user's latest run of messages begins.
    pub(super) fn last_utterance(&self) -> usize {
        self.events.iter().rposition(|event| event.words().is_some() && !event.heard.is_empty()).unwrap_or(0)
    }

    fn push(&mut self, kind: EventKind) {
        self.events.push(HistoryEvent { heard: std::mem::take(&mut self.tail), kind });
    }

    /// Only the last message is refused, since the client will send the earlier ones again with every request.
    fn check(&self, last: Option<&Json>) -> Result<(), Problem> {
        let too_large = |message: String| Err(Refusal::new("limit_exceeded", message).into());
        if self.events.len() > MAX_EVENTS {
            return too_large(format!("`messages` holds over {MAX_EVENTS} user messages and tool calls"));
        }
        let Some(last) = last.filter(|last| last.get("role").is_some_and(|role| role == "user")) else { return Ok(()) };
        match text_of(last)? {
            Some(text) if is_too_long(&text) => too_large(format!("the message is over {MAX_TEXT_LENGTH} characters")),
            Some(_) => Ok(()),
            None => {
                Err(Problem::new(StatusCode::CONFLICT, "no_text", "a flow reads only text, and the message has none"))
            }
        }
    }
}

/// Messages that the user said with no reply between them, as one input. None if it is too long.
pub(super) fn input_of(utterance: &[HistoryEvent]) -> Option<Input> {
    let texts = || utterance.iter().filter_map(HistoryEvent::words).map(str::trim).filter(|text| !text.is_empty());
    // Keys and words cannot be joined, so the later kind wins.
    let is_keyed = texts().next_back().is_some_and(|text| keys(text).is_some());
    let input = if is_keyed {
        Input::Dtmf(texts().filter_map(keys).collect())
    } else {
        Input::text(texts().filter(|text| keys(text).is_none()).collect::<Vec<_>>().join(" "))
    };
    match input.words() {
        Some("") => Some(Input::NoInput),
        words => (!words.is_some_and(is_too_long)).then_some(input),
    }
}

fn is_too_long(text: &str) -> bool {
    text.chars().nth(MAX_TEXT_LENGTH).is_some()
}

fn keys(text: &str) -> Option<String> {
    let prefix = KEYPAD_PREFIXES.iter().find(|prefix| text.starts_with(*prefix))?;
    let keys: String = text.replace(prefix, "").split_whitespace().collect();
    keys.chars().all(|key| key.is_ascii_digit() || "*#".contains(key)).then_some(keys)
}

/// A placeholder never replaces a result.
fn note(outcomes: &mut HashMap<String, ToolOutcome>, id: String, outcome: ToolOutcome) {
    if !matches!(outcome, ToolOutcome::Running) {
        outcomes.insert(id, outcome);
    }
}

fn read_call(call: &Json) -> Option<HistoryCall> {
    let (id, name) = (CallId::parse(call.get("id")?.as_str()?)?, call.pointer("/function/name")?.as_str()?);
    Some(HistoryCall { id, name: name.to_owned(), outcome: ToolOutcome::Running })
}

/// None if the message has no text at all.
fn text_of(message: &Json) -> Result<Option<String>, Problem> {
    match message.get("content") {
        None | Some(Json::Null) => Ok(None),
        Some(Json::String(text)) => Ok(Some(text.clone())),
        Some(Json::Array(parts)) if parts.iter().all(Json::is_object) => {
            let texts: Vec<_> = parts.iter().filter_map(|part| part.get("text")?.as_str()).collect();
            Ok((!texts.is_empty()).then(|| texts.join(" ")))
        }
        Some(_) => Err(invalid("a message's `content` must be a string or a list of parts")),
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Problem {
    Refusal::new("invalid_input", message).into()
}
