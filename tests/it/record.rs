use crate::sandbox::{Sandbox, assert_has_in_order};
use crate::{FERRY, METER, VAULT};

const STAND_INS: &str = "// Sensitive and secure values were replaced by stand-ins";
const OTHER_PATH: &str = "No stand-in was found";

/// The fixture, once it has been seen to replay.
fn recorded(flow: &str, options: &str, input: &str) -> String {
    let sandbox = Sandbox::with("flows/a.abl", flow).and("out/.keep", "");
    let arguments = format!("run flows/a.abl --now 2026-06-01T10:00:00+02:00 --record out/x.ron {options}");
    sandbox.feed(&arguments, input).prints_parts(&["> "]).remarks(&["recorded", "out/x.ron"]);
    sandbox.run("replay out").prints("1 passed, 0 failed\n");
    sandbox.read("out/x.ron")
}

#[track_caller]
fn assert_hides(fixture: &str, secrets: &[&str], ending: &str) {
    assert!(fixture.starts_with(STAND_INS) && fixture.contains(ending) && !fixture.contains(OTHER_PATH), "{fixture}");
    assert!(secrets.iter().all(|secret| !fixture.contains(secret)), "{fixture}");
}

#[test]
fn a_recording_is_a_fixture_that_a_person_could_have_written() {
    insta::assert_snapshot!(recorded(FERRY, "--seed 4", "two\n{\"fare\": 90.5}\n/press buy\n"));
}

#[test]
fn a_conversation_that_is_cut_short_is_still_recorded() {
    assert_has_in_order(&recorded(FERRY, "--voice", "\n/quit\n"), &["channel: voice", "no_input: true"]);
}

#[test]
fn a_sensitive_answer_a_rejected_one_and_an_echo_get_stand_ins() {
    let fixture = recorded(VAULT, "", "K80571\nit is K805713, thanks\n{\"note\": \"box K805713\", \"id\": 805713}\n");
    assert_hides(&fixture, &["80571"], "It is open.");
}

#[test]
fn a_secret_that_comes_back_as_a_key_or_as_the_kind_of_an_error_gets_a_stand_in() {
    let flow = VAULT.replace("        validate: \"^K[0-9]{6}$\"\n", "").replace("type: string", "type: email");
    assert_hides(&recorded(&flow, "", "jo@tern.org\n{\"jo@tern.org\": 1}\n"), &["tern"], "It is open.");
    assert_hides(&recorded(VAULT, "", "K805713\n/fail K805713\n"), &["805713"], "tool_error");
}

#[test]
fn a_sensitive_start_variable_gets_a_stand_in() {
    assert_hides(&recorded(VAULT, r#"--vars {"code":"K805713"}"#, "{}\n"), &["805713"], "It is open.");
}

#[test]
fn a_card_and_its_expiry_get_stand_ins_that_pass_and_fail_as_they_did() {
    let input =
        "4000056655665557#\n4000056655665556#\n0125\n0931\n{\"state\": \"paid\", \"pan\": \"4000 0566 5566 5556\"}\n";
    assert_hides(&recorded(METER, "--voice", input), &["5566", "0125", "0931"], "You are paid up.");
}

#[test]
fn a_sensitive_phrase_gets_a_stand_in_for_every_word() {
    let flow = VAULT.replace("        validate: \"^K[0-9]{6}$\"\n", "").replace("type: string", "type: password");
    let fixture = recorded(&flow, "", "Grüne Wiese\n{\"note\": \"was Grüne Wiese\"}\n");
    assert_hides(&fixture, &["Grüne", "Wiese"], "It is open.");
}

#[test]
fn a_sensitive_value_inferred_from_an_earlier_reply_gets_a_stand_in_there() {
    let greeting = "entry_point: greet\n\n  greet:\n    REASONING: false\n    GATHER:\n      - need: required\n        \
        type: text\n        prompt: \"What do you need?\"\n    THEN: ask";
    let inferred = "infer: true\n        infer_confirm: true\n        sensitive: true";
    let flow = VAULT.replace("entry_point: ask", greeting).replace("type: string", "type: date");
    let flow = flow.replace("        validate: \"^K[0-9]{6}$\"\n", "").replace("sensitive: true", inferred);
    let fixture = recorded(&flow, "", "my box, I was born on March 17, 1984\nyes\n{}\n");
    assert_hides(&fixture, &["March", "17", "1984"], "It is open.");
}

#[test]
fn a_sensitive_choice_gives_way_to_another_option() {
    let flow = VAULT.replace("type: string", "type: enum").replace("validate: \"^K[0-9]{6}$\"", "options: [owl, hare]");
    assert_hides(&recorded(&flow, "", "the hare\n{}\n"), &["hare"], "It is open.");
}

#[test]
fn a_secret_that_nothing_can_stand_in_for_still_goes_and_the_file_says_so() {
    let fixture = recorded(&VAULT.replace("K[0-9]{6}", "K805713"), "", "K805713\n{}\n");
    assert!(
        fixture.contains(OTHER_PATH) && fixture.contains("from turn 2") && !fixture.contains("805713"),
        "{fixture}"
    );
}

#[test]
fn a_place_that_cannot_take_a_fixture_is_refused_before_the_conversation() {
    let sandbox = Sandbox::with("a.abl", FERRY);
    sandbox.run("run a.abl --record a.abl").exits(2).remarks(&["ends in .ron"]);
    sandbox.run("run a.abl --record gone/a.ron").exits(2).remarks(&["its folder does not exist"]);
}

#[test]
fn every_secret_of_a_long_conversation_gets_a_stand_in() {
    let flow = "AGENT: Gate\nGOAL: \"Count.\"\nFLOW:\n  ask:\n    REASONING: false\n    GATHER:\n      - code: required\n        \
                prompt: \"Code?\"\n        validate: \"^K[0-9]{6}$\"\n        sensitive: true\n    THEN: again\n  \
                again:\n    REASONING: false\n    CLEAR: code\n    RESPOND: \"Noted.\"\n    THEN: ask\n";
    let codes: Vec<_> = (0..60).map(|number| format!("K8{}", 70_001 + number * 13)).collect();
    let fixture = recorded(flow, "", &(codes.join("\n") + "\n"));
    assert_hides(&fixture, &codes.iter().map(String::as_str).collect::<Vec<_>>(), "Noted.");
    assert_eq!(fixture.matches("Noted.").count(), codes.len());
}
