//! Work that no request asks for: erasing expired sessions, and taking over the calls of servers that have died.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clock::unix_ms;
use super::id::CHAT_PREFIX;
use super::{Service, ServiceError, SessionId};
use crate::store::BATCH;

const PERIOD: Duration = Duration::from_millis(500);
/// Counting reads a whole index. In between, a server counts only what it adds and removes itself.
const ROUNDS_PER_COUNT: u64 = 60;

/// Never ends.
pub(crate) async fn keep_up(service: Arc<Service>) {
    let (mut claims_from, mut was_up) = (Instant::now(), true);
    for round in 1_u64.. {
        tokio::time::sleep(PERIOD).await;
        service.held.expire();
        let outcome = sweep(&service, Instant::now() >= claims_from, round.is_multiple_of(ROUNDS_PER_COUNT)).await;
        if outcome.is_err() {
            // No lease can be renewed while the store is down, so their holders get time to do that first.
            claims_from = Instant::now() + service.settings.lease;
        }
        match (std::mem::replace(&mut was_up, outcome.is_ok()), outcome) {
            (true, Err(ServiceError::Unavailable(cause) | ServiceError::Broken(cause))) => {
                tracing::error!(cause, "the store is down");
            }
            (false, Ok(())) => tracing::info!("the store is back"),
            _ => {}
        }
    }
}

async fn sweep(service: &Arc<Service>, claim: bool, recount: bool) -> Result<(), ServiceError> {
    let Service { store, room, .. } = &**service;
    if claim {
        service.recover_calls().await?;
    }
    loop {
        let expired = store.expire(unix_ms()).await?;
        expired.iter().flat_map(|id| SessionId::parse(id)).for_each(|id| room.release(&id));
        if expired.len() < BATCH {
            break;
        }
    }
    if store.has_deleted() {
        store.erase_deleted().await?;
    }
    if recount {
        room.set(store.count(CHAT_PREFIX).await?);
        store.list_key().await?;
    }
    Ok(())
}
