//! The web page: a chat for the public, and with `--dev` a workbench for the flow's author.

mod assets;
mod audience;
mod chat;
mod dev;
mod prompt;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::response::Response;

use audience::Audience;
pub(crate) use audience::check;

use crate::config::Config;
use crate::http::{Problem, require_local};
use crate::service::Service;

pub(crate) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    let Some(audience) = Audience::of(config) else { return Router::new() };
    let is_local = matches!(audience, Audience::ThisMachine);
    let mut routes = chat::routes(service, config, audience).merge(assets::files(assets::CHAT_FILES));
    if config.dev {
        routes = routes.merge(dev::routes(service, config));
    }
    if is_local { routes.route_layer(from_fn(admit_local)) } else { routes }
}

async fn admit_local(request: Request, next: Next) -> Result<Response, Problem> {
    require_local(request.headers())?;
    Ok(next.run(request).await)
}
