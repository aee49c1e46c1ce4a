//! Access tokens from the OAuth 2.0 client-credentials grant (RFC 6749, section 4.4).

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gatherflow_engine::ClientCredentials;
use lru::LruCache;
use reqwest::Method;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use serde_json::Value as Json;
use url::form_urlencoded;

use super::client::{GuardedClient, fetch};
use super::error::SendError;

const MAX_TOKENS: NonZeroUsize = NonZeroUsize::new(1000).unwrap();
/// Assumed for a token that does not say how long it lasts.
const USUAL_LIFETIME: Duration = Duration::from_secs(300);
/// A token is not used this close to its expiry, since it might expire before it arrives.
const MARGIN: Duration = Duration::from_secs(30);

pub(super) struct TokenCache(Mutex<LruCache<ClientCredentials, AccessToken>>);

struct AccessToken {
    text: String,
    asked_at: Instant,
    lifetime: Duration,
}

impl TokenCache {
    pub(super) fn new() -> Self {
        Self(Mutex::new(LruCache::new(MAX_TOKENS)))
    }

    /// A token from an earlier call, if it is still good.
    pub(super) fn kept(&self, credentials: &ClientCredentials) -> Option<String> {
        let mut tokens = self.lock();
        let token = tokens.get(credentials)?;
        (token.asked_at.elapsed() + MARGIN < token.lifetime).then(|| token.text.clone())
    }

    pub(super) fn forget(&self, credentials: &ClientCredentials) {
        self.lock().pop(credentials);
    }

    /// Asks for a new token, and keeps it.
    pub(super) async fn renew(
        &self,
        client: &GuardedClient,
        credentials: &ClientCredentials,
    ) -> Result<String, SendError> {
        let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let fields =
            [("grant_type", "client_credentials"), ("scope", &credentials.scope), ("audience", &credentials.audience)];
        let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let request = client
            .request(Method::POST, &credentials.token_url)?
            .basic_auth(encoded(&credentials.client_id), Some(encoded(&credentials.client_secret)))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(ACCEPT, "application/json")
            .body(form);
        let asked_at = Instant::now();
        let grant = fetch(request).await.map_err(|error| match error {
            SendError::Status { status, .. } if !error.is_transient() => SendError::NoToken(status),
            other => other,
        })?;
        let token = read_grant(&grant.text, asked_at).ok_or(SendError::NoToken(grant.status))?;
        let text = token.text.clone();
        self.lock().put(credentials.clone(), token);
        Ok(text)
    }

    fn lock(&self) -> MutexGuard<'_, LruCache<ClientCredentials, AccessToken>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_grant(grant: &str, asked_at: Instant) -> Option<AccessToken> {
    let grant: Json = serde_json::from_str(grant).ok()?;
    let text =
        grant.get("access_token")?.as_str().filter(|text| !text.is_empty() && !text.contains(char::is_control))?;
    // Some providers write the number as a string.
    let seconds = grant.get("expires_in").and_then(|it| it.as_u64().or_else(|| it.as_str()?.parse().ok()));
    let lifetime = seconds.map_or(USUAL_LIFETIME, Duration::from_secs);
    Some(AccessToken { text: text.to_owned(), asked_at, lifetime })
}
