//! Builds formulas, and works out whatever their known parts decide.

use serde_json::{Map, Value as Json};

use super::functions::{call_at, evaluate};
use super::{Builtin, Formula, FormulaNode, FormulaOp, FutureInput, is_truthy, lists};

pub(crate) fn apply(op: FormulaOp, operands: Vec<Formula>) -> Formula {
    let simpler = match &op {
        FormulaOp::And | FormulaOp::Or => return logic(op, operands),
        FormulaOp::Choice => return choice(operands),
        FormulaOp::Shown(_) => None,
        FormulaOp::Holds if operands.first().is_some_and(is_error) => Some(Formula::constant(false)),
        FormulaOp::Stored if operands.first().is_some_and(is_error) => Some(Formula::null()),
        FormulaOp::Map(_) | FormulaOp::Filter(_) | FormulaOp::Any(_) if !operands.first().is_some_and(is_error) => {
            of_parts(&op, &operands)
        }
        _ if operands.iter().any(is_error) => Some(FormulaNode::Error.into()),
        _ => of_constants(&op, &operands).or_else(|| of_parts(&op, &operands)),
    };
    simpler.unwrap_or_else(|| FormulaNode::Apply(op, operands).into())
}

fn is_error(formula: &Formula) -> bool {
    matches!(**formula, FormulaNode::Error)
}

fn of_constants(op: &FormulaOp, operands: &[Formula]) -> Option<Formula> {
    let values: Vec<&Json> = operands.iter().map(Formula::value).collect::<Option<_>>()?;
    let owned = || values.iter().copied().cloned();
    let value: Json = match (op, values.as_slice()) {
        (FormulaOp::Call(builtin), _) => {
            return Some(
                builtin.apply(&owned().collect::<Vec<_>>()).map_or(FormulaNode::Error, FormulaNode::Constant).into(),
            );
        }
        (FormulaOp::List, _) => owned().collect(),
        (FormulaOp::Object(keys), _) => {
            keys.iter().map(|key| key.to_string()).zip(owned()).filter(|(_, value)| !value.is_null()).collect()
        }
        (FormulaOp::Part(key), [Json::Object(members)]) => members.get(&**key).cloned().unwrap_or_default(),
        (FormulaOp::Part(_), [Json::Null]) => Json::Null,
        (FormulaOp::Part(key), [whole]) => evaluate("[]", &[(*whole).clone(), (**key).into()])?,
        (FormulaOp::Put(key), [whole, part]) if !whole.is_array() => {
            let mut members = whole.as_object().cloned().unwrap_or_else(Map::new);
            members.insert(key.to_string(), (*part).clone());
            members.retain(|_, value| !value.is_null());
            members.into()
        }
        (FormulaOp::Not, [value]) => (!is_truthy(value)).into(),
        (FormulaOp::Truth | FormulaOp::Holds, [value]) => is_truthy(value).into(),
        (FormulaOp::IsSet | FormulaOp::Present, [value]) => (!value.is_null()).into(),
        (FormulaOp::HasContent, [value @ (Json::Array(_) | Json::Object(_))]) => is_truthy(value).into(),
        (FormulaOp::Filled | FormulaOp::HasContent, [value]) => is_filled(value).into(),
        (FormulaOp::Fits(kind), [value]) => (value.is_null() || kind.0.takes(value)).into(),
        (FormulaOp::Stored, [value]) => (*value).clone(),
        (FormulaOp::Capped { rises }, [count, limit]) => match count.as_f64().zip(limit.as_f64()) {
            Some((count, limit)) if count != limit && (count > limit) == *rises => true.into(),
            _ => (*count).clone(),
        },
        _ => return None,
    };
    Some(Formula::constant(value))
}

fn is_filled(value: &Json) -> bool {
    !value.is_null() && value != ""
}

