//! The words around a value: what leads up to it, closes it, or takes it back.

use crate::language::english::{cleaning, lexicon, traits};
use crate::language::interface::Utterance;
use crate::language::shared::formats::FrameWords;

pub(super) const WORDS: FrameWords = FrameWords {
    cleaning: &cleaning::WORDS,
    is_framing,
    is_own_word: |field, word| traits::is_own_word(field, word) || is_subject_matter(word),
    lead_phrase,
    opens_sentence,
    casts_doubt: |word| is_hedge(word) || matches!(word, "think" | "guess" | "believe" | "old" | "spelled" | "spelt"),
    repairs: REPAIRS,
    with_or_without: &["with", "without"],
    denials: &["not", "isn't", "isnt", "instead of", "rather than"],
    turns: &["it's", "its", "it"],
    but: "but",
    links: &["is", "be", "in", "at", "on"],
};

#[rustfmt::skip]
const REPAIRS: &[&str] = &[
    "sorry", "i mean", "i meant", "actually", "make that", "no", "wait", "scratch that", "or rather", "correction",
    "oops", "or is it", "or was it",
];

word_list! {
    /// Words that say the value is not quite the one that follows.
    is_hedge:
    "before" "after" "about" "around" "near" "maybe" "perhaps" "probably" "if" "or" "than" "between" "until" "since"
    "either" "might" "was" "were" "but"
}

word_list! { is_subject_matter:
    "postcode" "post" "postal" "code" "zip" "zipcode" "eircode" "number" "digits" "date" "birth" "birthday" "dob"
    "born" "live" "name" "surname" "spelled" "spelt" "course" "right" "nope" "nah" "wrong" "said" "see" "let" "mine"
    "its" "cheers" "should" "mean" "meant" "year" "month" "day" "rest" "then"
}

/// Whether the token is grammar, courtesy or the name of what was asked for.
pub(super) fn is_framing(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    let is_was_born = word == "was" && reply.is(at + 1, "born");
    let is_framing = (lexicon::is_function_word(word) && !is_hedge(word)) || is_subject_matter(word) || is_was_born;
    is_framing || word.strip_suffix("'s").is_some_and(is_subject_matter)
}

fn lead_phrase(reply: &Utterance, at: usize) -> Option<usize> {
    let openings = ["it's", "it is", "that is", "this is", "it should be", "it would be", "that would be", "i said"];
    reply.any_phrase(at, &openings).or_else(|| reply.any_phrase(at, &["yes", "no"]).filter(|_| at == 0))
}

fn opens_sentence(reply: &Utterance, at: usize) -> bool {
    let start = reply.skip(at, "and");
    lexicon::is_subject(reply.word(start)) && reply.word(start + 1).len() > 1
}
