//! Learns classes of texts from a few examples of each.
//!
//! Two texts are alike by the terms that they share and by the meaning of their words. `ridge` turns a text's likeness
//! to each example into a score for each class. Terms that no example has lower every score, so an off-topic text
//! scores low.

mod confusion;
mod features;
mod ridge;
mod whitening;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use features::ExampleWord;
use features::TermHash;
pub use ridge::{Ridge, dot};
use whitening::Whitening;

use crate::language::Language;

/// The share of likeness that comes from meaning. The rest comes from terms.
const MEANING_SHARE: f32 = 0.4;
/// The penalty of the ridge regression.
const PENALTY: f32 = 0.15;
/// How much the cosine with the mean of a class's examples adds to its score.
const MEAN_WEIGHT: f32 = 0.4;

pub(crate) struct Example<'a> {
    /// A number past the last class makes it an example of no class.
    pub(crate) class: usize,
    pub(crate) words: Vec<ExampleWord<'a>>,
}

#[derive(Debug)]
pub(crate) struct Classifier {
    index: ExampleIndex,
    ridge: Ridge,
    /// The class of each example.
    labels: Vec<usize>,
    /// For each class, the length of the sum of its examples.
    lengths: Vec<f32>,
    /// For each class, how many of its examples hold each stem.
    stems: Vec<BTreeMap<TermHash, usize>>,
    confusions: Vec<(usize, usize)>,
}

/// The examples, ready to be compared with a text.
#[derive(Debug)]
struct ExampleIndex {
    language: &'static dyn Language,
    terms: BTreeMap<TermHash, KnownTerm>,
    whitening: Whitening,
    /// Of length 1, or 0 for an example with no words.
    meanings: Vec<Vec<f32>>,
}

#[derive(Debug)]
struct KnownTerm {
    /// Below 1, and lower the more examples and classes have it.
    weight: f32,
    /// Each example that has it, with its share of that example.
    shares: Vec<(usize, f32)>,
}

impl Classifier {
    /// The examples of a class stand together.
    pub(crate) fn train(examples: &[Example], classes: usize, language: &'static dyn Language) -> Self {
        let mut index = ExampleIndex::weighing(examples, language);
        let likeness: Vec<_> = examples.iter().map(|example| index.add(&example.words)).collect();
        let labels: Vec<_> = examples.iter().map(|example| example.class).collect();
        let mut stems = vec![BTreeMap::new(); classes];
        for (class, counts) in stems.iter_mut().enumerate() {
            for example in examples.iter().filter(|example| example.class == class) {
                let content = example.words.iter().filter(|word| word.is_content(language));
                let distinct: BTreeSet<_> = content.map(|word| word.stem(language)).collect();
                distinct.into_iter().for_each(|stem| *counts.entry(stem).or_default() += 1);
            }
        }
        let confusions = confusion::confusions(&likeness, &labels, &stems);
        let lengths = class_lengths(&likeness, &labels, classes);
        Self { index, ridge: Ridge::fit(likeness, &labels, classes, PENALTY), labels, lengths, stems, confusions }
    }

    /// For each class: near 1 if the text is one of its examples, and near 0 if it is like none.
    pub(crate) fn scores(&self, words: &[ExampleWord]) -> Vec<f32> {
        let (shares, meaning) = self.index.measure(words);
        let likeness = self.index.likeness(&shares, &meaning);
        let mut scores = self.ridge.scores(&likeness);
        for (&class, value) in self.labels.iter().zip(likeness) {
            if let Some((score, length)) = scores.get_mut(class).zip(self.lengths.get(class)) {
                *score += MEAN_WEIGHT * value / length;
            }
        }
        scores
    }

    /// Whether an example of the class holds this content word.
    pub(crate) fn knows(&self, class: usize, word: ExampleWord) -> bool {
        self.stems.get(class).is_some_and(|stems| stems.contains_key(&word.stem(self.index.language)))
    }

    /// The pairs of classes that their examples do not tell apart, the earlier class first.
    pub(crate) fn confusions(&self) -> &[(usize, usize)] {
        &self.confusions
    }
}

