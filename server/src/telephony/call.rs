//! One call: what each webhook does to its session, and what the carrier is told to do next.

use std::time::{Duration, Instant};

use gatherflow_engine::{Channel, Input, Start, Status, ToolError};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Trunk;
use super::carrier::{Heard, Webhook};
use super::hook::Hook;
use super::reply::{Next, Reply, Turn};
use super::speech::Speech;
use crate::service::{Answer, Delivery, IdempotencyKey, ServiceError, SessionId};

/// How long a webhook waits for tools before the carrier is told to come back.
const PATIENCE: Duration = Duration::from_secs(3);
/// A flow that asks for tools with no binding more often than this in a row would never stop.
const MAX_UNBOUND_CALLS: u32 = 25;

pub(super) struct Call<'a> {
    pub(super) trunk: &'a Trunk,
    pub(super) id: SessionId,
}

/// A reply that was made from several revisions, so the latest alone cannot make it again.
#[derive(Serialize, Deserialize)]
struct Kept {
    query: String,
    reply: String,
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
        if let Some(reply) = answer.as_ref().and_then(|answer| kept_reply(answer, hook)) {
            return Ok(reply);
        }
        match answer.filter(|answer| answer.revision == hook.leads_to()) {
            Some(answer) => self.finish(hook, answer, until).await,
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
        match self.trunk.service.start(self.id.clone(), hook.flow.as_deref(), start).await {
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
        let send = async |input| {
            let delivery = Delivery { revision: Some(hook.turn), ..Delivery::from(input) };
            self.trunk.service.send(&self.id, delivery).await
        };
        let sent = match send(input).await {
            // Such as the keys A to D. The caller is asked again.
            Err(ServiceError::Refused(_)) => send(Input::NoInput).await,
            sent => sent,
        };
        match sent {
            Err(ServiceError::WrongRevision { .. }) => self.latest().await,
            sent => sent.map(Some),
        }
    }

    /// Sees `answer` through its tool calls, for as long as the carrier can be kept waiting.
    async fn finish(&self, hook: &Hook, mut answer: Answer, until: Instant) -> Result<String, ServiceError> {
        let service = &self.trunk.service;
        let (mut speech, mut said) = (Vec::new(), hook.said);
        for unbound_calls in 0..=MAX_UNBOUND_CALLS {
            answer = service.settle(answer, until.saturating_duration_since(Instant::now())).await?;
            let turn: Turn = serde_json::from_str(&answer.turn)?;
            speech.extend(turn.speech(std::mem::take(&mut said), hook.locale.as_deref()));
            if let Some(tool) = &turn.tool {
                answer = self.fail_unbound(&tool.name, answer.revision).await?;
                continue;
            }
            let reply = self.trunk.write(&self.reply(hook, &answer, turn, speech));
            if unbound_calls > 0 {
                let kept = serde_json::to_string(&Kept { query: hook.query(), reply: reply.clone() })?;
                service.keep_reply(&self.id, answer.revision, &kept).await?;
            }
            return Ok(reply);
        }
        self.hang_up().await?;
        Ok(self.trunk.fault("the flow keeps calling tools that have no binding"))
    }

    /// Over the API such a call goes to the client. A phone has none, so the flow sees it fail.
    async fn fail_unbound(&self, tool: &str, revision: u32) -> Result<Answer, ServiceError> {
        tracing::warn!(session = ?self.id, tool, "a tool with no HTTP binding fails on a phone call");
        let mut error = ToolError::default();
        error.message = Some("the tool has no HTTP binding".to_owned());
        let key = Some(IdempotencyKey::new(format!("unbound-{revision}").as_bytes())?);
        let delivery = Delivery { key, revision: Some(revision), ..Input::ToolError(error).into() };
        self.trunk.service.send(&self.id, delivery).await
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

fn kept_reply(answer: &Answer, hook: &Hook) -> Option<String> {
    let kept: Kept = serde_json::from_str(answer.reply.as_deref()?).ok()?;
    (kept.query == hook.query()).then_some(kept.reply)
}

/// A press of the key that ends an answer to `question`.
fn terminator(question: &Answer) -> Result<Input, ServiceError> {
    let turn: Turn = serde_json::from_str(&question.turn)?;
    let key = turn.listen.map(|listen| listen.dtmf.terminator).filter(|key| !key.is_empty());
    Ok(key.map_or(Input::NoInput, Input::Dtmf))
}
