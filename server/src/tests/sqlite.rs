//! The SQLite file, and others' use of it.

use rusqlite::Connection;
use serde_json::json;

use super::{TALLY, send_keyed};
use crate::testing::Site;

#[tokio::test]
async fn while_another_process_holds_the_file_the_answer_is_503_and_then_it_recovers() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let other = Connection::open(&site.config.store).unwrap();
    other.busy_timeout(std::time::Duration::from_secs(30)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    server.send(&session, json!({"text": "4"})).await.is_problem(503, "store_unavailable");
    drop(other);
    assert_eq!(server.say(&session, "3").await["vars"]["total"], 3);
}

#[tokio::test]
async fn a_later_format_is_refused() {
    let site = Site::new(TALLY);
    site.serve().await.stop().await;
    Connection::open(&site.config.store).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    assert!(site.refusal().await.contains("format version 99"));
}

#[tokio::test]
async fn another_programs_file_is_refused_and_left_as_it_was() {
    let site = Site::new(TALLY);
    Connection::open(&site.config.store).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    let before = std::fs::read(&site.config.store).unwrap();
    assert!(site.refusal().await.contains("another program's database"));
    assert_eq!(std::fs::read(&site.config.store).unwrap(), before);
}

#[tokio::test]
async fn connection_settings_are_not_taken_for_a_files_name_or_quoted() {
    let mut site = Site::new(TALLY);
    for store in ["dbname=ivr password=tide", "sqlite://ivr:tide@localhost", ""] {
        site.config.store = store.to_owned();
        assert_eq!(site.refusal().await, "cannot open the store: expected a file's path or a postgres:// URL");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_new_store_is_private_to_its_owner() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new(TALLY);
    let _server = site.serve().await;
    for name in ["sessions.db", "sessions.db-wal"] {
        assert_eq!(site.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

/// The file was written by the first release, and is never written again.
#[tokio::test]
async fn sessions_in_a_file_of_format_1_go_on() {
    let mut site = Site::new(TALLY);
    site.config.encryption_keys = Some("5".repeat(64));
    std::fs::write(&site.config.store, include_bytes!("version1.sqlite")).unwrap();
    let server = site.serve().await;

    let clear = "/v1/sessions/01a2ad7419cd3d467ceafc82ee2ff33402f0f9fa7060";
    assert_eq!(send_keyed(&server, clear, "first", json!({"text": "?"})).await.json()["turn"]["asking"], "nights");
    assert_eq!(server.say(clear, "3").await["tool"]["args"], json!({"chip": "K204817", "nights": 3}));

    let encrypted = "/v1/sessions/01a2ad742ede2b7c95e0ce21eace5c41eb436332788a";
    let done = server.send(encrypted, json!({"tool_result": {"run": "C2"}})).await.json();
    assert_eq!((&done["revision"], &done["turn"]["say"][0]), (&json!(4), &json!("Run C2 is yours.")));
    assert!(server.get(&format!("{encrypted}/fixture")).await.text.contains("How many nights?"));
}
