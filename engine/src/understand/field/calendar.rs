//! What a spoken day means on the caller's calendar.

use chrono::{Datelike, Months, NaiveDate, TimeDelta, Weekday};

use super::Temporal;
use crate::language::{Day, DayBase, Shift, WhichWeek, Year};

/// Leap days can be eight years apart.
const YEARS_SEARCHED: i32 = 8;
/// Little is dated further ahead than a passport's expiry.
const YEARS_PLANNED: i32 = 10;

/// What a day is read against.
#[derive(Clone, Copy)]
pub(crate) struct Calendar {
    pub(crate) today: NaiveDate,
    pub(crate) temporal: Temporal,
    pub(crate) month_first: bool,
}

impl Shift {
    /// Month steps stop at the month's last day.
    fn apply(self, date: NaiveDate) -> Option<NaiveDate> {
        let months = Months::new(self.months.unsigned_abs());
        let date = if self.months < 0 { date.checked_sub_months(months) } else { date.checked_add_months(months) };
        date?.checked_add_signed(TimeDelta::try_days(self.days.into())?)
    }
}

impl Calendar {
    /// Whether "the coming Friday" is this week's to some and next week's to others.
    pub(crate) fn may_mean_next_week(self, day: DayBase) -> bool {
        matches!(day, DayBase::Weekday(weekday, WhichWeek::Next) if weekday as u8 > self.today.weekday() as u8)
    }

    /// Whether two digits put the day so far ahead that they may be last century's, or no year at all: "March 9, 50".
    pub(crate) fn may_mean_other_year(self, day: DayBase) -> bool {
        let (DayBase::Date { year, .. } | DayBase::Numeric { year, .. } | DayBase::NthWeekday { year, .. }) = day
        else {
            return false;
        };
        matches!(year, Year::TwoDigits(_))
            && self.date_of(day).is_some_and(|date| date.year() > self.today.year() + YEARS_PLANNED)
    }

    /// The date, or why there is none.
    pub(crate) fn resolve(self, day: Day) -> Result<NaiveDate, &'static str> {
        if day.base.is_period() {
            return Err("a period, not a day");
        }
        let agrees = |date: &NaiveDate| day.weekday.is_none_or(|weekday| weekday == date.weekday());
        let mut date = self.date_of(day.base).ok_or("no such day")?;
        if !agrees(&date) && self.temporal == Temporal::Any && matches!(day.base, DayBase::DayOfMonth(_)) {
            date = Self { temporal: Temporal::Past, ..self }.date_of(day.base).unwrap_or(date);
        }
        if !agrees(&date) {
            return Err("the weekday contradicts the date");
        }
        day.shift.apply(date).filter(|date| (1..=9999).contains(&date.year())).ok_or("no such day")
    }

    fn date_of(self, base: DayBase) -> Option<NaiveDate> {
        let date = |year, month, day| self.in_year(year, |year| NaiveDate::from_ymd_opt(year, month, day));
        match base {
            DayBase::Today => Some(self.today),
            DayBase::Date { year, month, day } => date(year, month, day),
            DayBase::Numeric { first, second, year } => {
                let (month, day) = if self.month_first { (first, second) } else { (second, first) };
                date(year, month, day).or_else(|| date(year, day, month))
            }
            DayBase::DayOfMonth(day) => {
                let step = if self.temporal == Temporal::Past { -1 } else { 1 };
                let mut dates = (0..3).filter_map(|months| self.in_month(day, months * step));
                dates.find(|&date| if step < 0 { date <= self.today } else { date >= self.today })
            }
            DayBase::InMonth { day, months } => self.in_month(day, months),
            DayBase::NthWeekday { nth, weekday, month, year } => {
                self.in_year(year, |year| nth_weekday(year, month, weekday, nth))
            }
            DayBase::NthInMonth { nth, weekday, months } => {
                self.in_month(1, months).and_then(|first| nth_weekday(first.year(), first.month(), weekday, nth))
            }
            DayBase::Easter(year) => self.in_year(year, easter),
            DayBase::Weekday(weekday, which) => {
                Shift { months: 0, days: self.days_to(weekday, which) }.apply(self.today)
            }
            DayBase::Month { .. } | DayBase::Period => None,
        }
    }

    fn in_month(self, day: u32, months: i32) -> Option<NaiveDate> {
        Shift { months, days: 0 }.apply(self.today.with_day(1)?)?.with_day(day)
    }

    fn days_to(self, weekday: Weekday, which: WhichWeek) -> i32 {
        let in_this_week = weekday as i32 - self.today.weekday() as i32;
        let ahead = in_this_week.rem_euclid(7);
        match which {
            WhichWeek::InWeek(weeks) => in_this_week + 7 * weeks,
            WhichWeek::This if ahead == 0 => 0,
            WhichWeek::Last => ahead - 7,
            WhichWeek::Next => (ahead + 6) % 7 + 1,
            _ if self.temporal == Temporal::Past => ahead - 7,
            _ if ahead == 0 => 7,
            _ => ahead,
        }
    }

    fn in_year(self, year: Year, date_in: impl Fn(i32) -> Option<NaiveDate>) -> Option<NaiveDate> {
        let this_year = self.today.year();
        let distance = |date: &NaiveDate| ((*date - self.today).num_days().abs(), *date < self.today);
        match year {
            Year::Full(year) => date_in(year),
            Year::Relative(years) => date_in(this_year + years),
            Year::TwoDigits(year) => {
                let dates = (-1..=1).filter_map(|centuries| date_in((this_year / 100 + centuries) * 100 + year));
                dates.filter(|&date| self.temporal != Temporal::Past || date <= self.today).min_by_key(distance)
            }
            Year::Coming => Self { temporal: Temporal::Future, ..self }.in_year(Year::Unsaid, date_in),
            Year::Past => Self { temporal: Temporal::Past, ..self }.in_year(Year::Unsaid, date_in),
            Year::Unsaid => {
                let next = || {
                    (0..=YEARS_SEARCHED).filter_map(|years| date_in(this_year + years)).find(|&date| date >= self.today)
                };
                let last = || {
                    (0..=YEARS_SEARCHED).filter_map(|years| date_in(this_year - years)).find(|&date| date <= self.today)
                };
                match self.temporal {
                    Temporal::Future => next(),
                    Temporal::Past => last(),
                    Temporal::Any => next().into_iter().chain(last()).min_by_key(distance),
                }
            }
        }
    }
}

/// An `nth` of 0 is the last.
fn nth_weekday(year: i32, month: u32, weekday: Weekday, nth: u8) -> Option<NaiveDate> {
    let find = |nth| NaiveDate::from_weekday_of_month_opt(year, month, weekday, nth);
    if nth == 0 { find(5).or_else(|| find(4)) } else { find(nth) }
}

/// The first Sunday after the Gregorian calendar's spring full moon.
fn easter(year: i32) -> Option<NaiveDate> {
    let (cycle, century) = (year % 19, year / 100);
    let moon = (19 * cycle + century - century / 4 - (8 * century + 13) / 25 + 15) % 30;
    let days_to_full_moon = moon - i32::from(moon == 29 || (moon == 28 && cycle > 10));
    let full_moon = Shift { months: 0, days: days_to_full_moon }.apply(NaiveDate::from_ymd_opt(year, 3, 21)?)?;
    Shift { months: 0, days: 7 - full_moon.weekday().num_days_from_sunday().cast_signed() }.apply(full_moon)
}
