//! The HTTP API, and the OpenAPI document that is made from its handlers.

mod archive;
mod schemas;
mod sessions;
mod shapes;
mod status;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::middleware::{from_extractor_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::{Extension, RequestPartsExt, Router};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::completions;
use crate::config::Config;
use crate::http::{Access, Peer, Problem, RateLimit, json};
use crate::service::Service;

/// Requests a second from one address, unless it is this machine's own.
const DEFAULT_RATE: NonZeroU32 = NonZeroU32::new(1000).unwrap();

/// What stands before `/v1`.
struct Gate {
    access: Access,
    rate: Arc<RateLimit>,
}

pub(crate) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    let rate = Arc::new(RateLimit::chosen_or(config.rate_limit, DEFAULT_RATE, Duration::from_secs(1)));
    let gate = |access| from_extractor_with_state::<Passed, _>(Arc::new(Gate { access, rate: Arc::clone(&rate) }));
    let chat = completions::routes(service)
        .route_layer(gate(completions::access(config)))
        .route_layer(map_response(completions::reshape_error));
    let (router, document) = OpenApiRouter::new()
        .routes(routes!(sessions::flows))
        .routes(routes!(sessions::start, archive::sessions))
        .routes(routes!(sessions::latest, sessions::delete))
        .routes(routes!(sessions::send))
        .routes(routes!(sessions::fixture))
        .routes(routes!(archive::transcript))
        .routes(routes!(archive::search))
        .routes(routes!(archive::erase))
        .route_layer(gate(Access::new(config.token.as_deref())))
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .split_for_parts();
    // The document names the flows, which a reload may change.
    let (document, needs_token) = (Arc::new(document), config.token.is_some());
    let describe = async move |State(service): State<Arc<Service>>| {
        let catalog = service.catalog();
        let mut document = schemas::complete(&document, &catalog, needs_token);
        completions::describe(&mut document, &catalog, needs_token);
        json(document.to_string())
    };
    router.route("/openapi.json", axum::routing::get(describe)).with_state(Arc::clone(service)).merge(chat)
}

/// A request that the [`Gate`] lets through.
struct Passed;

impl FromRequestParts<Arc<Gate>> for Passed {
    type Rejection = Response;

    /// The rate comes first, so that it also limits guesses at the token.
    async fn from_request_parts(parts: &mut Parts, gate: &Arc<Gate>) -> Result<Self, Response> {
        let Extension(Peer(address)) = parts.extract::<Extension<Peer>>().await.map_err(IntoResponse::into_response)?;
        let checked = gate.rate.check(address).and_then(|()| gate.access.check(&parts.headers));
        checked.map(|()| Self).map_err(Problem::into_response)
    }
}
