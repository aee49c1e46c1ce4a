//! Puts the page's own words into its HTML, in a flow's language.

use gatherflow_engine::page_words;
use quick_xml::escape::escape;
use serde_json::{Map, Value as Json};

/// For a flow that names no language, as in the engine.
const DEFAULT_LOCALE: &str = "en-US";

/// `template` with each `{{key}}` replaced by that word, `{{locale}}` by the locale, and `{{words}}` by all the words as
/// JSON, for the scripts.
pub(super) fn fill(template: &str, locale: Option<&str>) -> String {
    let locale = locale.unwrap_or(DEFAULT_LOCALE);
    let words = page_words(locale);
    let all: Map<_, _> = words.iter().map(|&(key, text)| (key.to_owned(), text.into())).collect();
    let all = Json::Object(all).to_string();
    let values = words.iter().copied().chain([("words", all.as_str()), ("locale", locale)]);
    values.fold(template.to_owned(), |page, (key, text)| page.replace(&format!("{{{{{key}}}}}"), &escape(text)))
}
