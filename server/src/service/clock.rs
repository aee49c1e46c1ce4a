//! The `now` that the server gives to an input that has none.

use chrono::{DateTime, FixedOffset, Local, TimeDelta};
use gatherflow_engine::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub(crate) use crate::store::{unix_ms, unix_ms_in};

const MINUTE_MS: i64 = 60_000;

pub(super) fn unix_ms_of(time: Timestamp) -> Option<i64> {
    instant(time).map(|instant| instant.timestamp_millis())
}

fn instant(time: Timestamp) -> Option<DateTime<FixedOffset>> {
    // The name of the zone may follow in brackets.
    DateTime::parse_from_rfc3339(time.to_string().split('[').next()?).ok()
}

/// The callers' time zone.
pub(crate) enum Zone {
    Machine,
    Named(TimeZone),
}

impl Zone {
    pub(crate) fn named(name: &str) -> Option<Self> {
        TimeZone::get(name).ok().map(Self::Named)
    }

    pub(super) fn name(&self) -> Option<String> {
        if let Self::Named(zone) = self { zone.iana_name().map(str::to_owned) } else { None }
    }

    pub(super) fn now(&self) -> Timestamp {
        self.at(unix_ms() / 1000)
    }

    /// The time so many seconds after the Unix epoch.
    pub(super) fn at(&self, seconds: i64) -> Timestamp {
        let offset = match self {
            Self::Machine => {
                DateTime::from_timestamp(seconds, 0).map_or(0, |it| it.with_timezone(&Local).offset().local_minus_utc())
            }
            Self::Named(zone) => jiff::Timestamp::from_second(seconds).map_or(0, |now| zone.to_offset(now).seconds()),
        };
        Timestamp::from_unix(seconds, offset).unwrap_or_default()
    }
}

/// A clock that the client set, in the client's zone.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ClientClock {
    shown: Timestamp,
    set_at: i64,
}

impl ClientClock {
    pub(super) fn set(shown: Timestamp) -> Self {
        Self { shown, set_at: unix_ms() }
    }

    /// It moves in whole minutes. So a scripted conversation gives the turns of `run --json`, whose clock stands still,
    /// and to a person who comes back the next day "today" is still today.
    pub(super) fn read_at(self, unix_ms: i64) -> Timestamp {
        let passed = TimeDelta::try_minutes((unix_ms - self.set_at).max(0) / MINUTE_MS);
        // The session keeps the name of the zone.
        let moved = instant(self.shown).zip(passed).and_then(|(shown, passed)| shown.checked_add_signed(passed));
        moved.and_then(|moved| moved.to_rfc3339().parse().ok()).unwrap_or(self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clients_clock_moves_in_whole_minutes_and_keeps_its_zone() {
        let clock = ClientClock { shown: "2031-05-04T23:59:30-07:00".parse().unwrap(), set_at: 5_000 };
        assert_eq!(clock.read_at(0).to_string(), "2031-05-04T23:59:30-07:00");
        assert_eq!(clock.read_at(64_999).to_string(), "2031-05-04T23:59:30-07:00");
        assert_eq!(clock.read_at(65_000).to_string(), "2031-05-05T00:00:30-07:00");
    }

    #[test]
    fn a_named_zone_gives_its_offset() {
        assert!(Zone::named("Asia/Kolkata").unwrap().now().to_string().ends_with("+05:30"));
        assert!(Zone::named("Mars/Olympus").is_none());
    }
}
