//! The web page: a chat for the public, and with `--dev` a workbench for the flow's author.

mod assets;
mod audience;
mod chat;
mod dev;
mod embedding;
mod obstacles;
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
use crate::error::Error;
use crate::http::{Problem, require_local};
use crate::service::Service;

pub(crate) fn routes(service: &Arc<Service>, config: &Config) -> Result<Router, Error> {
    let Some(audience) = Audience::of(config) else { return Ok(Router::new()) };
    let is_local = matches!(audience, Audience::ThisMachine);
    let ancestors = embedding::ancestors(config)?;
    let embed_files = if ancestors.is_some() { assets::EMBED_FILES } else { &[] };
    let mut routes = chat::routes(service, config, audience, ancestors);
    routes = routes.merge(assets::files(assets::CHAT_FILES)).merge(assets::files(embed_files));
    if config.dev {
        routes = routes.merge(dev::routes(service, config)?);
    }
    Ok(if is_local { routes.route_layer(from_fn(admit_local)) } else { routes })
}

async fn admit_local(request: Request, next: Next) -> Result<Response, Problem> {
    require_local(request.headers())?;
    Ok(next.run(request).await)
}
