use std::time::Duration;

use gatherflow_engine::{Program, ToolError, compile};
use serde_json::{Value as Json, json};

use super::{HANG, Remote, Scripted, scripted};
use crate::outgoing::error::MAX_ANSWER_BYTES;
use crate::outgoing::guard::HostGuard;
use crate::outgoing::tools::HttpTools;
use crate::service::{ToolCall, ToolRunner};
use crate::testing::Site;

const SECRET: &str = "open sesame/42";

fn flow(url: &str, keys: &str) -> String {
    format!(
        r#"AGENT: Mill
GOAL: "Order flour."
TOOLS:
  order(grain: string, sacks: integer = 2) -> object
    type: http
    endpoint: "{url}/grains/{{grain}}"
    method: POST
    {keys}
LOOKUP_TABLES:
  grains:
    source: api
    endpoint: "{url}/known"
FLOW:
  ask:
    REASONING: false
    GATHER:
      - grain: required
        semantics:
          lookup: grains
    THEN: place
  place:
    REASONING: false
    CALL: order
      AS: placed
    RESPOND: "Ready on {{{{placed.day}}}}."
    THEN: COMPLETE
"#
    )
}

/// The tool `order`, with more keys, bound to a scripted service.
struct Order {
    remote: Remote,
    program: Program,
    tools: HttpTools,
    secure: bool,
}

impl Order {
    async fn new(keys: &[&str], script: &[(u16, &str)]) -> Self {
        Self::bound_to(Remote::answering(script).await, keys)
    }

    async fn in_full(keys: &[&str], script: Vec<Scripted>) -> Self {
        Self::bound_to(Remote::answering_in_full(script).await, keys)
    }

    fn bound_to(remote: Remote, keys: &[&str]) -> Self {
        let program = compile(&flow(&remote.url(), &keys.join("\n    ").replace("URL", &remote.url()))).unwrap();
        let environment = |name: &str| (name == "GATHERFLOW_AUTH_ORDER").then(|| SECRET.to_owned());
        Self {
            remote,
            program,
            tools: HttpTools::new(HostGuard::allowing(&["127.0.0.1"]).unwrap(), environment),
            secure: false,
        }
    }

    async fn call(&self) -> Result<Json, ToolError> {
        let call = json!({"agent": "Mill", "id": 1, "name": "order", "args": {"grain": "rye/../x", "sacks": 2}});
        self.tools
            .run(&self.program, &ToolCall { secure: self.secure, ..serde_json::from_value(call).unwrap() }, "key-1")
            .await
    }

    /// The subtype of the failure, which shows neither the secret nor the URL.
    async fn failure(&self) -> String {
        let error = self.call().await.unwrap_err();
        let message = error.message.unwrap();
        assert!(!message.contains(SECRET) && !message.contains("127.0.0.1") && !message.contains("rye"), "{message}");
        error.subtype.unwrap()
    }
}

