//! What one transcript surely gives a field with a format.

use super::*;

fn postcode(locale: &'static str) -> Gather {
    ask(of_format(Format::PostalCode)).in_locale(locale)
}

#[test]
fn a_postal_code_is_stored_as_its_region_writes_it() {
    postcode("en-GB").reads(&[("cf101ep", "CF10 1EP"), ("W1D 3QU.", "W1D 3QU"), ("ab1 2cd", "AB1 2CD")]);
    postcode("en-US").reads(&[("04101", "04101"), ("04101 2233", "04101-2233"), ("04101-2233", "04101-2233")]);
    postcode("en-CA").reads(&[("v6b4y8", "V6B 4Y8")]);
    postcode("en-IE").reads(&[("t12 x70a", "T12 X70A"), ("d6w f209", "D6W F209")]);
    postcode("en-AU").reads(&[("0870", "0870")]);
    postcode("es-ES").reads(&[("08019", "08019")]);
    postcode("es-MX").reads(&[("06700", "06700")]);
}

#[test]
fn a_postal_code_may_be_spelled_or_stand_in_a_sentence() {
    postcode("en-GB").reads(&[
        ("charlie foxtrot ten, one echo papa", "CF10 1EP"),
        ("C for cat, F as in Fred, 1 0 1 E P", "CF10 1EP"),
        ("um, my postcode is d d double 1 4 r t, thanks", "DD11 4RT"),
        ("yes it's CF10 1EP please", "CF10 1EP"),
        ("Flat 2, 14 Castle Street, Cardiff CF10 1EP", "CF10 1EP"),
        ("CF10 1EP, sorry, CF11 9LJ", "CF11 9LJ"),
        ("not CF10 1EP, it's CF11 9LJ", "CF11 9LJ"),
    ]);
    postcode("en-US").reads(&[("oh four one oh one", "04101"), ("the zip code is 9 7 2 0 1", "97201")]);
}

#[test]
fn the_shape_of_a_postal_code_tells_o_from_zero() {
    postcode("en-GB").reads(&[("y o 1 oh a b", "YO1 0AB")]);
    postcode("en-CA").reads(&[("k o a 1 b o", "K0A 1B0")]);
}

#[test]
fn what_is_no_postal_code_is_not_made_into_one() {
    postcode("en-GB").refuses(&["CF10", "12345", "I don't know", "not CF10 1EP", "CF10 1EP or CF11 9LJ", "CF10 1EPX"]);
    postcode("en-US").refuses(&["0410", "041011", "CF10 1EP", "04101 or 04102"]);
}

#[test]
fn digits_keep_their_zeros_over_pauses() {
    let account = ask(of_format(Format::Digits));
    account.reads(&[
        ("double oh seven, um, forty two", "00742"),
        ("my account number is 0012 3400.", "00123400"),
        ("four one, and then triple nine", "41999"),
    ]);
    account.refuses(&["I haven't got it", "A1234", "1234 extension 5", "1234 or 1235"]);
}

#[test]
fn a_name_is_written_as_names_are() {
    ask(full_name()).reads(&[
        ("femke van der meer", "Femke van der Meer"),
        ("YUSUF BIN TALIB", "Yusuf bin Talib"),
        ("sinead o'rourke-mcgee", "Sinead O'Rourke-McGee"),
        ("DeShawn MacLeod", "DeShawn MacLeod"),
        ("hello, this is Mrs Ines de la Torre speaking", "Ines de la Torre"),
        ("last name Ito, first name Will", "Will Ito"),
        ("it's booked under nia long, thanks", "Nia Long"),
        ("Nia Long, and I need a repeat prescription", "Nia Long"),
    ]);
    ask(full_name()).refuses(&["Femke", "van der Meer", "I don't know", "can you say that again", "12 34"]);
}

#[test]
fn a_name_may_be_spelled_or_said_and_then_spelled() {
    let surname = ask(field("family_name", FieldType::String, ""));
    surname.reads(&[
        ("k o w a l", "Kowal"),
        ("K. O. W. A. L.", "Kowal"),
        ("kilo oscar whiskey alpha lima", "Kowal"),
        ("B for boy, E, double L", "Bell"),
        ("O apostrophe D E A", "O'Dea"),
        ("Reed, that's R E I D", "Reid"),
        ("Reed spelled r-e-i-d", "Reid"),
        ("N G", "Ng"),
    ]);
    ask(full_name()).reads(&[
        ("Jon Reed, R E I D", "Jon Reid"),
        ("John, J O N, Reid", "Jon Reid"),
        ("J O N, R E I D", "Jon Reid"),
        ("Victor Lima", "Victor Lima"),
    ]);
}

