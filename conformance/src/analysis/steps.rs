//! Each point's effects, as the steps by which formulas are carried back over it.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::Program;
use gatherflow_engine::inspect::{
    Effect, Field, Op as Written, Origin, Outline, ParameterType, Point, Shape, Term, translated_regex,
};

use super::SearchWatch;
use super::terms::{FormulaTable, INTENT, LATER_INTENT, Pedigree, marker};
use crate::formula::{
    Formula, FormulaNode, FormulaOp, FormulaVariable, FutureInput, LANGUAGE_NAMES, Linear, MESSAGE, Name, TermLowering,
    apply, atoms, call,
};
use crate::rules::Rules;

/// The name of a shown value that says whether a text which a rule looks for is in it.
pub(super) const SAID: &str = "#said";

pub(super) enum AnalysisStep {
    /// These formulas are read here.
    Observe(Vec<usize>),
    Write {
        variable: FormulaVariable,
        value: Formula,
        is_certain: bool,
    },
    /// The field is filled if it is empty.
    Answer(FormulaVariable),
    /// Likewise, from its `options_from`.
    Pick(FormulaVariable, MenuFormulas),
    /// Something is done to every variable of this agent.
    Every(usize, Sweep),
}

pub(super) struct MenuFormulas {
    pub(super) list: Formula,
    /// The keys that lead from an item to what is stored.
    pub(super) value_path: Vec<Name>,
    /// What it may store that is no item: a request, or for a list field the empty list.
    pub(super) others: Vec<Formula>,
    pub(super) takes_several: bool,
}

pub(super) enum Sweep {
    Clear,
    Inherit { parent: usize, withheld: Vec<Name> },
    Spread,
}

/// How a variable that counts by constant steps moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Counter {
    pub(super) rises: bool,
    pub(super) falls: bool,
}

/// What the outline says of the whole flow.
#[derive(Default)]
pub(super) struct OutlineFacts {
    /// The names that get more than an initial value.
    pub(super) written: BTreeSet<Name>,
    /// The names that the flow itself sets or clears.
    pub(super) assigned: BTreeSet<Name>,
    /// Those, the names with an initial value, and those that the conversation starts with.
    pub(super) known: BTreeSet<Name>,
    /// The variables that depend on nothing but constants and themselves, and that step up or down.
    pub(super) counters: BTreeMap<FormulaVariable, Counter>,
    /// The names that the flow finds values for by itself, and so does not expect from its caller.
    pub(super) own: BTreeSet<Name>,
    /// The names that are read only where an argument, or a key of a result, has no value.
    pub(super) fallbacks: BTreeSet<Name>,
    /// The variables that some write reads.
    pub(super) copied: BTreeSet<FormulaVariable>,
    pub(super) fields: BTreeMap<FormulaVariable, Field>,
    /// By source.
    pub(super) received: BTreeMap<Name, ParameterType>,
    /// Each with the marker that is live while it lies ahead.
    pub(super) inferred: BTreeMap<FormulaVariable, (usize, Field)>,
}

/// The steps of each point, in order.
pub(super) fn of(
    program: &Program,
    outline: &Outline,
    given: BTreeSet<Name>,
    rules: &Rules,
    watch: SearchWatch,
    terms: &mut FormulaTable,
) -> (Vec<Vec<AnalysisStep>>, OutlineFacts) {
    let mut survey = OutlineFacts { known: given, ..OutlineFacts::default() };
    terms.groups_are_sure = true;
    for effect in outline.points.iter().flat_map(|point| &point.effects) {
        match effect {
            Effect::Assign { target, .. } => survey.assigned.extend(target.first().cloned()),
            Effect::Answer { field, .. } => survey.written.extend([field.name().into()]),
            Effect::Initialise(path, _) => survey.known.extend(path.first().cloned()),
            Effect::Decide(term) => terms.groups_are_sure &= !has_optional_group(term),
            _ => {}
        }
    }
    survey.written.extend(survey.assigned.iter().cloned());
    survey.known.extend(survey.written.iter().cloned());
    let known = survey.known.clone();
    let lowering = TermLowering { program, agent: 0, written: &known };
    // A variable's being printed comes first, so that sets of these are short to write.
    for variable in outline.points.iter().flat_map(|point| answered(point, lowering)) {
        terms.insert(Formula::from(variable).under(FormulaOp::Present), Pedigree::default());
    }
    let mut reader = OutlineReader { outline, rules, watch, terms, survey: &mut survey };
    let steps: Vec<Vec<_>> = (outline.points.iter())
        .map(|point| {
            point
                .effects
                .iter()
                .flat_map(|it| reader.steps(it, point, TermLowering { agent: point.agent, ..lowering }))
                .collect()
        })
        .collect();
    for step in steps.iter().flatten() {
        if let AnalysisStep::Write { value, .. } | AnalysisStep::Pick(_, MenuFormulas { list: value, .. }) = step {
            survey.copied.extend(value.variables().cloned());
        }
    }
    survey.own = own_names(outline, steps.iter().flatten());
    survey.fallbacks = fallbacks(outline);
    survey.counters = counters(steps.iter().flatten());
    (steps, survey)
}

