//! Numbers in digits, and the limits and the scaling of all numbers.

use super::{Parsed, TokenTest};
use crate::language::interface::{TokenSpan, Utterance, back};

/// Stands for digits that are no number ("8,5") or that are too many to hold.
pub(crate) const UNREADABLE: f64 = f64::NAN;

/// Above this, a float no longer holds every whole number.
pub(crate) const LARGEST: f64 = 9_007_199_254_740_991.0;

/// Moves the decimal point in the written number, since 8.1 × 1e6 is not 8,100,000 in floats.
pub(crate) fn shift(value: f64, power: impl Into<i32>) -> f64 {
    format!("{value}e{}", power.into()).parse().unwrap_or(UNREADABLE)
}

/// Digits with either of `.` and `,` between their thousands, or spaces, and the other before their decimals.
///
/// Only in "1.250" could the mark be either, and there the language's own decides. `is_one_number` says whether two groups
/// with a space between them, which end at a token, belong together.
pub(crate) fn written(reply: &Utterance, at: usize, is_one_number: TokenTest) -> Parsed<f64> {
    const MOST_GROUPS: usize = 5;
    let joins = |at: &usize| reply.joins_digits(*at, ".") || reply.joins_digits(*at, ",");
    if !reply.is_digits(at) {
        let opens =
            reply.is_any(at, &[".", ","]) && !reply.is_glued(at) && reply.is_digits(at + 1) && reply.is_glued(at + 1);
        return opens.then(|| (format!("0.{}", reply.word(at + 1)).parse().unwrap_or(UNREADABLE), at + 2));
    }
    let may_be_grouped = reply.word(at).len() <= 3 && !reply.word(at).starts_with('0');
    let spaced = (at + 1..=at + MOST_GROUPS).take_while(|&group| reply.digits(group, 3..=3).is_some()).count();
    let is_spaced = may_be_grouped
        && !reply.is_digits(at + 1 + spaced)
        && !reply.is_digits(back(at, 1))
        && (spaced > 1 || reply.word(at + 1).starts_with('0') || is_one_number(reply, at + 1 + spaced));
    let first_mark = at + 1 + if is_spaced { spaced } else { 0 };
    let marks: Vec<usize> = (first_mark..).step_by(2).take_while(joins).collect();
    let end = first_mark + 2 * marks.len();
    let (point, thousands) = match *marks.as_slice() {
        [only]
            if mark_before_three_digits(reply, &(at..end))
                .is_none_or(|mark| mark == reply.language().decimal_mark()) =>
        {
            (Some(only), 0)
        }
        [first, .., last] if reply.word(first) != reply.word(last) => (Some(last), marks.len() - 1),
        _ => (None, marks.len()),
    };
    let is_sound = marks
        .iter()
        .take(thousands)
        .all(|&mark| may_be_grouped && reply.word(mark) == reply.word(first_mark) && reply.word(mark + 1).len() == 3);
    let digits: String = (at..end)
        .map(|at| {
            if reply.is_digits(at) {
                reply.word(at)
            } else if Some(at) == point {
                "."
            } else {
                ""
            }
        })
        .collect();
    Some((digits.parse().ok().filter(|_| is_sound).unwrap_or(UNREADABLE), end))
}

/// The mark of a number such as "1.250" among these tokens, which half the world reads as a decimal and half does not.
pub(crate) fn mark_before_three_digits(reply: &Utterance, span: &TokenSpan) -> Option<char> {
    let is_mark = |at: &usize| reply.joins_digits(*at, ".") || reply.joins_digits(*at, ",");
    let mut marks = span.clone().filter(is_mark);
    let at = marks.next().filter(|_| marks.next().is_none())?;
    let has_short_head = reply.digits(back(at, 1), 1..=3).is_some()
        && !reply.word_before(at).starts_with('0')
        && !reply.is_digits(back(at, 2));
    reply.word(at).chars().next().filter(|_| has_short_head && reply.word(at + 1).len() == 3)
}
