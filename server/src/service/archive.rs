//! Stored conversations, live or ended, for whoever runs the line: to list, read and erase.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::try_join_all;
use gatherflow_conformance::Fixture;
use gatherflow_engine::{Request, Start, Status};

use super::clock::unix_ms_of;
use super::error::ServiceError;
use super::id::SessionId;
use super::log::Replay;
use super::off_thread;
use super::record::Record;
use super::transcript::Transcript;
use crate::access::StoreAccess;
use crate::error::Error;
use crate::flows::{Catalog, Flows, Version};
use crate::store::{Caller, Cursor, Filter, Outcome, Page, Store, StoreError, Summary, Undescribed, unix_ms};

/// How many sessions' logs are read at once.
const LOGS_PER_PAGE: usize = 200;
/// How many sessions one transaction erases.
const ERASED_AT_ONCE: usize = 100;

#[derive(Clone)]
pub(crate) struct Archive {
    pub(super) store: Arc<Store>,
    pub(super) flows: Arc<Flows>,
}

/// All that it takes to play a stored conversation again.
pub(crate) struct Log {
    pub(crate) summary: Summary,
    pub(crate) version: Arc<Version>,
    /// Of its last turn. A session that expired while it waited still waits here, though its outcome is `abandoned`.
    pub(crate) status: Status,
    pub(crate) asking: Option<String>,
    /// Sensitive values are in the clear.
    pub(crate) entries: Vec<String>,
}

impl Log {
    /// None if the log does not lead where the session went, as after an upgrade that reads a reply in another way. Its
    /// replies would then be put to other questions than they answered, and a secret might be taken for a plain answer.
    pub(crate) fn faithful_replay(&self) -> Option<Replay> {
        Replay::of(&self.version.program, &self.entries).ok().filter(|replay| self.is_followed_by(replay))
    }

    /// None if it is not faithful and the flow has secrets, which then could not be told from other words.
    pub(super) fn safe_replay(&self) -> Result<Option<Replay>, ServiceError> {
        let replay = Replay::of(&self.version.program, &self.entries)?;
        Ok(Some(replay).filter(|replay| self.is_followed_by(replay) || !self.version.program.has_sensitive_values()))
    }

    fn is_followed_by(&self, replay: &Replay) -> bool {
        let last = replay.conversation.latest_turn().filter(|_| !replay.has_strayed);
        last.is_some_and(|last| match self.status {
            Status::Waiting => last.status == Status::Waiting && last.asking == self.asking,
            // The flow went on to its next stop with nobody there.
            Status::Abandoned | Status::Tool if replay.has_deferred_hangup => true,
            status => last.status == status,
        })
    }
}

impl Archive {
    /// Opens a store that a server may be using. It creates and migrates nothing.
    pub(crate) async fn open(access: &StoreAccess) -> Result<Self, Error> {
        let unusable = |error| access.unusable(&error);
        let store = Store::open_as_it_is(&access.location, access.keys()?, unix_ms()).await.map_err(unusable)?;
        let flows = Flows::open(&store, Catalog::default()).await.map_err(unusable)?;
        Ok(Self { store: Arc::new(store), flows: Arc::new(flows) })
    }

    pub(crate) async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Page<Summary>, ServiceError> {
        Ok(self.store.search(unix_ms()).page(filter, after, limit).await?)
    }

    /// A session that cannot be read is an error of its own, and does not fail its page.
    pub(crate) async fn logs(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
    ) -> Result<Page<Result<Log, ServiceError>>, ServiceError> {
        let Page { items, next } = self.list(filter, after, LOGS_PER_PAGE).await?;
        Ok(Page { items: self.read_logs(items).await?, next })
    }

    pub(crate) async fn log(&self, id: &SessionId) -> Result<Log, ServiceError> {
        let summary = self.store.search(unix_ms()).one(id.as_str()).await?;
        self.read_logs(Vec::from_iter(summary)).await?.pop().unwrap_or(Err(ServiceError::UnknownSession))
    }

