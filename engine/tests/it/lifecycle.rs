use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

#[test]
fn hooks_run_around_each_input_and_may_call_tools() {
    let flow = r#"
HOOKS:
  before_turn:
    CALL: audit
      AS: audited
    SET: turns = turns + 1
  after_turn:
    RESPOND: "Turn {{turns}}."
  after_agent:
    CALL: archive
      AS: archived
FLOW:
  ask:
    GATHER:
      - n: required
        type: integer
        prompt: "Number?"
    THEN: COMPLETE
"#;
    let mut call = Call::chat(flow);
    call.says(&["Number?"]).text("x").calls("audit", json!({})).tool_fails("x", "").mentions("Number?\nTurn 1.");
    call.text("5").result(json!(1)).calls("archive", json!({})).result(json!(2)).is(Status::Completed).says(&[]);
    call.has("/vars/n", json!(5))
        .text("more")
        .says(&["This conversation is complete."])
        .does_not_trace("hook_executed");
}

#[test]
fn a_critical_hook_that_fails_ends_the_turn_unread() {
    let flow = "HOOKS:\n  before_turn:\n    CALL: audit\n    CRITICAL: true\nFLOW:\n  ask:\n    GATHER: town\n    THEN: COMPLETE";
    Call::chat(flow)
        .text("Leith")
        .tool_fails("x", "")
        .says(&["Sorry, something went wrong."])
        .asks("town")
        .holds(json!({}));
}

#[test]
fn a_start_branchs_welcome_ends_the_turn_and_the_entry_step_infers_from_the_reply() {
    let flow = r#"
ON_START:
  RESPOND: "Hello."
  BRANCHES:
    - IF: session.known == true
      RESPOND: "Welcome back."
FLOW:
  ask:
    GATHER:
      - day: required
        type: date
        prompt: "Day?"
        infer: true
        infer_confirm: false
    THEN: COMPLETE
"#;
    Call::chat(flow).says(&["Hello.", "Day?"]);
    Call::knowing(flow, json!({"known": true})).says(&["Welcome back."]).text("Friday please").is(Status::Completed);
}

#[test]
fn a_rule_that_is_not_terminal_restarts_the_flow_and_ends_it_if_it_wins_again() {
    let flow = r#"
COMPLETE:
  - WHEN: town IS SET
    RESPOND: "Noted."
    TERMINAL: false
FLOW:
  ask:
    GATHER: town
    THEN: COMPLETE
"#;
    Call::chat(flow).text("Leith").says(&["Noted."]).is(Status::Waiting).text("thanks").is(Status::Completed);
}

#[test]
fn complete_rules_are_tried_before_a_step_runs_twice_in_a_turn() {
    let flow = "COMPLETE:\n  - WHEN: n >= 3\n    RESPOND: \"Counted {{n}}.\"\nFLOW:\n  count:\n    SET: n = n + 1\n    THEN: count";
    Call::chat(flow).says(&["Counted 3."]).is(Status::Completed);
}

#[test]
fn routing_takes_the_first_entry_that_holds() {
    let flow = r#"
ESCALATE:
  routing:
    - when: system.isVoice
      queue: phones
    - when: always
      queue: "chat-{{system.triggerPriority}}"
      skills: [billing]
FLOW:
  a:
    THEN: escalate priority 1
"#;
    Call::voice(flow)
        .has("/escalation/routing", json!({"queue": "phones"}))
        .escalates("Escalated via flow step transition");
    Call::chat(flow).has("/escalation/routing", json!({"queue": "chat-high", "skills": ["billing"]}));
}

#[test]
fn a_value_from_a_tool_is_seen_by_triggers_at_once_only_if_asked() {
    let flow = r#"
ESCALATE:
  triggers:
    - WHEN: risk.high == true
      REASON: "High risk"
FLOW:
  a:
    CALL: score
      AS: risk
    THEN: b
  b:
    GATHER: town
    THEN: COMPLETE
"#;
    Call::chat(flow).result(json!({"high": true})).asks("town").text("Leith").escalates("High risk");
    let eager = format!("EXECUTION:\n  escalation_recheck_after_tools: true{flow}");
    Call::chat(&eager).result(json!({"high": true})).escalates("High risk");
}

const MEMBER: &str = r#"
MEMORY:
  session:
    - NAME: visits
      INITIAL: 0
      RESET: per_step
  persistent:
    - user.town
    - user.tier
      DEFAULT_VALUE: basic
    - user.token
      SENSITIVE: true
  remember:
    - WHEN: town IS SET
      STORE: town -> user.town
      TTL: 30d
FLOW:
  a:
    SET: visits = 5
    THEN: b
  b:
    GATHER: town, street
    THEN: COMPLETE
"#;

#[test]
fn start_vars_lie_over_defaults_key_by_key_and_unused_caller_names_are_not_listed() {
    let mut call = Call::knowing(MEMBER, json!({"user": {"token": "t-991"}, "env": {"key": "k"}}));
    call.holds(json!({"visits": 0, "user": {"tier": "basic", "token": "[REDACTED]"}}));
}

#[test]
fn a_remembered_value_is_listed_once() {
    let mut call = Call::chat(MEMBER);
    call.text("Leith").has("/remember", json!([{"path": "user.town", "value": "Leith", "ttl": "30d"}]));
    assert!(call.text("Mill Lane").turn.remember.is_empty());
}

#[test]
fn with_no_flow_the_reply_to_a_start_branchs_welcome_is_read() {
    let flow = "ON_START:\n  BRANCHES:\n    - ELSE:\n      RESPOND: \"Hello.\"\nGATHER:\n  email:\n    type: email";
    Call::chat(flow).says(&["Hello."]).text("a@example.org").holds(json!({"email": "a@example.org"}));
}

#[test]
fn a_critical_call_that_fails_as_the_agent_ends_is_owned_up_to() {
    let flow = "HOOKS:\n  after_agent:\n    CALL: archive\n    CRITICAL: true\nFLOW:\n  ask:\n    GATHER: town\n    THEN: COMPLETE";
    Call::chat(flow).text("Leith").tool_fails("x", "").says(&["Sorry, something went wrong."]).is(Status::Completed);
}
