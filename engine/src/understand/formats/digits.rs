//! Runs of digits, said in groups and over pauses.

use super::guess::Guess;
use super::reader::FormatReader;
use super::search::{self, SymbolPath};
use crate::language::{Alphabet, Cost, TokenSpan, Utterance};

/// Longer than any account or card number.
const MOST_DIGITS: usize = 64;
const LONE_DIGIT: Cost = 12;

pub(super) fn guesses(reader: &FormatReader, reply: &Utterance, span: TokenSpan, opening: &str) -> Vec<Guess> {
    let is_sentence = reply.words(span.clone()).count() > 1;
    let paths = search::paths(&reader.characters(reply, span.clone(), Alphabet::Digits), span);
    let runs = paths.iter().filter(|path| (1..=MOST_DIGITS).contains(&path.symbols.len()));
    // "I have one" gives no number.
    let cost =
        |path: &SymbolPath<char>| path.cost + if path.symbols.len() == 1 && is_sentence { LONE_DIGIT } else { 0 };
    runs.map(|path| Guess::new(vec![format!("{opening}{}", path.text())], cost(path))).collect()
}

/// The first digits of a number, if the words are plainly digits and more digits could make them valid.
pub(super) fn opening(
    reader: &FormatReader,
    reply: &Utterance,
    span: TokenSpan,
    before: &str,
    is_valid: impl Fn(&str) -> bool,
) -> Option<String> {
    /// The length that a rule wants is found by adding digits, up to this many.
    const MOST_MISSING: usize = 20;
    let digits = format!("{before}{}", reader.plain_characters(reply, span, Alphabet::Digits)?);
    let can_grow = || (1..=MOST_MISSING).any(|missing| is_valid(&format!("{digits}{}", "5".repeat(missing))));
    (digits.len() > 1 && digits.len() < MOST_DIGITS && !is_valid(&digits) && can_grow()).then_some(digits)
}
