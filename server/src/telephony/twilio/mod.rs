//! Twilio: forms in, TwiML out.

mod names;
mod twiml;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use gatherflow_engine::Input;
use hmac::Hmac;
use secrecy::SecretString;
use sha1::Sha1;
use sha2::Sha256;
use url::form_urlencoded;

use super::carrier::{CallEvent, Carrier, FINAL_STATUSES, SignedRequest, Webhook, header_values, is_mac_of};
use super::reply::PhoneReply;
use crate::transfer::is_e164;
pub(super) use names::{speech_model, ssml_support, voice_name};
pub(super) use twiml::{Attribute, element, given, in_response};

pub(super) const NAME: &str = "twilio";
const SIGNATURE: &str = "x-twilio-signature";
/// Sent when a shared key has signed in place of the auth token.
const SIGNATURE_SETTINGS: &str = "x-twilio-webhooks-signature-settings";

type CheckSignature = fn(&SecretString, &[&[u8]], &[Vec<u8>]) -> bool;

pub(super) struct Twilio {
    auth_token: Option<SecretString>,
    shared_key: Option<SecretString>,
}

impl Twilio {
    /// None without a secret.
    pub(super) fn new(auth_token: Option<SecretString>, shared_key: Option<SecretString>) -> Option<Self> {
        (auth_token.is_some() || shared_key.is_some()).then_some(Self { auth_token, shared_key })
    }

    /// The secret and the algorithm that `request` says it was signed with.
    fn signer(&self, request: &SignedRequest) -> Option<(&SecretString, CheckSignature)> {
        let Some(settings) = request.header(SIGNATURE_SETTINGS).filter(|settings| !settings.is_empty()) else {
            return Some((self.auth_token.as_ref()?, is_mac_of::<Hmac<Sha1>>));
        };
        let verify: CheckSignature =
            match header_values(settings, "algorithm").next().map(str::to_ascii_uppercase).as_deref() {
                None | Some("HMAC_SHA1") => is_mac_of::<Hmac<Sha1>>,
                Some("HMAC_SHA256") => is_mac_of::<Hmac<Sha256>>,
                Some(_) => return None,
            };
        Some((self.shared_key.as_ref()?, verify))
    }
}

impl Carrier for Twilio {
    fn name(&self) -> &'static str {
        NAME
    }

    fn content_type(&self) -> &'static str {
        "text/xml; charset=utf-8"
    }

    fn has_signed(&self, request: &SignedRequest) -> bool {
        let signature = request.header(SIGNATURE).and_then(|signature| BASE64_STANDARD.decode(signature).ok());
        let Some(((secret, verify), signature)) = self.signer(request).zip(signature) else { return false };
        let sorted: BTreeSet<_> = form_urlencoded::parse(request.body).collect();
        let fields: String = sorted.into_iter().flat_map(|(name, value)| [name, value]).collect();
        let signatures = [signature];
        let urls = request.settings.public_urls(request.target);
        urls.iter().any(|url| verify(secret, &[url.as_bytes(), fields.as_bytes()], &signatures))
    }

    fn read(&self, body: &[u8]) -> Option<Webhook> {
        let fields: BTreeMap<_, _> = form_urlencoded::parse(body).collect();
        let field = |name: &str| fields.get(name).map(Cow::as_ref).filter(|value| !value.is_empty());
        let dial = field("DialCallStatus").map(|status| {
            // A leg that ends during the whisper is completed, though it was never connected.
            let is_unconnected = status == "completed" && field("DialBridged") == Some("false");
            CallEvent::dialled(if is_unconnected { "no-answer" } else { status })
        });
        let event = if field("CallStatus").is_some_and(|status| FINAL_STATUSES.contains(&status)) {
            CallEvent::hangup(dial)
        } else if let Some(dial) = dial {
            dial
        } else if let Some(keys) = field("Digits") {
            CallEvent::Input(Input::Dtmf(keys.to_owned()))
        } else if field("FinishedOnKey").is_some() && field("SpeechResult").is_none() {
            CallEvent::Terminator
        } else {
            CallEvent::speech(field("SpeechResult"), field("Confidence").and_then(|figure| figure.parse().ok()))
        };
        let [from, to] = ["From", "To"].map(|name| field(name).unwrap_or_default().to_owned());
        // Left to itself, Twilio passes on `anonymous` or a client's name, and the transfer may be refused (error 13214).
        let usable_caller_id = [&from, &to].into_iter().find(|number| is_e164(number)).cloned();
        Some(Webhook { call: field("CallSid")?.to_owned(), from, to, usable_caller_id, defaults: None, event })
    }

    fn parent_call(&self, body: &[u8]) -> Option<String> {
        form_urlencoded::parse(body).find(|(name, _)| name == "ParentCallSid").map(|(_, call)| call.into_owned())
    }

    fn write(&self, reply: &PhoneReply) -> Option<String> {
        twiml::document(reply)
    }
}
