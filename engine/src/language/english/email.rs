//! Email addresses that are said aloud.

use super::{clause, digits, everyday, lexicon};
use crate::language::interface::Utterance;
use crate::language::shared::email::EmailWords;

pub(super) const WORDS: EmailWords = EmailWords {
    at: "at",
    symbol,
    push_piece,
    letter: super::spelling::letter,
    introduces_address,
    leads_to_address: |word| leads_to_address(word) || lexicon::is_preposition(word),
    approves: everyday::approves,
    remarks: REMARKS,
    not_plain: &["oh", "double"],
    zero: &["oh"],
    conjunctions: &["and", "but", "or"],
    also_in_addresses: &["will", "my", "me", "the"],
    capital: &["capital", "uppercase"],
    repairs: clause::REPAIRS,
};

fn push_piece(reply: &Utterance, at: usize, joined: &mut String) -> Option<usize> {
    digits::push_group(reply, at, joined).or_else(|| {
        let is_doubled = reply.is(at, "double") && reply.word(at + 1).len() == 1;
        is_doubled.then(|| joined.push_str(reply.word(at + 1))).map(|()| at + 1)
    })
}

pub(super) fn symbol(word: &str) -> Option<char> {
    match word {
        "dot" | "period" => Some('.'),
        "underscore" | "_" => Some('_'),
        "dash" | "hyphen" | "-" => Some('-'),
        "plus" | "+" => Some('+'),
        _ => None,
    }
}

word_list! { introduces_address: "is" "it's" "its" "that's" "to" "use" "at" "be" "try" "email" "address" }

#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "all in lowercase", "all in lower case", "all lowercase", "all lower case", "in lowercase", "in lower case", "lowercase",
    "lower case", "in small letters", "without spaces", "all small letters", "small letters", "all small", "all caps", "all one word", "as one word", "one word",
    "all together", "together", "with no spaces", "no spaces", "no space", "no dots", "no capitals", "no caps", "um", "uh", "er", "erm",
];

word_list! {
    /// Any other word directly before an email address may be its first part.
    leads_to_address:
    "is" "it's" "its" "that's" "be" "use" "try" "email" "mail" "address" "contact" "me" "it" "and" "or" "just" "no" "sorry"
    "actually" "mean" "meant" "said" "maybe" "probably" "email's" "was" "not" "cc" "then" "instead" "using"
}