#[tokio::test]
async fn the_server_looks_a_value_up_and_calls_a_tool_within_one_answer() {
    let script = [(200, r#"{"found": true, "matched_value": "Spelt"}"#), (201, r#"{"day": "Monday"}"#)];
    let remote = Remote::answering(&script).await;
    // A name, so that the call goes through the guard's resolver.
    let mut site = Site::new(&flow(&format!("http://localhost:{}", remote.port), "idempotency_header: X-Once"));
    site.config.outgoing.allowed_hosts.push("localhost".to_owned());
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    assert_eq!(server.say(&session, "spelt").await["say"][0], "Ready on Monday.");
    let sent: Vec<_> = remote.received().iter().map(|it| format!("{} {}", it.line, it.body)).collect();
    assert_eq!(sent, ["GET /known?value=spelt ", r#"POST /grains/Spelt {"sacks":2}"#]);
    assert_eq!(remote.headers("x-once")[1], format!("{}-2", session.rsplit('/').next().unwrap()));
}

#[tokio::test]
async fn a_result_is_json_or_else_text() {
    let order = Order::new(&[], &[(200, "\u{feff}[1]"), (200, "façade"), (204, "")]).await;
    for expected in [json!([1]), json!("façade"), json!("")] {
        assert_eq!(order.call().await.unwrap(), expected);
    }
    assert_eq!(order.remote.received()[0].line, "POST /grains/rye%2F..%2Fx");
}

#[tokio::test]
async fn broken_json_is_a_failure_and_text_that_only_begins_like_it_is_not() {
    let json = [("content-type", "application/problem+JSON; charset=utf-8")];
    let broken =
        [scripted(200, &[], r#" {"day": "Mon"#), scripted(200, &json, r#"{"day": }"#), scripted(200, &json, "<p>")];
    let fine = [scripted(200, &[], "[ok] ground"), scripted(200, &json, "")];
    let order = Order::in_full(&[], [&broken[..], &fine].concat()).await;
    for _ in broken {
        assert_eq!(order.failure().await, "http_error");
    }
    assert_eq!([order.call().await.unwrap(), order.call().await.unwrap()], ["[ok] ground", ""]);
}

#[tokio::test]
async fn an_answer_is_read_in_its_declared_charset() {
    let latin = scripted(200, &[("content-type", "application/json; charset=ISO-8859-1")], *b"[\"Z\xfcrich\"]");
    assert_eq!(Order::in_full(&[], vec![latin]).await.call().await.unwrap(), json!(["Zürich"]));
}

#[tokio::test]
async fn bytes_that_are_no_text_are_a_failure() {
    let unlabelled_gzip = scripted(200, &[], *b"\x1f\x8b\x08\x00");
    assert_eq!(Order::in_full(&[], vec![unlabelled_gzip]).await.failure().await, "http_error");
}

#[tokio::test]
async fn a_compressed_answer_is_unpacked_or_else_fails() {
    let packed = |encoding, bytes: &str| scripted(200, &[("content-encoding", encoding)], hex::decode(bytes).unwrap());
    // Both hold {"day": "Monday"}.
    let gzip = "1f8b0800000000000203ab564a49ac54b25250f2cdcf03b16a01fc6ebc7111000000";
    let deflate = "789cab564a49ac54b25250f2cdcf03b16a012fdc0581";
    let script = [("gzip", gzip), ("deflate", deflate), ("gzip", ""), ("gzip", gzip.split_at(40).0), ("br", "0b0080")];
    let order = Order::in_full(&[], script.map(|(encoding, bytes)| packed(encoding, bytes)).into()).await;
    for expected in [json!({"day": "Monday"}), json!({"day": "Monday"}), json!("")] {
        assert_eq!(order.call().await.unwrap(), expected);
    }
    assert_eq!([order.failure().await, order.failure().await], ["network_error", "http_error"]);
}

#[tokio::test]
async fn no_try_comes_before_retry_after_whoever_makes_it() {
    let busy = scripted(503, &[("retry-after", "1")], "");
    let order = Order::in_full(&["retry: 1", "retry_delay: 1"], vec![busy.clone(), busy, scripted(200, &[], "")]).await;
    assert_eq!(order.failure().await, "http_error");
    // As an ON_ERROR handler would.
    order.call().await.unwrap();
    assert!(order.remote.received().array_windows().all(|[one, next]| next.at - one.at >= Duration::from_secs(1)));
}

#[tokio::test]
async fn a_call_fails_rather_than_wait_long_for_retry_after() {
    let in_an_hour = (chrono::Utc::now() + Duration::from_secs(3600)).format("%a, %d %b %Y %T GMT").to_string();
    for wait in ["3600", &in_an_hour] {
        let order =
            Order::in_full(&["retry: 3", "retry_delay: 1"], vec![scripted(429, &[("retry-after", wait)], "")]).await;
        assert_eq!([order.failure().await, order.failure().await], ["rate_limit"; 2]);
        assert_eq!(order.remote.received().len(), 1);
    }
}

#[tokio::test]
async fn a_status_names_the_failure_and_no_redirect_is_followed() {
    let statuses = [401, 403, 429, 404, 500, 307];
    let order = Order::new(&["auth: bearer"], &statuses.map(|status| (status, SECRET))).await;
    for subtype in ["auth_failure", "auth_failure", "rate_limit", "http_error", "http_error", "http_error"] {
        assert_eq!(order.failure().await, subtype);
    }
    assert_eq!(order.remote.received().len(), statuses.len());
}

#[tokio::test]
async fn a_flow_can_tell_one_status_from_another() {
    let remote = Remote::answering(&[(200, r#"{"found": true}"#), (409, "")]).await;
    let on_fail = "AS: placed\n    ON_FAIL:\n      - IF: error.status == 409\n        RESPOND: \"Already ordered.\"\n        THEN: COMPLETE";
    let mut site = Site::new(&flow(&remote.url(), "").replace("AS: placed", on_fail));
    site.config.outgoing.allowed_hosts.push("127.0.0.1".to_owned());
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    assert_eq!(server.say(&session, "spelt").await["say"][0], "Already ordered.");
    assert!(server.get(&format!("{session}/fixture")).await.text.contains("status: 409"));
}

#[tokio::test]
async fn a_reply_over_the_limit_fails() {
    let (most, more) = ("x".repeat(MAX_ANSWER_BYTES), "x".repeat(MAX_ANSWER_BYTES + 1));
    let order = Order::new(&[], &[(200, &most), (200, &more)]).await;
    assert!(order.call().await.is_ok());
    assert_eq!(order.failure().await, "http_error");
}

#[tokio::test]
async fn silence_is_a_timeout() {
    assert_eq!(Order::new(&["timeout: 50"], &[(HANG, "")]).await.failure().await, "tool_timeout");
}

#[tokio::test]
async fn retries_share_one_key_and_stop_at_a_lasting_failure() {
    let keys = ["retry: 5", "retry_delay: 1"];
    let order = Order::new(&keys, &[(503, ""), (429, ""), (404, "")]).await;
    assert_eq!(order.failure().await, "http_error");
    assert_eq!(order.remote.headers("idempotency-key"), ["key-1"; 3]);
}

#[tokio::test]
async fn the_flow_hears_the_last_of_the_tries() {
    let order = Order::new(&["retry: 1", "retry_delay: 1"], &[(500, ""), (429, "")]).await;
    assert_eq!(order.failure().await, "rate_limit");
}

#[tokio::test]
async fn a_secure_input_is_sent_once() {
    let order = Order { secure: true, ..Order::new(&["retry: 3", "retry_delay: 1"], &[(503, "")]).await };
    assert_eq!(order.failure().await, "http_error");
    assert_eq!(order.remote.received().len(), 1);
}

#[tokio::test]
async fn nothing_is_sent_without_its_secret() {
    let order = Order::new(&["auth: bearer", "auth_profile: unset"], &[]).await;
    assert_eq!(order.failure().await, "auth_failure");
    assert!(order.remote.received().is_empty());
}

#[tokio::test]
async fn an_echoed_credential_is_redacted() {
    let order = Order::new(&["auth: api_key"], &[(200, &json!({"key": SECRET}).to_string())]).await;
    assert_eq!(order.call().await.unwrap(), json!({"key": "[REDACTED]"}));
    assert_eq!(order.remote.headers("x-api-key"), [SECRET]);
}

#[tokio::test]
async fn a_credential_is_redacted_however_its_echo_is_escaped() {
    let echo = r#"{"sent": [{"open\u0020sesame/42": "key open sesame\/42"}], "sacks": 2}"#;
    let order = Order::new(&["auth: api_key"], &[(200, echo), (200, SECRET)]).await;
    assert_eq!(order.call().await.unwrap(), json!({"sent": [{"[REDACTED]": "key [REDACTED]"}], "sacks": 2}));
    assert_eq!(order.call().await.unwrap(), "[REDACTED]");
}

#[tokio::test]
async fn an_echoed_token_is_redacted_even_as_a_number() {
    let script = [(200, r#"{"access_token": "8675309123"}"#), (200, r#"{"token": 8675309123, "sacks": 2}"#)];
    assert_eq!(Order::new(OAUTH, &script).await.call().await.unwrap(), json!({"token": "[REDACTED]", "sacks": 2}));
}

#[tokio::test]
async fn a_post_with_no_body_states_its_length() {
    let order = Order::new(&["body_mode: none"], &[(200, "")]).await;
    order.call().await.unwrap();
    assert_eq!(order.remote.headers("content-length"), ["0"]);
}

const OAUTH: &[&str] = &[
    "auth: oauth2_client",
    "auth_config:",
    "  token_url: \"URL/token\"",
    "  client_id: mill",
    "  scopes: \"buy sell\"",
    "  audience: \"https://mill.example/\"",
];

#[tokio::test]
async fn a_token_is_kept_until_it_is_refused_or_nearly_expires() {
    let (lasting, brief) =
        (r#"{"access_token": "a", "expires_in": 3600}"#, r#"{"access_token": "b", "expires_in": "9"}"#);
    let done = (200, "{}");
    let order =
        Order::new(OAUTH, &[(200, lasting), done, done, (401, ""), (200, brief), done, (200, lasting), done]).await;
    for _ in 0..4 {
        order.call().await.unwrap();
    }
    // mill:open+sesame%2F42
    let basic = "Basic bWlsbDpvcGVuK3Nlc2FtZSUyRjQy";
    let expected = [basic, "Bearer a", "Bearer a", "Bearer a", basic, "Bearer b", basic, "Bearer a"];
    assert_eq!(order.remote.headers("authorization"), expected);
    let form = "grant_type=client_credentials&scope=buy+sell&audience=https%3A%2F%2Fmill.example%2F";
    assert_eq!(order.remote.received()[0].body, form);
}

#[tokio::test]
async fn with_no_token_the_tool_is_not_called() {
    let order = Order::new(OAUTH, &[(400, r#"{"error": "invalid_client"}"#), (200, "<html>")]).await;
    assert_eq!([order.failure().await, order.failure().await], ["auth_failure"; 2]);
    assert!(order.remote.received().iter().all(|request| request.line == "POST /token"));
}
