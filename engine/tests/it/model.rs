use gatherflow_engine::Status;
use serde_json::{Value, json};

use crate::call::{Call, NOW, program};

fn with_model(body: &str) -> Call {
    Call::on(&program(body), |start| start.model = true)
}

/// One step that gathers these fields.
fn gathering(fields: &str) -> String {
    format!("FLOW:\n  ask:\n    GATHER:\n{fields}    THEN: COMPLETE\n")
}

fn proposal(field: &str, words: &str, value: Value) -> Value {
    json!({field: {"words": words, "value": value}})
}

const BOAT: &str =
    "      - boat: required\n        options: [kayak, canoe]\n        prompt: \"Which boat?\"\n        strategy: llm\n";
const HOURS: &str = "      - hours: required\n        type: integer\n        strategy: hybrid\n";
const PIN: &str = "      - pin: required\n        validate: \"^\\d{4}$\"\n        sensitive: true\n";
const RIVER: &str = "      - river: required\n        validate: \"a river in Wales\"\n        validation_process: LLM\n        max_retries: 2\n";

#[test]
fn a_conversation_that_has_not_opted_in_asks_no_model() {
    let mut call = Call::chat(&gathering(&[BOAT, RIVER].concat()));
    call.text("a kayak").asks("river").text("Nile").is(Status::Completed);
    assert!(!call.session.save().contains("model"));
}

#[test]
fn an_llm_field_takes_the_models_value_over_the_recognisers() {
    let field = json!({"name": "boat", "type": "string", "question": "Which boat?", "options": ["kayak", "canoe"]});
    let reply = "Like a kayak but open";
    with_model(&gathering(BOAT))
        .text(reply)
        .calls(
            "model:read",
            json!({"messages": [reply], "fields": [field], "asked": "boat", "now": NOW, "locale": "en-US"}),
        )
        .says(&[])
        .result(proposal("boat", "like a kayak but open", json!("Canoe")))
        .holds(json!({"boat": "canoe"}));
}

#[test]
fn a_proposal_must_quote_the_user_and_pass_the_checks() {
    for (words, value) in [("kayak", "yacht"), ("an open boat", "canoe"), ("yak", "canoe"), (" ", "canoe")] {
        let mut call = with_model(&gathering(BOAT));
        call.text("a kayak").result(proposal("boat", words, json!(value)));
        call.traces("model_proposal_refused").holds(json!({"boat": "kayak"}));
    }
}

#[test]
fn the_recognisers_answer_for_a_model_that_fails_or_talks_nonsense() {
    with_model(&gathering(BOAT)).text("a kayak").tool_fails("tool_timeout", "").holds(json!({"boat": "kayak"}));
    for nonsense in [json!(null), json!([1]), json!({"boat": 7}), proposal("other", "kayak", json!("x"))] {
        with_model(&gathering(BOAT)).text("a kayak").result(nonsense).holds(json!({"boat": "kayak"}));
    }
    with_model(&gathering(BOAT)).text("hmm").result(json!({"boat": null})).asks("boat").holds(json!({}));
}

#[test]
fn a_hybrid_field_asks_only_when_the_recognisers_find_nothing() {
    with_model(&gathering(HOURS)).text("three").is(Status::Completed);
    let mut call = with_model(&gathering(HOURS));
    call.text("all morning").is(Status::Tool).result(proposal("hours", "all morning", json!(4)));
    call.holds(json!({"hours": 4}));
}

#[test]
fn words_that_filled_one_field_fill_no_other() {
    let mut call = with_model(&gathering(&["      - people: required\n        type: integer\n", HOURS].concat()));
    call.text("3").result(proposal("hours", "3", json!(3))).asks("hours").holds(json!({"people": 3}));
}

#[test]
fn keys_and_forms_need_no_reading() {
    with_model(&gathering(BOAT)).keys("2").holds(json!({"boat": "canoe"}));
    with_model(&gathering(&[BOAT, HOURS].concat())).text("Which boat?: kayak, hours: 2").is(Status::Completed);
}

