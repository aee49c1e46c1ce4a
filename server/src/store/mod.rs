//! Where sessions are kept. One set of statements runs on SQLite and on PostgreSQL. Times are Unix milliseconds.

mod database;
mod key_check;
mod key_file;
mod pieces;
#[cfg(test)]
mod plaintext;
mod postgres;
mod seal;
mod sql;
mod sqlite;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use database::Database;
pub(crate) use database::is_path;
use seal::Sealer;
pub(crate) use seal::{Keys, Salt};
pub(crate) use sql::StoreError;
use sql::{Cell, Row, Statement, Written};

/// How many sessions one statement expires or claims, so that turns do not wait behind it.
pub(crate) const BATCH: usize = 500;
/// An answer that begins so is not the answer itself, but the names of its pieces with commas between them.
const IN_PIECES: &str = "pieces:";

const LOAD: &str = "
    SELECT version, (SELECT salt FROM gatherflow_salts WHERE session = $1), record,
        (SELECT answer FROM gatherflow_answers WHERE session = $1 AND key = $2)
    FROM gatherflow_sessions WHERE id = $1 AND expires_at > $3";
const CREATE: &str = "
    INSERT INTO gatherflow_sessions (id, revision, expires_at, lease_ends_at, record, version)
    VALUES ($1, $2, $3, $4, $5, $6)";
const KEEP_SALT: &str = "INSERT INTO gatherflow_salts (session, salt) VALUES ($1, $2)";
const UPDATE: &str = "
    UPDATE gatherflow_sessions
    SET revision = $2, expires_at = $3, lease_ends_at = $4, record = $5
    WHERE id = $1";
const LOG: &str = "INSERT INTO gatherflow_inputs (session, position, entry) VALUES ($1, $2, $3)";
const KEEP_ANSWER: &str = "
    INSERT INTO gatherflow_answers (session, key, answer) VALUES ($1, $2, $3)
    ON CONFLICT (session, key) DO UPDATE SET answer = excluded.answer";
const KEEP_PIECE: &str =
    "INSERT INTO gatherflow_pieces (session, name, piece) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
const DELETE: &str = "DELETE FROM gatherflow_sessions WHERE id = $1 AND expires_at > $2 RETURNING id";
// These two state their condition twice: PostgreSQL checks the outer one again after waiting for a row.
const CLAIM: &str = "
    UPDATE gatherflow_sessions SET lease_ends_at = $2
    WHERE lease_ends_at <= $1 AND id IN (SELECT id FROM gatherflow_sessions WHERE lease_ends_at <= $1 LIMIT $3)
    RETURNING id";
const EXPIRE: &str = "
    DELETE FROM gatherflow_sessions
    WHERE expires_at <= $1 AND id IN (SELECT id FROM gatherflow_sessions WHERE expires_at <= $1 LIMIT $2)
    RETURNING id";

pub(crate) struct Store {
    database: Database,
    keys: Keys,
    /// Where the key that seals is kept, if the operator gave none.
    key_file: Option<PathBuf>,
    /// The database's log may still hold a session that has been deleted.
    has_deleted: AtomicBool,
}

/// One turn of a session, written whole or not at all.
pub(crate) struct Commit<'a> {
    pub(crate) id: &'a str,
    pub(crate) version: &'a str,
    /// A new one for a start, and after that the one that was loaded.
    pub(crate) salt: &'a Salt,
    /// The entry's place in the input log. The start is 1.
    pub(crate) position: u32,
    pub(crate) entry: &'a str,
    pub(crate) revision: u32,
    pub(crate) record: &'a str,
    pub(crate) expires_at: i64,
    /// While a server makes a tool call: when another may take it over.
    pub(crate) lease_ends_at: Option<i64>,
    /// An idempotency key, and the answer that a repeat gets.
    pub(crate) keyed_answer: Option<(&'a str, &'a str)>,
}

pub(crate) struct SessionRow {
    pub(crate) version: String,
    pub(crate) salt: Salt,
    pub(crate) record: String,
    /// The answer kept under the idempotency key that was asked about.
    pub(crate) keyed_answer: Option<String>,
}

impl Store {
    /// Opens a PostgreSQL URL, or else a SQLite file, and brings its format up to date.
    ///
    /// SQLite also has the key in its key file, which it makes if it has no other. So it never stores in the clear.
    pub(crate) async fn open(location: &str, mut keys: Keys, now: i64) -> Result<Self, StoreError> {
        let database = Database::open(location).await?;
        let is_key_given = !keys.is_empty();
        let key_file = is_path(location).then(|| PathBuf::from(format!("{location}.key")));
        if let Some(path) = &key_file {
            keys.append(key_file::read(path)?);
        }
        if let Some(id) = key_check::missing_key(&database, &keys, now).await? {
            let or_file = key_file.map(|path| format!(", or put back {}", path.display())).unwrap_or_default();
            return Err(StoreError::Unreadable(format!(
                "it holds sessions that were encrypted with a key that this server lacks (its SHA-256 begins {id}): \
                 add that key to GATHERFLOW_ENCRYPTION_KEY{or_file}"
            )));
        }
        if let Some(path) = key_file.as_ref().filter(|_| keys.is_empty()) {
            keys = key_file::create(path)?;
        }
        key_check::list_key(&database, &keys).await?;
        key_check::seal_outdated(&database, &keys).await?;
        // The last server may have been killed between a deletion and clearing the log.
        Ok(Self { database, keys, key_file: key_file.filter(|_| !is_key_given), has_deleted: AtomicBool::new(true) })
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
        let record = sealer.open_text("record", &row.bytes()?)?;
        let mut keyed_answer = row.optional_bytes()?.map(|bytes| sealer.open_text("answer", &bytes)).transpose()?;
        if let Some(names) = keyed_answer.as_ref().and_then(|answer| answer.strip_prefix(IN_PIECES)) {
            let Some(joined) = self.join_pieces(id, &sealer, names).await? else { return Ok(None) };
            keyed_answer = Some(joined);
        }
        Ok(Some(SessionRow { version, salt, record, keyed_answer }))
    }

