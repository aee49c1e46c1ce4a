//! Sessions from a database of format 1, which kept their outcome and caller only inside sealed values.

use super::caller::Caller;
use super::outcome::Outcome;
use super::seal::Salt;
use super::sql::{Row, Statement, StoreError};
use super::{BATCH, Store};

const LIST: &str = "
    SELECT id, version, (SELECT salt FROM gatherflow_salts WHERE session = t.id), record,
        (SELECT entry FROM gatherflow_inputs WHERE session = t.id AND position = 1)
    FROM gatherflow_sessions t WHERE outcome = '' LIMIT $1";
const DESCRIBE: &str = "
    UPDATE gatherflow_sessions
    SET flow = $2, outcome = $3, started_at = $4, updated_at = $4, caller = $5, caller_hash = $6
    WHERE id = $1 AND outcome = ''";

/// A session that no list shows yet. A value that cannot be opened is empty.
pub(crate) struct Undescribed {
    pub(crate) id: String,
    pub(crate) version: String,
    pub(crate) record: String,
    /// The first entry of its log.
    pub(crate) start: String,
    salt: Salt,
}

impl Undescribed {
    /// Up to [`BATCH`] of them.
    pub(crate) async fn list(store: &Store) -> Result<Vec<Self>, StoreError> {
        let read = |mut row: Row| {
            let (id, version, salt) = (row.text()?, row.text()?, Salt(row.bytes()?));
            let sealer = store.keys.for_session(&id, &salt);
            let record = sealer.open_text("record", &row.bytes()?).unwrap_or_default();
            let start = sealer.open_text("entry", &row.optional_bytes()?.unwrap_or_default()).unwrap_or_default();
            Ok(Self { id, version, record, start, salt })
        };
        let list = Statement::new(LIST, [(BATCH as i64).into()]).without_deadline();
        store.database.read(list).await?.into_iter().map(read).collect()
    }

    pub(crate) async fn describe(
        self,
        store: &Store,
        flow: String,
        outcome: Outcome,
        started_at: i64,
        caller: Option<Caller>,
    ) -> Result<(), StoreError> {
        let mut row = vec![self.id.as_str().into(), flow.as_str().into(), outcome.name().into(), started_at.into()];
        row.extend(store.keys.for_session(&self.id, &self.salt).caller_cells(caller.as_ref())?);
        store.database.apply(vec![Statement::new(DESCRIBE, row)]).await.map(drop)
    }
}
