use serde_json::json;

use crate::compile::fragment::{Fragment, PlainScope};
use crate::program::{SecureInput, SecureOccasion};
use crate::value::Value;

const BLOCK: &str = r##"SECURE_INPUT:
  MODE: [dtmf, speech]
  FIELDS:
    - card:
        PROMPT: { en: "Card, please.", es: "La tarjeta." }
        RETRY_PROMPT: { en: "Once more." }
        COLLECT: { digits: 13..19, finishOnKey: "#" }
        VALIDATE: [ luhn, CALL screen WITH: { pan: "{{secure.card}}", shop: 7 } ]
    - expiry:
        PROMPT: "Expiry?"
        VALIDATE:
          - date_mmYY: "not_past"
    - zip:
        PROMPT: "Postal code?"
        VALIDATE: [ { length: 5..5 }, { regex: "^0[0-9]{4}$" } ]
        NOT_SECRET: postal_code
        SAVE_AS: area
  CANCEL: { dtmf_key: "*", keywords: [never mind] }
  CALL renew WITH: { pan: "{{secure.card}}", until: "{{ secure.expiry }}" }
    AS: outcome
    RESULT_FIELDS: [state, ref, note]
    SUCCESS_WHEN: { state: [done, 200] }
  ON_FAIL: sorry
"##;

fn block() -> SecureInput {
    Fragment::clean(BLOCK).secure.unwrap()
}

fn value(json: serde_json::Value) -> Value {
    Value::from_json(&json).unwrap()
}

#[test]
fn an_answer_must_be_digits_that_pass_every_rule() {
    let block = block();
    let accepts =
        |field: usize, digits| block.fields[field].accepts(digits, "2027-06-30T23:00:00-05:00".parse().unwrap());
    assert!(accepts(0, "5555555555554444") && !accepts(0, "5555555555554445") && !accepts(0, "18"));
    assert!(accepts(1, "0627") && !accepts(1, "0527") && !accepts(1, "1330") && !accepts(1, "062027"));
    assert!(
        accepts(2, "02134") && !accepts(2, "12134") && !accepts(2, "0213") && !accepts(2, "0٢١٣٤") && !accepts(2, "")
    );
}

#[test]
fn a_prompt_is_picked_by_language_before_occasion() {
    let card = &block().fields[0];
    let prompt = |occasion, locale| card.prompt(occasion, locale).authored_words();
    assert_eq!(prompt(SecureOccasion::Retry, "en-GB"), "Once more.");
    assert_eq!(prompt(SecureOccasion::Retry, "es-MX"), "La tarjeta.");
    assert_eq!(prompt(SecureOccasion::Silence, "sv"), "Card, please.");
}

#[test]
fn the_key_anywhere_or_a_whole_keyword_cancels() {
    let block = block();
    assert!(block.is_cancel("12*34") && block.is_cancel("Oh, NEVER mind!"));
    assert!(!block.is_cancel("1234") && !block.is_cancel("never minded"));
}

#[test]
fn arguments_carry_the_values_and_stay_sensitive() {
    let block = block();
    let mut scope = PlainScope::default().with("secure", value(json!({"card": "0042", "expiry": "0130"})).redacted());
    let (name, card) = &block.delivery.arguments[0];
    let card = card.value(&mut scope).unwrap();
    assert_eq!((&*block.delivery.tool, &**name, card.to_json_revealed()), ("renew", "pan", json!("0042")));
    assert!(card.is_hidden());
    assert_eq!((&*block.fields[0].checks[0].tool, block.fields[0].checks[0].arguments.len()), ("screen", 2));
    assert_eq!(block.fields[2].save_as.as_deref(), Some("area"));
}

#[test]
fn success_needs_one_of_the_listed_texts() {
    let succeeded = |result| block().succeeded(&value(result));
    assert!(succeeded(json!({"state": "done"})) && succeeded(json!({"state": 200})));
    assert!(!succeeded(json!({"state": "Done"})) && !succeeded(json!({})) && !succeeded(json!("done")));
}

