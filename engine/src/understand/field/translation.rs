//! A field as a locale's catalogues word it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Choice, FieldSpec};
use crate::language::ByLanguage;
use crate::value::Name;

/// The authored words of each entry of a catalogue. An option may have several: its name, and then synonyms.
pub(crate) type Glossary = BTreeMap<Name, Vec<String>>;

/// Where a field's words in other languages are found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Translations {
    pub(crate) glossaries: Arc<ByLanguage<Arc<Glossary>>>,
    /// What the prompt is looked up by, in order.
    pub(crate) prompt_keys: Vec<Name>,
}

impl Translations {
    /// The words for a prompt or an option.
    fn of(&self, key: &str, locale: &str) -> Option<&[String]> {
        self.glossaries.matching(locale).find_map(|glossary| glossary.get(key)).map(Vec::as_slice)
    }
}

impl FieldSpec {
    /// The field with the prompt that this locale hears, and with its words for each option as further synonyms.
    pub(crate) fn translated(&self, locale: &str) -> Cow<'_, Self> {
        let mut spec = Cow::Borrowed(self);
        let words = |key: &str| self.translations.of(key, locale);
        if let Some([prompt, ..]) = self.translations.prompt_keys.iter().find_map(|key| words(key)) {
            spec.to_mut().written_prompt = Some(self.prompt.clone());
            spec.to_mut().prompt.clone_from(prompt);
        }
        if self.options.iter().any(|option| words(&option.value).is_some()) {
            let with_words = |option: &Choice| Choice {
                synonyms: [words(&option.value).unwrap_or_default(), &option.synonyms].concat(),
                ..option.clone()
            };
            spec.to_mut().options = self.options.iter().map(with_words).collect();
        }
        spec
    }
}
