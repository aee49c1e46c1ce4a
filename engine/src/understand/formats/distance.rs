//! How far one spelling is from another, to the ear.

use super::guess::{LOST, MISMATCH};
use crate::language::{Cost, FormatWords};

/// A character that was added or dropped.
const GAP: Cost = 32;

/// An edit distance, in which characters that sound alike are nearer than others.
pub(super) fn spelling_distance(language: &dyn FormatWords, heard: &str, meant: &str) -> Cost {
    let gaps = std::iter::successors(Some(0), |cost: &Cost| Some(cost.saturating_add(GAP)));
    let mut row: Vec<Cost> = gaps.take(meant.chars().count() + 1).collect();
    for heard in heard.chars() {
        let alike = language.misheard_from(heard);
        let mut left = row.first().map_or(0, |cost| cost.saturating_add(GAP));
        let mut next = vec![left];
        for ((meant, &diagonal), &above) in meant.chars().zip(&row).zip(row.iter().skip(1)) {
            let change = match alike.iter().find(|(alike, _)| *alike == meant) {
                _ if heard == meant || heard == LOST => 0,
                Some(&(_, cost)) => cost,
                None => MISMATCH,
            };
            left = above.min(left).saturating_add(GAP).min(diagonal.saturating_add(change));
            next.push(left);
        }
        row = next;
    }
    row.last().copied().unwrap_or(0)
}
