use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

fn kennel(handler: &str, step_keys: &str) -> String {
    format!(
        r#"
ON_ERROR:
  validation_error:
    SUBTYPE: max_retries_exceeded
    RESPOND: "Trouble with {{{{error.field}}}}."
    {handler}
FLOW:
  ask:
    {step_keys}
    GATHER:
      - chip: required
        prompt: "Chip number?"
        validate: "^K\d{{3}}$"
        retry_prompt: "K and three digits."
        max_retries: 2
      - pen: required
        prompt: "Pen?"
        options: [north, south]
        max_retries: 2
    THEN: COMPLETE
  desk:
    RESPOND: "Try the desk."
    THEN: COMPLETE
"#
    )
}

#[test]
fn second_bad_value_escalates_with_the_field_as_its_reason() {
    let mut call = Call::chat(&kennel("THEN: ESCALATE", ""));
    call.text("12").says(&["K and three digits."]).does_not_trace("validation_max_retries");
    call.text("")
        .escalates("Validation failed for chip")
        .says(&["Trouble with chip.", "I am passing you to a person now."]);
    assert_eq!(
        call.event("validation_max_retries"),
        json!({"event": "validation_max_retries", "field": "chip", "count": 2, "limit": 2})
    );
    assert_eq!(call.event("flow_transition")["via"], "on_error");
}

#[test]
fn a_limit_fires_once_and_continue_asks_by_the_retry_prompt() {
    let mut call = Call::chat(&kennel("", ""));
    call.text("1").text("2").says(&["Trouble with chip.", "K and three digits."]);
    call.text("3").says(&["K and three digits."]).does_not_trace("validation_max_retries");
}

#[test]
fn retry_step_asks_by_the_prompt() {
    Call::chat(&kennel("THEN: RETRY_STEP", "")).text("1").text("2").says(&["Trouble with chip.", "Chip number?"]);
}

#[test]
fn backtrack_enters_its_step() {
    let flow = kennel("THEN: BACKTRACK\n    BACKTRACK_TO: desk", "");
    Call::chat(&flow).text("1").text("2").says(&["Trouble with chip.", "Try the desk."]);
}

#[test]
fn entering_a_step_anew_resets_its_counts() {
    let mut call = Call::chat(&kennel("THEN: BACKTRACK\n    BACKTRACK_TO: ask", ""));
    call.text("1").text("2").says(&["Trouble with chip.", "Chip number?"]);
    call.text("3").does_not_trace("validation_max_retries").text("4").traces("validation_max_retries");
}

#[test]
fn each_field_counts_from_one_and_with_no_retry_prompt_gives_the_reason() {
    let mut call = Call::chat(&kennel("THEN: COMPLETE", ""));
    call.text("1").text("K101").text("east").says(&["Sorry, I did not get which one you mean.", "Pen?"]);
    call.text("west").is(Status::Completed).says(&["Trouble with pen."]);
}

#[test]
fn of_two_fields_at_their_limit_the_first_declared_is_raised() {
    let mut call = Call::chat(&kennel("THEN: ESCALATE", ""));
    call.text("Chip number?: 1, Pen?: east")
        .text("Chip number?: 2, Pen?: west")
        .escalates("Validation failed for chip");
}

#[test]
fn a_handler_that_leaves_wins_over_the_last_attempt() {
    let attempts = "MAX_ATTEMPTS: 2\n    ON_EXHAUSTED: desk";
    Call::chat(&kennel("THEN: ESCALATE", attempts)).text("1").text("2").is(Status::Escalated);
    Call::chat(&kennel("", attempts)).text("1").text("2").says(&["Trouble with chip.", "Try the desk."]);
}

#[test]
fn silence_is_no_failure() {
    Call::voice(&kennel("THEN: ESCALATE", "")).text("1").silence().silence().asks("chip").text("K101").asks("pen");
}

#[test]
fn expressions_read_the_counts_and_vars_omits_them() {
    let shown = "SET: seen = \"{{_validation_retries.chip}} {{_validation_exceeded[0]}} {{_validation_errors.chip}}\"";
    Call::chat(&kennel(shown, "")).text("1").text("2").holds(json!({"seen": "2 chip invalid_value"}));
}

#[test]
fn a_top_level_handlers_set_can_fire_a_trigger_in_the_same_turn() {
    let flow = r#"
GATHER:
  chip:
    validate: "^K\d{3}$"
    max_retries: 1
ON_ERROR:
  validation_error:
    SET: stuck = true
ESCALATE:
  triggers:
    - WHEN: stuck == true
      REASON: "No chip number"
"#;
    Call::chat(flow).text("x").escalates("No chip number");
    Call::chat(&format!("EXECUTION:\n  inline_gather: true{flow}")).text("x").asks("chip").holds(json!({}));
}
