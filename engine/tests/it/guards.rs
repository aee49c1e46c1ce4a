//! A slip that would leave a flow unprotected stops it from compiling, and Unicode's two spellings are one.

use gatherflow_engine::compile;
use serde_json::json;

use crate::call::{Call, document};
use crate::problems::problems;

fn with_field(keys: &str) -> String {
    format!("FLOW:\n  ask:\n    GATHER:\n      - tag: required\n        {keys}\n    THEN: COMPLETE")
}

const TOOL: &str = "TOOLS:\n  pay() -> object\n";
const PAYS: &str = "FLOW:\n  go:\n    CALL: pay\n    THEN: COMPLETE";

#[track_caller]
fn assert_refused(body: &str, code: &str) {
    assert!(compile(&document(body)).is_err(), "{body}");
    assert!(problems(body).iter().any(|problem| problem.starts_with(code)), "{body}: {:?}", problems(body));
}

#[test]
fn a_near_miss_of_a_guard_is_an_error() {
    for keys in [
        "senstive: true",
        "is_sensitive: true",
        "secret: true",
        "validat: \"^A$\"",
        "maxRetries: 2",
        "must_mach: on_file",
        "type: pasword",
        "tpye: password",
        "regex: \"^A$\"",
        "maximum: 5",
        "satisfied_by: [authoritative_tol]",
        "prompt: \"Tag?\"\n          sensitive: true",
    ] {
        assert_refused(&with_field(keys), "GUARD_SKIPPED");
    }
    for key in ["confrim: always", "requires_confirmation: true", "side_efects: true", "result_secret: token -> token"]
    {
        assert_refused(&format!("{TOOL}    {key}\n{PAYS}"), "GUARD_SKIPPED");
    }
    for key in ["CHEK: paid", "IF: paid", "SENSITIVE: true"] {
        assert_refused(&format!("FLOW:\n  go:\n    {key}\n    THEN: COMPLETE"), "GUARD_SKIPPED");
    }
}

#[test]
fn a_field_that_says_how_to_hide_its_value_hides_it() {
    Call::chat(&with_field("sensitive_display: mask")).text("55512345").holds(json!({"tag": "*****345"}));
}

#[test]
fn a_near_miss_of_another_key_is_a_warning() {
    assert_eq!(problems(&with_field("promt: \"Tag?\"")), ["W170 promt"]);
}

#[test]
fn a_field_that_would_be_dropped_or_take_anything_is_an_error() {
    assert_refused(&with_field("prompt: \"Tag?\"").replace("tag:", "tag-no:"), "GATHER_FIELD_NAME_IGNORED");
    assert_refused("GATHER:\n  - tag: required", "GATHER_LIST_FORM_IGNORED");
    assert_refused(&with_field("type: enum"), "ENUM_WITHOUT_OPTIONS");
    assert_refused(&with_field("type: enum\n        options: []"), "ENUM_WITHOUT_OPTIONS");
}

#[test]
fn a_slip_in_side_effects_still_asks_before_the_call() {
    for flag in ["yes", "True", "true # it charges"] {
        Call::chat(&format!("{TOOL}    side_effects: {flag}\n    confirm: when_side_effects\n{PAYS}")).waits_at("go");
    }
}

#[test]
fn a_tool_that_only_a_model_would_call_is_reported() {
    assert_eq!(problems(TOOL), ["NEEDS_MODEL pay"]);
    assert_eq!(problems(&format!("{TOOL}ON_START:\n  CALL: pay")), [""; 0]);
}

const FORMS: [&str; 2] = ["Malm\u{f6}", "Malmo\u{308}"];

#[test]
fn a_reply_finds_an_option_in_either_form() {
    for (declared, said) in [(FORMS[0], FORMS[1]), (FORMS[1], FORMS[0])] {
        let flow = with_field(&format!("type: enum\n        options: [Lund, {declared}]"));
        Call::chat(&flow).text(&format!("{said}, please")).holds(json!({"tag": declared}));
        Call::chat(&with_field(&format!("validate: \"^{declared}$\""))).text(said).holds(json!({"tag": FORMS[0]}));
    }
}

#[test]
fn the_two_forms_compare_as_one_and_data_keeps_its_own() {
    for test in [
        "a == b",
        "a IN [b]",
        "a contains b",
        "b endsWith a",
        "a <= b AND b <= a",
        "a matches b",
        "by_town[a] == 1",
        "a IN by_town",
        "MATCHES(a, b)",
        "LENGTH(SPLIT(b, a)) == 2",
    ] {
        let flow = format!("FLOW:\n  go:\n    RESPOND: \"{{{{{test}}}}} {{{{b}}}}\"\n    THEN: COMPLETE");
        Call::knowing(&flow, json!({"a": FORMS[0], "b": FORMS[1], "by_town": {FORMS[1]: 1}}))
            .says(&[&format!("true {}", FORMS[1])]);
    }
}
