use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};
use crate::{CLOCK, FERRY};

const START: &str = "{\"start\": {\"now\": \"2026-06-01T10:00:00Z\"}}\n";
const TWO: &str = "{\"text\": \"two\"}\n";

fn answers(input: impl AsRef<[u8]>) -> Vec<serde_json::Value> {
    Sandbox::with("a.abl", FERRY).feed("run a.abl --json", input).json_lines()
}

#[test]
fn each_line_gets_one_turn() {
    let turns = answers([START, TWO].concat());
    assert_eq!((turns.len(), &turns[0]["say"]), (2, &json!(["How many bikes?"])));
    assert_eq!(turns[1]["tool"], json!({"id": 1, "name": "quote", "args": {"bikes": 2}}));
}

#[test]
fn blank_lines_and_an_editors_marks_change_nothing() {
    let saved = format!("\u{feff}\r\n{}  \r\n\n{}", START.replace('\n', "\r\n"), TWO.trim_end());
    assert_eq!(answers(saved), answers([START, TWO].concat()));
}

#[test]
fn an_unusable_line_is_refused_and_changes_nothing() {
    let huge = format!("{{\"text\": \"{}\"}}", "9".repeat(8 << 20));
    let unusable: [(&[u8], _); 5] = [
        (b"two", "invalid_json"),
        (b"{\"text\": \"tw\xf6\"}", "invalid_json"),
        (b"{\"start\": {\"channel\": \"fax\"}}", "invalid_input"),
        (b"{\"tool_result\": 1}", "unexpected_input"),
        (huge.as_bytes(), "limit_exceeded"),
    ];
    for (line, code) in unusable {
        let mut turns = answers([START.as_bytes(), line, b"\n", TWO.as_bytes()].concat());
        assert_eq!(turns.remove(1)["code"], code);
        assert_eq!(turns, answers([START, TWO].concat()));
    }
}

#[test]
fn an_input_before_any_start_is_refused() {
    assert_eq!(answers(TWO)[0]["code"], "unexpected_input");
}

#[test]
fn an_answer_comes_before_the_next_line_is_whole() {
    let sandbox = Sandbox::with("a.abl", FERRY);
    let mut child = sandbox.command("run a.abl --json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(format!("{START}\n{{\"te").as_bytes()).unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(output.next().unwrap().unwrap().contains("How many bikes?"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_start_with_no_time_takes_the_systems_clock_and_zone() {
    let sandbox = Sandbox::with("a.abl", CLOCK);
    let today = |zone| {
        let input = "{\"start\": {}}\n{\"text\": \"today\"}";
        let turns = Ran::of(sandbox.command("run a.abl --json").env("TZ", zone), input).json_lines();
        turns[1]["vars"]["day"].as_str().unwrap().to_owned()
    };
    let (west, east) = (today("WWW+12"), today("EEE-13"));
    assert!("2025" < west.as_str() && west < east, "{west} {east}");
}

#[test]
fn a_flow_with_an_error_does_not_run() {
    let sandbox = Sandbox::with("a.abl", CLOCK.replace("THEN: tell", "THEN: tel"));
    sandbox.feed("run a.abl --json", START).exits(1).remarks(&["DANGLING_STEP_REF"]);
}

#[test]
fn a_folder_with_no_clear_first_agent_needs_one_named() {
    let sandbox = Sandbox::with("a.abl", CLOCK).and("b.abl", FERRY);
    sandbox.feed("run . --json", START).exits(2).remarks(&["Clock", "Ferry"]);
    sandbox.feed("run . --json --agent Tram", START).exits(2).remarks(&["Tram"]);
    assert_eq!(sandbox.feed("run . --json --agent Ferry", START).json_lines()[0]["agent"], "Ferry");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (_, closed) = std::io::pipe().unwrap();
    Ran::of(Sandbox::with("a.abl", CLOCK).command("run a.abl --json").stdout(closed), START).exits(0);
}
