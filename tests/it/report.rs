//! From a failed reply to a mended flow on a running server.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::FERRY;
use crate::sandbox::{Sandbox, assert_has_in_order};
use crate::served::{Connection, Served};

#[tokio::test]
async fn a_failed_reply_becomes_a_test_and_the_mended_flow_is_rehearsed_and_reloaded() {
    let strict = FERRY.replace("type: integer", "type: integer\n        max: 5");
    let sandbox = Sandbox::with("flows/ferry.agent.abl", &strict);
    let (mut served, _) = Served::start_by(sandbox.command(""), "flows/ferry.agent.abl".as_ref(), "line.db");
    let mut log = BufReader::new(served.process.stderr.take().unwrap()).lines().map(Result::unwrap);
    sandbox.run("rehearse flows/ferry.agent.abl --store line.db").exits(3).prints_parts(&["0"]).remarks(&["no conv"]);
    let mut client = Connection::open(&served.address).await.unwrap();
    let inputs = format!("POST {}/inputs", client.start("{}").await.0);
    client.ask(&inputs, None, r#"{"text": "a dozen"}"#).await.unwrap();

    let report = sandbox.run("report --store line.db").output();
    assert_has_in_order(&report, &["ferry: 1 conversation", "bikes", "0% (0/1)", "\"a dozen\""]);
    sandbox.run("report --store line.db --html report.html").remarks(&["wrote report.html"]);
    assert_has_in_order(&sandbox.read("report.html"), &["<svg", "1 · 100%", "a dozen"]);
    let command = report.lines().find_map(|line| line.trim().strip_prefix("gatherflow ")).unwrap();
    sandbox.run(&format!("{command} --expect 12")).prints_parts(&["flows/ferry.", "-2.ron"]).remarks(&["stand-ins"]);
    sandbox.run("replay flows").exits(1).prints_parts(&["0 passed, 1 failed"]);

    let mut reload = |sandbox: Sandbox, flow: &str| {
        let sandbox = sandbox.and("flows/ferry.agent.abl", flow);
        assert!(
            Command::new("sh").arg("-c").arg(format!("kill -HUP {}", served.process.id())).status().unwrap().success()
        );
        let mut logged = String::new();
        while !logged.contains("reloaded") {
            logged += &log.next().unwrap();
        }
        (sandbox, logged)
    };
    let (sandbox, logged) = reload(sandbox, &FERRY.replace("THEN: price", "THEN: lost"));
    assert_has_in_order(&logged, &["lost", "flows/ferry.agent.abl:", "not reloaded"]);
    let (sandbox, logged) = reload(sandbox, FERRY);
    assert_has_in_order(&logged, &["reloaded", r#""changed":"ferry""#]);

    sandbox.run("replay flows").prints_parts(&["1 passed, 0 failed"]);
    let parts = ["at `ask`", "- asks for `bikes`", "+ calls `quote`", "turn 2  \"a dozen\"", "1 conversation would"];
    sandbox.run("rehearse flows/ferry.agent.abl --store line.db").exits(1).prints_parts(&parts);
    let answer = client.ask(&inputs, None, r#"{"text": "a dozen"}"#).await.unwrap();
    assert!(answer.contains(r#""asking":"bikes""#), "{answer}");
}
