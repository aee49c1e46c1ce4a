//! From days and times as they were said to stored values, or to the half that is known.

use chrono::{Datelike, NaiveDate};

use super::{FieldType, PreparedField, Temporal, ValueKind};
use crate::language::{Clock, Day, DayBase, Reason, Year, only};
use crate::understand::finding::{Caller, Verdict};
use crate::understand::part::Part;
use crate::value::Value;

impl PreparedField {
    /// The value that a day and a time make for this field. It ignores the one that it does not take.
    pub(crate) fn moment(&self, day: Option<Day>, clock: Option<Clock>, caller: Caller) -> Verdict {
        self.stored_moment(day, clock, caller).map_or_else(|verdict| verdict, |value| self.validate(value))
    }

    /// As `moment`, before the field's rule.
    pub(crate) fn stored_moment(
        &self,
        day: Option<Day>,
        clock: Option<Clock>,
        caller: Caller,
    ) -> Result<Value, Verdict> {
        let day = day.filter(|_| self.kind != ValueKind::Time);
        let clock = clock.filter(|_| self.kind == ValueKind::Time || self.spec.kind == FieldType::DateTime);
        if clock == Some(Clock::Impossible) {
            return Err(self.rejects("no such time"));
        }
        if let Some(Day { base: DayBase::Month { year, month }, .. }) = day {
            let year = match year {
                Year::Full(year) => Some(year),
                Year::Relative(years) => Some(caller.now.0.year() + years),
                Year::Unsaid | Year::Coming | Year::Past | Year::TwoDigits(_) => None,
            };
            return Err(Verdict::Part(Part::new(None, Some((month, year)), clock)));
        }
        match (day.map(|day| self.date(day, caller)).transpose()?, clock) {
            (None, Some(Clock::At { hour, minute, .. })) if self.kind == ValueKind::Time => {
                Ok(format!("{hour:02}:{minute:02}").into())
            }
            (Some(date), Some(Clock::At { hour, minute, second })) => {
                Ok(format!("{date}T{hour:02}:{minute:02}:{second:02}").into())
            }
            (Some(date), None) => Ok(date.to_string().into()),
            (None, None) => Err(self.rejects("no day and no time")),
            (date, clock) => Err(Verdict::Part(Part::new(date, None, clock))),
        }
    }

    pub(crate) fn date(&self, day: Day, caller: Caller) -> Result<NaiveDate, Verdict> {
        let calendar = self.calendar(caller);
        let date = calendar.resolve(day).map_err(|why| self.rejects(why))?;
        match calendar.temporal {
            Temporal::Future if date < calendar.today => {
                Err(Verdict::Rejected { reason: Reason::DateNotInFuture, why: "it is before today" })
            }
            Temporal::Past if date > calendar.today => {
                Err(Verdict::Rejected { reason: Reason::DateNotInPast, why: "it is after today" })
            }
            _ => Ok(date),
        }
    }

    /// The verdict on the only one of am and pm that lies within the bounds.
    pub(crate) fn within(
        &self,
        part: &Part,
        min: Option<&Value>,
        max: Option<&Value>,
        caller: Caller,
    ) -> Option<Verdict> {
        let Clock::Ambiguous { hour, minute } = part.clock()? else { return None };
        let date = part.day_with(None).and_then(|day| self.date(day, caller).ok());
        let fits = |hour: &u32| {
            let time = format!("{hour:02}:{minute:02}:00");
            // Stored forms sort as text. A bound on the day alone settles nothing.
            let order = |bound: Option<&Value>| {
                let bound = bound?.printed();
                let own = if bound.contains('T') {
                    format!("{}T{time}", date?)
                } else {
                    bound.contains(':').then(|| time.clone())?
                };
                Some(own.get(..bound.len()).unwrap_or(&own).cmp(&bound))
            };
            order(min).is_none_or(|order| order.is_ge()) && order(max).is_none_or(|order| order.is_le())
        };
        let hour = only([hour, hour + 12].into_iter().filter(fits))?;
        Some(self.moment(part.day_with(None), Some(Clock::At { hour, minute, second: 0 }), caller))
    }
}
