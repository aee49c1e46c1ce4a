//! What the two databases have in common: statements, values and failures.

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

/// A parameter or a column. Null keeps its type, since PostgreSQL checks it.
#[derive(Clone)]
pub(super) enum Cell {
    Integer(Option<i64>),
    Text(String),
    Bytes(Option<Vec<u8>>),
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
    pub(super) sql: &'static str,
    pub(super) parameters: Vec<Cell>,
    pub(super) has_deadline: bool,
}

impl Statement {
    pub(super) fn new(sql: &'static str, parameters: impl Into<Vec<Cell>>) -> Self {
        Self { sql, parameters: parameters.into(), has_deadline: true }
    }

    /// For work on a whole table, which no request waits for.
    pub(super) fn without_deadline(self) -> Self {
        Self { has_deadline: false, ..self }
    }
}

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

/// How a transaction ended.
pub(super) enum Written {
    /// With the rows that its statements returned.
    Committed(Vec<Row>),
    /// Its first statement broke a primary or foreign key, so nothing was written.
    Conflict,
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
