//! Where sessions are kept. One set of statements runs on SQLite and on PostgreSQL. Times are Unix milliseconds.

mod postgres;
mod seal;
mod sql;
mod sqlite;

use std::path::Path;

use postgres::Postgres;
pub(crate) use seal::Keys;
pub(crate) use sql::StoreError;
use sql::{Cell, Row, Statement, Written};
use sqlite::Sqlite;

/// How many sessions one statement expires or claims, so that turns do not wait behind it.
pub(crate) const BATCH: usize = 500;

const LOAD: &str = "
    SELECT version, record, (SELECT answer FROM gatherflow_answers WHERE session = $1 AND key = $2)
    FROM gatherflow_sessions WHERE id = $1 AND expires_at > $3";
const CREATE: &str = "
    INSERT INTO gatherflow_sessions (id, revision, expires_at, lease_ends_at, record, version)
    VALUES ($1, $2, $3, $4, $5, $6)";
const UPDATE: &str = "
    UPDATE gatherflow_sessions
    SET revision = $2, expires_at = $3, lease_ends_at = $4, record = $5
    WHERE id = $1";
const LOG: &str = "INSERT INTO gatherflow_inputs (session, position, entry) VALUES ($1, $2, $3)";
const KEEP_ANSWER: &str = "
    INSERT INTO gatherflow_answers (session, key, answer) VALUES ($1, $2, $3)
    ON CONFLICT (session, key) DO UPDATE SET answer = excluded.answer";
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
}

enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

/// One turn of a session, written whole or not at all.
pub(crate) struct Commit<'a> {
    pub(crate) id: &'a str,
    pub(crate) version: &'a str,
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

/// A session's row.
pub(crate) struct Stored {
    pub(crate) version: String,
    pub(crate) record: String,
    /// The answer kept under the idempotency key that was asked about.
    pub(crate) keyed_answer: Option<String>,
}

