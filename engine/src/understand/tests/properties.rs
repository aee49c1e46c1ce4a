//! Whatever is written out in a supported form reads back as itself, and no text panics.

use chrono::{Datelike, NaiveDate};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

fn in_words(number: u64) -> String {
    let scales = [(1_000_000_000, "billion"), (1_000_000, "million"), (1000, "thousand"), (100, "hundred")];
    match (scales.into_iter().find(|&(size, _)| number >= size), number as usize) {
        (Some((size, name)), _) => match number % size {
            0 => format!("{} {name}", in_words(number / size)),
            rest @ ..100 => format!("{} {name} and {}", in_words(number / size), in_words(rest)),
            rest => format!("{} {name} {}", in_words(number / size), in_words(rest)),
        },
        (None, small @ ..20) => SMALL[small].to_owned(),
        (None, round) if round % 10 == 0 => TENS[round / 10 - 2].to_owned(),
        (None, other) => format!("{}-{}", TENS[other / 10 - 2], SMALL[other % 10]),
    }
}

fn with_commas(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}

fn digit_by_digit(digits: &str) -> String {
    digits.bytes().map(|digit| SMALL[usize::from(digit - b'0')]).collect::<Vec<_>>().join(" ")
}

fn ranked(day: u32) -> String {
    let ending = match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{day}{ending}")
}

fn carrier() -> impl Strategy<Value = &'static str> {
    select(&["_", "_.", "It's _, thanks", "Um, let's say _ please", "I think _ would be best!"][..])
}

fn whole_number() -> impl Strategy<Value = u64> {
    prop_oneof![0..130_u64, 0..100_000_u64, 0..999_999_999_999_u64]
}

#[track_caller]
fn reads_back(kind: FieldType, carrier: &str, forms: &[String], expected: impl Into<Json>) {
    let (field, expected) = (ask(of_type(kind)), expected.into());
    for form in forms {
        field.reads(&[(&carrier.replace('_', form), expected.clone())]);
    }
}

/// A field of every kind and shape.
fn every_field() -> Vec<FieldSpec> {
    use FieldType::{Boolean, Currency, Date, DateTime, Email, Integer, Location, String, Text, Time};
    let named = [
        ("guests", Integer),
        ("price", Currency),
        ("start", Date),
        ("end", DateTime),
        ("time", Time),
        ("cover", Boolean),
        ("email", Email),
        ("origin", Location),
        ("to_town", Location),
        ("name", String),
        ("shop_name", String),
        ("title", String),
        ("topic", String),
        ("note", Text),
    ];
    let mut fields: Vec<_> = named.into_iter().map(|(name, kind)| field(name, kind, "Is that right?")).collect();
    fields.extend([
        one_of("size", &["a", "2", "half board", "-"]),
        with_rule("code", r"^\w\d$"),
        of_type(FieldType::Phone),
    ]);
    let shaped = [(Shape::List, DateTime), (Shape::List, String), (Shape::Range, Integer)];
    fields.extend(shaped.map(|(shape, kind)| FieldSpec { shape, ..of_type(kind) }));
    fields
}

fn survives(text: &str, asked: usize) {
    static READER: std::sync::LazyLock<Reader> = std::sync::LazyLock::new(|| Reader::new(every_field()));
    let reply = utterance(text);
    let standings: Vec<_> =
        (0..20).map(|field| if (field + asked) % 3 == 1 { Standing::Filled } else { Standing::Open }).collect();
    let situation = Situation {
        standings: &standings,
        asked: Some(asked),
        corrections: asked.is_multiple_of(2),
        digressing: false,
    };
    let findings = READER.read(&reply, situation, caller());
    assert!(findings.is_sorted_by(|a, b| a.field < b.field));
    for finding in findings.iter().chain(&READER.infer(&reply, &standings, &[true; 20], caller())) {
        assert!(text.get(finding.words.clone()).is_some());
    }
    READER.read_keys(asked, text, caller());
    READER.check(asked, &text.into(), caller());
    assert!(ENGLISH.yes_or_no(&reply).is_none_or(|answer| text.get(answer.rest).is_some()));
    ENGLISH.preferences(&reply);
    ENGLISH.spoken_digits(text);
}

const PIECES: &str = "\
    a an the my is it's I I'm no not yes or and but to from for at on in of by me one two twenty oh double \
    hundred million half quarter point minus first 3rd 0 1 12 31 2026 007 99999999999999999999 May March Friday \
    next last week day days ago tomorrow tonight evening pm p m noon past dollars cents $ + - / : . , ? ! ( ) ' \
    @ # dot dash Hull The sorry change please thank you name town people T Z k é 🙂 שלום İ";

