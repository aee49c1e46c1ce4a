//! Turns a tool's HTTP answer into its result.

use serde_json::Value as Json;

use super::client::Fetched;
use super::error::SendError;

/// A shorter credential could be an ordinary word or number of a result.
const MIN_REDACTED_BYTES: usize = 8;

/// Its JSON, else its text. Broken JSON is an error: as text, the flow would take it for a success with no fields.
pub(super) fn read_result(answer: Fetched) -> Result<Json, SendError> {
    let Fetched { status, is_json, text } = answer;
    let error = match gatherflow_engine::parse_json(text.as_bytes()) {
        Ok(result) => return Ok(result),
        Err(error) => error,
    };
    let start = text.trim_start();
    let is_cut_off = error.is_eof() && start.starts_with(['{', '[']);
    if is_cut_off || (is_json && !start.is_empty()) {
        return Err(SendError::Unreadable { status, problem: "is JSON that is cut off or malformed" });
    }
    if text.contains(|character: char| character.is_ascii_control() && !character.is_whitespace()) {
        return Err(SendError::Unreadable { status, problem: "is not text: it may be compressed without saying so" });
    }
    Ok(Json::String(text))
}

/// A service that echoes its request must not hand a credential to the conversation. The result is searched once it is
/// parsed, since JSON may escape any character.
pub(super) fn redact(result: Json, credential: &str) -> Json {
    let hide = |text: &str| text.replace(credential, "[REDACTED]");
    match result {
        _ if credential.len() < MIN_REDACTED_BYTES => result,
        Json::String(text) => hide(&text).into(),
        Json::Number(number) if number.to_string().contains(credential) => hide(&number.to_string()).into(),
        Json::Array(items) => items.into_iter().map(|item| redact(item, credential)).collect(),
        Json::Object(entries) => {
            entries.into_iter().map(|(key, value)| (hide(&key), redact(value, credential))).collect()
        }
        _ => result,
    }
}
