use gatherflow_conformance::{Comparison, Search, diff};
use serde_json::json;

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
