//! Work that no request asks for: expiring sessions, taking over calls, and noticing whether the store answers.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::clock::unix_ms;
use super::{Service, ServiceError};
use crate::store::BATCH;

const PERIOD: Duration = Duration::from_millis(500);
/// Counting reads a whole index. In between, a server counts only what it adds and removes itself.
const ROUNDS_PER_COUNT: u64 = 60;

impl Service {
    /// Never ends.
    pub(crate) async fn keep_up(self: Arc<Self>) {
        let mut claims_from = Instant::now();
        for round in 1_u64.. {
            tokio::time::sleep(PERIOD).await;
            self.held.expire(Instant::now());
            let outcome = self.sweep(Instant::now() >= claims_from, round.is_multiple_of(ROUNDS_PER_COUNT)).await;
            if outcome.is_err() {
                // No lease can be renewed while the store is down, so their holders get time to do that first.
                claims_from = Instant::now() + self.settings.lease;
            }
            match (self.is_healthy.swap(outcome.is_ok(), Ordering::Relaxed), outcome) {
                (true, Err(ServiceError::Unavailable(cause) | ServiceError::Broken(cause))) => {
                    tracing::error!(cause, "the store is down");
                }
                (false, Ok(())) => tracing::info!("the store is back"),
                _ => {}
            }
        }
    }

    /// Whether the store answered the last round of upkeep.
    pub(crate) fn is_healthy(&self) -> bool {
        self.is_healthy.load(Ordering::Relaxed)
    }

    /// Ends when the calls that this server is making have.
    pub(crate) async fn finish_calls(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn sweep(self: &Arc<Self>, claim: bool, recount: bool) -> Result<(), ServiceError> {
        if claim {
            self.recover_calls().await?;
        }
        loop {
            let expired = self.store.expire(unix_ms()).await?;
            self.metrics.sessions.dec_by(expired as i64);
            if expired < BATCH {
                break;
            }
        }
        if recount {
            self.metrics.sessions.set(self.store.count().await?);
        }
        Ok(())
    }
}
