//! A reply to a webhook, before it is put in one carrier's format.

use gatherflow_engine::Notice;
use serde::Deserialize;

use super::query::WebhookQuery;
use super::speech::{SpeakEntry, SpokenText};
use super::voice::{SpeechDefaults, regional_tag};
use crate::transfer::{Destination, SipHeaders};

/// The pause before a carrier asks again for a turn that waits on a tool.
pub(super) const PAUSE_SECONDS: u32 = 1;
/// How long a transfer rings.
pub(super) const RING_SECONDS: u32 = 30;
/// The locale of a conversation for which neither the flow nor the number's URL names one.
pub(super) const DEFAULT_LOCALE: &str = "en-US";
/// Long enough for the gap between two groups of digits, or two parts of an address.
const LONG_ANSWER_PAUSE_MS: u32 = 1500;

#[derive(Default)]
pub(super) struct PhoneReply {
    pub(super) speech: Vec<SpokenText>,
    pub(super) then: AfterSpeech,
    /// The conversation's language, if anyone chose it. Otherwise the carrier's own setting holds.
    pub(super) language: Option<String>,
    pub(super) defaults: SpeechDefaults,
}

/// What follows the speech. The carrier then posts to `url`.
#[derive(Default)]
pub(super) enum AfterSpeech {
    Gather {
        listen: ListenSettings,
        url: String,
    },
    Wait {
        url: String,
    },
    Dial {
        to: Destination,
        headers: SipHeaders,
        caller_id: Option<String>,
        /// Where the carrier asks what to say to whoever answers.
        whisper_url: Option<String>,
        url: String,
    },
    /// The speech was a whisper, and the two parties are now connected.
    Connect,
    #[default]
    HangUp,
}

impl PhoneReply {
    /// The reply to the webhook that had this `query`, in a conversation of this `locale`.
    pub(super) fn new(speech: Vec<SpokenText>, then: AfterSpeech, locale: &str, query: &WebhookQuery) -> Self {
        let is_chosen = query.locale.is_some() || locale != DEFAULT_LOCALE;
        Self { speech, then, language: is_chosen.then(|| regional_tag(locale)), defaults: query.defaults.clone() }
    }

    /// Says `speech` and then `notice`, and hangs up.
    pub(super) fn apology(mut speech: Vec<SpokenText>, notice: Notice, locale: &str, query: &WebhookQuery) -> Self {
        speech.push(SpokenText::plain(notice.text(locale)));
        Self::new(speech, AfterSpeech::HangUp, locale, query)
    }

    pub(super) fn hang_up() -> Self {
        Self::default()
    }

    pub(super) fn no_whisper() -> Self {
        Self { then: AfterSpeech::Connect, ..Self::default() }
    }

    /// The speech that must be heard to its end, and then that which an answer may interrupt.
    pub(super) fn split_at_barge_in(&self) -> (&[SpokenText], &[SpokenText]) {
        let interruptible = match &self.then {
            AfterSpeech::Gather { listen, .. } => listen.interruptible(&self.speech),
            _ => 0,
        };
        self.speech.split_at(self.speech.len() - interruptible)
    }
}

/// What a phone call needs of a turn's JSON.
#[derive(Deserialize)]
pub(super) struct StoredTurn {
    pub(super) say: Vec<String>,
    #[serde(default)]
    speak: Vec<SpeakEntry>,
    pub(super) listen: Option<ListenSettings>,
    pub(super) tool: Option<UnboundTool>,
}

/// A call that the server leaves to its client.
#[derive(Deserialize)]
pub(super) struct UnboundTool {
    pub(super) name: String,
}

#[derive(Deserialize)]
pub(super) struct ListenSettings {
    input: Vec<String>,
    pub(super) language: String,
    pub(super) hints: Vec<String>,
    #[serde(default)]
    pub(super) boosts: serde_json::Map<String, serde_json::Value>,
    pub(super) timeout_ms: u32,
    barge_in: bool,
    pub(super) dtmf: KeypadSettings,
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    end_of_speech_ms: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct KeypadSettings {
    max_digits: u32,
    #[serde(default)]
    open_ended: bool,
    pub(super) terminator: String,
    pub(super) inter_digit_ms: u32,
}

impl StoredTurn {
    /// Its messages after the first `said`.
    pub(super) fn speech(&self, said: usize) -> Vec<SpokenText> {
        let mut entries = self.speak.iter().peekable();
        let messages = self.say.iter().enumerate();
        let all = messages.map(|(at, text)| SpokenText::new(text, entries.next_if(|entry| entry.say == at)));
        all.skip(said).filter(|speech| !speech.is_silent()).collect()
    }
}

impl ListenSettings {
    pub(super) fn takes_speech(&self) -> bool {
        self.input.iter().any(|input| input == "speech")
    }

    pub(super) fn takes_keys(&self) -> bool {
        self.input.iter().any(|input| input == "dtmf")
    }

    pub(super) fn stop_taking_speech(&mut self) {
        self.input.retain(|input| input != "speech");
    }

    /// How many of the last messages an answer may interrupt.
    pub(super) fn interruptible(&self, speech: &[SpokenText]) -> usize {
        speech.iter().rev().take_while(|speech| self.barge_in && speech.barge_in).count()
    }

    /// The pause that ends a spoken answer. None for a yes, a no or a menu choice, which may end at its first pause.
    pub(super) fn pause_ms(&self) -> Option<u32> {
        self.end_of_speech_ms.or((self.dtmf.max_digits > 1).then_some(LONG_ANSWER_PAUSE_MS))
    }
}

impl KeypadSettings {
    /// The count of keys at which the carrier ends an entry. With none, only the terminator or a pause ends it.
    pub(super) fn last_digit(&self) -> Option<u32> {
        (!self.open_ended).then_some(self.max_digits)
    }
}
