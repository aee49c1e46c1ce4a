//! Every formula that some point of a flow depends on, each with a number.

use std::collections::{BTreeMap, HashMap};

use gatherflow_engine::inspect::{Origin, ParameterType};
use indexmap::IndexSet;

use crate::formula::{Formula, FormulaNode, FormulaOp, FormulaVariable, FutureInput, determiners};

/// Stands in a set of formulas for "a test that cannot be split lies ahead".
pub(super) const OPEN: &str = "open";

/// Likewise for "the intent is read", and for "it is read, but only after a message that can replace it".
pub(super) const INTENT: &str = "intent";
pub(super) const LATER_INTENT: &str = "later intent";

#[derive(Default)]
pub(super) struct FormulaTable {
    formulas: IndexSet<Formula>,
    pedigrees: Vec<Pedigree>,
    by_variable: BTreeMap<FormulaVariable, Vec<usize>>,
    by_input: HashMap<FutureInput, Vec<usize>>,
    /// Tests of what the search cannot choose.
    pub(super) unsteered: Vec<(Formula, Origin)>,
    /// No regex of the flow has a group that may stay empty, so a match sets every group.
    pub(super) groups_are_sure: bool,
}

/// How a formula came about.
#[derive(Clone, Copy, Default)]
pub(super) struct Pedigree {
    /// Where the test that it stems from is written.
    pub(super) origin: Origin,
    /// The formula that was carried back over a write to give it, and the number of that write.
    pub(super) parent: Option<(usize, usize)>,
    /// The first formula of its line.
    pub(super) root: Option<usize>,
}

/// A formula that stands for a fact about what lies ahead, and that nothing writes.
pub(super) fn marker(fact: &str) -> Formula {
    FormulaVariable::shared(&format!("#ahead {fact}")).into()
}

pub(super) fn is_shown(formula: &Formula) -> bool {
    matches!(formula.op(), Some(FormulaOp::Shown(_)))
}

impl FormulaTable {
    pub(super) fn len(&self) -> usize {
        self.formulas.len()
    }

    #[expect(clippy::indexing_slicing, reason = "numbers come from this set")]
    pub(super) fn get(&self, id: usize) -> &Formula {
        &self.formulas[id]
    }

    pub(super) fn id_of(&self, formula: &Formula) -> Option<usize> {
        self.formulas.get_index_of(formula)
    }

    pub(super) fn pedigree(&self, id: usize) -> Pedigree {
        self.pedigrees.get(id).copied().unwrap_or_default()
    }

    pub(super) fn of_variable(&self, variable: &FormulaVariable) -> &[usize] {
        self.by_variable.get(variable).map_or(&[], Vec::as_slice)
    }

    pub(super) fn of_input(&self, input: &FutureInput) -> &[usize] {
        self.by_input.get(input).map_or(&[], Vec::as_slice)
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &FormulaVariable> {
        self.by_variable.keys()
    }

    /// Adds what decides `formula`, and returns the numbers of those parts that depend on the state.
    pub(super) fn observe(&mut self, formula: &Formula, pedigree: Pedigree) -> Vec<usize> {
        let mut ids = Vec::new();
        for part in parts(formula) {
            let mut markers = Vec::new();
            if !is_shown(&part) {
                // A marker is carried back by itself, from where the input is read.
                let is_new =
                    |input: &&FutureInput| pedigree.parent.is_none_or(|(parent, _)| !self.get(parent).has(input));
                let read = part.inputs().filter(is_new);
                markers.extend(
                    read.filter_map(
                        |input| if let FutureInput::Engine(name) = input { Some(marker(name)) } else { None },
                    ),
                );
                if self.tests_unsteered(&part) {
                    self.unsteered.push((part.clone(), pedigree.origin));
                    markers.push(marker(OPEN));
                }
            }
            let has_variables = part.variables().next().is_some();
            let id = self.insert(part, pedigree);
            ids.extend(has_variables.then_some(id));
            ids.extend(markers.into_iter().map(|marker| self.insert(marker, Pedigree::default())));
        }
        ids
    }

    pub(super) fn insert(&mut self, formula: Formula, pedigree: Pedigree) -> usize {
        let (id, is_new) = self.formulas.insert_full(formula.clone());
        if is_new {
            self.pedigrees.push(Pedigree { root: pedigree.root.or(Some(id)), ..pedigree });
            let note = |ids: &mut Vec<usize>| ids.extend((ids.last() != Some(&id)).then_some(id));
            formula.variables().for_each(|variable| note(self.by_variable.entry(variable.clone()).or_default()));
            formula.inputs().for_each(|input| note(self.by_input.entry(input.clone()).or_default()));
        }
        id
    }

    /// Whether it asks more of such a value than that it is there.
    fn tests_unsteered(&self, formula: &Formula) -> bool {
        let only_asks_presence = match formula.op() {
            Some(FormulaOp::Fits(kind)) => kind.0 == ParameterType::Text,
            _ => formula.is_type_test(),
        };
        match (&**formula, formula.operands()) {
            (FormulaNode::Input(input), _) => matches!(input, FutureInput::Unsteered(_)),
            (_, [operand]) if only_asks_presence && let Some((input, _)) = operand.place() => {
                *input == FutureInput::Unsteered("match".into()) && !self.groups_are_sure
            }
            (_, operands) if only_asks_presence && let Some(parts) = determiners(formula) => {
                !operands.is_empty() && parts.iter().any(|part| self.tests_unsteered(part))
            }
            (_, operands) => operands.iter().any(|operand| self.tests_unsteered(operand)),
        }
    }
}

/// Smaller formulas that between them decide this one, so that a loop does not make it grow.
fn parts(formula: &Formula) -> Vec<Formula> {
    let smaller = match (formula.op(), formula.operands()) {
        (None, _) if matches!(**formula, FormulaNode::Constant(_) | FormulaNode::Error) => Vec::new(),
        (Some(FormulaOp::Shown(_)), [value]) if value.variables().next().is_none() => Vec::new(),
        (Some(FormulaOp::Not), [operand]) => vec![operand.under(FormulaOp::Truth)],
        (Some(FormulaOp::Holds), [operand]) if operand.is_type_test() || operand.op() == Some(&FormulaOp::Not) => {
            vec![operand.clone()]
        }
        (Some(FormulaOp::List | FormulaOp::Object(_) | FormulaOp::Stored), operands) => operands.to_vec(),
        _ => match determiners(formula) {
            Some(determiners) => determiners,
            None => return vec![formula.clone()],
        },
    };
    smaller.iter().flat_map(parts).collect()
}
