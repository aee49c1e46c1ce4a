use gatherflow_engine::Status;
use serde_json::json;

use crate::call::Call;

const CATERER: &str = r#"
FLOW:
  ask:
    GATHER:
      - dishes: required
        options: [soup, pie, salad]
        list: true
        prompt: "Choose"
      - plates: required
        type: integer
        prompt: "Choose"
      - delivery_note: required
    THEN: COMPLETE
"#;

#[test]
fn the_form_lists_missing_fields_and_numbers_a_repeated_label() {
    Call::chat(CATERER).has(
        "/form/fields",
        json!([
            {"label": "Choose", "type": "options", "options": ["soup", "pie", "salad"], "multiple": true},
            {"label": "Choose (2)", "type": "number"},
            {"label": "delivery note", "type": "text"},
        ]),
    );
    assert!(Call::voice(CATERER).turn.form.is_none());
}

#[test]
fn a_form_reply_is_cut_at_its_labels_and_not_cleaned() {
    let mut call = Call::chat(CATERER);
    call.text("Choose: soup, pie, Choose (2): 12, delivery note: Hi, it's the side door.").is(Status::Completed);
    call.holds(json!({"dishes": ["soup", "pie"], "plates": 12, "delivery_note": "Hi, it's the side door."}));
}

#[test]
fn a_blank_form_value_is_skipped_without_a_failure() {
    Call::chat(CATERER).text("Choose: , Choose (2): 12").says(&["Choose"]).holds(json!({"plates": 12}));
}

#[test]
fn a_waiting_gather_reads_collect_data_answers_and_keeps_sensitive_ones_out_of_form_answers() {
    let flow = r#"
FLOW:
  show:
    CALL: collect_data
      WITH:
        fields: [{label: "Nickname", type: "text"}, {label: "Door code", type: "number"}]
      AS: shown
    THEN: ask
  ask:
    GATHER:
      - door_code: required
        sensitive: true
    THEN: COMPLETE
"#;
    let mut call = Call::chat(flow);
    call.has("/form/fields/0/label", json!("Nickname"));
    call.text("Nickname: Bo, Door code: 771204").is(Status::Completed).never_shows("771204");
    call.has("/vars/form_answers", json!({"Nickname": "Bo"})).has("/vars/door_code", json!("[REDACTED]"));
}

#[test]
fn two_labels_for_one_field_give_it_one_value_and_no_correction() {
    let flow = r#"
FLOW:
  show:
    CALL: collect_data
      WITH:
        fields: [{label: "door_no", type: "number"}, {label: "Door no", type: "number"}]
      AS: shown
    THEN: ask
  ask:
    GATHER: door_no
    THEN: COMPLETE
"#;
    Call::chat(flow).text("door_no: 4, Door no: 5").has("/vars/door_no", json!("5")).does_not_trace("correction");
}
