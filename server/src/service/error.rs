//! Why the service did not take a request.

use gatherflow_engine::Refusal;

use crate::store::StoreError;

/// The session is as it was, except that after `Unavailable` that is not known. No message quotes an input.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ServiceError {
    #[error("no session has this id; it may have expired")]
    UnknownSession,
    #[error("`flow` must be one of: {}", .0.join(", "))]
    UnknownFlow(Vec<String>),
    #[error("a session with this id has already begun")]
    AlreadyStarted,
    #[error("the session is at revision {current}: read it again before sending an input")]
    WrongRevision { current: u32 },
    #[error("other inputs keep reaching this session first: send them one at a time")]
    Contended,
    #[error("the server is making a tool call for this session: wait for its answer, or send `hangup`")]
    ToolRunning,
    #[error("the session has reached its limit of {0} inputs: start another")]
    TooManyInputs(u32),
    #[error("the store holds its limit of {0} sessions: wait for some to expire, or raise --max-sessions")]
    TooManySessions(u64),
    #[error("the server has as many chats as it takes: try again later")]
    TooManyChats,
    #[error("that number fits callers in several countries: write it with its country's code, such as +44")]
    AmbiguousCaller,
    #[error("the session's log no longer replays as the conversation went")]
    Unplayable,
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The cause is for the log.
    #[error("the session store cannot be reached: send the request again, with the same Idempotency-Key")]
    Unavailable(String),
    #[error("the session cannot be used: {0}")]
    Broken(String),
}

impl ServiceError {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Refusal::new("invalid_input", message).into()
    }
}

impl From<StoreError> for ServiceError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unavailable(cause) => Self::Unavailable(cause),
            StoreError::Unreadable(cause) => Self::Broken(cause),
        }
    }
}

// serde's own message may quote a value.
impl From<serde_json::Error> for ServiceError {
    fn from(_: serde_json::Error) -> Self {
        Self::Broken("its stored record is not in a format that this release reads".to_owned())
    }
}
