//! Two servers on one database, each of which remembers sessions that the other changes.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use super::{KENNEL, TALLY, send_keyed};
use crate::testing::{Reply, Site};

on_both_stores! {
    no_input_is_judged_by_what_a_server_remembers: KENNEL,
    a_key_that_another_server_saw_is_a_repeat: TALLY,
    a_later_session_with_the_same_id_is_not_taken_for_the_first: TALLY,
    inputs_to_many_sessions_on_both_servers_each_apply_once: TALLY,
}

async fn no_input_is_judged_by_what_a_server_remembers(site: Site) {
    let (first, second) = (site.serve().await, site.serve().await);
    let session = first.start(json!({})).await;
    second.say(&session, "K333444").await;
    let answer = first.post(&format!("{session}/inputs?revision=2"), json!({"text": "x"})).await;
    assert_eq!(answer.json()["turn"]["asking"], "nights");
    second.say(&session, "2").await;
    assert_eq!(first.send(&session, json!({"tool_result": {"run": "C2"}})).await.json()["turn"]["status"], "completed");
}

async fn a_key_that_another_server_saw_is_a_repeat(site: Site) {
    let (first, second) = (site.serve().await, site.serve().await);
    let session = first.start(json!({})).await;
    let answer = send_keyed(&second, &session, "a", json!({"text": "5"})).await;
    for server in [&first, &second] {
        assert_eq!(send_keyed(server, &session, "a", json!({"text": "5"})).await.text, answer.text);
        server.say(&session, "1").await;
        assert_eq!(send_keyed(server, &session, "a", json!({"text": "5"})).await.text, answer.text);
    }
    assert_eq!(first.get(&session).await.json()["turn"]["vars"]["total"], 7);
}

async fn a_later_session_with_the_same_id_is_not_taken_for_the_first(site: Site) {
    let (first, second) = (site.serve().await, site.serve().await);
    let mut session = String::new();
    for (server, crates) in [(&first, "100"), (&second, "1")] {
        Reply::to(second.request(Method::DELETE, if session.is_empty() { "/v1/sessions/none" } else { &session }))
            .await;
        let start = server.request(Method::POST, "/v1/sessions").header("idempotency-key", "k".repeat(22));
        session = Reply::to(start).await.header("location").to_owned();
        server.say(&session, crates).await;
    }
    assert_eq!(first.say(&session, "1").await["vars"]["total"], 2);
}

async fn inputs_to_many_sessions_on_both_servers_each_apply_once(site: Site) {
    let servers = [site.serve().await, site.serve().await];
    let sessions = join_all(servers.iter().cycle().take(10).map(|server| server.start(json!({})))).await;
    let inputs =
        sessions.iter().flat_map(|session| servers.iter().cycle().take(6).map(|server| server.say(session, "1")));
    join_all(inputs).await;
    for session in &sessions {
        assert_eq!(servers[0].get(session).await.json()["turn"]["vars"]["total"], 6);
    }
}
