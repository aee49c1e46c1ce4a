//! How to listen on a call, and what a lone finish key means. Layers are always narrowest first.

mod key_count;

use key_count::{most_keys, takes_one_key};

use super::hints::Hints;
use super::offer::Offer;
use crate::expr::Scope;
use crate::language::same_language;
use crate::program::{AnswerSettings, FinishKeyAlone, SecureInput, Voice};
use crate::turn::{Keypad, Listen};
use crate::understand::{FieldSpec, FieldType};

const DEFAULT_TIMEOUT_MS: u32 = 5000;
const DEFAULT_TERMINATOR: &str = "#";
const DEFAULT_INTER_DIGIT_MS: u32 = 2000;

/// What a turn waits for.
pub(crate) struct Listening<'a> {
    /// The last message's own `VOICE`, then the field's (a secure field's `COLLECT`), the step's and the agent's.
    pub(crate) layers: &'a [&'a Voice],
    pub(crate) asked: Option<&'a FieldSpec>,
    pub(crate) confirming: bool,
    pub(crate) offers: &'a [Offer],
    pub(crate) locale: &'a str,
    /// The language that the agent is written in.
    pub(crate) written_in: &'a str,
    /// That of the turn's last message.
    pub(crate) barge_in: Option<bool>,
    pub(crate) secure: Option<&'a SecureInput>,
}

pub(crate) fn listen(listening: &Listening, scope: &mut dyn Scope) -> Listen {
    let layers = listening.layers;
    let voices = || layers.iter().copied();
    // A recogniser that was chosen for the flow's own language must not outlast a change of language.
    let is_outdated = |tag: &&str| same_language(tag, listening.written_in) && !same_language(tag, listening.locale);
    let language = resolve(layers, |layer| layer.asr.language.as_deref())
        .filter(|tag| !is_outdated(tag))
        .unwrap_or(listening.locale);
    let hints = match listening.secure {
        Some(_) => Hints::default(),
        None => Hints::gather(hearings(layers).map(|layer| &layer.asr), language, &choices(listening), scope),
    };
    let timeout_ms = resolve(layers, |layer| layer.no_input.timeout_ms.or(layer.asr.timeout_ms));
    Listen {
        input: listening.secure.map_or_else(|| vec!["speech", "dtmf"], |secure| secure.modes.clone()),
        language: language.to_owned(),
        hints: hints.words,
        timeout_ms: timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS),
        barge_in: listening.barge_in.or_else(|| Voice::resolve(voices(), |voice| voice.barge_in)).unwrap_or(true),
        secure: listening.secure.is_some(),
        dtmf: keypad(listening),
        provider: resolve(layers, |layer| layer.asr.provider.as_deref()).map(str::to_owned),
        model: resolve(layers, |layer| layer.asr.model.as_deref()).map(str::to_owned),
        boosts: hints.boosts,
        end_of_speech_ms: Voice::resolve(voices(), |voice| voice.end_of_speech_ms)
            .or_else(|| Voice::resolve(voices(), |voice| voice.turn_type_ms)),
    }
}

/// The asked enum's options and then their synonyms, else the labels of the offered buttons.
fn choices<'a>(listening: &Listening<'a>) -> Vec<&'a str> {
    match listening.asked.filter(|field| field.kind == FieldType::Enum) {
        Some(field) => {
            // A hint cannot hold a comma, which a label often does.
            let parts = |name: &'a str| name.split(move |mark| mark == ',' && field.menu.is_some());
            let synonyms = field.options.iter().flat_map(|option| &option.synonyms).map(String::as_str);
            field.options.iter().flat_map(|option| parts(&option.value)).chain(synonyms).collect()
        }
        None => listening.offers.iter().filter(|offer| offer.is_button).map(|offer| offer.label.as_str()).collect(),
    }
}