/// What can be said when some operand is not known.
fn of_parts(op: &FormulaOp, operands: &[Formula]) -> Option<Formula> {
    let first = operands.first()?;
    let is_structure = matches!(
        first.op(),
        Some(FormulaOp::List | FormulaOp::Object(_) | FormulaOp::Put(_) | FormulaOp::Map(_) | FormulaOp::Sort(..))
    );
    let is_leaf = first.is(&FutureInput::Leaf);
    match (op, first.op(), first.operands()) {
        (FormulaOp::Asked, ..) => match first.value() {
            Some(value) if !is_filled(value) => operands.get(1).cloned(),
            Some(_) => Some(first.clone()),
            None => (is_structure
                || matches!(**first, FormulaNode::Input(FutureInput::Leaf | FutureInput::Subject(_))))
            .then(|| first.clone()),
        },
        (FormulaOp::Truth | FormulaOp::Holds | FormulaOp::Stored, Some(FormulaOp::Holds), _) => Some(first.clone()),
        (FormulaOp::Truth, ..) if first.is_boolean() => Some(first.clone()),
        (FormulaOp::Stored, ..)
            if is_structure || !first.any(&|node| matches!(node.op(), Some(FormulaOp::Call(_)))) =>
        {
            Some(first.clone())
        }
        (FormulaOp::IsSet | FormulaOp::Present | FormulaOp::Filled, ..) if is_structure => {
            Some(Formula::constant(true))
        }
        (FormulaOp::IsSet | FormulaOp::Present, ..) if is_leaf => Some(Formula::constant(true)),
        (FormulaOp::Fits(kind), ..) if kind.0 == Default::default() => Some(Formula::constant(true)),
        (FormulaOp::Truth | FormulaOp::Holds | FormulaOp::HasContent, Some(FormulaOp::List), _) => {
            Some(Formula::constant(true))
        }
        (
            FormulaOp::Truth | FormulaOp::Holds | FormulaOp::HasContent,
            Some(FormulaOp::Object(_) | FormulaOp::Put(_)),
            members,
        ) => members.iter().filter_map(Formula::value).any(|value| !value.is_null()).then(|| Formula::constant(true)),
        (FormulaOp::Part(key), Some(FormulaOp::Object(keys)), members) => {
            Some(keys.iter().zip(members).rfind(|(own, _)| *own == key).map_or_else(Formula::null, |it| it.1.clone()))
        }
        (FormulaOp::Part(key), Some(FormulaOp::Put(own)), [whole, part]) => {
            Some(if key == own { part.clone() } else { whole.part(key) })
        }
        (FormulaOp::Part(key), ..) if is_leaf && &**key != "length" => Some(Formula::null()),
        (_, Some(FormulaOp::Choice), arms) if looks_inside(op) => {
            let within = |value: &Formula| {
                apply(op.clone(), [value].into_iter().chain(operands.iter().skip(1)).cloned().collect())
            };
            let (arms, otherwise) = arms.as_chunks();
            let arms = arms.iter().flat_map(|[condition, value]| [condition.clone(), within(value)]);
            Some(choice(arms.chain(otherwise.iter().map(within)).collect()))
        }
        (FormulaOp::Call(builtin), ..) => of_call(builtin, operands).or_else(|| lists::simplify(op, operands)),
        _ => lists::simplify(op, operands),
    }
}

/// Whether it takes its first operand apart, and so gains from seeing each value that a choice may give.
fn looks_inside(op: &FormulaOp) -> bool {
    match op {
        FormulaOp::Part(_)
        | FormulaOp::Map(_)
        | FormulaOp::Filter(_)
        | FormulaOp::Any(_)
        | FormulaOp::Sort(..)
        | FormulaOp::Limit(_)
        | FormulaOp::Distinct => true,
        FormulaOp::IsSet
        | FormulaOp::Present
        | FormulaOp::Filled
        | FormulaOp::HasContent
        | FormulaOp::Fits(_)
        | FormulaOp::Truth
        | FormulaOp::Holds => true,
        FormulaOp::Call(builtin) => {
            matches!(builtin.name(), "LENGTH" | "size" | "ARRAY_FIND" | "ARRAY_FIND_INDEX" | "[]")
        }
        _ => false,
    }
}

