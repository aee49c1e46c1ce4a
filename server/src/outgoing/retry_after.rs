//! Keeps a call from being tried again sooner than its service's `Retry-After` allows.
//!
//! Calls are known by their idempotency key, so this holds back a binding's retries and an `ON_ERROR` handler's alike.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;
use tokio::time::sleep;

use super::error::SendError;

const MAX_CALLS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();
/// A user is waiting, so a call that would have to wait longer fails instead.
const MAX_WAIT: Duration = Duration::from_secs(30);

/// For each call, the last error that had a `Retry-After`, and when it came.
pub(super) struct RetryAfter(Mutex<LruCache<String, (Instant, SendError)>>);

impl RetryAfter {
    pub(super) fn new() -> Self {
        Self(Mutex::new(LruCache::sparse(MAX_CALLS)))
    }

    pub(super) fn note(&self, idempotency_key: &str, error: &SendError) {
        if let SendError::Status { retry_after: Some(_), .. } = error {
            self.lock().put(idempotency_key.to_owned(), (Instant::now(), error.clone()));
        }
    }

    /// Returns once the call may be sent. If that is too far off, repeats the service's last error at once.
    pub(super) async fn wait(&self, idempotency_key: &str) -> Result<(), SendError> {
        let noted = self.lock().get(idempotency_key).cloned();
        let Some((since, error @ SendError::Status { retry_after: Some(wait), .. })) = noted else { return Ok(()) };
        let left = wait.saturating_sub(since.elapsed());
        if left > MAX_WAIT {
            return Err(error);
        }
        sleep(left).await;
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, LruCache<String, (Instant, SendError)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
