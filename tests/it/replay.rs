use crate::sandbox::Sandbox;
use crate::{CLOCK, FERRY, METER};

const OPENS_FERRY: &str = r#"(version: 1, turns: [(start: (), agent: "Ferry")])"#;

/// A ferry fixture whose third turn, at line 4, expects this of the fare.
fn expecting(expectation: &str) -> Sandbox {
    let turns = format!("(start: ()),\n(text: \"two\"),\n(tool_result: (fare: 90), {expectation}),\n(hangup: true),");
    Sandbox::with("a.abl", FERRY).and("a.case.ron", format!("(version: 1, turns: [\n{turns}\n])"))
}

#[test]
fn a_fixture_of_format_version_1_replays() {
    let sandbox = Sandbox::with("ferry.agent.abl", FERRY).and("ferry.ron", include_str!("flows/ferry.version1.ron"));
    sandbox.run("replay .").prints("1 passed, 0 failed\n");
}

#[test]
fn each_kind_of_expectation_can_fail() {
    for (expectation, shown) in [
        (r#"say: ["That is 80 crowns."]"#, r#"+ say: ["That is 90 crowns."]"#),
        (r#"say_has: ["90", "euros"]"#, r#"- say_has: ["euros"]"#),
        (r#"say_lacks: ["crowns"]"#, "the flow says so"),
        ("status: completed", "+ status: waiting"),
        (r#"agent: "Tram""#, r#"+ agent: "Ferry""#),
        ("step: None", r#"+ step: "confirm""#),
        (r#"asking: "bikes""#, "+ asking: None"),
        (r#"vars: {"bikes": "2"}"#, r#"+ vars: {"bikes": 2}"#),
        (r#"vars: {"offer": {"tax": 1}}"#, r#"+ vars: {"offer": {"tax": None}}"#),
        (r#"unset: ["offer.fare"]"#, "there is a value"),
        ("tool: {}", "+ tool: None"),
        ("rich: []", r#"+ rich: [{"say": 0"#),
        (r#"trace_has: [{"event": "flow_step_enter", "step": "sold"}]"#, "does not have it"),
        (r#"trace_lacks: ["tool_result"]"#, "the trace has it"),
        (r#"never_shows: ["Buy it"]"#, "the turn shows it"),
        ("refused: true", "+ refused: None"),
    ] {
        let ran = expecting(expectation).run("replay .").exits(1);
        ran.prints_parts(&["a.case.ron:4: turn 3", shown, "0 passed, 1 failed\n"]);
    }
}

#[test]
fn a_failure_shows_the_conversation_up_to_it_and_a_diff() {
    let sandbox = expecting(r#"say: ["That is 80 crowns."], status: waiting, vars: {"bikes": 3}"#);
    insta::assert_snapshot!(sandbox.run("replay a.case.ron").exits(1).output());
}

#[test]
fn a_refusal_that_is_not_expected_fails() {
    let sandbox = Sandbox::with("a.abl", FERRY).and("a.ron", "(version: 1, turns: [(start: ()), (tool_result: 1)])");
    sandbox.run("replay .").exits(1).prints_parts(&["(refused: ", r#"+ refused: "unexpected_input""#]);
}

#[test]
fn a_failure_shows_no_secure_value() {
    let fixture = r#"(version: 1, turns: [(start: (channel: voice)), (secure: "4111111111111111"),
        (dtmf: "0999", tool: {"args": {"card": "4111111111111111", "expiry": "0998"}})])"#;
    let output = Sandbox::with("a.abl", METER).and("a.ron", fixture).run("replay .").exits(1).output();
    assert!(output.contains("another hidden value") && !output.contains("1111") && !output.contains("099"), "{output}");
}

#[test]
fn a_fixture_finds_its_flow_by_stem_by_folder_or_by_name() {
    Sandbox::with("two/ferry.agent.abl", FERRY)
        .and("two/clock.agent.abl", CLOCK)
        .and("two/ferry.by_stem.ron", OPENS_FERRY)
        .and("two/by_agent.ron", OPENS_FERRY.replace("turns", "agent: \"Ferry\", turns"))
        .and("one/main.abl", FERRY)
        .and("one/by_folder.ron", OPENS_FERRY)
        .and("far/away/by_name.ron", OPENS_FERRY.replace("turns", "flow: \"../../one/main.abl\", turns"))
        .run("replay . one")
        .prints("4 passed, 0 failed\n");
}

#[test]
fn a_document_stands_for_the_fixtures_that_share_its_stem() {
    let sandbox = Sandbox::with("ferry.agent.abl", FERRY).and("ferry.a.ron", OPENS_FERRY).and("other.ron", "?");
    sandbox.run("replay ferry.agent.abl").prints("1 passed, 0 failed\n");
}

#[test]
fn every_fault_is_reported_in_order_of_name() {
    let sandbox = Sandbox::with("a.ron", "(version: 1,\nturns: [oops])")
        .and("b.abl", CLOCK.replace("THEN: tell", "THEN: tel"))
        .and("b.ron", OPENS_FERRY)
        .and("c.abl", FERRY)
        .and("c.ron", OPENS_FERRY)
        .and("lost/d.ron", OPENS_FERRY);
    let parts = ["a.ron:2:", "b.ron: its flow does not compile", "d.ron: cannot load its flow", "1 passed, 3 failed\n"];
    sandbox.run("replay .").exits(1).prints_parts(&parts);
}

#[test]
fn finding_no_fixture_is_an_error() {
    let sandbox = Sandbox::with("a.abl", FERRY);
    sandbox.run("replay .").exits(2).remarks(&["no fixture found"]);
    sandbox.run("replay gone.ron").exits(2).remarks(&["gone.ron: cannot read it"]);
}
