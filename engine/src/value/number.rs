//! Numbers as values hold them: just those that JSON carries with no digit lost.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

use super::{Decimal, Value, ValueError};

/// With up to this many digits before its point, a float still holds every cent.
const MAX_ROUNDED_MAGNITUDE: i32 = 13;

/// A whole number of up to 64 bits, or the decimal that a float prints as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number(Representation);

/// Each number has one form, the first that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Representation {
    Signed(i64),
    Unsigned(u64),
    /// Always finite.
    Float(f64),
}

impl Number {
    /// `None` if it would lose a digit that counts. Decimal places past a float's do not count in a small number.
    pub(crate) fn new(exact: Decimal) -> Option<Self> {
        if let Some(whole) = exact.to_whole().and_then(Self::from_whole) {
            return Some(whole);
        }
        let float = exact.to_float();
        let is_kept = exact.magnitude() <= MAX_ROUNDED_MAGNITUDE || Decimal::from_float(float) == Some(exact);
        is_kept.then(|| Self::from_float(float)).flatten()
    }

    fn from_whole(whole: i128) -> Option<Self> {
        whole
            .try_into()
            .map(Representation::Signed)
            .or_else(|_| whole.try_into().map(Representation::Unsigned))
            .ok()
            .map(Self)
    }

    pub(super) fn from_float(float: f64) -> Option<Self> {
        if float == f64::from(float as i32) {
            return Some(Self(Representation::Signed(float as i64)));
        }
        let whole = (float.fract() == 0.0).then(|| Self::from_whole(Decimal::from_float(float)?.to_whole()?));
        whole.flatten().or(float.is_finite().then_some(Self(Representation::Float(float))))
    }

    pub(crate) fn from_json(json: &serde_json::Number) -> Option<Self> {
        json.as_i128().map_or_else(|| Self::from_float(json.as_f64()?), Self::from_whole)
    }

    pub(crate) fn exact(self) -> Decimal {
        match self.0 {
            Representation::Signed(whole) => i128::from(whole).into(),
            Representation::Unsigned(whole) => i128::from(whole).into(),
            Representation::Float(float) => Decimal::from_float(float).unwrap_or_default(),
        }
    }

    pub(crate) fn total_cmp(&self, other: &Self) -> Ordering {
        self.exact().cmp(&other.exact())
    }

    /// The nearest float, which lacks the last digits of a number of more than 15.
    pub(crate) fn to_float(self) -> f64 {
        match self.0 {
            Representation::Signed(whole) => whole as f64,
            Representation::Unsigned(whole) => whole as f64,
            Representation::Float(float) => float,
        }
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self(Representation::Signed(whole))
    }
}

impl From<u64> for Number {
    fn from(whole: u64) -> Self {
        Self(whole.try_into().map_or(Representation::Unsigned(whole), Representation::Signed))
    }
}

/// Never with an exponent. A fraction that does not end has 15 significant digits.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Representation::Signed(whole) => write!(f, "{whole}"),
            _ => write!(f, "{}", self.exact().as_printed()),
        }
    }
}

/// A whole number is written with no point.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Representation::Signed(whole) => serializer.serialize_i64(whole),
            Representation::Unsigned(whole) => serializer.serialize_u64(whole),
            Representation::Float(float) => serializer.serialize_f64(float),
        }
    }
}

/// The operations of arithmetic. The divisor of the last two must not be zero.
impl Decimal {
    pub(crate) fn plus(self, other: Self) -> Result<Value, ValueError> {
        self.result(other, self.add(other), |a, b| a + b)
    }

    pub(crate) fn minus(self, other: Self) -> Result<Value, ValueError> {
        self.plus(other.negated())
    }

    pub(crate) fn times(self, other: Self) -> Result<Value, ValueError> {
        self.result(other, self.multiply(other), |a, b| a * b)
    }

    pub(crate) fn over(self, divisor: Self) -> Result<Value, ValueError> {
        self.result(divisor, self.divide(divisor), |a, b| a / b)
    }

    pub(crate) fn modulo(self, divisor: Self) -> Result<Value, ValueError> {
        self.remainder(divisor).ok_or(ValueError::Digits)?.to_value()
    }

    /// The exact result, or for want of one an estimate, if that is small enough to be right to the cent.
    fn result(self, other: Self, exact: Option<Self>, estimate: fn(f64, f64) -> f64) -> Result<Value, ValueError> {
        let estimated = || Self::from_float(estimate(self.to_float(), other.to_float()));
        let result = exact.or_else(|| estimated().filter(|result| result.magnitude() <= MAX_ROUNDED_MAGNITUDE));
        let result = result.ok_or(ValueError::Digits)?;
        let is_noisy = (self.is_approximate() || other.is_approximate()) && !result.is_whole();
        if is_noisy { result.without_noise() } else { result }.to_value()
    }

    /// A number, or the text of its digits if no number holds them all.
    pub(crate) fn to_value(self) -> Result<Value, ValueError> {
        match Number::new(self) {
            Some(number) => Ok(Value::Number(number)),
            None if self.to_float().is_finite() => Ok(self.to_string().into()),
            None => Err(ValueError::Digits),
        }
    }
}

impl Value {
    /// What a number that is written in a document stands for. One that is too long to hold is the text of its digits.
    pub(crate) fn written_number(text: &str) -> Option<Value> {
        super::parse_number(text)?;
        Some(Decimal::parse(text.trim()).and_then(Number::new).map_or_else(|| text.trim().into(), Value::Number))
    }

    /// Whether it is the text of a number that is too long to be held as one.
    pub(crate) fn is_long_number(&self) -> bool {
        let text = self.as_text().filter(|text| text.len() > f64::DIGITS as usize);
        text.and_then(Self::written_number).is_some_and(|value| value.as_number().is_none())
    }
}
