//! SQLite, with a thread that reads and one that writes. Writes that arrive together share one commit.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::OpenOptions;
use std::io;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{CachedStatement, Connection, OpenFlags, ToSql, Transaction, TransactionBehavior, params_from_iter};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::sql::{Cell, Opening, Row, Statement, StoreError, check_format, migrations_after};

const MIGRATIONS: &[&str] =
    &[include_str!("../../migrations/1.sqlite.sql"), include_str!("../../migrations/2.sqlite.sql")];
/// "gflw", in the file's header.
const APPLICATION_ID: i64 = 0x6766_6c77;
const MAX_GROUP: usize = 512;
/// The longest that a commit waits for more writes.
const LINGER: Duration = Duration::from_micros(500);
/// How long to wait for another process that is writing to the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(3);
/// Turns wait while the log is cleared, so that soon gives way to another program that is reading the file.
const CLEARING_TIMEOUT: Duration = Duration::from_millis(50);
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 8000;
    PRAGMA journal_size_limit = 40000000;";

type Responder<T> = oneshot::Sender<Result<T, StoreError>>;
type Queue<Job, Outcome> = mpsc::Receiver<(Job, Responder<Outcome>)>;

/// The statements of one transaction.
struct Write {
    statements: Vec<Statement>,
    /// The rest are run only if the first changes a row.
    is_conditional: bool,
}

/// The rows that a write returned. None if its condition failed.
type Written = Option<Vec<Row>>;

/// The reader is closed first. The last connection to close folds the write-ahead log into the file.
pub(super) struct Sqlite {
    reader: Worker<Statement, Vec<Row>>,
    writer: Worker<Write, Written>,
    /// The writer's connection, which it holds only during a commit.
    writing: Arc<Mutex<Connection>>,
    path: PathBuf,
}

impl Sqlite {
    pub(super) fn open(path: &Path, opening: Opening) -> Result<Self, StoreError> {
        if !path.try_exists()? {
            match opening {
                Opening::ToServe => create_private(path)?,
                Opening::AsItIs => return Err(StoreError::Unreadable("there is no such file".to_owned())),
            }
        }
        let mut writing = connect(path)?;
        match opening {
            Opening::ToServe => migrate(&mut writing)?,
            Opening::AsItIs => check_format(format_of(&writing)?, MIGRATIONS)?,
        }
        writing.execute_batch(SETTINGS)?;
        let writing = Arc::new(Mutex::new(writing));
        let (reading, shared) = (connect(path)?, Arc::clone(&writing));
        let reader = Worker::spawn(move |queue| read_all(reading, queue))?;
        let writer = Worker::spawn(move |queue| write_all(&shared, queue))?;
        Ok(Self { reader, writer, writing, path: path.to_owned() })
    }

    /// SQLite goes on writing to a file that has been removed, and all of that is lost when the server stops.
    pub(super) fn check_file(&self) -> Result<(), StoreError> {
        let gone = |error| StoreError::Unavailable(format!("its file is gone: {error}"));
        self.path.metadata().map(drop).map_err(gone)
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        self.reader.ask(statement).await
    }

    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Vec<Row>, StoreError> {
        Ok(self.writer.ask(Write { statements, is_conditional: false }).await?.unwrap_or_default())
    }

    pub(super) async fn apply(&self, statements: Vec<Statement>) -> Result<bool, StoreError> {
        Ok(self.writer.ask(Write { statements, is_conditional: true }).await?.is_some())
    }

    /// Moves the write-ahead log into the file, and cuts it to nothing. False if a reader or writer is in the way.
    pub(super) async fn clear_log(&self) -> Result<bool, StoreError> {
        self.between_commits(|connection| {
            connection.busy_timeout(CLEARING_TIMEOUT)?;
            let was_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            connection.busy_timeout(BUSY_TIMEOUT)?;
            Ok(!was_busy?)
        })
        .await
    }

    pub(super) async fn compact(&self) -> Result<(), StoreError> {
        // The copy that `VACUUM` makes is as large as the database.
        let sql = "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY";
        self.between_commits(|connection| connection.execute_batch(sql)).await?;
        self.clear_log().await.map(drop)
    }

    async fn between_commits<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let writing = Arc::clone(&self.writing);
        Ok(spawn_blocking(move || work(&lock(&writing))).await.map_err(io::Error::from)??)
    }
}

fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread that takes jobs from a queue. Fields drop in order: closing the queue ends the thread.
struct Worker<Job, Outcome> {
    jobs: mpsc::Sender<(Job, Responder<Outcome>)>,
    _thread: JoinOnDrop,
}

impl<Job: Send + 'static, Outcome: Send + 'static> Worker<Job, Outcome> {
    fn spawn(work: impl FnOnce(&Queue<Job, Outcome>) + Send + 'static) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let thread = thread::Builder::new().name("sqlite".to_owned()).spawn(move || work(&queue))?;
        Ok(Self { jobs, _thread: JoinOnDrop(Some(thread)) })
    }

