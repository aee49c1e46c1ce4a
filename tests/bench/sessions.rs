//! How long it takes to find, read and erase sessions among a million: `cargo bench --bench sessions`.
//!
//! PostgreSQL is measured too if `GATHERFLOW_TEST_POSTGRES` names one. A few sessions are held through the API, and the
//! rest are written in bulk: a week of calls from different numbers, with the size of real ones.

#![cfg(test)]

#[path = "../it/served.rs"]
mod served;

use std::path::Path;
use std::time::{Duration, Instant};

use chrono::{SecondsFormat, TimeDelta, Utc};
use serde_json::{Value as Json, json};
use served::{Connection, Served};

const FLOW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/repair.agent.abl");
const SESSIONS: usize = 1_000_000;
const TRIES: usize = 21;
const CALLS_PER_CALLER: usize = 3;
const SCHEMA: &str = "sessions_bench";

/// The flow `rare` and the outcome `failed` each have one session in 10,000. The flow `menu` and the outcome `escalated`
/// are both common, and never go together. `{salt}` and `{bytes}` stand for what the databases write differently.
const FILL: &str = "
    WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < {sessions})
    INSERT INTO gatherflow_sessions (id, version, revision, position, flow, outcome, started_at, updated_at, expires_at,
        kept_until, sweep_at, record, caller, caller_hash{salt column})
    SELECT 'twilio:CA0000000000000000000000' || (1000000000 + n), version, 6, 6,
        CASE WHEN n % 10000 = 1 THEN 'rare' WHEN n % 2 = 0 THEN 'menu' ELSE flow END,
        CASE WHEN n % 10000 = 3 THEN 'failed' WHEN n % 4 = 1 THEN 'escalated' WHEN n % 5 = 0 THEN 'abandoned'
            ELSE 'completed' END,
        started_at - ({sessions} - n) * 600, updated_at, expires_at, kept_until, sweep_at, record, caller, {bytes}{salt}
    FROM (SELECT * FROM gatherflow_sessions ORDER BY started_at LIMIT 1) AS model CROSS JOIN numbers;
    INSERT INTO gatherflow_inputs (session, position, entry)
    SELECT id, 1, (SELECT entry FROM gatherflow_inputs LIMIT 1) FROM gatherflow_sessions WHERE id LIKE 'twilio:%';";

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let file = folder.path().join("sessions.db");
    println!("SQLite");
    measure(file.to_str().unwrap(), async || {
        let salts =
            "INSERT INTO gatherflow_salts SELECT id, randomblob(16) FROM gatherflow_sessions WHERE id LIKE 'twilio:%'";
        let sql = format!("PRAGMA cache_size = -200000; BEGIN; {} {salts}; COMMIT", fill("randomblob(16)", false));
        let database = rusqlite::Connection::open(&file).unwrap();
        database.execute_batch(&format!("{sql}; PRAGMA wal_checkpoint(TRUNCATE)")).unwrap();
    })
    .await;

    let Ok(url) = std::env::var("GATHERFLOW_TEST_POSTGRES") else { return };
    let (database, connection) = tokio_postgres::connect(&url, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(connection);
    let drop_schema = format!("DROP SCHEMA IF EXISTS {SCHEMA} CASCADE");
    database
        .batch_execute(&format!("{drop_schema}; CREATE SCHEMA {SCHEMA}; SET search_path = {SCHEMA}"))
        .await
        .unwrap();
    println!("PostgreSQL");
    let url = format!("{url}{}options=-csearch_path%3D{SCHEMA}", if url.contains('?') { '&' } else { '?' });
    let sql = fill("decode(md5(n::text), 'hex')", true) + "ANALYZE gatherflow_sessions, gatherflow_inputs";
    measure(&url, async || database.batch_execute(&sql).await.unwrap()).await;
    database.batch_execute(&drop_schema).await.unwrap();
}

fn fill(random_bytes: &str, has_salt: bool) -> String {
    let salt = if has_salt { ", salt" } else { "" };
    let sql = FILL.replace("{salt column}", salt).replace("{salt}", salt);
    sql.replace("{sessions}", &SESSIONS.to_string()).replace("{bytes}", random_bytes)
}

fn number(caller: usize) -> String {
    format!("+1415555{caller:04}")
}

async fn measure(store: &str, fill: impl AsyncFn()) {
    let server = Served::start(Path::new(FLOW), store);
    let mut connection = Connection::open(&server.address).await.unwrap();
    let mut session = String::new();
    for call in 0..TRIES * CALLS_PER_CALLER {
        (session, _) = connection.start(&json!({"vars": {"caller": {"from": number(call % TRIES)}}}).to_string()).await;
        for text in ["B20417", "the gears keep slipping", "next Tuesday", "yes please"] {
            connection.ask(&format!("POST {session}/inputs"), None, &json!({"text": text}).to_string()).await.unwrap();
        }
    }
    drop(server);
    fill().await;
    let server = Served::start(Path::new(FLOW), store);
    let mut connection = Connection::open(&server.address).await.unwrap();

    let days_ago = |days| (Utc::now() - TimeDelta::days(days)).to_rfc3339_opts(SecondsFormat::Secs, true);
    let searches = [
        ("The newest", json!({}), 50),
        ("Six days back", json!({"until": days_ago(6)}), 50),
        ("A rare flow", json!({"flow": "rare"}), 50),
        ("A rare outcome", json!({"outcome": "failed"}), 50),
        (
            "A flow and outcome on one day",
            json!({"flow": "menu", "outcome": "abandoned", "since": days_ago(4), "until": days_ago(3)}),
            50,
        ),
        ("A flow and outcome that never meet", json!({"flow": "menu", "outcome": "escalated"}), 0),
        ("A caller", json!({"caller": "(415) 555-0007"}), CALLS_PER_CALLER),
    ];
    for (name, terms, count) in searches {
        let page = time(name, &mut connection, "POST /v1/search", |_| terms.to_string()).await;
        assert_eq!(page["sessions"].as_array().unwrap().len(), count);
    }
    time("A transcript", &mut connection, &format!("GET {session}/transcript"), |_| String::new()).await;
    let erase = |caller| json!({"caller": number(caller)}).to_string();
    assert_eq!(time("Erasing a caller", &mut connection, "POST /v1/erase", erase).await["erased"], CALLS_PER_CALLER);
}

/// Prints the median and the slowest of some requests, and returns the last answer.
async fn time(name: &str, connection: &mut Connection, route: &str, body: impl Fn(usize) -> String) -> Json {
    let (mut times, mut answer) = ([Duration::ZERO; TRIES], String::new());
    for (index, took) in times.iter_mut().enumerate() {
        let since = Instant::now();
        answer = connection.ask(route, None, &body(index)).await.unwrap();
        *took = since.elapsed();
    }
    times.sort_unstable();
    println!("  {name:<36} median {:>9.2?}  slowest {:>9.2?}", times[TRIES / 2], times[TRIES - 1]);
    serde_json::from_str(&answer).unwrap()
}
