//! PostgreSQL as hosted services offer it: behind PgBouncer in transaction mode, with a certificate from a private CA.

use futures_util::future::join_all;
use serde_json::json;

use super::{TALLY, postgres, send_keyed};
use crate::testing::Site;

/// A site whose store is the pooler at `host`. None if `.ci/postgres.sh` has not started one.
fn site(host: &str, query: &str) -> Option<Site> {
    let url = postgres::setting("GATHERFLOW_TEST_PGBOUNCER")?.replace("localhost", host);
    let certificates = postgres::setting("GATHERFLOW_TEST_CERTIFICATES")?;
    let mut site = Site::new(TALLY);
    site.config.store = format!("{url}?{}", query.replace("FOLDER", &certificates));
    Some(site)
}

/// The pooler lets in only clients that show this.
const CLIENT: &str = "sslcert=FOLDER/client.crt&sslkey=FOLDER/client.key";

#[tokio::test]
async fn behind_a_pooler_with_few_connections_every_turn_is_taken() {
    let query = format!("pgbouncer=true&sslmode=verify-full&sslrootcert=FOLDER/ca.crt&{CLIENT}");
    let Some(site) = site("localhost", &query) else { return };
    let servers = <[_; 2]>::from(tokio::join!(site.serve(), site.serve()));
    let count = async |_| {
        let session = servers[0].start(json!({})).await;
        for (total, server) in (1..10).zip(servers.iter().cycle()) {
            let reply = send_keyed(server, &session, &total.to_string(), json!({"text": "1"})).await;
            assert_eq!(reply.json()["turn"]["vars"]["total"], total, "{}", reply.text);
        }
    };
    join_all((0..20).map(count)).await;
    assert_eq!(servers[1].get("/healthz").await.status, 200);
}

#[tokio::test]
async fn the_certificate_must_come_from_the_ca_and_for_verify_full_name_the_host() {
    // The certificate names only `localhost`.
    for (query, refusal) in [
        ("sslmode=verify-ca&sslrootcert=FOLDER/ca.crt", None),
        ("sslmode=verify-full&sslrootcert=FOLDER/ca.crt", Some("not valid for name")),
        ("sslmode=verify-ca&sslrootcert=FOLDER/other-ca.crt", Some("UnknownIssuer")),
        ("sslmode=require", Some("with sslrootcert=FILE")),
        ("sslmode=verify-ca&sslrootcert=FOLDER/missing.crt", Some("missing.crt")),
        ("sslmode=verify-ca&sslrootcert=FOLDER/client.key", Some("no PEM certificate")),
    ] {
        let Some(site) = site("127.0.0.1", &format!("{query}&{CLIENT}")) else { return };
        match refusal {
            None => assert_eq!(site.serve().await.get("/healthz").await.status, 200),
            Some(expected) => {
                let refusal = site.refusal().await;
                assert!(refusal.contains(expected), "{query}: {refusal}");
            }
        }
    }
}
