//! Doubt, and the question that reads a value back.

use gatherflow_engine::{Channel, Input, Status};
use serde_json::{Value, json};

use crate::call::{Call, program};

/// A step that gathers these fields, and escalates at a field's `max_retries`.
pub(crate) fn asking(fields: &str) -> String {
    let fields: String = fields.lines().map(|line| format!("      {line}\n")).collect();
    format!(
        "ON_ERROR:\n  validation_error:\n    THEN: ESCALATE with REASON: \"Limit\"\n\
         FLOW:\n  ask:\n    GATHER:\n{fields}    THEN: COMPLETE"
    )
}

pub(crate) fn british_call(flow: &str, vars: &Value) -> Call {
    Call::on(&program(flow), |start| {
        (start.channel, start.locale) = (Channel::Voice, Some("en-GB".into()));
        start.vars = vars.as_object().unwrap().clone();
    })
}

pub(crate) fn faintly(text: &str) -> Input {
    Input::speech(text, Vec::new(), Some(0.3))
}

pub(crate) fn one_of(transcripts: &[&str]) -> Input {
    let (text, alternatives) = transcripts.split_first().unwrap();
    Input::speech(*text, alternatives.iter().map(|&text| text.to_owned()).collect(), None)
}

fn crates(keys: &str) -> String {
    asking(&format!("- crates: required\n  type: integer\n  prompt: \"How many crates?\"\n  {keys}"))
}

fn postcode_call() -> Call {
    british_call(&asking("- postcode: required\n  max_retries: 2\n  semantics:\n    format: postal_code"), &json!({}))
}

#[test]
fn a_faint_answer_is_stored_only_after_a_yes() {
    let mut call = Call::voice(&crates(""));
    call.send(faintly("sixteen")).says(&["I heard 16. Is that right?"]).asks("crates").holds(json!({}));
    call.has("/confirming", json!({"crates": 16})).has("/listen/dtmf/max_digits", json!(1));
    call.text("that's right").is(Status::Completed).holds(json!({"crates": 16}));
}

#[test]
fn the_floor_of_confidence_can_be_moved() {
    let flow = format!("CONVERSATION:\n  listening:\n    asr:\n      min_confidence: 0.2\n{}", crates(""));
    Call::voice(&flow).send(faintly("sixteen")).holds(json!({"crates": 16}));
}

#[test]
fn never_asks_again_and_always_reads_back_even_keys() {
    Call::voice(&crates("confirmation: never")).send(faintly("six")).mentions("How many crates?").holds(json!({}));
    let mut call = Call::voice(&crates("confirmation: always"));
    call.keys("6#").has("/confirming", json!({"crates": 6})).keys("1").holds(json!({"crates": 6}));
}

#[test]
fn spoken_reads_back_speech_but_neither_keys_nor_typing() {
    let (flow, six) = (crates("confirmation: spoken"), json!({"crates": 6}));
    Call::voice(&flow).text("six").has("/confirming", six.clone()).text("yes").holds(six.clone());
    Call::voice(&flow).keys("6#").holds(six.clone());
    Call::chat(&flow).text("six").holds(six);
}

#[test]
fn a_yes_that_changes_the_value_or_may_be_misheard_is_no_consent() {
    for reply in
        [Input::text("yes, sixty"), Input::text("yes but make it sixty"), faintly("yes"), one_of(&["yes", "no"])]
    {
        let mut call = Call::voice(&crates("confirmation: always"));
        call.text("sixteen").send(reply).asks("crates").holds(json!({}));
    }
}

#[test]
fn another_value_is_a_new_answer() {
    for reply in ["no, sixty", "sixty", "not sixteen, sixty"] {
        Call::voice(&crates("")).send(faintly("sixteen")).text(reply).holds(json!({"crates": 60}));
    }
}

#[test]
fn a_no_counts_once_and_only_when_the_field_is_asked_again() {
    let mut call = postcode_call();
    call.send(one_of(&["m 4 5 b t", "m 4 5 d t"])).has("/confirming/postcode", json!("M4 5BT"));
    call.text("no").has("/confirming/postcode", json!("M4 5DT"));
    call.text("no").mentions("spell").is(Status::Waiting);
    call.text("goodness me").escalates("Limit");
}

