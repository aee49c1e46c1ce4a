//! Candidates for dates, times and the clock: the days and minutes at which a test changes, and a whole period of each
//! test that repeats. Where a test does neither, every day is tried.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use gatherflow_engine::inspect::{Locale, Temporal};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::leaf::{Candidates, Tests};
use super::{DomainValues, courses, texts};
use crate::formula::{Formula, FutureInput, Linear, atoms};
use crate::made_up::today;

/// The days that are tried, from today.
const DAYS_BACK: i64 = 125 * 365;
const DAYS_AHEAD: i64 = 30 * 365;
/// For a value with a time of day, this many days each way.
const DAYS_WITH_TIMES: i64 = 372;
/// Far from today, and in the other half of the year.
const FAR_DAYS: i64 = 547;
/// Within this many years, a day of the year has fallen on each day of the week.
const YEARS_OF_WEEKDAYS: i32 = 12;
const MINUTES_IN_DAY: i64 = 24 * 60;
/// Time zones differ by multiples of this.
const QUARTER: i64 = 15;
/// Days that come out alike at each of these hours, and share a weekday, are taken to be alike at every minute.
const PROBED_HOURS: [i64; 8] = [0, 4, 8, 10, 12, 15, 19, 23];
/// Of each class: some of the nearest values, in case a reader refuses one.
const KEPT_OF_CLASS: usize = 4;

/// Whether the operand at this position is a date.
pub(super) fn takes_date(function: &str, position: usize) -> bool {
    matches!(
        (function, position),
        ("FORMAT_DATE" | "ADD_DAYS" | "WEEKDAY", 0)
            | ("DAYS_BETWEEN" | "YEARS_BETWEEN", 0 | 1)
            | ("IS_OPEN" | "NEXT_OPEN", 1)
    )
}

pub(super) fn is_calendar(values: &DomainValues) -> bool {
    matches!(values, DomainValues::Days(_) | DomainValues::Times | DomainValues::DateTimes(_))
}

pub(super) fn is_same_kind(one: &DomainValues, other: &DomainValues) -> bool {
    std::mem::discriminant(one) == std::mem::discriminant(other)
}

