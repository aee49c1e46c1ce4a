//! Days named by the calendar: dates, weekdays and holidays.

use chrono::Weekday;

use super::lexicon;
use super::{Parsed, clock, cues, money, number, relative};
use crate::language::interface::{Class, Day, DayBase, Utterance, WhichWeek, Year};
use crate::language::shared::date::{numeric, skip_joiner, written_year, year_first};

/// Any one day, or a period that was offered as one.
pub(super) fn day(reply: &Utterance, at: usize) -> Parsed<Day> {
    let is_plain_number = reply.class(at).is_number()
        && matches!(reply.class(at + 1), Class::End | Class::Other)
        && !matches!(reply.word(at + 1), "st" | "nd" | "rd" | "th" | "of");
    if is_plain_number || reply.class(at) == Class::Mark {
        return None;
    }
    let start = reply.skip(at, "the");
    if let Some((base, end)) = nth_weekday(reply, start).or_else(|| date(reply, at)) {
        let (weekday, end) = trailing_weekday(reply, end).map_or((None, end), |(weekday, end)| (Some(weekday), end));
        return Some((Day { weekday, ..base.into() }, end));
    }
    if let Some(((weekday, which), end)) = weekday(reply, at) {
        let dated = date(reply, reply.skip(reply.skip(reply.skip(end, "."), ","), "on"));
        let dated = dated.or_else(|| {
            bare_day(reply, end).filter(|&(day, _)| day > 12).map(|(day, end)| (DayBase::DayOfMonth(day), end))
        });
        return Some(match dated {
            Some((base, end)) => (Day { weekday: Some(weekday), ..base.into() }, end),
            None => weeks_on(reply, DayBase::Weekday(weekday, which).into(), end),
        });
    }
    let named = || holiday(reply, at).or_else(|| period(reply, at)).map(|(base, end)| (base.into(), end));
    relative::near_day(reply, at).map(|(day, end)| weeks_on(reply, day, end)).or_else(named)
}

fn weeks_on(reply: &Utterance, mut day: Day, at: usize) -> (Day, usize) {
    let (days, end) = relative::trailing_weeks(reply, at).unwrap_or((0, at));
    day.shift.days += days;
    (day, end)
}

fn date(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    numeric(reply, at)
        .or_else(|| day_first(reply, at))
        .or_else(|| month_first(reply, at))
        .or_else(|| year_first(reply, at, month, day_number))
        .or_else(|| day_alone(reply, at))
}

/// An ordinal, or a number that is not the start of a time or of a longer number.
fn day_number(reply: &Utterance, at: usize) -> Parsed<u32> {
    number::ordinal(reply, at).or_else(|| {
        let (day, end) = number::small(reply, at)?;
        let goes_on = reply.joins_digits(end, ":") || matches!(reply.class(end), Class::Scale(_));
        (!goes_on && clock::meridiem(reply, end).is_none() && !reply.is(end, "o'clock")).then_some((day, end))
    })
}

/// A number that could be a day of the month, with nothing after it that it could count or belong to.
fn bare_day(reply: &Utterance, at: usize) -> Parsed<u32> {
    let is_alone = |end| {
        !lexicon::may_be_noun(reply, end)
            && !reply.class(end).is_number()
            && !reply.joins_digits(end, ".")
            && !reply.is(end, "of")
    };
    day_number(reply, at).filter(|&(day, end)| day <= 31 && is_alone(end))
}

fn month(reply: &Utterance, at: usize) -> Parsed<u32> {
    let Class::Month(month) = reply.class(at) else { return None };
    let is_verb = reply.is(at, "may")
        && matches!(reply.word(at + 1), "be" | "have" | "not" | "i" | "we" | "work" | "come" | "need");
    let has_stop = reply.word(at).len() <= 4 && reply.is(at + 1, ".") && reply.is_digits(at + 2);
    (!is_verb).then_some((month.into(), at + 1 + usize::from(has_stop)))
}

