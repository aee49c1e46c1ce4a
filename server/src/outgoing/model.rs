//! Puts the engine's `model:` requests to an OpenAI-compatible endpoint. The engine checks whatever comes back.

use std::sync::atomic::{AtomicUsize, Ordering};

use gatherflow_engine::Program;
use reqwest::StatusCode;
use serde_json::{Value as Json, json};

use super::ModelConfig;
use super::client::within;
use super::completion::answer_in;
use super::endpoint::ModelEndpoint;
use super::error::SendError;
use super::prompt::{ModelPrompt, follows_schema};
use crate::error::Error;
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};

/// How endpoints answer a parameter that they do not take.
const REFUSALS: [StatusCode; 2] = [StatusCode::BAD_REQUEST, StatusCode::UNPROCESSABLE_ENTITY];

/// Best first. Reasoning models refuse a temperature, and some endpoints a schema.
const PARAMETER_SETS: [Parameters; 4] = [
    Parameters { temperature: true, schema: true },
    Parameters { temperature: false, schema: true },
    Parameters { temperature: true, schema: false },
    Parameters { temperature: false, schema: false },
];

/// Which optional parameters a request has.
#[derive(Clone, Copy)]
struct Parameters {
    temperature: bool,
    schema: bool,
}

pub(super) struct ModelClient {
    endpoint: ModelEndpoint,
    /// An index into [`PARAMETER_SETS`].
    accepted_parameters: AtomicUsize,
}

impl ToolRunner for ModelClient {
    fn takes(&self, _: &Program, call: &ToolCall) -> bool {
        call.name.starts_with("model:")
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a ToolCall, _: &'a str) -> OutcomeFuture<'a> {
        Box::pin(async move {
            within(self.endpoint.timeout, self.ask(ModelPrompt::new(call))).await.map_err(|error| {
                tracing::warn!(request = call.name, %error, "going on without the model");
                error.into()
            })
        })
    }
}

impl ModelClient {
    pub(super) fn new(config: &ModelConfig) -> Result<Self, Error> {
        let endpoint = ModelEndpoint::new(config, "/chat/completions", "--model-url")?;
        Ok(Self { endpoint, accepted_parameters: 0.into() })
    }

    async fn ask(&self, prompt: ModelPrompt) -> Result<Json, SendError> {
        let answer = answer_in(&self.complete(&prompt).await?).ok_or(SendError::NoCompletion)?;
        if !follows_schema(&answer, &prompt.schema) {
            let advice = "the endpoint does not enforce `response_format`; use one that does, or a stronger model";
            tracing::warn!("the model's answer does not follow its schema: {advice}");
        }
        Ok(answer)
    }

    /// Tries each set of parameters until the endpoint accepts one. Later requests begin with that one.
    async fn complete(&self, prompt: &ModelPrompt) -> Result<String, SendError> {
        let first = self.accepted_parameters.load(Ordering::Relaxed);
        let mut refusal = SendError::NoCompletion;
        for (index, &parameters) in PARAMETER_SETS.iter().enumerate().skip(first) {
            match self.endpoint.post(&self.body(prompt, parameters)).await {
                Ok(completion) => {
                    if self.accepted_parameters.fetch_max(index, Ordering::Relaxed) < index {
                        let Parameters { temperature, schema } = parameters;
                        tracing::warn!(temperature, schema, "the model's endpoint takes only some parameters");
                    }
                    return Ok(completion);
                }
                Err(error @ SendError::Status { status, .. }) if REFUSALS.contains(&status) => refusal = error,
                Err(error) => return Err(error),
            }
        }
        Err(refusal)
    }

    fn body(&self, prompt: &ModelPrompt, parameters: Parameters) -> Json {
        let messages = json!([{"role": "system", "content": prompt.task}, {"role": "user", "content": prompt.data}]);
        let mut body = vec![("model", json!(self.endpoint.model)), ("messages", messages)];
        if parameters.temperature {
            body.push(("temperature", json!(0)));
        }
        if parameters.schema {
            let schema = json!({"name": "answer", "strict": true, "schema": prompt.schema});
            body.push(("response_format", json!({"type": "json_schema", "json_schema": schema})));
        }
        body.into_iter().collect()
    }
}
