//! The languages that conversations are held in.
//!
//! `interface` holds the [`Language`] trait and the plain types that cross it, and `shared` the mechanisms that need
//! only a language's word lists. Each other folder is one language, and nothing outside that folder knows a word of
//! it. To add a language, write its folder and list it in `LANGUAGES`.

#[macro_use]
mod shared;

mod english;
mod interface;
mod locale;
mod spanish;
#[cfg(test)]
mod tests;
mod wordless;

use std::sync::OnceLock;

pub(crate) use interface::*;
pub use interface::{Notice, Phrase, WordSets};
pub(crate) use locale::*;

/// The language of a flow that names none, and of the names in any flow.
pub(crate) const DEFAULT: &dyn Language = &english::English;

const LANGUAGES: &[&dyn Language] = &[
    DEFAULT,
    &spanish::WITH_POINT,
    &spanish::WITH_COMMA,
    &wordless::Wordless,
    #[cfg(test)]
    &tests::Invented,
];

/// Something that is built for a language when it is first needed in that language.
#[derive(Debug)]
pub(crate) struct PerLanguage<T>([OnceLock<T>; LANGUAGES.len()]);

impl<T> Default for PerLanguage<T> {
    fn default() -> Self {
        Self([const { OnceLock::new() }; LANGUAGES.len()])
    }
}

impl<T> PerLanguage<T> {
    pub(crate) fn get(&self, language: &dyn Language, build: impl FnOnce() -> T) -> &T {
        let [default, ..] = &self.0;
        let variety = |language: &dyn Language| (language.tag(), language.decimal_mark());
        let own = self.0.iter().zip(LANGUAGES).find(|(_, listed)| variety(**listed) == variety(language));
        own.map_or(default, |(built, _)| built).get_or_init(build)
    }
}

/// The language of a locale such as `en-GB`.
pub(crate) fn for_locale(locale: &str) -> &'static dyn Language {
    let tag = language_of(locale);
    let serves = |language: &&dyn Language| language.tag().eq_ignore_ascii_case(tag) && language.serves(locale);
    LANGUAGES.iter().copied().find(serves).unwrap_or(if tag.is_empty() { DEFAULT } else { &wordless::Wordless })
}

/// Whether the words of a locale's language are read.
pub(crate) fn is_built_in(locale: &str) -> bool {
    for_locale(locale).tag() != wordless::Wordless.tag()
}

impl Notice {
    /// Its words in the language of a locale such as `en-GB`.
    pub fn text(self, locale: &str) -> &'static str {
        for_locale(locale).notice(self)
    }
}

/// Those of every language, since a conversation may change its language.
pub fn word_sets() -> impl Iterator<Item = WordSets> {
    LANGUAGES.iter().filter_map(|language| language.word_sets())
}

/// The words of the chat page, by key, in the language of a locale such as `en-GB`.
pub fn page_words(locale: &str) -> &'static [(&'static str, &'static str)] {
    for_locale(locale).page_words()
}
