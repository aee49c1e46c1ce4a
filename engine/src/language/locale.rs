//! Locales such as `en-GB`, and choosing between things that are written once for each.

use crate::value::Name;

const ANY_LANGUAGE: &str = "default";

fn is_separator(character: char) -> bool {
    matches!(character, '-' | '_')
}

/// The `en` of `en-GB`.
pub(crate) fn language_of(locale: &str) -> &str {
    locale.split(is_separator).next().unwrap_or_default()
}

/// The `GB` of `en-GB`, in the case that it is written in.
pub(crate) fn region_of(locale: &str) -> Option<&str> {
    locale.split(is_separator).skip(1).take(2).find(|part| matches!(part.len(), 2 | 3))
}

pub(crate) fn same_language(first: &str, second: &str) -> bool {
    language_of(first).eq_ignore_ascii_case(language_of(second))
}

/// Whether it has the shape of `es` or `es-MX`, and is no name such as `spanish`.
pub(crate) fn is_tag(text: &str) -> bool {
    const MOST_PARTS: usize = 4;
    let is_part = |(at, part): (usize, &str)| {
        at < MOST_PARTS && (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let language = language_of(text);
    language.len() <= 3
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && text.split(is_separator).enumerate().all(is_part)
}

/// The language of `tag`, in the region of `locale` if that has one.
pub(crate) fn in_region_of(tag: &str, locale: &str) -> Name {
    match region_of(locale) {
        Some(region) => format!("{}-{region}", language_of(tag).to_ascii_lowercase()).into(),
        None => tag.replace('_', "-").into(),
    }
}

/// Entries by language tag, in the order written.
#[derive(Clone, Debug)]
pub(crate) struct ByLanguage<T>(pub(crate) Vec<(Name, T)>);

impl<T> Default for ByLanguage<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByLanguage<T> {
    pub(crate) fn for_all(entry: T) -> Self {
        Self(vec![(ANY_LANGUAGE.into(), entry)])
    }

    /// The entries for the exact tag, then those for its language, then the `default` ones.
    pub(crate) fn matching<'a>(&'a self, locale: &str) -> impl Iterator<Item = &'a T> {
        let language = locale.split_once(is_separator).map(|(language, _)| language);
        let wanted = [Some(locale), language, Some(ANY_LANGUAGE)].into_iter().flatten();
        wanted.flat_map(|wanted| self.0.iter().filter(move |(tag, _)| same_tag(tag, wanted))).map(|(_, entry)| entry)
    }

    pub(crate) fn pick(&self, locale: &str) -> Option<&T> {
        self.matching(locale).next()
    }
}

/// `fr_ca` is `fr-CA`.
fn same_tag(first: &str, second: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    first.bytes().map(plain).eq(second.bytes().map(plain))
}
