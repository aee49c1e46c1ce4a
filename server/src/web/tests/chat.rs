use std::num::NonZeroU32;
use std::sync::Arc;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use super::{Lock, SAFE, site};
use crate::MockSource;
use crate::testing::{Reply, Site, TestServer};

/// The session's path, and its first view.
async fn start(server: &TestServer) -> (String, Json) {
    let reply = server.post("/chat/sessions", json!({})).await;
    assert_eq!(reply.status, 201, "{}", reply.text);
    (format!("/chat/sessions/{}", reply.json()["id"].as_str().unwrap()), reply.json())
}

async fn say(server: &TestServer, session: &str, text: &str) -> Reply {
    let revision = server.get(session).await.json().get("revision").cloned().unwrap_or(json!(1));
    server.send(session, json!({"revision": revision, "key": text, "input": {"text": text}})).await
}

/// The answer to the input that leads to the tool call.
async fn reach_the_call(server: &TestServer) -> (String, Reply) {
    let (session, _) = start(server).await;
    say(server, &session, "12").await;
    let reply = say(server, &session, "walnut").await;
    (session, reply)
}

/// `main` is public, and `staff` is not.
fn public_site() -> Site {
    let mut site = Site::of_folder(&[("main.abl", SAFE), ("staff.abl", &SAFE.replace("Safe", "Staff"))]);
    site.config.token = Some("for-the-api".to_owned());
    site.config.public_chats = vec!["main".to_owned()];
    site
}

#[tokio::test]
async fn a_token_alone_opens_no_chat() {
    let mut site = public_site();
    let (session, _) = start(&site.serve().await).await;
    site.config.public_chats.clear();
    let server = site.serve().await;
    server.post("/chat/sessions", json!({"flow": "main"})).await.is_problem(404, "unknown_route");
    for path in ["/", "/chat", "/chat/flows", &session] {
        server.get(path).await.is_problem(404, "unknown_route");
    }
}

#[tokio::test]
async fn a_flow_that_is_not_public_cannot_be_listed_begun_or_gone_on_with() {
    let mut site = public_site();
    let server = site.serve().await;
    assert_eq!(server.get("/chat/flows").await.json(), json!({"flows": ["main"], "obstacles": {}, "contact": null}));
    let refused = server.post("/chat/sessions", json!({"flow": "staff"})).await;
    refused.is_problem(404, "unknown_flow");
    assert!(!refused.text.contains("staff"));

    let (session, _) = start(&server).await;
    site.config.public_chats = vec!["staff".to_owned()];
    say(&site.serve().await, &session, "12").await.is_problem(404, "unknown_session");
}

