//! A flow under test.

use std::collections::BTreeMap;
use std::fmt;

use gatherflow_engine::inspect::{self, Field};
use gatherflow_engine::{NodeKind, Program, Request, Start};
use regex::Regex;

use super::audit::{Audit, Breach};
use super::caller::Caller;
use super::meaning::{CallerMove, Mind};
use super::replies::CallerAtTurn;
use crate::analysis::{Analysis, SearchWatch};
use crate::conversation::Conversation;
use crate::rules::{Monitor, RuleError, Rules};
use crate::search::MoveMaker;

/// Every conversation of a run takes place at this time, so that a seed repeats a run on any day.
const NOW: &str = "2026-06-02T10:00:00-04:00";

/// A caller gives up after this many turns, and two more for each field and step.
const PATIENCE: usize = 40;

pub(super) fn plain_start() -> Start {
    let mut start = Start::default();
    start.now = NOW.parse().ok();
    start
}

/// A flow, with what its callers and the laws need to know of it. Make it once, for many conversations.
pub struct Subject {
    pub(super) program: Program,
    /// Knows the values, messages and results that the flow tells apart.
    pub(super) mover: MoveMaker,
    pub(super) monitor: Monitor,
    /// Every document, in lower case.
    pub(super) text: String,
    /// By name.
    pub(super) fields: BTreeMap<String, Vec<Field>>,
    /// The fields' regexes, by their source.
    pub(super) regexes: BTreeMap<String, Regex>,
    patience: usize,
}

impl Subject {
    /// Looks the program over.
    pub fn new(program: &Program) -> Self {
        Self::analysed(program, &plain_start(), Rules::default())
    }

    /// As [`Subject::new`], and also holds the flow to its `always` rules. `start` tells which variables it is given.
    pub fn with_rules(program: &Program, start: &Start, rules: Rules) -> Result<Self, RuleError> {
        let subject = Self::analysed(program, start, rules);
        let analysis = &subject.mover.analysis;
        analysis.rules.check_names(program, &|name| analysis.knows(name))?;
        Ok(subject)
    }

    fn analysed(program: &Program, start: &Start, rules: Rules) -> Self {
        let monitor = Monitor::new(program, &rules);
        let all_fields = inspect::fields(program);
        let steps = program.graph().nodes.iter().filter(|node| node.kind == NodeKind::Step).count();
        let mover = MoveMaker::new(Analysis::new(program, start, rules, SearchWatch::Faults));
        let text = inspect::source_text(program).to_lowercase();
        let (mut fields, mut regexes) = (BTreeMap::new(), BTreeMap::new());
        for field in &all_fields {
            fields.entry(field.name().to_owned()).or_insert_with(Vec::new).push(field.clone());
            let new_rule = field.rule().filter(|&rule| !regexes.contains_key(rule));
            regexes.extend(new_rule.and_then(|rule| Some((rule.to_owned(), Regex::new(rule).ok()?))));
        }
        let patience = PATIENCE + 2 * (all_fields.len() + steps);
        Self { program: program.clone(), mover, monitor, text, fields, regexes, patience }
    }

    /// Has `caller` talk until the conversation ends or the caller tires of it. Stops at the first law that breaks.
    pub fn talk(&self, caller: &Caller, start: Start) -> Result<Conversation, Breach> {
        self.audit_call(caller, start).finish()
    }

    /// Checks the laws on a conversation of your own, such as a [`Fixture`](crate::Fixture)'s requests.
    pub fn check(&self, requests: impl IntoIterator<Item = Request>) -> Result<Conversation, Breach> {
        self.audit_requests(requests).finish()
    }

    pub(super) fn audit_call(&self, caller: &Caller, start: Start) -> Audit<'_> {
        self.audit_call_through(std::convert::identity, caller, start)
    }

    /// `line` carries each of the caller's requests to the flow.
    pub(super) fn audit_call_through(&self, line: fn(Request) -> Request, caller: &Caller, start: Start) -> Audit<'_> {
        let mut audit = Audit::new(self);
        audit.play(Request::Start(start).into());
        let mut mind = Mind::default();
        for (manner, dice) in caller.turns().take(self.patience) {
            let Some((session, now)) = audit.open_turn() else { break };
            mind.note_turn(now);
            let next = CallerAtTurn { subject: self, session, now, mind: &mind, dice }.reply(manner);
            mind.note_move(&next);
            audit.play(CallerMove { request: line(next.request), ..next });
        }
        audit
    }

    pub(super) fn audit_requests(&self, requests: impl IntoIterator<Item = Request>) -> Audit<'_> {
        let mut audit = Audit::new(self);
        requests.into_iter().for_each(|request| audit.play(CallerMove::from(request)));
        audit
    }

    pub(super) fn fields_named(&self, name: &str) -> &[Field] {
        self.fields.get(name).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subject").field(&self.program).finish()
    }
}
