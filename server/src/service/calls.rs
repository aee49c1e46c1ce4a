//! The tool calls that the server makes itself.
//!
//! The pending call is committed, then made, then its outcome is committed. Meanwhile the server holds a lease on the
//! session. If it dies the lease runs out, and whichever server claims it makes the call again under the same key.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use gatherflow_engine::{Input, Program, Request, ToolError, ToolRequest};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tokio::time::sleep;

use super::clock::{unix_ms, unix_ms_in};
use super::record::Running;
use super::turns::Committed;
use super::{Answer, Service, ServiceError, SessionId};

/// More than any flow needs between two things that a user says. A flow that loops on a tool is hung up on.
const MAX_CALLS_PER_INPUT: u32 = 200;
/// How many times to try to commit an outcome while the store is down. The tries are a third of a lease apart.
const COMMIT_TRIES: u32 = 20;

/// A call that a turn asks for. Its arguments are not masked, so it has no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    /// The name of the session's flow. Empty outside a session.
    #[serde(default)]
    pub(crate) flow: String,
    /// The agent that declares the tool.
    pub(crate) agent: String,
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) args: Map<String, Json>,
    /// The service waits this long before it runs the call.
    pub(crate) delay_ms: Option<u32>,
    /// The arguments hold a `SECURE_INPUT`: the call is made at most once.
    #[serde(skip)]
    pub(crate) secure: bool,
}

impl ToolCall {
    pub(crate) fn new(agent: &str, request: &ToolRequest) -> Self {
        let ToolRequest { id, name, args, delay_ms, secure, .. } = request.clone();
        Self { flow: String::new(), agent: agent.to_owned(), id, name, args, delay_ms, secure }
    }

    /// Waits out the call's delay, then has `runner` make it for the session with this id.
    pub(crate) async fn make(&self, runner: &dyn ToolRunner, program: &Program, session: &str) -> Input {
        if let Some(delay_ms) = self.delay_ms {
            sleep(Duration::from_millis(delay_ms.into())).await;
        }
        let key = format!("{session}-{}", self.id);
        runner.run(program, self, &key).await.map_or_else(Input::ToolError, Input::ToolResult)
    }
}

/// The call that a session waits for, whether a server or the client makes it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Awaited {
    tool: String,
    /// When it was due to be made, by the server's clock.
    since_ms: i64,
}

/// How a call ended.
pub(super) struct Finished<'a> {
    pub(super) tool: &'a str,
    pub(super) failed: bool,
    pub(super) took: Duration,
}

impl Awaited {
    pub(super) fn new(call: &ToolRequest) -> Self {
        let delay = Duration::from_millis(call.delay_ms.unwrap_or_default().into());
        Self { tool: call.name.clone(), since_ms: unix_ms_in(delay) }
    }

    /// None if `request` is no outcome, as a hang-up is not.
    pub(super) fn finished_by(&self, request: &Request) -> Option<Finished<'_>> {
        let Request::Input(input @ (Input::ToolResult(_) | Input::ToolError(_)), _) = request else { return None };
        let took = Duration::from_millis((unix_ms() - self.since_ms).try_into().unwrap_or_default());
        Some(Finished { tool: &self.tool, failed: matches!(input, Input::ToolError(_)), took })
    }
}

pub(crate) type OutcomeFuture<'a> = Pin<Box<dyn Future<Output = Result<Json, ToolError>> + Send + 'a>>;

/// Makes some of the calls that flows ask for.
pub(crate) trait ToolRunner: Send + Sync {
    /// Whether this runner makes the call. One that no runner takes goes to the client.
    fn takes(&self, program: &Program, call: &ToolCall) -> bool;

    /// The future must end on its own, since nothing times it out. `idempotency_key` is the same for every try of one call, on any server.
    fn run<'a>(&'a self, program: &'a Program, call: &'a ToolCall, idempotency_key: &'a str) -> OutcomeFuture<'a>;
}

