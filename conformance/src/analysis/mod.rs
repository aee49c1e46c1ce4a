//! What a search of every conversation has to know of a flow: what each state and each input can still decide.
//!
//! The engine outlines the flow. `steps` turns each test and write into formulas, and `propagate` carries them back, so
//! that each wait has the formulas that decide everything after it. Put a session's values into those, and what is left
//! is its `key`. Leave one input open, and what is left is the [`Query`] by which that input is split.

mod key;
mod propagate;
mod start;
mod steps;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use gatherflow_engine::inspect::{self, Field, KeyWriter, Locale, Origin, Outline, ParameterType};
use gatherflow_engine::{Program, Session, Start, Timestamp};
use indexmap::IndexSet;

use crate::formula::{
    Formula, FormulaNode, FormulaOp, FormulaVariable, FutureInput, MESSAGE, NOW, Name, TermLowering, ZONE,
};
use crate::rules::{FileLine, Rules};
use crate::split::{Query, subject};
pub(crate) use key::{Shelf, StateKey};
use propagate::{Live, union};
use steps::OutlineFacts;
use terms::{FormulaTable, OPEN, is_shown, marker};

/// What the search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchWatch {
    /// A message matters only if it could print something unset.
    Faults,
    /// So does each value and each choice of words within it.
    Wording,
}

