use gatherflow_engine::{Input, Press, Status};
use serde_json::json;

use crate::call::{Call, program};

#[test]
fn every_edge_that_a_turn_takes_is_in_the_graph() {
    let program =
        program("FLOW:\n  a:\n    THEN: b\n  b:\n    CHECK: false\n    ON_FAIL: ESCALATE\n    THEN: COMPLETE");
    let (graph, call) = (program.graph(), Call::on(&program, |_| {}));
    let taken: Vec<_> = call
        .turn
        .edges
        .iter()
        .map(|&edge| (graph.edges[edge].kind, &*graph.nodes[graph.edges[edge].to].name))
        .collect();
    assert_eq!(taken, [("start", "a"), ("then", "b"), ("on_fail", "ESCALATE")]);
}

#[test]
fn edge_ids_survive_an_edit_elsewhere() {
    let ids = |flow| program(flow).graph().edges.into_iter().map(|edge| edge.id).collect::<Vec<_>>();
    let (before, after) = (
        ids("FLOW:\n  a:\n    THEN: COMPLETE"),
        ids("FLOW:\n  entry_point: a\n  z:\n    THEN: a\n  a:\n    THEN: COMPLETE"),
    );
    assert!(before.iter().all(|id| after.contains(id)), "{before:?} {after:?}");
}

#[test]
fn a_step_named_like_an_ending_wins() {
    Call::chat("FLOW:\n  a:\n    THEN: complete\n  complete:\n    RESPOND: \"A step.\"\n    THEN: Complete")
        .says(&["A step."]);
}

#[test]
fn a_loop_may_enter_exactly_max_flow_iterations_steps() {
    let counting = |rounds: u32| {
        let step = format!("  a:\n    SET: n = n + 1\n    CHECK: n >= {rounds}\n    ON_FAIL: a\n    THEN: COMPLETE");
        Call::chat(&format!("EXECUTION:\n  max_flow_iterations: 5\nFLOW:\n{step}"))
    };
    counting(5).is(Status::Completed);
    counting(6).is(Status::Failed).has("/failure/code", json!("flow_iteration_limit"));
}

#[test]
fn a_failed_check_with_no_on_fail_halts_and_the_next_input_enters_the_step_again() {
    let mut call =
        Call::chat("FLOW:\n  a:\n    SET: n = n + 1\n    CHECK: n > 1\n    RESPOND: \"In.\"\n    THEN: COMPLETE");
    call.waits_at("a").says(&[]).traces("flow_check_failed").text("hello").says(&["In."]);
}

#[test]
fn respond_opens_a_gather_unless_it_names_a_field() {
    let flow = |text| format!("FLOW:\n  a:\n    RESPOND: \"{text}\"\n    GATHER: town\n    THEN: COMPLETE");
    Call::chat(&flow("Hello.")).says(&["Hello.", "Please tell me the town."]).text("Leith").says(&[]);
    Call::chat(&flow("In {{town}}.")).says(&["Please tell me the town."]).text("Leith").says(&["In Leith."]);
}

const MENU: &str = r#"
FLOW:
  menu:
    MAX_ATTEMPTS: 2
    ON_EXHAUSTED: ESCALATE with REASON: "Lost in the menu"
    RESPOND: "Sales or help?"
    ON_INPUT:
      - IF: input == "Sales"
        SET: heard = input
        THEN: COMPLETE
      - IF: input == "help"
        SET: heard = input
        RESPOND: "Just say sales."
"#;

#[test]
fn on_input_forgives_case_only_for_its_conditions() {
    Call::chat(MENU).text("Sales").is(Status::Completed);
    Call::chat(MENU).text("Help!").says(&["Just say sales."]).waits_at("menu").holds(json!({"heard": "Help!"}));
}

#[test]
fn only_a_message_that_matches_nothing_is_an_attempt() {
    let mut call = Call::chat(MENU);
    call.text("help").text("help").text("rye").says(&["Sales or help?"]).text("oat").escalates("Lost in the menu");
}

