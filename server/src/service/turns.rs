//! One turn: load the session, run the engine, commit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gatherflow_engine::{Input, Refusal, Request, Session, Start, Status, Timestamp, Turn};
use zeroize::Zeroizing;

use super::calls::{PendingCall, ToolCall, tool_failure};
use super::clock::{ClientClock, unix_ms, unix_ms_in};
use super::held::Held;
use super::loaded::Loaded;
use super::notices::Ending;
use super::record::{Header, Record, Running, join_turns, without_arguments};
use super::{
    Answer, ENDED_CHAT_TTL, IdempotencyKey, Service, ServiceError, SessionId, failed_task, hangup, log, texts_of,
};
use crate::flows::Version;
use crate::store::{Caller, Commit, Standing};

/// A visitor who closes the page sends no word of it, and cannot come back to that chat.
const CHAT_TTL: Duration = Duration::from_secs(60 * 60);

/// A session that expired during a tool call would lose the outcome, so it lasts at least this long meanwhile.
const RUNNING_TTL: Duration = Duration::from_secs(60 * 60);

/// A caller who waits for a transfer to be answered is not idle.
const RINGING_TTL: Duration = Duration::from_secs(2 * 60);

pub(super) struct Committed {
    pub(super) answer: Answer,
    pub(super) pending: Option<PendingCall>,
}

/// Who sent an input.
pub(super) enum Sender {
    Client {
        key: Option<IdempotencyKey>,
        note: Option<String>,
    },
    /// This server, with a call's outcome. The turn joins the answer to the client's last input.
    Runner(Running),
}

/// A request, and the session and turn that it led to.
struct Exchange {
    request: Request,
    session: Session,
    turn: Turn,
}

impl Service {
    pub(super) async fn load(&self, id: &SessionId, key: Option<&IdempotencyKey>) -> Result<Box<Loaded>, ServiceError> {
        Loaded::read(&self.store, &self.flows, id, key, unix_ms()).await
    }

    /// None if the id is taken.
    pub(super) async fn begin(
        &self,
        id: SessionId,
        version: Arc<Version>,
        mut start: Start,
        sender: Sender,
    ) -> Result<Option<Committed>, ServiceError> {
        next_stage().await;
        let (standing, since) = (Standing::new(Caller::of(&start), unix_ms())?, Instant::now());
        let (record, keys) = (Record::default(), Some(Vec::new()));
        let mut empty = Box::new(Loaded { id, version, standing, record, session: None, keyed: None, keys, since });
        self.apply_settings(&mut start);
        start.now = Some(self.now(&mut empty.record.header, start.now));
        let exchange = (empty.version.program.start(start.clone()))
            .map(|(session, turn)| Box::new(Exchange { request: Request::Start(start), session, turn }))?;
        self.commit(empty, exchange, sender).await
    }

    pub(super) fn apply_settings(&self, start: &mut Start) {
        if start.now.is_none() && start.time_zone.is_none() {
            start.time_zone = self.settings.zone.name();
        }
        start.model |= self.settings.has_model;
        start.intent_model |= self.settings.has_embedding_model;
    }

    /// None if another input was committed first.
    pub(super) async fn advance(
        self: &Arc<Self>,
        loaded: Box<Loaded>,
        input: Input,
        now: Option<Timestamp>,
        sender: Sender,
    ) -> Result<Option<Committed>, ServiceError> {
        let (service, pace) = (Arc::clone(self), loaded.version.pace.clone());
        let input_bytes = match &input {
            Input::ToolResult(result) => result.to_string().len(),
            _ => texts_of(&input).into_iter().map(str::len).sum(),
        };
        let turn = async move { service.run_and_commit(loaded, input, now, sender).await };
        pace.run(input_bytes, Box::pin(turn)).await.map_err(failed_task)?
    }

    async fn run_and_commit(
        &self,
        mut loaded: Box<Loaded>,
        input: Input,
        now: Option<Timestamp>,
        sender: Sender,
    ) -> Result<Option<Committed>, ServiceError> {
        next_stage().await;
        let now = Some(self.now(&mut loaded.record.header, now));
        let mut session = loaded.session.take().map_or_else(|| self.restore(&loaded), Ok)?;
        let exchange = (session.send_at(input.clone(), now))
            .map(|turn| Box::new(Exchange { request: Request::Input(input, now), session, turn }))?;
        self.commit(loaded, exchange, sender).await
    }