#[tokio::test]
async fn behind_a_proxy_each_visitor_has_a_limit_of_their_own() {
    let site = public_site();
    let server = site.serve().await;
    // A refused start counts too, and costs the test less.
    let start_from = |hops: Option<String>| {
        let request = server.request(Method::POST, "/chat/sessions").body(r#"{"flow": "none"}"#);
        Reply::to(hops.into_iter().fold(request, |request, hops| request.header("x-forwarded-for", hops)))
    };
    let with_false_claims = join_all((0..90).map(|n| start_from(Some(format!("198.51.100.{n}, 192.0.2.7"))))).await;
    let unnamed = join_all((0..90).map(|_| start_from(None))).await;
    for replies in [with_false_claims, unnamed] {
        replies.iter().find(|reply| reply.status != 404).unwrap().is_problem(429, "rate_limited");
    }
    start_from(Some("192.0.2.8".to_owned())).await.is_problem(404, "unknown_flow");
}

#[tokio::test]
async fn chats_leave_the_room_of_other_sessions_alone() {
    let mut site = site(SAFE);
    site.config.max_sessions = 1;
    start(&site.serve().await).await;
    let server = site.serve().await;
    server.post("/chat/sessions", json!({})).await.is_problem(429, "too_many_sessions");
    server.start(json!({})).await;
}

#[tokio::test]
async fn an_ended_chat_stores_nothing_and_its_last_answer_can_be_fetched_again() {
    let mut site = site(SAFE);
    site.config.max_chats = Some(1);
    let server = site.serve().await;
    let (session, last) = reach_the_call(&server).await;
    assert_eq!(say(&server, &session, "walnut").await.text, last.text);
    say(&server, &session, "hello?").await.is_problem(409, "wrong_revision");
    assert_eq!(server.get(&session).await.text, last.text);
    assert_eq!(site.stored_text().await, "");
    start(&server).await;
}

#[tokio::test]
async fn a_public_chat_needs_no_token() {
    let site = public_site();
    let server = site.serve().await;
    let page = Reply::to(server.request(Method::GET, "/").header("host", "chat.example")).await;
    assert_eq!((page.status, page.header("content-type")), (200, "text/html; charset=utf-8"));
    assert!(page.text.contains(">Start again<") && page.text.contains("&quot;send&quot;") && !page.text.contains("{{"));
    assert!(page.header("content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
    assert_eq!(server.get("/page/chat.js").await.header("content-type"), "text/javascript; charset=utf-8");
    assert_eq!(start(&server).await.1["turns"][0]["say"], json!(["Which room?"]));
    for path in ["/dev/flows", "/page/dev.js"] {
        server.get(path).await.is_problem(404, "unknown_route");
    }
}

#[tokio::test]
async fn the_chat_is_local_without_a_token_and_never_for_another_site() {
    let site = site(SAFE);
    let server = site.serve().await;
    let start_with = |name, value| Reply::to(server.request(Method::POST, "/chat/sessions").header(name, value));
    start_with("x-forwarded-for", "192.0.2.7").await.is_problem(403, "not_local");
    start_with("sec-fetch-site", "cross-site").await.is_problem(403, "other_site");
}

#[tokio::test]
async fn the_page_can_be_turned_off() {
    let mut site = site(SAFE);
    site.config.chat = false;
    let server = site.serve().await;
    server.get("/").await.is_problem(404, "unknown_route");
    server.post("/chat/sessions", json!({})).await.is_problem(404, "unknown_route");
}

#[tokio::test]
async fn the_chat_and_the_api_cannot_use_each_others_ids() {
    let site = site(SAFE);
    let server = site.serve().await;
    let theirs = server.start(json!({})).await.replace("/v1/", "/chat/");
    server.get(&theirs).await.is_problem(404, "unknown_session");
    say(&server, &theirs, "12").await.is_problem(404, "unknown_session");
    server.get(&start(&server).await.0.replace("/chat/", "/v1/")).await.is_problem(404, "unknown_session");
}

#[tokio::test]
async fn the_chat_cannot_set_variables_the_clock_or_a_tools_result() {
    let site = site(SAFE);
    let server = site.serve().await;
    let now = "2031-01-01T00:00:00Z";
    for opening in [json!({"vars": {"room": 1}}), json!({"now": now}), json!({"seed": 1}), json!({"channel": "voice"})]
    {
        server.post("/chat/sessions", opening).await.is_problem(400, "invalid_input");
    }
    let (session, _) = start(&server).await;
    let inputs = [
        json!({"text": "1", "now": now}),
        json!({"text": "1", "alternatives": ["2"]}),
        json!({"tool_result": 1}),
        json!({"tool_error": {}}),
        json!({"start": {}}),
    ];
    for input in inputs {
        server.send(&session, json!({"revision": 1, "input": input})).await.is_problem(400, "invalid_input");
    }
    assert_eq!(server.get(&session).await.json()["revision"], 1);
}

#[tokio::test]
async fn a_tool_with_no_binding_fails_and_the_user_sees_only_what_is_said() {
    let site = site(SAFE);
    let server = site.serve().await;
    let view = reach_the_call(&server).await.1.json();
    let [before, after] = [0, 1].map(|index| &view["turns"][index]["say"]);
    assert_eq!(after[0], "The lock is jammed.");
    let turns = json!([{"revision": 3, "say": before, "rich": []}, {"revision": 4, "say": after, "rich": []}]);
    assert_eq!(
        view,
        json!({"id": view["id"], "revision": 4, "status": "escalated", "turns": turns, "secret": {"masked": null}})
    );
    assert_ne!(reach_the_call(&server).await.1.json()["turns"][0], turns[0], "each chat has its own seed");
}

#[tokio::test]
async fn a_flow_that_loops_on_a_failing_tool_is_ended() {
    let site = site(
        &SAFE
            .replace("      AS: place\n", "      AS: place\n    ON_FAIL: open\n")
            .replace("  tool_error:", "  validation_error:"),
    );
    let server = site.serve().await;
    assert_eq!(reach_the_call(&server).await.1.json()["status"], "abandoned");
}

#[tokio::test]
async fn what_is_said_before_a_slow_tool_arrives_first() {
    let (site, gate) = (site(SAFE), Arc::new(Semaphore::new(0)));
    let server = site.serve_with(|settings| settings.runners.insert(0, Box::new(Lock(Arc::clone(&gate))))).await;
    let (session, early) = reach_the_call(&server).await;
    assert!(early.json()["status"] == "tool" && early.text.contains("Your slip") && !early.text.contains("walnut"));
    gate.add_permits(1);
    assert_eq!(server.get(&session).await.json()["turns"][0]["say"][1], "It is on shelf C.");
}

#[tokio::test]
async fn a_sensitive_field_is_marked_in_the_form_and_when_it_is_asked() {
    let site = site(SAFE);
    let server = site.serve().await;
    let (session, first) = start(&server).await;
    let marks = ["/sensitive", "/fields/0/sensitive", "/fields/1/sensitive"];
    assert_eq!(marks.map(|mark| first["prompt"].pointer(mark).unwrap()), [false, false, true]);
    assert_eq!(say(&server, &session, "12").await.json()["prompt"]["sensitive"], true);
}

#[tokio::test]
async fn an_address_over_its_rate_is_told_to_slow_down() {
    let mut site = site(SAFE);
    site.config.rate_limit = NonZeroU32::new(1);
    let server = site.serve().await;
    let replies = join_all((0..30).map(|_| server.post("/chat/sessions", json!({})))).await;
    replies.iter().find(|reply| reply.status != 201).unwrap().is_problem(429, "rate_limited");
}

#[tokio::test]
async fn a_card_number_that_nobody_asked_for_is_masked_for_the_page_and_never_stored() {
    let site = site(SAFE);
    let server = site.serve().await;
    let (session, _) = start(&server).await;
    let reply = say(&server, &session, "I paid with 5500 0000 0000 0004").await;
    assert_eq!(reply.json()["secret"]["masked"], "I paid with [REDACTED]");
    let stored = site.stored_text().await;
    assert!(stored.contains("I paid with") && !stored.replace(' ', "").contains("5500000000000004"), "{stored}");
}

#[tokio::test]
async fn a_visitor_cannot_press_a_button_that_was_not_offered() {
    let site = site(include_str!("../../../../tests/browser/flows/library.agent.abl"));
    let server = site.serve().await;
    let (session, _) = start(&server).await;
    let press =
        |id, value| server.send(&session, json!({"revision": 1, "input": {"action": {"id": id, "value": value}}}));
    assert_eq!([press("waive", "waive").await.status, press("branch", "moon").await.status], [409, 409]);
    assert_eq!(press("branch", "hill").await.json()["revision"], 2);
}

#[tokio::test]
async fn an_input_must_name_the_turn_that_it_answers() {
    let site = site(SAFE);
    let server = site.serve().await;
    let (session, _) = start(&server).await;
    server.send(&session, json!({"input": {"text": "4"}})).await.is_problem(400, "invalid_input");
    let send = |text| server.send(&session, json!({"revision": 1, "key": text, "input": {"text": text}}));
    assert_eq!(send("4").await.json()["revision"], 2);
    send("6").await.is_problem(409, "wrong_revision");
    let again = send("4").await.json();
    assert_eq!((&again["revision"], &again["unscreened"]), (&json!(2), &json!(true)));
}

#[tokio::test]
async fn a_zone_that_is_not_known_does_not_stop_a_chat() {
    let site = site(SAFE);
    let server = site.serve().await;
    for zone in ["Mars/Olympus", "Etc/Unknown", ""] {
        assert_eq!(server.post("/chat/sessions", json!({"time_zone": zone})).await.status, 201, "{zone}");
    }
}

#[tokio::test]
async fn only_a_plain_origin_may_embed_the_chat() {
    let mut site = site(SAFE);
    for origin in ["*", "shop.example", "https://*.shop.example", "https://a.example;img-src", "https://a.example/x"] {
        site.config.embed_origins = vec![origin.to_owned()];
        assert!(site.refusal().await.starts_with("--embed-origin"), "{origin}");
    }
    (site.config.embed_origins, site.config.dev) = (vec!["https://Shop.example/".to_owned()], true);
    let server = site.serve().await;
    for (path, ancestors) in [("/chat", "frame-ancestors https://shop.example"), ("/", "frame-ancestors 'none'")] {
        assert!(server.get(path).await.header("content-security-policy").ends_with(ancestors));
    }
}

#[tokio::test]
async fn mocks_answer_each_chat_afresh_and_only_for_their_own_flow() {
    let mut site = Site::of_folder(&[("main.abl", SAFE), ("staff.abl", SAFE)]);
    site.config.mocks = Some(MockSource::BesideFlows);
    assert!(site.refusal().await.starts_with("--mocks"));
    site.write("main.mocks.json", "[]");
    assert!(site.refusal().await.contains("not a mocks file"));
    let mocks = ["A", "B"].map(|shelf| json!({"when": {"word": "walnut"}, "tool_result": {"shelf": shelf}}));
    site.write("main.mocks.json", &json!({"version": 1, "tools": {"unlock": mocks}}).to_string());
    let server = site.serve().await;
    assert_eq!(server.get("/chat/flows").await.json()["obstacles"], json!({"staff": "needs_tools"}));
    let [found, jammed] = ["shelf A", "jammed"];
    let tries =
        [("main", "walnut", found), ("main", "walnut", found), ("main", "almond", jammed), ("staff", "walnut", jammed)];
    for (flow, word, said) in tries {
        let first = server.post("/chat/sessions", json!({"flow": flow})).await.json();
        let session = format!("/chat/sessions/{}", first["id"].as_str().unwrap());
        say(&server, &session, "12").await;
        say(&server, &session, word).await;
        assert!(server.get(&session).await.text.contains(said), "{flow} {word}");
    }
}
