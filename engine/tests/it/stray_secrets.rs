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
fn a_date_of_birth_or_a_spoken_email_is_masked_whatever_is_said_around_it() {
    let (born, email) = ("born: sensitive: true; type: date", "mail: sensitive: true; type: email");
    for (field, said, shown) in [
        (born, "03/09/1974 is my birthday", "[REDACTED] is my birthday"),
        (born, "not 9 March 1974, as I said", "not [REDACTED], as I said"),
        (born, "March ninth nineteen seventy four is my birthday", "[REDACTED] is my birthday"),
        (born, "March ninth seventy four is my birthday", "[REDACTED] is my birthday"),
        (born, "a refill, 9 March oh four and soon", "a refill, [REDACTED] and soon"),
        (born, "it is 03091974", "it is [REDACTED]"),
        (born, "I said three nine nineteen seventy four", "I said [REDACTED]"),
        (born, "order 391974 or 55441974", "order 391974 or 55441974"),
        (born, "March 9 40 guests", "March 9 40 guests"),
        (born, "March 9 09:30", "March 9 09:30"),
        (born, "March 9, 45 of us", "March 9, 45 of us"),
        (born, "March 9, 10 or 11", "March 9, 10 or 11"),
        (born, "next Friday is my birthday", "next Friday is my birthday"),
        (email, "write to ana at example dot com please", "write to [REDACTED] please"),
        (email, "I am at home on the dot", "I am at home on the dot"),
    ] {
        Call::chat(&desk("", TEXT, field)).text(said).says(&[&format!("Noted: {shown}")]);
    }
}

#[test]
fn a_code_that_was_asked_for_is_not_taken_for_a_date_of_birth() {
    let flow = desk("", "validate: \"^\\d{8}$\"", "born: sensitive: true; type: date");
    Call::chat(&flow).text("03091974").says(&["Noted: 03091974"]);
    let flow = desk("", "type: string", "born: sensitive: true; type: date");
    Call::chat(&flow).text("INV-20190412").says(&["Noted: INV-20190412"]);
}

#[test]
fn a_long_secret_is_found_again_with_words_between_its_parts() {
    let mut call = Call::chat(&desk("mail: sensitive: true; type: email", TEXT, ""));
    call.text("ana.reyes@example.com");
    call.text("mail me on ana dot reyes at example dot com").says(&["Noted: mail me on [REDACTED]"]);
}

#[test]
fn other_long_numbers_are_left_alone() {
    for text in [
        "order 5500 0000 0000 0005 is late",
        "call 415 555 0123 at 1030 or 415 555 0128",
        "415 555 0123, 94107",
        "DE89 3704 0044 0532 0130 00",
        "4500 or 5000 or 5500 or 6000",
        "call +49 1512 3456 7893",
        "sizes 20 30 40 50 60 70 80 90 35",
    ] {
        let mut call = Call::chat(&desk("", TEXT, ""));
        call.text(text).says(&[&format!("Noted: {text}")]);
        assert!(!call.turn.took_sensitive && call.turn.kept_input.is_none());
    }
}

#[test]
fn a_card_number_with_a_misheard_digit_is_hidden_and_still_reaches_the_tool() {
    for card in [
        "5500 0000 0000 0005",
        "5500 0000, um, 0000 0005",
        "5500 0000 0000 005",
        "5500 0000 0000 0005 11 29",
        "5105 1051 05 won 0 5100",
        "five one oh five one oh five one oh five one oh five one double seven",
    ] {
        let text = format!("my card {card} failed");
        let mut call = Call::chat(&desk("", TEXT, ""));
        call.text(&text).says(&["Noted: my card [REDACTED] failed"]).calls("file", json!({"note": text}));
    }
    for keys in ["type: string", "type: integer"] {
        Call::chat(&desk("", keys, "")).text("5500000000000005").says(&["Noted: 5500000000000005"]);
    }
}

#[test]
fn a_labelled_secret_is_not_the_answer_to_another_question() {
    let mut call = Call::voice(&desk("", "type: integer", PIN));
    call.send(Input::speech("my pin is 6142", vec!["my pen is 61".into()], None)).asks("note").never_shows("61");
    assert_eq!(call.turn.kept_input.unwrap().words(), Some("my pin is 1111"));

    let mut call = Call::chat(&desk("birth_date: sensitive: true; type: date", "type: date", ""));
    call.text("1974-03-09").text("my birth date is 9 March 1974").asks("note").never_shows("1974");
}

#[test]
fn an_answer_that_follows_a_sensitive_fields_name_is_still_taken() {
    let (card, born) = ("card: sensitive: true", "birth_date: sensitive: true; type: date");
    let any_digits = "card: sensitive: true; validate: \"^\\d{3,19}$\"";
    for (keys, field, said, value) in [
        ("type: currency", card, "charge my card 250", json!(250)),
        ("type: currency", card, "charge my card 250 dollars and 50 cents", json!(250.5)),
        ("type: currency", any_digits, "charge my card 250 dollars and 50 cents", json!(250.5)),
        ("type: date", born, "her birth date is 5 June 2016", json!("2016-06-05")),
    ] {
        Call::chat(&desk("", keys, field)).text(said).has("/vars/note", value);
    }
}

#[test]
fn a_pin_is_masked_at_a_string_field_unless_it_is_the_whole_code() {
    for said in ["6142#", "passcode:6142", "Reyes,6142", "G-6142"] {
        Call::chat(&desk("", "type: string", PIN)).text(said).never_shows("6142");
    }
}

#[test]
fn an_answer_that_is_out_of_bounds_may_be_a_secret() {
    let mut call = Call::chat(&desk("", "type: integer; max: 30", PIN));
    call.text("6142").asks("note");
    assert_eq!(call.turn.shown_input.as_deref(), Some("[REDACTED]"));
}

