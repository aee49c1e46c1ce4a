//! What the store keeps of a session between turns: three lines of JSON.

use gatherflow_engine::{Status, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::calls::{Awaited, ToolCall};
use super::clock::ClientClock;
use super::error::ServiceError;
use super::id::IdempotencyKey;

#[derive(Clone, Default)]
pub(super) struct Record {
    pub(super) header: Header,
    /// As the engine saved it.
    pub(super) session: String,
    /// The latest answer's turn.
    pub(super) turn: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Header {
    /// Counts the client's requests.
    pub(super) revision: u32,
    /// Counts the log's entries, which include the outcomes of the server's own calls.
    pub(super) position: u32,
    pub(super) status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) asking: Option<String>,
    /// The next input belongs to a `SECURE_INPUT`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) secure: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) clock: Option<ClientClock>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) running: Option<Running>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) awaited: Option<Awaited>,
    /// The user hung up during a call with side effects. See [`super::hangup`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) hung_up: bool,
    /// The line hung up on a user who stayed silent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) fell_silent: bool,
    /// See [`super::Delivery::note`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
}

/// A tool call that the server has yet to finish.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Running {
    /// None if its arguments are secure.
    pub(super) call: Option<ToolCall>,
    /// How many calls the client's input has led to.
    pub(super) count: u32,
    /// That input's key.
    pub(super) key: Option<IdempotencyKey>,
    /// The call has ended, and what is left is to give the engine the hang-up that waited for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) hangup_is_next: bool,
}

impl Header {
    /// The header that follows this one once `turn` is taken.
    pub(super) fn after(&self, turn: &Turn, is_new_revision: bool) -> Self {
        let asks_secure = turn.listen.as_ref().is_some_and(|listen| listen.secure);
        Self {
            revision: self.revision + u32::from(is_new_revision),
            position: self.position + 1,
            status: turn.status,
            // An answer can be judged by a tool, so the question outlasts the call.
            asking: turn.asking.clone().or_else(|| self.asking.clone().filter(|_| turn.status == Status::Tool)),
            secure: asks_secure || turn.tool.as_ref().is_some_and(|tool| tool.secure),
            clock: self.clock,
            running: None,
            awaited: turn.tool.as_ref().map(Awaited::new),
            hung_up: self.hung_up,
            fell_silent: self.fell_silent || ends_in_silence(turn),
            note: self.note.clone(),
        }
    }

    /// Its status, as an operator counts it: the engine calls a hang-up on a silent user `completed`.
    pub(super) fn counted_status(&self) -> Status {
        if self.fell_silent { Status::Abandoned } else { self.status }
    }

    /// How many turns the engine has taken. Deferring a hang-up adds an entry to the log, and no turn.
    pub(super) fn turns(&self) -> u32 {
        self.position - u32::from(self.hung_up)
    }
}

/// If the flow sends a silent user to a step, its ending is its own.
fn ends_in_silence(turn: &Turn) -> bool {
    let has = |name| turn.trace.iter().any(|event| event.name() == name);
    turn.status == Status::Completed && has("no_input_exhausted") && !has("flow_step_enter")
}

impl Record {
    pub(super) fn parse(text: &str) -> Result<Self, ServiceError> {
        let mut lines = text.splitn(3, '\n');
        let mut line = || lines.next().unwrap_or_default();
        Ok(Self { header: serde_json::from_str(line())?, session: line().to_owned(), turn: line().to_owned() })
    }

    pub(super) fn print(&self) -> Result<String, ServiceError> {
        Ok([&serde_json::to_string(&self.header)?, self.session.as_str(), &self.turn].join("\n"))
    }

    /// Without the session: all that a repeated request needs.
    pub(super) fn print_answer(&self) -> Result<String, ServiceError> {
        Ok([&serde_json::to_string(&self.header)?, "", &self.turn].join("\n"))
    }
}

/// `turn` as JSON, after all that was said in `earlier`, the turn whose tool call it follows.
pub(super) fn join_turns(earlier: Option<&str>, turn: &Turn) -> Result<String, ServiceError> {
    let Some(earlier) = earlier else { return Ok(serde_json::to_string(turn)?) };
    let later = serde_json::from_value(serde_json::to_value(turn)?)?;
    Ok(serde_json::to_string(&gatherflow_conformance::join_turns(serde_json::from_str(earlier)?, later))?)
}

/// `turn` less the arguments of its tool call, which are secure.
pub(super) fn without_arguments(turn: &str) -> Result<String, ServiceError> {
    let mut turn: Json = serde_json::from_str(turn)?;
    if let Some(tool) = turn.get_mut("tool").and_then(Json::as_object_mut) {
        tool.shift_remove("args");
    }
    Ok(turn.to_string())
}

/// `turn` with nothing said.
pub(super) fn without_messages(turn: &str) -> Result<String, ServiceError> {
    let mut turn: Map<String, Json> = serde_json::from_str(turn)?;
    turn.retain(|key, _| !matches!(key.as_str(), "rich" | "speak"));
    turn.insert("say".to_owned(), Json::Array(Vec::new()));
    Ok(serde_json::to_string(&turn)?)
}
