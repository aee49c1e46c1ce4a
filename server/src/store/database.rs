//! SQLite or PostgreSQL, behind one set of calls.

use std::path::Path;

use super::postgres::Postgres;
use super::seal::Salt;
use super::sql::{Cell, Opening, Row, Salted, Statement, StoreError};
use super::sqlite::Sqlite;

pub(super) enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

impl Database {
    /// Opens a PostgreSQL URL, or else a SQLite file.
    pub(super) async fn open(location: &str, opening: Opening) -> Result<Self, StoreError> {
        match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(Postgres::open(location, opening).await?)),
            _ if is_path(location) => Ok(Self::Sqlite(Sqlite::open(Path::new(location), opening)?)),
            _ => Err(StoreError::Unreadable("expected a file's path or a postgres:// URL".to_owned())),
        }
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.read(statement).await,
            Self::Postgres(postgres) => Box::pin(postgres.read(statement)).await,
        }
    }

    /// Runs `statements` as one transaction, and returns their rows.
    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.write(statements).await,
            Self::Postgres(postgres) => Box::pin(postgres.write(statements)).await,
        }
    }

    /// Writes one statement, and returns its rows.
    pub(super) async fn change(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        self.write(vec![statement]).await
    }

    /// Changes one session, in a transaction that others share. The first statement inserts, updates or deletes the
    /// session's row. If it changes nothing, the rest are not run and the answer is false.
    ///
    /// The rest are each an `INSERT` of `VALUES`. In all of them `$1` is the session's id, and none has a subquery or
    /// returns rows. That lets PostgreSQL run many at once.
    pub(super) async fn apply(&self, statements: Vec<Statement>) -> Result<bool, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.apply(statements).await,
            Self::Postgres(postgres) => postgres.apply(statements).await,
        }
    }

    /// The statements that insert `row`, whose id is `id`, and its salt.
    pub(super) fn insert_salted(&self, insert: &Salted, mut row: Vec<Cell>, id: &str, salt: &Salt) -> Vec<Statement> {
        let salt = Cell::from(salt.0.clone());
        match self {
            Self::Sqlite(_) => {
                let keep_salt = "INSERT INTO gatherflow_salts (session, salt) VALUES ($1, $2)";
                vec![Statement::new(insert.without_salt, row), Statement::new(keep_salt, [id.into(), salt])]
            }
            Self::Postgres(_) => {
                row.push(salt);
                vec![Statement::new(insert.with_salt, row)]
            }
        }
    }

    /// Empties SQLite's write-ahead log, which holds rows as they were before they were deleted. False if another
    /// program is in the way. PostgreSQL's log is its operator's to keep.
    pub(super) async fn clear_log(&self) -> Result<bool, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.clear_log().await,
            Self::Postgres(_) => Ok(true),
        }
    }

    /// Rewrites the database's files with only the rows that are in use.
    pub(super) async fn compact(&self) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.compact().await,
            Self::Postgres(postgres) => postgres.compact().await,
        }
    }
}

/// Whether `location` names a file. A URL, or settings such as `host=db user=ivr`, may hold a password.
pub(crate) fn is_path(location: &str) -> bool {
    let has_setting = ["host=", "hostaddr=", "dbname=", "user=", "password="]
        .iter()
        .any(|key| location.split_whitespace().any(|word| word.starts_with(key)));
    !(location.is_empty() || location.contains("://") || has_setting)
}
