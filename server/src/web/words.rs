//! Puts the page's own words into its HTML, in a flow's language.

use gatherflow_engine::{inspect, page_words};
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

/// Nobody can join a chat, so the built-in messages that promise a person give way to the page's own.
pub(super) fn without_promises(say: &mut [String], locale: &str) {
    let promises = inspect::promises(locale);
    for (promise, key) in [(promises.escalation, "no_person"), (promises.offer_to_go_on, "offer_to_go_on")] {
        let Some((_, truth)) = page_words(locale).iter().find(|(name, _)| *name == key) else { continue };
        say.iter_mut().filter(|text| **text == promise).for_each(|text| *text = (*truth).to_owned());
    }
}
