//! Candidates for dates, times and the clock. Where a test is more than a comparison, every day and minute is tried.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use gatherflow_engine::inspect::{Locale, Temporal};
use indexmap::IndexMap;
use serde_json::Value as Json;

use super::Values;
use super::leaf::{Candidates, Tests};
use crate::formula::{Formula, Input, Linear, atoms};
use crate::made_up::today;

/// The days that are tried, from today.
const DAYS_BACK: i64 = 125 * 365;
const DAYS_AHEAD: i64 = 30 * 365;
/// For a value with a time of day, this many days each way.
const DAYS_WITH_TIMES: i64 = 372;
const MINUTES_IN_DAY: i64 = 24 * 60;
/// Days that come out alike at each of these hours, and share a weekday, are taken to be alike at every minute.
const PROBED_HOURS: [i64; 8] = [0, 4, 8, 10, 12, 15, 19, 23];
/// Of each class: some of the nearest values, in case a reader refuses one.
const KEPT_OF_CLASS: usize = 4;

pub(super) fn takes_dates(function: &str) -> bool {
    matches!(function, "FORMAT_DATE" | "DAYS_BETWEEN" | "YEARS_BETWEEN" | "ADD_DAYS" | "WEEKDAY")
}

pub(super) fn is_calendar(values: &Values) -> bool {
    matches!(values, Values::Days(_) | Values::Times | Values::DateTimes(_))
}

pub(super) fn is_same_kind(one: &Values, other: &Values) -> bool {
    std::mem::discriminant(one) == std::mem::discriminant(other)
}

/// What a text is one of, if it is a date or a time.
pub(super) fn values_like(text: &str) -> Option<Values> {
    match parse(text)? {
        (Some(_), None) => Some(Values::Days(Temporal::Any)),
        (Some(_), Some(_)) => Some(Values::DateTimes(Temporal::Any)),
        (None, _) => Some(Values::Times),
    }
}

fn parse(text: &str) -> Option<(Option<NaiveDate>, Option<NaiveTime>)> {
    let time = |text: &str| NaiveTime::parse_from_str(text.get(.."HH:MM".len())?, "%H:%M").ok();
    match text.get(.."YYYY-MM-DD".len()).and_then(|day| day.parse().ok()) {
        Some(day) => Some((Some(day), text.get("YYYY-MM-DDT".len()..).and_then(time))),
        None => Some((None, Some(time(text)?))),
    }
}

/// Whether it puts two dates in order, or compares the time between them with a constant.
pub(super) fn is_relation(atom: &Formula) -> bool {
    let is_date = |side: &Formula| match (side.name(), side.operands()) {
        ("ADD_DAYS", [date, days, ..]) => date.place().is_some() && days.value().is_some(),
        _ => side.place().is_some(),
    };
    let is_distance = |form: Linear| {
        form.solve(0.0)
            .is_some_and(|(part, _)| part.name().ends_with("_BETWEEN") && part.operands().iter().take(2).all(is_date))
    };
    matches!(atom.name(), "==" | "<" | "<=" | ">" | ">=")
        && (atom.operands().iter().all(is_date) || Linear::of_test(atom).is_some_and(is_distance))
}

struct Calendar<'a> {
    values: &'a Values,
    today: NaiveDateTime,
    /// As the clock writes it.
    offset: String,
}

impl<'a> Calendar<'a> {
    fn new(values: &'a Values, locale: &Locale) -> Self {
        let now = locale.now.to_string();
        let offset = now.rfind(['+', '-', 'Z']).and_then(|at| now.get(at..)).unwrap_or("Z").to_owned();
        Self { values, today: today(locale).unwrap_or_default().into(), offset }
    }

    fn write(&self, moment: NaiveDateTime) -> Json {
        match self.values {
            Values::Days(_) => moment.date().to_string(),
            Values::Times => moment.format("%H:%M").to_string(),
            Values::Clock => format!("{}{}", moment.format("%Y-%m-%dT%H:%M:%S"), self.offset),
            _ => moment.format("%Y-%m-%dT%H:%M:%S").to_string(),
        }
        .into()
    }

    /// The nearest first.
    fn days(&self, back: i64, ahead: i64) -> impl Iterator<Item = NaiveDateTime> {
        let (back, ahead) = match self.values {
            Values::Days(Temporal::Past) | Values::DateTimes(Temporal::Past) => (back, 0),
            Values::Days(Temporal::Future) | Values::DateTimes(Temporal::Future) | Values::Clock => (0, ahead),
            Values::Times => (0, 0),
            _ => (back, ahead),
        };
        let offsets =
            (1..=back.max(ahead)).flat_map(|days| [days, -days]).filter(move |days| (-back..=ahead).contains(days));
        [0].into_iter().chain(offsets).map(|days| self.today + TimeDelta::days(days))
    }
}

