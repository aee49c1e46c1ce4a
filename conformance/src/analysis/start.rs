//! What a flow asks of the way in which a conversation starts: its variables, its clock and its language.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Session, Start};
use indexmap::IndexSet;

use super::steps::AnalysisStep;
use super::terms::is_shown;
use super::{Analysis, VariableValues};
use crate::formula::{
    Formula, FormulaOp, FormulaVariable, FutureInput, LANGUAGE_NAMES, NOW, Name, apply, atoms, printed,
};
use crate::split::{Query, subject};

/// Names that the engine binds for a while, and no caller gives.
const BOUND_NAMES: [&str; 4] = ["error", "result", "params", "tool_args"];

pub(super) fn initial_values(steps: Option<&Vec<AnalysisStep>>) -> BTreeMap<Name, Formula> {
    let mut values = BTreeMap::new();
    for step in steps.into_iter().flatten() {
        if let AnalysisStep::Write { variable, value, .. } = step {
            let value = value.bind(&|own| Some(values.get(&own.name).cloned().unwrap_or_else(Formula::null)));
            values.insert(variable.name.clone(), value);
        }
    }
    values
}

impl Analysis {
    /// The variables that the flow tests and only its caller can give, and what it asks of an object of them.
    /// Those in `compared` count as tested.
    pub(crate) fn question_of_variables(
        &self,
        start: &Start,
        begun: &Session,
        compared: &[&Formula],
    ) -> (Vec<Name>, Query) {
        let (live, mut values) =
            (self.live.get(&self.outline.start).cloned().unwrap_or_default(), self.start_values(start, begun));
        let tests_of = |variable: &FormulaVariable| {
            let ids = self.terms.of_variable(variable).iter().filter(|id| live.contains(**id));
            ids.map(|id| self.terms.get(*id)).filter(|formula| !is_shown(formula)).collect::<Vec<_>>()
        };
        let is_varied = |variable: &&FormulaVariable| {
            let name = &*variable.name;
            let is_the_engines =
                name.starts_with('#') || (name.starts_with('_') && name != "_metadata") || BOUND_NAMES.contains(&name);
            if variable.agent != Some(self.entry.0)
                || is_the_engines
                || self.survey.fallbacks.contains(name)
                || (self.survey.written.contains(name) && self.survey.own.contains(name))
                || start.vars.contains_key(name)
            {
                return false;
            }
            let atoms = atoms(tests_of(variable), &(*variable).clone().into());
            let is_compared = compared.iter().any(|shown| shown.variables().any(|it| it == *variable));
            let is_plain = |atom: &Formula| {
                atom.is_boolean() && atom.inputs().next().is_none() && atom.variables().all(|it| it == *variable)
            };
            match self.entry.1.get(name) {
                // One that is computed with is a constant of the flow's, such as a fee, more than a default.
                Some(_) => atoms.iter().all(is_plain) && atoms.iter().any(|atom| !atom.is_type_test()),
                None => {
                    is_compared
                        || atoms
                            .iter()
                            .any(|atom| !matches!(atom.op(), Some(FormulaOp::Present | FormulaOp::HasContent)))
                }
            }
        };
        let varied: Vec<_> = self.terms.variables().filter(is_varied).collect();
        for variable in &varied {
            let given = subject().part(&variable.name);
            let value = match self.entry.1.get(&variable.name) {
                Some(initial) => {
                    apply(FormulaOp::Choice, vec![given.under(FormulaOp::Present), given, initial.clone()])
                }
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

    /// The values that it shows, as they depend on the start.
    pub(crate) fn shown_from_start(&self) -> IndexSet<&Formula> {
        let live = self.live.get(&self.outline.start).into_iter().flat_map(|live| live.ones());
        live.map(|id| self.terms.get(id)).filter(|formula| is_shown(formula)).collect()
    }

    /// What it asks of the clock, and of the inputs that it compares with the clock.
    pub(crate) fn question_of_clock(&self, start: &Start, begun: &Session) -> Query {
        let (clock, mut values) = (FormulaVariable::shared(NOW), self.start_values(start, begun));
        let live = self.live.get(&self.outline.start).cloned().unwrap_or_default();
        let ids = self.terms.of_variable(&clock).iter().copied().filter(|id| live.contains(*id));
        values.0.insert(clock.clone(), subject());
        self.question_of(ids.collect(), &live, &values)
    }

    /// A test of the caller's time zone, which no search varies.
    pub(crate) fn test_of_zone(&self) -> Option<&Formula> {
        let input = FutureInput::Engine("session.interaction".into());
        let zone = Formula::from(input.clone()).part("current").part("timezone");
        let mut formulas = self.terms.of_input(&input).iter().map(|id| self.terms.get(*id));
        formulas.find(|formula| !is_shown(formula) && !formula.is_type_test() && formula.mentions(&zone))
    }

    /// The languages and locales that conditions name.
    pub(crate) fn languages(&self) -> BTreeSet<String> {
        let tests = LANGUAGE_NAMES
            .map(|name| FutureInput::Engine(name.into()))
            .into_iter()
            .flat_map(|input| atoms(self.terms.of_input(&input).iter().map(|id| self.terms.get(*id)), &input.into()));
        let named = |test: Formula| test.nodes().filter_map(Formula::value).cloned().collect::<Vec<_>>();
        let values = tests.flat_map(named).flat_map(|value| value.as_array().cloned().unwrap_or_else(|| vec![value]));
        values.filter(|value| value.is_string()).map(|value| printed(&value)).collect()
    }

    /// `begun` is a conversation that `start` began. It gives the channel, the language and the clock.
    fn start_values(&self, start: &Start, begun: &Session) -> VariableValues {
        let mut values = self.values(begun, &self.live.get(&self.outline.start).cloned().unwrap_or_default());
        values.0.retain(|variable, _| variable.agent.is_none());
        let given = start.vars.iter().map(|(name, value)| (name.as_str(), Formula::constant(value.clone())));
        let initial = self.entry.1.iter().map(|(name, value)| (&**name, value.clone()));
        values.0.extend(initial.chain(given).map(|(name, value)| (FormulaVariable::of(self.entry.0, name), value)));
        values
    }
}
