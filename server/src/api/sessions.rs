//! The routes under `/v1`.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use gatherflow_engine::{Request, Start};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::http::{self, Body, JSON, Problem};
use crate::service::{Answer, Delivery, IdempotencyKey, Service, ServiceError, SessionId};

/// How long a request waits for the server's own tool calls before it answers `running`.
const PATIENCE: Duration = Duration::from_secs(50);
const KEY_HEADER: &str = "idempotency-key";
/// A start's key has no session to set it apart from other clients' keys. A short one, such as a counter, would hand one
/// client's session to another, so it is ignored.
const MIN_START_KEY_LENGTH: usize = 22;

impl<S: Send + Sync> FromRequestParts<S> for SessionId {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path(id) = Path::<String>::from_request_parts(parts, state).await?;
        Ok(Self::parse(&id)?)
    }
}

#[derive(Deserialize)]
pub(super) struct Condition {
    revision: Option<u32>,
}

/// The flows that a session can start in
#[utoipa::path(get, path = "/v1/flows", responses(
    (status = 200, description = "In order of name", body = ref("#/components/schemas/Flows"), content_type = JSON),
))]
pub(super) async fn flows(State(service): State<Arc<Service>>) -> Response {
    let catalog = service.catalog();
    let default = catalog.choose(None).map(|version| &version.id);
    let flows =
        catalog.versions().map(|it| json!({"name": it.name, "version": it.id, "default": default == Some(&it.id)}));
    http::json(json!({"flows": flows.collect::<Vec<_>>()}).to_string())
}

/// Begin a conversation
#[utoipa::path(post, path = "/v1/sessions",
    params(
        ("Idempotency-Key" = Option<String>, Header, nullable = false, pattern = "^[^ \\t].{0,254}$", description = "With 22 characters or more, such as a UUID, a repeat of this key and body gets the first answer"),
    ),
    request_body(content = ref("#/components/schemas/Start"), content_type = JSON),
    responses(
        (status = 201, description = "The answer", body = ref("#/components/schemas/Answer"), content_type = JSON),
        (status = 400),
        (status = 408),
        (status = 409),
        (status = 413),
    ),
)]
pub(super) async fn start(
    State(service): State<Arc<Service>>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let mut settings = body.json()?;
    let flow = match settings.as_object_mut().and_then(|settings| settings.shift_remove("flow")) {
        None | Some(Json::Null) => None,
        Some(Json::String(name)) => Some(name),
        Some(_) => return Err(ServiceError::invalid("`flow` must be a string").into()),
    };
    let start = Start::from_json(settings)?;
    let key = idempotency_key(&headers)?;
    let answer = match key.filter(|_| headers.get(KEY_HEADER).is_some_and(|key| key.len() >= MIN_START_KEY_LENGTH)) {
        Some(key) => start_once(&service, flow.as_deref(), start, key, &body).await?,
        None => service.start(SessionId::random()?, flow.as_deref(), start, None).await?,
    };
    let location = [(header::LOCATION, format!("/v1/sessions/{}", answer.id.as_str()))];
    Ok((StatusCode::CREATED, location, respond(&service, answer).await?).into_response())
}

/// The key and the body name the session, so a repeat finds it.
async fn start_once(
    service: &Arc<Service>,
    flow: Option<&str>,
    start: Start,
    key: IdempotencyKey,
    body: &Body,
) -> Result<Answer, ServiceError> {
    let id = SessionId::of_start(&key, &body.0);
    // Not the client's key, which it may use again for an input.
    let key = IdempotencyKey::digest(b"");
    match service.start(id.clone(), flow, start, Some(key.clone())).await {
        Err(error @ (ServiceError::AlreadyStarted | ServiceError::TooManySessions(_))) => {
            match service.answer_to(&id, &key).await {
                Ok(Some(first)) => Ok(first),
                Ok(None) | Err(ServiceError::UnknownSession) => Err(error),
                Err(other) => Err(other),
            }
        }
        started => started,
    }
}

/// Send one input
#[utoipa::path(post, path = "/v1/sessions/{id}/inputs",
    params(
        ("id" = String, Path),
        ("revision" = Option<u32>, Query, nullable = false, maximum = 4294967295_u32, description = "Take the input only if the session is at this revision"),
        ("Idempotency-Key" = Option<String>, Header, nullable = false, pattern = "^[^ \\t].{0,254}$", description = "A repeat in this session gets the first answer"),
    ),
    request_body(content = ref("#/components/schemas/Input"), content_type = JSON),
    responses(
        (status = 200, description = "The answer", body = ref("#/components/schemas/Answer"), content_type = JSON),
        (status = 400),
        (status = 408),
        (status = 409),
        (status = 413),
    ),
)]
pub(super) async fn send(
    State(service): State<Arc<Service>>,
    id: SessionId,
    condition: Result<Query<Condition>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let revision = condition.map_err(|_| ServiceError::invalid("`revision` must be one whole number"))?.revision;
    let key = idempotency_key(&headers)?;
    let Request::Input(input, now) = Request::from_json(body.json()?)? else {
        return Err(ServiceError::invalid("a session starts once: POST /v1/sessions begins another").into());
    };
    respond(&service, service.send(&id, Delivery { input, now, key, revision, note: None }).await?).await
}

/// The latest answer again
#[utoipa::path(get, path = "/v1/sessions/{id}", params(("id" = String, Path)), responses(
    (status = 200, description = "The answer", body = ref("#/components/schemas/Answer"), content_type = JSON),
))]
pub(super) async fn latest(State(service): State<Arc<Service>>, id: SessionId) -> Result<Response, Problem> {
    respond(&service, service.latest(&id).await?).await
}

/// Erase a session and all that it was sent
#[utoipa::path(delete, path = "/v1/sessions/{id}", params(("id" = String, Path)), responses(
    (status = 204, description = "It is gone"),
))]
pub(super) async fn delete(State(service): State<Arc<Service>>, id: SessionId) -> Result<StatusCode, Problem> {
    service.erase(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The conversation as a fixture, with stand-ins for its sensitive values
#[utoipa::path(get, path = "/v1/sessions/{id}/fixture", params(("id" = String, Path)), responses(
    (status = 200, description = "RON, for `gatherflow replay`", body = String, content_type = "text/plain"),
    (status = 409),
))]
pub(super) async fn fixture(State(service): State<Arc<Service>>, id: SessionId) -> Result<String, Problem> {
    Ok(service.archive().fixture(&id).await?.to_string())
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<IdempotencyKey>, ServiceError> {
    headers.get(KEY_HEADER).map(|key| IdempotencyKey::new(key.as_bytes())).transpose()
}

async fn respond(service: &Service, answer: Answer) -> Result<Response, Problem> {
    let Answer { id, revision, turn, running, repeated, .. } = service.settle(answer, PATIENCE).await?;
    let running = if running { r#","running":true"# } else { "" };
    // An id needs no escaping, and the turn is JSON already.
    let body =
        [r#"{"id":""#, id.as_str(), r#"","revision":"#, &revision.to_string(), r#","turn":"#, &turn, running, "}"];
    let mut response = http::json(body.concat());
    if repeated {
        response.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
    }
    Ok(response)
}
