//! The SQLite file, and others' use of it.

use rusqlite::Connection;
use serde_json::json;

use super::TALLY;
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
