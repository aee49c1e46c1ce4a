//! One call: what each webhook does to its session, and what the carrier is told to do next.
//!
//! One webhook can make several revisions, since each tool with no binding is failed by an input of its own. Every
//! revision's answer is kept under a key, so a repeat goes through the same answers, however far the first has got.

use std::time::{Duration, Instant};

use gatherflow_engine::{Channel, Input, Start, Status};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Trunk;
use super::carrier::{Heard, Webhook};
use super::hook::Hook;
use super::reply::{Next, Reply, Turn};
use super::speech::Speech;
use crate::service::{Answer, Delivery, IdempotencyKey, ServiceError, SessionId, tool_failure};

/// How long a webhook waits for tools before the carrier is told to come back.
const PATIENCE: Duration = Duration::from_secs(3);
/// A flow that asks for tools with no binding more often than this in a row would never stop.
const MAX_UNBOUND_CALLS: u32 = 25;

pub(super) struct Call<'a> {
    pub(super) trunk: &'a Trunk,
    pub(super) id: SessionId,
}

impl Call<'_> {
    /// The body of the reply. A repeat of the last hook gets the same one, and an older hook gets a hang-up.
    pub(super) async fn answer(&self, hook: &Hook, webhook: Webhook) -> Result<String, ServiceError> {
        let until = Instant::now() + PATIENCE;
        let answer = match webhook.heard {
            Heard::Hangup => self.hang_up().await.map(|()| None)?,
            Heard::Dialled { answered: true } => None,
            Heard::Dialled { answered: false } => return Ok(self.trunk.write(&self.after_no_answer(hook).await?)),
            _ if hook.wait => self.latest().await?,
            _ if hook.turn == 0 => self.start(hook, &webhook).await?,
            Heard::Input(input) => self.take(hook, Some(input)).await?,
            Heard::Terminator => self.take(hook, None).await?,
        };
        match answer {
            Some(latest) => self.finish(hook, latest, until).await,
            None => Ok(self.trunk.write(&Reply::hang_up())),
        }
    }

    /// A call that is unknown, or has ended, stays as it is.
    pub(super) async fn hang_up(&self) -> Result<(), ServiceError> {
        if self.latest().await?.is_some_and(|latest| !latest.status.is_final()) {
            self.trunk.service.send(&self.id, Input::Hangup.into()).await?;
        }
        Ok(())
    }

    async fn latest(&self) -> Result<Option<Answer>, ServiceError> {
        match self.trunk.service.latest(&self.id).await {
            Err(ServiceError::UnknownSession) => Ok(None),
            latest => latest.map(Some),
        }
    }

    async fn after_no_answer(&self, hook: &Hook) -> Result<Reply, ServiceError> {
        let is_current = self.latest().await?.is_some_and(|latest| latest.revision == hook.turn);
        Ok(if is_current { Reply::no_transfer(Vec::new()) } else { Reply::hang_up() })
    }

    async fn start(&self, hook: &Hook, webhook: &Webhook) -> Result<Option<Answer>, ServiceError> {
        if let Some(latest) = self.latest().await? {
            return Ok(Some(latest));
        }
        let mut start = Start::default();
        start.channel = Channel::Voice;
        start.locale.clone_from(&hook.locale);
        // Or every caller would be read the same "random" reference.
        start.seed = Sha256::digest(self.id.as_str()).first_chunk().copied().map_or(0, u32::from_be_bytes).into();
        start.vars.insert("caller".to_owned(), json!({"from": webhook.from, "to": webhook.to}));
        match self.trunk.service.start(self.id.clone(), hook.flow.as_deref(), start, Some(key_of(1))).await {
            Err(ServiceError::AlreadyStarted) => self.latest().await,
            started => started.map(Some),
        }
    }

    /// Applies `input`, or with none the terminator, if the session waits at the hook's turn. Either way, its latest answer.
    async fn take(&self, hook: &Hook, input: Option<Input>) -> Result<Option<Answer>, ServiceError> {
        let latest = match self.latest().await? {
            Some(latest) if latest.revision == hook.turn && latest.status == Status::Waiting => latest,
            other => return Ok(other),
        };
        let input = input.map_or_else(|| terminator(&latest), Ok)?;
        let sent = match self.send(input, hook.turn).await {
            // Such as the keys A to D. The caller is asked again.
            Err(ServiceError::Refused(_)) => self.send(Input::NoInput, hook.turn).await,
            sent => sent,
        };
        match sent {
            Err(ServiceError::WrongRevision { .. }) => self.latest().await,
            sent => sent.map(Some),
        }
    }

    /// Applies `input` at `revision`. If a webhook has already made the next revision, returns that one's answer.
    async fn send(&self, input: Input, revision: u32) -> Result<Answer, ServiceError> {
        let delivery = Delivery { key: Some(key_of(revision + 1)), revision: Some(revision), ..input.into() };
        self.trunk.service.send(&self.id, delivery).await
    }

    /// Sees the hook's answer through its tool calls, for as long as the carrier can be kept waiting.
    async fn finish(&self, hook: &Hook, latest: Answer, until: Instant) -> Result<String, ServiceError> {
        let service = &self.trunk.service;
        let latest_revision = latest.revision;
        let first = match hook.leads_to() {
            revision if revision == latest_revision => Some(latest),
            revision => service.answer_to(&self.id, &key_of(revision)).await?,
        };
        let Some(mut answer) = first else { return Ok(self.trunk.write(&Reply::hang_up())) };
        let (mut speech, mut said) = (Vec::new(), hook.said);
        for _ in 0..=MAX_UNBOUND_CALLS {
            answer = service.settle(answer, until.saturating_duration_since(Instant::now())).await?;
            let turn: Turn = serde_json::from_str(&answer.turn)?;
            speech.extend(turn.speech(std::mem::take(&mut said), hook.locale.as_deref()));
            match &turn.tool {
                Some(tool) => answer = self.fail_unbound(&tool.name, answer.revision).await?,
                // The call has gone on since this hook was answered.
                None if answer.revision < latest_revision => return Ok(self.trunk.write(&Reply::hang_up())),
                None => return Ok(self.trunk.write(&self.reply(hook, &answer, turn, speech))),
            }
        }
        self.hang_up().await?;
        Ok(self.trunk.fault("the flow keeps calling tools that have no binding"))
    }

    /// Over the API such a call goes to the client. A phone has none, so the flow sees it fail.
    async fn fail_unbound(&self, tool: &str, revision: u32) -> Result<Answer, ServiceError> {
        tracing::warn!(session = ?self.id, tool, "a tool with no HTTP binding fails on a phone call");
        self.send(tool_failure("the tool has no HTTP binding"), revision).await
    }

    fn reply(&self, hook: &Hook, answer: &Answer, turn: Turn, speech: Vec<Speech>) -> Reply {
        let Trunk { line, carrier, .. } = self.trunk;
        let url = |hook: Hook| format!("{}?{}", line.voice_url(carrier.name()), hook.query());
        let hook = hook.at(answer.revision);
        let next = match (answer.status, turn.listen) {
            _ if answer.running => Next::Wait { url: url(Hook { wait: true, said: turn.say.len(), ..hook }) },
            (Status::Waiting, Some(listen)) => Next::Gather { listen, url: url(hook) },
            (Status::Escalated | Status::HandedOff, _) => match line.transfer_to.clone() {
                Some(to) => Next::Dial { to, url: url(hook) },
                None => return Reply::no_transfer(speech),
            },
            (Status::Failed, _) if speech.is_empty() => return Reply::fault(),
            _ => Next::HangUp,
        };
        Reply { speech, next }
    }
}

/// The key of the request that makes `revision`.
fn key_of(revision: u32) -> IdempotencyKey {
    IdempotencyKey::digest(format!("revision-{revision}").as_bytes())
}

/// A press of the key that ends an answer to `question`.
fn terminator(question: &Answer) -> Result<Input, ServiceError> {
    let turn: Turn = serde_json::from_str(&question.turn)?;
    let key = turn.listen.map(|listen| listen.dtmf.terminator).filter(|key| !key.is_empty());
    Ok(key.map_or(Input::NoInput, Input::Dtmf))
}
