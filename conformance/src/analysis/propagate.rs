//! Carries every formula back through the outline, putting in what each write gives, until no point gains any.
//!
//! A loop could make formulas without end. A counter is then followed as a count, and any other formula gives way to the
//! variables that it reads, each of whose values then matters. That loses no distinction; it only merges fewer states.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use gatherflow_engine::inspect::Outline;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

use super::steps::{AnalysisStep, Counter, MenuFormulas, OutlineFacts, Sweep, increment};
use super::terms::{FormulaTable, Pedigree, is_shown};
use crate::formula::{Formula, FormulaNode, FormulaOp, FormulaVariable, FutureInput, Linear, Name, apply, atoms};

/// How often a formula is carried over one write if that makes it larger, and if it does not.
const MAX_GROWING_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 40;
/// Formulas that stem from one test, and parts of one formula.
const MAX_DESCENDANTS: usize = 5_000;
const MAX_SIZE: usize = 5_000;

/// Numbers of formulas. Points with the same formulas share one set.
pub(super) type Live = Arc<FixedBitSet>;

struct Propagation<'a> {
    terms: &'a mut FormulaTable,
    survey: &'a OutlineFacts,
    /// What a formula becomes before a write, by the numbers of both.
    before: HashMap<(usize, usize), Vec<usize>>,
    descendants: HashMap<Option<usize>, usize>,
}

/// For each point, the formulas that decide all that can happen from it on.
pub(super) fn live_formulas(
    outline: &Outline,
    steps: &[Vec<AnalysisStep>],
    survey: &OutlineFacts,
    terms: &mut FormulaTable,
) -> Vec<Live> {
    let links =
        outline.points.iter().enumerate().flat_map(|(from, point)| point.next.iter().map(move |to| (from, *to)));
    let graph = DiGraph::<(), (), usize>::from_edges(links.chain([(0, 0)]));
    let order: Vec<_> = DfsPostOrder::new(&graph, NodeIndex::new(0)).iter(&graph).map(NodeIndex::index).collect();
    let ranks: HashMap<_, _> = order.iter().enumerate().map(|(rank, point)| (*point, rank)).collect();
    let first_writes: Vec<_> =
        steps.iter().scan(0, |count, steps| Some(std::mem::replace(count, *count + steps.len()))).collect();

    let mut propagation = Propagation { terms, survey, before: HashMap::new(), descendants: HashMap::new() };
    let mut live = vec![Live::default(); outline.points.len()];
    let mut pending: BTreeSet<_> = (0..order.len()).collect();
    while let Some(&at) = pending.pop_first().and_then(|rank| order.get(rank)) {
        let next = outline.points.get(at).into_iter().flat_map(|point| &point.next);
        let mut set = next.filter_map(|to| live.get(*to).cloned()).reduce(union).unwrap_or_default();
        for (index, step) in steps.get(at).into_iter().flat_map(|steps| steps.iter().enumerate().rev()) {
            propagation.carry(&mut set, step, first_writes.get(at).map_or(0, |first| first + index));
        }
        if let Some(old) = live.get_mut(at).filter(|old| !Arc::ptr_eq(old, &set) && !set.is_subset(old)) {
            *old = set;
            let earlier = graph.neighbors_directed(NodeIndex::new(at), Direction::Incoming);
            pending.extend(earlier.filter_map(|point| ranks.get(&point.index())));
        }
    }
    live
}

pub(super) fn union(mut one: Live, other: Live) -> Live {
    if Arc::ptr_eq(&one, &other) || other.is_subset(&one) {
        return one;
    }
    if one.is_subset(&other) {
        return other;
    }
    Arc::make_mut(&mut one).union_with(&other);
    one
}

fn insert_all(set: &mut Live, ids: &[usize]) {
    for &id in ids {
        if !set.contains(id) {
            Arc::make_mut(set).grow_and_insert(id);
        }
    }
}

