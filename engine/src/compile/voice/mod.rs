//! Reads `VOICE`, `ASR`, `DTMF` and `CONVERSATION`.

mod asr;
mod dtmf;
mod settings;
mod silence;

use std::sync::Arc;

pub(super) use dtmf::range;
use settings::{block, choice, name, whole};

use super::context::Context;
use crate::diagnostic::Code;
use crate::program::{AnswerSettings, Delivery, Voice};
use crate::syntax::{DocumentForm, Keys, Node};
use crate::value::{Value, parse_number};

/// Valid upstream, with no effect here.
const IGNORED_KEYS: &[&str] = &[
    "STREAMING",
    "TURN_DETECTION",
    "INSTRUCTIONS",
    "auto_tts_language_switch",
    "coordinator_policy",
    "emotion",
    "grounding_guards",
    "language",
    "model",
    "pace",
    "pitch",
    "restore_pii",
    "similarity_boost",
    "sip_headers",
    "stability",
    "style",
    "temperature",
    "volume",
];

const TURN_TYPES: [(&str, u32); 5] = [
    ("simple_confirmation", 500),
    ("anything_else", 1000),
    ("open_ended_question", 1200),
    ("structured_value", 1500),
    ("complex_explanation", 2000),
];

const MAX_WAIT_MS: u32 = 60_000;

/// Where a block is written, which decides the keys that it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum VoicePlace {
    Message,
    Field,
    Tool,
    Step { responds: bool },
    Agent,
    SecureField,
}

pub(super) fn of_message(voice: &Node, cx: &mut Context) -> Voice {
    read_voice(voice, VoicePlace::Message, cx)
}

pub(super) fn of_tool(voice: &Node, cx: &mut Context) -> Voice {
    read_voice(voice, VoicePlace::Tool, cx)
}

pub(super) fn of_field(voice: Option<&Node>, asr: Option<&Node>, dtmf: Option<&Node>, cx: &mut Context) -> Voice {
    let mut field = voice.map(|voice| read_voice(voice, VoicePlace::Field, cx)).unwrap_or_default();
    field.hearing = asr.or(dtmf).map(|_| Arc::new(hearing(asr, dtmf, VoicePlace::Field, cx)));
    field
}

/// From the `COLLECT` of a field of `SECURE_INPUT`.
pub(super) fn of_secure_field(collect: &Node, cx: &mut Context) -> Voice {
    Voice { delivery: None, hearing: Some(Arc::new(hearing(None, Some(collect), VoicePlace::SecureField, cx))) }
}

/// Takes `VOICE`, and those of its keys that may also stand bare in a step.
pub(super) fn of_step(keys: &mut Keys, cx: &mut Context) -> Voice {
    let bare = barge_in_layer(keys, cx);
    let place = VoicePlace::Step { responds: keys.any(|key| key.is("RESPOND")) };
    let mut step = keys.take("VOICE").map(|voice| read_voice(voice, place, cx)).unwrap_or_default().over(&bare);
    match keys.take("ON_NO_INPUT") {
        Some(policy) if policy.form() == DocumentForm::Yaml => step.hearing = Some(silence_alone(policy, cx)),
        Some(policy) => report_misplaced_policy(policy, cx),
        None => {}
    }
    keys.ignore(&["STREAMING"], cx.report);
    step
}

pub(super) fn of_agent(conversation: Option<&Node>, execution_voice: Option<&Node>, cx: &mut Context) -> Voice {
    let speaking = execution_voice.map(|voice| read_voice(voice, VoicePlace::Agent, cx)).unwrap_or_default();
    let listening = conversation.and_then(|conversation| {
        let conversation = block(conversation, cx);
        let mut keys = Keys::of(&conversation);
        let listening = keys.take("listening").map(|listening| read_listening(listening, cx));
        // It names steps, so it is read once they are known.
        keys.take("repair");
        settings::ignore_rest(keys, cx);
        listening
    });
    listening.unwrap_or_default().over(&speaking)
}

fn read_listening(node: &Node, cx: &mut Context) -> Voice {
    let node = block(node, cx);
    let mut keys = Keys::of(&node);
    let mut hearing = hearing(keys.take("asr"), keys.take("dtmf"), VoicePlace::Agent, cx);
    hearing.no_input = keys.take("on_no_input").map(|policy| silence::read(policy, cx)).unwrap_or_default();
    let layer = barge_in_layer(&mut keys, cx);
    settings::ignore_rest(keys, cx);
    Voice { hearing: Some(Arc::new(hearing)), ..layer }
}

