//! Codes that are spelled out, or typed in pieces.

use super::digits;
use crate::language::interface::Utterance;
use crate::language::shared::spelling::{RADIO_WORDS, SpellingWords};

pub(super) const WORDS: SpellingWords =
    SpellingWords { digits: &digits::WORDS, letter, is_article, stray: &["a", "i", "ok", "oh"] };

/// Whether this "a" is written unlike the code after it, which has capitals or is typed in pieces: "a M1 1AE".
fn is_article(reply: &Utterance, at: usize) -> bool {
    let is_typed = reply.is_letters(at + 1) && reply.is_glued(at + 2) && reply.is_digits(at + 2);
    let is_small = reply.raw(at) == "a" && reply.is_capitalised(at + 1);
    reply.is(at, "a") && (is_small || is_typed && (at == 0 || reply.raw(at) == "a"))
}

/// "k", "kilo", "K as in kilo", "K for king".
pub(super) fn letter(reply: &Utterance, at: usize) -> Option<(char, usize)> {
    if let Some(end) = reply.any_phrase(at, &["x - ray", "x ray"]) {
        return Some(('X', end));
    }
    let word = reply.word(at);
    let first = word.chars().next().filter(char::is_ascii_alphabetic)?;
    if let Some(example) = reply.phrase(at + 1, "as in") {
        // The example is the easier to hear: "and as in November".
        if word.len() <= 3 && RADIO_WORDS.contains(&reply.word(example)) {
            return Some((reply.word(example).chars().next()?.to_ascii_uppercase(), example + 1));
        }
        // A recogniser may break an example up: "S as in C error".
        let rest = reply.skip(example + 1, "-");
        let is_broken = matches!(reply.word(example), "c" | "see" | "sea") && reply.word(rest).len() > 2;
        if word.len() == 1 && is_broken && !RADIO_WORDS.contains(&reply.word(rest)) {
            return Some((first.to_ascii_uppercase(), rest + 1));
        }
    }
    if word.len() > 1 {
        return RADIO_WORDS.contains(&word).then_some((first.to_ascii_uppercase(), at + 1));
    }
    let example_at =
        reply.any_phrase(at + 1, &["as in", "for", "like"]).filter(|&at| reply.word(at).starts_with(first));
    Some((first.to_ascii_uppercase(), example_at.map_or(at + 1, |at| at + 1)))
}
