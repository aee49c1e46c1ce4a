//! The language's equality, order and conversion to a number. All see through sensitive values.

use std::cmp::Ordering;

use super::path::entry;
use super::{Decimal, Number, Value, composed};
use crate::time::Timestamp;

/// The number that a trimmed decimal text spells. Exponents, `inf` and `NaN` are words, not numbers.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-' | b'+'));
    is_decimal.then(|| text.parse::<f64>().ok()).flatten().filter(|number| number.is_finite())
}

impl Value {
    /// The value as arithmetic takes it.
    pub(crate) fn to_exact(&self) -> Option<Decimal> {
        match self {
            Self::Null => Some(Decimal::default()),
            Self::Bool(flag) => Some(i128::from(*flag).into()),
            Self::Number(number) => Some(number.exact()),
            Self::Text(text) => Decimal::parse(text.trim()),
            Self::List(items) => Some((items.len() as i128).into()),
            Self::Object(_) => None,
            Self::Sensitive(secret) => secret.value.to_exact(),
        }
    }

    /// The language's `==`.
    pub(crate) fn loosely_equals(&self, other: &Value) -> bool {
        match (self.revealed(), other.revealed()) {
            (Self::Number(number), Self::Text(text)) | (Self::Text(text), Self::Number(number)) => {
                Decimal::parse(text.trim()).and_then(Number::new) == Some(*number)
            }
            (Self::Bool(flag), Self::Text(text)) | (Self::Text(text), Self::Bool(flag)) => text.parse() == Ok(*flag),
            (Self::Text(left), Self::Text(right)) => left == right || composed(left) == composed(right),
            (Self::List(left), Self::List(right)) => {
                left.len() == right.len() && left.iter().zip(right.iter()).all(|(a, b)| a.loosely_equals(b))
            }
            (Self::Object(left), Self::Object(right)) => {
                left.len() == right.len()
                    && left.iter().all(|(key, a)| entry(right, key).is_some_and(|b| a.loosely_equals(b)))
            }
            (left, right) => left == right,
        }
    }

    /// The order that `<` and its kin test, if the two have one.
    pub(crate) fn order(&self, other: &Value) -> Option<Ordering> {
        if let (Some(left), Some(right)) = (self.to_exact(), other.to_exact()) {
            return Some(left.cmp(&right));
        }
        let (left, right) = (self.revealed().as_text()?, other.revealed().as_text()?);
        match (left.parse::<Timestamp>(), right.parse::<Timestamp>()) {
            (Ok(left), Ok(right)) => Some(left.0.cmp(&right.0)),
            // By code point, the longer of two numbers could come first.
            _ if parse_number(left).is_some() && parse_number(right).is_some() => None,
            _ => Some(composed(left).cmp(&composed(right))),
        }
    }
}
