use super::*;

#[test]
fn numbers_are_read_in_digits_and_in_words() {
    ask(of_type(FieldType::Number)).reads(&[
        ("about 41,300 I think", 41_300.0),
        ("-0.25", -0.25),
        ("a hundred and nine", 109.0),
        ("six thousand, four hundred and two", 6402.0),
        ("twelve point oh five", 12.05),
        ("negative eight", -8.0),
        ("four and a half", 4.5),
        ("2 3/4", 2.75),
        ("half a dozen", 6.0),
        ("8.1 million", 8_100_000.0),
        ("a million and a half", 1_500_000.0),
        ("7k", 7000.0),
        ("three oh triple one", 30_111.0),
        ("none", 0.0),
    ]);
}

#[test]
fn ordinals_pronouns_and_codes_are_no_numbers() {
    let replies = ["the 4th", "second", "a couple", "that one", "the big one", "one moment", "C14", "a few hundred"];
    ask(of_type(FieldType::Number)).refuses(&replies);
}

#[test]
fn malformed_and_oversized_numbers_are_refused() {
    ask(of_type(FieldType::Number)).refuses(&["3,14", "1.234,50", "99999999999999999999", "1/0"]);
}

#[test]
fn an_integer_is_never_rounded() {
    let count = ask(of_type(FieldType::Integer));
    assert_eq!(count.reason("two and a half"), Some(Reason::InvalidNumber));
    count.reads(&[("3.0", 3)]);
}

#[test]
fn negation_and_repair_leave_the_value_that_was_meant() {
    ask(of_type(FieldType::Integer)).reads(&[("not 8, 9", 9), ("13, I mean 30", 30), ("change it from 4 to 6", 6)]);
}

#[test]
fn two_values_give_neither() {
    ask(field("crates", FieldType::Integer, "")).refuses(&["4 or 5", "4 or 5 crates", "between 4 and 5 crates", "4-5"]);
}

#[test]
fn amounts_lose_their_marks() {
    ask(of_type(FieldType::Currency)).reads(&[
        ("£2,040.10", 2040.1),
        ("35 CHF", 35.0),
        ("US$ 1.2m", 1_200_000.0),
        ("eighty cents", 0.8),
        ("a dollar fifty", 1.5),
        ("3 tins at €4 each", 4.0),
    ]);
}

#[test]
fn cents_and_fractions_join_their_whole() {
    ask(of_type(FieldType::Currency)).reads(&[("twenty and fifty cents", 20.5), ("a dollar and a quarter", 1.25)]);
}

#[test]
fn a_bare_number_beside_an_amount_is_an_alternative() {
    ask(of_type(FieldType::Currency)).refuses(&["20 or 30 dollars", "for 3 people"]);
}

#[test]
fn a_count_of_something_else_is_no_answer() {
    let guests = ask(field("guests", FieldType::Integer, "How many guests?"));
    guests.refuses(&["for 3 nights", "$40", "we're at 18 Mill Road"]);
    guests.reads(&[("five of us", 5), ("just me", 1), ("me and three friends", 4)]);
}

#[test]
fn a_unit_in_the_reply_overrides_the_declared_one() {
    let weight = ask(FieldSpec { conversion: Some(("lbs".into(), "kg".into())), ..of_type(FieldType::Number) });
    weight.reads(&[("10", 4.5359), ("10 pounds", 4.5359), ("500g", 0.5), ("2 kilos", 2.0)]);
    weight.refuses(&["3 miles"]);
    assert!(matches!(weight.findings("10")[0].verdict, Verdict::Valid { before_conversion: Some(10.0), .. }));
}

#[test]
fn temperatures_convert_with_their_offsets() {
    let heat =
        ask(FieldSpec { conversion: Some(("fahrenheit".into(), "celsius".into())), ..of_type(FieldType::Number) });
    heat.reads(&[("32", 0.0), ("minus 40 degrees", -40.0), ("300K", 26.85)]);
}

#[test]
fn only_units_of_one_family_convert() {
    assert!(can_convert("Miles", "km"));
    assert!(!can_convert("miles", "kg"));
    assert!(!can_convert("usd", "eur"));
}

#[test]
fn one_number_in_two_units_is_two_values() {
    let weight = ask(FieldSpec { conversion: Some(("lbs".into(), "kg".into())), ..of_type(FieldType::Number) });
    weight.refuses(&["2 kg or 2 lb"]);
    weight.reads(&[("2 kg, yes 2 kilos", 2.0)]);
}

#[test]
fn a_number_that_runs_on_through_letters_into_more_digits_is_not_read() {
    ask(of_type(FieldType::Number)).refuses(&["5ft10", "2x4", "1h30"]);
}
