//! What Spanish replies store.
//!
//! Each block of `spanish.txt` opens with a locale and the keys of one field. Each row is a reply, or several parted by
//! `||`, and then what comes of it: a value that is stored, `?` and one that is read back, `!` and a request to the
//! line, or `-` for none of these.

use gatherflow_engine::{Input, Program, Start};
use serde_json::Value;

use crate::call::program;

const TUESDAY: &str = "2026-03-10T09:00:00Z";

fn outcome(program: &Program, locale: &str, replies: &str) -> String {
    let mut start = Start::default();
    (start.now, start.locale) = (Some(TUESDAY.parse().unwrap()), Some(locale.to_owned()));
    let (mut session, _) = program.start(start).unwrap();
    let turns = replies.split(" || ").map_while(|reply| session.send(Input::text(reply)).ok());
    let turn = serde_json::to_value(turns.fold(None, |_, turn| Some(turn))).unwrap();
    let at = |pointer| turn.pointer(pointer).unwrap_or(&Value::Null);
    let mut events = at("/trace").as_array().into_iter().flatten();
    let request = events.find(|event| event["event"] == "repair").and_then(|event| event["kind"].as_str());
    match (at("/vars/answer"), at("/confirming/answer")) {
        (Value::Null, Value::Null) => request.map_or("-".to_owned(), |kind| format!("! {kind}")),
        (Value::Null, doubtful) => format!("? {doubtful}"),
        (stored, _) => stored.to_string(),
    }
}

#[test]
fn each_reply_is_stored_read_back_or_refused_as_its_row_says() {
    let mut misread = Vec::new();
    for block in include_str!("spanish.txt").replace('\r', "").split("\n\n") {
        let (heading, rows) = block.split_once('\n').unwrap();
        let (locale, keys) = heading.trim_start_matches("# ").split_once(" | ").unwrap();
        let keys = keys.replace(" | ", "\n        ");
        let flow = program(&format!(
            "FLOW:\n  ask:\n    GATHER:\n      - answer: required\n        {keys}\n    THEN: COMPLETE"
        ));
        for (replies, expected) in rows.lines().map(|row| row.split_once(" => ").unwrap()) {
            let found = outcome(&flow, locale, replies);
            misread.extend((found != expected).then(|| format!("{replies}: {found}, not {expected}")));
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
}
