//! Answers one request: commits the inputs that its history shows were kept, and rehearses the rest.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use gatherflow_engine::{Session, Start};
use tokio::time::sleep;

use super::call_id::CallPurpose;
use super::position::WalkPosition;
use super::progress::{HistoryProgress, Mark};
use super::reply::{ChatReply, ClientCall};
use super::request::ChatRequest;
use super::tools::ClientTools;
use super::unnamed::{self, AnswerTimes, Beginning};
use super::walk::{Walk, WalkStep};
use crate::flows::Version;
use crate::http::Problem;
use crate::service::{Answer, Delivery, Service, ServiceError, SessionId, off_thread};

/// How long a request waits for the server's own tool calls.
const PATIENCE: Duration = Duration::from_secs(120);
/// How often a request starts over because another was committed first.
const MAX_RACES: usize = 32;

pub(super) struct Conversations {
    pub(super) service: Arc<Service>,
    times: AnswerTimes,
}

pub(super) struct Completion {
    pub(super) reply: ChatReply,
    /// None until the conversation is stored.
    pub(super) session: Option<SessionId>,
}

impl Conversations {
    pub(super) fn new(service: Arc<Service>) -> Arc<Self> {
        Arc::new(Self { service, times: AnswerTimes::new() })
    }

    /// `now` is in Unix seconds.
    pub(super) async fn complete(self: Arc<Self>, request: Arc<ChatRequest>, now: i64) -> Result<Completion, Problem> {
        let mut completion = self.find_reply(&request, now).await?;
        let reply = &mut completion.reply;
        reply.call.take_if(|call| request.tools.are_off && call.id.purpose == CallPurpose::End);
        if let Some(call) = &reply.call {
            check_callable(call, &request.tools)?;
        }
        if !reply.delay.is_zero() {
            sleep(reply.delay.min(PATIENCE)).await;
        }
        Ok(completion)
    }

    async fn find_reply(self: &Arc<Self>, request: &Arc<ChatRequest>, now: i64) -> Result<Completion, Problem> {
        let (service, first_id) = (&self.service, request.tag.session()?);
        let mut id = first_id.clone();
        let catalog = service.catalog();
        let version = catalog.choose(Some(&request.flow)).ok_or_else(|| {
            let detail = format!("`model` must be one of: {}", catalog.names().join(", "));
            Problem::new(StatusCode::NOT_FOUND, "model_not_found", detail)
        })?;
        // Bad settings are refused whether or not the conversation has begun.
        let opens_with_call = self.opens_with_call(version, service.prepared(request.start.clone(), now)).await?;
        for _ in 0..request.history.events.len() + MAX_RACES {
            let sent = match service.look(&id).await {
                Ok((answer, ..)) if answer.running => Ok(answer),
                Ok((answer, session, note)) => {
                    let (this, request, revision) = (Arc::clone(self), Arc::clone(request), Some(answer.revision));
                    // A step may try out a thousand messages, which must not hold up other callers.
                    let stepped = off_thread(move || this.step(&request, answer, session, &note, now)).await??;
                    match stepped {
                        (WalkStep::Reply(reply), _) => return Ok(Completion { reply, session: Some(id) }),
                        (WalkStep::Kept(input, time), progress) => {
                            let (now, note) = (Some(service.time_at(time)), note_of(&progress)?);
                            service.send(&id, Delivery { input, now, key: None, revision, note }).await
                        }
                    }
                }
                Err(ServiceError::UnknownSession) => {
                    let current_id = service.current_id(&first_id).await?;
                    if current_id != id {
                        id = current_id;
                        continue;
                    }
                    match self.begin(version, request, opens_with_call, now).await? {
                        Beginning::Reply(reply) => return Ok(Completion { reply, session: None }),
                        Beginning::Store(start, progress) => {
                            service
                                .start_noted(id.clone(), Some(&request.flow), *start, None, note_of(&progress)?)
                                .await
                        }
                    }
                }
                Err(error) => Err(error),
            };
            match sent {
                // Another request got there first, so this one looks again.
                Err(ServiceError::WrongRevision { .. } | ServiceError::ToolRunning | ServiceError::AlreadyStarted) => {}
                sent => self.wait_for_calls(sent?).await?,
            }
        }
        Err(ServiceError::Contended.into())
    }

