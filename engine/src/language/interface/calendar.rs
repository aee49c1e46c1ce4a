//! Days and times as they were said.

use std::cmp::Ordering;

use chrono::{Datelike, NaiveDate, Weekday};

/// A day that still depends on today's date, the locale and the field's `temporal`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Day {
    pub(crate) base: DayBase,
    /// A weekday said with it, which must agree.
    pub(crate) weekday: Option<Weekday>,
    pub(crate) shift: Shift,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DayBase {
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
    /// The same, in the month so many from this one.
    NthInMonth {
        nth: u8,
        weekday: Weekday,
        months: i32,
    },
    /// Easter Sunday in the Western churches.
    Easter(Year),
    Weekday(Weekday, WhichWeek),
    /// A month with no day.
    Month {
        year: Year,
        month: u32,
    },
    /// Any other stretch of days: a week, a weekend.
    Period,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WhichWeek {
    Plain,
    This,
    /// The coming one, though some mean the one after it if that falls in this week.
    Next,
    Last,
    /// In the week so many from this one.
    InWeek(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Year {
    Unsaid,
    /// Whichever puts the day next.
    Coming,
    /// Whichever had the day last.
    Past,
    Full(i32),
    TwoDigits(i32),
    /// Counted from the current one.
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
    /// It could be before or after noon. The hour is the one before.
    Ambiguous {
        hour: u32,
        minute: u32,
    },
    Impossible,
}

impl From<DayBase> for Day {
    fn from(base: DayBase) -> Self {
        Self { base, weekday: None, shift: Shift::default() }
    }
}

impl From<NaiveDate> for Day {
    fn from(date: NaiveDate) -> Self {
        DayBase::Date { year: Year::Full(date.year()), month: date.month(), day: date.day() }.into()
    }
}

impl Day {
    pub(crate) fn from_today(days: i32) -> Self {
        Self { shift: Shift { months: 0, days }, ..DayBase::Today.into() }
    }
}

impl DayBase {
    /// Whether it is more than one day.
    pub(crate) fn is_period(self) -> bool {
        matches!(self, Self::Month { .. } | Self::Period)
    }

    /// Another day of the month that this one names, if it compares with this one as `order` says.
    pub(crate) fn in_same_month(self, other: u32, order: Ordering) -> Option<Self> {
        match self {
            Self::Date { year, month, day } if other.cmp(&day) == order => Some(Self::Date { year, month, day: other }),
            Self::InMonth { months, day } if other.cmp(&day) == order => Some(Self::InMonth { months, day: other }),
            _ => None,
        }
    }
}
