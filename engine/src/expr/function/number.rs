//! Functions on numbers.

use super::FunctionCall;
use crate::expr::eval::EvalResult;
use crate::language::Wording;
use crate::speech::{decimals_of, written_money};
use crate::value::{Decimal, Value, ValueError};

pub(super) fn unary(call: &mut FunctionCall, operate: fn(Decimal) -> Decimal) -> EvalResult {
    Ok(operate(call.number(0)?).to_value()?)
}

pub(super) fn binary(
    call: &mut FunctionCall,
    operate: fn(Decimal, Decimal) -> Result<Value, ValueError>,
) -> EvalResult {
    Ok(operate(call.number(0)?, call.number(1)?)?)
}

pub(super) fn divide(call: &mut FunctionCall) -> EvalResult {
    binary(call, |dividend, divisor| if divisor.is_zero() { Ok(Value::Null) } else { dividend.over(divisor) })
}

pub(super) fn to_number(call: &mut FunctionCall) -> EvalResult {
    // Running out of fuel here is caught when the result is admitted.
    let number = call.optional(0, FunctionCall::number).ok().flatten();
    Ok(number.and_then(|number| number.to_value().ok()).unwrap_or_default())
}

pub(super) fn round(call: &mut FunctionCall) -> EvalResult {
    let (number, places) = (call.number(0)?, call.number(1)?);
    Ok(number.as_printed().rounded(places.to_float() as i32).to_value()?)
}

pub(super) fn format_currency(call: &mut FunctionCall) -> EvalResult {
    let (amount, code) = (call.number(0)?, call.text(1)?.trim().to_uppercase());
    Ok(written_money(amount.as_printed().rounded(decimals_of(&code).into()), &code, call.evaluator.scope.language())
        .into())
}

pub(super) fn ordinal(call: &mut FunctionCall) -> EvalResult {
    let number = call.number(0)?.cut(0);
    Ok(call.evaluator.scope.language().word(Wording::Ordinal(number)).into())
}
