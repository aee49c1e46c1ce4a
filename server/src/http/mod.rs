//! What every route shares: connections, limits, guards and errors.

mod body;
mod client;
mod connections;
mod guard;
mod listen;
mod problem;
mod rate;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};

pub(crate) use body::Body;
pub(crate) use client::{Peer, TrustedProxies};
pub(crate) use connections::ConnectionSlot;
pub(crate) use guard::{Access, require_local};
pub(crate) use listen::{Listener, connection_limit};
pub(crate) use problem::Problem;
pub(crate) use rate::RateLimit;

use crate::service::Service;

pub(crate) const JSON: &str = "application/json";

/// A response whose body is this JSON text.
pub(crate) fn json(text: String) -> Response {
    let headers = [(header::CONTENT_TYPE, JSON), (header::CACHE_CONTROL, "no-store")];
    (headers.map(|(name, value)| (name, HeaderValue::from_static(value))), text).into_response()
}

/// Gives `routes` the answers for what they do not match, and counts and logs every request.
pub(crate) fn finish(routes: Router, service: &Arc<Service>) -> Router {
    let no_route = Problem::new(StatusCode::NOT_FOUND, "unknown_route", "no such route; /openapi.json lists them");
    let no_method = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "`Allow` lists this route's methods");
    routes
        .fallback(async move || no_route)
        .method_not_allowed_fallback(async move || no_method)
        .layer(from_fn_with_state(Arc::clone(service), observe))
}

/// A path may hold a session's id, so the route stands for it.
async fn observe(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let since = Instant::now();
    let (method, route) = (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
    let response = next.run(request).await;
    let (route, status) = (route.as_ref().map_or("", MatchedPath::as_str), response.status());
    service.metrics.count_request(route, status.as_str());
    tracing::debug!(%method, route, status = status.as_u16(), micros = since.elapsed().as_micros() as u64, "request");
    response
}
