//! Twilio's names for voices and speech models. One that Twilio does not have is left out, since it would fail the verb.

use crate::telephony::speech::SsmlSupport;
use crate::telephony::voice::{SpeakingVoice, VOICE_PREFIXES, usual_voice, vendor_name};

/// The models for which Twilio picks the vendor.
const GENERIC_MODELS: [&str; 5] =
    ["default", "phone_call", "numbers_and_commands", "experimental_conversations", "experimental_utterances"];
/// Each vendor, the prefix of its models on Twilio, and how the vendor's own names for them begin.
const MODEL_VENDORS: [(&str, &str, &[&str]); 2] =
    [("deepgram", "deepgram_", &["nova"]), ("google", "googlev2_", &["long", "short", "telephony", "chirp"])];

/// Such as `Polly.Amy`.
pub(in crate::telephony) fn voice_name(voice: &SpeakingVoice) -> Option<String> {
    let id = voice.id.as_deref()?;
    let Some(vendor) = voice.vendor.as_deref().filter(|vendor| *vendor != "twilio") else { return Some(id.to_owned()) };
    let (_, prefix) = VOICE_PREFIXES.iter().find(|(known, _)| *known == vendor)?;
    let (first, rest) = id.split_at_checked(1)?;
    let first = if vendor == "aws" { first.to_ascii_uppercase() } else { first.to_owned() };
    Some(format!("{prefix}{first}{rest}"))
}

/// A voice for SSML that names none, since the account's own may be a basic one.
pub(super) fn ssml_voice_name(language: &str) -> Option<String> {
    voice_name(&SpeakingVoice::new(Some("aws"), Some(usual_voice("aws", language)?.0)))
}

/// The basic voices, such as the default `man`, take no SSML (error 13513). ElevenLabs' and Google's Chirp voices take
/// only some.
pub(in crate::telephony) fn ssml_support(voice_name: Option<&str>) -> SsmlSupport {
    match voice_name {
        Some(name) if name.starts_with("Polly.") => SsmlSupport::Yes,
        Some(name) if name.starts_with("Google.") && !name.contains("Chirp") => SsmlSupport::Yes,
        _ => SsmlSupport::No,
    }
}

/// Such as `deepgram_nova-3`.
pub(in crate::telephony) fn speech_model(provider: Option<&str>, model: &str) -> Option<String> {
    let vendor = provider.map(vendor_name).filter(|vendor| vendor != "twilio");
    if GENERIC_MODELS.contains(&model) || MODEL_VENDORS.iter().any(|(_, prefix, _)| model.starts_with(prefix)) {
        return Some(model.to_owned());
    }
    let maker = MODEL_VENDORS.iter().find(|(name, _, families)| {
        vendor.as_deref().is_none_or(|vendor| vendor == *name) && families.iter().any(|it| model.starts_with(it))
    });
    match maker {
        Some((_, prefix, _)) => Some(format!("{prefix}{model}")),
        // With no provider, the author may have written a name of Twilio's that is newer than this table.
        None => vendor.is_none().then(|| model.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_voice_is_named_as_twilio_names_it() {
        let name = |provider, id| voice_name(&SpeakingVoice::new(Some(provider), Some(id)));
        assert_eq!(name("Polly", "amy").unwrap(), "Polly.Amy");
        assert_eq!(name("polly", "Polly.Amy-Neural").unwrap(), "Polly.Amy-Neural");
        assert_eq!(name("google", "en-GB-Standard-A").unwrap(), "Google.en-GB-Standard-A");
        assert_eq!(name("deepgram", "aura"), None);
    }

    #[test]
    fn a_model_gets_its_vendors_prefix_once() {
        let rows = [
            (Some("Deepgram"), "nova-3", Some("deepgram_nova-3")),
            (Some("deepgram"), "deepgram_nova-3", Some("deepgram_nova-3")),
            (None, "nova-2", Some("deepgram_nova-2")),
            (Some("google"), "telephony_short", Some("googlev2_telephony_short")),
            (Some("google"), "phone_call", Some("phone_call")),
            (Some("google"), "command_and_search", None),
            (Some("azure"), "long", None),
        ];
        for (provider, model, expected) in rows {
            assert_eq!(speech_model(provider, model).as_deref(), expected, "{model}");
        }
    }
}
