//! Every English word, phrase and grammar. The rest of `understand` holds none.
//!
//! A grammar is a function from a position in a reply to what starts there and the position after it.

/// Defines a test for membership of a list of lower-case words.
macro_rules! word_list {
    ($(#[$doc:meta])* $visibility:vis $name:ident: $($word:literal)+) => {
        $(#[$doc])*
        $visibility fn $name(word: &str) -> bool {
            matches!(word, $($word)|+)
        }
    };
}

pub(super) mod aside;
pub(super) mod clause;
pub(super) mod cleaning;
pub(super) mod clock;
pub(super) mod cues;
pub(super) mod day;
pub(super) mod digits;
pub(super) mod email;
mod lexicon;
pub(super) mod money;
pub(super) mod names;
pub(super) mod number;
pub(super) mod option_words;
pub(super) mod preferences;
pub(super) mod range;
pub(super) mod relative;
pub(super) mod replies;
pub(super) mod spelling;
pub(super) mod traits;
pub(super) mod units;
pub(super) mod yes_no;

pub(super) use lexicon::{Class, classify, is_function_word};

/// What a grammar read, and the position after it.
pub(super) type Parsed<T> = Option<(T, usize)>;
