//! The languages that conversations are held in.
//!
//! `interface` holds the [`Language`] trait and the plain types that cross it. Each other folder is one language, and
//! nothing outside that folder knows a word of it. To add a language, write its folder and list it in `LANGUAGES`.

#[macro_use]
mod shared;

mod english;
mod interface;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use interface::Notice;
pub(crate) use interface::*;

/// The language of a locale that has none of its own.
pub(crate) const DEFAULT: &dyn Language = &english::English;

const LANGUAGES: &[&dyn Language] = &[
    DEFAULT,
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
        let own = self.0.iter().zip(LANGUAGES).find(|(_, listed)| listed.tag() == language.tag());
        own.map_or(default, |(built, _)| built).get_or_init(build)
    }
}

/// The language of a locale such as `en-GB`.
pub(crate) fn for_locale(locale: &str) -> &'static dyn Language {
    let tag = locale.split(['-', '_']).next().unwrap_or_default();
    LANGUAGES.iter().copied().find(|language| language.tag().eq_ignore_ascii_case(tag)).unwrap_or(DEFAULT)
}

/// The `GB` of `en-GB`, in the case that it is written in.
pub(crate) fn region_of(locale: &str) -> Option<&str> {
    locale.split(['-', '_']).skip(1).take(2).find(|part| matches!(part.len(), 2 | 3))
}

impl Notice {
    /// Its words in the language of a locale such as `en-GB`.
    pub fn text(self, locale: &str) -> &'static str {
        for_locale(locale).notice(self)
    }
}

/// The words of the chat page, by key, in the language of a locale such as `en-GB`.
pub fn page_words(locale: &str) -> &'static [(&'static str, &'static str)] {
    for_locale(locale).page_words()
}
