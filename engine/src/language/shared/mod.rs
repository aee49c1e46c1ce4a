//! The mechanisms of reading that languages have in common.
//!
//! Each holds no word of any language. One that needs words is a struct of word lists and small grammars, which a
//! language fills in as a constant, and whose methods do the reading.

/// Defines a test for membership of a list of lower-case words.
macro_rules! word_list {
    ($(#[$doc:meta])* $visibility:vis $name:ident: $($word:literal)+) => {
        $(#[$doc])*
        $visibility fn $name(word: &str) -> bool {
            matches!(word, $($word)|+)
        }
    };
}

pub(super) mod asked_text;
pub(super) mod clause;
pub(super) mod cleaning;
pub(super) mod clock;
pub(super) mod cued_text;
pub(super) mod date;
pub(super) mod digits;
pub(super) mod doubt;
pub(super) mod email;
pub(super) mod formats;
pub(super) mod free_text;
pub(super) mod length;
pub(super) mod money;
pub(super) mod number;
pub(super) mod party;
pub(super) mod quantities;
pub(super) mod range;
pub(super) mod requests;
pub(super) mod spelling;
pub(super) mod surroundings;
pub(super) mod text_repair;
pub(super) mod traits;
pub(super) mod wording;

use super::interface::Utterance;

/// What a grammar read, and the position after it.
pub(super) type Parsed<T> = Option<(T, usize)>;

/// Reads what starts at a token.
pub(super) type Grammar<T> = fn(&Utterance, usize) -> Parsed<T>;

/// Says where something that starts at a token ends.
pub(super) type Finder = fn(&Utterance, usize) -> Option<usize>;

pub(super) type TokenTest = fn(&Utterance, usize) -> bool;

pub(super) type WordTest = fn(&str) -> bool;

/// Words or phrases in lower case with no accents, with a space between each two tokens.
pub(super) type Words = &'static [&'static str];
