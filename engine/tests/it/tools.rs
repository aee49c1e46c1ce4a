use gatherflow_engine::{Input, Status};
use serde_json::json;

use crate::call::Call;

fn depot(agent_handlers: &str, step_keys: &str) -> String {
    format!(
        r#"
TOOLS:
  stock(part: string = "bolt") -> {{count: number}}
ON_ERROR:
  {agent_handlers}
FLOW:
  look:
    CALL: stock
      AS: found
    {step_keys}
    RESPOND: "Count: {{{{found.count}}}}."
    THEN: COMPLETE
"#
    )
}

const ESCALATES: &str = "tool_error: ESCALATE with REASON: \"Agent handler\"";

#[test]
fn a_failure_branch_outranks_the_agents_handlers_but_not_the_steps() {
    let on_fail = "ON_FAIL:\n      RESPOND: \"Branch: {{error.subtype}}.\"";
    Call::chat(&depot(ESCALATES, on_fail))
        .tool_fails("rate_limit", "")
        .says(&["Branch: rate_limit."])
        .is(Status::Completed);
    let both = format!("{on_fail}\n    ON_ERROR:\n      default: ESCALATE with REASON: \"Step handler\"");
    Call::chat(&depot(ESCALATES, &both)).tool_fails("rate_limit", "").escalates("Step handler");
}

#[test]
fn an_on_fail_with_no_matching_branch_leaves_the_failure_to_handlers() {
    let on_fail = "ON_FAIL:\n      - IF: error.subtype == \"sold_out\"\n        THEN: COMPLETE";
    Call::chat(&depot(ESCALATES, on_fail)).tool_fails("rate_limit", "").escalates("Agent handler");
}

#[test]
fn an_on_result_that_reads_success_is_a_failure_branch() {
    let on_result =
        "ON_RESULT:\n      - IF: found.success == false\n        RESPOND: \"{{found.error}}\"\n        THEN: COMPLETE";
    Call::chat(&depot(ESCALATES, on_result)).tool_fails("x", "No stock system.").says(&["No stock system."]);
}

#[test]
fn continue_with_no_respond_says_the_error_message_and_goes_on() {
    Call::chat(&depot("tool_error: CONTINUE", ""))
        .tool_fails("x", "")
        .says(&["Sorry, something went wrong.", "Count: ."]);
}

#[test]
fn retries_keep_the_id_and_back_off_by_the_first_failures_handler() {
    let handler = "tool_error:\n    SUBTYPE: rate_limit\n    RETRY: 2\n    RETRY_DELAY: 100\n    RETRY_BACKOFF: linear\n    THEN: COMPLETE";
    let mut call = Call::chat(&depot(handler, ""));
    call.tool_fails("rate_limit", "")
        .has("/tool", json!({"id": 1, "name": "stock", "args": {"part": "bolt"}, "delay_ms": 100}));
    call.tool_fails("other", "").has("/tool/delay_ms", json!(200)).tool_fails("other", "").is(Status::Completed);
}

#[test]
fn after_three_reentries_no_handler_matches() {
    let mut call = Call::chat(&depot("tool_error: RETRY_STEP", ""));
    for id in 2..=4 {
        call.tool_fails("x", "").has("/tool/id", json!(id));
    }
    call.tool_fails("x", "").waits_at("look").traces("error_unhandled").text("again").has("/tool/id", json!(5));
}

#[test]
fn only_an_outcome_or_a_hangup_may_follow_a_call() {
    let mut call = Call::chat(&depot(ESCALATES, ""));
    call.refuses(Input::text("hello"), "unexpected_input").refuses(Input::NoInput, "unexpected_input");
    let deep = (0..70).fold(json!(1), |inner, _| json!([inner]));
    call.refuses(Input::ToolResult(deep), "limit_exceeded").result(json!("not an object")).says(&["Count: ."]);
    assert_eq!(call.turn.unset_reads[0].path, "found.count");
}

#[test]
fn a_missing_argument_that_is_a_top_level_field_is_asked_for() {
    let flow = r#"
GATHER:
  crates:
    type: integer
    prompt: "How many crates?"
TOOLS:
  reserve(crates: integer) -> {slot: string}
FLOW:
  book:
    CALL: reserve
    RESPOND: "Slot {{slot}}."
    THEN: COMPLETE
"#;
    Call::chat(flow)
        .asks("crates")
        .text("seven")
        .calls("reserve", json!({"crates": 7}))
        .result(json!({"slot": "B"}))
        .says(&["Slot B."]);
}

#[test]
fn the_third_unclear_answer_declines_a_call() {
    let flow = r#"
TOOLS:
  close_account(id: string) -> object
    confirm: always
ON_ERROR:
  tool_error:
    RESPOND: "{{error.subtype}}"
    RETRY: 3
    THEN: COMPLETE
FLOW:
  close:
    CALL: close_account("A7")
    THEN: COMPLETE
"#;
    let question = ["Shall I go ahead with close account (id: A7)?"];
    Call::chat(flow).says(&question).text("hmm").says(&question).text("hmm").text("hmm").says(&["declined"]);
    Call::voice(flow).keys("1").calls("close_account", json!({"id": "A7"}));
}

#[test]
fn a_tool_that_calls_itself_for_ever_fails_the_conversation() {
    let flow = r#"
TOOLS:
  echo(word: string) -> object
    on_error:
      do:
        - CALL: echo
FLOW:
  a:
    CALL: echo
    THEN: COMPLETE
"#;
    Call::chat(flow).is(Status::Failed);
}