pub(super) fn plain(values: &Values, locale: &Locale) -> Vec<Json> {
    let calendar = Calendar::new(values, locale);
    let at = |days| calendar.write(calendar.today + TimeDelta::days(days) + TimeDelta::hours(14));
    vec![at(7), at(8)]
}

pub(super) fn candidates(tests: &Tests, values: &Values, locale: &Locale) -> Candidates {
    let (calendar, atoms) = (Calendar::new(values, locale), atoms(&tests.formulas, &Input::Leaf.into()));
    let constants = atoms.iter().flat_map(Formula::nodes).filter_map(Formula::value);
    let texts = constants.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let named = texts.filter_map(|text| parse(text.as_str()?));
    let named = named.map(|(day, time)| day.unwrap_or(calendar.today.date()).and_time(time.unwrap_or_default()));
    let steps = [0, 1, -1, 2, -2].map(TimeDelta::days).into_iter().chain([1, -1].map(TimeDelta::minutes));
    let beside = |moment: NaiveDateTime| steps.clone().filter_map(move |step| moment.checked_add_signed(step));
    let mut moments: Vec<_> = named.chain([calendar.today]).flat_map(beside).collect();

    let is_plain = |side: &Formula| side.is(&Input::Leaf) || side.value().is_some();
    let is_comparison = |atom: &Formula| {
        let is_whole =
            |side: &Formula| side.value().and_then(Json::as_str).is_none_or(|text| values_like(text).is_some());
        let is_equality = matches!(atom.name(), "" | "==" | "in" | "abl.pii_equal") || atom.name().starts_with("MATCH");
        let is_order = matches!(atom.name(), "<" | "<=" | ">" | ">=") && atom.operands().iter().all(is_whole);
        atom.operands().iter().all(is_plain) && (is_equality || (is_order && matches!(values, Values::Days(_))))
    };
    let class_of = |moment: &NaiveDateTime| tests.class_of(&calendar.write(*moment));
    if atoms.iter().all(is_comparison) {
        moments
            .extend(calendar.days(DAYS_BACK, DAYS_AHEAD).filter(|day| (*day - calendar.today).num_days().abs() == 400));
    } else if matches!(values, Values::Days(_)) {
        moments.extend(some_of_each(calendar.days(DAYS_BACK, DAYS_AHEAD), class_of));
    } else {
        let course = |day: &NaiveDateTime| {
            (
                (*day - calendar.today).num_days().rem_euclid(7),
                PROBED_HOURS.map(|hour| class_of(&(*day + TimeDelta::hours(hour)))),
            )
        };
        let mut days = IndexMap::new();
        let named = moments.iter().map(|moment| NaiveDateTime::from(moment.date()));
        for day in calendar.days(DAYS_WITH_TIMES, DAYS_WITH_TIMES).chain(named) {
            days.entry(course(&day)).or_insert(day);
        }
        let minutes =
            days.into_values().flat_map(|day| (0..MINUTES_IN_DAY).map(move |it| day + TimeDelta::minutes(it)));
        moments.extend(some_of_each(minutes, class_of));
    }
    // No second of a minute is tried but its first.
    let reads_seconds = |atom: &&Formula| {
        let format = |node: &Formula| node.operands().get(1)?.value()?.as_str().map(|format| format.contains("ss"));
        *values == Values::Clock && atom.any(&|node| node.name() == "FORMAT_DATE" && format(node) != Some(false))
    };
    Candidates {
        values: moments.into_iter().map(|moment| calendar.write(moment)).collect(),
        not_split: atoms.iter().filter(reads_seconds).cloned().collect(),
        is_cut_short: false,
    }
}

/// Of each class the first few, the earliest and the latest.
fn some_of_each(
    all: impl Iterator<Item = NaiveDateTime>,
    class_of: impl Fn(&NaiveDateTime) -> Vec<Formula>,
) -> Vec<NaiveDateTime> {
    let mut classes: IndexMap<_, Vec<_>> = IndexMap::new();
    all.for_each(|moment| classes.entry(class_of(&moment)).or_default().push(moment));
    let some = |members: Vec<NaiveDateTime>| {
        let ends = [members.iter().min().copied(), members.iter().max().copied()];
        members.into_iter().take(KEPT_OF_CLASS).chain(ends.into_iter().flatten())
    };
    classes.into_values().flat_map(some).collect()
}
