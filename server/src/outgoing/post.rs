//! Posts JSON to one URL of the operator's, behind the address guard.

use std::time::Duration;

use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use url::Url;

use super::OutgoingConfig;
use super::client::{GuardedClient, fetch, within};
use super::error::SendError;
use super::guard::HostGuard;
use crate::error::Error;

pub(crate) struct Poster {
    client: GuardedClient,
    url: String,
}

/// A post that got no 2xx answer.
pub(crate) struct NotAccepted {
    /// It holds no URL, header or body.
    pub(crate) cause: String,
    pub(crate) retry_after: Option<Duration>,
}

impl Poster {
    /// `flag` gave the URL. Only a host that `config` allows by name may be sent plain HTTP.
    pub(crate) fn new(flag: &str, url: &str, config: &OutgoingConfig) -> Result<Self, Error> {
        let guard = HostGuard::allowing(&config.allowed_hosts)?;
        let is_private = |url: &Url| match url.scheme() {
            "http" => url.host_str().is_some_and(|host| guard.allows(host)),
            scheme => scheme == "https",
        };
        let expected = format!("{flag} must be an https URL, or an http one whose host is named with --allow-host");
        let url = Url::parse(url.trim()).ok().filter(is_private).ok_or(Error::Setup(expected))?;
        guard.check_url(&url).map_err(|error| Error::Setup(format!("{flag}: {error}")))?;
        Ok(Self { client: GuardedClient::new(guard), url: url.into() })
    }

    pub(crate) async fn post(
        &self,
        headers: &[(&str, String)],
        json: &str,
        limit: Duration,
    ) -> Result<(), NotAccepted> {
        let exchange = async {
            let request = self.client.request(Method::POST, &self.url)?.header(CONTENT_TYPE, "application/json");
            let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
            fetch(request.body(json.to_owned())).await
        };
        match within(limit, exchange).await {
            // These two follow a 2xx status, and nothing needs the body.
            Ok(_) | Err(SendError::TooLarge(_) | SendError::Unreadable { .. }) => Ok(()),
            Err(error) => {
                let retry_after = if let SendError::Status { retry_after, .. } = error { retry_after } else { None };
                Err(NotAccepted { cause: error.to_string(), retry_after })
            }
        }
    }
}
