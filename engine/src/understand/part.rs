//! Half of a day or a time, which a later reply completes.

use chrono::{NaiveDate, Timelike};
use serde::{Deserialize, Serialize};

use crate::language::{Clock, Day, DayBase, Utterance, Year};
use crate::time::Moment;

/// What is known of a value so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Part {
    /// In ISO form.
    date: Option<String>,
    /// A month whose day is missing, with its year if that was said.
    month: Option<(u32, Option<i32>)>,
    /// The hour and the minute.
    time: Option<(u32, u32)>,
    /// The time may also be twelve hours later.
    needs_half_of_day: bool,
    /// The first and last hour of the part of the day that was named with the date: "Friday morning".
    #[serde(skip_serializing_if = "Option::is_none")]
    hours: Option<(u32, u32)>,
}

/// What a [`Part`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    HalfOfDay,
    DayOfMonth,
    Day,
    Time,
}

impl Part {
    pub(super) fn new(date: Option<NaiveDate>, month: Option<(u32, Option<i32>)>, clock: Option<Clock>) -> Self {
        let time = match clock {
            Some(Clock::At { hour, minute, .. } | Clock::Ambiguous { hour, minute }) => Some((hour, minute)),
            Some(Clock::Impossible) | None => None,
        };
        Self {
            date: date.map(|date| date.to_string()),
            month,
            time,
            needs_half_of_day: matches!(clock, Some(Clock::Ambiguous { .. })),
            hours: None,
        }
    }

    /// Keeps the part of the day that the reply names, which shows in what it makes of 12 and of 9 o'clock.
    pub(super) fn with_part_of_day(self, reply: &Utterance) -> Self {
        let hours = match [0, 9].map(|hour| reply.language().hour_in_day(reply, hour)) {
            [_, Some(9)] => Some((5, 11)),
            [Some(12), Some(21)] => Some((13, 18)),
            [_, Some(21)] => Some((17, 23)),
            _ => None,
        };
        Self { hours, ..self }
    }

    /// A time said later, with am or pm settled if one of them lies in the part of the day that was named.
    pub(super) fn settled(&self, said: Clock) -> Clock {
        let (Clock::Ambiguous { hour, minute }, Some((first, last))) = (said, self.hours) else { return said };
        let hour = [hour, hour + 12].into_iter().find(|hour| (first..=last).contains(hour));
        hour.map_or(said, |hour| Clock::At { hour, minute, second: 0 })
    }

    /// All of a stored day, with its time if it has one, so that a later reply can add to it or change one half.
    pub(crate) fn of_moment(Moment { day, time }: Moment) -> Self {
        Self {
            date: day.map(|day| day.to_string()),
            time: time.map(|time| (time.hour(), time.minute())),
            ..Self::default()
        }
    }

    /// What to ask for next.
    pub(crate) fn missing(&self) -> Rest {
        match self {
            Self { needs_half_of_day: true, .. } => Rest::HalfOfDay,
            Self { month: Some(_), .. } => Rest::DayOfMonth,
            Self { date: None, .. } => Rest::Day,
            _ => Rest::Time,
        }
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        let (hour, minute) = self.time?;
        Some(if self.needs_half_of_day {
            Clock::Ambiguous { hour, minute }
        } else {
            Clock::At { hour, minute, second: 0 }
        })
    }

    /// The day that the kept part and a newly said one come to.
    pub(super) fn day_with(&self, said: Option<Day>) -> Option<Day> {
        let Some((month, year)) = self.month else {
            return said.or_else(|| Some(self.date.as_ref()?.parse::<NaiveDate>().ok()?.into()));
        };
        let year = year.map_or(Year::Unsaid, Year::Full);
        Some(match said {
            Some(said @ Day { base: DayBase::DayOfMonth(day), .. }) => {
                Day { base: DayBase::Date { year, month, day }, ..said }
            }
            // "Friday" is not known to be the next one, when another month was named.
            Some(Day { base: DayBase::Weekday(..), .. }) => DayBase::Period.into(),
            Some(said) => said,
            None => DayBase::Month { year, month }.into(),
        })
    }
}
