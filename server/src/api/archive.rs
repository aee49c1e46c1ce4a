//! The routes that find, read and erase stored conversations. A caller's number goes in a body, since URLs are logged.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use chrono::DateTime;
use serde_json::{Map, Value as Json, json};

use super::shapes::{closed, list, object, of};
use crate::http::{self, Body, JSON, Problem};
use crate::service::{Service, ServiceError, SessionId};
use crate::store::{Caller, Cursor, Filter, Outcome, Summary};

const USUAL_LIMIT: usize = 50;
const MAX_LIMIT: usize = 500;

/// Sessions, newest first
#[utoipa::path(get, path = "/v1/sessions",
    params(
        ("since" = Option<String>, Query, nullable = false, format = DateTime, description = "They began then or later"),
        ("until" = Option<String>, Query, nullable = false, format = DateTime, description = "They began before then"),
        ("flow" = Option<String>, Query, nullable = false),
        ("outcome" = Option<String>, Query, nullable = false, pattern = "^(open|completed|escalated|handed_off|abandoned|failed)$"),
        ("limit" = Option<u32>, Query, nullable = false, minimum = 1, maximum = 500, description = "50 unless given"),
        ("after" = Option<String>, Query, nullable = false, pattern = "^-?[0-9]{1,18}\\.[!-~]*$", description = "The `next` of the page before"),
    ),
    responses(
        (status = 200, description = "One page", body = ref("#/components/schemas/Sessions"), content_type = JSON),
        (status = 400),
    ),
)]
pub(super) async fn sessions(
    State(service): State<Arc<Service>>,
    query: Result<Query<Vec<(String, String)>>, QueryRejection>,
) -> Result<Response, Problem> {
    let mut terms = Map::new();
    for (name, text) in query.map_err(|_| ServiceError::invalid("the query cannot be read"))?.0 {
        let value = match name.as_str() {
            "caller" => return Err(ServiceError::invalid("a URL is no place for a number: use POST /v1/search").into()),
            "limit" => text.parse::<u64>().map_or_else(|_| text.as_str().into(), Json::from),
            // In a query, the plus of an offset is read as a space.
            "since" | "until" => text.replace(' ', "+").into(),
            _ => text.into(),
        };
        if terms.insert(name, value).is_some() {
            return Err(ServiceError::invalid("a parameter is given twice").into());
        }
    }
    find(&service, terms).await
}

/// Sessions, newest first, also by their caller
#[utoipa::path(post, path = "/v1/search",
    request_body(content = ref("#/components/schemas/Search"), content_type = JSON),
    responses(
        (status = 200, description = "One page", body = ref("#/components/schemas/Sessions"), content_type = JSON),
        (status = 400),
        (status = 408),
        (status = 413),
    ),
)]
pub(super) async fn search(State(service): State<Arc<Service>>, body: Body) -> Result<Response, Problem> {
    find(&service, terms_of(&body)?).await
}

/// Erase every session of one caller's, and the notices about them
#[utoipa::path(post, path = "/v1/erase",
    request_body(content = ref("#/components/schemas/Erase"), content_type = JSON),
    responses(
        (status = 200, description = "They are gone", body = ref("#/components/schemas/Erased"), content_type = JSON),
        (status = 400),
        (status = 408),
        (status = 409),
        (status = 413),
    ),
)]
pub(super) async fn erase(State(service): State<Arc<Service>>, body: Body) -> Result<Response, Problem> {
    let terms = terms_of(&body)?;
    let number = terms.get("caller").and_then(Json::as_str).filter(|_| terms.len() == 1);
    let number = number.ok_or_else(|| ServiceError::invalid(r#"the body must be {"caller": "NUMBER"}"#))?;
    Ok(http::json(json!({"erased": service.erase_caller(&caller(number)?).await?}).to_string()))
}

/// What was said, with sensitive values hidden
#[utoipa::path(get, path = "/v1/sessions/{id}/transcript", params(("id" = String, Path)), responses(
    (status = 200, description = "The conversation", body = ref("#/components/schemas/Transcript"), content_type = JSON),
))]
pub(super) async fn transcript(State(service): State<Arc<Service>>, id: SessionId) -> Result<Response, Problem> {
    Ok(http::json(service.archive().transcript(&id).await?.to_json().to_string()))
}

