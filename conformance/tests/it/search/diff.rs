use gatherflow_conformance::{Comparison, DifferenceKind, Search, diff};
use serde_json::{Value as Json, json};

use super::{Case, chain, flow};

const PARCEL: &str = r#"  weigh:
    REASONING: false
    GATHER:
      - kilos: required
        type: integer
        prompt: "How heavy?"
    ON_RESULT:
      - IF: kilos > 30
        SET: fee = 12
        THEN: insure
      - ELSE:
        SET: fee = 5
        THEN: insure
  insure:
    REASONING: false
    GATHER:
      - insured: required
        type: boolean
        prompt: "Insured?"
    THEN: quote
  quote:
    REASONING: false
    RESPOND: "That is {{fee}}{{#if insured}}, insured{{/if}}."
    THEN: COMPLETE
"#;

fn edited(from: &str, to: &str) -> Comparison {
    diff(&flow(PARCEL), &flow(&PARCEL.replace(from, to)), &Search::default()).unwrap()
}

#[test]
fn no_flow_differs_from_itself() {
    for case in Case::some() {
        assert_eq!(diff(&case.program, &case.program, &case.search()).unwrap().differences, [], "{}", case.name);
    }
}

#[test]
fn a_moved_boundary_shows_on_the_one_value_that_it_affects() {
    let difference = &edited("kilos > 30", "kilos >= 30").differences[0];
    assert_eq!(json!(difference.inputs[1..]), json!([{"text": "30"}, {"text": "yes"}]));
    assert_eq!(
        json!(difference.changes[0]),
        json!({"key": "say", "old": ["That is 5, insured."], "new": ["That is 12, insured."]})
    );
}

#[test]
fn a_value_that_is_only_printed_is_not_forgotten_where_the_versions_disagree() {
    assert_eq!(edited("fee = 12", "fee = 13").differences[0].inputs.len(), 3);
}

#[test]
fn each_choice_of_words_in_a_message_is_compared() {
    let difference = &edited("{{/if}}", "{{else}}, at your risk{{/if}}").differences[0];
    assert_eq!(json!(difference.inputs.last()), json!({"text": "no"}));
}

#[test]
fn a_renamed_step_or_an_equal_condition_is_no_difference() {
    for comparison in [edited("quote", "price"), edited("kilos > 30", "kilos >= 31")] {
        assert!(comparison.complete && comparison.differences.is_empty());
    }
}

/// The kinds of the differences, and the last input of the first.
fn compared(old: &str, new: &str) -> (Vec<DifferenceKind>, Json) {
    let comparison = diff(&flow(old), &flow(new), &Search::default()).unwrap();
    let last = comparison.differences.first().map(|first| json!(first.inputs.last())).unwrap_or_default();
    (comparison.differences.iter().map(|difference| difference.kind).collect(), last)
}

fn asking(settings: &str) -> String {
    let settings = settings.replace('\n', "\n        ");
    format!(
        "  ask:\n    REASONING: false\n    GATHER:\n      - item: required\n        {settings}\n    THEN: COMPLETE\n"
    )
}

#[test]
fn a_changed_reader_shows_on_a_reply_that_only_one_version_takes() {
    let edits = [
        ("type: integer", "type: currency"),
        ("validate: \"^[A-Z]{2}[0-9]{3,5}$\"", "validate: \"^[A-Z]{2}[0-9]{3,4}$\""),
        ("type: enum\noptions: [oak, ash, elm, yew]", "type: enum\noptions: [oak, ash, yew]"),
        ("type: integer\nmax: 8", "type: integer\nmax: 9"),
    ];
    for (old, new) in edits {
        for (old, new) in [(old, new), (new, old)] {
            assert_eq!(compared(&asking(old), &asking(new)).0[0], DifferenceKind::Behaviour, "{new}");
        }
    }
}

#[test]
fn a_regex_that_is_written_another_way_is_no_difference() {
    let comparison = diff(
        &flow(&asking("validate: \"^\\d{3}$\"")),
        &flow(&asking("validate: \"^[0-9][0-9]{2}$\"")),
        &Search::default(),
    );
    assert!(comparison.is_ok_and(|it| it.complete && it.differences.is_empty()));
}

#[test]
fn every_keyword_of_a_digression_is_compared() {
    let with = |keywords: &str| {
        let digression =
            format!("  global_digressions:\n    - INTENT: leak\n      KEYWORDS: [{keywords}]\n      GOTO: ESCALATE\n");
        digression + &asking("type: date")
    };
    let (kinds, last) = compared(&with("flood, burst, smell of gas, sparks"), &with("flood, burst, sparks"));
    assert_eq!((kinds[0], last), (DifferenceKind::Behaviour, json!({"text": "smell of gas"})));
}