impl Store {
    /// Opens a PostgreSQL URL, or else a SQLite file, and brings its format up to date.
    pub(crate) async fn open(location: &str, keys: Keys) -> Result<Self, StoreError> {
        let database = match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Database::Postgres(Postgres::open(location).await?),
            _ if Self::is_path(location) => Database::Sqlite(Sqlite::open(Path::new(location))?),
            _ => return Err(StoreError::Unreadable("expected a file's path or a postgres:// URL".to_owned())),
        };
        Ok(Self { database, keys })
    }

    /// Whether `location` names a file. A URL, or settings such as `host=db user=ivr`, may hold a password.
    pub(crate) fn is_path(location: &str) -> bool {
        let has_setting = ["host=", "hostaddr=", "dbname=", "user=", "password="]
            .iter()
            .any(|key| location.split_whitespace().any(|word| word.starts_with(key)));
        !(location.is_empty() || location.contains("://") || has_setting)
    }

    pub(crate) async fn add_flow(&self, version: &str, sources: &str) -> Result<(), StoreError> {
        let sql = "INSERT INTO gatherflow_flows (version, sources) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.change(Statement::new(sql, [version.into(), sources.into()])).await.map(drop)
    }

    pub(crate) async fn flow(&self, version: &str) -> Result<Option<String>, StoreError> {
        let sql = "SELECT sources FROM gatherflow_flows WHERE version = $1";
        self.read(Statement::new(sql, [version.into()])).await?.first_mut().map(Row::text).transpose()
    }

    pub(crate) async fn load(&self, id: &str, key: Option<&str>, now: i64) -> Result<Option<Stored>, StoreError> {
        let statement = Statement::new(LOAD, [id.into(), key.unwrap_or_default().into(), now.into()]);
        let Some(mut row) = self.read(statement).await?.pop() else { return Ok(None) };
        Ok(Some(Stored {
            version: row.text()?,
            record: self.unseal("record", id, &row.bytes()?)?,
            keyed_answer: row.optional_bytes()?.map(|bytes| self.unseal("answer", id, &bytes)).transpose()?,
        }))
    }

    /// False if another turn has taken that position, or the session is gone. The log's primary key is the guard.
    pub(crate) async fn commit(&self, commit: &Commit<'_>) -> Result<bool, StoreError> {
        let id = commit.id;
        let log =
            Statement::new(LOG, [id.into(), i64::from(commit.position).into(), self.seal("entry", id, commit.entry)?]);
        let mut row = vec![
            id.into(),
            i64::from(commit.revision).into(),
            commit.expires_at.into(),
            Cell::Integer(commit.lease_ends_at),
            self.seal("record", id, commit.record)?,
        ];
        let mut statements = if commit.position == 1 {
            row.push(commit.version.into());
            vec![Statement::new(CREATE, row), log]
        } else {
            vec![log, Statement::new(UPDATE, row)]
        };
        if let Some((key, answer)) = commit.keyed_answer {
            statements.push(Statement::new(KEEP_ANSWER, [id.into(), key.into(), self.seal("answer", id, answer)?]));
        }
        Ok(matches!(self.write(statements).await?, Written::Committed(_)))
    }

    /// The input log, in order.
    pub(crate) async fn entries(&self, id: &str) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT entry FROM gatherflow_inputs WHERE session = $1 ORDER BY position";
        let rows = self.read(Statement::new(sql, [id.into()])).await?;
        rows.into_iter().map(|mut row| self.unseal("entry", id, &row.bytes()?)).collect()
    }

    /// False if there was no such session.
    pub(crate) async fn delete(&self, id: &str, now: i64) -> Result<bool, StoreError> {
        let sql = "DELETE FROM gatherflow_sessions WHERE id = $1 AND expires_at > $2 RETURNING id";
        Ok(!self.change(Statement::new(sql, [id.into(), now.into()])).await?.is_empty())
    }

    pub(crate) async fn renew_lease(&self, id: &str, until: i64) -> Result<(), StoreError> {
        let sql = "UPDATE gatherflow_sessions SET lease_ends_at = $2 WHERE id = $1 AND lease_ends_at IS NOT NULL";
        self.change(Statement::new(sql, [id.into(), until.into()])).await.map(drop)
    }

    /// Takes over sessions whose lease has run out, and returns their ids.
    pub(crate) async fn claim_leases(&self, now: i64, until: i64) -> Result<Vec<String>, StoreError> {
        let statement = Statement::new(CLAIM, [now.into(), until.into(), (BATCH as i64).into()]);
        self.change(statement).await?.iter_mut().map(Row::text).collect()
    }

    /// Deletes up to [`BATCH`] expired sessions, and returns how many.
    pub(crate) async fn expire(&self, now: i64) -> Result<usize, StoreError> {
        Ok(self.change(Statement::new(EXPIRE, [now.into(), (BATCH as i64).into()])).await?.len())
    }

    pub(crate) async fn count(&self) -> Result<i64, StoreError> {
        let mut rows = self.read(Statement::new("SELECT count(*) FROM gatherflow_sessions", [])).await?;
        rows.first_mut().map_or(Ok(0), Row::integer)
    }

    fn seal(&self, column: &str, id: &str, text: &str) -> Result<Cell, StoreError> {
        self.keys.seal(&format!("{column} {id}"), text).map(Cell::from)
    }

    fn unseal(&self, column: &str, id: &str, stored: &[u8]) -> Result<String, StoreError> {
        self.keys.open(&format!("{column} {id}"), stored)
    }

    async fn change(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match self.write(vec![statement]).await? {
            Written::Committed(rows) => Ok(rows),
            Written::Conflict => Ok(Vec::new()),
        }
    }

    async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match &self.database {
            Database::Sqlite(sqlite) => sqlite.read(statement).await,
            Database::Postgres(postgres) => Box::pin(postgres.read(statement)).await,
        }
    }

    async fn write(&self, statements: Vec<Statement>) -> Result<Written, StoreError> {
        match &self.database {
            Database::Sqlite(sqlite) => sqlite.write(statements).await,
            Database::Postgres(postgres) => Box::pin(postgres.write(statements)).await,
        }
    }
}
