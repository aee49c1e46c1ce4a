//! The words of a text, as stand-ins replace them. A number is one word however it is spaced or spelled.

use std::ops::Range;

use gatherflow_engine::inspect::{WordSets, word_sets};

use crate::edit::{self, Edit};

/// `4242 4242`, `4242-4242`, `42,424,242` and `four two 42 4242` are the same word.
pub(super) struct MatchedWord {
    /// In lower case, with digits for digits' names, and with no gaps.
    pub(super) key: String,
    /// The runs of letters and digits that it is written as.
    pub(super) pieces: Vec<Range<usize>>,
}

pub(super) fn is_number(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn has_digit(key: &str) -> bool {
    key.contains(char::is_numeric)
}

/// The digit that a word names, and the words of the language that it does so in.
pub(super) fn digit_named(word: &str) -> Option<(usize, WordSets)> {
    let is_named = |names: &&[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    word_sets().find_map(|language| Some((language.digits.iter().position(is_named)?, language)))
}

pub(super) fn words(text: &str) -> Vec<MatchedWord> {
    let mut words: Vec<MatchedWord> = Vec::new();
    for piece in text.split(|character: char| !character.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        let bytes = start..start + piece.len();
        let key = digit_named(piece).map_or_else(|| piece.to_lowercase(), |(digit, _)| digit.to_string());
        let goes_on = |word: &&mut MatchedWord| {
            let gap = word.pieces.last().and_then(|last| text.get(last.end..start)).unwrap_or_default();
            let marks_thousands = gap == "," && key.len() == 3;
            is_number(&key)
                && is_number(&word.key)
                && (marks_thousands || gap.chars().all(|mark| " -()".contains(mark)))
        };
        match words.last_mut().filter(goes_on) {
            Some(number) => {
                number.key += &key;
                number.pieces.push(bytes);
            }
            None => words.push(MatchedWord { key, pieces: vec![bytes] }),
        }
    }
    words
}

/// `text` with a new key for each word that `stand_in` has one for, in the spacing and letter case of the old.
pub(super) fn replace_words(text: &str, stand_in: impl Fn(&str) -> Option<String>) -> String {
    let mut edits = Vec::new();
    for word in words(text) {
        let Some(new_key) = stand_in(&word.key) else { continue };
        let mut rest = new_key.chars();
        for bytes in word.pieces {
            let old = text.get(bytes.clone()).unwrap_or_default();
            let replacement = if is_number(old) {
                rest.by_ref().take(old.len()).collect()
            } else if let Some((_, language)) = digit_named(old) {
                let digit = rest.next().and_then(|digit| digit.to_digit(10)).unwrap_or_default();
                language
                    .digits
                    .get(digit as usize)
                    .and_then(|names| names.first())
                    .copied()
                    .unwrap_or_default()
                    .to_owned()
            } else {
                in_case_of(old, &new_key)
            };
            edits.push(Edit { bytes, replacement });
        }
    }
    edit::apply(text, edits).0
}

fn in_case_of(old: &str, new: &str) -> String {
    let capitals = old.chars().map(char::is_uppercase).chain(std::iter::repeat(false));
    new.chars()
        .zip(capitals)
        .map(|(letter, capital)| if capital { letter.to_ascii_uppercase() } else { letter })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_one_word_and_keeps_its_spacing_and_spelling() {
        let stand_in = |key: &str| match key {
            "5012345" => Some("9876543".to_owned()),
            "éb7" => Some("xy1".to_owned()),
            _ => None,
        };
        assert_eq!(replace_words("Éb7: five oh 12-345, 6#", stand_in), "Xy1: nine eight 76-543, 6#");
        assert_eq!(replace_words("es cinco cero uno 2345", stand_in), "es nueve ocho siete 6543");
    }
}
