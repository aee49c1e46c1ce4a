//! How two answers to one input differ.

use std::time::Duration;

use gatherflow_engine::{HttpRequest, Program, Refusal, Turn};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

/// One key of a turn that has different values in two versions of a flow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// As `run --json` names it, such as `say`, `status` or `tool`. A variable is `vars.NAME`, and a part of
    /// a call's HTTP request is `http.url` or the like.
    pub key: String,
    /// Null if the old version's turn has no such key.
    pub old: Json,
    /// Likewise.
    pub new: Json,
}

impl Change {
    /// Whether the key holds only what is said or shown to the user.
    pub(super) fn is_of_words(&self) -> bool {
        matches!(self.key.as_str(), "say" | "speak" | "rich" | "form")
    }
}

type TurnOrRefusal<'a> = Result<&'a Turn, &'a Refusal>;

pub(super) fn between(old: TurnOrRefusal, new: TurnOrRefusal) -> Vec<Change> {
    compare(&observed(old), &observed(new))
}

/// How the HTTP requests for the same call differ. The values of headers are left out, as a flow may spell out a secret.
pub(super) fn of_requests(versions: [(&Program, &Turn); 2]) -> Vec<Change> {
    let [old, new] = versions.map(|(program, turn)| {
        let call = turn.tool.as_ref()?;
        program.http_binding(&turn.agent, &call.name)?.request(&call.args, &|name| Some(name.to_owned())).ok()
    });
    let parts = |request: &HttpRequest| {
        let parts = [
            ("method", json!(request.method)),
            ("url", json!(request.url)),
            ("body", json!(request.body)),
            ("headers", json!(request.headers.iter().map(|(name, _)| name).collect::<Vec<_>>())),
            ("timeout_ms", json!(request.timeout.as_millis())),
            ("retry_delays_ms", json!(request.retry_delays.iter().map(Duration::as_millis).collect::<Vec<_>>())),
        ];
        parts.into_iter().map(|(key, value)| (format!("http.{key}"), value)).collect()
    };
    let [before, after] = [&old, &new].map(|request| request.as_ref().map(parts).unwrap_or_default());
    let mut changes = compare(&before, &after);
    if changes.is_empty() && old != new {
        changes.push(Change { key: "http.headers".to_owned(), old: "one value".into(), new: "another".into() });
    }
    changes
}

fn compare(old: &Map<String, Json>, new: &Map<String, Json>) -> Vec<Change> {
    let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    let value = |turn: &Map<_, _>, key: &str| turn.get(key).cloned().unwrap_or_default();
    let changed = keys.filter(|key| old.get(*key) != new.get(*key));
    changed.map(|key| Change { key: key.clone(), old: value(old, key), new: value(new, key) }).collect()
}

/// What the user or the caller acts on. Names of steps and fields are the flow's own affair, and so are its variables
/// until it ends.
fn observed(answer: TurnOrRefusal) -> Map<String, Json> {
    let turn = match answer {
        Ok(turn) => turn,
        Err(refusal) => return Map::from_iter([("error".to_owned(), refusal.code().into())]),
    };
    let parts = [
        ("say", json!(turn.say)),
        ("confirming", json!(turn.confirming.values().collect::<Vec<_>>())),
        ("status", json!(turn.status)),
        ("tool", json!(turn.tool)),
        ("escalation", json!(turn.escalation)),
        ("failure", json!(turn.failure)),
        ("handoff", json!(turn.handoff)),
        ("awaits_transfer", json!(turn.awaits_transfer)),
        ("remember", json!(turn.remember)),
        ("rich", json!(turn.rich)),
        ("speak", json!(turn.speak)),
        ("listen", json!(turn.listen)),
        ("form", json!(turn.form)),
    ];
    let variables = turn.vars.iter().filter(|_| turn.status.is_final());
    let variables = variables.map(|(name, value)| (format!("vars.{name}"), value.clone()));
    parts.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(variables).collect()
}
