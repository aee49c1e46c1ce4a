//! The SQLite file, and others' use of it.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use rusqlite::Connection;
use serde_json::json;

use super::{TALLY, eventually, is_in_the_clear, send_keyed};
use crate::testing::Site;

/// The first release wrote it, and it is never written again. One of its sessions is in the clear, and one is encrypted.
pub(super) const FORMAT_1_FILE: &[u8] = include_bytes!("version1.sqlite");
pub(super) const FORMAT_1_KEY: &str = "5555555555555555555555555555555555555555555555555555555555555555";

#[tokio::test]
async fn while_another_process_holds_the_file_the_answer_is_503_and_then_it_recovers() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    let other = Connection::open(&site.config.store).unwrap();
    other.busy_timeout(std::time::Duration::from_secs(30)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut refusals: FuturesUnordered<_> = (0..5).map(|_| server.send(&session, json!({"text": "4"}))).collect();
    let first = refusals.next().await;
    drop(other);
    // The others were refused with it. Had they gone on waiting, they would now be taken.
    refusals.collect::<Vec<_>>().await.iter().chain(&first).for_each(|it| it.is_problem(503, "store_unavailable"));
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
    for name in ["sessions.db", "sessions.db-wal", "sessions.db.key"] {
        assert_eq!(site.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[tokio::test]
async fn a_file_that_opens_but_takes_no_turn_is_unhealthy() {
    let site = Site::new(TALLY);
    let (server, database) = (site.serve().await, Connection::open(&site.config.store).unwrap());
    let refuse = "CREATE TRIGGER full_up BEFORE INSERT ON gatherflow_inputs BEGIN SELECT raise(FAIL, 'full'); END";
    database.execute_batch(refuse).unwrap();
    server.get("/healthz").await.is_problem(503, "store_unavailable");
    database.execute_batch("DROP TRIGGER full_up").unwrap();
    eventually("the server was healthy", async || server.get("/healthz").await.status == 200).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_has_been_removed_is_unhealthy() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    std::fs::remove_file(&site.config.store).unwrap();
    server.get("/healthz").await.is_problem(503, "store_unavailable");
}

#[tokio::test]
async fn sessions_in_a_file_of_format_1_go_on() {
    let mut site = Site::new(TALLY);
    std::fs::write(&site.config.store, FORMAT_1_FILE).unwrap();
    assert!(is_in_the_clear(&site, "K204817").await);
    assert!(site.refusal().await.contains("GATHERFLOW_ENCRYPTION_KEY"));
    site.config.encryption_keys = Some(FORMAT_1_KEY.to_owned());
    go_on_from_format_1(&site).await;
}

#[tokio::test]
async fn what_format_1_left_of_deleted_sessions_is_erased() {
    let site = Site::new(TALLY);
    std::fs::write(&site.config.store, FORMAT_1_FILE).unwrap();
    let delete = "PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON; DELETE FROM gatherflow_sessions";
    Connection::open(&site.config.store).unwrap().execute_batch(delete).unwrap();
    assert!(is_in_the_clear(&site, "K204817").await);
    let _server = site.serve().await;
    assert!(!is_in_the_clear(&site, "K204817").await);
}

pub(super) async fn go_on_from_format_1(site: &Site) {
    let server = site.serve().await;
    assert!(!is_in_the_clear(site, "K204817").await);

    let listed = server.get("/v1/sessions?outcome=open").await.json()["sessions"].take();
    let shown = |key| Vec::from_iter(listed.as_array().unwrap().iter().map(|session| session[key].clone()));
    assert_eq!((shown("flow"), shown("revision")), (vec![json!("kennel"); 2], vec![json!(3), json!(2)]));
    assert!(shown("started_at")[0].as_str().unwrap().starts_with("2026-"));

    let clear = "/v1/sessions/01a2ad7419cd3d467ceafc82ee2ff33402f0f9fa7060";
    assert_eq!(send_keyed(&server, clear, "first", json!({"text": "?"})).await.json()["turn"]["asking"], "nights");
    assert_eq!(server.say(clear, "3").await["tool"]["args"], json!({"chip": "K204817", "nights": 3}));

    let encrypted = "/v1/sessions/01a2ad742ede2b7c95e0ce21eace5c41eb436332788a";
    let done = server.send(encrypted, json!({"tool_result": {"run": "C2"}})).await.json();
    assert_eq!((&done["revision"], &done["turn"]["say"][0]), (&json!(4), &json!("Run C2 is yours.")));
    assert!(server.get(&format!("{encrypted}/fixture")).await.text.contains("How many nights?"));
}
