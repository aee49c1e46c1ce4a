//! One message, as it is to be spoken.

use quick_xml::escape::{partial_escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use serde::Deserialize;

use super::voice::SpeakingVoice;
use crate::transfer::{is_unprintable, one_line};

/// An entry of a turn's `speak`.
#[derive(Deserialize)]
pub(super) struct SpeakEntry {
    pub(super) say: usize,
    ssml: Option<String>,
    provider: Option<String>,
    voice_id: Option<String>,
    speed: Option<f64>,
    barge_in: bool,
}

pub(super) struct SpokenText {
    /// On one line, and with nothing that XML forbids.
    pub(super) text: String,
    /// To speak in place of the text: well formed, and without `<speak>`.
    ssml: Option<String>,
    pub(super) voice: SpeakingVoice,
    speed: Option<f64>,
    pub(super) barge_in: bool,
}

/// Whether the voice that will speak takes SSML. One that does not may read the tags aloud, or fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SsmlSupport {
    Yes,
    No,
    /// It is the operator's own, or jambonz has not said. SSML that the flow's author wrote is sent, and none is added.
    Unknown,
}

impl SpokenText {
    pub(super) fn plain(text: &str) -> Self {
        Self::new(text, None)
    }

    pub(super) fn new(text: &str, entry: Option<&SpeakEntry>) -> Self {
        let text = one_line(text);
        let Some(entry) = entry else {
            return Self { text, ssml: None, voice: SpeakingVoice::default(), speed: None, barge_in: true };
        };
        let ssml = entry.ssml.as_deref().and_then(|ssml| {
            let body = ssml_body(&one_line(ssml));
            if body.is_none() {
                tracing::warn!("a message's SSML is not well formed, so its text is spoken");
            }
            body
        });
        let voice = SpeakingVoice::new(entry.provider.as_deref(), entry.voice_id.as_deref());
        Self { text, ssml, voice, speed: entry.speed.filter(|speed| *speed != 1.0), barge_in: entry.barge_in }
    }

    pub(super) fn has_ssml(&self) -> bool {
        self.ssml.is_some()
    }

    pub(super) fn is_silent(&self) -> bool {
        self.ssml.as_ref().unwrap_or(&self.text).is_empty()
    }

    /// All of it, as the content of `<speak>`. None if its text says it as well as the voice can.
    pub(super) fn markup(&self, support: SsmlSupport) -> Option<String> {
        match (support, &self.ssml) {
            (SsmlSupport::Yes | SsmlSupport::Unknown, Some(ssml)) => Some(self.paced(ssml, support)),
            (SsmlSupport::Yes, None) if self.speed.is_some() => {
                Some(self.paced(&partial_escape(self.text.as_str()), support))
            }
            _ => None,
        }
    }

    /// `markup` at this message's speed, if the voice is known to take that.
    pub(super) fn paced(&self, markup: &str, support: SsmlSupport) -> String {
        match self.speed.filter(|_| support == SsmlSupport::Yes) {
            Some(speed) => format!("<prosody rate=\"{:.0}%\">{markup}</prosody>", speed * 100.0),
            None => markup.to_owned(),
        }
    }
}

/// With single spaces between its words, and no control characters, which no escape makes legal in XML.
/// What `ssml` holds, less any `<speak>`. None if it is not well formed, as that would fail the whole reply.
fn ssml_body(ssml: &str) -> Option<String> {
    if unescape(ssml).ok()?.contains(|it| is_unprintable(it) && !matches!(it, '\t' | '\n' | '\r')) {
        return None;
    }
    let (mut reader, mut writer) = (Reader::from_str(ssml), Writer::new(Vec::new()));
    let mut open = 0_usize;
    loop {
        let event = reader.read_event().ok()?;
        let name = match &event {
            Event::Start(tag) => {
                open += 1;
                tag_name(tag)?
            }
            Event::End(tag) => {
                open = open.checked_sub(1)?;
                tag.name().0
            }
            Event::Empty(tag) => tag_name(tag)?,
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) => "",
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
            Event::Eof => break,
        };
        if name != "speak" {
            writer.write_event(event).ok()?;
        }
    }
    let body = String::from_utf8(writer.into_inner()).ok()?;
    (open == 0).then(|| body.trim().to_owned())
}

/// None if the tag is not well formed.
fn tag_name<'a>(tag: &'a BytesStart) -> Option<&'a str> {
    let name = tag.name().0;
    let has_good_attributes = tag.attributes().all(|attribute| attribute.is_ok_and(|it| !it.value.contains('<')));
    (name.starts_with(char::is_alphabetic) && has_good_attributes).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ssml_loses_its_root_and_keeps_the_rest() {
        let inner = r#"A &amp; B<break time="1s"/><emphasis>now</emphasis>"#;
        let whole = format!(r#"<?xml version="1.0"?><speak version="1.1"> {inner} <!-- aside --></speak>"#);
        assert_eq!(ssml_body(&whole).unwrap(), inner);
        assert_eq!(ssml_body(inner).unwrap(), inner);
    }

    #[test]
    fn ssml_that_is_not_well_formed_is_refused() {
        let unbalanced = ["<s>open", "shut</s>", "<s>a</p>", "</Say><Hangup/><Say>", "1 < 2 > 0/>"];
        for ssml in unbalanced.into_iter().chain(["tea & cake", "&nbsp;", "&#1;", "<break time=1s/>"]) {
            assert_eq!(ssml_body(ssml), None, "{ssml}");
        }
    }
}
