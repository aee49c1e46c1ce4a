//! Keys, forms and proposed values.

use super::*;
use crate::value::Value;

fn keyed(field: FieldSpec, keys: &str) -> Json {
    stored(&Reader::new(vec![field]).read_keys(0, keys, caller()))
}

#[test]
fn keys_are_read_by_the_fields_type() {
    for (kind, keys, expected) in [
        (FieldType::String, "007*", json!("007*")),
        (FieldType::Integer, "042", json!(42)),
        (FieldType::Integer, "4*2", Json::Null),
        (FieldType::Currency, "9*05", json!(9.05)),
        (FieldType::Currency, "9*0*5", Json::Null),
        (FieldType::Boolean, "2", json!(false)),
        (FieldType::Boolean, "3", Json::Null),
        (FieldType::Date, "1105", json!("2026-11-05")),
        (FieldType::Date, "110527", json!("2027-11-05")),
        (FieldType::Date, "11052", Json::Null),
        (FieldType::DateTime, "110520261030", json!("2026-11-05T10:30:00")),
        (FieldType::DateTime, "110520262530", Json::Null),
        (FieldType::Time, "0945", json!("09:45")),
        (FieldType::Phone, "4155550188", json!("+14155550188")),
        (FieldType::Email, "1", Json::Null),
    ] {
        assert_eq!(keyed(of_type(kind), keys), expected, "{kind:?} {keys}");
    }
}

#[test]
fn keys_name_a_numeric_option_and_count_to_any_other() {
    assert_eq!(keyed(one_of("litres", &["20", "2"]), "2"), "2");
    assert_eq!(keyed(one_of("litres", &["20", "40"]), "2"), Json::Null);
    let fuels = FieldSpec { shape: Shape::List, ..one_of("fuels", &["coal", "logs", "gas"]) };
    assert_eq!(keyed(fuels, "3*1"), json!(["gas", "coal"]));
}

#[test]
fn keys_are_validated_like_text() {
    assert_eq!(keyed(with_rule("pin", r"^\d{4}$"), "123"), Json::Null);
}

fn cut(text: &'static str) -> Option<Vec<Option<&'static str>>> {
    let reader = Reader::new(vec![of_type(FieldType::String), of_type(FieldType::Integer), of_type(FieldType::String)]);
    let values = cut_form_reply(text, &["Item", "Count", "Note"], |label, value| {
        reader.is_wholly_valid(label, value, caller())
    })?;
    Some(values.into_iter().map(|bytes| text.get(bytes?)).collect())
}

#[test]
fn a_form_reply_is_cut_only_at_later_labels() {
    assert_eq!(
        cut("Item: nuts, bolts, Count: , Note: Item: small"),
        Some(vec![Some("nuts, bolts"), None, Some("Item: small")])
    );
    assert_eq!(cut("Count: 3, Item: x"), Some(vec![None, Some("3, Item: x"), None]));
    assert_eq!(cut("An Item: nuts"), None);
}

#[test]
fn a_form_reply_is_cut_at_each_line_that_begins_with_a_label() {
    let all = Some(vec![Some("nuts"), Some("3"), Some("small\nand dry")]);
    assert_eq!(cut("Item: nuts\nCount: 3\nNote: small\nand dry"), all);
    assert_eq!(cut("\nNote: small\nand dry\r\n\r\n Item: nuts,\r\nCount: 3\n"), all);
    assert_eq!(cut("Item: nuts, Count: 3\nItem: bolts"), Some(vec![None, Some("3"), None]));
    assert_eq!(cut("Hello\nItem: nuts"), None);
}

#[test]
fn a_repeated_label_is_cut_where_most_values_are_valid() {
    assert_eq!(cut("Item: a, Count: b, Count: 3"), Some(vec![Some("a, Count: b"), Some("3"), None]));
    assert_eq!(cut("Item: a, Count: 3, Note: b, Note: c"), Some(vec![Some("a"), Some("3"), Some("b, Note: c")]));
    assert_eq!(cut("Item: a, Note: b, Note: c"), Some(vec![None, None, None]));
}

#[test]
fn a_form_value_is_not_cleaned() {
    let reader = Reader::new(vec![field("name", FieldType::String, "")]);
    assert_eq!(stored(&reader.read_form_value(0, " it's Me. ", caller())), "it's Me.");
}

#[test]
fn a_proposed_value_passes_the_same_checks_as_a_reply() {
    let checked = |field, value: Value| stored(&Reader::new(vec![field]).check(0, &value, caller()));
    let future = FieldSpec { temporal: Temporal::Future, ..of_type(FieldType::Date) };
    assert_eq!(checked(future.clone(), "2026-10-01".into()), "2026-10-01");
    assert_eq!(checked(future, "2020-10-01".into()), Json::Null);
    assert_eq!(checked(of_type(FieldType::Time), "10:30".into()), "10:30");
    assert_eq!(checked(of_type(FieldType::Integer), 2.5.into()), Json::Null);
    assert_eq!(checked(one_of("loaf", &["Rye", "Spelt"]), "rye".into()), "Rye");
    assert_eq!(checked(one_of("loaf", &["Rye", "Spelt"]), 2.0.into()), Json::Null);
    let counts = FieldSpec { shape: Shape::List, ..of_type(FieldType::Integer) };
    assert_eq!(checked(counts, ["1", "2"].into_iter().collect()), json!([1, 2]));
}
