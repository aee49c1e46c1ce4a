//! The endpoint as a voice platform sees it.

mod hearing;
mod protocol;
mod secrets;
mod time;
mod tools;
mod turns;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gatherflow_engine::Program;
use serde_json::{Value as Json, json};

use super::COMPLETIONS_PATH;
use super::conversation::Conversations;
use super::request::ChatRequest;
use super::wire::{self, Envelope};
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};
use crate::testing::{Site, TestServer};

const HIRE: &str = include_str!("hire.agent.abl");
const GREETING: &str = "Harbour Bikes. Which day is it for?";
const HOW_MANY: &str = "How many bikes would you like?";
const TWO: &str = "I heard 2. Is that right?";
const DAY: &str = "March 9th 2099";

/// Makes the calls to `charge`, as an HTTP binding would.
#[derive(Clone, Default)]
struct Bank {
    charges: Arc<Mutex<Vec<Json>>>,
    delay: Duration,
}

impl Bank {
    async fn serve(&self, site: &Site) -> TestServer {
        site.serve_with(|settings| settings.runners = vec![Box::new(self.clone())]).await
    }

    fn charges(&self) -> Vec<Json> {
        self.charges.lock().unwrap().clone()
    }
}

impl ToolRunner for Bank {
    fn takes(&self, _: &Program, call: &ToolCall) -> bool {
        call.name == "charge"
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a ToolCall, _: &'a str) -> OutcomeFuture<'a> {
        self.charges.lock().unwrap().push(json!(call.args));
        Box::pin(async {
            tokio::time::sleep(self.delay).await;
            Ok(json!({"receipt": "R1", "state": "taken", "ref": "R1"}))
        })
    }
}

async fn serve(flow: &str) -> (Site, TestServer, Bank) {
    let (site, bank) = (Site::new(flow), Bank::default());
    let server = bank.serve(&site).await;
    (site, server, bank)
}

fn declared(names: &[&str]) -> Json {
    names.iter().map(|name| json!({"type": "function", "function": {"name": name}})).collect()
}

/// Keeps a history, as a platform does.
#[derive(Clone)]
struct Client<'s> {
    server: &'s TestServer,
    body: Json,
    /// If set, requests go past HTTP to this endpoint, at this Unix time.
    clock: Option<(Arc<Conversations>, i64)>,
    session: Option<String>,
}

impl<'s> Client<'s> {
    fn unnamed(server: &'s TestServer) -> Self {
        let messages = json!([{"role": "system", "content": "Be brief."}]);
        let body = json!({"model": "main", "messages": messages, "tools": declared(&["unlock"])});
        Self { server, body, clock: None, session: None }
    }

    fn named(server: &'s TestServer, name: &str) -> Self {
        let mut client = Self::unnamed(server);
        client.body["metadata"] = json!({"conversation_id": name});
        client
    }

    /// A call that has got as far as the read-back of two bikes, which is not in the history yet.
    async fn before_read_back(mut self) -> Self {
        assert_eq!(self.play().await, GREETING);
        assert_eq!(self.say(DAY).await, HOW_MANY);
        self.add("user", "two");
        self
    }

    async fn at_read_back(self) -> Self {
        let mut client = self.before_read_back().await;
        assert_eq!(client.play().await, TWO);
        client
    }

    fn messages(&mut self) -> &mut Vec<Json> {
        self.body["messages"].as_array_mut().unwrap()
    }

    fn add(&mut self, role: &str, content: &str) {
        self.messages().push(json!({"role": role, "content": content}));
    }

    async fn response(&self) -> Json {
        let Some((endpoint, now)) = self.clock.clone() else {
            return self.server.post(COMPLETIONS_PATH, self.body.clone()).await.json();
        };
        let request = Arc::new(ChatRequest::read(&self.body).unwrap());
        match endpoint.complete(Arc::clone(&request), now).await {
            Ok(completion) => Envelope::new(&request, now).unwrap().whole(&completion).parse().unwrap(),
            Err(problem) => wire::error(&problem),
        }
    }

    async fn refusal(&self) -> Json {
        self.response().await["error"]["code"].take()
    }

    /// The reply's message, which is not kept.
    async fn ask(&mut self) -> Json {
        let mut response = self.response().await;
        assert!(response.get("error").is_none(), "{response}\n{}", self.body);
        self.session = response["session_id"].as_str().map(|id| format!("/v1/sessions/{id}"));
        response["choices"][0]["message"].take()
    }

    /// Sends `words`, and abandons them.
    async fn guess(&self, words: &str) -> Json {
        let mut guessing = self.clone();
        guessing.add("user", words);
        guessing.ask().await
    }

    /// Keeps the reply, and returns its text.
    async fn play(&mut self) -> String {
        let message = self.ask().await;
        self.messages().push(message.clone());
        message["content"].as_str().unwrap().to_owned()
    }

    async fn say(&mut self, words: &str) -> String {
        self.add("user", words);
        self.play().await
    }

    /// The name and arguments of the last reply's call.
    fn call(&mut self) -> (String, Json) {
        let function = &self.messages().last().unwrap()["tool_calls"][0]["function"];
        (function["name"].as_str().unwrap().to_owned(), function["arguments"].as_str().unwrap().parse().unwrap())
    }

    /// Answers the last reply's call, and returns its id.
    fn add_result(&mut self, content: &str) -> String {
        let id = self.messages().last().unwrap()["tool_calls"][0]["id"].as_str().unwrap().to_owned();
        self.messages().push(json!({"role": "tool", "tool_call_id": id, "content": content}));
        id
    }

    async fn run(&mut self, tool: &str, result: &str) -> String {
        assert_eq!(self.call().0, tool);
        self.add_result(result);
        self.play().await
    }

    /// Says yes to the read-back, and gets as far as the call to `unlock`.
    async fn pay(&mut self) {
        assert_eq!(self.say("yes").await, "One moment.");
        assert_eq!(self.run("gatherflow_continue", "ok").await, "");
        assert_eq!(self.call(), ("unlock".to_owned(), json!({"receipt": "R1"})));
    }

    /// The stored session's latest answer.
    async fn stored(&self) -> Json {
        self.server.get(self.session.as_ref().unwrap()).await.json()
    }
}
