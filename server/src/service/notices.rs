//! Where a conversation's ending becomes notices, which the store writes in the same transaction.

use gatherflow_engine::{Session, Status};

use super::id::{IdempotencyKey, SessionId};
use super::record::Record;
use crate::flows::Version;
use crate::store::Standing;

/// Says what others are to be told of an ending. It may be asked again, or for a commit that then loses a race.
pub(crate) trait Notifier: Send + Sync {
    /// The bodies of the notices. They are taken from [`Service::outbox`](super::Service::outbox).
    fn notices(&self, ending: &Ending<'_>) -> Vec<String>;
}

/// A turn whose status is final, or the expiry of a session that was still open.
pub(crate) struct Ending<'a> {
    pub(crate) id: &'a SessionId,
    pub(crate) version: &'a Version,
    /// `Abandoned` for an expiry, and for a user who stayed silent.
    pub(crate) status: Status,
    /// The status until now. It is final too if the conversation had already ended.
    pub(crate) before: Status,
    pub(crate) timed_out: bool,
    /// That of the input which led to the turn.
    pub(crate) key: Option<&'a IdempotencyKey>,
    /// The turn as JSON, or for an expiry the last one. It is masked, but for the arguments of a tool call.
    pub(crate) turn: &'a str,
    pub(crate) caller: Option<&'a str>,
    /// In Unix milliseconds.
    pub(crate) started_at: i64,
    saved: &'a str,
}

impl<'a> Ending<'a> {
    pub(super) fn new(
        id: &'a SessionId,
        version: &'a Version,
        standing: &'a Standing,
        record: &'a Record,
        before: Status,
        key: Option<&'a IdempotencyKey>,
    ) -> Self {
        let timed_out = !record.header.status.is_final();
        Self {
            id,
            version,
            status: if timed_out { Status::Abandoned } else { record.header.counted_status() },
            before,
            timed_out,
            key,
            turn: &record.turn,
            caller: standing.caller.as_ref().map(|caller| caller.as_str()),
            started_at: standing.started_at,
            saved: &record.session,
        }
    }

    /// A copy of the engine's session, to look at.
    pub(crate) fn session(&self) -> Option<Session> {
        self.version.program.restore(self.saved).ok()
    }
}
