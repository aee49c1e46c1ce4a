//! Simplifies what is done to a list whose length is known, though its items may not be.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::functions::call_at;
use super::{Builtin, Formula, FormulaNode, FormulaOp, FutureInput, Name, apply, call, is_truthy, printed};

/// Each item that a filter may or may not keep doubles a formula, and sorting tries every order.
const MAX_UNDECIDED_ITEMS: usize = 6;
pub(crate) const MAX_SORTED_ITEMS: usize = 3;

pub(super) fn simplify(op: &FormulaOp, operands: &[Formula]) -> Option<Formula> {
    let (list, rest) = operands.split_first()?;
    // What is no list has no items.
    let items = || items_of(list).or_else(|| is_known(list).then(Vec::new));
    let each = |name, body| Some(items()?.iter().map(|item| with_item(body, name, item)).collect::<Vec<_>>());
    match (op, rest) {
        (FormulaOp::Call(builtin), _) => of_call(builtin, operands),
        (FormulaOp::Part(key), []) if &**key == "length" => items_of(list).map(|items| count(items.len())),
        (FormulaOp::Part(key), []) => {
            let items = items_of(list)?;
            Some(key.parse().ok().and_then(|at: usize| items.get(at).cloned()).unwrap_or_else(Formula::null))
        }
        (FormulaOp::Any(_), [body]) if body.value().is_some_and(|value| !is_truthy(value)) => {
            Some(Formula::constant(false))
        }
        (FormulaOp::Truth | FormulaOp::Holds, []) if let Some(unsorted) = unsorted(list) => {
            Some(unsorted.under(op.clone()))
        }
        (FormulaOp::Any(_), [body]) if let (Some(FormulaOp::Sort(..)), [unsorted]) = (list.op(), list.operands()) => {
            Some(apply(op.clone(), vec![unsorted.clone(), body.clone()]))
        }
        (FormulaOp::Any(_), [body]) if let Some(parts) = joined(list) => Some(apply(
            FormulaOp::Or,
            parts.iter().map(|part| apply(op.clone(), vec![part.clone(), body.clone()])).collect(),
        )),
        (FormulaOp::Any(name), [body]) => {
            Some(apply(FormulaOp::Or, each(name, body)?.iter().map(|it| it.under(FormulaOp::Holds)).collect()))
        }
        (FormulaOp::Map(name), [body]) => Some(apply(
            FormulaOp::List,
            each(name, body)?.into_iter().filter(|item| **item != FormulaNode::Error).collect(),
        )),
        (FormulaOp::Filter(name), [body]) => {
            let tests: Vec<_> = each(name, body)?.iter().map(|test| test.under(FormulaOp::Holds)).collect();
            let is_small = tests.iter().filter(|test| test.value().is_none()).count() <= MAX_UNDECIDED_ITEMS;
            let tested: Vec<_> = tests.into_iter().zip(items()?).collect();
            is_small.then(|| filtered(Vec::new(), &tested))
        }
        (FormulaOp::Distinct, []) => {
            Some(apply(FormulaOp::List, items()?.into_iter().collect::<IndexSet<_>>().into_iter().collect()))
        }
        (FormulaOp::Limit(limit), []) => Some(apply(FormulaOp::List, items()?.into_iter().take(*limit).collect())),
        (FormulaOp::Sort(key, descending), []) => {
            let items = items()?;
            let is_small = items.len() <= MAX_SORTED_ITEMS || list.value().is_some();
            is_small.then(|| sorted(Vec::new(), &items, key, *descending))
        }
        _ => None,
    }
}

fn of_call(builtin: &Builtin, operands: &[Formula]) -> Option<Formula> {
    let equal = |left: &Formula, right: &Formula| call_at(builtin.origin, "==", [left, right]);
    let is_list = |formula: &Formula| formula.op() == Some(&FormulaOp::List);
    match (builtin.name(), operands) {
        ("LENGTH" | "size", [list]) => match (list.op(), list.operands(), joined(list)) {
            (Some(FormulaOp::List), items, _) => Some(count(items.len())),
            (Some(FormulaOp::Sort(..) | FormulaOp::Map(_)), [source, ..], _) => {
                Some(call_at(builtin.origin, "LENGTH", [source]))
            }
            _ if let Some(unsorted) = unsorted(list) => Some(call_at(builtin.origin, "LENGTH", [&unsorted])),
            (_, _, Some([one, other])) => Some(call("+", [&call("LENGTH", [&one]), &call("LENGTH", [&other])])),
            _ => None,
        },
        ("+", [left, right]) => Some(apply(FormulaOp::List, [items_of(left)?, items_of(right)?].concat())),
        ("in", [item, list]) if is_list(list) => {
            Some(apply(FormulaOp::Or, list.operands().iter().map(|it| equal(it, item)).collect()))
        }
        ("in", [_, list]) => (list.is(&FutureInput::Leaf)
            || list.value().is_some_and(|it| !it.is_array() && !it.is_object()))
        .then(|| Formula::constant(false)),
        ("contains" | "startsWith" | "endsWith" | "matches", [whole, _]) => {
            (is_list(whole) || whole.value().is_some_and(|it| !it.is_string())).then(|| Formula::constant(false))
        }
        ("IS_ARRAY" | "IS_STRING" | "IS_NUMBER" | "is number", [list])
            if is_known(list) && !list.is(&FutureInput::Leaf) =>
        {
            Some(Formula::constant(builtin.name() == "IS_ARRAY" && is_list(list)))
        }
        ("==", [left, right]) if is_list(left) && is_known(right) => Some(match items_of(right) {
            Some(others) if others.len() == left.operands().len() => apply(
                FormulaOp::And,
                left.operands().iter().zip(&others).map(|(one, other)| equal(one, other)).collect(),
            ),
            _ => Formula::constant(false),
        }),
        (name @ ("ARRAY_FIND" | "ARRAY_FIND_INDEX"), [list, key, wanted]) => {
            let (key, gives_item) = (printed(key.value()?), name == "ARRAY_FIND");
            let items = items_of(list).or_else(|| is_known(list).then(Vec::new))?.into_iter().enumerate();
            let arms = items
                .flat_map(|(at, item)| [equal(&item.part(&key), wanted), if gives_item { item } else { count(at) }]);
            Some(apply(
                FormulaOp::Choice,
                arms.chain([if gives_item { Formula::null() } else { Formula::constant(-1) }]).collect(),
            ))
        }
        ("[]", [whole, key]) if let Some(key) = key.value() => Some(whole.part(&printed(key))),
        ("[]", [whole, key]) => {
            let keys: Vec<Json> = match (items_of(whole), whole.value(), whole.op()) {
                (Some(items), ..) => (0..items.len()).map(Json::from).collect(),
                (_, Some(value), _) => {
                    value.as_object().into_iter().flatten().map(|(key, _)| key.as_str().into()).collect()
                }
                (_, _, Some(FormulaOp::Object(keys))) => keys.iter().map(|key| (**key).into()).collect(),
                _ => return None,
            };
            let arms = keys
                .into_iter()
                .flat_map(|own| [equal(key, &Formula::constant(own.clone())), whole.part(&printed(&own))]);
            Some(apply(FormulaOp::Choice, arms.chain([Formula::null()]).collect()))
        }
        _ => None,
    }
}

