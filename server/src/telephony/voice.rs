//! Speech vendors, voices and language tags, under the names that carriers expect.

/// The voice that a flow asks for.
#[derive(Default, PartialEq)]
pub(super) struct SpeakingVoice {
    /// As [`vendor_name`] gives it.
    pub(super) vendor: Option<String>,
    /// Without a vendor's prefix.
    pub(super) id: Option<String>,
}

/// How the carrier's own application is set up to speak and listen. Only jambonz tells, in a call's first webhook.
#[derive(Clone, Default)]
pub(super) struct SpeechDefaults {
    pub(super) recognizer: SpeechAccount,
    pub(super) synthesizer: SpeechAccount,
    /// The language of its voice.
    pub(super) spoken_language: Option<String>,
}

/// A speech vendor, and the labels that choose among the operator's credentials.
#[derive(Clone, Default)]
pub(super) struct SpeechAccount {
    pub(super) vendor: Option<String>,
    pub(super) label: Option<String>,
    pub(super) fallback_label: Option<String>,
}

/// Each vendor that Twilio has voices of, and the prefix of their names there.
pub(super) const VOICE_PREFIXES: [(&str, &str); 3] =
    [("aws", "Polly."), ("google", "Google."), ("elevenlabs", "ElevenLabs.")];

/// The vendors whose voices each speak one language, in the order of [`USUAL_VOICES`].
const ONE_LANGUAGE_VENDORS: [&str; 3] = ["aws", "google", "microsoft"];
/// A voice of each for the languages that the engine speaks. A language's first row also serves its other regions.
const USUAL_VOICES: [(&str, [&str; 3]); 4] = [
    ("en-US", ["Joanna", "en-US-Standard-C", "en-US-JennyNeural"]),
    ("en-GB", ["Amy", "en-GB-Standard-A", "en-GB-SoniaNeural"]),
    ("es-US", ["Lupe", "es-US-Standard-A", "es-US-PalomaNeural"]),
    ("es-ES", ["Lucia", "es-ES-Standard-C", "es-ES-ElviraNeural"]),
];

/// A voice of `vendor` that speaks `language`, and the tag that the vendor files it under.
pub(super) fn usual_voice(vendor: &str, language: &str) -> Option<(&'static str, &'static str)> {
    let rows = USUAL_VOICES.iter().filter(|(tag, _)| is_same_language(tag, language));
    let (tag, voices) = rows.min_by_key(|(tag, _)| *tag != language)?;
    Some((voices.get(ONE_LANGUAGE_VENDORS.iter().position(|known| *known == vendor)?)?, tag))
}

/// Whatever their regions.
pub(super) fn is_same_language(one: &str, other: &str) -> bool {
    one.split('-').next() == other.split('-').next()
}

impl SpeakingVoice {
    /// An id such as `Polly.Amy` names its vendor itself.
    pub(super) fn new(provider: Option<&str>, id: Option<&str>) -> Self {
        let prefixed = VOICE_PREFIXES.iter().find_map(|(vendor, prefix)| Some((*vendor, id?.strip_prefix(prefix)?)));
        let (provider, id) = prefixed.map_or((provider, id), |(vendor, id)| (Some(vendor), Some(id)));
        Self { vendor: provider.map(vendor_name), id: id.map(str::to_owned) }
    }

    /// The language that an id such as `en-GB-Standard-A` begins with.
    pub(super) fn language(&self) -> Option<String> {
        let mut parts = self.id.as_deref()?.splitn(3, '-');
        let (language, region, _name) = (parts.next()?, parts.next()?, parts.next()?);
        ((2..=3).contains(&language.len()) && region.len() == 2).then(|| standard_tag(&format!("{language}-{region}")))
    }
}

impl SpeechDefaults {
    /// Each setting, under its name in a webhook's query.
    pub(super) fn by_name(&mut self) -> [(&'static str, &mut Option<String>); 7] {
        let Self { recognizer, synthesizer, spoken_language } = self;
        [
            ("stt", &mut recognizer.vendor),
            ("stt_label", &mut recognizer.label),
            ("stt_fallback_label", &mut recognizer.fallback_label),
            ("tts", &mut synthesizer.vendor),
            ("tts_label", &mut synthesizer.label),
            ("tts_fallback_label", &mut synthesizer.fallback_label),
            ("tts_language", spoken_language),
        ]
    }
}

/// One name for a vendor that flows know by several. It is jambonz's.
pub(super) fn vendor_name(provider: &str) -> String {
    match provider.to_ascii_lowercase().as_str() {
        "polly" | "amazon" => "aws".to_owned(),
        "azure" => "microsoft".to_owned(),
        // The operator chose this name, in this letter case.
        name if name.starts_with("custom:") => provider.to_owned(),
        name => name.to_owned(),
    }
}

/// `en_gb` as `en-GB`, and `zh-hant-tw` as `zh-Hant-TW`: the letter case of RFC 5646, section 2.1.1.
pub(super) fn standard_tag(tag: &str) -> String {
    let subtags = tag.trim().split(['-', '_']).enumerate().map(|(position, subtag)| {
        let capitals = match subtag.len() {
            _ if position == 0 => 0,
            2 => 2,
            4 => 1,
            // A part that the standard does not shape, such as the `WLS` of `en-GB-WLS`.
            _ => return subtag.to_owned(),
        };
        let recase = |(at, letter): (usize, char)| {
            if at < capitals { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
        };
        subtag.char_indices().map(recase).collect()
    });
    subtags.collect::<Vec<String>>().join("-")
}

/// Twilio and most vendors refuse a language with no region, so a common one gets the region that it is usually given.
pub(super) fn regional_tag(tag: &str) -> String {
    const USUAL: &str = "ca-ES cs-CZ cy-GB da-DK de-DE el-GR en-US es-ES fi-FI fr-FR he-IL hi-IN hu-HU id-ID is-IS it-IT \
                         ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR ro-RO ru-RU sk-SK sv-SE th-TH tr-TR uk-UA vi-VN";
    let tag = standard_tag(tag);
    let usual = USUAL.split(' ').find(|usual| usual.split('-').next() == Some(&tag));
    usual.map_or(tag, str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_gets_its_standard_form_and_a_region() {
        let tags = ["en_gb", "EN-us", "zh_hant_tw", "es-419", "ES", "en-GB-WLS", "multi"].map(regional_tag);
        assert_eq!(tags, ["en-GB", "en-US", "zh-Hant-TW", "es-419", "es-ES", "en-GB-WLS", "multi"]);
    }

    #[test]
    fn only_some_ids_tell_their_language() {
        let language = |id| SpeakingVoice::new(None, Some(id)).language();
        assert_eq!(language("Google.fil-ph-Neural2-A").unwrap(), "fil-PH");
        assert_eq!([language("Amy-Neural"), language("aura-luna-en")], [None, None]);
    }
}
