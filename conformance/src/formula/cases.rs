//! Takes formulas apart into atoms: tests with no choice inside them, which between them decide the formulas.

use gatherflow_engine::inspect::ParameterType;
use indexmap::IndexSet;

use super::lists::{joined, with_item};
use super::{Formula, FormulaOp, HashableType, ResultSort, call, printed};

/// Each choice within a test multiplies its cases. Past this many, the rest are left whole.
const MAX_CASES: usize = 5_000;

/// The atoms that mention `subject`. Each is a test, or else a value that matters as it is.
pub(crate) fn atoms<'f>(formulas: impl IntoIterator<Item = &'f Formula>, subject: &Formula) -> IndexSet<Formula> {
    let mut pending: Vec<_> = formulas.into_iter().filter(|it| it.mentions(subject)).map(without_storing).collect();
    pending.reverse();
    let (mut seen, mut atoms) = (IndexSet::new(), IndexSet::new());
    let limit = MAX_CASES + 10 * pending.len();
    while let Some(formula) = pending.pop() {
        if !formula.mentions(subject) || !seen.insert(formula.clone()) {
            continue;
        }
        match parts(&formula, subject).filter(|_| seen.len() <= limit) {
            Some(parts) => pending.extend(parts.into_iter().rev()),
            None => atoms.extend([formula]),
        }
    }
    atoms
}

fn without_storing(formula: &Formula) -> Formula {
    formula
        .rewrite(&|node| node.operands().first().filter(|_| node.op() == Some(&FormulaOp::Stored)).map(without_storing))
}

/// Formulas that decide this one. None for an atom.
fn parts(formula: &Formula, subject: &Formula) -> Option<Vec<Formula>> {
    let operands = formula.operands();
    match formula.op()? {
        FormulaOp::Not | FormulaOp::And | FormulaOp::Or | FormulaOp::Holds => {
            return Some(operands.iter().map(truth).collect());
        }
        FormulaOp::List | FormulaOp::Object(_) | FormulaOp::Put(_) | FormulaOp::Distinct => {
            return Some(operands.to_vec());
        }
        FormulaOp::Shown(_) if let [value] = operands => match value.op() {
            Some(FormulaOp::List | FormulaOp::Object(_) | FormulaOp::Put(_)) => {
                return Some(value.operands().iter().map(|part| formula.with_operands(|_| part.clone())).collect());
            }
            _ if value.is_boolean() => return Some(vec![value.clone()]),
            _ => {}
        },
        FormulaOp::Truth | FormulaOp::HasContent
            if let [whole] = operands
                && let Some(FormulaOp::Object(_) | FormulaOp::Put(_)) = whole.op() =>
        {
            return Some(whole.operands().iter().map(|member| member.under(FormulaOp::Present)).collect());
        }
        _ => {}
    }
    if let Some(parts) = determiners(formula).or_else(|| cases(formula).map(|(tests, values)| [tests, values].concat()))
    {
        return Some(parts);
    }
    let choices = formula.nodes().skip(1).filter_map(|node| Some((node, cases(node).or_else(|| outcomes(node))?)));
    let (node, (tests, values)) = choices.min_by_key(|(node, _)| !node.mentions(subject))?;
    Some(tests.into_iter().chain(values.iter().map(|value| formula.replace(node, value))).collect())
}

fn truth(formula: &Formula) -> Formula {
    formula.under(FormulaOp::Truth)
}

/// The tests by which it chooses, and the values that it chooses among. A list that is not known yet stands as its first
/// item, since it may hold anything.
fn cases(node: &Formula) -> Option<(Vec<Formula>, Vec<Formula>)> {
    let (zero, first) = (Formula::constant(0), |list: &Formula| list.place().map(|_| list.part("0")));
    let both = || vec![Formula::constant(true), Formula::constant(false)];
    Some(match (node.op()?, node.name(), node.operands()) {
        (FormulaOp::Choice, _, operands) => {
            let (arms, otherwise) = operands.as_chunks();
            let (tests, values): (Vec<_>, Vec<_>) =
                arms.iter().map(|[test, value]| (truth(test), value.clone())).unzip();
            (tests, [&values, otherwise].concat())
        }
        (FormulaOp::Asked, _, [old, new]) => (vec![old.under(FormulaOp::Filled)], vec![old.clone(), new.clone()]),
        (_, "MIN" | "MAX", [one, other]) => (vec![call("<", [one, other])], vec![one.clone(), other.clone()]),
        (_, "ABS", [operand]) => {
            (vec![call("<", [operand, &zero])], vec![operand.clone(), call("-", [&zero, operand])])
        }
        (FormulaOp::Any(name), _, [list, body]) => (vec![truth(&with_item(body, name, &first(list)?))], both()),
        (FormulaOp::Filter(name), _, [list, body]) => {
            (vec![truth(&with_item(body, name, &first(list)?))], vec![list.clone()])
        }
        (FormulaOp::Map(name), _, [list, body]) => {
            (Vec::new(), vec![with_item(body, name, &first(list)?).under(FormulaOp::List)])
        }
        (FormulaOp::Sort(..) | FormulaOp::Limit(_), _, [list]) => {
            (Vec::new(), vec![list.place().map(|_| list.clone())?])
        }
        (_, "in", [item, list]) => (vec![call("==", [&first(list)?, item])], both()),
        (_, "ARRAY_FIND", [list, key, wanted]) => {
            let item = first(list)?;
            (vec![call("==", [&item.part(&printed(key.value()?)), wanted])], vec![item, Formula::null()])
        }
        (_, "[]", [list, position]) => {
            let is_whole = position.under(FormulaOp::Fits(HashableType(ParameterType::Integer)));
            (vec![call("<", [position, &zero]), is_whole], vec![first(list)?, Formula::null()])
        }
        _ => return None,
    })
}

