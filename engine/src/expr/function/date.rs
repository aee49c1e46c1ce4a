//! The clock, and arithmetic on dates. An instant counts as what the wall clock shows in the conversation's zone.

use chrono::{Datelike, NaiveDate, SecondsFormat, TimeDelta};

use super::FunctionCall;
use crate::expr::eval::{EvalFailure, EvalResult};
use crate::time::{Moment, Timestamp, Zone};
use crate::value::Value;

/// What `WEEKDAY` gives. They are part of the flow's syntax, whatever its users speak.
pub(in crate::expr) const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
pub(super) const ZONE_HELP: &str = "a time zone must be an IANA name, such as Europe/Oslo";

pub(super) fn now(call: &mut FunctionCall) -> EvalResult {
    Ok(call.evaluator.scope.now().0.to_utc().to_rfc3339_opts(SecondsFormat::Millis, true).into())
}

/// The zone that an argument names. None if it is left out or blank.
pub(super) fn zone_at(call: &mut FunctionCall, at: usize) -> EvalResult<Option<Zone>> {
    let name = call.text(at)?;
    (!name.is_empty()).then(|| Zone::named(&name).ok_or(EvalFailure::new(ZONE_HELP))).transpose()
}

fn local_now(call: &mut FunctionCall) -> EvalResult<Timestamp> {
    let now = call.evaluator.scope.now();
    Ok(zone_at(call, 0)?.map_or(now, |zone| now.in_zone(zone)))
}

pub(super) fn today(call: &mut FunctionCall) -> EvalResult {
    Ok(local_now(call)?.0.date_naive().to_string().into())
}

pub(super) fn local_time(call: &mut FunctionCall) -> EvalResult {
    Ok(local_now(call)?.0.format("%H:%M").to_string().into())
}

/// An argument that must hold a day. An unset one is an error, lest a missing birth date count as an age of 0.
fn dated(call: &mut FunctionCall, at: usize) -> EvalResult<(NaiveDate, Moment)> {
    let moment = Moment::parse(&call.text(at)?, call.evaluator.scope.now());
    let dated = moment.and_then(|moment| Some((moment.day?, moment)));
    dated.ok_or(EvalFailure::new("this function needs an ISO date, or a date and time"))
}

pub(super) fn weekday(call: &mut FunctionCall) -> EvalResult {
    let day = if call.argument_count() == 0 { local_now(call)?.0.date_naive() } else { dated(call, 0)?.0 };
    Ok(WEEKDAYS.get(day.weekday().num_days_from_monday() as usize).copied().into())
}

/// The time of day stays as it is, also when the clocks change in between.
pub(super) fn add_days(call: &mut FunctionCall) -> EvalResult {
    let ((day, moment), days) = (dated(call, 0)?, call.number(1)?.to_float());
    let delta = TimeDelta::try_days(days as i64).filter(|_| days.fract() == 0.0);
    let day = delta.and_then(|delta| day.checked_add_signed(delta)).filter(|day| (0..=9999).contains(&day.year()));
    let day =
        day.ok_or(EvalFailure::new("ADD_DAYS needs a whole number of days, and a result before the year 10000"))?;
    Ok(moment.time.map_or_else(|| day.to_string(), |time| format!("{day}T{}", time.format("%H:%M:%S"))).into())
}

pub(super) fn days_between(call: &mut FunctionCall) -> EvalResult {
    let (from, to) = (dated(call, 0)?.0, dated(call, 1)?.0);
    Ok(Value::from((to - from).num_days() as f64))
}

/// Whole years, as an age is counted.
pub(super) fn years_between(call: &mut FunctionCall) -> EvalResult {
    let (from, to) = (dated(call, 0)?.0, dated(call, 1)?.0);
    let years = |from, to: NaiveDate| i64::from(to.years_since(from).unwrap_or(0));
    Ok(Value::from((years(from, to) - years(to, from)) as f64))
}
