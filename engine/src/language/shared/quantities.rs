//! What neighbouring numbers, days and times make of each other.

use std::cmp::Ordering;

use chrono::{NaiveDateTime, Timelike};

use super::Parsed;
use super::number::shift;
use super::party::PartyWords;
use crate::language::interface::*;

/// What a language knows that lets the quantities of one reply bear on each other.
pub(crate) struct QuantityWords {
    pub(crate) is_head_count: fn(&Utterance, &TokenSpan) -> bool,
    pub(crate) scale_named: fn(&Utterance, usize) -> Option<u8>,
    pub(crate) night_of: fn(&Utterance, &TokenSpan) -> Option<Night>,
    pub(crate) party: &'static PartyWords,
}

impl QuantityWords {
    /// Reads each quantity in the light of the others.
    pub(crate) fn settle(&self, reply: &Utterance, mut found: Vec<Candidate>, wanted: Wanted) -> Vec<Candidate> {
        share_months(reply, &mut found, wanted);
        settle_head_counts(reply, &mut found, self.is_head_count);
        share_scales(reply, &mut found, self.scale_named);
        pass_midnight(reply, &mut found, wanted.hour_now, self.night_of);
        if let Some(head_count) = wanted.people {
            self.party.add_up(reply, &mut found, head_count);
        }
        found
    }
}

/// "2026-03-11T15:00:00Z".
pub(crate) fn stamp(reply: &Utterance, at: usize) -> Parsed<Meaning> {
    /// The tokens up to the minutes, and the most that seconds and an offset add.
    const TOKENS: (usize, usize) = (9, 8);

    if !reply.is_digits(at) || !reply.is(at + 5, "t") {
        return None;
    }
    let glued = (at + 1..at + TOKENS.0 + TOKENS.1).take_while(|&at| reply.is_glued(at)).count();
    let span = reply.trim(at..at + 1 + glued);
    let typed = reply.slice(span.clone());
    let time = chrono::DateTime::parse_from_rfc3339(typed).map(|time| time.naive_local());
    let time =
        time.or_else(|_| typed.parse()).or_else(|_| NaiveDateTime::parse_from_str(typed, "%Y-%m-%dT%H:%M")).ok()?;
    let day = Day::from(time.date());
    Some((Meaning::Stamp(day, Clock::At { hour: time.hour(), minute: time.minute(), second: time.second() }), span.end))
}

/// A day of the month takes the month of its neighbour: "the 3rd to the 5th of May", "in on May 3, out on the 5th".
fn share_months(reply: &Utterance, found: &mut [Candidate], wanted: Wanted) {
    for index in 1..found.len() {
        let Some([first, second]) = found.get_mut(index - 1..=index) else { continue };
        let relation = reply.language().relation(reply, &first.span, &second.span);
        let is_linked = matches!(relation.link, Some(Link::Choice | Link::Stretch));
        // "April 20, sorry, the 19th" mends the day alone.
        let is_mend = relation.is_repair && !relation.adds;
        let is_last = || reply.trim(second.span.start..reply.len()) == second.span;
        let may_be_day = is_linked || (is_mend && is_last() && wanted.asks_for_day && wanted.people.is_none());
        let day_of_month = |candidate: &Candidate| match candidate.meaning {
            Meaning::Day(Day { base: DayBase::DayOfMonth(day), weekday, .. }) => Some((day, weekday)),
            Meaning::Amount(Amount { value, is_money: false, .. }, None)
                if may_be_day && value.fract() == 0.0 && (1.0..=31.0).contains(&value) =>
            {
                Some((value as u32, None))
            }
            _ => None,
        };
        let in_month_of = |dated: &Candidate, (day, weekday), order| match dated.meaning {
            Meaning::Day(Day { base, .. }) => {
                Some(Meaning::Day(Day { weekday, ..base.in_same_month(day, order)?.into() }))
            }
            _ => None,
        };
        let after_first = |day| {
            in_month_of(first, day, Ordering::Greater)
                .or_else(|| in_month_of(first, day, Ordering::Less).filter(|_| is_mend))
        };
        if let Some(meaning) = day_of_month(second).and_then(after_first) {
            second.meaning = meaning;
        } else if let Some(meaning) =
            day_of_month(first).filter(|_| is_linked).and_then(|day| in_month_of(second, day, Ordering::Less))
        {
            first.meaning = meaning;
        }
    }
}

