//! Phone calls. A carrier hears and speaks: it posts one webhook a turn, and the reply says what to say and how to listen.
//!
//! A [`Carrier`] checks, reads and writes one vendor's formats. What happens in between is the same for all, in [`call`].

mod call;
mod carrier;
mod config;
mod jambonz;
mod query;
mod relay;
mod reply;
mod settings;
mod speech;
#[cfg(test)]
mod tests;
mod twilio;
mod voice;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, RequestExt, Router};
use gatherflow_engine::{Notice, Refusal};
use tokio::time::timeout;

use call::PhoneCall;
use carrier::{CallEvent, Carrier, SignedRequest, Webhook};
pub use config::PhoneConfig;
use query::WebhookQuery;
use reply::{DEFAULT_LOCALE, PhoneReply};
use settings::PhoneSettings;

use crate::error::Error;
use crate::http::{Body, Peer, Problem, RateLimit};
use crate::service::{Service, ServiceError, SessionId, failed_task};

/// A webhook is answered within 5 s, whatever the store does.
const DEADLINE: Duration = Duration::from_millis(4800);
/// Anyone can send a bad signature, so only this many a minute from one address are logged.
const LOGGED_REFUSALS: NonZeroU32 = NonZeroU32::new(5).unwrap();

/// What one carrier's routes share.
struct CarrierEndpoint {
    service: Arc<Service>,
    carrier: Box<dyn Carrier>,
    settings: PhoneSettings,
    refusals: RateLimit,
}

/// A request whose signature holds.
struct Admitted {
    endpoint: Arc<CarrierEndpoint>,
    /// None if the body names no call.
    webhook: Option<Webhook>,
    query: String,
    body: Body,
}

impl FromRequest<Arc<CarrierEndpoint>> for Admitted {
    type Rejection = Response;

    async fn from_request(mut request: Request, endpoint: &Arc<CarrierEndpoint>) -> Result<Self, Response> {
        let Extension(peer) = request.extract_parts::<Extension<Peer>>().await.map_err(IntoResponse::into_response)?;
        let (uri, headers) = (request.uri().clone(), std::mem::take(request.headers_mut()));
        let body = Body::from_request(request, endpoint).await.map_err(IntoResponse::into_response)?;
        let target = uri.path_and_query().map_or("", |target| target.as_str());
        let signed = SignedRequest { settings: &endpoint.settings, target, headers: &headers, body: &body.0 };
        if !endpoint.carrier.has_signed(&signed) {
            return Err(endpoint.bad_signature(peer).into_response());
        }
        let (webhook, query) = (endpoint.carrier.read(&body.0), uri.query().unwrap_or_default().to_owned());
        Ok(Self { endpoint: Arc::clone(endpoint), webhook, query, body })
    }
}

/// Refuses settings that [`routes`] would refuse.
pub(crate) fn check(config: &PhoneConfig) -> Result<(), Error> {
    config.carriers().map(drop)
}

/// The routes of each carrier that has a secret.
pub(crate) fn routes(service: &Arc<Service>, config: &PhoneConfig) -> Result<Router, Error> {
    let mut router = Router::new();
    for (carrier, settings) in config.carriers()? {
        let name = carrier.name();
        tracing::info!(carrier = name, webhook = settings.voice_url(name), "taking calls");
        let refusals = RateLimit::new(LOGGED_REFUSALS, Duration::from_secs(60));
        let endpoint = Arc::new(CarrierEndpoint { service: Arc::clone(service), carrier, settings, refusals });
        if name == twilio::NAME {
            router = router.merge(relay::routes(&endpoint));
        }
        router = router
            .route(&format!("/{name}/voice"), post(take_turn).with_state(Arc::clone(&endpoint)))
            .route(&format!("/{name}/whisper"), post(take_whisper).with_state(Arc::clone(&endpoint)))
            .route(&format!("/{name}/status"), post(take_status).with_state(endpoint));
    }
    Ok(router)
}

async fn take_turn(Admitted { endpoint, webhook, query, .. }: Admitted) -> Response {
    let reply = match webhook.zip(WebhookQuery::parse(&query)) {
        Some((webhook, query)) => endpoint.answer_in_time(webhook, query).await,
        None => {
            tracing::warn!(carrier = endpoint.carrier.name(), "hanging up: a webhook names no call, or no turn");
            endpoint.carrier.write(&PhoneReply::hang_up()).unwrap_or_default()
        }
    };
    endpoint.respond(reply)
}

