//! OpenAI's chat completions, so that a flow can stand where a voice platform expects a language model.
//!
//! Such a client sends its whole history with each request, and may throw the reply away. So the user's latest words are
//! only rehearsed, on a copy of the session. They are committed by the request whose history shows that they were kept.

mod admission;
mod call_id;
mod conversation;
mod document;
mod history;
mod outcome;
mod position;
mod progress;
mod python;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod tools;
mod unnamed;
mod walk;
mod wire;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use conversation::{Completion, Conversations};
pub(crate) use document::describe;
use request::ChatRequest;
use serde_json::json;
use tokio::task::{JoinError, JoinHandle};
use tokio::time::timeout;
use wire::Envelope;
pub(crate) use wire::reshape_error;

use crate::config::Config;
use crate::error::Error;
use crate::http::{self, Access, Body, Problem};
use crate::service::{Service, failed_task, unix_ms};

const COMPLETIONS_PATH: &str = "/v1/chat/completions";
const MODELS_PATH: &str = "/v1/models";
const EVENT_STREAM: &str = "text/event-stream";
/// How long a stream stays silent while a tool runs. LiveKit gives up on one after 10 s.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Refuses a token for these routes that would not keep its holder out of the others.
pub(crate) fn check(config: &Config) -> Result<(), Error> {
    let Some(own) = config.completions_token.as_deref().map(str::trim) else { return Ok(()) };
    let fault = match config.token.as_deref().map(str::trim) {
        _ if own.is_empty() => "is empty: give it a value, or unset it",
        None => "opens only chat completions, so the rest of the API needs a token too: set GATHERFLOW_TOKEN",
        Some(of_api) if of_api == own => {
            "is the same as GATHERFLOW_TOKEN, and would open every session: choose another"
        }
        Some(_) => return Ok(()),
    };
    Err(Error::Setup(format!("GATHERFLOW_COMPLETIONS_TOKEN {fault}")))
}

/// Who may use these routes: the holder of their own token, or of the API's.
pub(crate) fn access(config: &Config) -> Access {
    Access::new(config.completions_token.iter().chain(&config.token).map(String::as_str))
}

/// The caller puts the gate before them, and [`reshape_error`] before that.
pub(crate) fn routes(service: &Arc<Service>) -> Router {
    let routes = Router::new().route(COMPLETIONS_PATH, post(complete)).route(MODELS_PATH, get(models));
    routes.with_state(Conversations::new(Arc::clone(service)))
}

async fn models(State(conversations): State<Arc<Conversations>>) -> Response {
    let names = conversations.service.catalog().names().into_iter();
    let models = names.map(|name| json!({"id": name, "object": "model", "created": 0, "owned_by": "gatherflow"}));
    http::json(json!({"object": "list", "data": models.collect::<Vec<_>>()}).to_string())
}

async fn complete(State(conversations): State<Arc<Conversations>>, body: Body) -> Result<Response, Problem> {
    let (request, now) = (Arc::new(ChatRequest::read(&body.json()?)?), unix_ms() / 1000);
    let (envelope, streams) = (Envelope::new(&request, now)?, request.streams);
    // A client closes the connection at every interruption, which must not stop a commit half way.
    let mut work = tokio::spawn(conversations.complete(request, now));
    if !streams {
        return Ok(http::json(envelope.whole(&finished(work.await)?)));
    }
    let body = match timeout(HEARTBEAT, &mut work).await {
        Ok(done) => envelope.events(&finished(done)?).into(),
        Err(_) => slow_events(work, envelope),
    };
    Ok(([(header::CONTENT_TYPE, EVENT_STREAM), (header::CACHE_CONTROL, "no-store")], body).into_response())
}

/// Comments, which keep the client waiting, and then the reply. It is too late for a status, so an error is an event.
fn slow_events(work: JoinHandle<Result<Completion, Problem>>, envelope: Envelope) -> axum::body::Body {
    let events = futures_util::stream::unfold(Some((work, envelope)), async |waiting| {
        let (mut work, envelope) = waiting?;
        let (text, waiting) = match timeout(HEARTBEAT, &mut work).await.map(finished) {
            Ok(Ok(completion)) => (envelope.events(&completion), None),
            Ok(Err(problem)) => (wire::event(&wire::error(&problem)), None),
            Err(_) => (": waiting\n\n".to_owned(), Some((work, envelope))),
        };
        Some((Ok::<_, Infallible>(text), waiting))
    });
    axum::body::Body::from_stream(events)
}

fn finished(done: Result<Result<Completion, Problem>, JoinError>) -> Result<Completion, Problem> {
    done.map_err(failed_task)?
}
