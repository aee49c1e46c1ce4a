//! Sessions whose time has come. One that has expired takes no input, and is erased unless it is kept for longer.

use std::sync::atomic::Ordering;

use super::commit::Standing;
use super::outcome::Outcome;
use super::sql::{Row, Statement, StoreError};
use super::{BATCH, Store};

const DUE: &str = "
    SELECT id, outcome, expires_at, kept_until FROM gatherflow_sessions WHERE sweep_at <= $1 ORDER BY sweep_at LIMIT $2";
const PUT_OFF: &str = "UPDATE gatherflow_sessions SET sweep_at = expires_at WHERE id = $1";
// By their conditions, of two servers only one ends an open session and writes its notices.
const SHELVE: &str = "
    UPDATE gatherflow_sessions SET sweep_at = kept_until, lease_ends_at = NULL, outcome = $4
    WHERE id = $1 AND expires_at <= $2 AND outcome = $3";
const ERASE: &str = "DELETE FROM gatherflow_sessions WHERE id = $1 AND kept_until <= $2 AND outcome = $3";

/// A session that upkeep is to look at.
pub(crate) struct Due {
    pub(crate) id: String,
    outcome: Outcome,
    expires_at: i64,
    kept_until: i64,
    now: i64,
}

impl Due {
    /// Up to [`BATCH`] of them.
    pub(crate) async fn list(store: &Store, now: i64) -> Result<Vec<Self>, StoreError> {
        let read = |mut row: Row| {
            let (id, outcome) = (row.text()?, Outcome::read(&mut row)?);
            Ok(Self { id, outcome, expires_at: row.integer()?, kept_until: row.integer()?, now })
        };
        let rows = store.database.read(Statement::new(DUE, [now.into(), (BATCH as i64).into()])).await?;
        rows.into_iter().map(read).collect()
    }

    /// Whether it has expired with its conversation unfinished.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.outcome == Outcome::Open && self.expires_at <= self.now
    }

    /// Does what is due, and adds these notices in the same transaction. True if that erased the session.
    pub(crate) async fn settle(
        &self,
        store: &Store,
        notices: Option<(Standing, Vec<String>)>,
    ) -> Result<bool, StoreError> {
        let (id, is_erased) = (self.id.as_str(), self.kept_until <= self.now);
        let mut row = vec![id.into(), self.now.into(), self.outcome.name().into()];
        let first = if is_erased {
            Statement::new(ERASE, row)
        } else if self.expires_at <= self.now {
            row.push(if self.is_abandoned() { Outcome::Abandoned } else { self.outcome }.name().into());
            Statement::new(SHELVE, row)
        } else {
            Statement::new(PUT_OFF, [id.into()])
        };
        let notices = notices.as_ref().map(|(standing, bodies)| (standing, bodies.as_slice()));
        let has_erased = store.apply(id, vec![first], notices).await? && is_erased;
        store.has_deleted.fetch_or(has_erased, Ordering::SeqCst);
        Ok(has_erased)
    }
}
