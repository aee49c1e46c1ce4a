//! Tool calls that the server makes itself.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gatherflow_engine::{Input, Program};
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use super::{KENNEL, TOLL, eventually, send_keyed};
use crate::service::{Answer, OutcomeFuture, SessionId, ToolCall, ToolRunner, expire, unix_ms};
use crate::testing::{Site, TestServer};

on_both_stores! {
    one_answer_holds_all_that_was_said_around_a_call: KENNEL,
    during_a_call_only_a_hangup_is_taken: KENNEL,
    a_dead_servers_call_is_made_again_under_the_same_key: KENNEL,
    a_dead_servers_secure_call_is_not_made_again: TOLL,
    a_payment_is_recorded_when_its_caller_hangs_up_through_another_server: TOLL,
}

/// Takes every call, and answers each when it is let go.
#[derive(Clone)]
struct Tool {
    result: Json,
    keys: Arc<Mutex<Vec<String>>>,
    gate: Arc<Semaphore>,
}

impl Tool {
    fn held(result: Json) -> Self {
        Self { result, keys: Arc::default(), gate: Arc::new(Semaphore::new(0)) }
    }

    fn answering(result: Json) -> Self {
        let tool = Self::held(result);
        tool.gate.close();
        tool
    }

    fn keys(&self) -> Vec<String> {
        self.keys.lock().unwrap().clone()
    }

    async fn serve(&self, site: &Site, lease: Duration) -> TestServer {
        let runner: Box<dyn ToolRunner> = Box::new(self.clone());
        site.serve_with(|settings| (settings.runners, settings.lease) = (vec![runner], lease)).await
    }
}

impl ToolRunner for Tool {
    fn takes(&self, _: &Program, _: &ToolCall) -> bool {
        true
    }

    fn run<'a>(&'a self, _: &'a Program, _: &'a ToolCall, idempotency_key: &'a str) -> OutcomeFuture<'a> {
        self.keys.lock().unwrap().push(idempotency_key.to_owned());
        Box::pin(async {
            let _ = self.gate.acquire().await;
            Ok(self.result.clone())
        })
    }
}

const LONG: Duration = Duration::from_secs(600);
const BRIEF: Duration = Duration::from_millis(300);

/// Begins a session and sends `inputs`, without waiting for the call that the last one leads to.
async fn reach_call(server: &TestServer, channel: &str, inputs: [&str; 2]) -> (String, Answer) {
    let session = server.start(json!({"channel": channel})).await;
    server.say(&session, inputs[0]).await;
    let id = SessionId::parse(session.rsplit('/').next().unwrap()).unwrap();
    let answer = server.service.send(&id, Input::text(inputs[1]).into()).await.unwrap();
    assert!(answer.running);
    (session, answer)
}

/// Runs a server until it is in the middle of a call, then drops its tasks as a crash would.
async fn crash_in_call(site: Site, tool: Tool, channel: &'static str, inputs: [&'static str; 2]) -> (Site, String) {
    let doomed = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let session = runtime.block_on(async {
            let server = tool.serve(&site, BRIEF).await;
            let (session, _) = reach_call(&server, channel, inputs).await;
            eventually("the call was made", async || tool.keys().len() == 1).await;
            session
        });
        (site, session)
    };
    tokio::task::spawn_blocking(doomed).await.unwrap()
}

async fn one_answer_holds_all_that_was_said_around_a_call(site: Site) {
    let tool = Tool::answering(json!({"run": "B4"}));
    let server = tool.serve(&site, LONG).await;
    let session = server.start(json!({})).await;
    server.say(&session, "K123456").await;

    let reply = send_keyed(&server, &session, "a", json!({"text": "2"})).await;
    let answer = reply.json();
    assert_eq!((&answer["revision"], &answer["turn"]["status"]), (&json!(3), &json!("completed")));
    assert_eq!(answer["turn"]["say"].as_array().unwrap()[..2], ["One moment.", "Run B4 is yours."]);
    assert_eq!(send_keyed(&server, &session, "a", json!({"text": "2"})).await.text, reply.text);
    assert_eq!(server.get(&session).await.text, reply.text);
    assert_eq!(tool.keys(), [format!("{}-1", answer["id"].as_str().unwrap())]);
}

async fn during_a_call_only_a_hangup_is_taken(site: Site) {
    let tool = Tool::held(json!({"run": "B4"}));
    let server = tool.serve(&site, LONG).await;
    let (session, answer) = reach_call(&server, "chat", ["K123456", "2"]).await;
    assert!(answer.turn.contains("One moment.") && !answer.turn.contains("K123456"), "{}", answer.turn);

    server.send(&session, json!({"tool_result": {"run": "Z9"}})).await.is_problem(409, "tool_running");
    let left = server.send(&session, json!({"hangup": true})).await;
    assert_eq!(left.json()["turn"]["status"], "abandoned");
    tool.gate.close();
    server.service.settle(answer, LONG).await.unwrap();
    assert_eq!(server.get(&session).await.text, left.text);
}

