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
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use gatherflow_conformance::svg;
use gatherflow_engine::Refusal;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{assets, read};
use crate::config::Config;
use crate::flows::Version;
use crate::http::{Body, Problem, json};
use crate::service::{Service, ServiceError, off_thread};
use play::{Entry, Played};

struct Dev {
    service: Arc<Service>,
    path: PathBuf,
    agent: Option<String>,
    /// Why the files, as they are now, are not what is served.
    faults: Mutex<Vec<Json>>,
}

pub(super) fn routes(service: &Arc<Service>, config: &Config) -> Router {
    let (path, agent) = (config.path.clone(), config.agent.clone());
    let dev = Arc::new(Dev { service: Arc::clone(service), path, agent, faults: Mutex::default() });
    tokio::spawn(watch::watch(Arc::downgrade(&dev)));
    Router::new()
        .route("/dev/flows", get(flows))
        .route("/dev/graphs/{version}", get(graph))
        .route("/dev/play", post(play))
        .route("/dev/call", post(call))
        .route("/dev/fixtures", post(save))
        .with_state(dev)
        .merge(assets::page("/", assets::DEV_PAGE))
        .merge(assets::files(assets::DEV_FILES))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    flow: String,
    entries: Vec<Entry>,
    /// For a fixture.
    #[serde(default)]
    name: String,
}

impl Script {
    fn read(body: &Body) -> Result<Self, Problem> {
        read(body, "an object with `flow` and `entries`")
    }
}

impl Dev {
    async fn play(&self, flow: &str, entries: Vec<Entry>) -> Result<(Arc<Version>, Played), ServiceError> {
        let catalog = self.service.catalog();
        let version = catalog.choose(Some(flow)).ok_or_else(|| ServiceError::UnknownFlow(catalog.names()))?;
        let program = version.program.clone();
        Ok((Arc::clone(version), off_thread(move || Played::new(&program, entries)).await??))
    }
}

async fn flows(State(dev): State<Arc<Dev>>) -> Response {
    let catalog = dev.service.catalog();
    let describe =
        |it: &Arc<Version>| json!({"name": it.name, "version": it.id, "diagnostics": it.program.diagnostics()});
    let flows: Vec<_> = catalog.versions().map(describe).collect();
    let faults = dev.faults.lock().unwrap_or_else(PoisonError::into_inner);
    json(json!({"flows": flows, "faults": *faults}).to_string())
}

async fn graph(State(dev): State<Arc<Dev>>, id: Result<Path<String>, PathRejection>) -> Result<Response, Problem> {
    let (Path(id), catalog) = (id?, dev.service.catalog());
    let version = catalog.versions().find(|version| version.id == id);
    let program = version.ok_or_else(|| ServiceError::UnknownFlow(catalog.names()))?.program.clone();
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], off_thread(move || svg(&program.graph())).await?).into_response())
}

async fn play(State(dev): State<Arc<Dev>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, .. } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    let is_bound = dev.service.call_directly(&version.program, &played.turn).is_some();
    Ok(json(played.view(&version, is_bound)?.to_string()))
}

/// Makes the call that the script ends at, and answers with the input that is its outcome.
async fn call(State(dev): State<Arc<Dev>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, .. } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    let call = dev.service.call_directly(&version.program, &played.turn).filter(|_| played.stopped.is_none());
    let outcome =
        call.ok_or_else(|| Refusal::new("unexpected_input", "no tool with a binding is waiting to be called"))?;
    Ok(json(json!(gatherflow_engine::Request::Input(outcome.await?, None)).to_string()))
}

async fn save(State(dev): State<Arc<Dev>>, body: Body) -> Result<Response, Problem> {
    let Script { flow, entries, name } = Script::read(&body)?;
    let (version, played) = dev.play(&flow, entries).await?;
    let path = off_thread(move || save::save(&dev, &version, played.requests, &name)).await??;
    Ok(json(json!({"path": path.display().to_string()}).to_string()))
}
