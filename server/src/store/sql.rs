//! What the two databases have in common: statements, values and failures.

use std::borrow::Cow;

/// Why the store could not do as it was asked.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// It may pass. A write that ends so may or may not have been committed.
    #[error("{0}")]
    Unavailable(String),
    /// What is stored cannot be read, and trying again will not help.
    #[error("{0}")]
    Unreadable(String),
}

impl StoreError {
    pub(super) fn closed() -> Self {
        Self::Unavailable("the database is closed".to_owned())
    }
}

/// What may be done to a database when it is opened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// It is made if it is not there, and brought up to date.
    ToServe,
    /// Nothing: a server may be using it.
    AsItIs,
}

/// A parameter or a column. Null keeps its type, since PostgreSQL checks it.
#[derive(Clone)]
pub(super) enum Cell {
    Integer(Option<i64>),
    Text(String),
    Bytes(Option<Vec<u8>>),
}

impl Cell {
    pub(super) fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { *integer } else { None }
    }

    pub(super) fn as_text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub(super) fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { bytes.as_deref() } else { None }
    }
}

impl From<i64> for Cell {
    fn from(integer: i64) -> Self {
        Self::Integer(Some(integer))
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Vec<u8>> for Cell {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(Some(bytes))
    }
}

/// SQL that both databases understand, with parameters written `$1`.
pub(super) struct Statement {
    pub(super) sql: Cow<'static, str>,
    pub(super) parameters: Vec<Cell>,
    pub(super) has_deadline: bool,
}

impl Statement {
    pub(super) fn new(sql: impl Into<Cow<'static, str>>, parameters: impl Into<Vec<Cell>>) -> Self {
        Self { sql: sql.into(), parameters: parameters.into(), has_deadline: true }
    }

    /// For work on a whole table, which no request waits for.
    pub(super) fn without_deadline(self) -> Self {
        Self { has_deadline: false, ..self }
    }
}

/// The insertion of a row that has a salt, which PostgreSQL keeps in the row and SQLite apart from it.
pub(super) struct Salted {
    pub(super) with_salt: &'static str,
    pub(super) without_salt: &'static str,
}

/// `$salt` is the parameter after those of `$values`. If the row's id is taken, nothing is inserted.
#[rustfmt::skip]
macro_rules! salted {
    ($table:literal, $columns:literal, $values:literal, $salt:literal) => {
        Salted {
            with_salt: concat!(
                "INSERT INTO ", $table, " (", $columns, ", salt) VALUES (", $values, ", ", $salt, ") ON CONFLICT DO NOTHING"),
            without_salt: concat!(
                "INSERT INTO ", $table, " (", $columns, ") VALUES (", $values, ") ON CONFLICT DO NOTHING"),
        }
    };
}
pub(super) use salted;

/// One row, whose columns are taken in order.
pub(super) struct Row(std::vec::IntoIter<Cell>);

impl Row {
    pub(super) fn new(cells: Vec<Cell>) -> Self {
        Self(cells.into_iter())
    }

    pub(super) fn cell(&mut self) -> Result<Cell, StoreError> {
        self.0.next().ok_or_else(wrong_column)
    }

    pub(super) fn integer(&mut self) -> Result<i64, StoreError> {
        match self.0.next() {
            Some(Cell::Integer(Some(integer))) => Ok(integer),
            _ => Err(wrong_column()),
        }
    }

    pub(super) fn count(&mut self) -> Result<u32, StoreError> {
        self.integer()?.try_into().map_err(|_| wrong_column())
    }

    pub(super) fn text(&mut self) -> Result<String, StoreError> {
        match self.0.next() {
            Some(Cell::Text(text)) => Ok(text),
            _ => Err(wrong_column()),
        }
    }

    pub(super) fn bytes(&mut self) -> Result<Vec<u8>, StoreError> {
        self.optional_bytes()?.ok_or_else(wrong_column)
    }

    pub(super) fn optional_bytes(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        match self.0.next() {
            Some(Cell::Bytes(bytes)) => Ok(bytes),
            _ => Err(wrong_column()),
        }
    }
}

fn wrong_column() -> StoreError {
    StoreError::Unreadable("a column of the database does not have the type that gatherflow gave it".to_owned())
}

/// Whether a database of format `version` can be used with no migration.
pub(super) fn check_format(version: i64, all: &[&str]) -> Result<(), StoreError> {
    let why = match migrations_after(version, all)? {
        [] => return Ok(()),
        _ if version == 0 => "no gatherflow server has used it",
        _ => "it has an older format: start this release's `gatherflow serve` on it once, which migrates it",
    };
    Err(StoreError::Unreadable(why.to_owned()))
}

/// The scripts that take a database of format `version` to the latest.
pub(super) fn migrations_after<'a>(version: i64, all: &'a [&'a str]) -> Result<&'a [&'a str], StoreError> {
    usize::try_from(version).ok().and_then(|applied| all.get(applied..)).ok_or_else(|| {
        let latest = all.len();
        StoreError::Unreadable(format!(
            "the database has format version {version}, and this release reads up to {latest}: upgrade gatherflow"
        ))
    })
}
