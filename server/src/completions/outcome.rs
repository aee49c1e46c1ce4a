//! What a client's tool message means. The format has no mark for a failure or for a call that is still running, so
//! each platform writes words of its own.

use gatherflow_engine::{Input, Request, ToolError, TransferOutcome, parse_json};
use serde_json::{Value as Json, json};

use super::python;
use crate::service::{MAX_TEXT_LENGTH, tool_failure};

/// How a message begins while its tool runs: Pipecat's, LiveKit's two, and Vapi's.
const RUNNING: [&str; 4] =
    ["IN_PROGRESS", "The tool call is still in progress", "The tool `", "Tool Result Still Pending"];
const CANCELLED: &str = "CANCELLED";
/// How the platform's own report of a failure begins: Pipecat's, LiveKit's four, and Vapi's.
const FAILED: [&str; 6] = [
    "The function `",
    "An internal error occurred",
    "Unknown function:",
    "Error parsing arguments",
    "the tool returned ",
    "No result returned",
];
/// All of the message for a tool that returned nothing: LiveKit's and Pipecat's.
const NOTHING: [&str; 2] = ["", "COMPLETED"];

#[derive(Clone)]
pub(super) enum ToolOutcome {
    Running,
    Data(Json),
    /// With its digits as they were sent, since LiveKit does not quote a text such as `1.50`.
    Number(Json, String),
    /// Either a result or the message of an exception, which LiveKit sends in the same way.
    Text(String),
    Failure(Input),
}

impl ToolOutcome {
    pub(super) fn read(content: &str) -> Self {
        let content = content.trim();
        let begins = |starts: &[&str], text: &str| starts.iter().any(|start| text.starts_with(start));
        if begins(&RUNNING, content) {
            return Self::Running;
        }
        if content.strip_prefix(CANCELLED).is_some_and(|rest| rest.is_empty() || rest.starts_with(": this tool call")) {
            let mut error = ToolError::default();
            (error.subtype, error.message) = (Some("cancelled".into()), Some("the client cancelled the call".into()));
            return Self::Failure(Input::ToolError(error));
        }
        if NOTHING.contains(&content) {
            return Self::Data(json!({}));
        }
        match parse_json(content.as_bytes()).ok().or_else(|| python::parse(content)).unwrap_or_else(|| content.into()) {
            Json::String(text) if begins(&FAILED, &text) => Self::Failure(failure(&text)),
            Json::String(text) => Self::Text(text),
            number @ Json::Number(_) => Self::Number(number, content.to_owned()),
            data if late_result(&data).is_some() => Self::Running,
            data => reported_error(&data).map_or(Self::Data(data), Self::Failure),
        }
    }

    /// The call's id and its outcome, if this developer message is Pipecat's for a tool that ran in the background.
    pub(super) fn read_late(content: &str) -> Option<(String, Self)> {
        let message = parse_json(content.as_bytes()).ok()?;
        let (id, result) = late_result(&message)?;
        Some((id.to_owned(), Self::read(result?)))
    }

    /// None while the tool runs. To take an exception for a result could tell a caller that a payment went through, so
    /// plain text is a result only if the tool is declared to return text.
    pub(super) fn for_tool(&self, returns_text: bool) -> Option<Input> {
        Some(match self {
            Self::Running => return None,
            Self::Text(text) | Self::Number(_, text) if returns_text => Input::ToolResult(text.as_str().into()),
            Self::Data(data) | Self::Number(data, _) => Input::ToolResult(data.clone()),
            Self::Text(text) => failure(text),
            Self::Failure(failure) => failure.clone(),
        })
    }

    /// None if it does not say.
    pub(super) fn for_transfer(&self) -> Option<TransferOutcome> {
        match self {
            Self::Running | Self::Text(_) | Self::Number(..) => None,
            Self::Data(data) => data.get("status")?.as_str()?.parse().ok(),
            Self::Failure(_) => Some(TransferOutcome::Failed),
        }
    }
}

fn failure(message: &str) -> Input {
    tool_failure(message.chars().take(MAX_TEXT_LENGTH).collect::<String>())
}

/// The call's id, and its result once it has finished.
fn late_result(message: &Json) -> Option<(&str, Option<&str>)> {
    let text = |key| message.get(key).and_then(Json::as_str);
    let id = text("tool_call_id").filter(|_| text("type") == Some("async_tool"))?;
    Some((id, text("result").filter(|_| text("status") == Some("finished"))))
}

/// An object whose only key is `error`. That holds a message, or what a `tool_error` does.
fn reported_error(data: &Json) -> Option<Input> {
    let error = data.as_object().filter(|object| object.len() == 1)?.get("error")?;
    match (error, Request::from_json(json!({"tool_error": error}))) {
        (Json::Null | Json::Bool(false), _) => None,
        (_, Ok(Request::Input(input, _))) => Some(input),
        _ => Some(failure(error.as_str().unwrap_or("the tool reported an error"))),
    }
}
