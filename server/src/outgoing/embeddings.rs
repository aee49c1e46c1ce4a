//! Answers `model:intent` with an OpenAI-compatible `/embeddings` endpoint. Each agent's examples are embedded once.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use gatherflow_engine::Program;
use lru::LruCache;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::ModelConfig;
use super::client::within;
use super::embedded::{EmbeddedIntents, Embedding};
use super::endpoint::ModelEndpoint;
use super::error::SendError;
use crate::error::Error;
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};

/// So many embeddings of 4,096 numbers fit the limit on an answer.
const TEXTS_PER_REQUEST: usize = 8;
const REQUESTS_AT_ONCE: usize = 4;
const AGENTS_KEPT: NonZeroUsize = NonZeroUsize::MIN.saturating_add(63);

type Training = Shared<BoxFuture<'static, Result<Arc<EmbeddedIntents>, SendError>>>;

pub(super) struct EmbeddingClient {
    endpoint: Arc<ModelEndpoint>,
    trained: Mutex<LruCache<Vec<Intent>, Training>>,
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct Intent {
    name: String,
    description: Option<String>,
    examples: Vec<String>,
}

#[derive(Deserialize)]
struct IntentArguments {
    message: String,
    intents: Vec<Intent>,
}

#[derive(Deserialize)]
struct EmbeddingResponse {
    data: Vec<EmbeddingEntry>,
}

#[derive(Deserialize)]
struct EmbeddingEntry {
    #[serde(default)]
    index: usize,
    embedding: Embedding,
}

impl ToolRunner for EmbeddingClient {
    fn takes(&self, _: &Program, call: &ToolCall) -> bool {
        call.name == "model:intent"
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a ToolCall, _: &'a str) -> OutcomeFuture<'a> {
        Box::pin(async move {
            within(self.endpoint.timeout, self.route(call)).await.map_err(|error| {
                tracing::warn!(%error, "going on without the embedding model");
                error.into()
            })
        })
    }
}

impl EmbeddingClient {
    pub(super) fn new(config: &ModelConfig) -> Result<Self, Error> {
        let endpoint = ModelEndpoint::new(config, "/embeddings", "--embedding-url")?.into();
        Ok(Self { endpoint, trained: Mutex::new(LruCache::new(AGENTS_KEPT)) })
    }

    async fn route(&self, call: &ToolCall) -> Result<Json, SendError> {
        let IntentArguments { message, intents } =
            IntentArguments::deserialize(&call.args).map_err(|_| SendError::Unsendable)?;
        let trained = self.training(intents).await?;
        let request = embed(&self.endpoint, vec![message]).await?.pop();
        request.and_then(|request| trained.answer(request)).ok_or(SendError::NoEmbeddings)
    }

    /// It runs in a task of its own, so a request that times out meanwhile leaves it for the next to use.
    fn training(&self, intents: Vec<Intent>) -> Training {
        let mut trained = self.trained.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = trained.get(&intents).filter(|known| !matches!(known.peek(), Some(Err(_)))) {
            return known.clone();
        }
        let training = train(Arc::clone(&self.endpoint), intents.clone()).boxed().shared();
        tokio::spawn(training.clone());
        trained.put(intents, training.clone());
        training
    }
}

async fn train(endpoint: Arc<ModelEndpoint>, intents: Vec<Intent>) -> Result<Arc<EmbeddedIntents>, SendError> {
    let (mut names, mut texts, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for (label, Intent { name, description, examples }) in intents.into_iter().enumerate() {
        let own: Vec<_> = examples.into_iter().chain(description).filter(|text| !text.trim().is_empty()).collect();
        texts.extend(if own.is_empty() { vec![name.replace('_', " ")] } else { own });
        labels.resize(texts.len(), label);
        names.push(name);
    }
    let batches: Vec<_> = texts.chunks(TEXTS_PER_REQUEST).map(|batch| embed(&endpoint, batch.to_vec())).collect();
    let examples: Vec<_> = stream::iter(batches).buffered(REQUESTS_AT_ONCE).try_concat().await?;
    if examples.iter().any(|example| Some(example.len()) != examples.first().map(Vec::len)) {
        return Err(SendError::NoEmbeddings);
    }
    let trained = tokio::task::spawn_blocking(move || EmbeddedIntents::train(names, examples, &labels));
    trained.await.map(Arc::new).map_err(|_| SendError::NoEmbeddings)
}

async fn embed(endpoint: &ModelEndpoint, texts: Vec<String>) -> Result<Vec<Embedding>, SendError> {
    let body = json!({"model": endpoint.model, "input": texts});
    let answer = within(endpoint.timeout, endpoint.post(&body)).await?;
    let EmbeddingResponse { mut data } = serde_json::from_str(&answer).map_err(|_| SendError::NoEmbeddings)?;
    data.sort_by_key(|entry| entry.index);
    let is_sound =
        |entry: &EmbeddingEntry| !entry.embedding.is_empty() && entry.embedding.iter().all(|it| it.is_finite());
    let is_whole = data.len() == texts.len() && data.iter().all(is_sound);
    is_whole.then(|| data.into_iter().map(|entry| entry.embedding).collect()).ok_or(SendError::NoEmbeddings)
}