/// The input that is to be split.
#[derive(Clone, Copy)]
pub(crate) enum About<'a> {
    /// What this variable of the active agent is about to be given.
    Variable(&'a str),
    Message,
    /// A reply that this field takes whole.
    Both(&'a str),
    /// What a later step will infer for this field.
    Inferred(&'a FormulaVariable),
}

pub(crate) struct Analysis {
    pub(crate) program: Program,
    pub(crate) rules: Rules,
    /// Without its points.
    outline: Outline,
    terms: FormulaTable,
    /// The live formulas of each point at which a session can wait.
    live: BTreeMap<usize, Live>,
    survey: OutlineFacts,
    /// The agent that conversations start in, and its initial values.
    entry: (usize, BTreeMap<Name, Formula>),
    /// The formulas that read the clock, the message or the like.
    of_shared: FixedBitSet,
    /// What each formula is while no variable is set.
    baselines: Vec<OnceLock<Formula>>,
    /// The counts of failures, and of broken constraints, that tests tell apart up to.
    ceilings: [u32; 2],
    /// The variables whose every value has to be told apart, since a loop changes them in ways that were not followed.
    widened: FixedBitSet,
    /// The value of [`ZONE`].
    zone: Timestamp,
    keys: KeyWriter,
}

/// The values that a session's variables have.
struct VariableValues(BTreeMap<FormulaVariable, Formula>);

impl VariableValues {
    fn get(&self, variable: &FormulaVariable) -> Formula {
        self.0.get(variable).cloned().unwrap_or_else(Formula::null)
    }

    fn put_into(&self, formula: &Formula) -> Formula {
        formula.bind(&|variable| Some(self.get(variable)))
    }
}

impl Analysis {
    /// For conversations that begin much as `start` does, and that must keep to `rules`.
    pub(crate) fn new(program: &Program, start: &Start, rules: Rules, watch: SearchWatch) -> Self {
        let mut outline =
            Outline::of(program, watch == SearchWatch::Wording || rules.texts_listened_for().next().is_some());
        let mut terms = FormulaTable::default();
        let given = start.vars.keys().map(|name| name.as_str().into()).collect();
        let (steps, survey) = steps::of(program, &outline, given, &rules, watch, &mut terms);
        let all = propagate::live_formulas(&outline, &steps, &survey, &mut terms);
        let kept = outline.wait_points().flat_map(|wait| [wait.before, wait.after]).chain([outline.start]);
        let live = kept.filter_map(|point| Some((point, all.get(point)?.clone()))).collect();
        let entry = (outline.points.first().map_or(0, |point| point.agent), start::initial_values(steps.first()));
        outline.points = Vec::new();

        let shared = terms.variables().filter(|it| it.agent.is_none() && !it.name.starts_with("#ahead"));
        let ceiling = |name: &str| {
            let tests = terms.of_input(&FutureInput::Engine(name.into())).iter().flat_map(|id| terms.get(*id).nodes());
            tests
                .filter_map(|node| node.value()?.as_f64())
                .map(|limit| (limit as u32).saturating_add(1))
                .max()
                .unwrap_or(1)
        };
        Self {
            program: program.clone(),
            of_shared: shared.flat_map(|variable| terms.of_variable(variable)).copied().collect(),
            baselines: vec![OnceLock::new(); terms.len()],
            ceilings: ["_validation_retries", "_abl_constraint_fail_count"].map(ceiling),
            widened: (terms.variables().filter(|it| it.agent.is_some()))
                .filter_map(|variable| terms.id_of(&variable.clone().into()))
                .collect(),
            zone: program.start(start.clone()).map(|(session, _)| Locale::of(&session).now).unwrap_or_default(),
            keys: KeyWriter::new(program),
            rules,
            outline,
            terms,
            live,
            survey,
            entry,
        }
    }

    /// Whether the flow itself sets or clears the variable, anywhere.
    pub(crate) fn changes(&self, name: &str) -> bool {
        self.survey.assigned.contains(name)
    }

    /// Whether the flow gives the variable a value or reads it, or the conversation starts with it.
    pub(crate) fn knows(&self, name: &str) -> bool {
        let is_of_flow = |id: &usize| self.terms.pedigree(*id).origin.outside().is_none();
        let mut named = self.terms.variables().filter(|variable| &*variable.name == name);
        self.survey.known.contains(name)
            || named.any(|variable| self.terms.of_variable(variable).iter().any(is_of_flow))
    }

    /// The first field that fills the variable.
    pub(crate) fn field(&self, variable: &FormulaVariable) -> Option<&Field> {
        self.survey.fields.get(variable)
    }

    pub(crate) fn type_from(&self, source: &str) -> Option<&ParameterType> {
        self.survey.received.get(source)
    }

    /// The fields that may yet be inferred from the user's next message.
    pub(crate) fn inferred_ahead(&self, session: &Session) -> Vec<(&FormulaVariable, &Field)> {
        let live = if self.survey.inferred.is_empty() { Default::default() } else { self.live_at(session, true) };
        self.survey
            .inferred
            .iter()
            .filter(|(_, (id, _))| live.contains(*id))
            .map(|(variable, (_, field))| (variable, field))
            .collect()
    }

    /// The tests of what the search cannot choose, each with where it is written.
    pub(crate) fn unsteered(&self) -> impl Iterator<Item = (&Name, Origin)> {
        self.terms.unsteered.iter().filter_map(|(test, origin)| {
            let name = test
                .inputs()
                .find_map(|input| if let FutureInput::Unsteered(name) = input { Some(name) } else { None })?;
            Some((name, test.origin().unwrap_or(*origin)))
        })
    }

    /// Whether one of [`Analysis::unsteered`] lies ahead.
    pub(crate) fn may_meet_unsteered(&self, session: &Session) -> bool {
        !self.terms.unsteered.is_empty() && self.is_ahead(&self.live_at(session, false), OPEN)
    }

    /// A variable that lies ahead, and that a loop may change without end.
    pub(crate) fn changing_ahead(&self, session: &Session) -> Option<&Name> {
        let live = (!self.widened.is_clear()).then(|| self.live_at(session, false))?;
        let id = self.widened.intersection(&live).next()?;
        self.terms.get(id).variables().next().map(|variable| &variable.name)
    }

    /// Whether one of this flow's functions is written there.
    pub(crate) fn has_origin(&self, origin: Origin) -> bool {
        (0..self.terms.len()).any(|id| self.terms.get(id).any(&|node| node.origin() == Some(origin)))
    }

    /// For lowering a rule that reads none of the flow's variables.
    pub(crate) fn lowering(&self) -> TermLowering<'_> {
        TermLowering { program: &self.program, agent: self.entry.0, written: &self.survey.known }
    }

    /// What is written at `origin`, and where, unless it is a rule of no file.
    pub(crate) fn source_of(&self, origin: Origin) -> (String, Option<FileLine>) {
        match origin.outside() {
            Some(rule) => self.rules.source_of(rule),
            None => {
                let location = origin.location(&self.program);
                (origin.text(&self.program).to_owned(), Some((location.file, location.line)))
            }
        }
    }

    /// What the rest of the conversation asks of the input that `session` waits for.
    pub(crate) fn question(&self, session: &Session, about: About) -> Query {
        let (live, agent) = (self.live_at(session, true), active_agent(session));
        let message = [MESSAGE, Outline::FRESH_INPUT].map(FormulaVariable::shared);
        let (variables, answer): (Vec<_>, _) = match about {
            About::Variable(name) => (vec![FormulaVariable::of(agent, name)], None),
            About::Message => (message.into(), None),
            About::Both(name) => (message.into_iter().chain([FormulaVariable::of(agent, name)]).collect(), None),
            About::Inferred(variable) => (Vec::new(), Some(FutureInput::Answer(variable.clone(), 0))),
        };
        let read = variables
            .iter()
            .flat_map(|variable| self.terms.of_variable(variable))
            .copied()
            .filter(|id| live.contains(*id));
        let ids: BTreeSet<_> = read.chain(answer.iter().flat_map(|answer| self.about_input(answer, &live))).collect();
        if ids.is_empty() {
            return Query::default();
        }
        let mut values = self.values(session, &live);
        values.0.extend(variables.into_iter().map(|variable| (variable, subject())));
        let question = self.question_of(ids, &live, &values);
        answer.map_or(question.clone(), |answer| question.replace(&answer.into(), &subject()))
    }

    /// The formulas with these numbers, and those on each future input that they lead to.
    fn question_of(&self, ids: BTreeSet<usize>, live: &Live, values: &VariableValues) -> Query {
        let mut ids: IndexSet<_> = ids.into_iter().collect();
        let (mut tests, mut shown, mut followed, mut next) = (IndexSet::new(), IndexSet::new(), IndexSet::new(), 0);
        while let Some(&id) = ids.get_index(next) {
            next += 1;
            let formula = values.put_into(self.terms.get(id));
            if is_shown(&formula) {
                shown.extend(formula.inputs().next().is_some().then(|| formula.clone()));
            } else if formula.value().is_none() {
                let futures =
                    formula.inputs().filter(|input| matches!(input, FutureInput::Answer(..) | FutureInput::Outside(_)));
                let new: Vec<_> = futures.filter(|input| followed.insert((*input).clone())).collect();
                ids.extend(
                    new.into_iter()
                        .flat_map(|input| self.about_input(input, live))
                        .filter(|id| !is_shown(self.terms.get(*id))),
                );
                tests.insert(formula);
            }
        }
        Query { tests: tests.into_iter().collect(), assumed: Vec::new(), shown: shown.into_iter().collect() }
    }

    /// A formula that reads no variable is kept at no point, so it counts everywhere.
    fn about_input(&self, input: &FutureInput, live: &Live) -> impl Iterator<Item = usize> {
        let applies = |id: &usize| live.contains(*id) || self.terms.get(*id).variables().next().is_none();
        self.terms.of_input(input).iter().copied().filter(applies)
    }

    /// Whether something may read the field before its GATHER has asked for it, so that giving it early can matter.
    pub(crate) fn is_read_early(&self, session: &Session, name: &str) -> bool {
        fn is_bare(formula: &Formula, variable: &FormulaVariable) -> bool {
            let operands =
                formula.operands().iter().filter(|it| formula.op() != Some(&FormulaOp::Asked) || it.op().is_some());
            matches!(&**formula, FormulaNode::Variable(own) if own == variable)
                || operands.into_iter().any(|it| is_bare(it, variable))
        }
        let (live, variable) = (self.live_at(session, true), FormulaVariable::of(active_agent(session), name));
        let formulas =
            self.terms.of_variable(&variable).iter().filter(|id| live.contains(**id)).map(|id| self.terms.get(*id));
        formulas.into_iter().any(|formula| !is_shown(formula) && is_bare(formula, &variable))
    }

    /// The formulas that are live where `session` waits, or just after its next input.
    fn live_at(&self, session: &Session, after_input: bool) -> Live {
        let waits = inspect::agents(session).flat_map(|agent| agent.wait_points(&self.outline));
        let points = waits.map(|wait| if after_input { wait.after } else { wait.before });
        points.filter_map(|point| self.live.get(&point).cloned()).reduce(union).unwrap_or_default()
    }

    /// Whether the outline has the place where `session` waits. If it had not, nothing would be known of it.
    pub(crate) fn has_outlined(&self, session: &Session) -> bool {
        inspect::agents(session).next_back().is_some_and(|agent| !agent.wait_points(&self.outline).is_empty())
    }

    fn is_ahead(&self, live: &Live, fact: &str) -> bool {
        self.terms.id_of(&marker(fact)).is_some_and(|id| live.contains(id))
    }

    /// Of the variables that some formula in `live` reads.
    fn values(&self, session: &Session, live: &Live) -> VariableValues {
        let is_read = |variable: &FormulaVariable| self.terms.of_variable(variable).iter().any(|id| live.contains(*id));
        let mut values = BTreeMap::new();
        for agent in inspect::agents(session) {
            let read = agent
                .names()
                .map(|name| FormulaVariable { agent: Some(agent.number()), name: name.clone() })
                .filter(is_read);
            values.extend(
                read.filter_map(|variable| {
                    Some((variable.clone(), Formula::constant(agent.variable(&variable.name)?)))
                }),
            );
        }
        let shared = self.of_shared.intersection(live).flat_map(|id| self.terms.get(id).variables());
        let mut names: Vec<_> = shared.filter(|it| it.agent.is_none()).map(|it| it.name.clone()).collect();
        names.sort();
        names.dedup();
        if !names.is_empty() {
            for (name, value) in names.iter().zip(inspect::read(session, &names)) {
                let value = match &**name {
                    NOW => Locale::of(session).now.to_string().into(),
                    ZONE => self.zone.to_string().into(),
                    _ => value,
                };
                values.insert(FormulaVariable::shared(name), Formula::constant(value));
            }
        }
        VariableValues(values)
    }
}

fn active_agent(session: &Session) -> usize {
    inspect::agents(session).next_back().map_or(0, |agent| agent.number())
}
