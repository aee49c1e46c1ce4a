//! What a caller sends: the start of a conversation, and each input after it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::time::Timestamp;

/// Characters in one message. Far fewer are understood; this bounds what a session can be made to hold.
const MAX_MESSAGE_LENGTH: usize = 100_000;

/// How the user takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Channel {
    /// Typing. Turns carry `form` and `rich`.
    #[default]
    Chat,
    /// A phone call. Turns carry `listen` and `speak`.
    Voice,
}

impl Channel {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Voice => "voice",
        }
    }
}

/// The settings that a conversation begins with. Begin from `Start::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// The caller's clock and time zone. Without it, the Unix epoch.
    pub now: Option<Timestamp>,
    /// An IANA name, such as `America/Chicago`. Without it, the conversation keeps to the offset of `now`.
    pub time_zone: Option<String>,
    /// Chat, unless set.
    pub channel: Channel,
    /// A BCP 47 tag. Without it, the agent's `LANGUAGE`, else `en-US`.
    pub locale: Option<String>,
    /// Where `UNIQUE_ID` starts from.
    pub seed: u64,
    /// Variables that are already known.
    pub vars: Map<String, Json>,
    /// The caller has a language model, and answers the tool requests whose names begin with `model:`.
    pub model: bool,
    /// The caller answers `model:intent` and no other `model:` request, as an embedding model can.
    pub intent_model: bool,
}

/// One thing that happened, for [`Session::send`](crate::Session::send).
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The user typed or said this.
    Text(String),
    /// The user said this, and the recogniser told more than its best guess. In JSON it is a `text`.
    Speech(Speech),
    /// The user pressed these keys.
    Dtmf(String),
    /// The user stayed silent until the timeout.
    NoInput,
    /// The user left.
    Hangup,
    /// The user pressed a button.
    Action(Press),
    /// The answer to a `SECURE_INPUT`.
    Secure(String),
    /// The pending tool call returned this.
    ToolResult(Json),
    /// The pending tool call failed.
    ToolError(ToolError),
    /// What came of the transfer that the last turn [awaits](crate::Turn::awaits_transfer).
    Transfer(TransferOutcome),
}

/// What came of passing the user to a person, or to an agent outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TransferOutcome {
    /// Someone took over, so the conversation's ending stands.
    Answered,
    /// The line was busy.
    Busy,
    /// It rang out.
    NoAnswer,
    /// The transfer could not be made.
    Failed,
}

impl TransferOutcome {
    /// Every outcome, beginning with the one in which someone answers.
    pub const ALL: [Self; 4] = [Self::Answered, Self::NoAnswer, Self::Busy, Self::Failed];

    /// Its name in JSON, and in a flow's `_transfer_status`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Busy => "busy",
            Self::NoAnswer => "no_answer",
            Self::Failed => "failed",
        }
    }
}

impl FromStr for TransferOutcome {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self, Refusal> {
        let outcome = Self::ALL.into_iter().find(|outcome| outcome.name() == name);
        outcome.ok_or_else(|| Refusal::invalid("`transfer` must be `answered`, `busy`, `no_answer` or `failed`"))
    }
}

impl Input {
    /// Shorthand for [`Input::Text`].
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// What a recogniser heard: its best transcript, further ones, best first, and its confidence from 0 to 1.
    ///
    /// With neither alternatives nor a confidence, it is an [`Input::Text`].
    pub fn speech(text: impl Into<String>, alternatives: Vec<String>, confidence: Option<f64>) -> Self {
        let text = text.into();
        if alternatives.is_empty() && confidence.is_none() {
            return Self::Text(text);
        }
        Self::Speech(Speech { text, alternatives, confidence })
    }

