//! Input past each limit of docs/limits.md is refused, by a process whose memory and processor time are capped.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

/// Far more than any of these needs in a debug build: the caps catch runaway work, and measure nothing.
const CAPS: &str = "ulimit -v 2000000; ulimit -t 60";

fn capped(name: &str, document: &str, command: &str, input: &str) -> Ran {
    let sandbox = Sandbox::with(name, document);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{CAPS}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_gatherflow"), command]);
    Ran::of(shell.arg(sandbox.path(name)).arg("--json"), input)
}

fn flow(step: &str) -> String {
    format!(
        "AGENT: A\nGOAL: g\nEXECUTION:\n  max_flow_iterations: 100000\nFLOW:\n  a:\n    REASONING: false\n    {step}\n"
    )
}

#[track_caller]
fn assert_refused(name: &str, document: &str, code: &str) {
    let found = capped(name, document, "check", "").exits(1).json_lines();
    assert!(found[0].as_array().unwrap().iter().any(|diagnostic| diagnostic["code"] == code), "no {code}");
}

fn first_turn(step: &str) -> Value {
    capped("a.abl", &flow(step), "run", "{\"start\": {}}\n").exits(0).json_lines().remove(0)
}

#[test]
fn a_document_that_is_too_large_or_too_deep_is_refused() {
    assert_refused("a.abl", &"# padding\n".repeat(900_000), "LIMIT_EXCEEDED");
    let staircase: String = (0..1000).map(|depth| format!("{}KEY:\n", " ".repeat(depth))).collect();
    assert_refused("a.abl", &staircase, "LIMIT_EXCEEDED");
}

#[test]
fn yaml_aliases_cannot_multiply_without_bound() {
    let level = |n: usize| format!("  l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 10].join(", "));
    let document = format!("agent: A\ngoal: g\ntests:\n  l0: &l0 x\n{}", (1..12).map(level).collect::<String>());
    assert_refused("a.agent.yaml", &document, "LIMIT_EXCEEDED");
}

#[test]
fn an_expression_that_is_too_deep_or_too_long_is_refused() {
    assert_refused("a.abl", &flow(&format!("CHECK: {}x", "!".repeat(5000))), "CEL_EXPRESSION_LIMIT");
    assert_refused("a.abl", &flow(&format!("CHECK: {}1", "1 + ".repeat(50_000))), "CEL_EXPRESSION_LIMIT");
}

#[test]
fn a_regex_that_is_too_long_or_too_large_is_refused() {
    for regex in ["a".repeat(501), "(((a{100}b){100}c){100}d){100}".to_owned()] {
        assert_refused("a.abl", &flow(&format!("GATHER:\n      - f:\n        validate: \"{regex}\"")), "UNSAFE_REGEX");
    }
}

#[test]
fn a_value_that_doubles_stops_growing() {
    for doubled in ["COALESCE(x, \"a\") + COALESCE(x, \"a\")", "[x, x]", "\"{{x}}{{x}}.\""] {
        let turn = first_turn(&format!(
            "SET:\n      x = {doubled}\n      n = n + 1\n    CHECK: n > 64\n    ON_FAIL: a\n    THEN: COMPLETE"
        ));
        assert!(
            turn["trace"].as_array().unwrap().iter().any(|event| event["event"] == "expression_error"),
            "{doubled}"
        );
    }
}

#[test]
fn a_turn_that_says_too_much_fails() {
    let turn = first_turn("RESPOND: \"{{REPEAT('word ', 20000)}}\"\n    THEN: a");
    assert_eq!(turn["failure"]["code"], "turn_too_large");
}

#[test]
fn a_message_or_a_list_that_is_too_long_is_refused() {
    let lines = [
        json!({"start": {}}),
        json!({"text": "a".repeat(100_001)}),
        json!({"start": {"vars": {"x": vec![0; 100_001]}}}),
    ];
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let turns = capped("a.abl", &flow("GATHER: town\n    THEN: COMPLETE"), "run", &input).exits(0).json_lines();
    assert_eq!([&turns[1]["code"], &turns[2]["code"]], ["limit_exceeded"; 2]);
}

fn steps(count: usize, body: &str) -> String {
    (0..count).map(|n| format!("  s{n}:\n    REASONING: false\n    {body}\n    THEN: s{}\n", (n + 1) % count)).collect()
}

#[test]
fn what_every_step_repeats_cannot_multiply_without_bound() {
    let fields: String = (0..3000).map(|n| format!("  f{n}:\n    prompt_mode: extract_only\n")).collect();
    let handlers: String =
        (0..3000).map(|n| format!("  tool_error:\n    SUBTYPE: e{n}\n    THEN: COMPLETE\n")).collect();
    for (shared, step) in
        [(format!("GATHER:\n{fields}"), "GATHER: town"), (format!("ON_ERROR:\n{handlers}"), "CALL: t")]
    {
        assert_refused("a.abl", &format!("AGENT: A\nGOAL: g\n{shared}FLOW:\n{}", steps(3000, step)), "LIMIT_EXCEEDED");
    }
}

#[test]
fn options_that_many_steps_share_are_held_once() {
    let options: Vec<_> = (0..5000).map(|n| format!("dock x{n}")).collect();
    let shared = format!("GATHER:\n  dock:\n    options: [{}]\n", options.join(", "));
    let document = format!("AGENT: A\nGOAL: g\n{shared}FLOW:\n{}", steps(5000, "CLEAR: [dock]\n    GATHER: dock"));
    let turns = capped("a.abl", &document, "run", "{\"start\": {}}\n").exits(0).json_lines();
    assert_eq!(turns[0]["form"]["fields"][0]["options"][4999], "dock x4999");
}
