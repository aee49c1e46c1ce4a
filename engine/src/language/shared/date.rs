//! Dates in digits.

use super::{Grammar, Parsed};
use crate::language::interface::*;

/// "2026-04-03", "4/3/26", "4/3".
pub(crate) fn numeric(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let mark = reply.word(at + 1);
    let is_chained = |at: usize| reply.joins_digits(at, mark);
    if !matches!(mark, "/" | "-" | ".") || !is_chained(at + 1) || is_chained(at + 5) && is_chained(at + 3) {
        return None;
    }
    if reply.is_digits(back(at, 2)) && is_chained(at - 1) {
        return None;
    }
    let second = reply.digits(at + 2, 1..=2)?;
    if let Some(year) = reply.digits(at, 4..=4) {
        let day = reply.digits(at + 4, 1..=2).filter(|_| is_chained(at + 3))?;
        return Some((DayBase::Date { year: Year::Full(year.cast_signed()), month: second, day }, at + 5));
    }
    let first = reply.digits(at, 1..=2)?;
    if !is_chained(at + 3) {
        return (mark == "/").then_some((DayBase::Numeric { first, second, year: Year::Unsaid }, at + 3));
    }
    Some((DayBase::Numeric { first, second, year: written_year(reply, at + 4)? }, at + 5))
}

pub(crate) fn written_year(reply: &Utterance, at: usize) -> Option<Year> {
    let full = reply.digits(at, 4..=4).map(|year| Year::Full(year.cast_signed()));
    full.or_else(|| reply.digits(at, 2..=2).map(|year| Year::TwoDigits(year.cast_signed())))
}

/// Eight digits: "04032026", or "20260403" where that cannot be a day, a month and a year.
pub(crate) fn compact(reply: &Utterance, at: usize) -> Option<Day> {
    let digits = reply.digits(at, 8..=8)?;
    let (head, tail) = (digits / 10_000, digits % 10_000);
    let base = if (1900..2200).contains(&head) && tail < 1300 {
        DayBase::Date { year: Year::Full(head.cast_signed()), month: tail / 100, day: tail % 100 }
    } else {
        DayBase::Numeric { first: head / 100, second: head % 100, year: Year::Full(tail.cast_signed()) }
    };
    Some(base.into())
}

/// Steps over the mark in "Sep-23" or "3/Apr".
pub(crate) fn skip_joiner(reply: &Utterance, at: usize) -> usize {
    at + usize::from(matches!(reply.word(at), "-" | "/" | ".") && reply.is_glued(at) && reply.is_glued(at + 1))
}

/// "2026 April 3".
pub(crate) fn year_first(
    reply: &Utterance,
    at: usize,
    month: Grammar<u32>,
    day_number: Grammar<u32>,
) -> Parsed<DayBase> {
    let year = reply.digits(at, 4..=4).filter(|year| (1900..2200).contains(year))?;
    let (month, end) = month(reply, reply.skip(skip_joiner(reply, at + 1), ","))?;
    let (day, end) = day_number(reply, skip_joiner(reply, end))?;
    Some((DayBase::Date { year: Year::Full(year.cast_signed()), month, day }, end))
}