    /// None if the session has moved on from the turn that asked for the call, which was its `turns`th.
    pub(super) async fn take_outcome(
        self: &Arc<Self>,
        id: &SessionId,
        turns: u32,
        outcome: &Input,
    ) -> Result<Option<Committed>, ServiceError> {
        // A commit is tried again if it loses a race, since a deferred hang-up may be what won.
        let take = async |outcome: Input| loop {
            let loaded = self.load(id, None).await?;
            let header = &loaded.record.header;
            let Some(running) = header.running.clone().filter(|_| header.turns() == turns) else { return Ok(None) };
            let outlived_user = header.hung_up && !running.hangup_is_next;
            if let Some(committed) = self.advance(loaded, outcome.clone(), None, Sender::Runner(running)).await? {
                if outlived_user {
                    let succeeded = matches!(outcome, Input::ToolResult(_));
                    tracing::warn!(session = ?id, succeeded, "a call with side effects ended after its user hung up");
                }
                return Ok(Some(committed));
            }
        };
        match take(outcome.clone()).await {
            // A result that is too large for the engine is a failed call, or the session would wait for ever.
            Err(ServiceError::Refused(refusal)) => take(tool_failure(refusal.to_string())).await,
            taken => taken,
        }
    }

    /// The engine's session, with any part of a `SECURE_INPUT` that this server holds.
    pub(super) fn restore(&self, loaded: &Loaded) -> Result<Session, ServiceError> {
        match self.held_at(&loaded.id, &loaded.record.header) {
            Some(held) => Ok(held.session),
            None => (loaded.version.program.restore(&loaded.record.session))
                .map_err(|error| ServiceError::Broken(error.to_string())),
        }
    }

    pub(super) fn held_at(&self, id: &SessionId, header: &Header) -> Option<Held> {
        header.secure.then(|| self.held.get(id)).flatten().filter(|held| held.position == header.turns())
    }

    fn now(&self, header: &mut Header, given: Option<Timestamp>) -> Timestamp {
        header.clock = given.map(ClientClock::set).or(header.clock);
        header.clock.map_or_else(|| self.settings.zone.now(), |clock| clock.read_at(unix_ms()))
    }

    async fn commit(
        &self,
        mut loaded: Box<Loaded>,
        mut exchange: Box<Exchange>,
        sender: Sender,
    ) -> Result<Option<Committed>, ServiceError> {
        next_stage().await;
        let (id, version) = (loaded.id.clone(), Arc::clone(&loaded.version));
        let previous = Box::new(std::mem::take(&mut loaded.record));
        let Exchange { request, session, turn } = &mut *exchange;
        if previous.header.hung_up {
            hangup::without_user(session, turn);
        }
        let saved = session.save();
        if !self.store.is_encrypted() && keeps_stray_secret(turn, &saved) {
            let rule = "the flow would keep a card number, which is never stored in the clear: \
                        the server needs GATHERFLOW_ENCRYPTION_KEY";
            tracing::error!(flow = version.name, "refused an input: {rule}");
            return Err(Refusal::new("needs_encryption", rule).into());
        }
        let finished = previous.header.awaited.as_ref().and_then(|call| call.finished_by(request));
        let entry = log::entry(request, turn, previous.header.secure, finished.as_ref().map(|call| call.took))?;
        let (key, note, count, earlier) = match sender {
            Sender::Client { key, note } => (key, note, 1, None),
            Sender::Runner(running) => (running.key, None, running.count + 1, Some(previous.turn.as_str())),
        };
        let mut header = previous.header.after(turn, earlier.is_none());
        header.note = note.or(header.note);
        let call = self.take_call(&version, turn);
        let hangup_is_next = header.hung_up && !turn.status.is_final();
        let is_running = call.is_some() || hangup_is_next;
        header.running = is_running.then(|| {
            let call = call.as_ref().filter(|call| !call.secure).cloned();
            Running { call, count, key: key.clone(), hangup_is_next }
        });
        let shown = join_turns(earlier, turn)?;
        let is_secure_call = turn.tool.as_ref().is_some_and(|tool| tool.secure);
        let kept = if is_secure_call { without_arguments(&shown)? } else { shown.clone() };
        loaded.record = Record { header, session: saved, turn: kept };
        if !self.write(&mut loaded, previous.header.status, &entry, key.as_ref()).await? {
            return Ok(None);
        }
        let (turns, Exchange { session, turn, .. }) = (loaded.record.header.turns(), *exchange);
        if session.holds_secure_input() {
            self.held.keep(&id, Held { position: turns, session, turn: Zeroizing::new(shown.clone()) });
        } else {
            loaded.session = Some(session);
            if previous.header.secure {
                self.held.forget(&id);
            }
        }
        self.metrics.count_turn(&version.name, &turn, loaded.since.elapsed());
        if let Some(call) = finished {
            self.metrics.count_call(&version.name, call.tool, call.failed, call.took);
        }
        if !previous.header.status.is_final() {
            self.metrics.count_trouble(&version.name, previous.header.asking.as_deref(), &turn);
        }
        let pending =
            is_running.then(|| PendingCall { program: version.program.clone(), turns, count, call, hangup_is_next });
        let Turn { took_sensitive, shown_input, .. } = turn;
        let answer = Answer { took_sensitive, shown_input, ..Answer::new(id, version, &loaded.record.header, shown) };
        self.remembered.keep(loaded, key);
        Ok(Some(Committed { answer, pending }))
    }

