//! What the engine answers. These types are the one description of a turn: its JSON and its OpenAPI schema are derived.

mod event;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub use event::Event;
pub(crate) use event::{ByField, Traced, TracedReading};

/// The answer to one input. Sensitive values are masked everywhere but in `tool`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Turn {
    /// The messages to the user, in order.
    pub say: Vec<String>,
    /// What the conversation waits for, or how it ended.
    pub status: Status,
    /// The active agent.
    pub agent: String,
    /// The step that waits, or the last one run. An agent with no `FLOW` has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The field whose question or confirmation waits for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asking: Option<String>,
    /// The values that wait for the user's yes, by field. They are not in `vars` yet.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub confirming: Map<String, Json>,
    /// The active agent's variables.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub vars: Map<String, Json>,
    /// The call to make, when the status is `tool`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<ToolRequest>,
    /// Set when the status is `escalated`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalation: Option<Escalation>,
    /// Set when the status is `failed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Set when the status is `handed_off`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<Handoff>,
    /// The flow has a step for a transfer that nobody answers. Send `transfer` with what came of it: unless that is
    /// `answered`, the conversation goes on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "openapi", schema(required = false))]
    pub awaits_transfer: bool,
    /// Values for the caller to keep for later conversations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remember: Vec<Remember>,
    /// On chat: formats and buttons that go with the messages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rich: Vec<Rich>,
    /// On voice: how to speak the messages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub speak: Vec<Speak>,
    /// On voice: how to listen for the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listen: Option<Listen>,
    /// On chat: the missing fields, as a form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
    /// Why each thing happened. Each entry has its name under `event`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub trace: Vec<Event>,
    /// The answer to this turn may hold a sensitive or secure value: keep it out of histories and logs.
    #[serde(skip)]
    pub asks_sensitive: bool,
    /// The input that this turn answers held, or may have held, a sensitive or secure value.
    #[serde(skip)]
    pub took_sensitive: bool,
    /// Set if the input held a secret that nobody had asked for: its words with that masked, to show in a transcript.
    #[serde(skip)]
    pub shown_input: Option<String>,
    /// Set then, and if a tool's outcome repeats such a secret: the input with a stand-in for it, to store in its place.
    #[serde(skip)]
    pub kept_input: Option<crate::Input>,
    /// The edges taken, as indices into [`Graph::edges`](crate::Graph::edges).
    #[serde(skip)]
    pub edges: Vec<usize>,
    /// Where a message or a tool argument printed something that has no value.
    #[serde(skip)]
    pub unset_reads: Vec<UnsetRead>,
}

impl Turn {
    pub(crate) fn append_to(&self, json: &mut Vec<u8>) {
        // Writing to memory fails only on a key that is not a string, and there is none.
        let _ = serde_json::to_writer(json, self);
    }
}

/// What a conversation waits for, or how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// For the user.
    #[default]
    Waiting,
    /// For a tool's result.
    Tool,
    /// The flow reached its end.
    Completed,
    /// A person should take over.
    Escalated,
    /// An agent outside this program should take over.
    HandedOff,
    /// The user left.
    Abandoned,
    /// The flow could not go on.
    Failed,
}

impl Status {
    /// Whether the conversation has ended.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Waiting | Self::Tool)
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Tool => "tool",
            Self::Completed => "completed",
            Self::Escalated => "escalated",
            Self::HandedOff => "handed_off",
            Self::Abandoned => "abandoned",
            Self::Failed => "failed",
        }
    }
}

/// A call for the caller to make. Its outcome is the next input.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ToolRequest {
    /// Counts the conversation's calls. A retry keeps it.
    pub id: u32,
    /// The tool, or `lookup:` and the name of a table.
    pub name: String,
    /// The arguments, not masked.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub args: Map<String, Json>,
    /// On a retry: how long to wait first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u32>,
    /// The arguments as a log or a screen may show them.
    #[serde(skip)]
    pub masked_args: Map<String, Json>,
    /// The arguments hold a `SECURE_INPUT`: send them and never store them.
    #[serde(skip)]
    pub secure: bool,
}