/// What a session waits for this server to do.
pub(super) struct PendingCall {
    pub(super) program: Program,
    /// How many turns the session had taken when it asked.
    pub(super) turns: u32,
    /// How many calls the client's input has led to.
    pub(super) count: u32,
    /// None if it was secure, and lost with the server that held it.
    pub(super) call: Option<ToolCall>,
    /// There is no call: the engine is to get a hang-up that waited for the last one.
    pub(super) hangup_is_next: bool,
}

impl Service {
    pub(super) fn runner_for(&self, program: &Program, call: &ToolCall) -> Option<&dyn ToolRunner> {
        self.settings.runners.iter().map(Box::as_ref).find(|runner| runner.takes(program, call))
    }

    /// The committed answer. Its call, if it has one, goes on whether or not anyone waits for it.
    pub(super) fn follow(self: &Arc<Self>, committed: Committed) -> Answer {
        let Committed { mut answer, pending } = committed;
        answer.calls = pending.map(|pending| self.tasks.spawn(Arc::clone(self).drive(answer.id.clone(), pending)));
        answer
    }

    /// Takes over the calls of servers that have died.
    pub(super) async fn recover_calls(self: &Arc<Self>) -> Result<(), ServiceError> {
        for id in self.store.claim_leases(unix_ms(), unix_ms_in(self.settings.lease)).await? {
            self.tasks.spawn_on(Arc::clone(self).recover(SessionId::parse(&id)?), &self.settings.turn_threads);
        }
        Ok(())
    }

    async fn recover(self: Arc<Self>, id: SessionId) {
        match self.load(&id, None).await {
            Ok(loaded) => {
                let turns = loaded.record.header.turns();
                let Some(Running { call, count, hangup_is_next, .. }) = loaded.record.header.running else { return };
                tracing::info!(session = ?id, "taking over a tool call");
                let pending =
                    PendingCall { program: loaded.version.program.clone(), turns, count, call, hangup_is_next };
                self.drive(id, pending).await;
            }
            Err(error) => tracing::warn!(session = ?id, %error, "cannot take over a tool call"),
        }
    }

    /// Makes calls until the session waits for its client. None if something else has moved it on.
    async fn drive(self: Arc<Self>, id: SessionId, mut pending: PendingCall) -> Option<Answer> {
        loop {
            let committed = tokio::select! {
                committed = self.call_and_commit(&id, &pending) => committed?,
                () = self.renew_lease(&id) => return None,
            };
            match committed.pending {
                Some(next) => pending = next,
                None => return Some(committed.answer),
            }
        }
    }

    /// Runs until it is dropped.
    async fn renew_lease(&self, id: &SessionId) {
        loop {
            sleep(self.settings.lease / 3).await;
            // A failure needs no report here, since upkeep logs a store that is down.
            let _ = self.store.renew_lease(id.as_str(), unix_ms_in(self.settings.lease)).await;
        }
    }

    async fn call_and_commit(self: &Arc<Self>, id: &SessionId, pending: &PendingCall) -> Option<Committed> {
        let outcome = self.outcome(id, pending).await;
        for _ in 0..COMMIT_TRIES {
            match self.take_outcome(id, pending.turns, &outcome).await {
                Ok(committed) => return committed,
                Err(ServiceError::Unavailable(_)) => sleep(self.settings.lease / 3).await,
                Err(error) => {
                    tracing::warn!(session = ?id, %error, "cannot keep a tool's outcome");
                    break;
                }
            }
        }
        None
    }

    async fn outcome(&self, id: &SessionId, pending: &PendingCall) -> Input {
        if pending.hangup_is_next {
            return Input::Hangup;
        }
        if pending.count > MAX_CALLS_PER_INPUT {
            tracing::warn!(session = ?id, "hanging up: one input led to over {MAX_CALLS_PER_INPUT} tool calls");
            return Input::Hangup;
        }
        let Some(call) = &pending.call else { return tool_failure("the server stopped during the call") };
        let Some(runner) = self.runner_for(&pending.program, call) else {
            return tool_failure("the server that took over the call is not set up to make it");
        };
        call.make(runner, &pending.program, id.as_str()).await
    }
}

/// The input that says a call has failed.
pub(crate) fn tool_failure(message: impl Into<String>) -> Input {
    let mut error = ToolError::default();
    error.message = Some(message.into());
    Input::ToolError(error)
}