/// For a test that stands within another: itself, and the few values that it has.
fn outcomes(node: &Formula) -> Option<(Vec<Formula>, Vec<Formula>)> {
    let values = match node.name() {
        "MATCH_SCORE" => [100, 50, 0, -1].map(Formula::constant).to_vec(),
        "MATCH_RESULT" => ["match", "retry", "mismatch", "missing"].map(Formula::constant).to_vec(),
        _ if node.is_boolean() && node.value().is_none() => [true, false].map(Formula::constant).to_vec(),
        _ => return None,
    };
    Some((vec![node.clone()], values))
}

/// For a test of whether a computed value is there, or of its type: the like tests of what it is computed from.
pub(crate) fn determiners(test: &Formula) -> Option<Vec<Formula>> {
    use ParameterType::{Date, Integer, List, Number, Object, Text};
    let (op, [value]) = (test.op().filter(|_| test.is_type_test())?, test.operands()) else { return None };
    let fits = |operand: &Formula, kind: ParameterType| operand.under(FormulaOp::Fits(HashableType(kind)));
    let (operands, wanted) = (value.operands(), if let FormulaOp::Fits(kind) = op { Some(&kind.0) } else { None });
    let each = |ops: &[FormulaOp]| {
        operands.iter().flat_map(|it| ops.iter().map(|op| it.under(op.clone()))).collect::<Vec<_>>()
    };
    let builtin = match (value.op()?, wanted) {
        (FormulaOp::Stored, _) => return Some(each(std::slice::from_ref(op))),
        (FormulaOp::List, Some(List(item))) => {
            return Some(operands.iter().map(|it| fits(it, (**item).clone())).collect());
        }
        (FormulaOp::Object(keys), Some(kind @ Object(_))) => {
            let typed = keys.iter().zip(operands).filter_map(|(key, it)| Some((it, kind.part(key)?)));
            return Some(typed.flat_map(|(it, kind)| [it.under(FormulaOp::Present), fits(it, kind.clone())]).collect());
        }
        (FormulaOp::List | FormulaOp::Object(_), Some(_)) => return Some(Vec::new()),
        (FormulaOp::Call(builtin), _) => builtin,
        _ if value.is_boolean() => return Some(Vec::new()),
        _ => return None,
    };
    if let Some(halves) = joined(value) {
        return Some(halves.iter().map(|half| half.under(op.clone())).collect());
    }
    let is_text = |it: &Formula| {
        it.value().is_some_and(|it| it.is_string())
            || matches!(it.op(), Some(FormulaOp::Call(it)) if it.sort() == ResultSort::Text)
    };
    let sort = if builtin.name() == "+" && operands.iter().any(is_text) { ResultSort::Text } else { builtin.sort() };
    let first = operands.first();
    Some(match (sort, builtin.name(), wanted) {
        (ResultSort::Arithmetic, "+" | "-" | "ADD" | "SUB" | "negate" | "MIN" | "MAX" | "ABS", Some(Integer)) => {
            each(&[op.clone(), FormulaOp::Present])
        }
        (ResultSort::Arithmetic, name, Some(Integer)) if name != "int" && (name, operands.len()) != ("ROUND", 1) => {
            return None;
        }
        (ResultSort::Arithmetic, name, _) => {
            let divisor = operands.get(1).filter(|_| matches!(name, "/" | "%" | "DIV"));
            let is_zero = divisor.map(|divisor| call("==", [divisor, &Formula::constant(0)]));
            each(&[FormulaOp::Fits(HashableType(Number)), FormulaOp::Present]).into_iter().chain(is_zero).collect()
        }
        (_, "NOW" | "TODAY" | "LOCAL_TIME", _) => Vec::new(),
        (_, name @ ("WEEKDAY" | "ADD_DAYS" | "DAYS_BETWEEN" | "YEARS_BETWEEN"), _) => {
            let kinds = [Date, if name == "ADD_DAYS" { Integer } else { Date }];
            let written = operands.split_last()?.1.iter().zip(kinds);
            written.flat_map(|(it, kind)| [fits(it, kind), it.under(FormulaOp::Filled)]).collect()
        }
        (ResultSort::Text, "LOWER" | "UPPER" | "TRIM" | "TO_STRING" | "string", _) => {
            each(&[op.clone(), FormulaOp::Present])
        }
        (ResultSort::Text, "FORMAT_DATE", _) => vec![fits(first?, Date), first?.under(FormulaOp::Filled)],
        (ResultSort::Text, "FORMAT_CURRENCY" | "ORDINAL", None | Some(Text)) => vec![fits(first?, Number)],
        (ResultSort::Text, name, None | Some(Text))
            if name == "+" || matches!(op, FormulaOp::Filled | FormulaOp::HasContent) =>
        {
            each(&[FormulaOp::Filled])
        }
        (ResultSort::Text, _, None | Some(Text)) | (ResultSort::Truth | ResultSort::Count, ..) => {
            operands.iter().filter(|it| !it.name().is_empty()).map(|it| it.under(FormulaOp::Present)).collect()
        }
        (ResultSort::Other, "REGEX_EXTRACT", None | Some(Text)) => vec![call("matches", [first?, operands.get(1)?])],
        (ResultSort::Other, "SPLIT" | "OBJECT_KEYS" | "OBJECT_VALUES" | "OBJECT_MERGE", _) => {
            each(&[FormulaOp::HasContent])
        }
        (ResultSort::Text | ResultSort::Other, ..) => return None,
    })
}
