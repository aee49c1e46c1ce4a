//! Short ways to write a JSON schema.

use serde_json::{Value as Json, json};

/// An object in an answer, which later releases may add to.
pub(super) fn object(required: &[&str], properties: Json) -> Json {
    json!({"type": "object", "required": required, "properties": properties})
}

/// An object in a request, where an unknown key is an error.
pub(super) fn closed(required: &[&str], properties: Json) -> Json {
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

pub(super) fn list(items: Json) -> Json {
    json!({"type": "array", "items": items})
}

pub(super) fn of(kind: &str) -> Json {
    json!({"type": kind})
}