async fn a_dead_servers_call_is_made_again_under_the_same_key(site: Site) {
    let tool = Tool::held(json!({"run": "B4"}));
    let (site, session) = crash_in_call(site, tool.clone(), "chat", ["K123456", "2"]).await;
    tool.gate.close();

    let answer = tool.serve(&site, LONG).await.get(&session).await.json();
    assert_eq!(answer["turn"]["say"].as_array().unwrap()[..2], ["One moment.", "Run B4 is yours."]);
    let keys = tool.keys();
    assert_eq!((keys.len(), &keys[0]), (2, &keys[1]));
}

async fn a_dead_servers_secure_call_is_not_made_again(site: Site) {
    let tool = Tool::held(json!({"state": "taken"}));
    let (site, session) = crash_in_call(site, tool.clone(), "voice", ["378282246310005", "905317"]).await;
    assert!(!site.has_stored("378282246310005").await);
    tool.gate.close();

    let answer = tool.serve(&site, LONG).await.get(&session).await.json();
    assert_eq!((&answer["turn"]["say"][0], tool.keys().len()), (&json!("Please pay at the booth."), 1));
}

async fn a_payment_is_recorded_when_its_caller_hangs_up_through_another_server(site: Site) {
    let tool = Tool::held(json!({"state": "taken", "ref": "T-81"}));
    let (server, other) = (tool.serve(&site, LONG).await, tool.serve(&site, LONG).await);
    let (session, answer) = reach_call(&server, "voice", ["378282246310005", "905317"]).await;
    for _ in 0..2 {
        let left = other.service.send(&answer.id, Input::Hangup.into()).await.unwrap();
        assert_eq!((left.running, left.revision), (true, answer.revision + 1));
    }
    tool.gate.close();
    let turn = &other.get(&session).await.json()["turn"];
    assert_eq!((&turn["status"], &turn["vars"]["receipt"]["ref"]), (&json!("abandoned"), &json!("T-81")));
    assert_eq!((&turn["say"], &turn["speak"]), (&json!([]), &Json::Null));
    assert_eq!(other.say(&session, "hello").await["status"], "abandoned");
}

#[tokio::test]
async fn a_hangup_clears_transient_values_though_its_calls_outcome_escalates() {
    let top = "GATHER:\n  plate:\n    type: string\n    transient: true\nESCALATE:\n  on_no_answer: unpaid\nFLOW:";
    let site = Site::new(
        &TOLL
            .replace("FLOW:", top)
            .replace("ref}}.\"\n    THEN: COMPLETE", "ref}}.\"\n    SET: plate = \"KX51\"\n    THEN: ESCALATE"),
    );
    let tool = Tool::held(json!({"state": "taken", "ref": "T-81"}));
    let server = tool.serve(&site, LONG).await;
    let (session, answer) = reach_call(&server, "voice", ["378282246310005", "905317"]).await;
    server.service.send(&answer.id, Input::Hangup.into()).await.unwrap();
    tool.gate.close();
    let turn = &server.get(&session).await.json()["turn"];
    assert!(turn["trace"].to_string().contains("escalation"));
    assert_eq!([&turn["status"], &turn["vars"]["receipt"]["ref"]], ["abandoned", "T-81"]);
    assert_eq!([&turn["vars"]["plate"], &server.say(&session, "hello").await["vars"]["plate"]], [&Json::Null; 2]);
    server.send(&session, json!({"transfer": "busy"})).await.is_problem(409, "unexpected_input");
}

/// Its call is a POST, and is followed by another.
fn kennel_that_books_twice() -> Site {
    let binding = "the dog\"\n    type: http\n    method: POST\n    endpoint: https://kennel.example/runs";
    Site::new(
        &KENNEL.replace("the dog\"", binding).replace("yours.\"\n    THEN: COMPLETE", "yours.\"\n    THEN: reserve"),
    )
}

