use gatherflow_engine::compile;
use serde_json::json;

use crate::client::{CURSOR, Client, applied};
use crate::{DESK, FERRY, FERRY_YAML, STATION};

fn labels(client: &mut Client, name: &str, marked: &str) -> Vec<String> {
    assert!(marked.contains(CURSOR));
    let position = client.edit(name, marked);
    let items = client.ask_at("completion", name, position, json!({})).unwrap();
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

/// Each case replaces a part of `text`, and gives labels that must be offered. One after a `!` must not be.
fn check(name: &str, text: &str, cases: &[(&str, &str, &str)]) {
    let mut client = Client::empty();
    for (part, typed, expected) in cases {
        let offered = labels(&mut client, name, &text.replacen(part, typed, 1));
        let holds =
            |label: &str| offered.iter().any(|it| it == label.trim_start_matches('!')) != label.starts_with('!');
        assert!(
            expected.split_whitespace().all(holds) && offered.is_empty() == expected.is_empty(),
            "{typed}: {offered:?}"
        );
    }
}

#[test]
fn keys_are_those_that_the_block_still_takes() {
    check(
        "f.abl",
        FERRY,
        &[
            ("FLOW:", "‸\nFLOW:", "ON_ERROR MEMORY !TOOLS !TESTS"),
            ("  ask:", "  en‸\n  ask:", "entry_point global_digressions"),
            ("THEN: price", "TH‸", "THEN RESPOND CALL !GATHER !REASONING !GOTO !PERSONA"),
            ("type: integer", "‸", "type max_retries sensitive !prompt !THEN"),
            ("type: integer", "ty‸: integer", "type"),
            ("type: integer", "semantics: { ‸", "format temporal"),
            ("riders: riders", "‸", "riders"),
            ("THEN: price", "ON_RESULT:\n      - ‸", "IF ELSE"),
            ("THEN: price", "DO:\n      - ‸", "SET GOTO"),
            ("FLOW:", "HANDOFF:\n  - ‸\nFLOW:", "TO"),
        ],
    );
    check(
        "f.yaml",
        FERRY_YAML,
        &[
            ("then: price", "th‸", "then respond !THEN !gather"),
            ("type: integer", "‸", "type validate"),
            ("flow:", "too‸\nflow:", "tools"),
        ],
    );
    check("new.abl", "x", &[("x", "‸", "AGENT SUPERVISOR")]);
    check("new.agent.yaml", "x", &[("x", "‸", "agent supervisor")]);
}

#[test]
fn values_are_the_names_and_words_that_can_stand_there() {
    check(
        "f.abl",
        FERRY,
        &[
            ("THEN: price", "THEN: ‸", "ask price leave COMPLETE ESCALATE !riders"),
            ("CALL: fare", "CALL: f‸", "fare !ask"),
            ("TEMPLATE(farewell)", "TEMPLATE(‸", "farewell"),
            ("type: integer", "type: ‸", "date currency"),
            ("REASONING: false", "REASONING: ‸", "true false"),
            ("THEN: leave", "CLEAR: [quote, ‸", "riders !ROUND"),
            ("THEN: leave", "CHECK: riders > 1 AND LENGTH(‸", "riders quote ROUND input !fare"),
            ("THEN: leave", "SET: ‸", "riders"),
            ("{{quote.price}}.\"", "{{qu‸", "quote SAY"),
            ("{{quote.price}}", "{{quote.‸}}", "price pier !riders"),
            ("{{quote.price}}", "{{quote.pier.‸}}", "name"),
            ("The price", "The ri‸", ""),
            ("The price", "The quote.‸", ""),
            ("Children", "‸", ""),
        ],
    );
    check(
        "f.yaml",
        FERRY_YAML,
        &[
            ("then: price", "then: ‸", "ask price"),
            ("{{total}}", "{{‸", "riders total"),
            ("riders * 4}", "‸", "riders"),
        ],
    );
}

#[test]
fn an_agent_is_offered_before_anything_names_it() {
    let offered = labels(&mut Client::with(&STATION), "desk.agent.abl", &DESK.replace("TO: Lockers", "TO: ‸"));
    assert!(offered.contains(&"Lockers".to_owned()), "{offered:?}");
}

#[test]
fn a_key_replaces_the_whole_word_and_brings_its_colon() {
    let mut client = Client::empty();
    let position = client.edit("f.abl", "GOAL: x\nAG‸NT");
    let items = client.ask_at("completion", "f.abl", position, json!({})).unwrap();
    assert_eq!(applied("GOAL: x\nAGNT", &json!([items[0]["textEdit"]])), "GOAL: x\nAGENT: ");
}

#[test]
fn the_compiler_takes_every_key_that_is_offered() {
    let mut client = Client::empty();
    let mut refused = Vec::new();
    for (part, typed) in [
        ("FLOW:", "‸\nFLOW:"),
        ("FLOW:", "EXECUTION:\n  ‸\nFLOW:"),
        ("FLOW:", "GATHER:\n  deck:\n    ‸\nFLOW:"),
        ("FLOW:", "ON_START:\n  ‸\nFLOW:"),
        ("FLOW:", "ON_ERROR:\n  - TYPE: default\n    ‸\nFLOW:"),
        ("FLOW:", "HANDOFF:\n  - TO: Port\n    CONTEXT:\n      ‸\nFLOW:"),
        ("FLOW:", "DELEGATE:\n  - TO: Port\n    ‸\nFLOW:"),
        ("FLOW:", "MEMORY:\n  session:\n    - deck:\n      ‸\nFLOW:"),
        ("\n\nTEMPLATES", "\n    ‸\nTEMPLATES"),
        ("THEN: leave", "‸"),
        ("type: integer", "‸"),
        ("THEN: price", "ON_RESULT:\n      - IF: riders > 1\n        ‸"),
    ] {
        let marked = FERRY.replacen(part, typed, 1);
        let keys = labels(&mut client, "f.abl", &marked);
        assert!(!keys.is_empty(), "{typed}");
        for key in keys {
            let diagnostics = match compile(&marked.replace(CURSOR, &format!("{key}: x"))) {
                Ok(program) => program.diagnostics().to_vec(),
                Err(error) => error.diagnostics().to_vec(),
            };
            let is_refusal = |code: &str| {
                ["UNKNOWN_KEY", "UNKNOWN_FIELD_KEY", "UNKNOWN_SECTION", "IGNORED"].contains(&code)
                    || code.contains("KEY_CASE")
            };
            let at_key =
                diagnostics.iter().filter(|it| Some(it.bytes.start) == marked.find(CURSOR) && is_refusal(it.code));
            refused.extend(at_key.map(ToString::to_string));
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
}
