//! The `recognizer` and `synthesizer` of a verb. A key that is null is to be left out.
//!
//! jambonz finds a credential by its vendor and label. Once a verb has one of these objects, the label comes only from
//! there, so the application's own is sent back with it. A vendor, language or voice that is left out stays the application's.

use serde_json::{Value as Json, json};

use crate::telephony::reply::{DEFAULT_LOCALE, ListenSettings, PhoneReply};
use crate::telephony::speech::SsmlSupport;
use crate::telephony::voice::{SpeakingVoice, SpeechAccount, is_same_language, regional_tag, usual_voice, vendor_name};

/// Stands for the application's vendor.
const DEFAULT_VENDOR: &str = "default";
/// jambonz gives `<speak>` to the others as words to say.
const SSML_VENDORS: [&str; 5] = ["aws", "google", "ibm", "microsoft", "nuance"];

pub(super) fn recognizer(listen: &ListenSettings, reply: &PhoneReply) -> Json {
    let account = &reply.defaults.recognizer;
    let vendor = listen.provider.as_deref().map(vendor_name);
    let is_chosen = reply.language.is_some() || listen.language != DEFAULT_LOCALE;
    let language = is_chosen.then(|| regional_tag(&listen.language));
    let takes_boosts = vendor.as_ref().or(account.vendor.as_ref()).is_some_and(|vendor| vendor == "google");
    json!({
        "vendor": vendor.as_deref().unwrap_or(DEFAULT_VENDOR),
        "label": label(vendor.as_deref(), account),
        "language": language,
        "fallbackLabel": account.fallback_label,
        "hints": Some(hints(listen, takes_boosts)).filter(|hints| !hints.is_empty()),
        "model": listen.model,
    })
}

/// jambonz takes a list that is all words or all objects.
fn hints(listen: &ListenSettings, takes_boosts: bool) -> Vec<Json> {
    let hint = |phrase: &String| match listen.boosts.get(phrase) {
        _ if !takes_boosts || listen.boosts.is_empty() => json!(phrase),
        Some(boost) => json!({"phrase": phrase, "boost": boost}),
        None => json!({"phrase": phrase}),
    };
    listen.hints.iter().map(hint).collect()
}

/// None if the application's voice is to speak. It would fail with another vendor or another language.
pub(super) fn synthesizer(voice: &SpeakingVoice, reply: &PhoneReply) -> Option<Json> {
    let account = &reply.defaults.synthesizer;
    // jambonz calls OpenAI's voices `whisper`.
    let vendor = voice.vendor.as_deref().map(|vendor| if vendor == "openai" { "whisper" } else { vendor });
    let (vendor, id, language) = match voice.id.as_deref() {
        Some(id) => (vendor, id, voice.language().or_else(|| reply.language.clone())),
        None => voice_for_language(reply).map(|(id, language)| (None, id, Some(language.to_owned())))?,
    };
    Some(json!({
        "vendor": vendor.unwrap_or(DEFAULT_VENDOR),
        "label": label(vendor, account),
        "voice": id,
        "language": language,
        "fallbackLabel": account.fallback_label,
    }))
}

/// A voice of the application's vendor, if the application's own speaks another language than the conversation's.
fn voice_for_language(reply: &PhoneReply) -> Option<(&'static str, &'static str)> {
    let (language, spoken) = reply.language.as_deref().zip(reply.defaults.spoken_language.as_deref())?;
    usual_voice(reply.defaults.synthesizer.vendor.as_deref()?, language).filter(|_| !is_same_language(language, spoken))
}

pub(super) fn ssml_support(voice: &SpeakingVoice, reply: &PhoneReply) -> SsmlSupport {
    let named = voice.vendor.as_deref().filter(|_| voice.id.is_some());
    match named.or(reply.defaults.synthesizer.vendor.as_deref()) {
        Some(vendor) if SSML_VENDORS.contains(&vendor) => SsmlSupport::Yes,
        Some(vendor) if !vendor.starts_with("custom:") => SsmlSupport::No,
        _ => SsmlSupport::Unknown,
    }
}

/// The application's label belongs to its own vendor. Another vendor is reached by its credential that has no label.
fn label<'a>(vendor: Option<&str>, account: &'a SpeechAccount) -> Option<&'a str> {
    account.label.as_deref().filter(|_| vendor.is_none() || vendor == account.vendor.as_deref())
}
