//! Why a request failed. No message holds a URL, a header or a body: any of them may hold a secret.

use std::error::Error;
use std::time::Duration;

use gatherflow_engine::ToolError;
use http_body_util::LengthLimitError;
use reqwest::StatusCode;

/// Counted after decompression.
pub(super) const MAX_ANSWER_BYTES: usize = 1024 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SendError {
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
    #[error("the answer was HTTP {status}")]
    Status { status: StatusCode, retry_after: Option<Duration> },
    #[error("the answer is over {MAX_ANSWER_BYTES} bytes")]
    TooLarge(StatusCode),
    #[error("the answer {problem}")]
    Unreadable { status: StatusCode, problem: &'static str },
    #[error("the OAuth token endpoint answered HTTP {0}, with no usable token")]
    NoToken(StatusCode),
    #[error("the answer is not a chat completion that holds a JSON object")]
    NoCompletion,
    #[error("the answer does not hold one embedding for each text, all of one length")]
    NoEmbeddings,
}

impl SendError {
    /// For a failure to read the body of an answer that had this `status`.
    pub(super) fn in_body(status: StatusCode, error: reqwest::Error) -> Self {
        if causes(&error).any(|cause| cause.is::<LengthLimitError>()) { Self::TooLarge(status) } else { error.into() }
    }

    /// Whether another try could succeed.
    pub(super) fn is_transient(&self) -> bool {
        match self {
            Self::Timeout | Self::Network(_) => true,
            Self::Status { status, .. } => *status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error(),
            _ => false,
        }
    }

    /// The status of the tool's own answer, if one came.
    fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Status { status, .. } | Self::TooLarge(status) | Self::Unreadable { status, .. } => Some(*status),
            _ => None,
        }
    }

    fn subtype(&self) -> &'static str {
        match self {
            Self::Timeout => "tool_timeout",
            Self::Network(_) | Self::HostRefused | Self::NoRoots => "network_error",
            Self::Unsendable => "invalid_arguments",
            Self::Status { status: StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, .. } | Self::NoToken(_) => {
                "auth_failure"
            }
            Self::Status { status: StatusCode::TOO_MANY_REQUESTS, .. } => "rate_limit",
            Self::Status { .. }
            | Self::TooLarge(_)
            | Self::Unreadable { .. }
            | Self::NoCompletion
            | Self::NoEmbeddings => "http_error",
        }
    }
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(error.source(), |&cause| cause.source())
}

impl From<reqwest::Error> for SendError {
    fn from(error: reqwest::Error) -> Self {
        match causes(&error).find_map(|cause| cause.downcast_ref::<Self>()) {
            Some(ours) => ours.clone(),
            None if error.is_builder() => Self::Unsendable,
            None if error.is_connect() => Self::Network("cannot connect to the host, or cannot trust its certificate"),
            None => Self::Network("the answer was cut off or damaged on its way"),
        }
    }
}

impl From<SendError> for ToolError {
    fn from(cause: SendError) -> Self {
        let mut error = Self::default();
        error.kind = Some("tool_error".to_owned());
        error.subtype = Some(cause.subtype().to_owned());
        error.message = Some(cause.to_string());
        error.status = cause.status().map(u16::from);
        error
    }
}
