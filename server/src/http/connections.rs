//! A limit on open connections, which idle ones cannot use up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lru::LruCache;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// While every connection has a request in hand, how often to look for one that has become idle.
const RETRY: Duration = Duration::from_millis(50);

pub(crate) struct Connections {
    places: Arc<Semaphore>,
    /// Those that wait for their client to send a request, or the rest of one. The longest wait comes first.
    idle: Mutex<LruCache<u64, CancellationToken>>,
    next_number: AtomicU64,
    stopping: CancellationToken,
    held: TaskTracker,
}

/// One connection's place, which is free again when this is dropped.
pub(crate) struct ConnectionSlot {
    connections: Arc<Connections>,
    number: u64,
    evicted: CancellationToken,
    /// Its own, so that connections do not contend for one lock.
    stopping: CancellationToken,
    _permit: Option<OwnedSemaphorePermit>,
    _held: TaskTrackerToken,
}

impl Connections {
    pub(super) fn new(limit: usize) -> Arc<Self> {
        let (places, idle) = (Arc::new(Semaphore::new(limit)), Mutex::new(LruCache::unbounded()));
        let (stopping, held) = (CancellationToken::new(), TaskTracker::new());
        Arc::new(Self { places, idle, next_number: AtomicU64::new(0), stopping, held })
    }

    /// Asks every connection to finish what it is doing, and ends when all have closed.
    pub(crate) async fn shutdown(&self) {
        self.stopping.cancel();
        self.held.close();
        self.held.wait().await;
    }

    /// A place for a new connection. If there is none, the connection that has been idle longest gives up its own.
    pub(super) async fn admit(self: &Arc<Self>) -> Arc<ConnectionSlot> {
        let permit = loop {
            if self.places.available_permits() == 0
                && let Some((_, longest_idle)) = self.idle().pop_lru()
            {
                longest_idle.cancel();
            }
            if let Ok(permit) = timeout(RETRY, Arc::clone(&self.places).acquire_owned()).await {
                break permit.ok();
            }
        };
        let number = self.next_number.fetch_add(1, Ordering::Relaxed);
        let place = ConnectionSlot {
            connections: Arc::clone(self),
            number,
            evicted: CancellationToken::new(),
            stopping: self.stopping.child_token(),
            _permit: permit,
            _held: self.held.token(),
        };
        place.mark_idle();
        Arc::new(place)
    }

    fn idle(&self) -> MutexGuard<'_, LruCache<u64, CancellationToken>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConnectionSlot {
    pub(super) fn mark_idle(&self) {
        self.connections.idle().put(self.number, self.evicted.clone());
    }

    /// A whole request has arrived, so the connection stays until it is answered.
    pub(crate) fn mark_busy(&self) {
        self.connections.idle().pop(&self.number);
    }

    /// Ends when the server begins to stop.
    pub(crate) async fn stopping(&self) {
        self.stopping.cancelled().await;
    }

    /// Ends when the connection must close.
    pub(super) async fn evicted(&self) {
        self.evicted.cancelled().await;
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        self.connections.idle().pop(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_new_connection_takes_the_place_of_the_longest_idle_and_never_of_a_busy_one() {
        let connections = Connections::new(3);
        let [busy, older, newer] = [connections.admit().await, connections.admit().await, connections.admit().await];
        busy.mark_busy();
        tokio::join!(connections.admit(), async move { older.evicted().await });
        assert!(!busy.evicted.is_cancelled() && !newer.evicted.is_cancelled());
    }
}
