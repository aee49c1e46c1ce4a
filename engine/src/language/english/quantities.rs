//! Finds numbers, days and times together, so that the digits of one are never read as another.

use std::cell::OnceCell;
use std::cmp::{Ordering, Reverse};

use chrono::{NaiveDateTime, Timelike};

use super::clock::{self, DayPart};
use super::relative::{self, RelativeTime};
use super::{Parsed, clause, cues, day, measure, money, number, party, units};
use crate::language::interface::{
    Amount, Candidate, Class, Clock, Day, DayBase, Doubt, Fit, Link, Meaning, Span, Utterance, Wanted, only,
};

/// The numbers, days and times of a reply, in order.
pub(super) fn find(reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
    let quantities = Quantities::new(reply, wanted);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < reply.len() {
        at = if quantities.may_start(at) { quantities.read(at, &mut found) } else { at + 1 };
    }
    share_months(reply, &mut found);
    settle_head_counts(reply, &mut found);
    share_scales(reply, &mut found);
    pass_midnight(reply, &mut found, wanted.hour_now);
    if let Some(head_count) = wanted.people {
        party::add_up(reply, &mut found, head_count);
    }
    found
}

struct Quantities<'a> {
    reply: &'a Utterance<'a>,
    wanted: Wanted,
    /// A grammar that needs one of these words is skipped when the reply has none.
    names_a_length: bool,
    may_hold_time: bool,
    day_part: OnceCell<Option<DayPart>>,
}

impl<'a> Quantities<'a> {
    fn new(reply: &'a Utterance<'a>, wanted: Wanted) -> Self {
        Self {
            reply,
            wanted,
            names_a_length: reply.all().any(|at| relative::is_unit(reply.word(at))),
            may_hold_time: wanted.takes_time || reply.all().any(|at| clock::is_sign_of_time(reply.word(at))),
            day_part: OnceCell::new(),
        }
    }

    fn may_start(&self, at: usize) -> bool {
        let reply = self.reply;
        match reply.class(at) {
            Class::Other | Class::Negation => money::may_lead(reply, at) || reply.phrase(at + 1, "and a").is_some(),
            Class::Mark => matches!(reply.word(at), "-" | ".") || money::is_symbol(reply.word(at)),
            Class::Opener => {
                number::may_open(reply, at)
                    || reply.phrase(at + 2, "and a").is_some()
                    || (self.wanted.measures && units::unit_named(reply.word(at + 1)).is_some())
            }
            _ => true,
        }
    }

    /// Adds the longest reading that starts here, and says where to go on.
    fn read(&self, at: usize, found: &mut Vec<Candidate>) -> usize {
        let reply = self.reply;
        let amount = measure::compound(reply, at, self.wanted.measures)
            .or_else(|| money::amount(reply, at, self.wanted.measures));
        let reckoned = self.names_a_length.then(|| self.reckoned(at)).flatten();
        let readings = [self.stamp(at), self.day(at), reckoned, self.may_hold_time.then(|| self.time(at)).flatten()];
        let calendar = readings.into_iter().flatten().min_by_key(|&(_, end)| Reverse(end));
        let end = calendar.iter().map(|&(_, end)| end).chain(amount.map(|(_, end)| end)).max().unwrap_or(at + 1);
        let calendar = calendar.filter(|&(_, calendar_end)| calendar_end == end).map(|(meaning, _)| meaning);
        // "At 7" is a time and nothing else, where a lone "7" may also be a count.
        let is_surely_time = matches!(calendar, Some(Meaning::Time { .. })) && clock::is_introduced(reply, at, end);
        let amount = amount
            .filter(|&(amount, amount_end)| amount_end == end && !is_surely_time && self.is_quantity(at, end, amount));
        let amount = amount.map(|(amount, _)| self.counting(at..end, amount));
        let mut meanings = calendar.into_iter().chain(amount);
        if let Some(meaning) = meanings.next() {
            found.push(Candidate { other_meanings: meanings.collect(), ..Candidate::new(at..end, meaning) });
        }
        end
    }

    fn counting(&self, span: Span, amount: Amount) -> Meaning {
        // The noun of "two hours and a half" is among its own words.
        let inner = span.clone().find_map(|at| cues::counted(self.reply.word(at)));
        let counted = inner.or_else(|| cues::counted_after(self.reply, span.end)).filter(|_| !amount.is_money);
        Meaning::Amount(amount, counted)
    }

    fn is_quantity(&self, at: usize, end: usize, amount: Amount) -> bool {
        amount.is_money
            || !(number::is_no_quantity(self.reply, at, end)
                || (amount.value.fract() == 0.0 && number::ordinal(self.reply, end - 1).is_some())
                || number::ordinal(self.reply, at).is_some())
    }

    fn day(&self, at: usize) -> Parsed<Meaning> {
        let compact = || {
            let day = day::compact(self.reply, at).filter(|_| self.wanted.asks_for_day)?;
            Some((day, at + 1))
        };
        let of_known_month = || {
            let start = self.reply.skip(at, "the");
            let (day, end) = number::ordinal(self.reply, start)
                .or_else(|| number::small(self.reply, start))
                .filter(|_| self.wanted.asks_for_day_of_month)?;
            (!number::counts_something(self.reply, end) && !number::is_no_quantity(self.reply, start, end))
                .then(|| (DayBase::DayOfMonth(day).into(), end))
        };
        day::day(self.reply, at).or_else(compact).or_else(of_known_month).map(|(day, end)| (Meaning::Day(day), end))
    }

