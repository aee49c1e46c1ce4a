//! Builds formulas, and works out whatever their known parts decide.

use serde_json::{Map, Value as Json};

use super::functions::{call_at, evaluate};
use super::{Builtin, Formula, Input, Node, Op, is_truthy, lists};

pub(crate) fn apply(op: Op, operands: Vec<Formula>) -> Formula {
    let simpler = match &op {
        Op::And | Op::Or => return logic(op, operands),
        Op::Choice => return choice(operands),
        Op::Shown(_) => None,
        Op::Holds if operands.first().is_some_and(is_error) => Some(Formula::constant(false)),
        Op::Stored if operands.first().is_some_and(is_error) => Some(Formula::null()),
        Op::Map(_) | Op::Filter(_) | Op::Any(_) if !operands.first().is_some_and(is_error) => of_parts(&op, &operands),
        _ if operands.iter().any(is_error) => Some(Node::Error.into()),
        _ => of_constants(&op, &operands).or_else(|| of_parts(&op, &operands)),
    };
    simpler.unwrap_or_else(|| Node::Apply(op, operands).into())
}

fn is_error(formula: &Formula) -> bool {
    matches!(**formula, Node::Error)
}

fn of_constants(op: &Op, operands: &[Formula]) -> Option<Formula> {
    let values: Vec<&Json> = operands.iter().map(Formula::value).collect::<Option<_>>()?;
    let owned = || values.iter().copied().cloned();
    let value: Json = match (op, values.as_slice()) {
        (Op::Call(builtin), _) => {
            return Some(builtin.apply(&owned().collect::<Vec<_>>()).map_or(Node::Error, Node::Constant).into());
        }
        (Op::List, _) => owned().collect(),
        (Op::Object(keys), _) => {
            keys.iter().map(|key| key.to_string()).zip(owned()).filter(|(_, value)| !value.is_null()).collect()
        }
        (Op::Part(key), [Json::Object(members)]) => members.get(&**key).cloned().unwrap_or_default(),
        (Op::Part(_), [Json::Null]) => Json::Null,
        (Op::Part(key), [whole]) => evaluate("[]", &[(*whole).clone(), (**key).into()])?,
        (Op::Put(key), [whole, part]) if !whole.is_array() => {
            let mut members = whole.as_object().cloned().unwrap_or_else(Map::new);
            members.insert(key.to_string(), (*part).clone());
            members.retain(|_, value| !value.is_null());
            members.into()
        }
        (Op::Not, [value]) => (!is_truthy(value)).into(),
        (Op::Truth | Op::Holds, [value]) => is_truthy(value).into(),
        (Op::IsSet | Op::Present, [value]) => (!value.is_null()).into(),
        (Op::HasContent, [value @ (Json::Array(_) | Json::Object(_))]) => is_truthy(value).into(),
        (Op::Filled | Op::HasContent, [value]) => is_filled(value).into(),
        (Op::Fits(kind), [value]) => (value.is_null() || kind.0.takes(value)).into(),
        (Op::Stored, [value]) => (*value).clone(),
        (Op::Capped { rises }, [count, limit]) => match count.as_f64().zip(limit.as_f64()) {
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
fn of_parts(op: &Op, operands: &[Formula]) -> Option<Formula> {
    let first = operands.first()?;
    let is_structure = matches!(first.op(), Some(Op::List | Op::Object(_) | Op::Put(_) | Op::Map(_) | Op::Sort(..)));
    let is_leaf = first.is(&Input::Leaf);
    match (op, first.op(), first.operands()) {
        (Op::Asked, ..) => match first.value() {
            Some(value) if !is_filled(value) => operands.get(1).cloned(),
            Some(_) => Some(first.clone()),
            None => {
                (is_structure || matches!(**first, Node::Input(Input::Leaf | Input::Subject(_)))).then(|| first.clone())
            }
        },
        (Op::Truth | Op::Holds | Op::Stored, Some(Op::Holds), _) => Some(first.clone()),
        (Op::Truth, ..) if first.is_boolean() => Some(first.clone()),
        (Op::Stored, ..) if is_structure || !first.any(&|node| matches!(node.op(), Some(Op::Call(_)))) => {
            Some(first.clone())
        }
        (Op::IsSet | Op::Present | Op::Filled, ..) if is_structure => Some(Formula::constant(true)),
        (Op::IsSet | Op::Present, ..) if is_leaf => Some(Formula::constant(true)),
        (Op::Fits(kind), ..) if kind.0 == Default::default() => Some(Formula::constant(true)),
        (Op::Truth | Op::Holds | Op::HasContent, Some(Op::List), _) => Some(Formula::constant(true)),
        (Op::Truth | Op::Holds | Op::HasContent, Some(Op::Object(_) | Op::Put(_)), members) => {
            members.iter().filter_map(Formula::value).any(|value| !value.is_null()).then(|| Formula::constant(true))
        }
        (Op::Part(key), Some(Op::Object(keys)), members) => {
            Some(keys.iter().zip(members).rfind(|(own, _)| *own == key).map_or_else(Formula::null, |it| it.1.clone()))
        }
        (Op::Part(key), Some(Op::Put(own)), [whole, part]) => {
            Some(if key == own { part.clone() } else { whole.part(key) })
        }
        (Op::Part(key), ..) if is_leaf && &**key != "length" => Some(Formula::null()),
        (_, Some(Op::Choice), arms) if looks_inside(op) => {
            let within = |value: &Formula| {
                apply(op.clone(), [value].into_iter().chain(operands.iter().skip(1)).cloned().collect())
            };
            let (arms, otherwise) = arms.as_chunks();
            let arms = arms.iter().flat_map(|[condition, value]| [condition.clone(), within(value)]);
            Some(choice(arms.chain(otherwise.iter().map(within)).collect()))
        }
        (Op::Call(builtin), ..) => of_call(builtin, operands).or_else(|| lists::simplify(op, operands)),
        _ => lists::simplify(op, operands),
    }
}

/// Whether it takes its first operand apart, and so gains from seeing each value that a choice may give.
fn looks_inside(op: &Op) -> bool {
    match op {
        Op::Part(_) | Op::Map(_) | Op::Filter(_) | Op::Any(_) | Op::Sort(..) | Op::Limit(_) | Op::Distinct => true,
        Op::IsSet | Op::Present | Op::Filled | Op::HasContent | Op::Fits(_) | Op::Truth | Op::Holds => true,
        Op::Call(builtin) => matches!(builtin.name(), "LENGTH" | "size" | "ARRAY_FIND" | "ARRAY_FIND_INDEX" | "[]"),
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
    let is_object = matches!(left.op(), Some(Op::Object(_)));
    let has_no_object =
        |value: &Json| !value.is_object() && !value.as_array().into_iter().flatten().any(Json::is_object);
    match builtin.name() {
        "==" if right.value() == Some(&Json::Null) => Some(left.under(Op::IsSet).under(Op::Not)),
        "==" if left == right && left.is(&Input::Leaf) => Some(Formula::constant(true)),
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

fn logic(op: Op, operands: Vec<Formula>) -> Formula {
    let decisive = op == Op::Or;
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
        [only] => only.under(Op::Truth),
        _ => Node::Apply(op, kept).into(),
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
        && (condition.op() == Some(&Op::Holds) || condition.is_type_test())
    {
        kept.truncate(kept.len() - 2);
    }
    if kept.is_empty() { otherwise } else { Node::Apply(Op::Choice, [kept, vec![otherwise]].concat()).into() }
}
