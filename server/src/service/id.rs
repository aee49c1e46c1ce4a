//! Names for sessions and for repeated requests.

use std::fmt;

use sha2::{Digest, Sha256};

use super::clock::unix_ms;
use super::error::ServiceError;
use crate::store::CHAT_PREFIX;

const MAX_ID_LENGTH: usize = 128;
const MAX_KEY_LENGTH: usize = 255;

/// A session's name. It is all that a client of the API needs to read the session, so `Debug` shows just its end.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SessionId(String);

impl SessionId {
    /// The time, then 128 random bits. Sessions that are busy together then lie together in the database's indices.
    pub(crate) fn random() -> Result<Self, ServiceError> {
        let mut bits = [0; 16];
        getrandom::fill(&mut bits).map_err(|error| ServiceError::Broken(format!("no random numbers: {error}")))?;
        Ok(Self(format!("{:012x}{}", unix_ms(), hex::encode(bits))))
    }

    /// Takes up to 128 letters, digits and `-_.:`. No session has any other name.
    pub(crate) fn parse(text: &str) -> Result<Self, ServiceError> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte);
        let is_id = (1..=MAX_ID_LENGTH).contains(&text.len()) && text.bytes().all(is_allowed);
        is_id.then(|| Self(text.to_owned())).ok_or(ServiceError::UnknownSession)
    }

    /// The session of the chat whose page holds `ticket`. It is a digest under a prefix of its own. So no ticket names a
    /// session of the API or a phone call, and whoever sees a session's id, as a tool does, cannot join the chat.
    pub(crate) fn of_chat(ticket: &str) -> Self {
        Self(format!("{CHAT_PREFIX}{}", hex::encode(Sha256::digest(ticket))))
    }

    /// The session that a start with this key and body begins.
    pub(crate) fn of_start(key: &IdempotencyKey, body: &[u8]) -> Self {
        Self(hex::encode(Sha256::new_with_prefix(key.as_str()).chain_update(body).finalize()))
    }

    /// When [`SessionId::random`] made it, if that did.
    pub(super) fn made_at(&self) -> Option<i64> {
        i64::from_str_radix(self.0.get(..12).filter(|_| self.0.len() == 12 + 32)?, 16).ok()
    }

    pub(super) fn is_chat(&self) -> bool {
        self.0.starts_with(CHAT_PREFIX)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "...{}", self.0.get(self.0.len().saturating_sub(8)..).unwrap_or_default())
    }
}

/// Says that two requests to one session are the same request. Only a digest of the client's text is kept.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct IdempotencyKey(String);

impl IdempotencyKey {
    pub(crate) fn new(text: &[u8]) -> Result<Self, ServiceError> {
        if !(1..=MAX_KEY_LENGTH).contains(&text.len()) {
            return Err(ServiceError::invalid(format!("`Idempotency-Key` must have 1 to {MAX_KEY_LENGTH} characters")));
        }
        Ok(Self::digest(text))
    }

    /// For a key that the server makes itself.
    pub(crate) fn digest(text: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(text).into_iter().take(16).collect::<Vec<_>>()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}
