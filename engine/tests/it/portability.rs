//! Ways of writing that are common upstream, and that must run as they are meant or say why not.

use gatherflow_engine::{Status, compile};
use serde_json::json;

use crate::call::{Call, folder};
use crate::problems::problems;

const WEIGHT: &str = "GATHER:\n  kilos:\n    type: number\n";

#[test]
fn a_complete_rule_that_bounds_a_required_field_waits_for_its_answer() {
    let flow = format!("{WEIGHT}COMPLETE:\n  - WHEN: kilos <= 20\n    RESPOND: \"{{{{kilos}}}} is light.\"");
    Call::chat(&flow).asks("kilos").text("0").says(&["0 is light."]).is(Status::Completed);
}

#[test]
fn the_other_side_of_such_a_rule_does_not_wait() {
    let flow = format!("{WEIGHT}COMPLETE:\n  - WHEN: 20 > kilos OR session.empty == true");
    Call::knowing(&flow, json!({"empty": true})).is(Status::Completed);
    Call::chat(&flow).asks("kilos");
}

#[test]
fn a_trigger_or_route_that_bounds_a_required_field_waits_for_its_answer() {
    let trigger = format!("{WEIGHT}ESCALATE:\n  triggers:\n    - WHEN: kilos < 2\n      REASON: \"Too light\"");
    Call::chat(&trigger).text("hmm").asks("kilos").text("1").escalates("Too light");
    let route = format!("{WEIGHT}HANDOFF:\n  - TO: Letters\n    WHEN: kilos < 2");
    Call::chat(&route).asks("kilos").text("1").is(Status::HandedOff);
}

#[test]
fn in_a_flow_a_trigger_that_holds_before_its_field_is_asked_is_reported() {
    let flow = "ESCALATE:\n  triggers:\n    - WHEN: kilos < 2\nFLOW:\n  ask:\n    GATHER: kilos\n    THEN: COMPLETE";
    assert_eq!(problems(flow), ["UNSET_COMPARED kilos < 2"]);
}

#[test]
fn a_delegate_action_maps_parts_of_its_result() {
    let parent = "AGENT: Post\nDELEGATE:\n  - TO: Scale\n    RETURNS:\n      kilos: Weight\nFLOW:\n  weigh:\n    DO:\n      \
        - DELEGATE: Scale\n        RETURN: true\n        ON_RETURN:\n          MAP:\n            response: words\n            \
        kilos: weight\n    RESPOND: \"{{words}} {{weight}}{{session.Weight}}\"\n    THEN: COMPLETE";
    let child = "AGENT: Scale\nCOMPLETE:\n  - WHEN: true\n    SET: kilos = 4\n    RESPOND: \"It weighs\"";
    Call::on(&folder(&[parent, child]), |_| {}).says(&["It weighs 4"]);
    let unlisted = parent.replace("kilos: weight", "grams: weight");
    assert_eq!(problems(&unlisted), ["UNKNOWN_DELEGATE_RETURN_FIELD grams"]);
}

#[test]
fn a_constraint_that_goes_back_without_clearing_its_field_is_reported() {
    let flow = "FLOW:\n  ask:\n    GATHER: kilos\n    THEN: COMPLETE\n\
        CONSTRAINTS:\n  - REQUIRE: kilos IS SET AND kilos <= 20\n    ON_FAIL:\n      GOTO: ask";
    assert_eq!(problems(flow), ["FLOW_REENTRY_WITHOUT_CLEAR ask"]);
    assert_eq!(problems(&format!("{flow}\n      CLEAR: kilos")), [""; 0]);
    assert_eq!(problems(&flow.replace(" AND kilos <= 20", "")), [""; 0]);
}

#[test]
fn secure_input_cannot_write_a_system_name() {
    let flow = "TOOLS:\n  pay() -> object\nFLOW:\n  ask:\n    SECURE_INPUT:\n      MODE: [dtmf]\n      FIELDS:\n        \
        - zip:\n            PROMPT: Zip?\n            NOT_SECRET: true\n            SAVE_AS: input\n      \
        CALL pay\n        AS: user_id\n        RESULT_FIELDS: [ref]\n    THEN: COMPLETE";
    assert_eq!(problems(flow), ["RESERVED_VARIABLE_NAME input", "IMMUTABLE_SYSTEM_IDENTIFIER user_id"]);
}