/// "the third of April 2026", "3 Apr", "the 14th of next month".
fn day_first(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let start = reply.skip(at, "the");
    let (day, day_end) = day_number(reply, start)?;
    let is_ordinal = number::ordinal(reply, start).is_some();
    let link_end = reply.skip(reply.skip(day_end, "day"), "of");
    let link_end = if is_ordinal { reply.skip(reply.skip(link_end, ","), "in") } else { link_end };
    if let Some((months, end)) = relative::steps(reply, link_end, "month").filter(|_| is_ordinal || link_end > day_end)
    {
        return Some((DayBase::InMonth { day, months }, end));
    }
    if let Some((year, (month, end))) = reply.digits(day_end + 1, 4..=4).zip(month(reply, day_end + 3)) {
        let is_joined = reply.joins_digits(day_end, "-") && reply.is(day_end + 2, "-");
        return is_joined.then_some((DayBase::Date { year: Year::Full(year.cast_signed()), month, day }, end));
    }
    let (month, end) = month(reply, skip_joiner(reply, link_end))?;
    let (year, year_end) = year(reply, end);
    // In "for 2 March 5th" the month has a day of its own.
    let has_own_day = year == Year::Unsaid && !reply.is(day_end, "of") && number::ordinal(reply, end).is_some();
    (!has_own_day).then_some((DayBase::Date { year, month, day }, year_end))
}

/// "April 3rd, 2026", "September the twenty-first", "next month on the 3rd".
fn month_first(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    if let Some((months, end)) = relative::steps(reply, at, "month") {
        let (day, end) = number::ordinal(reply, reply.skip(reply.skip(reply.skip(end, ","), "on"), "the"))?;
        return Some((DayBase::InMonth { day, months }, end));
    }
    let (month, end) = month(reply, reply.skip(at, "the"))?;
    let start = skip_joiner(reply, end);
    if let Some(year) = reply.digits(start, 4..=4).filter(|_| reply.joins_digits(start + 1, "-")) {
        let day = reply.digits(start + 2, 1..=2)?;
        return Some((DayBase::Date { year: Year::Full(year.cast_signed()), month, day }, start + 3));
    }
    let linked = number::ordinal(reply, reply.skip(reply.skip(reply.skip(start, ","), "on"), "the"));
    let (day, end) = linked.or_else(|| {
        // "May twenty twenty six" is a month and a year.
        let is_year = spoken_year(reply, start).is_some_and(|(_, end)| !reply.class(end).is_number());
        day_number(reply, reply.skip(start, "the")).filter(|&(_, end)| !is_year && !is_counting(reply, end))
    })?;
    let (year, end) = year(reply, end);
    Some((DayBase::Date { year, month, day }, end))
}

fn is_counting(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    (word.ends_with('s') || word == "people") && cues::is_counted(word)
}

word_list! { leads_to_day: "on" "for" "from" "until" "till" "til" "through" "by" "to" }

/// "the 14th", but not "the second one", "first class" or "5th Avenue".
fn day_alone(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let start = reply.skip(at, "the");
    let cardinal =
        || bare_day(reply, start).filter(|_| start > at && reply.word_before(at) == "on" && reply.is_digits(start));
    let (day, end) = number::ordinal(reply, start).or_else(cardinal)?;
    let is_led = leads_to_day(reply.word_before(at));
    let end = reply.phrase(end, "of the month").unwrap_or(end);
    let next = reply.word(end);
    let describes_noun = next == "one" || (next == "of" && !reply.is_digits(start)) || lexicon::may_be_noun(reply, end);
    let is_plainly_a_day =
        reply.word_before(at) == "on" && reply.is_digits(start) && !names_a_rank(next) && !reply.is_capitalised(end);
    let is_everyday_word = !reply.is_digits(start) && day <= 3;
    let stands_as_day =
        !is_everyday_word || (start > at && (is_led || !reply.is_word(end) || lexicon::is_filler(next)));
    let is_owned = start == at && lexicon::is_determiner(reply.word_before(at)) && reply.word_before(at) != "this";
    (stands_as_day && !is_owned && (!describes_noun || is_plainly_a_day)).then_some((DayBase::DayOfMonth(day), end))
}

word_list! { names_a_rank:
    "floor" "street" "st" "avenue" "ave" "road" "row" "level" "one" "try" "attempt" "page" "line" "day" "night"
}

/// The most marks and hesitations between a date and its year.
const LONGEST_PAUSE: usize = 6;

word_list! {
    /// What is said while a year is called to mind: "let me think", "it was back in".
    recalls: "let" "me" "see" "think" "i" "you" "know" "it" "that" "that's" "was" "is" "back" "in" "the" "year"
}

