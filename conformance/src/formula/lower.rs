//! Turns the engine's terms into formulas.

use std::collections::BTreeSet;

use gatherflow_engine::Program;
use gatherflow_engine::inspect::{self, Function, Outline, Term};

use super::functions::{call_at, clock_of};
use super::{
    Builtin, CLOSING, Formula, FormulaNode, FormulaOp, FormulaVariable, FutureInput, HashableType, MESSAGE, NOW, Name,
    ZONE, apply,
};

/// Names that read the engine's own state, which a session's key holds.
const ENGINE_NAMES: [&str; 12] = [
    "intent",
    "all_fields_gathered",
    "_missing",
    "_missingList",
    "_validation_retries",
    "_validation_exceeded",
    "_validation_errors",
    "_abl_constraint_fail_count",
    "locale",
    "system",
    "secure",
    "@index",
];
/// The engine fills these from the user's words, and no reply is made up to steer them.
const UNSTEERED_NAMES: [&str; 5] = ["match", "form_answers", "_original", "_options", "recent_input"];
const SHARED_NAMES: [&str; 2] = ["channel", "session.channel"];
/// These follow the conversation's locale, which a `SET` of the first or a handoff may change.
pub(crate) const LANGUAGE_NAMES: [&str; 2] = ["language", "session.interaction"];

#[derive(Clone, Copy)]
pub(crate) struct TermLowering<'a> {
    pub(crate) program: &'a Program,
    pub(crate) agent: usize,
    /// The names that the flow gives values to. They hide the engine's.
    pub(crate) written: &'a BTreeSet<Name>,
}

