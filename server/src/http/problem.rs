//! Errors as `application/problem+json` (RFC 9457).

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::extract::rejection::PathRejection;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use gatherflow_engine::Refusal;
use serde_json::json;

use crate::service::ServiceError;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) status: StatusCode,
    /// A stable name for the cause.
    pub(crate) code: &'static str,
    pub(crate) detail: String,
}

impl Problem {
    /// `detail` must not quote the request.
    pub(crate) fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        Self { status, code, detail: detail.into() }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self { status, code, ref detail } = self;
        let body =
            json!({"title": status.canonical_reason(), "status": status.as_u16(), "code": code, "detail": detail});
        let mut response =
            (status, [(header::CONTENT_TYPE, "application/problem+json")], body.to_string()).into_response();
        // A route that speaks another format makes its own body from this.
        response.extensions_mut().insert(self);
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal.code() {
            "limit_exceeded" => StatusCode::PAYLOAD_TOO_LARGE,
            "unexpected_input" | "unknown_action" => StatusCode::CONFLICT,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, refusal.code(), refusal.to_string())
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Self {
        let (status, code) = match &error {
            ServiceError::Refused(refusal) => return refusal.clone().into(),
            ServiceError::UnknownSession => (StatusCode::NOT_FOUND, "unknown_session"),
            ServiceError::UnknownFlow(_) => (StatusCode::NOT_FOUND, "unknown_flow"),
            ServiceError::AlreadyStarted => (StatusCode::CONFLICT, "already_started"),
            ServiceError::WrongRevision { .. } => (StatusCode::CONFLICT, "wrong_revision"),
            ServiceError::AmbiguousCaller => (StatusCode::CONFLICT, "ambiguous_caller"),
            ServiceError::Unplayable => (StatusCode::CONFLICT, "unplayable"),
            ServiceError::Contended => (StatusCode::CONFLICT, "contended"),
            ServiceError::ToolRunning => (StatusCode::CONFLICT, "tool_running"),
            ServiceError::TooManyInputs(_) => (StatusCode::TOO_MANY_REQUESTS, "too_many_inputs"),
            ServiceError::TooManySessions(_) | ServiceError::TooManyChats => {
                (StatusCode::TOO_MANY_REQUESTS, "too_many_sessions")
            }
            ServiceError::Unavailable(cause) => {
                log_store_failure(cause);
                (StatusCode::SERVICE_UNAVAILABLE, "store_unavailable")
            }
            ServiceError::Broken(cause) => {
                tracing::error!(cause, "a session cannot be used");
                (StatusCode::INTERNAL_SERVER_ERROR, "session_unreadable")
            }
        };
        Self::new(status, code, error.to_string())
    }
}

/// Now and then, since a store that is down fails every request.
fn log_store_failure(cause: &str) {
    const PAUSE: Duration = Duration::from_secs(10);
    static LOGGED_AT: Mutex<Option<Instant>> = Mutex::new(None);
    if let Ok(mut logged_at) = LOGGED_AT.lock()
        && logged_at.is_none_or(|then| then.elapsed() >= PAUSE)
    {
        *logged_at = Some(Instant::now());
        tracing::error!(cause, "the store failed a request");
    }
}

// A path is refused only for not being UTF-8, and no session has such an id.
impl From<PathRejection> for Problem {
    fn from(_: PathRejection) -> Self {
        ServiceError::UnknownSession.into()
    }
}
