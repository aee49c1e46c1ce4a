//! A reply as jambonz verbs. One unknown key fails them all.

use quick_xml::escape::partial_escape;
use serde_json::{Map, Value as Json, json};

use super::vendors::{self, ssml_support};
use crate::telephony::reply::{AfterSpeech, ListenSettings, PAUSE_SECONDS, PhoneReply, RING_SECONDS};
use crate::telephony::speech::SpokenText;
use crate::transfer::{Destination, one_line};

pub(super) fn list(reply: &PhoneReply) -> Vec<Json> {
    // A gather holds one `say`, and a `say` has one voice.
    let (_, interruptible) = reply.split_at_barge_in();
    let prompt = interruptible.chunk_by(|one, other| one.voice == other.voice).last().unwrap_or_default();
    let heard_out = reply.speech.iter().take(reply.speech.len() - prompt.len());
    let says = heard_out.filter_map(|speech| say(std::slice::from_ref(speech), reply));
    let mut verbs: Vec<_> = says.map(|say| verb("say", [say])).collect();
    let redirect = |url: &str| json!({"verb": "redirect", "actionHook": url});
    match &reply.then {
        AfterSpeech::Gather { listen, url } => {
            verbs.push(gather(listen, url, say(prompt, reply), reply));
            // A gather whose recogniser cannot start ends without calling its hook. With no verb after it, so does the call.
            verbs.extend(listen.takes_speech().then(|| redirect(url)));
        }
        AfterSpeech::Wait { url } => verbs.extend([json!({"verb": "pause", "length": PAUSE_SECONDS}), redirect(url)]),
        AfterSpeech::Dial { to, headers, caller_id, whisper_url, url } => {
            let target = match to {
                Destination::Number(number) => json!({"type": "phone", "number": number}),
                Destination::Sip(uri) => json!({"type": "sip", "sipUri": uri}),
            };
            let dial = json!({"target": [target], "timeout": RING_SECONDS, "callerId": caller_id, "actionHook": url});
            let headers: Map<_, _> = headers.0.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
            let context = json!({"headers": (!headers.is_empty()).then_some(headers), "confirmHook": whisper_url});
            verbs.push(verb("dial", [dial, context]));
        }
        AfterSpeech::Connect => {}
        AfterSpeech::HangUp => verbs.push(json!({"verb": "hangup"})),
    }
    verbs
}

fn gather(listen: &ListenSettings, url: &str, prompt: Option<Json>, reply: &PhoneReply) -> Json {
    let inputs = [listen.takes_speech().then_some("speech"), listen.takes_keys().then_some("digits")];
    let inputs: Vec<_> = inputs.into_iter().flatten().collect();
    let always = json!({"input": inputs, "actionHook": url, "timeout": seconds(listen.timeout_ms)});
    let keys = json!({
        // With any other minimum, too few keys arrive as a silence, and cannot be answered as a mistake.
        "minDigits": 1,
        "maxDigits": listen.dtmf.last_digit(),
        "finishOnKey": Some(&listen.dtmf.terminator).filter(|key| !key.is_empty()),
        "interDigitTimeout": seconds(listen.dtmf.inter_digit_ms),
    });
    let recognizer =
        merged([vendors::recognizer(listen, reply), json!({"asrTimeout": listen.pause_ms().map(seconds)})]);
    let parts = [
        Some(always),
        listen.takes_keys().then_some(keys),
        listen.takes_speech().then(|| json!({"recognizer": recognizer})),
        prompt.map(|say| json!({"bargein": true, "say": say})),
    ];
    verb("gather", parts.into_iter().flatten())
}

/// Messages in one voice. None if there is nothing to say.
fn say(speech: &[SpokenText], reply: &PhoneReply) -> Option<Json> {
    let voice = &speech.first()?.voice;
    let support = ssml_support(voice, reply);
    let text = if speech.iter().any(|speech| speech.markup(support).is_some()) {
        let markup =
            |speech: &SpokenText| speech.markup(support).unwrap_or_else(|| partial_escape(&speech.text).into());
        format!("<speak>{}</speak>", speech.iter().map(markup).collect::<Vec<_>>().join(" "))
    } else {
        inert(&speech.iter().map(|speech| speech.text.as_str()).collect::<Vec<_>>().join(" "))
    };
    let synthesizer = vendors::synthesizer(voice, reply).map(|synthesizer| merged([synthesizer]));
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
