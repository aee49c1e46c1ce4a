//! The calls that leave the process: HTTP tools, lookup tables, the model and webhooks.
//!
//! `tools`, `model` and `embeddings` are [`ToolRunner`]s. They send through `client`, which asks `guard` where it may connect.

mod blocking;
mod client;
mod completion;
mod embedded;
mod embeddings;
mod endpoint;
mod error;
mod guard;
mod model;
mod oauth;
mod post;
mod prompt;
mod result;
mod retry_after;
#[cfg(test)]
mod tests;
mod tools;

use std::time::Duration;

pub use blocking::ToolCaller;
use embeddings::EmbeddingClient;
use guard::HostGuard;
use model::ModelClient;
pub(crate) use post::Poster;
use tools::HttpTools;

use crate::error::Error;
use crate::service::ToolRunner;

/// Which calls are made, and where they may go. Begin from `OutgoingConfig::default()`.
#[derive(Clone)]
#[non_exhaustive]
pub struct OutgoingConfig {
    /// Whether HTTP tools and lookup tables are called. By default they are.
    pub call_tools: bool,
    /// Names and IP addresses that tools may reach even though they are not on the public internet.
    pub allowed_hosts: Vec<String>,
    /// The model that helps to read replies, if there is one.
    pub model: Option<ModelConfig>,
    /// The sentence-embedding model that routes doubtful requests, if there is one.
    pub embedding_model: Option<ModelConfig>,
}

impl Default for OutgoingConfig {
    fn default() -> Self {
        Self { call_tools: true, allowed_hosts: Vec::new(), model: None, embedding_model: None }
    }
}

/// An OpenAI-compatible endpoint. Begin from [`ModelConfig::new`]. It holds a secret, so it has no `Debug`.
#[derive(Clone)]
#[non_exhaustive]
pub struct ModelConfig {
    /// What comes before `/chat/completions` or `/embeddings`.
    pub url: String,
    /// The model's name there.
    pub name: String,
    /// Sent as a bearer token.
    pub key: Option<String>,
    /// How long each request may take.
    pub timeout: Duration,
}

impl ModelConfig {
    /// With no key, and 5 seconds for each request.
    pub fn new(url: impl Into<String>, name: impl Into<String>) -> Self {
        Self { url: url.into(), name: name.into(), key: None, timeout: Duration::from_secs(5) }
    }
}

pub(crate) fn runners(config: &OutgoingConfig) -> Result<Vec<Box<dyn ToolRunner>>, Error> {
    let guard = HostGuard::allowing(&config.allowed_hosts)?;
    let mut runners: Vec<Box<dyn ToolRunner>> = Vec::new();
    if config.call_tools {
        runners.push(Box::new(HttpTools::new(guard, |name| std::env::var(name).ok())));
    }
    if let Some(model) = &config.embedding_model {
        runners.push(Box::new(EmbeddingClient::new(model)?));
    }
    if let Some(model) = &config.model {
        runners.push(Box::new(ModelClient::new(model)?));
    }
    Ok(runners)
}
