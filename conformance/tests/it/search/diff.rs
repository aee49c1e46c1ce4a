use gatherflow_conformance::{Comparison, DifferenceKind, Search, diff};
use serde_json::{Value as Json, json};

use super::{Case, flow};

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
    for case in Case::all() {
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
