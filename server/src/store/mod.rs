//! Where sessions are kept. One set of statements runs on SQLite and on PostgreSQL. Times are Unix milliseconds.

mod caller;
mod commit;
mod database;
mod expiry;
mod key_check;
mod key_file;
mod outbox;
mod outcome;
mod pieces;
#[cfg(test)]
mod plaintext;
mod postgres;
mod seal;
mod search;
mod sql;
mod sqlite;
mod time;
mod undescribed;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

pub use caller::Caller;
pub(crate) use commit::{Commit, Standing};
use database::Database;
pub(crate) use database::is_path;
pub(crate) use expiry::Due;
pub(crate) use outbox::{Notice, Outbox};
pub use outcome::Outcome;
use pieces::IN_PIECES;
pub(crate) use seal::Keys;
use seal::{Salt, Sealer};
use search::Search;
pub use search::{Cursor, Filter, Page, Summary};
pub(crate) use sql::StoreError;
use sql::{Opening, Row, Statement};
pub(crate) use time::{unix_ms, unix_ms_in};
use tokio::sync::Notify;
pub(crate) use undescribed::Undescribed;

/// How many sessions are expired, claimed or erased at once, so that turns do not wait behind them.
pub(crate) const BATCH: usize = 500;
/// How the id of a chat begins.
pub(crate) const CHAT_PREFIX: &str = "chat:";

const LOAD: &str = "
    SELECT version, (SELECT salt FROM gatherflow_salts WHERE session = $1), caller, started_at, position, outcome,
        expires_at, coalesce(lease_ends_at, 0), record,
        (SELECT answer FROM gatherflow_answers WHERE session = $1 AND key = $2)
    FROM gatherflow_sessions WHERE id = $1 AND expires_at > $3";
const DELETE: &str = "DELETE FROM gatherflow_sessions WHERE id = $1 RETURNING id";
const DELETE_NOTICES: &str = "DELETE FROM gatherflow_outbox WHERE session = $1";
// It states its condition twice: PostgreSQL checks the outer one again after waiting for a row.
const CLAIM: &str = "
    UPDATE gatherflow_sessions SET lease_ends_at = $2
    WHERE lease_ends_at <= $1 AND id IN (SELECT id FROM gatherflow_sessions WHERE lease_ends_at <= $1 LIMIT $3)
    RETURNING id";

pub(crate) struct Store {
    database: Database,
    keys: Keys,
    /// Where the key that seals is kept, if the operator gave none.
    key_file: Option<PathBuf>,
    /// The database's log may still hold a session that has been deleted.
    has_deleted: AtomicBool,
    has_notices: Notify,
}

pub(crate) struct SessionRow {
    pub(crate) version: String,
    pub(crate) standing: Standing,
    pub(crate) record: String,
    /// The answer kept under the idempotency key that was asked about.
    pub(crate) keyed_answer: Option<String>,
}

impl Store {
    /// Opens a PostgreSQL URL, or else a SQLite file, and brings its format up to date.
    ///
    /// SQLite also has the key in its key file, which it makes if it has no other. So it never stores in the clear.
    pub(crate) async fn open(location: &str, keys: Keys, now: i64) -> Result<Self, StoreError> {
        let mut store = Self::connect(location, keys, now, Opening::ToServe).await?;
        if let Some(path) = store.key_file.as_ref().filter(|_| store.keys.is_empty()) {
            store.keys = key_file::create(path)?;
        }
        store.list_key().await?;
        key_check::seal_outdated(&store.database, &store.keys).await?;
        Ok(store)
    }

    /// Opens a store that a server may be using. It makes no file, and refuses a format that would need migrating.
    pub(crate) async fn open_as_it_is(location: &str, keys: Keys, now: i64) -> Result<Self, StoreError> {
        Self::connect(location, keys, now, Opening::AsItIs).await
    }

