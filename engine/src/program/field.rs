//! The fields of a GATHER.

use super::{Bounds, HttpBinding, MenuSource, Message, Voice};
use crate::expr::{Condition, Expr};
use crate::source::Span;
use crate::speech::SpokenAs;
use crate::understand::FieldSpec;
use crate::value::{Mask, Name};

/// One field, with everything that it inherits already applied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub(crate) spec: FieldSpec,
    /// Its name, where it is declared.
    pub(crate) span: Span,
    pub(crate) prompt: Option<Message>,
    pub(crate) retry_prompt: Option<Message>,
    /// What a caller who asks for help is told.
    pub(crate) help: Option<Message>,
    pub(crate) confirmation: Confirmation,
    /// The path of the value on file, or of a list of them.
    pub(crate) must_match: Option<Expr>,
    pub(crate) menu: Option<MenuSource>,
    pub(crate) bounds: Bounds,
    pub(crate) spoken_as: SpokenAs,
    /// False under `activation: optional` too.
    pub(crate) required: bool,
    pub(crate) has_default: bool,
    pub(crate) activation: Activation,
    pub(crate) depends_on: Vec<Name>,
    pub(crate) extract_only: bool,
    /// A top-level field with `required: false` and nothing that makes it listen is never read.
    pub(crate) unread: bool,
    pub(crate) writers: Writers,
    /// It has a `validate`, allowed values, bounds or `must_match`.
    pub(crate) has_rule: bool,
    /// At least 1, and where it is written.
    pub(crate) max_retries: Option<(u32, Span)>,
    /// Only in a step, and only if `satisfied_by` allows it.
    pub(crate) infer: Option<Inference>,
    /// Set if the field is sensitive.
    pub(crate) mask: Option<Mask>,
    pub(crate) names_pii_pattern: bool,
    pub(crate) transient: bool,
    pub(crate) has_preferences: bool,
    pub(crate) lookup: Option<Lookup>,
    pub(crate) model_use: ModelUse,
    pub(crate) voice: Voice,
}

impl Field {
    pub(crate) fn name(&self) -> &Name {
        &self.spec.name
    }

    /// It is never asked.
    pub(crate) fn is_silent(&self) -> bool {
        self.extract_only || matches!(self.activation, Activation::Invalid) || !self.writers.user_input
    }
}

/// When a value is read back before it is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Confirmation {
    /// In doubt, and on voice for the formats that recognisers often mishear.
    #[default]
    Auto,
    Always,
    /// In doubt, and whenever it was said on a call.
    Spoken,
    /// A doubtful value is asked for again instead.
    Never,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Activation {
    #[default]
    Always,
    /// Once every field of `depends_on` has a value.
    Progressive,
    When(Condition),
    Invalid,
}

/// `satisfied_by`: who may write the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Writers {
    pub(crate) user_input: bool,
    pub(crate) authoritative_tool: bool,
    pub(crate) system: bool,
}

impl Default for Writers {
    fn default() -> Self {
        Self { user_input: true, authoritative_tool: true, system: true }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inference {
    pub(crate) confidence: f64,
    pub(crate) confirm: bool,
}

/// A lookup table that the caller holds.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub(crate) table: Name,
    pub(crate) field: Option<Name>,
}

/// What the author asked a model to do for this field.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelUse {
    /// `strategy: llm`: the model reads first.
    pub(crate) reads: bool,
    /// `strategy: hybrid`: the model reads what the recognisers could not.
    pub(crate) assists: bool,
    /// With `validation_process: LLM`, the text of `validate`.
    pub(crate) judges: Option<String>,
}

/// A declared lookup table that the caller holds, and how to reach it.
#[derive(Clone, Debug)]
pub(crate) struct ExternalTable {
    pub(crate) name: Name,
    pub(crate) field: Option<Name>,
    /// Set if it has an endpoint.
    pub(crate) binding: Option<HttpBinding>,
}
