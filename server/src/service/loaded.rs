//! A session as the store had it, and those that this server remembers so that their next input needs no read.
//!
//! Another server may have moved a remembered session on, or erased it. So nothing is answered from one but a turn
//! that the store has then committed, which it does only if the session is still as remembered.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gatherflow_engine::Session;

use super::error::ServiceError;
use super::id::{IdempotencyKey, SessionId};
use super::recent::Recent;
use super::record::Record;
use crate::flows::{Flows, Version};
use crate::store::{Standing, Store};

const MAX_REMEMBERED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MAX_SESSION_BYTES: usize = 8 << 10;
const MAX_KEYS: usize = 64;
const LIFETIME: Duration = Duration::from_secs(60);

/// It is large, and is passed in a box so that the futures which hold it stay small.
pub(super) struct Loaded {
    pub(super) id: SessionId,
    pub(super) version: Arc<Version>,
    pub(super) standing: Standing,
    pub(super) record: Record,
    /// The engine's session, if it is remembered. `record` then has only its header.
    pub(super) session: Option<Session>,
    /// What the idempotency key was first answered with.
    pub(super) keyed: Option<Record>,
    /// Every idempotency key that the session has seen, if this server has taken all its inputs.
    pub(super) keys: Option<Vec<IdempotencyKey>>,
    pub(super) since: Instant,
}

impl Loaded {
    /// A session that has expired by `now` is unknown.
    pub(super) async fn read(
        store: &Store,
        flows: &Flows,
        id: &SessionId,
        key: Option<&IdempotencyKey>,
        now: i64,
    ) -> Result<Box<Self>, ServiceError> {
        let since = Instant::now();
        let stored = store.load(id.as_str(), key.map(IdempotencyKey::as_str), now).await?;
        let stored = stored.ok_or(ServiceError::UnknownSession)?;
        Ok(Box::new(Self {
            id: id.clone(),
            version: flows.version(store, &stored.version).await?,
            standing: stored.standing,
            record: Record::parse(&stored.record)?,
            keyed: stored.keyed_answer.as_deref().map(Record::parse).transpose()?,
            session: None,
            keys: None,
            since,
        }))
    }
}

pub(super) struct Remembered(Recent<Box<Loaded>>);

impl Remembered {
    pub(super) fn new() -> Self {
        Self(Recent::new(MAX_REMEMBERED, LIFETIME))
    }

    /// `committed` has just been written, with its answer under `key`. It is kept if it waits for its client, and
    /// has a `session`.
    pub(super) fn keep(&self, mut committed: Box<Loaded>, key: Option<IdempotencyKey>) {
        let Record { header, session, turn } = &mut committed.record;
        let is_waiting = !header.status.is_final() && header.running.is_none();
        if !is_waiting || committed.session.is_none() || session.len() > MAX_SESSION_BYTES {
            return;
        }
        (*session, *turn) = Default::default();
        committed.keys = committed.keys.take().filter(|keys| keys.len() < MAX_KEYS);
        if let Some(keys) = &mut committed.keys {
            keys.extend(key);
        }
        self.0.keep(&committed.id.clone(), committed);
    }

    /// None also if the session may have seen `key`.
    pub(super) fn take(&self, id: &SessionId, key: Option<&IdempotencyKey>) -> Option<Box<Loaded>> {
        let mut loaded = self.0.take(id)?;
        loaded.since = Instant::now();
        let is_new = key.is_none_or(|key| loaded.keys.as_ref().is_some_and(|keys| !keys.contains(key)));
        is_new.then_some(loaded)
    }

    pub(super) fn forget(&self, id: &SessionId) {
        self.0.forget(id);
    }

    pub(super) fn expire(&self) {
        self.0.expire();
    }
}
