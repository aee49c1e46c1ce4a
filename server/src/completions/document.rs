//! The routes' part of the OpenAPI document. A request may hold any other key of OpenAI's, which is ignored.

use serde_json::{Map, Value as Json, json};

use super::request::MAX_NAME_LENGTH;
use super::{COMPLETIONS_PATH, EVENT_STREAM, MODELS_PATH};
use crate::flows::Catalog;
use crate::http::JSON;

const ERROR_STATUSES: [&str; 10] = ["400", "401", "403", "404", "408", "409", "413", "429", "500", "503"];

/// Adds to a `document` that has the schema `Start`.
pub(crate) fn describe(document: &mut Json, catalog: &Catalog, needs_token: bool) {
    let operation = |id: &str, summary: &str, content: Json| {
        let error = json!({"description": "Why the request was not taken", "content": {JSON: schema("ChatError")}});
        let mut responses = Map::from_iter([("200".to_owned(), json!({"description": summary, "content": content}))]);
        responses.extend(ERROR_STATUSES.map(|status| (status.to_owned(), error.clone())));
        let security = Vec::from_iter(needs_token.then(|| json!({"token": []})));
        json!({"operationId": id, "summary": summary, "responses": responses, "security": security})
    };
    let content = json!({JSON: schema("ChatCompletion"), EVENT_STREAM: {}});
    let mut complete = operation("complete", "A flow's next reply, as OpenAI's chat completion", content);
    add(&mut complete, "", json!({"requestBody": {"required": true, "content": {JSON: schema("ChatRequest")}}}));
    let list = operation("models", "The flows, as OpenAI's models", json!({JSON: schema("Models")}));
    add(document, "/paths", json!({COMPLETIONS_PATH: {"post": complete}, MODELS_PATH: {"get": list}}));
    let schemas = json!({"ChatRequest": request(catalog), "ChatCompletion": completion(), "Models": models(), "ChatError": error()});
    add(document, "/components/schemas", schemas);
}

fn add(json: &mut Json, path: &str, entries: Json) {
    if let (Some(Json::Object(object)), Json::Object(entries)) = (json.pointer_mut(path), entries) {
        object.extend(entries);
    }
}

fn schema(name: &str) -> Json {
    json!({"schema": {"$ref": format!("#/components/schemas/{name}")}})
}

fn object(required: &[&str], properties: Json) -> Json {
    json!({"type": "object", "required": required, "properties": properties})
}

fn request(catalog: &Catalog) -> Json {
    let of_start = |key: &str| json!({"$ref": format!("#/components/schemas/Start/properties/{key}")});
    let message = json!({
        "role": {"type": "string", "examples": ["user", "assistant", "tool"]},
        "content": {"type": ["string", "array", "null"], "items": {"type": "object"}},
        "tool_calls": {"description": "As the reply had them"},
        "tool_call_id": {"description": "The call that a tool message answers"},
    });
    let metadata = json!({
        "conversation_id": {"type": ["string", "null"], "minLength": 1, "maxLength": MAX_NAME_LENGTH},
        "speculative": {"description": "With `false` and a `conversation_id`, the turn is committed at once"},
        "channel": of_start("channel"),
        "locale": of_start("locale"),
        "time_zone": of_start("time_zone"),
        "vars": of_start("vars"),
    });
    let properties = json!({
        "model": {"enum": catalog.names()},
        "messages": {"type": "array", "items": object(&["role"], message)},
        "metadata": {"type": ["object", "null"], "properties": metadata},
        "stream": {"type": ["boolean", "null"]},
        "n": {"enum": [1, null]},
        "response_format": {"type": ["object", "null"], "required": ["type"], "properties": {"type": {"const": "text"}}},
        "tools": {"description": "Read for `gatherflow_continue`, `transfer_call` and `end_call`"},
    });
    object(&["model", "messages"], properties)
}

fn completion() -> Json {
    let text = json!({"type": "string"});
    let function = object(&["name", "arguments"], json!({"name": text, "arguments": text}));
    let call =
        object(&["id", "type", "function"], json!({"id": text, "type": {"const": "function"}, "function": function}));
    let message =
        json!({"role": {"const": "assistant"}, "content": text, "tool_calls": {"type": "array", "items": call}});
    let choice = json!({
        "index": {"const": 0},
        "message": object(&["role", "content"], message),
        "finish_reason": {"enum": ["stop", "tool_calls"]},
    });
    let properties = json!({
        "id": text,
        "object": {"const": "chat.completion"},
        "created": {"type": "integer"},
        "model": text,
        "choices": {"type": "array", "items": object(&["index", "message", "finish_reason"], choice)},
        "usage": {"type": "object", "description": "Every count is 0"},
        "session_id": {"type": "string", "description": "For /v1/sessions, once the conversation is stored"},
    });
    object(&["id", "object", "created", "model", "choices"], properties)
}

fn models() -> Json {
    let model = object(&["id", "object"], json!({"id": {"type": "string"}, "object": {"const": "model"}}));
    object(&["object", "data"], json!({"object": {"const": "list"}, "data": {"type": "array", "items": model}}))
}

fn error() -> Json {
    let text = json!({"type": "string"});
    let error = object(&["message", "type", "code"], json!({"message": text, "type": text, "code": text}));
    object(&["error"], json!({"error": error}))
}
