//! Transcripts and attempts weighed together, mends, and checks against a record.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::value::Value;

/// A call in which one field is asked again and again. Transcripts of one reply are parted by `|`.
struct Line {
    gather: Gather,
    so_far: HeardSoFar,
    is_spoken: bool,
}

fn line(field: FieldSpec) -> Line {
    Line { gather: ask(field).in_locale("en-GB"), so_far: HeardSoFar::default(), is_spoken: true }
}

fn postcode() -> Line {
    line(of_format(Format::PostalCode))
}

fn sure(value: impl Into<Value>) -> Hearing {
    Hearing::Value { value: value.into(), is_doubtful: false }
}

fn doubtful(value: impl Into<Value>) -> Hearing {
    Hearing::Value { value: value.into(), is_doubtful: true }
}

impl Line {
    fn typed(self) -> Self {
        Self { is_spoken: false, ..self }
    }

    fn attempt(&mut self, transcripts: &str, on_file: Option<&Value>) -> Hearing {
        let texts: Vec<String> = transcripts.split('|').map(str::to_owned).collect();
        let heard = Transcripts { text: &texts[0], alternatives: &texts[1..], is_spoken: self.is_spoken };
        let (Gather { reader, caller, .. }, findings) = (&self.gather, self.gather.findings(heard.text));
        // Every attempt goes through a saved session.
        self.so_far = serde_json::from_str(&serde_json::to_string(&self.so_far).unwrap()).unwrap();
        match on_file {
            Some(on_file) => reader.match_on_file(0, heard, &findings, on_file, *caller, &mut self.so_far),
            None => reader.hear(0, heard, &findings, *caller, &mut self.so_far),
        }
    }

    fn hear(&mut self, transcripts: &str) -> Hearing {
        self.attempt(transcripts, None)
    }

    fn refuse(&mut self, value: impl Into<Value>) -> Option<Value> {
        self.so_far.refuse(&value.into());
        self.so_far.next_best()
    }

    fn passes(mut self, transcripts: &str, on_file: &str) -> bool {
        self.attempt(transcripts, Some(&on_file.into())) == sure(on_file)
    }

    #[track_caller]
    fn mends(&self, proposed: &str, replies: &[(&str, Option<&str>)]) {
        let Gather { reader, caller, .. } = &self.gather;
        for &(reply, expected) in replies {
            let mended = reader.mend(0, &proposed.into(), &Utterance::in_language(reply, caller.language()), *caller);
            assert_eq!(mended, expected.map(Value::from), "{reply:?}");
        }
    }
}

#[test]
fn a_sound_alike_or_a_repair_is_doubtful() {
    assert_eq!(postcode().hear("c f 2 4 3 a b"), sure("CF24 3AB"));
    assert_eq!(postcode().hear("see f to for 3 a bee"), doubtful("CF24 3AB"));
    assert_eq!(postcode().hear("c c f 2 4 3 a b"), doubtful("CF24 3AB"));
    assert_eq!(postcode().typed().hear("c c f 2 4 3 a b"), Hearing::Nothing);
}

#[test]
fn a_repair_of_some_digits_is_never_ignored() {
    let phone = |reply| line(of_type(FieldType::Phone)).hear(reply);
    assert_eq!(phone("020 7946 0171, no wait, 0117"), doubtful("+442079460117"));
    assert_eq!(phone("020 7946 0171, sorry, it ends in 72"), doubtful("+442079460172"));
    assert_eq!(phone("020 7946 0171, sorry, 303"), Hearing::Nothing);
}

#[test]
fn only_what_was_plainly_heard_is_a_rival() {
    assert_eq!(line(of_format(Format::PersonName)).hear("A M O S"), sure("Amos"));
    assert_eq!(postcode().hear("yes, it's g 4 2 8 b d"), sure("G42 8BD"));
    assert_eq!(line(of_format(Format::PersonName)).hear("Amos|Amis"), doubtful("Amos"));
}

#[test]
fn a_code_in_small_letters_is_doubtful() {
    let plate = || line(with_rule("plate", r"^[A-Z]{2}\d{2} [A-Z]{3}$")).typed();
    assert_eq!(plate().hear("it's kd19 xrt"), doubtful("KD19 XRT"));
    assert!(plate().passes("kd19xrt", "KD19 XRT"));
    let invoice = || line(with_rule("invoice", r"^INV\d{3}$"));
    assert_eq!(invoice().hear("inv204"), doubtful("INV204"));
    assert_eq!(invoice().typed().hear("inv204"), Hearing::Nothing);
}

#[test]
fn an_age_is_no_year() {
    assert_eq!(line(of_format(Format::BirthDate)).hear("I'm 62"), Hearing::Nothing);
}

#[test]
fn a_rival_makes_a_code_doubtful_and_is_offered_next() {
    let mut call = postcode();
    assert_eq!(call.hear("c f 2 4 3 a b|c f 2 4 3 a d"), doubtful("CF24 3AB"));
    assert_eq!(call.refuse("CF24 3AB"), Some("CF24 3AD".into()));
    assert_eq!(call.refuse("CF24 3AD"), None);
}

