//! Puts the engine's `model:` requests to an OpenAI-compatible endpoint. The engine checks whatever comes back.

use std::time::Duration;

use gatherflow_engine::Program;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, StatusCode};
use serde_json::{Value as Json, json};
use url::Url;

use super::ModelConfig;
use super::client::{Client, fetch, within};
use super::failure::Failure;
use super::guard::Guard;
use super::prompt::Prompt;
use crate::error::Error;
use crate::service::{Call, Outcome, ToolRunner};

const ROUTE: &str = "/chat/completions";

pub(super) struct Model {
    client: Client,
    url: Url,
    name: String,
    key: Option<String>,
    timeout: Duration,
}

impl ToolRunner for Model {
    fn takes(&self, _: &Program, call: &Call) -> bool {
        call.name.starts_with("model:")
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a Call, _: &'a str) -> Outcome<'a> {
        Box::pin(async move {
            within(self.timeout, self.ask(Prompt::new(call))).await.map_err(|error| {
                tracing::warn!(request = call.name, %error, "going on without the model");
                error.into()
            })
        })
    }
}

impl Model {
    pub(super) fn new(config: &ModelConfig) -> Result<Self, Error> {
        let url = Url::parse(&config.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            Error::Setup("--model-url must be an http or https URL, such as http://localhost:8081/v1".to_owned())
        })?;
        url.set_path(&format!("{}{ROUTE}", url.path().trim_end_matches('/').trim_end_matches(ROUTE)));
        // The operator chose this host, so it may be an inner one. That does not open it to tools.
        let client = Client::new(Guard::allowing(url.host_str().as_slice())?);
        let key = config.key.as_deref().map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned);
        Ok(Self { client, url, name: config.name.clone(), key, timeout: config.timeout })
    }

    async fn ask(&self, prompt: Prompt) -> Result<Json, Failure> {
        let messages = json!([{"role": "system", "content": prompt.task}, {"role": "user", "content": prompt.data}]);
        let format =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": prompt.schema}});
        let exact = json!({"model": self.name, "messages": messages, "temperature": 0, "response_format": format});
        let completion = match self.post(&exact).await {
            // Not every endpoint takes a schema, and not every model a temperature.
            Err(Failure::Status(StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY)) => {
                self.post(&json!({"model": self.name, "messages": messages})).await
            }
            completion => completion,
        };
        object_in(&completion?).ok_or(Failure::NoCompletion)
    }

    async fn post(&self, body: &Json) -> Result<String, Failure> {
        let mut request = self.client.request(Method::POST, self.url.as_str())?;
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        fetch(request.header(CONTENT_TYPE, "application/json").body(body.to_string())).await
    }
}

/// A model that is not held to a schema may put words or a code fence around its JSON.
fn object_in(completion: &str) -> Option<Json> {
    let completion: Json = serde_json::from_str(completion).ok()?;
    let content = completion.pointer("/choices/0/message/content")?.as_str()?;
    serde_json::from_str(content.get(content.find('{')?..=content.rfind('}')?)?).ok()
}