fn answered<'a>(point: &'a Point, lowering: TermLowering<'a>) -> impl Iterator<Item = FormulaVariable> {
    point.effects.iter().filter_map(move |effect| match effect {
        Effect::Answer { field, .. } => Some(TermLowering { agent: point.agent, ..lowering }.variable(field.name())),
        _ => None,
    })
}

fn has_optional_group(term: &Term) -> bool {
    let is_optional = |source: &str| {
        let regex = translated_regex(source).and_then(|regex| regex::Regex::new(&regex).ok());
        regex.is_some_and(|regex| regex.static_captures_len() != Some(regex.captures_len()))
    };
    match (&term.op, term.operands.get(1).map(|pattern| &pattern.op)) {
        (Written::Call(function), Some(Written::Constant(source))) if function.name() == "matches" => {
            source.as_str().is_some_and(is_optional)
        }
        _ => term.operands.iter().any(has_optional_group),
    }
}

struct OutlineReader<'a> {
    outline: &'a Outline,
    rules: &'a Rules,
    watch: SearchWatch,
    terms: &'a mut FormulaTable,
    survey: &'a mut OutlineFacts,
}

impl OutlineReader<'_> {
    fn steps(&mut self, effect: &Effect, point: &Point, lowering: TermLowering) -> Vec<AnalysisStep> {
        let write =
            |variable: FormulaVariable, value: Formula| AnalysisStep::Write { variable, value, is_certain: true };
        let step = match effect {
            Effect::Decide(term) => self.observe([lowering.lower(term, &[])], term),
            Effect::Show(term, name) => self.show(lowering.lower(term, &[]), name, term, point, lowering.program),
            Effect::Assign { target, value, source, is_certain } => {
                let stored = TermLowering { agent: *source, ..lowering }.lower(value, &[]);
                // The caller gets the variables at the end.
                let is_kept = self.watch == SearchWatch::Wording && *is_certain && value.origin != Origin::default();
                let shown =
                    is_kept.then(|| self.show(stored.clone(), &target.join("."), value, point, lowering.program));
                // The language decides how every later reply is read.
                let sets_language = LANGUAGE_NAMES.contains(&target.join(".").as_str());
                let tested = sets_language.then(|| self.observe([stored.clone()], value));
                return shown
                    .into_iter()
                    .chain(tested)
                    .chain(assignment(lowering, target, &stored, *is_certain))
                    .collect();
            }
            Effect::Initialise(path, value) => {
                return assignment(lowering, path, &lowering.lower(value, &[]), true).into_iter().collect();
            }
            Effect::Hear => {
                let message: Formula =
                    FutureInput::Outside(format!("#message {}", point.step.as_deref().unwrap_or_default()).into())
                        .into();
                return [MESSAGE, Outline::FRESH_INPUT]
                    .map(|name| write(FormulaVariable::shared(name), message.clone()))
                    .into();
            }
            // Each agent has an intent of its own, and all share the marker.
            Effect::AnyMessage => {
                let read = marker(INTENT).variables().next().cloned().filter(|_| self.outline.agents.len() == 1);
                return read.map(|variable| write(variable, marker(LATER_INTENT))).into_iter().collect();
            }
            Effect::Answer { field, corrects } => {
                let variable = lowering.variable(field.name());
                self.survey.fields.entry(variable.clone()).or_insert_with(|| field.clone());
                let menu = field.menu().map(|source| {
                    let takes_several = field.shape() == Shape::List;
                    let none = takes_several.then(|| apply(FormulaOp::List, Vec::new()));
                    let others = source.requests.into_iter().map(Formula::constant).chain(none).collect();
                    MenuFormulas {
                        list: lowering.lower(&source.list, &[]),
                        value_path: source.value_path,
                        others,
                        takes_several,
                    }
                });
                let value =
                    if menu.is_some() { Formula::null() } else { FutureInput::Answer(variable.clone(), 0).into() };
                let correction =
                    corrects.then(|| AnalysisStep::Write { variable: variable.clone(), value, is_certain: false });
                let answer =
                    menu.map_or(AnalysisStep::Answer(variable.clone()), |menu| AnalysisStep::Pick(variable, menu));
                return correction.into_iter().chain([answer]).collect();
            }
            Effect::Infer(field) => {
                let id =
                    self.terms.insert(marker(&format!("infer {} {}", point.agent, field.name())), Pedigree::default());
                self.survey.inferred.entry(lowering.variable(field.name())).or_insert_with(|| (id, field.clone()));
                AnalysisStep::Observe(vec![id])
            }
            Effect::Receive { variable, source, kind } => {
                self.survey.received.insert(source.clone(), kind.clone());
                write(lowering.variable(variable), FutureInput::Outside(source.clone()).into())
            }
            Effect::Spread => AnalysisStep::Every(point.agent, Sweep::Spread),
            Effect::Begin => AnalysisStep::Every(point.agent, Sweep::Clear),
            Effect::Inherit { parent, withheld } => {
                AnalysisStep::Every(point.agent, Sweep::Inherit { parent: *parent, withheld: withheld.clone() })
            }
            Effect::Moment(call) => {
                let agent = self.outline.agents.get(point.agent).map_or("", |name| name);
                let tests = self.rules.tests_at(lowering, agent, point.step.as_deref(), call.as_ref());
                let pedigree = |origin| Pedigree { origin, ..Pedigree::default() };
                AnalysisStep::Observe(
                    tests.into_iter().flat_map(|(test, origin)| self.terms.observe(&test, pedigree(origin))).collect(),
                )
            }
        };
        vec![step]
    }

    fn observe(&mut self, formulas: impl IntoIterator<Item = Formula>, written: &Term) -> AnalysisStep {
        let pedigree = Pedigree { origin: written.origin, ..Pedigree::default() };
        AnalysisStep::Observe(formulas.into_iter().flat_map(|formula| self.terms.observe(&formula, pedigree)).collect())
    }

    /// A value has the same name in two versions of a flow only if it is written alike, and for an argument in one step.
    fn show(&mut self, value: Formula, name: &str, written: &Term, point: &Point, program: &Program) -> AnalysisStep {
        let step = point.step.as_deref().filter(|_| name.ends_with(')')).unwrap_or_default();
        let label = format!("{step} {name} {}", written.origin.text(program));
        let mut formulas = vec![value.under(FormulaOp::Shown(label.into()))];
        for text in self.rules.texts_listened_for() {
            let holds_it = call("contains", [&call("TO_STRING", [&value]), &Formula::constant(text)]);
            formulas.push(if name.contains(text) {
                value.clone()
            } else {
                holds_it.under(FormulaOp::Shown(SAID.into()))
            });
        }
        self.observe(formulas, written)
    }
}

