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
use gatherflow_engine::{Input, Request, Start, Status, TransferOutcome};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::audience::Audience;
use super::obstacles::obstacle;
use super::prompt::PublicTurn;
use super::{assets, words};
use crate::config::Config;
use crate::flows::Version;
use crate::http::{Body, Peer, Problem, RateLimit, json};
use crate::mocks::MockFiles;
use crate::service::{
    Answer, Delivery, ENDED_CHAT_TTL, IdempotencyKey, Recent, Service, ServiceError, SessionId, tool_failure,
};
use crate::transfer::{MAX_UNANSWERED, Transfer};

const STARTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(30).unwrap();
const REQUESTS_A_SECOND: NonZeroU32 = NonZeroU32::new(20).unwrap();
/// An input is answered soon, so that "One moment" is read before a slow tool is done. The page then asks for the rest.
const INPUT_PATIENCE: Duration = Duration::from_millis(500);
/// Well within the time after which the page gives a request up.
const POLL_PATIENCE: Duration = Duration::from_secs(5);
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
    endings: Recent<EndedChat>,
    contact: Option<String>,
    /// The sites that may frame the page.
    ancestors: Option<String>,
    mocks: Option<MockFiles>,
}

#[derive(Clone)]
struct EndedChat {
    view: String,
    revision: u32,
    /// Of the input that led to it.
    key: Option<IdempotencyKey>,
}

impl EndedChat {
    fn answer(self, delivery: Option<Delivery>) -> Result<Response, ServiceError> {
        match delivery {
            Some(Delivery { key, .. }) if key.is_none() || key != self.key => {
                Err(ServiceError::WrongRevision { current: self.revision })
            }
            _ => Ok(json(self.view)),
        }
    }
}

