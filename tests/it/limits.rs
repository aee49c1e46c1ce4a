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
    turns(&flow(step), &[json!({"start": {}})]).remove(0)
}

fn turns(document: &str, lines: &[Value]) -> Vec<Value> {
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    capped("a.abl", document, "run", &input).exits(0).json_lines()
}

fn traced<'t>(turn: &'t Value, name: &str) -> Vec<&'t Value> {
    turn["trace"].as_array().unwrap().iter().filter(|event| event["event"] == name).collect()
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_document_that_is_too_large_or_too_deep_is_refused() {
    assert_refused("a.abl", &"# padding\n".repeat(900_000), "LIMIT_EXCEEDED");
    let staircase = repeated(1000, |depth| format!("{}KEY:\n", " ".repeat(depth)));
    assert_refused("a.abl", &staircase, "LIMIT_EXCEEDED");
    assert_refused("a.abl", &format!("AGENT: A\nLIMITATIONS:\n{}", " - a\n".repeat(1_000_001)), "LIMIT_EXCEEDED");
    assert_refused("a.abl", &repeated(1001, |n| format!("AGENT: A{n}\nGOAL: g\n")), "LIMIT_EXCEEDED");
    let blocks = format!("RESPOND: \"{}a{}\"", "{{#if input}}".repeat(65), "{{/if}}".repeat(65));
    assert_refused("a.abl", &flow(&blocks), "LIMIT_EXCEEDED");
}

#[test]
fn yaml_aliases_cannot_multiply_without_bound() {
    let level = |n: usize| format!("  l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 10].join(", "));
    let document = format!("agent: A\ngoal: g\ntests:\n  l0: &l0 x\n{}", (1..12).map(level).collect::<String>());
    assert_refused("a.agent.yaml", &document, "LIMIT_EXCEEDED");
    let copies = format!("agent: A\ngoal: &g {}\nlimitations: [{}]\n", "g".repeat(1 << 20), ["*g"; 40].join(", "));
    assert_refused("a.agent.yaml", &copies, "LIMIT_EXCEEDED");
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
        assert!(!traced(&turn, "expression_error").is_empty(), "{doubled}");
    }
}

#[test]
fn a_turn_that_says_too_much_fails() {
    let turn = first_turn("RESPOND: \"{{REPEAT('word ', 20000)}}\"\n    THEN: a");
    assert_eq!(turn["failure"]["code"], "turn_too_large");
}

#[test]
fn a_message_a_value_or_a_line_that_is_too_large_is_refused() {
    let lines = [
        json!({"start": {}}),
        json!({"text": "a".repeat(100_001)}),
        json!({"start": {"vars": {"x": vec![0; 100_001]}}}),
        json!({"start": {"vars": {"x": vec!["a".repeat(100_000); 41]}}}),
        json!({"start": {"vars": {"x": (0..65).fold(json!(1), |inner, _| json!([inner]))}}}),
        json!({"text": "a".repeat(9 << 20)}),
    ];
    let turns = turns(&flow("GATHER: town\n    THEN: COMPLETE"), &lines);
    assert!(turns[1..].iter().all(|turn| turn["code"] == "limit_exceeded") && turns.len() == lines.len());
}

fn steps(count: usize, body: &str) -> String {
    repeated(count, |n| format!("  s{n}:\n    REASONING: false\n    {body}\n    THEN: s{}\n", (n + 1) % count))
}

#[test]
fn what_every_step_repeats_cannot_multiply_without_bound() {
    let fields = repeated(3000, |n| format!("  f{n}:\n    prompt_mode: extract_only\n"));
    let handlers = repeated(3000, |n| format!("  tool_error:\n    SUBTYPE: e{n}\n    THEN: COMPLETE\n"));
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
    let turns = turns(&document, &[json!({"start": {}})]);
    assert_eq!(turns[0]["form"]["fields"][0]["options"][4999], "dock x4999");
}

const LONG_TEXT: &str = "SET:\n      x = REPEAT('word ', 19000)";

#[test]
fn copies_of_a_large_value_stop_at_the_limit_on_all_variables() {
    let turn =
        first_turn(&format!("{LONG_TEXT}{}\n    THEN: COMPLETE", repeated(30_000, |n| format!("\n      v{n} = x"))));
    assert_eq!(turn["vars"].as_object().unwrap().len(), 16_000_000 / 95_000);
    assert_eq!(traced(&turn, "data_mutation")[0]["reason"], "variables_too_large");
}

#[test]
fn writing_one_large_variable_again_and_again_is_within_the_limit() {
    let turn = first_turn(&format!("{LONG_TEXT}{}\n    THEN: COMPLETE", "\n      y = x".repeat(500)));
    assert!(turn["status"] == "completed" && traced(&turn, "data_mutation").is_empty());
}

#[test]
fn a_form_lists_only_the_fields_that_fit_a_turn() {
    let fields = repeated(2000, |n| format!("\n      - f{n}: required\n        prompt: \"{n} {{{{x}}}}\""));
    let turn = first_turn(&format!("{LONG_TEXT}\n    GATHER:{fields}\n    THEN: COMPLETE"));
    assert_eq!(turn["asking"], "f0");
    assert!((80..90).contains(&turn["form"]["fields"].as_array().unwrap().len()));
}

#[test]
fn buttons_count_toward_what_a_turn_says() {
    let buttons = repeated(30_000, |n| format!("\n      - id: b{n}\n        label: \"{{{{x}}}}\""));
    let turn = first_turn(&format!("{LONG_TEXT}\n    RESPOND: Choose\n    ACTIONS:{buttons}\n    THEN: COMPLETE"));
    assert_eq!(turn["failure"]["code"], "turn_too_large");
}

#[test]
fn a_turn_that_loops_or_works_too_long_fails() {
    assert_eq!(first_turn("THEN: a")["failure"]["code"], "flow_iteration_limit");
    let transform =
        "TRANSFORM: session.items AS item INTO kept\n      FILTER: UPPER(session.text) == \"x\"\n    THEN: COMPLETE";
    let start = json!({"start": {"vars": {"items": vec![0; 90_000], "text": "a".repeat(100_000)}}});
    assert_eq!(turns(&flow(transform), &[start])[0]["failure"]["code"], "flow_iteration_limit");
}

#[test]
fn a_message_that_grows_is_cut() {
    let turn = first_turn(&format!("{LONG_TEXT}\n    RESPOND: \"{{{{x}}}}{{{{x}}}}\"\n    THEN: COMPLETE"));
    assert_eq!(turn["say"][0].as_str().unwrap().len(), 100_000);
}

#[test]
fn a_reply_that_is_too_long_to_read_is_asked_again() {
    let document = flow("GATHER:\n      - seats: required\n        type: integer\n    THEN: COMPLETE");
    let reply = |padding| json!({"text": format!("4{}", "!".repeat(padding))});
    let turns = turns(&document, &[json!({"start": {}}), reply(10_000), reply(9_999)]);
    assert_eq!([&turns[1]["asking"], &turns[2]["vars"]["seats"]], [&json!("seats"), &json!(4)]);
}

#[test]
fn a_fixture_that_is_too_large_is_refused() {
    let fixture = "// padding\n".repeat(1_600_000);
    Sandbox::with("a.abl", flow("THEN: COMPLETE"))
        .and("a.ron", fixture)
        .run("replay a.ron")
        .exits(2)
        .prints_parts(&["over the limit"]);
}