    /// Takes the call out of `turn` if this server will make it, so that no client makes it too.
    fn take_call(&self, version: &Version, turn: &mut Turn) -> Option<ToolCall> {
        let call = ToolCall { flow: version.name.clone(), ..ToolCall::new(&turn.agent, turn.tool.as_ref()?) };
        self.runner_for(&version.program, &call)?;
        turn.tool = None;
        Some(call)
    }

    /// Stores the new record of `loaded`, whose status was `before`. False if another input was committed first.
    pub(super) async fn write(
        &self,
        loaded: &mut Loaded,
        before: Status,
        entry: &str,
        key: Option<&IdempotencyKey>,
    ) -> Result<bool, ServiceError> {
        let Loaded { id, version, standing, record, .. } = loaded;
        let (header, answer) = (&record.header, key.map(|_| record.print_answer()).transpose()?);
        let notifier = self.settings.notifier.as_ref().filter(|_| header.status.is_final());
        let notices =
            notifier.map(|notifier| notifier.notices(&Ending::new(id, version, standing, record, before, key)));
        let life = self.settings.ttl.min(longest_life(id, version, header.status));
        let expires_at = unix_ms_in(if header.running.is_some() { life.max(RUNNING_TTL) } else { life });
        let commit = Commit {
            id: id.as_str(),
            flow: &version.name,
            version: &version.id,
            entry,
            revision: header.revision,
            outcome: header.counted_status().into(),
            record: &record.print()?,
            now: unix_ms(),
            expires_at,
            kept_until: self.settings.keep.map_or(expires_at, |keep| unix_ms_in(keep).max(expires_at)),
            lease_ends_at: header.running.as_ref().map(|_| unix_ms_in(self.settings.lease)),
            keyed_answer: key.map(IdempotencyKey::as_str).zip(answer.as_deref()),
            notices: notices.as_deref().unwrap_or_default(),
        };
        let committed = self.store.commit(standing, &commit).await;
        self.health.note_commit(committed.is_ok());
        Ok(committed?)
    }
}

/// Lets the other requests that are ready catch up. The code of a whole turn does not fit in a core's cache, but that of
/// one stage does, so under load a turn takes a quarter less CPU time. A lone request does not wait.
async fn next_stage() {
    tokio::task::yield_now().await;
}

/// Whether a secret that the flow did not ask for is in the `saved` session or in a tool's arguments. That can happen in
/// a flow that declares nothing sensitive.
fn keeps_stray_secret(turn: &Turn, saved: &str) -> bool {
    const SAVED_SECRET: &str = r#""$value":"#;
    turn.kept_input.is_some()
        && (saved.contains(SAVED_SECRET) || turn.tool.as_ref().is_some_and(|call| call.args != call.masked_args))
}

/// How long the session may go without an input, whatever `--ttl` allows.
fn longest_life(id: &SessionId, version: &Version, status: Status) -> Duration {
    match version.program.idle_timeout_ms() {
        _ if id.is_chat() && status.is_final() => ENDED_CHAT_TTL,
        Some(limit) if matches!(status, Status::Escalated | Status::HandedOff) => {
            Duration::from_millis(limit.into()).max(RINGING_TTL)
        }
        Some(limit) => Duration::from_millis(limit.into()),
        None if id.is_chat() => CHAT_TTL,
        None => Duration::MAX,
    }
}
