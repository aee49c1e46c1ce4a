//! Turns the candidates that a field was given into its stored value, or a reason to ask again.

use std::collections::BTreeSet;

use chrono::{TimeDelta, Timelike};
use smallvec::SmallVec;

use super::{ReplyContext, list};
use crate::language::{Amount, Candidate, Clock, Day, Doubt, Fit, Link, Meaning, RangeEnd, TokenSpan, WordKind};
use crate::time::Timestamp;
use crate::understand::field::{FieldType, PreparedField, Shape, ValueKind};
use crate::understand::field::{declared_unit, options};
use crate::understand::finding::Verdict;
use crate::understand::part::{Part, Rest};
use crate::value::{Object, Value};

const AMBIGUOUS: &str = "two different values";

/// A value, or the `Verdict::Rejected` that stands for it.
type Resolved<T = Value> = Result<T, Verdict>;

/// Works out one field's value from its candidates.
#[derive(Clone, Copy)]
pub(super) struct ValueResolver<'a> {
    pub(super) context: &'a ReplyContext<'a>,
    pub(super) index: usize,
    pub(super) field: &'a PreparedField,
}

impl ValueResolver<'_> {
    /// The verdict on the field's candidates, of which there is at least one.
    pub(super) fn verdict(&self, given: &[&Candidate]) -> Verdict {
        let resolved = match self.field.spec.shape {
            Shape::Single => self.single(given),
            Shape::List => self.list(given).map(|list| self.field.validate(list)),
            Shape::Range => self.range(given).map(|range| self.field.validate(range)),
        };
        let has_money = given.iter().any(|candidate| self.meaning(candidate).is_money());
        let is_beside_money = |candidate: &Candidate| has_money && !self.meaning(candidate).is_money();
        let meant = given.iter().filter(|candidate| {
            self.field.spec.shape == Shape::Range || !(candidate.is_negated || is_beside_money(candidate))
        });
        // A value that was passed over still casts doubt on the one that was taken.
        let fit =
            meant.map(|candidate| candidate.fit).max().unwrap_or(Fit::Whole).min(Fit::Doubtful(Doubt::UnknownWord));
        let fit = if self.has_unknown_item(given) { Fit::Doubtful(Doubt::UnknownWord) } else { fit };
        let is_in_doubt =
            given.iter().any(|candidate| !candidate.is_negated && matches!(candidate.fit, Fit::Doubtful(_)));
        match resolved.unwrap_or_else(|rejection| rejection) {
            // A part carries no doubt on to the next turn, so only a sure one is kept.
            Verdict::Part(_) if is_in_doubt || !self.field.is_single() => self.field.rejects("only part of a value"),
            verdict => verdict.given(fit),
        }
    }

    fn refuse<T>(&self, why: &'static str) -> Resolved<T> {
        Err(self.field.rejects(why))
    }

    fn meaning<'c>(&self, candidate: &'c Candidate) -> &'c Meaning {
        self.field.meaning_in(self.index, candidate).unwrap_or(&candidate.meaning)
    }

    fn single(&self, given: &[&Candidate]) -> Resolved<Verdict> {
        let mut kept = self.meant(given)?;
        if kept.len() > 1 {
            self.drop_weaker(&mut kept);
        }
        let is_calendar = matches!(self.field.kind, ValueKind::Day | ValueKind::Time);
        if is_calendar && (self.field.spec.kind == FieldType::DateTime || self.context.kept.is_some()) {
            return self.date_and_time(&kept, given).map(|value| self.field.validate(value));
        }
        let [first, others @ ..] = kept.as_slice() else { return self.refuse("it was ruled out") };
        let value = self.value(first);
        for other in others {
            if self.measure_other_things(first, other) || self.value(other) != value {
                return self.either(&kept);
            }
        }
        let value = value?;
        match (self.field.validate(value), self.meaning(first)) {
            (Verdict::Valid { .. }, &Meaning::Amount(amount, _)) if self.field.spec.conversion.is_some() => {
                self.converted(amount)
            }
            (verdict, _) => Ok(verdict),
        }
    }

    /// The candidates that are neither ruled out nor spoiled.
    fn meant<'c>(&self, given: &[&'c Candidate]) -> Resolved<SmallVec<[&'c Candidate; 4]>> {
        let meant: SmallVec<_> =
            given.iter().copied().filter(|candidate| !candidate.is_negated && candidate.fit != Fit::Spoiled).collect();
        match meant.is_empty() {
            true if given.iter().all(|candidate| candidate.is_negated) => self.refuse("it was ruled out"),
            true => self.refuse("the words around it change its meaning"),
            false => Ok(meant),
        }
    }

    /// "Two or three" is put back to the user as a choice.
    fn either(&self, kept: &[&Candidate]) -> Resolved<Verdict> {
        let [first, second] = kept else { return self.refuse(AMBIGUOUS) };
        let is_choice =
            self.context.is_asked(self.index) && self.context.relation(first, second).link == Some(Link::Choice);
        let alone = |candidate: &Candidate| {
            self.single(&[candidate]).ok()?.into_value().ok().filter(|_| is_choice && candidate.fit == Fit::Whole)
        };
        alone(first)
            .zip(alone(second))
            .map_or_else(|| self.refuse(AMBIGUOUS), |(first, second)| Ok(Verdict::Either(vec![first, second])))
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

    /// A marked amount outweighs a bare number, a clear time a bare one, and any value a doubtful one of its kind. That
    /// does not hold for values that are offered side by side.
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
        let sure: SmallVec<[_; 4]> =
            kept.iter().copied().filter(|candidate| candidate.fit == Fit::Whole).take(2).collect();
        if !kept.windows(2).any(is_linked) {
            kept.retain(|candidate| candidate.fit == Fit::Whole || !sure.iter().any(|sure| sure.is_like(candidate)));
        }
    }

    fn value(&self, candidate: &Candidate) -> Resolved {
        match self.meaning(candidate) {
            Meaning::Amount(..) if let Some(exact) = self.long_number(candidate) => exact,
            Meaning::Amount(amount, _) => self.number(amount.value),
            Meaning::Stamp(day, clock) => {
                let (typed, moment) =
                    (self.context.reply.slice(candidate.span.clone()), self.moment(Some(*day), Some(*clock))?);
                let is_kept_as_typed =
                    self.field.spec.kind == FieldType::DateTime && typed.parse::<Timestamp>().is_ok();
                Ok(if is_kept_as_typed { typed.into() } else { moment })
            }
            Meaning::Day(day) => self.moment(Some(*day), None),
            Meaning::Time { clock, .. } => self.moment(None, Some(*clock)),
            Meaning::FromNow(seconds) => self.after_now(*seconds),
            Meaning::Email(text) | Meaning::Phone { number: Some(text), .. } => Ok(text.as_str().into()),
            Meaning::Phone { number: None, .. } => self.refuse("not a possible phone number"),
            Meaning::Choice { index, .. } => {
                options::stored(&self.field.spec, *index).map_or_else(|| self.refuse("no such option"), Ok)
            }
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

    fn moment(&self, day: Option<Day>, clock: Option<Clock>) -> Resolved {
        self.field.stored_moment(day, clock, self.context.caller)
    }

    fn after_now(&self, seconds: i64) -> Resolved {
        let now = self.context.caller.now.0.naive_local();
        let Some(then) = TimeDelta::try_seconds(seconds).and_then(|delta| now.checked_add_signed(delta)) else {
            return self.refuse("no such time");
        };
        let clock = Clock::At { hour: then.hour(), minute: then.minute(), second: then.second() };
        let days = i32::try_from((then.date() - now.date()).num_days()).unwrap_or(i32::MAX);
        self.moment(Some(Day::from_today(days)), Some(clock))
    }

    /// Joins one day and one time, of which one may be kept from an earlier reply. Each may be said more than once.
    fn date_and_time(&self, meant: &[&Candidate], given: &[&Candidate]) -> Resolved {
        let date = |day| self.field.date(day, self.context.caller);
        let (mut day, mut clock) = (None, None);
        for &candidate in meant {
            match *self.meaning(candidate) {
                Meaning::Day(next) if day.is_none_or(|day: Day| !day.base.is_period() && date(day) == date(next)) => {
                    day = Some(next)
                }
                Meaning::Time { clock: next, .. } if clock.is_none_or(|clock| clock == next) => clock = Some(next),
                _ if meant.len() == 1 => return self.value(candidate),
                _ => return self.refuse(AMBIGUOUS),
            }
        }
        if let Some(kept) = self.context.kept.filter(|_| self.context.is_asked(self.index)) {
            (day, clock) = (kept.day_with(day), clock.map(|said| kept.settled(said)).or(kept.clock()));
        }
        // A day alone is a value, unless a time was asked for or the user spoke of one.
        let speaks_of_time = given
            .iter()
            .any(|candidate| candidate.cues.has_vague_time || matches!(candidate.meaning, Meaning::Time { .. }));
        let needs_time = self.field.spec.kind == FieldType::DateTime
            && (self.field.traits.asks_for_time
                || speaks_of_time
                || self.context.kept.is_some_and(|kept| kept.missing() == Rest::Time));
        match day.filter(|day| needs_time && clock.is_none() && !day.base.is_period()) {
            Some(day) => {
                let part = Part::new(Some(date(day)?), None, None);
                // The "am" of "Friday after 10am" is not the part of the day that is wanted.
                let has_time = given.iter().any(|candidate| matches!(candidate.meaning, Meaning::Time { .. }));
                Err(Verdict::Part(if has_time { part } else { part.with_part_of_day(self.context.reply) }))
            }
            None => self.moment(day, clock),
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
                Some(second) => (self.date_and_time(&[first, second], &[])?, 2),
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
        let mut kept = self.meant(given)?;
        if kept.iter().any(|candidate| candidate.fit == Fit::Whole) {
            kept.retain(|candidate| candidate.fit == Fit::Whole);
        }
        Ok(without_repeats(self.items(&kept)?.into_iter().map(|(_, value)| value)))
    }

    /// Whether an "and" adds a few words that may have been meant as one more option.
    fn has_unknown_item(&self, given: &[&Candidate]) -> bool {
        const LONGEST_ITEM: usize = 4;
        let reply = self.context.reply;
        let is_unknown = |at: usize| reply.is_letters(at) && reply.language().choice_word(reply, at).is_none();
        let has_value = |item: &TokenSpan| {
            let before = given.partition_point(|candidate| candidate.span.end <= item.start);
            given.get(before).is_some_and(|candidate| candidate.span.start < item.end)
        };
        (self.field.spec.shape, self.field.kind) == (Shape::List, ValueKind::Choice)
            && list::items(reply)
                .into_iter()
                .any(|mut it| it.len() <= LONGEST_ITEM && !has_value(&it) && it.any(is_unknown))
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
        if given.iter().any(|candidate| candidate.fit == Fit::Spoiled) {
            return self.refuse("the words around it change its meaning");
        }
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