/// A name that is not known is refused, since a misspelt filter would show everyone's sessions.
async fn find(service: &Service, terms: Map<String, Json>) -> Result<Response, Problem> {
    let (mut filter, mut after, mut limit, mut number) = (Filter::default(), None, USUAL_LIMIT, None);
    for (name, value) in &terms {
        let text = value.as_str();
        let needs = |what: &str| ServiceError::invalid(format!("`{name}` must be {what}"));
        let time = || {
            let time = text.and_then(|text| DateTime::parse_from_rfc3339(text).ok());
            time.map(|time| time.timestamp_millis()).ok_or_else(|| needs("a time such as 2031-05-04T09:30:00Z"))
        };
        match name.as_str() {
            "since" | "until" | "flow" | "outcome" | "caller" | "limit" | "after" if value.is_null() => {}
            "since" => filter.since = Some(time()?),
            "until" => filter.until = Some(time()?),
            "flow" => filter.flow = Some(text.ok_or_else(|| needs("a string"))?.to_owned()),
            "outcome" => {
                let known = || needs(&format!("one of: {}", Outcome::ALL.map(Outcome::name).join(", ")));
                filter.outcome = Some(text.and_then(Outcome::named).ok_or_else(known)?);
            }
            "caller" => number = Some(text.ok_or_else(|| needs("a string"))?),
            "limit" => {
                let count = value.as_f64().filter(|it| it.fract() == 0.0 && (1.0..=MAX_LIMIT as f64).contains(it));
                limit = count.ok_or_else(|| needs(&format!("a whole number from 1 to {MAX_LIMIT}")))? as usize;
            }
            "after" => after = Some(text.and_then(Cursor::parse).ok_or_else(|| needs("the `next` of a page"))?),
            _ => {
                let rule = "a search takes only `since`, `until`, `flow`, `outcome`, `caller`, `limit` and `after`";
                return Err(ServiceError::invalid(rule).into());
            }
        }
    }
    filter.caller = number.map(caller).transpose()?;
    let page = service.archive().list(&filter, after.as_ref(), limit).await?;
    let sessions: Vec<_> = page.items.iter().map(Summary::to_json).collect();
    Ok(http::json(json!({"sessions": sessions, "next": page.next.map(|next| next.to_string())}).to_string()))
}

fn terms_of(body: &Body) -> Result<Map<String, Json>, ServiceError> {
    match body.json()? {
        Json::Object(terms) => Ok(terms),
        _ => Err(ServiceError::invalid("the body must be a JSON object")),
    }
}

fn caller(text: &str) -> Result<Caller, Problem> {
    let rule = "`caller` names nobody: it is empty, withheld or over 256 bytes";
    Caller::parse(text).ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "unknown_caller", rule))
}

/// The schemas that these routes refer to.
pub(super) fn schemas() -> [(&'static str, Json); 6] {
    let (outcomes, time) = (Outcome::ALL.map(Outcome::name), json!({"type": "string", "format": "date-time"}));
    let (summary, text) = (json!({"$ref": "#/components/schemas/Summary"}), json!({"type": ["string", "null"]}));
    let bound = json!({"type": ["string", "null"], "format": "date-time"});
    let search = json!({
        "since": bound,
        "until": bound,
        "flow": text,
        "outcome": {"enum": Vec::from_iter(outcomes.map(Json::from).into_iter().chain([Json::Null]))},
        "caller": text,
        "limit": {"type": ["integer", "null"], "minimum": 1, "maximum": MAX_LIMIT},
        "after": {"type": ["string", "null"], "pattern": r"^-?[0-9]{1,18}\.[!-~]*$"},
    });
    let session = json!({
        "id": of("string"),
        "flow": of("string"),
        "version": of("string"),
        "outcome": {"enum": outcomes},
        "started_at": time,
        "updated_at": time,
        "revision": of("integer"),
        "caller": {"type": ["string", "null"], "description": "Masked, but for its last four digits"},
    });
    let always = ["id", "flow", "version", "outcome", "started_at", "updated_at", "revision", "caller"];
    let line = json!({"at": text, "speaker": {"enum": ["flow", "user", "call", "tool", "end", "aside"]}, "text": of("string")});
    let lines = list(object(&["at", "speaker", "text"], line));
    [
        ("Search", closed(&[], search)),
        ("Summary", object(&always, session)),
        ("Sessions", object(&["sessions", "next"], json!({"sessions": list(summary.clone()), "next": text}))),
        ("Transcript", object(&["session", "lines"], json!({"session": summary, "lines": lines}))),
        ("Erase", closed(&["caller"], json!({"caller": of("string")}))),
        ("Erased", object(&["erased"], json!({"erased": of("integer")}))),
    ]
}
