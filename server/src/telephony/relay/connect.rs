//! The TwiML that connects a call to a socket.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::messages::Languages;
use crate::telephony::query::WebhookQuery;
use crate::telephony::reply::{AfterSpeech, ListenSettings, PhoneReply};
use crate::telephony::speech::SsmlSupport;
use crate::telephony::twilio::{Attribute, element, given, in_response, speech_model, ssml_support, voice_name};

/// The pause that ends an answer. It holds for a whole socket, so it must let a caller draw breath inside a number.
const END_OF_SPEECH_MS: u32 = 1000;
const MAX_HINT_BYTES: usize = 8000;
/// How `<Say>` and `<Gather>` begin the name of a voice or a model, and the provider as ConversationRelay names it.
const PROVIDERS: [(&str, &str); 5] = [
    ("Polly.", "Amazon"),
    ("Google.", "Google"),
    ("ElevenLabs.", "ElevenLabs"),
    ("deepgram_", "Deepgram"),
    ("googlev2_", "Google"),
];

/// The last part of a socket's URL. Twilio's signature covers it, so a socket serves one call from one turn.
#[derive(Serialize, Deserialize)]
pub(super) struct Ticket {
    pub(super) call: String,
    /// That of the webhook which opened the socket.
    pub(super) query: String,
    pub(super) languages: Languages,
    /// The voice of the first language takes SSML.
    pub(super) takes_ssml: bool,
}

impl Ticket {
    pub(super) fn new(call: String, query: WebhookQuery, reply: &PhoneReply) -> Self {
        let takes_ssml = ssml_support(voice_of(reply).as_deref()) == SsmlSupport::Yes;
        Self { call, query: query.into_text(), languages: Languages::of(reply), takes_ssml }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()
    }
}

/// The voice and the recogniser are those of `reply`, since a socket cannot change them.
pub(super) fn document(action: &str, socket: &str, ticket: &Ticket, reply: &PhoneReply) -> String {
    let Languages { spoken, heard } = &ticket.languages;
    let mut attributes = vec![
        given("url", format!("{socket}/{}", BASE64_URL_SAFE_NO_PAD.encode(json!(ticket).to_string()))),
        given("ttsLanguage", spoken),
        given("transcriptionLanguage", heard),
        given("dtmfDetection", true),
        given("interruptible", "any"),
        // Twilio would otherwise drop the keys that are pressed while it speaks, and pass on the rest of the entry.
        given("reportInputDuringAgentSpeech", "any"),
        given("events", "speaker-events"),
        given("speechTimeout", END_OF_SPEECH_MS),
    ];
    if let AfterSpeech::Gather { listen, .. } = &reply.then {
        let model = listen.model.as_deref().and_then(|model| speech_model(listen.provider.as_deref(), model));
        attributes.extend(with_provider(model, "transcriptionProvider", "speechModel"));
        attributes.push(("hints", hints(listen)));
    }
    // Tied to its language, a voice gives way to Twilio's own when the language changes.
    let mut voice = with_provider(voice_of(reply), "ttsProvider", "voice");
    voice.insert(0, given("code", spoken));
    let language = if voice.len() > 1 { element("Language", &voice, "") } else { String::new() };
    in_response(&element("Connect", &[given("action", action)], &element("ConversationRelay", &attributes, &language)))
}

fn voice_of(reply: &PhoneReply) -> Option<String> {
    voice_name(&reply.speech.last()?.voice)
}

/// Nothing if `name` is of no provider that ConversationRelay has.
fn with_provider(name: Option<String>, provider_key: &'static str, name_key: &'static str) -> Vec<Attribute> {
    let split = PROVIDERS.iter().find_map(|(prefix, provider)| Some((provider, name.as_ref()?.strip_prefix(prefix)?)));
    split.map_or_else(Vec::new, |(provider, name)| vec![given(provider_key, provider), given(name_key, name)])
}

fn hints(listen: &ListenSettings) -> Option<String> {
    let mut size = 0;
    let fitting = listen.hints.iter().map(String::as_str).take_while(|hint| {
        size += hint.len() + 1;
        size <= MAX_HINT_BYTES
    });
    Some(fitting.collect::<Vec<_>>().join(",")).filter(|hints| !hints.is_empty())
}