#[tokio::test]
async fn a_hangup_waits_for_a_call_with_side_effects_and_no_other_is_started() {
    let (site, tool) = (kennel_that_books_twice(), Tool::held(json!({"run": "B4"})));
    let server = tool.serve(&site, LONG).await;
    let (session, answer) = reach_call(&server, "chat", ["K123456", "2"]).await;
    let release = async {
        eventually("the hang-up was noted", async || server.service.latest(&answer.id).await.unwrap().revision == 4)
            .await;
        tool.gate.close();
    };
    let (left, ()) = tokio::join!(send_keyed(&server, &session, "bye", json!({"hangup": true})), release);
    let turn = &left.json()["turn"];
    assert_eq!((&turn["status"], &turn["vars"]["booking"]["run"]), (&json!("abandoned"), &json!("B4")));
    assert_eq!(turn["say"], json!([]));
    assert_eq!(send_keyed(&server, &session, "bye", json!({"hangup": true})).await.text, left.text);
    assert_eq!(tool.keys().len(), 1);
    let fixture = server.get(&format!("{session}/fixture")).await.text.to_lowercase();
    assert!(fixture.split_once("b4").unwrap().1.contains("hangup"), "{fixture}");
}

#[tokio::test]
async fn a_call_whose_server_and_caller_have_both_gone_is_still_finished() {
    let tool = Tool::held(json!({"run": "B4"}));
    let (site, session) = crash_in_call(kennel_that_books_twice(), tool.clone(), "chat", ["K123456", "2"]).await;
    let server = tool.serve(&site, BRIEF).await;
    let id = SessionId::parse(session.rsplit('/').next().unwrap()).unwrap();
    server.service.send(&id, Input::Hangup.into()).await.unwrap();
    tool.gate.close();
    let turn = &server.get(&session).await.json()["turn"];
    assert_eq!((&turn["status"], &turn["vars"]["booking"]["run"]), (&json!("abandoned"), &json!("B4")));
    let keys = tool.keys();
    assert_eq!((keys.len(), &keys[0]), (2, &keys[1]));
}

#[tokio::test]
async fn a_payment_made_while_postgres_is_down_is_kept_once_it_is_back() {
    let Some(mut site) = super::postgres::site(TOLL).await else { return };
    let switch = super::postgres::add_switch(&mut site).await;
    let (tool, lease) = (Tool::held(json!({"state": "taken", "ref": "T-81"})), Duration::from_secs(2));
    let server = tool.serve(&site, lease).await;
    let (session, _) = reach_call(&server, "voice", ["378282246310005", "905317"]).await;

    switch.send_replace(false);
    tool.gate.close();
    tokio::time::sleep(lease).await;
    switch.send_replace(true);
    eventually("the store was back", async || server.get(&session).await.status == 200).await;
    assert_eq!(server.get(&session).await.json()["turn"]["say"][0], "Paid, reference T-81.");
}

#[tokio::test]
async fn a_session_does_not_expire_during_a_call() {
    let (mut site, tool) = (Site::new(KENNEL), Tool::held(json!({"run": "B4"})));
    site.config.ttl = Duration::from_secs(60);
    let server = tool.serve(&site, LONG).await;
    let (_, answer) = reach_call(&server, "chat", ["K123456", "2"]).await;
    expire(&server.service, unix_ms() + 120_000).await.unwrap();
    assert!(server.service.latest(&answer.id).await.is_ok());
    expire(&server.service, i64::MAX).await.unwrap();
    assert!(server.service.latest(&answer.id).await.is_err());
}

#[tokio::test]
async fn a_server_that_is_stopped_finishes_its_calls_first() {
    let (site, tool) = (Site::new(KENNEL), Tool::held(json!({"run": "B4"})));
    let server = tool.serve(&site, LONG).await;
    let (session, _) = reach_call(&server, "chat", ["K123456", "2"]).await;
    tokio::join!(server.stop(), async { tool.gate.close() });
    assert_eq!(site.serve().await.get(&session).await.json()["turn"]["status"], "completed");
}

#[tokio::test]
async fn a_result_that_the_engine_refuses_is_a_failed_call() {
    let nested = (0..100).fold(json!(1), |inner, _| json!([inner]));
    let site = Site::new(KENNEL);
    let server = Tool::answering(nested).serve(&site, LONG).await;
    let session = server.start(json!({})).await;
    server.say(&session, "K123456").await;
    assert_eq!(server.say(&session, "2").await["say"][1], "The diary is closed.");
}

#[tokio::test]
async fn a_flow_that_calls_for_ever_is_hung_up_on() {
    let endless = KENNEL.replace("    THEN: done", "    THEN: reserve");
    let site = Site::new(&format!("{endless}\nEXECUTION:\n  max_flow_iterations: 1000\n"));
    let tool = Tool::answering(json!({"run": "B4"}));
    let server = tool.serve(&site, LONG).await;
    let session = server.start(json!({})).await;
    server.say(&session, "K123456").await;
    assert_eq!(server.say(&session, "2").await["status"], "abandoned");
    assert_eq!(tool.keys().len(), 200);
}
