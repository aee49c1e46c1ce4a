//! How to listen on a call, and what a lone finish key or a silence means. Layers are always narrowest first.

use super::hints::Hints;
use super::offer::Offer;
use crate::expr::Scope;
use crate::program::{FinishKeyAlone, Hearing, Message, NoInput, SecureInput, Voice};
use crate::turn::{Keypad, Listen};
use crate::understand::{FieldSpec, FieldType, Shape};
use crate::value::parse_number;

const DEFAULT_TIMEOUT_MS: u32 = 5000;
const DEFAULT_MAX_DIGITS: u32 = 12;
const DEFAULT_TERMINATOR: &str = "#";
const DEFAULT_INTER_DIGIT_MS: u32 = 2000;
const DEFAULT_MAX_RETRIES: u32 = 3;
const MOST_ONE_KEY_OPTIONS: usize = 9;

/// What a turn waits for.
pub(crate) struct Listening<'a> {
    /// The last message's own `VOICE`, then the field's (a secure field's `COLLECT`), the step's and the agent's.
    pub(crate) layers: &'a [&'a Voice],
    pub(crate) asked: Option<&'a FieldSpec>,
    pub(crate) confirming: bool,
    pub(crate) offers: &'a [Offer],
    pub(crate) locale: &'a str,
    /// That of the turn's last message.
    pub(crate) barge_in: Option<bool>,
    pub(crate) secure: Option<&'a SecureInput>,
}

pub(crate) fn listen(listening: &Listening, scope: &mut dyn Scope) -> Listen {
    let layers = listening.layers;
    let voices = || layers.iter().copied();
    let language = resolve(layers, |layer| layer.asr.language.as_deref()).unwrap_or(listening.locale);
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

/// The asked enum's options, else the labels of the offered buttons.
fn choices<'a>(listening: &Listening<'a>) -> Vec<&'a str> {
    match listening.asked.filter(|field| field.kind == FieldType::Enum) {
        Some(field) => field.options.iter().map(|option| &*option.value).collect(),
        None => listening.offers.iter().filter(|offer| offer.is_button).map(|offer| offer.label.as_str()).collect(),
    }
}

fn keypad(listening: &Listening) -> Keypad {
    let layers = listening.layers;
    let takes_one_key = listening.confirming || listening.asked.is_some_and(takes_one_key);
    let applicable = |layer: &Hearing| layer.dtmf.digits.clone().filter(|_| layer.is_of_field || !takes_one_key);
    let digits = resolve(layers, applicable).unwrap_or(1..=if takes_one_key { 1 } else { DEFAULT_MAX_DIGITS });
    Keypad {
        // However long the field's value is, one key confirms it.
        min_digits: if listening.confirming { 1 } else { *digits.start() },
        max_digits: *digits.end(),
        terminator: terminator(layers),
        inter_digit_ms: resolve(layers, |layer| layer.dtmf.inter_digit_ms).unwrap_or(DEFAULT_INTER_DIGIT_MS),
    }
}

fn takes_one_key(field: &FieldSpec) -> bool {
    let is_short_menu = (1..=MOST_ONE_KEY_OPTIONS).contains(&field.options.len())
        && field.options.iter().all(|option| parse_number(&option.value).is_none());
    field.shape == Shape::Single
        && (field.kind == FieldType::Boolean || (field.kind == FieldType::Enum && is_short_menu))
}

/// Empty if there is none.
pub(crate) fn terminator(layers: &[&Voice]) -> &'static str {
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

/// What to do about a silence.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Silence<'a> {
    Ignored,
    /// Both are said as one message: see `Presented::followed_by`.
    Reprompt {
        agent: Option<&'a Message>,
        step: Option<&'a Message>,
    },
    Exhausted(Option<&'a Message>),
}

/// `count` is 1 for the first silence.
pub(crate) fn silence<'a>(step: Option<&'a Voice>, agent: &'a Voice, count: u32) -> Silence<'a> {
    let policies = || [step, Some(agent)].into_iter().filter_map(policy);
    if policies().find_map(|policy| policy.enabled) == Some(false) {
        return Silence::Ignored;
    }
    if count > policies().find_map(|policy| policy.max_retries).unwrap_or(DEFAULT_MAX_RETRIES) {
        return Silence::Exhausted(policies().find_map(|policy| policy.exhausted_message.as_ref()));
    }
    let position = count.saturating_sub(1) as usize;
    Silence::Reprompt {
        agent: policy(Some(agent)).and_then(|policy| policy.messages.get(position).or(policy.messages.last())),
        step: policy(step).and_then(|policy| policy.messages.get(position)),
    }
}

/// The layers that are narrower than all others for what a silence brings: the `barge_in` of each policy.
pub(crate) fn silence_layers<'a>(step: Option<&'a Voice>, agent: &'a Voice) -> Vec<&'a Voice> {
    [step, Some(agent)].into_iter().filter_map(policy).map(|policy| &policy.voice).collect()
}

fn policy(layer: Option<&Voice>) -> Option<&NoInput> {
    Some(&layer?.hearing.as_ref()?.no_input)
}

fn hearings<'a>(layers: &[&'a Voice]) -> impl Iterator<Item = &'a Hearing> {
    layers.iter().filter_map(|layer| layer.hearing.as_deref())
}

fn resolve<'a, T>(layers: &[&'a Voice], key: impl FnMut(&'a Hearing) -> Option<T>) -> Option<T> {
    hearings(layers).find_map(key)
}
