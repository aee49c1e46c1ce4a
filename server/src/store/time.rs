//! The store's times, which are Unix milliseconds.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) fn unix_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, milliseconds)
}

/// The Unix time in milliseconds, this long from now.
pub(crate) fn unix_ms_in(wait: Duration) -> i64 {
    unix_ms().saturating_add(milliseconds(wait))
}

fn milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}
