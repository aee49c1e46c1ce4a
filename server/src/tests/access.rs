//! Safe by default.

use std::net::Ipv4Addr;
use std::num::NonZeroU32;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use super::TALLY;
use crate::testing::{Reply, Site, TestServer};

async fn start_with(server: &TestServer, name: &str, value: &str) -> Reply {
    Reply::to(server.request(Method::POST, "/v1/sessions").header(name, value)).await
}

#[tokio::test]
async fn with_a_token_v1_needs_it_and_nothing_else_does() {
    let mut site = Site::new(TALLY);
    site.config.token = Some("open-sesame\n".to_owned());
    let server = site.serve().await;
    for wrong in ["", "Bearer", "Bearer open", "Bearer open-sesame2", "Basic open-sesame"] {
        start_with(&server, "authorization", wrong).await.is_problem(401, "unauthorized");
    }
    let started = start_with(&server, "authorization", "bearer open-sesame").await;
    let session = started.header("location");
    for path in [session, &format!("{session}/fixture"), "/v1/flows"] {
        assert_eq!(server.get(path).await.header("www-authenticate"), "Bearer");
    }
    for path in ["/healthz", "/metrics", "/openapi.json"] {
        assert_eq!(server.get(path).await.status, 200);
    }
}

fn set_tokens(site: &mut Site, of_api: &str, of_completions: &str) {
    site.config.token = Some(of_api.to_owned());
    site.config.completions_token = Some(of_completions.to_owned());
}

#[tokio::test]
async fn the_token_for_completions_opens_nothing_else_and_that_of_the_api_opens_them_too() {
    let mut site = Site::new(TALLY);
    set_tokens(&mut site, "operator", "platform");
    let server = site.serve().await;
    let body = json!({"model": "main", "messages": [], "metadata": {"conversation_id": "call-1"}}).to_string();
    let send = async |token: &str, method: &str, path: &str| {
        let method: Method = method.to_uppercase().parse().unwrap();
        let body = if method == Method::POST { body.clone() } else { String::new() };
        Reply::to(server.request(method, path).bearer_auth(token).body(body)).await
    };
    let own = [("post", "/v1/chat/completions"), ("get", "/v1/models")];
    for (method, path) in own {
        for (token, status) in [("platform", 200), ("operator", 200), ("stranger", 401), ("", 401)] {
            assert_eq!(send(token, method, path).await.status, status, "{token} at {path}");
        }
    }

    let completion = send("platform", "post", "/v1/chat/completions").await.json();
    let id = completion["session_id"].as_str().unwrap();
    let document = server.get("/openapi.json").await.json();
    let mut refused = 0;
    for (path, methods) in document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/v1/")) {
        for method in methods.as_object().unwrap().keys().filter(|method| !own.contains(&(method, path))) {
            send("platform", method, &path.replace("{id}", id)).await.is_problem(401, "unauthorized");
            refused += 1;
        }
    }
    assert!(refused >= 10, "{refused}");
    assert_eq!(send("operator", "get", &format!("/v1/sessions/{id}")).await.status, 200);
}

#[tokio::test]
async fn without_a_token_v1_refuses_other_sites_and_proxies() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    let foreign = [("host", "ivr.example"), ("origin", "http://ivr.example"), ("x-forwarded-for", "192.0.2.7")];
    for (name, value) in foreign {
        start_with(&server, name, value).await.is_problem(403, "not_local");
    }
    for (name, value) in [("host", "LocalHost:1"), ("host", "[::1]"), ("origin", &format!("http://{}", server.address))]
    {
        assert_eq!(start_with(&server, name, value).await.status, 201);
    }
}

#[tokio::test]
async fn an_address_over_its_rate_is_told_to_slow_down() {
    let mut site = Site::new(TALLY);
    site.config.rate_limit = NonZeroU32::new(1);
    let server = site.serve().await;
    let replies = join_all((0..30).map(|_| server.get("/v1/flows"))).await;
    assert!(replies.iter().any(|reply| reply.status == 200));
    replies.iter().find(|reply| reply.status != 200).unwrap().is_problem(429, "rate_limited");
    assert_eq!(server.get("/healthz").await.status, 200);
}

#[tokio::test]
async fn a_bad_setting_is_named_and_leaves_no_store_behind() {
    type Spoil = fn(&mut Site);
    let cases: [(Spoil, &str); 11] = [
        (|site| site.config.public_chats = vec!["main".to_owned()], "set GATHERFLOW_TOKEN"),
        (|site| site.config.public_chats = vec!["mian".to_owned()], "the flows are: main"),
        (|site| site.config.trusted_proxies = vec!["proxy.example".to_owned()], "--trusted-proxy"),
        (|site| site.config.listen.set_ip(Ipv4Addr::UNSPECIFIED.into()), "set GATHERFLOW_TOKEN"),
        (|site| site.config.token = Some(" ".to_owned()), "GATHERFLOW_TOKEN is empty"),
        (|site| site.config.completions_token = Some("hunter2".to_owned()), "set GATHERFLOW_TOKEN"),
        (|site| set_tokens(site, "hunter2", " "), "GATHERFLOW_COMPLETIONS_TOKEN is empty"),
        (|site| set_tokens(site, "hunter2", "hunter2\n"), "the same as GATHERFLOW_TOKEN"),
        (|site| site.config.encryption_keys = Some("hunter2".to_owned()), "64 hexadecimal digits"),
        (|site| site.config.time_zone = Some("Lisbon".to_owned()), "--time-zone"),
        (|site| site.config.store = "mysql://app:hunter2@localhost/ivr".to_owned(), "postgres:// URL"),
    ];
    for (spoil, expected) in cases {
        let mut site = Site::new(TALLY);
        spoil(&mut site);
        let refusal = site.refusal().await;
        assert!(refusal.contains(expected) && !refusal.contains("hunter2"), "{refusal}");
        assert!(!site.path("sessions.db").exists());
    }
}