#[test]
fn a_value_is_followed_into_the_arguments_of_a_call() {
    let with = |argument: &str| {
        let later = "  pause:\n    REASONING: false\n    GATHER:\n      - ready: required\n        type: boolean\n    THEN: send\n";
        let call = format!(
            "  send:\n    REASONING: false\n    CALL: credit\n      WITH:\n        sum: {argument}\n    THEN: COMPLETE\n"
        );
        asking("type: currency").replace("COMPLETE", "pause") + later + &call
    };
    for (old, new) in [("MAX(item, -40)", "MAX(item, -90)"), ("item > 700 ? 0 : item", "item"), ("item", "ROUND(item)")]
    {
        assert_eq!(compared(&with(old), &with(new)).0, [DifferenceKind::Behaviour], "{new}");
    }
}

#[test]
fn a_new_wording_is_listed_apart_and_hides_nothing_after_it() {
    let reworded = PARCEL.replace("How heavy?", "What does it weigh?");
    assert_eq!(compared(PARCEL, &reworded).0, [DifferenceKind::Wording; 2]);
    let (kinds, _) = compared(PARCEL, &reworded.replace("kilos > 30", "kilos > 35"));
    assert_eq!(kinds, [DifferenceKind::Behaviour, DifferenceKind::Wording, DifferenceKind::Wording]);
}

/// The keys that change in the first difference, after an edit to the top of a flow or to its steps.
fn changed_keys(top: &str, steps: &[&str], from: &str, to: &str) -> Vec<String> {
    let edited: Vec<_> = steps.iter().map(|step| step.replace(from, to)).collect();
    let comparison = diff(&chain(top, steps), &chain(&top.replace(from, to), &edited), &Search::default()).unwrap();
    comparison.differences.iter().take(1).flat_map(|it| &it.changes).map(|change| change.key.clone()).collect()
}

#[test]
fn a_value_that_only_the_caller_gives_or_gets_is_compared() {
    let ask = "GATHER:\n  - sum: required\n    type: integer";
    assert_eq!(changed_keys("", &[ask, "SET: capped = MIN(sum, 80)"], "80", "90"), ["vars.capped"]);
    assert_eq!(changed_keys("", &["RESPOND: \"Hello {{session.first}}\""], "first", "last"), ["say"]);
    assert_eq!(changed_keys("", &["RESPOND: \"{{FORMAT_DATE(NOW(), 'HH:mm')}}\""], "HH", "hh"), ["say"]);
}

#[test]
fn the_request_that_a_call_becomes_is_compared() {
    let top = "TOOLS:\n  ping() -> string\n    description: \"Ping\"\n    type: http\n    method: PUT\n    \
               endpoint: \"https://desk.example/one\"\n    headers:\n      X-Key: \"first\"\n";
    assert_eq!(changed_keys(top, &["CALL: ping"], "/one", "/two"), ["http.url"]);
    assert_eq!(changed_keys(top, &["CALL: ping"], "first", "second"), ["http.headers"]);
}

#[test]
fn the_order_and_the_limit_of_a_list_are_compared() {
    let top = "TOOLS:\n  rows() -> {size: integer}[]\n    description: \"List\"\n";
    let steps = |stage: &str| {
        let transform = format!(
            "TRANSFORM: got AS row INTO kept\n  {stage}\nRESPOND: \"{{{{#each kept}}}}{{{{size}}}};{{{{/each}}}}\""
        );
        ["CALL: rows\n  AS: got\nON_FAIL: COMPLETE".to_owned(), transform]
    };
    for (old, new) in [("LIMIT: 2", "LIMIT: 3"), ("SORT_BY: size asc", "SORT_BY: size desc")] {
        assert!(changed_keys(top, &steps(old).each_ref().map(String::as_str), old, new).contains(&"say".to_owned()));
    }
}

#[test]
fn what_a_user_may_correct_or_say_early_is_compared() {
    let both = "GATHER:\n  - seats: required\n    type: integer\n  - day: required\n    type: date\nCORRECTIONS: true";
    assert!(!changed_keys("", &[both], "CORRECTIONS: true", "CORRECTIONS: false").is_empty());
    let steps = [
        "GATHER:\n  - ready: required\n    type: boolean",
        "GATHER:\n  - day: required\n    type: date\n    infer: true",
    ];
    assert!(
        !changed_keys("EXECUTION:\n  conversation_history_window: 1\n", &steps, "window: 1", "window: 0").is_empty()
    );
}
