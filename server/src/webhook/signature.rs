//! The symmetric signature of Standard Webhooks.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

pub(super) struct Signer(Vec<Hmac<Sha256>>);

impl Signer {
    /// None unless each of `secrets`, which have commas between them, is as the standard asks.
    pub(super) fn parse(secrets: &str) -> Option<Self> {
        let keyed = |secret: &str| {
            let secret = secret.trim();
            let key = Zeroizing::new(BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret)).ok()?);
            Hmac::new_from_slice(&key).ok().filter(|_| (24..=64).contains(&key.len()))
        };
        secrets.split(',').map(keyed).collect::<Option<_>>().map(Self)
    }

    /// The headers of one attempt, made at `time` in Unix seconds.
    pub(super) fn headers(&self, id: &str, time: i64, body: &str) -> [(&'static str, String); 3] {
        let sign = |key: &Hmac<Sha256>| {
            let mac = key.clone().chain_update(format!("{id}.{time}.")).chain_update(body);
            format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
        };
        let signatures = self.0.iter().map(sign).collect::<Vec<_>>().join(" ");
        [("webhook-id", id.to_owned()), ("webhook-timestamp", time.to_string()), ("webhook-signature", signatures)]
    }
}
