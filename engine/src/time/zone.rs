//! IANA time zones, from the bundled database, so that every host gives the same answer.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

use chrono::{DateTime, FixedOffset};
use jiff::tz::{TimeZone, TimeZoneDatabase};

/// By name in lower case.
static ZONES: LazyLock<BTreeMap<String, ZoneEntry>> = LazyLock::new(|| {
    let database = TimeZoneDatabase::bundled();
    let entry = |name: String| (name.to_ascii_lowercase(), ZoneEntry { name, rules: OnceLock::new() });
    database.available().map(|name| entry(name.to_string())).collect()
});

struct ZoneEntry {
    name: String,
    /// Read when they are first needed.
    rules: OnceLock<Option<TimeZone>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Zone(&'static ZoneEntry);

impl Zone {
    pub(crate) fn named(name: &str) -> Option<Self> {
        ZONES.get(&name.trim().to_ascii_lowercase()).map(Self)
    }

    pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> + Clone {
        ZONES.values().map(|entry| entry.name.as_str())
    }

    pub(crate) fn name(self) -> &'static str {
        &self.0.name
    }

    /// The same instant, with the offset that the zone has then.
    pub(crate) fn show(self, instant: DateTime<FixedOffset>) -> DateTime<FixedOffset> {
        let rules = self.0.rules.get_or_init(|| TimeZoneDatabase::bundled().get(self.name()).ok());
        let at = jiff::Timestamp::from_second(instant.timestamp()).ok();
        // RFC 3339 has no seconds in an offset.
        let seconds = rules.as_ref().zip(at).map(|(rules, at)| rules.to_offset(at).seconds() / 60 * 60);
        seconds.and_then(FixedOffset::east_opt).map_or(instant, |offset| instant.with_timezone(&offset))
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
