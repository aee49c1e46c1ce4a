//! The language's functions. The engine applies them; this says what sort of value each gives.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::{self, Function, Origin, Term};
use serde_json::Value as Json;

use super::{Formula, FormulaNode, FormulaOp, NOW, Name, ZONE, apply};

#[derive(Clone, Debug)]
pub(crate) struct Builtin {
    pub(super) function: Function,
    /// For a text with placeholders, that text.
    pub(super) written: Option<Name>,
    /// Its last operand is the clock.
    pub(super) reads_clock: bool,
    pub(super) origin: Origin,
}

/// What a function gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultSort {
    Truth,
    /// Of operands that are numbers.
    Arithmetic,
    /// A number, whatever its operands are.
    Count,
    Text,
    Other,
}

/// The variable that a function reads besides its operands: the clock, or only its zone. One that is not known here is
/// taken to read the clock.
pub(super) fn clock_of(name: &str, operands: usize) -> Option<&'static str> {
    match (name, operands) {
        ("NOW" | "TODAY" | "LOCAL_TIME", _) | ("WEEKDAY", 0) | ("IS_OPEN" | "NEXT_OPEN", 1) => Some(NOW),
        ("WEEKDAY" | "IS_OPEN" | "NEXT_OPEN" | "ADD_DAYS" | "DAYS_BETWEEN" | "YEARS_BETWEEN", _) => Some(ZONE),
        _ => sort_of(name).is_none().then_some(NOW),
    }
}

fn sort_of(name: &str) -> Option<ResultSort> {
    Some(match name {
        "=="
        | "!="
        | "<"
        | "<="
        | ">"
        | ">="
        | "in"
        | "not in"
        | "contains"
        | "matches"
        | "startsWith"
        | "endsWith"
        | "is number"
        | "IS_ARRAY"
        | "IS_NUMBER"
        | "IS_STRING"
        | "MATCHES"
        | "IS_OPEN"
        | "abl.pii_equal"
        | "abl.matches_pattern"
        | "abl.not_matches_pattern" => ResultSort::Truth,
        "+" | "-" | "*" | "/" | "%" | "negate" | "ADD" | "SUB" | "MUL" | "DIV" | "MIN" | "MAX" | "ABS" | "ROUND"
        | "TO_NUMBER" | "double" | "int" => ResultSort::Arithmetic,
        "LENGTH" | "size" | "abl.word_count" | "MATCH_SCORE" | "ARRAY_FIND_INDEX" | "DAYS_BETWEEN"
        | "YEARS_BETWEEN" => ResultSort::Count,
        "text" | "UPPER" | "LOWER" | "TRIM" | "SUBSTRING" | "REPLACE" | "JOIN" | "PAD_START" | "PAD_END" | "REPEAT"
        | "REGEX_REPLACE" | "MASK" | "TO_STRING" | "string" | "FORMAT_DATE" | "FORMAT_CURRENCY" | "ORDINAL" | "SAY"
        | "MATCH_RESULT" | "NOW" | "TODAY" | "LOCAL_TIME" | "WEEKDAY" | "ADD_DAYS" => ResultSort::Text,
        "[]" | "arithmetic" | "SPLIT" | "REGEX_EXTRACT" | "ARRAY_FIND" | "OBJECT_KEYS" | "OBJECT_VALUES"
        | "OBJECT_MERGE" | "FIRST_NON_EMPTY" | "IF" | "COALESCE" | "NEXT_OPEN" | "unknown" => ResultSort::Other,
        _ => return None,
    })
}

impl Builtin {
    pub(crate) fn name(&self) -> &'static str {
        self.function.name()
    }

    pub(crate) fn sort(&self) -> ResultSort {
        sort_of(self.name()).unwrap_or(ResultSort::Other)
    }

    pub(super) fn apply(&self, operands: &[Json]) -> Option<Json> {
        let clock = operands.last().filter(|_| self.reads_clock).and_then(|now| now.as_str()?.parse().ok());
        self.function.apply(operands, clock.unwrap_or_default())
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), &self.written) == (other.name(), &other.written)
    }
}

impl Eq for Builtin {}

impl Hash for Builtin {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.name(), &self.written).hash(hasher);
    }
}

/// The functions that formulas are built with, besides those that a flow writes.
static FUNCTIONS: LazyLock<BTreeMap<&str, Function>> = LazyLock::new(|| {
    let uses = "[a == b, a < b, a <= b, a IN b, a matches b, a contains b, a + b, a - b, a * b, a % b, a[b], ADD(a, b), \
                LOWER(a), LENGTH(a), SUBSTRING(a, b, c), TO_STRING(a), IF(a, b, c), REGEX_REPLACE(a, b, c)]";
    let uses = Term::parse(uses, 0).map(|list| list.operands).unwrap_or_default();
    let function = |term: Term| if let inspect::Op::Call(it) = term.op { Some((it.name(), it)) } else { None };
    uses.into_iter().filter_map(function).collect()
});

/// The function of this name, of those in `FUNCTIONS`, applied to `operands`.
pub(crate) fn call<const N: usize>(name: &str, operands: [&Formula; N]) -> Formula {
    call_at(Origin::default(), name, operands)
}

pub(super) fn call_at<const N: usize>(origin: Origin, name: &str, operands: [&Formula; N]) -> Formula {
    let Some(function) = FUNCTIONS.get(name).cloned() else { return FormulaNode::Error.into() };
    let builtin = Builtin { function, written: None, reads_clock: false, origin };
    apply(FormulaOp::Call(builtin), operands.into_iter().cloned().collect())
}

pub(super) fn evaluate(name: &str, operands: &[Json]) -> Option<Json> {
    FUNCTIONS.get(name)?.apply(operands, Timestamp::default())
}

pub(crate) fn is_truthy(value: &Json) -> bool {
    let chosen = || evaluate("IF", &[value.clone(), true.into(), false.into()]);
    value.as_bool().unwrap_or_else(|| chosen() == Some(true.into()))
}

/// The value as arithmetic takes it.
pub(crate) fn to_number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| evaluate("ADD", &[value.clone(), 0.into()])?.as_f64())
}

/// A whole number has no point.
pub(crate) fn number_json(number: f64) -> Json {
    if number == (number as i64) as f64 { (number as i64).into() } else { number.into() }
}

pub(crate) fn printed(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