impl ExampleIndex {
    /// Knows the weight of each term, and no example yet.
    fn weighing(examples: &[Example], language: &'static dyn Language) -> Self {
        let mut holders: BTreeMap<TermHash, Vec<usize>> = BTreeMap::new();
        for example in examples {
            for term in features::terms(&example.words, language).into_keys() {
                holders.entry(term).or_default().push(example.class);
            }
        }
        let terms = holders.into_iter().map(|(term, classes)| {
            let spread = (classes.len() + 1) * BTreeSet::from_iter(&classes).len();
            // An eighth root. Square roots are exact everywhere, as powers and logarithms are not.
            (term, KnownTerm { weight: 1.0 / (spread as f32).sqrt().sqrt().sqrt(), shares: Vec::new() })
        });
        let terms: BTreeMap<_, _> = terms.collect();
        let meaning =
            |example: &Example| unit(features::meaning(&example.words, language, |term| weight(&terms, term)));
        let classes = examples.chunk_by(|a, b| a.class == b.class).map(|class| class.iter().map(meaning).collect());
        let whitening = Whitening::fit(&classes.collect::<Vec<_>>());
        Self { language, terms, whitening, meanings: Vec::new() }
    }

    /// Adds an example, and says how alike it is to each so far, itself last.
    fn add(&mut self, words: &[ExampleWord]) -> Vec<f32> {
        let (shares, meaning) = self.measure(words);
        for (term, share) in &shares {
            self.terms.entry(*term).and_modify(|known| known.shares.push((self.meanings.len(), *share)));
        }
        self.meanings.push(meaning.clone());
        self.likeness(&shares, &meaning)
    }

    /// A text's terms and its meaning, each as a vector of length 1.
    fn measure(&self, words: &[ExampleWord]) -> (BTreeMap<TermHash, f32>, Vec<f32>) {
        let weight_of = |term| weight(&self.terms, term);
        let mut shares = features::terms(words, self.language);
        shares.iter_mut().for_each(|(term, share)| *share *= weight_of(*term));
        let meaning = unit(self.whitening.apply(features::meaning(words, self.language, weight_of)));
        normalise(shares.values_mut().collect());
        (shares, meaning)
    }

    fn likeness(&self, shares: &BTreeMap<TermHash, f32>, meaning: &[f32]) -> Vec<f32> {
        // The cube keeps near meanings, and drops the faint likeness that any two texts have.
        let by_meaning = self.meanings.iter().map(|other| dot(meaning, other));
        let mut likeness: Vec<_> = by_meaning.map(|cosine| MEANING_SHARE * cosine * cosine * cosine).collect();
        for (term, share) in shares {
            for (example, other) in self.terms.get(term).map_or(&[][..], |known| &known.shares) {
                if let Some(total) = likeness.get_mut(*example) {
                    *total += (1.0 - MEANING_SHARE) * share * other;
                }
            }
        }
        likeness
    }
}

fn weight(terms: &BTreeMap<TermHash, KnownTerm>, term: TermHash) -> f32 {
    terms.get(&term).map_or(1.0, |known| known.weight)
}

fn class_lengths(likeness: &[Vec<f32>], labels: &[usize], classes: usize) -> Vec<f32> {
    let mut squares = vec![0.0; classes];
    for (row, &class) in likeness.iter().zip(labels) {
        let within: f32 = row.iter().zip(labels).filter(|(_, other)| **other == class).map(|(value, _)| value).sum();
        // A row holds each pair once, and ends with the example's likeness to itself.
        squares.get_mut(class).into_iter().for_each(|square| *square += 2.0 * within - row.last().unwrap_or(&0.0));
    }
    squares.into_iter().map(|square: f32| square.max(1.0).sqrt()).collect()
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    normalise(vector.iter_mut().collect());
    vector
}

fn normalise(entries: Vec<&mut f32>) {
    let length = entries.iter().map(|entry| **entry * **entry).sum::<f32>().sqrt();
    entries.into_iter().filter(|_| length > 0.0).for_each(|entry| *entry /= length);
}
