//! Reads words as the days, months and years of a date that a recogniser may have cut anywhere.

use super::{frame, sounds};
use crate::language::english::{digits, number};
use crate::language::interface::{Cost, Utterance};
use crate::language::shared::formats::DateWords;
use crate::language::shared::formats::characters::HOMOPHONE;

pub(super) const WORDS: DateWords = DateWords {
    frame: &frame::WORDS,
    group,
    ordinal: number::ordinal,
    links: &[
        "of", "the", "in", "on", "day", "month", "year", "slash", "dash", "dot", "stroke", "let", "me", "see", "think",
        "you", "know", "it", "was", "back",
    ],
    and: "and",
};

/// A group of digits, its end and its cost.
fn group(reply: &Utterance, at: usize) -> Option<(String, usize, Cost)> {
    let mut digits = String::new();
    if let Some(end) = digits::push_group(reply, at, &mut digits) {
        return Some((digits, end, 0));
    }
    let word = reply.word(at);
    let mut sounds_like = sounds::homophone(word).into_iter().chain(sounds::near_homophones(word).iter().copied());
    let digit = sounds_like.find(|text| text.parse::<u8>().is_ok()).filter(|_| word != "it")?;
    Some((digit.to_owned(), at + 1, HOMOPHONE))
}