impl Propagation<'_> {
    /// Turns the formulas that are live after `step` into those that are live before it.
    fn carry(&mut self, set: &mut Live, step: &AnalysisStep, write: usize) {
        let affected: Vec<_> = match step {
            AnalysisStep::Observe(ids) => return insert_all(set, ids),
            AnalysisStep::Write { variable, .. } | AnalysisStep::Answer(variable) | AnalysisStep::Pick(variable, _) => {
                self.terms.of_variable(variable).iter().copied().filter(|id| set.contains(*id)).collect()
            }
            AnalysisStep::Every(agent, _) => {
                set.ones().filter(|id| self.terms.get(*id).variables().any(|it| it.agent == Some(*agent))).collect()
            }
        };
        if !matches!(step, AnalysisStep::Write { is_certain: false, .. }) {
            affected.iter().for_each(|id| Arc::make_mut(set).remove(*id));
        }
        for id in affected {
            if !self.before.contains_key(&(write, id)) {
                let before = self.formulas_before(id, step, write);
                self.before.insert((write, id), before);
            }
            insert_all(set, self.before.get(&(write, id)).map_or(&[], Vec::as_slice));
        }
    }

    fn formulas_before(&mut self, id: usize, step: &AnalysisStep, write: usize) -> Vec<usize> {
        let formula = self.terms.get(id).clone();
        let pedigree = Pedigree { parent: Some((id, write)), ..self.terms.pedigree(id) };
        let formulas = match step {
            AnalysisStep::Write { variable, value, .. }
                if let Some(counter) = self
                    .survey
                    .counters
                    .get(variable)
                    .filter(|_| increment(variable, value).is_some_and(|step| step != 0.0)) =>
            {
                before_count(&formula, variable, *counter)
            }
            _ => {
                let before = substituted(&formula, step, self.survey);
                let bounded = |before: Formula| {
                    let is_known = self.terms.id_of(&before).is_some() || before.variables().next().is_none();
                    if is_known || self.may_add(&before, pedigree, write) { vec![before] } else { widened(&before) }
                };
                before.into_iter().flat_map(bounded).collect()
            }
        };
        formulas.iter().flat_map(|formula| self.terms.observe(formula, pedigree)).collect()
    }

    fn may_add(&mut self, formula: &Formula, pedigree: Pedigree, write: usize) -> bool {
        let line = std::iter::successors(pedigree.parent, |(parent, _)| self.terms.pedigree(*parent).parent);
        let earlier: Vec<_> = line.filter(|(_, other)| *other == write).map(|(id, _)| id).collect();
        let size = formula.nodes().count();
        let grows = earlier.iter().take(2).any(|id| self.terms.get(*id).nodes().count() < size);
        let descendants = self.descendants.entry(pedigree.root).or_default();
        *descendants += 1;
        let most_rounds = if is_shown(formula) {
            1
        } else if grows {
            MAX_GROWING_ROUNDS
        } else {
            MAX_ROUNDS
        };
        earlier.len() <= most_rounds && *descendants <= MAX_DESCENDANTS && size <= MAX_SIZE
    }
}

fn substituted(formula: &Formula, step: &AnalysisStep, survey: &OutlineFacts) -> Vec<Formula> {
    let or_else = |test: FormulaOp, first: Formula, own: &FormulaVariable| {
        apply(FormulaOp::Choice, vec![first.under(test), first, own.clone().into()])
    };
    vec![match step {
        AnalysisStep::Observe(_) => formula.clone(),
        AnalysisStep::Pick(variable, menu) => return before_pick(formula, variable, menu),
        AnalysisStep::Write { variable, value, .. } => formula.bind(&|own| (own == variable).then(|| value.clone())),
        AnalysisStep::Answer(variable) => {
            // An answer that the formula holds already, and that does not wait on this variable, is a later one.
            let draws = formula.nodes().filter(|node| node.op() != Some(&FormulaOp::Asked)).flat_map(Formula::operands);
            let later = draws.filter_map(|node| match &**node {
                FormulaNode::Input(FutureInput::Answer(other, draw)) if other == variable => Some(draw + 1),
                _ => None,
            });
            answered(formula, variable, FutureInput::Answer(variable.clone(), later.max().unwrap_or(0)).into())
        }
        AnalysisStep::Every(agent, sweep) => formula.bind(&|own| match sweep {
            _ if own.agent != Some(*agent) => None,
            Sweep::Clear => Some(Formula::null()),
            Sweep::Inherit { parent, withheld } => {
                let is_private = own.name.starts_with(['_', '#'])
                    || own.name.starts_with("handoff_")
                    || withheld.contains(&own.name);
                (!is_private || &*own.name == "_metadata")
                    .then(|| or_else(FormulaOp::HasContent, FormulaVariable::of(*parent, &own.name).into(), own))
            }
            // The flow itself says what such a result holds, by reading variables that nothing else gives.
            Sweep::Spread => (!survey.written.contains(&own.name) && !own.name.starts_with('#')).then(|| {
                or_else(
                    FormulaOp::Present,
                    Formula::from(FormulaVariable::of(*agent, Outline::RESULT)).part(&own.name),
                    own,
                )
            }),
        }),
    }]
}

