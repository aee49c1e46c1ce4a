//! Finding, reading and erasing stored conversations.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value as Json, json};

use super::{KENNEL, TALLY, eventually, is_in_the_clear};
use crate::flows::Catalog;
use crate::service::{SessionId, expire, unix_ms};
use crate::testing::{Reply, Site, TestServer};

const CLUB: &str = include_str!("flows/club.agent.abl");
const VISIT: &str = include_str!("flows/visit.agent.abl");

on_both_stores! {
    pages_give_each_match_once_and_newest_first: TALLY,
    a_caller_is_found_however_the_number_is_typed_and_after_a_change_of_keys: TALLY,
    erasing_a_caller_leaves_the_others_and_refuses_a_number_of_two_countries: TALLY,
    a_transcript_hides_what_is_sensitive: KENNEL,
    what_is_kept_after_it_expires_can_be_read_and_erased_but_takes_no_input: TALLY,
    a_session_that_is_in_use_outlives_its_first_expiry: TALLY,
}

async fn call_from(server: &TestServer, number: &str) -> String {
    server.start(json!({"vars": {"caller": {"from": number}}})).await
}

fn paths(page: &Json) -> Vec<String> {
    page["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("/v1/sessions/{}", it["id"].as_str().unwrap()))
        .collect()
}

/// Follows `next` to the end, two sessions at a time.
async fn found(server: &TestServer, mut terms: Json) -> Vec<String> {
    let mut all = Vec::new();
    terms["limit"] = 2.into();
    loop {
        let page = server.post("/v1/search", terms.clone()).await.json();
        all.extend(paths(&page));
        if page["next"].is_null() {
            return all;
        }
        terms["after"] = page["next"].clone();
    }
}

async fn pages_give_each_match_once_and_newest_first(site: Site) {
    let (server, mut sessions) = (site.serve().await, Vec::new());
    for index in 0..7 {
        if index == 5 {
            site.write("other.agent.abl", TALLY);
            server.service.publish(Catalog::load(&site.path("flows/other.agent.abl"), None).unwrap()).await.unwrap();
        }
        let session = server.start(json!({})).await;
        if index % 2 == 0 {
            server.send(&session, json!({"hangup": true})).await;
        }
        sessions.push(session);
        // So that no two begin in one millisecond.
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    let those = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| sessions[index].clone()));
    assert_eq!(found(&server, json!({})).await, those(&[6, 5, 4, 3, 2, 1, 0]));
    assert_eq!(found(&server, json!({"outcome": "abandoned"})).await, those(&[6, 4, 2, 0]));
    assert_eq!(found(&server, json!({"flow": "main", "outcome": "open"})).await, those(&[3, 1]));
    assert_eq!(found(&server, json!({"flow": "other"})).await, those(&[6, 5]));
    assert_eq!(found(&server, json!({"flow": "no\0such"})).await, those(&[]));

    let all = server.get("/v1/sessions").await.json();
    let began = |index: usize| all["sessions"][6 - index]["started_at"].as_str().unwrap().replace('Z', "+00:00");
    let between = server.get(&format!("/v1/sessions?since={}&until={}", began(2), began(5))).await.json();
    assert_eq!((paths(&between), &between["next"]), (those(&[4, 3, 2]), &Json::Null));
}

async fn a_caller_is_found_however_the_number_is_typed_and_after_a_change_of_keys(mut site: Site) {
    let (old, new) = ("1".repeat(64), "2".repeat(64));
    // PostgreSQL then stores the first call in the clear.
    site.config.encryption_keys = None;
    let mut calls = Vec::new();
    for (number, keys) in [("+14155550123", old.clone()), ("4155550123", format!("{new},{old}"))] {
        let server = site.serve().await;
        calls.insert(0, call_from(&server, number).await);
        // These share its hash, and fill the first pages of the index.
        for other in ["+12125550123", "+13125550123", "+16175550123"] {
            call_from(&server, other).await;
        }
        server.stop().await;
        site.config.encryption_keys = Some(keys);
    }
    let server = site.serve().await;
    calls.insert(0, call_from(&server, "sip:+14155550123@pbx.example").await);
    for typed in ["+1 415 555 0123", "(415) 555-0123", "1-415-555-0123"] {
        assert_eq!(found(&server, json!({"caller": typed})).await, calls);
    }
    assert!(found(&server, json!({"caller": "+14155550123", "outcome": "failed"})).await.is_empty());
    assert_eq!(server.get("/v1/sessions?limit=1").await.json()["sessions"][0]["caller"], "***0123");
    assert!(!is_in_the_clear(&site, "5550123").await);
}

