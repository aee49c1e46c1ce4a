//! The PostgreSQL that `GATHERFLOW_TEST_POSTGRES` names, and what only it can show.

use std::io::Write;
use std::sync::Once;

use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_postgres::{Client, NoTls};
use url::Url;

use super::{TALLY, eventually, send_keyed};
use crate::service::SessionId;
use crate::testing::Site;

/// A site with an empty schema of its own. None if there is no PostgreSQL to test on.
pub(super) async fn site(flow: &str) -> Option<Site> {
    static SAY_SO: Once = Once::new();
    let Ok(url) = std::env::var("GATHERFLOW_TEST_POSTGRES") else {
        assert!(std::env::var("CI").is_err(), "CI skips nothing: set GATHERFLOW_TEST_POSTGRES");
        // The test harness would hide `eprintln!`.
        let note = "skipped: the tests on PostgreSQL, since GATHERFLOW_TEST_POSTGRES is not set (see docs/server.md)\n";
        SAY_SO.call_once(|| std::io::stderr().write_all(note.as_bytes()).unwrap());
        return None;
    };
    let schema = format!("test_{}", SessionId::random().unwrap().as_str());
    connect(&url).await.batch_execute(&format!("CREATE SCHEMA {schema}")).await.unwrap();
    let mut url = Url::parse(&url).unwrap();
    url.query_pairs_mut().append_pair("options", &format!("-csearch_path={schema}"));
    let mut site = Site::new(flow);
    site.config.store = url.into();
    Some(site)
}

async fn connect(url: &str) -> Client {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}

pub(super) async fn stored_bytes(url: &str) -> Vec<u8> {
    let sql = "SELECT record FROM gatherflow_sessions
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