    async fn ask(&self, job: Job) -> Result<Outcome, StoreError> {
        let (reply, outcome) = oneshot::channel();
        // A job that cannot be sent drops its `reply`, which the next line notices.
        let _ = self.jobs.send((job, reply));
        outcome.await.map_err(|_| StoreError::closed())?
    }
}

struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    // With a folder before it, no name means anything special to SQLite, as `:memory:` would.
    let connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// SQLite gives its log the permissions of the file.
fn create_private(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}

/// 0 if there are no tables yet.
fn format_of(connection: &Connection) -> Result<i64, StoreError> {
    let integer = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0));
    if integer("PRAGMA application_id")? != APPLICATION_ID && integer("SELECT count(*) FROM sqlite_schema")? > 0 {
        return Err(StoreError::Unreadable("it is another program's database; name another file".to_owned()));
    }
    Ok(integer("PRAGMA user_version")?)
}

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for script in migrations_after(format_of(&transaction)?, MIGRATIONS)? {
        transaction.execute_batch(script)?;
    }
    let latest = MIGRATIONS.len();
    transaction.execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {latest}"))?;
    Ok(transaction.commit()?)
}

fn read_all(mut connection: Connection, queue: &Queue<Statement, Vec<Row>>) {
    while let Ok(first) = queue.recv() {
        // One transaction takes the file's locks once for all. It begins after they have all been asked for, so each
        // sees whatever was committed before it.
        let (reads, replies): (Vec<_>, Vec<_>) = iter::once(first).chain(queue.try_iter().take(MAX_GROUP)).unzip();
        let snapshot = connection.transaction().map_err(StoreError::from);
        let mut runner = snapshot.as_ref().map(Runner::new);
        for (statement, reply) in reads.into_iter().zip(replies) {
            let _ = reply.send(runner.as_mut().map_err(|error| error.clone()).and_then(|it| Ok(it.run(statement)?)));
        }
    }
}

/// A commit takes every write that is waiting. Much of its cost is fixed, so it also waits a moment to have as many as the
/// last commit had. A lone caller never waits.
fn write_all(connection: &Mutex<Connection>, queue: &Queue<Write, Written>) {
    let mut last_size = 0;
    while let Ok((first, reply)) = queue.recv() {
        let (mut replies, since) = (vec![reply], Instant::now());
        let later = iter::from_fn(|| {
            let wait = if replies.len() < last_size { LINGER.saturating_sub(since.elapsed()) } else { Duration::ZERO };
            let (write, reply) = queue.recv_timeout(wait).ok()?;
            replies.push(reply);
            Some(write)
        });
        let outcome = commit_group(&mut lock(connection), iter::once(first).chain(later).take(MAX_GROUP));
        last_size = replies.len();
        match outcome {
            Ok(outcomes) => {
                replies.into_iter().zip(outcomes).for_each(|(reply, written)| drop(reply.send(Ok(written))))
            }
            // Those that have been waiting fail too, or each would wait out a locked file in turn.
            Err(error) => (replies.into_iter().chain(queue.try_iter().take(MAX_GROUP).map(|(_, reply)| reply)))
                .for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
    }
}

fn commit_group(connection: &mut Connection, group: impl Iterator<Item = Write>) -> Result<Vec<Written>, StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut runner = Runner::new(&transaction);
    let outcomes = group.map(|write| runner.run_all(write)).collect::<Result<_, _>>()?;
    drop(runner);
    transaction.commit()?;
    Ok(outcomes)
}

/// Runs the statements of one transaction, and looks each text up once however many have it.
struct Runner<'a> {
    transaction: &'a Transaction<'a>,
    prepared: BTreeMap<Cow<'static, str>, CachedStatement<'a>>,
}

impl<'a> Runner<'a> {
    fn new(transaction: &'a Transaction<'a>) -> Self {
        Self { transaction, prepared: BTreeMap::new() }
    }

    fn run_all(&mut self, write: Write) -> rusqlite::Result<Written> {
        let mut rows = Vec::new();
        for (index, statement) in write.statements.into_iter().enumerate() {
            rows.extend(self.run(statement)?);
            if write.is_conditional && index == 0 && self.transaction.changes() == 0 {
                return Ok(None);
            }
        }
        Ok(Some(rows))
    }

    fn run(&mut self, statement: Statement) -> rusqlite::Result<Vec<Row>> {
        let prepared = match self.prepared.entry(statement.sql) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                // SQLite would number `$2` by where it first appears.
                let sql = new.key().replace('$', "?");
                new.insert(self.transaction.prepare_cached(&sql)?)
            }
        };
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

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
