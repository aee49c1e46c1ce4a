//! The words of a reply that may be a date of birth.

use std::ops::Range;

use chrono::Datelike;

use super::pieces::{Piece, Pieces, bytes_of, joined, number_end};
use crate::language::{Candidate, Meaning, TokenSpan, Utterance, Wanted, WordKind};
use crate::understand::Caller;
use crate::value::Value;

pub(super) const DATE_DIGITS: usize = 8;

/// The bytes of each day that is named, with and without two digits after it that may be its year.
pub(super) fn days(reply: &Utterance) -> Vec<Range<usize>> {
    let quantities = reply.language().quantities(reply, Wanted::default());
    let days = quantities.iter().enumerate().filter(|(_, it)| matches!(it.meaning, Meaning::Day(_)));
    let spans = |(index, day): (usize, &Candidate)| {
        with_short_year(reply, &day.span, quantities.get(index + 1)).into_iter().chain([day.span.clone()])
    };
    days.flat_map(spans).map(|span| reply.bytes(span)).collect()
}

/// The bytes of each number that could be a date.
pub(super) fn in_bare_digits(reply: &Utterance) -> Vec<Range<usize>> {
    Pieces::of(reply).each_number().filter(|number| has_form_of_date(number)).map(bytes_of).collect()
}

/// A date of birth lies years back, and the day of a booking or a claim does not.
pub(super) fn is_years_ago(date: &Value, caller: Caller) -> bool {
    let year = date.printed().get(..4).and_then(|year| year.parse::<i32>().ok());
    year.is_some_and(|year| year < caller.now.0.year() - 1)
}

/// "03091974" or "3 9 1974": the year is in full, as few other numbers have it by chance.
fn has_form_of_date(number: &[Piece]) -> bool {
    let digits = joined(number);
    let has_century_at = |at: usize| matches!(digits.get(at..at + 2), Some("19" | "20"));
    match digits.len() {
        DATE_DIGITS => has_century_at(0) || has_century_at(4),
        length @ (6 | 7) => has_century_at(length - 4) && !matches!(number, [Piece { is_spoken: false, .. }]),
        _ => false,
    }
}

/// "March ninth seventy four is my birthday": amid other words, a day is read without the two digits of its year.
fn with_short_year(reply: &Utterance, day: &TokenSpan, next: Option<&Candidate>) -> Option<TokenSpan> {
    let start = reply.skip(day.end, ",");
    let end = number_end(reply, start)?;
    let digits = reply.language().spoken_digits(reply.slice(start..end));
    let is_no_day = digits.len() == 2 && !matches!(digits.parse(), Ok(10..=31));
    // "09:30", "45 of us", "40 chairs".
    let says_more = |it: &Candidate| it.span.end > end || matches!(it.meaning, Meaning::Amount(_, Some(_)));
    let is_something_else = next.is_some_and(|it| it.span.start == start && says_more(it))
        || (reply.is_letters(end) && reply.language().word_kind(reply.word(end)) == WordKind::Content);
    (is_no_day && !is_something_else).then_some(day.start..end)
}
