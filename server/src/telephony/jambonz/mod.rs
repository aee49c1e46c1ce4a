//! jambonz: JSON in, a list of verbs out.

mod replays;
mod vendors;
mod verbs;

use std::time::Instant;

use chrono::Utc;
use gatherflow_engine::Input;
use hmac::Hmac;
use secrecy::SecretString;
use serde_json::Value as Json;
use sha2::Sha256;

use replays::SeenWebhooks;

use super::carrier::{CallEvent, Carrier, FINAL_STATUSES, SignedRequest, Webhook, header_values, is_mac_of};
use super::reply::PhoneReply;
use super::voice::{SpeechAccount, SpeechDefaults, standard_tag};

const SIGNATURE: &str = "jambonz-signature";
/// How far a signature's time may be from ours.
const MAX_AGE_SECONDS: u64 = 300;

pub(super) struct Jambonz {
    secret: SecretString,
    seen: SeenWebhooks,
}

impl Jambonz {
    pub(super) fn new(secret: SecretString) -> Self {
        Self { secret, seen: SeenWebhooks::new() }
    }
}

impl Carrier for Jambonz {
    fn name(&self) -> &'static str {
        "jambonz"
    }

    fn content_type(&self) -> &'static str {
        "application/json"
    }

    fn has_signed(&self, request: &SignedRequest) -> bool {
        let header = request.header(SIGNATURE).unwrap_or_default();
        let time = header_values(header, "t").next().unwrap_or_default();
        let is_fresh = time.parse().is_ok_and(|time| Utc::now().timestamp().abs_diff(time) <= MAX_AGE_SECONDS);
        let signatures: Vec<_> = header_values(header, "v1").filter_map(|digits| hex::decode(digits).ok()).collect();
        let signed = [time.as_bytes(), b".", request.body];
        is_fresh
            && is_mac_of::<Hmac<Sha256>>(&self.secret, &signed, &signatures)
            && !self.seen.is_replay(&signed, request.target, Instant::now())
    }

    fn read(&self, body: &[u8]) -> Option<Webhook> {
        let body: Json = serde_json::from_slice(body).ok()?;
        let field = |path: &str| body.pointer(path).and_then(Json::as_str).filter(|value| !value.is_empty());
        let dial = field("/dial_call_status").map(CallEvent::dialled);
        let event = if field("/call_status").is_some_and(|status| FINAL_STATUSES.contains(&status)) {
            CallEvent::hangup(dial)
        } else if let Some(dial) = dial {
            dial
        } else {
            match (field("/reason"), field("/digits")) {
                (Some("dtmfDetected"), Some(keys)) => CallEvent::Input(Input::Dtmf(keys.to_owned())),
                (Some("dtmfDetected"), None) => CallEvent::Terminator,
                (Some("speechDetected" | "stt-low-confidence"), _) => speech(&body),
                // With no reason, the gather ended without calling its hook, and this is the redirect that follows it.
                (Some("error") | None, _) => CallEvent::RecogniserFailed,
                _ => CallEvent::Input(Input::NoInput),
            }
        };
        let [from, to] = ["/from", "/to"].map(|path| field(path).unwrap_or_default().to_owned());
        let defaults = body.get("defaults").map(|defaults| SpeechDefaults {
            recognizer: speech_account(defaults, "recognizer"),
            synthesizer: speech_account(defaults, "synthesizer"),
            spoken_language: field("/defaults/synthesizer/language").map(standard_tag),
        });
        Some(Webhook { call: field("/call_sid")?.to_owned(), from, to, usable_caller_id: None, defaults, event })
    }

    fn parent_call(&self, body: &[u8]) -> Option<String> {
        Some(serde_json::from_slice::<Json>(body).ok()?.get("parent_call_sid")?.as_str()?.to_owned())
    }

    fn write(&self, reply: &PhoneReply) -> Option<String> {
        Some(Json::from(verbs::list(reply)).to_string())
    }
}

fn speech_account(defaults: &Json, purpose: &str) -> SpeechAccount {
    let setting = |key| Some(defaults.get(purpose)?.get(key)?.as_str()?.to_owned());
    SpeechAccount { vendor: setting("vendor"), label: setting("label"), fallback_label: setting("fallback_label") }
}

fn speech(body: &Json) -> CallEvent {
    let alternatives = body.pointer("/speech/alternatives").and_then(Json::as_array).into_iter().flatten();
    let transcripts = alternatives.map(|it| it.get("transcript").and_then(Json::as_str).unwrap_or_default());
    CallEvent::speech(transcripts, body.pointer("/speech/alternatives/0/confidence").and_then(Json::as_f64))
}
