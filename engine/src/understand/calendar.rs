//! Days and times as they were said, and what they mean on the caller's calendar.

use std::cmp::Ordering;

use chrono::{Datelike, Months, NaiveDate, TimeDelta, Weekday};

use super::Temporal;

/// Leap days can be eight years apart.
const YEARS_SEARCHED: i32 = 8;

/// A day that still depends on today's date, the locale and the field's `temporal`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Day {
    pub(crate) base: Base,
    /// A weekday said with it, which must agree.
    pub(crate) weekday: Option<Weekday>,
    pub(crate) shift: Shift,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Base {
    Today,
    Date {
        year: Year,
        month: u32,
        day: u32,
    },
    /// A day and a month in digits, in the order written.
    Numeric {
        first: u32,
        second: u32,
        year: Year,
    },
    /// A day of whichever month comes first.
    DayOfMonth(u32),
    /// A day of the month so many from this one.
    InMonth {
        day: u32,
        months: i32,
    },
    /// The nth such weekday of a month; 0 is the last.
    NthWeekday {
        nth: u8,
        weekday: Weekday,
        month: u32,
        year: Year,
    },
    Weekday(Weekday, Which),
    /// More than one day: a month, a week.
    Period,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Which {
    Plain,
    This,
    Last,
    /// In the week so many from this one.
    InWeek(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Year {
    Unsaid,
    Full(i32),
    TwoDigits(i32),
    /// So many from this one.
    Relative(i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shift {
    pub(crate) months: i32,
    pub(crate) days: i32,
}

/// A time of day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clock {
    At {
        hour: u32,
        minute: u32,
        second: u32,
    },
    /// It could be before or after noon.
    Ambiguous,
    Impossible,
}

/// What a day is read against.
#[derive(Clone, Copy)]
pub(super) struct Calendar {
    pub(super) today: NaiveDate,
    pub(super) temporal: Temporal,
    pub(super) month_first: bool,
}

impl From<Base> for Day {
    fn from(base: Base) -> Self {
        Self { base, weekday: None, shift: Shift::default() }
    }
}

impl Day {
    pub(super) fn from_today(days: i32) -> Self {
        Self { shift: Shift { months: 0, days }, ..Base::Today.into() }
    }
}

impl Base {
    /// Another day of the month that this one names, if it compares with this one as `order` says.
    pub(super) fn in_same_month(self, other: u32, order: Ordering) -> Option<Self> {
        match self {
            Self::Date { year, month, day } if other.cmp(&day) == order => Some(Self::Date { year, month, day: other }),
            Self::InMonth { months, day } if other.cmp(&day) == order => Some(Self::InMonth { months, day: other }),
            _ => None,
        }
    }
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
    /// The date, or why there is none.
    pub(super) fn resolve(self, day: Day) -> Result<NaiveDate, &'static str> {
        if day.base == Base::Period {
            return Err("a period, not a day");
        }
        let agrees = |date: &NaiveDate| day.weekday.is_none_or(|weekday| weekday == date.weekday());
        let mut date = self.date_of(day.base).ok_or("no such day")?;
        if !agrees(&date) && self.temporal == Temporal::Any && matches!(day.base, Base::DayOfMonth(_)) {
            date = Self { temporal: Temporal::Past, ..self }.date_of(day.base).unwrap_or(date);
        }
        if !agrees(&date) {
            return Err("the weekday contradicts the date");
        }
        day.shift.apply(date).filter(|date| (1..=9999).contains(&date.year())).ok_or("no such day")
    }

    fn date_of(self, base: Base) -> Option<NaiveDate> {
        let date = |year, month, day| self.in_year(year, |year| NaiveDate::from_ymd_opt(year, month, day));
        match base {
            Base::Today => Some(self.today),
            Base::Date { year, month, day } => date(year, month, day),
            Base::Numeric { first, second, year } => {
                let (month, day) = if self.month_first { (first, second) } else { (second, first) };
                date(year, month, day).or_else(|| date(year, day, month))
            }
            Base::DayOfMonth(day) => {
                let step = if self.temporal == Temporal::Past { -1 } else { 1 };
                let mut dates = (0..3).filter_map(|months| self.in_month(day, months * step));
                dates.find(|&date| if step < 0 { date <= self.today } else { date >= self.today })
            }
            Base::InMonth { day, months } => self.in_month(day, months),
            Base::NthWeekday { nth, weekday, month, year } => self.in_year(year, |year| {
                let find = |nth| NaiveDate::from_weekday_of_month_opt(year, month, weekday, nth);
                if nth == 0 { find(5).or_else(|| find(4)) } else { find(nth) }
            }),
            Base::Weekday(weekday, which) => Shift { months: 0, days: self.days_to(weekday, which) }.apply(self.today),
            Base::Period => None,
        }
    }

    fn in_month(self, day: u32, months: i32) -> Option<NaiveDate> {
        Shift { months, days: 0 }.apply(self.today.with_day(1)?)?.with_day(day)
    }

    fn days_to(self, weekday: Weekday, which: Which) -> i32 {
        let in_this_week = weekday as i32 - self.today.weekday() as i32;
        let ahead = in_this_week.rem_euclid(7);
        match which {
            Which::InWeek(weeks) => in_this_week + 7 * weeks,
            Which::This if ahead == 0 => 0,
            Which::Last => ahead - 7,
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
