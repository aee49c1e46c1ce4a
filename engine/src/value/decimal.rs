//! Arithmetic in base ten, in which 19.99 × 100 is 1999.

use std::cmp::Ordering;
use std::fmt;

/// The digits that an `i128` always holds.
const MAX_DIGITS: u32 = 38;
/// A float has no digit further from its point than this.
const MAX_EXPONENT: i32 = 400;
/// The digits that a float always holds.
const FLOAT_DIGITS: u32 = 15;
/// No currency has more decimal places.
const MONEY_PLACES: i32 = 3;

/// `digits` × 10^`exponent`. An operation gives `None` if its result needs more than 38 digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decimal {
    /// Never ends in a zero, so that equal numbers have equal fields.
    digits: i128,
    exponent: i32,
}

impl Decimal {
    pub(crate) fn new(mut digits: i128, mut exponent: i32) -> Self {
        if digits == 0 {
            return Self::default();
        }
        while digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits, exponent }
    }

    /// Reads `-12.5`. Past 38 digits, decimal places are dropped and a whole part is refused.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, places) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if unsigned.is_empty() || unsigned == "." || !whole.bytes().chain(places.bytes()).all(|b| b.is_ascii_digit()) {
            return None;
        }
        let mut number = Self::default();
        let mut position = i32::try_from(whole.len()).ok()?;
        for digit in whole.bytes().chain(places.bytes()) {
            position -= 1;
            let place = Self::new((digit - b'0').into(), position);
            match number.add(place).filter(|sum| sum.length() <= MAX_DIGITS && position >= -MAX_EXPONENT) {
                Some(sum) => number = sum,
                None if position < 0 => break,
                None => return None,
            }
        }
        let number = if text.starts_with('-') { number.negated() } else { number };
        (number.magnitude() <= f64::MAX_10_EXP + 1).then_some(number)
    }

    /// As [`Decimal::parse`], also reading `1.5e3`.
    pub(super) fn parse_scientific(text: &str) -> Option<Self> {
        let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power = power.parse::<i32>().ok().filter(|power| (-MAX_EXPONENT..=MAX_EXPONENT).contains(power))?;
        Self::parse(digits).map(|number| Self::new(number.digits, number.exponent + power))
    }

    /// The shortest decimal that reads back as this float, which is the one that somebody wrote.
    pub(super) fn from_float(float: f64) -> Option<Self> {
        Self::parse_scientific(&format!("{float:e}"))
    }

    /// The nearest float.
    pub(crate) fn to_float(self) -> f64 {
        match self.to_whole() {
            Some(whole) => whole as f64,
            None => format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN),
        }
    }

    pub(super) fn to_whole(self) -> Option<i128> {
        self.digits_at(0)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0
    }

    pub(crate) fn is_negative(self) -> bool {
        self.digits < 0
    }

    pub(crate) fn is_whole(self) -> bool {
        self.exponent >= 0
    }

    /// Of its whole part.
    pub(crate) fn last_two_digits(self) -> u8 {
        self.abs().remainder(100_u32.into()).map_or(0, |rest| rest.to_float() as u8)
    }

    /// Whether it fills a float and is no sum of money, as a third does. Its last digit is then only rounding.
    pub(super) fn is_approximate(self) -> bool {
        self.length() > FLOAT_DIGITS && self.exponent < -MONEY_PLACES
    }

    /// Rounded to the digits that a float always holds, or further if a sum of money has more.
    pub(crate) fn as_printed(self) -> Self {
        self.rounded((FLOAT_DIGITS.cast_signed() - self.magnitude()).max(MONEY_PLACES))
    }

    /// For a result of approximate operands: the short number that it misses only by their rounding, if there is one.
    pub(super) fn without_noise(self) -> Self {
        let printed = self.as_printed();
        if printed.length() <= FLOAT_DIGITS - 2 { printed } else { self }
    }

    /// How many significant digits it has.
    fn length(self) -> u32 {
        self.digits.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1)
    }

    /// How many digits stand before its point.
    pub(super) fn magnitude(self) -> i32 {
        self.length().cast_signed() + self.exponent
    }

    /// Its digits when it is written with an exponent that is no larger than its own.
    fn digits_at(self, exponent: i32) -> Option<i128> {
        if self.is_zero() {
            return Some(0);
        }
        self.digits.checked_mul(10_i128.checked_pow((self.exponent - exponent).try_into().ok()?)?)
    }

    pub(crate) fn negated(self) -> Self {
        Self { digits: self.digits.saturating_neg(), ..self }
    }

    pub(crate) fn abs(self) -> Self {
        Self { digits: self.digits.saturating_abs(), ..self }
    }

    pub(super) fn add(self, other: Self) -> Option<Self> {
        if self.is_zero() || other.is_zero() {
            return Some(if self.is_zero() { other } else { self });
        }
        let exponent = self.exponent.min(other.exponent);
        Some(Self::new(self.digits_at(exponent)?.checked_add(other.digits_at(exponent)?)?, exponent))
    }

    pub(super) fn multiply(self, other: Self) -> Option<Self> {
        Some(Self::new(self.digits.checked_mul(other.digits)?, self.exponent + other.exponent))
    }

    /// Only a quotient that ends.
    pub(super) fn divide(self, divisor: Self) -> Option<Self> {
        let exponent = self.exponent - MAX_DIGITS.saturating_sub(self.length()).cast_signed();
        let dividend = self.digits_at(exponent)?;
        let is_exact = dividend.checked_rem(divisor.digits)? == 0;
        is_exact.then(|| Self::new(dividend / divisor.digits, exponent - divisor.exponent))
    }

    /// With the sign of `self`.
    pub(super) fn remainder(self, divisor: Self) -> Option<Self> {
        if self.abs() < divisor.abs() {
            return Some(self);
        }
        let exponent = self.exponent.min(divisor.exponent);
        Some(Self::new(self.digits_at(exponent)?.checked_rem(divisor.digits_at(exponent)?)?, exponent))
    }

    /// To so many decimal places, with halves away from zero.
    pub(crate) fn rounded(self, places: i32) -> Self {
        let places = places.clamp(-MAX_EXPONENT, MAX_EXPONENT);
        let longer = self.cut(places + 1);
        if longer.exponent >= -places {
            return longer;
        }
        let carry = if (longer.digits % 10).abs() >= 5 { longer.digits.signum() } else { 0 };
        Self::new(longer.digits / 10 + carry, -places)
    }

    /// Without the digits past so many decimal places.
    pub(crate) fn cut(self, places: i32) -> Self {
        let Ok(dropped) = u32::try_from(-places - self.exponent) else { return self };
        Self::new(10_i128.checked_pow(dropped).map_or(0, |unit| self.digits / unit), -places)
    }
}

impl From<i128> for Decimal {
    fn from(whole: i128) -> Self {
        Self::new(whole, 0)
    }
}

impl From<u32> for Decimal {
    fn from(whole: u32) -> Self {
        Self::new(whole.into(), 0)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        match (self.digits_at(exponent), other.digits_at(exponent)) {
            (Some(left), Some(right)) => left.cmp(&right),
            // The one that overflows is the further from zero.
            (None, _) => self.digits.cmp(&0),
            (_, None) => 0.cmp(&other.digits),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Every digit, with no exponent. A precision rounds it, or adds zeros.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().map_or((-self.exponent).max(0), |places| places as i32);
        let number = self.rounded(places);
        let zeros = if number.is_zero() { 0 } else { number.exponent + places };
        let digits = format!("{}{}", number.digits.unsigned_abs(), "0".repeat(zeros as usize));
        let mut text = format!("{digits:0>width$}", width = places as usize + 1);
        if places > 0 {
            text.insert(text.len() - places as usize, '.');
        }
        write!(f, "{}{text}", if number.is_negative() { "-" } else { "" })
    }
}
