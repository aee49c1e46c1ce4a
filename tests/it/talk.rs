use crate::sandbox::{Ran, Sandbox};
use crate::{CLOCK, FERRY, METER, VAULT};

#[test]
fn a_piped_conversation_reads_as_a_dialogue() {
    Sandbox::with("a.abl", FERRY).feed("run a.abl", "\u{feff}two\r\n\n{\"fare\": 90}\n/vars\n/press buy\n").prints(
        r#"flow> How many bikes?
 you> two
call> quote {"bikes":2}
tool> {"fare":90}
flow> That is 90 crowns.
      [buy] Buy it
      bikes = 2
      offer = {"fare":90}
 you> (presses buy)
flow> See you on board.
 end> completed
"#,
    );
}

#[test]
fn a_mistyped_line_is_explained_and_asked_for_again() {
    (Sandbox::with("a.abl", FERRY).feed("run a.abl", "/dance\n/press buy\n2\nninety\n/fail rate_limit Too busy\n"))
        .prints_parts(&[r#"tool> (fails) {"type":"rate_limit","message":"Too busy"}"#, " end> escalated: No fare"])
        .remarks(&["no such command", "error", "a tool's result is JSON"]);
}

#[test]
fn a_caller_can_press_keys_stay_silent_and_hang_up() {
    let ran = Sandbox::with("a.abl", FERRY).feed("run a.abl --voice", "\n3#\n/hangup\n");
    ran.prints_parts(&["(silence)", "(keys) 3#", r#"quote {"bikes":3}"#, "(hangs up)", " end> abandoned\n"]);
}

#[test]
fn a_caller_can_be_misheard_and_the_recording_keeps_it() {
    let sandbox = Sandbox::with("a.abl", FERRY);
    let ran = sandbox.feed("run a.abl --voice --record a.ron", "/heard two @ 7\n/heard nine|five @0.3\nno\nyes\n");
    ran.prints_parts(&[" you> nine | five @ 0.3\n", r#"quote {"bikes":5}"#]).remarks(&["from 0 to 1"]);
    let recorded = sandbox.read("a.ron");
    for part in [r#"alternatives: ["five"]"#, "confidence: 0.3", r#"confirming: {"bikes": 9}"#] {
        assert!(recorded.contains(part), "{recorded}");
    }
    sandbox.run("replay a.ron").prints("1 passed, 0 failed\n");
}

#[test]
fn no_transcript_of_a_sensitive_answer_is_shown_or_recorded() {
    let sandbox = Sandbox::with("a.abl", VAULT);
    let ran = sandbox.feed("run a.abl --trace --record a.ron", "/heard K805713 | K 805 713 | K805730 @ 0.9\n");
    let shown = ran.remarks(&["recorded 2 turns"]).output() + &sandbox.read("a.ron");
    assert!(shown.contains("alternatives") && !shown.contains("805") && !shown.contains("713"), "{shown}");
}

#[test]
fn the_clock_locale_and_variables_can_be_set() {
    let sandbox = Sandbox::with("a.abl", CLOCK);
    sandbox.feed("run a.abl --now 2031-02-28T09:00:00Z", "tomorrow").prints_parts(&["2031-03-01"]);
    sandbox.feed("run a.abl --locale en-GB", "3/4/2031").prints_parts(&["2031-04-03"]);
    sandbox.run(r#"run a.abl --vars {"day":"2031-05-05"}"#).prints("flow> Noted: 2031-05-05.\n end> completed\n");
    sandbox.run("run a.abl --vars [1]").exits(2).remarks(&["--vars takes a JSON object"]);
    sandbox.run("run a.abl --json --seed 3").exits(2).remarks(&["cannot be used with"]);
}

#[test]
fn the_trace_says_why() {
    let ran = Sandbox::with("a.abl", FERRY).feed("run a.abl --trace", "two");
    ran.prints_parts(&[" you> two\n", "· dsl_collect", "bikes = 2", "· flow_transition  from: ask; to: price"]);
}

#[test]
fn mocks_answer_by_argument_and_in_order_and_the_last_repeats() {
    let mocks = r#"{"version": 1, "tools": {"quote": [
        {"when": {"bikes": 9}, "tool_error": {"message": "Full"}},
        {"tool_result": {"fare": 10}},
        {"tool_result": {"fare": 20}}
    ]}}"#;
    let asks_again =
        FERRY.replace("RESPOND: \"See you on board.\"\n    THEN: COMPLETE", "CLEAR: [bikes]\n    THEN: ask");
    let sandbox = Sandbox::with("a.abl", asks_again).and("m.json", format!("\u{feff}{mocks}"));
    let ran = sandbox.feed("run a.abl --mocks m.json", "1\nBuy it\n1\nBuy it\n1\nBuy it\n9\n");
    ran.prints_parts(&["is 10 crowns", "is 20 crowns", "is 20 crowns", "escalated"]);
}

#[test]
fn a_broken_mocks_file_names_its_line() {
    let sandbox =
        Sandbox::with("a.abl", FERRY).and("m.json", "{\"version\": 1,\n\"tools\": {\"quote\": [{\"fare\": 1}]}}");
    sandbox.run("run a.abl --mocks m.json").exits(2).remarks(&["m.json", "`fare`", "`tool_result`", "line 2"]);
}

#[test]
fn a_sensitive_answer_is_never_shown() {
    let output = Sandbox::with("a.abl", VAULT).feed("run a.abl --trace", "K80\nK805713\n\"K805713\"\n").output();
    assert!(
        output.contains(" you> (hidden)") && output.ends_with("completed\n") && !output.contains("K80"),
        "{output}"
    );
}

#[test]
fn a_secure_answer_is_never_shown() {
    let input = "4111111111111111#\n0999\n{\"state\": \"paid\"}\n";
    let output = Sandbox::with("a.abl", METER).feed("run a.abl --voice --trace", input).output();
    assert!(output.contains("paid up") && !output.contains("1111") && !output.contains("0999"), "{output}");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sandbox = Sandbox::with("a.abl", FERRY);
    let mut coloured = sandbox.command("run a.abl --trace");
    let input = "\u{1b}];x\u{7}\n2\n{\"fare\": \"\\u001b[2J\\u009b\"}\n";
    let output = Ran::of(coloured.env("CLICOLOR_FORCE", "1"), input).output();
    assert!(output.contains(r"That is \u{1b}[2J\u{9b} crowns"), "{output}");
    assert!(["\u{1b}]", "\u{1b}[2J", "\u{7}", "\u{9b}"].iter().all(|raw| !output.contains(raw)), "{output}");
}