#[test]
fn alternatives_are_read_for_any_type() {
    let mut call = line(of_type(FieldType::Integer));
    assert_eq!(call.hear("sixteen|sixty"), sure(16.0));
    assert_eq!(call.refuse(16.0), Some(60.0.into()));
    assert_eq!(line(of_type(FieldType::Integer)).hear("sticks|six"), doubtful(6.0));
}

#[test]
fn an_option_that_only_sounds_the_same_is_doubtful() {
    let doctor = || line(one_of("doctor", &["Clarke", "Philips", "Tim"]));
    assert_eq!(doctor().hear("Phillips please"), doubtful("Philips"));
    assert_eq!(doctor().hear("Tom"), Hearing::Nothing);
    assert_eq!(doctor().hear("not Clark"), Hearing::Nothing);
}

#[test]
fn a_refused_value_is_not_proposed_again() {
    let mut call = line(of_type(FieldType::Integer));
    call.hear("sixteen");
    assert_eq!(call.refuse(16.0), None);
    assert_eq!(call.hear("sixteen"), Hearing::Nothing);
    assert_eq!(call.hear("sixty"), sure(60.0));
}

#[test]
fn what_two_attempts_agree_on_outranks_either() {
    let mut call = line(full_name());
    call.hear("Mia Lang|Nia Long");
    assert_eq!(call.hear("Leah Wong|Nia Long"), doubtful("Nia Long"));

    let mut call = postcode();
    call.hear("c f 2 4 3 a");
    assert_eq!(call.hear("f 2 4 3 a b"), doubtful("CF24 3AB"));
}

#[test]
fn spelling_one_half_of_a_name_keeps_the_other() {
    let mut call = line(full_name());
    call.hear("Jon Reed");
    call.refuse("Jon Reed");
    assert_eq!(call.hear("R E I D"), doubtful("Jon Reid"));
}

#[test]
fn half_an_answer_is_kept() {
    let halves = |field: FieldSpec, first: &str, missing: Missing, rest: &str, whole: &str| {
        let mut call = line(field);
        assert_eq!(call.hear(first), Hearing::Part(missing), "{first}");
        assert_eq!(call.hear(rest), sure(whole), "{first}, {rest}");
    };
    let born = || of_format(Format::BirthDate);
    halves(born(), "the 2nd of November", Missing::Year, "fifty seven", "1957-11-02");
    halves(born(), "2 November", Missing::Year, "2012", "2012-11-02");
    halves(born(), "November 1957", Missing::Day, "the 2nd", "1957-11-02");
    halves(born(), "1957", Missing::DayAndMonth, "November 2nd", "1957-11-02");
    halves(full_name(), "Nia", Missing::Surname, "it's Long", "Nia Long");
    halves(full_name(), "Mr de Souza", Missing::FirstName, "Rui", "Rui de Souza");
    halves(of_format(Format::PostalCode), "CF24", Missing::Rest, "3 a b", "CF24 3AB");
    halves(of_type(FieldType::Phone), "020 7946", Missing::Rest, "0018", "+442079460018");
    let account = FieldSpec { format: Some(Format::Digits), ..with_rule("account", r"^\d{8}$") };
    halves(account.clone(), "0012", Missing::Rest, "then 3400", "00123400");
    halves(account, "0012", Missing::Rest, "0012 3400", "00123400");
}

#[test]
fn the_same_half_twice_is_a_failure() {
    let mut call = line(of_format(Format::BirthDate));
    assert_eq!(call.hear("2 November"), Hearing::Part(Missing::Year));
    assert_eq!(call.hear("2 November"), Hearing::Nothing);
}

#[test]
fn one_character_of_a_code_is_mended() {
    postcode().mends(
        "CF24 3AB",
        &[
            ("no, the last letter is D", Some("CF24 3AD")),
            ("no the second letter should be an H for hotel", Some("CH24 3AB")),
            ("the first digit is three", Some("CF34 3AB")),
            ("no it ends in P E", Some("CF24 3PE")),
            ("P, not B", Some("CF24 3AP")),
            ("no, not 24, 14", Some("CF14 3AB")),
            ("the B should be a D", Some("CF24 3AD")),
            ("no, it's 3 A D", Some("CF24 3AD")),
            ("no 7 t j", Some("CF24 7TJ")),
            ("no", None),
            ("yes that's right", None),
            ("no, it's CF11 9LJ", None),
            ("the last letter is 7", None),
        ],
    );
}

#[test]
fn a_short_reply_is_no_part_of_a_code() {
    postcode().mends("NR2 4AB", &[("no", None), ("No.", None), ("na", None), ("no no", None), ("no, sorry", None)]);
}

#[test]
fn the_spelling_of_a_name_is_mended() {
    line(full_name()).mends(
        "Alan Clark",
        &[
            ("with two Ls", Some("Allan Clark")),
            ("no, double L", Some("Allan Clark")),
            ("no, Clark with an E on the end", Some("Alan Clarke")),
            ("Adam, not Alan", Some("Adam Clark")),
            ("no, the surname is Clegg", Some("Alan Clegg")),
            ("no, Adam Clegg", None),
            ("A L L A N", None),
        ],
    );
    line(full_name())
        .mends("Katharine Webb", &[("with a C", Some("Catharine Webb")), ("one B", Some("Katharine Web"))]);
    line(full_name()).mends("Sarah Holt", &[("without the H", Some("Sara Holt"))]);
}

