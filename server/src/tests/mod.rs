//! The server as its clients see it.

/// Runs each `async fn(Site)` on SQLite and on PostgreSQL, serving the flow given beside it.
macro_rules! on_both_stores {
    ($($test:ident: $flow:expr,)*) => {
        mod sqlite {
            use super::*;
            $(#[tokio::test]
            async fn $test() {
                super::$test(Site::new($flow)).await;
            })*
        }
        mod postgres {
            use super::*;
            $(#[tokio::test]
            async fn $test() {
                if let Some(site) = crate::tests::postgres::site($flow).await {
                    super::$test(site).await;
                }
            })*
        }
    };
}

mod access;
mod api;
mod archive;
mod calls;
mod catalog;
mod erasure;
mod hosted;
mod keys;
mod outbox;
pub(crate) mod postgres;
mod racing;
mod reload;
mod report;
mod secure;
mod sessions;
mod sqlite;

use std::time::Duration;

use reqwest::Method;
use serde_json::Value as Json;

use crate::testing::{Reply, Site, TestServer};

const KENNEL: &str = include_str!("flows/kennel.agent.abl");
const TALLY: &str = include_str!("flows/tally.agent.abl");
const TOLL: &str = include_str!("flows/toll.agent.abl");

async fn send_keyed(server: &TestServer, session: &str, key: &str, input: Json) -> Reply {
    let request = server.request(Method::POST, &format!("{session}/inputs"));
    Reply::to(request.header("idempotency-key", key).body(input.to_string())).await
}

/// Waits for something that the server does by itself.
pub(crate) async fn eventually(what: &str, is_done: impl AsyncFn() -> bool) {
    for _ in 0..1200 {
        if is_done().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    panic!("it never happened that {what}");
}

/// Whether `text` is anywhere in the site's store, as someone who stole it would see it.
async fn is_in_the_clear(site: &Site, text: &str) -> bool {
    let bytes = if site.config.store.contains("://") {
        postgres::stored_bytes(&site.config.store).await
    } else {
        sqlite_files(site)
    };
    String::from_utf8_lossy(&bytes).contains(text)
}

fn sqlite_files(site: &Site) -> Vec<u8> {
    ["sessions.db", "sessions.db-wal"].map(|name| std::fs::read(site.path(name)).unwrap_or_default()).concat()
}
