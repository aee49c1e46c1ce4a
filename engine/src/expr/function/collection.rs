//! Functions on lists and objects, and those that choose among their arguments.

use super::FunctionCall;
use crate::expr::eval::EvalResult;
use crate::value::{Object, Value};

pub(super) fn length(call: &mut FunctionCall) -> EvalResult {
    Ok(Value::count(match call.revealed(0) {
        Value::List(items) => items.len(),
        Value::Text(_) => call.text(0)?.chars().count(),
        _ => 0,
    }))
}

pub(super) fn size(call: &mut FunctionCall) -> EvalResult {
    match call.revealed(0) {
        Value::Object(object) => Ok(Value::count(object.len())),
        _ => length(call),
    }
}

/// The first item whose key has the wanted value, and its position.
pub(super) fn find(call: &mut FunctionCall) -> EvalResult<Option<(usize, Value)>> {
    let (list, key, wanted) = (call.revealed(0), call.text(1)?, call.passed(2));
    call.depends_on(&wanted)?;
    for (at, item) in list.as_list().unwrap_or_default().iter().enumerate() {
        let part = call.evaluator.part(item, &key)?;
        if call.evaluator.equal(&part, &wanted)? {
            return Ok(Some((at, item.clone())));
        }
    }
    Ok(None)
}

pub(super) fn keys(call: &mut FunctionCall) -> EvalResult {
    Ok(call.revealed(0).as_object().into_iter().flat_map(Object::keys).collect())
}

pub(super) fn values(call: &mut FunctionCall) -> EvalResult {
    Ok(call.revealed(0).as_object().into_iter().flat_map(Object::values).cloned().collect())
}

pub(super) fn merge(call: &mut FunctionCall) -> EvalResult {
    let mut merged = Object::new();
    for at in 0..call.argument_count() {
        let argument = call.revealed(at);
        call.evaluator.weigh(&argument)?;
        merged.extend(argument.as_object().cloned().unwrap_or_default());
    }
    Ok(merged.into())
}

pub(super) fn coalesce(call: &mut FunctionCall) -> EvalResult {
    let mut arguments = (0..call.argument_count()).map(|at| call.passed(at));
    Ok(arguments.find(|argument| !argument.is_null()).unwrap_or_default())
}

pub(super) fn first_non_empty(call: &mut FunctionCall) -> EvalResult {
    for at in 0..call.argument_count() {
        let argument = call.passed(at);
        call.evaluator.weigh(&argument)?;
        let is_blank = argument.revealed().as_text().is_some_and(|text| text.trim().is_empty());
        if !argument.is_null() && !is_blank {
            return Ok(argument);
        }
    }
    Ok(Value::Null)
}