#[test]
fn one_part_of_a_date_is_mended() {
    line(of_format(Format::BirthDate)).mends(
        "1967-11-02",
        &[
            ("1957, not 1967", Some("1957-11-02")),
            ("no, fifty seven", Some("1957-11-02")),
            ("no, the 22nd", Some("1967-11-22")),
            ("not November, December", Some("1967-12-02")),
            ("no, the year is 2012", Some("2012-11-02")),
            ("no, the 31st", None),
            ("no, 3 May 1980", None),
        ],
    );
}

#[test]
fn a_record_is_matched_by_any_transcript_or_by_sound() {
    assert!(postcode().passes("c f 2 4 3 a d|see f to 4 3 a b", "cf24 3ab"));
    assert!(line(full_name()).passes("Steven Clark", "Stephen Clarke"));
    assert!(line(of_format(Format::BirthDate)).passes("2 November 1950 7", "1957-11-02"));
    assert!(line(full_name()).typed().passes("ines munoz", "Inés Muñoz"));
    assert!(line(of_type(FieldType::Phone)).passes("oh two oh 7946 0018", "020 7946 0018"));
    assert!(line(of_format(Format::BirthDate)).passes("November 2nd 1957", "02/11/1957"));
    let household: Value = ["Jon Reid", "John Reid"].into_iter().collect();
    assert_eq!(line(full_name()).attempt("john reid", Some(&household)), sure("John Reid"));
    assert_eq!(line(of_type(FieldType::Integer)).attempt("forty", Some(&40.0.into())), sure(40.0));
}

#[test]
fn a_value_that_differs_when_heard_right_never_matches() {
    assert!(!postcode().passes("c f 2 4 3 a b", "CF24 3AD"));
    assert!(!postcode().passes("d d 2 4 a b", "D2 4AB"));
    assert!(!postcode().passes("e 5 v 4 a b", "E55 4AB"));
    assert!(!line(of_format(Format::BirthDate)).passes("2 11 1957", "1957-02-11"));
    assert!(!line(of_format(Format::BirthDate)).passes("2 11 20", "1920-11-02"));
    assert!(!line(full_name()).typed().passes("Steven Clark", "Stephen Clarke"));
    assert!(!line(full_name()).passes("J O N, R E I D", "John Reid"));
    let pairs = [
        ("Tim", "Tom"),
        ("Jan", "Jane"),
        ("Daniel", "Danielle"),
        ("Julian", "Julianne"),
        ("Mary", "Marie"),
        ("Mario", "Maria"),
        ("Eric", "Erica"),
        ("Joan", "John"),
    ];
    for (said, on_file) in pairs {
        assert!(!line(full_name()).passes(&format!("{said} Reid"), &format!("{on_file} Reid")), "{said}");
    }
    assert_eq!(line(full_name()).attempt("Jon Reid", Some(&Value::Null)), Hearing::Nothing);
}

#[test]
fn halves_of_two_wrong_names_do_not_make_the_one_on_file() {
    let (mut call, on_file) = (line(full_name()), Value::from("Nia Long"));
    assert_eq!(call.attempt("Nia Reid", Some(&on_file)), Hearing::Nothing);
    assert_eq!(call.attempt("Jon Long", Some(&on_file)), Hearing::Nothing);
    assert_eq!(call.attempt("Nia", Some(&on_file)), Hearing::Part(Missing::Surname));
    assert_eq!(call.attempt("Long", Some(&on_file)), sure("Nia Long"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(12), ..ProptestConfig::default() })]

    #[test]
    fn any_attempts_leave_little_in_the_session(
        format in prop::sample::select(&[Format::PostalCode, Format::PersonName, Format::BirthDate, Format::Digits][..]),
        attempts in prop::collection::vec("((b|8|19|to|May|é|not|with|sorry|double|last|Ann|'|,|\\|) ?){0,14}", 1..6),
    ) {
        let mut call = line(FieldSpec { needs_full_name: true, ..of_format(format) });
        for attempt in &attempts {
            if let Hearing::Value { value, .. } = call.hear(attempt) {
                let Gather { reader, caller, .. } = &call.gather;
                reader.mend(0, &value, &Utterance::in_language(&attempts[0], caller.language()), *caller);
                prop_assert_ne!(call.refuse(value.clone()), Some(value));
            }
        }
        prop_assert!(serde_json::to_string(&call.so_far).unwrap().len() < 6000);
    }
}

#[test]
fn a_spoken_option_with_a_blurred_sound_is_read_back() {
    let seating = || line(one_of("seating", &["inside", "patio"]));
    assert_eq!(seating().hear("On the patigo, please."), doubtful("patio"));
    assert_eq!(seating().hear("outside"), Hearing::Nothing);
    assert_eq!(seating().typed().hear("patigo"), Hearing::Nothing);
}