impl TermLowering<'_> {
    /// `bound` has what some names stand for, innermost last.
    pub(crate) fn lower(&self, term: &Term, bound: &[(Name, Formula)]) -> Formula {
        use inspect::Op as Written;
        let operands = || term.operands.iter().map(|operand| self.lower(operand, bound)).collect::<Vec<_>>();
        let within = |name: &Name, value: Formula| {
            let body = term.operands.get(1).map(|body| self.lower(body, &[bound, &[(name.clone(), value)]].concat()));
            body.unwrap_or_else(Formula::null)
        };
        let first = || term.operands.first().map_or_else(Formula::null, |operand| self.lower(operand, bound));
        let each = |op: fn(Name) -> FormulaOp, name: &Name| {
            // Within another loop of the same name, the outer item has to stay in reach.
            let own: Name = format!("{name}{}", bound.iter().filter(|(other, _)| other == name).count()).into();
            apply(op(own.clone()), vec![first(), within(name, FormulaNode::Item(own).into())])
        };
        let op = match &term.op {
            Written::Constant(value) => return Formula::constant(value.clone()),
            Written::Variable(name, through_session) => return self.name(name, *through_session, bound),
            Written::Unsteered(name) => return FutureInput::Unsteered(name.clone()).into(),
            Written::Let(name) => return within(name, first()),
            Written::Map(name) => return each(FormulaOp::Map, name),
            Written::Filter(name) => return each(FormulaOp::Filter, name),
            Written::Any(name) => return each(FormulaOp::Any, name),
            Written::Call(function) => return self.call(function, term, operands()),
            Written::FirstPresent => return first_that(FormulaOp::Present, operands()),
            Written::Plain => {
                let [closing, nothing] = [CLOSING, ""].map(Formula::constant);
                let unclosed = call_at(term.origin, "REGEX_REPLACE", [&first(), &closing, &nothing]);
                return call_at(term.origin, "LOWER", [&unclosed]);
            }
            Written::Part(key) => FormulaOp::Part(key.clone()),
            Written::List => FormulaOp::List,
            Written::Object(keys) => FormulaOp::Object(keys.clone()),
            Written::Not => FormulaOp::Not,
            Written::And => FormulaOp::And,
            Written::Or => FormulaOp::Or,
            Written::Choice => FormulaOp::Choice,
            Written::IsSet => FormulaOp::IsSet,
            Written::Present => FormulaOp::Present,
            Written::Filled => FormulaOp::Filled,
            Written::Fits(kind) => FormulaOp::Fits(HashableType(kind.clone())),
            Written::Holds => FormulaOp::Holds,
            Written::Sort(key, descending) => FormulaOp::Sort(key.clone(), *descending),
            Written::Limit(limit) => FormulaOp::Limit(*limit),
        };
        apply(op, operands())
    }

    pub(crate) fn variable(&self, name: &str) -> FormulaVariable {
        match name {
            "input" | "input_transcript" | MESSAGE => FormulaVariable::shared(MESSAGE),
            Outline::FRESH_INPUT => FormulaVariable::shared(name),
            _ if SHARED_NAMES.contains(&name) && !self.written.contains(name) => FormulaVariable::shared(name),
            _ => FormulaVariable::of(self.agent, name),
        }
    }

    fn name(&self, name: &Name, through_session: bool, bound: &[(Name, Formula)]) -> Formula {
        if let Some((_, value)) = bound.iter().rfind(|(own, _)| own == name) {
            return value.clone();
        }
        let is_written = self.written.contains(name);
        let outer: Formula = match &**name {
            name if LANGUAGE_NAMES.contains(&name) || (ENGINE_NAMES.contains(&name) && !is_written) => {
                return FutureInput::Engine(name.into()).into();
            }
            name if UNSTEERED_NAMES.contains(&name) => return FutureInput::Unsteered(name.into()).into(),
            name => self.variable(name).into(),
        };
        // Within `#each`, a name is first a key of each enclosing item.
        let items =
            bound.iter().rev().filter(|(own, _)| &**own == "this" && !through_session && !name.starts_with('#'));
        let keys: Vec<_> = items.map(|(_, item)| item.part(name)).collect();
        let outer = (is_written || keys.is_empty()).then_some(outer);
        first_that(FormulaOp::Present, keys.into_iter().chain(outer).collect())
    }

    fn call(&self, function: &Function, term: &Term, mut operands: Vec<Formula>) -> Formula {
        let name = function.name();
        match (name, operands.as_slice()) {
            ("IF", _) => return apply(FormulaOp::Choice, operands),
            ("COALESCE", _) => return first_that(FormulaOp::IsSet, operands),
            ("FIRST_NON_EMPTY", _) => return first_that(FormulaOp::Filled, [operands, vec![Formula::null()]].concat()),
            ("!=", [left, right]) => return call_at(term.origin, "==", [left, right]).under(FormulaOp::Not),
            ("not in", [left, right]) => return call_at(term.origin, "in", [left, right]).under(FormulaOp::Not),
            ("UNIQUE_ID", _) => return FutureInput::Unsteered(name.into()).into(),
            _ => {}
        }
        let is_whole = matches!(name, "text" | "arithmetic");
        if is_whole {
            operands = operands.iter().map(|operand| operand.under(FormulaOp::Stored)).collect();
        }
        let is_within = |clock: &&str| operands.iter().any(|it| it.mentions(&FormulaVariable::shared(clock).into()));
        let clock = if is_whole { [NOW, ZONE].into_iter().find(is_within) } else { clock_of(name, operands.len()) };
        let reads_clock = clock.is_some();
        operands.extend(clock.map(|clock| FormulaVariable::shared(clock).into()));
        let written = is_whole.then(|| term.origin.text(self.program).into());
        apply(
            FormulaOp::Call(Builtin { function: function.clone(), written, reads_clock, origin: term.origin }),
            operands,
        )
    }
}

/// The first of `values` that passes the test, or else the last.
fn first_that(test: FormulaOp, mut values: Vec<Formula>) -> Formula {
    let last = values.pop();
    if let ([only], FormulaOp::Present, Some(true)) =
        (values.as_slice(), &test, last.as_ref().map(|it| *it == Formula::null()))
    {
        return only.clone();
    }
    let arms = values.into_iter().flat_map(|value| [value.under(test.clone()), value]);
    apply(FormulaOp::Choice, arms.chain(last).collect())
}
