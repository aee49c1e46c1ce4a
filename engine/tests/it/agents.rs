use gatherflow_engine::Status;
use serde_json::json;

use crate::call::{Call, folder};

const DESK: &str = r#"
SUPERVISOR: Desk
NLU:
  categories:
    - NAME: rooms
      PATTERNS: [room]
ON_START:
  SET: hotel = "Marina"
GATHER:
  card:
    sensitive: true
    required: false
    extraction_pattern: "C\d{5}"
HANDOFF:
  - TO: Concierge
    WHEN: true
  - TO: Rooms
    WHEN: intent.category == "rooms"
    RETURN: true
    PASS: [card, request]
    SUMMARY: "Card {{card}}"
    ON_RETURN:
      handler: welcome_back
      MAP:
        nights: stay
RETURN_HANDLERS:
  welcome_back:
    RESPOND: "Back at the desk: {{stay}} nights."
"#;
const ROOMS: &str = r#"
AGENT: Rooms
HANDOFF:
  - TO: Desk
FLOW:
  global_digressions:
    - INTENT: reception
      DO:
        - HANDOFF: Desk
  ask:
    GATHER:
      - nights: required
        type: integer
    THEN: COMPLETE
"#;
const CONCIERGE: &str = "AGENT: Concierge\nFLOW:\n  help:\n    RESPOND: \"Concierge.\"\n    THEN: COMPLETE";

fn hotel() -> Call {
    Call::on(&folder(&[DESK, ROOMS, CONCIERGE]), |_| {})
}

#[test]
fn a_fallback_is_taken_last_and_never_at_the_start() {
    hotel().is_with("Desk").text("a taxi").says(&["Concierge."]).is(Status::Completed);
}

#[test]
fn a_target_gets_plain_variables_and_passed_ones_stay_sensitive() {
    hotel()
        .text("a room")
        .holds(json!({"handoff_from": "Desk", "hotel": "Marina", "request": "a room", "handoff_summary": "Card "}));
    hotel().text("a room on C55102").is_with("Rooms").has("/vars/card", json!("[REDACTED]")).never_shows("55102");
}

#[test]
fn a_child_returns_only_what_is_mapped() {
    let mut call = hotel();
    call.text("a room")
        .text("3")
        .is_with("Desk")
        .says(&["Back at the desk: 3 nights."])
        .holds(json!({"hotel": "Marina", "stay": 3}));
}

#[test]
fn handing_off_to_the_parent_is_a_return() {
    hotel().text("a room").text("reception").is_with("Desk").traces("handoff_return_handler").is(Status::Waiting);
}

#[test]
fn agents_that_hand_off_in_a_circle_are_stopped() {
    let agent = |name, other| {
        format!("AGENT: {name}\nHANDOFF:\n  - TO: {other}\n    WHEN: 1 == 1\n    ON_FAILURE: RESPOND \"Stuck.\"")
    };
    let program = folder(&[&agent("A", "B").replace("AGENT", "SUPERVISOR"), &agent("B", "A")]);
    let mut call = Call::on(&program, |_| {});
    call.is_with("B").says(&["Stuck."]);
    assert_eq!(call.event("handoff_completed")["outcome"], "rejected");
}

#[test]
fn a_chain_of_handoffs_ends_after_ten() {
    let link = |n: u32| {
        format!("AGENT: A{n}\nHANDOFF:\n  - TO: A{}\n    WHEN: 1 == 1\nON_ERROR:\n  routing_error: ESCALATE", n + 1)
    };
    let mut bodies: Vec<_> = (0..12).map(link).collect();
    bodies.push("AGENT: A12".to_owned());
    Call::on(&folder(&bodies.iter().map(String::as_str).collect::<Vec<_>>()), |_| {})
        .is_with("A10")
        .is(Status::Escalated);
}

#[test]
fn an_agent_outside_the_program_ends_the_conversation() {
    let flow = "HANDOFF:\n  - TO: Elsewhere\n    WHEN: town IS SET\n    PASS: [town]\n    RETURN: true\nGATHER:\n  town:\n    type: location";
    Call::chat(flow)
        .text("Leith")
        .has("/handoff", json!({"to": "Elsewhere", "vars": {"town": "Leith"}}))
        .is(Status::HandedOff);
}

const SHOP: &str = r#"
AGENT: Shop
GATHER:
  kilos:
    type: integer
  town:
    type: location
DELEGATE:
  - TO: Postage
    WHEN: kilos IS SET
    INPUT:
      weight: kilos
    RETURNS:
      price: postage
    ON_FAILURE: RESPOND "No price."
"#;

#[test]
fn a_delegate_runs_once_when_its_condition_becomes_true_and_is_not_heard() {
    let postage =
        "AGENT: Postage\nFLOW:\n  a:\n    SET: price = weight * 2\n    RESPOND: \"Quiet.\"\n    THEN: COMPLETE";
    let mut call = Call::on(&folder(&[SHOP, postage]), |_| {});
    call.text("4").says(&["Please tell me the town."]).has("/vars/postage", json!(8));
    call.has("/vars/delegate_result", json!({"response": "Quiet.", "returns": {"price": 8}}));
    call.text("Leith").does_not_trace("delegate_start");
}

#[test]
fn a_delegate_that_would_wait_for_the_user_fails() {
    let postage = "AGENT: Postage\nFLOW:\n  a:\n    RESPOND: \"Fast?\"\n    ON_INPUT:\n      - ELSE:\n        SET: price = 1\n        THEN: COMPLETE";
    Call::on(&folder(&[SHOP, postage]), |_| {})
        .text("4")
        .is_with("Shop")
        .says(&["No price.", "Please tell me the town."]);
}

#[test]
fn a_folder_with_no_clear_first_agent_compiles_and_refuses_to_start() {
    let program = folder(&["AGENT: A", "AGENT: B"]);
    assert_eq!(
        program.entry_agent().unwrap_err().to_string(),
        "it is not clear which agent to start in: name one of A, B"
    );
}
