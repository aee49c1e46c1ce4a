//! Days and moments counted from now.

use super::lexicon;
use super::{Parsed, day, number};
use crate::language::interface::{Class, Day, DayBase, Utterance};
use crate::language::shared::length::{LARGEST_COUNT, Length, RelativeTime, length};

word_list! { pub(super) is_tomorrow: "tomorrow" "tomorrow's" "tomorow" "tommorow" "tommorrow" "tmrw" "tmr" }

/// "today", "this evening", "the day after tomorrow".
pub(super) fn near_day(reply: &Utterance, at: usize) -> Parsed<Day> {
    let start = reply.skip(at, "the");
    let (days, end) = match (reply.word(start), reply.word(start + 1)) {
        ("day", "after") if is_tomorrow(reply.word(start + 2)) => (2, start + 3),
        ("day", "before") if reply.is(start + 2, "yesterday") => (-2, start + 3),
        _ if start > at => return None,
        ("today" | "today's" | "tonight" | "tonite", _) => (0, at + 1),
        ("yesterday", _) => (-1, at + 1),
        ("this", "morning" | "afternoon" | "evening") => (0, at + 2),
        ("last", "night") if reply.word_before(at) != "the" => (-1, at + 2),
        (word, _) if is_tomorrow(word) => (1, at + 1),
        _ => return None,
    };
    Some((Day::from_today(days), end))
}

/// "this week", "next month", "last year": how many of `unit` from the present one.
pub(super) fn steps(reply: &Utterance, at: usize, unit: &str) -> Parsed<i32> {
    let start = reply.skip(at, "the");
    if !reply.is(start + 1, unit) {
        return reply.phrase(start, unit).and_then(|end| reply.phrase(end, "after next")).map(|end| (2, end));
    }
    let steps = match reply.word(start) {
        "this" | "current" => 0,
        "next" | "coming" => 1,
        "last" | "previous" => -1,
        _ => return None,
    };
    Some((steps, start + 2))
}

fn length_of(unit: &str) -> Option<Length> {
    let none = Length::default();
    Some(match unit.strip_suffix('s').unwrap_or(unit) {
        "year" => Length { months: 12.0, ..none },
        "month" => Length { months: 1.0, ..none },
        "fortnight" => Length { days: 14.0, ..none },
        "week" => Length { days: 7.0, ..none },
        "day" => Length { days: 1.0, ..none },
        "hour" | "hr" => Length { seconds: 3600.0, ..none },
        "minute" | "min" => Length { seconds: 60.0, ..none },
        "second" | "sec" => Length { seconds: 1.0, ..none },
        _ => return None,
    })
}

/// "three days", "half an hour", "an hour and a half".
fn part(reply: &Utterance, at: usize) -> Parsed<(f64, Length)> {
    let article = || matches!(reply.word(at), "a" | "an").then_some((1.0, at + 1));
    let (count, end) = number::number(reply, at, false).or_else(article)?;
    let unit_at = if count < 1.0 { reply.skip(reply.skip(reply.skip(end, "of"), "an"), "a") } else { end };
    let unit = length_of(reply.word(unit_at)).filter(|_| (0.0..=LARGEST_COUNT).contains(&count))?;
    Some(reply.phrase(unit_at + 1, "and a half").map_or(((count, unit), unit_at + 1), |end| ((count + 0.5, unit), end)))
}

/// "in 3 days", "2 hours ago", "a week from Friday". With `counts_days`, "3 days from May 2" is a count and a date.
pub(super) fn reckoned(reply: &Utterance, at: usize, counts_days: bool) -> Parsed<RelativeTime> {
    let is_led = matches!(reply.word(at), "in" | "within" | "after");
    let (length, end) = length(reply, at + usize::from(is_led), part, "and")?;
    let is_duration = reply.word_before(at) == "for" && counts_days;
    let today = Day::from_today(0);
    // "In two weeks on Friday" names a week and a day in it.
    let is_in_weeks = (length.days % 7.0 == 0.0 || !counts_days)
        && length.seconds == 0.0
        && !is_duration
        && !(is_led && !is_tomorrow(reply.word(end)) && !reply.is(end, "today"));
    let counted_from = is_in_weeks.then(|| near_or_weekday(reply, reply.skip(end, "on"))).flatten();
    let (from, sign, end) = match reply.word(end) {
        "ago" => near_or_weekday(reply, reply.skip(end + 1, "on"))
            .map_or((today, -1.0, end + 1), |(from, end)| (from, -1.0, end)),
        "later" | "hence" => (today, 1.0, end + 1),
        "from" if reply.is(end + 1, "now") && !is_duration => (today, 1.0, end + 2),
        // "A week on Friday", "two weeks tomorrow".
        _ if counted_from.is_some() => counted_from.map(|(from, end)| (from, 1.0, end))?,
        link @ ("from" | "after" | "before") if length.seconds == 0.0 && !is_duration => {
            let (from, end) = day::day(reply, end + 1)
                .filter(|(from, _)| link != "from" || !counts_days || from.base == DayBase::Today)?;
            (from, if link == "before" { -1.0 } else { 1.0 }, end)
        }
        // The "in" of "check in 3 days" belongs to the verb.
        _ if is_led && !(counts_days && reply.word_before(at).starts_with("check")) => {
            (today, 1.0, reply.skip(end, "time"))
        }
        _ => return None,
    };
    let is_figure_of_speech = length.seconds == 1.0
        || (length.seconds > 0.0 && reply.class(end) == Class::Other && lexicon::may_be_noun(reply, end));
    if length.seconds == 0.0 && reply.is(at, "within") {
        return Some((RelativeTime::Day(DayBase::Period.into()), end));
    }
    Some((length.counted_from(from, sign).filter(|_| !is_figure_of_speech)?, end))
}

/// A day that weeks can be counted from.
fn near_or_weekday(reply: &Utterance, at: usize) -> Parsed<Day> {
    day::day(reply, at).filter(|(day, _)| matches!(day.base, DayBase::Today | DayBase::Weekday(..)))
}

/// The days that "week" or "fortnight" adds after a day: "tomorrow week", "Friday fortnight".
pub(super) fn trailing_weeks(reply: &Utterance, at: usize) -> Parsed<i32> {
    match reply.word(at) {
        "week" => Some((7, at + 1)),
        "fortnight" => Some((14, at + 1)),
        _ => None,
    }
}

pub(super) fn is_unit(word: &str) -> bool {
    length_of(word).is_some()
}
