//! A reference model of steps, `GATHER`, retries, inference, read-back, requests to the line and `ON_ERROR`.
//!
//! It shares no code with the engine, and is built otherwise: it walks the document itself, recursively, and is told
//! what each reply means.

mod errors;
mod gather;
mod inference;
mod read_back;
mod requests;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::document::{
    Assignment, Body, COPY, Condition, Document, Field, LAPS, RECORD, Slot, Step, Writes, message, record, step_name,
};
use super::reply::{Mention, Opening, Reply};
use errors::Handling;
use read_back::{Doubts, ReadBack};
use requests::Line;

const REDACTED: &str = "[REDACTED]";

/// The part of a turn that the model foretells.
#[derive(Debug, Default, PartialEq, serde::Serialize)]
pub(super) struct Observed {
    pub(super) status: &'static str,
    pub(super) step: Option<String>,
    pub(super) asking: Option<String>,
    pub(super) confirming: Map<String, Json>,
    pub(super) vars: Map<String, Json>,
    pub(super) say: Vec<String>,
    pub(super) delay_ms: Option<u32>,
    pub(super) trace: Vec<Json>,
}

/// What a caller needs to know to make a reply whose meaning is certain.
pub(super) struct Situation {
    pub(super) asked: Option<Slot>,
    pub(super) is_gathering: bool,
    /// The value that is being read back for `asked`.
    pub(super) proposed: Option<Json>,
    /// The caller has been offered a person, or asked whether to stop.
    pub(super) is_at_check: bool,
    /// The line has weighed nothing yet for the field that it asks.
    pub(super) is_first_attempt: bool,
    pub(super) corrections: bool,
    pub(super) open: Vec<Slot>,
    pub(super) correctable: Vec<Slot>,
    pub(super) gathered_here: Vec<Slot>,
    pub(super) gathered_anywhere: Vec<Slot>,
}

impl Situation {
    pub(super) fn is_confirming(&self) -> bool {
        self.proposed.is_some()
    }
}

#[derive(Clone)]
enum Wait<'a> {
    Answer(Option<Slot>),
    Confirmation(ReadBack),
    Tool { handling: Option<Handling<'a>>, retries: u32 },
    Input,
    Resting,
    Halted,
    Ended(&'static str),
}

pub(super) struct Model<'a> {
    document: &'a Document,
    wait: Wait<'a>,
    at: usize,
    vars: BTreeMap<&'static str, Json>,
    masked: BTreeSet<&'static str>,
    failures: BTreeMap<Slot, u32>,
    /// Of each step entered since another waited for the user.
    attempts: BTreeMap<usize, u32>,
    /// What is still unused of each of the user's messages, the newest last.
    window: Vec<Message>,
    doubts: Doubts,
    line: Line,
    /// The words that the current step took.
    input: Option<String>,
    since_input: SinceInput,
    turn: Observed,
}

struct Message {
    unused: Vec<Mention>,
    is_faint: bool,
}

#[derive(Default)]
struct SinceInput {
    entries: u32,
    reentries_by_handlers: u32,
    steps_run: BTreeSet<usize>,
}

impl<'a> Model<'a> {
    pub(super) fn start(document: &'a Document) -> Self {
        let mut model = Self {
            document,
            wait: Wait::Answer(None),
            at: 0,
            vars: document.has_record.then(|| (RECORD, record())).into_iter().collect(),
            masked: BTreeSet::new(),
            failures: BTreeMap::new(),
            attempts: BTreeMap::new(),
            window: Vec::new(),
            doubts: Doubts::default(),
            line: Line::default(),
            input: None,
            since_input: SinceInput::default(),
            turn: Observed::default(),
        };
        if model.step().is_some() {
            model.enter(0);
        } else {
            model.complete_or_ask(&[]);
        }
        model
    }

    pub(super) fn hear(&mut self, reply: &Reply) {
        self.since_input = SinceInput { steps_run: [self.at].into(), ..SinceInput::default() };
        self.input = Some(reply.words());
        if !reply.is_blank {
            let is_secret = self.asked().is_some_and(|slot| self.is_sensitive(slot));
            let unused = if is_secret { Vec::new() } else { reply.mentions.clone() };
            self.window.push(Message { unused, is_faint: reply.is_faint });
        }
        if !self.takes_as_request(reply) {
            self.take_answer(reply);
        }
    }

    fn take_answer(&mut self, reply: &Reply) {
        match self.wait.clone() {
            Wait::Answer(asked) => self.answer(asked, reply),
            Wait::Confirmation(asked) if asked.is_inferred => self.confirm_inferred(asked, reply),
            Wait::Confirmation(asked) => self.confirm_heard(asked, reply),
            Wait::Input => self.test_input(),
            Wait::Resting => self.rest(),
            Wait::Halted => self.enter(self.at),
            Wait::Tool { .. } | Wait::Ended(_) => panic!("the model is not waiting for the user"),
        }
    }

    /// Takes what has been said and traced since the last call.
    pub(super) fn observe(&mut self) -> Observed {
        let status = match self.wait {
            Wait::Tool { .. } => "tool",
            Wait::Ended(status) => status,
            _ => "waiting",
        };
        let pending = if let Wait::Confirmation(asked) = &self.wait { &*asked.pending } else { &[] };
        let shown = |(slot, value): &(Slot, Json)| {
            (slot.name().to_owned(), if self.is_sensitive(*slot) { json!(REDACTED) } else { value.clone() })
        };
        let confirming = pending.iter().map(shown).collect();
        self.line.note_said(&self.turn.say, status == "tool");
        Observed {
            status,
            confirming,
            step: self.step().map(|_| step_name(self.at)),
            asking: self.asked().map(|slot| slot.name().to_owned()),
            vars: self.vars.keys().filter_map(|&name| Some((name.to_owned(), self.shown(name)?))).collect(),
            ..std::mem::take(&mut self.turn)
        }
    }

