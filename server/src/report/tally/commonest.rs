//! Counts texts, in bounded memory however many there are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_TEXTS: usize = 2000;
/// In characters. Texts that begin alike for this long count as one.
const MAX_LENGTH: usize = 120;

/// Each text is kept with its count and the first example of it.
pub(crate) struct Commonest<E> {
    /// By the text in lower case, less its spacing and closing marks.
    texts: BTreeMap<String, CountedText<E>>,
    /// False once rare texts have been forgotten, so that a count may be too low.
    pub(crate) is_exact: bool,
}

pub(crate) struct CountedText<E> {
    pub(crate) text: String,
    pub(crate) count: u64,
    pub(crate) example: E,
}

impl<E> Default for Commonest<E> {
    fn default() -> Self {
        Self { texts: BTreeMap::new(), is_exact: true }
    }
}

impl<E> Commonest<E> {
    pub(super) fn add(&mut self, text: &str, example: impl FnOnce() -> E) {
        let text = shortened(text);
        let key = text.trim_end_matches(['.', '!', '?', ' ']).to_lowercase();
        if self.texts.len() >= MAX_TEXTS && !self.texts.contains_key(&key) {
            self.forget_rarer_half();
        }
        self.texts.entry(key).or_insert_with(|| CountedText { text, count: 0, example: example() }).count += 1;
    }

    pub(crate) fn top(&self, how_many: usize) -> Vec<&CountedText<E>> {
        let mut texts: Vec<_> = self.texts.values().collect();
        texts.sort_by_key(|text| Reverse(text.count));
        texts.truncate(how_many);
        texts
    }

    fn forget_rarer_half(&mut self) {
        let median = self.top(MAX_TEXTS / 2).last().map_or(0, |text| text.count);
        self.texts.retain(|_, text| text.count > median);
        self.is_exact = false;
    }
}

/// On one line, and cut short if it is long.
pub(crate) fn shortened(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let kept: String = line.chars().take(MAX_LENGTH).collect();
    if kept.len() < line.len() { kept + "…" } else { kept }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_text_outlasts_any_number_of_rare_ones() {
        let mut texts = Commonest::default();
        for number in 0..5 * MAX_TEXTS {
            texts.add(&format!("rare {number}"), || ());
            if number % 100 == 0 {
                texts.add(if number % 200 == 0 { "A  few." } else { "a few" }, || ());
            }
        }
        let top = texts.top(1)[0];
        assert_eq!((&*top.text, top.count, texts.is_exact), ("A few.", 100, false));
        assert!(texts.texts.len() <= MAX_TEXTS);
    }
}
