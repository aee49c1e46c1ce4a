//! Endings as a receiver sees them. `tests/carriers` checks the signature with the standard's own package.

use std::collections::BTreeSet;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;
use tokio::time::timeout;

use super::delivery::{AT_ONCE, wait_after};
use super::signature::Signer;
use crate::testing::Site;

const SECRET: &str = "whsec_YS1zZWNyZXQtb2YtdHdlbnR5LWZvdXIh";
const FLOW: &str = r#"
AGENT: Lockers
GOAL: "Open a locker."
GATHER:
  hint:
    type: string
    transient: true
ESCALATE:
  context_for_human: [code]
  on_no_answer: bye
FLOW:
  ask:
    REASONING: false
    SET: hint = "blue door"
    GATHER:
      - code: required
        validate: "^\d{6}$"
        sensitive: true
    ON_RESULT:
      - IF: code == "999999"
        THEN: ESCALATE with REASON: "A jammed door"
    THEN: bye
  bye:
    REASONING: false
    THEN: COMPLETE
"#;

pub(crate) struct Receiver {
    /// Each post's id and body.
    pub(crate) posts: UnboundedReceiver<(String, Json)>,
    /// While there is none, posts wait for their answer.
    status: watch::Sender<Option<StatusCode>>,
}

impl Receiver {
    /// With a site that posts to it.
    pub(crate) async fn start() -> (Self, Site) {
        let ((sender, posts), status) = (unbounded_channel(), watch::Sender::new(Some(StatusCode::NO_CONTENT)));
        let answer = status.clone();
        let take = async move |headers: HeaderMap, body: String| {
            let mut status = answer.subscribe();
            let id = headers["webhook-id"].to_str().unwrap().to_owned();
            drop(sender.send((id, serde_json::from_str(&body).unwrap())));
            status.wait_for(Option::is_some).await.unwrap().unwrap()
        };
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut site = Site::new(FLOW);
        site.config.webhook.url = Some(format!("http://{}/", socket.local_addr().unwrap()));
        site.config.webhook.secrets = Some(SECRET.to_owned());
        site.config.outgoing.allowed_hosts.push("127.0.0.1".to_owned());
        tokio::spawn(axum::serve(socket, Router::new().fallback(take)).into_future());
        (Self { posts, status }, site)
    }

    pub(crate) async fn next(&mut self) -> (String, Json) {
        timeout(Duration::from_secs(60), self.posts.recv()).await.unwrap().unwrap()
    }
}

#[tokio::test]
async fn each_ending_is_posted_once_with_nothing_sensitive_or_transient() {
    let (mut receiver, site) = Receiver::start().await;
    let server = site.serve().await;
    let jammed = json!({"text": "999999"});
    let conversations = [
        vec![(json!({"text": "271828"}), Some("completed")), (json!({"text": "thanks"}), None)],
        vec![(json!({"hangup": true}), Some("abandoned")), (json!({"hangup": true}), None)],
        vec![(jammed.clone(), Some("escalated")), (json!({"transfer": "answered"}), None)],
        vec![(jammed, Some("escalated")), (json!({"transfer": "busy"}), Some("completed"))],
    ];
    for inputs in conversations {
        let session = server.start(json!({"vars": {"caller": {"from": "+12025550100"}}})).await;
        for (input, ending) in inputs {
            assert_eq!(server.send(&session, input).await.status, 200);
            let Some(ending) = ending else { continue };
            let (_, body) = receiver.next().await;
            let data = &body["data"];
            assert_eq!(body["type"], format!("conversation.{ending}"));
            assert!(session.ends_with(data["session"].as_str().unwrap()));
            assert_eq!([&data["flow"], &data["channel"], &data["caller"]], ["main", "chat", "+12025550100"]);
            assert_eq!(data["escalation"]["context"]["code"].is_string(), ending == "escalated");
            assert!(["271828", "999999", "blue door"].iter().all(|it| !body.to_string().contains(it)), "{body}");
        }
    }
    server.stop().await;
    assert!(receiver.posts.is_empty());
}

#[tokio::test]
async fn a_caller_who_never_speaks_has_abandoned_the_call() {
    let (mut receiver, site) = Receiver::start().await;
    let server = site.serve().await;
    let session = server.start(json!({"channel": "voice"})).await;
    while server.send(&session, json!({"no_input": true})).await.json()["turn"]["status"] == "waiting" {}
    assert_eq!(receiver.next().await.1["type"], "conversation.abandoned");
}

