//! Values and phrases as a person says them.

use chrono::{Datelike, NaiveTime, Timelike};

use super::lexicon::MONTHS;
use crate::language::interface::{Phrase, RepairKind, Spoken, Wording};
use crate::language::shared::wording::{in_thousands, labelled, list};

const WEEKDAYS: [&str; 7] = ["lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"];

pub(super) fn word(wording: Wording, decimal_mark: char) -> String {
    match wording {
        Wording::YesOrNo(yes) => if yes { "sí" } else { "no" }.into(),
        Wording::Ordinal(number) => format!("{number}.º"),
        Wording::Grouped { number, decimals } => in_thousands(&format!("{number:.decimals$}"), decimal_mark),
        Wording::ShortMonth(number) => month(number).chars().take(3).collect(),
        Wording::Spoken(spoken) => say(spoken, decimal_mark),
        Wording::Fields(labels) => labels.join(", "),
        Wording::Values(values) => labelled(values),
        Wording::ToolAction(tool) => format!(" con {}", tool.replace('_', " ")),
        Wording::ToolDetails([]) => String::new(),
        Wording::ToolDetails(arguments) => format!(" ({})", labelled(arguments)),
        Wording::Reply(phrase) => reply(phrase),
    }
}

fn reply(phrase: Phrase) -> String {
    match phrase {
        Phrase::Yes => "sí".into(),
        Phrase::No => "no".into(),
        Phrase::Nothing => "ninguno".into(),
        Phrase::Request(kind) => match RepairKind::named(kind) {
            Some(RepairKind::Repeat) => "repita eso",
            Some(RepairKind::Wait) => "un momento",
            Some(RepairKind::Help) => "ayuda",
            Some(RepairKind::Back) => "volver atrás",
            Some(RepairKind::Person) => "operadora",
            Some(RepairKind::Stop) | None => "adiós",
        }
        .into(),
        Phrase::Between(low, high) => format!("desde {low} hasta {high}"),
        Phrase::AtLeast(low) => format!("al menos {low}"),
        Phrase::AtMost(high) => format!("como máximo {high}"),
        Phrase::Stated { label, value } => format!("mi {label} es {value}"),
        Phrase::Correction(value) => format!("mejor {value}"),
    }
}

fn month(number: u32) -> &'static str {
    MONTHS.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default()
}

/// A day has no article and a time has its own, so that a flow can say "el {{dia}} a {{hora}}".
fn say(spoken: Spoken, decimal_mark: char) -> String {
    match spoken {
        Spoken::Day { day, with_weekday, with_year } => {
            let weekday = if with_weekday {
                say(Spoken::Weekday { day: day.weekday(), is_short: false }, decimal_mark) + " "
            } else {
                String::new()
            };
            let number = if day.day() == 1 { "primero".to_owned() } else { day.day().to_string() };
            let year = if with_year { format!(" de {}", day.year()) } else { String::new() };
            format!("{weekday}{number} de {}{year}", month(day.month()))
        }
        Spoken::Time(time) => time_of_day(time),
        Spoken::DayAtTime(day, time) => format!("{day} a {time}"),
        Spoken::Money { is_negative, whole, cents, currency } => {
            [if is_negative { "menos " } else { "" }, &money(whole, cents, currency, decimal_mark)].concat()
        }
        Spoken::Symbol(symbol) => symbol_name(symbol).map_or_else(|| symbol.into(), String::from),
        Spoken::Spelled(text, spelling) => format!("{text}, que se escribe {spelling}"),
        Spoken::All(items) => list(
            items,
            if last_starts_with(items, &["i", "í", "hi"]) && !last_starts_with(items, &["hie", "hia"]) {
                "e"
            } else {
                "y"
            },
        ),
        Spoken::Either(items) => list(items, if last_starts_with(items, &["o", "ó", "ho", "8"]) { "u" } else { "o" }),
        Spoken::Range { low: Some(low), high: Some(high) } => format!("de {low} a {high}"),
        Spoken::Range { low: Some(low), high: None } => format!("desde {low}"),
        Spoken::Range { low: None, high } => high.map(|high| format!("hasta {high}")).unwrap_or_default(),
        Spoken::Month(number) => month(number).into(),
        Spoken::Weekday { day, is_short } => {
            let name = WEEKDAYS.get(day.num_days_from_monday() as usize).copied().unwrap_or_default();
            name.chars().take(if is_short { 3 } else { name.len() }).collect()
        }
        Spoken::HalfOfDay { is_afternoon } => if is_afternoon { "p. m." } else { "a. m." }.into(),
    }
}

/// "Y" and "o" change before their own sound: "Ana e Inés", "siete u ocho".
fn last_starts_with(items: &[String], openings: &[&str]) -> bool {
    items
        .last()
        .map(|last| last.to_lowercase())
        .is_some_and(|last| openings.iter().any(|opening| last.starts_with(opening)))
}

fn time_of_day(time: NaiveTime) -> String {
    let hour = match time.hour12().1 {
        1 => "la una".to_owned(),
        hour => format!("las {hour}"),
    };
    let minutes = match time.minute() {
        0 => String::new(),
        15 => " y cuarto".to_owned(),
        30 => " y media".to_owned(),
        minutes => format!(" y {minutes}"),
    };
    let part = match time.hour() {
        1..=5 => "de la madrugada",
        6..=11 => "de la mañana",
        12 => "del mediodía",
        13..=19 => "de la tarde",
        _ => "de la noche",
    };
    format!("{hour}{minutes} {part}")
}

fn money(whole: u64, cents: u8, currency: &str, decimal_mark: char) -> String {
    let (unit, hundredth) = match currency {
        "USD" | "CAD" | "AUD" | "NZD" | "SGD" | "HKD" => (["un dólar", "dólares"], ["un centavo", "centavos"]),
        "EUR" => (["un euro", "euros"], ["un céntimo", "céntimos"]),
        "MXN" | "ARS" | "CLP" | "COP" | "DOP" | "UYU" => (["un peso", "pesos"], ["un centavo", "centavos"]),
        "GBP" => (["una libra", "libras"], ["un penique", "peniques"]),
        other => {
            let digits = if cents == 0 { whole.to_string() } else { format!("{whole}.{cents:02}") };
            return format!("{} {other}", in_thousands(&digits, decimal_mark)).trim_end().to_owned();
        }
    };
    // Plain digits, since a voice of another region would misread a mark between thousands.
    let count = |number: u64, [one, many]: [&str; 2]| match number {
        1 => one.to_owned(),
        _ if number > 0 && number.is_multiple_of(1_000_000) => format!("{number} de {many}"),
        _ => format!("{number} {many}"),
    };
    match (whole, cents) {
        (_, 0) => count(whole, unit),
        (0, _) => count(cents.into(), hundredth),
        _ => format!("{} con {}", count(whole, unit), count(cents.into(), hundredth)),
    }
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    let names = [
        ('@', "arroba"),
        ('.', "punto"),
        ('-', "guion"),
        ('_', "guion bajo"),
        ('+', "más"),
        ('/', "barra"),
        ('#', "numeral"),
        ('*', "asterisco"),
        ('\'', "apóstrofo"),
        ('’', "apóstrofo"),
    ];
    names.into_iter().find(|&(named, _)| named == symbol).map(|(_, name)| name)
}
