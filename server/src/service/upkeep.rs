//! Work that no request asks for: erasing expired sessions, and taking over the calls of servers that have died.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::try_join_all;

use super::clock::unix_ms;
use super::loaded::Loaded;
use super::notices::Ending;
use super::{Service, ServiceError, SessionId};
use crate::store::{BATCH, Due, Standing};

const PERIOD: Duration = Duration::from_millis(500);
/// Counting reads a whole index. In between, a server counts only what it adds and removes itself.
const ROUNDS_PER_COUNT: u64 = 60;

/// Never ends.
pub(crate) async fn keep_up(service: Arc<Service>) {
    let (mut claims_from, mut was_up) = (Instant::now(), true);
    for round in 1_u64.. {
        tokio::time::sleep(PERIOD).await;
        service.held.expire();
        service.remembered.expire();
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
    while expire(service, unix_ms()).await? == BATCH {}
    service.archive().clear_log().await?;
    if recount {
        room.set(store.count().await?);
        store.list_key().await?;
        match store.outbox().expire(unix_ms()).await? {
            0 => {}
            notices => tracing::warn!(notices, "erased notices that could not be delivered in time"),
        }
    }
    Ok(())
}

/// Ends or erases a batch of the sessions whose time has come by `now`. Returns how many it looked at.
pub(crate) async fn expire(service: &Service, now: i64) -> Result<usize, ServiceError> {
    let mut changes = Vec::new();
    for due in Due::list(&service.store, now).await? {
        let notices = if due.is_abandoned() { notices_of_expiry(service, &due.id).await? } else { None };
        changes.push(async move {
            if due.settle(&service.store, notices).await? {
                service.release(&due.id);
            }
            Ok::<_, ServiceError>(())
        });
    }
    Ok(try_join_all(changes).await?.len())
}

/// A session that cannot be read has none, and must expire all the same.
async fn notices_of_expiry(service: &Service, id: &str) -> Result<Option<(Standing, Vec<String>)>, ServiceError> {
    let (Some(notifier), Ok(id)) = (&service.settings.notifier, SessionId::parse(id)) else { return Ok(None) };
    match Loaded::read(&service.store, &service.flows, &id, None, i64::MIN).await {
        Ok(loaded) => {
            let Loaded { version, standing, record, .. } = *loaded;
            let ending = Ending::new(&id, &version, &standing, &record, record.header.status, None);
            let notices = notifier.notices(&ending);
            Ok(Some((standing, notices)))
        }
        Err(error @ ServiceError::Unavailable(_)) => Err(error),
        Err(_) => Ok(None),
    }
}
