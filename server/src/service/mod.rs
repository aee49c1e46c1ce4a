//! Conversations, whatever carries them. The API, the phone and the web page are all callers of [`Service`].
//!
//! [`Service::start`] and [`Service::send`] return once the turn is committed. If that turn asks for a tool that the
//! server calls itself, the answer is still `running`: [`Service::settle`] waits for the rest of it.

mod archive;
mod calls;
mod clock;
mod direct;
mod error;
mod hangup;
mod health;
mod held;
mod id;
mod loaded;
mod log;
mod notices;
mod recent;
mod record;
mod room;
mod transcript;
mod turns;
mod upkeep;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use gatherflow_engine::{Input, Refusal, Start, Status, Timestamp};
use tokio::runtime::Handle;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

pub(crate) use archive::{Archive, Log};
pub(crate) use calls::{OutcomeFuture, ToolCall, ToolRunner, tool_failure};
pub(crate) use clock::{Zone, unix_ms};
pub(crate) use error::ServiceError;
use health::Health;
use held::Held;
pub(crate) use id::{IdempotencyKey, SessionId};
use loaded::{Loaded, Remembered};
pub(crate) use log::{Entry, Origin, Replay};
pub(crate) use notices::{Ending, Notifier};
pub(crate) use recent::Recent;
use record::{Header, Record};
use room::{Quota, Room};
pub use transcript::Transcript;
use turns::Sender;
#[cfg(test)]
pub(crate) use upkeep::expire;
pub(crate) use upkeep::keep_up;

use crate::flows::{Catalog, Flows, Version};
use crate::metrics::Metrics;
use crate::store::{Caller, Outbox, Store, StoreError};

/// Characters in one thing that a user says.
pub(crate) const MAX_TEXT_LENGTH: usize = 10_000;
/// An ended chat lasts only until its page has the last messages, and no longer than this.
pub(crate) const ENDED_CHAT_TTL: Duration = Duration::from_secs(60);
const MAX_INPUTS: u32 = 10_000;
/// How often an input is tried again after another was committed first.
const MAX_RACES: u32 = 32;
/// How often to look at a session whose call another task is making.
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Settings {
    /// How long a session lasts after its last input.
    pub(crate) ttl: Duration,
    /// How long it can be listed and read after its last input, even if it has expired or is a chat that has ended.
    pub(crate) keep: Option<Duration>,
    pub(crate) max_sessions: u64,
    pub(crate) max_chats: u64,
    pub(crate) zone: Zone,
    /// How long after a server dies another takes over its tool calls.
    pub(crate) lease: Duration,
    /// The first that takes a call makes it.
    pub(crate) runners: Vec<Box<dyn ToolRunner>>,
    /// One of them is a model, so every new session asks for its help.
    pub(crate) has_model: bool,
    pub(crate) has_embedding_model: bool,
    pub(crate) notifier: Option<Box<dyn Notifier>>,
    /// Where turns are taken, and the tool calls that they ask for are made.
    pub(crate) turn_threads: Handle,
}

pub(crate) struct Service {
    store: Arc<Store>,
    flows: Arc<Flows>,
    settings: Settings,
    held: Recent<Held>,
    remembered: Remembered,
    tasks: TaskTracker,
    health: Health,
    room: Room,
    pub(crate) metrics: Metrics,
}

/// An input, and the conditions on taking it.
pub(crate) struct Delivery {
    pub(crate) input: Input,
    /// Without it, the session's clock.
    pub(crate) now: Option<Timestamp>,
    /// If the session has seen this key, the input is not taken, and gets the answer that the key got then.
    pub(crate) key: Option<IdempotencyKey>,
    /// The input is taken only at this revision.
    pub(crate) revision: Option<u32>,
    /// The caller's own text, committed with the input in place of the last. [`Service::look`] gives it back.
    pub(crate) note: Option<String>,
}

impl From<Input> for Delivery {
    fn from(input: Input) -> Self {
        Self { input, now: None, key: None, revision: None, note: None }
    }
}

