//! One route of an OpenAI-compatible endpoint.

use std::time::Duration;

use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value as Json;
use url::Url;

use super::ModelConfig;
use super::client::{GuardedClient, fetch};
use super::error::SendError;
use super::guard::HostGuard;
use crate::error::Error;

pub(super) struct ModelEndpoint {
    client: GuardedClient,
    url: Url,
    key: Option<String>,
    pub(super) model: String,
    pub(super) timeout: Duration,
}

impl ModelEndpoint {
    /// `option` is how the operator gave the URL.
    pub(super) fn new(config: &ModelConfig, route: &str, option: &str) -> Result<Self, Error> {
        let url = Url::parse(&config.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            Error::Setup(format!("{option} must be an http or https URL, such as http://localhost:8081/v1"))
        })?;
        url.set_path(&format!("{}{route}", url.path().trim_end_matches('/').trim_end_matches(route)));
        // The operator chose this host, so it may be private. Tools have their own guard, and still cannot reach it.
        let client = GuardedClient::new(HostGuard::allowing(url.host_str().as_slice())?);
        let key = config.key.as_deref().map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned);
        Ok(Self { client, url, key, model: config.name.clone(), timeout: config.timeout })
    }

    pub(super) async fn post(&self, body: &Json) -> Result<String, SendError> {
        let mut request = self.client.request(Method::POST, self.url.as_str())?;
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        Ok(fetch(request.header(CONTENT_TYPE, "application/json").body(body.to_string())).await?.text)
    }
}
