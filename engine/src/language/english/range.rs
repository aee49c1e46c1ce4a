//! The words that make a value one end of a range.

use super::clause;
use crate::language::interface::{RangeEnd, Span, Utterance};

#[rustfmt::skip]
const LOW: &[&str] = &[
    "at least", "over", "more than", "from", "above", "minimum of", "minimum", "after", "later than", "higher than",
    "greater than", "bigger than", "larger than", "dearer than", "expensive than", "beyond", "past", "exceeding", "exceed",
    "upwards of", "north of", "excess of", "starting at",
];
#[rustfmt::skip]
const HIGH: &[&str] = &[
    "at most", "under", "less than", "fewer than", "up to", "below", "maximum of", "maximum", "max", "before", "until",
    "earlier than", "lower than", "smaller than", "cheaper than", "within",
];

/// Look back at most this many tokens for a word that turns a bound round.
const NEGATION_REACH: usize = 6;

/// The end that a value gives, by the words beside it. "No more than" is the high one.
pub(super) fn end_given(reply: &Utterance, value: &Span, is_negated: bool) -> Option<RangeEnd> {
    let led_by = |phrases| {
        (value.start.saturating_sub(2)..value.start).find(|&at| reply.any_phrase(at, phrases) == Some(value.start))
    };
    let led = led_by(LOW).map(|at| (at, true)).or_else(|| led_by(HIGH).map(|at| (at, false)));
    let is_low = match led {
        Some((at, is_low)) => is_low != (is_negated || follows_nothing(reply, at)),
        None if is_negated => return None,
        None if reply.any_phrase(value.end, &["or more", "and up", "or later", "at least", "minimum"]).is_some() => {
            true
        }
        None => reply
            .any_phrase(value.end, &["or less", "or fewer", "or earlier", "at most", "maximum", "max", "tops"])
            .map(|_| false)?,
    };
    Some(if is_low { RangeEnd::Low } else { RangeEnd::High })
}

/// "No more than", "nothing that costs over".
fn follows_nothing(reply: &Utterance, at: usize) -> bool {
    let mut lead = (0..at)
        .rev()
        .take(NEGATION_REACH)
        .take_while(|&at| !clause::ends_clause(reply, at) && !reply.class(at).is_number());
    lead.any(|at| matches!(reply.word(at), "no" | "nothing" | "none" | "nowhere"))
}
