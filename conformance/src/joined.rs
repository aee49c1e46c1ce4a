//! One answer for an input that led to tool calls, which the server or the Python package made for its client.

use serde_json::{Map, Value as Json};

/// The JSON of the turn `later`, with all that was said, remembered and traced in `earlier` before its own.
pub fn join_turns(mut earlier: Map<String, Json>, mut later: Map<String, Json>) -> Map<String, Json> {
    let said = earlier.get("say").and_then(Json::as_array).map_or(0, Vec::len) as u64;
    for key in ["rich", "speak"] {
        let items = later.get_mut(key).and_then(Json::as_array_mut).into_iter().flatten();
        for index in items.filter_map(|item| item.get_mut("say")) {
            *index = (said + index.as_u64().unwrap_or_default()).into();
        }
    }
    for key in ["say", "remember", "rich", "speak", "trace"] {
        let Some(Json::Array(mut items)) = earlier.shift_remove(key) else { continue };
        items.extend(later.get_mut(key).and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default());
        later.insert(key.to_owned(), items.into());
    }
    later
}
