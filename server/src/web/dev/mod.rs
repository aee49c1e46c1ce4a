//! The routes of `--dev`.
//!
//! The page holds the conversation's inputs, and the server plays them all again for each request. So a step back is
//! one input fewer, an edited flow gets the same inputs, and nothing reaches the store.

mod play;
mod save;
mod watch;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use gatherflow_conformance::{UsedMocks, svg};
use gatherflow_engine::{Input, Refusal};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::assets;
use crate::config::Config;
use crate::error::Error;
use crate::flows::Version;
use crate::http::{Body, Problem, json};
use crate::mocks::MockFiles;
use crate::service::{Service, ServiceError, off_thread};
use play::{PlayedInputs, ScriptEntry};

struct Workbench {
    service: Arc<Service>,
    path: PathBuf,
    agent: Option<String>,
    mocks: Option<MockFiles>,
    /// The flows whose files have errors, while earlier versions are still served.
    errors: Mutex<Vec<Json>>,
    /// The page encrypts its inputs with this, so that a reload keeps them and no secret lies in the browser's storage.
    page_key: [u8; 32],
}

pub(super) fn routes(service: &Arc<Service>, config: &Config) -> Result<Router, Error> {
    let (path, agent, mocks) = (config.path.clone(), config.agent.clone(), MockFiles::of(config));
    let mut page_key = [0; 32];
    getrandom::fill(&mut page_key).map_err(|error| Error::Setup(format!("the system gives no randomness: {error}")))?;
    let (service, errors) = (Arc::clone(service), Mutex::default());
    let dev = Arc::new(Workbench { service, path, agent, mocks, errors, page_key });
    tokio::spawn(watch::watch(Arc::downgrade(&dev)));
    Ok(Router::new()
        .route("/dev/flows", get(flows))
        .route("/dev/graphs/{version}", get(graph))
        .route("/dev/play", post(play))
        .route("/dev/call", post(call))
        .route("/dev/fixtures", post(save))
        .with_state(dev)
        .route("/", get(async || assets::page(assets::DEV_PAGE, None, None)))
        .merge(assets::files(assets::DEV_FILES)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    flow: String,
    entries: Vec<ScriptEntry>,
    /// For a fixture.
    #[serde(default)]
    name: String,
}

impl Script {
    fn read(body: &Body) -> Result<Self, Problem> {
        Ok(body.parse("an object with `flow` and `entries`")?)
    }
}

impl Workbench {
    async fn play(&self, flow: &str, entries: Vec<ScriptEntry>) -> Result<(Arc<Version>, PlayedInputs), ServiceError> {
        let catalog = self.service.catalog();
        let version = catalog.choose(Some(flow)).ok_or_else(|| ServiceError::UnknownFlow(catalog.names()))?;
        let program = version.program.clone();
        Ok((Arc::clone(version), off_thread(move || PlayedInputs::new(&program, entries)).await??))
    }

    /// None unless the mocks name the pending tool, and then the outcome of the one that fits, if one does. The script's
    /// earlier calls say which mocks are used up, so a step back gives one back.
    fn mocked(&self, flow: &Version, played: &PlayedInputs) -> Result<Option<Option<Input>>, ServiceError> {
        let (Some(files), Some(call)) = (&self.mocks, &played.turn.tool) else { return Ok(None) };
        let mocks = files.for_tool(&flow.name, &call.name).map_err(|it| ServiceError::invalid(it.to_string()))?;
        let (calls, used) = (played.answered_calls.iter().chain([call]), &mut UsedMocks::default());
        Ok(mocks.map(|mocks| calls.fold(None, |_, call| mocks.answer_after(used, &call.name, &call.args))))
    }
}

async fn flows(State(dev): State<Arc<Workbench>>) -> Response {
    let catalog = dev.service.catalog();
    let describe =
        |it: &Arc<Version>| json!({"name": it.name, "version": it.id, "diagnostics": it.program.diagnostics()});
    let flows: Vec<_> = catalog.versions().map(describe).collect();
    let errors = dev.errors.lock().unwrap_or_else(PoisonError::into_inner);
    json(json!({"flows": flows, "errors": *errors, "key": dev.page_key}).to_string())
}

async fn graph(
    State(dev): State<Arc<Workbench>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Response, Problem> {
    let (Path(id), catalog) = (id?, dev.service.catalog());
    let version = catalog.versions().find(|version| version.id == id);
    let program = version.ok_or_else(|| ServiceError::UnknownFlow(catalog.names()))?.program.clone();
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], off_thread(move || svg(&program.graph())).await?).into_response())
}

async fn play(State(dev): State<Arc<Workbench>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, .. } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    let is_callable = || dev.service.call_directly(&version, &played.turn).is_some();
    let is_bound = dev.mocked(&version, &played)?.map_or_else(is_callable, |outcome| outcome.is_some());
    Ok(json(off_thread(move || played.view(&version, is_bound).map(|view| view.to_string())).await??))
}

/// Makes the call that the script ends at, and answers with the input that is its outcome.
async fn call(State(dev): State<Arc<Workbench>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, .. } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    let outcome = match (dev.mocked(&version, &played)?, dev.service.call_directly(&version, &played.turn)) {
        _ if played.stopped.is_some() => None,
        (None, Some(call)) => Some(call.await?),
        (mocked, _) => mocked.flatten(),
    };
    let outcome =
        outcome.ok_or_else(|| Refusal::new("unexpected_input", "no tool with a binding is waiting to be called"))?;
    Ok(json(json!(gatherflow_engine::Request::Input(outcome, None)).to_string()))
}

async fn save(State(dev): State<Arc<Workbench>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, name } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    if let Some(why) = played.stopped {
        return Err(Problem::new(StatusCode::CONFLICT, "not_saved", format!("the flow has changed: {why}")));
    }
    let path = off_thread(move || save::save(&dev, &version, played.requests, &name)).await??;
    Ok(json(json!({"path": path.display().to_string()}).to_string()))
}