    async fn opens_with_call(&self, version: &Arc<Version>, start: Start) -> Result<bool, ServiceError> {
        let (service, version) = (Arc::clone(&self.service), Arc::clone(version));
        off_thread(move || Ok(service.makes_call(&version, &version.program.start(start)?.1))).await?
    }

    /// What comes next for a stored conversation, and how far into the history that leaves it.
    fn step(
        &self,
        request: &ChatRequest,
        answer: Answer,
        session: Session,
        note: &str,
        now: i64,
    ) -> Result<(WalkStep, HistoryProgress), Problem> {
        let progress: HistoryProgress = serde_json::from_str(note).map_err(ServiceError::from)?;
        let events = progress.new_events(&request.history.events, &request.marks).ok_or_else(out_of_step)?;
        let position = WalkPosition::stored(&self.service, answer.version, session, &answer.turn, progress)?;
        let mut walk = Walk::new(request, now, position, events);
        Ok((walk.step(), walk.position.progress))
    }

    async fn wait_for_calls(&self, answer: Answer) -> Result<(), Problem> {
        if self.service.settle(answer, PATIENCE).await?.running {
            let detail = "the server is still making a tool call: send the request again";
            return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "tool_running", detail));
        }
        Ok(())
    }

    /// For a conversation that is not in the store.
    async fn begin(
        self: &Arc<Self>,
        version: &Arc<Version>,
        request: &Arc<ChatRequest>,
        opens_with_call: bool,
        now: i64,
    ) -> Result<Beginning, Problem> {
        if !request.is_named && !opens_with_call {
            let (this, version, request) = (Arc::clone(self), Arc::clone(version), Arc::clone(request));
            return off_thread(move || unnamed::replay(&this.service, &version, &request, &this.times, now)).await?;
        }
        let history = &request.history;
        if history.calls().any(|call| !call.id.is_continue() || !call.id.is_fresh(now)) {
            return Err(ServiceError::UnknownSession.into());
        }
        if opens_with_call && !request.is_final && history.calls().next().is_none() {
            return Ok(Beginning::Reply(ChatReply::to_continue(Vec::new(), request, history.events.len(), now)));
        }
        // What came before the user's latest words was said to another agent.
        let marks = history.events.iter().take(history.last_utterance()).map(Mark::blind).collect();
        let start = self.service.prepared(request.start.clone(), now);
        Ok(Beginning::Store(Box::new(start), HistoryProgress { marks, clock: now, ..HistoryProgress::default() }))
    }
}

/// Refuses a call that the client would ignore, which would leave its user with empty replies for ever.
fn check_callable(call: &ClientCall, tools: &ClientTools) -> Result<(), Problem> {
    let cause = if tools.are_off {
        "`tool_choice` is none; in LiveKit, raise `max_tool_steps`"
    } else if tools.are_absent && call.id.is_continue() {
        "the request has no `tools`: declare it and return anything, or else start with \
         `metadata` {\"conversation_id\": a new id, \"speculative\": \"false\"}"
    } else if tools.are_absent && call.id.purpose == CallPurpose::Tool {
        "the request has no `tools`: declare and run it, or give it an HTTP binding or a mock on the server"
    } else {
        return Ok(());
    };
    Err(Problem::new(StatusCode::CONFLICT, "tools_off", format!("the flow must call `{}`, but {cause}", call.name)))
}

fn note_of(progress: &HistoryProgress) -> Result<Option<String>, ServiceError> {
    Ok(Some(serde_json::to_string(progress)?))
}

fn out_of_step() -> Problem {
    let detail = "`messages` does not go on from the turns that this conversation has taken: give each conversation \
                  an id of its own, and keep its last three exchanges as they were";
    Problem::new(StatusCode::CONFLICT, "history_out_of_step", detail)
}
