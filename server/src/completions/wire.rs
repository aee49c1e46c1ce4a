//! Replies and errors in OpenAI's format.

use axum::body::Body;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use gatherflow_engine::Channel;
use serde_json::{Value as Json, json};

use super::conversation::Completion;
use super::reply::ChatReply;
use super::request::ChatRequest;
use crate::http::{JSON, Problem};
use crate::service::{ServiceError, SessionId};

/// What every object of one response repeats.
pub(super) struct Envelope {
    id: String,
    created: i64,
    model: String,
    separator: &'static str,
    streams_usage: bool,
}

impl Envelope {
    pub(super) fn new(request: &ChatRequest, now: i64) -> Result<Self, ServiceError> {
        Ok(Self {
            id: format!("chatcmpl-{}", SessionId::random()?.as_str()),
            created: now,
            model: request.flow.clone(),
            separator: if request.start.channel == Channel::Chat { "\n" } else { " " },
            streams_usage: request.streams_usage,
        })
    }

    pub(super) fn whole(&self, completion: &Completion) -> String {
        let reply = &completion.reply;
        let mut message = json!({"role": "assistant", "content": reply.lines.join(self.separator)});
        insert(&mut message, "tool_calls", tool_call(reply).map(|call| json!([call])));
        let choices = json!([{"index": 0, "message": message, "finish_reason": finish_reason(reply)}]);
        self.object("chat.completion", completion, choices, true).to_string()
    }

    /// Server-sent events. The text and the call come in chunks of their own, since Pipecat reads only one from each.
    pub(super) fn events(&self, completion: &Completion) -> String {
        let reply = &completion.reply;
        let text = json!({"role": "assistant", "content": reply.lines.join(self.separator)});
        let call = tool_call(reply).map(|mut call| {
            insert(&mut call, "index", Some(0.into()));
            (json!({"tool_calls": [call]}), None)
        });
        let deltas = [Some((text, None)), call, Some((json!({}), Some(finish_reason(reply))))].into_iter().flatten();
        let chunk = |choices, has_usage| self.object("chat.completion.chunk", completion, choices, has_usage);
        let chunks =
            deltas.map(|(delta, end)| chunk(json!([{"index": 0, "delta": delta, "finish_reason": end}]), false));
        let usage = self.streams_usage.then(|| chunk(json!([]), true));
        chunks.chain(usage).map(|chunk| event(&chunk)).chain(["data: [DONE]\n\n".to_owned()]).collect()
    }

    fn object(&self, kind: &str, completion: &Completion, choices: Json, has_usage: bool) -> Json {
        let mut object =
            json!({"id": self.id, "object": kind, "created": self.created, "model": self.model, "choices": choices});
        let usage = json!({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0});
        insert(&mut object, "usage", has_usage.then_some(usage));
        insert(&mut object, "session_id", completion.session.as_ref().map(|id| id.as_str().into()));
        object
    }
}

fn insert(object: &mut Json, key: &str, value: Option<Json>) {
    if let (Json::Object(entries), Some(value)) = (object, value) {
        entries.insert(key.to_owned(), value);
    }
}

fn tool_call(reply: &ChatReply) -> Option<Json> {
    let call = reply.call.as_ref()?;
    let function = json!({"name": call.name, "arguments": json!(call.arguments).to_string()});
    Some(json!({"id": call.id.to_string(), "type": "function", "function": function}))
}

fn finish_reason(reply: &ChatReply) -> &'static str {
    if reply.call.is_some() { "tool_calls" } else { "stop" }
}

pub(super) fn event(data: &Json) -> String {
    format!("data: {data}\n\n")
}

pub(super) fn error(problem: &Problem) -> Json {
    let kind = match problem.status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "authentication_error",
        StatusCode::TOO_MANY_REQUESTS => "rate_limit_error",
        status if status.is_server_error() => "server_error",
        _ => "invalid_request_error",
    };
    json!({"error": {"message": problem.detail, "type": kind, "param": null, "code": problem.code}})
}

/// Rewrites a [`Problem`], whether a handler or the gate before it gave that.
pub(crate) async fn reshape_error(mut response: Response) -> Response {
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(JSON));
        headers.remove(header::CONTENT_LENGTH);
        // OpenAI's clients send a request again after any 409, unless they are told not to.
        if problem.status == StatusCode::CONFLICT && problem.code != "contended" {
            headers.insert("x-should-retry", HeaderValue::from_static("false"));
        }
        *response.body_mut() = Body::from(error(&problem).to_string());
    }
    response
}
