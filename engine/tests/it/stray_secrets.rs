//! Secrets that are said outside their own prompt.

use gatherflow_engine::{Input, Status};
use serde_json::json;

use crate::call::Call;

const CARD: &str = "5500 0000 0000 0004";

/// Asks for `before`, then for a `note` that it files with a tool, then for `after`.
fn desk(before: &str, note: &str, after: &str) -> String {
    let field = |name: &str, keys: &str| {
        let keys: String = keys.split("; ").map(|key| format!("        {key}\n")).collect();
        format!("    GATHER:\n      - {name}: required\n        prompt: \"And the {name}?\"\n{keys}")
    };
    let step = |name: &str, keys: &str| {
        keys.split_once(": ").map_or(format!("  {name}:\n"), |(own, keys)| format!("  {name}:\n{}", field(own, keys)))
    };
    format!(
        "TOOLS:\n  file(note: string) -> object\nFLOW:\n{}    THEN: ask\n  ask:\n{}    \
         RESPOND: \"Noted: {{{{note}}}}\"\n    THEN: file\n  file:\n    CALL: file\n      WITH:\n        note: note\n    THEN: last\n{}    THEN: COMPLETE",
        step("first", before),
        field("note", note),
        step("last", after)
    )
}

const PIN: &str = "pin: sensitive: true; validate: \"^\\d{4}$\"";
const TEXT: &str = "type: text";

#[test]
fn a_card_number_among_other_words_is_struck_out() {
    let spoken = "five five zero zero, zero zero zero zero, zero zero zero zero, zero zero zero four";
    for card in [CARD, "5500-0000-0000-0004", "5500000000000004", "5500 0000 0000 0004 11 29 317", spoken] {
        let mut call = Call::chat(&desk("", TEXT, ""));
        call.text(&format!("my card {card} was refused"))
            .says(&["Noted: my card [REDACTED] was refused"])
            .calls("file", json!({"note": "my card [REDACTED] was refused"}));
        assert!(!call.session.save().contains(card) && call.turn.took_sensitive);
        assert_eq!(call.turn.shown_input.as_deref(), Some("my card [REDACTED] was refused"));
        assert!(!call.turn.kept_input.unwrap().words().unwrap().contains(card));
    }
}

#[test]
fn a_card_number_that_is_the_answer_is_hidden_and_still_reaches_the_tool() {
    for keys in ["type: string", "type: integer", "validate: \"^\\d{16}$\""] {
        Call::voice(&desk("", keys, ""))
            .keys("5500000000000004#")
            .never_shows("5500000000000004")
            .calls("file", json!({"note": "5500000000000004"}));
    }
}

#[test]
fn other_long_numbers_are_left_alone() {
    for text in ["order 5500 0000 0000 0005 is late", "call +49 1512 3456 7893", "sizes 20 30 40 50 60 70 80 90 35"] {
        let mut call = Call::chat(&desk("", TEXT, ""));
        call.text(text).says(&[&format!("Noted: {text}")]);
        assert!(!call.turn.took_sensitive && call.turn.kept_input.is_none());
    }
}

#[test]
fn a_repeat_is_masked_however_it_is_written() {
    let flow = desk("word: sensitive: true; type: password", TEXT, "");
    for (secret, repeat) in [("6142", "6 1 4 2"), ("6142", "sixty one forty two"), ("Otter-9 Bay", "otter9 bay")] {
        Call::chat(&flow)
            .text(secret)
            .text(&format!("it refused {repeat} today"))
            .says(&["Noted: it refused [REDACTED] today"])
            .calls("file", json!({"note": format!("it refused {repeat} today")}));
    }
}

#[test]
fn what_a_later_sensitive_field_would_accept_is_masked() {
    for (field, said) in [
        (PIN, "7305"),
        ("ssn: sensitive: true", "219-09-9999"),
        ("passport: sensitive: true; validate: \"^[A-Z]{2}\\d{6}$\"", "XK204817"),
        ("contact: sensitive: true; type: email", "ida@fjord.example"),
        ("born: sensitive: true; type: date", "March 3, 1971"),
    ] {
        let mut call = Call::chat(&desk("", TEXT, field));
        call.text(&format!("you will want {said} later")).says(&["Noted: you will want [REDACTED] later"]);
        call.never_shows(said).send(Input::Hangup).never_shows(said);
    }
}

#[test]
fn a_corrected_secret_is_masked_too() {
    Call::chat(&desk(PIN, TEXT, "")).text("6142").text("not 6142, 6124").never_shows("6142").never_shows("6124");
}

#[test]
fn an_ordinary_answer_that_looks_like_a_secret_is_stored_and_shown() {
    for (keys, answer) in [("type: integer", "2019"), ("type: string", "1600"), (TEXT, "it kept 2000 dollars")] {
        Call::chat(&desk(PIN, keys, "")).text("6142").text(answer).says(&[&format!("Noted: {answer}")]);
    }
    let flow = desk("", TEXT, "born: sensitive: true; type: date");
    Call::chat(&flow).text("it broke yesterday").says(&["Noted: it broke yesterday"]);
}

#[test]
fn a_mask_does_not_tell_which_guess_at_a_secret_on_file_is_right() {
    let flow = format!("MEMORY:\n  session:\n    - code:\n        SENSITIVE: true\n{}", desk("", TEXT, ""));
    Call::knowing(&flow, json!({"code": "6142"}))
        .text("is it 6141 or 6142")
        .says(&["Noted: is it [REDACTED] or [REDACTED]"]);
}

#[test]
fn a_card_number_in_an_alternative_marks_the_transcript_that_misheard_it() {
    let mut call = Call::voice(&desk("", TEXT, ""));
    call.send(Input::speech("use 5500 0000 0000 0005 please", vec![format!("use {CARD} please")], None));
    assert!(!call.never_shows("5500").session.save().contains(CARD));
    assert!(matches!(call.turn.kept_input, Some(Input::Text(kept)) if !kept.contains("5500")));
}

#[test]
fn earlier_messages_keep_no_secret() {
    let flow = "FLOW:\n  a:\n    RESPOND: \"Yes?\"\n    ON_INPUT:\n      - ELSE:\n        THEN: b\n  b:\n    \
                RESPOND: \"{{recent_input}}\"\n    GATHER: town\n    THEN: COMPLETE";
    let mut call = Call::chat(flow);
    assert!(!call.text(&format!("charge {CARD}")).never_shows("5500").session.save().contains("5500"));
}

#[test]
fn digits_that_come_just_after_a_secure_entry_timed_out_are_hidden() {
    let flow = "FLOW:\n  pay:\n    SECURE_INPUT:\n      MODE: [dtmf]\n      MAX_ATTEMPTS: 1\n      FIELDS:\n        \
                - card:\n            PROMPT: \"Card?\"\n            COLLECT: { digits: 16 }\n      \
                CALL pay WITH: { card: \"{{secure.card}}\" }\n      ON_TIMEOUT: ask\n    THEN: COMPLETE\n  ask:\n    \
                GATHER: reason\n    RESPOND: \"Got {{reason}}.\"\n    THEN: COMPLETE";
    Call::voice(flow).silence().asks("reason").keys("55000#").is(Status::Completed).never_shows("55000");
}

#[test]
fn a_tool_that_repeats_a_secret_in_other_groups_does_not_show_it() {
    let mut call = Call::chat(&desk("", "sensitive: true", ""));
    call.text("GB29NWBK6016").result(json!({"account": "on gb29 nwbk 6016", "state": "open"}));
    call.never_shows("6016").has("/vars/state", json!("open"));
}
