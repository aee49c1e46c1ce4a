//! Which classes their examples do not tell apart.

use std::collections::BTreeMap;

use super::features::TermHash;

/// Two examples with this likeness say the same thing.
const SAME_TEXT: f32 = 0.9;
/// Below this likeness, an example's nearest neighbour is only chance.
const RELATED: f32 = 0.25;
/// Two classes are mixed if this share of their examples have their nearest neighbour in the other class.
const MIXED_SHARE: f32 = 0.4;

/// The pairs of classes that share an example, and those that are mixed while neither has a frequent word of its own.
pub(super) fn confusions(
    likeness: &[Vec<f32>],
    labels: &[usize],
    stems: &[BTreeMap<TermHash, usize>],
) -> Vec<(usize, usize)> {
    // For each pair of classes, the likeness of each example to a nearest neighbour in the other class.
    let mut crossings: BTreeMap<(usize, usize), Vec<f32>> = BTreeMap::new();
    for (example, (row, &class)) in likeness.iter().zip(labels).enumerate() {
        let later = likeness.iter().skip(example + 1).filter_map(|row| row.get(example));
        let others = row.iter().take(example).chain([&0.0]).chain(later).zip(labels);
        let nearest = others.max_by(|(a, _), (b, _)| a.total_cmp(b));
        if let Some((&value, &other)) = nearest.filter(|&(&value, &other)| value >= RELATED && other != class) {
            crossings.entry((class.min(other), class.max(other))).or_default().push(value);
        }
    }
    let size = |class: usize| labels.iter().filter(|&&label| label == class).count();
    let has_own_word = |class: usize, other: usize| {
        let frequent = size(class).div_ceil(3).max(2);
        stems.get(class).zip(stems.get(other)).is_some_and(|(own, others)| {
            own.iter().any(|(stem, &count)| count >= frequent && !others.contains_key(stem))
        })
    };
    crossings.retain(|&(a, b), values| {
        let is_mixed = values.len() as f32 >= MIXED_SHARE * (size(a) + size(b)) as f32;
        let is_shared = values.iter().any(|&value| value >= SAME_TEXT);
        b < stems.len() && (is_shared || (is_mixed && !has_own_word(a, b) && !has_own_word(b, a)))
    });
    crossings.into_keys().collect()
}
