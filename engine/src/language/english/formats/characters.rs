//! The words for letters and digits, and what a recogniser mistakes them for.

use super::{frame, sounds};
use crate::language::english::{digits, spelling};
use crate::language::interface::{Alphabet, Cost, Utterance};
use crate::language::shared::formats::characters::{
    CharacterWords, ECHO, HOMOPHONE, NEAR_HOMOPHONE, Readings, STRAY_SMALL_WORD, STRAY_WORD,
};

pub(super) const WORDS: CharacterWords = CharacterWords {
    frame: &frame::WORDS,
    digits: &digits::WORDS,
    letter: spelling::letter,
    add_digits,
    homophone: sounds::homophone,
    near_homophones: sounds::near_homophones,
    is_echo: sounds::is_echo,
    mark_named,
    stray_cost,
    as_in: &["as in", "for", "4"],
    plain_names: &["oh"],
    passed_over: &["then", "capital", "letter", "number"],
};

fn add_digits(readings: &mut Readings, end: usize, group: &str) {
    let reply = readings.reply;
    let is_oh = matches!(reply.word(end - 1), "o" | "oh") && readings.alphabet != Alphabet::Digits;
    readings.add(end, group, if is_oh { 2 } else { 0 });
    if readings.alphabet == Alphabet::Name {
        readings.add(end, &group.replace('0', "o").replace('8', "a"), NEAR_HOMOPHONE);
        readings.add(end, "", STRAY_WORD);
    }
    if readings.alphabet != Alphabet::LettersAndDigits {
        return;
    }
    // "Seventy" and "seven T" sound the same, and "fifty one" may come as "50 1".
    if let Some(tens) = group.strip_suffix('0').filter(|tens| tens.ends_with(|digit| digit > '1')) {
        readings.add(end, &format!("{tens}t"), ECHO + HOMOPHONE);
        if reply.digits(end, 1..=1).is_some() {
            readings.add(end, tens, NEAR_HOMOPHONE);
        }
    }
    if reply.is(end, "t") {
        readings.add(end + 1, group, ECHO);
        readings.add(end + 1, &format!("{group}0"), ECHO + HOMOPHONE);
    }
}

fn mark_named(word: &str) -> Option<&'static str> {
    match word {
        "space" => Some(" "),
        "apostrophe" => Some("'"),
        "dash" | "hyphen" => Some("-"),
        _ => None,
    }
}

fn stray_cost(reply: &Utterance, at: usize, alphabet: Alphabet) -> Option<Cost> {
    match reply.word(at) {
        "and" if alphabet == Alphabet::Digits || reply.is(at + 1, "then") => Some(0),
        "a" | "an" | "i" if at == 0 => Some(STRAY_SMALL_WORD),
        "a" | "an" | "i" if frame::is_framing(reply, at - 1) && reply.word_before(at).len() > 2 => Some(HOMOPHONE),
        "i" if reply.word(at + 1).len() > 3 && !reply.class(at + 1).is_number() => Some(STRAY_SMALL_WORD / 2),
        _ => None,
    }
}
