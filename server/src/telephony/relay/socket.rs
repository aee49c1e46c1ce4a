//! Opens the WebSocket, and carries a [`Line`]'s messages and requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::{BoxFuture, Fuse, FusedFuture};
use futures_util::{FutureExt, SinkExt, StreamExt};
use gatherflow_engine::{Input, Session};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use sha1::{Digest, Sha1};
use tokio::time::{interval_at, sleep_until, timeout};
use tokio_websockets::{CloseCode, Limits, Message, ServerBuilder, WebSocketStream};

use super::connect::Ticket;
use super::line::Line;
use super::messages::Incoming;
use crate::http::{ConnectionSlot, Peer, Problem};
use crate::telephony::CarrierEndpoint;
use crate::telephony::carrier::{CallEvent, SignedRequest, Webhook};
use crate::telephony::query::WebhookQuery;
use crate::telephony::reply::{AfterSpeech, PhoneReply};

const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// For `setup` to come, and for a message to be written.
const PATIENCE: Duration = Duration::from_secs(10);
/// A socket that sends nothing between two pings, not even the pong, is dead.
const PING_PERIOD: Duration = Duration::from_secs(20);
/// For Twilio to close a socket that has been ended.
const CLOSING: Duration = Duration::from_secs(2);
/// RFC 6455, section 1.3.
const HANDSHAKE_GUID: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

type Socket = WebSocketStream<TokioIo<Upgraded>>;
/// Why a socket is given up, for the log.
type Fault = &'static str;

