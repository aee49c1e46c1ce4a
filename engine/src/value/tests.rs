use serde_json::{Value as Json, json};

use super::*;

fn value(json: Json) -> Value {
    Value::from_json(&json).unwrap()
}

fn path(dotted: &str) -> Vec<Name> {
    dotted.split('.').map(Name::from).collect()
}

fn reloaded(value: &Value) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn numbers_print_with_no_exponent_or_noise() {
    let printed = [3.0, -0.0, 0.1 + 0.7, 2.0 / 3.0, 1e21, 1.5e-7, 4_111_111_111_111_111.0]
        .map(|number| Value::from(number).shown());
    let expected = ["3", "0", "0.8", "0.666666666666667", "1000000000000000000000", "0.00000015", "4111111111111111"];
    assert_eq!(printed, expected);
}

#[test]
fn collections_print_as_indented_json() {
    let json = json!({"b": [1, null, {"c": "\"é\n"}], "a": [], "d": {}});
    assert_eq!(value(json.clone()).shown(), serde_json::to_string_pretty(&json).unwrap());
    assert_eq!(value(json!([2.0, 2.5])).to_json().to_string(), "[2,2.5]");
}

#[test]
fn writing_a_path_makes_objects_and_leaves_copies_alone() {
    let original = value(json!({"a": 1, "list": [1, 2], "z": 0}));
    let mut copy = original.clone();
    copy.set_path(&path("a.b.c"), true.into());
    copy.set_path(&path("list.1"), "two".into());
    assert_eq!(copy.to_json(), json!({"a": {"b": {"c": true}}, "list": [1, "two"], "z": 0}));
    ["a", "list.0", "no.such"].into_iter().for_each(|dotted| copy.remove_path(&path(dotted)));
    assert_eq!(copy.to_json().to_string(), r#"{"list":[null,"two"],"z":0}"#);
    assert_eq!(original.to_json(), json!({"a": 1, "list": [1, 2], "z": 0}));
}

#[test]
fn a_sensitive_value_stays_hidden_in_every_part() {
    let mut card = Mask::Redact.hide(value(json!({"no": "5512", "cvv": 1})));
    card.set_path(&path("name"), "Ida".into());
    card.remove_path(&path("cvv"));
    assert_eq!(card.to_json_revealed(), json!({"no": "5512", "name": "Ida"}));
    assert_eq!((card.to_json(), card.get("no").shown()), (json!(REDACTED), REDACTED.to_owned()));
    assert!(!format!("{card:?}").contains("5512"));
    assert!(card.get("cvv").is_null() && Mask::Redact.hide(Value::Null).is_null());
    assert!(card.is_filled() && !Mask::Redact.hide("".into()).is_filled());
}

#[test]
fn a_partial_mask_keeps_the_shape_of_its_kind() {
    let shown = |text: &str, show_first, show_last, pii| {
        Mask::Partial { show_first, show_last, with: '*', pii: PiiType::named(pii) }.hide(text.into()).shown()
    };
    assert_eq!(shown("åb-cdef", 1, 2, "name"), "å****ef");
    assert_eq!(shown("abcd", 1, 3, ""), "****");
    assert_eq!(shown("maria@post.example", 1, 4, "email"), "m****@post.example");
    assert_eq!(shown("m@post.example", 1, 4, "email"), "*@post.example");
    assert_eq!(shown("(212) 555-0147", 0, 4, "phone"), "(***) ***-0147");
    assert_eq!(shown("unknown", 0, 4, "ssn"), "***nown");

    let partial = Mask::Partial { show_first: 0, show_last: 1, with: '#', pii: None };
    assert_eq!(partial.hide(value(json!(4071))).shown(), "###1");
    assert_eq!(partial.hide(value(json!([1, 2]))).shown(), REDACTED);
    assert_eq!(Mask::Replace("door_code".into()).hide(true.into()).shown(), "[DOOR_CODE]");
}

#[test]
fn the_saved_form_is_fixed() {
    let mut saved = value(json!({"z": [1, 0.5, null], "$value": {"$shown": "a", "$$": true}}));
    saved.set_path(&path("pin"), Value::sensitive("12".into(), "*2".into()));
    let text = r#"{"z":[1,0.5,null],"$$value":{"$$shown":"a","$$$":true},"pin":{"$shown":"*2","$value":"12"}}"#;
    assert_eq!(serde_json::to_string(&saved).unwrap(), text);
    assert_eq!(serde_json::to_string(&reloaded(&saved)).unwrap(), text);
    assert_eq!(reloaded(&saved), saved);
    for damaged in [r#"{"$value":1}"#, r#"{"$other":1}"#, r#"{"$shown":"","$value":1,"a":2}"#] {
        assert!(serde_json::from_str::<Value>(damaged).is_err(), "{damaged}");
    }
}

#[test]
fn saved_numbers_are_exact() {
    for number in [0.1 + 0.2, 2f64.powi(63), -(2f64.powi(63)), 2f64.powi(60) + 256.0, f64::MAX, 5e-324] {
        assert_eq!(reloaded(&number.into()).as_number().map(f64::to_bits), Some(number.to_bits()));
    }
}

#[test]
fn the_deepest_value_can_be_saved() {
    let wrap = |inner: Value, _| Value::from(Object::from([("$".into(), inner)])).redacted();
    let deepest = (0..MAX_DEPTH).fold(Value::from(true), wrap);
    assert_eq!((deepest.check_limits(), &reloaded(&deepest)), (Ok(()), &deepest));
    assert_eq!(wrap(deepest, 0).check_limits(), Err(ValueError::Depth));
}

#[test]
fn values_past_a_limit_are_refused() {
    let refusal = |json: Json| Value::from_json(&json).err();
    assert_eq!(refusal(json!(["é".repeat(100_000), vec![0; 99_998]])), None);
    assert_eq!(refusal(json!("a".repeat(100_001))), Some(ValueError::TextLength));
    assert_eq!(refusal(json!([vec![0; 100_000]])), Some(ValueError::Items));
    assert_eq!(refusal((0..65).fold(json!(1), |inner, _| json!([inner]))), Some(ValueError::Depth));

    let doubled = (0..60).fold(Value::Null, |half, _| [half.clone(), half].into_iter().collect());
    assert_eq!(doubled.check_limits(), Err(ValueError::Items));
    let mut deep = Value::Null;
    deep.set_path(&vec!["a".into(); 100_000], true.into());
    assert_eq!(deep.check_limits(), Err(ValueError::Depth));
}