/// An error or a hang-up would drop whoever has answered, so after any fault they are connected with nothing said.
async fn take_whisper(Admitted { endpoint, webhook: leg, query, body }: Admitted) -> Response {
    let whisper = async {
        let leg = leg?;
        let webhook = Webhook { call: endpoint.carrier.parent_call(&body.0).unwrap_or(leg.call), ..leg };
        let query = WebhookQuery::parse(&query)?;
        let whisper = endpoint.call(&webhook, &query)?.whisper().await;
        whisper.inspect_err(|error| tracing::error!(%error, "connecting a transfer with no whisper")).ok()
    };
    let reply = timeout(DEADLINE, whisper).await.ok().flatten().unwrap_or_else(PhoneReply::no_whisper);
    endpoint.respond(endpoint.carrier.write(&reply).unwrap_or_default())
}

async fn take_status(Admitted { endpoint, webhook, .. }: Admitted) -> Result<StatusCode, Problem> {
    let webhook = webhook.ok_or_else(|| Refusal::new("invalid_input", "the body names no call"))?;
    if let (CallEvent::Hangup { .. }, Some(call)) = (&webhook.event, endpoint.call(&webhook, &WebhookQuery::default()))
    {
        call.hang_up().await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

impl CarrierEndpoint {
    fn respond(&self, body: String) -> Response {
        ([(header::CONTENT_TYPE, self.carrier.content_type()), (header::CACHE_CONTROL, "no-store")], body)
            .into_response()
    }

    fn bad_signature(&self, peer: Peer) -> Problem {
        let detail = "the signature is missing, wrong, too old or used; check the secret, --public-url and the clock";
        if self.refusals.check(peer.0).is_ok() {
            tracing::warn!(carrier = self.carrier.name(), "refused a webhook: {detail}");
        }
        Problem::new(StatusCode::FORBIDDEN, "bad_signature", detail)
    }

    /// None if the carrier's id for the call cannot be part of a session's.
    fn call<'a>(&'a self, webhook: &'a Webhook, query: &'a WebhookQuery) -> Option<PhoneCall<'a>> {
        let carrier = self.carrier.name();
        let id = SessionId::parse(&format!("{carrier}:{}", webhook.call)).ok()?;
        Some(PhoneCall { service: &self.service, settings: &self.settings, carrier, id, query, webhook })
    }

    /// The body of the reply.
    async fn answer_in_time(self: &Arc<Self>, mut webhook: Webhook, mut query: WebhookQuery) -> String {
        query.defaults = webhook.defaults.take().unwrap_or(query.defaults);
        let reply = self.reply_in_time(webhook, query.clone()).await;
        self.write(&reply, &query)
    }

    /// A fault gets an apology: an error status would have the carrier retry, or play its own.
    async fn reply_in_time(self: &Arc<Self>, webhook: Webhook, query: WebhookQuery) -> PhoneReply {
        // In a task of its own, so that a carrier which stops waiting does not leave a turn half taken.
        let answering = tokio::spawn(Arc::clone(self).answer(webhook, query.clone()));
        let cause = match timeout(DEADLINE, answering).await {
            Ok(Ok(Ok(reply))) => return reply,
            Ok(Ok(Err(error))) => error.to_string(),
            Ok(Err(failure)) => failed_task(failure).to_string(),
            Err(_) => "the turn was not ready in time".to_owned(),
        };
        self.apology(&cause, &query)
    }

    fn write(&self, reply: &PhoneReply, query: &WebhookQuery) -> String {
        let apology = || self.carrier.write(&self.apology("the turn says more than the carrier takes at once", query));
        self.carrier.write(reply).or_else(apology).unwrap_or_default()
    }

    fn apology(&self, cause: &str, query: &WebhookQuery) -> PhoneReply {
        tracing::error!(carrier = self.carrier.name(), cause, "hanging up with an apology");
        // The session may be what cannot be read, so only the URL can tell the language.
        PhoneReply::apology(Vec::new(), Notice::CallFailed, query.locale.as_deref().unwrap_or(DEFAULT_LOCALE), query)
    }

    async fn answer(self: Arc<Self>, webhook: Webhook, query: WebhookQuery) -> Result<PhoneReply, ServiceError> {
        match self.call(&webhook, &query) {
            Some(call) => call.answer().await,
            None => Ok(PhoneReply::hang_up()),
        }
    }
}
