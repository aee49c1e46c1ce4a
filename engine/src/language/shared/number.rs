//! The limits and the scaling of numbers.

/// Stands for digits that are no number ("8,5") or that are too many to hold.
pub(crate) const UNREADABLE: f64 = f64::NAN;

/// Above this, a float no longer holds every whole number.
pub(crate) const LARGEST: f64 = 9_007_199_254_740_991.0;

/// Moves the decimal point in the written number, since 8.1 × 1e6 is not 8,100,000 in floats.
pub(crate) fn shift(value: f64, power: impl Into<i32>) -> f64 {
    format!("{value}e{}", power.into()).parse().unwrap_or(UNREADABLE)
}
