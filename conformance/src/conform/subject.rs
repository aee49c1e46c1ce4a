//! A flow under test.

use std::collections::BTreeMap;
use std::fmt;

use gatherflow_engine::inspect::{self, Field, Survey};
use gatherflow_engine::{NodeKind, Program, Request, Start};
use regex::Regex;
use serde_json::Value as Json;

use super::audit::{Audit, Breach};
use super::caller::Caller;
use super::replies::{Move, Speaker};
use crate::conversation::Conversation;

/// A caller gives up after this many turns, and two more for each field and step.
const PATIENCE: usize = 40;

/// A flow, with what its callers and the laws need to know of it. Make it once, for many conversations.
pub struct Subject {
    pub(super) program: Program,
    pub(super) survey: Survey,
    /// By name.
    pub(super) fields: BTreeMap<String, Vec<Field>>,
    /// The fields' regexes, by their source.
    pub(super) rules: BTreeMap<String, Regex>,
    /// For each variable or key, what conditions compare it with.
    constants: BTreeMap<String, Vec<Json>>,
    patience: usize,
}

impl Subject {
    /// Looks the program over.
    pub fn new(program: &Program) -> Self {
        let all_fields = inspect::fields(program);
        let steps = program.graph().nodes.iter().filter(|node| node.kind == NodeKind::Step).count();
        let mut survey = Survey::of(program);
        survey.text = survey.text.to_lowercase();
        let (mut fields, mut rules, mut constants) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for field in &all_fields {
            fields.entry(field.name().to_owned()).or_insert_with(Vec::new).push(field.clone());
            let new_rule = field.rule().filter(|&rule| !rules.contains_key(rule));
            rules.extend(new_rule.and_then(|rule| Some((rule.to_owned(), Regex::new(rule).ok()?))));
        }
        for (name, compared) in survey.reads.iter().filter_map(|(path, compared)| Some((path.last()?, compared))) {
            constants.entry(name.clone()).or_insert_with(Vec::new).extend_from_slice(compared);
        }
        let patience = PATIENCE + 2 * (all_fields.len() + steps);
        Self { program: program.clone(), survey, fields, rules, constants, patience }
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
        let mut audit = Audit::new(self);
        audit.play(Request::Start(start).into());
        for (manner, dice) in caller.turns().take(self.patience) {
            let Some((session, now)) = audit.open_turn() else { break };
            let next = Speaker { subject: self, session, now, dice }.reply(manner);
            audit.play(next);
        }
        audit
    }

    pub(super) fn audit_requests(&self, requests: impl IntoIterator<Item = Request>) -> Audit<'_> {
        let mut audit = Audit::new(self);
        requests.into_iter().for_each(|request| audit.play(Move::from(request)));
        audit
    }

    pub(super) fn fields_named(&self, name: &str) -> &[Field] {
        self.fields.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn constants_for(&self, name: &str) -> &[Json] {
        self.constants.get(name).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subject").field(&self.program).finish()
    }
}
