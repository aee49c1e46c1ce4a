//! Notices that wait to be delivered. Each is written in the transaction that causes it, and any server may deliver it.

use std::time::Duration;

use super::Store;
use super::commit::Standing;
use super::seal::{Salt, random};
use super::sql::{Row, Salted, Statement, StoreError, salted};
use super::time::{unix_ms, unix_ms_in};

/// A notice holds what a user said, so one that cannot be delivered is not kept for ever.
const LIFETIME: Duration = Duration::from_secs(3 * 24 * 60 * 60);

const ADD: Salted = salted!(
    "gatherflow_outbox",
    "session, id, created_at, due_at, kept_until, body, caller, caller_hash",
    "$1, $2, $3, $3, $4, $5, $6, $7",
    "$8"
);
// It states its condition twice: PostgreSQL checks the outer one again after waiting for a row.
const CLAIM: &str = "
    UPDATE gatherflow_outbox SET due_at = $2, attempts = attempts + 1
    WHERE due_at <= $1 AND id IN (SELECT id FROM gatherflow_outbox WHERE due_at <= $1 ORDER BY due_at LIMIT $3)
    RETURNING id, (SELECT salt FROM gatherflow_notice_salts s WHERE s.session = gatherflow_outbox.id), body, attempts,
        created_at";

/// A notice that this server has claimed.
pub(crate) struct Notice {
    /// The same for every attempt.
    pub(crate) id: String,
    pub(crate) body: String,
    /// How often it has been claimed, this time included.
    pub(crate) attempts: u32,
    pub(crate) created_at: i64,
}

pub(crate) struct Outbox<'a>(pub(super) &'a Store);

impl Outbox<'_> {
    /// Up to `limit` notices that are due, oldest first. No server gets them again until `lease` has passed.
    pub(crate) async fn claim(&self, lease: Duration, limit: usize) -> Result<Vec<Notice>, StoreError> {
        let claim = Statement::new(CLAIM, [unix_ms().into(), unix_ms_in(lease).into(), (limit as i64).into()]);
        let rows = self.0.database.change(claim).await?;
        let read = |row| self.read(row).inspect_err(|error| tracing::error!(%error, "a notice cannot be read")).ok();
        let mut notices: Vec<_> = rows.into_iter().filter_map(read).collect();
        notices.sort_by_key(|notice| notice.created_at);
        Ok(notices)
    }

    /// Makes a notice due again after `wait`, unless another server has claimed it since.
    pub(crate) async fn retry(&self, notice: &Notice, wait: Duration) -> Result<(), StoreError> {
        let sql = "UPDATE gatherflow_outbox SET due_at = $3 WHERE id = $1 AND attempts = $2";
        let parameters = [notice.id.as_str().into(), i64::from(notice.attempts).into(), unix_ms_in(wait).into()];
        self.0.database.change(Statement::new(sql, parameters)).await.map(drop)
    }

    /// Erases a notice that has been delivered, or given up on.
    pub(crate) async fn remove(&self, notice: &Notice) -> Result<(), StoreError> {
        let sql = "DELETE FROM gatherflow_outbox WHERE id = $1 RETURNING id";
        self.0.remove(vec![Statement::new(sql, [notice.id.as_str().into()])]).await.map(drop)
    }

    /// Ends once this server has committed a notice since the last such wait. Other servers' notices do not end it.
    pub(crate) async fn added(&self) {
        self.0.has_notices.notified().await;
    }

    /// Erases the notices that have outlived their time, and returns how many there were.
    pub(crate) async fn expire(&self, now: i64) -> Result<usize, StoreError> {
        let sql = "DELETE FROM gatherflow_outbox WHERE kept_until <= $1 RETURNING id";
        Ok(self.0.remove(vec![Statement::new(sql, [now.into()])]).await?.len())
    }

    /// The statements that add a notice about a session.
    pub(super) fn add(&self, session: &str, standing: &Standing, body: &str) -> Result<Vec<Statement>, StoreError> {
        let (now, salt) = (unix_ms(), Salt::random()?);
        let id = format!("notice_{now:012x}{}", hex::encode(random::<12>()?));
        let sealer = self.0.keys.for_session(&id, &salt);
        let body = sealer.seal("body", body.as_bytes())?;
        let mut row = vec![session.into(), id.as_str().into(), now.into(), unix_ms_in(LIFETIME).into(), body.into()];
        row.extend(sealer.caller_cells(standing.caller.as_ref())?);
        Ok(self.0.database.insert_salted(&ADD, row, &id, &salt))
    }

    fn read(&self, mut row: Row) -> Result<Notice, StoreError> {
        let (id, salt) = (row.text()?, Salt(row.bytes()?));
        let body = self.0.keys.for_session(&id, &salt).open_text("body", &row.bytes()?)?;
        Ok(Notice { id, body, attempts: row.count()?, created_at: row.integer()? })
    }
}
