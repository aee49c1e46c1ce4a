//! The public chat's routes. They need no token, so they take and give only what a user says and sees.

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, RawQuery, Request as HttpRequest, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use gatherflow_engine::inspect::Locale;
use gatherflow_engine::{Input, Request, Start, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::audience::Audience;
use super::prompt::PublicTurn;
use super::{assets, words};
use crate::config::Config;
use crate::flows::Version;
use crate::http::{Body, Peer, Problem, RateLimit, json};
use crate::service::{Answer, Delivery, ENDED_CHAT_TTL, Recent, Service, ServiceError, SessionId, tool_failure};

const STARTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(30).unwrap();
const REQUESTS_A_SECOND: NonZeroU32 = NonZeroU32::new(20).unwrap();
/// An input is answered soon, so that "One moment" is read before a slow tool is done. The page then asks for the rest.
const INPUT_PATIENCE: Duration = Duration::from_millis(500);
const POLL_PATIENCE: Duration = Duration::from_secs(20);
/// A flow that asks for more calls than this in a row, with nobody to make them, is hung up on.
const MAX_FAILED_CALLS: usize = 25;
const MAX_ENDINGS: NonZeroUsize = NonZeroUsize::new(1000).unwrap();

struct Chat {
    service: Arc<Service>,
    audience: Audience,
    starts: RateLimit,
    requests: RateLimit,
    /// The last answer of each chat that has just ended and been erased. If that answer is lost on the way, the visitor
    /// must still be able to learn that, say, a payment went through.
    endings: Recent<String>,
}

pub(super) fn routes(service: &Arc<Service>, config: &Config, audience: Audience) -> Router {
    // Behind a proxy that names no client, the whole public has a loopback address.
    let limit = |count, period| match (&audience, config.rate_limit) {
        (Audience::Anyone(_), None) => RateLimit::new(count, period),
        (_, chosen) => RateLimit::chosen_or(chosen, count, period),
    };
    let starts = limit(STARTS_A_MINUTE, Duration::from_secs(60));
    let requests = limit(REQUESTS_A_SECOND, Duration::from_secs(1));
    let endings = Recent::new(MAX_ENDINGS, ENDED_CHAT_TTL);
    let chat = Arc::new(Chat { service: Arc::clone(service), audience, starts, requests, endings });
    let routes = Router::new()
        .route("/chat/flows", get(flows))
        .route("/chat/sessions", post(start))
        .route("/chat/sessions/{id}", get(latest))
        .route("/chat/sessions/{id}/inputs", post(send))
        .route_layer(from_fn_with_state(Arc::clone(&chat), admit))
        .route("/chat", get(page));
    // The workbench takes `/`.
    if config.dev { routes } else { routes.route("/", get(page)) }.with_state(chat)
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartBody {
    flow: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InputBody {
    revision: Option<u32>,
    input: VisitorInput,
}

/// All that a visitor can do. Nothing may stand beside it: `alternatives` would be twenty guesses at a secret in one try.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum VisitorInput {
    Text(String),
    Action(Json),
    Hangup(bool),
}

/// In the language of the flow that the address names, or else of the first.
async fn page(State(chat): State<Arc<Chat>>, RawQuery(query): RawQuery) -> Response {
    let query = query.unwrap_or_default();
    let named = url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "flow").map(|(_, name)| name);
    let flows = chat.flows();
    let flow = flows.iter().find(|flow| Some(flow.name.as_str()) == named.as_deref()).or(flows.first());
    assets::page(assets::CHAT_PAGE, flow.and_then(|flow| flow.program.language()))
}

async fn flows(State(chat): State<Arc<Chat>>) -> Response {
    json(json!({"flows": chat.flow_names()}).to_string())
}

async fn start(
    State(chat): State<Arc<Chat>>,
    Extension(Peer(address)): Extension<Peer>,
    body: Body,
) -> Result<Response, Problem> {
    let StartBody { flow } = body.parse("an object with nothing but `flow`")?;
    chat.starts.check(address)?;
    let flow = chat.choose(flow)?;
    let ticket = SessionId::random()?.as_str().to_owned();
    let mut start = Start::default();
    // Else every user would get the same reference from `UNIQUE_ID`.
    start.seed = getrandom::u64().map_err(|error| ServiceError::Broken(format!("no random numbers: {error}")))?;
    let answer = chat.service.start(SessionId::of_chat(&ticket), Some(&flow), start, None).await?;
    Ok((StatusCode::CREATED, chat.respond(&ticket, answer, INPUT_PATIENCE).await?).into_response())
}

/// A ticket is all that the page holds of its session.
type TicketPath = Result<Path<String>, PathRejection>;

async fn send(State(chat): State<Arc<Chat>>, path: TicketPath, body: Body) -> Result<Response, Problem> {
    let Path(ticket) = path?;
    let shape = "an object with perhaps `revision`, and an `input` that has only `text`, `action` or `hangup`";
    let InputBody { revision, input } = body.parse(shape)?;
    let Request::Input(input, _) = Request::from_json(json!(input))? else {
        return Err(ServiceError::invalid(format!("the body must be {shape}")).into());
    };
    Ok(chat.resume(&ticket, Some(Delivery { revision, ..input.into() })).await?)
}

async fn latest(State(chat): State<Arc<Chat>>, path: TicketPath) -> Result<Response, Problem> {
    Ok(chat.resume(&path?.0, None).await?)
}

impl Chat {
    fn flows(&self) -> Vec<Arc<Version>> {
        self.service.catalog().versions().filter(|flow| self.audience.may_use(&flow.name)).cloned().collect()
    }

    fn flow_names(&self) -> Vec<String> {
        self.flows().iter().map(|flow| flow.name.clone()).collect()
    }

    /// The flow that was `named`, or else the only one or the default. A flow that is not public is as if it did not exist.
    fn choose(&self, named: Option<String>) -> Result<String, ServiceError> {
        let names = self.flow_names();
        let chosen = named.or_else(|| match names.as_slice() {
            [only] => Some(only.clone()),
            _ => self.service.catalog().choose(None).map(|flow| flow.name.clone()),
        });
        chosen.filter(|name| names.contains(name)).ok_or(ServiceError::UnknownFlow(names))
    }

    /// Answers `delivery`, or with none gives the latest answer again. A chat that has ended takes no input.
    async fn resume(&self, ticket: &str, delivery: Option<Delivery>) -> Result<Response, ServiceError> {
        let id = SessionId::of_chat(ticket);
        let latest = match self.service.latest(&id).await {
            Ok(latest) if self.audience.may_use(&latest.version.name) => latest,
            Ok(_) => return Err(ServiceError::UnknownSession),
            Err(error) => return self.endings.get(&id).map(json).ok_or(error),
        };
        match delivery.filter(|_| !latest.status.is_final()) {
            Some(delivery) => self.respond(ticket, self.service.send(&id, delivery).await?, INPUT_PATIENCE).await,
            None => self.respond(ticket, latest, POLL_PATIENCE).await,
        }
    }

    /// A call that the server does not make would wait for the page, which may not answer it. So it fails at once.
    async fn respond(&self, ticket: &str, answer: Answer, patience: Duration) -> Result<Response, ServiceError> {
        let secret = answer.took_sensitive.then(|| json!({"masked": answer.shown_input}));
        let mut answer = self.service.settle(answer, patience).await?;
        let mut turns = Vec::new();
        let shown = loop {
            let shown: PublicTurn = serde_json::from_str(&answer.turn)?;
            turns.push(json!({"revision": answer.revision, "say": shown.say}));
            if answer.status != Status::Tool || answer.running {
                break shown;
            }
            let input = if turns.len() > MAX_FAILED_CALLS { Input::Hangup } else { unbound(&answer) };
            let delivery = Delivery { revision: Some(answer.revision), ..input.into() };
            answer = self.service.settle(self.service.send(&answer.id, delivery).await?, INPUT_PATIENCE).await?;
        };
        let mut view = json!({"id": ticket, "revision": answer.revision, "status": answer.status, "turns": turns});
        if let (Some(secret), Some(view)) = (secret, view.as_object_mut()) {
            view.insert("secret".to_owned(), secret);
        }
        let session = self.service.session(&answer.id).await;
        let first = answer.version.program.language().unwrap_or(words::DEFAULT_LOCALE);
        let changed = session.as_ref().ok().map(|session| Locale::of(session).tag).filter(|locale| locale != first);
        if let (Some(locale), Some(view)) = (changed, view.as_object_mut()) {
            view.insert("language".to_owned(), json!({"words": words::by_key(&locale), "locale": locale}));
        }
        if let (Status::Waiting, Some(view)) = (answer.status, view.as_object_mut()) {
            view.insert("prompt".to_owned(), shown.prompt(&session?));
        }
        if answer.status.is_final() && !answer.running {
            self.endings.keep(&answer.id, view.to_string());
            // If this fails, the chat soon expires.
            let _ = self.service.delete(&answer.id).await;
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
