//! Posts the outbox's notices. Each is claimed under a lease, so if its server dies, any other sends it again.

use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::signature::Signer;
use crate::error::Error;
use crate::outgoing::{OutgoingConfig, Poster};
use crate::service::Service;
use crate::store::Notice;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than [`TIMEOUT`], so that no notice is on its way from two servers at once.
const LEASE: Duration = Duration::from_secs(15);
/// How many are on their way from one server.
pub(super) const AT_ONCE: usize = 32;
/// How often to look for retries, and for what other servers have left.
const POLL: Duration = Duration::from_millis(500);
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60 * 60);

pub(crate) struct Courier {
    poster: Poster,
    signer: Signer,
}

impl Courier {
    /// None without a URL.
    pub(crate) fn new(config: &super::WebhookConfig, outgoing: &OutgoingConfig) -> Result<Option<Self>, Error> {
        let Some(url) = &config.url else { return Ok(None) };
        let expected = "--webhook-url needs GATHERFLOW_WEBHOOK_SECRET: whsec_ and 24 to 64 bytes in base64, \
                        as `echo whsec_$(openssl rand -base64 32)` prints";
        let signer =
            config.secrets.as_deref().and_then(Signer::parse).ok_or_else(|| Error::Setup(expected.to_owned()))?;
        Ok(Some(Self { poster: Poster::new("--webhook-url", url, outgoing)?, signer }))
    }

    /// Runs until `stop`, and then makes one last round. A slow attempt holds up no other.
    pub(crate) async fn run(self, service: Arc<Service>, stop: CancellationToken) {
        let (courier, outbox, mut attempts) = (Arc::new(self), service.outbox(), JoinSet::new());
        loop {
            let is_last = stop.is_cancelled();
            // Upkeep logs a store that is down.
            for notice in outbox.claim(LEASE, AT_ONCE - attempts.len()).await.unwrap_or_default() {
                attempts.spawn(Arc::clone(&courier).deliver(Arc::clone(&service), notice));
            }
            if is_last {
                break;
            } else if attempts.len() == AT_ONCE {
                attempts.join_next().await;
            } else {
                tokio::select! {
                    () = outbox.added() => {}
                    () = sleep(POLL) => {}
                    () = stop.cancelled() => {}
                }
            }
            while attempts.try_join_next().is_some() {}
        }
        while attempts.join_next().await.is_some() {}
    }

    /// If the store cannot note the result, the lease runs out and the notice is sent again.
    async fn deliver(self: Arc<Self>, service: Arc<Service>, notice: Notice) {
        let headers = self.signer.headers(&notice.id, Utc::now().timestamp(), &notice.body);
        match self.poster.post(&headers, &notice.body, TIMEOUT).await {
            Ok(()) => drop(service.outbox().remove(&notice).await),
            Err(refused) => {
                let wait = wait_after(notice.attempts, refused.retry_after);
                drop(service.outbox().retry(&notice, wait).await);
                let (id, attempt, retry_in_s) = (&notice.id, notice.attempts, wait.as_secs());
                tracing::warn!(id, attempt, retry_in_s, cause = refused.cause, "a webhook was not accepted");
            }
        }
    }
}

/// Doubles with each attempt. Up to a quarter more, at random, keeps notices that failed together from returning together.
pub(super) fn wait_after(attempts: u32, asked_for: Option<Duration>) -> Duration {
    let doubled = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(attempts.saturating_sub(1)));
    let share = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
    doubled.max(asked_for.unwrap_or_default()).min(LONGEST_WAIT).mul_f64(1.0 + share / 4.0)
}
