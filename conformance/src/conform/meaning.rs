//! What a caller means by a request, which need not be what the line hears.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::Field;
use gatherflow_engine::{Input, Request};
use serde_json::Value as Json;

use super::observation::TurnSnapshot;

#[derive(Clone)]
pub(super) struct CallerMove {
    pub(super) request: Request,
    /// The values that it must store or read back, if it is a plain answer or a filled-in form.
    pub(super) gives: Vec<(Field, Json)>,
    /// None if the caller could not say, as with babble.
    pub(super) meaning: Option<MeantReply>,
}

/// By default, nothing that a field could take.
#[derive(Clone, Default)]
pub(super) struct MeantReply {
    pub(super) answer: Option<FieldAnswer>,
    /// It is a yes to the values that were read back.
    pub(super) confirms: bool,
}

#[derive(Clone)]
pub(super) struct FieldAnswer {
    pub(super) field: String,
    pub(super) value: Json,
    /// As the caller said it, with no hesitation and nothing misheard.
    pub(super) words: String,
    /// The words that are still to come, if the caller paused half way.
    pub(super) rest: Option<String>,
}

impl CallerMove {
    pub(super) fn answering(input: Input, answer: FieldAnswer) -> Self {
        Self { meaning: Some(MeantReply { answer: Some(answer), confirms: false }), ..input.into() }
    }

    pub(super) fn confirming(input: Input) -> Self {
        Self { meaning: Some(MeantReply { answer: None, confirms: true }), ..input.into() }
    }

    /// It neither gives a value nor confirms one.
    pub(super) fn aside(input: Input) -> Self {
        Self { meaning: Some(MeantReply::default()), ..input.into() }
    }

    pub(super) fn answer(&self) -> Option<&FieldAnswer> {
        self.meaning.as_ref()?.answer.as_ref()
    }
}

impl From<Request> for CallerMove {
    fn from(request: Request) -> Self {
        Self { request, gives: Vec::new(), meaning: None }
    }
}

impl From<Input> for CallerMove {
    fn from(input: Input) -> Self {
        Request::Input(input, None).into()
    }
}

/// What a caller remembers from one turn to the next.
#[derive(Default)]
pub(super) struct Mind {
    /// By field, the latest answer that has not been stored.
    meant: BTreeMap<String, FieldAnswer>,
    /// The fields of which the line has half an answer.
    halves: BTreeSet<String>,
}

impl Mind {
    pub(super) fn meant(&self, field: &str) -> Option<&FieldAnswer> {
        self.meant.get(field)
    }

    pub(super) fn note_move(&mut self, sent: &CallerMove) {
        match (&sent.meaning, &sent.request) {
            (Some(_), _) => self.meant.extend(sent.answer().map(|answer| (answer.field.clone(), answer.clone()))),
            (None, Request::Input(input, _)) if input.words().is_some() => self.meant.clear(),
            (None, _) => {}
        }
    }

    pub(super) fn note_turn(&mut self, now: &TurnSnapshot) {
        self.meant.retain(|field, _| !now.vars.contains_key(field));
        self.halves.retain(|field| !now.vars.contains_key(field) && !now.has_event_for("read_back", field));
        self.halves.extend(now.events("follow_up").filter_map(|event| event.text("field")).map(str::to_owned));
    }

    pub(super) fn owes_rest(&self, field: &str) -> bool {
        self.halves.contains(field)
    }
}
