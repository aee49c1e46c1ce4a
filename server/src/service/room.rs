//! How many sessions the store may hold. Chats, which anyone can begin, are counted apart from the rest.

use prometheus_client::metrics::gauge::Gauge;

use super::{ServiceError, SessionId};

pub(super) struct Room {
    sessions: Quota,
    chats: Quota,
}

pub(super) struct Quota {
    pub(super) taken: Gauge,
    pub(super) limit: u64,
}

/// A session that is counted before it is stored, so that starts which arrive together cannot pass the limit.
/// Dropping it gives the place back.
pub(super) struct Reservation<'a>(Option<&'a Gauge>);

impl Room {
    pub(super) fn new(sessions: Quota, chats: Quota) -> Self {
        Self { sessions, chats }
    }

    pub(super) fn reserve(&self, id: &SessionId) -> Result<Reservation<'_>, ServiceError> {
        let Quota { taken, limit } = self.quota(id);
        let (taken_before, reservation) = (taken.inc(), Reservation(Some(taken)));
        if u64::try_from(taken_before).unwrap_or(0) < *limit {
            Ok(reservation)
        } else if id.is_chat() {
            Err(ServiceError::TooManyChats)
        } else {
            Err(ServiceError::TooManySessions(*limit))
        }
    }

    pub(super) fn release(&self, id: &SessionId) {
        self.quota(id).taken.dec();
    }

    /// Takes the store's own count, which includes other servers' sessions.
    pub(super) fn set(&self, (all, chats): (i64, i64)) {
        self.sessions.taken.set(all - chats);
        self.chats.taken.set(chats);
    }

    fn quota(&self, id: &SessionId) -> &Quota {
        if id.is_chat() { &self.chats } else { &self.sessions }
    }
}

impl Reservation<'_> {
    pub(super) fn keep(mut self) {
        self.0 = None;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.map(Gauge::dec);
    }
}