#[test]
fn the_finish_key_can_be_the_value_only_of_a_text_field() {
    let flow = "FLOW:\n  ask:\n    GATHER:\n      - floor:\n        type: integer\n        \
        DTMF: { finishKeyAlone: value }\n    THEN: COMPLETE";
    assert_eq!(problems(flow), ["VOICE_INVALID_VALUE DTMF"]);
    Call::voice(&flow.replace("integer", "string")).keys("#").holds(json!({"floor": "#"}));
}

#[test]
fn a_switch_of_language_is_noted_in_any_list_of_actions() {
    let flow = "HOOKS:\n  before_turn:\n    - SET_INTERACTION_LANGUAGE: cy\nFLOW:\n  ask:\n    DO:\n      \
        - CLEAR_INTERACTION_LANGUAGE\n    ON_RESULT:\n      - ELSE:\n        SET_INTERACTION_LANGUAGE: ga\n        THEN: COMPLETE";
    let (set, clear) = ("IGNORED SET_INTERACTION_LANGUAGE", "IGNORED CLEAR_INTERACTION_LANGUAGE");
    assert_eq!(problems(flow), [set, clear, set]);
}

#[test]
fn a_bracket_that_never_closes_does_not_hide_a_later_list_of_several_lines() {
    let flow = "DESCRIPTION: x\nVERSION: 1 (\nENTITIES:\n  fish:\n    VALUES: [\n      cod,\n      ling]\n\
        FLOW:\n  ask:\n    GATHER:\n      - catch:\n        entity_ref: fish\n    THEN: COMPLETE";
    Call::chat(flow).text("some ling").holds(json!({"catch": "ling"}));
}

#[test]
fn a_return_type_may_stand_on_the_line_below_its_signature() {
    let flow = "TOOLS:\n  weigh(parcel: string)\n    -> {kilos: number,\n        fragile: boolean}\n    description: Weighs\n\
        FLOW:\n  ask:\n    CALL: weigh(\"P1\")\n    RESPOND: \"{{fragile}} {{grams}}\"\n    THEN: COMPLETE";
    assert_eq!(problems(flow), ["UNDEFINED_TEMPLATE_VAR grams"]);
}

#[test]
fn an_argument_may_be_named_with_an_equals_sign() {
    let flow = "FLOW:\n  ask:\n    CALL: weigh(unit = \"kg\", exact: 1 == 1)\n    THEN: COMPLETE";
    Call::chat(flow).calls("weigh", json!({"unit": "kg", "exact": true}));
}

#[test]
fn yaml_booleans_are_read_in_each_of_their_spellings() {
    let yaml = "agent: A\ngoal: B\ncomplete:\n  - when: TRUE\n    set: {paid: True, late: FALSE, word: 'True'}\n";
    Call::on(&compile(yaml).unwrap(), |_| {}).holds(json!({"paid": true, "late": false, "word": "True"}));
}

#[test]
fn the_marks_of_pasting_are_named() {
    let cases = [
        ("```yaml\nagent: A\ngoal: B\n```\n", "``` lines"),
        ("```\nAGENT: A\nGOAL: B\n```\n", "``` lines"),
        ("agent:\u{a0}A\r\ngoal: B\r\n", "no-break space"),
        ("agent: A\ntools:\n\t- name: weigh\n", "indent with spaces"),
        ("\u{1b}[1m# Post\u{1b}[0m\nAGENT: A\nGOAL: B\n", "colour codes"),
        ("goal: B\n", "`agent: Name`"),
    ];
    for (text, help) in cases {
        let error = compile(text).unwrap_err().to_string();
        assert!(error.contains(help), "{error}");
    }
}

#[test]
fn a_return_handler_that_no_route_names_is_noted() {
    let flow = "HANDOFF:\n  - TO: Scale\n    RETURN: true\n    ON_RETURN: weighed\n\
        RETURN_HANDLERS:\n  weighed:\n    RESPOND: Thanks.\n  measured:\n    RESPOND: Good.";
    assert_eq!(problems(flow), ["IGNORED measured"]);
}
