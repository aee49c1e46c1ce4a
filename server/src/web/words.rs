//! Puts the page's own words into its HTML, in a flow's language.

use gatherflow_engine::page_words;
use quick_xml::escape::escape;
use serde_json::Value as Json;

/// For a flow that names no language, as in the engine.
pub(super) const DEFAULT_LOCALE: &str = "en-US";

/// `template` with each `{{key}}` replaced by that word, `{{locale}}` by the locale, and `{{words}}` by all the words as
/// JSON, for the scripts.
pub(super) fn fill(template: &str, locale: Option<&str>) -> String {
    let locale = locale.unwrap_or(DEFAULT_LOCALE);
    let all = by_key(locale).to_string();
    let values = page_words(locale).iter().copied().chain([("words", all.as_str()), ("locale", locale)]);
    values.fold(template.to_owned(), |page, (key, text)| page.replace(&format!("{{{{{key}}}}}"), &escape(text)))
}

/// The page's words in the language of `locale`, as one object.
pub(super) fn by_key(locale: &str) -> Json {
    page_words(locale).iter().copied().collect()
}
