//! How to speak and listen on a call.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{ByLanguage, Message};
use crate::expr::{Expr, Template};
use crate::source::Snippet;
use crate::value::{Name, Value};

/// The `VOICE`, `ASR` and `DTMF` settings and the silence policy written in one place.
///
/// Each key resolves alone, from the narrowest place that sets it: see [`Voice::resolve`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Voice {
    pub(crate) delivery: Option<Arc<Delivery>>,
    pub(crate) hearing: Option<Arc<AnswerSettings>>,
}

impl Voice {
    /// `digits`, if it is written here.
    pub(crate) fn digits(&self) -> Option<RangeInclusive<u32>> {
        self.hearing.as_ref()?.dtmf.digits.clone()
    }

    /// As written: `hangup`, `custom`, `transfer`, `hook` or a step.
    pub(crate) fn on_exhausted(&self) -> Option<&Snippet> {
        self.hearing.as_ref()?.no_input.on_exhausted.as_ref()
    }

    /// The first value that one of `layers`, narrowest first, gives a key.
    pub(crate) fn resolve<'a, T>(
        layers: impl IntoIterator<Item = &'a Voice>,
        key: impl FnMut(&'a Delivery) -> Option<T>,
    ) -> Option<T> {
        layers.into_iter().filter_map(|layer| layer.delivery.as_deref()).find_map(key)
    }

    /// This, with the `VOICE` keys that it lacks taken from `wider`.
    pub(crate) fn over(&self, wider: &Voice) -> Voice {
        let delivery = match (&self.delivery, &wider.delivery) {
            (Some(own), Some(wider)) => Some(Arc::new(own.over(wider))),
            (own, wider) => own.as_ref().or(wider.as_ref()).cloned(),
        };
        Voice { delivery, hearing: self.hearing.clone() }
    }

    /// Only its `PLAIN_TEXT` and `SSML`.
    pub(super) fn words(&self) -> Voice {
        let worded =
            self.delivery.as_deref().filter(|delivery| delivery.plain_text.is_some() || delivery.ssml.is_some());
        worded.map_or_else(Voice::default, |Delivery { plain_text, ssml, .. }| {
            Delivery { plain_text: plain_text.clone(), ssml: ssml.clone(), ..Delivery::default() }.into()
        })
    }
}

impl From<Delivery> for Voice {
    fn from(delivery: Delivery) -> Self {
        Self { delivery: Some(Arc::new(delivery)), hearing: None }
    }
}

/// The keys of a `VOICE` block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Delivery {
    pub(crate) plain_text: Option<Template>,
    pub(crate) ssml: Option<Template>,
    pub(crate) provider: Option<Name>,
    pub(crate) voice_id: Option<Name>,
    pub(crate) speed: Option<serde_json::Number>,
    pub(crate) barge_in: Option<bool>,
    pub(crate) end_of_speech_ms: Option<u32>,
    /// What `END_OF_SPEECH_TURN_TYPE` stands for.
    pub(crate) turn_type_ms: Option<u32>,
}

impl Delivery {
    fn over(&self, wider: &Delivery) -> Delivery {
        let (own, wider) = (self.clone(), wider.clone());
        Delivery {
            plain_text: own.plain_text.or(wider.plain_text),
            ssml: own.ssml.or(wider.ssml),
            provider: own.provider.or(wider.provider),
            voice_id: own.voice_id.or(wider.voice_id),
            speed: own.speed.or(wider.speed),
            barge_in: own.barge_in.or(wider.barge_in),
            end_of_speech_ms: own.end_of_speech_ms.or(wider.end_of_speech_ms),
            turn_type_ms: own.turn_type_ms.or(wider.turn_type_ms),
        }
    }
}

/// How to take the answer, and what to do when none comes.
#[derive(Clone, Debug, Default)]
pub(crate) struct AnswerSettings {
    /// It is a field's, so its `digits` hold even for a one-key menu.
    pub(crate) is_of_field: bool,
    pub(crate) asr: Asr,
    pub(crate) dtmf: Dtmf,
    pub(crate) no_input: NoInput,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Asr {
    pub(crate) provider: Option<Name>,
    pub(crate) model: Option<Name>,
    pub(crate) language: Option<Name>,
    pub(crate) timeout_ms: Option<u32>,
    pub(crate) min_confidence: Option<f64>,
    pub(crate) mode: VocabularyMode,
    pub(crate) terms: ByLanguage<HintTerms>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum VocabularyMode {
    /// These terms, and then the wider ones.
    #[default]
    Extend,
    Replace,
    None,
}

/// A list of texts and `{phrase, boost}` objects.
#[derive(Clone, Debug)]
pub(crate) enum HintTerms {
    Written(Value),
    /// Read at each ask.
    Bound(Expr),
}

impl HintTerms {
    pub(crate) const BOOSTS: RangeInclusive<f64> = 0.0..=100.0;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dtmf {
    pub(crate) digits: Option<RangeInclusive<u32>>,
    /// Empty for `"none"`.
    pub(crate) terminator: Option<&'static str>,
    pub(crate) inter_digit_ms: Option<u32>,
    pub(crate) finish_key_alone: Option<FinishKeyAlone>,
}

/// What the terminator means when no key comes before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FinishKeyAlone {
    #[default]
    NoInput,
    Input,
    Value,
}

/// A silence policy.
#[derive(Clone, Debug, Default)]
pub(crate) struct NoInput {
    pub(crate) enabled: Option<bool>,
    pub(crate) timeout_ms: Option<u32>,
    pub(crate) max_retries: Option<u32>,
    pub(crate) messages: Vec<Message>,
    pub(crate) exhausted_message: Option<Message>,
    pub(crate) on_exhausted: Option<Snippet>,
    /// Its `barge_in`, as a layer for the messages that a silence brings.
    pub(crate) voice: Voice,
}
