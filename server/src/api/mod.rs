//! The HTTP API, and the OpenAPI document that is made from its handlers.

mod schemas;
mod sessions;
mod status;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::{Extension, Router};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::config::Config;
use crate::http::{Access, Peer, Problem, RateLimit, json};
use crate::service::Service;

/// Requests a second from one address, unless it is this machine's own.
const DEFAULT_RATE: NonZeroU32 = NonZeroU32::new(1000).unwrap();

/// What stands before `/v1`.
struct Gate {
    access: Access,
    rate: RateLimit,
}

pub(crate) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    let gate = Gate {
        access: Access::new(config.token.as_deref()),
        rate: RateLimit::chosen_or(config.rate_limit, DEFAULT_RATE, Duration::from_secs(1)),
    };
    let (router, document) = OpenApiRouter::new()
        .routes(routes!(sessions::flows))
        .routes(routes!(sessions::start))
        .routes(routes!(sessions::latest, sessions::delete))
        .routes(routes!(sessions::send))
        .routes(routes!(sessions::fixture))
        .route_layer(from_fn_with_state(Arc::new(gate), admit))
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .split_for_parts();
    // The document names the flows, which a reload may change.
    let (document, needs_token) = (Arc::new(document), config.token.is_some());
    let describe = async move |State(service): State<Arc<Service>>| {
        json(schemas::complete(&document, &service.catalog(), needs_token).to_string())
    };
    router.route("/openapi.json", axum::routing::get(describe)).with_state(Arc::clone(service))
}

/// The rate comes first, so that it also limits guesses at the token.
async fn admit(
    State(gate): State<Arc<Gate>>,
    Extension(Peer(address)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    gate.rate.check(address)?;
    gate.access.check(request.headers())?;
    Ok(next.run(request).await)
}
