//! One call: what each webhook does to its session, and what the carrier is told to do next.
//!
//! One webhook can make several revisions, since each tool with no binding is failed by an input of its own. Every
//! revision's answer is stored under a key, so a repeated webhook follows the same answers, however far the first has got.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gatherflow_engine::inspect::Locale;
use gatherflow_engine::{Channel, Input, Notice, Start, Status, TransferOutcome};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::carrier::{CallEvent, Webhook};
use super::query::WebhookQuery;
use super::reply::{AfterSpeech, PhoneReply, StoredTurn};
use super::settings::PhoneSettings;
use super::speech::SpokenText;
use crate::service::{Answer, Delivery, IdempotencyKey, Service, ServiceError, SessionId, tool_failure};
use crate::transfer::{MAX_UNANSWERED, Transfer, abandonment_key};

/// How long a webhook waits for tools before the carrier is told to come back.
const PATIENCE: Duration = Duration::from_secs(3);
/// A flow that asks for tools with no binding more often than this in a row is taken to be in a loop.
const MAX_UNBOUND_CALLS: u32 = 25;

/// A call, for the length of one webhook.
pub(super) struct PhoneCall<'a> {
    pub(super) service: &'a Arc<Service>,
    pub(super) settings: &'a PhoneSettings,
    /// The carrier's name.
    pub(super) carrier: &'static str,
    pub(super) id: SessionId,
    pub(super) query: &'a WebhookQuery,
    pub(super) webhook: &'a Webhook,
}

