//! Lines that look right, and that must either mean what they seem to or be reported.

use gatherflow_engine::Source;
use serde_json::json;

use crate::call::Call;
use crate::problems::{alone, diagnostics, problems};

/// A flow of one step with these keys.
fn step(keys: &str) -> String {
    let keys: String = keys.lines().map(|line| format!("    {line}\n")).collect();
    format!("FLOW:\n  only:\n{keys}    THEN: COMPLETE\n")
}

#[test]
fn an_else_within_an_if_item_is_an_error() {
    let flow = step("ON_RESULT:\n  - IF: input == 1\n    THEN: COMPLETE\n    ELSE:\n      THEN: ESCALATE");
    assert_eq!(problems(&flow), ["INVALID_VALUE ELSE"]);
}

#[test]
fn words_after_a_bare_keyword_are_an_error() {
    let branch = |head: &str| problems(&step(&format!("ON_RESULT:\n  - {head}\n    THEN: COMPLETE")));
    assert_eq!(branch("ELSE IF input == 1"), ["INVALID_VALUE ELSE IF input == 1"]);
    assert_eq!(branch("ELSE # the rest"), [""; 0]);
    assert_eq!(problems(&step("DO:\n  - COMPLETE IF done")), ["INVALID_VALUE COMPLETE IF done"]);
}

#[test]
fn lines_below_a_value_are_reported() {
    assert_eq!(problems(&step("SET:\n  fee: 2\n    + 3")), ["SYNTAX_ERROR + 3"]);
    let call = step("CALL: book\n  WITH:\n    seats: 2\n      row: 4");
    assert_eq!(problems(&format!("TOOLS:\n  book(seats: number)\n{call}")), ["UNKNOWN_KEY row"]);
}

#[test]
fn an_inline_list_does_not_hide_a_misplaced_key_near_it() {
    let asr = "GATHER:\n  - pier: required\n    ASR:\n      provider: acme\n        model: fast\n      vocabulary:\n        terms: [quay]";
    assert_eq!(problems(&step(asr)), ["UNKNOWN_KEY model"]);
}

#[test]
fn a_key_below_a_description_is_reported_and_more_prose_is_not() {
    let tool = |below: &str| {
        problems(&format!(
            "ON_START:\n  CALL: refund\nTOOLS:\n  refund()\n    description: Pays it back\n      {below}"
        ))
    };
    assert_eq!(tool("confirm: always"), ["GUARD_SKIPPED confirm"]);
    assert_eq!(tool("to the same card: in full"), [""; 0]);
    assert_eq!(problems("DESCRIPTION: \"A desk.\"\n  HOOKS:"), ["UNKNOWN_KEY HOOKS"]);
}

#[test]
fn a_key_swallowed_by_set_is_reported() {
    assert_eq!(problems(&step("SET: fee = 2\n  RESPOND: \"Done.\"")), ["UNKNOWN_KEY RESPOND"]);
    assert_eq!(problems(&step("SET:\n  LIMIT: 2")), [""; 0]);
}

#[test]
fn a_set_that_assigns_nothing_is_an_error() {
    assert_eq!(problems(&step("SET: {{input}}")), ["INVALID_VALUE {{input}}"]);
    assert_eq!(problems(&step("SET: {fee: 2} now")), ["INVALID_VALUE {fee: 2} now"]);
}

#[test]
fn a_choice_on_a_line_of_its_own_is_an_expression() {
    let flow = step("SET:\n  fee:\n    false ? 1 : 2\n  fees:\n    - true ? 3 : 4");
    Call::chat(&flow).holds(json!({"fee": 2, "fees": [3]}));
}

#[test]
fn a_yaml_choice_keeps_every_character_of_its_last_text() {
    let document = "agent: Desk\ngoal: Greet.\nflow:\n  greet:\n    reasoning: false\n    set:\n      \
        - word = false ? 'hi' : \"नमस्ते \\\"\\\\\"\n    respond: \"{{word}}\"\n    then: COMPLETE\n";
    Call::on(&gatherflow_engine::compile(document).unwrap(), |_| {}).says(&["नमस्ते \"\\"]);
}

#[test]
fn a_repeated_or_missing_key_is_reported_wherever_the_author_names_the_keys() {
    let call = step("CALL: book\n  WITH:\n    seats: 2\n    seats: 3");
    assert_eq!(problems(&format!("TOOLS:\n  book(seats: number)\n{call}")), ["DUPLICATE_KEY seats"]);
    assert_eq!(problems(&step("SET:\n  seat:\n    row: 1\n    window")), ["SYNTAX_ERROR window"]);
    let routes = "HANDOFF:\n  - TO: Desk\n    RETURN: true\n    ON_RETURN: back\n";
    let handlers = "RETURN_HANDLERS:\n  back:\n    CONTINUE: true\n  back:\n    CONTINUE: true";
    assert_eq!(problems(&format!("{routes}{handlers}")), ["DUPLICATE_KEY back"]);
}

#[test]
fn an_unknown_key_under_a_delegate_or_a_handoff_is_reported() {
    for action in ["DELEGATE", "HANDOFF"] {
        let flow = step(&format!("ON_RESULT:\n  - ELSE:\n    {action}: Desk\n      RETURNS: true"));
        assert_eq!(problems(&format!("HANDOFF:\n  - TO: Desk\n{flow}")), ["UNKNOWN_KEY RETURNS"]);
    }
}

#[test]
fn a_quoted_local_is_not_remote() {
    for mark in ["LOCATION: \"local\"", "REMOTE: no"] {
        let [front] = alone(&format!("HANDOFF:\n  - TO: Absent\n    {mark}"));
        let found = diagnostics(&[front, Source::new("back.agent.abl", "AGENT: Back\nGOAL: \"Wait.\"\n")]);
        assert_eq!(found.iter().map(|it| it.code).collect::<Vec<_>>(), ["INVALID_HANDOFF_TARGET"]);
    }
}

#[test]
fn a_handler_with_two_actions_is_reported() {
    assert_eq!(problems("ON_ERROR:\n  tool_error: ESCALATE\n    THEN: CONTINUE"), ["DUPLICATE_KEY ESCALATE"]);
}

#[test]
fn a_value_after_a_secure_field_is_reported() {
    let block =
        "SECURE_INPUT:\n  MODE: [dtmf]\n  FIELDS:\n    - pin: optional\n      PROMPT: \"Your PIN?\"\n  CALL save";
    assert_eq!(problems(&format!("TOOLS:\n  save()\n{}", step(block))), ["W210 optional"]);
}
