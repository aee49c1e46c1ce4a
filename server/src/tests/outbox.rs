//! Notices are written with the ending that causes them, and delivered by any server.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use super::{TALLY, is_in_the_clear};
use crate::service::{Ending, Notifier, SessionId};
use crate::store::{Caller, Notice, unix_ms};
use crate::testing::{Site, TestServer};

const LONG: Duration = Duration::from_secs(600);

on_both_stores! {
    a_notice_is_claimed_by_one_server_until_it_is_retried_or_removed: TALLY,
    each_open_session_that_expires_gives_one_notice_on_two_servers: TALLY,
    a_notice_outlives_its_session_and_goes_with_its_caller: TALLY,
}

struct Herald;

impl Notifier for Herald {
    fn notices(&self, ending: &Ending<'_>) -> Vec<String> {
        vec![format!("{} {} {}", ending.status.name(), ending.timed_out, ending.caller.unwrap_or("nobody"))]
    }
}

async fn serve(site: &Site) -> TestServer {
    site.serve_with(|settings| settings.notifier = Some(Box::new(Herald))).await
}

async fn claim(server: &TestServer, lease: Duration) -> Vec<Notice> {
    server.service.outbox().claim(lease, 100).await.unwrap()
}

async fn call_and_hang_up(server: &TestServer, from: &str) -> SessionId {
    let session = server.start(json!({"vars": {"caller": {"from": from}}})).await;
    server.say(&session, "4").await;
    assert_eq!(server.send(&session, json!({"hangup": true})).await.status, 200);
    SessionId::parse(session.rsplit('/').next().unwrap()).unwrap()
}

async fn a_notice_is_claimed_by_one_server_until_it_is_retried_or_removed(site: Site) {
    let (first, second) = (serve(&site).await, serve(&site).await);
    call_and_hang_up(&first, "+14155550123").await;
    first.service.outbox().added().await;
    assert!(!is_in_the_clear(&site, "4155550123").await);

    let claimed = <[_; 2]>::from(tokio::join!(claim(&first, LONG), claim(&second, LONG)));
    let [notice] = &claimed.into_iter().flatten().collect::<Vec<_>>()[..] else { panic!("not claimed once") };
    assert_eq!((notice.body.as_str(), notice.attempts), ("abandoned false +14155550123", 1));
    first.service.outbox().retry(notice, Duration::ZERO).await.unwrap();
    let again = claim(&second, LONG).await.pop().unwrap();
    assert_eq!((&again.id, again.attempts), (&notice.id, 2));
    // The first server's claim is over, so it cannot cut the second's short.
    first.service.outbox().retry(notice, Duration::ZERO).await.unwrap();
    assert!(claim(&first, LONG).await.is_empty());
    second.service.outbox().remove(&again).await.unwrap();
    assert!(!site.has_stored("abandoned false").await);
}

async fn each_open_session_that_expires_gives_one_notice_on_two_servers(site: Site) {
    let (first, second) = (serve(&site).await, serve(&site).await);
    join_all((0..20).map(|_| first.start(json!({})))).await;
    call_and_hang_up(&first, "anonymous").await;
    let next_month = unix_ms() + 30 * 24 * 60 * 60 * 1000;
    for swept in join_all([&first, &second].map(|server| crate::service::expire(&server.service, next_month))).await {
        swept.unwrap();
    }
    let mut bodies: Vec<_> = claim(&second, LONG).await.into_iter().map(|notice| notice.body).collect();
    bodies.sort();
    assert_eq!(bodies, [vec!["abandoned false nobody"], vec!["abandoned true nobody"; 20]].concat());
    assert_eq!(first.service.outbox().expire(next_month).await.unwrap(), 21);
    assert_eq!(site.stored_text().await, "");
}

async fn a_notice_outlives_its_session_and_goes_with_its_caller(site: Site) {
    let server = serve(&site).await;
    for from in ["+14155550123", "+12125550123"] {
        server.service.delete(&call_and_hang_up(&server, from).await).await.unwrap();
    }
    server.service.erase(&call_and_hang_up(&server, "+14155550999").await).await.unwrap();
    assert_eq!(claim(&server, Duration::ZERO).await.len(), 2);
    server.service.erase_caller(&Caller::parse("(415) 555-0123").unwrap()).await.unwrap();
    assert_eq!(site.stored_text().await, "abandoned false +12125550123");
}
