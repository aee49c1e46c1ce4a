//! A reply as TwiML.

use quick_xml::escape::{escape, partial_escape};

use crate::telephony::config::Destination;
use crate::telephony::reply::{Listen, Next, PAUSE_SECONDS, RING_SECONDS, Reply};
use crate::telephony::speech::{Speech, Voice, one_line};

const MAX_DOCUMENT_BYTES: usize = 64_000;
/// A `<Say>` takes 3,000 characters in the strictest voice, and 4,500 once URL-encoded. This is under both by either
/// count, with room for a `<prosody>`.
const MAX_SAY_SIZE: usize = 2_900;

/// An attribute that has no value is left out.
type Attribute = (&'static str, Option<String>);

/// Hints are dropped, last first, to make it fit. None if it is too long even so.
pub(super) fn document(reply: &Reply) -> Option<String> {
    let hints = if let Next::Gather { listen, .. } = &reply.next { listen.hints.len() } else { 0 };
    let counts = std::iter::successors(Some(hints), |count| (*count > 0).then_some(count * 3 / 4));
    counts.map(|hints| response(reply, hints)).find(|document| document.len() <= MAX_DOCUMENT_BYTES)
}

fn response(reply: &Reply, hints: usize) -> String {
    let (heard_out, prompt) = reply.split_at_barge_in();
    let next = match &reply.next {
        Next::Gather { listen, url } => element("Gather", &gather_attributes(listen, url, hints), &say_all(prompt)),
        Next::Wait { url } => {
            let pause = element("Pause", &[given("length", PAUSE_SECONDS)], "");
            pause + &element("Redirect", &[], &partial_escape(url.as_str()))
        }
        Next::Dial { to, url } => {
            let (noun, address) = match to {
                Destination::Number(number) => ("Number", number),
                Destination::Sip(uri) => ("Sip", uri),
            };
            let target = element(noun, &[], &partial_escape(address.as_str()));
            element("Dial", &[given("action", url), given("timeout", RING_SECONDS)], &target)
        }
        Next::HangUp => element("Hangup", &[], ""),
    };
    format!(r#"<?xml version="1.0" encoding="UTF-8"?><Response>{}{next}</Response>"#, say_all(heard_out))
}

fn gather_attributes(listen: &Listen, url: &str, hints: usize) -> Vec<Attribute> {
    let inputs = [listen.takes_keys().then_some("dtmf"), listen.takes_speech().then_some("speech")];
    let mut attributes = vec![
        given("input", inputs.into_iter().flatten().collect::<Vec<_>>().join(" ")),
        given("action", url),
        // Or a silence would send no webhook, and end the call.
        given("actionOnEmptyResult", true),
        given("timeout", seconds(listen.timeout_ms)),
    ];
    if listen.takes_keys() {
        attributes.extend([given("numDigits", listen.dtmf.max_digits), given("finishOnKey", &listen.dtmf.terminator)]);
    }
    if listen.takes_speech() {
        let hints = listen.hints.get(..hints).filter(|hints| !hints.is_empty());
        // `auto` does not go with a model.
        let pause_ms = listen.end_of_speech_ms.or(listen.model.as_ref().map(|_| listen.timeout_ms));
        attributes.extend([
            given("language", &listen.language),
            ("hints", hints.map(|hints| hints.join(","))),
            ("speechModel", listen.model.clone()),
            given("speechTimeout", pause_ms.map_or_else(|| "auto".to_owned(), |pause| seconds(pause).to_string())),
            given("profanityFilter", false),
        ]);
    }
    attributes
}

fn say_all(speech: &[Speech]) -> String {
    speech.iter().map(say).collect()
}

/// SSML cannot be cut, so a long message is spoken from its text.
fn say(speech: &Speech) -> String {
    let voice = voice_name(&speech.voice);
    // A voice has its own language, and fails with another.
    let language = speech.voice.language.clone().filter(|_| voice.is_none());
    let attributes = [("voice", voice), ("language", language)];
    let contents = match &speech.ssml {
        Some(ssml) if encoded_size(ssml) <= MAX_SAY_SIZE => vec![speech.markup()],
        _ => pieces(&speech.text).iter().map(|piece| speech.paced(&partial_escape(piece.trim()))).collect(),
    };
    contents.iter().map(|content| element("Say", &attributes, content)).collect()
}

/// Such as `Polly.Amy`. None for a vendor that Twilio does not have, whose voice would fail the call.
fn voice_name(voice: &Voice) -> Option<String> {
    let id = voice.id.as_deref()?;
    match voice.provider.as_deref().map(str::to_ascii_lowercase).as_deref() {
        _ if ["Polly.", "Google.", "ElevenLabs."].iter().any(|vendor| id.starts_with(vendor)) => Some(id.to_owned()),
        None | Some("twilio") => Some(id.to_owned()),
        Some("polly" | "aws" | "amazon") => {
            let mut letters = id.chars();
            Some(format!("Polly.{}{}", letters.next()?.to_ascii_uppercase(), letters.as_str()))
        }
        Some("google") => Some(format!("Google.{id}")),
        Some("elevenlabs") => Some(format!("ElevenLabs.{id}")),
        Some(_) => None,
    }
}

/// `text` in pieces that each fit a `<Say>`, cut between sentences, or else words, or else anywhere.
fn pieces(text: &str) -> Vec<String> {
    let sentences = text.split_inclusive(". ");
    let words = sentences.flat_map(|sentence| cut_if_long(sentence, |it| it == ' '));
    let mut pieces: Vec<(String, usize)> = Vec::new();
    for part in words.flat_map(|word| cut_if_long(word, |_| true)) {
        let size = encoded_size(part);
        match pieces.last_mut() {
            Some((piece, used)) if *used + size <= MAX_SAY_SIZE => {
                piece.push_str(part);
                *used += size;
            }
            _ => pieces.push((part.to_owned(), size)),
        }
    }
    pieces.into_iter().map(|(piece, _)| piece).filter(|piece| piece != " ").collect()
}

fn cut_if_long(text: &str, is_end: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let is_long = encoded_size(text) > MAX_SAY_SIZE;
    text.split_inclusive(move |character| is_long && is_end(character))
}

/// The most that `text` can take once it is URL-encoded.
fn encoded_size(text: &str) -> usize {
    text.bytes().map(|byte| if byte.is_ascii_alphanumeric() { 1 } else { 3 }).sum()
}

fn seconds(milliseconds: u32) -> u32 {
    milliseconds.div_ceil(1000)
}

fn given(name: &'static str, value: impl ToString) -> Attribute {
    (name, Some(value.to_string()))
}

/// The attributes are text, and `content` is XML.
fn element(name: &str, attributes: &[Attribute], content: &str) -> String {
    let written = |(name, value): &Attribute| Some(format!(" {name}=\"{}\"", escape(one_line(value.as_ref()?))));
    let attributes: String = attributes.iter().filter_map(written).collect();
    if content.is_empty() {
        format!("<{name}{attributes}/>")
    } else {
        format!("<{name}{attributes}>{content}</{name}>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_at_the_widest_boundary_and_loses_nothing() {
        for (unit, ending) in [("The tide turns at six. ", ". "), ("ebb flow ", " "), ("潮", "潮")] {
            let text = unit.repeat(1000);
            let pieces = pieces(&text);
            assert_eq!(pieces.concat(), text);
            assert!(pieces.len() > 1);
            assert!(pieces.iter().all(|piece| encoded_size(piece) <= MAX_SAY_SIZE && piece.ends_with(ending)));
        }
    }

    #[test]
    fn hints_give_way_to_the_size_limit_and_speech_does_not() {
        let listen = serde_json::json!({
            "input": ["speech"], "language": "ja-JP", "hints": vec!["潮".repeat(100); 500], "timeout_ms": 5000,
            "barge_in": true, "dtmf": {"max_digits": 1, "terminator": "#", "inter_digit_ms": 2000},
        });
        let next = Next::Gather { listen: serde_json::from_value(listen).unwrap(), url: String::new() };
        let mut reply = Reply { speech: vec![Speech::plain("Which?")], next };
        assert!((40_000..=MAX_DOCUMENT_BYTES).contains(&document(&reply).unwrap().len()));
        reply.speech.push(Speech::plain(&"ebb ".repeat(20_000)));
        assert_eq!(document(&reply), None);
    }

    #[test]
    fn a_voice_is_named_as_twilio_names_it() {
        let name = |provider: &str, id: &str| {
            voice_name(&Voice { provider: Some(provider.into()), id: Some(id.into()), language: None })
        };
        assert_eq!(name("Polly", "amy").unwrap(), "Polly.Amy");
        assert_eq!(name("polly", "Polly.Amy-Neural").unwrap(), "Polly.Amy-Neural");
        assert_eq!(name("google", "en-GB-Standard-A").unwrap(), "Google.en-GB-Standard-A");
        assert_eq!(name("deepgram", "aura"), None);
    }
}
