use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

fn florist(window: u32, settings: &str) -> String {
    format!(
        r#"
EXECUTION:
  conversation_history_window: {window}
FLOW:
  chat:
    ON_INPUT:
      - IF: input contains "order"
        THEN: ask
      - ELSE:
        THEN: chat
  ask:
    GATHER:
      - flower: required
        options: [iris, peony]
        prompt: "Which flower?"
        infer: true
        {settings}
      - day: required
        type: date
        prompt: "Which day?"
        infer: true
        {settings}
    THEN: COMPLETE
"#
    )
}

const AT_ONCE: &str = "infer_confirm: false";

#[test]
fn inference_reads_exactly_its_window() {
    Call::chat(&florist(3, AT_ONCE)).text("an iris").text("hello").text("order").holds(json!({"flower": "iris"}));
    Call::chat(&florist(2, AT_ONCE)).text("an iris").text("hello").text("order").holds(json!({}));
    Call::chat(&florist(0, AT_ONCE)).text("order an iris").holds(json!({}));
}

#[test]
fn messages_with_no_words_take_no_place_in_the_window() {
    Call::chat(&florist(2, AT_ONCE)).text("an iris").text("???").text("order").holds(json!({"flower": "iris"}));
}

#[test]
fn the_newest_message_with_a_candidate_decides_even_if_it_is_unusable() {
    Call::chat(&florist(2, AT_ONCE)).text("an iris").text("order a peony").holds(json!({"flower": "peony"}));
    Call::chat(&florist(2, AT_ONCE)).text("an iris").text("order a peony or an iris").holds(json!({}));
}

#[test]
fn a_value_below_the_fields_confidence_is_simply_asked() {
    Call::chat(&florist(2, "infer_confidence: 0.85")).text("order an iris").says(&["Which flower?"]);
}

#[test]
fn one_question_confirms_every_pending_value() {
    let mut call = Call::chat(&florist(2, ""));
    call.text("order an iris for Friday")
        .asks("flower")
        .mentions("iris for the flower and Friday the 5th of June for the day")
        .holds(json!({}));
    assert!(call.turn.form.is_none());
    call.press("inference_confirmation.accept")
        .is(Status::Completed)
        .holds(json!({"flower": "iris", "day": "2026-06-05"}));
}

#[test]
fn a_no_drops_them_all_and_its_words_answer_the_first() {
    Call::chat(&florist(2, ""))
        .text("order an iris for Friday")
        .text("no, a peony")
        .says(&["Which day?"])
        .holds(json!({"flower": "peony"}));
    Call::chat(&florist(2, "")).text("order an iris").press("inference_confirmation.decline").says(&["Which flower?"]);
}

#[test]
fn a_different_value_is_never_taken_for_a_yes() {
    Call::chat(&florist(2, "")).text("order an iris").text("peony").holds(json!({"flower": "peony"}));
    Call::chat(&florist(2, "")).text("order an iris").text("yes, a peony").holds(json!({"flower": "peony"}));
    Call::chat(&florist(2, "")).text("order an iris").text("no, iris is wrong").holds(json!({}));
}

#[test]
fn the_second_unclear_answer_is_a_no() {
    let mut call = Call::chat(&florist(2, ""));
    call.text("order an iris").text("perhaps").mentions("iris for the flower").text("perhaps").says(&["Which flower?"]);
}

#[test]
fn words_that_filled_a_field_are_not_inferred_again() {
    let flow = r#"
FLOW:
  out:
    GATHER:
      - leaving: required
        type: date
    THEN: back
  back:
    GATHER:
      - returning: required
        type: date
        infer: true
        infer_confirm: false
    THEN: COMPLETE
"#;
    Call::chat(flow).text("¡Friday!").asks("returning");
}

#[test]
fn a_session_keeps_no_message_that_nothing_can_read() {
    let mut call = Call::chat("FLOW:\n  chat:\n    ON_INPUT:\n      - ELSE:\n        THEN: chat");
    assert!(!call.text("a private remark").session.save().contains("private"));
}

const TRIP: &str = r#"
FLOW:
  open:
    GATHER:
      - need: required
        type: text
      - bags: required
        type: integer
    THEN: ask
  ask:
    GATHER:
      - town: required
        infer: true
    THEN: COMPLETE
"#;

#[test]
fn free_text_in_a_form_is_inferred_from_and_another_name_alone_replaces_the_guess() {
    let mut call = Call::chat(TRIP);
    call.text("need: my town is Leith, bags: 2")
        .mentions("Leith for the town")
        .text("Perth")
        .has("/vars/town", json!("Perth"));
}
