//! The one thing that a server keeps in memory: sessions that hold part of a `SECURE_INPUT`.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gatherflow_engine::Session;
use lru::LruCache;
use zeroize::Zeroizing;

use super::id::SessionId;

const MAX_HELD: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();
const LIFETIME: Duration = Duration::from_secs(5 * 60);

#[derive(Clone)]
pub(super) struct Held {
    /// It is out of date once another server has moved the session past this.
    pub(super) position: u32,
    pub(super) session: Session,
    /// The latest turn, with the arguments that the store does not get.
    pub(super) turn: Zeroizing<String>,
}

/// Oldest first. Whatever is dropped is asked for again.
pub(super) struct HeldSessions(Mutex<LruCache<SessionId, (Instant, Held)>>);

impl HeldSessions {
    pub(super) fn new() -> Self {
        Self(Mutex::new(LruCache::new(MAX_HELD)))
    }

    pub(super) fn get(&self, id: &SessionId, position: u32) -> Option<Held> {
        self.lock().peek(id).map(|(_, held)| held).filter(|held| held.position == position).cloned()
    }

    pub(super) fn keep(&self, id: &SessionId, held: Held) {
        self.lock().put(id.clone(), (Instant::now(), held));
    }

    pub(super) fn forget(&self, id: &SessionId) {
        self.lock().pop(id);
    }

    pub(super) fn expire(&self, now: Instant) {
        let mut sessions = self.lock();
        while sessions.peek_lru().is_some_and(|(_, (since, _))| now.duration_since(*since) >= LIFETIME) {
            sessions.pop_lru();
        }
    }

    fn lock(&self) -> MutexGuard<'_, LruCache<SessionId, (Instant, Held)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
