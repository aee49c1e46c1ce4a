use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

fn hall(rule: &str) -> String {
    format!(
        r#"
EXECUTION:
  guardrail_builtins: true
TOOLS:
  reserve(seats: integer) -> object
CONSTRAINTS:
  - {rule}
FLOW:
  ask:
    GATHER:
      - seats: required
        type: integer
        prompt: "Seats?"
      - day: required
        type: date
        prompt: "Day?"
    THEN: book
  book:
    CALL: reserve
      AS: booking
    RESPOND: "Booked."
    THEN: COMPLETE
  smaller:
    CLEAR: [seats]
    THEN: ask
"#
    )
}

#[test]
fn a_rule_waits_for_its_variables_and_collect_asks_until_it_holds() {
    let mut call =
        Call::chat(&hall("REQUIRE: seats <= 40\n    ON_FAIL:\n      RESPOND: \"Too many.\"\n      COLLECT: [seats]"));
    call.says(&["Seats?"]).text("90").says(&["Too many.", "Seats?"]).text("80").says(&["Too many.", "Seats?"]);
    let size = call.session.save().len();
    assert_eq!(call.text("70").session.save().len(), size, "asking again must not deepen the stack");
    call.text("30").says(&["Day?"]);
}

#[test]
fn a_rule_that_only_halts_keeps_the_question_open() {
    Call::chat(&hall("RESTRICT seats > 40")).text("90").says(&["Sorry, I cannot do that."]).asks("day");
}

#[test]
fn warn_only_traces() {
    Call::chat(&hall("WARN: seats <= 40")).text("90").says(&["Day?"]).traces("constraint_warning");
}

#[test]
fn a_guard_on_a_call_reads_its_arguments_and_the_call_is_not_made() {
    let flow = hall("REQUIRE: tool_args.seats <= 40 BEFORE calling reserve\n    ON_FAIL: \"Not that many.\"");
    Call::chat(&flow).text("90").text("Friday").says(&["Not that many."]).waits_at("book");
    Call::chat(&flow).text("9").text("Friday").calls("reserve", json!({"seats": 9}));
}

#[test]
fn a_guard_on_results_breaks_if_it_cannot_be_evaluated() {
    let flow = hall("REQUIRE: 1 / booking.free > 0 BEFORE returning results\n    ON_FAIL: ESCALATE \"Bad booking\"");
    Call::chat(&flow).text("9").text("Friday").result(json!({"free": 0})).escalates("Bad booking");
}

#[test]
fn a_rules_fourth_jump_escalates() {
    let mut call = Call::chat(&hall("LIMIT: seats <= 40\n    ON_FAIL: GOTO smaller"));
    call.text("90").asks("seats").text("90").text("90").asks("seats").text("90").is(Status::Escalated);
}