/// The year after a day and month, if there is one.
fn year(reply: &Utterance, at: usize) -> (Year, usize) {
    let joined = skip_joiner(reply, at);
    let is_short_year = (joined > at && reply.is_glued(at - 1)) || reply.is(at, "'");
    if let Some(year) = written_year(reply, at + 1).filter(|_| is_short_year) {
        return (year, at + 2);
    }
    let is_pause = |at: &usize| matches!(reply.word(*at), "," | "." | "…") || lexicon::is_filler(reply.word(*at));
    // "June 3, '09".
    let mark = reply.skip(at + (at..at + LONGEST_PAUSE).take_while(is_pause).count(), "of");
    if let Some(year) = reply.digits(mark + 1, 2..=2).filter(|_| reply.is(mark, "'") && reply.is_glued(mark + 1)) {
        return (Year::TwoDigits(year.cast_signed()), mark + 2);
    }
    let is_recalling = |at: &usize| is_pause(at) || recalls(reply.word(*at));
    let recalled = (joined..joined + 2 * LONGEST_PAUSE).take_while(is_recalling).count();
    let is_year_next =
        reply.digits(joined + recalled, 4..=4).is_some() || spoken_year(reply, joined + recalled).is_some();
    let pause = if is_year_next { recalled } else { (joined..joined + LONGEST_PAUSE).take_while(is_pause).count() };
    let start = reply.skip(reply.skip(joined + pause, "of"), "in");
    if let Some((years, end)) = relative::steps(reply, start, "year") {
        return (Year::Relative(years), end);
    }
    let typed = reply.digits(start, 4..=4).map(|year| (year, start + 1));
    let split = || Some((reply.digits(start, 2..=2)? * 100 + reply.digits(start + 1, 2..=2)?, start + 2));
    // Otherwise it is more likely a time on the 24-hour clock.
    let split = || split().filter(|year| (1900..2000).contains(&year.0) && (pause > 0 || year.0 % 100 >= 60));
    if let Some((year, end)) = short_year(reply, start, pause > 0) {
        return (Year::TwoDigits(year.cast_signed()), end);
    }
    let year = typed.or_else(split).or_else(|| spoken_year(reply, start)).filter(|&(year, end)| {
        let is_amount = money::amount(reply, start, false).is_some_and(|(amount, _)| amount.is_money);
        (1500..2500).contains(&year) && !is_amount && !is_counting(reply, end) && clock::meridiem(reply, end).is_none()
    });
    year.map_or((Year::Unsaid, at), |(year, end)| (Year::Full(year.cast_signed()), end))
}

/// "April 9 61": two digits that end the reply and can be no day or hour. After a pause, a small number may be a count.
fn short_year(reply: &Utterance, at: usize, is_after_pause: bool) -> Parsed<u32> {
    let has_zero = reply.digits(at, 2..=2).is_some_and(|year| year < 10);
    let least = if is_after_pause { 50 } else { 32 };
    let is_last = |end: usize| reply.words(end..end + LONGEST_PAUSE).all(lexicon::is_filler);
    number::small(reply, at).filter(|&(year, end)| (year >= least || has_zero) && is_last(end))
}

/// "nineteen eighty four", "twenty oh five", "two thousand and ten".
fn spoken_year(reply: &Utterance, at: usize) -> Parsed<u32> {
    let (head, end) = number::below_hundred(reply, at)?;
    if matches!(reply.class(end), Class::Scale(2 | 3)) {
        return number::cardinal(reply, at).map(|(year, end)| (year as u32, end));
    }
    let after_oh = reply.skip(end, "oh");
    let (tail, end) = number::below_hundred(reply, after_oh).filter(|&(tail, _)| (tail < 10) == (after_oh > end))?;
    (18..=20).contains(&head).then_some((head * 100 + tail, end))
}

fn weekday_name(reply: &Utterance, at: usize) -> Option<Weekday> {
    let Class::Weekday(weekday) = reply.class(at) else { return None };
    let is_also_a_word = matches!(reply.word(at), "sat" | "sun" | "wed" | "mon");
    let is_led =
        leads_to_day(reply.word_before(at)) || matches!(reply.word_before(at), "" | "this" | "next" | "last" | "or");
    let is_dated = date(reply, reply.skip(reply.skip(at + 1, "."), ",")).is_some();
    (!is_also_a_word || is_dated || (is_led && !lexicon::may_be_noun(reply, at + 1))).then_some(weekday)
}

/// The weekday in "March 13, Friday" or "the 13th (Friday)".
fn trailing_weekday(reply: &Utterance, at: usize) -> Parsed<Weekday> {
    let start = reply.skip(reply.skip(at, ","), "(");
    let starts_next_date = date(reply, start + 1).is_some();
    weekday_name(reply, start).filter(|_| !starts_next_date).map(|weekday| (weekday, start + 1))
}

