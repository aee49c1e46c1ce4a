//! A server's sessions, for a program that runs beside it.

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::access::StoreAccess;
use crate::error::Error;
use crate::service::{Archive, ServiceError, SessionId, Transcript};
use crate::store::{Caller, Cursor, Filter, Page, Summary};

/// How often to try to empty SQLite's log while a server or a backup is in the way.
const CLEARING_TRIES: u32 = 20;
const CLEARING_PAUSE: Duration = Duration::from_millis(100);

/// Lists, reads and erases the sessions in a store, whether or not servers are using it.
///
/// Its methods block. It has a Tokio runtime of its own, so they panic if they are called from asynchronous code.
pub struct Sessions {
    pub(crate) archive: Archive,
    runtime: Runtime,
}

/// What an erasure did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Erased {
    /// The ids of the sessions that there were.
    pub sessions: Vec<String>,
    /// Another program was reading the SQLite file, so its write-ahead log still holds them, encrypted.
    pub is_still_in_log: bool,
}

impl Sessions {
    /// It creates no file and migrates nothing, and fails if a session needs a key that `access` lacks.
    pub fn open(access: &StoreAccess) -> Result<Self, Error> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::Setup(format!("cannot start: {error}")))?;
        Ok(Self { archive: runtime.block_on(Archive::open(access))?, runtime })
    }

    /// Up to `limit` sessions, newest first.
    pub fn list(&self, filter: &Filter, after: Option<&Cursor>, limit: usize) -> Result<Page<Summary>, Error> {
        self.wait(self.archive.list(filter, after, limit))
    }

    /// What was said in one session.
    pub fn transcript(&self, id: &str) -> Result<Transcript, Error> {
        self.wait(async { self.archive.transcript(&SessionId::parse(id)?).await })
    }

    /// Erases these sessions, and their notices that are yet to be delivered.
    pub fn erase(&self, ids: &[String]) -> Result<Erased, Error> {
        self.wait(async {
            let sessions = self.archive.erase(ids).await?;
            let mut tries = 0..CLEARING_TRIES;
            while !self.archive.clear_log().await? {
                if tries.next().is_none() {
                    return Ok(Erased { sessions, is_still_in_log: true });
                }
                tokio::time::sleep(CLEARING_PAUSE).await;
            }
            Ok(Erased { sessions, is_still_in_log: false })
        })
    }

    /// As [`Sessions::erase`], for all of one caller's. It refuses a number that fits callers in several countries.
    pub fn erase_caller(&self, caller: &Caller) -> Result<Erased, Error> {
        self.erase(&self.wait(self.archive.sessions_of(caller))?)
    }

    pub(crate) fn wait<T>(&self, work: impl Future<Output = Result<T, ServiceError>>) -> Result<T, Error> {
        self.runtime.block_on(work).map_err(|error| match error {
            ServiceError::Unavailable(cause) => Error::Setup(format!("the store cannot be reached: {cause}")),
            error => Error::Setup(error.to_string()),
        })
    }
}
