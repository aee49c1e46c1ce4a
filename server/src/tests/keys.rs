//! Nothing sensitive is stored in the clear, and a server never starts without the keys that its sessions need.

use std::time::Duration;

use serde_json::json;

use super::{KENNEL, TALLY, TOLL, is_in_the_clear, send_keyed};
use crate::testing::Site;

on_both_stores! {
    nothing_that_was_said_is_stored_in_the_clear: KENNEL,
    a_server_without_the_key_of_a_session_does_not_start: TALLY,
    a_key_is_not_needed_once_its_sessions_have_expired: TALLY,
}

async fn nothing_that_was_said_is_stored_in_the_clear(site: Site) {
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.say(&session, "K333444").await;
    send_keyed(&server, &session, "a", json!({"text": "2"})).await;
    assert!(site.has_stored("K333444").await && !is_in_the_clear(&site, "K333444").await);
}

async fn a_server_without_the_key_of_a_session_does_not_start(mut site: Site) {
    let (old, new) = ("1".repeat(64), "2".repeat(64));
    site.config.encryption_keys = Some(old.clone());
    let session = site.serve().await.start(json!({})).await;
    site.config.encryption_keys = Some(format!("{new},{old}"));
    assert_eq!(site.serve().await.say(&session, "4").await["vars"]["total"], 4);

    // The session's first input is under the old key, and the rest under the new.
    for keys in [None, Some(old), Some(new)] {
        site.config.encryption_keys = keys;
        let refusal = site.refusal().await;
        assert!(refusal.contains("add that key to GATHERFLOW_ENCRYPTION_KEY"), "{refusal}");
        assert!(!site.path("sessions.db.key").exists());
    }
}

async fn a_key_is_not_needed_once_its_sessions_have_expired(mut site: Site) {
    (site.config.encryption_keys, site.config.ttl) = (Some("1".repeat(64)), Duration::ZERO);
    let server = site.serve().await;
    server.start(json!({})).await;
    server.stop().await;
    (site.config.encryption_keys, site.config.ttl) = (Some("2".repeat(64)), Duration::from_secs(600));
    let server = site.serve().await;
    assert_eq!(server.say(&server.start(json!({})).await, "4").await["vars"]["total"], 4);
}

#[tokio::test]
async fn sqlite_makes_a_key_file_and_needs_it_from_then_on() {
    let mut site = Site::new(TALLY);
    let session = site.serve().await.start(json!({})).await;
    let (path, aside) = (site.path("sessions.db.key"), site.path("aside"));
    std::fs::rename(&path, &aside).unwrap();
    assert!(site.refusal().await.ends_with(&format!("put back {}", path.display())));
    std::fs::write(&path, "").unwrap();
    assert!(site.refusal().await.contains("64 hexadecimal digits"));

    // With a key of the operator's, the file still opens what it sealed.
    std::fs::rename(&aside, &path).unwrap();
    site.config.encryption_keys = Some("2".repeat(64));
    assert_eq!(site.serve().await.say(&session, "4").await["vars"]["total"], 4);
}

#[tokio::test]
async fn postgres_with_no_key_refuses_each_kind_of_sensitive_value() {
    let plain = KENNEL.replace("    sensitive: true\n", "");
    let description = "    description: \"Hold a run for the dog\"\n";
    let in_result = plain.replace(description, &format!("{description}    RESULT_SECRETS:\n      run -> run_code\n"));
    let Some(mut site) = super::postgres::site(&plain).await else { return };
    site.config.encryption_keys = None;
    site.serve().await.stop().await;
    for flow in [KENNEL, TOLL, &in_result] {
        site.write("main.agent.abl", flow);
        let refusal = site.refusal().await;
        assert!(refusal.contains("`main` has sensitive values"), "{refusal}");
    }
}

#[tokio::test]
async fn what_postgres_holds_in_the_clear_is_encrypted_once_there_is_a_key() {
    let Some(mut site) = super::postgres::site(TALLY).await else { return };
    let keys = site.config.encryption_keys.take();
    let server = site.serve().await;
    let session = server.start(json!({"vars": {"note": "Okonkwo ".repeat(3000)}})).await;
    let first = send_keyed(&server, &session, "a", json!({"text": "4"})).await;
    server.stop().await;
    assert!(is_in_the_clear(&site, "Okonkwo").await);

    site.config.encryption_keys = keys;
    let server = site.serve().await;
    assert!(!is_in_the_clear(&site, "Okonkwo").await);
    assert_eq!(send_keyed(&server, &session, "a", json!({"text": "4"})).await.text, first.text);
}

#[tokio::test]
async fn postgres_with_no_key_refuses_an_answer_that_would_store_a_card_number() {
    let flow = KENNEL.replace("    sensitive: true\n", "").replace("^K\\d{6}$", "^\\d+$");
    let Some(mut site) = super::postgres::site(&flow).await else { return };
    site.config.encryption_keys = None;
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.send(&session, json!({"text": "5500000000000004"})).await.is_problem(400, "needs_encryption");
    assert_eq!(server.say(&session, "204817").await["asking"], "nights");
    assert!(!is_in_the_clear(&site, "5500000000000004").await);
}