/// What a text is one of, if it is a date or a time.
pub(super) fn values_like(text: &str) -> Option<DomainValues> {
    match parse(text)? {
        (Some(_), None) => Some(DomainValues::Days(Temporal::Any)),
        (Some(_), Some(_)) => Some(DomainValues::DateTimes(Temporal::Any)),
        (None, _) => Some(DomainValues::Times),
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

struct DateDomain<'a> {
    values: &'a DomainValues,
    today: NaiveDateTime,
    /// As the clock writes it.
    offset: String,
}

impl<'a> DateDomain<'a> {
    fn new(values: &'a DomainValues, locale: &Locale) -> Self {
        let now = locale.now.to_string();
        let instant = now.split('[').next().unwrap_or_default();
        let offset = instant.rfind(['+', '-', 'Z']).and_then(|at| now.get(at..)).unwrap_or("Z").to_owned();
        Self { values, today: today(locale).unwrap_or_default().into(), offset }
    }

    fn write(&self, moment: NaiveDateTime) -> Json {
        match self.values {
            DomainValues::Days(_) => moment.date().to_string(),
            DomainValues::Times => moment.format("%H:%M").to_string(),
            DomainValues::Clock => format!("{}{}", moment.format("%Y-%m-%dT%H:%M:%S"), self.offset),
            _ => moment.format("%Y-%m-%dT%H:%M:%S").to_string(),
        }
        .into()
    }

    /// `back` and `ahead`, but 0 for a side of today that its values cannot lie on.
    fn reach(&self, back: i64, ahead: i64) -> (i64, i64) {
        match self.values {
            DomainValues::Days(Temporal::Past) | DomainValues::DateTimes(Temporal::Past) => (back, 0),
            DomainValues::Days(Temporal::Future) | DomainValues::DateTimes(Temporal::Future) | DomainValues::Clock => {
                (0, ahead)
            }
            DomainValues::Times => (0, 0),
            _ => (back, ahead),
        }
    }

    /// The clock may stand at a time in the past that the flow names.
    fn has(&self, moment: &NaiveDateTime) -> bool {
        let ((back, ahead), days) = (self.reach(i64::MAX, i64::MAX), (moment.date() - self.today.date()).num_days());
        *self.values == DomainValues::Clock || (-back..=ahead).contains(&days)
    }

    /// The first day on which `test` comes out as it does at the end of the calendar, if it ever changes.
    fn turning_day(&self, test: &Formula) -> Option<NaiveDateTime> {
        let day = |days| self.today + TimeDelta::days(days);
        let outcome = |days| test.replace(&FutureInput::Leaf.into(), &Formula::constant(self.write(day(days))));
        let (back, mut high) = self.reach(DAYS_BACK, DAYS_AHEAD);
        let (mut low, last) = (-back, outcome(high));
        (outcome(low) != last).then(|| {
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if outcome(middle) == last { &mut high } else { &mut low }) = middle;
            }
            day(high)
        })
    }

    /// The days that meet each class of the atoms, the nearest first.
    fn days(&self, atoms: &[Formula], constants: &[String], named: &[NaiveDateTime]) -> IndexSet<NaiveDateTime> {
        let (mut anchors, mut period) = (vec![self.today], Some(0));
        for atom in atoms {
            match courses::steady_tests(atom) {
                Some(tests) => anchors.extend(tests.iter().filter_map(|test| self.turning_day(test))),
                None => period = period.zip(courses::period(atom)).and_then(|(one, other)| courses::join(one, other)),
            }
        }
        anchors.extend(named.iter().map(|moment| NaiveDateTime::from(moment.date())));
        anchors.extend([FAR_DAYS, -FAR_DAYS].map(|days| self.today + TimeDelta::days(days)));
        let has_times = !matches!(self.values, DomainValues::Days(_));
        let width = period.unwrap_or(0).min(if has_times { DAYS_WITH_TIMES } else { DAYS_BACK }) + 1;
        let mut days: IndexSet<_> = anchors.into_iter().flat_map(|anchor| around(anchor, width, width)).collect();
        if period.is_none() {
            let (back, ahead) = if has_times { (DAYS_WITH_TIMES, DAYS_WITH_TIMES) } else { (DAYS_BACK, DAYS_AHEAD) };
            days.extend(around(self.today, back, ahead));
        }
        // A holiday is written without its year.
        let years = (0..YEARS_OF_WEEKDAYS).flat_map(|years| [years, -years]).map(|years| self.today.year() + years);
        let holidays = years.flat_map(|year| constants.iter().map(move |day| format!("{year}-{day}")));
        days.extend(holidays.filter_map(|day| day.parse::<NaiveDate>().ok()).map(NaiveDateTime::from));
        let is_named = |day: &NaiveDateTime| named.iter().any(|it| (*it - *day).num_days().abs() <= 2);
        days.retain(|day| {
            self.has(day) && (*self.values != DomainValues::Clock || *day >= self.today || is_named(day))
        });
        days
    }

    /// The minutes of a day that meet each class: a quarter of an hour apart from each at which a test is seen to change.
    fn minutes(&self, atoms: &[Formula], constants: &[String]) -> Vec<TimeDelta> {
        // Opening hours change only at the times that they name.
        let others: Vec<_> = atoms.iter().filter(|atom| atom.name() != "IS_OPEN").cloned().collect();
        let (tests, at) = (Tests::of(others), |minute| self.write(self.today + TimeDelta::minutes(minute)));
        let course: Vec<_> = (0..MINUTES_IN_DAY).map(|minute| tests.class_of(&at(minute))).collect();
        let changes = course.array_windows().zip(1..).filter(|([one, next], _)| one != next).map(|(_, minute)| minute);
        let written = constants.iter().flat_map(|text| text.split(':').skip(1));
        let named = written.filter_map(|rest| rest.get(..2)?.parse::<i64>().ok());
        let offsets: BTreeSet<_> = changes.chain(named).chain([0]).map(|minute| minute % QUARTER).collect();
        (0..MINUTES_IN_DAY).filter(|minute| offsets.contains(&(minute % QUARTER))).map(TimeDelta::minutes).collect()
    }
}

