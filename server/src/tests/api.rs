//! Routes, errors, the clock and metrics.

use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{KENNEL, TALLY, send_keyed};
use crate::service::MAX_TEXT_LENGTH;
use crate::testing::{Reply, Site};

#[tokio::test]
async fn a_tool_with_no_binding_goes_to_the_client() {
    let site = Site::new(KENNEL);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.say(&session, "K123456").await;
    let call = json!({"id": 1, "name": "reserve_run", "args": {"chip": "K123456", "nights": 2}});
    assert_eq!(server.say(&session, "2").await["tool"], call);

    let answer = server.send(&session, json!({"tool_result": {"run": "B4"}})).await.json();
    assert_eq!((&answer["revision"], &answer["turn"]["say"][0]), (&json!(4), &json!("Run B4 is yours.")));
}

#[tokio::test]
async fn an_input_is_taken_and_answered_though_its_client_closes_its_side_at_once() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let request =
        format!("POST {session}/inputs HTTP/1.1\r\nhost: localhost\r\ncontent-length: 12\r\n\r\n{{\"text\":\"7\"}}");
    let (mut socket, mut answer) = (TcpStream::connect(server.address).await.unwrap(), String::new());
    socket.write_all(request.as_bytes()).await.unwrap();
    socket.shutdown().await.unwrap();
    socket.read_to_string(&mut answer).await.unwrap();
    assert!(answer.contains(r#""total":7"#), "{answer}");
}

#[tokio::test]
async fn every_error_is_a_problem_that_does_not_quote_the_request() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let inputs = format!("{session}/inputs");
    let cases = [
        (Method::POST, inputs.as_str(), "{hush", 400, "invalid_json"),
        (Method::POST, &inputs, r#"{"hush": 1}"#, 400, "invalid_input"),
        (Method::POST, &inputs, r#"{"start": {}}"#, 400, "invalid_input"),
        (Method::POST, &inputs, r#"{"secure": "hush"}"#, 409, "unexpected_input"),
        (Method::POST, &format!("{inputs}?revision=hush"), r#"{"text": "1"}"#, 400, "invalid_input"),
        (Method::POST, "/v1/sessions", r#"{"now": "hush"}"#, 400, "invalid_input"),
        (Method::POST, "/v1/sessions", r#"{"flow": "hush"}"#, 404, "unknown_flow"),
        (Method::GET, "/v1/sessions/hush", "", 404, "unknown_session"),
        (Method::GET, "/v1/sessions/hush%00%ff", "", 404, "unknown_session"),
        (Method::GET, "/hush", "", 404, "unknown_route"),
        (Method::PUT, &inputs, "", 405, "wrong_method"),
    ];
    for (method, path, body, status, code) in cases {
        let reply = Reply::to(server.request(method, path).body(body)).await;
        reply.is_problem(status, code);
        assert!(!reply.text.contains("hush"), "{}", reply.text);
    }
    assert_eq!(server.get(&session).await.json()["revision"], 1);
}

#[tokio::test]
async fn text_bodies_and_keys_have_limits() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.say(&session, &"é".repeat(MAX_TEXT_LENGTH)).await;
    server.send(&session, json!({"text": "é".repeat(MAX_TEXT_LENGTH + 1)})).await.is_problem(413, "limit_exceeded");
    server.send(&session, json!({"tool_result": "x".repeat(1 << 20)})).await.is_problem(413, "limit_exceeded");
    send_keyed(&server, &session, &"k".repeat(256), json!({"text": "1"})).await.is_problem(400, "invalid_input");
}

#[tokio::test]
async fn a_start_is_read_as_clients_really_write_it() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    for body in ["", "\u{feff}{}\r\n", r#"{"seed": 7.0}"#] {
        assert_eq!(Reply::to(server.request(Method::POST, "/v1/sessions").body(body)).await.status, 201);
    }
}

#[tokio::test]
async fn the_clock_is_the_servers_until_the_client_sets_it() {
    let mut site = Site::new(&TALLY.replace("type: integer", "type: date").replace("ADD(total, crates)", "crates"));
    site.config.time_zone = Some("Pacific/Kiritimati".to_owned());
    let server = site.serve().await;
    let today = || (chrono::Utc::now() + chrono::TimeDelta::hours(14)).date_naive().to_string();
    let (session, before) = (server.start(json!({})).await, today());
    let read = server.say(&session, "today").await["vars"]["total"].take();
    assert!(read == before || read == today(), "{read}");

    server.send(&session, json!({"text": "today", "now": "2031-05-04T21:00:00-07:00"})).await;
    assert_eq!(server.say(&session, "tomorrow").await["vars"]["total"], "2031-05-06", "the zone is still the server's");
}

#[tokio::test]
async fn a_flows_own_idle_timeout_shortens_the_ttl() {
    let site = Site::new(&format!("{TALLY}\nEXECUTION:\n  session_idle_timeout: 1\n"));
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    super::eventually("it expired", async || server.get(&session).await.status == 404).await;
}

#[tokio::test]
async fn metrics_count_turns_retries_and_escalations_by_field() {
    let site = Site::new(KENNEL);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    for text in ["Rex", "Rex", "hello?"] {
        server.say(&session, text).await;
    }
    let metrics = server.get("/metrics").await.text;
    for line in [
        r#"gatherflow_turns_total{flow="main",status="waiting"} 2"#,
        r#"gatherflow_retries_total{flow="main",field="chip"} 1"#,
        r#"gatherflow_escalations_total{flow="main",field="chip"} 1"#,
        r#"gatherflow_http_requests_total{route="/v1/sessions/{id}/inputs",code="200"} 3"#,
        "gatherflow_turn_duration_seconds_count 4",
        "gatherflow_sessions 1",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in\n{metrics}");
    }
}

#[tokio::test]
async fn every_reference_in_the_openapi_document_leads_somewhere() {
    let site = Site::new(TALLY);
    let reply = site.serve().await.get("/openapi.json").await;
    let document = reply.json();
    assert!(document["paths"]["/v1/sessions/{id}/inputs"]["post"]["responses"]["503"].is_object());
    for rest in reply.text.split(r##""$ref":"#"##).skip(1) {
        let pointer = rest.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
}

#[tokio::test]
async fn the_openapi_document_describes_every_key_of_a_turn() {
    let site = Site::new(TALLY);
    let document = site.serve().await.get("/openapi.json").await.json();
    let schemas = &document["components"]["schemas"];
    for key in ["provider", "model", "boosts", "end_of_speech_ms"] {
        assert!(schemas["Listen"]["properties"][key].is_object(), "{key}");
    }
    assert_eq!(schemas["Turn"]["required"], json!(["say", "status", "agent", "vars", "trace"]));
    assert!(schemas["ToolRequest"]["properties"]["masked_args"].is_null());
}

#[tokio::test]
async fn alternatives_and_confidence_reach_the_log_and_the_fixture() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({"channel": "voice"})).await;
    let heard = json!({"text": "fifteen", "alternatives": ["fifty", "a fifth"], "confidence": 0.875});
    assert_eq!(server.send(&session, heard).await.status, 200);
    let fixture = server.get(&format!("{session}/fixture")).await.text;
    assert!(fixture.contains("a fifth") && fixture.contains("0.875"), "{fixture}");

    let long = json!({"text": "1", "alternatives": ["é".repeat(MAX_TEXT_LENGTH + 1)]});
    server.send(&session, long).await.is_problem(413, "limit_exceeded");
    server.send(&session, json!({"text": "1", "confidence": 1.5})).await.is_problem(400, "invalid_input");
}
