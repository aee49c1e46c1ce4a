//! Bounds, records, and answers that come in parts.

use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;
use crate::read_back::{asking, british_call, faintly, one_of};

const TIME: &str = "- time: required\n  prompt: \"When?\"\n  max_retries: 1\n  semantics:\n    format: time";

#[test]
fn a_value_out_of_bounds_is_refused_by_naming_the_bound() {
    let flow = asking("- seats: required\n  type: integer\n  prompt: \"How many?\"\n  min: 2\n  max: free + 1");
    let mut call = Call::knowing(&flow, json!({"free": 7}));
    call.text("nine").says(&["Sorry, the most I can take is 8.", "How many?"]);
    call.text("1").says(&["Sorry, the least I can take is 2.", "How many?"]);
    call.text("8").is(Status::Completed);
}

#[test]
fn bounds_settle_the_half_of_the_day_only_where_one_fits() {
    let flow = asking(&format!("{TIME}\n  min: \"08:00\"\n  max: \"21:00\""));
    Call::chat(&flow).text("half past three").holds(json!({"time": "15:30"}));
    Call::chat(&flow).text("eight").mentions("morning").text("evening").holds(json!({"time": "20:00"}));
}

#[test]
fn an_alternative_within_the_bounds_is_read_back() {
    let mut call = Call::voice(&asking("- seats: required\n  type: integer\n  max: 20"));
    call.send(one_of(&["forty", "fourteen"])).has("/confirming", json!({"seats": 14}));
}

#[test]
fn half_an_answer_is_free_until_it_gets_no_further() {
    Call::chat(&asking(TIME)).text("six").is(Status::Waiting).text("six").escalates("Limit");
}

#[test]
fn a_silence_repeats_the_follow_up_and_keeps_the_half() {
    let mut call = Call::voice(&asking(TIME));
    call.text("six").silence().mentions("morning").text("pm").holds(json!({"time": "18:00"}));
}

#[test]
fn half_an_answer_out_of_turn_waits_for_its_field() {
    let mut call = Call::chat(&asking(&format!("- seats: required\n  type: integer\n{TIME}")));
    call.text("four seats at six o'clock").mentions("For the time").text("in the evening");
    call.holds(json!({"seats": 4, "time": "18:00"}));
}

#[test]
fn two_candidates_are_offered_as_a_choice() {
    let flow = asking("- seats: required\n  type: integer\n  max_retries: 1");
    Call::chat(&flow)
        .text("four or five")
        .says(&["Which is it, 4 or 5?"])
        .text("the second")
        .holds(json!({"seats": 5}));
}

const SURNAME: &str = "- who: required\n  must_match: record\n  max_retries: 2\n  semantics:\n    format: person_name";

#[test]
fn a_match_is_stored_as_the_record_spells_it_and_is_not_read_back() {
    let vars = json!({"record": ["Ivo DeWitt", "Una DeWitt"]});
    british_call(&asking(SURNAME), &vars).send(faintly("una dewitt")).has("/vars/who", json!("Una DeWitt"));
}

#[test]
fn a_mismatch_fails_and_tells_nothing_of_the_record() {
    let mut call = british_call(&asking(SURNAME), &json!({"record": "Una DeWitt"}));
    let turn = &call.text("Ivo Dewar").asks("who").turn;
    assert!(!json!([turn.say, turn.trace, turn.listen]).to_string().contains("DeWitt"));
    call.text("Ivo DeWitt").escalates("Limit");
}

#[test]
fn keys_are_held_to_the_record_and_an_unset_record_matches_nothing() {
    let flow = asking("- pin: required\n  type: integer\n  must_match: record");
    british_call(&flow, &json!({"record": 71}))
        .keys("17#")
        .asks("pin")
        .text("17 or 71")
        .asks("pin")
        .keys("71#")
        .is(Status::Completed);
    british_call(&flow, &json!({})).text("0").asks("pin");
}

#[test]
fn a_message_that_wakes_a_field_is_no_answer_to_it() {
    let flow = "INTENTS:\n  billing: Bills\nNLU:\n  categories:\n    - NAME: billing\n      PATTERNS: [invoice]\nGATHER:\n  account:\n    prompt: \"Which account?\"\n    validate: \"^A\\d+$\"\n    \
                retry_prompt: \"Try again.\"\n    activation:\n      when: intent.category IS SET";
    Call::chat(flow).text("about my invoice").says(&["Which account?"]).text("the blue one").says(&["Try again."]);
}