    /// What the user typed, said or keyed, if anything.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Speech(Speech { text, .. }) | Self::Dtmf(text) | Self::Secure(text) => Some(text),
            _ => None,
        }
    }

    /// Its words and then their alternatives, for wiping or masking.
    pub fn transcripts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let (text, alternatives) = match self {
            Self::Text(text) | Self::Dtmf(text) | Self::Secure(text) => (Some(text), &mut [][..]),
            Self::Speech(speech) => (Some(&mut speech.text), &mut speech.alternatives[..]),
            _ => (None, &mut [][..]),
        };
        text.into_iter().chain(alternatives)
    }

    /// Refuses what is too large for a session to hold, and a confidence that is out of range.
    pub(crate) fn check_limits(&self) -> Result<(), Refusal> {
        let texts = match self {
            Self::Text(text) | Self::Dtmf(text) | Self::Secure(text) => [Some(text), None, None],
            Self::Speech(speech) => {
                speech.check()?;
                [Some(&speech.text), speech.alternatives.iter().max_by_key(|text| text.chars().count()), None]
            }
            Self::Action(press) => [Some(&press.id), press.value.as_ref(), None],
            Self::ToolError(error) => [error.kind.as_ref(), error.subtype.as_ref(), error.message.as_ref()],
            Self::NoInput | Self::Hangup | Self::ToolResult(_) | Self::Transfer(_) => [None; 3],
        };
        if texts.into_iter().flatten().any(|text| text.chars().nth(MAX_MESSAGE_LENGTH).is_some()) {
            return Err(Refusal::too_large(format!("`{}` is over {MAX_MESSAGE_LENGTH} characters", self.key())));
        }
        Ok(())
    }

    /// Its key in a JSON line.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Text(_) | Self::Speech(_) => "text",
            Self::Dtmf(_) => "dtmf",
            Self::NoInput => "no_input",
            Self::Hangup => "hangup",
            Self::Action(_) => "action",
            Self::Secure(_) => "secure",
            Self::ToolResult(_) => "tool_result",
            Self::ToolError(_) => "tool_error",
            Self::Transfer(_) => "transfer",
        }
    }
}

// Any input may hold a sensitive value, so a log line shows only its kind.
impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Input({})", self.key())
    }
}

/// What a speech recogniser made of one utterance. Make one with [`Input::speech`].
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Speech {
    /// Its best transcript.
    pub text: String,
    /// Further transcripts, best first.
    pub alternatives: Vec<String>,
    /// How sure it is of `text`, from 0 to 1.
    pub confidence: Option<f64>,
}

impl Speech {
    /// An input with more alternatives than this is refused.
    pub const MAX_ALTERNATIVES: usize = 20;

    fn check(&self) -> Result<(), Refusal> {
        if self.alternatives.len() > Self::MAX_ALTERNATIVES {
            return Err(Refusal::too_large(format!("`alternatives` holds more than {} texts", Self::MAX_ALTERNATIVES)));
        }
        if self.confidence.is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
            return Err(Refusal::invalid("`confidence` must be a number from 0 to 1"));
        }
        Ok(())
    }
}

impl fmt::Debug for Speech {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Speech").field("confidence", &self.confidence).finish_non_exhaustive()
    }
}

/// The press of a button, or a choice from a menu.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Press {
    /// The element's id.
    pub id: String,
    /// What was chosen or typed, if the element has more than one value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Press {
    /// A press of the element `id`.
    pub fn new(id: impl Into<String>, value: Option<String>) -> Self {
        Self { id: id.into(), value }
    }
}

/// Why a tool call failed. Begin from `ToolError::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ToolError {
    /// An `ON_ERROR` type; `tool_error` if unset. Any other word is read as a subtype of `tool_error`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Such as `tool_timeout`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtype: Option<String>,
    /// What a handler reads as `error.message`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The HTTP status of the tool's answer, if there was one. A handler reads it as `error.status`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// An input that cannot be used. The session is as it was. It serialises as `{"error": ..., "code": ...}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    #[serde(rename = "error")]
    message: String,
    code: &'static str,
}

impl Refusal {
    /// A refusal of the caller's own, such as an input before any start. `message` must not quote the input.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { message: message.into(), code }
    }

    /// A stable name for the cause: `invalid_json`, `invalid_input`, `unexpected_input`, `unknown_action` or
    /// `limit_exceeded`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalid_input", message)
    }

    pub(crate) fn unexpected(message: impl Into<String>) -> Self {
        Self::new("unexpected_input", message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new("limit_exceeded", message)
    }
}
