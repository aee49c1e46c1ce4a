//! What the assistant says, and the tool that it calls.

use std::time::Duration;

use gatherflow_engine::inspect::Locale;
use gatherflow_engine::{Notice, Status};
use serde_json::{Map, Value as Json, json};

use super::call_id::{CallId, CallPurpose};
use super::position::{ShownTurn, WalkPosition};
use super::request::ChatRequest;
use super::tools::{CONTINUE, function_name};

#[derive(Default)]
pub(super) struct ChatReply {
    pub(super) lines: Vec<String>,
    pub(super) call: Option<ClientCall>,
    /// How long to hold it back. The call is a retry, and the format cannot ask a client to wait.
    pub(super) delay: Duration,
}

/// Its arguments are not masked, so it has no `Debug`.
pub(super) struct ClientCall {
    pub(super) id: CallId,
    pub(super) name: String,
    pub(super) arguments: Map<String, Json>,
}

impl ChatReply {
    /// What the user has not heard yet, and what the flow needs of the client. `now` is in Unix seconds.
    pub(super) fn at(position: &WalkPosition, request: &ChatRequest, now: i64) -> Self {
        let WalkPosition { turn, progress, session, .. } = position;
        let mut lines = position.unsaid();
        let call = |purpose, number, (name, arguments)| {
            let issued_at = if request.is_named { 0 } else { now };
            Some(ClientCall { id: CallId { tag: request.tag.clone(), purpose, number, issued_at }, name, arguments })
        };
        let call = match (turn.status, &turn.tool) {
            (_, Some(tool)) => call(
                CallPurpose::Tool,
                progress.inputs,
                (function_name(&tool.name), tool.args.clone().unwrap_or_default()),
            ),
            (Status::Waiting, _) => {
                lines.extend(turn.say.last().filter(|_| lines.is_empty()).cloned());
                None
            }
            _ if progress.is_closed => None,
            (Status::Escalated | Status::HandedOff, _) => {
                call(CallPurpose::Transfer, progress.marks.len(), request.tools.transfer(transfer_arguments(turn)))
            }
            (status, _) => {
                if status == Status::Failed && turn.say.is_empty() {
                    lines.push(Notice::CallFailed.text(&Locale::of(session).tag).to_owned());
                }
                call(CallPurpose::End, progress.marks.len(), request.tools.end(object(json!({"status": status}))))
            }
        };
        let delay = Duration::from_millis(turn.tool.as_ref().and_then(|tool| tool.delay_ms).unwrap_or_default());
        Self { lines, call, delay }
    }

    /// Says `lines`, and asks the client to show that it has kept a history of so many `events`.
    pub(super) fn to_continue(lines: Vec<String>, request: &ChatRequest, events: usize, now: i64) -> Self {
        let purpose = if lines.is_empty() { CallPurpose::Continue } else { CallPurpose::ContinueAfterSpeech };
        let id = CallId { tag: request.tag.clone(), purpose, number: events, issued_at: now };
        let call = ClientCall { id, name: CONTINUE.to_owned(), arguments: Map::new() };
        Self { lines, call: Some(call), delay: Duration::ZERO }
    }
}

fn transfer_arguments(turn: &ShownTurn) -> Map<String, Json> {
    object(match (&turn.escalation, &turn.handoff) {
        (Some(it), _) => json!({
            "destination": turn.destination, "reason": it.reason, "priority": it.priority, "context": it.context,
        }),
        (_, Some(it)) => {
            json!({"destination": turn.destination, "reason": "handoff", "summary": it.summary, "context": it.vars})
        }
        _ => Json::Null,
    })
}

/// The entries of `json` that have a value.
fn object(json: Json) -> Map<String, Json> {
    let Json::Object(mut entries) = json else { return Map::new() };
    entries.retain(|_, value| !value.is_null());
    entries
}
