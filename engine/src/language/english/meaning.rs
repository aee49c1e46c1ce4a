//! What the classifier knows of English. `tools/routing/word_vectors.py` makes the table of word vectors.

use super::cues::stem;
use crate::language::interface::{DIMENSIONS, WordVectors};

static VECTORS: WordVectors = WordVectors::new(include_str!("word_vectors.txt"));

#[rustfmt::skip]
pub(super) const REQUEST_OPENINGS: &[&str] = &[
    "I want to", "I want a", "I would like to", "I'd like to", "I'd like a", "I need to", "I need a", "I need an",
    "I need my", "I have a", "I am", "it is", "can you", "could you please", "can I", "can I get a", "how do I",
    "how much is", "how many", "what is the", "what is my", "what are the", "where is the", "when is the",
    "who is the", "why is my", "is there a", "do you have", "do you know", "tell me about the",
];

/// The table leaves out an inflection that means the same as its base.
pub(super) fn vector(word: &str) -> Option<[f32; DIMENSIONS]> {
    let bases = || [word.trim_end_matches('s').to_owned(), stem(word).to_owned(), format!("{}e", stem(word))];
    VECTORS.get(word).or_else(|| bases().iter().find_map(|base| VECTORS.get(base)))
}