fn of_call(builtin: &Builtin, operands: &[Formula]) -> Option<Formula> {
    let [left, right] = operands else { return None };
    let number = |formula: &Formula| formula.value().and_then(Json::as_f64);
    let call = |name, left: &Formula, right: &Formula| call_at(builtin.origin, name, [left, right]);
    // Constants move to the end of a sum, so that the same total is the same formula however it came about.
    let plus_constant = |sum: &Formula| match (sum.name(), sum.operands()) {
        ("+" | "ADD", [rest, last]) => number(last).map(|_| (rest.clone(), last.clone())),
        _ => None,
    };
    let is_object = matches!(left.op(), Some(FormulaOp::Object(_)));
    let has_no_object =
        |value: &Json| !value.is_object() && !value.as_array().into_iter().flatten().any(Json::is_object);
    match builtin.name() {
        "==" if right.value() == Some(&Json::Null) => Some(left.under(FormulaOp::IsSet).under(FormulaOp::Not)),
        "==" if left == right && left.is(&FutureInput::Leaf) => Some(Formula::constant(true)),
        "==" | "in" if is_object && right.value().is_some_and(has_no_object) => Some(Formula::constant(false)),
        "==" if left.value().is_some() => Some(call("==", right, left)),
        "-" | "SUB" => Some(call("+", left, &Formula::number(-number(right)?))),
        "+" | "ADD" if number(left).is_some() => Some(call("+", right, left)),
        "+" | "ADD" => match (plus_constant(left), plus_constant(right)) {
            (Some((rest, last)), _) if number(right).is_some() => Some(call("+", &rest, &call("+", &last, right))),
            (Some((rest, last)), _) => Some(call("+", &call("ADD", &rest, right), &last)),
            (_, Some((rest, last))) => Some(call("+", &call("ADD", left, &rest), &last)),
            _ => None,
        },
        // A length that a loop adds to passes any limit in the end.
        name @ ("<" | "<=" | ">" | ">=" | "==") => {
            let (rest, added) = plus_constant(left)?;
            let is_past = matches!(rest.name(), "LENGTH" | "size") && number(&added)? > number(right)?;
            is_past.then(|| Formula::constant(name.starts_with('>')))
        }
        _ => None,
    }
}

fn logic(op: FormulaOp, operands: Vec<Formula>) -> Formula {
    let decisive = op == FormulaOp::Or;
    let mut kept = Vec::new();
    for operand in operands {
        let truth = operand.value().map(is_truthy);
        let is_last = truth == Some(decisive) || is_error(&operand);
        if truth != Some(!decisive) {
            kept.push(if truth.is_some() { Formula::constant(decisive) } else { operand });
        }
        if is_last {
            break;
        }
    }
    match kept.as_slice() {
        [] => Formula::constant(!decisive),
        [only] => only.under(FormulaOp::Truth),
        _ => FormulaNode::Apply(op, kept).into(),
    }
}

fn choice(operands: Vec<Formula>) -> Formula {
    let (arms, otherwise) = operands.as_chunks();
    let mut otherwise = otherwise.first().cloned().unwrap_or_else(Formula::null);
    let mut kept = Vec::new();
    for [condition, value] in arms {
        match condition.value().map(is_truthy) {
            Some(false) => {}
            None if value == condition && condition.is_type_test() => {
                kept.extend([condition.clone(), Formula::constant(true)]);
            }
            None if !is_error(condition) => kept.extend([condition.clone(), value.clone()]),
            truth => {
                otherwise = if truth.is_some() { value } else { condition }.clone();
                break;
            }
        }
    }
    // A condition that cannot fail is not needed to choose between a value and itself.
    while let [.., condition, value] = kept.as_slice()
        && *value == otherwise
        && (condition.op() == Some(&FormulaOp::Holds) || condition.is_type_test())
    {
        kept.truncate(kept.len() - 2);
    }
    if kept.is_empty() {
        otherwise
    } else {
        FormulaNode::Apply(FormulaOp::Choice, [kept, vec![otherwise]].concat()).into()
    }
}
