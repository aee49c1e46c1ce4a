//! The languages that conversations are held in.
//!
//! `interface` holds the [`Language`] trait and the plain types that cross it. Each other folder is one language, and
//! nothing outside that folder knows a word of it. To add a language, write its folder and list it in `LANGUAGES`.

mod english;
mod interface;

pub use interface::Notice;
pub(crate) use interface::*;

/// The language of a locale that has none of its own.
pub(crate) const DEFAULT: &dyn Language = &english::English;

const LANGUAGES: &[&dyn Language] = &[DEFAULT];

/// The language of a locale such as `en-GB`.
pub(crate) fn for_locale(locale: &str) -> &'static dyn Language {
    let tag = locale.split(['-', '_']).next().unwrap_or_default();
    LANGUAGES.iter().copied().find(|language| language.tag().eq_ignore_ascii_case(tag)).unwrap_or(DEFAULT)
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
