//! Birth dates: in the past, with a year that was said, however the recogniser grouped the digits.

use chrono::{Datelike, NaiveDate};

use super::guess::{Guess, Missing};
use super::reader::FormatReader;
use super::search;
use crate::language::{Cost, DatePart, DayBase, Meaning, TokenSpan, Utterance, Wanted, Year, only};

/// A reading that needs digits to be grouped otherwise than they were heard.
const REGROUPED: Cost = 8;
const OTHER_CENTURY: Cost = 24;
/// Hardly anyone is older, so an earlier year was most likely misheard.
const OLDEST: i32 = 122;
const TOO_OLD: Cost = 40;

/// A day, a month and a year, of which some may be unsaid.
#[derive(Clone, Copy, Default)]
struct PartialDate {
    year: Option<Year>,
    month: Option<u32>,
    day: Option<u32>,
    cost: Cost,
}

impl PartialDate {
    fn costing(self, cost: Cost) -> Self {
        Self { cost: self.cost + cost, ..self }
    }

    fn supplies(self, missing: Missing) -> bool {
        if missing == Missing::Year { self.year.is_some() } else { self.day.is_some() }
    }
}

/// The parts of each guess are its year, month and day.
pub(super) fn guesses(
    reader: &FormatReader,
    reply: &Utterance,
    span: TokenSpan,
    missing: Option<Missing>,
) -> Vec<Guess> {
    let calendar = reader.field.calendar(reader.caller);
    let mut guesses = Vec::new();
    for path in search::paths(&reader.words().date_parts(reply, span.clone()), span.clone()) {
        for said in readings(&path.symbols, calendar.month_first) {
            let is_off_topic = missing.is_some_and(|missing| !said.supplies(missing));
            // Two digits on their own may be an age.
            let is_lone = matches!(said, PartialDate { year: Some(Year::TwoDigits(_)), month: None, .. });
            if is_lone && missing != Some(Missing::Year) {
                continue;
            }
            let cost = path.cost + said.cost + if is_off_topic { REGROUPED } else { 0 };
            guesses.extend(dated(PartialDate { cost, ..said }, calendar.today, reader.is_birth_date()));
        }
    }
    let from_today = counted_from_today(reader, reply, span).filter(|&date| date <= calendar.today);
    guesses.extend(from_today.map(|date| Guess::new(parts(date), REGROUPED)));
    guesses
}

pub(super) fn parts(date: NaiveDate) -> Vec<String> {
    vec![format!("{:04}", date.year()), format!("{:02}", date.month()), format!("{:02}", date.day())]
}

/// What to ask for, given a year, a month and a day of which some are empty.
pub(super) fn missing(parts: &[String]) -> Option<Missing> {
    let [year, month, day] = parts else { return None };
    match (year.is_empty(), month.is_empty(), day.is_empty()) {
        (true, false, false) => Some(Missing::Year),
        (_, false, true) => Some(Missing::Day),
        (false, true, true) => Some(Missing::DayAndMonth),
        _ => None,
    }
}

/// "Yesterday", "the 3rd of May last year": a newborn's birth date.
fn counted_from_today(reader: &FormatReader, reply: &Utterance, span: TokenSpan) -> Option<NaiveDate> {
    let found = reply.language().quantities(reply, Wanted { asks_for_day: true, ..Wanted::default() });
    let Meaning::Day(day) = only(found).filter(|found| span.contains(&found.span.start))?.meaning else { return None };
    let has_year = matches!(day.base, DayBase::Today | DayBase::Date { year: Year::Relative(_), .. });
    has_year.then(|| reader.field.calendar(reader.caller).resolve(day).ok()).flatten()
}

