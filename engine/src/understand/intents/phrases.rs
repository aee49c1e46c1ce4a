//! Keywords: phrases that are matched whole, in any case, with no stemming, unless the caller refuses them.

use std::cmp::Reverse;

use crate::language::{self, TokenSpan, Utterance, WordKind};

#[derive(Clone, Debug)]
struct IntentPhrase {
    words: Vec<String>,
}

impl IntentPhrase {
    fn new(text: &str) -> Option<Self> {
        // Every language cuts a text into the same words.
        let text = Utterance::in_language(text, language::DEFAULT);
        let words: Vec<_> = text.words(text.all()).map(str::to_owned).collect();
        (!words.is_empty()).then_some(Self { words })
    }

    fn places<'a>(&'a self, reply: &'a Utterance) -> impl Iterator<Item = TokenSpan> + 'a {
        let starts = reply.all().filter(|&at| self.words.first().is_some_and(|first| reply.is(at, first)));
        starts.filter_map(|start| {
            let tokens = (start..reply.len()).filter(|&at| reply.is_word(at)).take(self.words.len());
            let is_whole = tokens.clone().map(|at| reply.word(at)).eq(&self.words);
            Some(start..tokens.last().filter(|_| is_whole)? + 1)
        })
    }
}

/// A phrase that holds the negation itself, such as "don't need", is not refused by it.
fn is_refused(place: &TokenSpan, refusals: &[TokenSpan]) -> bool {
    let latest = refusals.partition_point(|refusal| refusal.start < place.start).checked_sub(1);
    latest.and_then(|latest| refusals.get(latest)).is_some_and(|refusal| place.start < refusal.end)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Phrases {
    phrases: Vec<IntentPhrase>,
}

impl Phrases {
    /// An `_` in a phrase is a space.
    pub(crate) fn new<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        Self { phrases: phrases.into_iter().filter_map(IntentPhrase::new).collect() }
    }

    pub(crate) fn found_in(&self, reply: &Utterance) -> bool {
        let mut places = self.phrases.iter().flat_map(|phrase| phrase.places(reply)).peekable();
        let refusals = places.peek().map(|_| reply.language().refusals(reply)).unwrap_or_default();
        places.any(|place| !is_refused(&place, &refusals))
    }
}

/// The phrases of several categories, each with the number of its category, longest first.
#[derive(Debug, Default)]
pub(super) struct Keywords(Vec<(IntentPhrase, usize)>);

impl Keywords {
    pub(super) fn new<'a>(phrases: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut phrases: Vec<_> =
            phrases.filter_map(|(text, category)| Some((IntentPhrase::new(text)?, category))).collect();
        phrases.sort_by_key(|(it, _)| Reverse((it.words.len(), it.words.iter().map(String::len).sum::<usize>())));
        Self(phrases)
    }

    /// The categories that the reply names, in the order said. Where two phrases overlap, the longer counts.
    pub(super) fn named_in(&self, reply: &Utterance, refusals: &[TokenSpan]) -> Vec<usize> {
        let mut owners = vec![None; reply.len()];
        for (phrase, category) in &self.0 {
            for place in phrase.places(reply).filter(|place| !is_refused(place, refusals)) {
                // A phrase that ends in a function word, such as "left my", takes in the word after it.
                let runs_on =
                    place.len() > 1 && reply.language().word_kind(reply.word(place.end - 1)) == WordKind::Grammar;
                let place = place.start..place.end + usize::from(runs_on && owners.get(place.end) == Some(&None));
                let free = owners.get_mut(place).filter(|tokens| tokens.iter().all(Option::is_none));
                free.unwrap_or_default().fill(Some(*category));
            }
        }
        owners.into_iter().flatten().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Shortest first.
    pub(super) fn of(&self, category: usize) -> impl Iterator<Item = String> {
        self.0.iter().rev().filter(move |(_, owner)| *owner == category).map(|(phrase, _)| phrase.words.join(" "))
    }
}
