//! Values that are not stored yet, and the question that reads them back.

use serde::{Deserialize, Serialize};

use crate::expr::Scope;
use crate::language::BuiltIn;
use crate::program::{Field, Gather};
use crate::run::output::{Output, label};
use crate::run::variables::FlowScope;
use crate::value::{Mask, Name, Value};

/// A value for a field. It is already masked if the field is sensitive.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposal {
    pub(crate) field: Name,
    pub(crate) value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) before_conversion: Option<f64>,
}

impl Proposal {
    pub(super) fn new(field: &Field, value: &Value, before_conversion: Option<f64>, scope: &FlowScope) -> Self {
        Self { field: field.name().clone(), value: masked(field, value, scope), before_conversion }
    }
}

pub(super) fn masked(field: &Field, value: &Value, scope: &FlowScope) -> Value {
    scope.mask_of(field).map_or_else(|| scope.heard.screen(value.clone()), |mask| mask.hide(value.clone()))
}

/// Values that wait for the user's yes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadBack {
    /// Only inferred values come several at a time.
    pub(super) pending: Vec<Proposal>,
    /// One reply has already been neither yes nor no.
    pub(super) unclear: bool,
    #[serde(default)]
    pub(super) origin: ProposalOrigin,
}

/// Where the values of a [`ReadBack`] came from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ProposalOrigin {
    /// Earlier messages.
    #[default]
    Inferred,
    /// An entry of a table that the reply was close to.
    NearEntry,
    /// The answer to the field's question.
    Answer,
    /// The answer to another question.
    Volunteered,
    /// The next likeliest value, after a no.
    NextBest,
}

impl ReadBack {
    pub(crate) fn new(pending: Vec<Proposal>, origin: ProposalOrigin) -> Self {
        Self { pending, unclear: false, origin }
    }

    pub(crate) fn values(&self) -> &[Proposal] {
        &self.pending
    }

    pub(crate) fn origin(&self) -> ProposalOrigin {
        self.origin
    }

    /// The field of its first value.
    pub(crate) fn field<'g>(&self, gather: &'g Gather) -> Option<&'g Field> {
        gather.fields.get(&self.pending.first()?.field)
    }

    pub(crate) fn ask(&self, gather: &Gather, scope: &mut FlowScope, out: &mut Output) {
        let (Some(first), Some(field)) = (self.pending.first(), self.field(gather)) else { return };
        let value = in_words(first, gather, scope);
        let question = match self.origin {
            ProposalOrigin::Inferred => BuiltIn::ConfirmInferred {
                values: self.pending.iter().map(|it| (label(&it.field, scope), in_words(it, gather, scope))).collect(),
            },
            ProposalOrigin::NearEntry => BuiltIn::SuggestEntry { value: value.into() },
            // Only a partial mask shows anything that the user could check.
            _ if scope.mask_of(field).map_or(first.value.is_hidden(), |mask| !matches!(mask, Mask::Partial { .. })) => {
                BuiltIn::ConfirmHidden { field: label(&first.field, scope) }
            }
            ProposalOrigin::Answer => BuiltIn::ReadBack { field: label(&first.field, scope), value },
            ProposalOrigin::Volunteered => BuiltIn::ReadBackOther { field: label(&first.field, scope), value },
            ProposalOrigin::NextBest => BuiltIn::ReadBackNext { field: label(&first.field, scope), value },
        };
        out.in_voice([&field.voice], |out| out.say_built_in(&question, scope));
    }
}

fn in_words(proposal: &Proposal, gather: &Gather, scope: &FlowScope) -> String {
    let field = gather.fields.get(&proposal.field);
    field
        .map(|field| {
            scope
                .listener()
                .read_back(&scope.named(&field.spec.labelled(&proposal.value), &field.spoken_as), &field.spoken_as)
        })
        .unwrap_or_default()
}
