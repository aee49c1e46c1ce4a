//! What goes over the socket.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::telephony::reply::{AfterSpeech, DEFAULT_LOCALE, PhoneReply};
use crate::telephony::voice::regional_tag;

/// From Twilio. It may hold a secret, so it has no `Debug`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Incoming {
    Setup {
        call_sid: String,
    },
    Prompt {
        voice_prompt: String,
        /// False while the caller is still speaking.
        last: Option<bool>,
    },
    Dtmf {
        digit: char,
    },
    Interrupt {
        #[serde(default)]
        utterance_until_interrupt: String,
    },
    /// One of the `speaker-events`.
    Info {
        name: String,
        value: String,
    },
    Error {
        description: String,
    },
    #[serde(other)]
    Other,
}

/// Why the server ends a socket. Twilio gives it back to the `action` as `HandoffData`. It holds nothing of the caller's.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "reasonCode", rename_all = "kebab-case")]
pub(super) enum SocketEnding {
    #[serde(rename = "live-agent-handoff")]
    Transfer {
        /// The query of the turn that asks for it.
        resume: String,
    },
    HangUp,
    /// This server is stopping, and another is to take the call.
    Reconnect,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Languages {
    pub(super) spoken: String,
    pub(super) heard: String,
}

impl Languages {
    pub(super) fn of(reply: &PhoneReply) -> Self {
        let spoken = reply.language.clone().unwrap_or_else(|| DEFAULT_LOCALE.to_owned());
        let heard = match &reply.then {
            AfterSpeech::Gather { listen, .. } => regional_tag(&listen.language),
            _ => spoken.clone(),
        };
        Self { spoken, heard }
    }
}

pub(super) fn text(token: &str, interruptible: bool) -> Json {
    json!({"type": "text", "token": token, "last": true, "interruptible": interruptible, "preemptible": false})
}

pub(super) fn language(languages: &Languages) -> Json {
    json!({"type": "language", "ttsLanguage": languages.spoken, "transcriptionLanguage": languages.heard})
}

pub(super) fn end(ending: &SocketEnding) -> Json {
    json!({"type": "end", "handoffData": json!(ending).to_string()})
}

/// The words that open an error's description. What follows them may quote a message.
pub(super) fn error_summary(description: &str) -> String {
    description.chars().take_while(|it| it.is_alphabetic() || " -'".contains(*it)).take(100).collect()
}
