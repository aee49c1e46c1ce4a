//! All that the laws see of one turn.

use std::collections::BTreeMap;

use gatherflow_engine::inspect::{self, Field, Gathering, Locale, Slot, Wait};
use gatherflow_engine::{Input, Program, Refusal, Request, Session, Turn};
use serde_json::{Map, Value as Json};

use super::allowed::Allowed;
use super::meaning::CallerMove;
use super::subject::Subject;
use crate::samples::text_of;

/// A turn, and the session as the turn left it.
#[derive(Clone)]
pub(super) struct TurnSnapshot {
    pub(super) turn: Turn,
    pub(super) events: Vec<RevealedEvent>,
    pub(super) wait: Option<Wait>,
    pub(super) gathering: Option<Gathering>,
    /// For each field of that GATHER.
    pub(super) allowed: BTreeMap<String, Allowed>,
    /// Not masked.
    pub(super) vars: Map<String, Json>,
    pub(super) locale: Locale,
    pub(super) holds_secure_input: bool,
    pub(super) bytes: Bytes,
}

/// An answer and the saved session, as they would be sent and stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bytes {
    pub(super) answer: String,
    pub(super) saved: String,
}

/// An event of the trace, not masked.
#[derive(Clone)]
pub(super) struct RevealedEvent {
    pub(super) name: &'static str,
    pub(super) details: Map<String, Json>,
}

#[derive(Clone)]
pub(super) struct Observation<'a> {
    pub(super) subject: &'a Subject,
    pub(super) sent: CallerMove,
    /// None for a start.
    pub(super) before: Option<TurnSnapshot>,
    pub(super) after: TurnSnapshot,
    /// From another session, which has had the same requests.
    pub(super) twin: Bytes,
    /// From a session that was saved and restored just before the request, or why it could not be restored.
    pub(super) restored: Option<Result<Bytes, String>>,
}

impl Bytes {
    pub(super) fn of(answer: &Result<Turn, Refusal>, session: Option<&Session>) -> Self {
        let answer = answer.as_ref().map_or_else(serde_json::to_string, serde_json::to_string);
        Self { answer: answer.unwrap_or_default(), saved: session.map(Session::save).unwrap_or_default() }
    }
}

impl TurnSnapshot {
    pub(super) fn new(turn: Turn, session: &Session, bytes: Bytes) -> Self {
        let events = turn
            .trace
            .iter()
            .map(|event| RevealedEvent { name: event.name(), details: inspect::revealed_details(event) });
        let gathering = inspect::gathering(session);
        let fields = gathering.iter().flat_map(|gathering| &gathering.slots).map(|slot| &slot.field);
        Self {
            allowed: fields.map(|field| (field.name().to_owned(), Allowed::of(field, session))).collect(),
            events: events.collect(),
            wait: inspect::wait(session),
            gathering,
            vars: inspect::revealed_vars(session),
            locale: Locale::of(session),
            holds_secure_input: session.holds_secure_input(),
            turn,
            bytes,
        }
    }

    /// What the session gives for `request` once it has been saved and restored. None for a start.
    pub(super) fn after_restoring(&self, program: &Program, request: &Request) -> Option<Result<Bytes, String>> {
        let Request::Input(input, now) = request else { return None };
        let session = program.restore(&self.bytes.saved).map_err(|error| error.to_string());
        Some(session.map(|mut session| Bytes::of(&session.send_at(input.clone(), *now), Some(&session))))
    }

    pub(super) fn events(&self, name: &str) -> impl Iterator<Item = &RevealedEvent> {
        self.events.iter().filter(move |event| event.name == name)
    }

    /// The events after the last entry to a step, newest first.
    pub(super) fn since_entry(&self) -> impl Iterator<Item = &RevealedEvent> {
        self.events.iter().rev().take_while(|event| event.name != "flow_step_enter")
    }

    pub(super) fn has_event(&self, names: &[&str]) -> bool {
        self.events.iter().any(|event| names.contains(&event.name))
    }

    pub(super) fn has_event_for(&self, name: &str, field: &str) -> bool {
        self.events(name).any(|event| event.text("field") == Some(field))
    }

    /// The kind of the request to the line that the turn answers.
    pub(super) fn request(&self) -> Option<&str> {
        self.events("repair").next()?.text("kind")
    }

    pub(super) fn slot(&self, name: &str) -> Option<&Slot> {
        self.gathering.as_ref()?.slot(name)
    }

    /// Anything, if the field is of another GATHER.
    pub(super) fn allowed(&self, field: &Field) -> Allowed {
        self.allowed.get(field.name()).cloned().unwrap_or_default()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.gathering.iter().flat_map(|gathering| &gathering.slots)
    }

    /// Whether another agent was at work during the turn.
    pub(super) fn changed_agent(&self) -> bool {
        self.has_event(&["handoff", "handoff_return_handler", "delegate_start", "delegate_complete"])
    }
}

impl RevealedEvent {
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.details.get(key)?.as_str()
    }

    /// The entries of an object.
    pub(super) fn entries(&self, key: &str) -> impl Iterator<Item = (&String, &Json)> {
        self.details.get(key).and_then(Json::as_object).into_iter().flatten()
    }

    /// Whether a list holds the name, or an object has it as a key.
    pub(super) fn names(&self, key: &str, name: &str) -> bool {
        match self.details.get(key) {
            Some(Json::Array(items)) => items.iter().any(|item| item == name),
            other => other.is_some_and(|object| object.get(name).is_some()),
        }
    }

    pub(super) fn is_inference(&self) -> bool {
        self.name == "dsl_collect" && self.text("mode") == Some("prior_turn_inference")
    }
}

impl Observation<'_> {
    pub(super) fn input(&self) -> Option<&Input> {
        match &self.sent.request {
            Request::Input(input, _) => Some(input),
            _ => None,
        }
    }

    /// The words or keys that were sent, and then their alternatives.
    pub(super) fn transcripts(&self) -> Vec<String> {
        let alternatives = if let Some(Input::Speech(speech)) = self.input() { &*speech.alternatives } else { &[] };
        self.input().and_then(text_of).map(str::to_owned).into_iter().chain(alternatives.iter().cloned()).collect()
    }

    /// The slots of the GATHER that was waiting.
    pub(super) fn slots_before(&self) -> impl Iterator<Item = &Slot> {
        self.before.iter().flat_map(TurnSnapshot::slots)
    }

    /// What the waiting GATHER made of the reply as an answer. None if something else took the reply, or the GATHER
    /// may have changed first.
    pub(super) fn reading(&self) -> Option<&RevealedEvent> {
        const DIVERSIONS: [&str; 4] = ["sub_intent", "hook_executed", "flow_step_enter", "handoff"];
        if !matches!(self.before.as_ref()?.wait, Some(Wait::Answer)) || self.after.has_event(&["digression"]) {
            return None;
        }
        let mut undiverted = self.after.events.iter().take_while(|event| !DIVERSIONS.contains(&event.name));
        undiverted.find(|event| event.name == "dsl_collect")
    }

    /// Whether nothing but the user's reply can have changed the field's variable in this turn.
    pub(super) fn only_user_writes(&self, field: &Field) -> bool {
        !matches!(self.input(), None | Some(Input::ToolResult(_) | Input::ToolError(_) | Input::Transfer(_)))
            && !self.subject.mover.analysis.changes(field.name())
            && !self.after.changed_agent()
    }
}