/// The guesses for each year that may be meant.
fn dated(said: PartialDate, today: NaiveDate, is_past: bool) -> Vec<Guess> {
    let date_in = |year: i32| NaiveDate::from_ymd_opt(year, said.month.unwrap_or(1), said.day.unwrap_or(1));
    let is_possible = |year: &i32| date_in(*year).is_some_and(|date| date <= today || !is_past);
    let guess = |year: Option<i32>, cost: Cost| {
        let is_too_old = year.is_some_and(|year| today.year() - year > OLDEST);
        let written = |number: Option<u32>| number.map(|number| format!("{number:02}")).unwrap_or_default();
        let parts = vec![year.map(|year| year.to_string()).unwrap_or_default(), written(said.month), written(said.day)];
        Guess::new(parts, said.cost + cost + if is_too_old { TOO_OLD } else { 0 })
    };
    match said.year {
        Some(Year::Full(year)) => Some(year).filter(is_possible).map(|year| guess(Some(year), 0)).into_iter().collect(),
        Some(Year::TwoDigits(year)) => {
            let years = (0..2).map(|centuries| (today.year() / 100 - centuries) * 100 + year).filter(is_possible);
            years.zip([0, OTHER_CENTURY]).map(|(year, cost)| guess(Some(year), cost)).collect()
        }
        // Any leap year will do to see that the day exists.
        _ => date_in(2000).map(|_| guess(None, 0)).into_iter().collect(),
    }
}

fn readings(parts: &[DatePart], month_first: bool) -> Vec<PartialDate> {
    let named = parts.iter().enumerate().find_map(|(at, part)| match part {
        DatePart::Month(month) => Some((at, *month)),
        _ => None,
    });
    match named {
        Some((at, month)) => {
            let (before, after) = (parts.get(..at).unwrap_or_default(), parts.get(at + 1..).unwrap_or_default());
            around_month(before, after).into_iter().map(|said| PartialDate { month: Some(month), ..said }).collect()
        }
        None => in_numbers(parts, month_first),
    }
}

/// The day and the year, on either side of a month's name.
fn around_month(before: &[DatePart], after: &[DatePart]) -> Vec<PartialDate> {
    let said = |day: &[DatePart], year: &[DatePart]| {
        let (day, year) = (unless_empty(day, small_number)?, unless_empty(year, year_of)?);
        Some(PartialDate { day: day.0, year: year.0, month: None, cost: day.1 + year.1 })
    };
    if !before.is_empty() {
        let year_first = said(after, before).filter(|said| matches!(said.year, Some(Year::Full(_))));
        return said(before, after).into_iter().chain(year_first).collect();
    }
    let cuts = (0..=2).rev().filter_map(|cut| after.split_at_checked(cut));
    cuts.filter_map(|(day, year)| said(day, year)).collect()
}

fn unless_empty<T>(parts: &[DatePart], read: fn(&[DatePart]) -> Option<(T, Cost)>) -> Option<(Option<T>, Cost)> {
    if parts.is_empty() { Some((None, 0)) } else { read(parts).map(|(value, cost)| (Some(value), cost)) }
}

/// The digits of these parts, and how many of the parts are ordinals.
fn joined(parts: &[DatePart]) -> Option<(String, Cost)> {
    let (mut digits, mut ordinals) = (String::new(), 0);
    for part in parts {
        match part {
            DatePart::Digits(group) => digits.push_str(group),
            DatePart::Ordinal(number) => (digits, ordinals) = (format!("{digits}{number}"), ordinals + 1),
            DatePart::Month(_) => return None,
        }
    }
    Some((digits, ordinals))
}

/// A day or a month: "7", "7th", "oh 7", "2 7".
fn small_number(parts: &[DatePart]) -> Option<(u32, Cost)> {
    let (digits, _) = joined(parts).filter(|(digits, _)| digits.len() <= 2)?;
    let is_regrouped = parts.len() > 1 && !digits.starts_with('0');
    Some((digits.parse().ok().filter(|number| (1..=31).contains(number))?, if is_regrouped { REGROUPED } else { 0 }))
}