    pub(super) fn situation(&self) -> Situation {
        let slots =
            |test: &dyn Fn(&Field) -> bool| self.fields().iter().filter(|it| test(it)).map(|it| it.slot).collect();
        Situation {
            asked: self.asked(),
            is_gathering: matches!(self.wait, Wait::Answer(Some(_)) | Wait::Confirmation(_)),
            proposed: if let Wait::Confirmation(asked) = &self.wait { Some(asked.pending[0].1.clone()) } else { None },
            is_at_check: self.line.is_at_check(),
            is_first_attempt: matches!(self.wait, Wait::Answer(Some(slot)) if !self.doubts.has_weighed(slot)),
            corrections: self.step().is_some_and(|step| step.corrections),
            open: slots(&|field| self.listens_for(field)),
            correctable: slots(&|field| self.has_value(field.slot) && self.is_active(field)),
            gathered_here: slots(&|_| true),
            gathered_anywhere: self.all_fields().map(|field| field.slot).collect(),
        }
    }

    fn asked(&self) -> Option<Slot> {
        match &self.wait {
            Wait::Answer(asked) => *asked,
            Wait::Confirmation(asked) => Some(asked.slot()),
            _ => None,
        }
    }

    fn step(&self) -> Option<&'a Step> {
        match &self.document.body {
            Body::Flow(steps) => Some(&steps[self.at]),
            Body::TopLevel(_) => None,
        }
    }

    fn fields(&self) -> &'a [Field] {
        match &self.document.body {
            Body::Flow(steps) => &steps[self.at].fields,
            Body::TopLevel(fields) => fields,
        }
    }

    fn field(&self, slot: Slot) -> &'a Field {
        self.fields().iter().find(|field| field.slot == slot).unwrap()
    }

    fn all_fields(&self) -> Box<dyn Iterator<Item = &'a Field> + 'a> {
        match &self.document.body {
            Body::Flow(steps) => Box::new(steps.iter().flat_map(|step| &step.fields)),
            Body::TopLevel(fields) => Box::new(fields.iter()),
        }
    }

    fn is_sensitive(&self, slot: Slot) -> bool {
        self.document.sensitive.contains(&slot) && self.all_fields().any(|field| field.slot == slot)
    }

    fn has_value(&self, slot: Slot) -> bool {
        self.vars.contains_key(slot.name())
    }

    fn shown(&self, name: &str) -> Option<Json> {
        self.vars.get(name).map(|value| if self.masked.contains(name) { json!(REDACTED) } else { value.clone() })
    }

    fn laps(&self) -> u64 {
        self.vars.get(LAPS).and_then(Json::as_u64).unwrap_or(0)
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::IsSet(slot) => self.has_value(*slot),
            Condition::IsNotSet(slot) => !self.has_value(*slot),
            Condition::Equals(slot) => self.vars.get(slot.name()) == Some(&slot.value(false)),
            Condition::LapsBelow(limit) => self.laps() < u64::from(*limit),
            Condition::InputIs(word) => self.input.as_deref() == Some(word),
        }
    }

    fn write(&mut self, writes: &Writes) {
        for slot in &writes.clear {
            self.vars.remove(slot.name());
            self.failures.remove(slot);
        }
        self.assign(writes.set);
    }

    fn assign(&mut self, assignment: Option<Assignment>) {
        match assignment {
            None => {}
            Some(Assignment::Fill(slot)) => self.fill(slot, slot.value(false)),
            Some(Assignment::CountLap) => self.set(LAPS, Some(json!(self.laps() + 1)), false),
            Some(Assignment::Copy(slot)) => {
                self.set(COPY, self.vars.get(slot.name()).cloned(), self.is_sensitive(slot));
            }
        }
    }

    fn fill(&mut self, slot: Slot, value: Json) {
        self.set(slot.name(), Some(value), self.is_sensitive(slot));
    }

    fn set(&mut self, name: &'static str, value: Option<Json>, is_masked: bool) {
        self.vars.remove(name);
        self.vars.extend(value.map(|value| (name, value)));
        self.masked.remove(name);
        self.masked.extend(is_masked.then_some(name));
    }

    fn say(&mut self, place: &str) {
        self.turn.say.push(message(place));
    }

    fn trace(&mut self, event: Json) {
        self.turn.trace.push(event);
    }

    fn wait_for_user(&mut self, wait: Wait<'a>) {
        self.attempts.retain(|&step, _| step == self.at);
        self.wait = wait;
    }
}

fn names(slots: impl IntoIterator<Item = Slot>) -> Vec<&'static str> {
    slots.into_iter().map(Slot::name).collect()
}

/// A yes or no that opens the reply.
fn verdict(reply: &Reply) -> Option<bool> {
    reply.opening.filter(|&opening| opening != Opening::Actually).map(|opening| opening == Opening::Yes)
}

/// The same, but a yes that may have been misheard is none.
fn sure_verdict(reply: &Reply) -> Option<bool> {
    verdict(reply).filter(|&is_yes| !(is_yes && reply.is_faint))
}
