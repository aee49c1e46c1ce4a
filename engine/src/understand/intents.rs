//! Keywords and intents: phrases that are matched whole, in any case, with no stemming.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::language::{self, Language, Utterance, WordKind, only};
use crate::value::Name;

#[derive(Clone, Debug)]
struct Phrase {
    words: Vec<String>,
}

impl Phrase {
    fn new(text: &str) -> Option<Self> {
        // Every language cuts a text into the same words.
        let text = Utterance::in_language(text, language::DEFAULT);
        let words: Vec<_> = text.words(text.all()).map(str::to_owned).collect();
        (!words.is_empty()).then_some(Self { words })
    }

    fn is_in(&self, reply: &Utterance) -> bool {
        let starts = reply.all().filter(|&at| self.words.first().is_some_and(|first| reply.is(at, first)));
        starts.into_iter().any(|at| reply.words(at..reply.len()).take(self.words.len()).eq(&self.words))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Phrases {
    phrases: Vec<Phrase>,
}

impl Phrases {
    /// An `_` in a phrase is a space.
    pub(crate) fn new<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        Self { phrases: phrases.into_iter().filter_map(Phrase::new).collect() }
    }

    pub(crate) fn found_in(&self, reply: &Utterance) -> bool {
        self.phrases.iter().any(|phrase| phrase.is_in(reply))
    }
}

/// An intent category, with the ways to recognise it.
#[derive(Clone, Debug, Default)]
pub(crate) struct IntentSpec {
    pub(crate) name: Name,
    /// The `PATTERNS` under `NLU: categories:`.
    pub(crate) keywords: Vec<String>,
    /// The `PATTERNS` under `NLU: intents:`.
    pub(crate) patterns: Vec<String>,
    pub(crate) examples: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Intents {
    /// Keywords and then patterns, each with the best phrase first.
    phrases: Vec<(Phrase, Name)>,
    /// The words of each example.
    examples: Vec<(BTreeSet<String>, Name)>,
}

impl Intents {
    pub(crate) fn new(categories: Vec<IntentSpec>) -> Self {
        let (mut keywords, mut patterns, mut examples) = (Vec::new(), Vec::new(), Vec::new());
        for category in &categories {
            let entry = |text: &str| Some((Phrase::new(text)?, category.name.clone()));
            keywords.extend(category.keywords.iter().filter_map(|text| entry(text)));
            patterns.extend(category.patterns.iter().filter_map(|text| entry(text)));
            patterns
                .extend(entry(&category.name).filter(|_| category.keywords.is_empty() && category.patterns.is_empty()));
            for (example, name) in category.examples.iter().filter_map(|text| entry(text)) {
                examples.push((example.words.into_iter().collect(), name));
            }
        }
        // A phrase that is the whole message has the most words of those that match it.
        let rank = |(phrase, _): &(Phrase, Name)| {
            Reverse((phrase.words.len(), phrase.words.iter().map(String::len).sum::<usize>()))
        };
        keywords.sort_by_key(rank);
        patterns.sort_by_key(rank);
        keywords.append(&mut patterns);
        Self { phrases: keywords, examples }
    }

    /// For each category, words that name it.
    pub(crate) fn phrases_by_category(&self) -> impl Iterator<Item = Vec<String>> {
        let phrases = self.phrases.iter().map(|(phrase, name)| (name, phrase.words.join(" ")));
        let examples = self
            .examples
            .iter()
            .map(|(words, name)| (name, Vec::from_iter(content_words(words, language::DEFAULT)).join(" ")));
        let mut categories: BTreeMap<_, Vec<_>> = BTreeMap::new();
        phrases.rev().chain(examples).for_each(|(name, words)| categories.entry(name).or_default().push(words));
        categories.into_values()
    }

    pub(crate) fn classify(&self, reply: &Utterance) -> Option<&Name> {
        let by_phrase = self.phrases.iter().find(|(phrase, _)| phrase.is_in(reply));
        by_phrase.map(|(_, name)| name).or_else(|| self.by_example(reply))
    }

    /// The category with the example of which the reply holds the highest share: two words and two thirds at least.
    fn by_example(&self, reply: &Utterance) -> Option<&Name> {
        if self.examples.is_empty() {
            return None;
        }
        let said: BTreeSet<&str> = reply.words(reply.all()).collect();
        let shares = self.examples.iter().filter_map(|(words, name)| {
            let words: Vec<_> = content_words(words, reply.language()).collect();
            let held = words.iter().filter(|&word| said.contains(word)).count();
            (held >= 2 && held * 3 >= words.len() * 2).then(|| (held as f64 / words.len() as f64, name))
        });
        let best = shares.clone().map(|(share, _)| share).reduce(f64::max)?;
        only(shares.filter(|&(share, _)| share == best).map(|(_, name)| name).collect::<BTreeSet<_>>())
    }
}

fn content_words<'w>(words: &'w BTreeSet<String>, language: &dyn Language) -> impl Iterator<Item = &'w str> {
    words.iter().map(String::as_str).filter(|word| language.word_kind(word) == WordKind::Content)
}
