//! Which intent a message has: by keywords, else by its likeness to examples.

mod examples;
mod phrases;
mod pick;
mod samples;

use examples::Scorer;
use phrases::Keywords;
pub(crate) use phrases::Phrases;
pub(crate) use pick::picked;
pub(crate) use samples::Samples;

use crate::language::{Language, PerLanguage, Utterance};
use crate::source::Span;
use crate::value::Name;

/// The best intent must lead the next by this much, or the caller is asked which.
const MARGIN: f32 = 0.131;
/// A runner-up with this score is a second request, and the caller is asked which.
const SECOND_REQUEST: f32 = 0.6;
/// This share of the runner-up's score is taken off the best, as an off-topic text scores a little for many intents.
const RUNNER_UP_SHARE: f32 = 0.3;
/// A score and a lead that leave no doubt.
const CERTAIN: (f32, f32) = (0.75, 0.45);
/// A longer list is too much to hear.
const MOST_CHOICES: usize = 3;

/// An intent category, with the ways to recognise it.
#[derive(Clone, Debug, Default)]
pub(crate) struct IntentSpec {
    pub(crate) name: Name,
    /// Where it is first named.
    pub(crate) span: Span,
    pub(crate) description: Option<String>,
    /// The `PATTERNS` under `NLU: categories:`.
    pub(crate) keywords: Vec<String>,
    /// The `PATTERNS` under `NLU: intents:`.
    pub(crate) patterns: Vec<String>,
    pub(crate) examples: Vec<String>,
}

impl IntentSpec {
    /// It has nothing else to be matched by.
    pub(crate) fn is_matched_by_name(&self) -> bool {
        self.keywords.is_empty() && self.patterns.is_empty() && self.examples.is_empty()
    }

    /// What it is called, which counts as further examples. A name such as `menu_2` says nothing.
    fn title(&self) -> impl Iterator<Item = &str> {
        let name = Some(&*self.name).filter(|name| !name.contains(|it: char| it.is_ascii_digit()));
        name.into_iter().chain(self.description.as_deref())
    }
}

/// What a message may be asking for.
#[derive(Clone, Debug, Default)]
pub(crate) struct IntentMatch {
    /// None, the one that it has, or those that it lies between.
    pub(crate) intents: Vec<Name>,
    /// It has one, by a keyword or by a score that leaves no doubt.
    pub(crate) is_certain: bool,
    /// Best first. Empty unless the examples were consulted.
    pub(crate) scores: Vec<(Name, f32)>,
}

#[derive(Debug, Default)]
pub(crate) struct Intents {
    specs: Vec<IntentSpec>,
    /// The keywords and then the patterns. The first of the two to match decides.
    tiers: [Keywords; 2],
    scorers: PerLanguage<Scorer>,
    samples: PerLanguage<Samples>,
}

impl Intents {
    pub(crate) fn new(specs: Vec<IntentSpec>) -> Self {
        let numbered = || specs.iter().enumerate();
        let keywords = numbered().flat_map(|(number, it)| it.keywords.iter().map(move |text| (text.as_str(), number)));
        let patterns = numbered().flat_map(|(number, it)| {
            let name = it.is_matched_by_name().then_some(&*it.name);
            it.patterns.iter().map(String::as_str).chain(name).map(move |text| (text, number))
        });
        Self { tiers: [Keywords::new(keywords), Keywords::new(patterns)], specs, ..Self::default() }
    }

    pub(crate) fn specs(&self) -> &[IntentSpec] {
        &self.specs
    }

    pub(crate) fn named(&self, name: &str) -> Option<&IntentSpec> {
        self.specs.iter().find(|spec| *spec.name == *name)
    }

    pub(crate) fn has_examples(&self) -> bool {
        self.specs.iter().any(|spec| !spec.examples.is_empty())
    }

    /// It is trained when a language first needs it. None if no intent has examples.
    fn scorer(&self, language: &'static dyn Language) -> Option<&Scorer> {
        self.has_examples().then(|| self.scorers.get(language, || Scorer::train(&self.specs, language)))
    }

    /// Trains for this language, and gives the pairs of intents that their examples do not tell apart.
    pub(crate) fn train(&self, language: &'static dyn Language) -> Vec<(&IntentSpec, &IntentSpec)> {
        let Some(scorer) = self.scorer(language) else { return Vec::new() };
        let spec = |class| self.specs.get(scorer.intent_of(class)?);
        scorer.classifier.confusions().iter().filter_map(|&(a, b)| spec(a).zip(spec(b))).collect()
    }

    pub(crate) fn classify(&self, reply: &Utterance) -> IntentMatch {
        let name = |number: usize| self.specs.get(number).map(|spec| spec.name.clone());
        let refusals = reply.language().refusals(reply);
        let mut by_tier = self.tiers.iter().map(|tier| tier.named_in(reply, &refusals));
        if let Some(named) = by_tier.find(|named| !named.is_empty()) {
            let intents: Vec<_> = named.into_iter().filter_map(name).take(MOST_CHOICES).collect();
            return IntentMatch { is_certain: intents.len() == 1, intents, scores: Vec::new() };
        }
        let scorer = self.scorer(reply.language()).filter(|_| reply.has_words());
        let ranking = scorer.map(|scorer| scorer.ranking(reply, &refusals)).unwrap_or_default();
        let scores: Vec<_> = ranking.into_iter().filter_map(|(number, score)| Some((name(number)?, score))).collect();
        let [best, next] = [0, 1].map(|place| scores.get(place).map_or(0.0, |(_, score)| *score));
        let count = scorer.map_or(0, |scorer| candidates(best, next, scorer.floor));
        IntentMatch {
            intents: scores.iter().take(count).map(|(name, _)| name.clone()).collect(),
            is_certain: best >= CERTAIN.0 && best - next >= CERTAIN.1,
            scores,
        }
    }
}

/// How many intents a request with these two best scores may have.
fn candidates(best: f32, next: f32, floor: f32) -> usize {
    let is_clear = best - next >= MARGIN && next < SECOND_REQUEST;
    if is_clear && best - RUNNER_UP_SHARE * next.max(0.0) >= floor {
        1
    } else if best >= floor && next >= floor / 2.0 {
        2
    } else {
        0
    }
}

impl IntentMatch {
    pub(crate) fn only(&self) -> Option<&Name> {
        crate::language::only(&self.intents)
    }
}
