//! What a store promises.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::join_all;
use gatherflow_engine::{Input, Start};
use reqwest::Method;
use serde_json::json;

use super::{KENNEL, TALLY, eventually, send_keyed};
use crate::flows::Catalog;
use crate::service::{IdempotencyKey, ServiceError, SessionId};
use crate::testing::{Reply, Site};

on_both_stores! {
    a_session_resumes_after_a_restart: TALLY,
    a_repeated_key_gets_the_first_answer: TALLY,
    one_key_sent_many_times_at_once_applies_once: TALLY,
    inputs_sent_at_once_each_get_their_own_revision: TALLY,
    of_inputs_meant_for_one_revision_only_one_applies: TALLY,
    a_refused_input_changes_nothing_and_spends_no_key: TALLY,
    a_session_keeps_its_version_while_new_ones_get_the_new: TALLY,
    an_expired_session_is_erased_and_frees_its_place: TALLY,
    a_deleted_session_is_gone: TALLY,
    an_input_is_taken_though_nobody_waits_for_its_answer: TALLY,
    a_reply_long_enough_for_a_thread_of_its_own_is_committed_like_any_other: TALLY,
    a_given_id_starts_once: TALLY,
    a_start_repeated_under_a_long_key_begins_one_session: TALLY,
    a_keyed_starts_answer_outlasts_later_inputs: TALLY,
    a_large_value_is_stored_once_for_all_the_answers_that_hold_it: TALLY,
}

async fn a_session_resumes_after_a_restart(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let before = server.send(&session, json!({"text": "5"})).await;
    server.stop().await;

    let server = site.serve().await;
    assert_eq!(server.get(&session).await.text, before.text);
    assert_eq!(server.say(&session, "2").await["vars"]["total"], 7);
}

async fn a_repeated_key_gets_the_first_answer(site: Site) {
    let server = site.serve().await;
    let (session, other) = (server.start(json!({})).await, server.start(json!({})).await);
    let first = send_keyed(&server, &session, "a", json!({"text": "5"})).await;
    send_keyed(&server, &session, "b", json!({"text": "1"})).await;

    let again = send_keyed(&server, &session, "a", json!({"text": "5"})).await;
    assert_eq!((&again.text, again.header("idempotent-replayed")), (&first.text, "true"));
    assert_eq!(server.get(&session).await.json()["turn"]["vars"]["total"], 6);
    assert_eq!(send_keyed(&server, &other, "a", json!({"text": "9"})).await.json()["turn"]["vars"]["total"], 9);
}

async fn one_key_sent_many_times_at_once_applies_once(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let replies = join_all((0..12).map(|_| send_keyed(&server, &session, "a", json!({"text": "1"})))).await;
    let latest = server.get(&session).await;
    assert!(replies.iter().all(|reply| reply.text == latest.text), "{replies:?}");
    assert_eq!(latest.json()["revision"], 2);
}

async fn inputs_sent_at_once_each_get_their_own_revision(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let replies = join_all((0..12).map(|_| server.send(&session, json!({"text": "1"})))).await;
    let mut revisions: Vec<_> = replies.iter().map(|reply| reply.json()["revision"].as_u64().unwrap()).collect();
    revisions.sort_unstable();
    assert_eq!(revisions, Vec::from_iter(2..14));
    assert_eq!(server.get(&session).await.json()["turn"]["vars"]["total"], 12);
}

