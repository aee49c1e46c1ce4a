//! `SAY`, which puts any value into a person's words.

use super::FunctionCall;
use crate::expr::eval::{EvalFailure, EvalResult};
use crate::speech::{Audience, SpokenAs};

pub(in crate::expr) const KINDS: [&str; 8] = ["date", "time", "datetime", "money", "digits", "spell", "list", "all"];

/// Each byte may become a word, and a phone number is parsed twice.
pub(in crate::expr) const COST_PER_BYTE: usize = 16;

pub(super) fn say(call: &mut FunctionCall) -> EvalResult {
    let (value, kind, currency) = (call.passed(0), call.text(1)?, call.optional(2, FunctionCall::text)?);
    let kind = match kind.to_lowercase().as_str() {
        "date" => Some(SpokenAs::Date),
        "time" => Some(SpokenAs::Time),
        "datetime" => Some(SpokenAs::Moment),
        "money" => Some(SpokenAs::Money(currency.map(|code| code.trim().to_uppercase().into()))),
        "digits" if value.as_text().is_some_and(|text| text.starts_with('+')) => Some(SpokenAs::Phone),
        "digits" | "spell" => Some(SpokenAs::Spelled),
        "list" => None,
        "all" => Some(SpokenAs::Plain),
        _ => {
            return Err(EvalFailure::new("SAY takes the kind date, time, datetime, money, digits, spell, list or all"));
        }
    };
    call.evaluator.spend(value.weight()? * COST_PER_BYTE)?;
    let scope = &call.evaluator.scope;
    let listener = Audience::new(scope.locale(), scope.now(), true);
    // The listener masks what is sensitive, so the result holds no secret.
    Ok(match kind {
        Some(kind) => listener.words(&value, &kind),
        None => listener.choice(value.as_list().unwrap_or(std::slice::from_ref(&value)), &SpokenAs::Plain),
    }
    .into())
}