fn hearing(asr: Option<&Node>, dtmf: Option<&Node>, place: VoicePlace, cx: &mut Context) -> AnswerSettings {
    AnswerSettings {
        is_of_field: place != VoicePlace::Agent,
        asr: asr.map(|asr| asr::read(asr, cx)).unwrap_or_default(),
        dtmf: dtmf.map(|dtmf| dtmf::read(dtmf, place, cx)).unwrap_or_default(),
        ..AnswerSettings::default()
    }
}

fn silence_alone(policy: &Node, cx: &mut Context) -> Arc<AnswerSettings> {
    Arc::new(AnswerSettings { no_input: silence::read(policy, cx), ..AnswerSettings::default() })
}

fn read_voice(node: &Node, place: VoicePlace, cx: &mut Context) -> Voice {
    let node = block(node, cx);
    let mut keys = Keys::of(&node);
    // These places have no one message for the words to replace.
    if matches!(place, VoicePlace::Tool | VoicePlace::Agent | VoicePlace::Step { responds: false }) {
        keys.ignore(&["PLAIN_TEXT", "SSML"], cx.report);
    }
    let mut voice = Voice::from(delivery(&mut keys, cx));
    match keys.take("ON_NO_INPUT") {
        Some(policy) if matches!(place, VoicePlace::Step { .. }) => voice.hearing = Some(silence_alone(policy, cx)),
        Some(policy) => report_misplaced_policy(policy, cx),
        None => {}
    }
    if let Some(listening) = keys.take("LISTENING") {
        cx.report
            .add(Code::VoiceListeningCallLevelOnly, listening.span(), "`LISTENING` is set once, for the whole call")
            .help("move it to `CONVERSATION:`, or use a field's `ASR:` and `DTMF:`");
    }
    keys.ignore(IGNORED_KEYS, cx.report);
    keys.finish_as(Code::VoiceInvalidValue, Code::DuplicateKey, cx.report);
    voice
}

fn delivery(keys: &mut Keys, cx: &mut Context) -> Delivery {
    let turn_type = keys.take("END_OF_SPEECH_TURN_TYPE");
    Delivery {
        plain_text: keys.take("PLAIN_TEXT").map(|text| cx.template(text)),
        ssml: keys.take("SSML").map(|ssml| cx.template(ssml)),
        provider: keys.take("provider").and_then(|provider| name(provider, cx)),
        voice_id: keys.take("voice_id").and_then(|id| name(id, cx)),
        speed: keys.take("speed").and_then(|node| speed(node, cx)),
        barge_in: barge_in(keys, cx),
        end_of_speech_ms: keys.take("END_OF_SPEECH_TIMEOUT_MS").and_then(|ms| whole(ms, 1..=MAX_WAIT_MS, cx)),
        turn_type_ms: turn_type.and_then(|kind| choice(kind, &TURN_TYPES, Code::VoiceInvalidValue, cx)),
    }
}

fn speed(node: &Node, cx: &mut Context) -> Option<serde_json::Number> {
    let rate = parse_number(node.word(cx.report).text()).filter(|&rate| rate > 0.0);
    if rate.is_none() {
        settings::invalid(node, "a number above 0", "write 1 for the normal rate, or such as 0.9 for slower", cx);
    }
    Value::from(rate?).to_json().as_number().cloned()
}

fn barge_in(keys: &mut Keys, cx: &mut Context) -> Option<bool> {
    choice(keys.take("BARGE_IN")?, &[("allow", true), ("disallow", false)], Code::VoiceInvalidBargeIn, cx)
}

/// Takes a `BARGE_IN` that stands outside a `VOICE` block.
fn barge_in_layer(keys: &mut Keys, cx: &mut Context) -> Voice {
    let layer = |allowed| Delivery { barge_in: Some(allowed), ..Delivery::default() }.into();
    barge_in(keys, cx).map(layer).unwrap_or_default()
}