    fn reckoned(&self, at: usize) -> Parsed<Meaning> {
        relative::reckoned(self.reply, at, self.wanted.counts_days).map(|(reckoned, end)| match reckoned {
            RelativeTime::Day(day) => (Meaning::Day(day), end),
            RelativeTime::Seconds(seconds) => (Meaning::FromNow(seconds), end),
        })
    }

    fn time(&self, at: usize) -> Parsed<Meaning> {
        let day_part = || *self.day_part.get_or_init(|| clock::only_day_part(self.reply));
        let (said, end) = clock::time(self.reply, at, day_part)?;
        let is_wanted = !said.is_bare
            || self.wanted.asks_for_time
            || (self.wanted.takes_time && clock::is_introduced(self.reply, at, end));
        let is_in_word = self.reply.is_glued(at) && self.reply.is_letters(at - 1) && said.is_bare;
        let is_other_thing =
            said.is_bare && (number::is_no_quantity(self.reply, at, end) || number::ordinal(self.reply, at).is_some());
        (is_wanted && !is_in_word && !is_other_thing)
            .then_some((Meaning::Time { clock: said.clock, is_bare: said.is_bare }, end))
    }

    /// "2026-03-11T15:00:00Z".
    fn stamp(&self, at: usize) -> Parsed<Meaning> {
        /// The tokens up to the minutes, and the most that seconds and an offset add.
        const TOKENS: (usize, usize) = (9, 8);
        let reply = self.reply;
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
        Some((
            Meaning::Stamp(day, Clock::At { hour: time.hour(), minute: time.minute(), second: time.second() }),
            span.end,
        ))
    }
}

/// A day of the month takes the month of its neighbour: "the 3rd to the 5th of May", "in on May 3, out on the 5th".
fn share_months(reply: &Utterance, found: &mut [Candidate]) {
    for index in 1..found.len() {
        let Some([first, second]) = found.get_mut(index - 1..=index) else { continue };
        let is_linked = matches!(clause::link(reply, &first.span, &second.span), Some(Link::Choice | Link::Stretch));
        let day_of_month = |candidate: &Candidate| match candidate.meaning {
            Meaning::Day(Day { base: DayBase::DayOfMonth(day), weekday, .. }) => Some((day, weekday)),
            Meaning::Amount(Amount { value, is_money: false, .. }, None)
                if is_linked && value.fract() == 0.0 && (1.0..=31.0).contains(&value) =>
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
        if let Some(meaning) = day_of_month(second).and_then(|day| in_month_of(first, day, Ordering::Greater)) {
            second.meaning = meaning;
        } else if let Some(meaning) =
            day_of_month(first).filter(|_| is_linked).and_then(|day| in_month_of(second, day, Ordering::Less))
        {
            first.meaning = meaning;
        }
    }
}

/// In "for 2 at 7pm" the 2 is no time, though one was asked for.
fn settle_head_counts(reply: &Utterance, found: &mut [Candidate]) {
    if !found.iter().any(|candidate| matches!(candidate.meaning, Meaning::Time { is_bare: false, .. })) {
        return;
    }
    for candidate in found.iter_mut().filter(|candidate| matches!(candidate.meaning, Meaning::Time { .. })) {
        if let Some(amount) = candidate.other_meanings.pop_if(|_| cues::is_head_count(reply, &candidate.span)) {
            candidate.meaning = amount;
        }
    }
}

/// A scale that is said once is meant for both ends: "15-20k", "two or three hundred".
fn share_scales(reply: &Utterance, found: &mut [Candidate]) {
    for index in 1..found.len() {
        let Some([first, second]) = found.get_mut(index - 1..=index) else { continue };
        let scale = |candidate: &Candidate| candidate.span.clone().rev().find_map(|at| number::scale_named(reply, at));
        let is_linked = matches!(clause::link(reply, &first.span, &second.span), Some(Link::Choice | Link::Stretch));
        let scales = (scale(first), scale(second));
        let (Meaning::Amount(low, _), Meaning::Amount(high, _), true) =
            (&mut first.meaning, &mut second.meaning, is_linked)
        else {
            continue;
        };
        match scales {
            // "$500 to $2k" would run backward.
            (None, Some(power)) if number::shift(low.value, power) < high.value => {
                low.value = number::shift(low.value, power)
            }
            (Some(power), None) if high.value < low.value => high.value = number::shift(high.value, power),
            _ => {}
        }
    }
}

/// The small hours of a night fall on the next day: "tonight at 1am".
fn pass_midnight(reply: &Utterance, found: &mut [Candidate], hour_now: u32) {
    const FIRST_HOUR_OF_MORNING: u32 = 6;
    let hours = found.iter().filter_map(|candidate| match candidate.meaning {
        Meaning::Time { clock: Clock::At { hour, .. }, .. } => Some(hour),
        _ => None,
    });
    let Some(hour) = only(hours).filter(|&hour| hour < FIRST_HOUR_OF_MORNING) else { return };
    let is_night = |at| matches!(clock::day_part(reply.word(at)), Some(DayPart::Night | DayPart::Evening));
    let says_midnight = reply.holds(reply.all(), &["midnight"]);
    for candidate in found {
        let Meaning::Day(day) = &mut candidate.meaning else { continue };
        let is_tonight = is_night(candidate.span.end - 1) && day.shift.days == 0;
        let is_this_night = is_tonight && hour_now <= hour && hour_now < FIRST_HOUR_OF_MORNING;
        if is_night(candidate.span.end - 1) || is_night(candidate.span.end) {
            day.shift.days += i32::from(!is_this_night);
        } else if says_midnight {
            // Some mean the midnight that starts the day, and most the one that ends it.
            day.shift.days += 1;
            candidate.fit = Fit::Doubtful(Doubt::Convention);
        }
    }
}
