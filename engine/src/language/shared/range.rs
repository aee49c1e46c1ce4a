//! The words that make a value one end of a range.

use super::Words;
use crate::language::interface::*;

/// Look back at most this many tokens for a word that turns a bound round.
const NEGATION_REACH: usize = 6;

pub(crate) struct RangeWords {
    /// Before a value: "at least".
    pub(crate) low: Words,
    pub(crate) high: Words,
    /// After a value: "or more".
    pub(crate) low_after: Words,
    pub(crate) high_after: Words,
    /// Words that turn a bound round, and rule out no value: the "no" of "no more than".
    pub(crate) nothing: Words,
}

impl RangeWords {
    /// The end that a value gives, by the words beside it. "No more than" is the high one.
    pub(crate) fn end_given(&self, reply: &Utterance, value: &TokenSpan, is_negated: bool) -> Option<RangeEnd> {
        let led_by = |phrases| {
            (value.start.saturating_sub(3)..value.start).find(|&at| reply.any_phrase(at, phrases) == Some(value.start))
        };
        let led = led_by(self.low).map(|at| (at, true)).or_else(|| led_by(self.high).map(|at| (at, false)));
        let is_low = match led {
            Some((at, is_low)) => is_low != (is_negated || self.follows_nothing(reply, at)),
            None if is_negated => return None,
            None if reply.any_phrase(value.end, self.low_after).is_some() => true,
            None => reply.any_phrase(value.end, self.high_after).map(|_| false)?,
        };
        Some(if is_low { RangeEnd::Low } else { RangeEnd::High })
    }

    /// "No more than", "nothing that costs over".
    fn follows_nothing(&self, reply: &Utterance, at: usize) -> bool {
        let mut lead =
            (0..at).rev().take(NEGATION_REACH).take_while(|&at| !reply.ends_clause(at) && !reply.class(at).is_number());
        lead.any(|at| reply.is_any(at, self.nothing))
    }
}