async fn of_inputs_meant_for_one_revision_only_one_applies(site: Site) {
    let server = site.serve().await;
    let path = format!("{}/inputs?revision=1", server.start(json!({})).await);
    let replies = join_all((0..12).map(|_| server.post(&path, json!({"text": "1"})))).await;
    let (taken, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
    assert_eq!(taken.len(), 1);
    refused.iter().for_each(|reply| reply.is_problem(409, "wrong_revision"));
}

async fn a_refused_input_changes_nothing_and_spends_no_key(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    send_keyed(&server, &session, "a", json!({"tool_result": 1})).await.is_problem(409, "unexpected_input");
    let answer = send_keyed(&server, &session, "a", json!({"text": "3"})).await.json();
    assert_eq!((&answer["revision"], &answer["turn"]["vars"]["total"]), (&json!(2), &json!(3)));
}

async fn a_session_keeps_its_version_while_new_ones_get_the_new(site: Site) {
    let server = site.serve().await;
    let old = server.start(json!({})).await;
    site.write("main.agent.abl", &TALLY.replace("How many crates?", "Next?"));
    server.service.publish(Catalog::load(&site.config.path, None).unwrap()).await.unwrap();
    let new = server.start(json!({})).await;
    site.write("main.agent.abl", KENNEL);

    for server in [server, site.serve().await] {
        assert_eq!(server.say(&old, "1").await["say"], json!(["How many crates?"]));
        assert_eq!(server.say(&new, "1").await["say"], json!(["Next?"]));
    }
}

async fn an_expired_session_is_erased_and_frees_its_place(mut site: Site) {
    site.config.max_sessions = 2;
    let lasting = site.serve().await;
    let kept = lasting.start(json!({})).await;
    lasting.stop().await;
    site.config.ttl = Duration::from_millis(1);
    let server = site.serve().await;
    let brief = server.start(json!({})).await;

    eventually("it expired", async || server.get(&brief).await.status == 404).await;
    eventually("its place was free", async || server.post("/v1/sessions", json!({})).await.status == 201).await;
    assert_eq!(server.get(&kept).await.status, 200);
}

async fn a_deleted_session_is_gone(mut site: Site) {
    site.config.max_sessions = 1;
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.post("/v1/sessions", json!({})).await.is_problem(429, "too_many_sessions");

    assert_eq!(Reply::to(server.request(Method::DELETE, &session)).await.status, 204);
    Reply::to(server.request(Method::DELETE, &session)).await.is_problem(404, "unknown_session");
    server.send(&session, json!({"text": "1"})).await.is_problem(404, "unknown_session");
    server.start(json!({})).await;
}

async fn an_input_is_taken_though_nobody_waits_for_its_answer(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let id = SessionId::parse(session.rsplit('/').next().unwrap()).unwrap();
    drop(server.service.send(&id, Input::Hangup.into()));
    eventually("it hung up", async || server.get(&session).await.json()["turn"]["status"] == "abandoned").await;
}

async fn a_reply_long_enough_for_a_thread_of_its_own_is_committed_like_any_other(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let (long, short) = (format!("{}5", " ".repeat(5_000)), "2");
    tokio::join!(server.say(&session, &long), server.say(&session, short));
    assert_eq!(server.get(&session).await.json()["turn"]["vars"]["total"], 7);
}

async fn a_given_id_starts_once(site: Site) {
    let server = site.serve().await;
    let start = || server.service.start(SessionId::parse("line:17").unwrap(), None, Start::default(), None);
    let outcomes = <[_; 2]>::from(tokio::join!(start(), start()));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.is_ok()).count(), 1);
    assert!(outcomes.iter().any(|outcome| matches!(outcome, Err(ServiceError::AlreadyStarted))));
}

async fn a_start_repeated_under_a_long_key_begins_one_session(mut site: Site) {
    site.config.max_sessions = 4;
    let server = site.serve().await;
    let start = |key, body| {
        Reply::to(server.request(Method::POST, "/v1/sessions").header("idempotency-key", key).body::<&str>(body))
    };
    let uuid = "3f0c2b9e-7a41-4d58-9c36-5e1b8a20d7f4";
    let (first, twin) = tokio::join!(start(uuid, "{}"), start(uuid, "{}"));
    assert_eq!((first.status, twin.status, &twin.text), (201, 201, &first.text));
    assert_eq!(send_keyed(&server, first.header("location"), uuid, json!({"text": "1"})).await.json()["revision"], 2);

    let others = [start(uuid, r#"{"seed": 1}"#).await, start("1", "{}").await, start("1", "{}").await];
    let sessions: BTreeSet<_> = others.iter().chain([&first]).map(|reply| reply.header("location")).collect();
    assert_eq!(sessions.len(), 4);
    let when_full = start(uuid, "{}").await;
    assert_eq!((when_full.header("idempotent-replayed"), &when_full.text), ("true", &first.text));
}

async fn a_keyed_starts_answer_outlasts_later_inputs(site: Site) {
    let server = site.serve().await;
    let service = &server.service;
    let [key, other] = [b"a", b"b"].map(|text| IdempotencyKey::digest(text));
    let first = service.start(SessionId::random().unwrap(), None, Start::default(), Some(key.clone())).await.unwrap();
    service.send(&first.id, Input::text("1").into()).await.unwrap();

    let kept = service.answer_to(&first.id, &key).await.unwrap().unwrap();
    assert_eq!((kept.revision, kept.turn), (1, first.turn));
    assert!(service.answer_to(&first.id, &other).await.unwrap().is_none());
}

async fn a_large_value_is_stored_once_for_all_the_answers_that_hold_it(site: Site) {
    let server = site.serve().await;
    let stock: Vec<_> = (0..4000).map(|index| format!("crate {index} of pears")).collect();
    let session = server.start(json!({"vars": {"stock": stock}})).await;
    let first = send_keyed(&server, &session, "first", json!({"text": "1"})).await;
    for turn in 0..7 {
        send_keyed(&server, &session, &turn.to_string(), json!({"text": "9".repeat(turn)})).await;
    }
    assert_eq!(send_keyed(&server, &session, "first", json!({"text": "1"})).await.text, first.text);
    // In the start, the session, the latest turn and a piece.
    assert_eq!(site.stored_text().await.matches("crate 2000 of").count(), 4);
}