#[test]
fn a_receipt_drops_whatever_could_echo_a_value() {
    let block = block();
    let receipt = |note, collected| {
        let result = value(json!({"state": "done", "ref": "R-7", "note": note, "unlisted": "x"}));
        block.receipt(&result, collected).unwrap().1.to_json()
    };
    let echoes =
        [json!("until 01/30"), json!(130), json!("5555-5555-5555-4444"), json!(6011000990139424123_u64), json!(["x"])];
    for note in echoes {
        assert_eq!(receipt(note.clone(), Some(&["0130"])), json!({"state": "done", "ref": "R-7"}), "{note}");
    }
    assert_eq!(receipt(json!(true), None), json!({"state": "done", "note": true}));
}

#[test]
fn the_call_may_be_written_over_several_lines_or_on_one() {
    let call = r#"CALL renew WITH: { pan: "{{secure.card}}", until: "{{ secure.expiry }}" }
    AS: outcome"#;
    let spellings = [
        "CALL: renew\n    WITH:\n      pan: secure.card\n    AS: outcome",
        "CALL renew WITH: { pan: \"{{secure.card}}\" } AS: outcome",
        "AS: outcome\n  CALL renew WITH: {\n    pan: \"{{secure.card}}\"\n  }",
    ];
    for spelling in spellings {
        let block = Fragment::clean(&BLOCK.replace(call, spelling)).secure.unwrap();
        assert_eq!((&*block.delivery.tool, block.delivery.arguments.len()), ("renew", 1));
        assert_eq!(&*block.receipt.unwrap().variable, "outcome");
    }
}

#[test]
fn each_fault_has_its_own_code() {
    let cases = [
        ("[dtmf, speech]", "[keys]", "SECURE_INPUT_INVALID_MODE keys"),
        ("PROMPT: \"Expiry?\"", "PROMPT: { en: \"\" }", "SECURE_INPUT_MISSING_PROMPT expiry"),
        ("Expiry?", "For {{secure.card}}?", "SECURE_INPUT_PROMPT_SECURE_REFERENCE secure.card"),
        ("sorry\n", "sorry\nRESPOND: \"{{secure.zip}}\"", "SECURE_INPUT_PROMPT_SECURE_REFERENCE secure.zip"),
        ("{{ secure.expiry }}", "20{{secure.expiry}}", "SECURE_EMBEDDED_PLACEHOLDER secure.expiry"),
        ("secure.expiry", "secure.expires", "SECURE_UNKNOWN_FIELD secure.expires"),
        ("shop: 7", "zip: secure.zip", "SECURE_UNKNOWN_FIELD secure.zip"),
        ("ON_FAIL: sorry", "ON_FAIL:", "SECURE_INPUT_EMPTY_OUTCOME_ROUTE ON_FAIL"),
        ("ON_FAIL", "ON_ERROR", "W208 ON_ERROR"),
        ("RETRY_PROMPT", "RETRY", "W210 RETRY"),
        ("    AS: outcome\n", "", "SECURE_INPUT_INVALID_RESULT_CONTRACT RESULT_FIELDS"),
        ("    RESULT_FIELDS: [state, ref, note]\n", "", "SECURE_INPUT_INVALID_RESULT_CONTRACT outcome"),
        ("- zip", "- newPin", "SECURE_INPUT_INVALID_NOT_SECRET NOT_SECRET"),
        ("{ length: 5..5 }", "luhn", "SECURE_INPUT_INVALID_NOT_SECRET NOT_SECRET"),
        ("        SAVE_AS: area\n", "", "SECURE_INPUT_INVALID_NOT_SECRET NOT_SECRET"),
        ("[ luhn,", "[ mod97,", "INVALID_VALUE mod97"),
    ];
    for (written, mistake, problem) in cases {
        assert_eq!(Fragment::problems(&BLOCK.replace(written, mistake)), [problem], "{mistake}");
    }
    let bare = Fragment::problems("SECURE_INPUT:\n  MODE: dtmf");
    assert_eq!(bare, ["SECURE_INPUT_MISSING_DELIVER_TOOL SECURE_INPUT", "SECURE_INPUT_MISSING_PROMPT SECURE_INPUT"]);
}
