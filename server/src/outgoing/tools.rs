//! Calls the tools and lookup tables that have an HTTP binding.

use std::cell::RefCell;

use gatherflow_engine::{HttpRequest, Program, ToolError};
use reqwest::{Method, StatusCode};
use serde_json::Value as Json;
use tokio::time::sleep;

use super::client::{Client, fetch, within};
use super::failure::Failure;
use super::guard::Guard;
use super::oauth::Tokens;
use crate::service::{Call, Outcome, ToolRunner};

/// A shorter credential could be an ordinary word or number of a result.
const MIN_REDACTED_BYTES: usize = 8;

/// Gives the value of an environment variable.
type Environment = fn(&str) -> Option<String>;

pub(super) struct HttpTools {
    client: Client,
    tokens: Tokens,
    environment: Environment,
}

impl ToolRunner for HttpTools {
    fn takes(&self, program: &Program, call: &Call) -> bool {
        program.http_binding(&call.agent, &call.name).is_some()
    }

    fn run<'a>(&'a self, program: &'a Program, call: &'a Call, idempotency_key: &'a str) -> Outcome<'a> {
        Box::pin(async move {
            self.call(program, call, idempotency_key).await.inspect_err(|error| {
                tracing::warn!(tool = call.name, subtype = error.subtype, error = error.message, "a tool call failed");
            })
        })
    }
}

impl HttpTools {
    pub(super) fn new(guard: Guard, environment: Environment) -> Self {
        Self { client: Client::new(guard), tokens: Tokens::new(), environment }
    }

    async fn call(&self, program: &Program, call: &Call, idempotency_key: &str) -> Result<Json, ToolError> {
        let (mut request, credentials) = self.prepare(program, call)?;
        if let Some(name) = request.idempotency_header.take() {
            request.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            request.headers.push((name, idempotency_key.to_owned()));
        }
        if call.secure {
            request.retry_delays.clear();
            // A kept token might be refused, and the call then sent twice.
            request.client_credentials.iter().for_each(|credentials| self.tokens.forget(credentials));
        }
        let result = self.send_with_retries(&request).await?;
        Ok(credentials.iter().fold(result, |result, credential| redact(result, credential)))
    }

    /// The request, and the credentials that went into it.
    fn prepare(&self, program: &Program, call: &Call) -> Result<(HttpRequest, Vec<String>), ToolError> {
        let binding = program.http_binding(&call.agent, &call.name).ok_or(Failure::Unsendable)?;
        let credentials = RefCell::new(Vec::new());
        let request = binding.request(&call.args, &|name| {
            let value = (self.environment)(name)?;
            if name.starts_with("GATHERFLOW_AUTH_") {
                credentials.borrow_mut().push(value.trim().to_owned());
            }
            Some(value)
        })?;
        Ok((request, credentials.into_inner()))
    }

    async fn send_with_retries(&self, request: &HttpRequest) -> Result<Json, Failure> {
        let mut delays = request.retry_delays.iter();
        loop {
            match (within(request.timeout, self.send_authorised(request)).await, delays.next()) {
                (Err(failure), Some(&delay)) if failure.may_pass() => sleep(delay).await,
                (outcome, _) => return outcome,
            }
        }
    }

    async fn send_authorised(&self, request: &HttpRequest) -> Result<Json, Failure> {
        let Some(credentials) = &request.client_credentials else { return self.send(request, None).await };
        if let Some(token) = self.tokens.kept(credentials) {
            match self.send(request, Some(&token)).await {
                // The token has been revoked.
                Err(Failure::Status(StatusCode::UNAUTHORIZED)) => {}
                outcome => return outcome,
            }
        }
        let token = self.tokens.renew(&self.client, credentials).await?;
        self.send(request, Some(&token)).await
    }

    async fn send(&self, request: &HttpRequest, token: Option<&str>) -> Result<Json, Failure> {
        let method: Method = request.method.parse().map_err(|_| Failure::Unsendable)?;
        let needs_length = matches!(method, Method::POST | Method::PUT | Method::PATCH);
        let mut builder = self.client.request(method, &request.url)?;
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        builder = match &request.body {
            Some(body) if !body.is_empty() => builder.body(body.clone()),
            // Some servers answer 411 to a POST that does not state its length.
            _ if needs_length => builder.header(reqwest::header::CONTENT_LENGTH, 0),
            _ => builder,
        };
        match token {
            Some(token) => fetch(builder.bearer_auth(token)).await.map(|text| redact(read_result(text), token)),
            None => fetch(builder).await.map(read_result),
        }
    }
}

fn read_result(text: String) -> Json {
    serde_json::from_str(&text).unwrap_or(Json::String(text))
}

/// A service that echoes its request must not hand a credential to the conversation. The result is searched once it is
/// parsed, since JSON may escape any character.
fn redact(result: Json, credential: &str) -> Json {
    let hide = |text: &str| text.replace(credential, "[REDACTED]");
    match result {
        _ if credential.len() < MIN_REDACTED_BYTES => result,
        Json::String(text) => hide(&text).into(),
        Json::Number(number) if number.to_string().contains(credential) => hide(&number.to_string()).into(),
        Json::Array(items) => items.into_iter().map(|item| redact(item, credential)).collect(),
        Json::Object(entries) => {
            entries.into_iter().map(|(key, value)| (hide(&key), redact(value, credential))).collect()
        }
        _ => result,
    }
}