/// What a start or an input led to.
pub(crate) struct Answer {
    pub(crate) id: SessionId,
    /// The flow as it was when the session began.
    pub(crate) version: Arc<Version>,
    /// 1 after the start, and one more for each input. The server's own tool calls do not count.
    pub(crate) revision: u32,
    pub(crate) status: Status,
    /// A turn as JSON. After the server's own calls it is the last turn, with the messages and trace of them all.
    pub(crate) turn: String,
    /// A server is making a tool call. `turn` holds what has been said so far, and no `tool`.
    pub(crate) running: bool,
    /// The input's idempotency key had been seen before.
    pub(crate) repeated: bool,
    /// The input held, or may have held, a secret. Like the next, this is not stored, so an answer read again lacks it.
    pub(crate) took_sensitive: bool,
    /// The input's words with a secret masked, if nobody had asked for that secret.
    pub(crate) shown_input: Option<String>,
    calls: Option<JoinHandle<Option<Answer>>>,
}

impl Answer {
    fn new(id: SessionId, version: Arc<Version>, header: &Header, turn: String) -> Self {
        let (revision, status, running) = (header.revision, header.status, header.running.is_some());
        Self {
            id,
            version,
            revision,
            status,
            turn,
            running,
            repeated: false,
            took_sensitive: false,
            shown_input: None,
            calls: None,
        }
    }
}

impl Service {
    /// The caller runs [`keep_up`] beside it.
    pub(crate) async fn open(store: Store, catalog: Catalog, settings: Settings) -> Result<Arc<Self>, StoreError> {
        let metrics = Metrics::new();
        let room = Room::new(
            Quota { taken: metrics.sessions.clone(), limit: settings.max_sessions },
            Quota { taken: metrics.chats.clone(), limit: settings.max_chats },
        );
        room.set(store.count().await?);
        let flows = Arc::new(Flows::open(&store, catalog).await?);
        let (store, remembered) = (Arc::new(store), Remembered::new());
        let (held, tasks, health) = (held::sessions(), TaskTracker::new(), Health::default());
        let service = Self { store, flows, settings, held, remembered, tasks, health, room, metrics };
        service.archive().describe_all().await?;
        Ok(Arc::new(service))
    }

    pub(crate) fn archive(&self) -> Archive {
        Archive { store: Arc::clone(&self.store), flows: Arc::clone(&self.flows) }
    }

