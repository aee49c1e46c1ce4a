//! Users keep fixtures and mocks, so every release reads those of format version 1. No file in `format-1/` may change.

use std::path::{Path, PathBuf};

use gatherflow_conformance::{Fixture, Mocks, OnMismatch, Verdict, load, replay};
use gatherflow_engine::{Input, Request, Start};
use serde_json::{Value as Json, json};

const FIXTURE: &str = include_str!("format-1/sauna.ron");
const EXPECTATIONS: &str = "say say_has say_lacks status agent step asking vars unset tool escalation failure handoff \
    remember rich speak listen form trace_has trace_lacks never_shows refused";

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/format-1").join(name)
}

#[test]
fn the_fixture_gives_every_input_as_it_did() {
    let lines = include_str!("format-1/inputs.jsonl").lines();
    let inputs: Vec<_> = lines.map(|line| Request::parse(line.as_bytes()).unwrap()).collect();
    assert_eq!(FIXTURE.parse::<Fixture>().unwrap().requests().collect::<Vec<_>>(), inputs);
}

#[test]
fn no_expectation_of_the_fixture_is_dropped() {
    let fixture: Fixture = FIXTURE.parse().unwrap();
    let printed = fixture.to_string();
    for key in EXPECTATIONS.split(' ') {
        let count = |text: &str| text.split([' ', '(']).filter(|word| word.strip_suffix(':') == Some(key)).count();
        let (written, read) = (count(FIXTURE), count(&printed));
        assert!(written > 0 && read == written, "{key} is written {written} times, and read {read}");
    }
    assert_eq!(printed.parse(), Ok(fixture));
}

#[test]
fn the_fixture_replays() {
    let outcomes = replay(&[frozen("sauna.ron")], OnMismatch::Fail).unwrap();
    assert!(matches!(outcomes[0].verdict, Verdict::Passed), "{:?}", outcomes[0].verdict);
}

#[test]
fn the_mocks_answer_as_they_did() {
    let sauna = load(&frozen("sauna.agent.abl"), None).unwrap().compile().unwrap();
    let mut mocks = Mocks::read(&frozen("sauna.mocks.json")).unwrap();
    let answers = ["9", "1", "2", "2", "2"].map(|guests| {
        let (mut session, _) = sauna.start(Start::default()).unwrap();
        let call = session.send(Input::text(guests)).unwrap().tool.unwrap();
        let answer = mocks.answer(&call).unwrap();
        (json!(Request::Input(answer.clone(), None)), session.send(answer).unwrap().status.name())
    });
    let priced = (json!({"tool_result": {"price": 80, "extras": ["towel", 2.5, true]}}), "waiting");
    let expected = [
        (json!({"tool_error": {"type": "tool_error", "subtype": "sold_out", "message": "Full"}}), "escalated"),
        (json!({"tool_result": Json::Null}), "waiting"),
        (json!({"tool_error": {}}), "escalated"),
        priced.clone(),
        priced,
    ];
    assert_eq!(answers, expected);
}
