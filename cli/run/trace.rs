//! A turn's events and variables, for people.

use gatherflow_engine::{Event, Turn};
use serde_json::Value as Json;

/// Such as `· dsl_collect  mode: gather; extracted: (size = "large")`. The name is the one that fixtures use.
pub(super) fn describe(event: &Event) -> String {
    let details = event.details().filter(|(_, value)| !is_empty(value));
    let details: Vec<_> = details.map(|(key, value)| format!("{key}: {}", plain(&value))).collect();
    format!("· {}  {}", event.name(), details.join("; "))
}

pub(super) fn variables(turn: &Turn) -> String {
    let rows: Vec<_> = turn.vars.iter().map(assignment).collect();
    if rows.is_empty() { "(no variables yet)".to_owned() } else { rows.join("\n") }
}

fn is_empty(value: &Json) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|entries| entries.is_empty())
}

/// Names go without quotes and brackets. Values, which are inside objects, keep them.
fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Json::Object(entries) => format!("({})", entries.iter().map(assignment).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

fn assignment((name, value): (&String, &Json)) -> String {
    format!("{name} = {value}")
}