fn report_misplaced_policy(policy: &Node, cx: &mut Context) {
    cx.report
        .add(Code::VoiceNoInputIllegalPlacement, policy.span(), "a silence policy cannot be written here")
        .help("move it into the step's own `VOICE:`, or to `CONVERSATION.listening.on_no_input`");
}

#[cfg(test)]
mod tests {
    use crate::compile::fragment::Fragment;

    #[test]
    fn each_fault_in_a_fields_settings_has_its_own_code() {
        let cases = [
            ("ASR: { vendor: x }", "GATHER_ASR_UNKNOWN_KEY vendor"),
            ("ASR: { no_input_timeout_ms: 999 }", "VOICE_INVALID_VALUE 999"),
            ("ASR: { min_confidence: 60 }", "VOICE_INVALID_VALUE 60"),
            ("ASR: { vocabulary: { mode: merge } }", "VOICE_INVALID_VALUE merge"),
            ("ASR: { vocabulary: { terms: [{ phrase: a, boost: 101 }] } }", "VOICE_INVALID_VALUE 101"),
            ("ASR: { vocabulary: { terms: {{towns}} } }", "GATHER_ASR_TERMS_BINDING_INVALID {{towns}}"),
            ("ASR: { vocabulary: { terms: \"a {{b}}\" } }", "GATHER_ASR_TERMS_BINDING_INVALID \"a {{b}}\""),
            ("ASR: { vocabulary: { terms: [a, \"{{b}}\"] } }", "GATHER_ASR_TERMS_BINDING_INVALID {{b}}"),
            ("ASR: { vocabulary: { terms: \"{{user.towns}}\" } }", "GATHER_ASR_TERMS_BINDING_FORBIDDEN user.towns"),
            ("ASR: { vocabulary: { terms: { en: \"{{_own}}\" } } }", "GATHER_ASR_TERMS_BINDING_FORBIDDEN _own"),
            ("DTMF: { finishOnKey: \"0\" }", "GATHER_DTMF_FINISH_KEY_INVALID \"0\""),
            ("DTMF: { digits: 6..4 }", "VOICE_INVALID_VALUE 6..4"),
            ("DTMF: { digits: 1..33 }", "VOICE_INVALID_VALUE 1..33"),
            ("DTMF: { length: 4 }", "VOICE_INVALID_VALUE length"),
            ("VOICE: { BARGE_IN: true }", "VOICE_INVALID_BARGE_IN true"),
            ("VOICE: { LISTENING: background }", "VOICE_LISTENING_CALL_LEVEL_ONLY LISTENING"),
            ("VOICE: { ON_NO_INPUT: { max_retries: 1 } }", "VOICE_NO_INPUT_ILLEGAL_PLACEMENT ON_NO_INPUT"),
            ("VOICE: { STREAMING: false }", "IGNORED STREAMING"),
            ("VOICE: loud", "VOICE_INVALID_VALUE loud"),
        ];
        for (text, problem) in cases {
            assert_eq!(Fragment::problems(&format!("FIELD:\n  {text}")), [problem], "{text}");
        }
    }

    #[test]
    fn what_needs_a_model_or_has_no_effect_is_reported() {
        let problems = Fragment::problems(
            "CONVERSATION:\n  speaking:\n    tone: warm\n  listening:\n    mode: background\n    \
             on_no_input: { mode: dynamic, relaxed_interval_ms: 9, max_retries: 21 }",
        );
        let expected = [
            "IGNORED speaking",
            "IGNORED mode",
            "NEEDS_MODEL dynamic",
            "IGNORED relaxed_interval_ms",
            "VOICE_INVALID_VALUE 21",
        ];
        assert_eq!(problems, expected);
    }

    #[test]
    fn spoken_words_with_no_respond_to_replace_are_noted() {
        assert_eq!(Fragment::problems("VOICE: { PLAIN_TEXT: Hello }"), ["IGNORED PLAIN_TEXT"]);
    }

    #[test]
    fn yaml_reads_as_the_line_form_does() {
        let fragment =
            Fragment::clean("field:\n  dtmf: {digits: 2..3, finishOnKey: '*'}\non_no_input: {on_exhausted: bye}");
        assert_eq!(fragment.field.digits(), Some(2..=3));
        assert_eq!(fragment.step.on_exhausted().unwrap().text(), "bye");
    }
}
