//! Something about each of a bounded number of sessions, kept in memory for a while.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::id::SessionId;

/// When it is full, the oldest value goes.
pub(crate) struct Recent<Value> {
    values: Mutex<LruCache<SessionId, (Instant, Value)>>,
    lifetime: Duration,
}

impl<Value> Recent<Value> {
    pub(crate) fn new(capacity: NonZeroUsize, lifetime: Duration) -> Self {
        Self { values: Mutex::new(LruCache::sparse(capacity)), lifetime }
    }

    pub(crate) fn get(&self, id: &SessionId) -> Option<Value>
    where
        Value: Clone,
    {
        self.unexpired().peek(id).map(|(_, value)| value.clone())
    }

    pub(crate) fn keep(&self, id: &SessionId, value: Value) {
        self.unexpired().put(id.clone(), (Instant::now(), value));
    }

    pub(super) fn take(&self, id: &SessionId) -> Option<Value> {
        self.unexpired().pop(id).map(|(_, value)| value)
    }

    pub(super) fn forget(&self, id: &SessionId) {
        self.unexpired().pop(id);
    }

    /// Drops what has outlived its time, without waiting for the next use.
    pub(super) fn expire(&self) {
        drop(self.unexpired());
    }

    fn unexpired(&self) -> MutexGuard<'_, LruCache<SessionId, (Instant, Value)>> {
        let mut values = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        while values.peek_lru().is_some_and(|(_, (since, _))| since.elapsed() >= self.lifetime) {
            values.pop_lru();
        }
        values
    }
}
