use super::*;

fn with_pattern(source: &str, group: usize) -> FieldSpec {
    FieldSpec {
        pattern: Some(ExtractionPattern { regex: pattern::compile(source).unwrap(), group }),
        ..of_type(FieldType::String)
    }
}

#[test]
fn a_code_may_be_spelled_aloud() {
    ask(with_rule("plate", r"^[A-Z]{2}-\d{3}$")).reads(&[
        ("it's a GT-550, I believe", "GT-550"),
        ("g t dash double five oh", "GT-550"),
        ("G as in golf, tango, dash, five fifty", "GT-550"),
        ("o t dash one two three", "OT-123"),
    ]);
}

#[test]
fn a_run_is_never_cut_to_fit() {
    ask(with_rule("pin", r"^\d{4}$")).refuses(&["12345", "1234 5", "one two three four five"]);
    ask(with_pattern(r"\d{4}", 0)).refuses(&["12345"]);
}

#[test]
fn a_whole_match_need_not_be_the_first_alternative() {
    ask(with_rule("pin", r"\d{4}|\d{6}")).reads(&[("it is 123456", "123456")]);
}

#[test]
fn a_group_is_taken_from_a_match_or_stands_alone() {
    ask(with_pattern(r"bay (\d{2})", 1)).reads(&[("by bay 17 please", "17"), ("one seven", "17")]);
}

#[test]
fn a_capture_is_read_as_the_fields_type() {
    ask(FieldSpec { kind: FieldType::Integer, ..with_pattern(r"x(\d+)", 1) }).reads(&[("bolts x12", 12)]);
}

#[test]
fn with_no_code_the_cleaned_text_is_put_to_the_rule() {
    let colour = ask(with_rule("colour", "^[a-z ]+$"));
    colour.reads(&[("it's pale green.", "pale green")]);
    assert_eq!(colour.reason("Green"), Some(Reason::InvalidValue));
}

#[test]
fn phones_are_stored_in_e164() {
    let phone = ask(of_type(FieldType::Phone));
    phone.reads(&[
        ("call 415.555.0188", "+14155550188"),
        ("eight hundred, five five five, oh one ninety nine", "+18005550199"),
        ("+44 (0) 161 496 0000", "+441614960000"),
        ("00 33 1 99 00 12 34", "+33199001234"),
    ]);
    phone.refuses(&["555 0188", "415 555 0188 9"]);
    phone.in_locale("en-GB").reads(&[("0113 496 0000", "+441134960000")]);
}

#[test]
fn emails_are_typed_or_spoken() {
    let email = ask(of_type(FieldType::Email));
    email.reads(&[
        ("(Ros.O'Dea+x@Example.org).", "ros.o'dea+x@example.org"),
        ("send it to r o s dash two at example dot co dot uk please", "ros-2@example.co.uk"),
    ]);
    email.refuses(&["ros@example", "I am at home", "a@example.org or b@example.org"]);
}

#[test]
fn secret_digits_keep_everything_but_spaces_and_dashes() {
    assert_eq!(ENGLISH.spoken_digits("four-oh double two 09 *#x"), "402209*#x");
    assert_eq!(ENGLISH.spoken_digits("5500, um, 0000. Four, four."), "5500000044");
    assert_eq!(ENGLISH.spoken_digits("12.50"), "12.50");
}
