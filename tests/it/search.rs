//! `verify`, `generate` and `diff`.

use serde_json::json;

use crate::sandbox::Sandbox;

const BIKE: &str = r#"AGENT: Bike_Hire
GOAL: "Hire out a bike."
FLOW:
  age:
    REASONING: false
    MAX_ATTEMPTS: 2
    ON_EXHAUSTED: done
    GATHER:
      - age: required
        type: integer
        prompt: "How old is the rider?"
    ON_RESULT:
      - IF: age < 16
        THEN: ESCALATE with REASON: "A young rider"
    THEN: done
  done:
    REASONING: false
    RESPOND: "One bike for a rider of {{age}}."
    THEN: COMPLETE
"#;

fn sound() -> String {
    BIKE.replace("ON_EXHAUSTED: done", "ON_EXHAUSTED: COMPLETE")
}

#[test]
fn a_finding_prints_as_a_dialogue_and_is_saved_as_a_fixture() {
    let sandbox = Sandbox::with("bike.agent.abl", BIKE);
    let parts = [
        "unset_read in done (bike.agent.abl:18): `age` has no value here\n  flow> How old is the rider?\n   you> ",
        "  flow> One bike for a rider of .\n   end> completed\n\n1 finding; the search is complete (",
    ];
    sandbox.run("verify bike.agent.abl --save found").exits(1).prints_parts(&parts).remarks(&["saved 1 fixture"]);
    sandbox.run("replay found/bike.1-unset_read.ron").prints("1 passed, 0 failed\n");
}

#[test]
fn json_has_the_inputs_of_a_broken_rule() {
    let ran =
        Sandbox::with("bike.agent.abl", sound()).run("verify bike.agent.abl --json --channel voice --always age!=77");
    let report = ran.exits(1).json_lines().remove(0);
    let finding = &report["findings"][0];
    assert_eq!((&report["complete"], &finding["kind"]), (&json!(true), &json!("violation")));
    assert_eq!(
        (&finding["inputs"][0]["start"]["channel"], &finding["inputs"][1]),
        (&json!("voice"), &json!({"text": "77"}))
    );
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let ran = Sandbox::with("bike.agent.abl", sound()).run("verify bike.agent.abl --max-states 1");
    let parts = ["open: the search stopped at its limit of 1 states\nno findings; the search is not complete"];
    ran.exits(3).prints_parts(&parts);
    Sandbox::with("bike.agent.abl", sound())
        .run("verify bike.agent.abl --max-states 1 --allow-open")
        .prints_parts(&parts);
}

#[test]
fn plain_verify_holds_a_flow_to_the_rules_beside_it() {
    let with =
        |rules: &str| Sandbox::with("bike.agent.abl", sound()).and("bike.rules", rules).run("verify bike.agent.abl");
    with("always: age != 77\n").exits(1).prints_parts(&["violation", "   you> 77"]);
    with("always: height > 1\n").exits(2).remarks(&["bike.rules:1: the rule `height > 1` reads `height`"]);
}

#[test]
fn a_rule_that_cannot_be_read_is_a_fault_of_the_call() {
    let ran = Sandbox::with("bike.agent.abl", BIKE).run("verify bike.agent.abl --always age=3");
    ran.exits(2).remarks(&["the rule `age=3` cannot be read"]);
}

#[test]
fn generated_fixtures_cover_every_edge_that_can_be_taken() {
    let shadowed = "      - IF: age < 5\n        THEN: COMPLETE\n    THEN: done";
    let sandbox = Sandbox::with("bike.agent.abl", BIKE.replace("    THEN: done", shadowed));
    let parts =
        ["bike.plain.generated.ron", "bike.agent.abl:16: no conversation can take this edge", "for 5 of 6 edges"];
    sandbox.run("generate bike.agent.abl --out made/here").prints_parts(&parts);
    sandbox.run("replay made --coverage --fail-under 100").prints_parts(&["(100%)", "3 passed"]);
}

#[test]
fn diff_shows_both_answers_to_the_last_input() {
    let sandbox = Sandbox::with("old.agent.abl", BIKE).and("new.agent.abl", BIKE.replace("< 16", "<= 16"));
    let parts = [
        "   you> 16\n- flow> One bike for a rider of 16.\n",
        "+  end> escalated",
        "1 difference in behaviour; the search is complete",
    ];
    sandbox.run("diff old.agent.abl new.agent.abl").exits(1).prints_parts(&parts);
    sandbox.run("diff old.agent.abl old.agent.abl").prints_parts(&["no differences; the search is complete"]);
}