/// The nearest first.
fn around(day: NaiveDateTime, back: i64, ahead: i64) -> impl Iterator<Item = NaiveDateTime> {
    let offsets = (1..=back.max(ahead)).flat_map(|days| [days, -days]).filter(move |it| (-back..=ahead).contains(it));
    [0].into_iter().chain(offsets).filter_map(move |days| day.checked_add_signed(TimeDelta::days(days)))
}

/// For the item at this position of a list.
pub(super) fn plain(values: &DomainValues, locale: &Locale, position: u16) -> Vec<Json> {
    let (calendar, later) = (DateDomain::new(values, locale), i64::from(position));
    let at = |days| calendar.write(calendar.today + TimeDelta::days(days + later) + TimeDelta::hours(14 + later % 4));
    vec![at(7), at(8)]
}

pub(super) fn candidates(tests: &Tests, values: &DomainValues, locale: &Locale) -> Candidates {
    let calendar = DateDomain::new(values, locale);
    let atoms: Vec<_> = atoms(&tests.formulas, &FutureInput::Leaf.into()).into_iter().collect();
    let written = || atoms.iter().flat_map(Formula::nodes).filter_map(Formula::value);
    let constants: Vec<_> = written().flat_map(texts::all_texts_in).collect::<IndexSet<_>>().into_iter().collect();
    let year = |value: &Json| parse(&format!("{}-01-01", value.as_u64().or_else(|| value.as_str()?.parse().ok())?));
    let years = written().filter_map(year).filter(|_| !matches!(values, DomainValues::Days(_)));
    let named = constants.iter().filter_map(|text| parse(text)).chain(years);
    let named: Vec<_> =
        named.map(|(day, time)| day.unwrap_or(calendar.today.date()).and_time(time.unwrap_or_default())).collect();
    let steps = [0, 1, -1, 2, -2].map(TimeDelta::days).into_iter().chain([1, -1].map(TimeDelta::minutes));
    let beside =
        |moment: &NaiveDateTime| steps.clone().filter_map(|it| moment.checked_add_signed(it)).collect::<Vec<_>>();
    let mut moments: Vec<_> = named.iter().chain([&calendar.today]).flat_map(beside).collect();
    moments.retain(|moment| calendar.has(moment));

    let (days, by_atoms) = (calendar.days(&atoms, &constants, &named), Tests::of(atoms.clone()));
    let class_of = |moment: &NaiveDateTime| by_atoms.class_of(&calendar.write(*moment));
    if matches!(values, DomainValues::Days(_)) || atoms.iter().all(courses::is_identity) {
        moments.extend(some_of_each(days.into_iter(), class_of));
    } else {
        let mut kinds = IndexMap::new();
        for day in days {
            let course = PROBED_HOURS.map(|hour| class_of(&(day + TimeDelta::hours(hour))));
            kinds.entry((day.weekday(), course)).or_insert(day);
        }
        let minutes = calendar.minutes(&atoms, &constants);
        let all = kinds.into_values().flat_map(|day| minutes.iter().map(move |minute| day + *minute));
        moments.extend(some_of_each(all, class_of));
    }
    // No second of a minute is tried but its first, and formulas name days and months in English.
    let is_not_split = |format: &str| {
        (*values == DomainValues::Clock && format.contains("ss"))
            || (!locale.tag.starts_with("en") && ["ddd", "MMM", "Do"].iter().any(|token| format.contains(token)))
    };
    let formats_so = |node: &Formula| node.name() == "FORMAT_DATE" && courses::format_of(node).is_none_or(is_not_split);
    Candidates {
        values: moments.into_iter().map(|moment| calendar.write(moment)).collect(),
        not_split: atoms.iter().filter(|atom| atom.any(&formats_so)).cloned().collect(),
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