#[test]
fn attempts_start_again_once_another_step_has_waited() {
    let flow = r#"
FLOW:
  ask:
    MAX_ATTEMPTS: 2
    ON_EXHAUSTED: ESCALATE
    CLEAR: [n]
    GATHER:
      - n: required
        type: integer
    THEN: again
  again:
    RESPOND: "Again?"
    ON_INPUT:
      - ELSE:
        THEN: ask
"#;
    Call::chat(flow).text("x").text("1").text("yes").text("x").asks("n").text("x").is(Status::Escalated);
}

#[test]
fn a_reasoning_step_waits_until_exit_when_holds() {
    let text =
        "AGENT: A\nGOAL: g\nFLOW:\n  talk:\n    REASONING: true\n    EXIT_WHEN: input == \"bye\"\n    THEN: COMPLETE\n";
    Call::on(&gatherflow_engine::compile(text).unwrap(), |_| {})
        .text("hi")
        .waits_at("talk")
        .text("bye")
        .is(Status::Completed);
}

#[test]
fn transform_sorts_numbers_before_text_and_missing_keys_last() {
    let flow = "FLOW:\n  a:\n    TRANSFORM: rows AS row INTO sorted\n      SORT_BY: k desc\n    THEN: COMPLETE";
    let mut call = Call::knowing(flow, json!({"rows": [{}, {"k": "b"}, {"k": 1}, {"k": 2}]}));
    call.has("/vars/sorted", json!([{"k": 2}, {"k": 1}, {"k": "b"}, {}]));
}

#[test]
fn a_value_cannot_grow_without_bound_through_a_path() {
    let flow = "FLOW:\n  a:\n    SET: tree.left = tree\n    SET: tree.right = [tree, 1]\n    THEN: a";
    Call::chat(flow).is(Status::Failed).traces("data_mutation");
}

const BUTTONS: &str = r#"
ACTION_HANDLERS:
  help:
    RESPOND: "Pick a size."
FLOW:
  size:
    GATHER:
      - size: required
        options: [small, large]
        prompt: "Size?"
    ACTIONS:
      - id: big
        label: "The big one"
        value: large
      - id: help
        label: "Help"
    THEN: pay
  pay:
    RESPOND: "Pay now?"
    ACTIONS:
      - id: pay
        label: "Pay"
    ON_ACTION:
      - ACTION: pay
        CONDITION: _action.value != "later"
        SET: paid = _action.id
      - ACTION: secret
        CONDITION: false
        THEN: COMPLETE
    THEN: COMPLETE
"#;

#[test]
fn in_a_gather_a_button_with_no_handler_is_text_and_a_handler_resumes() {
    let mut call = Call::chat(BUTTONS);
    call.press("help").says(&["Pick a size.", "Size?"]).has("/rich/0/say", json!(1));
    call.press("big").waits_at("pay").holds(json!({"size": "large"}));
}

#[test]
fn a_button_of_an_earlier_step_or_with_a_false_condition_is_refused() {
    let mut call = Call::chat(BUTTONS);
    call.text("small").refuses(Input::Action(Press::new("big", None)), "unknown_action");
    call.refuses(Input::Action(Press::new("secret", None)), "unknown_action");
    call.text("pay!").is(Status::Completed).has("/vars/paid", json!("pay"));
}

#[test]
fn a_transform_stops_as_soon_as_it_holds_too_much() {
    let flow = "FLOW:\n  a:\n    TRANSFORM: rows AS row INTO wide\n      MAP:\n        text: page\n      LIMIT: 1\n    THEN: COMPLETE";
    let mut call = Call::knowing(flow, json!({"rows": vec![0; 1000], "page": "x".repeat(90_000)}));
    assert!(!call.traces("expression_error").turn.vars.contains_key("wide"));
}

#[test]
fn formats_count_toward_what_a_turn_may_say() {
    let flow = "FLOW:\n  a:\n    RESPOND: \"Again\"\n      FORMATS:\n        MARKDOWN: \"{{page}}\"\n    THEN: a";
    Call::knowing(flow, json!({"page": "x".repeat(99_000)})).has("/failure/code", json!("turn_too_large"));
}