#[test]
fn a_surname_may_be_a_common_word_but_no_number_or_reply() {
    let surname = ask(field("who", FieldType::String, "Thanks. And your last name?"));
    surname.reads(&[("Best", "Best"), ("young", "Young"), ("May", "May"), ("my surname is Day", "Day")]);
    surname.refuses(&["4471", "seven", "yes", "no", "sorry?", "hang on"]);
}

#[test]
fn a_particle_does_not_end_a_name_in_a_sentence() {
    ask(field("guest_name", FieldType::String, "What is your name?")).reads(&[
        ("I booked it under Hana binti Yusof", "Hana binti Yusof"),
        ("the table is under Joost van den Bos please", "Joost van den Bos"),
        ("put it under Rana al-Masri", "Rana al-Masri"),
    ]);
}

#[test]
fn a_birth_date_is_read_however_its_digits_are_grouped() {
    ask(of_format(Format::BirthDate)).in_locale("en-GB").reads(&[
        ("0211 1957", "1957-11-02"),
        ("021157", "1957-11-02"),
        ("02111 957", "1957-11-02"),
        ("the 2nd of the 11th, 57", "1957-11-02"),
        ("2 November 1950 7", "1957-11-02"),
        ("November the second, er, nineteen fifty seven.", "1957-11-02"),
        ("I was born on 2 Nov. 19 57", "1957-11-02"),
        ("oh two eleven two thousand and three", "2003-11-02"),
        ("1957-11-02", "1957-11-02"),
        ("19571102", "1957-11-02"),
        ("2 December, no, 2 November 1957", "1957-11-02"),
    ]);
    ask(of_format(Format::BirthDate)).reads(&[("11 2 57", "1957-11-02"), ("25/12/1990", "1990-12-25")]);
}

#[test]
fn a_birth_date_is_in_the_past_and_has_a_year_that_was_said() {
    let born = ask(field("when", FieldType::Date, "What is the patient's date of birth?"));
    born.reads(&[("June 1 26", "2026-06-01"), ("December 1 26", "1926-12-01")]);
    born.refuses(&["June 1st", "6/1", "Tuesday", "June 1990", "February 30 1990", "before June 1 1990"]);
    assert_eq!(born.reason("June 1 2031"), Some(Reason::DateNotInPast));
}

#[test]
fn a_prompt_that_only_mentions_a_birth_date_implies_no_format() {
    let visit = ask(field("visit", FieldType::Date, "I have your date of birth. Which day suits you?"));
    visit.reads(&[("October 2nd", "2026-10-02")]);
}

#[test]
fn any_date_keeps_a_year_that_follows_a_pause_or_has_two_digits() {
    let joined = ask(FieldSpec { temporal: Temporal::Past, ..field("joined", FieldType::Date, "") });
    joined.reads(&[("May 2nd, uh, 1998", "1998-05-02"), ("May 2. 19 98.", "1998-05-02"), ("May 2 98", "1998-05-02")]);
}

#[test]
fn a_format_shares_a_reply_with_other_fields() {
    let born = field("dob", FieldType::Date, "");
    let zip = FieldSpec { name: "zip".into(), ..of_format(Format::PostalCode) };
    let desk = gather([FieldSpec { name: "name".into(), ..full_name() }, born, zip]);
    desk.stores("nia long, born May 2 1998", json!({"name": "Nia Long", "dob": "1998-05-02"}));
    desk.stores("Nia Long, my zip is oh four one oh one", json!({"name": "Nia Long", "zip": "04101"}));
    desk.stores("Nia Long, born May 2", json!({"name": "Nia Long"}));
}

#[test]
fn keys_are_read_as_the_format() {
    let keyed = |format, keys| stored(&Reader::new(vec![of_format(format)]).read_keys(0, keys, caller()));
    assert_eq!(keyed(Format::BirthDate, "110257"), "1957-11-02");
    assert_eq!(keyed(Format::PostalCode, "04101"), "04101");
    for (format, keys) in [(Format::BirthDate, "1102"), (Format::PostalCode, "041"), (Format::PersonName, "22")] {
        assert_eq!(keyed(format, keys), Json::Null, "{keys}");
    }
}

#[test]
fn a_code_gets_the_space_that_its_rule_has() {
    ask(with_rule("plate", r"^[A-Z]{1,2}\d{2} [A-Z]{3}$")).reads(&[
        ("k d 1 9 x r t", "KD19 XRT"),
        ("it's a K19 XRT", "K19 XRT"),
        ("A K 1 9 X R T", "AK19 XRT"),
    ]);
}
