//! SQLite, on a thread of its own. Whatever arrives during one commit shares the next, and so its wait for the disk.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, Transaction, TransactionBehavior, params_from_iter};
use tokio::sync::oneshot;

use super::sql::{Cell, Row, Statement, StoreError, Written, migrations_after};

const MIGRATIONS: &[&str] = &[include_str!("../../migrations/1.sqlite.sql")];
/// "gflw", in the file's header.
const APPLICATION_ID: i64 = 0x6766_6c77;
const MAX_GROUP: usize = 512;
/// How long to wait for another process that is writing to the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(3);
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = FAST;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 4000;";

type Reply<T> = oneshot::Sender<Result<T, StoreError>>;

enum Job {
    Read(Statement, Reply<Vec<Row>>),
    Write(Vec<Statement>, Reply<Written>),
    Close,
}

pub(super) struct Sqlite {
    jobs: mpsc::Sender<Job>,
    thread: Option<JoinHandle<()>>,
}

impl Sqlite {
    pub(super) fn open(path: &Path) -> Result<Self, StoreError> {
        create_private(path).map_err(|error| StoreError::Unavailable(error.to_string()))?;
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        migrate(&mut connection)?;
        connection.execute_batch(SETTINGS)?;
        let (jobs, queue) = mpsc::channel();
        let thread = thread::Builder::new().name("sqlite".to_owned()).spawn(move || work(connection, &queue));
        Ok(Self { jobs, thread: Some(thread.map_err(|error| StoreError::Unavailable(error.to_string()))?) })
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        self.ask(|reply| Job::Read(statement, reply)).await
    }

    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Written, StoreError> {
        self.ask(|reply| Job::Write(statements, reply)).await
    }

    async fn ask<T>(&self, job: impl FnOnce(Reply<T>) -> Job) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        // A job that cannot be sent drops its `reply`, which the next line notices.
        let _ = self.jobs.send(job(reply));
        answer.await.map_err(|_| StoreError::Unavailable("the database is closed".to_owned()))?
    }
}

// Closing the connection folds the write-ahead log into the file, which can then be copied alone.
impl Drop for Sqlite {
    fn drop(&mut self) {
        let _ = self.jobs.send(Job::Close);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// SQLite gives its log the permissions of the file.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let integer = |sql| transaction.query_row(sql, [], |row| row.get::<_, i64>(0));
    if integer("PRAGMA application_id")? != APPLICATION_ID && integer("SELECT count(*) FROM sqlite_schema")? > 0 {
        return Err(StoreError::Unreadable("it is another program's database; name a new file".to_owned()));
    }
    for script in migrations_after(integer("PRAGMA user_version")?, MIGRATIONS)? {
        transaction.execute_batch(script)?;
    }
    let latest = MIGRATIONS.len();
    transaction.execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {latest}"))?;
    Ok(transaction.commit()?)
}

fn work(mut connection: Connection, queue: &mpsc::Receiver<Job>) {
    while let Ok(first) = queue.recv() {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for job in std::iter::once(first).chain(queue.try_iter().take(MAX_GROUP)) {
            match job {
                Job::Read(statement, reply) => reads.push((statement, reply)),
                Job::Write(statements, reply) => writes.push((statements, reply)),
                Job::Close => return,
            }
        }
        // Reads go first, so that their turns are worked out while the writes wait for the disk.
        answer_reads(&mut connection, reads);
        answer_writes(&mut connection, writes);
    }
}

fn answer_reads(connection: &mut Connection, reads: Vec<(Statement, Reply<Vec<Row>>)>) {
    // One transaction takes the file's locks once for all of them.
    let snapshot = connection.transaction().map_err(StoreError::from);
    for (statement, reply) in reads {
        let rows = snapshot.as_ref().map_err(Clone::clone).and_then(|snapshot| Ok(run(snapshot, &statement)?));
        let _ = reply.send(rows);
    }
}

fn answer_writes(connection: &mut Connection, writes: Vec<(Vec<Statement>, Reply<Written>)>) {
    if writes.is_empty() {
        return;
    }
    let (group, replies): (Vec<_>, Vec<_>) = writes.into_iter().unzip();
    match commit_group(connection, &group) {
        Ok(outcomes) => replies.into_iter().zip(outcomes).for_each(|(reply, written)| drop(reply.send(Ok(written)))),
        Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
    }
}

fn commit_group(connection: &mut Connection, group: &[Vec<Statement>]) -> Result<Vec<Written>, StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let outcomes = group.iter().map(|statements| run_all(&transaction, statements)).collect::<Result<_, _>>()?;
    transaction.commit()?;
    Ok(outcomes)
}

fn run_all(transaction: &Transaction<'_>, statements: &[Statement]) -> rusqlite::Result<Written> {
    let mut rows = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        match run(transaction, statement) {
            // SQLite undoes the one statement, and there is none before it to undo.
            Err(error) if index == 0 && error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                return Ok(Written::Conflict);
            }
            returned => rows.extend(returned?),
        }
    }
    Ok(Written::Committed(rows))
}

fn run(transaction: &Transaction<'_>, statement: &Statement) -> rusqlite::Result<Vec<Row>> {
    let mut prepared = transaction.prepare_cached(&statement.sql.replace('$', "?"))?;
    let columns = prepared.column_count();
    let rows = prepared.query_map(params_from_iter(&statement.parameters), |row| {
        let cells = (0..columns).map(|column| match row.get_ref(column)? {
            ValueRef::Integer(integer) => Ok(integer.into()),
            ValueRef::Text(_) => row.get(column).map(Cell::Text),
            _ => row.get(column).map(Cell::Bytes),
        });
        cells.collect::<Result<_, _>>().map(Row::new)
    })?;
    rows.collect()
}

impl ToSql for Cell {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Integer(integer) => integer.to_sql(place),
            Self::Text(text) => text.to_sql(place),
            Self::Bytes(bytes) => bytes.to_sql(place),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
