use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

const WORKSHOP: &str = r#"
FLOW:
  enrol:
    PRESENT: "Enrolment."
    GATHER:
      - craft: required
        type: enum
        options: [weaving, glass]
        prompt: "Which craft?"
      - loom: required
        type: enum
        options: [table, floor]
        activation: progressive
        depends_on: [craft]
        prompt: "Which bench?"
      - pupils: required
        type: integer
        prompt: "How many pupils?"
      - day: required
        type: date
        prompt: "Which day? Still needed: {{_missing}}."
      - email: optional
        type: email
    CORRECTIONS: true
    THEN: COMPLETE
"#;

#[test]
fn fields_are_asked_one_a_turn_in_declaration_order() {
    let mut call = Call::chat(WORKSHOP);
    call.says(&["Enrolment.", "Which craft?"]).text("glass").says(&["Which bench?"]);
    call.text("floor").asks("pupils").text("3").says(&["Which day? Still needed: day."]);
    call.text("tomorrow")
        .is(Status::Completed)
        .holds(json!({"craft": "glass", "loom": "floor", "pupils": 3, "day": "2026-06-03"}));
}

#[test]
fn one_reply_fills_several_fields_but_not_one_that_it_opens() {
    let mut call = Call::chat(WORKSHOP);
    call.text("weaving, floor, 4 pupils, a@example.org").asks("loom");
    call.holds(json!({"craft": "weaving", "pupils": 4, "email": "a@example.org"}));
}

#[test]
fn a_reply_that_answers_another_field_repeats_the_prompt_with_no_reason() {
    Call::chat(WORKSHOP).text("on Friday").says(&["Which craft?"]).holds(json!({"day": "2026-06-05"}));
}

#[test]
fn a_correction_clears_dependents_unless_the_reply_gives_them_again() {
    let mut call = Call::chat(WORKSHOP);
    call.text("weaving").text("table").text("actually glass");
    call.says(&["I have changed the craft.", "That affects the loom.", "Which bench?"])
        .holds(json!({"craft": "glass"}));
    call.text("table").text("actually weaving, table").says(&["I have changed the craft.", "How many pupils?"]);
    call.does_not_trace("correction_invalidation");
}

#[test]
fn a_rejected_correction_clears_the_field() {
    let mut call = Call::chat(WORKSHOP);
    call.text("weaving").text("table").text("2").text("actually 2.5 pupils").asks("pupils");
    call.holds(json!({"craft": "weaving", "loom": "table"}));
}

#[test]
fn the_trace_says_which_words_gave_which_value_and_why_a_reply_was_refused() {
    let mut call = Call::chat(WORKSHOP);
    call.text("Glass, for three pupils");
    let readings = &call.event("dsl_collect")["readings"];
    assert_eq!((&readings[0]["field"], &readings[0]["words"]), (&json!("craft"), &json!("Glass")));
    assert_eq!((&readings[1]["by"], &readings[1]["words"]), (&json!("cued"), &json!("three")));
    call.text("whatever suits");
    assert!(call.event("dsl_collect")["readings"][0]["refused"].is_string());
}

#[test]
fn a_when_field_is_asked_only_while_its_condition_holds() {
    let flow = r#"
FLOW:
  ask:
    GATHER:
      - pet: required
        type: boolean
      - breed: required
        activation:
          when: "pet == true"
    THEN: COMPLETE
"#;
    Call::chat(flow).text("no").is(Status::Completed);
    Call::chat(flow).text("yes").asks("breed");
}

#[test]
fn complete_when_alone_ends_a_gather_and_false_counts_as_set() {
    let flow = r#"
FLOW:
  ask:
    GATHER:
      - insured: required
        type: boolean
      - policy: required
    COMPLETE_WHEN: insured
    THEN: COMPLETE
"#;
    Call::chat(flow).text("no").is(Status::Completed).holds(json!({"insured": false}));
}

#[test]
fn the_block_prompt_is_the_question_of_a_field_with_none_and_is_not_said_twice() {
    let mut call =
        Call::chat("FLOW:\n  ask:\n    PROMPT: \"Next: {{_missing}}\"\n    GATHER: street, town\n    THEN: COMPLETE");
    call.says(&["Next: street, town"]).text("Mill Lane").says(&["Next: town"]);
}

