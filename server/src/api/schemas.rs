//! The parts of the OpenAPI document that no handler states: the engine's JSON, and what all of `/v1` shares.

use gatherflow_engine::Turn;
use serde_json::{Map, Value as Json, json};
use utoipa::openapi::OpenApi;
use utoipa::{PartialSchema, ToSchema};

use super::archive;
use super::shapes::{closed, list, object, of};
use crate::flows::Catalog;
use crate::service::MAX_TEXT_LENGTH;

/// What the gate, the store and an unknown name can make any route of `/v1` answer.
const SHARED_PROBLEMS: [&str; 6] = ["401", "403", "404", "429", "500", "503"];

pub(super) fn complete(routes: &OpenApi, catalog: &Catalog, needs_token: bool) -> Json {
    let mut paths = json!(routes.paths);
    for (path, methods) in paths.as_object_mut().into_iter().flatten() {
        for operation in methods.as_object_mut().into_iter().flat_map(Map::values_mut).filter_map(Json::as_object_mut) {
            let is_guarded = path.starts_with("/v1/");
            if let Some(Json::Object(responses)) = operation.get_mut("responses") {
                describe_problems(responses, if is_guarded { &SHARED_PROBLEMS } else { &[] });
            }
            if let Some(Json::Object(body)) = operation.get_mut("requestBody") {
                // A start with no body is `{}`, which needs a default flow.
                let is_optional = path == "/v1/search" || (path == "/v1/sessions" && catalog.choose(None).is_some());
                body.insert("required".to_owned(), (!is_optional).into());
            }
            if is_guarded && needs_token {
                operation.insert("security".to_owned(), json!([{"token": []}]));
            }
        }
    }
    let own = [
        ("Start", start(catalog)),
        ("Input", input()),
        ("Answer", answer()),
        ("Flows", flows()),
        ("Problem", problem()),
        ("Health", object(&["status"], json!({"status": {"const": "ok"}}))),
    ];
    let own = own.into_iter().chain(archive::schemas());
    let schemas: Map<_, _> = own.map(|(name, schema)| (name.to_owned(), schema)).chain(turn()).collect();
    json!({
        "openapi": routes.openapi,
        "info": {"title": "gatherflow", "version": env!("CARGO_PKG_VERSION")},
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Problem": {
                "description": "Why the request was not taken",
                "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
            }},
            "schemas": schemas,
        },
    })
}

/// A handler lists only the status codes of its errors, since they all have one shape.
fn describe_problems(responses: &mut Map<String, Json>, shared: &[&str]) {
    let own = responses.keys().map(String::as_str).filter(|code| !code.starts_with('2'));
    let codes: Vec<_> = own.chain(shared.iter().copied()).map(str::to_owned).collect();
    responses.extend(codes.into_iter().map(|code| (code, json!({"$ref": "#/components/responses/Problem"}))));
    responses.sort_keys();
}

/// In a request, null stands for a key that is left out.
fn optional(kind: &str) -> Json {
    json!({"type": [kind, "null"]})
}

fn now() -> Json {
    json!({"type": ["string", "null"], "format": "date-time", "description": "Its offset is the caller's time zone"})
}

fn start(catalog: &Catalog) -> Json {
    let has_default = catalog.choose(None).is_some();
    let flows = catalog.names().into_iter().map(Json::from).chain(has_default.then_some(Json::Null));
    let zones = jiff::tz::TimeZoneDatabase::bundled();
    let zones = zones.available().map(|name| name.to_string());
    let properties = json!({
        "flow": {"enum": flows.collect::<Vec<_>>()},
        "now": now(),
        "time_zone": {"enum": zones.map(Json::from).chain([Json::Null]).collect::<Vec<_>>()},
        "channel": {"enum": ["chat", "voice", null]},
        "locale": {"type": ["string", "null"], "pattern": "^[A-Za-z0-9_-]{1,35}$"},
        "seed": {"type": ["integer", "null"], "minimum": i64::MIN, "maximum": u64::MAX},
        "vars": optional("object"),
        "model": optional("boolean"),
        "intent_model": optional("boolean"),
    });
    closed(if has_default { &[] } else { &["flow"] }, properties)
}

fn input() -> Json {
    let text =
        json!({"type": "string", "description": format!("Over {MAX_TEXT_LENGTH} characters, the answer is 413")});
    let status = json!({"type": ["integer", "null"], "minimum": 0, "maximum": u16::MAX});
    let error = json!({"type": optional("string"), "subtype": optional("string"), "message": optional("string"), "status": status});
    let transcripts = "Further transcripts, best first. With over 20, the answer is 413";
    let said = json!({
        "text": text,
        "alternatives": {"type": ["array", "null"], "items": text, "description": transcripts},
        "confidence": {"type": ["number", "null"], "minimum": 0, "maximum": 1},
        "now": now(),
    });
    let kinds = [
        ("dtmf", json!({"type": "string", "pattern": "^[0-9*#]*$"})),
        ("no_input", json!({"const": true})),
        ("hangup", json!({"const": true})),
        ("action", closed(&["id"], json!({"id": of("string"), "value": optional("string")}))),
        ("secure", text),
        ("tool_result", json!({})),
        ("tool_error", closed(&[], error)),
        ("transfer", json!({"enum": gatherflow_engine::TransferOutcome::ALL})),
    ];
    let others = kinds.map(|(key, value)| closed(&[key], json!({key: value, "now": now()})));
    let all: Vec<_> = [closed(&["text"], said)].into_iter().chain(others).collect();
    json!({"oneOf": all})
}

fn answer() -> Json {
    let properties = json!({
        "id": of("string"),
        "revision": {"type": "integer", "minimum": 1},
        "turn": {"$ref": "#/components/schemas/Turn"},
        "running": {"const": true, "description": "The server is still making a tool call: GET the session for the rest"},
    });
    object(&["id", "revision", "turn"], properties)
}

/// `Turn` and the types in it, as the engine derives them.
fn turn() -> impl Iterator<Item = (String, Json)> {
    let mut schemas = vec![(Turn::name().into_owned(), Turn::schema())];
    Turn::schemas(&mut schemas);
    schemas.into_iter().map(|(name, schema)| (name, json!(schema)))
}

fn flows() -> Json {
    let flow = json!({"name": of("string"), "version": of("string"), "default": of("boolean")});
    object(&["flows"], json!({"flows": list(object(&["name", "version", "default"], flow))}))
}

fn problem() -> Json {
    let properties =
        json!({"title": of("string"), "status": of("integer"), "code": of("string"), "detail": of("string")});
    object(&["title", "status", "code", "detail"], properties)
}
