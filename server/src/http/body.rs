//! A request's body, read whole.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use gatherflow_engine::Refusal;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::Problem;
use super::connections::ConnectionSlot;

const MAX_BODY_BYTES: usize = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Body(pub(crate) Bytes);

impl Body {
    /// Whatever the `Content-Type`, so that `curl -d` works. An empty body is `{}`.
    pub(crate) fn json(&self) -> Result<Json, Refusal> {
        match self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0) {
            [] => Ok(Json::Object(serde_json::Map::new())),
            text => gatherflow_engine::parse_json(text)
                .map_err(|error| Refusal::new("invalid_json", format!("not JSON: {error}"))),
        }
    }

    /// `shape` describes a good body, since serde's own message may quote a value.
    pub(crate) fn parse<T: DeserializeOwned>(&self, shape: &str) -> Result<T, Refusal> {
        serde_json::from_value(self.json()?)
            .map_err(|_| Refusal::new("invalid_input", format!("the body must be {shape}")))
    }
}

impl<S: Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let place = request.extensions().get::<Arc<ConnectionSlot>>().cloned();
        match tokio::time::timeout(TIMEOUT, Limited::new(request.into_body(), MAX_BODY_BYTES).collect()).await {
            Ok(Ok(body)) => {
                place.inspect(|place| place.mark_busy());
                Ok(Self(body.to_bytes()))
            }
            Ok(Err(error)) if error.is::<LengthLimitError>() => {
                Err(Refusal::new("limit_exceeded", format!("the body is over {MAX_BODY_BYTES} bytes")).into())
            }
            Ok(Err(_)) => Err(Problem::new(StatusCode::BAD_REQUEST, "invalid_body", "the body was cut short")),
            Err(_) => Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "slow_body", "the body did not arrive in time")),
        }
    }
}
