//! What a recogniser writes for Spanish letters and digits.

use super::FRAME;
use crate::language::interface::{Alphabet, Cost, Utterance};
use crate::language::shared::formats::characters::{CharacterWords, HOMOPHONE, STRAY_WORD};
use crate::language::spanish::contact;

pub(super) const WORDS: CharacterWords = CharacterWords {
    frame: &FRAME,
    digits: &contact::DIGITS,
    letter: contact::letter,
    add_digits: |readings, end, group| match readings.alphabet {
        Alphabet::Name => readings.add(end, "", STRAY_WORD),
        _ => readings.add(end, group, 0),
    },
    homophone,
    near_homophones,
    is_echo: |_, _, _| false,
    mark_named,
    stray_cost,
    as_in: &["como en", "de"],
    plain_names: &[],
    passed_over: &["luego", "mayuscula", "minuscula", "letra", "numero"],
};

fn homophone(word: &str) -> Option<&'static str> {
    match word {
        "sero" => Some("0"),
        "un" | "una" => Some("1"),
        "se" => Some("c"),
        "he" | "eh" => Some("e"),
        "ha" | "ah" => Some("a"),
        "oh" => Some("o"),
        _ => contact::letter_named(word),
    }
}

fn near_homophones(word: &str) -> &'static [&'static str] {
    match word {
        "y" => &["i"],
        "el" => &["l"],
        "en" => &["n"],
        "es" => &["s"],
        "que" => &["k", "q"],
        "tos" => &["2"],
        "nuevo" | "mueve" => &["9"],
        _ => &[],
    }
}

fn mark_named(word: &str) -> Option<&'static str> {
    match word {
        "espacio" => Some(" "),
        "apostrofo" | "apostrofe" => Some("'"),
        "guion" | "raya" => Some("-"),
        _ => None,
    }
}

/// "Y" may be the letter or "and".
fn stray_cost(reply: &Utterance, at: usize, alphabet: Alphabet) -> Option<Cost> {
    reply.is(at, "y").then(|| if alphabet == Alphabet::Digits || reply.is(at + 1, "luego") { 0 } else { HOMOPHONE })
}
