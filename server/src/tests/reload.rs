//! Flows are read again while sessions go on.

use serde_json::json;

use super::{KENNEL, TALLY, TOLL};
use crate::reload::reload;
use crate::testing::Site;

#[tokio::test]
async fn every_route_gets_the_new_flows_and_open_sessions_keep_theirs() {
    let site = Site::of_folder(&[("tally.agent.abl", TALLY), ("dogs.agent.abl", KENNEL)]);
    let server = site.serve().await;
    let (counting, booking) =
        (server.start(json!({"flow": "tally"})).await, server.start(json!({"flow": "dogs"})).await);
    site.write("tally.agent.abl", &TALLY.replace("How many crates?", "Crates?"));
    site.write("bridge.agent.abl", TOLL);
    std::fs::remove_file(site.path("flows/dogs.agent.abl")).unwrap();
    reload(&server.service, &site.config).await;

    assert_eq!(server.say(&counting, "3").await["say"], json!(["How many crates?"]));
    assert_eq!(server.say(&booking, "K123456").await["asking"], "nights");
    assert_eq!(server.post("/v1/sessions", json!({"flow": "tally"})).await.json()["turn"]["say"], json!(["Crates?"]));
    server.post("/v1/sessions", json!({"flow": "dogs"})).await.is_problem(404, "unknown_flow");
    for route in ["/v1/flows", "/openapi.json"] {
        let text = server.get(route).await.text;
        assert!(text.contains("\"bridge\"") && !text.contains("\"dogs\""), "{route}");
    }
    assert!(server.get("/metrics").await.text.contains(r#"gatherflow_reloads_total{outcome="ok"} 1"#));
}

#[tokio::test]
async fn what_would_stop_a_start_changes_no_flow() {
    let mut site = Site::of_folder(&[("tally.agent.abl", TALLY), ("dogs.agent.abl", KENNEL), ("toll.agent.abl", TOLL)]);
    site.config.mocks = Some(crate::MockSource::BesideFlows);
    site.write("dogs.mocks.json", r#"{"version": 1, "tools": {}}"#);
    let server = site.serve().await;
    let before = server.get("/v1/flows").await.text;
    site.write("tally.agent.abl", &TALLY.replace("How many crates?", "Crates?"));

    site.write("dogs.agent.abl", &KENNEL.replace("THEN: done", "THEN: lost"));
    reload(&server.service, &site.config).await;
    site.write("dogs.agent.abl", KENNEL);
    site.write("dogs.mocks.json", "[");
    reload(&server.service, &site.config).await;

    assert_eq!(server.get("/v1/flows").await.text, before);
    assert!(server.get("/metrics").await.text.contains(r#"gatherflow_reloads_total{outcome="refused"} 2"#));
}

#[tokio::test]
async fn a_reload_does_not_merge_named_flows_into_one() {
    let site = Site::of_folder(&[("tally.agent.abl", TALLY), ("dogs.agent.abl", KENNEL)]);
    let server = site.serve().await;
    site.write("dogs.agent.abl", &format!("{KENNEL}\nHANDOFF:\n  - TO: Tally\n    WHEN: nights > 30\n"));
    reload(&server.service, &site.config).await;
    assert_eq!(server.service.catalog().names(), ["dogs", "tally"]);
}

#[tokio::test]
async fn a_client_s_tool_calls_are_counted_and_timed() {
    let site = Site::new(KENNEL);
    let server = site.serve().await;
    for outcome in [json!({"tool_result": {"run": "A"}}), json!({"tool_error": {}}), json!({"hangup": true})] {
        let session = server.start(json!({})).await;
        server.say(&session, "K123456").await;
        server.say(&session, "2").await;
        assert_eq!(server.send(&session, outcome).await.status, 200);
    }
    let metrics = server.get("/metrics").await.text;
    for line in [
        r#"gatherflow_tool_errors_total{flow="main",tool="reserve_run"} 1"#,
        r#"gatherflow_tool_duration_seconds_count{flow="main",tool="reserve_run"} 2"#,
    ] {
        assert!(metrics.contains(line), "{metrics}");
    }
}
