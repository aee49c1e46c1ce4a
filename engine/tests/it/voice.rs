use gatherflow_engine::{Input, Status};
use serde_json::json;

use crate::call::{Call, program};

fn survey(step_policy: &str) -> String {
    format!(
        r#"
CONVERSATION:
  listening:
    on_no_input:
      max_retries: 1
FLOW:
  ask:
    VOICE:
      ON_NO_INPUT:
        {step_policy}
    GATHER:
      - score: required
        type: integer
        prompt: "Score?"
    THEN: COMPLETE
  skip:
    RESPOND: "Skipping."
    THEN: COMPLETE
"#
    )
}

#[test]
fn a_silence_with_no_message_repeats_the_question_and_the_last_hangs_up() {
    let mut call = Call::voice(&survey("enabled: true"));
    call.silence()
        .says(&["Sorry, I did not hear anything.", "Score?"])
        .silence()
        .is(Status::Completed)
        .mentions("cannot hear");
}

#[test]
fn a_steps_policy_can_transfer_or_go_to_a_step() {
    Call::voice(&survey("on_exhausted: transfer")).silence().silence().escalates("no_input");
    Call::voice(&survey("on_exhausted: skip")).silence().silence().says(&["Skipping."]);
}

#[test]
fn a_disabled_policy_says_and_counts_nothing() {
    Call::voice(&survey("enabled: false")).silence().silence().silence().says(&[]).asks("score");
}

const TOP_UP: &str = r#"
FLOW:
  pay:
    SECURE_INPUT:
      MODE: [dtmf, speech]
      MAX_ATTEMPTS: 2
      FIELDS:
        - voucher:
            PROMPT: "Voucher?"
            COLLECT: { digits: 6..6 }
            VALIDATE:
              - CALL check_voucher WITH: { code: "{{secure.voucher}}" }
        - pin:
            PROMPT: "PIN?"
            COLLECT: { digits: 4..4 }
      CALL redeem WITH: { code: "{{secure.voucher}}", pin: "{{secure.pin}}" }
        AS: credit
        RESULT_FIELDS: [amount, note]
      ON_TIMEOUT: quiet
    RESPOND: "Added {{credit.amount}}."
    THEN: COMPLETE
  quiet:
    RESPOND: "Timed out."
    THEN: COMPLETE
"#;

#[test]
fn secure_answers_reach_only_tool_arguments() {
    let mut call = Call::voice(TOP_UP);
    call.text("seven seven one two oh four").calls("check_voucher", json!({"code": "771204"})).never_shows("771204");
    call.result(json!({"valid": true}))
        .asks("pin")
        .keys("9315#")
        .calls("redeem", json!({"code": "771204", "pin": "9315"}));
    assert!(call.turn.tool.as_ref().unwrap().secure);
    assert!(!call.session.save().contains("771204") && !call.session.save().contains("9315"));
    call.result(json!({"amount": 20, "note": "pin 9315"}))
        .says(&["Added 20."])
        .holds(json!({"credit": {"amount": 20}}));
    assert!(!call.session.holds_secure_input());
}

#[test]
fn the_last_failure_fails_the_conversation_or_times_out_if_it_was_a_silence() {
    Call::voice(TOP_UP)
        .keys("1")
        .keys("771204")
        .result(json!({"valid": false}))
        .has("/failure/code", json!("secure_input_failed"));
    Call::voice(TOP_UP).keys("1").silence().says(&["Timed out."]);
}

#[test]
fn a_session_restored_without_its_buffer_starts_the_block_again() {
    let mut call = Call::voice(TOP_UP);
    call.keys("771204").result(json!({"valid": true})).asks("pin");
    let turn = program(TOP_UP).restore(&call.session.save()).unwrap().send(Input::Secure("9315".into())).unwrap();
    assert_eq!((turn.asking.as_deref(), turn.tool), (Some("voucher"), None));
}

#[test]
fn hanging_up_wipes_the_buffer() {
    assert!(!Call::voice(TOP_UP).keys("771204").send(Input::Hangup).session.holds_secure_input());
}
