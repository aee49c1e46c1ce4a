//! Evaluates terms, and asks simple things of them.

use std::sync::{Arc, LazyLock};

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::{Function, Op, Term};
use serde_json::Value as Json;

pub(super) type Name = Arc<str>;
/// A variable, or a place inside one.
pub(super) type Path = Vec<Name>;

static INDEX: LazyLock<Option<Function>> = LazyLock::new(|| function_in("a[b]"));
static SUM: LazyLock<Option<Function>> = LazyLock::new(|| function_in("ADD(a, b)"));
static TEXT: LazyLock<Option<Function>> = LazyLock::new(|| function_in("TO_STRING(a)"));
static IF: LazyLock<Option<Function>> = LazyLock::new(|| function_in("IF(a, b, c)"));

fn function_in(text: &str) -> Option<Function> {
    if let Op::Call(function) = Term::parse(text, 0).ok()?.op { Some(function) } else { None }
}

fn apply(function: &Option<Function>, operands: &[Json]) -> Option<Json> {
    function.as_ref()?.apply(operands, Timestamp::default())
}

/// One step along a path.
pub(super) fn part(whole: &Json, key: &str) -> Json {
    match whole {
        Json::Object(members) => members.get(key).cloned().unwrap_or_default(),
        _ => apply(&INDEX, &[whole.clone(), key.into()]).unwrap_or_default(),
    }
}

pub(super) fn to_number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| apply(&SUM, &[value.clone(), 0.into()])?.as_f64())
}

pub(super) fn to_text(value: &Json) -> String {
    apply(&TEXT, std::slice::from_ref(value)).and_then(|text| text.as_str().map(str::to_owned)).unwrap_or_default()
}

pub(super) fn is_truthy(value: &Json) -> bool {
    value.as_bool().unwrap_or_else(|| apply(&IF, &[value.clone(), true.into(), false.into()]) == Some(true.into()))
}

/// A whole number has no point.
pub(crate) fn number_json(number: f64) -> Json {
    if number == (number as i64) as f64 { (number as i64).into() } else { number.into() }
}

/// With every place that it reads set to `input`. None if it cannot be evaluated.
pub(super) fn evaluate(term: &Term, input: &Json, now: Timestamp) -> Option<Json> {
    let all = || term.operands.iter().map(|operand| evaluate(operand, input, now));
    let truths = || all().map(|value| Some(is_truthy(&value?)));
    match &term.op {
        Op::Constant(value) => Some(value.clone()),
        Op::Path(_) => Some(input.clone()),
        Op::List => all().collect(),
        Op::Object(keys) => keys.iter().zip(all()).map(|(key, value)| Some((key.to_string(), value?))).collect(),
        Op::Not => Some((!truths().next()??).into()),
        Op::And => truths().find(|truth| *truth != Some(true)).unwrap_or(Some(true)).map(Json::from),
        Op::Or => truths().find(|truth| *truth != Some(false)).unwrap_or(Some(false)).map(Json::from),
        Op::Choice => {
            let (arms, otherwise) = term.operands.as_chunks();
            for [condition, value] in arms {
                if is_truthy(&evaluate(condition, input, now)?) {
                    return evaluate(value, input, now);
                }
            }
            evaluate(otherwise.first()?, input, now)
        }
        Op::Call(function) => function.apply(&all().collect::<Option<Vec<_>>>()?, now),
    }
}

/// Its function's name, or the empty text.
pub(super) fn name_of(term: &Term) -> &'static str {
    if let Op::Call(function) = &term.op { function.name() } else { "" }
}

pub(super) fn path_of(term: &Term) -> Option<&Path> {
    if let Op::Path(path) = &term.op { Some(path) } else { None }
}

/// Every place that it reads.
pub(super) fn places(term: &Term) -> Vec<&Path> {
    path_of(term).into_iter().chain(term.operands.iter().flat_map(places)).collect()
}

pub(super) fn reads(term: &Term) -> bool {
    path_of(term).is_some() || term.operands.iter().any(reads)
}

pub(super) fn calls(term: &Term, name: &str) -> bool {
    name_of(term) == name || term.operands.iter().any(|operand| calls(operand, name))
}
