//! Functions on numbers.

use super::Call;
use crate::expr::eval::Outcome;
use crate::language::Wording;
use crate::speech::{decimals_of, written_money};
use crate::value::{Value, print_number};

/// A finite number has no digit further from its point than this.
const MAX_PLACES: f64 = 400.0;

pub(super) fn binary(call: &mut Call, operate: fn(f64, f64) -> f64) -> Outcome {
    Ok(operate(call.number(0)?, call.number(1)?).into())
}

pub(super) fn divide(call: &mut Call) -> Outcome {
    let (dividend, divisor) = (call.number(0)?, call.number(1)?);
    Ok(if divisor == 0.0 { Value::Null } else { (dividend / divisor).into() })
}

pub(super) fn to_number(call: &mut Call) -> Outcome {
    // Running out of fuel here is caught when the result is admitted.
    Ok(call.optional(0, Call::number).ok().flatten().map_or(Value::Null, Value::Number))
}

pub(super) fn round(call: &mut Call) -> Outcome {
    let (number, places) = (call.number(0)?, call.number(1)?);
    Ok(round_printed(number, places.clamp(-MAX_PLACES, MAX_PLACES) as i32).into())
}

/// Moves the point in the printed digits, because in binary 2.675 is a little less than that.
fn round_printed(number: f64, places: i32) -> f64 {
    let shift = |number: f64, by: i32| format!("{}e{by}", print_number(number)).parse::<f64>().ok();
    let rounded = shift(number, places).and_then(|shifted| shift(shifted.round(), -places));
    rounded.unwrap_or(number)
}

pub(super) fn format_currency(call: &mut Call) -> Outcome {
    let (amount, code) = (call.number(0)?, call.text(1)?.trim().to_uppercase());
    Ok(written_money(round_printed(amount, decimals_of(&code).into()), &code, call.evaluator.scope.language()).into())
}

pub(super) fn ordinal(call: &mut Call) -> Outcome {
    let number = call.number(0)?.trunc();
    Ok(call.evaluator.scope.language().word(Wording::Ordinal(number)).into())
}
