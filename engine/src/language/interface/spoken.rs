//! The parts of a value, for a language to say.

use chrono::{NaiveDate, NaiveTime, Weekday};

/// A value or a part of one. Its words must read well aloud with no SSML.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spoken<'a> {
    Day {
        day: NaiveDate,
        with_weekday: bool,
        with_year: bool,
    },
    Time(NaiveTime),
    /// A day and a time, each already in words.
    DayAtTime(&'a str, &'a str),
    /// `currency` is an ISO 4217 code.
    Money {
        is_negative: bool,
        whole: u64,
        cents: u8,
        currency: &'a str,
    },
    /// A character of a code or an address that is neither a letter nor a digit.
    Symbol(char),
    /// A text, and then its spelling.
    Spelled(&'a str, &'a str),
    All(&'a [String]),
    Either(&'a [String]),
    Range {
        low: Option<&'a str>,
        high: Option<&'a str>,
    },
    /// From 1 to 12.
    Month(u32),
    Weekday {
        day: Weekday,
        is_short: bool,
    },
    /// What follows the hour on a 12-hour clock, in lower case.
    HalfOfDay {
        is_afternoon: bool,
    },
}
