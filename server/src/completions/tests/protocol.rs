//! The format, and what guards the routes.

use std::num::NonZeroU32;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Bank, COMPLETIONS_PATH, Client, GREETING, HIRE, serve};
use crate::completions::HEARTBEAT;
use crate::completions::history::MAX_EVENTS;
use crate::testing::{Reply, Site};

#[track_caller]
fn is_error(reply: &Reply, status: u16, code: &str) {
    assert_eq!((reply.status, reply.header("content-type")), (status, "application/json"), "{}", reply.text);
    assert_eq!(reply.json()["error"]["code"], code);
}

/// The chunks of a stream that ended properly.
fn chunks(reply: &Reply) -> Vec<Json> {
    assert_eq!(reply.header("content-type"), "text/event-stream");
    let events = reply.text.strip_suffix("data: [DONE]\n\n").unwrap().split("\n\n");
    events.filter_map(|event| Some(event.strip_prefix("data: ")?.parse().unwrap())).collect()
}

#[tokio::test]
async fn a_stream_has_the_text_the_end_and_the_usage() {
    let (_site, server, _) = serve(HIRE).await;
    let body = json!({"model": "main", "messages": [], "stream": true, "stream_options": {"include_usage": true}});
    let [text, end, usage] = chunks(&server.post(COMPLETIONS_PATH, body).await).try_into().unwrap();
    assert_eq!(text["choices"][0]["delta"], json!({"role": "assistant", "content": GREETING}));
    assert_eq!((&text["object"], &text["id"]), (&json!("chat.completion.chunk"), &end["id"]));
    assert_eq!(end["choices"][0]["finish_reason"], "stop");
    assert_eq!((&usage["choices"], &usage["usage"]["total_tokens"]), (&json!([]), &json!(0)));
}

#[tokio::test]
async fn a_stream_is_kept_alive_while_a_tool_runs() {
    let (site, bank) = (Site::new(HIRE), Bank { delay: 2 * HEARTBEAT + Duration::from_secs(1), ..Bank::default() });
    let server = bank.serve(&site).await;
    let mut client = Client::named(&server, "a").at_read_back().await;
    client.say("yes").await;
    client.add_result("ok");
    client.body["stream"] = true.into();
    let reply = server.post(COMPLETIONS_PATH, client.body).await;
    assert!(reply.text.starts_with(": waiting\n\n"), "{}", reply.text);
    assert_eq!(chunks(&reply)[1]["choices"][0]["delta"]["tool_calls"][0]["function"]["name"], "unlock");
}

#[tokio::test]
async fn the_token_and_the_rate_limit_refuse_in_openais_shape() {
    let mut site = Site::new(HIRE);
    site.config.token = Some("secret".to_owned());
    site.config.rate_limit = NonZeroU32::new(1);
    let server = site.serve().await;
    is_error(&server.post(COMPLETIONS_PATH, json!({})).await, 401, "unauthorized");
    let replies = futures_util::future::join_all((0..8).map(|_| server.get("/v1/models"))).await;
    let limited = replies.iter().find(|reply| reply.status != 401).unwrap();
    is_error(limited, 429, "rate_limited");
    assert_eq!(limited.header("retry-after"), "1");
}

#[tokio::test]
async fn a_request_that_cannot_be_answered_says_why() {
    let (_site, server, _) = serve(HIRE).await;
    let user = |content: Json| json!({"role": "user", "content": content});
    for (key, value, status, code) in [
        ("model", json!("gpt"), 404, "model_not_found"),
        ("messages", json!([{"content": "hi"}]), 400, "invalid_input"),
        ("messages", json!([user(json!(7))]), 400, "invalid_input"),
        ("messages", json!([user(json!([{"type": "input_audio"}]))]), 409, "no_text"),
        ("messages", json!([user("é".repeat(10_001).into())]), 413, "limit_exceeded"),
        ("messages", vec![user("hi".into()); MAX_EVENTS + 1].into(), 413, "limit_exceeded"),
        ("metadata", json!({"conversation_id": ""}), 400, "invalid_input"),
        ("metadata", json!({"time_zone": "Mars/Olympus"}), 400, "invalid_input"),
        ("response_format", json!({"type": "json_object"}), 400, "invalid_input"),
    ] {
        let mut body = json!({"model": "main", "messages": []});
        body[key] = value;
        let reply = server.post(COMPLETIONS_PATH, body).await;
        is_error(&reply, status, code);
        assert_eq!(reply.header("x-should-retry") == "false", status == 409);
    }
}

#[tokio::test]
async fn metadata_sets_how_the_conversation_starts() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::unnamed(&server);
    client.body["metadata"] = json!({"channel": "chat", "vars": {"day": "2099-03-09"}, "other": 1});
    assert_eq!(client.play().await, "Harbour Bikes.\nHow many bikes would you like?");
}

#[tokio::test]
async fn vapis_numbers_are_the_callers() {
    let (_site, server, _) = serve(&HIRE.replace("Harbour Bikes.", "{{caller.from}} to {{caller.to}}.")).await;
    let mut client = Client::unnamed(&server);
    (client.body["customer"], client.body["phoneNumber"]) = (json!({"number": "+1202"}), json!({"number": "+1303"}));
    assert_eq!(client.play().await, "+1202 to +1303. Which day is it for?");
}