/// In "for 2 at 7pm" the 2 is no time, though one was asked for.
fn settle_head_counts(reply: &Utterance, found: &mut [Candidate], is_head_count: fn(&Utterance, &TokenSpan) -> bool) {
    if !found.iter().any(|candidate| matches!(candidate.meaning, Meaning::Time { is_bare: false, .. })) {
        return;
    }
    for candidate in found.iter_mut().filter(|candidate| matches!(candidate.meaning, Meaning::Time { .. })) {
        if let Some(amount) = candidate.other_meanings.pop_if(|_| is_head_count(reply, &candidate.span)) {
            candidate.meaning = amount;
        }
    }
}

/// A scale that is said once is meant for both ends: "15-20k", "two or three hundred".
fn share_scales(reply: &Utterance, found: &mut [Candidate], scale_named: fn(&Utterance, usize) -> Option<u8>) {
    for index in 1..found.len() {
        let Some([first, second]) = found.get_mut(index - 1..=index) else { continue };
        let scale = |candidate: &Candidate| candidate.span.clone().rev().find_map(|at| scale_named(reply, at));
        let relation = reply.language().relation(reply, &first.span, &second.span);
        let is_linked = matches!(relation.link, Some(Link::Choice | Link::Stretch));
        let scales = (scale(first), scale(second));
        let (Meaning::Amount(low, _), Meaning::Amount(high, _), true) =
            (&mut first.meaning, &mut second.meaning, is_linked)
        else {
            continue;
        };
        match scales {
            // "$500 to $2k" would run backward.
            (None, Some(power)) if shift(low.value, power) < high.value => low.value = shift(low.value, power),
            (Some(power), None) if high.value < low.value => high.value = shift(high.value, power),
            _ => {}
        }
    }
}

/// The small hours of a night fall on the next day: "tonight at 1am".
fn pass_midnight(
    reply: &Utterance,
    found: &mut [Candidate],
    hour_now: u32,
    night_of: fn(&Utterance, &TokenSpan) -> Option<Night>,
) {
    const FIRST_HOUR_OF_MORNING: u32 = 6;
    let hours = found.iter().filter_map(|candidate| match candidate.meaning {
        Meaning::Time { clock: Clock::At { hour, .. }, .. } => Some(hour),
        _ => None,
    });
    let Some(hour) = only(hours).filter(|&hour| hour < FIRST_HOUR_OF_MORNING) else { return };

    for candidate in found {
        let Meaning::Day(day) = &mut candidate.meaning else { continue };
        let night = night_of(reply, &candidate.span);
        let is_tonight = night == Some(Night::InDay) && day.shift.days == 0;
        let is_this_night = is_tonight && hour_now <= hour && hour_now < FIRST_HOUR_OF_MORNING;
        if matches!(night, Some(Night::InDay | Night::BesideDay)) {
            day.shift.days += i32::from(!is_this_night);
        } else if night == Some(Night::Midnight) {
            // Some mean the midnight that starts the day, and most the one that ends it.
            day.shift.days += 1;
            candidate.fit = Fit::Doubtful(Doubt::Convention);
        }
    }
}

/// How a reply speaks of the night of a day.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Night {
    /// "Tonight".
    InDay,
    /// "Friday night".
    BesideDay,
    Midnight,
}

/// Each number that a text holds, with its position: amounts, days of the month, and times in minutes past twelve.
pub(crate) fn numbers_in(text: &Utterance) -> Vec<(usize, f64)> {
    let mut numbers = Vec::new();
    for candidate in text.language().quantities(text, Wanted::default()) {
        let values = match candidate.meaning {
            Meaning::Amount(amount, _) => vec![amount.value],
            Meaning::Time { clock: Clock::At { hour, minute, .. } | Clock::Ambiguous { hour, minute }, .. } => {
                vec![f64::from((hour + 11) % 12 + 1) + f64::from(minute) / 100.0]
            }
            Meaning::Day(Day {
                base: DayBase::Date { day, .. } | DayBase::DayOfMonth(day) | DayBase::InMonth { day, .. },
                ..
            }) => vec![day.into()],
            Meaning::Day(Day { base: DayBase::Numeric { first, second, .. }, .. }) => vec![first.into(), second.into()],
            _ => Vec::new(),
        };
        numbers.extend(values.into_iter().map(|value| (candidate.span.start, value)));
    }
    numbers
}
