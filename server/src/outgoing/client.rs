//! One HTTP exchange: to a host that the guard allows, with no proxy, no redirect, and a reply of bounded size.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};
use url::Url;

use super::failure::Failure;
use super::guard::Guard;

pub(super) const MAX_REPLY_BYTES: usize = 1024 * 1024;
/// Under the five seconds after which many servers close an idle connection, so that no call is sent into a closing one.
const IDLE_CONNECTION: Duration = Duration::from_secs(4);

pub(super) struct Client {
    guard: Guard,
    /// Built on first use, so that a flow which makes no call needs no root certificates.
    http: OnceLock<Option<reqwest::Client>>,
}

impl Client {
    pub(super) fn new(guard: Guard) -> Self {
        Self { guard, http: OnceLock::new() }
    }

    pub(super) fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, Failure> {
        let url = Url::parse(url).map_err(|_| Failure::Unsendable)?;
        self.guard.check_url(&url)?;
        let http = self.http.get_or_init(|| self.build()).as_ref().ok_or(Failure::NoRoots)?;
        Ok(http.request(method, url))
    }

    fn build(&self) -> Option<reqwest::Client> {
        reqwest::Client::builder()
            .tls_backend_preconfigured(crate::tls::client_config().ok()?)
            .dns_resolver(self.guard.clone())
            .no_proxy()
            .redirect(Policy::none())
            .pool_idle_timeout(IDLE_CONNECTION)
            .user_agent(concat!("gatherflow/", env!("CARGO_PKG_VERSION")))
            .build()
            .ok()
    }
}

/// The text of a 2xx answer.
pub(super) async fn fetch(request: RequestBuilder) -> Result<String, Failure> {
    let mut response = request.send().await?;
    if !response.status().is_success() {
        return Err(Failure::Status(response.status()));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(Failure::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(String::from_utf8_lossy(&body).trim_start_matches('\u{feff}').to_owned())
}

pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    tokio::time::timeout(limit, work).await.unwrap_or(Err(Failure::Timeout))
}
