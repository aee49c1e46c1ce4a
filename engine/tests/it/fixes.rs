//! A fix is offered only where it is certain, and changes nothing else.

use gatherflow_engine::Source;

use crate::problems::{alone, diagnostics, with_fixes};

fn step(keys: &str) -> String {
    let keys: String = keys.lines().map(|line| format!("    {line}\n")).collect();
    format!("FLOW:\n  ask:\n{keys}    THEN: COMPLETE")
}

fn testing(condition: &str) -> String {
    step(&format!("SET: tags = [1]\nCHECK: {condition}\nON_FAIL: COMPLETE"))
}

#[track_caller]
fn assert_fixed(written: &str, expected: &str) {
    assert_eq!(with_fixes(&alone(written)), alone(expected));
}

#[track_caller]
fn assert_left_alone(written: &str) {
    assert_ne!(diagnostics(&alone(written)), [], "there is nothing to fix");
    assert_fixed(written, written);
}

#[test]
fn a_comment_moves_above_its_line_at_the_same_depth() {
    assert_fixed(&step("GATHER:\n  - pet: optional # rare"), &step("GATHER:\n  # rare\n  - pet: optional"));
    assert_fixed(&step("RESPOND: | # long\n  Hello."), &step("# long\nRESPOND: |\n  Hello."));
}

#[test]
fn a_hash_in_unquoted_text_may_be_meant_and_stays() {
    assert_left_alone(&step("RESPOND: Press # to finish."));
}

#[test]
fn a_list_is_not_joined_if_a_comment_or_a_comma_would_be_lost() {
    assert_left_alone("ENTITIES:\n  fish:\n    VALUES:\n      - cod\n      # in season\n      - ling");
    assert_left_alone("ENTITIES:\n  fish:\n    VALUES:\n      - cod, salted");
}

#[test]
fn quotes_that_an_option_needs_stay() {
    assert_left_alone(&step("GATHER:\n  - size:\n    options: [\"small, boxed\", \"large\"]"));
    assert_fixed(
        &step("GATHER:\n  - size:\n    validate: enum(\"small\", 'extra large')"),
        &step("GATHER:\n  - size:\n    validate: enum(small, extra large)"),
    );
}

#[test]
fn a_new_line_follows_the_files_tabs() {
    assert_fixed(
        "ON_ERROR:\n\trate_limit:\n\t\tRETRY: 1",
        "ON_ERROR:\n\ttool_error:\n\t\tSUBTYPE: rate_limit\n\t\tRETRY: 1",
    );
}

#[test]
fn a_handler_with_an_unheard_of_name_is_not_guessed_at() {
    assert_left_alone("ON_ERROR:\n  trouble:\n    RETRY: 1");
}

#[test]
fn a_rewritten_test_keeps_its_place_in_the_condition() {
    assert_fixed(&testing("!tags == 1 OR true"), &testing("!(tags == 1) OR true"));
    assert_fixed(&testing("NOT (tags contains 1)"), &testing("NOT (1 IN tags)"));
    assert_fixed(&testing("true OR tags != \"\""), &testing("true OR (tags IS SET AND tags != \"\")"));
    assert_left_alone(&testing("!tags.contains(1)"));
}

#[test]
fn a_backslash_that_may_be_meant_stays() {
    assert_left_alone(&step("RESPOND: \"Open C:\\notes.\""));
}

#[test]
fn yaml_is_never_laid_out_anew() {
    let yaml = [Source::new("a.agent.yaml", "agent: A\ngoal: B\ncomplete:\n  - when: NOT channel == 'chat'\n")];
    assert_eq!(diagnostics(&yaml)[0].code, "NOT_PRECEDENCE");
    assert_eq!(with_fixes(&yaml), yaml);
}