#[test]
fn a_sensitive_date_is_hidden_when_it_is_said_again_in_any_form() {
    let born = "born: sensitive: true; type: date";
    for (keys, given, again) in [
        ("type: date", "1974-03-09", "9 March 1974"),
        ("type: date", "1974-03-09", "the ninth of March nineteen seventy four"),
        (TEXT, "1974-03-09", "three nine seventy four"),
        (TEXT, "2025-03-09", "March 9th 2025"),
    ] {
        Call::chat(&desk(born, keys, "")).text(given).text(again).says(&["Noted: [REDACTED]"]);
    }
    Call::chat(&desk("fell: sensitive: true; type: date", TEXT, ""))
        .text("today")
        .text("ring today")
        .says(&["Noted: ring today"]);
    Call::chat(&desk("", TEXT, born))
        .text("born 03/09/1974 and I come on 5 January 2031")
        .says(&["Noted: born [REDACTED] and I come on 5 January 2031"]);
}

#[test]
fn a_repeat_is_masked_however_it_is_written() {
    let flow = desk("word: sensitive: true; type: password", TEXT, "");
    for (secret, repeat) in [
        ("6142", "6 1 4 2"),
        ("6142", "６１４２"),
        ("６１４２", "６１４２"),
        ("６１４２", "6142"),
        ("6142", "sixty one forty two"),
        ("Otter-9 Bay", "otter9 bay"),
    ] {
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
    for pin in [PIN, "pin: sensitive: true"] {
        Call::chat(&desk(pin, TEXT, "")).text("6142").text("not 6142, 6124").never_shows("6142").never_shows("6124");
        Call::chat(&desk(pin, TEXT, "")).text("6142").text("sorry, I meant 6124 before").never_shows("6124");
    }
}

#[test]
fn an_ordinary_answer_that_looks_like_a_secret_is_stored_and_shown() {
    for (keys, answer) in [
        ("type: integer", "2019"),
        ("type: string", "1600"),
        ("type: string", "ORD-7781"),
        (TEXT, "it kept 2000 dollars"),
    ] {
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

#[test]
fn a_card_number_is_found_in_any_script_and_whatever_stands_among_its_groups() {
    for card in [
        "５５０００００００００００００４",
        "٥٥٠٠ ٠٠٠٠ ٠٠٠٠ ٠٠٠٤",
        "5500_0000_0000_0004",
        "5500 0000, um, and then 0000 0004",
        "five five zero zero then 0000 then 0000 then 0004",
        "3056 930902 5904 1129",
        "6200 0000 0000 0000 000 1129",
    ] {
        Call::chat(&desk("", TEXT, "")).text(&format!("é {card} failed")).says(&["Noted: é [REDACTED] failed"]);
    }
}

#[test]
fn a_cards_code_and_expiry_are_hidden_with_it_and_an_amount_is_not() {
    Call::chat(&desk("", TEXT, ""))
        .text(&format!("+{CARD} cvv 737, exp 11/29, for $250"))
        .says(&["Noted: +[REDACTED] cvv [REDACTED], exp [REDACTED], for $250"]);
}

#[test]
fn a_range_of_dates_is_no_card_number() {
    for last in 10..20 {
        let text = format!("away 2027-04-03 - 2027-04-{last}, or 23/04/2027 to {last}/05/2027");
        Call::chat(&desk("", TEXT, "")).text(&text).says(&[&format!("Noted: {text}")]);
    }
}

#[test]
fn a_secret_is_found_beside_another_number_or_after_its_fields_name() {
    let (ssn, password) = ("ssn: sensitive: true", "password: type: password");
    for (field, said, secret) in [
        (ssn, "it is 219-09-9999 6142", "219"),
        (ssn, "it is 6142 219 09 9999", "219"),
        (ssn, "it is 219/09/9999", "219"),
        (PIN, "I tried pin 7305 2 times", "7305"),
        (password, "password: 0tter&9", "tter"),
    ] {
        Call::chat(&desk("", TEXT, field)).text(said).never_shows(secret);
    }
}

#[test]
fn a_tool_that_repeats_a_stray_secret_is_kept_with_a_stand_in() {
    let mut call = Call::chat(&desk("", TEXT, "ssn: sensitive: true"));
    call.text("fix 219-09-9999 today");
    call.result(json!({"title": "fix 219-09-9999", "found": [219_099_999], "ticket": 2190})).never_shows("9999");
    let kept = json!({"title": "fix 111-11-1111", "found": [111_111_111], "ticket": 2190});
    assert!(call.turn.kept_input == Some(Input::ToolResult(kept)));
}

#[test]
fn digits_that_come_after_the_end_are_kept_as_a_stand_in() {
    let mut call = Call::voice(&desk("", TEXT, ""));
    call.send(Input::Hangup).keys("55000#");
    assert!(call.turn.kept_input == Some(Input::Dtmf("11111#".into())));
}

#[test]
fn a_date_time_amount_or_phone_number_is_not_taken_for_a_code_of_its_length() {
    let flow = desk("", TEXT, "code: sensitive: true; validate: \"^\\d{4,12}$\"");
    for text in [
        "come on 2026-06-09",
        "come on 9 June 2026",
        "June 9, 2026 suits me",
        "come on 6-9-2026",
        "come at 1030 am",
        "it cost 1250.50",
        "it weighs 1500 kg",
        "ring (202) 555 0143",
        "ring +44 20 7946 0958",
    ] {
        Call::chat(&flow).text(text).says(&[&format!("Noted: {text}")]);
    }
    for code in ["20-06-26", "20260609", "12 30", "2026"] {
        Call::chat(&flow).text(&format!("try {code} for me")).says(&["Noted: try [REDACTED] for me"]);
    }
}
