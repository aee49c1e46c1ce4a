use gatherflow_engine::{Input, Request, Status};
use serde_json::json;

use crate::call::Call;

const TOWN: &str = "FLOW:\n  ask:\n    GATHER: town\n    THEN: COMPLETE";

#[test]
fn every_input_survives_a_trip_through_json() {
    for line in [
        json!({"start": {"now": "2026-06-02T10:00:00-04:00", "channel": "voice", "locale": "en-GB", "seed": 7, "vars": {"a": 1}}}),
        json!({"text": "hi", "now": "2026-06-02T14:00:00Z"}),
        json!({"dtmf": "1#"}),
        json!({"no_input": true}),
        json!({"hangup": true}),
        json!({"action": {"id": "a", "value": "b"}}),
        json!({"secure": "1"}),
        json!({"tool_result": null}),
        json!({"tool_error": {"type": "tool_error", "subtype": "s", "message": "m"}}),
    ] {
        assert_eq!(json!(Request::parse(line.to_string().as_bytes()).unwrap()), line);
    }
}

#[test]
fn a_seed_may_have_a_point_if_it_is_whole_and_exact() {
    let start = |seed: &str| Request::parse(format!(r#"{{"start": {{"seed": {seed}}}}}"#).as_bytes());
    for (written, whole) in [("7.0", "7"), ("-7.0", "-7"), ("7e2", "700")] {
        assert_eq!(start(written).unwrap(), start(whole).unwrap());
    }
    for seed in ["7.5", "18446744073709551617", "1e30"] {
        assert_eq!(start(seed).unwrap_err().to_string(), "`seed` must be an integer");
    }
}

#[test]
fn a_refusal_names_the_cause_and_never_quotes_the_value() {
    for (line, cause) in [
        (r#"{"secure": 4242424242}"#, "`secure` must be a string"),
        (r#"{"text": "4242", "dtmf": "4242"}"#, "exactly one"),
        (r#"{"4242": true}"#, "unknown input"),
        (r#"{"start": {"channel": "4242"}}"#, "`chat` or `voice`"),
        (r#"{"start": {"now": "4242"}}"#, "RFC 3339"),
        (r#"{"start": {"4242": 1}}"#, "takes only"),
        (r#"["4242"]"#, "JSON object"),
        (r#"{"text": "4242"#, "not JSON"),
    ] {
        let message = Request::parse(line.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("4242"), "{line}: {message}");
    }
}

#[test]
fn an_input_out_of_place_changes_nothing() {
    let mut call = Call::chat(TOWN);
    call.refuses(Input::ToolResult(json!(1)), "unexpected_input")
        .refuses(Input::Secure("1".into()), "unexpected_input");
    call.refuses(Input::Dtmf("12a".into()), "invalid_input")
        .refuses(Input::text("a".repeat(100_001)), "limit_exceeded");
}

#[test]
fn a_reply_too_long_to_read_is_asked_again() {
    Call::chat(TOWN).text(&"é".repeat(100_000)).asks("town");
}

#[test]
fn after_the_end_nothing_changes() {
    let mut call = Call::chat(TOWN);
    let saved = call.text("Leith").session.save();
    call.text("Perth").is(Status::Completed).send(Input::Hangup).is(Status::Completed).says(&[]);
    assert_eq!(call.session.save(), saved);
}