impl PhoneCall<'_> {
    /// A repeat of the last webhook gets the same reply, and an older webhook gets a hang-up.
    pub(super) async fn answer(&self) -> Result<PhoneReply, ServiceError> {
        let until = Instant::now() + PATIENCE;
        let event = &self.webhook.event;
        if let CallEvent::Hangup { while_ringing } = *event {
            let ended = if while_ringing { self.abandon_transfer().await } else { self.hang_up().await };
            return ended.map(|()| PhoneReply::hang_up());
        }
        let latest = match self.latest().await? {
            None if self.query.turn == 0 && !self.query.wait => self.start().await?,
            None => return Ok(PhoneReply::hang_up()),
            Some(latest) if self.query.wait || latest.revision != self.query.turn => latest,
            Some(latest) if latest.status != Status::Waiting => match (Transfer::of(&latest.turn), self.dial_outcome())
            {
                (Some(transfer), Some(outcome)) if transfer.awaits_outcome => {
                    self.take(Input::Transfer(outcome)).await?
                }
                (Some(_), Some(outcome)) if outcome != TransferOutcome::Answered => {
                    return self.nobody(Vec::new()).await;
                }
                _ => latest,
            },
            Some(question) => {
                let turn: StoredTurn = serde_json::from_str(&question.turn)?;
                let terminator = turn.listen.as_ref().map(|listen| listen.dtmf.terminator.clone());
                let input = match event {
                    CallEvent::Input(input) => input.clone(),
                    CallEvent::Terminator if !self.query.after_full_entry => {
                        terminator.filter(|key| !key.is_empty()).map_or(Input::NoInput, Input::Dtmf)
                    }
                    _ => return self.ask_again(turn).await,
                };
                self.take(input).await?
            }
        };
        self.finish(latest, until).await
    }

    /// A call that is unknown, or has ended for good, stays as it is.
    pub(super) async fn hang_up(&self) -> Result<(), ServiceError> {
        let awaits_outcome = |latest: &Answer| Transfer::of(&latest.turn).is_some_and(|it| it.awaits_outcome);
        if self.latest().await?.is_some_and(|latest| !latest.status.is_final() || awaits_outcome(&latest)) {
            self.service.send(&self.id, Input::Hangup.into()).await?;
        }
        Ok(())
    }

    /// The hang-up is sent even if the ending is final, since the carrier's status callback may have come first.
    async fn abandon_transfer(&self) -> Result<(), ServiceError> {
        if self.latest().await?.is_none_or(|latest| Transfer::of(&latest.turn).is_none()) {
            return self.hang_up().await;
        }
        let delivery = Delivery { key: Some(abandonment_key()), ..Input::Hangup.into() };
        self.service.send(&self.id, delivery).await.map(drop)
    }

    async fn latest(&self) -> Result<Option<Answer>, ServiceError> {
        match self.service.latest(&self.id).await {
            Err(ServiceError::UnknownSession) => Ok(None),
            latest => latest.map(Some),
        }
    }

    /// What to say to whoever answers the transfer of the webhook's turn, before they are connected.
    pub(super) async fn whisper(&self) -> Result<PhoneReply, ServiceError> {
        let latest = self.latest().await?.filter(|latest| latest.revision == self.query.turn);
        let Some(transfer) = latest.and_then(|latest| Transfer::of(&latest.turn)) else {
            return Ok(PhoneReply::no_whisper());
        };
        let speech = Some(SpokenText::plain(&transfer.whisper())).filter(|speech| !speech.is_silent());
        Ok(PhoneReply::new(speech.into_iter().collect(), AfterSpeech::Connect, &self.locale().await?, self.query))
    }

    /// What came of the transfer, if this webhook follows one.
    fn dial_outcome(&self) -> Option<TransferOutcome> {
        match self.webhook.event {
            _ if self.query.wait => None,
            CallEvent::Dialled(outcome) => Some(outcome),
            // A call that jambonz could not place at all has no status, just as a gather that could not listen.
            CallEvent::RecogniserFailed => Some(TransferOutcome::Failed),
            _ => None,
        }
    }

    async fn nobody(&self, speech: Vec<SpokenText>) -> Result<PhoneReply, ServiceError> {
        Ok(PhoneReply::apology(speech, Notice::TransferFailed, &self.locale().await?, self.query))
    }

    async fn start(&self) -> Result<Answer, ServiceError> {
        let mut start = Start::default();
        start.channel = Channel::Voice;
        start.locale.clone_from(&self.query.locale);
        // With one seed for all, every caller would be read the same "random" reference.
        start.seed = Sha256::digest(self.id.as_str()).first_chunk().copied().map_or(0, u32::from_be_bytes).into();
        start.vars.insert("caller".to_owned(), json!({"from": self.webhook.from, "to": self.webhook.to}));
        match self.service.start(self.id.clone(), self.query.flow.as_deref(), start, Some(key_of(1))).await {
            Err(ServiceError::AlreadyStarted) => self.service.latest(&self.id).await,
            started => started,
        }
    }

    /// Applies `input` at the webhook's turn, unless another webhook has just done so. Either way, the latest answer.
    async fn take(&self, input: Input) -> Result<Answer, ServiceError> {
        let sent = match self.send(input, self.query.turn).await {
            // The engine refuses the keys A to D, for example. The caller is asked again.
            Err(ServiceError::Refused(_)) => self.send(Input::NoInput, self.query.turn).await,
            sent => sent,
        };
        match sent {
            Err(ServiceError::WrongRevision { .. }) => self.service.latest(&self.id).await,
            sent => sent,
        }
    }

    /// Applies `input` at `revision`. If a webhook has already made the next revision, returns that one's answer.
    async fn send(&self, input: Input, revision: u32) -> Result<Answer, ServiceError> {
        let delivery = Delivery { key: Some(key_of(revision + 1)), revision: Some(revision), ..input.into() };
        self.service.send(&self.id, delivery).await
    }

    /// Repeats a question that was cut short by a late terminator or by the recogniser's failure. Neither is the caller's
    /// answer, so the flow hears nothing of it.
    async fn ask_again(&self, question: StoredTurn) -> Result<PhoneReply, ServiceError> {
        let mut speech = question.speech(0);
        let Some(mut listen) = question.listen else { return Ok(PhoneReply::hang_up()) };
        speech.drain(..speech.len().saturating_sub(listen.interruptible(&speech).max(1)));
        let (mut next, locale) = (self.query.at(self.query.turn), self.locale().await?);
        if matches!(self.webhook.event, CallEvent::RecogniserFailed) {
            tracing::error!(session = ?self.id, carrier = self.carrier, "the carrier's speech recogniser failed");
            if self.query.keys_only || !listen.takes_keys() {
                return Ok(PhoneReply::apology(Vec::new(), Notice::CallFailed, &locale, self.query));
            }
            listen.stop_taking_speech();
            next.keys_only = true;
            speech.insert(0, SpokenText::plain(Notice::UseKeypad.text(&locale)));
        }
        Ok(PhoneReply::new(speech, AfterSpeech::Gather { listen, url: self.url(next) }, &locale, self.query))
    }

    /// Follows the webhook's answer through its tool calls, for as long as the carrier can be kept waiting.
    async fn finish(&self, latest: Answer, until: Instant) -> Result<PhoneReply, ServiceError> {
        let latest_revision = latest.revision;
        let first = match self.query.leads_to() {
            revision if revision == latest_revision => Some(latest),
            revision => self.service.answer_to(&self.id, &key_of(revision)).await?,
        };
        let Some(mut answer) = first else { return Ok(PhoneReply::hang_up()) };
        let (mut speech, mut said) = (Vec::new(), self.query.said);
        let mut unanswered = self.query.unanswered.saturating_add(self.dial_outcome().is_some().into());
        for _ in 0..=MAX_UNBOUND_CALLS {
            answer = self.service.settle(answer, until.saturating_duration_since(Instant::now())).await?;
            let turn: StoredTurn = serde_json::from_str(&answer.turn)?;
            speech.extend(turn.speech(std::mem::take(&mut said)));
            let transfer =
                answer.status.is_final().then(|| Transfer::of(&answer.turn)).flatten().filter(Transfer::is_new);
            let goes_on = |it: &Transfer| it.awaits_outcome && self.settings.destinations.of(it).is_none();
            if let Some(tool) = &turn.tool {
                answer = self.fail_unbound(&tool.name, answer.revision).await?;
            } else if unanswered < MAX_UNANSWERED && transfer.as_ref().is_some_and(goes_on) {
                unanswered += 1;
                answer = self.send(Input::Transfer(TransferOutcome::Failed), answer.revision).await?;
            } else if answer.revision < latest_revision {
                // A later webhook has moved the call on, so this one is stale.
                return Ok(PhoneReply::hang_up());
            } else {
                let next = WebhookQuery { unanswered, ..self.query.at(answer.revision) };
                return match transfer {
                    Some(transfer) => self.dial(&transfer, speech, next).await,
                    None => self.reply(&answer, turn, speech, next).await,
                };
            }
        }
        tracing::error!(session = ?self.id, "hanging up: the flow keeps calling tools that have no binding");
        self.hang_up().await?;
        Ok(PhoneReply::apology(Vec::new(), Notice::CallFailed, &self.locale().await?, self.query))
    }

    /// Over the API such a call goes to the client. A phone has none, so the flow sees it fail.
    async fn fail_unbound(&self, tool: &str, revision: u32) -> Result<Answer, ServiceError> {
        tracing::warn!(session = ?self.id, tool, "a tool with no HTTP binding fails on a phone call");
        self.send(tool_failure("the tool has no HTTP binding"), revision).await
    }

    async fn dial(
        &self,
        transfer: &Transfer,
        speech: Vec<SpokenText>,
        next: WebhookQuery,
    ) -> Result<PhoneReply, ServiceError> {
        if next.unanswered >= MAX_UNANSWERED {
            tracing::warn!(session = ?self.id, "hanging up: {MAX_UNANSWERED} transfers in a row went unanswered");
            return self.nobody(speech).await;
        }
        let Some(to) = self.settings.destinations.of(transfer).cloned() else { return self.nobody(speech).await };
        let whisper_url = self.settings.whispers.then(|| {
            format!("{}?{}", self.settings.route_url(self.carrier, "whisper"), next.at(next.turn).into_text())
        });
        let (headers, caller_id) = (transfer.sip_headers(self.id.as_str(), &to), self.caller_id());
        let then = AfterSpeech::Dial { to, headers, caller_id, whisper_url, url: self.url(next) };
        Ok(PhoneReply::new(speech, then, &self.locale().await?, self.query))
    }

    async fn reply(
        &self,
        answer: &Answer,
        turn: StoredTurn,
        speech: Vec<SpokenText>,
        next: WebhookQuery,
    ) -> Result<PhoneReply, ServiceError> {
        let locale = self.locale().await?;
        let then = match (answer.status, turn.listen) {
            _ if answer.running => {
                AfterSpeech::Wait { url: self.url(WebhookQuery { wait: true, said: turn.say.len(), ..next }) }
            }
            (Status::Waiting, Some(listen)) => {
                let after_full_entry = self.brings_full_entry().await?;
                AfterSpeech::Gather { listen, url: self.url(WebhookQuery { after_full_entry, unanswered: 0, ..next }) }
            }
            (Status::Failed, _) if speech.is_empty() => {
                return Ok(PhoneReply::apology(speech, Notice::CallFailed, &locale, self.query));
            }
            _ => AfterSpeech::HangUp,
        };
        Ok(PhoneReply::new(speech, then, &locale, self.query))
    }

    /// Whether this webhook brings keys that the carrier stopped collecting because there were as many as it could take.
    async fn brings_full_entry(&self) -> Result<bool, ServiceError> {
        let CallEvent::Input(Input::Dtmf(keys)) = &self.webhook.event else { return Ok(false) };
        let Some(question) = self.service.answer_to(&self.id, &key_of(self.query.turn)).await? else {
            return Ok(false);
        };
        let question: StoredTurn = serde_json::from_str(&question.turn)?;
        let last_digit = question.listen.and_then(|listen| listen.dtmf.last_digit());
        Ok(last_digit.is_some_and(|count| keys.len() == count as usize))
    }

    /// It comes from the session, since the flow may set or change it.
    async fn locale(&self) -> Result<String, ServiceError> {
        Ok(Locale::of(&self.service.session(&self.id).await?).tag)
    }

    fn caller_id(&self) -> Option<String> {
        self.settings.caller_id.clone().or_else(|| self.webhook.usable_caller_id.clone())
    }

    fn url(&self, query: WebhookQuery) -> String {
        format!("{}?{}", self.settings.voice_url(self.carrier), query.into_text())
    }
}

/// The key of the request that makes `revision`.
fn key_of(revision: u32) -> IdempotencyKey {
    IdempotencyKey::digest(format!("revision-{revision}").as_bytes())
}
