//! Functions on dates.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta};
use jiff::tz::TimeZoneDatabase;

use super::Call;
use crate::expr::eval::{Failure, Outcome};
use crate::language::{Language, Wording};

/// Each numeric token with its strftime code.
const TOKENS: [(&str, &str); 6] =
    [("YYYY", "%Y"), ("MM", "%m"), ("DD", "%d"), ("HH", "%H"), ("mm", "%M"), ("ss", "%S")];
const DATE_TIME_FORMS: [&str; 2] = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"];
const ZONE_COST: usize = 2_000;

pub(super) fn now(call: &mut Call) -> Outcome {
    Ok(call.evaluator.scope.now().0.to_utc().to_rfc3339_opts(SecondsFormat::Millis, true).into())
}

pub(super) fn format_date(call: &mut Call) -> Outcome {
    let (date, format, zone) = (call.text(0)?, call.text(1)?, call.text(2)?);
    if date.trim().is_empty() {
        return Ok("".into());
    }
    call.evaluator.spend(if zone.is_empty() { 0 } else { ZONE_COST })?;
    let local = wall_clock(date.trim(), &zone).ok_or(Failure::new("FORMAT_DATE needs an ISO date or date and time"))?;
    Ok(fill_tokens(&format, local, call.evaluator.scope.language()).into())
}

fn wall_clock(text: &str, zone: &str) -> Option<NaiveDateTime> {
    let text = text.to_uppercase().replacen(' ', "T", 1);
    // chrono would also take `10-03-26`, as the year 10.
    if text.find('-') != Some("YYYY".len()) {
        return None;
    }
    if let Ok(date) = text.parse::<NaiveDate>() {
        return Some(date.and_time(NaiveTime::MIN));
    }
    let utc = DATE_TIME_FORMS.into_iter().find_map(|form| {
        let with_offset = DateTime::parse_from_str(&text, &format!("{form}%#z")).map(|instant| instant.naive_utc());
        with_offset.or_else(|_| NaiveDateTime::parse_from_str(&text, form)).ok()
    })?;
    utc.checked_add_signed(zone_offset(zone, utc).unwrap_or_default())
}

/// From the bundled database, so that every host gives the same answer.
fn zone_offset(name: &str, utc: NaiveDateTime) -> Option<TimeDelta> {
    let zone = TimeZoneDatabase::bundled().get(name).ok()?;
    let instant = jiff::Timestamp::from_second(utc.and_utc().timestamp()).ok()?;
    Some(TimeDelta::seconds(zone.to_offset(instant).seconds().into()))
}

fn fill_tokens(format: &str, time: NaiveDateTime, language: &dyn Language) -> String {
    let mut filled = String::new();
    let mut rest = format.chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix("MMM") {
            filled.push_str(&language.word(Wording::ShortMonth(time.month())));
            rest = after.chars();
        } else if let Some((after, code)) =
            TOKENS.iter().find_map(|(token, code)| Some((rest.as_str().strip_prefix(token)?, code)))
        {
            filled.push_str(&time.format(code).to_string());
            rest = after.chars();
        } else if let Some(other) = rest.next() {
            filled.push(other);
        } else {
            return filled;
        }
    }
}
