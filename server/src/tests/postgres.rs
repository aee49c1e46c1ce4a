//! The PostgreSQL that `GATHERFLOW_TEST_POSTGRES` names, and what only it can show.

use std::io::Write;
use std::sync::Once;

use futures_util::future::join_all;
use gatherflow_engine::Input;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_postgres::{Client, NoTls};
use url::Url;

use super::sqlite::{FORMAT_1_FILE, FORMAT_1_KEY, go_on_from_format_1};
use super::{TALLY, eventually, send_keyed};
use crate::service::SessionId;
use crate::testing::Site;

/// One of the variables that `.ci/postgres.sh` sets. Without it the test is skipped, unless this is CI.
pub(super) fn setting(name: &str) -> Option<String> {
    static SAY_SO: Once = Once::new();
    let value = std::env::var(name).ok();
    if value.is_none() {
        assert!(std::env::var("CI").is_err(), "CI skips nothing: set {name}");
        // The test harness would hide `eprintln!`.
        let note = format!("skipped: tests on PostgreSQL, since {name} is not set (see docs/server.md)\n");
        SAY_SO.call_once(|| std::io::stderr().write_all(note.as_bytes()).unwrap());
    }
    value
}

/// A site with a key, and an empty schema of its own. None if there is no PostgreSQL to test on.
pub(crate) async fn site(flow: &str) -> Option<Site> {
    let url = setting("GATHERFLOW_TEST_POSTGRES")?;
    let schema = format!("test_{}", SessionId::random().unwrap().as_str());
    connect(&url).await.batch_execute(&format!("CREATE SCHEMA {schema}")).await.unwrap();
    let mut url = Url::parse(&url).unwrap();
    url.query_pairs_mut().append_pair("options", &format!("-csearch_path={schema}"));
    let mut site = Site::new(flow);
    site.config.store = url.into();
    site.config.encryption_keys = Some("7".repeat(64));
    Some(site)
}

async fn connect(url: &str) -> Client {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}

pub(super) async fn stored_bytes(url: &str) -> Vec<u8> {
    let sql =
        "SELECT record || coalesce(caller, '') FROM gatherflow_sessions UNION ALL SELECT piece FROM gatherflow_pieces
               UNION ALL SELECT body || coalesce(caller, '') FROM gatherflow_outbox
               UNION ALL SELECT entry FROM gatherflow_inputs UNION ALL SELECT answer FROM gatherflow_answers";
    connect(url).await.query(sql, &[]).await.unwrap().iter().flat_map(|row| row.get::<_, Vec<u8>>(0)).collect()
}

/// Puts a relay before the site's database. While the switch is false, it drops every connection.
pub(super) async fn add_switch(site: &mut Site) -> watch::Sender<bool> {
    let mut url = Url::parse(&site.config.store).unwrap();
    let database = url.socket_addrs(|| Some(5432)).unwrap();
    let relay = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(relay.local_addr().unwrap().port())).unwrap();
    site.config.store = url.into();
    let (switch, is_up) = watch::channel(true);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = relay.accept().await {
            let (mut far, mut is_up) = (TcpStream::connect(&database[..]).await.unwrap(), is_up.clone());
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    _ = is_up.wait_for(|is_up| !is_up) => {}
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                }
            });
        }
    });
    switch
}

#[tokio::test]
async fn while_the_database_is_down_the_answer_is_503_and_then_it_recovers() {
    let Some(mut site) = site(TALLY).await else { return };
    let switch = add_switch(&mut site).await;
    let server = site.serve().await;
    let session = server.start(json!({})).await;

    switch.send_replace(false);
    eventually("the server was unhealthy", async || server.get("/healthz").await.status == 503).await;
    let refused = send_keyed(&server, &session, "a", json!({"text": "4"})).await;
    refused.is_problem(503, "store_unavailable");
    assert_eq!(refused.header("retry-after"), "1");
    server.post("/v1/sessions", json!({})).await.is_problem(503, "store_unavailable");
    assert_eq!(server.get("/metrics").await.status, 200);

    switch.send_replace(true);
    eventually("the server was healthy", async || server.get("/healthz").await.status == 200).await;
    let answer = send_keyed(&server, &session, "a", json!({"text": "4"})).await.json();
    assert_eq!((&answer["revision"], &answer["turn"]["vars"]["total"]), (&json!(2), &json!(4)));
}