#[tokio::test]
async fn a_chat_that_only_escalates_again_is_stopped_as_soon_as_a_call() {
    let (receiver, site) = Receiver::start().await;
    site.write("main.agent.abl", &FLOW.replace("on_no_answer: bye", "on_no_answer: ESCALATE"));
    let server = site.serve().await;
    let chat = server.post("/chat/sessions", json!({})).await.json();
    let inputs = format!("/chat/sessions/{}/inputs", chat["id"].as_str().unwrap());
    let ended = server.post(&inputs, json!({"revision": 1, "input": {"text": "999999"}})).await.json();
    assert_eq!(ended["status"], "escalated");
    server.stop().await;
    assert_eq!(receiver.posts.len(), 6);
}

#[tokio::test]
async fn a_session_that_expires_is_abandoned_once_between_two_servers() {
    let (mut receiver, mut site) = Receiver::start().await;
    site.config.ttl = Duration::from_millis(100);
    let servers = [site.serve().await, site.serve().await];
    for server in servers.iter().cycle().take(6) {
        server.start(json!({})).await;
    }
    let mut sessions = BTreeSet::new();
    for _ in 0..6 {
        let (_, body) = receiver.next().await;
        assert_eq!((&body["type"], &body["data"]["timed_out"]), (&json!("conversation.abandoned"), &json!(true)));
        assert_eq!((&body["data"]["step"], &body["data"]["vars"]), (&json!("ask"), &json!({})));
        assert!(sessions.insert(body["data"]["session"].to_string()));
    }
    for server in servers {
        server.stop().await;
    }
    assert!(receiver.posts.is_empty());
}

#[tokio::test]
async fn a_refused_webhook_is_sent_again_unchanged_by_the_next_server() {
    let (mut receiver, site) = Receiver::start().await;
    receiver.status.send_replace(Some(StatusCode::SERVICE_UNAVAILABLE));
    let server = site.serve().await;
    server.say(&server.start(json!({})).await, "271828").await;
    let first = receiver.next().await;
    server.stop().await;
    while receiver.posts.try_recv().is_ok() {}
    receiver.status.send_replace(Some(StatusCode::OK));
    let server = site.serve().await;
    assert_eq!(receiver.next().await, first);
    server.stop().await;
    assert!(!site.has_stored("conversation.completed").await);
}

#[tokio::test]
async fn a_post_that_hangs_holds_up_no_other_and_a_backlog_drains() {
    let (mut receiver, site) = Receiver::start().await;
    receiver.status.send_replace(None);
    let server = site.serve().await;
    let mut ids = BTreeSet::new();
    for waiting in 1..=2 {
        server.say(&server.start(json!({})).await, "271828").await;
        ids.insert(receiver.next().await.0);
        assert_eq!(receiver.status.receiver_count(), waiting);
    }
    for _ in 0..AT_ONCE {
        server.say(&server.start(json!({})).await, "271828").await;
    }
    receiver.status.send_replace(Some(StatusCode::OK));
    while ids.len() < AT_ONCE + 2 {
        ids.insert(receiver.next().await.0);
    }
}

#[tokio::test]
async fn a_url_or_a_secret_that_is_not_safe_stops_the_start() {
    let (_receiver, mut site) = Receiver::start().await;
    for secrets in [None, Some(""), Some("whsec_c2hvcnQ="), Some("not base64"), Some(&*format!("{SECRET},"))] {
        site.config.webhook.secrets = secrets.map(str::to_owned);
        assert!(site.refusal().await.contains("needs GATHERFLOW_WEBHOOK_SECRET"));
    }
    site.config.webhook.secrets = Some(SECRET.to_owned());
    site.config.outgoing.allowed_hosts.clear();
    assert!(site.refusal().await.contains("must be an https URL"));
    site.config.webhook.url = site.config.webhook.url.map(|url| url.replace("http", "https"));
    assert!(site.refusal().await.contains("not on the public internet"));
}

#[test]
fn each_secret_signs() {
    let other = "whsec_YW5vdGhlci1vbmUtb2YtdGhlLXNhbWUtc2l6ZQ==";
    let signature = |secrets: &str| Signer::parse(secrets).unwrap().headers("id", 1, "{}")[2].1.clone();
    assert_eq!(signature(&format!("{SECRET}, {other}")), format!("{} {}", signature(SECRET), signature(other)));
}

#[test]
fn the_wait_doubles_up_to_an_hour_and_heeds_retry_after() {
    let cases = [
        (1, None, 1),
        (4, None, 8),
        (13, None, 3600),
        (u32::MAX, None, 3600),
        (1, Some(90), 90),
        (1, Some(u64::MAX), 3600),
    ];
    for (attempts, asked_for, seconds) in cases {
        let (wait, least) = (wait_after(attempts, asked_for.map(Duration::from_secs)), Duration::from_secs(seconds));
        assert!((least..=least * 5 / 4).contains(&wait), "{attempts}: {wait:?}");
    }
}
