use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

const CLINIC: &str = r#"
FLOW:
  global_digressions:
    - INTENT: parking
      RESPOND: "Parking is free."
    - INTENT: waiting_time
      KEYWORDS: [how long]
      DO:
        - CALL: queue_length
          AS: queue
        - RESPOND: "{{queue.minutes}} minutes."
        - RESUME
    - INTENT: leave
      CONDITION: day IS SET
      GOTO: COMPLETE
  ask:
    GATHER:
      - day: required
        type: date
        prompt: "Which day?"
      - reason: required
        prompt: "What for?"
    SUB_INTENTS:
      - INTENT: "another day"
        CLEAR: [day]
    THEN: bye
  bye:
    RESPOND: "Anything else?"
    ON_INPUT:
      - IF: input == "no"
        THEN: COMPLETE
"#;

#[test]
fn a_digression_with_no_ending_replies_and_goes_on_waiting() {
    Call::chat(CLINIC).text("is there parking?").says(&["Parking is free."]).asks("day").text("Friday").asks("reason");
}

#[test]
fn a_digression_may_call_a_tool_before_it_resumes() {
    let mut call = Call::chat(CLINIC);
    call.text("Friday, but how long is the wait?").is(Status::Tool).result(json!({"minutes": 9}));
    call.says(&["9 minutes.", "What for?"]).has("/vars/day", json!("2026-06-05"));
}

#[test]
fn resume_says_again_what_on_input_waits_on() {
    let mut call = Call::knowing(CLINIC, json!({"day": "2026-06-05", "reason": "a check-up"}));
    call.text("how long").result(json!({"minutes": 2})).says(&["2 minutes.", "Anything else?"]).waits_at("bye");
}

#[test]
fn a_false_condition_skips_the_digression() {
    Call::chat(CLINIC).text("leave").does_not_trace("digression").text("Friday").text("leave").is(Status::Completed);
}

#[test]
fn a_sub_intent_with_no_reply_asks_the_first_missing_field() {
    Call::chat(CLINIC).text("Friday").text("I need another day").says(&["Which day?"]).traces("sub_intent");
}
