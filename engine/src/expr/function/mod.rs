//! The built-in functions. To add one, write it in the file for its subject and give it a row here.

mod call;
mod collection;
pub(super) mod date;
pub(super) mod date_format;
pub(super) mod hours;
mod number;
pub(super) mod say;
mod similarity;
mod text;

use std::fmt;
use std::ops::RangeInclusive;

use super::eval::EvalResult;
use crate::value::{Decimal, Value};
use call::FunctionCall;

const ANY: usize = usize::MAX;

pub(crate) struct Function {
    pub(crate) name: &'static str,
    pub(super) arity: RangeInclusive<usize>,
    run: fn(&mut FunctionCall) -> EvalResult,
}

const fn row(name: &'static str, arity: RangeInclusive<usize>, run: fn(&mut FunctionCall) -> EvalResult) -> Function {
    Function { name, arity, run }
}

static FUNCTIONS: &[Function] = &[
    row("ADD", 2..=2, |call| number::binary(call, Decimal::plus)),
    row("SUB", 2..=2, |call| number::binary(call, Decimal::minus)),
    row("MUL", 2..=2, |call| number::binary(call, Decimal::times)),
    row("DIV", 2..=2, number::divide),
    row("MIN", 2..=2, |call| number::binary(call, |a, b| a.min(b).to_value())),
    row("MAX", 2..=2, |call| number::binary(call, |a, b| a.max(b).to_value())),
    row("ABS", 1..=1, |call| number::unary(call, Decimal::abs)),
    row("ROUND", 1..=2, number::round),
    row("FORMAT_CURRENCY", 2..=3, number::format_currency),
    row("ORDINAL", 1..=1, number::ordinal),
    row("TO_NUMBER", 1..=1, number::to_number),
    row("double", 1..=1, |call| number::unary(call, |number| number)),
    row("int", 1..=1, |call| number::unary(call, |number| number.cut(0))),
    row("UPPER", 1..=1, |call| Ok(call.text(0)?.to_uppercase().into())),
    row("LOWER", 1..=1, |call| Ok(call.text(0)?.to_lowercase().into())),
    row("TRIM", 1..=1, |call| Ok(call.text(0)?.trim().into())),
    row("SUBSTRING", 2..=3, text::substring),
    row("REPLACE", 3..=3, text::replace),
    row("SPLIT", 2..=2, text::split),
    row("JOIN", 2..=2, text::join),
    row("PAD_START", 2..=3, text::pad_start),
    row("PAD_END", 2..=3, text::pad_end),
    row("REPEAT", 2..=2, text::repeat),
    row("REGEX_REPLACE", 3..=3, text::regex_replace),
    row("REGEX_EXTRACT", 2..=3, text::regex_extract),
    row("MASK", 2..=3, text::mask),
    row("UNIQUE_ID", 0..=1, text::unique_id),
    row("TO_STRING", 1..=1, |call| call.text(0).map(Value::Text)),
    row("string", 1..=1, |call| call.text(0).map(Value::Text)),
    row("abl.matches_pattern", 2..=2, |call| text::has_match(call).map(Value::Bool)),
    row("abl.not_matches_pattern", 2..=2, |call| text::has_match(call).map(|found| Value::Bool(!found))),
    row("abl.word_count", 1..=1, |call| Ok(Value::count(call.text(0)?.split_whitespace().count()))),
    row("FORMAT_DATE", 2..=3, date_format::format_date),
    row("SAY", 2..=3, say::say),
    row("NOW", 0..=0, date::now),
    row("TODAY", 0..=1, date::today),
    row("LOCAL_TIME", 0..=1, date::local_time),
    row("WEEKDAY", 0..=1, date::weekday),
    row("ADD_DAYS", 2..=2, date::add_days),
    row("DAYS_BETWEEN", 2..=2, date::days_between),
    row("YEARS_BETWEEN", 2..=2, date::years_between),
    row("IS_OPEN", 1..=2, hours::is_open),
    row("NEXT_OPEN", 1..=2, hours::next_open),
    row("IS_ARRAY", 1..=1, |call| Ok(call.revealed(0).as_list().is_some().into())),
    row("IS_NUMBER", 1..=1, |call| Ok(call.revealed(0).as_number().is_some().into())),
    row("IS_STRING", 1..=1, |call| Ok(call.revealed(0).as_text().is_some().into())),
    row("LENGTH", 1..=1, collection::length),
    row("size", 1..=1, collection::size),
    row("ARRAY_FIND", 3..=3, |call| Ok(collection::find(call)?.map_or(Value::Null, |(_, item)| item))),
    row("ARRAY_FIND_INDEX", 3..=3, |call| Ok(collection::find(call)?.map_or(-1.0, |(at, _)| at as f64).into())),
    row("OBJECT_KEYS", 1..=1, collection::keys),
    row("OBJECT_VALUES", 1..=1, collection::values),
    row("OBJECT_MERGE", 1..=ANY, collection::merge),
    row("COALESCE", 1..=ANY, collection::coalesce),
    row("FIRST_NON_EMPTY", 1..=ANY, collection::first_non_empty),
    row("IF", 3..=3, |call| Ok(call.passed(if call.passed(0).is_truthy() { 1 } else { 2 }))),
    row("MATCH_SCORE", 2..=3, similarity::score),
    row("MATCHES", 2..=3, similarity::matches),
    row("MATCH_RESULT", 2..=3, similarity::result),
    row("abl.pii_equal", 2..=2, similarity::pii_equal),
];

impl Function {
    /// `abl.upper` is `UPPER`, and so for all.
    pub(super) fn named(name: &str) -> Option<&'static Function> {
        let exactly = |name: &str| FUNCTIONS.iter().find(|function| function.name == name);
        exactly(name).or_else(|| exactly(&name.strip_prefix("abl.")?.to_uppercase()))
    }

    /// The function that `x.name()` calls on `x`.
    pub(super) fn method(name: &str) -> Option<&'static Function> {
        Self::named(match name {
            "size" => "size",
            "lowerAscii" => "LOWER",
            "upperAscii" => "UPPER",
            "trim" => "TRIM",
            _ => return None,
        })
    }

    pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
        FUNCTIONS.iter().map(|function| function.name)
    }

    /// Whether its second argument is a regex.
    pub(super) fn takes_pattern(&self) -> bool {
        matches!(self.name, "REGEX_REPLACE" | "REGEX_EXTRACT" | "abl.matches_pattern" | "abl.not_matches_pattern")
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
