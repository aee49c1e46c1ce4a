//! The web page: a chat for the public, and with `--dev` a workbench for the flow's author.

mod assets;
mod chat;
mod dev;
mod prompt;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use serde::de::DeserializeOwned;

use crate::config::Config;
use crate::http::{Body, Problem, require_local};
use crate::service::{Service, ServiceError};

pub(crate) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    if !config.chat {
        return Router::new();
    }
    let home = if config.dev { dev::routes(service, config) } else { assets::page("/", assets::CHAT_PAGE) };
    let routes = (home.merge(assets::page("/chat", assets::CHAT_PAGE)))
        .merge(assets::files(assets::CHAT_FILES))
        .merge(chat::routes(service, config));
    // A server with no token was never meant for other machines, so a tunnel for phone calls does not publish its chat.
    if config.dev || config.token.is_none() { routes.route_layer(from_fn(admit_local)) } else { routes }
}

async fn admit_local(request: Request, next: Next) -> Result<Response, Problem> {
    require_local(request.headers())?;
    Ok(next.run(request).await)
}

/// `shape` describes a good body, since serde's own message may quote a value.
fn read<T: DeserializeOwned>(body: &Body, shape: &str) -> Result<T, Problem> {
    serde_json::from_value(body.json()?).map_err(|_| ServiceError::invalid(format!("the body must be {shape}")).into())
}
