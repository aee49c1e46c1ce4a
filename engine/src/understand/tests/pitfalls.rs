//! Kinds of fault that scripted engines are known for.

use super::*;

#[test]
fn dollars_and_cents_are_one_amount() {
    let replies =
        [("7 euros and 5 cents", 7.05), ("thirty one dollars ten", 31.1), ("a hundred and two dollars", 102.0)];
    ask(of_type(FieldType::Currency)).reads(&replies);
}

#[test]
fn false_and_zero_are_values() {
    ask(of_type(FieldType::Boolean)).reads(&[("nope", false)]);
    ask(field("bags", FieldType::Integer, "")).reads(&[("zero", 0), ("I have no bags", 0)]);
}

#[test]
fn no_part_of_an_impossible_date_is_read() {
    let visit = gather([field("day", FieldType::Date, ""), field("seats", FieldType::Integer, "")]);
    for reply in ["30 February", "September 31st", "2026-13-01", "the 45th of May 2027"] {
        visit.stores(reply, json!({}));
        assert_eq!(visit.reason(reply), Some(Reason::InvalidDate), "{reply}");
    }
}

#[test]
fn a_code_keeps_its_leading_zeros() {
    ask(with_rule("meter", r"^\d{4}$")).reads(&[("it reads 0071", "0071"), ("double oh seven one", "0071")]);
}

#[test]
fn negated_approval_is_a_no() {
    ask(of_type(FieldType::Boolean)).reads(&[
        ("that isn't fine", false),
        ("of course not", false),
        ("not true", false),
    ]);
}

#[test]
fn a_number_in_an_aside_picks_no_option() {
    ask(one_of("size", &["small", "large"])).refuses(&["I asked 2 times", "wait a second", "is the first wash free"]);
}

#[test]
fn one_value_fills_one_field() {
    let ports = ["Oban", "Mull"];
    gather([one_of("out", &ports), one_of("home", &ports)]).stores("Mull", json!({"out": "Mull"}));
}

#[test]
fn a_recognisers_full_stop_changes_nothing() {
    ask(of_type(FieldType::Integer)).reads(&[("14.", 14), ("Fourteen.", 14)]);
    ask(of_type(FieldType::String)).reads(&[("Lindqvist.", "Lindqvist")]);
    ask(with_rule("gate", r"^B\d$")).reads(&[("B4.", "B4")]);
}

#[test]
fn tomorrow_is_counted_from_the_callers_own_date() {
    for now in ["2026-12-31T00:05:00+13:00", "2026-12-31T23:55:00-10:00"] {
        ask(of_type(FieldType::Date)).at(now).reads(&[("tomorrow", "2027-01-01")]);
    }
}

#[test]
fn a_word_that_starts_with_yes_or_no_is_no_answer() {
    ask(of_type(FieldType::Boolean)).refuses(&["yesteryear", "north", "noël"]);
}

#[test]
fn curly_apostrophes_and_invisible_marks_change_nothing() {
    ask(of_type(FieldType::Boolean)).reads(&[("I don’t think so", false), ("\u{feff}\u{200f}yes", true)]);
}

#[test]
fn a_reply_with_no_words_or_too_many_gives_nothing() {
    ask(of_type(FieldType::Text)).refuses(&["", " ?! ", "🙂", &"é".repeat(10_001)]);
    assert!(ask(of_type(FieldType::Text)).value(&"é".repeat(10_000)).is_string());
}
