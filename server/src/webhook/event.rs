//! The body of the webhook for an ending, or for a transfer that its caller gave up on.

use chrono::{DateTime, SecondsFormat, Utc};
use gatherflow_engine::{TransferOutcome, inspect};
use serde_json::{Map, Value as Json, json};

use crate::service::{Ending, Notifier};
use crate::transfer::abandonment_key;

/// Receivers refuse a large body, and the ending would be lost with it. Variables past this size are left out.
const MAX_VARS_BYTES: usize = 64 * 1024;
/// The keys that are copied from the turn. Its others hold the user's words, or a tool's arguments with no mask.
const TURN_KEYS: [&str; 6] = ["agent", "step", "escalation", "handoff", "failure", "awaits_transfer"];

pub(crate) struct Events;

impl Notifier for Events {
    fn notices(&self, ending: &Ending<'_>) -> Vec<String> {
        let mut turn: Map<String, Json> = serde_json::from_str(ending.turn).unwrap_or_default();
        let kind = if !ending.before.is_final() || went_on(&turn) {
            format!("conversation.{}", ending.status.name())
        } else if ending.key == Some(&abandonment_key()) {
            "transfer.abandoned".to_owned()
        } else {
            return Vec::new();
        };
        let mut data = Map::from_iter([
            ("session".to_owned(), ending.id.as_str().into()),
            ("flow".to_owned(), ending.version.name.as_str().into()),
            ("started_at".to_owned(), DateTime::from_timestamp_millis(ending.started_at).map(timestamp).into()),
        ]);
        data.extend(TURN_KEYS.iter().filter_map(|key| turn.shift_remove_entry(*key)));
        data.extend(ending.timed_out.then(|| ("timed_out".to_owned(), true.into())));
        data.extend(
            from_session(ending).into_iter().flatten().filter_map(|(key, value)| Some((key.to_owned(), value?))),
        );
        vec![json!({"type": kind, "timestamp": timestamp(Utc::now()), "data": data}).to_string()]
    }
}

/// Whether the turn went on from an unanswered transfer. Any other turn after an ending only repeats that ending.
fn went_on(turn: &Map<String, Json>) -> bool {
    let mut trace = turn.get("trace").and_then(Json::as_array).into_iter().flatten();
    trace.any(|event| event["event"] == "transfer_outcome" && event["status"] != TransferOutcome::Answered.name())
}

fn from_session(ending: &Ending<'_>) -> Option<[(&'static str, Option<Json>); 3]> {
    let mut copy = ending.session()?;
    let channel = if inspect::is_call(&copy) { "voice" } else { "chat" };
    let caller = ending.caller.filter(|_| !inspect::agents(&copy).any(|agent| agent.is_sensitive("caller")));
    // An escalation or an expiry leaves transient values in place, and abandoning the copy clears them.
    let vars = Some(Json::from(copy.abandon().vars)).filter(|vars| vars.to_string().len() <= MAX_VARS_BYTES);
    Some([("channel", Some(channel.into())), ("caller", caller.map(Json::from)), ("vars", vars)])
}

fn timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}
