//! The words that a recogniser is told to expect.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use crate::expr::Scope;
use crate::program::{Asr, HintTerms, VocabularyMode};
use crate::value::Value;

// What the carriers accept.
const MAX_HINTS: usize = 500;
const MAX_HINT_CHARS: usize = 100;
const SEPARATORS: [char; 7] = [',', ';', '\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Default)]
pub(super) struct Hints {
    pub(super) words: Vec<String>,
    pub(super) boosts: Map<String, Json>,
    /// In lower case.
    seen: BTreeSet<String>,
}

impl Hints {
    /// The terms of each layer, narrowest first, and then `choices`, until a layer does not `extend`.
    pub(super) fn gather<'a>(
        layers: impl Iterator<Item = &'a Asr>,
        language: &str,
        choices: &[&str],
        scope: &mut dyn Scope,
    ) -> Hints {
        let mut hints = Hints::default();
        for asr in layers {
            if let Some(terms) = asr.terms.pick(language).filter(|_| asr.mode != VocabularyMode::None) {
                hints.add_terms(terms, scope);
            }
            if asr.mode != VocabularyMode::Extend {
                return hints;
            }
        }
        choices.iter().for_each(|choice| hints.add(choice, None));
        hints
    }

    fn add_terms(&mut self, terms: &HintTerms, scope: &mut dyn Scope) {
        let list = match terms {
            HintTerms::Written(list) => list.clone(),
            HintTerms::Bound(path) => path.value(scope).unwrap_or_default(),
        };
        for term in list.as_list().unwrap_or(std::slice::from_ref(&list)) {
            let phrase = if term.as_object().is_some() { term.get("phrase") } else { term.clone() };
            // A sensitive value is neither of these.
            if matches!(phrase, Value::Text(_) | Value::Number(_)) {
                let boost = term.get("boost").as_number().filter(|boost| HintTerms::BOOSTS.contains(boost));
                self.add(&phrase.printed(), boost);
            }
        }
    }

    fn add(&mut self, word: &str, boost: Option<f64>) {
        let word = word.trim();
        let is_usable = !word.is_empty() && word.chars().nth(MAX_HINT_CHARS).is_none() && !word.contains(SEPARATORS);
        if is_usable && self.words.len() < MAX_HINTS && self.seen.insert(word.to_lowercase()) {
            self.words.push(word.to_owned());
            self.boosts.extend(boost.map(|boost| (word.to_owned(), Value::from(boost).to_json())));
        }
    }
}