impl std::fmt::Debug for ToolRequest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut request = f.debug_struct("ToolRequest");
        request.field("id", &self.id).field("name", &self.name).field("args", &self.masked_args);
        request.field("delay_ms", &self.delay_ms).finish_non_exhaustive()
    }
}

/// What the person who takes over should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Escalation {
    /// Why.
    pub reason: String,
    /// `low`, `medium`, `high` or `critical`.
    pub priority: String,
    /// The trigger's tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The variables of `context_for_human` that have a value.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub context: Map<String, Json>,
    /// The `routing` block, rendered.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub routing: Map<String, Json>,
}

/// Why a conversation could not go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Failure {
    /// A stable name, such as `flow_iteration_limit`.
    pub code: String,
    /// For the flow's author.
    pub message: String,
}

/// What an agent outside this program is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Handoff {
    /// Its name.
    pub to: String,
    /// The variables that the route passes.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub vars: Map<String, Json>,
    /// The route's summary, rendered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

/// A value of a `remember:` rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Remember {
    /// Such as `user.tier`.
    pub path: String,
    /// Its new value.
    #[cfg_attr(feature = "openapi", schema(value_type = Value))]
    pub value: Json,
    /// How long to keep it, as the flow wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Value>))]
    pub ttl: Option<Json>,
}

/// The formats and buttons of one message.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Rich {
    /// The message's index in `say`.
    pub say: usize,
    /// By lower-case format name.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub formats: Map<String, Json>,
    /// Buttons, menus and inputs, each with `id`, `type` and `label`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Value>))]
    pub actions: Vec<Json>,
}

/// How to speak one message.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Speak {
    /// The message's index in `say`.
    pub say: usize,
    /// To speak in place of the text. The values in it are escaped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ssml: Option<String>,
    /// The speech vendor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The vendor's voice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice_id: Option<String>,
    /// The rate of speech; 1 is normal.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<f64>))]
    pub speed: Option<serde_json::Number>,
    /// Whether the user may interrupt.
    pub barge_in: bool,
}

/// How to listen for the user's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Listen {
    /// `speech`, `dtmf` or both.
    pub input: Vec<&'static str>,
    /// A BCP 47 tag.
    pub language: String,
    /// Words to expect.
    pub hints: Vec<String>,
    /// How long a silence lasts before it is one.
    pub timeout_ms: u32,
    /// Whether the user may interrupt the last message.
    pub barge_in: bool,
    /// The answer is a `SECURE_INPUT`.
    pub secure: bool,
    /// How to collect keys.
    pub dtmf: Keypad,
    /// The speech recogniser's vendor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The vendor's model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// From a hint to its weight.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub boosts: Map<String, Json>,
    /// How long a pause ends the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_of_speech_ms: Option<u32>,
}

/// How to collect keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Keypad {
    /// The fewest keys in an answer.
    pub min_digits: u32,
    /// The most.
    pub max_digits: u32,
    /// The flow sets no length, so `max_digits` is only a guide. End the entry at the terminator or a pause: one that is
    /// too long is then refused whole, and not cut.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "openapi", schema(required = false))]
    pub open_ended: bool,
    /// The key that ends an answer; empty if there is none.
    pub terminator: &'static str,
    /// How long to wait for the next key.
    pub inter_digit_ms: u32,
}

/// A `collect_data` form. Its answers come back as text: `Label: value, Label: value`, or the value alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Form {
    /// In order.
    pub fields: Vec<FormField>,
}

/// One question of a form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FormField {
    /// Distinct within the form.
    pub label: String,
    /// The kind of control.
    #[serde(rename = "type")]
    pub kind: FormFieldKind,
    /// The choices, if the type is `options`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// Several choices may be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
}

/// The kind of control that a form's field needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each name says it all")]
pub enum FormFieldKind {
    Text,
    Number,
    Email,
    Date,
    Phone,
    Options,
}

/// A place where a message or a tool argument printed something that has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnsetRead {
    /// The agent that was active.
    pub agent: String,
    /// The step that was running.
    pub step: Option<String>,
    /// The path, as written.
    pub path: String,
    /// Where it is written.
    pub location: crate::Location,
}
