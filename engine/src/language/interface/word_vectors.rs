//! A table of word vectors, in which words of like meaning lie close together.

use std::sync::OnceLock;

pub(crate) const DIMENSIONS: usize = 144;

/// Sorted lines, each a word, a space, and characters from `0` to `o` that hold three numbers of two bits.
pub(crate) struct WordVectors {
    text: &'static str,
    rows: OnceLock<Vec<&'static str>>,
}

impl WordVectors {
    pub(crate) const fn new(text: &'static str) -> Self {
        Self { text, rows: OnceLock::new() }
    }

    /// Each entry is -3, -1, 1 or 3.
    pub(crate) fn get(&self, word: &str) -> Option<[f32; DIMENSIONS]> {
        let (rows, start) = (self.rows.get_or_init(|| self.text.lines().collect()), format!("{word} "));
        let packed = rows.get(rows.partition_point(|row| **row < *start))?.strip_prefix(&start)?.as_bytes();
        Some(std::array::from_fn(|at| {
            let levels = packed.get(at / 3).map_or(0, |code| code.wrapping_sub(b'0'));
            f32::from((levels >> (at % 3 * 2)) & 3) * 2.0 - 3.0
        }))
    }
}
