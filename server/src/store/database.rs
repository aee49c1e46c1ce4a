//! SQLite or PostgreSQL, behind one set of calls.

use std::path::Path;

use super::postgres::Postgres;
use super::sql::{Row, Statement, StoreError, Written};
use super::sqlite::Sqlite;

pub(super) enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

impl Database {
    /// Opens a PostgreSQL URL, or else a SQLite file, and brings its tables up to date.
    pub(super) async fn open(location: &str) -> Result<Self, StoreError> {
        match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(Postgres::open(location).await?)),
            _ if is_path(location) => Ok(Self::Sqlite(Sqlite::open(Path::new(location))?)),
            _ => Err(StoreError::Unreadable("expected a file's path or a postgres:// URL".to_owned())),
        }
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.read(statement).await,
            Self::Postgres(postgres) => Box::pin(postgres.read(statement)).await,
        }
    }

    /// Runs `statements` as one transaction.
    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Written, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.write(statements).await,
            Self::Postgres(postgres) => Box::pin(postgres.write(statements)).await,
        }
    }

    /// Writes one statement, and returns its rows.
    pub(super) async fn change(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match self.write(vec![statement]).await? {
            Written::Committed(rows) => Ok(rows),
            Written::Conflict => Ok(Vec::new()),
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
