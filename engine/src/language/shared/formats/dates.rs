//! Reads words as the days, months and years of a date that a recogniser may have cut anywhere.

use super::characters::HOMOPHONE;
use super::frame::FrameWords;
use crate::language::interface::*;
use crate::language::shared::{Grammar, Words};

const STRAY_WORD: Cost = 12;

/// A number or a month that the recogniser made up.
const STRAY_PART: Cost = 40;

/// The digits, their end and their cost.
type DigitGroup = (String, usize, Cost);

pub(crate) struct DateWords {
    pub(crate) frame: &'static FrameWords,
    pub(crate) group: fn(&Utterance, usize) -> Option<DigitGroup>,
    pub(crate) ordinal: Grammar<u32>,
    /// What stands between the parts of a date.
    pub(crate) links: Words,
    pub(crate) and: &'static str,
}

impl DateWords {
    pub(crate) fn steps(&self, reply: &Utterance, span: TokenSpan) -> Vec<SymbolStep<DatePart>> {
        let core = self.frame.core(reply, span.clone(), &Traits::default(), |at| (self.group)(reply, at).is_some());
        let mut steps = Vec::new();
        for at in span.clone() {
            let mut add = |end: usize, part: Option<DatePart>, cost: Cost| {
                if end <= span.end {
                    steps.push(SymbolStep { tokens: at..end, symbols: part.into_iter().collect(), cost });
                }
            };
            if !core.contains(&at) {
                add(at + 1, None, 0);
                continue;
            }
            if let Class::Month(month) = reply.class(at) {
                add(at + 1, Some(DatePart::Month(month.into())), 0);
                add(at + 1, None, STRAY_PART);
            } else if let Some((day, end)) = (self.ordinal)(reply, at) {
                add(end, Some(DatePart::Ordinal(day)), 0);
                add(end, None, STRAY_PART);
            } else if let Some((digits, end, cost)) = (self.group)(reply, at) {
                if let Some((sum, end, extra)) = self.with_units(reply, &digits, end) {
                    add(end, Some(DatePart::Digits(sum.to_string())), cost + extra);
                }
                // "11:00" is an eleven that was taken for a time.
                if let Some(end) = reply.phrase(end, ": 00") {
                    add(end, Some(DatePart::Digits(digits.clone())), HOMOPHONE);
                }
                add(end, None, if cost > 0 || reply.is_filler(at) { STRAY_WORD } else { STRAY_PART });
                add(end, Some(DatePart::Digits(digits)), cost);
            } else if reply.class(at) != Class::Negation {
                add(at + 1, None, if self.is_link(reply, at) { 0 } else { STRAY_WORD });
            }
        }
        steps
    }

    /// A round number and the rest of it, which a recogniser wrote apart: "1940 1", "2000 and 11", "20 4".
    fn with_units(&self, reply: &Utterance, round: &str, end: usize) -> Option<(u32, usize, Cost)> {
        let (room, cost) = match round.as_bytes() {
            b"2000" | b"1900" => (100, 0),
            [b'1', b'9', b'2'..=b'9', b'0'] | [b'2', b'0', b'2'..=b'9', b'0'] => (10, 0),
            [b'2'..=b'9', b'0'] => (10, 2 * HOMOPHONE),
            _ => return None,
        };
        let start = if room == 100 { reply.skip(end, self.and) } else { end };
        let (units, end, extra) = match (self.ordinal)(reply, start) {
            Some((units, end)) => (units, end, HOMOPHONE),
            None => {
                (self.group)(reply, start).and_then(|(digits, end, cost)| Some((digits.parse().ok()?, end, cost)))?
            }
        };
        (1..room).contains(&units).then_some((round.parse::<u32>().ok()? + units, end, cost + extra))
    }

    fn is_link(&self, reply: &Utterance, at: usize) -> bool {
        !reply.is_word(at)
            || reply.is_filler(at)
            || matches!(reply.class(at), Class::Weekday(_))
            || reply.is_any(at, self.links)
    }
}
