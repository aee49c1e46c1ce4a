//! Reads JSON from outside. serde_json alone would round a number that is too long for 64 bits.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Decimal, Number};

/// As `serde_json::from_slice`, but no number loses a digit: one that is too long becomes the string of its digits.
pub fn parse_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, serde_json::Error> {
    let kept = with_digits_kept(json);
    if let Cow::Owned(_) = kept {
        // An error must point into the text that was given.
        serde_json::from_slice::<IgnoredAny>(json)?;
    }
    serde_json::from_slice(&kept)
}

fn with_digits_kept(json: &[u8]) -> Cow<'_, [u8]> {
    let (mut kept, mut copied) = (Vec::new(), 0);
    for bytes in numbers(json).filter(|bytes| bytes.len() > f64::DIGITS as usize) {
        let written = json.get(bytes.clone()).and_then(|written| str::from_utf8(written).ok());
        if let Some(lossless) = written.and_then(lossless_form) {
            kept.extend(json.get(copied..bytes.start).unwrap_or_default());
            kept.extend(lossless.bytes());
            copied = bytes.end;
        }
    }
    if kept.is_empty() {
        return json.into();
    }
    kept.extend(json.get(copied..).unwrap_or_default());
    kept.into()
}

/// JSON for the number that serde_json reads in full, or `None` if it can stay as it is written.
fn lossless_form(written: &str) -> Option<String> {
    match Decimal::parse_scientific(written).and_then(Number::new) {
        Some(number) => serde_json::to_string(&number).ok().filter(|form| form != written),
        // Who writes an exponent means a float.
        None if written.contains(['e', 'E']) => None,
        None => Some(format!("\"{written}\"")),
    }
}

/// Where the numbers outside strings are.
fn numbers(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut bytes = json.iter().enumerate().peekable();
    let mut is_in_string = false;
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                (_, b'"') => is_in_string = !is_in_string,
                (_, b'\\') => drop(bytes.next()),
                (start, b'-' | b'0'..=b'9') if !is_in_string => {
                    let rest = std::iter::from_fn(|| bytes.next_if(|(_, byte)| b"0123456789.eE+-".contains(byte)));
                    return Some(start..start + 1 + rest.count());
                }
                _ => {}
            }
        }
    })
}

/// Whether two JSON numbers are the same number, as `2` and `2.0` are.
pub fn is_same_number(one: &serde_json::Number, other: &serde_json::Number) -> bool {
    Number::from_json(one) == Number::from_json(other)
}
