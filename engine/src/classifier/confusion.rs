//! Which classes their examples do not tell apart.

use std::collections::BTreeMap;

use super::features::Term;

/// Two examples that are this alike say the same.
const SAME_TEXT: f32 = 0.9;
/// Two classes overlap if their examples are at least this share as alike across them as within them.
const OVERLAP: f32 = 0.8;

/// The likeness of the pairs of examples from two classes, or from one.
#[derive(Clone, Copy, Default)]
struct PairLikeness {
    sum: f32,
    count: f32,
    highest: f32,
}

/// Classes that share an example, and those that overlap with no word that marks either.
pub(super) fn confusions(
    likeness: &[Vec<f32>],
    labels: &[usize],
    stems: &[BTreeMap<Term, usize>],
) -> Vec<(usize, usize)> {
    let mut pairs: BTreeMap<(usize, usize), PairLikeness> = BTreeMap::new();
    for (example, (row, &class)) in likeness.iter().zip(labels).enumerate() {
        let mut earlier = row.iter().take(example);
        for run in labels.chunk_by(|a, b| a == b) {
            let other = run.first().copied().unwrap_or(class);
            let pair = pairs.entry((other.min(class), other.max(class))).or_default();
            for &value in earlier.by_ref().take(run.len()) {
                *pair =
                    PairLikeness { sum: pair.sum + value, count: pair.count + 1.0, highest: pair.highest.max(value) };
            }
        }
    }
    let mean = |a, b| pairs.get(&(a, b)).filter(|pair| pair.count > 0.0).map(|pair| pair.sum / pair.count);
    let has_own_word = |class: usize, other: usize| {
        let size = labels.iter().filter(|&&label| label == class).count();
        stems.get(class).zip(stems.get(other)).is_some_and(|(own, others)| {
            own.iter().any(|(stem, &count)| count >= 2 && count * 3 >= size && !others.contains_key(stem))
        })
    };
    let overlap = |a, b| {
        let is_mixed = mean(a, b)? >= OVERLAP * (mean(a, a)? * mean(b, b)?).sqrt();
        Some(is_mixed && !has_own_word(a, b) && !has_own_word(b, a))
    };
    let confused =
        pairs.iter().filter(|&(&(a, b), pair)| a != b && (pair.highest >= SAME_TEXT || overlap(a, b) == Some(true)));
    confused.map(|(&classes, _)| classes).collect()
}
