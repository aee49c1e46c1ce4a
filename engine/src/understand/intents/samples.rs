//! Messages that are known to have each intent, for a search to try.

use super::Intents;
use crate::language::{Language, Utterance};

const EXAMPLES_PER_INTENT: usize = 3;
/// How many mixed messages are tried, for one that lies between two intents.
const MOST_MIXTURES: usize = 400;

#[derive(Debug)]
pub(crate) struct Samples {
    /// For each intent, its phrases and then some examples.
    pub(crate) by_intent: Vec<Vec<String>>,
    /// A message that the caller is asked about, if one was found.
    pub(crate) between: Option<String>,
}

impl Samples {
    pub(crate) fn of<'a>(intents: &'a Intents, language: &'static dyn Language) -> &'a Self {
        intents.samples.get(language, || Self::find(intents, language))
    }

    fn find(intents: &Intents, language: &'static dyn Language) -> Self {
        let classify = |text: &str| intents.classify(&Utterance::in_language(text, language));
        let by_intent = intents.specs.iter().enumerate().map(|(number, spec)| {
            let examples = spec.examples.iter().filter(|text| classify(text).only() == Some(&spec.name));
            let phrases = intents.tiers.iter().rev().flat_map(|tier| tier.of(number));
            phrases.chain(examples.take(EXAMPLES_PER_INTENT).cloned()).collect()
        });
        let by_intent: Vec<Vec<String>> = by_intent.collect();
        let pairs = by_intent.iter().enumerate().flat_map(|(number, later)| {
            by_intent.iter().take(number).flat_map(move |earlier| earlier.iter().zip(later))
        });
        let mut tried = pairs.flat_map(|(first, second)| mixtures(first, second)).take(MOST_MIXTURES);
        let between = tried.find(|text| classify(text).intents.len() > 1);
        drop(tried);
        Self { by_intent, between }
    }
}

/// Both texts, and then with fewer and fewer words of one, so that the scores of their intents cross.
fn mixtures<'a>(first: &'a str, second: &'a str) -> impl Iterator<Item = String> + 'a {
    let shortened = |whole: &'a str, cut: &'a str| {
        let words: Vec<_> = cut.split_whitespace().collect();
        (0..words.len()).map(move |skipped| format!("{whole}, {}", words.get(skipped..).unwrap_or_default().join(" ")))
    };
    shortened(first, second).chain(shortened(second, first))
}