/// "Friday", "this coming Friday", "Friday next week", "next week on Friday".
fn weekday(reply: &Utterance, at: usize) -> Parsed<(Weekday, WhichWeek)> {
    if let Some((weeks, end)) = relative::steps(reply, at, "week") {
        let name_at = reply.skip(reply.skip(end, ","), "on");
        return Some(((weekday_name(reply, name_at)?, WhichWeek::InWeek(weeks)), name_at + 1));
    }
    let (which, name_at) = match (reply.word(at), reply.word(at + 1)) {
        ("this", "coming" | "upcoming") => (WhichWeek::Plain, at + 2),
        ("this", "past") => (WhichWeek::Last, at + 2),
        ("this", "week's") => (WhichWeek::InWeek(0), at + 2),
        ("last", "week's") => (WhichWeek::InWeek(-1), at + 2),
        ("this", _) => (WhichWeek::This, at + 1),
        ("next", "week's") => (WhichWeek::InWeek(1), at + 2),
        ("next" | "following", _) => (WhichWeek::InWeek(1), at + 1),
        ("last" | "previous", _) => (WhichWeek::Last, at + 1),
        ("coming" | "upcoming", _) => (WhichWeek::Plain, at + 1),
        _ => (WhichWeek::Plain, at),
    };
    let weekday = weekday_name(reply, name_at)?;
    if let Some(end) = reply.phrase(name_at + 1, "after next") {
        return Some(((weekday, WhichWeek::InWeek(2)), end));
    }
    let link_end = name_at + 1 + usize::from(matches!(reply.word(name_at + 1), "of" | "," | "in" | "for"));
    let in_week = relative::steps(reply, link_end, "week").map(|(weeks, end)| (WhichWeek::InWeek(weeks), end));
    let (which, end) = in_week.unwrap_or((which, name_at + 1));
    Some(((weekday, which), end))
}

/// "the first Monday of May", "the last Friday in June".
fn nth_weekday(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let (nth, name_at) = if reply.is(at, "last") { (0, at + 1) } else { number::ordinal(reply, at)? };
    let Class::Weekday(weekday) = reply.class(name_at) else { return None };
    if !matches!(reply.word(name_at + 1), "of" | "in") {
        return None;
    }
    if let Some((_, end)) = relative::steps(reply, name_at + 2, "month") {
        return Some((DayBase::Period, end));
    }
    let (month, end) = month(reply, name_at + 2)?;
    let (year, end) = year(reply, end);
    Some((DayBase::NthWeekday { nth: u8::try_from(nth).ok()?, weekday, month, year }, end))
}

/// Holidays with a fixed date.
const HOLIDAYS: &[(&[&str], u32, u32)] = &[
    (&["christmas eve", "xmas eve"], 12, 24),
    (&["christmas", "xmas"], 12, 25),
    (&["boxing day"], 12, 26),
    (&["new year's eve", "new years eve"], 12, 31),
    (&["new year's day", "new years day"], 1, 1),
    (&["valentine's day", "valentines day"], 2, 14),
    (&["saint patrick's", "saint patrick", "st patrick's", "st . patrick's"], 3, 17),
    (&["halloween"], 10, 31),
];

fn holiday(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    if !matches!(
        reply.word(at),
        "christmas" | "xmas" | "boxing" | "new" | "valentine's" | "valentines" | "saint" | "st" | "halloween"
    ) {
        return None;
    }
    let (name_end, month, day) =
        HOLIDAYS.iter().find_map(|&(names, month, day)| Some((reply.any_phrase(at, names)?, month, day)))?;
    let (year, end) = year(reply, reply.skip(name_end, "day"));
    // "A Christmas party" and "after Christmas" name no day.
    let is_the_day =
        !lexicon::may_be_noun(reply, end) && !matches!(reply.word_before(at), "after" | "before" | "around");
    is_the_day.then_some((DayBase::Date { year, month, day }, end))
}

/// "next week", "in March", "June 2027".
fn period(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let stepped = ["week", "weekend", "month", "year"].iter().find_map(|unit| relative::steps(reply, at, unit));
    stepped.map(|(_, end)| (DayBase::Period, end)).or_else(|| {
        let (month, end) = month(reply, at)?;
        let (year, end) = year(reply, end);
        let is_led = matches!(reply.word_before(at), "in" | "of" | "next" | "early" | "late" | "during");
        let is_alone = reply.words(0..at).rev().chain(reply.words(end..reply.len())).take(8).all(lexicon::is_filler);
        // "Next March" may be this year's or the one after.
        let base = if reply.word_before(at) == "next" { DayBase::Period } else { DayBase::Month { year, month } };
        (year != Year::Unsaid || is_led || is_alone).then_some((base, end))
    })
}
