//! Phone calls. A carrier hears and speaks: it posts one webhook a turn, and the reply says what to say and how to listen.
//!
//! A [`Carrier`] checks, reads and writes one vendor's formats. What happens in between is the same for all, in [`call`].

mod call;
mod carrier;
mod config;
mod hook;
mod jambonz;
mod reply;
mod speech;
#[cfg(test)]
mod tests;
mod twilio;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Router};
use gatherflow_engine::Refusal;
use tokio::time::timeout;

use call::Call;
use carrier::{Carrier, Heard, Signed, Webhook};
use config::Line;
pub use config::PhoneConfig;
use hook::Hook;
use reply::Reply;

use crate::error::Error;
use crate::http::{Body, Peer, Problem, RateLimit};
use crate::service::{Service, SessionId};

/// A webhook is answered within 5 s, whatever the store does.
const DEADLINE: Duration = Duration::from_millis(4800);
/// Anyone can send a bad signature, so only this many a minute from one address are logged.
const LOGGED_REFUSALS: NonZeroU32 = NonZeroU32::new(5).unwrap();

/// What one carrier's routes share.
struct Trunk {
    service: Arc<Service>,
    carrier: Box<dyn Carrier>,
    line: Line,
    refusals: RateLimit,
}

/// Refuses settings that [`routes`] would refuse.
pub(crate) fn check(config: &PhoneConfig) -> Result<(), Error> {
    config.carriers().map(drop)
}

/// The routes of each carrier that has a secret.
pub(crate) fn routes(service: &Arc<Service>, config: &PhoneConfig) -> Result<Router, Error> {
    let mut router = Router::new();
    for (carrier, line) in config.carriers()? {
        let name = carrier.name();
        tracing::info!(carrier = name, webhook = line.voice_url(name), "taking calls");
        let refusals = RateLimit::new(LOGGED_REFUSALS, Duration::from_secs(60));
        let trunk = Arc::new(Trunk { service: Arc::clone(service), carrier, line, refusals });
        router = router
            .route(&format!("/{name}/voice"), post(voice).with_state(Arc::clone(&trunk)))
            .route(&format!("/{name}/status"), post(status).with_state(trunk));
    }
    Ok(router)
}

async fn voice(
    State(trunk): State<Arc<Trunk>>,
    Extension(peer): Extension<Peer>,
    uri: Uri,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let webhook = trunk.admit(peer, &uri, &headers, &body)?;
    // In a task of its own, so that a carrier which stops waiting does not leave a turn half taken.
    let answering = tokio::spawn(Arc::clone(&trunk).answer(webhook, Hook::parse(uri.query().unwrap_or_default())));
    let reply = match timeout(DEADLINE, answering).await {
        Ok(Ok(reply)) => reply,
        Ok(Err(_)) => trunk.fault("the server failed while working on it"),
        Err(_) => trunk.fault("the turn was not ready in time"),
    };
    let headers = [(header::CONTENT_TYPE, trunk.carrier.content_type()), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, reply).into_response())
}

async fn status(
    State(trunk): State<Arc<Trunk>>,
    Extension(peer): Extension<Peer>,
    uri: Uri,
    headers: HeaderMap,
    body: Body,
) -> Result<StatusCode, Problem> {
    let webhook = trunk.admit(peer, &uri, &headers, &body)?;
    let webhook = webhook.ok_or_else(|| Refusal::new("invalid_input", "the body names no call"))?;
    if let (Heard::Hangup, Some(call)) = (&webhook.heard, trunk.call(&webhook)) {
        call.hang_up().await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

impl Trunk {
    /// Nothing is read before the signature holds. None if the body then names no call.
    fn admit(&self, peer: Peer, uri: &Uri, headers: &HeaderMap, body: &Body) -> Result<Option<Webhook>, Problem> {
        let target = uri.path_and_query().map_or("", |target| target.as_str());
        if self.carrier.has_signed(&Signed { line: &self.line, target, headers, body: &body.0 }) {
            return Ok(self.carrier.read(&body.0));
        }
        let detail = "the signature is missing, wrong or too old; check the secret, --public-url and the clock";
        if self.refusals.check(peer.0).is_ok() {
            tracing::warn!(carrier = self.carrier.name(), "refused a webhook: {detail}");
        }
        Err(Problem::new(StatusCode::FORBIDDEN, "bad_signature", detail))
    }

    fn call(&self, webhook: &Webhook) -> Option<Call<'_>> {
        let id = SessionId::parse(&format!("{}:{}", self.carrier.name(), webhook.call)).ok()?;
        Some(Call { trunk: self, id })
    }

    async fn answer(self: Arc<Self>, webhook: Option<Webhook>, hook: Option<Hook>) -> String {
        let Some(((call, webhook), hook)) = webhook.and_then(|it| Some((self.call(&it)?, it))).zip(hook) else {
            tracing::warn!(carrier = self.carrier.name(), "hanging up: a webhook names no call, or no turn");
            return self.write(&Reply::hang_up());
        };
        call.answer(&hook, webhook).await.unwrap_or_else(|error| self.fault(&error.to_string()))
    }

    fn write(&self, reply: &Reply) -> String {
        self.carrier.write(reply).unwrap_or_else(|| self.fault("the turn says more than the carrier takes at once"))
    }

    /// An error status would have the carrier retry, or play its own message.
    fn fault(&self, cause: &str) -> String {
        tracing::error!(carrier = self.carrier.name(), cause, "hanging up with an apology");
        self.carrier.write(&Reply::fault()).unwrap_or_default()
    }
}
