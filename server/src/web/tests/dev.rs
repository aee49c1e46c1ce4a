use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use gatherflow_conformance::{OnMismatch, Verdict, replay};
use reqwest::Method;
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use super::{Lock, SAFE, site};
use crate::testing::{Reply, Site, TestServer};

fn in_dev_mode(mut site: Site) -> Site {
    site.config.dev = true;
    site
}

fn script(texts: &[&str]) -> Json {
    let requests = [json!({"start": {}})].into_iter().chain(texts.iter().map(|text| json!({"text": text})));
    json!({"flow": "main", "entries": requests.map(|request| json!({"request": request})).collect::<Vec<_>>()})
}

async fn flows_when(server: &TestServer, is_ready: impl Fn(&Json) -> bool) -> Json {
    for _ in 0..600 {
        match server.get("/dev/flows").await.json() {
            flows if is_ready(&flows) => return flows,
            _ => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
    panic!("the change was not noticed");
}

#[tokio::test]
async fn dev_is_for_this_machine_even_with_a_token() {
    let mut site = in_dev_mode(site(SAFE));
    site.config.token = Some("for-the-api".to_owned());
    let server = site.serve().await;
    assert!(server.get("/").await.text.contains("Step back") && !server.get("/chat").await.text.contains("Step back"));
    for (method, path) in [(Method::GET, "/"), (Method::GET, "/dev/flows"), (Method::POST, "/dev/fixtures")] {
        for (name, value) in [("host", "ivr.example"), ("origin", "http://ivr.example"), ("origin", "null")] {
            Reply::to(server.request(method.clone(), path).header(name, value)).await.is_problem(403, "not_local");
        }
    }
    site.config.listen.set_ip(Ipv4Addr::UNSPECIFIED.into());
    assert!(site.refusal().await.contains("only on loopback"));
}

#[tokio::test]
async fn a_play_gives_retry_counts_and_the_drawings_ids_and_no_secret() {
    let site = in_dev_mode(site(SAFE));
    let server = site.serve().await;
    let retried = server.post("/dev/play", script(&["12", "x1"])).await.json();
    assert_eq!(retried["fields"][1], json!({"name": "word", "filled": false, "failures": 1, "limit": 3}));
    let calling = server.post("/dev/play", script(&["12", "walnut"])).await;
    assert!(calling.json()["exchanges"][2]["secret"] == true && !calling.text.contains("walnut"), "{}", calling.text);
    let drawing = server.get(&format!("/dev/graphs/{}", retried["version"].as_str().unwrap())).await;
    assert!(drawing.text.contains(&format!(r#"id="n{}" class="node step"><title>open<"#, calling.json()["current"])));
}

#[tokio::test]
async fn an_input_never_answers_another_question_than_it_first_did() {
    let site = in_dev_mode(site(SAFE));
    let mut script = script(&["walnut"]);
    script["entries"][1]["answers"] = json!("an answer to `word`");
    let played = site.serve().await.post("/dev/play", script).await.json();
    assert_eq!(played["exchanges"].as_array().unwrap().len(), 1);
    assert!(played["stopped"].as_str().unwrap().contains("now waits for an answer to `room`"));
}

#[tokio::test]
async fn a_bound_tool_is_called_only_on_request() {
    let (site, gate) = (in_dev_mode(site(SAFE)), Arc::new(Semaphore::new(1)));
    let server = site.serve_with(|settings| settings.runners.insert(0, Box::new(Lock(Arc::clone(&gate))))).await;
    assert_eq!(server.post("/dev/play", script(&["12", "walnut"])).await.json()["bound"], true);
    server.post("/dev/call", script(&["12"])).await.is_problem(409, "unexpected_input");
    assert_eq!(gate.available_permits(), 1);
    assert_eq!(
        server.post("/dev/call", script(&["12", "walnut"])).await.json(),
        json!({"tool_result": {"shelf": "C"}})
    );
}

#[tokio::test]
async fn a_fixture_is_saved_beside_its_flow_and_replaces_nothing() {
    let site = in_dev_mode(Site::of_folder(&[("main/safe.abl", SAFE), ("other.abl", &SAFE.replace("Safe", "Other"))]));
    let server = site.serve().await;
    let save = |name: &str| {
        let mut script = script(&["12", "walnut"]);
        script["name"] = json!(name);
        server.post("/dev/fixtures", script)
    };
    assert_eq!(save("happy").await.status, 200);
    let path = site.path("flows/main/main.happy.ron");
    assert!(!std::fs::read_to_string(&path).unwrap().contains("walnut"));
    assert!(matches!(replay(&[path], OnMismatch::Fail).unwrap()[0].verdict, Verdict::Passed));
    save("happy").await.is_problem(409, "name_taken");
    for name in ["", "../up", "a.b"] {
        save(name).await.is_problem(400, "invalid_input");
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_read_freezes_no_other_flow() {
    let site = in_dev_mode(Site::of_folder(&[("main.abl", SAFE), ("other.abl", &SAFE.replace("Safe", "Other"))]));
    let server = site.serve().await;
    std::fs::write(site.path("flows/other.abl"), b"AGENT: \xff").unwrap();
    let broken = flows_when(&server, |flows| flows["errors"][0]["flow"] == "other").await;
    std::fs::write(site.path("flows/main.abl"), SAFE.replace("Which room?", "Which floor?")).unwrap();
    let edited = flows_when(&server, |flows| flows["flows"][0] != broken["flows"][0]).await;
    assert_eq!((&edited["flows"][1], &edited["errors"]), (&broken["flows"][1], &broken["errors"]));
}

#[tokio::test]
async fn a_broken_edit_is_reported_and_the_next_good_one_is_served() {
    let site = in_dev_mode(site(SAFE));
    let server = site.serve().await;
    let first = server.get("/dev/flows").await.json()["flows"].take();
    site.write("main.agent.abl", &SAFE.replace("THEN: open", "THEN: opne"));
    let broken = flows_when(&server, |flows| flows["errors"].to_string().contains("opne")).await;
    assert_eq!(broken["flows"], first);
    site.write("main.agent.abl", &SAFE.replace("Which room?", "Which floor?"));
    flows_when(&server, |flows| flows["flows"] != first && flows["errors"] == json!([])).await;
    assert_eq!(server.post("/v1/sessions", json!({})).await.json()["turn"]["say"], json!(["Which floor?"]));
}