    /// The session as a test, with stand-ins for its sensitive values.
    pub(crate) async fn fixture(&self, id: &SessionId) -> Result<Fixture, ServiceError> {
        let log = self.log(id).await?;
        off_thread(move || Ok(log.safe_replay()?.ok_or(ServiceError::Unplayable)?.fixture(&log.version.program)))
            .await?
    }

    pub(crate) async fn transcript(&self, id: &SessionId) -> Result<Transcript, ServiceError> {
        let log = self.log(id).await?;
        off_thread(move || Transcript::new(log)).await?
    }

    /// The ids of every session of this caller's that has left anything in the store.
    pub(crate) async fn sessions_of(&self, caller: &Caller) -> Result<Vec<String>, ServiceError> {
        let sessions = self.store.search(unix_ms()).sessions_of(caller).await?;
        Ok(Vec::from_iter(sessions.ok_or(ServiceError::AmbiguousCaller)?))
    }

    /// Deletes these sessions and their notices, and empties the store's log. Returns the sessions that there were.
    pub(crate) async fn erase(&self, ids: &[String]) -> Result<Vec<String>, ServiceError> {
        let mut erased = Vec::new();
        for ids in ids.chunks(ERASED_AT_ONCE) {
            erased.extend(self.store.delete_with_notices(ids).await?);
        }
        self.clear_log().await?;
        Ok(erased)
    }

    /// Whether the store's log is rid of all that has been deleted. It is not while another program reads the file.
    pub(crate) async fn clear_log(&self) -> Result<bool, ServiceError> {
        if self.store.has_deleted() {
            self.store.erase_deleted().await?;
        }
        Ok(!self.store.has_deleted())
    }

    /// Gives the sessions of a database of format 1 their place in lists.
    pub(super) async fn describe_all(&self) -> Result<(), StoreError> {
        let mut names = BTreeMap::new();
        loop {
            let mut changes = Vec::new();
            for session in Undescribed::list(&self.store).await? {
                if !names.contains_key(&session.version) {
                    let name = match self.flows.version(&self.store, &session.version).await {
                        Err(StoreError::Unreadable(_)) => String::new(),
                        version => version?.name.clone(),
                    };
                    names.insert(session.version.clone(), name);
                }
                let flow = names.get(&session.version).cloned().unwrap_or_default();
                let outcome = Record::parse(&session.record).map_or(Outcome::Failed, |it| it.header.status.into());
                let start = match Request::parse(session.start.as_bytes()) {
                    Ok(Request::Start(start)) => start,
                    _ => Start::default(),
                };
                let in_id = SessionId::parse(&session.id).ok().and_then(|id| id.made_at());
                let started_at = in_id.or_else(|| start.now.and_then(unix_ms_of)).unwrap_or(0);
                changes.push(session.describe(&self.store, flow, outcome, started_at, Caller::of(&start)));
            }
            if try_join_all(changes).await?.is_empty() {
                return Ok(());
            }
        }
    }

    async fn read_logs(&self, sessions: Vec<Summary>) -> Result<Vec<Result<Log, ServiceError>>, ServiceError> {
        let stored = self.store.search(unix_ms()).logs(&sessions).await?;
        let (mut logs, mut versions) = (Vec::new(), BTreeMap::new());
        for (summary, stored) in sessions.into_iter().zip(stored) {
            // It has been erased since it was listed.
            let Some(stored) = stored.transpose() else { continue };
            let version = match versions.get(&summary.version).cloned() {
                Some(known) => known,
                None => self.flows.version(&self.store, &summary.version).await,
            };
            if let Err(error @ StoreError::Unavailable(_)) = version {
                return Err(error.into());
            }
            versions.insert(summary.version.clone(), version.clone());
            let read = || {
                let (record, entries) = stored?;
                let header = Record::parse(&record)?.header;
                Ok(Log { summary, version: version?, status: header.status, asking: header.asking, entries })
            };
            logs.push(read());
        }
        Ok(logs)
    }
}