async fn erasing_a_caller_leaves_the_others_and_refuses_a_number_of_two_countries(mut site: Site) {
    site.config.max_sessions = 3;
    let (server, other) = (site.serve().await, site.serve().await);
    let [london, _] = [call_from(&server, "+442079460100").await, call_from(&server, "+442079460100").await];
    let cairo = call_from(&server, "+202079460100").await;
    server.post("/v1/erase", json!({"caller": "020 7946 0100"})).await.is_problem(409, "ambiguous_caller");
    server.post("/v1/erase", json!({"caller": "anonymous"})).await.is_problem(404, "unknown_caller");

    assert_eq!(other.post("/v1/erase", json!({"caller": "+44 20 7946 0100"})).await.json(), json!({"erased": 2}));
    // The first server still remembers the session.
    server.send(&london, json!({"text": "1"})).await.is_problem(404, "unknown_session");
    assert_eq!(found(&server, json!({})).await, [cairo]);
    assert!(!site.has_stored("+44").await);
    assert_eq!(server.post("/v1/erase", json!({"caller": "020 7946 0100"})).await.json(), json!({"erased": 1}));
    server.start(json!({})).await;
}

async fn a_transcript_hides_what_is_sensitive(site: Site) {
    let server = site.serve().await;
    let session = call_from(&server, "+14155550123").await;
    for text in ["K333444", "my card is 5500 0000 0000 0004", "it is k 333 444, I said", "2"] {
        server.say(&session, text).await;
    }
    server.send(&session, json!({"tool_result": {"run": "C2", "chip": "K333444"}})).await;
    let reply = server.get(&format!("{session}/transcript")).await;
    assert!(["K333444", "333 444", "5500", "5550123"].iter().all(|it| !reply.text.contains(it)), "{}", reply.text);
    let transcript = reply.json();
    let lines = transcript["lines"].as_array().unwrap();
    let said = |speaker: &str| Vec::from_iter(lines.iter().filter(|it| it["speaker"] == speaker).map(|it| &it["text"]));
    assert_eq!(said("user")[..3], ["(hidden)", "my card is [REDACTED]", "it is [REDACTED], I said"]);
    assert_eq!(said("flow")[..2], ["What is the chip number?", "How many nights?"]);
    assert_eq!(transcript["session"]["outcome"], said("end")[0].as_str().unwrap().split(':').next().unwrap());
}

async fn converse(server: &TestServer, replies: &[&str]) -> String {
    let session = server.start(json!({})).await;
    for reply in replies {
        server.say(&session, reply).await;
    }
    session
}

#[tokio::test]
async fn a_transcript_masks_a_secret_that_the_flow_repeats_and_a_misheard_card() {
    let site = Site::new(CLUB);
    let server = site.serve().await;
    let session = converse(&server, &["Marzipan, on 9500 0000 0000 0005", "2", "marzipan"]).await;
    let lines = server.get(&format!("{session}/transcript")).await.json()["lines"].take();
    let masked = "[REDACTED], on #### #### #### ####";
    assert_eq!((&lines[1]["text"], &lines[2]["text"]), (&json!(masked), &json!(format!("Noted: {masked}"))));
}

#[tokio::test]
async fn a_transcript_shows_a_mask_and_no_made_up_digits_for_a_stray_secret() {
    let site = Site::new(&CLUB.replace("sensitive: true", "sensitive: true\n        validate: \"^\\d{4}$\""));
    let server = site.serve().await;
    for (input, heard, noted) in [
        (json!({"text": "order 5521 is late"}), "order [REDACTED] is late", "Noted: order [REDACTED] is late"),
        (json!({"dtmf": "5500000000000004"}), "(keys) [REDACTED]", "Noted: [REDACTED]"),
    ] {
        let session = server.start(json!({})).await;
        server.send(&session, input).await;
        let lines = server.get(&format!("{session}/transcript")).await.json()["lines"].take();
        assert_eq!((&lines[1]["text"], &lines[2]["text"]), (&json!(heard), &json!(noted)));
    }
}

#[tokio::test]
async fn a_caller_who_is_hung_up_on_for_silence_is_listed_as_abandoned() {
    for (policy, outcome) in
        [("max_retries: 1", "abandoned"), ("on_exhausted: hangup", "abandoned"), ("on_exhausted: bye", "completed")]
    {
        let site = Site::new(&format!("{VISIT}CONVERSATION:\n  listening:\n    on_no_input:\n      {policy}\n"));
        let server = site.serve().await;
        let session = server.start(json!({"channel": "voice"})).await;
        while server.send(&session, json!({"no_input": true})).await.json()["turn"]["status"] == "waiting" {}
        server.send(&session, json!({"hangup": true})).await;
        assert_eq!(found(&server, json!({"outcome": outcome})).await, [session], "{policy}");
    }
}