    async fn connect(location: &str, mut keys: Keys, now: i64, opening: Opening) -> Result<Self, StoreError> {
        let database = Database::open(location, opening).await?;
        let is_key_given = !keys.is_empty();
        let key_file = is_path(location).then(|| PathBuf::from(format!("{location}.key")));
        if let Some(path) = &key_file {
            keys.append(key_file::read(path)?);
        }
        if let Some(id) = key_check::missing_key(&database, &keys, now, opening).await? {
            let or_file = key_file.map(|path| format!(", or put back {}", path.display())).unwrap_or_default();
            return Err(StoreError::Unreadable(format!(
                "it holds sessions that were encrypted with another key (its SHA-256 begins {id}): \
                 add that key to GATHERFLOW_ENCRYPTION_KEY{or_file}"
            )));
        }
        // The last server may have been killed between a deletion and clearing the log.
        let (key_file, has_deleted) = (key_file.filter(|_| !is_key_given), AtomicBool::new(true));
        Ok(Self { database, keys, key_file, has_deleted, has_notices: Notify::new() })
    }

    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox(self)
    }

    pub(crate) fn search(&self, now: i64) -> Search<'_> {
        Search { store: self, now }
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        !self.keys.is_empty()
    }

    pub(crate) fn key_file(&self) -> Option<&Path> {
        self.key_file.as_deref()
    }

    /// A server that starts takes a key off the list if no session needs it yet, so each server lists its own again.
    pub(crate) async fn list_key(&self) -> Result<(), StoreError> {
        key_check::list_key(&self.database, &self.keys).await
    }

    pub(crate) async fn add_flow(&self, version: &str, sources: &str) -> Result<(), StoreError> {
        let sql = "INSERT INTO gatherflow_flows (version, sources) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.database.change(Statement::new(sql, [version.into(), sources.into()])).await.map(drop)
    }

    pub(crate) async fn flow(&self, version: &str) -> Result<Option<String>, StoreError> {
        let sql = "SELECT sources FROM gatherflow_flows WHERE version = $1";
        self.database.read(Statement::new(sql, [version.into()])).await?.first_mut().map(Row::text).transpose()
    }

    pub(crate) async fn load(&self, id: &str, key: Option<&str>, now: i64) -> Result<Option<SessionRow>, StoreError> {
        let statement = Statement::new(LOAD, [id.into(), key.unwrap_or_default().into(), now.into()]);
        let Some(mut row) = self.database.read(statement).await?.pop() else { return Ok(None) };
        let (version, salt) = (row.text()?, Salt(row.bytes()?));
        let sealer = self.keys.for_session(id, &salt);
        let standing = Standing {
            caller: sealer.open_caller(row.optional_bytes()?),
            started_at: row.integer()?,
            position: row.integer()?,
            outcome: Outcome::read(&mut row)?,
            expires_at: row.integer()?,
            is_leased: row.integer()? != 0,
            salt: salt.clone(),
        };
        let record = sealer.open_text("record", &row.bytes()?)?;
        let mut keyed_answer = row.optional_bytes()?.map(|bytes| sealer.open_text("answer", &bytes)).transpose()?;
        if let Some(names) = keyed_answer.as_ref().and_then(|answer| answer.strip_prefix(IN_PIECES)) {
            let Some(joined) = self.join_pieces(id, &sealer, names).await? else { return Ok(None) };
            keyed_answer = Some(joined);
        }
        Ok(Some(SessionRow { version, standing, record, keyed_answer }))
    }

    /// The last stored id of the series `first`, `first-2`, `first-3`, and when its session expires.
    pub(crate) async fn last_of_series(&self, first: &str) -> Result<Option<(String, i64)>, StoreError> {
        // `:` follows the digits.
        let sql = "SELECT id, expires_at FROM gatherflow_sessions WHERE id >= $1 AND id < $2
                   ORDER BY length(id) DESC, id DESC LIMIT 1";
        let statement = Statement::new(sql, [first.into(), format!("{first}-:").as_str().into()]);
        self.database.read(statement).await?.pop().map(|mut row| Ok((row.text()?, row.integer()?))).transpose()
    }

    /// Moves `standing` on. False if another turn has followed it first, or the session is gone.
    pub(crate) async fn commit(&self, standing: &mut Standing, commit: &Commit<'_>) -> Result<bool, StoreError> {
        let statements = commit.statements(&self.database, &self.keys, standing)?;
        let is_committed = self.apply(commit.id, statements, Some((standing, commit.notices))).await?;
        if is_committed {
            standing.follow(commit);
        }
        Ok(is_committed)
    }

    /// Stores a session and deletes it in one transaction, which needs all that a real one does.
    pub(crate) async fn try_writing(&self) -> Result<(), StoreError> {
        if let Database::Sqlite(sqlite) = &self.database {
            sqlite.check_file()?;
        }
        let id = format!("probe:{}", hex::encode(seal::random::<16>()?));
        let commit = Commit {
            id: &id,
            flow: "",
            version: "",
            entry: "",
            revision: 1,
            outcome: Outcome::Open,
            record: "",
            now: 0,
            expires_at: 1,
            kept_until: 1,
            lease_ends_at: None,
            keyed_answer: Some(("", "")),
            notices: &[],
        };
        let mut statements = commit.statements(&self.database, &self.keys, &Standing::new(None, 0)?)?;
        statements.push(Statement::new(DELETE, [id.as_str().into()]));
        self.database.write(statements).await.map(drop)
    }

    /// Deletes a session, and leaves its notices to be delivered. False if there was no such session.
    pub(crate) async fn delete(&self, id: &str) -> Result<bool, StoreError> {
        Ok(!self.remove(vec![Statement::new(DELETE, [id.into()])]).await?.is_empty())
    }

    /// Deletes sessions and their notices in one transaction. Returns the ids of the sessions that there were.
    pub(crate) async fn delete_with_notices(&self, ids: &[String]) -> Result<Vec<String>, StoreError> {
        // The session goes first, since that waits for a turn which is adding a notice.
        let both = |id: &String| [DELETE, DELETE_NOTICES].map(|sql| Statement::new(sql, [id.as_str().into()]));
        let deleted = self.remove(ids.iter().flat_map(both).collect()).await;
        self.has_deleted.store(true, Ordering::SeqCst);
        deleted
    }

    /// Has a session expire now. False if there was no such session.
    pub(crate) async fn expire_now(&self, id: &str, now: i64) -> Result<bool, StoreError> {
        let sql = "UPDATE gatherflow_sessions SET expires_at = $2, sweep_at = $2 WHERE id = $1 AND expires_at > $2";
        self.database.apply(vec![Statement::new(sql, [id.into(), now.into()])]).await
    }

    /// Whether a deleted session waits for [`Store::erase_deleted`].
    pub(crate) fn has_deleted(&self) -> bool {
        self.has_deleted.load(Ordering::SeqCst)
    }

    /// Removes what the database's log still holds of deleted sessions. If that cannot be done yet, it stays to do.
    pub(crate) async fn erase_deleted(&self) -> Result<(), StoreError> {
        self.has_deleted.store(false, Ordering::SeqCst);
        let cleared = self.database.clear_log().await;
        self.has_deleted.fetch_or(!matches!(cleared, Ok(true)), Ordering::SeqCst);
        cleared.map(drop)
    }

    pub(crate) async fn renew_lease(&self, id: &str, until: i64) -> Result<(), StoreError> {
        let sql = "UPDATE gatherflow_sessions SET lease_ends_at = $2 WHERE id = $1 AND lease_ends_at IS NOT NULL";
        self.database.change(Statement::new(sql, [id.into(), until.into()])).await.map(drop)
    }

    /// Takes over sessions whose lease has run out, and returns their ids.
    pub(crate) async fn claim_leases(&self, now: i64, until: i64) -> Result<Vec<String>, StoreError> {
        let statement = Statement::new(CLAIM, [now.into(), until.into(), (BATCH as i64).into()]);
        self.database.change(statement).await?.iter_mut().map(Row::text).collect()
    }

    /// How many sessions there are, and how many of them are chats.
    pub(crate) async fn count(&self) -> Result<(i64, i64), StoreError> {
        let sql = "SELECT count(*), count(*) FILTER (WHERE substr(id, 1, length($1)) = $1) FROM gatherflow_sessions";
        let row = self.database.read(Statement::new(sql, [CHAT_PREFIX.into()])).await?.pop();
        row.map_or(Ok((0, 0)), |mut row| Ok((row.integer()?, row.integer()?)))
    }

    /// The ids that `statements` return.
    async fn remove(&self, statements: Vec<Statement>) -> Result<Vec<String>, StoreError> {
        let mut rows = self.database.write(statements).await?;
        self.has_deleted.fetch_or(!rows.is_empty(), Ordering::SeqCst);
        rows.iter_mut().map(Row::text).collect()
    }

    /// As [`Database::apply`], with notices about the session.
    async fn apply(
        &self,
        id: &str,
        mut statements: Vec<Statement>,
        notices: Option<(&Standing, &[String])>,
    ) -> Result<bool, StoreError> {
        let without_notices = statements.len();
        if let Some((standing, bodies)) = notices {
            for body in bodies {
                statements.extend(self.outbox().add(id, standing, body)?);
            }
        }
        let has_notices = statements.len() > without_notices;
        let is_applied = self.database.apply(statements).await?;
        if is_applied && has_notices {
            self.has_notices.notify_one();
        }
        Ok(is_applied)
    }

    /// None if the session was deleted meanwhile.
    async fn join_pieces(&self, id: &str, sealer: &Sealer<'_>, names: &str) -> Result<Option<String>, StoreError> {
        let sql = "SELECT piece FROM gatherflow_pieces WHERE session = $1 AND name = $2";
        let mut answer = Vec::new();
        for name in names.split(',') {
            let row = self.database.read(Statement::new(sql, [id.into(), name.into()])).await?.pop();
            let Some(mut row) = row else { return Ok(None) };
            answer.extend(sealer.open("piece", &row.bytes()?)?);
        }
        String::from_utf8(answer).map(Some).map_err(|_| seal::damaged())
    }
}
