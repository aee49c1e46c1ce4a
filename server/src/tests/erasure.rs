//! What is deleted or has expired cannot be read from SQLite's files, even with the key.

use std::collections::BTreeSet;

use reqwest::Method;
use rusqlite::Connection;
use serde_json::json;

use super::{TALLY, eventually, send_keyed, sqlite_files};
use crate::testing::{Reply, Site};

/// The salts of the sessions that `sql` selects, without which they cannot be decrypted.
fn salts(site: &Site, sql: &str) -> BTreeSet<[u8; 16]> {
    let database = Connection::open(&site.config.store).unwrap();
    let mut query = database.prepare(&format!("SELECT salt FROM gatherflow_salts WHERE session IN ({sql})")).unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn count_in_files(site: &Site, salts: &BTreeSet<[u8; 16]>) -> usize {
    let bytes = sqlite_files(site);
    bytes.array_windows::<16>().filter(|&window| salts.contains(window)).collect::<BTreeSet<_>>().len()
}

#[tokio::test]
async fn a_deleted_session_is_out_of_the_file_and_the_log_when_the_answer_comes() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let session = server.start(json!({"vars": {"note": "Okonkwo ".repeat(3000)}})).await;
    send_keyed(&server, &session, "a", json!({"text": "4"})).await;
    let mut traces = salts(&site, "SELECT id FROM gatherflow_sessions");
    let sql = "SELECT substr(record, 9000, 16) FROM gatherflow_sessions";
    traces.insert(Connection::open(&site.config.store).unwrap().query_row(sql, [], |row| row.get(0)).unwrap());
    assert_eq!(count_in_files(&site, &traces), 2);

    assert_eq!(Reply::to(server.request(Method::DELETE, &session)).await.status, 204);
    assert_eq!(count_in_files(&site, &traces), 0);
}

#[tokio::test]
async fn expired_sessions_leave_no_salt_behind_and_their_slots_are_used_again() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    // Enough to fill many pages, in an order that makes SQLite move rows between them.
    let add_sessions = "
        PRAGMA foreign_keys = ON;
        BEGIN;
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1500)
        INSERT INTO gatherflow_sessions (id, version, revision, outcome, expires_at, kept_until, sweep_at, record)
            SELECT hex(randomblob(8)), '', n % 3, 'open', 9e15, 9e15, 9e15, x'' FROM numbers;
        INSERT INTO gatherflow_salts SELECT id, randomblob(16) FROM gatherflow_sessions
            WHERE id NOT IN (SELECT session FROM gatherflow_salts);
        COMMIT";
    let database = Connection::open(&site.config.store).unwrap();
    database.execute_batch(&format!("PRAGMA secure_delete = ON; {add_sessions}")).unwrap();
    let [kept, expiring] =
        ["= 0", "> 0"].map(|test| salts(&site, &format!("SELECT id FROM gatherflow_sessions WHERE revision {test}")));
    database
        .execute_batch("UPDATE gatherflow_sessions SET expires_at = 0, kept_until = 0, sweep_at = 0 WHERE revision > 0")
        .unwrap();

    eventually("they were erased", async || count_in_files(&site, &expiring) == 0).await;
    assert_eq!((expiring.len(), count_in_files(&site, &kept)), (1000, 500));
    server.start(json!({})).await;
    assert_eq!(database.query_row("SELECT count(*) FROM gatherflow_slots", [], |row| row.get(0)), Ok(1500));
}
