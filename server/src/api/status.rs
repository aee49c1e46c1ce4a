//! Routes for whoever runs the server.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::http::{JSON, Problem, json};
use crate::service::Service;

/// Whether the server is up and its store can be written
#[utoipa::path(get, path = "/healthz", responses(
    (status = 200, description = "They are", body = ref("#/components/schemas/Health"), content_type = JSON),
    (status = 503),
))]
pub(super) async fn health(State(service): State<Arc<Service>>) -> Result<Response, Problem> {
    if !service.is_healthy().await {
        return Err(Problem::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "store_unavailable",
            "the session store cannot be written",
        ));
    }
    Ok(json(r#"{"status":"ok"}"#.to_owned()))
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", responses(
    (status = 200, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text"),
))]
pub(super) async fn metrics(State(service): State<Arc<Service>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], service.metrics.render())
}
