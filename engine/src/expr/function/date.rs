//! Functions on dates.

use chrono::{Datelike, NaiveDateTime, SecondsFormat, TimeDelta, Timelike};
use jiff::tz::{TimeZone, TimeZoneDatabase};

use super::Call;
use crate::expr::eval::{EvalFailure, EvalResult};
use crate::language::{Language, Spoken, Wording};
use crate::time::{Moment, Timestamp};

/// The tokens that count within a word too, as in `DDTHH`. Longer ones come first.
const PADDED_TOKENS: [&str; 8] = ["YYYY", "MMMM", "MMM", "MM", "DD", "HH", "mm", "ss"];
const ZONE_COST: usize = 2_000;

pub(super) fn now(call: &mut Call) -> EvalResult {
    Ok(call.evaluator.scope.now().0.to_utc().to_rfc3339_opts(SecondsFormat::Millis, true).into())
}

pub(super) fn format_date(call: &mut Call) -> EvalResult {
    let (date, format, zone) = (call.text(0)?, call.text(1)?, call.text(2)?);
    if date.trim().is_empty() {
        return Ok("".into());
    }
    call.evaluator.spend(if zone.is_empty() { 0 } else { ZONE_COST })?;
    let zone = zone_named(&zone).ok_or(EvalFailure::new("FORMAT_DATE needs an IANA time zone, such as Europe/Oslo"))?;
    let moment = Moment::parse(&date, Timestamp::default());
    let mut moment = moment.ok_or(EvalFailure::new("FORMAT_DATE needs an ISO date, time, or date and time"))?;
    if let Some(utc) = moment.day.zip(moment.time).map(|(day, time)| day.and_time(time)) {
        let local = utc.checked_add_signed(zone_offset(&zone, utc).unwrap_or_default()).unwrap_or(utc);
        moment = Moment { day: Some(local.date()), time: Some(local.time()) };
    }
    call.evaluator.spend(format.len())?;
    Ok(fill_tokens(&format, moment, call.evaluator.scope.language())?.into())
}

/// From the bundled database, so that every host gives the same answer. No name at all is UTC.
pub(in crate::expr) fn zone_named(name: &str) -> Option<TimeZone> {
    if name.is_empty() { Some(TimeZone::UTC) } else { TimeZoneDatabase::bundled().get(name.trim()).ok() }
}

fn zone_offset(zone: &TimeZone, utc: NaiveDateTime) -> Option<TimeDelta> {
    let instant = jiff::Timestamp::from_second(utc.and_utc().timestamp()).ok()?;
    Some(TimeDelta::seconds(zone.to_offset(instant).seconds().into()))
}

/// Short tokens count only as whole words, so that the `a` and `h` of "at the" stay as they are.
fn fill_tokens(format: &str, moment: Moment, language: &dyn Language) -> EvalResult<String> {
    let words = || format.split(|mark: char| !mark.is_alphabetic());
    let has_12_hours = words().any(|word| matches!(word.trim_end_matches(['a', 'A']), "h" | "hh"));
    let is_token = |word: &str| match word {
        "a" | "A" => has_12_hours,
        _ => matches!(word, "YY" | "M" | "D" | "Do" | "ddd" | "dddd" | "H" | "h" | "hh"),
    };
    let mut filled = String::new();
    for piece in format.split_inclusive(|mark: char| !mark.is_alphabetic()) {
        let word = piece.trim_end_matches(|mark: char| !mark.is_alphabetic());
        let clock_part =
            word.strip_suffix(['a', 'A']).filter(|part| has_12_hours && matches!(*part, "h" | "hh" | "mm"));
        let (first, second) = word.split_at(clock_part.map_or(word.len(), str::len));
        let mut rest = piece;
        while let Some(next) = rest.chars().next() {
            let whole = if rest.len() == piece.len() { first } else { second };
            let padded = || PADDED_TOKENS.into_iter().find(|token| rest.starts_with(token));
            let token = Some(whole).filter(|whole| is_token(whole) && rest.starts_with(whole)).or_else(padded);
            match token {
                Some(token) => filled.push_str(&token_text(token, moment, language)?),
                None => filled.push(next),
            }
            rest = rest.split_at(token.map_or(next.len_utf8(), str::len)).1;
        }
    }
    Ok(filled)
}

fn token_text(token: &str, moment: Moment, language: &dyn Language) -> EvalResult<String> {
    let say = |spoken| language.word(Wording::Spoken(spoken));
    let day = || moment.day.ok_or(EvalFailure::new("FORMAT_DATE was given a time, and its format needs a date"));
    let time = moment.time.unwrap_or_default();
    let (is_afternoon, hour_of_12) = time.hour12();
    let padded = |number: u32| format!("{number:0width$}", width = token.len());
    Ok(match token {
        "YYYY" => format!("{:04}", day()?.year()),
        "YY" => padded(day()?.year().unsigned_abs() % 100),
        "MMMM" => say(Spoken::Month(day()?.month())),
        "MMM" => language.word(Wording::ShortMonth(day()?.month())),
        "MM" | "M" => padded(day()?.month()),
        "DD" | "D" => padded(day()?.day()),
        "Do" => language.word(Wording::Ordinal(day()?.day().into())),
        "dddd" | "ddd" => say(Spoken::Weekday { day: day()?.weekday(), is_short: token == "ddd" }),
        "HH" | "H" => padded(time.hour()),
        "hh" | "h" => padded(hour_of_12),
        "mm" => padded(time.minute()),
        "ss" => padded(time.second()),
        "A" => say(Spoken::HalfOfDay { is_afternoon }).to_uppercase(),
        _ => say(Spoken::HalfOfDay { is_afternoon }),
    })
}