fn assignment(lowering: TermLowering, target: &[Name], value: &Formula, is_certain: bool) -> Option<AnalysisStep> {
    fn put(whole: Formula, keys: &[Name], value: Formula) -> Formula {
        let Some((key, rest)) = keys.split_first() else { return value };
        let part = put(whole.part(key), rest, value);
        apply(FormulaOp::Put(key.clone()), vec![whole, part])
    }
    let (root, keys) = target.split_first()?;
    let variable = lowering.variable(root);
    // A sum with a constant fails only on what is no number, and sums have to stay open to being added up.
    let is_sum =
        value.name() == "+" && value.operands().last().and_then(Formula::value).is_some_and(|it| it.is_number());
    let stored = if is_sum { value.clone() } else { value.under(FormulaOp::Stored) };
    Some(AnalysisStep::Write { value: put(variable.clone().into(), keys, stored), variable, is_certain })
}

/// What writing `value` adds to the variable, if that is a constant. It may count from a default, as `COALESCE(n, 0) + 1`.
pub(super) fn increment(variable: &FormulaVariable, value: &Formula) -> Option<f64> {
    let own: Formula = variable.clone().into();
    let sums = atoms([value], &own).into_iter().filter(|atom| !atom.is_type_test());
    let steps: Vec<_> =
        sums.map(|sum| Linear::of(&sum).filter(|it| it.parts == [(own.clone(), 1.0)]).map(|it| it.constant)).collect();
    let is_alone = value.variables().all(|other| other == variable) && value.inputs().next().is_none();
    if let [step] = steps.as_slice() { step.filter(|_| is_alone) } else { None }
}