pub(super) fn routes(service: &Arc<Service>, config: &Config, audience: Audience, ancestors: Option<String>) -> Router {
    // Behind a proxy that names no client, the whole public has a loopback address.
    let limit = |count, period| match (&audience, config.rate_limit) {
        (Audience::Anyone(_), None) => RateLimit::new(count, period),
        (_, chosen) => RateLimit::chosen_or(chosen, count, period),
    };
    let starts = limit(STARTS_A_MINUTE, Duration::from_secs(60));
    let requests = limit(REQUESTS_A_SECOND, Duration::from_secs(1));
    let endings = Recent::new(MAX_ENDINGS, ENDED_CHAT_TTL);
    let (contact, mocks) = (config.chat_contact.clone(), MockFiles::of(config));
    let chat =
        Arc::new(Chat { service: Arc::clone(service), audience, starts, requests, endings, contact, ancestors, mocks });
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
    time_zone: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InputBody {
    /// The turn that the input answers. Only a hang-up needs none.
    revision: Option<u32>,
    /// The same at every try of one input.
    key: Option<String>,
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
    assets::page(assets::CHAT_PAGE, flow.and_then(|flow| flow.program.language()), chat.ancestors.as_deref())
}

async fn flows(State(chat): State<Arc<Chat>>) -> Response {
    // An operator who has made a flow public has chosen to offer it.
    let judged = if matches!(chat.audience, Audience::ThisMachine) { chat.flows() } else { Vec::new() };
    let obstacles = judged.iter().filter_map(|flow| Some((&flow.name, obstacle(flow, chat.mocks.as_ref())?)));
    let obstacles: Json = obstacles.collect();
    json(json!({"flows": chat.flow_names(), "obstacles": obstacles, "contact": chat.contact}).to_string())
}

async fn start(
    State(chat): State<Arc<Chat>>,
    Extension(Peer(address)): Extension<Peer>,
    body: Body,
) -> Result<Response, Problem> {
    let StartBody { flow, time_zone } = body.parse("an object with nothing but `flow` and `time_zone`")?;
    chat.starts.check(address)?;
    let flow = chat.choose(flow)?;
    let ticket = SessionId::random()?.as_str().to_owned();
    let mut start = Start::default();
    // Else every user would get the same reference from `UNIQUE_ID`.
    start.seed = getrandom::u64().map_err(|error| ServiceError::Broken(format!("no random numbers: {error}")))?;
    let mut in_own_zone = start.clone();
    in_own_zone.time_zone = time_zone;
    let begin = |start| chat.service.start(SessionId::of_chat(&ticket), Some(&flow), start, None);
    let answer = match begin(in_own_zone).await {
        // A browser may name a zone that the engine does not know. Its user then gets the server's.
        Err(ServiceError::Refused(_)) => begin(start).await,
        begun => begun,
    }?;
    Ok((StatusCode::CREATED, chat.respond(&ticket, answer, None, INPUT_PATIENCE).await?).into_response())
}

/// A ticket is all that the page holds of its session.
type TicketPath = Result<Path<String>, PathRejection>;

async fn send(State(chat): State<Arc<Chat>>, path: TicketPath, body: Body) -> Result<Response, Problem> {
    let Path(ticket) = path?;
    let shape = "an object with `revision`, perhaps `key`, and an `input` that has only `text`, `action` or `hangup`";
    let InputBody { revision, key, input } = body.parse(shape)?;
    let input = match Request::from_json(json!(input))? {
        Request::Input(input, _) if revision.is_some() || input == Input::Hangup => input,
        _ => return Err(ServiceError::invalid(format!("the body must be {shape}")).into()),
    };
    let key = key.map(|key| IdempotencyKey::new(key.as_bytes())).transpose()?;
    Ok(chat.resume(&ticket, Some(Delivery { revision, key, ..input.into() })).await?)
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

    /// Answers `delivery`, or with none gives the latest answer again. An input is answered only if it was taken, now
    /// or at an earlier try, so the page never shows one that was not.
    async fn resume(&self, ticket: &str, delivery: Option<Delivery>) -> Result<Response, ServiceError> {
        let id = SessionId::of_chat(ticket);
        let latest = match self.service.latest(&id).await {
            Ok(latest) if self.audience.may_use(&latest.version.name) => latest,
            Ok(_) => return Err(ServiceError::UnknownSession),
            Err(error) => return self.endings.get(&id).ok_or(error)?.answer(delivery),
        };
        let Some(delivery) = delivery else { return self.respond(ticket, latest, None, POLL_PATIENCE).await };
        let key = delivery.key.clone();
        let mut answer = self.service.send(&id, delivery).await?;
        // The chat may have gone on since the first try.
        if answer.repeated && answer.revision < latest.revision {
            answer = latest;
            answer.repeated = true;
        }
        self.respond(ticket, answer, key, INPUT_PATIENCE).await
    }

    /// `key` is that of the input which `answer` is for.
    async fn respond(
        &self,
        ticket: &str,
        answer: Answer,
        key: Option<IdempotencyKey>,
        patience: Duration,
    ) -> Result<Response, ServiceError> {
        let mut view = Map::from_iter([("id".to_owned(), ticket.into())]);
        let mut put = |key: &str, value: Json| view.insert(key.to_owned(), value);
        if answer.took_sensitive {
            put("secret", json!({"masked": answer.shown_input}));
        } else if answer.repeated {
            put("unscreened", true.into());
        }
        let (answer, mut turns) = self.run_on(answer, patience).await?;
        let session = self.service.session(&answer.id).await;
        let first = answer.version.program.language().unwrap_or(words::DEFAULT_LOCALE);
        let locale = session.as_ref().map_or_else(|_| first.to_owned(), |session| Locale::of(session).tag);
        turns.iter_mut().for_each(|(_, turn)| words::without_promises(&mut turn.say, &locale));
        let describe =
            |(revision, turn): &(u32, PublicTurn)| json!({"revision": revision, "say": turn.say, "rich": turn.rich});
        put("revision", answer.revision.into());
        put("status", json!(answer.status));
        put("turns", turns.iter().map(describe).collect());
        if locale != first {
            put("language", json!({"words": words::by_key(&locale), "locale": locale}));
        }
        if let (Status::Waiting, Some((_, last))) = (answer.status, turns.last()) {
            put("prompt", last.prompt(&session?));
        }
        let view = Json::Object(view).to_string();
        if answer.status.is_final() && !answer.running {
            self.endings.keep(&answer.id, EndedChat { view: view.clone(), revision: answer.revision, key });
            // If this fails, the chat soon expires.
            let _ = self.service.delete(&answer.id).await;
        }
        Ok(json(view))
    }

    /// The answer that `answer` leads to, and each turn on the way with its revision. A call that the server does not
    /// make would wait for the page, which may not answer it. So it fails at once, and so does a transfer.
    async fn run_on(
        &self,
        answer: Answer,
        patience: Duration,
    ) -> Result<(Answer, Vec<(u32, PublicTurn)>), ServiceError> {
        let mut answer = self.service.settle(answer, patience).await?;
        let (mut turns, mut unanswered) = (Vec::new(), 0);
        loop {
            turns.push((answer.revision, serde_json::from_str(&answer.turn)?));
            let awaits_transfer =
                answer.status.is_final() && Transfer::of(&answer.turn).is_some_and(|it| it.awaits_outcome);
            unanswered += u32::from(awaits_transfer);
            let input = match answer.status == Status::Tool {
                is_call if answer.running || !(is_call || awaits_transfer) => return Ok((answer, turns)),
                _ if turns.len() > MAX_FAILED_CALLS || unanswered > MAX_UNANSWERED => Input::Hangup,
                true => unbound(&answer),
                false => Input::Transfer(TransferOutcome::Failed),
            };
            let delivery = Delivery { revision: Some(answer.revision), ..input.into() };
            answer = self.service.settle(self.service.send(&answer.id, delivery).await?, INPUT_PATIENCE).await?;
        }
    }
}

fn unbound(answer: &Answer) -> Input {
    let turn: Json = serde_json::from_str(&answer.turn).unwrap_or_default();
    let tool = turn.pointer("/tool/name").and_then(Json::as_str);
    tracing::warn!(flow = answer.version.name, tool, "a chat needs a tool that has no binding; the call fails");
    tool_failure("the tool has no binding")
}