pub(super) async fn open(
    State(endpoint): State<Arc<CarrierEndpoint>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Result<Response, Problem> {
    let (headers, path) = (request.headers(), request.uri().path());
    let settings = endpoint.settings.for_sockets();
    let is_signed =
        |target: &str| endpoint.carrier.has_signed(&SignedRequest { settings: &settings, target, headers, body: &[] });
    if !is_signed(path) && !is_signed(&format!("{path}/")) {
        return Err(endpoint.bad_signature(peer));
    }
    let has =
        |name, value: &str| headers.get(name).is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(value.as_bytes()));
    let is_upgrade = has(header::UPGRADE, "websocket") && has(header::SEC_WEBSOCKET_VERSION, "13");
    let (true, Some(key), Some(ticket), Some(place)) = (
        is_upgrade,
        headers.get(header::SEC_WEBSOCKET_KEY),
        path.rsplit('/').next().and_then(Ticket::parse),
        request.extensions().get::<Arc<ConnectionSlot>>().cloned(),
    ) else {
        let detail = "this is a WebSocket whose URL comes in TwiML; a proxy must pass the upgrade on";
        return Err(Problem::new(StatusCode::BAD_REQUEST, "invalid_input", detail));
    };
    let accept = BASE64_STANDARD.encode(Sha1::new().chain_update(key).chain_update(HANDSHAKE_GUID).finalize());
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(stream) = upgrade.await else { return };
        place.mark_busy();
        let limits = Limits::default().max_payload_len(Some(MAX_MESSAGE_BYTES));
        let mut socket = ServerBuilder::new().limits(limits).serve(TokioIo::new(stream));
        if let Err(cause) = converse(&endpoint, &mut socket, &ticket, &place).await {
            tracing::warn!(cause, "closing a ConversationRelay socket");
            let _ = send(&mut socket, Message::close(Some(CloseCode::POLICY_VIOLATION), cause)).await;
        }
        let _ = timeout(CLOSING, socket.close()).await;
    });
    let headers =
        [(header::CONNECTION, "upgrade"), (header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_ACCEPT, &*accept)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

/// A socket that closes does not end its session. Only the `action` can tell a hang-up from a fault of the network.
async fn converse(
    endpoint: &Arc<CarrierEndpoint>,
    socket: &mut Socket,
    ticket: &Ticket,
    place: &ConnectionSlot,
) -> Result<(), Fault> {
    let first = async {
        loop {
            match receive(socket).await? {
                Some(Incoming::Other) => {}
                message => return Ok::<_, Fault>(message),
            }
        }
    };
    match timeout(PATIENCE, first).await.map_err(|_| "no `setup` came")?? {
        Some(Incoming::Setup { call_sid }) if call_sid == ticket.call => {}
        Some(_) => return Err("the first message is not the `setup` of this URL's call"),
        None => return Ok(()),
    }
    let mut line = Line::new(ticket.languages.clone(), ticket.takes_ssml, Instant::now());
    let query = WebhookQuery::parse(&ticket.query).unwrap_or_default();
    let mut request = ask(endpoint, ticket, CallEvent::Input(Input::NoInput), query);
    let mut pings = interval_at((Instant::now() + PING_PERIOD).into(), PING_PERIOD);
    let (mut is_alive, mut is_stopping) = (true, false);
    while !line.has_ended() {
        let deadline = line.deadline();
        tokio::select! {
            message = receive(socket) => {
                let Some(message) = message? else { return Ok(()) };
                is_alive = true;
                line.receive(message, Instant::now());
            }
            (reply, session) = &mut request, if !request.is_terminated() => line.take_reply(reply, session, Instant::now()),
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => {}
            () = place.stopping(), if !is_stopping => {
                is_stopping = true;
                line.stop();
            }
            _ = pings.tick() => {
                if !std::mem::take(&mut is_alive) {
                    return Err("a ping got no answer");
                }
                send(socket, Message::ping("")).await?;
            }
        }
        if let Some((event, query)) = line.wake(Instant::now()) {
            request = ask(endpoint, ticket, event, query);
        }
        if std::mem::take(&mut line.wants_ping) {
            send(socket, Message::ping("")).await?;
        }
        for message in std::mem::take(&mut line.outbox) {
            send(socket, Message::text(message.to_string())).await?;
        }
    }
    // Twilio takes a socket that the server closes for a failure, so it is given the chance to close first.
    let _ = timeout(CLOSING, async { while let Ok(Some(_)) = receive(socket).await {} }).await;
    Ok(())
}

/// What a webhook with this event and query would be told, and the session that then waits.
fn ask<'a>(
    endpoint: &'a Arc<CarrierEndpoint>,
    ticket: &Ticket,
    event: CallEvent,
    query: WebhookQuery,
) -> Fuse<BoxFuture<'a, (PhoneReply, Option<Session>)>> {
    let (call, from, to) = (ticket.call.clone(), String::new(), String::new());
    let webhook = Webhook { call, from, to, usable_caller_id: None, defaults: None, event };
    let id = endpoint.call(&webhook, &query).map(|call| call.id);
    let answer = async move {
        let reply = endpoint.reply_in_time(webhook, query).await;
        let session = match (&reply.then, id) {
            (AfterSpeech::Gather { .. }, Some(id)) => timeout(PATIENCE, endpoint.service.session(&id)).await.ok(),
            _ => None,
        };
        (reply, session.and_then(Result::ok))
    };
    answer.boxed().fuse()
}

/// None once the socket has closed. A message that cannot be read is passed over, and never logged: it may hold a secret.
async fn receive(socket: &mut Socket) -> Result<Option<Incoming>, Fault> {
    match socket.next().await {
        None | Some(Err(tokio_websockets::Error::Io(_))) => Ok(None),
        Some(Err(tokio_websockets::Error::PayloadTooLong { .. })) => Err("a message is too long"),
        Some(Err(_)) => Err("a frame breaks the WebSocket protocol"),
        Some(Ok(message)) if message.is_close() => Ok(None),
        Some(Ok(message)) => {
            Ok(Some(message.as_text().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(Incoming::Other)))
        }
    }
}

async fn send(socket: &mut Socket, message: Message) -> Result<(), Fault> {
    timeout(PATIENCE, socket.send(message)).await.ok().and_then(Result::ok).ok_or("a message could not be sent")
}