fn fallbacks(outline: &Outline) -> BTreeSet<Name> {
    fn note(term: &Term, is_fallback: bool, names: &mut BTreeMap<Name, bool>) {
        if let Written::Variable(name, _) = &term.op {
            *names.entry(name.clone()).or_insert(true) &= is_fallback;
        }
        for (at, operand) in term.operands.iter().enumerate() {
            note(operand, at > 0 && matches!(term.op, Written::FirstPresent), names);
        }
    }
    let mut names = BTreeMap::new();
    for effect in outline.points.iter().flat_map(|point| &point.effects) {
        if let Effect::Decide(term) | Effect::Show(term, _) | Effect::Assign { value: term, .. } = effect {
            note(term, false, &mut names);
        }
    }
    names.into_iter().filter(|(_, is_fallback)| *is_fallback).map(|(name, _)| name).collect()
}

/// A variable may still come from the caller if the flow only clears it, gives it a default, passes it on or remembers a
/// part of it. So may a field, if a condition reads it as `session.NAME`.
fn own_names<'s>(outline: &Outline, steps: impl Iterator<Item = &'s AnalysisStep>) -> BTreeSet<Name> {
    fn read_from_caller(term: &Term, names: &mut BTreeSet<Name>) {
        if let Written::Variable(name, true) = &term.op {
            names.insert(name.clone());
        }
        term.operands.iter().for_each(|operand| read_from_caller(operand, names));
    }
    let mut expected = BTreeSet::new();
    for effect in outline.points.iter().flat_map(|point| &point.effects) {
        if let Effect::Decide(term) = effect {
            read_from_caller(term, &mut expected);
        }
    }
    let keeps = |name: &Name, value: &Formula, is_certain: bool| {
        let is_same = |it: &Formula| matches!(&**it, FormulaNode::Variable(other) if other.name == *name);
        match (value.op(), value.operands()) {
            (Some(FormulaOp::Choice), [test, kept, ..]) => test.is_type_test() && is_same(kept),
            (Some(FormulaOp::Put(_)), _) => !is_certain,
            _ => is_same(value) || *value == Formula::null(),
        }
    };
    let own = |step: &AnalysisStep| match step {
        AnalysisStep::Write { variable, value, is_certain } if !keeps(&variable.name, value, *is_certain) => {
            Some(variable.name.clone())
        }
        AnalysisStep::Answer(variable) | AnalysisStep::Pick(variable, _) if !expected.contains(&variable.name) => {
            Some(variable.name.clone())
        }
        _ => None,
    };
    steps.filter_map(own).collect()
}

fn counters<'s>(steps: impl Iterator<Item = &'s AnalysisStep>) -> BTreeMap<FormulaVariable, Counter> {
    let (mut counters, mut others) = (BTreeMap::<_, Counter>::new(), BTreeSet::new());
    for step in steps {
        match step {
            AnalysisStep::Write { value, .. } if value.value().is_some() => {}
            AnalysisStep::Write { variable, value, .. } if let Some(step) = increment(variable, value) => {
                let counter = counters.entry(variable.clone()).or_default();
                (counter.rises, counter.falls) = (counter.rises || step > 0.0, counter.falls || step < 0.0);
            }
            AnalysisStep::Write { variable, .. } | AnalysisStep::Answer(variable) | AnalysisStep::Pick(variable, _) => {
                others.extend([variable])
            }
            AnalysisStep::Observe(_) | AnalysisStep::Every(..) => {}
        }
    }
    counters.retain(|variable, _| !others.contains(variable));
    counters
}
