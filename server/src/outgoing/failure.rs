//! Why a call failed. No message holds a URL, a header or a body: any of them may hold a secret.

use gatherflow_engine::ToolError;
use reqwest::StatusCode;

use super::client::MAX_REPLY_BYTES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Failure {
    #[error("no answer came in time")]
    Timeout,
    #[error("{0}")]
    Network(&'static str),
    #[error("the host is not on the public internet: to call it, name it with --allow-host")]
    HostRefused,
    #[error("cannot load the system's root certificates: install them, or set SSL_CERT_FILE")]
    NoRoots,
    #[error("the request has a URL or a header that HTTP does not allow")]
    Unsendable,
    #[error("the answer was HTTP {0}")]
    Status(StatusCode),
    #[error("the answer is over {MAX_REPLY_BYTES} bytes")]
    TooLarge,
    #[error("the OAuth token endpoint answered HTTP {0}, with no usable token")]
    NoToken(StatusCode),
    #[error("the answer is not a chat completion that holds a JSON object")]
    NoCompletion,
}

impl Failure {
    /// Whether another try could end otherwise.
    pub(super) fn may_pass(&self) -> bool {
        match self {
            Self::Timeout | Self::Network(_) => true,
            Self::Status(status) => is_passing(*status),
            _ => false,
        }
    }

    fn subtype(&self) -> &'static str {
        match self {
            Self::Timeout => "tool_timeout",
            Self::Network(_) | Self::HostRefused | Self::NoRoots => "network_error",
            Self::Unsendable => "invalid_arguments",
            Self::Status(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) | Self::NoToken(_) => "auth_failure",
            Self::Status(StatusCode::TOO_MANY_REQUESTS) => "rate_limit",
            Self::Status(_) | Self::TooLarge | Self::NoCompletion => "http_error",
        }
    }
}

pub(super) fn is_passing(status: StatusCode) -> bool {
    status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let mut causes = std::iter::successors(std::error::Error::source(&error), |cause| cause.source());
        match causes.find_map(|cause| cause.downcast_ref::<Self>()) {
            Some(ours) => ours.clone(),
            None if error.is_builder() => Self::Unsendable,
            None if error.is_connect() => Self::Network("cannot connect to the host, or cannot trust its certificate"),
            None => Self::Network("the connection broke before the whole answer came"),
        }
    }
}

impl From<Failure> for ToolError {
    fn from(failure: Failure) -> Self {
        let mut error = Self::default();
        error.kind = Some("tool_error".to_owned());
        error.subtype = Some(failure.subtype().to_owned());
        error.message = Some(failure.to_string());
        error
    }
}