/// For a sorted list, or the first items of one: as many items in any order.
fn unsorted(list: &Formula) -> Option<Formula> {
    match (list.op()?, list.operands()) {
        (FormulaOp::Sort(..), [source]) => Some(source.clone()),
        (op @ (FormulaOp::Limit(_) | FormulaOp::Stored), [source]) => Some(unsorted(source)?.under(op.clone())),
        _ => None,
    }
}

fn count(count: usize) -> Formula {
    Formula::constant(count)
}

fn items_of(list: &Formula) -> Option<Vec<Formula>> {
    match &**list {
        FormulaNode::Constant(Json::Array(items)) => Some(items.iter().cloned().map(Formula::constant).collect()),
        FormulaNode::Apply(FormulaOp::List, items) => Some(items.clone()),
        _ => None,
    }
}

/// Whether it is known to be a list, or known not to be.
fn is_known(formula: &Formula) -> bool {
    matches!(
        &**formula,
        FormulaNode::Constant(_)
            | FormulaNode::Input(FutureInput::Leaf)
            | FormulaNode::Apply(FormulaOp::List | FormulaOp::Object(_), _)
    )
}

/// The two halves of `list + [item]`.
pub(super) fn joined(sum: &Formula) -> Option<[Formula; 2]> {
    let sum = if sum.op() == Some(&FormulaOp::Stored) { sum.operands().first()? } else { sum };
    let halves: &[Formula; 2] = sum.operands().try_into().ok().filter(|_| sum.name() == "+")?;
    halves.iter().any(|half| items_of(half).is_some()).then(|| halves.clone())
}

/// `body`, with `item` for the item of this name.
pub(super) fn with_item(body: &Formula, name: &Name, item: &Formula) -> Formula {
    body.rewrite(&|node| match (&**node, node.operands()) {
        (FormulaNode::Item(own), _) if own == name => Some(item.clone()),
        (
            FormulaNode::Apply(op @ (FormulaOp::Map(own) | FormulaOp::Filter(own) | FormulaOp::Any(own)), _),
            [list, inner],
        ) if own == name => Some(apply(op.clone(), vec![with_item(list, name, item), inner.clone()])),
        _ => None,
    })
}

/// The list of `kept`, and of each of the others whose test holds.
fn filtered(mut kept: Vec<Formula>, mut others: &[(Formula, Formula)]) -> Formula {
    while let Some(((test, item), rest)) = others.split_first() {
        others = rest;
        match test.value().map(is_truthy) {
            Some(holds) => kept.extend(holds.then(|| item.clone())),
            None => {
                let with = filtered([&kept[..], std::slice::from_ref(item)].concat(), rest);
                return apply(FormulaOp::Choice, vec![test.clone(), with, filtered(kept, rest)]);
            }
        }
    }
    apply(FormulaOp::List, kept)
}

/// The list of `done`, which is in order, with each of the others put in its place.
fn sorted(mut done: Vec<Formula>, mut others: &[Formula], key: &[Name], descending: bool) -> Formula {
    let key_of = |item: &Formula| key.iter().fold(item.clone(), |whole, key| whole.part(key));
    while let Some((item, rest)) = others.split_first() {
        others = rest;
        let goes_before = |other: &Formula| {
            let (low, high) = if descending { (other, item) } else { (item, other) };
            call("<", [&key_of(low), &key_of(high)]).under(FormulaOp::Holds)
        };
        let tests: Vec<_> = done.iter().map(goes_before).collect();
        if tests.iter().all(|test| test.value().is_some()) {
            let at = tests.iter().position(|test| test.value().is_some_and(is_truthy));
            done.insert(at.unwrap_or(done.len()), item.clone());
            continue;
        }
        let placed = |at| {
            let mut done = done.clone();
            done.insert(at, item.clone());
            sorted(done, rest, key, descending)
        };
        let arms = tests.into_iter().enumerate().flat_map(|(at, test)| [test, placed(at)]);
        return apply(FormulaOp::Choice, arms.chain([placed(done.len())]).collect());
    }
    apply(FormulaOp::List, done)
}