#[test]
fn a_range_may_have_an_open_end() {
    let mut call = with_model(&gathering(&[HOURS, "        range: true\n"].concat()));
    call.text("a morning tops").result(proposal("hours", "a morning tops", json!({"low": null, "high": 4})));
    call.holds(json!({"hours": {"high": 4}}));
}

#[test]
fn a_value_that_the_model_faults_counts_as_a_failure() {
    let mut call = with_model(&gathering(RIVER));
    call.text("Nile").calls("model:judge", json!({"field": "river", "rule": "a river in Wales", "value": "Nile"}));
    call.result(json!({"valid": false})).asks("river").holds(json!({}));
    call.text("Po").result(json!({"valid": false})).traces("validation_max_retries");
    call.text("Usk").result(json!({"valid": true})).holds(json!({"river": "Usk"}));
}

#[test]
fn a_value_reaches_its_lookup_only_after_a_clear_judgement() {
    let mut call = with_model(&gathering(&[RIVER, "        semantics:\n          lookup: rivers\n"].concat()));
    call.text("Usk").tool_fails("network_error", "").asks("river").holds(json!({}));
    call.text("Usk").result(json!({"valid": true})).calls("lookup:rivers", json!({"value": "Usk"}));
    call.result(json!({"found": true})).holds(json!({"river": "Usk"}));
}

#[test]
fn nothing_is_sent_while_a_sensitive_field_is_open() {
    let mut call = with_model(&gathering(&[BOAT, RIVER, PIN].concat()));
    call.text("a kayak").traces("model_withheld").asks("river").text("Usk").traces("model_withheld").asks("pin");
    let mut call = with_model(&gathering(&[PIN, BOAT].concat()));
    call.text("4821").asks("boat").text("a kayak").is(Status::Tool);
}

#[test]
fn a_sensitive_value_is_not_judged() {
    let mut call = with_model(&gathering(&[RIVER, "        sensitive: true\n"].concat()));
    call.text("Usk").is(Status::Completed).never_shows("Usk");
}

/// A step that gathers `first`, then one that infers `hours`.
fn inferring(first: &str, more: &str) -> String {
    let second = "  plan:\n    GATHER:\n      - hours: required\n        type: integer\n        infer: true\n";
    format!("FLOW:\n  ask:\n    GATHER:\n{first}    THEN: plan\n{second}{more}    THEN: COMPLETE\n")
}

const PLAIN_BOAT: &str = "      - boat: required\n        options: [kayak, canoe]\n";

#[test]
fn the_model_infers_from_unspent_words_and_the_user_confirms() {
    let mut call = with_model(&inferring(PLAIN_BOAT, ""));
    call.text("kayak, all morning").has("/tool/name", json!("model:infer"));
    call.has("/tool/args/messages", json!([", all morning"])).result(proposal("hours", "all morning", json!(4)));
    call.mentions("4 for the hours")
        .holds(json!({"boat": "kayak"}))
        .text("yes")
        .holds(json!({"boat": "kayak", "hours": 4}));
}

#[test]
fn the_model_does_not_infer_what_is_found_without_it_or_needs_more_confidence() {
    with_model(&inferring(PLAIN_BOAT, "")).text("kayak for 3 hours").mentions("3 for the hours");
    with_model(&inferring(PLAIN_BOAT, "        infer_confidence: 0.9\n")).text("kayak, all morning").asks("hours");
    with_model(&inferring(PLAIN_BOAT, "")).text("kayak, all morning").tool_fails("http_error", "").asks("hours");
}

#[test]
fn a_message_that_came_while_a_sensitive_field_was_open_is_not_inferred_from() {
    let mut call = with_model(&inferring(&[PLAIN_BOAT, PIN].concat(), ""));
    call.text("kayak, and it starts with x48").asks("pin").text("4821").asks("hours");
}