    /// The notices that [`Settings::notifier`] has made, on any server.
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        self.store.outbox()
    }

    /// Whether the store can be written.
    pub(crate) async fn is_healthy(&self) -> bool {
        self.health.check(&self.store).await
    }

    /// Whether the store is encrypted, and the key's file if the store made the key itself.
    pub(crate) fn encryption(&self) -> (bool, Option<&Path>) {
        (self.store.is_encrypted(), self.store.key_file())
    }

    /// Ends when the turns that this server is taking, and the calls that it is making, have.
    pub(crate) async fn finish_work(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// The flows that new sessions get.
    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        self.flows.catalog()
    }

    /// Gives new sessions these flows. Those that have begun keep theirs.
    pub(crate) async fn publish(&self, catalog: Catalog) -> Result<(), StoreError> {
        self.flows.publish(&self.store, catalog).await
    }

    /// Begins a session in the flow of that name, or else the default one. With a `key`, the answer is kept
    /// for [`Service::answer_to`].
    pub(crate) async fn start(
        self: &Arc<Self>,
        id: SessionId,
        flow: Option<&str>,
        start: Start,
        key: Option<IdempotencyKey>,
    ) -> Result<Answer, ServiceError> {
        self.start_noted(id, flow, start, key, None).await
    }

    /// As [`Service::start`], with a [note](Delivery::note).
    pub(crate) async fn start_noted(
        self: &Arc<Self>,
        id: SessionId,
        flow: Option<&str>,
        start: Start,
        key: Option<IdempotencyKey>,
        note: Option<String>,
    ) -> Result<Answer, ServiceError> {
        let catalog = self.catalog();
        let version = catalog.choose(flow).ok_or_else(|| ServiceError::UnknownFlow(catalog.names()))?;
        let (service, version, pace) = (Arc::clone(self), Arc::clone(version), version.pace.clone());
        let input_bytes = start.vars.values().map(|value| value.to_string().len()).sum();
        let turn = Box::pin(async move {
            let place = service.room.reserve(&id)?;
            let committed = service.begin(id, version, start, Sender::Client { key, note }).await?;
            let committed = committed.ok_or(ServiceError::AlreadyStarted)?;
            place.keep();
            Ok(service.follow(committed))
        });
        self.to_the_end(async move { pace.run(input_bytes, turn).await.map_err(failed_task)? }).await
    }

    /// Takes one input. Inputs that arrive together are taken one after another.
    pub(crate) fn send(
        self: &Arc<Self>,
        id: &SessionId,
        delivery: Delivery,
    ) -> impl Future<Output = Result<Answer, ServiceError>> + use<> {
        let (service, id) = (Arc::clone(self), id.clone());
        self.to_the_end(async move { service.take(&id, delivery).await })
    }

    /// Hands `turn` to the threads that take turns. It goes on even if the future is dropped.
    fn to_the_end<Turn: Future<Output = Result<Answer, ServiceError>> + Send + 'static>(
        &self,
        turn: Turn,
    ) -> impl Future<Output = Turn::Output> + use<Turn> {
        self.tasks.spawn_on(turn, &self.settings.turn_threads).map(|ended| ended.map_err(failed_task)?)
    }

    async fn take(self: &Arc<Self>, id: &SessionId, delivery: Delivery) -> Result<Answer, ServiceError> {
        let Delivery { input, now, key, revision, note } = delivery;
        let sender = || Sender::Client { key: key.clone(), note: note.clone() };
        check_length(&input)?;
        let remembered = self.remembered.take(id, key.as_ref());
        if let Some(loaded) = remembered.filter(|loaded| admit(&loaded.record, &input, revision).is_ok()) {
            match self.advance(loaded, input.clone(), now, sender()).await {
                Ok(Some(committed)) => return Ok(self.follow(committed)),
                Err(error @ ServiceError::Unavailable(_)) => return Err(error),
                // The session may have moved on, so only the stored one can say what is wrong.
                _ => {}
            }
        }
        for _ in 0..MAX_RACES {
            let mut loaded = self.load(id, key.as_ref()).await?;
            if let Some(first) = loaded.keyed.take() {
                return Ok(self.repeated_answer(first, *loaded));
            }
            admit(&loaded.record, &input, revision)?;
            let answer = if input == Input::Hangup && loaded.defers_hangup() {
                hangup::defer(self, loaded, key.clone()).await?
            } else {
                let committed = self.advance(loaded, input.clone(), now, sender()).await?;
                committed.map(|committed| self.follow(committed))
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        Err(ServiceError::Contended)
    }

    pub(crate) async fn latest(&self, id: &SessionId) -> Result<Answer, ServiceError> {
        Ok(self.stored_answer(*self.load(id, None).await?))
    }

    /// What the request with this key was answered. None if there was no such request.
    pub(crate) async fn answer_to(&self, id: &SessionId, key: &IdempotencyKey) -> Result<Option<Answer>, ServiceError> {
        let mut loaded = self.load(id, Some(key)).await?;
        Ok(loaded.keyed.take().map(|first| self.repeated_answer(first, *loaded)))
    }

    /// Waits up to `patience` for `answer` to stop `running`. The call goes on regardless.
    ///
    /// If a later input has overtaken it, it is returned as it is.
    pub(crate) async fn settle(&self, mut answer: Answer, patience: Duration) -> Result<Answer, ServiceError> {
        if answer.running {
            timeout(patience, Box::pin(self.wait_for_calls(&mut answer))).await.unwrap_or(Ok(()))?;
        }
        Ok(answer)
    }

    /// Deletes the session, its inputs, answers and notices, and returns once no copy is left in the store's log.
    pub(crate) async fn erase(&self, id: &SessionId) -> Result<(), ServiceError> {
        if self.erase_all(&[id.as_str().to_owned()]).await? == 0 { Err(ServiceError::UnknownSession) } else { Ok(()) }
    }

    /// As [`Service::erase`], for every session of one caller. Returns how many there were.
    pub(crate) async fn erase_caller(&self, caller: &Caller) -> Result<usize, ServiceError> {
        self.erase_all(&self.archive().sessions_of(caller).await?).await
    }

    /// Ends the life of a session that nobody will come back to. It is deleted, unless [`Settings::keep`] is set. Its
    /// notices stay, and the store's log is left to the next round of upkeep.
    pub(crate) async fn delete(&self, id: &SessionId) -> Result<(), ServiceError> {
        let was_there = if self.settings.keep.is_some() {
            self.store.expire_now(id.as_str(), unix_ms()).await?
        } else {
            self.store.delete(id.as_str()).await?.then(|| self.release(id.as_str())).is_some()
        };
        if was_there { Ok(()) } else { Err(ServiceError::UnknownSession) }
    }

    async fn erase_all(&self, ids: &[String]) -> Result<usize, ServiceError> {
        let erased = self.archive().erase(ids).await?;
        erased.iter().for_each(|id| self.release(id));
        Ok(erased.len())
    }

    /// Drops what this server holds for a session that has been deleted.
    fn release(&self, id: &str) {
        let Ok(id) = SessionId::parse(id) else { return };
        self.held.forget(&id);
        self.remembered.forget(&id);
        self.room.release(&id);
    }

    fn repeated_answer(&self, first: Record, loaded: Loaded) -> Answer {
        Answer { repeated: true, ..self.stored_answer(Loaded { record: first, ..loaded }) }
    }

    fn stored_answer(&self, loaded: Loaded) -> Answer {
        let Record { header, turn, .. } = loaded.record;
        let turn = self.held_at(&loaded.id, &header).map_or(turn, |held| String::clone(&held.turn));
        Answer::new(loaded.id, loaded.version, &header, turn)
    }

    async fn wait_for_calls(&self, answer: &mut Answer) -> Result<(), ServiceError> {
        if let Some(calls) = answer.calls.take()
            && let Ok(Some(settled)) = calls.await
        {
            *answer = settled;
        }
        while answer.running {
            sleep(POLL).await;
            let latest = self.latest(&answer.id).await?;
            if latest.revision != answer.revision {
                break;
            }
            *answer = Answer { repeated: answer.repeated, ..latest };
        }
        Ok(())
    }
}

/// What the engine may read of a user's words.
fn texts_of(input: &Input) -> Vec<&str> {
    match input {
        Input::Speech(speech) => speech.alternatives.iter().chain([&speech.text]).map(String::as_str).collect(),
        Input::Action(press) => vec![press.value.as_ref().unwrap_or(&press.id)],
        _ => input.words().into_iter().collect(),
    }
}

fn check_length(input: &Input) -> Result<(), Refusal> {
    if texts_of(input).iter().any(|text| text.chars().nth(MAX_TEXT_LENGTH).is_some()) {
        return Err(Refusal::new("limit_exceeded", format!("the input is over {MAX_TEXT_LENGTH} characters")));
    }
    Ok(())
}

fn admit(record: &Record, input: &Input, revision: Option<u32>) -> Result<(), ServiceError> {
    let header = &record.header;
    if revision.is_some_and(|expected| expected != header.revision) {
        Err(ServiceError::WrongRevision { current: header.revision })
    } else if *input == Input::Hangup && !header.status.is_final() {
        Ok(())
    } else if header.running.is_some() {
        Err(ServiceError::ToolRunning)
    } else if header.position > MAX_INPUTS {
        Err(ServiceError::TooManyInputs(MAX_INPUTS))
    } else {
        Ok(())
    }
}

/// Runs work that is too long for a thread that serves requests.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ServiceError> {
    spawn_blocking(work).await.map_err(failed_task)
}

pub(crate) fn failed_task(_: JoinError) -> ServiceError {
    ServiceError::Broken("the server failed while working on it".to_owned())
}
