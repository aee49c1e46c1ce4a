//! One HTTP exchange: to a host that the guard allows, with no proxy, no redirect, and an answer of bounded size.

use std::sync::OnceLock;
use std::time::Duration;

use axum::http;
use chrono::{DateTime, Utc};
use http_body_util::Limited;
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Body, Method, RequestBuilder, Response, StatusCode};
use url::Url;

use super::error::{MAX_ANSWER_BYTES, SendError};
use super::guard::HostGuard;

/// Many servers close a connection after five idle seconds. Dropping it sooner keeps a call from racing with that.
const IDLE_CONNECTION: Duration = Duration::from_secs(4);

pub(super) struct GuardedClient {
    guard: HostGuard,
    /// Built on first use, so that a flow which makes no call needs no root certificates.
    http: OnceLock<Option<reqwest::Client>>,
}

impl GuardedClient {
    pub(super) fn new(guard: HostGuard) -> Self {
        Self { guard, http: OnceLock::new() }
    }

    pub(super) fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, SendError> {
        let url = Url::parse(url).map_err(|_| SendError::Unsendable)?;
        self.guard.check_url(&url)?;
        let http = self.http.get_or_init(|| self.build()).as_ref().ok_or(SendError::NoRoots)?;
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

/// A 2xx answer, decompressed and decoded.
pub(super) struct Fetched {
    pub(super) status: StatusCode,
    /// Its `Content-Type` says that it is JSON.
    pub(super) is_json: bool,
    pub(super) text: String,
}

pub(super) async fn fetch(request: RequestBuilder) -> Result<Fetched, SendError> {
    let response = request.send().await?;
    let status = response.status();
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    if !status.is_success() {
        return Err(SendError::Status { status, retry_after: header(RETRY_AFTER).and_then(parse_retry_after) });
    }
    // reqwest removes this header when it decompresses, so a compression that is still named has not been undone.
    let encoding = header(CONTENT_ENCODING).unwrap_or_default().to_lowercase();
    if ["br", "compress", "deflate", "gzip", "zstd"].iter().any(|compression| encoding.contains(compression)) {
        return Err(SendError::Unreadable { status, problem: "is compressed with other than plain gzip or deflate" });
    }
    let media_type = header(CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or_default();
    let is_json = media_type.trim().to_lowercase().ends_with("json");
    let bounded = http::Response::from(response).map(|body| Body::wrap(Limited::new(body, MAX_ANSWER_BYTES)));
    let text = Response::from(bounded).text().await.map_err(|error| SendError::in_body(status, error))?;
    Ok(Fetched { status, is_json, text })
}

/// The header holds either seconds or a date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    let until_date = || DateTime::parse_from_rfc2822(value).ok()?.signed_duration_since(Utc::now()).to_std().ok();
    value.parse().map(Duration::from_secs).ok().or_else(until_date)
}

pub(super) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, SendError>>,
) -> Result<T, SendError> {
    tokio::time::timeout(limit, work).await.unwrap_or(Err(SendError::Timeout))
}
