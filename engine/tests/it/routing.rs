use gatherflow_engine::{Status, compile, inspect};
use serde_json::json;

use crate::call::{Call, document, program};

const INTENTS: &str = r#"NLU:
  intents:
    - NAME: book
      DESCRIPTION: "a new appointment"
      EXAMPLES: ["I'd like to book an appointment", "can I see a doctor this week", "I need an appointment"]
    - NAME: refill
      DESCRIPTION: "more medicine."
      PATTERNS: [refill]
      EXAMPLES: ["I have run out of my pills", "can you renew my prescription", "I need my tablets"]
    - NAME: billing
      PATTERNS: [bill]
"#;
const MENU: &str = r#"FLOW:
  menu:
    RESPOND: "How can I help?"
    ON_INPUT:
      - IF: intent.category == "book"
        RESPOND: "Booking."
        THEN: menu
      - IF: intent.category == "refill"
        SET: request = input
        THEN: COMPLETE
      - IF: intent.category == "billing"
        RESPOND: "Billing."
        THEN: menu
      - ELSE:
        RESPOND: "Pardon?"
        THEN: menu
"#;
const BOTH: &str = "a refill, and my bill";
const CHOICE: &str = "Which do you need: more medicine or billing?";

fn menu() -> String {
    [INTENTS, MENU].concat()
}

#[test]
fn a_clear_request_is_routed_and_the_next_one_starts_afresh() {
    let mut call = Call::chat(&menu());
    call.text("could I book a visit with the doctor").mentions("Booking.");
    assert_eq!(call.event("intent_scores")["intents"], json!(["book"]));
    call.text("who won the football").mentions("Pardon?");
    call.text("I'd like to book an appointment about my bill").mentions("Billing.");
}

#[test]
fn a_pick_routes_the_request_that_was_held() {
    for pick in ["the first one", "1", "medicine please", "a refill", "I'm out of pills"] {
        Call::chat(&menu())
            .text(BOTH)
            .says(&[CHOICE])
            .text(pick)
            .traces("intent_chosen")
            .holds(json!({"request": BOTH}));
    }
    Call::voice(&menu()).text(BOTH).keys("2").mentions("Billing.");
}

#[test]
fn a_choice_outlasts_a_silence_and_a_repeat_and_is_asked_twice_at_most() {
    let mut call = Call::voice(&menu());
    call.text(BOTH).silence().mentions(CHOICE).text("say that again").says(&[CHOICE]);
    call.text("yes").says(&[CHOICE]).text("yes").mentions("Pardon?").text("1").mentions("Pardon?");
}

#[test]
fn a_reply_that_picks_nothing_is_a_new_request() {
    Call::chat(&menu()).text(BOTH).text("neither").mentions("Pardon?");
    Call::chat(&menu()).text(BOTH).text("no, I need to see a doctor").mentions("Booking.");
}

#[test]
fn a_label_and_the_question_can_be_reworded() {
    let messages = "MESSAGES:\n  intent_choice: \"Is it {{values}}?\"\n  intent_label_billing: \"money\"\n";
    Call::chat(&[messages, &menu()].concat())
        .text(BOTH)
        .says(&["Is it more medicine or money?"])
        .text("money")
        .mentions("Billing.");
}

#[test]
fn an_answer_to_a_field_neither_changes_the_intent_nor_starts_a_choice() {
    let desk = "GATHER:\n  reason:\n    type: integer\n    prompt: \"Age?\"\nHANDOFF:\n  - TO: Pharmacy\n    WHEN: intent.category == \"refill\"\n    PASS: [reason]\n";
    let mut call = Call::chat(&[INTENTS, desk].concat());
    call.text("a refill").asks("reason").text("the doctor says 40").is(Status::HandedOff);
}

#[test]
fn a_doubtful_request_goes_to_the_model_and_a_certain_one_does_not() {
    let with_model = || Call::on(&program(&menu()), |start| start.intent_model = true);
    with_model().text("I need an appointment").mentions("Booking.");
    let doubtful = || {
        let mut call = with_model();
        call.text("how much do I owe").has("/tool/name", json!("model:intent")).says(&[]);
        call
    };
    doubtful().result(json!({"intents": ["billing"], "scores": {"billing": 0.8}})).mentions("Billing.");
    doubtful().result(json!({"intents": ["refill", "billing"]})).says(&[CHOICE]).text("2").mentions("Billing.");
    doubtful().result(json!({"intents": []})).mentions("Pardon?");
    doubtful().result(json!({"intents": ["payroll"]})).mentions("Pardon?");
    with_model().text(BOTH).tool_fails("timeout", "slow").says(&[CHOICE]);
}

#[test]
fn a_message_with_a_secret_is_neither_sent_to_the_model_nor_held() {
    let mut call = Call::on(&program(&menu()), |start| start.model = true);
    call.text("a refill and my bill, card 4111 1111 1111 1111").traces("model_withheld").mentions("Pardon?");
    assert!(!call.session.save().contains("4111 1111"));
}

#[test]
fn a_search_is_offered_each_intent_a_request_between_two_and_then_each_pick() {
    let first_phrases = |call: &Call| inspect::cues(&call.session).into_iter().map(|mut cue| cue.phrases.remove(0));
    let phrases: Vec<_> = first_phrases(&Call::chat(&menu())).collect();
    let found = phrases.iter().map(|text| Call::chat(&menu()).text(text).session.save().contains("intent_choice"));
    assert_eq!(found.collect::<Vec<_>>(), [false, false, false, true], "{phrases:?}");
    assert_eq!(first_phrases(Call::chat(&menu()).text(BOTH)).skip(4).collect::<Vec<_>>(), ["1", "2"]);
}

#[test]
fn too_many_examples_are_refused() {
    let examples: Vec<_> = (0..3001).map(|number| format!("text {number}")).collect();
    let intents = format!("NLU:\n  intents:\n    - NAME: book\n      EXAMPLES: [{}]\n", examples.join(", "));
    let error = compile(&document(&[&intents, MENU].concat())).err().unwrap();
    assert!(format!("{error:?}").contains("at most 3000 examples"));
}
