//! A reply as TwiML.

use quick_xml::escape::{escape, partial_escape};

use super::names::{speech_model, ssml_support, ssml_voice_name, voice_name};
use crate::telephony::reply::{AfterSpeech, DEFAULT_LOCALE, ListenSettings, PAUSE_SECONDS, PhoneReply, RING_SECONDS};
use crate::telephony::speech::SpokenText;
use crate::telephony::voice::regional_tag;
use crate::transfer::{Destination, one_line};

const MAX_DOCUMENT_BYTES: usize = 64_000;
/// A `<Say>` takes 3,000 characters in the strictest voice, and 4,500 once URL-encoded. Keeping the encoded size under
/// this meets both limits, and leaves room for a `<prosody>`.
const MAX_SAY_SIZE: usize = 2_900;

/// An attribute that has no value is left out.
pub(in crate::telephony) type Attribute = (&'static str, Option<String>);

/// Hints are dropped, last first, to make it fit. None if it is too long even so.
pub(super) fn document(reply: &PhoneReply) -> Option<String> {
    let hints = if let AfterSpeech::Gather { listen, .. } = &reply.then { listen.hints.len() } else { 0 };
    let counts = std::iter::successors(Some(hints), |count| (*count > 0).then_some(count * 3 / 4));
    counts.map(|hints| response(reply, hints)).find(|document| document.len() <= MAX_DOCUMENT_BYTES)
}

fn response(reply: &PhoneReply, hints: usize) -> String {
    let (heard_out, prompt) = reply.split_at_barge_in();
    let say_all =
        |speech: &[SpokenText]| speech.iter().map(|it| say(it, reply.language.as_deref())).collect::<String>();
    let then = match &reply.then {
        AfterSpeech::Gather { listen, url } => {
            element("Gather", &gather_attributes(listen, url, hints), &say_all(prompt))
        }
        AfterSpeech::Wait { url } => {
            let pause = element("Pause", &[given("length", PAUSE_SECONDS)], "");
            pause + &element("Redirect", &[], &partial_escape(url.as_str()))
        }
        AfterSpeech::Dial { to, headers, caller_id, whisper_url, url } => {
            let (noun, address) = match to {
                Destination::Number(number) => ("Number", number.clone()),
                Destination::Sip(uri) => ("Sip", headers.added_to(uri)),
            };
            let target = element(noun, &[("url", whisper_url.clone())], &partial_escape(address.as_str()));
            let attributes = [given("action", url), given("timeout", RING_SECONDS), ("callerId", caller_id.clone())];
            element("Dial", &attributes, &target)
        }
        AfterSpeech::Connect => String::new(),
        AfterSpeech::HangUp => element("Hangup", &[], ""),
    };
    in_response(&(say_all(heard_out) + &then))
}

pub(in crate::telephony) fn in_response(verbs: &str) -> String {
    format!(r#"<?xml version="1.0" encoding="UTF-8"?><Response>{verbs}</Response>"#)
}

fn gather_attributes(listen: &ListenSettings, url: &str, hints: usize) -> Vec<Attribute> {
    let inputs = [listen.takes_keys().then_some("dtmf"), listen.takes_speech().then_some("speech")];
    let mut attributes = vec![
        given("input", inputs.into_iter().flatten().collect::<Vec<_>>().join(" ")),
        given("action", url),
        // Without this a silence sends no webhook, and the call ends.
        given("actionOnEmptyResult", true),
        given("timeout", seconds(listen.timeout_ms)),
    ];
    if listen.takes_keys() {
        let last_digit = listen.dtmf.last_digit().map(|count| count.to_string());
        attributes.extend([("numDigits", last_digit), given("finishOnKey", &listen.dtmf.terminator)]);
    }
    if listen.takes_speech() {
        let hints = listen.hints.get(..hints).filter(|hints| !hints.is_empty());
        let model = listen.model.as_deref().and_then(|model| speech_model(listen.provider.as_deref(), model));
        // Twilio refuses `auto` beside a model (error 13335), so that gets the shortest pause.
        let pause_ms = listen.pause_ms().or(model.is_some().then_some(1000));
        attributes.extend([
            given("language", regional_tag(&listen.language)),
            ("hints", hints.map(|hints| hints.join(","))),
            ("speechModel", model),
            given("speechTimeout", pause_ms.map_or_else(|| "auto".to_owned(), |pause| seconds(pause).to_string())),
            given("profanityFilter", false),
        ]);
    }
    attributes
}

/// SSML cannot be cut, so a long message is spoken from its text.
fn say(speech: &SpokenText, language: Option<&str>) -> String {
    let for_ssml = || ssml_voice_name(language.unwrap_or(DEFAULT_LOCALE)).filter(|_| speech.has_ssml());
    let voice = voice_name(&speech.voice).or_else(for_ssml);
    let support = ssml_support(voice.as_deref());
    // A voice has its own language, and fails with another.
    let language = language.filter(|_| voice.is_none()).map(str::to_owned);
    let attributes = [("voice", voice), ("language", language)];
    let contents = match speech.markup(support) {
        Some(markup) if encoded_size(&markup) <= MAX_SAY_SIZE => vec![markup],
        _ => pieces(&speech.text).iter().map(|piece| speech.paced(&partial_escape(piece.trim()), support)).collect(),
    };
    contents.iter().map(|content| element("Say", &attributes, content)).collect()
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

pub(in crate::telephony) fn given(name: &'static str, value: impl ToString) -> Attribute {
    (name, Some(value.to_string()))
}

/// The attributes are text, and `content` is XML.
pub(in crate::telephony) fn element(name: &str, attributes: &[Attribute], content: &str) -> String {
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
        let then = AfterSpeech::Gather { listen: serde_json::from_value(listen).unwrap(), url: String::new() };
        let mut reply = PhoneReply { speech: vec![SpokenText::plain("Which?")], then, ..PhoneReply::default() };
        assert!((40_000..=MAX_DOCUMENT_BYTES).contains(&document(&reply).unwrap().len()));
        reply.speech.push(SpokenText::plain(&"ebb ".repeat(20_000)));
        assert_eq!(document(&reply), None);
    }
}
