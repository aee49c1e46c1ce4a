//! Lengths of time, and the days and moments that they lead to.

use super::{Grammar, Parsed};
use crate::language::interface::*;

/// No count of days, months or minutes is larger, so sums of a few stay in range.
pub(crate) const LARGEST_COUNT: f64 = 100_000.0;

/// As in "2 years, 3 months and 4 days".
const MOST_PARTS: usize = 4;

/// A length of time. Months and days follow the calendar.
#[derive(Clone, Copy, Default)]
pub(crate) struct Length {
    pub(crate) months: f64,
    pub(crate) days: f64,
    pub(crate) seconds: f64,
}

pub(crate) enum RelativeTime {
    Day(Day),
    Seconds(i64),
}

/// The sum of the lengths that `part` reads, as a count and a unit each, with `and` between them.
pub(crate) fn length(reply: &Utterance, at: usize, part: Grammar<(f64, Length)>, and: &str) -> Parsed<Length> {
    let (mut total, mut end, mut next) = (Length::default(), at, at);
    for _ in 0..MOST_PARTS {
        let Some(((count, unit), after)) = part(reply, next) else { break };
        total.months += count * unit.months;
        total.days += count * unit.days;
        total.seconds += count * unit.seconds;
        (end, next) = (after, reply.skip(reply.skip(after, ","), and));
    }
    (end > at).then_some((total, end))
}

impl Length {
    /// So long after a day, or before it if `sign` is -1. A length with hours in it is counted from now.
    pub(crate) fn counted_from(self, from: Day, sign: f64) -> Option<RelativeTime> {
        if self.seconds > 0.0 {
            let seconds = sign * (self.seconds + self.days * 86_400.0);
            return (self.months == 0.0).then_some(RelativeTime::Seconds(seconds.round() as i64));
        }
        if self.months.fract() != 0.0 || self.days.fract() != 0.0 {
            return Some(RelativeTime::Day(DayBase::Period.into()));
        }
        let shift = Shift { months: (sign * self.months) as i32, days: from.shift.days + (sign * self.days) as i32 };
        Some(RelativeTime::Day(Day { shift, ..from }))
    }
}
