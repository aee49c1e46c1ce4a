//! Turns the candidates that a field was given into its stored value, or a reason to ask again.

use std::collections::BTreeSet;

use chrono::{NaiveDate, TimeDelta, Timelike};
use smallvec::SmallVec;

use super::ReplyContext;
use crate::language::{Amount, Candidate, Clock, Day, DayBase, Link, Meaning, RangeEnd, Reason, WordKind};
use crate::time::Timestamp;
use crate::understand::field::{FieldType, PreparedField, Shape, Temporal, ValueKind};
use crate::understand::field::{declared_unit, options};
use crate::understand::finding::Verdict;
use crate::value::{Object, Value};

const AMBIGUOUS: &str = "two different values";

/// A value, or the `Verdict::Rejected` that stands for it.
type Resolved<T = Value> = Result<T, Verdict>;

/// Works out one field's value from its candidates.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    pub(super) context: &'a ReplyContext<'a>,
    pub(super) index: usize,
    pub(super) field: &'a PreparedField,
}

impl Resolver<'_> {
    /// The verdict on the field's candidates, of which there is at least one.
    pub(super) fn verdict(&self, given: &[&Candidate]) -> Verdict {
        let settled = match self.field.spec.shape {
            Shape::Single => self.single(given),
            Shape::List => self.list(given).map(|list| self.field.validate(list)),
            Shape::Range => self.range(given).map(|range| self.field.validate(range)),
        };
        settled.unwrap_or_else(|rejection| rejection)
    }

    fn refuse<T>(&self, why: &'static str) -> Resolved<T> {
        Err(self.field.rejects(why))
    }

    fn meaning<'c>(&self, candidate: &'c Candidate) -> &'c Meaning {
        self.field.meaning_in(self.index, candidate).unwrap_or(&candidate.meaning)
    }

    fn single(&self, given: &[&Candidate]) -> Resolved<Verdict> {
        let mut kept: SmallVec<_> = given.iter().copied().filter(|candidate| !candidate.is_negated).collect();
        if kept.len() > 1 {
            self.drop_weaker(&mut kept);
        }
        let Some(&first) = kept.first() else { return self.refuse("it was ruled out") };
        if kept.iter().any(|candidate| matches!(self.meaning(candidate), Meaning::Day(_)) && candidate.cues.is_limit) {
            return self.refuse("a limit, not a day");
        }
        if self.field.kind == ValueKind::Day && self.field.spec.kind == FieldType::DateTime {
            return self.date_and_time(&kept).map(|value| self.field.validate(value));
        }
        let value = self.value(first)?;
        for &other in kept.iter().skip(1) {
            if self.measure_other_things(first, other) || self.value(other).ok().as_ref() != Some(&value) {
                return self.refuse(AMBIGUOUS);
            }
        }
        match (self.field.validate(value), self.meaning(first)) {
            (Verdict::Valid { .. }, &Meaning::Amount(amount, _)) if self.field.spec.conversion.is_some() => {
                self.converted(amount)
            }
            (verdict, _) => Ok(verdict),
        }
    }

    /// "2 adults and 2 children" are not 2 people, and "2 kg or 2 lb" is not one weight.
    fn measure_other_things(&self, first: &Candidate, second: &Candidate) -> bool {
        let (Meaning::Amount(a, counts_a), Meaning::Amount(b, counts_b)) = (self.meaning(first), self.meaning(second))
        else {
            return false;
        };

        let units_differ = self.field.spec.conversion.is_some() && a.unit.zip(b.unit).is_some_and(|(a, b)| a != b);
        units_differ || counts_a.zip(*counts_b).is_some_and(|(a, b)| a != b)
    }

    /// A marked amount outweighs a bare number, and so does a clear time, unless they are offered side by side.
    fn drop_weaker(&self, kept: &mut SmallVec<[&Candidate; 4]>) {
        let is_weak = |candidate: &Candidate| match self.meaning(candidate) {
            Meaning::Amount(amount, _) => self.field.spec.kind == FieldType::Currency && !amount.is_money,
            Meaning::Time { is_bare, .. } => *is_bare,
            _ => false,
        };
        let is_linked = |pair: &[&Candidate]| match pair {
            [first, second] => matches!(self.context.relation(first, second).link, Some(Link::Choice | Link::Stretch)),
            _ => false,
        };
        let has_strong =
            kept.iter().any(|candidate| !is_weak(candidate) && !matches!(candidate.meaning, Meaning::Day(_)));
        if has_strong && !kept.windows(2).any(is_linked) {
            kept.retain(|candidate| !is_weak(candidate));
        }
    }

    fn value(&self, candidate: &Candidate) -> Resolved {
        match self.meaning(candidate) {
            Meaning::Amount(..) if let Some(exact) = self.long_number(candidate) => exact,
            Meaning::Amount(amount, _) => self.number(amount.value),
            Meaning::Stamp(day, clock) if self.field.spec.kind == FieldType::DateTime => {
                let (typed, moment) = (self.context.reply.slice(candidate.span.clone()), self.moment(*day, *clock)?);
                Ok(if typed.parse::<Timestamp>().is_ok() { typed.into() } else { moment })
            }
            Meaning::Stamp(_, clock) if self.field.kind == ValueKind::Time => self.time_of_day(*clock),
            Meaning::Day(day) | Meaning::Stamp(day, _) => self.date(*day).map(|date| date.to_string().into()),
            Meaning::Time { .. } if self.field.kind == ValueKind::Day => self.refuse("a time with no day"),
            Meaning::Time { clock, .. } => self.time_of_day(*clock),
            Meaning::FromNow(seconds) => self.after_now(*seconds),
            Meaning::Email(text) | Meaning::Phone { number: Some(text), .. } => Ok(text.as_str().into()),
            Meaning::Phone { number: None, .. } => self.refuse("not a possible phone number"),
            Meaning::Choice { index, .. } => options::stored(&self.field.spec, *index)
                .map_or_else(|| self.refuse("no such option"), |name| Ok(name.into())),
            Meaning::Code { text, .. } => self.field.typed_code(text, self.context.caller),
        }
    }

    /// A number in more digits than the float of an amount holds is read again from those digits.
    fn long_number(&self, candidate: &Candidate) -> Option<Resolved> {
        let written = self.context.reply.slice(candidate.span.clone());
        let number = Value::written_number(Some(written).filter(|written| written.len() > f64::DIGITS as usize)?)?;
        Some(match number {
            Value::Number(whole) if whole.exact().is_whole() && self.field.spec.conversion.is_none() => Ok(number),
            Value::Number(_) => return None,
            _ => self.refuse("more digits than a number holds"),
        })
    }

    fn number(&self, value: f64) -> Resolved {
        if !value.is_finite() {
            return self.refuse("not a readable number");
        }
        if self.field.spec.kind == FieldType::Integer && value.fract() != 0.0 {
            return self.refuse("not a whole number");
        }
        Ok(value.into())
    }

    fn converted(&self, amount: Amount) -> Resolved<Verdict> {
        let units =
            self.field.spec.conversion.as_ref().and_then(|(from, to)| declared_unit(from).zip(declared_unit(to)));
        let Some((declared, to)) = units else { return Ok(self.field.validate(amount.value.into())) };
        match amount.unit.unwrap_or(declared).convert(amount.value, to) {
            Some(value) => Ok(Verdict::Valid { value: value.into(), before_conversion: Some(amount.value) }),
            None => self.refuse("a unit of another kind"),
        }
    }

    fn date(&self, day: Day) -> Resolved<NaiveDate> {
        let calendar = self.field.calendar(self.context.caller);
        let date = calendar.resolve(day).map_err(|why| self.field.rejects(why))?;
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

    fn clock(&self, clock: Clock) -> Resolved<(u32, u32, u32)> {
        match clock {
            Clock::At { hour, minute, second } => Ok((hour, minute, second)),
            Clock::Ambiguous => self.refuse("it could be am or pm"),
            Clock::Impossible => self.refuse("no such time"),
        }
    }

    fn time_of_day(&self, clock: Clock) -> Resolved {
        self.clock(clock).map(|(hour, minute, _)| format!("{hour:02}:{minute:02}").into())
    }

    fn moment(&self, day: Day, clock: Clock) -> Resolved {
        let (date, (hour, minute, second)) = (self.date(day)?, self.clock(clock)?);
        Ok(format!("{date}T{hour:02}:{minute:02}:{second:02}").into())
    }

    fn after_now(&self, seconds: i64) -> Resolved {
        let now = self.context.caller.now.0.naive_local();
        let Some(then) = TimeDelta::try_seconds(seconds).and_then(|delta| now.checked_add_signed(delta)) else {
            return self.refuse("no such time");
        };
        let clock = Clock::At { hour: then.hour(), minute: then.minute(), second: then.second() };
        let days = i32::try_from((then.date() - now.date()).num_days()).unwrap_or(i32::MAX);
        if self.field.kind == ValueKind::Time {
            self.time_of_day(clock)
        } else {
            self.moment(Day::from_today(days), clock)
        }
    }

    /// Joins one day and one time. Each may be said more than once.
    fn date_and_time(&self, given: &[&Candidate]) -> Resolved {
        let (mut day, mut clock) = (None, None);
        for &candidate in given {
            match *self.meaning(candidate) {
                Meaning::Day(next)
                    if day.is_none_or(|day: Day| day.base != DayBase::Period && self.date(day) == self.date(next)) =>
                {
                    day = Some(next)
                }
                Meaning::Time { clock: next, .. } if clock.is_none_or(|clock| clock == next) => clock = Some(next),
                _ if given.len() == 1 => return self.value(candidate),
                _ => return self.refuse(AMBIGUOUS),
            }
        }
        match (day, clock) {
            (Some(day), Some(clock)) => self.moment(day, clock),
            (Some(day), None) => self.date(day).map(|date| date.to_string().into()),
            (None, _) => self.refuse("a time with no day"),
        }
    }

    /// The values in order, with the candidate that starts each. A day and the time beside it are one value.
    fn items<'c>(&self, given: &[&'c Candidate]) -> Resolved<Vec<(&'c Candidate, Value)>> {
        let mut items = Vec::new();
        let mut rest = given;
        while let [first, others @ ..] = rest {
            let is_pair = |second: &&&Candidate| {
                self.field.spec.kind == FieldType::DateTime
                    && !first.is_like(second)
                    && self.context.relation(first, second).link == Some(Link::Together)
            };
            let (value, used) = match others.first().filter(is_pair) {
                Some(second) => (self.date_and_time(&[first, second])?, 2),
                None => (self.value(first)?, 1),
            };
            items.push((*first, value));
            rest = rest.get(used..).unwrap_or_default();
        }
        Ok(items)
    }

    fn list(&self, given: &[&Candidate]) -> Resolved {
        if self.has_part_without_value(given) {
            return self.refuse("a part of the list is no value");
        }
        let kept: Vec<_> = given.iter().copied().filter(|candidate| !candidate.is_negated).collect();
        if kept.is_empty() {
            return self.refuse("it was ruled out");
        }
        Ok(without_repeats(self.items(&kept)?.into_iter().map(|(_, value)| value)))
    }

    /// Whether some words between commas hold none of the candidates.
    fn has_part_without_value(&self, given: &[&Candidate]) -> bool {
        let reply = self.context.reply;
        let is_courtesy = |word| reply.language().word_kind(word) <= WordKind::Courtesy;
        let starts = std::iter::once(0).chain(given.iter().map(|candidate| candidate.span.end));
        let ends = given.iter().map(|candidate| candidate.span.start).chain([reply.len()]);
        starts.zip(ends).enumerate().any(|(nth, (start, end))| {
            let commas = (start..end).filter(|&at| reply.is(at, ","));
            let opening = (nth == 0).then_some(usize::MAX);
            let cuts: Vec<_> = opening.into_iter().chain(commas).chain((nth == given.len()).then_some(end)).collect();
            cuts.windows(2)
                .any(|cut| matches!(*cut, [from, to] if !reply.words(from.wrapping_add(1)..to).all(is_courtesy)))
        })
    }

    fn range(&self, given: &[&Candidate]) -> Resolved {
        let items = self.items(given)?;
        let is_stretch = given
            .windows(2)
            .any(|pair| matches!(pair, [a, b] if self.context.relation(a, b).link == Some(Link::Stretch)));
        let (mut low, mut high) = (None, None);
        let count = items.len();
        for (nth, (candidate, value)) in items.into_iter().enumerate() {
            let by_place = (is_stretch && count == 2 && !candidate.is_negated).then_some(if nth == 0 {
                RangeEnd::Low
            } else {
                RangeEnd::High
            });
            let end = match by_place.or(candidate.cues.range_end) {
                Some(RangeEnd::Low) => &mut low,
                Some(RangeEnd::High) => &mut high,
                None => return self.refuse("a value that is neither end of a range"),
            };
            if end.replace(value).is_some() {
                return self.refuse(AMBIGUOUS);
            }
        }
        let ends = [("low", low), ("high", high)].into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
        Ok(ends.collect::<Object>().into())
    }
}

/// A list of the values, each where it first stands.
pub(crate) fn without_repeats(values: impl IntoIterator<Item = Value>) -> Value {
    let mut seen = BTreeSet::new();
    values.into_iter().filter(|value| seen.insert(format!("{value:?}"))).collect()
}
