//! Finds numbers, days and times together, so that the digits of one are never read as another.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::number::{self, Senses};
use super::{Parsed, clock, cues, day, money, party, relative, units};
use crate::language::interface::{Candidate, Counted, DayBase, Meaning, TokenSpan, Utterance, Wanted};
use crate::language::shared::clock::DayPart;
use crate::language::shared::date;
use crate::language::shared::length::RelativeTime;
use crate::language::shared::quantities::{Night, QuantityWords, stamp};

const WORDS: QuantityWords = QuantityWords {
    is_head_count: cues::is_head_count,
    scale_named: number::scale_named,
    night_of,
    party: &party::WORDS,
};

/// The numbers, days and times of a reply, in order.
pub(super) fn find(reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
    let (mut found, mut at, day_part) = (Vec::new(), 0, OnceCell::new());
    while at < reply.len() {
        let time = time(reply, at, wanted, || *day_part.get_or_init(|| clock::only_day_part(reply)));
        let calendar = [stamp(reply, at), day(reply, at, wanted), reckoned(reply, at, wanted), time];
        let calendar = calendar.into_iter().flatten().min_by_key(|&(_, end)| Reverse(end));
        let readings = [calendar, amount(reply, at, wanted)];
        let end = readings.iter().flatten().map(|&(_, end)| end).max().unwrap_or(at + 1);
        let mut meanings =
            readings.into_iter().flatten().filter(|&(_, own_end)| own_end == end).map(|(meaning, _)| meaning);
        if let Some(meaning) = meanings.next() {
            let mut candidate = Candidate { other_meanings: meanings.collect(), ..Candidate::new(at..end, meaning) };
            candidate.other_meanings.extend(number_after_article(reply, &candidate, wanted));
            found.push(candidate);
        }
        at = end;
    }
    WORDS.settle(reply, found, wanted)
}

/// "El 7" is a day, and also the answer to "¿Qué número?".
fn number_after_article(reply: &Utterance, candidate: &Candidate, wanted: Wanted) -> Option<Meaning> {
    let Meaning::Day(day) = candidate.meaning else { return None };
    let is_bare =
        matches!(day.base, DayBase::DayOfMonth(_)) && reply.is(candidate.span.start, "el") && !wanted.asks_for_day;
    let (meaning, end) = amount(reply, candidate.span.start + 1, wanted)
        .filter(|_| is_bare && wanted.people.is_none_or(|_| reply.len() <= candidate.span.len() + 2))?;
    (end == candidate.span.end).then_some(meaning)
}

fn amount(reply: &Utterance, at: usize, wanted: Wanted) -> Parsed<Meaning> {
    let senses = Senses { measures: wanted.measures, counts_rooms: wanted.counts_rooms };
    let (amount, end) = units::compound(reply, at, senses).or_else(|| money::amount(reply, at, senses))?;
    if amount.is_money {
        return Some((Meaning::Amount(amount, None), end));
    }
    // The noun of "dos horas y media" is among its own words.
    let inner = (at..end).find_map(|at| cues::counted(reply.word(at)).filter(|&counted| counted != Counted::Rooms));
    let is_rank = reply.is_digits(at) && number::ordinal(reply, at).is_some();
    let is_quantity = !is_rank && !number::is_no_quantity(reply, at, end);
    is_quantity.then(|| (Meaning::Amount(amount, inner.or_else(|| cues::counted_after(reply, end))), end))
}

fn day(reply: &Utterance, at: usize, wanted: Wanted) -> Parsed<Meaning> {
    let compact = || Some((date::compact(reply, at).filter(|_| wanted.asks_for_day)?, at + 1));
    let of_known_month = || {
        let (day, end) = day::bare_day(reply, at).filter(|_| wanted.asks_for_day_of_month)?;
        Some((DayBase::DayOfMonth(day).into(), end))
    };
    day::day(reply, at).or_else(compact).or_else(of_known_month).map(|(day, end)| (Meaning::Day(day), end))
}

fn reckoned(reply: &Utterance, at: usize, wanted: Wanted) -> Parsed<Meaning> {
    relative::reckoned(reply, at, wanted).map(|(reckoned, end)| match reckoned {
        RelativeTime::Day(day) => (Meaning::Day(day), end),
        RelativeTime::Seconds(seconds) => (Meaning::FromNow(seconds), end),
    })
}

fn time(reply: &Utterance, at: usize, wanted: Wanted, elsewhere: impl Fn() -> Option<DayPart>) -> Parsed<Meaning> {
    let (said, end) = clock::time(reply, at, wanted.people.is_some() && !wanted.asks_for_time, elsewhere)?;
    let has_article = reply.is_any(at, &["las", "la"]);
    let is_wanted = wanted.asks_for_time || (wanted.takes_time && has_article);
    let is_other_thing =
        !has_article && (number::is_no_quantity(reply, at, end) || number::ordinal(reply, at).is_some());
    (!said.is_bare || (is_wanted && !is_other_thing))
        .then_some((Meaning::Time { clock: said.clock, is_bare: said.is_bare }, end))
}

fn night_of(reply: &Utterance, day: &TokenSpan) -> Option<Night> {
    let is_night = |at| clock::day_part(reply, at) == Some(DayPart::Night);
    match () {
        _ if is_night(day.end - 1) => Some(Night::InDay),
        _ if is_night(reply.skip_any(day.end, &["por la", "en la", "a la", "de"])) => Some(Night::BesideDay),
        _ => (reply.holds(reply.all(), &["medianoche", "media noche"]) || reply.all().any(is_night))
            .then_some(Night::Midnight),
    }
}