fn word_salad() -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split_whitespace().collect::<Vec<_>>()), select(&[" ", " ", " ", ""][..]));
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.into_iter().flat_map(<[&str; 2]>::from).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_whole_number_reads_back(number in whole_number(), carrier in carrier()) {
        let typed = number.to_string();
        let forms = [digit_by_digit(&typed), with_commas(number), in_words(number), typed];
        reads_back(FieldType::Integer, carrier, &forms, number);
    }

    #[test]
    fn a_negative_decimal_reads_back(whole in 0..5000_u64, decimals in "[0-9]{0,3}[1-9]", carrier in carrier()) {
        let typed = format!("-{whole}.{decimals}");
        let spoken = format!("minus {} point {}", in_words(whole), digit_by_digit(&decimals));
        reads_back(FieldType::Number, carrier, &[typed.clone(), spoken], typed.parse::<f64>().unwrap());
    }

    #[test]
    fn an_amount_reads_back(whole in 0..2_000_000_u64, cents in 0..100_u64, carrier in carrier()) {
        let typed = format!("{whole}.{cents:02}");
        let forms = [
            format!("${}.{cents:02}", with_commas(whole)),
            format!("{typed} EUR"),
            format!("GBP {typed}"),
            format!("{whole} dollars {cents} cents"),
            format!("{} dollars and {} cents", in_words(whole), in_words(cents)),
        ];
        reads_back(FieldType::Currency, carrier, &forms, typed.parse::<f64>().unwrap());
    }

    #[test]
    fn a_date_reads_back(days in 694_000..766_000, carrier in carrier()) {
        let date = NaiveDate::from_num_days_from_ce_opt(days).unwrap();
        let patterns =
            ["%F", "%-m/%-d/%Y", "%m.%d.%Y", "%m%d%Y", "%B %-d, %Y", "%-d %b %Y", "%A, %B %-d %Y", "%d-%b-%Y"];
        let mut forms = patterns.map(|pattern| date.format(pattern).to_string()).to_vec();
        let spoken_year = match (date.year() as u64 / 100, date.year() as u64 % 100) {
            (_, ..10) => in_words(date.year() as u64),
            (century, year) => format!("{} {}", in_words(century), in_words(year)),
        };
        forms.push(format!("the {} of {} {spoken_year}", ranked(date.day()), date.format("%B")));
        reads_back(FieldType::Date, carrier, &forms, date.to_string());
    }

    #[test]
    fn a_count_of_days_reads_back(days in 2..900_u64, carrier in carrier()) {
        let date = caller().now.0.date_naive() + chrono::Days::new(days);
        let forms = [format!("in {days} days"), format!("{} days from now", in_words(days))];
        reads_back(FieldType::Date, carrier, &forms, date.to_string());
    }

    #[test]
    fn a_time_reads_back(hour in 0..24_u64, minute in 1..60_u64, carrier in carrier()) {
        let on_face = (hour + 11) % 12 + 1;
        let (half, part) = if hour < 12 { ("a.m.", "in the morning") } else { ("PM", "in the afternoon") };
        let spoken_minute = format!("{}{}", if minute < 10 { "oh " } else { "" }, in_words(minute));
        let forms = [
            format!("{on_face}:{minute:02} {half}"),
            format!("{on_face}.{minute:02}{half}"),
            format!("{on_face}:{minute:02} {part}"),
            format!("{} {spoken_minute} {half}", in_words(on_face)),
            format!("{} minutes past {on_face} {part}", in_words(minute)),
        ];
        reads_back(FieldType::Time, carrier, &forms, format!("{hour:02}:{minute:02}"));
        let moments = forms.map(|time| format!("{time} tomorrow"));
        reads_back(FieldType::DateTime, carrier, &moments, format!("2026-09-17T{hour:02}:{minute:02}:00"));
    }

    #[test]
    fn no_row_of_words_panics(text in word_salad()) {
        (0..20).for_each(|asked| survives(&text, asked));
    }

    #[test]
    fn no_characters_panic(text in any::<String>(), asked in 0..20_usize) {
        survives(&text, asked);
    }
}

#[test]
fn the_longest_replies_are_read_to_the_end() {
    for (asked, piece) in
        ["9", "one ", "May 3, ", "from Hull to ", "a@", "🙂", "שלום ", "my name is "].into_iter().enumerate()
    {
        survives(&piece.repeat(10_000 / piece.chars().count()), asked);
    }
}
