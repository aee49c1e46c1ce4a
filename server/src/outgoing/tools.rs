//! Calls the tools and lookup tables that have an HTTP binding.

use gatherflow_engine::{HttpRequest, Program, ToolError};
use reqwest::{Method, StatusCode};
use serde_json::Value as Json;
use tokio::time::sleep;

use super::client::{GuardedClient, fetch, within};
use super::error::SendError;
use super::guard::HostGuard;
use super::oauth::TokenCache;
use super::result::{read_result, redact};
use super::retry_after::RetryAfter;
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};

/// Gives the value of an environment variable.
type ReadVariable = fn(&str) -> Option<String>;

pub(super) struct HttpTools {
    client: GuardedClient,
    tokens: TokenCache,
    retry_after: RetryAfter,
    environment: ReadVariable,
}

impl ToolRunner for HttpTools {
    fn takes(&self, program: &Program, call: &ToolCall) -> bool {
        program.http_binding(&call.agent, &call.name).is_some()
    }

    fn run<'a>(&'a self, program: &'a Program, call: &'a ToolCall, idempotency_key: &'a str) -> OutcomeFuture<'a> {
        Box::pin(async move {
            self.call(program, call, idempotency_key).await.inspect_err(|error| {
                tracing::warn!(tool = call.name, subtype = error.subtype, error = error.message, "a tool call failed");
            })
        })
    }
}

impl HttpTools {
    pub(super) fn new(guard: HostGuard, environment: ReadVariable) -> Self {
        Self {
            client: GuardedClient::new(guard),
            tokens: TokenCache::new(),
            retry_after: RetryAfter::new(),
            environment,
        }
    }

    async fn call(&self, program: &Program, call: &ToolCall, idempotency_key: &str) -> Result<Json, ToolError> {
        let binding = program.http_binding(&call.agent, &call.name).ok_or(SendError::Unsendable)?;
        let mut request = binding.request(&call.args, &self.environment)?;
        if let Some(name) = request.idempotency_header.take() {
            request.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            request.headers.push((name, idempotency_key.to_owned()));
        }
        if call.secure {
            request.retry_delays.clear();
            // A cached token might be refused, and the call would then be sent a second time.
            request.client_credentials.iter().for_each(|credentials| self.tokens.forget(credentials));
        }
        let result = self.send_with_retries(&request, idempotency_key).await?;
        Ok(request.credentials.iter().fold(result, |result, credential| redact(result, credential)))
    }

    async fn send_with_retries(&self, request: &HttpRequest, idempotency_key: &str) -> Result<Json, SendError> {
        let mut delays = request.retry_delays.iter();
        loop {
            self.retry_after.wait(idempotency_key).await?;
            let error = match within(request.timeout, self.send_authorised(request)).await {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            self.retry_after.note(idempotency_key, &error);
            match delays.next() {
                Some(&delay) if error.is_transient() => sleep(delay).await,
                _ => return Err(error),
            }
        }
    }

    async fn send_authorised(&self, request: &HttpRequest) -> Result<Json, SendError> {
        let Some(credentials) = &request.client_credentials else { return self.send(request, None).await };
        if let Some(token) = self.tokens.kept(credentials) {
            match self.send(request, Some(&token)).await {
                // The token has been revoked.
                Err(SendError::Status { status: StatusCode::UNAUTHORIZED, .. }) => {}
                outcome => return outcome,
            }
        }
        let token = self.tokens.renew(&self.client, credentials).await?;
        self.send(request, Some(&token)).await
    }

    async fn send(&self, request: &HttpRequest, token: Option<&str>) -> Result<Json, SendError> {
        let method: Method = request.method.parse().map_err(|_| SendError::Unsendable)?;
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
        if let Some(token) = token {
            builder = builder.bearer_auth(token);
        }
        let result = read_result(fetch(builder).await?)?;
        Ok(token.into_iter().fold(result, redact))
    }
}
