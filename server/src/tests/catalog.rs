//! A folder is one flow, or several.

use serde_json::json;

use super::{KENNEL, TALLY, TOLL};
use crate::testing::Site;

fn handing_to_tally() -> String {
    let route = "HANDOFF:\n  - TO: Tally\n    WHEN: nights > 30\n";
    format!("{KENNEL}\n{route}")
}

#[tokio::test]
async fn independent_documents_and_folders_are_each_a_flow() {
    let files =
        [("dogs/main.agent.abl", KENNEL), ("tally.agent.abl", TALLY), ("copy/a.agent.abl", TALLY), ("a.md", "")];
    let site = Site::of_folder(&files);
    let server = site.serve().await;
    for (flow, agent) in [("dogs", "Kennel"), ("tally", "Tally"), ("copy", "Tally")] {
        assert_eq!(server.post("/v1/sessions", json!({"flow": flow})).await.json()["turn"]["agent"], agent);
    }
    let unnamed = server.post("/v1/sessions", json!({})).await;
    unnamed.is_problem(404, "unknown_flow");
    assert_eq!(unnamed.json()["detail"], "`flow` must be one of: copy, dogs, tally");
}

#[tokio::test]
async fn agents_that_name_each_other_are_one_flow_with_one_way_in() {
    let site = Site::of_folder(&[("kennel.agent.abl", &handing_to_tally()), ("tally.agent.abl", TALLY)]);
    let server = site.serve().await;
    assert_eq!(server.post("/v1/sessions", json!({})).await.json()["turn"]["agent"], "Kennel");
    server.post("/v1/sessions", json!({"flow": "tally"})).await.is_problem(404, "unknown_flow");
}

#[tokio::test]
async fn a_named_agent_makes_a_folder_one_flow_and_is_kept_with_it() {
    let mut site = Site::of_folder(&[("toll.agent.abl", TOLL), ("tally.agent.abl", TALLY)]);
    site.config.agent = Some("Tally".to_owned());
    let session = site.serve().await.start(json!({})).await;
    site.config.agent = None;
    let server = site.serve().await;
    assert_eq!(server.say(&session, "3").await["vars"]["total"], 3);
    assert!(server.get(&format!("{session}/fixture")).await.text.contains("How many crates?"));
}

#[tokio::test]
async fn one_broken_flow_stops_the_server_and_is_named() {
    let site = Site::of_folder(&[("dogs/a.agent.abl", &KENNEL.replace("THEN: done", "THEN: lost")), ("b.abl", TALLY)]);
    assert!(site.refusal().await.ends_with("dogs: the flow does not compile"));
}
