//! The public chat's routes. They need no token, so they take and give only what a user says and sees.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request as HttpRequest, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use gatherflow_engine::{Input, Request, Start, Status};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::prompt::Shown;
use super::read;
use crate::config::Config;
use crate::http::{Body, Peer, Problem, RateLimit, json};
use crate::service::{Answer, Delivery, Service, ServiceError, SessionId, tool_failure};

const STARTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(30).unwrap();
const REQUESTS_A_SECOND: NonZeroU32 = NonZeroU32::new(20).unwrap();
/// An input is answered soon, so that "One moment" is read before a slow tool is done. The page then asks for the rest.
const INPUT_PATIENCE: Duration = Duration::from_millis(500);
const POLL_PATIENCE: Duration = Duration::from_secs(20);
/// A flow that asks for more calls than this in a row, with nobody to make them, is hung up on.
const MAX_FAILED_CALLS: usize = 25;

struct Chat {
    service: Arc<Service>,
    starts: RateLimit,
    requests: RateLimit,
}

pub(super) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    let chat = Arc::new(Chat {
        service: Arc::clone(service),
        starts: RateLimit::chosen_or(config.rate_limit, STARTS_A_MINUTE, Duration::from_secs(60)),
        requests: RateLimit::chosen_or(config.rate_limit, REQUESTS_A_SECOND, Duration::from_secs(1)),
    });
    Router::new()
        .route("/chat/flows", get(flows))
        .route("/chat/sessions", post(start))
        .route("/chat/sessions/{id}", get(latest))
        .route("/chat/sessions/{id}/inputs", post(send))
        .route_layer(from_fn_with_state(Arc::clone(&chat), admit))
        .with_state(chat)
}

async fn admit(
    State(chat): State<Arc<Chat>>,
    Extension(Peer(address)): Extension<Peer>,
    request: HttpRequest,
    next: Next,
) -> Result<Response, Problem> {
    chat.requests.check(address)?;
    // Unlike `Origin`, this needs no knowledge of the name that a proxy gives the server.
    if request.headers().get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") {
        return Err(Problem::new(StatusCode::FORBIDDEN, "other_site", "only the chat page may use this route"));
    }
    Ok(next.run(request).await)
}

/// All that the page holds of its session.
struct Ticket(String);

impl Ticket {
    /// A digest under a prefix of its own. So no ticket names a session of the API or a phone call, and whoever sees a
    /// session's id, as a tool does, cannot join the chat.
    fn session(&self) -> Result<SessionId, ServiceError> {
        SessionId::parse(&format!("chat:{}", hex::encode(Sha256::digest(&self.0))))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opening {
    flow: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    revision: Option<u32>,
    input: Json,
}

async fn flows(State(chat): State<Arc<Chat>>) -> Response {
    json(json!({"flows": chat.service.catalog().names()}).to_string())
}

async fn start(
    State(chat): State<Arc<Chat>>,
    Extension(Peer(address)): Extension<Peer>,
    body: Body,
) -> Result<Response, Problem> {
    let Opening { flow } = read(&body, "an object with nothing but `flow`")?;
    chat.starts.check(address)?;
    let ticket = Ticket(SessionId::random()?.as_str().to_owned());
    let mut start = Start::default();
    // Else every user would get the same reference from `UNIQUE_ID`.
    start.seed = getrandom::u64().map_err(|error| ServiceError::Broken(format!("no random numbers: {error}")))?;
    let answer = chat.service.start(ticket.session()?, flow.as_deref(), start, None).await?;
    Ok((StatusCode::CREATED, chat.respond(&ticket, answer, INPUT_PATIENCE).await?).into_response())
}

type TicketPath = Result<Path<String>, PathRejection>;

async fn send(State(chat): State<Arc<Chat>>, path: TicketPath, body: Body) -> Result<Response, Problem> {
    let ticket = Ticket(path?.0);
    let Reply { revision, input } = read(&body, "an object with `input`, and perhaps `revision`")?;
    let Request::Input(input @ (Input::Text(_) | Input::Action(_) | Input::Hangup), None) = Request::from_json(input)?
    else {
        return Err(ServiceError::invalid("the chat takes only `text`, `action` or `hangup`, with no `now`").into());
    };
    let answer = chat.service.send(&ticket.session()?, Delivery { revision, ..input.into() }).await?;
    Ok(chat.respond(&ticket, answer, INPUT_PATIENCE).await?)
}

async fn latest(State(chat): State<Arc<Chat>>, path: TicketPath) -> Result<Response, Problem> {
    let ticket = Ticket(path?.0);
    let answer = chat.service.latest(&ticket.session()?).await?;
    Ok(chat.respond(&ticket, answer, POLL_PATIENCE).await?)
}

impl Chat {
    /// A call that the server does not make would wait for the page, which may not answer it. So it fails at once.
    async fn respond(&self, ticket: &Ticket, answer: Answer, patience: Duration) -> Result<Response, ServiceError> {
        let mut answer = self.service.settle(answer, patience).await?;
        let mut turns = Vec::new();
        let shown = loop {
            let shown: Shown = serde_json::from_str(&answer.turn)?;
            turns.push(json!({"revision": answer.revision, "say": shown.say}));
            if answer.status != Status::Tool || answer.running {
                break shown;
            }
            let input = if turns.len() > MAX_FAILED_CALLS { Input::Hangup } else { unbound(&answer) };
            let delivery = Delivery { revision: Some(answer.revision), ..input.into() };
            answer = self.service.settle(self.service.send(&answer.id, delivery).await?, INPUT_PATIENCE).await?;
        };
        let mut view = json!({"id": ticket.0, "revision": answer.revision, "status": answer.status, "turns": turns});
        if let (Status::Waiting, Some(view)) = (answer.status, view.as_object_mut()) {
            view.insert("prompt".to_owned(), shown.prompt(&self.service.session(&answer.id).await?));
        }
        Ok(json(view.to_string()))
    }
}

fn unbound(answer: &Answer) -> Input {
    let turn: Json = serde_json::from_str(&answer.turn).unwrap_or_default();
    let tool = turn.pointer("/tool/name").and_then(Json::as_str);
    tracing::warn!(flow = answer.version.name, tool, "a chat needs a tool that has no binding; the call fails");
    tool_failure("the tool has no binding")
}
