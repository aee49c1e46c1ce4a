use crate::sandbox::{Sandbox, assert_has_in_order};
use crate::{CLOCK, FERRY};

const SOLD: &str = r#"(version: 1, turns: [(start: ()), (text: "two"), (tool_result: (fare: 90)), (text: "Buy it", status: completed)])"#;
const NO_FARE: &str = r#"(version: 1, turns: [(start: ()), (text: "two"), (tool_error: (), status: escalated)])"#;
const ORPHAN: &str = "\n  orphan:\n    REASONING: false\n    THEN: sold\n";

fn ferry() -> Sandbox {
    Sandbox::with("ferry.agent.abl", FERRY).and("ferry.sold.ron", SOLD)
}

#[test]
fn what_is_missed_is_listed_by_file_and_line() {
    let sandbox = Sandbox::with("ferry.agent.abl", FERRY).and("ferry.no-fare.ron", NO_FARE);
    sandbox.run("replay . --coverage").prints(
        "ferry.agent.abl: 2 of 4 steps, 3 of 6 edges (50%)
  missed:
    ferry.agent.abl:25: price -> confirm
    ferry.agent.abl:27: step confirm
    ferry.agent.abl:36: confirm -> sold (on_action: buy)
    ferry.agent.abl:38: step sold
    ferry.agent.abl:41: sold -> complete
1 passed, 0 failed
",
    );
}

#[test]
fn fail_under_fails_only_below_its_figure() {
    ferry().run("replay . --fail-under 83.3").prints_parts(&["(83.3%)"]);
    ferry().run("replay . --fail-under 84").exits(1).prints_parts(&["83.3% of edges were taken, which is under 84%"]);
    ferry().run("replay . --fail-under 101").exits(2).remarks(&["from 0 to 100"]);
}

#[test]
fn fixtures_add_up_however_they_name_their_flow() {
    let sandbox = ferry().and("far/no-fare.ron", NO_FARE.replace("turns", "flow: \"../ferry.agent.abl\", turns"));
    let report = "ferry.agent.abl: 4 of 4 steps, 6 of 6 edges (100%)\n2 passed, 0 failed\n";
    sandbox.run("replay . --coverage --fail-under 100").prints(report);
}

#[test]
fn a_fixture_that_fails_covers_nothing() {
    let sandbox = ferry().and("ferry.no-fare.ron", NO_FARE.replace("escalated", "completed"));
    sandbox.run("replay . --coverage").exits(1).prints_parts(&["5 of 6 edges", "1 passed, 1 failed"]);
}

#[test]
fn a_step_that_nothing_leads_to_is_listed_apart() {
    let sandbox = ferry().and("ferry.no-fare.ron", NO_FARE).and("ferry.agent.abl", FERRY.to_owned() + ORPHAN);
    let parts = ["6 of 6 edges (100%)", "not counted", ": step orphan\n", ": orphan -> sold\n"];
    sandbox.run("replay . --fail-under 100").prints_parts(&parts);
}

#[test]
fn a_branch_that_no_conversation_can_take_is_listed_apart() {
    let never = "SET: deck = 1\n    ON_RESULT:\n      - IF: deck == 2\n        THEN: ask\n    THEN: COMPLETE";
    let sandbox = ferry().and("ferry.agent.abl", FERRY.replace("THEN: COMPLETE", never));
    let parts = ["5 of 6 edges", "missed", "price -> escalate", "not counted", "sold -> ask (on_result: deck == 2)"];
    sandbox.run("replay . --coverage").prints_parts(&parts);
}

#[test]
fn several_flows_have_a_total() {
    let sandbox = ferry().and("clock.agent.abl", CLOCK).and("clock.ron", "(version: 1, turns: [(start: ())])");
    sandbox.run("replay . --coverage").prints_parts(&["clock.agent.abl: ", "ferry.agent.abl: ", "in all: "]);
}

#[test]
fn lcov_has_steps_as_functions_and_edges_as_branches() {
    let sandbox = ferry();
    sandbox.run("replay . --lcov out.info").prints("1 passed, 0 failed\n");
    let parts = [
        "SF:ferry.agent.abl\nFN:10,Ferry.ask\n",
        "FNDA:1,Ferry.sold\nFNF:4\nFNH:4\n",
        "BRDA:24,0,2,0\nBRDA:25,0,3,1\n",
        "BRF:6\nBRH:5\n",
        "\nDA:24,0\n",
        "LF:10\nLH:9\nend_of_record\n",
    ];
    assert_has_in_order(&sandbox.read("out.info"), &parts);
}

#[test]
fn junit_has_a_case_for_each_fixture_and_its_text_stays_text() {
    let sandbox = ferry().and("ferry.a&b.ron", r#"(version: 1, turns: [(start: (), say: ["<b>\u{1}\u{ffff}"])])"#);
    sandbox.run("replay . --junit out.xml").exits(1).prints_parts(&["1 passed, 1 failed"]);
    let report = sandbox.read("out.xml");
    let parts = [r#"tests="2""#, r#"failures="1""#, "ferry.a&amp;b.ron", "<failure", "&lt;b&gt;", "ferry.sold.ron"];
    assert_has_in_order(&report, &parts);
    assert!(!report.contains(['\u{1}', '\u{ffff}']));
}

#[test]
fn a_report_that_cannot_be_written_is_an_error_after_the_results() {
    let ran = ferry().run("replay . --junit gone/out.xml").exits(2);
    ran.prints("1 passed, 0 failed\n").remarks(&["gone/out.xml: cannot write it"]);
}

#[test]
fn a_picture_is_coloured_by_coverage() {
    let sandbox = ferry().and("ferry.agent.abl", FERRY.to_owned() + ORPHAN);
    insta::assert_snapshot!(sandbox.run("graph ferry.agent.abl --coverage .").output());
    insta::assert_snapshot!(sandbox.run("graph ferry.agent.abl --format mermaid --coverage .").output());
}

#[test]
fn a_picture_needs_a_fixture_of_its_own_flow() {
    let sandbox = ferry().and("clock.agent.abl", CLOCK);
    sandbox.run("graph clock.agent.abl --coverage ferry.sold.ron").exits(2).remarks(&["none of these fixtures"]);
}
