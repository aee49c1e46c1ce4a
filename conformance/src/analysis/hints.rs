//! Where to look for values on each side of a condition.

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::{Op, Term};
use serde_json::Value as Json;

use super::terms::{Path, evaluate, name_of, number_json, path_of, reads, to_number, to_text};

/// One thing that the flow's conditions say of a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hint {
    /// It is tested for being this.
    Equal(Json),
    /// It is tested for being above or below this.
    Bound(Json),
    /// It is taken as true or false.
    Truth,
    /// It is used as a value like this one.
    Like(Json),
    /// Its length is compared with this.
    Length(usize),
    /// It is searched for this item.
    Item(Json),
    Part(String),
    Prefix(String),
    Suffix(String),
    /// It is matched with this regex.
    Pattern(String),
    /// It is compared with the field of this name.
    Field(String),
}

impl Hint {
    pub(super) fn number(&self) -> Option<f64> {
        match self {
            Self::Equal(value) | Self::Bound(value) => to_number(value),
            Self::Truth => Some(0.0),
            _ => None,
        }
    }

    /// Values made from it are guesses, which may all fall on one side.
    pub(super) fn is_guess(&self) -> bool {
        match self {
            Self::Part(_) | Self::Prefix(_) | Self::Suffix(_) | Self::Pattern(_) => true,
            Self::Length(length) => *length > 1,
            Self::Bound(value) => value.is_string() && self.number().is_none(),
            Self::Equal(_) | Self::Truth | Self::Like(_) | Self::Item(_) | Self::Field(_) => false,
        }
    }

    pub(super) fn like_a_number() -> Self {
        Self::Like(2.into())
    }

    pub(super) fn like_a_date(now: Timestamp) -> Self {
        Self::Like(now.to_string().split('T').next().into())
    }
}

fn bound(number: f64) -> Hint {
    Hint::Bound(number_json(number))
}

/// For the side of a comparison that is not `constant`. None if there is no telling.
pub(super) fn of_comparison(comparison: &str, constant: &Json, is_left: bool) -> Option<Vec<Hint>> {
    let (json, text) = (constant.clone(), to_text(constant));
    let hint = match (comparison, is_left) {
        ("==" | "!=", _) => Hint::Equal(json),
        ("<" | "<=" | ">" | ">=", _) => Hint::Bound(json),
        ("in" | "not in", true) => {
            let keys = json.as_object().into_iter().flat_map(|object| object.keys().cloned().map(Json::from));
            return Some(json.as_array().into_iter().flatten().cloned().chain(keys).map(Hint::Equal).collect());
        }
        ("in" | "not in", false) => Hint::Item(json),
        ("contains", true) => Hint::Part(text),
        ("startsWith", true) => Hint::Prefix(text),
        ("endsWith", true) => Hint::Suffix(text),
        ("matches", true) => Hint::Pattern(text),
        _ => return None,
    };
    Some(vec![hint])
}

/// Hints on the value of `term`, turned into hints on the one place that it reads. None if they cannot be.
pub(super) fn inverted(term: &Term, hints: &[Hint], now: Timestamp) -> Option<Vec<Hint>> {
    let numbers = || hints.iter().filter_map(Hint::number);
    let within = |operand: &Term, hints: Vec<Hint>| inverted(operand, &hints, now);
    if path_of(term).is_some() {
        return Some(hints.to_vec());
    }
    if is_linear(term) {
        let at = |number: f64| evaluate(term, &number.into(), now)?.as_f64();
        let (offset, slope) = (at(0.0)?, at(1.0)? - at(0.0)?);
        return (slope != 0.0).then(|| numbers().map(|number| bound((number - offset) / slope)).collect());
    }
    match (name_of(term), term.operands.as_slice()) {
        ("LOWER" | "UPPER" | "TRIM" | "TO_STRING" | "string" | "TO_NUMBER" | "double", [operand]) => {
            within(operand, hints.to_vec())
        }
        ("LENGTH" | "size", [operand]) => within(operand, numbers().map(|it| Hint::Length(it as usize)).collect()),
        ("ABS", [operand]) => within(operand, numbers().flat_map(|number| [bound(number), bound(-number)]).collect()),
        ("ROUND" | "int", [operand]) => within(operand, numbers().map(bound).collect()),
        ("SUBSTRING", [operand, start, ..]) if evaluate(start, &Json::Null, now) == Some(0.into()) => {
            let prefix = |hint: &Hint| match hint {
                Hint::Equal(Json::String(text)) | Hint::Prefix(text) => Some(Hint::Prefix(text.clone())),
                _ => None,
            };
            within(operand, hints.iter().map(prefix).collect::<Option<_>>()?)
        }
        ("abl.matches_pattern" | "abl.not_matches_pattern", [operand, Term { op: Op::Constant(pattern), .. }]) => {
            within(operand, vec![Hint::Pattern(to_text(pattern))])
        }
        ("IS_ARRAY" | "IS_NUMBER" | "IS_STRING", [operand]) => within(operand, vec![Hint::like_a_number()]),
        _ => None,
    }
}

/// Whether it is `a * x + b` of the one place that it reads.
fn is_linear(term: &Term) -> bool {
    let is_allowed = match (name_of(term), term.operands.as_slice()) {
        ("negate" | "+" | "-" | "ADD" | "SUB", _) => true,
        ("*" | "MUL", [left, right]) => !(reads(left) && reads(right)),
        ("/" | "DIV", [_, right]) => !reads(right),
        _ => matches!(term.op, Op::Path(_) | Op::Constant(Json::Number(_))),
    };
    is_allowed && term.operands.iter().all(is_linear)
}

/// What `place = term` adds to `place`, if that is a constant.
pub(super) fn increment(term: &Term, place: &Path, now: Timestamp) -> Option<f64> {
    let is_own = |operand: &Term| match (name_of(operand), operand.operands.as_slice()) {
        ("COALESCE", [first, initial]) => path_of(first) == Some(place) && !reads(initial),
        _ => path_of(operand) == Some(place),
    };
    let (left, sign, right) = match (name_of(term), term.operands.as_slice()) {
        ("+" | "ADD", [first, second]) => (first, 1.0, second),
        ("-" | "SUB", [first, second]) => (first, -1.0, second),
        _ => return None,
    };
    let step = if is_own(left) { right } else { Some(left).filter(|_| sign > 0.0 && is_own(right))? };
    Some(sign * evaluate(Some(step).filter(|step| !reads(step))?, &Json::Null, now)?.as_f64()?)
}
