//! What a flow asks of the way in which a conversation starts: its variables, its clock and its language.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Session, Start};

use super::steps::Step;
use super::terms::is_shown;
use super::{Analysis, Values};
use crate::formula::{Formula, NOW, Name, Op, Variable, apply, atoms, printed};
use crate::split::{Question, subject};

/// Names that the engine binds for a while, and no caller gives.
const BOUND_NAMES: [&str; 4] = ["error", "result", "params", "tool_args"];

pub(super) fn initial_values(steps: Option<&Vec<Step>>) -> BTreeMap<Name, Formula> {
    let mut values = BTreeMap::new();
    for step in steps.into_iter().flatten() {
        if let Step::Write { variable, value, .. } = step {
            let value = value.bind(&|own| Some(values.get(&own.name).cloned().unwrap_or_else(Formula::null)));
            values.insert(variable.name.clone(), value);
        }
    }
    values
}

impl Analysis {
    /// The variables that the flow tests and only its caller can give, and what it asks of an object of them.
    pub(crate) fn question_of_variables(&self, start: &Start, begun: &Session) -> (Vec<Name>, Question) {
        let (live, mut values) =
            (self.live.get(&self.outline.start).cloned().unwrap_or_default(), self.start_values(start, begun));
        let tests_of = |variable: &Variable| {
            let ids = self.terms.of_variable(variable).iter().filter(|id| live.contains(**id));
            ids.map(|id| self.terms.get(*id)).filter(|formula| !is_shown(formula)).collect::<Vec<_>>()
        };
        let is_varied = |variable: &&Variable| {
            let name = &*variable.name;
            let is_the_engines =
                name.starts_with('#') || (name.starts_with('_') && name != "_metadata") || BOUND_NAMES.contains(&name);
            if variable.agent != Some(self.entry.0)
                || is_the_engines
                || self.survey.written.contains(name)
                || start.vars.contains_key(name)
            {
                return false;
            }
            let atoms = atoms(tests_of(*variable), &(*variable).clone().into());
            let is_plain = |atom: &Formula| {
                atom.is_boolean() && atom.inputs().next().is_none() && atom.variables().all(|it| it == *variable)
            };
            match self.entry.1.get(name) {
                // One that is computed with is a constant of the flow's, such as a fee, more than a default.
                Some(_) => atoms.iter().all(is_plain) && atoms.iter().any(|atom| !atom.is_type_test()),
                None => atoms.iter().any(|atom| !matches!(atom.op(), Some(Op::Present | Op::HasContent))),
            }
        };
        let varied: Vec<_> = self.terms.variables().filter(is_varied).collect();
        for variable in &varied {
            let given = subject().part(&variable.name);
            let value = match self.entry.1.get(&variable.name) {
                Some(initial) => apply(Op::Choice, vec![given.under(Op::Present), given, initial.clone()]),
                None => given,
            };
            values.0.insert((*variable).clone(), value);
        }
        let ids = varied
            .iter()
            .flat_map(|variable| self.terms.of_variable(variable))
            .copied()
            .filter(|id| live.contains(*id));
        (varied.iter().map(|variable| variable.name.clone()).collect(), self.question_of(ids.collect(), &live, &values))
    }

    /// What it asks of the clock alone. An input that is compared with the clock is split by where the clock stands.
    pub(crate) fn question_of_clock(&self, start: &Start, begun: &Session) -> Question {
        let (clock, mut values) = (Variable::shared(NOW), self.start_values(start, begun));
        let ids = self
            .terms
            .of_variable(&clock)
            .iter()
            .filter(|id| self.live.get(&self.outline.start).is_some_and(|it| it.contains(**id)));
        values.0.insert(clock.clone(), subject());
        let tests: Vec<_> =
            ids.map(|id| values.put_into(self.terms.get(*id))).filter(|formula| !is_shown(formula)).collect();
        let is_alone = |atom: &Formula| !atom.is_type_test() && atom.inputs().all(|input| subject().is(input));
        Question { tests: atoms(&tests, &subject()).into_iter().filter(is_alone).collect(), ..Question::default() }
    }

    /// The languages and locales that conditions name.
    pub(crate) fn languages(&self) -> BTreeSet<String> {
        let variables = ["language", "session.interaction"].map(Variable::shared);
        let tests = variables.iter().flat_map(|variable| {
            atoms(self.terms.of_variable(variable).iter().map(|id| self.terms.get(*id)), &variable.clone().into())
        });
        let named = |test: Formula| test.nodes().filter_map(Formula::value).cloned().collect::<Vec<_>>();
        let values = tests.flat_map(named).flat_map(|value| value.as_array().cloned().unwrap_or_else(|| vec![value]));
        values.filter(|value| value.is_string()).map(|value| printed(&value)).collect()
    }

    /// `begun` is a conversation that `start` began. It gives the channel, the language and the clock.
    fn start_values(&self, start: &Start, begun: &Session) -> Values {
        let mut values = self.values(begun, &self.live.get(&self.outline.start).cloned().unwrap_or_default());
        values.0.retain(|variable, _| variable.agent.is_none());
        let given = start.vars.iter().map(|(name, value)| (name.as_str(), Formula::constant(value.clone())));
        let initial = self.entry.1.iter().map(|(name, value)| (&**name, value.clone()));
        values.0.extend(initial.chain(given).map(|(name, value)| (Variable::of(self.entry.0, name), value)));
        values
    }
}
