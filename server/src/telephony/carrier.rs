//! What differs between carriers: the signature, the request and the reply.

use axum::http::HeaderMap;
use gatherflow_engine::{Input, TransferOutcome};
use hmac::{KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};

use super::reply::PhoneReply;
use super::settings::PhoneSettings;
use super::voice::SpeechDefaults;

/// The statuses of a call that is over. Both carriers spell them alike.
pub(super) const FINAL_STATUSES: [&str; 5] = ["completed", "busy", "failed", "no-answer", "canceled"];

pub(super) trait Carrier: Send + Sync {
    /// The first part of its routes and of its sessions' ids.
    fn name(&self) -> &'static str;

    fn content_type(&self) -> &'static str;

    fn has_signed(&self, request: &SignedRequest) -> bool;

    /// None if the body names no call.
    fn read(&self, body: &[u8]) -> Option<Webhook>;

    /// The call whose transfer made the leg that `body` is about.
    fn parent_call(&self, body: &[u8]) -> Option<String>;

    /// None if it is more than the carrier takes.
    fn write(&self, reply: &PhoneReply) -> Option<String>;
}

/// All that a signature may cover.
pub(super) struct SignedRequest<'a> {
    pub(super) settings: &'a PhoneSettings,
    /// The path and query.
    pub(super) target: &'a str,
    pub(super) headers: &'a HeaderMap,
    pub(super) body: &'a [u8],
}

impl SignedRequest<'_> {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub(super) struct Webhook {
    /// The carrier's id for the call.
    pub(super) call: String,
    pub(super) from: String,
    pub(super) to: String,
    /// The number to show in a transfer, if the carrier needs to be told.
    pub(super) usable_caller_id: Option<String>,
    pub(super) defaults: Option<SpeechDefaults>,
    pub(super) event: CallEvent,
}

pub(super) enum CallEvent {
    Input(Input),
    /// The key that ends an answer, with none before it.
    Terminator,
    /// The carrier could not listen for speech.
    RecogniserFailed,
    /// A transfer is over.
    Dialled(TransferOutcome),
    Hangup {
        /// The webhook also ends a transfer, to which nobody had been connected.
        while_ringing: bool,
    },
}

impl CallEvent {
    /// `dial` is what the same webhook says of a transfer, if it ends one.
    pub(super) fn hangup(dial: Option<Self>) -> Self {
        Self::Hangup { while_ringing: matches!(dial, Some(Self::Dialled(TransferOutcome::NoAnswer))) }
    }

    pub(super) fn dialled(status: &str) -> Self {
        Self::Dialled(match status {
            "completed" | "answered" => TransferOutcome::Answered,
            "busy" => TransferOutcome::Busy,
            "no-answer" | "canceled" => TransferOutcome::NoAnswer,
            // When its own timer ends the ringing, jambonz reports the last status that the leg had.
            "trying" | "ringing" | "early-media" => TransferOutcome::NoAnswer,
            _ => TransferOutcome::Failed,
        })
    }

    /// `transcripts` are best first, and `confidence` is that of the first.
    pub(super) fn speech<'a>(transcripts: impl IntoIterator<Item = &'a str>, confidence: Option<f64>) -> Self {
        let is_blank = |words: &&str| words.trim().is_empty();
        let mut transcripts = transcripts.into_iter();
        let Some(best) = transcripts.next().filter(|words| !is_blank(words)) else {
            return Self::Input(Input::NoInput);
        };
        let others = transcripts.filter(|words| !is_blank(words) && *words != best);
        // Google's recogniser, which both carriers use, reports 0 when it has no figure.
        // A figure over 1 is on some other scale.
        let confidence = confidence.filter(|confidence| *confidence > 0.0 && *confidence <= 1.0);
        Self::Input(Input::speech(
            best,
            others.take(gatherflow_engine::Speech::MAX_ALTERNATIVES).map(str::to_owned).collect(),
            confidence,
        ))
    }
}

/// The values of `name` in a header such as `t=1,v1=ab`.
pub(super) fn header_values<'a>(header: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = header.split(',').filter_map(|pair| pair.split_once('='));
    pairs.filter(move |(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

/// Whether any of `signatures` is the MAC of `parts`, one after another. Each is compared in constant time.
pub(super) fn is_mac_of<M: Mac + KeyInit + Clone>(key: &SecretString, parts: &[&[u8]], signatures: &[Vec<u8>]) -> bool {
    let Ok(mut mac) = M::new_from_slice(key.expose_secret().as_bytes()) else { return false };
    parts.iter().for_each(|part| mac.update(part));
    signatures.iter().any(|signature| mac.clone().verify_slice(signature).is_ok())
}