#[test]
fn a_refused_value_is_not_proposed_again_on_a_call_but_may_be_typed_again() {
    let mut call = Call::voice(&crates(""));
    call.send(faintly("sixteen")).text("no").text("sixteen").mentions("How many crates?").holds(json!({}));
    call.keys("16#").holds(json!({"crates": 16}));
    let mut chat = Call::chat(&crates("confirmation: always"));
    chat.text("16").text("no").text("16").text("yes").holds(json!({"crates": 16}));
}

#[test]
fn one_part_is_mended_and_read_back() {
    let mut call = postcode_call();
    call.text("m 4 5 b t").text("no the last letter is P").has("/confirming/postcode", json!("M4 5BP"));
    call.text("yes").holds(json!({"postcode": "M4 5BP"}));
}

#[test]
fn a_second_unclear_reply_fails_the_field() {
    let mut call = Call::voice(&crates("max_retries: 1"));
    call.send(faintly("six")).text("the dog is barking").has("/confirming", json!({"crates": 6}));
    call.text("the dog is barking").escalates("Limit").holds(json!({}));
}

#[test]
fn a_caller_who_is_always_misheard_reaches_the_limit() {
    let mut call = Call::voice(&crates("max_retries: 1"));
    for count in 11..17 {
        call.send(faintly(&format!("{count} crates"))).has("/confirming", json!({"crates": count}));
    }
    call.send(faintly("17 crates")).escalates("Limit");
}

#[test]
fn each_doubtful_field_of_one_reply_is_read_back_in_turn() {
    let mut call = Call::voice(&asking("- crates: required\n  type: integer\n- day: required\n  type: date"));
    call.send(faintly("six crates on Friday")).has("/confirming", json!({"crates": 6}));
    call.text("yes").says(&["For the day, I heard Friday the 5th of June. Is that right?"]);
    call.text("no").asks("day").holds(json!({"crates": 6}));
}

#[test]
fn a_yes_may_answer_the_next_question_too() {
    let mut call = Call::voice(&asking("- crates: required\n  type: integer\n- day: required\n  type: date"));
    call.send(faintly("six")).text("yes, on Friday").holds(json!({"crates": 6, "day": "2026-06-05"}));
}

#[test]
fn a_doubtful_correction_leaves_neither_value_stored() {
    let flow = asking("- crates: required\n  type: integer\n- day: required\n  type: date");
    let mut call = Call::voice(&flow.replace("    GATHER:", "    CORRECTIONS: true\n    GATHER:"));
    call.text("six").send(faintly("actually make it eight crates")).holds(json!({}));
    call.text("yes").asks("day").holds(json!({"crates": 8}));
}

#[test]
fn a_sensitive_value_is_never_spoken() {
    let mut call = Call::voice(&crates("sensitive: true"));
    call.send(faintly("7316")).mentions("How many crates?").holds(json!({})).never_shows("7316");
    let mut call = Call::voice(&crates("sensitive: true\n  confirmation: always"));
    call.text("7316").has("/confirming", json!({"crates": "[REDACTED]"})).never_shows("7316");
    call.text("yes").is(Status::Completed).never_shows("7316");
}

#[test]
fn on_input_tests_the_confirmed_answer_and_not_the_yes() {
    let flow = "FLOW:\n  ask:\n    GATHER:\n      - renew: required\n        type: boolean\n    ON_INPUT:\n      \
                - IF: input contains \"yes\"\n        RESPOND: Renewed\n        THEN: COMPLETE\n      \
                - ELSE:\n        RESPOND: Left\n        THEN: COMPLETE";
    Call::voice(flow).send(faintly("no")).text("yes").mentions("Left").holds(json!({"renew": false}));
}

