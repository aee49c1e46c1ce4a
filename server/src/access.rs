//! Where a store is, and the keys that open it.

use crate::error::Error;
use crate::store::{Keys, StoreError, is_path};

/// What a command needs to open a server's store. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct StoreAccess {
    /// A SQLite file, or a `postgres://` URL.
    pub location: String,
    /// As [`Config::encryption_keys`](crate::Config::encryption_keys).
    pub encryption_keys: Option<String>,
}

impl StoreAccess {
    pub(crate) fn keys(&self) -> Result<Keys, Error> {
        let rule = "GATHERFLOW_ENCRYPTION_KEY must be 64 hexadecimal digits; `openssl rand -hex 32` makes one";
        let keys = self.encryption_keys.as_deref().map_or(Some(Keys::default()), Keys::parse);
        keys.ok_or_else(|| Error::Setup(rule.to_owned()))
    }

    /// A URL may hold a password, so only a file is named.
    pub(crate) fn unusable(&self, error: &StoreError) -> Error {
        let name = if is_path(&self.location) { &self.location } else { "the store" };
        Error::Setup(format!("cannot open {name}: {error}"))
    }
}
