//! What a reply does besides filling a field: what it costs, what it uses up, and what it leaves for later.

use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

const DELI: &str = r#"
GATHER:
  loaves:
    type: integer
    prompt: "How many loaves?"
  tastes:
    preferences: true
    required: false
"#;

#[test]
fn a_stated_preference_is_no_failure_of_the_asked_field() {
    Call::chat(DELI).text("I love rye").says(&["How many loaves?"]);
}

#[test]
fn a_preference_is_listed_once() {
    let mut call = Call::chat(DELI);
    call.text("I love rye").text("I love rye").text("I prefer spelt");
    call.has("/vars/preferences/desire", json!(["rye", "spelt"]));
}

/// Its one attempt is used up by anything that counts as one.
const PAINT_SHOP: &str = r#"
FLOW:
  greet:
    ON_INPUT:
      - ELSE:
        THEN: order
  order:
    MAX_ATTEMPTS: 1
    ON_EXHAUSTED: ESCALATE
    GATHER:
      - colour: required
        options: [ochre, teal]
        prompt: "Which colour?"
        infer: true
      - finish: required
        options: [matt, gloss]
        prompt: "Which finish?"
    THEN: COMPLETE
"#;

fn confirming_ochre() -> Call {
    let mut call = Call::chat(PAINT_SHOP);
    call.text("some ochre").asks("colour").holds(json!({}));
    call
}

#[test]
fn a_good_answer_costs_no_attempt_and_a_bad_one_does() {
    Call::chat(PAINT_SHOP).text("hello").text("teal").asks("finish").text("hmm").is(Status::Escalated);
}

#[test]
fn inference_is_traced_only_when_it_finds_something() {
    Call::chat(PAINT_SHOP).text("hello").does_not_trace("dsl_collect");
    let found = confirming_ochre().event("dsl_collect");
    assert_eq!((&found["mode"], &found["pendingFields"]), (&json!("prior_turn_inference"), &json!(["colour"])));
}

#[test]
fn declining_an_inferred_value_costs_no_attempt() {
    confirming_ochre().text("no").says(&["Which colour?"]);
}

#[test]
fn a_yes_that_repeats_the_value_accepts_it() {
    confirming_ochre().text("yes, ochre").traces("inference_accepted").holds(json!({"colour": "ochre"}));
}

#[test]
fn a_no_that_names_the_value_does_not_store_it() {
    confirming_ochre().text("no, ochre is wrong").says(&["Which colour?"]).holds(json!({}));
}

#[test]
fn the_words_that_follow_a_no_are_traced_as_written() {
    let collected = confirming_ochre().text("no, I would like teal").asks("finish").event("dsl_collect");
    assert_eq!(collected["readings"][0]["words"], "teal");
}

const HARBOURS: &str = r#"
LOOKUP_TABLES:
  harbours:
    values: [Kingsferry, Saltmouth]
    fuzzy_match: true
FLOW:
  ask:
    GATHER:
      - harbour: required
        semantics:
          lookup: harbours
    THEN: COMPLETE
"#;

#[test]
fn an_entry_named_in_answer_to_a_suggestion_is_stored_in_its_place() {
    for answer in ["Saltmouth", "no, Saltmouth", "yes, Saltmouth"] {
        let mut call = Call::chat(HARBOURS);
        call.text("Kingsfery").mentions("Kingsferry").text(answer).holds(json!({"harbour": "Saltmouth"}));
    }
}

const LOCKERS: &str = r#"
FLOW:
  greet:
    ON_INPUT:
      - ELSE:
        THEN: ask
  ask:
    GATHER:
      - code: required
        extraction_pattern: "\d{4}"
        sensitive: true
        infer: true
        infer_confirm: false
    RESPOND: "You said {{turn_input}}, so {{code}}."
    THEN: COMPLETE
"#;

#[test]
fn a_message_that_a_sensitive_value_is_inferred_from_is_hidden_from_then_on() {
    Call::chat(LOCKERS).text("it is 7319").says(&["You said [REDACTED], so [REDACTED]."]);
}

#[test]
fn nothing_is_inferred_from_keys() {
    Call::voice(LOCKERS).keys("7319").asks("code").holds(json!({}));
}

#[test]
fn a_step_that_halts_before_its_gather_takes_no_answer() {
    let flow = r#"
FLOW:
  ask:
    CHECK: is_open == true
    GATHER:
      - loaves: required
        type: integer
    THEN: COMPLETE
"#;
    Call::chat(flow).text("3").traces("flow_check_failed").holds(json!({}));
}
