//! Twilio ConversationRelay: Twilio hears and speaks, and a WebSocket carries the text.
//!
//! The socket stands where a carrier's `<Gather>` would. It follows the same replies from the same [`PhoneCall`], and does
//! for itself what that verb does: it collects keys, times silences and keeps track of what was heard. Whatever needs
//! TwiML, such as a transfer, ends the socket and goes through the `action` of its `<Connect>`.
//!
//! [`PhoneCall`]: super::call::PhoneCall

mod connect;
mod line;
mod messages;
mod playback;
mod question;
mod socket;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use axum::Router;
use axum::response::Response;
use axum::routing::{get, post};
use url::form_urlencoded;

use super::carrier::{CallEvent, Webhook};
use super::query::WebhookQuery;
use super::reply::{AfterSpeech, PhoneReply};
use super::{Admitted, CarrierEndpoint};
use connect::Ticket;
use messages::SocketEnding;

const ROUTE: &str = "relay";
/// After this many sockets in a row have failed at one turn, the call goes on by webhooks.
const MAX_DROPS: u32 = 2;

pub(super) fn routes(endpoint: &Arc<CarrierEndpoint>) -> Router {
    let path = format!("/{}/{ROUTE}", endpoint.carrier.name());
    Router::new()
        .route(&path, post(take_webhook))
        .route(&format!("{path}/{{ticket}}"), get(socket::open))
        .with_state(Arc::clone(endpoint))
}

/// A new call, the end of a socket, or the end of a transfer.
async fn take_webhook(Admitted { endpoint, webhook, query: text, body }: Admitted) -> Response {
    let twiml = match webhook.zip(WebhookQuery::parse(&text)) {
        // Only the `action` of a `<Connect>` counts drops.
        Some((webhook, query)) => match field(text.as_bytes(), "drops").and_then(|count| count.parse().ok()) {
            Some(drops) => after_socket(&endpoint, webhook, query, drops, &body.0).await,
            None => answer(&endpoint, webhook, query, 0).await,
        },
        None => endpoint.write(&PhoneReply::hang_up(), &WebhookQuery::default()),
    };
    endpoint.respond(twiml)
}

/// `query` and `drops` are as they were when the socket was opened.
async fn after_socket(
    endpoint: &Arc<CarrierEndpoint>,
    mut webhook: Webhook,
    query: WebhookQuery,
    drops: u32,
    form: &[u8],
) -> String {
    let ending = field(form, "HandoffData").and_then(|data| serde_json::from_str(&data).ok());
    if ending == Some(SocketEnding::HangUp) || field(form, "SessionStatus").is_some_and(|status| status == "completed")
    {
        webhook.event = CallEvent::hangup(None);
    }
    if matches!(webhook.event, CallEvent::Hangup { .. }) {
        return answer(endpoint, webhook, query, 0).await;
    }
    if let Some(SocketEnding::Transfer { resume }) = &ending {
        // The socket has spoken all of that turn.
        let query = WebhookQuery { wait: true, said: usize::MAX, ..WebhookQuery::parse(resume).unwrap_or_default() };
        return answer(endpoint, webhook, query, 0).await;
    }
    let latest = async { endpoint.service.latest(&endpoint.call(&webhook, &query)?.id).await.ok() };
    let latest = tokio::time::timeout(super::DEADLINE, latest).await.ok().flatten();
    let turn = latest.map_or(query.turn, |latest| latest.revision);
    let drops = match ending {
        Some(_) => 0,
        None => {
            let code = field(form, "ErrorCode").and_then(|code| code.parse::<u32>().ok());
            tracing::warn!(code, "a ConversationRelay socket failed during its call");
            if turn == query.turn { drops.saturating_add(1) } else { 1 }
        }
    };
    let query = WebhookQuery { wait: true, ..query.at(turn) };
    if drops >= MAX_DROPS {
        tracing::error!("ConversationRelay keeps failing, so the call goes on by webhooks");
        return endpoint.answer_in_time(webhook, query).await;
    }
    answer(endpoint, webhook, query, drops).await
}

/// TwiML that opens a socket if the conversation goes on. The socket then asks for the same reply again, and speaks it.
async fn answer(endpoint: &Arc<CarrierEndpoint>, webhook: Webhook, mut query: WebhookQuery, drops: u32) -> String {
    let (call, was_dialled) = (webhook.call.clone(), matches!(webhook.event, CallEvent::Dialled(_)));
    let reply = endpoint.reply_in_time(webhook, query.clone()).await;
    let (AfterSpeech::Gather { url, .. } | AfterSpeech::Wait { url }) = &reply.then else {
        return write(endpoint, reply, &query);
    };
    let next = WebhookQuery::in_url(url);
    let action = format!("{}?{}&drops={drops}", own_url(endpoint), next.at(next.turn).into_text());
    query.unanswered = query.unanswered.saturating_add(was_dialled.into());
    let ticket = Ticket::new(call, query, &reply);
    let socket = endpoint.settings.for_sockets().route_url(endpoint.carrier.name(), ROUTE);
    connect::document(&action, &socket, &ticket, &reply)
}

/// The end of a transfer comes back here, so that a flow which goes on after it has a socket again.
fn write(endpoint: &CarrierEndpoint, mut reply: PhoneReply, query: &WebhookQuery) -> String {
    if let AfterSpeech::Dial { url, .. } = &mut reply.then {
        *url = format!("{}?{}", own_url(endpoint), WebhookQuery::in_url(url).into_text());
    }
    endpoint.write(&reply, query)
}

fn own_url(endpoint: &CarrierEndpoint) -> String {
    endpoint.settings.route_url(endpoint.carrier.name(), ROUTE)
}

fn field(form: &[u8], name: &str) -> Option<String> {
    form_urlencoded::parse(form).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