/// The formula where the field gets `answer` unless it is filled.
fn answered(formula: &Formula, variable: &FormulaVariable, answer: Formula) -> Formula {
    let own: Formula = variable.clone().into();
    let asked = apply(FormulaOp::Asked, vec![own.clone(), answer]);
    formula.rewrite(&|node| match node.op() {
        Some(FormulaOp::Asked) if node.operands().first() == Some(&own) => Some(node.clone()),
        _ => (*node == own).then(|| asked.clone()),
    })
}

/// The formula for each item that may be picked, and for each other answer. Of several items, it takes one and all.
fn before_pick(formula: &Formula, variable: &FormulaVariable, menu: &MenuFormulas) -> Vec<Formula> {
    let as_it_is = answered(formula, variable, Formula::null());
    if as_it_is == *formula {
        return vec![as_it_is];
    }
    // The formula may hold an earlier pick.
    let depth = formula.nodes().filter(|node| matches!(node.op(), Some(FormulaOp::Map(_)))).count();
    let name: Name = format!("#pick{depth}").into();
    let value =
        menu.value_path.iter().fold(Formula::from(FormulaNode::Item(name.clone())), |whole, key| whole.part(key));
    let each = |body: Formula| apply(FormulaOp::Map(name.clone()), vec![menu.list.clone(), body]);
    let one =
        answered(formula, variable, if menu.takes_several { value.under(FormulaOp::List) } else { value.clone() });
    let for_each = match (one.op(), one.operands()) {
        (Some(op @ FormulaOp::Shown(_)), [shown]) => each(shown.clone()).under(op.clone()),
        _ => each(one).under(FormulaOp::Distinct),
    };
    let others = menu.others.iter().cloned().chain(menu.takes_several.then(|| each(value)));
    let needs_subsets = menu.takes_several && !is_shown(formula) && formula.mentions(&menu.list);
    let open =
        needs_subsets.then(|| Formula::from(FutureInput::Unsteered("a part of a menu".into())).under(FormulaOp::Truth));
    [as_it_is, for_each].into_iter().chain(open).chain(others.map(|other| answered(formula, variable, other))).collect()
}

/// Each variable that it reads, as a value that matters as it is, or that is shown.
fn widened(formula: &Formula) -> Vec<Formula> {
    let like = |variable: Formula| {
        formula.op().filter(|_| is_shown(formula)).map_or(variable.clone(), |op| variable.under(op.clone()))
    };
    formula.variables().map(|variable| like(variable.clone().into())).collect()
}

/// What decides `formula` before the counter takes a step: the count, and the formula with the count left open.
fn before_count(formula: &Formula, variable: &FormulaVariable, counter: Counter) -> Vec<Formula> {
    let count: Formula = variable.clone().into();
    if is_shown(formula) {
        return widened(formula);
    }
    if matches!(formula.op(), Some(FormulaOp::Capped { .. })) && formula.operands().first() == Some(&count) {
        return vec![formula.clone()];
    }
    let tests = atoms([formula], &count).into_iter().filter(|atom| !atom.is_type_test());
    let limit_of = |test: Formula| Some(Linear::of_test(&test)?.solve(0.0).filter(|(part, _)| **part == count)?.1);
    let limits: Option<Vec<_>> = tests.map(limit_of).collect();
    let farthest = if counter.rises { f64::max } else { f64::min };
    let state = match limits.filter(|_| !(counter.rises && counter.falls)) {
        Some(limits) => limits.into_iter().reduce(farthest).map(|limit| {
            apply(FormulaOp::Capped { rises: counter.rises }, vec![count.clone(), Formula::number(limit)])
        }),
        None => Some(count.clone()),
    };
    state.into_iter().chain([formula.replace(&count, &FutureInput::Engine("#count".into()).into())]).collect()
}
