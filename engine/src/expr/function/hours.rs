//! Opening hours. They are times on the wall clock of their zone, so they follow daylight saving.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Weekday};

use super::FunctionCall;
use super::date::ZONE_HELP;
use crate::expr::eval::{EvalFailure, EvalResult};
use crate::time::{Moment, Zone};
use crate::value::Value;

const DAY: i64 = 24 * 60;
/// `NEXT_OPEN` looks this many days ahead.
const DAYS_SEARCHED: usize = 370;
const COST_PER_BYTE: usize = 8;
/// A day of every year is read as a day of this one, which has a 29 February.
const LEAP_YEAR: i32 = 2000;

const NOT_HOURS: &str = "opening hours are an object, such as {zone: \"Europe/Oslo\", mon_fri: \"08:00-17:00\"}";
pub(in crate::expr) const NO_ZONE: &str = "opening hours need a `zone`, since the user may be in another";
const UNKNOWN_KEY: &str =
    "opening hours take `zone`, `holidays`, and days such as `sat`, `mon_fri`, `daily`, \"12-24\" or \"2031-12-24\"";
const NOT_A_PERIOD: &str = "a day's hours are written \"08:00-12:00, 13:00-17:00\", or \"closed\"";
const NOT_A_HOLIDAY: &str = "`holidays` is a list of days such as \"2031-04-14\", or \"12-25\" for every year";

pub(in crate::expr) struct Hours {
    zone: Option<Zone>,
    /// The narrowest first. A period is in minutes from the start of its day, and may run into the next.
    rules: Vec<(Days, Vec<Range<i64>>)>,
}

#[derive(Clone, Copy)]
enum Days {
    Date(NaiveDate),
    Yearly(NaiveDate),
    /// The first and the last.
    Weekly(Weekday, Weekday),
}

impl Days {
    fn parse(key: &str) -> Option<Self> {
        let key = key.trim();
        let date = |text: &str| Moment::parse(text, Default::default()).filter(|it| it.time.is_none())?.day;
        if key.starts_with(|first: char| first.is_ascii_digit()) {
            return date(key).map(Self::Date).or_else(|| date(&format!("{LEAP_YEAR}-{key}")).map(Self::Yearly));
        }
        if key == "daily" {
            return Some(Self::Weekly(Weekday::Mon, Weekday::Sun));
        }
        let (first, last) = key.split_once(['_', '-']).unwrap_or((key, key));
        Some(Self::Weekly(first.trim().parse().ok()?, last.trim().parse().ok()?))
    }

    fn breadth(self) -> u32 {
        match self {
            Self::Date(_) => 0,
            Self::Yearly(_) => 1,
            Self::Weekly(first, last) => 2 + last.days_since(first),
        }
    }

    fn hold(self, day: NaiveDate) -> bool {
        match self {
            Self::Date(date) => date == day,
            Self::Yearly(date) => (date.month(), date.day()) == (day.month(), day.day()),
            Self::Weekly(first, last) => day.weekday().days_since(first) <= last.days_since(first),
        }
    }
}

impl Hours {
    pub(in crate::expr) fn parse(hours: &Value) -> Result<Self, &'static str> {
        let (mut zone, mut rules) = (None, Vec::new());
        for (key, value) in hours.as_object().ok_or(NOT_HOURS)? {
            match &**key {
                "zone" => zone = Some(value.as_text().and_then(Zone::named).ok_or(ZONE_HELP)?),
                "holidays" => {
                    for day in items(value) {
                        rules.push((day.as_text().and_then(Days::parse).ok_or(NOT_A_HOLIDAY)?, Vec::new()));
                    }
                }
                _ => rules.push((Days::parse(key).ok_or(UNKNOWN_KEY)?, periods(value).ok_or(NOT_A_PERIOD)?)),
            }
        }
        rules.sort_by_key(|(days, periods)| (days.breadth(), !periods.is_empty()));
        Ok(Self { zone, rules })
    }

    /// The first open moment from `at` on, within so many days.
    fn next_open(&self, at: NaiveDateTime, days: usize) -> Option<NaiveDateTime> {
        // Last night's hours may still be running.
        let mut days = at.date().pred_opt()?.iter_days().take(days + 1);
        days.find_map(|day| {
            let (_, periods) = self.rules.iter().find(|(days, _)| days.hold(day))?;
            let after = |minutes| day.and_time(NaiveTime::MIN).checked_add_signed(TimeDelta::minutes(minutes));
            let unfinished = periods.iter().filter(|period| after(period.end).is_some_and(|end| at < end));
            Some(after(unfinished.map(|period| period.start).min()?)?.max(at))
        })
    }
}

fn items(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { value.as_list().unwrap_or(std::slice::from_ref(value)) }
}

fn periods(value: &Value) -> Option<Vec<Range<i64>>> {
    let texts: Vec<&str> = items(value).iter().map(Value::as_text).collect::<Option<_>>()?;
    let minutes = |time: &str| match time.trim() {
        "24:00" => Some(DAY),
        time => NaiveTime::parse_from_str(time, "%H:%M").ok().map(|it| i64::from(it.hour() * 60 + it.minute())),
    };
    let period = |text: &str| {
        let (from, to) = text.split_once(['-', '–'])?;
        let (from, to) = (minutes(from).filter(|&from| from < DAY)?, minutes(to)?);
        Some(from..if to > from { to } else { to + DAY })
    };
    texts.iter().filter(|text| text.trim() != "closed").flat_map(|text| text.split(',')).map(period).collect()
}

/// The hours, and the moment in question on their wall clock. A day with no time stands for all of that day.
fn read(call: &mut FunctionCall, days: usize) -> EvalResult<(Hours, NaiveDate, Option<NaiveTime>)> {
    let written = call.revealed(0);
    call.depends_on(&written)?;
    call.evaluator.spend(written.weight()? * (COST_PER_BYTE + days / COST_PER_BYTE))?;
    let hours = Hours::parse(&written).map_err(EvalFailure::new)?;
    let now = call.evaluator.scope.now().in_zone(hours.zone.ok_or(EvalFailure::new(NO_ZONE))?);
    let at = match call.argument_count() {
        1 => Some(Moment { day: Some(now.0.date_naive()), time: Some(now.0.time()) }),
        _ => Moment::parse(&call.text(1)?, now),
    };
    let Some(Moment { day: Some(day), time }) = at else {
        return Err(EvalFailure::new("opening hours are tested at an ISO date, or a date and time"));
    };
    Ok((hours, day, time))
}

pub(super) fn is_open(call: &mut FunctionCall) -> EvalResult {
    let (hours, day, time) = read(call, 1)?;
    let at = day.and_time(time.unwrap_or_default());
    Ok(hours.next_open(at, 1).is_some_and(|open| open == at || time.is_none()).into())
}

pub(super) fn next_open(call: &mut FunctionCall) -> EvalResult {
    let (hours, day, time) = read(call, DAYS_SEARCHED)?;
    let open = hours.next_open(day.and_time(time.unwrap_or_default()), DAYS_SEARCHED);
    Ok(open.map_or(Value::Null, |open| open.format("%Y-%m-%dT%H:%M:%S").to_string().into()))
}
