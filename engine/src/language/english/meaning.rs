//! What words mean, as vectors. `tools/routing/word_vectors.py` makes the table.

use super::cues::stem;
use crate::language::interface::{DIMENSIONS, WordVectors};

static VECTORS: WordVectors = WordVectors::new(include_str!("word_vectors.txt"));

/// The table leaves out an inflection that means the same as its base.
pub(super) fn vector(word: &str) -> Option<[f32; DIMENSIONS]> {
    let bases = || [word.trim_end_matches('s').to_owned(), stem(word).to_owned(), format!("{}e", stem(word))];
    VECTORS.get(word).or_else(|| bases().iter().find_map(|base| VECTORS.get(base)))
}