    /// False if another turn has taken that position, or the session is gone. The log's primary key is the guard.
    pub(crate) async fn commit(&self, commit: &Commit<'_>) -> Result<bool, StoreError> {
        Ok(matches!(self.database.write(self.statements(commit)?).await?, Written::Committed(_)))
    }

    /// Stores a session and deletes it in one transaction, which needs all that a real one does.
    pub(crate) async fn try_writing(&self) -> Result<(), StoreError> {
        if let Database::Sqlite(sqlite) = &self.database {
            sqlite.check_file()?;
        }
        let salt = Salt::random()?;
        let id = format!("probe:{}", hex::encode(seal::random::<16>()?));
        let mut statements = self.statements(&Commit {
            id: &id,
            version: "",
            salt: &salt,
            position: 1,
            entry: "",
            revision: 1,
            record: "",
            expires_at: 1,
            lease_ends_at: None,
            keyed_answer: Some(("", "")),
        })?;
        statements.push(Statement::new(DELETE, [id.as_str().into(), 0.into()]));
        self.database.write(statements).await.map(drop)
    }

    /// The input log, in order.
    pub(crate) async fn entries(&self, id: &str, salt: &Salt) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT entry FROM gatherflow_inputs WHERE session = $1 ORDER BY position";
        let rows = self.database.read(Statement::new(sql, [id.into()])).await?;
        let sealer = self.keys.for_session(id, salt);
        rows.into_iter().map(|mut row| sealer.open_text("entry", &row.bytes()?)).collect()
    }

    /// False if there was no such session.
    pub(crate) async fn delete(&self, id: &str, now: i64) -> Result<bool, StoreError> {
        Ok(!self.remove(Statement::new(DELETE, [id.into(), now.into()])).await?.is_empty())
    }

    /// Deletes up to [`BATCH`] expired sessions, and returns their ids.
    pub(crate) async fn expire(&self, now: i64) -> Result<Vec<String>, StoreError> {
        self.remove(Statement::new(EXPIRE, [now.into(), (BATCH as i64).into()])).await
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

    /// How many sessions there are, and how many of them have an id that begins with `prefix`.
    pub(crate) async fn count(&self, prefix: &str) -> Result<(i64, i64), StoreError> {
        let sql = "SELECT count(*), count(*) FILTER (WHERE substr(id, 1, length($1)) = $1) FROM gatherflow_sessions";
        let row = self.database.read(Statement::new(sql, [prefix.into()])).await?.pop();
        row.map_or(Ok((0, 0)), |mut row| Ok((row.integer()?, row.integer()?)))
    }

    async fn remove(&self, statement: Statement) -> Result<Vec<String>, StoreError> {
        let mut rows = self.database.change(statement).await?;
        self.has_deleted.fetch_or(!rows.is_empty(), Ordering::SeqCst);
        rows.iter_mut().map(Row::text).collect()
    }

    /// The one that can meet a conflict comes first.
    fn statements(&self, commit: &Commit<'_>) -> Result<Vec<Statement>, StoreError> {
        let (id, sealer) = (commit.id, self.keys.for_session(commit.id, commit.salt));
        let entry = sealer.seal("entry", commit.entry.as_bytes())?;
        let log = Statement::new(LOG, [id.into(), i64::from(commit.position).into(), entry.into()]);
        let mut row = vec![
            id.into(),
            i64::from(commit.revision).into(),
            commit.expires_at.into(),
            Cell::Integer(commit.lease_ends_at),
            sealer.seal("record", commit.record.as_bytes())?.into(),
        ];
        let mut statements = if commit.position == 1 {
            row.push(commit.version.into());
            vec![Statement::new(CREATE, row), Statement::new(KEEP_SALT, [id.into(), commit.salt.0.clone().into()]), log]
        } else {
            vec![log, Statement::new(UPDATE, row)]
        };
        if let Some((key, answer)) = commit.keyed_answer {
            statements.extend(keep_answer(id, &sealer, key, answer)?);
        }
        Ok(statements)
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

fn keep_answer(id: &str, sealer: &Sealer<'_>, key: &str, answer: &str) -> Result<Vec<Statement>, StoreError> {
    let keep = |text: &str| {
        Ok(Statement::new(KEEP_ANSWER, [id.into(), key.into(), sealer.seal("answer", text.as_bytes())?.into()]))
    };
    let Some(pieces) = pieces::cut(answer.as_bytes()) else { return keep(answer).map(|whole| vec![whole]) };
    let names = pieces.iter().map(|piece| sealer.piece_name(piece)).collect::<Result<Vec<_>, _>>()?;
    let distinct: BTreeMap<_, _> = names.iter().map(String::as_str).zip(pieces).collect();
    let keep_piece = |(name, piece)| {
        Ok(Statement::new(KEEP_PIECE, [id.into(), Cell::from(name), sealer.seal("piece", piece)?.into()]))
    };
    distinct.into_iter().map(keep_piece).chain([keep(&format!("{IN_PIECES}{}", names.join(",")))]).collect()
}
