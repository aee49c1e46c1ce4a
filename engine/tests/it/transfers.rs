//! What follows an escalation, or a handoff to an outside agent, when nobody answers.

use gatherflow_engine::TransferOutcome::{Answered, Busy, Failed, NoAnswer};
use gatherflow_engine::{Input, Request, Status};
use serde_json::json;

use crate::call::{Call, folder, program};

const FLOW: &str = r#"
FLOW:
  ask:
    GATHER:
      - days: required
        type: number
    THEN: ESCALATE with REASON: "A person must book it"
  message:
    RESPOND: "Nobody is free ({{_transfer_status}})."
    THEN: take
  take:
    GATHER:
      - crates: required
        type: number
    THEN: COMPLETE
"#;

fn escalated() -> Call {
    let mut call = Call::voice(&format!("ESCALATE:\n  on_no_answer: message{FLOW}"));
    call.text("4").escalates("A person must book it");
    assert!(call.turn.awaits_transfer);
    call
}

#[test]
fn an_unanswered_escalation_goes_on_at_its_step_with_the_cause_and_the_answers() {
    for outcome in [Busy, NoAnswer, Failed] {
        let mut call = escalated();
        call.send(Input::Transfer(outcome)).mentions(&format!("({})", outcome.name())).asks("crates");
        assert!(call.turn.escalation.is_none() && !call.turn.awaits_transfer);
        call.refuses(Input::Transfer(outcome), "unexpected_input");
        call.text("2").is(Status::Completed).holds(json!({"days": 4, "crates": 2, "_transfer_status": outcome}));
    }
}

#[test]
fn an_answer_or_a_hang_up_makes_the_ending_final() {
    for input in [Input::Transfer(Answered), Input::Hangup] {
        let mut call = escalated();
        call.text("hello?").says(&[]);
        assert!(call.turn.awaits_transfer);
        call.send(input).says(&[]).escalates("A person must book it");
        call.refuses(Input::Transfer(Busy), "unexpected_input");
    }
}

#[test]
fn a_flow_with_no_such_step_takes_no_outcome() {
    let mut call = Call::voice(FLOW);
    call.text("4").is(Status::Escalated).refuses(Input::Transfer(Busy), "unexpected_input");
}

#[test]
fn a_trigger_that_went_unanswered_lets_the_flow_go_on_and_hides_no_other() {
    let triggers = "
ESCALATE:
  on_no_answer: take
  triggers:
    - WHEN: days > 30
      REASON: \"A long hire\"
    - WHEN: crates > 9
      REASON: \"A large order\"";
    let unanswered = || {
        let mut call = Call::voice(&format!("{triggers}{FLOW}"));
        call.text("40").escalates("A long hire").send(Input::Transfer(Busy)).asks("crates");
        call
    };
    unanswered().text("2").is(Status::Completed);
    unanswered().text("12").escalates("A large order");
}

#[test]
fn a_route_that_went_unanswered_is_not_taken_again_on_the_way_to_completion() {
    let route = "HANDOFF:\n  - TO: Depot\n    REMOTE: true\n    WHEN: days > 30\n    ON_NO_ANSWER: message";
    let flow = FLOW.replace(r#"ESCALATE with REASON: "A person must book it""#, "COMPLETE");
    let mut call = Call::voice(&format!("{route}{flow}"));
    call.text("40").is(Status::HandedOff).send(Input::Transfer(NoAnswer)).asks("crates");
    call.text("2").is(Status::Completed);
}

#[test]
fn a_child_that_goes_on_still_returns_to_its_parent() {
    let parent = "AGENT: Front
HANDOFF:
  - TO: Hire
    RETURN: true
FLOW:
  pass:
    ON_RESULT:
      - ELSE:
        HANDOFF: Hire
    THEN: COMPLETE";
    let program = folder(&[parent, &format!("AGENT: Hire\nESCALATE:\n  on_no_answer: take{FLOW}")]);
    let mut call = Call::on(&program, |_| {});
    call.text("4").is(Status::Escalated).send(Input::Transfer(Busy)).is_with("Hire");
    call.text("2").is_with("Front").waits_at("pass");
}

#[test]
fn abandoning_replaces_an_escalation_and_clears_transient_values() {
    let top = "GATHER:\n  days:\n    type: number\n    transient: true\nESCALATE:\n  context_for_human: [days]";
    let mut call = Call::voice(&format!("{top}{FLOW}"));
    call.text("48213").is(Status::Escalated).holds(json!({"days": 48213}));
    let turn = call.session.abandon();
    assert_eq!((turn.status, turn.escalation, turn.vars.get("days")), (Status::Abandoned, None, None));
    assert!(!call.session.save().contains("48213"));
}

#[test]
fn the_graph_has_an_edge_from_the_escalation_and_the_program_lists_its_queues() {
    let routing = "
ESCALATE:
  on_no_answer: message
  routing:
    - when: days > 9
      queue: \"{{days}}\"
    - when: days > 5
      queue: 7
    - queue: hire desk";
    let program = program(&format!("{routing}{FLOW}"));
    assert_eq!(program.diagnostics(), []);
    assert_eq!(program.queues().collect::<Vec<_>>(), [None, Some("7"), Some("hire desk")]);
    let graph = program.graph();
    let edge = graph.edges.iter().find(|edge| edge.kind == "on_no_answer").unwrap();
    assert_eq!([edge.from, edge.to].map(|node| &graph.nodes[node].name), ["ESCALATE", "message"]);
}

#[test]
fn an_outcome_is_read_and_written_as_json() {
    let line = r#"{"transfer":"no_answer"}"#;
    assert_eq!(serde_json::to_string(&Request::parse(line.as_bytes()).unwrap()).unwrap(), line);
    for bad in [r#"{"transfer":"no-answer"}"#, r#"{"transfer":true}"#] {
        assert_eq!(Request::parse(bad.as_bytes()).unwrap_err().code(), "invalid_input");
    }
}
