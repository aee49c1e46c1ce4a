//! Comparing what a user said with what is on record. The verdict shows even if the two are sensitive.

use super::FunctionCall;
use crate::expr::eval::{EvalFailure, EvalResult};

const LONGEST_COMPARED: usize = 1_024;
const PHONE_DIGITS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Same,
    OneSlipApart,
    Different,
    Missing,
}

pub(super) fn score(call: &mut FunctionCall) -> EvalResult {
    let score = match compare_by_argument(call)? {
        Likeness::Same => 100.0,
        Likeness::OneSlipApart => 50.0,
        Likeness::Different => 0.0,
        Likeness::Missing => -1.0,
    };
    Ok(score.into())
}

pub(super) fn matches(call: &mut FunctionCall) -> EvalResult {
    Ok((compare_by_argument(call)? == Likeness::Same).into())
}

pub(super) fn result(call: &mut FunctionCall) -> EvalResult {
    let word = match compare_by_argument(call)? {
        Likeness::Same => "match",
        Likeness::OneSlipApart => "retry",
        Likeness::Different => "mismatch",
        Likeness::Missing => "missing",
    };
    Ok(word.into())
}

pub(super) fn pii_equal(call: &mut FunctionCall) -> EvalResult {
    if call.passed(0).is_null() || call.passed(1).is_null() {
        return Err(EvalFailure::new("abl.pii_equal needs both of its values to be set"));
    }
    Ok((compare(call, "exact")? == Likeness::Same).into())
}

fn compare_by_argument(call: &mut FunctionCall) -> EvalResult<Likeness> {
    let kind = call.text(2)?;
    compare(call, &kind)
}

fn compare(call: &mut FunctionCall, kind: &str) -> EvalResult<Likeness> {
    let (said, stored) = (call.searched_text(0)?, call.searched_text(1)?);
    call.disclose();
    let (Some(said), Some(stored)) = (reduce(&said, kind), reduce(&stored, kind)) else {
        return Ok(Likeness::Missing);
    };
    if said == stored {
        return Ok(Likeness::Same);
    }
    call.evaluator.spend(said.len() * stored.len())?;
    let is_near = kind != "exact" && strsim::osa_distance(&said, &stored) == 1;
    Ok(if is_near { Likeness::OneSlipApart } else { Likeness::Different })
}

/// `None` if nothing is left to compare: two values that both have no digits are not the same number.
fn reduce(text: &str, kind: &str) -> Option<String> {
    if text.chars().nth(LONGEST_COMPARED).is_some() {
        return None;
    }
    let mut reduced = text.to_lowercase();
    reduced.retain(|c| match kind {
        "digits" | "phone" => c.is_ascii_digit(),
        "email" | "exact" => !c.is_whitespace(),
        _ => c.is_alphanumeric(),
    });
    if kind == "phone" {
        reduced.drain(..reduced.len().saturating_sub(PHONE_DIGITS));
    }
    Some(reduced).filter(|reduced| !reduced.is_empty())
}
