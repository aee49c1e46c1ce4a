//! jambonz signs a webhook's time and body but not its URL, so a captured one could be sent again at another turn.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;
use sha2::{Digest, Sha256};

const MAX_WEBHOOKS: NonZeroUsize = NonZeroUsize::new(100_000).unwrap();
/// The time is in whole seconds, so a caller who presses 1 twice within one sends the same signature twice.
const TWINS_WITHIN: Duration = Duration::from_secs(3);

type Fingerprint = [u8; 32];

/// For each webhook that was signed: when it first came, and the URL that it last came to.
pub(super) struct SeenWebhooks(Mutex<LruCache<Fingerprint, (Instant, Fingerprint)>>);

impl SeenWebhooks {
    pub(super) fn new() -> Self {
        Self(Mutex::new(LruCache::sparse(MAX_WEBHOOKS)))
    }

    /// Notes a webhook. A retry, which comes to the same `target`, is no replay.
    pub(super) fn is_replay(&self, signed: &[&[u8]], target: &str, now: Instant) -> bool {
        let webhook = signed.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into();
        let target = Sha256::digest(target).into();
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (first, known_target) = seen.get_or_insert_mut(webhook, || (now, target));
        if now.duration_since(*first) < TWINS_WITHIN {
            *known_target = target;
        }
        *known_target != target
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_webhook_is_refused_at_another_turn_unless_it_is_a_twin() {
        let (seen, start) = (SeenWebhooks::new(), Instant::now());
        let is_replay = |body: &str, target, seconds| {
            seen.is_replay(&[body.as_bytes()], target, start + Duration::from_secs(seconds))
        };
        assert!(!is_replay("yes", "?turn=1", 0) && !is_replay("yes", "?turn=2", 1));
        assert!(is_replay("yes", "?turn=3", 9));
        assert!(!is_replay("yes", "?turn=2", 9) && !is_replay("no", "?turn=3", 9));
    }
}
