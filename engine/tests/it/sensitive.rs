use serde_json::json;

use crate::call::Call;

const VAULT: &str = r#"
ESCALATE:
  context_for_human: [pin, copy]
ON_ERROR:
  tool_error:
    RESPOND: "{{error.message}}"
    THEN: ESCALATE with REASON: "PIN {{pin}} failed"
FLOW:
  ask:
    GATHER:
      - box: required
        type: enum
        options: [upper, lower]
      - pin: required
        validate: "^\d{6}$"
        retry_prompt: "{{input}} is no PIN."
        sensitive: true
        sensitive_display: mask
    THEN: open
  open:
    SET:
      copy = pin
      label = "PIN {{pin}}"
      last_said = turn_input
    LOG: "Opening with {{pin}}"
    CHECK: pin == "918273"
    CALL: open_box(label)
      AS: door
    RESPOND: "Heard {{recent_input}}."
    THEN: COMPLETE
"#;

#[test]
fn conditions_and_tools_see_a_sensitive_value_and_nothing_else_does() {
    let mut call = Call::chat(VAULT);
    call.text("upper").text("it is 918273").calls("open_box", json!({"label": "PIN 918273"})).never_shows("918273");
    call.has("/vars/copy", json!("***273")).has("/vars/label", json!("PIN ***273"));
    assert!(call.turn.took_sensitive);
    call.result(json!({})).says(&["Heard upper."]);
}

#[test]
fn a_rejected_sensitive_value_shows_nowhere() {
    let mut call = Call::chat(VAULT);
    assert!(call.text("upper").turn.asks_sensitive);
    call.text("91827").says(&["[REDACTED] is no PIN."]).never_shows("91827");
    assert!(!call.session.save().contains("91827"));
}

#[test]
fn a_sensitive_value_given_out_of_turn_hides_its_whole_message() {
    Call::chat(VAULT)
        .text("lower, and my pin is 918273")
        .never_shows("918273")
        .has("/vars/last_said", json!("[REDACTED]"));
}

#[test]
fn a_sensitive_start_variable_is_masked() {
    Call::knowing(VAULT, json!({"pin": "918273"})).holds(json!({"pin": "***273"}));
}

#[test]
fn a_tool_that_repeats_a_sensitive_argument_does_not_reveal_it() {
    let mut call = Call::chat(VAULT);
    call.text("upper").text("918273").tool_fails("denied", "bad label PIN 918273").never_shows("918273");
    call.mentions("bad label PIN ***273")
        .escalates("PIN ***273 failed")
        .has("/escalation/context/pin", json!("***273"));
    Call::chat(VAULT).text("upper").text("918273").result(json!({"seen": ["PIN 918273"]})).never_shows("918273");
}

#[test]
fn hanging_up_clears_transient_fields() {
    let mut call = Call::chat("GATHER:\n  code:\n    type: integer\n    transient: true\n  town:\n    type: location");
    call.text("4410").holds(json!({"code": 4410})).send(gatherflow_engine::Input::Hangup).holds(json!({})).says(&[]);
}

#[test]
fn digits_given_for_an_account_with_no_rule_do_not_fill_the_pin() {
    let flow =
        "GATHER:\n  account_id:\n    prompt: \"Account?\"\n  pin:\n    validate: \"^\\d{4}$\"\n    sensitive: true";
    Call::chat(flow).text("1001").asks("pin").text("7342").holds(json!({"account_id": "1001", "pin": "[REDACTED]"}));
}

const LOGIN: &str = r#"
HOOKS:
  before_turn:
    SET: heard = input
FLOW:
  ask:
    GATHER:
      - remark: required
        type: text
      - password: required
        type: password
    CALL: log_in
      WITH:
        credentials:
          secret: password
      AS: answer
    THEN: COMPLETE
"#;

#[test]
fn a_password_given_out_of_turn_reaches_neither_a_hook_nor_the_asked_text() {
    Call::chat(LOGIN).text("my password is tangerine77").asks("remark").never_shows("tangerine77");
    Call::chat(LOGIN).text("remark: none, password: tangerine77").never_shows("tangerine77");
}

#[test]
fn the_echo_of_a_nested_argument_is_masked() {
    Call::chat(LOGIN).text("none").text("tangerine77").result(json!({"got": "tangerine77"})).never_shows("tangerine77");
}