/// "1984", "19 84", "1 9 8 4", "84", "oh 5".
fn year_of(parts: &[DatePart]) -> Option<(Year, Cost)> {
    let (digits, ordinals) = joined(parts)?;
    let year = digits.parse().ok()?;
    let cost = 2 * REGROUPED * ordinals;
    match digits.len() {
        4 if (1800..2200).contains(&year) => Some((Year::Full(year), cost)),
        2 if parts.len() == 1 || digits.starts_with('0') => Some((Year::TwoDigits(year), cost)),
        2 => Some((Year::TwoDigits(year), cost + REGROUPED)),
        _ => None,
    }
}

/// A date with no month's name: "27th of the 9th 68", "0707 2016", "22081 980".
fn in_numbers(parts: &[DatePart], month_first: bool) -> Vec<PartialDate> {
    let Some((digits, _)) = joined(parts).filter(|(digits, _)| (1..=8).contains(&digits.len())) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    found.extend(year_of(parts).map(|(year, cost)| PartialDate { year: Some(year), cost, ..PartialDate::default() }));
    found.extend(small_number(parts).map(|(day, cost)| PartialDate { day: Some(day), cost, ..PartialDate::default() }));
    for (first, second) in [(2, 2), (2, 1), (1, 2), (1, 1)] {
        // Groups are often run together, but then each has its two digits.
        let cut_cost = if (first, second) == (2, 2) { 0 } else { REGROUPED + REGROUPED / 2 };
        let is_cut = |cost: Cost| cost > 0 && digits.len() <= 4;
        if let Some(([first, second, year], cost)) = cut(parts, first, second, cut_cost).filter(|cut| !is_cut(cut.1)) {
            found.extend(day_and_month(&first, &second, &year, month_first).map(|said| said.costing(cost)));
        }
        if let Some(([year, month, day], cost)) = cut(parts, 4, second, REGROUPED).filter(|_| first == 2) {
            let said = day_and_month(&month, &day, &year, true).filter(|said| said.month == small(&month));
            found.extend(said.map(|said| said.costing(cost / 4)));
        }
    }
    found
}

fn small(parts: &[DatePart]) -> Option<u32> {
    small_number(parts).map(|(number, _)| number)
}

/// The locale's order is taken unless only the other one makes a date, or ordinals say that the day is first.
fn day_and_month(first: &[DatePart], second: &[DatePart], year: &[DatePart], month_first: bool) -> Option<PartialDate> {
    let is_ordinal = |parts: &[DatePart]| matches!(parts, [DatePart::Ordinal(_)]);
    let month_first = month_first && !is_ordinal(first);
    let ((first, first_cost), (second, second_cost)) = (small_number(first)?, small_number(second)?);
    let (year, year_cost) = unless_empty(year, year_of)?;
    let (month, day) = if month_first { (first, second) } else { (second, first) };
    let (month, day, order_cost) = if month > 12 { (day, month, REGROUPED / 2) } else { (month, day, 0) };
    Some(PartialDate {
        year,
        month: Some(month),
        day: Some(day),
        cost: first_cost + second_cost + year_cost + order_cost,
    })
}

/// Cuts the parts after so many digits, and after so many more. Each cut inside a group adds `inside` to the cost.
fn cut(parts: &[DatePart], first: usize, second: usize, inside: Cost) -> Option<([Vec<DatePart>; 3], Cost)> {
    let mut rest: Vec<DatePart> = parts.iter().rev().cloned().collect();
    let mut cost = 0;
    let mut take = |mut length: usize| {
        let mut taken = Vec::new();
        while length > 0 {
            let part = rest.pop()?;
            let (digits, ordinals) = joined(std::slice::from_ref(&part))?;
            if let Some((head, tail)) = digits.split_at_checked(length).filter(|(_, tail)| !tail.is_empty()) {
                rest.push(DatePart::Digits((ordinals == 0).then(|| tail.to_owned())?));
                taken.push(DatePart::Digits(head.to_owned()));
                cost += inside;
                break;
            }
            length -= digits.len();
            taken.push(part);
        }
        Some(taken)
    };
    let (first, second) = (take(first)?, take(second)?);
    rest.reverse();
    Some(([first, second, rest], cost))
}