#[test]
fn only_a_tool_or_a_copy_of_its_result_writes_an_authoritative_field() {
    let flow = r#"
FLOW:
  guess:
    SET: tier = "gold"
    CALL: find_member
      AS: member
    THEN: copy
  copy:
    SET: tier = member.tier
    GATHER:
      - tier: required
        satisfied_by: [authoritative_tool]
    THEN: COMPLETE
"#;
    let mut call = Call::knowing(flow, json!({"tier": "platinum"}));
    call.holds(json!({})).traces("data_mutation");
    call.result(json!({"tier": "basic"})).is(Status::Completed).has("/vars/tier", json!("basic"));
}

#[test]
fn a_converted_number_keeps_its_original() {
    let flow = r#"
FLOW:
  ask:
    GATHER:
      - distance: required
        type: number
        semantics:
          unit: km
          convert_to: meters
    THEN: COMPLETE
"#;
    Call::chat(flow).text("2.5").holds(json!({"distance": 2500, "_original": {"distance": 2.5}}));
}

const STATIONS: &str = r#"
LOOKUP_TABLES:
  stations:
    values: [Eastwick, Marlbury]
    fuzzy_match: true
  cards:
    source: api
FLOW:
  ask:
    GATHER:
      - station: required
        prompt: "Which station?"
        semantics:
          lookup: stations
      - card: required
        prompt: "Which railcard?"
        semantics:
          lookup: cards
    THEN: COMPLETE
"#;

#[test]
fn a_near_miss_is_stored_only_after_a_yes() {
    let mut call = Call::chat(STATIONS);
    call.text("Marlbery").says(&["Did you mean Marlbury?"]).asks("station").holds(json!({}));
    call.text("hmm").says(&["Did you mean Marlbury?"]).text("no").says(&["Which station?"]);
    call.text("Marlbery").text("yes").holds(json!({"station": "Marlbury"}));
}

#[test]
fn an_external_lookup_is_a_request_and_any_other_outcome_is_a_miss() {
    let mut call = Call::knowing(STATIONS, json!({"station": "Eastwick"}));
    call.text("senior").calls("lookup:cards", json!({"value": "senior"}));
    call.result(json!("yes")).asks("card").traces("lookup_validation_failed");
    call.text("senior").result(json!({"found": true})).is(Status::Completed).has("/vars/card", json!("senior"));
}

#[test]
fn a_top_level_rule_fires_with_fields_still_missing() {
    let flow = r#"
GATHER:
  urgent:
    type: boolean
  details:
    type: text
COMPLETE:
  - WHEN: urgent == true
    RESPOND: "Call the emergency line."
"#;
    Call::chat(flow).text("yes").is(Status::Completed).says(&["Call the emergency line."]);
    let mut call = Call::chat(flow);
    call.text("no").asks("details").text("a dripping tap").says(&[]).is(Status::Waiting);
    call.text("hello?").traces("routing_no_match").says(&["Sorry, I cannot help with that here."]);
}

#[test]
fn moving_something_to_a_place_is_no_change_of_mind() {
    let flow = "GATHER:\n  from_shelf:\n    options: [attic, cellar]\n  to_shelf:\n    options: [attic, cellar]";
    Call::chat(flow)
        .text("move the boxes from attic to cellar")
        .holds(json!({"from_shelf": "attic", "to_shelf": "cellar"}));
    Call::chat(flow).text("move the boxes to the cellar").holds(json!({"to_shelf": "cellar"}));
    Call::chat(flow).text("oh, change that to cellar").holds(json!({"from_shelf": "cellar"}));
}

#[test]
fn a_reply_is_read_without_its_terminal_codes() {
    let mut call = Call::chat("GATHER:\n  seats:\n    type: integer\n  email:\n    type: email");
    call.text("\u{1b}[0m").holds(json!({})).text("\u{1b}[1;32m4\u{1b}[0m");
    call.text("\u{1b}[32mbo@example.org\u{1b}[m").holds(json!({"seats": 4, "email": "bo@example.org"}));
}

#[test]
fn each_keyed_item_of_a_list_must_fit_its_pattern() {
    let mut call = Call::voice("GATHER:\n  lockers:\n    list: true\n    extraction_pattern: \"\\d{3}\"");
    call.keys("12*345").holds(json!({})).keys("120*345*120").holds(json!({"lockers": ["120", "345"]}));
}

#[test]
fn the_limit_on_a_reply_holds_for_keys_and_forms_too() {
    let mut call = Call::chat("GATHER:\n  cause:\n    type: text\n  effect:\n    type: text");
    let half = "7".repeat(5001);
    call.keys(&half.repeat(2)).holds(json!({})).text(&format!("cause: {half}, effect: {half}")).holds(json!({}));
}
