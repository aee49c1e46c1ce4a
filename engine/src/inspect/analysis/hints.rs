//! Where to look for values on each side of a condition.

use serde_json::Value as Json;

use super::demand::{Stage, evaluate};
use crate::expr::{Arithmetic, Comparison, Expr, Kind};
use crate::program::Path;
use crate::time::Timestamp;
use crate::value::Value;

/// One thing that the flow's conditions say of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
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
            Self::Equal(value) | Self::Bound(value) => Value::from_json(value).ok()?.to_number(),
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
        Self::Like(now.0.date_naive().to_string().into())
    }
}

fn bound(number: f64) -> Hint {
    Hint::Bound(Value::from(number).to_json())
}

/// For the side of a comparison that is not `constant`. None if there is no telling.
pub(super) fn of_comparison(comparison: Comparison, constant: &Value, is_left: bool) -> Option<Vec<Hint>> {
    let (json, text) = (constant.to_json_revealed(), constant.revealed().shown());
    let hint = match (comparison, is_left) {
        (Comparison::Equal | Comparison::NotEqual, _) => Hint::Equal(json),
        (Comparison::Less | Comparison::LessOrEqual | Comparison::Greater | Comparison::GreaterOrEqual, _) => {
            Hint::Bound(json)
        }
        (Comparison::In | Comparison::NotIn, true) => {
            let keys = json.as_object().into_iter().flat_map(|object| object.keys().cloned().map(Json::from));
            return Some(json.as_array().into_iter().flatten().cloned().chain(keys).map(Hint::Equal).collect());
        }
        (Comparison::In | Comparison::NotIn, false) => Hint::Item(json),
        (Comparison::Contains, true) => Hint::Part(text),
        (Comparison::StartsWith, true) => Hint::Prefix(text),
        (Comparison::EndsWith, true) => Hint::Suffix(text),
        (Comparison::Matches, true) => Hint::Pattern(text),
        (Comparison::Contains | Comparison::StartsWith | Comparison::EndsWith | Comparison::Matches, false) => {
            return None;
        }
    };
    Some(vec![hint])
}

/// Hints on the value of `expr`, turned into hints on `input`, the one place that it reads. None if they cannot be.
pub(super) fn inverted(expr: &Expr, input: &Path, hints: &[Hint], now: Timestamp) -> Option<Vec<Hint>> {
    let numbers = || hints.iter().filter_map(Hint::number);
    let within = |operand: &Expr, hints: Vec<Hint>| inverted(operand, input, &hints, now);
    if is_linear(expr) && !matches!(expr.kind, Kind::Path(_)) {
        let stage = Stage { expr: expr.clone(), input: input.clone() };
        let at = |number: f64| stage.apply(number.into(), now)?.as_number();
        let (offset, slope) = (at(0.0)?, at(1.0)? - at(0.0)?);
        return (slope != 0.0).then(|| numbers().map(|number| bound((number - offset) / slope)).collect());
    }
    let Kind::Call(Some(function), arguments) = &expr.kind else {
        return matches!(expr.kind, Kind::Path(_)).then(|| hints.to_vec());
    };
    match (function.name, arguments.as_slice()) {
        ("LOWER" | "UPPER" | "TRIM" | "TO_STRING" | "string" | "TO_NUMBER" | "double", [operand]) => {
            within(operand, hints.to_vec())
        }
        ("LENGTH" | "size", [operand]) => within(operand, numbers().map(|it| Hint::Length(it as usize)).collect()),
        ("ABS", [operand]) => within(operand, numbers().flat_map(|number| [bound(number), bound(-number)]).collect()),
        ("ROUND" | "int", [operand]) => within(operand, numbers().map(bound).collect()),
        ("SUBSTRING", [operand, start, ..]) if evaluate(start, &[], now) == Some(0.0.into()) => {
            let prefix = |hint: &Hint| match hint {
                Hint::Equal(Json::String(text)) | Hint::Prefix(text) => Some(Hint::Prefix(text.clone())),
                _ => None,
            };
            within(operand, hints.iter().map(prefix).collect::<Option<_>>()?)
        }
        ("abl.matches_pattern" | "abl.not_matches_pattern", [operand, pattern]) => {
            within(operand, vec![Hint::Pattern(pattern.as_constant()?.shown())])
        }
        ("IS_ARRAY" | "IS_NUMBER" | "IS_STRING", [operand]) => within(operand, vec![Hint::like_a_number()]),
        _ => None,
    }
}

/// Whether it is `a * x + b` of the one place that it reads.
fn is_linear(expr: &Expr) -> bool {
    let is_product = |operator: &Arithmetic| matches!(operator, Arithmetic::Multiply | Arithmetic::Divide);
    match &expr.kind {
        Kind::Path(_) => true,
        Kind::Literal(value) => value.as_number().is_some(),
        Kind::Negate(operand) => is_linear(operand),
        Kind::Arithmetic(first, rest) => {
            let operands = || [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
            let divides_by_input = rest.iter().any(|(operator, by)| *operator == Arithmetic::Divide && reads(by));
            let is_square = rest.iter().any(|(it, _)| is_product(it)) && operands().filter(|it| reads(it)).count() > 1;
            let has_remainder = rest.iter().any(|(operator, _)| *operator == Arithmetic::Remainder);
            operands().all(is_linear) && !(divides_by_input || is_square || has_remainder)
        }
        Kind::Call(Some(function), arguments) => match (function.name, arguments.as_slice()) {
            ("ADD" | "SUB", [left, right]) => is_linear(left) && is_linear(right),
            ("MUL", [left, right]) => is_linear(left) && is_linear(right) && !(reads(left) && reads(right)),
            ("DIV", [left, right]) => is_linear(left) && is_linear(right) && !reads(right),
            _ => false,
        },
        _ => false,
    }
}

/// Whether it reads any variable.
pub(super) fn reads(expr: &Expr) -> bool {
    let mut reads = false;
    expr.each_path(&mut |_, _| reads = true);
    reads
}

/// What `place = expr` adds to `place`, if that is a constant.
pub(super) fn increment(expr: &Expr, place: &Path, now: Timestamp) -> Option<f64> {
    let is_own = |operand: &Expr| match &operand.kind {
        Kind::Call(Some(function), arguments) if function.name == "COALESCE" => {
            matches!(arguments.as_slice(), [first, initial] if first.as_path().as_ref() == Some(place) && !reads(initial))
        }
        _ => operand.as_path().as_ref() == Some(place),
    };
    let (left, sign, right) = match &expr.kind {
        Kind::Arithmetic(first, rest) => match rest.as_slice() {
            [(Arithmetic::Add, second)] => (&**first, 1.0, second),
            [(Arithmetic::Subtract, second)] => (&**first, -1.0, second),
            _ => return None,
        },
        Kind::Call(Some(function), arguments) => match (function.name, arguments.as_slice()) {
            ("ADD", [first, second]) => (first, 1.0, second),
            ("SUB", [first, second]) => (first, -1.0, second),
            _ => return None,
        },
        _ => return None,
    };
    let step = if is_own(left) { right } else { Some(left).filter(|_| sign > 0.0 && is_own(right))? };
    Some(sign * evaluate(Some(step).filter(|step| !reads(step))?, &[], now)?.as_number()?)
}