fn keypad(listening: &Listening) -> Keypad {
    let layers = listening.layers;
    let takes_one_key = listening.confirming || listening.asked.is_some_and(takes_one_key);
    let applicable = |layer: &AnswerSettings| layer.dtmf.digits.clone().filter(|_| layer.is_of_field || !takes_one_key);
    let known = resolve(layers, applicable).or(takes_one_key.then_some(1..=1));
    let open_ended = known.is_none();
    let digits = known.unwrap_or_else(|| 1..=most_keys(listening.asked, listening.secure.is_some()));
    Keypad {
        // However long the field's value is, one key confirms it.
        min_digits: if listening.confirming { 1 } else { *digits.start() },
        max_digits: *digits.end(),
        open_ended,
        terminator: terminator(layers),
        inter_digit_ms: resolve(layers, |layer| layer.dtmf.inter_digit_ms).unwrap_or(DEFAULT_INTER_DIGIT_MS),
    }
}

/// Empty if there is none.
fn terminator(layers: &[&Voice]) -> &'static str {
    resolve(layers, |layer| layer.dtmf.terminator).unwrap_or(DEFAULT_TERMINATOR)
}

/// What some pressed keys come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyed<'a> {
    Keys(&'a str),
    Silence,
}

pub(crate) fn without_terminator<'a>(keys: &'a str, layers: &[&Voice], asked: Option<&FieldSpec>) -> Keyed<'a> {
    let answer = keys.strip_suffix(terminator(layers)).unwrap_or(keys);
    if !answer.is_empty() {
        return Keyed::Keys(answer);
    }
    let takes_text = asked.is_some_and(|field| matches!(field.kind, FieldType::String | FieldType::Text));
    match resolve(layers, |layer| layer.dtmf.finish_key_alone).unwrap_or_default() {
        _ if keys.is_empty() => Keyed::Silence,
        FinishKeyAlone::Input => Keyed::Keys(answer),
        FinishKeyAlone::Value if takes_text => Keyed::Keys(keys),
        FinishKeyAlone::NoInput | FinishKeyAlone::Value => Keyed::Silence,
    }
}

fn hearings<'a>(layers: &[&'a Voice]) -> impl Iterator<Item = &'a AnswerSettings> {
    layers.iter().filter_map(|layer| layer.hearing.as_deref())
}

