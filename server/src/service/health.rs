//! Whether the store can take a turn.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::time::timeout;

use super::clock::{unix_ms, unix_ms_in};
use crate::store::Store;

/// How long a probe's result is used for. Anyone may ask, and a probe is a write.
const PROBE_LIFETIME: Duration = Duration::from_millis(500);
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
/// A disk that is nearly full takes the probe but no real turn, so a failed turn counts for this long.
const FAILURE_LIFETIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Health {
    /// When the last probe ended, and whether it passed.
    probe: Mutex<Option<(Instant, bool)>>,
    /// In Unix milliseconds.
    failing_until: AtomicI64,
}

impl Health {
    pub(super) fn note_commit(&self, has_passed: bool) {
        self.failing_until.store(if has_passed { 0 } else { unix_ms_in(FAILURE_LIFETIME) }, Ordering::Relaxed);
    }

    pub(super) async fn check(&self, store: &Store) -> bool {
        if unix_ms() < self.failing_until.load(Ordering::Relaxed) {
            return false;
        }
        let mut probe = self.probe.lock().await;
        if let Some((_, has_passed)) = probe.filter(|(ended, _)| ended.elapsed() < PROBE_LIFETIME) {
            return has_passed;
        }
        let outcome = timeout(PROBE_TIMEOUT, store.try_writing()).await;
        let has_passed = matches!(outcome, Ok(Ok(())));
        if !has_passed && probe.is_none_or(|(_, had_passed)| had_passed) {
            let cause =
                outcome.ok().and_then(Result::err).map_or("it is too slow".to_owned(), |error| error.to_string());
            tracing::error!(cause, "the store cannot be written");
        }
        *probe = Some((Instant::now(), has_passed));
        has_passed
    }
}