#[tokio::test]
async fn servers_that_start_together_migrate_once() {
    let Some(site) = site(TALLY).await else { return };
    let (first, second, _) = tokio::join!(site.serve(), site.serve(), site.serve());
    let session = first.start(json!({})).await;
    assert_eq!(second.say(&session, "3").await["vars"]["total"], 3);
}

#[tokio::test]
async fn a_later_format_is_refused() {
    let Some(site) = site(TALLY).await else { return };
    site.serve().await.stop().await;
    connect(&site.config.store).await.batch_execute("INSERT INTO gatherflow_format VALUES (99)").await.unwrap();
    let error = site.refusal().await;
    assert!(error.contains("format version 99"), "{error}");
}

#[tokio::test]
async fn a_database_that_answers_but_takes_no_turn_is_unhealthy() {
    let Some(site) = site(TALLY).await else { return };
    let (server, database) = (site.serve().await, connect(&site.config.store).await);
    database.batch_execute("ALTER TABLE gatherflow_inputs ADD CONSTRAINT full_up CHECK (false)").await.unwrap();
    server.get("/healthz").await.is_problem(503, "store_unavailable");
    database.batch_execute("ALTER TABLE gatherflow_inputs DROP CONSTRAINT full_up").await.unwrap();
    eventually("the server was healthy", async || server.get("/healthz").await.status == 200).await;
    assert_eq!(site.stored_text().await, "");
}

#[tokio::test]
async fn a_change_that_the_database_refuses_fails_no_other_in_its_group() {
    let Some(site) = site(TALLY).await else { return };
    let (server, database) = (site.serve().await, connect(&site.config.store).await);
    let sessions = join_all((0..8).map(|_| server.start(json!({})))).await;
    let ids = Vec::from_iter(sessions.iter().map(|it| SessionId::parse(it.rsplit('/').next().unwrap()).unwrap()));
    let rule = format!("ALTER TABLE gatherflow_inputs ADD CHECK (session <> '{}') NOT VALID", ids[3].as_str());
    database.batch_execute(&rule).await.unwrap();
    // These sessions are remembered, so all their changes are queued before the first is written.
    let answers = join_all(ids.iter().map(|id| server.service.send(id, Input::text("2").into()))).await;
    assert_eq!(Vec::from_iter((0..8).filter(|&index| answers[index].is_err())), [3]);
}

/// Format 1 stored the same bytes in both databases, so the rows come from the SQLite file of that release.
#[tokio::test]
async fn sessions_in_a_database_of_format_1_go_on() {
    let Some(mut site) = site(TALLY).await else { return };
    site.config.encryption_keys = Some(FORMAT_1_KEY.to_owned());
    std::fs::write(site.path("old.db"), FORMAT_1_FILE).unwrap();
    let copy = r"
        SELECT printf('INSERT INTO gatherflow_flows VALUES (%Q, %Q);', version, sources) FROM gatherflow_flows
        UNION ALL SELECT printf('INSERT INTO gatherflow_sessions VALUES (%Q, %Q, %d, %d, NULL, ''\x%s'');',
            id, version, revision, expires_at, hex(record)) FROM gatherflow_sessions
        UNION ALL SELECT printf('INSERT INTO gatherflow_inputs VALUES (%Q, %d, ''\x%s'');', session, position, hex(entry))
            FROM gatherflow_inputs
        UNION ALL SELECT printf('INSERT INTO gatherflow_answers VALUES (%Q, %Q, ''\x%s'');', session, key, hex(answer))
            FROM gatherflow_answers";
    let old = rusqlite::Connection::open(site.path("old.db")).unwrap();
    let rows: String =
        old.prepare(copy).unwrap().query_map([], |row| row.get::<_, String>(0)).unwrap().map(Result::unwrap).collect();
    let tables = include_str!("../../migrations/1.postgres.sql");
    let format =
        "CREATE TABLE gatherflow_format (version BIGINT PRIMARY KEY); INSERT INTO gatherflow_format VALUES (1);";
    connect(&site.config.store).await.batch_execute(&[tables, format, &rows].concat()).await.unwrap();
    go_on_from_format_1(&site).await;
}