fn resolve<'a, T>(layers: &[&'a Voice], key: impl FnMut(&'a AnswerSettings) -> Option<T>) -> Option<T> {
    hearings(layers).find_map(key)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::compile::fragment::{Fragment, PlainScope};
    use crate::understand::Choice;
    use crate::value::Value;

    fn menu(options: &[&str]) -> FieldSpec {
        let options = options.iter().map(|&value| Choice { value: value.into(), synonyms: Vec::new() });
        FieldSpec { kind: FieldType::Enum, options: options.collect(), ..FieldSpec::default() }
    }

    fn heard_with(text: &str, asked: &FieldSpec, scope: &mut PlainScope) -> Listen {
        let fragment = Fragment::clean(text);
        let (layers, asked) = (&fragment.layers(), Some(asked));
        let listening = Listening {
            layers,
            asked,
            confirming: false,
            offers: &[],
            locale: "cy-GB",
            written_in: "cy",
            barge_in: None,
            secure: None,
        };
        listen(&listening, scope)
    }

    fn heard(text: &str, asked: &FieldSpec) -> Listen {
        heard_with(text, asked, &mut PlainScope::default())
    }

    const AGENT: &str = "CONVERSATION:\n  listening:\n    barge_in: disallow\n    on_no_input: { timeout_ms: 8000 }\n    \
                         dtmf: { digits: 4..6, interDigitTimeoutMs: 900 }\n    \
                         asr: { model: phone, vocabulary: { terms: [ferry] } }\n";

    #[test]
    fn a_field_overrides_the_agent_key_by_key() {
        let field = "FIELD:\n  ASR: { language: en-IE, no_input_timeout_ms: 3000 }\n  DTMF: { finishOnKey: none }\n  \
                     VOICE: { END_OF_SPEECH_TURN_TYPE: structured_value }";
        let expected = json!({
            "input": ["speech", "dtmf"], "language": "en-IE", "hints": ["ferry"], "timeout_ms": 3000, "barge_in": false,
            "secure": false, "dtmf": {"min_digits": 4, "max_digits": 6, "terminator": "", "inter_digit_ms": 900},
            "model": "phone", "end_of_speech_ms": 1500,
        });
        assert_eq!(json!(heard(&format!("{AGENT}{field}"), &FieldSpec::default())), expected);
    }

    #[test]
    fn a_short_menu_takes_one_key_unless_its_field_says_otherwise() {
        let lengths = |text: &str, options| {
            let keypad = heard(text, &menu(options)).dtmf;
            keypad.min_digits..=keypad.max_digits
        };
        assert_eq!(lengths(AGENT, &["foot", "car"]), 1..=1);
        assert_eq!(lengths(AGENT, &["foot", "12"]), 4..=6);
        assert_eq!(lengths("FIELD:\n  DTMF: { digits: 1..2 }", &["foot", "car"]), 1..=2);
    }

    #[test]
    fn with_no_digits_the_keypad_has_room_for_all_that_the_field_can_hold() {
        let room = |field: FieldSpec| {
            let keypad = heard("", &field).dtmf;
            assert!(keypad.open_ended);
            keypad.max_digits
        };
        let ruled = |rule| FieldSpec { rule: Some(crate::pattern::compile(rule).unwrap()), ..FieldSpec::default() };
        assert_eq!(
            [r"^\d{16}$", r"^(\d{4}|\d{19})$", r"^\d+$", r"\d{4}"].map(|rule| room(ruled(rule))),
            [16, 19, 32, 32]
        );
        assert_eq!(room(FieldSpec { kind: FieldType::Phone, ..FieldSpec::default() }), 32);
        assert_eq!(room(menu(&["7", "40012345678901"])), 14);
        assert!(!heard(AGENT, &FieldSpec::default()).dtmf.open_ended && !heard("", &menu(&["foot"])).dtmf.open_ended);
    }

    #[test]
    fn the_mode_decides_whether_wider_words_follow() {
        let hints = |mode| {
            let field =
                format!("FIELD:\n  ASR: {{ vocabulary: {{ mode: {mode}, terms: {{ en: [bus], cy: [bws, Car] }} }} }}");
            heard(&format!("{AGENT}{field}"), &menu(&["foot", "car"])).hints
        };
        assert_eq!(hints("extend"), ["bws", "Car", "ferry", "foot"]);
        assert_eq!(hints("replace"), ["bws", "Car"]);
        assert_eq!(hints("none"), [""; 0]);
    }

    #[test]
    fn unusable_and_sensitive_terms_are_dropped() {
        let text = "FIELD:\n  ASR: { vocabulary: { terms: \"{{ports}}\" } }";
        let plain = json!(["", "a, b", "x\ny", "w".repeat(101), {"phrase": "Uig", "boost": 20}, "Uig", 7]);
        let mut ports = Value::from_json(&plain).unwrap().as_list().unwrap().to_vec();
        ports.push(Value::from("Secret").redacted());
        ports.extend((100..900).map(Value::count));
        let mut scope = PlainScope::default().with("ports", ports.into_iter().collect());
        let heard = heard_with(text, &FieldSpec::default(), &mut scope);
        assert_eq!(heard.hints[..3], ["Uig", "7", "100"]);
        assert_eq!((heard.hints.len(), json!(heard.boosts)), (500, json!({"Uig": 20})));
    }

    #[test]
    fn a_lone_finish_key_means_what_the_field_says() {
        let keyed = |keys, setting, asked: FieldSpec| {
            let fragment = Fragment::clean(&format!("FIELD:\n  DTMF: {{ {setting} }}"));
            without_terminator(keys, &fragment.layers(), Some(&asked))
        };
        assert_eq!(keyed("12##", "", FieldSpec::default()), Keyed::Keys("12#"));
        assert_eq!(keyed("12#", "finishOnKey: none", FieldSpec::default()), Keyed::Keys("12#"));
        assert_eq!(keyed("#", "", FieldSpec::default()), Keyed::Silence);
        assert_eq!(keyed("#", "finishKeyAlone: input", FieldSpec::default()), Keyed::Keys(""));
        assert_eq!(keyed("#", "finishKeyAlone: value", FieldSpec::default()), Keyed::Keys("#"));
        assert_eq!(keyed("#", "finishKeyAlone: value", menu(&["foot"])), Keyed::Silence);
    }
}
