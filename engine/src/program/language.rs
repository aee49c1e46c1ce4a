//! Choosing between things that are written once for each language.

use crate::value::Name;

const ANY_LANGUAGE: &str = "default";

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
        let language = locale.split_once(['-', '_']).map(|(language, _)| language);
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
