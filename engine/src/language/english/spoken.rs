//! Values as a person says them.

use chrono::{Datelike, Month, NaiveTime, Timelike};

use super::wording::{ordinal, word};
use crate::language::interface::{Spoken, Wording};
use crate::language::shared::wording::list;
use crate::value::Decimal;

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub(super) fn say(spoken: Spoken) -> String {
    match spoken {
        Spoken::Day { day, with_weekday, with_year } => {
            let weekday = with_weekday.then(|| say(Spoken::Weekday { day: day.weekday(), is_short: false }));
            let date = format!("the {} of {}", ordinal(day.day().into()), say(Spoken::Month(day.month())));
            let parts = [weekday, Some(date), with_year.then(|| day.year().to_string())];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
        Spoken::Time(time) => time_of_day(time),
        Spoken::DayAtTime(day, time) => format!("{day} at {time}"),
        Spoken::Money { is_negative, whole, cents, currency } => {
            format!("{}{}", if is_negative { "minus " } else { "" }, money(whole, cents, currency))
        }
        Spoken::Symbol(symbol) => symbol_name(symbol).map_or_else(|| symbol.to_string(), str::to_owned),
        Spoken::Spelled(text, spelling) => format!("{text}, spelled {spelling}"),
        Spoken::All(items) => list(items, "and"),
        Spoken::Either(items) => list(items, "or"),
        Spoken::Range { low: Some(low), high: Some(high) } => format!("{low} to {high}"),
        Spoken::Range { low: Some(low), high: None } => format!("from {low}"),
        Spoken::Range { low: None, high } => high.map(|high| format!("up to {high}")).unwrap_or_default(),
        Spoken::Month(month) => Month::try_from(month as u8).map_or("", |month| month.name()).to_owned(),
        Spoken::Weekday { day, is_short: true } => day.to_string(),
        Spoken::Weekday { day, is_short: false } => {
            WEEKDAYS.get(day.num_days_from_monday() as usize).copied().unwrap_or_default().to_owned()
        }
        Spoken::HalfOfDay { is_afternoon } => if is_afternoon { "pm" } else { "am" }.to_owned(),
    }
}

fn time_of_day(time: NaiveTime) -> String {
    let (is_afternoon, hour) = time.hour12();
    let half = say(Spoken::HalfOfDay { is_afternoon });
    match (time.hour(), time.minute()) {
        // People disagree about which of these is "12 am".
        (0, 0) => "midnight".to_owned(),
        (12, 0) => "12 noon".to_owned(),
        (_, 0) => format!("{hour} {half}"),
        (_, minute) => format!("{hour}:{minute:02} {half}"),
    }
}

fn money(whole: u64, cents: u8, currency: &str) -> String {
    let grouped = |number, decimals| word(Wording::Grouped { number, decimals });
    let count = |number: u64, [one, many]: [&str; 2]| {
        format!("{} {}", grouped(i128::from(number).into(), 0), if number == 1 { one } else { many })
    };
    let (unit, hundredth) = match currency {
        "USD" | "CAD" | "AUD" | "NZD" | "SGD" | "HKD" => (["dollar", "dollars"], ["cent", "cents"]),
        "GBP" => (["pound", "pounds"], ["penny", "pence"]),
        "EUR" => (["euro", "euros"], ["cent", "cents"]),
        "INR" => (["rupee", "rupees"], ["paisa", "paise"]),
        "MXN" => (["peso", "pesos"], ["centavo", "centavos"]),
        "ZAR" => (["rand", "rand"], ["cent", "cents"]),
        other => {
            let amount =
                grouped(Decimal::new(i128::from(whole) * 100 + i128::from(cents), -2), if cents == 0 { 0 } else { 2 });
            return format!("{amount} {}", if other == "JPY" { "yen" } else { other }).trim_end().to_owned();
        }
    };
    match (whole, cents) {
        (_, 0) => count(whole, unit),
        (0, _) => count(cents.into(), hundredth),
        // "12 dollars 5" could be heard as 12.50.
        (_, ..10) => format!("{} and {}", count(whole, unit), count(cents.into(), hundredth)),
        _ => format!("{} {cents}", count(whole, unit)),
    }
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '@' => "at",
        '.' => "dot",
        '-' => "dash",
        '_' => "underscore",
        '+' => "plus",
        '/' => "slash",
        '#' => "hash",
        '*' => "star",
        '\'' | '’' => "apostrophe",
        _ => return None,
    })
}
