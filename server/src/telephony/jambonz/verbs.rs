//! A reply as jambonz verbs. One unknown key fails them all.

use serde_json::{Map, Value as Json, json};

use crate::telephony::config::Destination;
use crate::telephony::reply::{Listen, Next, PAUSE_SECONDS, RING_SECONDS, Reply};
use crate::telephony::speech::{Speech, Voice, one_line};

/// The vendor that the jambonz application is set up with.
const DEFAULT_VENDOR: &str = "default";

pub(super) fn list(reply: &Reply) -> Vec<Json> {
    // A gather holds one `say`, and a `say` has one voice.
    let (_, open) = reply.split_at_barge_in();
    let prompt = open.chunk_by(|one, other| one.voice == other.voice).last().unwrap_or_default();
    let heard_out = reply.speech.iter().take(reply.speech.len() - prompt.len());
    let says = heard_out.filter_map(|speech| say(std::slice::from_ref(speech)));
    let mut verbs: Vec<_> = says.map(|say| verb("say", [say])).collect();
    match &reply.next {
        Next::Gather { listen, url } => verbs.push(gather(listen, url, say(prompt))),
        Next::Wait { url } => verbs.extend([
            json!({"verb": "pause", "length": PAUSE_SECONDS}),
            json!({"verb": "redirect", "actionHook": url}),
        ]),
        Next::Dial { to, url } => {
            let target = match to {
                Destination::Number(number) => json!({"type": "phone", "number": number}),
                Destination::Sip(uri) => json!({"type": "sip", "sipUri": uri}),
            };
            verbs.push(json!({"verb": "dial", "target": [target], "timeout": RING_SECONDS, "actionHook": url}));
        }
        Next::HangUp => verbs.push(json!({"verb": "hangup"})),
    }
    verbs
}

fn gather(listen: &Listen, url: &str, prompt: Option<Json>) -> Json {
    let inputs = [listen.takes_speech().then_some("speech"), listen.takes_keys().then_some("digits")];
    let inputs: Vec<_> = inputs.into_iter().flatten().collect();
    let always = json!({"input": inputs, "actionHook": url, "timeout": seconds(listen.timeout_ms)});
    let keys = json!({
        // With any other minimum, too few keys arrive as a silence, and cannot be answered as a mistake.
        "minDigits": 1,
        "maxDigits": listen.dtmf.max_digits,
        "finishOnKey": Some(&listen.dtmf.terminator).filter(|key| !key.is_empty()),
        "interDigitTimeout": seconds(listen.dtmf.inter_digit_ms),
    });
    let recognizer = merged([json!({
        "vendor": listen.provider.as_deref().unwrap_or(DEFAULT_VENDOR),
        "language": listen.language,
        "hints": Some(&listen.hints).filter(|hints| !hints.is_empty()),
        "model": listen.model,
        "asrTimeout": listen.end_of_speech_ms.map(seconds),
    })]);
    let parts = [
        Some(always),
        listen.takes_keys().then_some(keys),
        listen.takes_speech().then(|| json!({"recognizer": recognizer})),
        prompt.map(|say| json!({"bargein": true, "say": say})),
    ];
    verb("gather", parts.into_iter().flatten())
}

/// Messages in one voice. None if there is nothing to say.
fn say(speech: &[Speech]) -> Option<Json> {
    let voice = &speech.first()?.voice;
    let text = if speech.iter().any(Speech::needs_markup) {
        format!("<speak>{}</speak>", speech.iter().map(Speech::markup).collect::<Vec<_>>().join(" "))
    } else {
        inert(&speech.iter().map(|speech| speech.text.as_str()).collect::<Vec<_>>().join(" "))
    };
    let vendor = voice.provider.as_deref().unwrap_or(DEFAULT_VENDOR);
    let synthesizer = merged([json!({"vendor": vendor, "voice": voice.id, "language": voice.language})]);
    let synthesizer = (*voice != Voice::default()).then_some(synthesizer);
    (!text.is_empty()).then(|| merged([json!({"text": text, "synthesizer": synthesizer})]))
}

/// jambonz reads text that starts with `<speak>` as SSML, and fetches and plays text that parses as a URL.
fn inert(text: &str) -> String {
    let text = one_line(&text.replace(['<', '>'], ""));
    let has_scheme = text.starts_with(char::is_alphabetic) && text.split(' ').next().is_some_and(|it| it.contains(':'));
    if has_scheme { text.replacen(':', ",", 1) } else { text }
}

fn seconds(milliseconds: u32) -> Json {
    if milliseconds.is_multiple_of(1000) { json!(milliseconds / 1000) } else { json!(f64::from(milliseconds) / 1000.0) }
}

fn verb(name: &str, parts: impl IntoIterator<Item = Json>) -> Json {
    merged(std::iter::once(json!({"verb": name})).chain(parts))
}

/// One object with the keys of all, less those that are null.
fn merged(objects: impl IntoIterator<Item = Json>) -> Json {
    let objects = objects.into_iter().filter_map(|mut object| object.as_object_mut().map(std::mem::take));
    objects.flatten().filter(|(_, value)| !value.is_null()).collect::<Map<_, _>>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_never_a_url_or_ssml() {
        assert_eq!(inert("Moored: berth 4 at 10:30"), "Moored, berth 4 at 10:30");
        assert_eq!(inert("10:30 it is"), "10:30 it is");
        assert_eq!(inert("<speak>hi</speak>"), "speakhi/speak");
        for text in ["https://a.example/x.wav", " \u{1}<file:///x", "<> tel:1", "h<t>tp:\t//a.example"] {
            assert!(url::Url::parse(&inert(text)).is_err(), "{text}");
        }
    }
}
