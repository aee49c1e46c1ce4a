//! What a text is compared by: its terms, and the meaning of its words.

use std::collections::BTreeMap;

use crate::language::{DIMENSIONS, Language, WordKind};

/// How much each kind of term counts, beside a word's stem at 1.
const WORD_PAIR: f32 = 0.6;
const FIRST_WORD: f32 = 0.5;
const WORD_START: f32 = 0.5;
const LETTER_RUNS: f32 = 0.7;
/// The size of a made-up vector's entries, where a real one has 1 or 3.
const MADE_UP_SIZE: f32 = 0.5;
/// Later words are not read, which bounds the cost of a text.
const MAX_WORDS: usize = 200;
const MAX_LETTERS: usize = 30;

/// The hash of a stem, a pair of stems or a run of letters.
pub(super) type TermHash = u64;

/// One word of a text, in lower case.
#[derive(Clone, Copy)]
pub(crate) struct ExampleWord<'a> {
    pub(crate) text: &'a str,
    /// The speaker does not want it. It then has nothing in common with the same word when it is wanted.
    pub(crate) is_refused: bool,
}

impl ExampleWord<'_> {
    pub(super) fn is_content(self, language: &dyn Language) -> bool {
        language.word_kind(self.text) == WordKind::Content
    }

    pub(super) fn stem(self, language: &dyn Language) -> TermHash {
        // Every number is the same word.
        let is_number = self.text.starts_with(|it: char| it.is_ascii_digit());
        self.term('w', if is_number { "0" } else { language.stem(self.text) }.chars())
    }

    fn term(self, kind: char, letters: impl Iterator<Item = char>) -> TermHash {
        letters.map(u64::from).fold(mixed(kind.into(), self.is_refused.into()), mixed)
    }
}

/// The step of SplitMix64, which is the same on every machine.
fn mixed(state: u64, value: u64) -> u64 {
    let mut bits = state.rotate_left(23) ^ value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Each term once, with how much it counts.
pub(super) fn terms(words: &[ExampleWord], language: &dyn Language) -> BTreeMap<TermHash, f32> {
    let (mut terms, mut previous) = (BTreeMap::new(), None);
    for word in words.iter().take(MAX_WORDS) {
        let stem = word.stem(language);
        terms.insert(stem, 1.0);
        terms.insert(mixed(previous.unwrap_or(0), stem), if previous.is_some() { WORD_PAIR } else { FIRST_WORD });
        previous = Some(stem);
        if word.is_content(language) {
            terms.insert(word.term('s', language.stem(word.text).chars().take(4)), WORD_START);
            let letters = language.stem(word.text).chars().take(MAX_LETTERS);
            let letters: Vec<_> = ['<'].into_iter().chain(letters).chain(['>']).collect();
            let runs: Vec<_> = (3..=5).flat_map(|length| letters.windows(length)).collect();
            let weight = LETTER_RUNS / (runs.len() as f32).sqrt();
            terms.extend(runs.iter().map(|run| (word.term('r', run.iter().copied()), weight)));
        }
    }
    terms
}

/// The weighted sum of the words' vectors.
pub(super) fn meaning(words: &[ExampleWord], language: &dyn Language, weight_of: impl Fn(TermHash) -> f32) -> Vec<f32> {
    let mut sum = vec![0.0; DIMENSIONS];
    for word in words.iter().take(MAX_WORDS) {
        let stem = word.stem(language);
        let weight = weight_of(stem);
        let vector = language.word_vector(word.text).filter(|_| !word.is_refused).unwrap_or_else(|| made_up(stem));
        sum.iter_mut().zip(vector).for_each(|(total, entry)| *total += weight * entry);
    }
    sum
}

/// A vector for a word that has none, which is close to that of no other word.
fn made_up(stem: TermHash) -> [f32; DIMENSIONS] {
    std::array::from_fn(|at| if mixed(stem, at as u64) & 1 == 0 { MADE_UP_SIZE } else { -MADE_UP_SIZE })
}
