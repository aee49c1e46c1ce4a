//! The caller's clock, and the dates and times that variables hold.

mod zone;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat};
use serde::{Deserialize, Serialize};
pub(crate) use zone::Zone;

/// An instant, with the offset of the caller's time zone. It is written as RFC 3339. If the zone's name is known, that
/// follows in brackets, as in RFC 9557.
///
/// The default is the Unix epoch in UTC: the engine never reads a clock.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Timestamp(pub(crate) DateTime<FixedOffset>, Option<Zone>);

/// A text that is not an RFC 3339 date and time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an RFC 3339 date and time, such as 2026-03-10T09:00:00-05:00")]
#[non_exhaustive]
pub struct TimestampError;

impl Timestamp {
    /// The instant this many seconds after the Unix epoch, in a zone `offset_seconds` east of UTC.
    pub fn from_unix(seconds: i64, offset_seconds: i32) -> Result<Self, TimestampError> {
        // RFC 3339 has no seconds in an offset, and four digits in a year.
        let zone = FixedOffset::east_opt(offset_seconds / 60 * 60).ok_or(TimestampError)?;
        let instant = DateTime::from_timestamp(seconds, 0).map(|utc| utc.with_timezone(&zone));
        instant.filter(|instant| (0..=9999).contains(&instant.year())).map(|it| Self(it, None)).ok_or(TimestampError)
    }

    pub(crate) fn zone(self) -> Option<Zone> {
        self.1
    }

    /// The same instant in another zone.
    pub(crate) fn in_zone(self, zone: Zone) -> Self {
        let shown = zone.show(self.0);
        Self(if (0..=9999).contains(&shown.year()) { shown } else { self.0 }, Some(zone))
    }

    /// The clock at a later reading. A named zone stays, whatever offset that is given in.
    pub(crate) fn moved_to(self, later: Self) -> Self {
        self.1.map_or(later, |zone| later.in_zone(zone))
    }

    /// What the wall clock of this zone shows at another instant.
    fn wall_clock_at(self, instant: DateTime<FixedOffset>) -> NaiveDateTime {
        self.1.map_or_else(|| instant.with_timezone(self.0.offset()), |zone| zone.show(instant)).naive_local()
    }
}

// The same instant in another zone has another "today", so it is another timestamp.
impl PartialEq for Timestamp {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.0.offset() == other.0.offset() && self.1 == other.1
    }
}

impl Eq for Timestamp {}

impl FromStr for Timestamp {
    type Err = TimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let instant = |text| DateTime::parse_from_rfc3339(text).map(|it| Self(it, None)).map_err(|_| TimestampError);
        match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
            Some((text, zone)) => Ok(instant(text)?.in_zone(Zone::named(zone).ok_or(TimestampError)?)),
            None => instant(text),
        }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::AutoSi, true))?;
        self.1.map_or(Ok(()), |zone| write!(f, "[{}]", zone.name()))
    }
}

impl TryFrom<String> for Timestamp {
    type Error = TimestampError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Timestamp> for String {
    fn from(timestamp: Timestamp) -> Self {
        timestamp.to_string()
    }
}

/// A day, a time of day or both, on the caller's wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub(crate) day: Option<NaiveDate>,
    pub(crate) time: Option<NaiveTime>,
}

impl Moment {
    /// Reads the ISO forms. An instant with an offset, as `NOW()` gives, is moved to the zone of `now`.
    pub(crate) fn parse(text: &str, now: Timestamp) -> Option<Self> {
        let text = text.trim().to_uppercase().replacen(' ', "T", 1);
        // chrono would also take `10-03-26`, as the year 10.
        if text.find('-') != Some("YYYY".len()) {
            return Some(Self { day: None, time: Some(text.parse().ok()?) });
        }
        if let Ok(day) = text.parse() {
            return Some(Self { day: Some(day), time: None });
        }
        let local = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"].into_iter().find_map(|form| {
            let instant = DateTime::parse_from_str(&text, &format!("{form}%#z"));
            let in_zone = instant.map(|instant| now.wall_clock_at(instant));
            in_zone.or_else(|_| NaiveDateTime::parse_from_str(&text, form)).ok()
        })?;
        Some(Self { day: Some(local.date()), time: Some(local.time()) })
    }

    /// Compares the parts that both have, if there are any.
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        let by_day = self.day.zip(other.day).map(|(own, other)| own.cmp(&other));
        let by_time = self.time.zip(other.time).map(|(own, other)| own.cmp(&other));
        by_day.into_iter().chain(by_time).reduce(Ordering::then)
    }
}