#[test]
fn a_value_inferred_from_a_faint_message_is_always_confirmed() {
    let flow = "FLOW:\n  open:\n    GATHER:\n      - why: required\n        type: text\n    THEN: ask\n  ask:\n    GATHER:\n      \
                - day: required\n        type: date\n        infer: true\n        infer_confirm: false\n    THEN: COMPLETE";
    Call::voice(flow)
        .send(faintly("a delivery on Friday"))
        .text("yes")
        .has("/confirming", json!({"day": "2026-06-05"}));
}

#[test]
fn a_tool_needs_a_plain_yes() {
    let flow = "TOOLS:\n  pay(amount: number) -> object\n    confirm: always\n\
                FLOW:\n  go:\n    CALL: pay\n      WITH:\n        amount: 90\n    THEN: COMPLETE";
    for reply in [Input::text("yes but only 40"), Input::text("yes, 40"), Input::text("okay hang on"), faintly("yes")] {
        assert_eq!(Call::voice(flow).send(reply).turn.tool, None);
    }
    Call::voice(flow).text("yes, 90 is fine").calls("pay", json!({"amount": 90}));
}

#[test]
fn alternatives_and_confidence_have_limits() {
    let mut call = Call::voice(&crates(""));
    call.refuses(Input::speech("six", vec!["6".into(); 21], None), "limit_exceeded");
    call.refuses(Input::speech("six", vec!["6".repeat(100_001)], None), "limit_exceeded");
    for confidence in [-0.1, 1.5, f64::NAN] {
        call.refuses(Input::speech("six", Vec::new(), Some(confidence)), "invalid_input");
    }
}

#[test]
fn alternatives_and_confidence_go_beside_a_text_in_json() {
    let line = json!({"text": "six", "alternatives": ["sticks"], "confidence": 0.4});
    assert_eq!(json!(gatherflow_engine::Request::from_json(line.clone()).unwrap()), line);
    for line in [json!({"dtmf": "6", "confidence": 1}), json!({"text": "6", "alternatives": [6]})] {
        assert_eq!(gatherflow_engine::Request::from_json(line).unwrap_err().code(), "invalid_input");
    }
}

#[test]
fn one_half_of_a_day_and_time_is_changed_and_the_other_kept() {
    let flow = asking("- slot: required\n  type: datetime\n  confirmation: always\n  min: \"12:00\"\n  max: \"22:00\"");
    for (reply, slot) in [("no, at nine", "2026-06-05T21:00:00"), ("no, Sunday", "2026-06-07T18:00:00")] {
        let mut call = Call::voice(&flow);
        call.text("Friday").says(&["At what time?"]).text("six").text(reply).has("/confirming/slot", json!(slot));
    }
}

#[test]
fn a_no_is_never_taken_for_a_value() {
    for reply in ["no", "no no", "no, that's not it"] {
        assert!(postcode_call().text("n w 3 2 q g").text(reply).turn.confirming.values().all(|it| it != "NO3 2QG"));
        Call::voice(&asking("- street: required")).send(faintly("Elm Row")).text(reply).mentions("tell me the street");
    }
}

#[test]
fn other_free_text_is_read_back_in_its_turn() {
    let mut call = Call::voice(&asking("- street: required"));
    call.send(faintly("Elm Row")).text("Helm Road").has("/confirming", json!({"street": "Helm Road"}));
}

#[test]
fn a_boolean_with_a_rival_transcript_is_read_back_and_can_be_given_again() {
    let mut call = Call::voice(&asking("- renew: required\n  type: boolean"));
    call.send(one_of(&["yes", "no"])).has("/confirming", json!({"renew": true}));
    call.text("no").text("yes").holds(json!({"renew": true}));
}

#[test]
fn a_yes_may_repeat_a_code_that_was_spelled_back() {
    postcode_call().text("n w 3 2 q g").text("yes, NW3 2QG").is(Status::Completed);
}

#[test]
fn a_secret_with_an_ending_is_not_read_back() {
    let mut call = Call::voice(&asking(
        "- word: required\n  sensitive: true\n- note: required\n  type: text\n  confirmation: always",
    ));
    call.text("bluebell")
        .text("bluebell's been refused")
        .has("/confirming", json!({"note": "[REDACTED]'s been refused"}));
}