#[tokio::test]
async fn a_transcript_follows_the_call_whatever_part_a_stray_date_of_birth_had_in_a_reply() {
    let site = Site::new(VISIT);
    let server = site.serve().await;
    for reply in ["9 March 1974", "born 9 March 1974, arriving tomorrow", "tomorrow, same as on 4 July 2019"] {
        let session = converse(&server, &["9 March 1974", reply]).await;
        let said = server.get(&session).await.json()["turn"]["say"][0].take();
        let transcript = server.get(&format!("{session}/transcript")).await.json()["lines"].take();
        assert_eq!(transcript[4]["text"], said, "{reply}");
        assert!(!transcript.to_string().contains("March"), "{transcript}");
    }
}

#[tokio::test]
async fn a_log_that_replays_in_another_way_shows_no_secret() {
    let site = Site::new(CLUB);
    let server = site.serve().await;
    let ends_elsewhere = converse(&server, &["tea", "7", "marzipan"]).await;
    // Its password is taken for a count, and its hang-up ends it as before.
    let ends_alike = converse(&server, &["tea", "7", "marzipan"]).await;
    server.send(&ends_alike, json!({"hangup": true})).await;
    server.stop().await;
    // The stored flow now refuses the 7, as a new release might.
    let change = "UPDATE gatherflow_flows SET sources = replace(sources, 'max: 9', 'max: 5')";
    rusqlite::Connection::open(&site.config.store).unwrap().execute(change, []).unwrap();
    site.write("main.agent.abl", TALLY);

    let server = site.serve().await;
    for session in [ends_elsewhere, ends_alike] {
        let transcript = server.get(&format!("{session}/transcript")).await.text;
        assert!(transcript.contains("no longer replays") && !transcript.contains("marzipan"), "{transcript}");
        server.get(&format!("{session}/fixture")).await.is_problem(409, "unplayable");
    }
}

async fn what_is_kept_after_it_expires_can_be_read_and_erased_but_takes_no_input(mut site: Site) {
    (site.config.ttl, site.config.keep) = (Duration::from_secs(600), Some(Duration::from_secs(3600)));
    let server = site.serve().await;
    let [idle, closed, erased] = [(); 3].map(|()| server.start(json!({})));
    let (idle, closed, erased) = tokio::join!(idle, closed, erased);
    server.service.delete(&SessionId::parse(closed.rsplit('/').next().unwrap()).unwrap()).await.unwrap();
    server.send(&closed, json!({"text": "1"})).await.is_problem(404, "unknown_session");

    expire(&server.service, unix_ms() + 700_000).await.unwrap();
    assert_eq!(found(&server, json!({"outcome": "abandoned"})).await.len(), 3);
    assert!(server.get(&format!("{idle}/transcript")).await.text.contains("the session expired"));
    assert_eq!(Reply::to(server.request(Method::DELETE, &erased)).await.status, 204);
    assert_eq!(found(&server, json!({})).await.len(), 2);
    expire(&server.service, unix_ms() + 3_700_000).await.unwrap();
    assert_eq!(site.stored_text().await, "");
}

async fn a_session_that_is_in_use_outlives_its_first_expiry(mut site: Site) {
    site.config.ttl = Duration::from_secs(600);
    let session = site.serve().await.start(json!({})).await;
    site.config.ttl = Duration::from_secs(3600);
    let server = site.serve().await;
    server.say(&session, "1").await;
    expire(&server.service, unix_ms() + 700_000).await.unwrap();
    assert_eq!(server.say(&session, "1").await["vars"]["total"], 2);

    // A shorter life takes effect at once.
    site.config.ttl = Duration::from_millis(1);
    let server = site.serve().await;
    server.say(&session, "1").await;
    eventually("it was erased", async || site.stored_text().await.is_empty()).await;
}

#[tokio::test]
async fn a_search_that_is_not_understood_is_refused_and_not_quoted() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    for query in
        ["caller=4155550123", "4155550123=1", "since=4155550123", "limit=0", "outcome=lost", "after=x", "flow=a&flow=b"]
    {
        let reply = server.get(&format!("/v1/sessions?{query}")).await;
        reply.is_problem(400, "invalid_input");
        assert!(!reply.text.contains("4155550123"));
    }
    for body in [json!({}), json!([]), json!({"caller": null}), json!({"caller": "4155550123", "flow": "main"})] {
        server.post("/v1/erase", body).await.is_problem(400, "invalid_input");
    }
}
