//! Values that wait for the user's yes: inferred ones, and near misses in a lookup table.

use super::ask::standings;
use super::effects::{Proposal, ReplyEffects};
use crate::expr::Scope;
use crate::language::BuiltIn;
use crate::program::{Field, Gather};
use crate::run::heard::Medium;
use crate::run::output::{Output, label};
use crate::run::variables::{FlowScope, Writer};
use crate::turn::Traced;
use crate::understand::{Finding, Situation, Utterance, Verdict, YesNo, yes_or_no_key};

pub(crate) const ACCEPT: &str = "inference_confirmation.accept";
pub(crate) const DECLINE: &str = "inference_confirmation.decline";

#[derive(Clone)]
pub(crate) enum Confirmation {
    /// `unclear`: one reply has already been neither yes nor no.
    Inferred { pending: Vec<Proposal>, unclear: bool },
    /// A table's entry that the reply was close to.
    NearEntry(Proposal),
}

/// What a reply to a [`Confirmation`] comes to.
pub(super) enum Decision {
    Decided(ReplyEffects),
    AskAgain(Confirmation),
    /// As `AskAgain`, at the cost of one of the step's attempts.
    FailedAttempt(Confirmation),
}

/// A yes or no, in words, by a key or by one of the two buttons.
pub(crate) fn yes_or_no(reply: &Utterance, medium: &Medium, scope: &FlowScope) -> Option<YesNo> {
    let bare = |yes| YesNo { yes, rest: 0..0 };
    match medium {
        Medium::Words => scope.language().yes_or_no(reply),
        Medium::Keys => yes_or_no_key(reply.text()).map(bare),
        Medium::Button(id) => Some(bare(&**id == ACCEPT)),
    }
}

impl Confirmation {
    pub(crate) fn values(&self) -> &[Proposal] {
        match self {
            Self::Inferred { pending, .. } => pending,
            Self::NearEntry(entry) => std::slice::from_ref(entry),
        }
    }

    /// The field of its first value.
    pub(crate) fn field<'g>(&self, gather: &'g Gather) -> Option<&'g Field> {
        gather.fields.get(&self.values().first()?.field)
    }

    pub(crate) fn ask(&self, gather: &Gather, scope: &mut FlowScope, out: &mut Output) {
        let question = match self {
            Self::Inferred { pending, .. } => BuiltIn::ConfirmInferred {
                values: pending.iter().map(|it| (label(&it.field, scope), it.value.shown())).collect(),
            },
            Self::NearEntry(entry) => BuiltIn::SuggestEntry { value: entry.value.clone() },
        };
        out.in_voice(self.field(gather).map(|field| &field.voice), |out| out.say_built_in(&question, scope));
    }

    pub(super) fn answer(self, gather: &Gather, reply: &Utterance, medium: &Medium, scope: &mut FlowScope) -> Decision {
        let decision = yes_or_no(reply, medium, scope);
        let yes = decision.as_ref().map(|decision| decision.yes);
        let values = match (self.values().first(), medium) {
            (Some(first), Medium::Words) => values_in(gather, first, reply, decision, scope),
            _ => Vec::new(),
        };
        match self {
            Self::Inferred { pending, unclear } => answer_inferred(gather, pending, unclear, yes, values, scope),
            Self::NearEntry(entry) => answer_near_entry(gather, entry, yes, values, scope),
        }
    }
}

fn answer_inferred(
    gather: &Gather,
    pending: Vec<Proposal>,
    was_unclear: bool,
    yes: Option<bool>,
    mut values: Vec<Finding>,
    scope: &mut FlowScope,
) -> Decision {
    // "Yes, on Friday" does not confirm Thursday.
    let contradicts = values.iter().any(|finding| agrees(gather, finding, &pending) == Some(false));
    if yes.is_none() && !contradicts && !was_unclear {
        scope.trace(Traced::InferenceDecision { decision: "unresolved" });
        return Decision::AskAgain(Confirmation::Inferred { pending, unclear: true });
    }
    let fields = pending.iter().map(|proposal| proposal.field.clone()).collect();
    let mut effects = ReplyEffects::forgiving();
    if yes == Some(true) && !contradicts {
        scope.trace(Traced::InferenceDecision { decision: "accept" });
        scope.trace(Traced::InferenceAccepted { fields });
        for proposal in pending {
            if let Some(field) = gather.fields.get(&proposal.field) {
                effects.accept(field, proposal, Writer::System, scope);
            }
        }
    } else {
        scope.trace(Traced::InferenceDecision { decision: "decline" });
        scope.trace(Traced::InferenceRejected { fields });
        // "No, not lemon" and "no, lemon is wrong" name the value that was refused.
        values.retain(|finding| agrees(gather, finding, &pending) != Some(true));
        if !values.is_empty() {
            effects.take_findings(gather, &values, false, scope);
        }
    }
    Decision::Decided(effects)
}

fn answer_near_entry(
    gather: &Gather,
    entry: Proposal,
    yes: Option<bool>,
    mut values: Vec<Finding>,
    scope: &mut FlowScope,
) -> Decision {
    let agrees = |finding: &Finding| agrees(gather, finding, std::slice::from_ref(&entry));
    values.retain(|finding| yes != Some(false) || agrees(finding) != Some(true));
    let named = values.iter().find_map(agrees);
    let (mut effects, name) = (ReplyEffects::forgiving(), entry.field.clone());
    match (yes, named, gather.fields.get(&name)) {
        (None, None, _) => return Decision::FailedAttempt(Confirmation::NearEntry(entry)),
        (Some(true), None, Some(field)) => {
            scope.trace(Traced::EntryAccepted { field: name });
            effects.store(field, entry, Writer::User, scope);
        }
        _ => {
            let is_kept = named == Some(true);
            scope.trace(if is_kept {
                Traced::EntryAccepted { field: name }
            } else {
                Traced::EntryRejected { field: name }
            });
            effects.take_findings(gather, &values, false, scope);
        }
    }
    Decision::Decided(effects)
}

/// The valid values in an answer to a yes-or-no question about `proposal`.
fn values_in(
    gather: &Gather,
    proposal: &Proposal,
    reply: &Utterance,
    decision: Option<YesNo>,
    scope: &mut FlowScope,
) -> Vec<Finding> {
    let (standings, asked) = (standings(gather, scope), gather.fields.get_index_of(&proposal.field));
    // Free text would take any words at all, so it gets only those after a no, or a name with its capital.
    let is_name =
        || reply.text().starts_with(char::is_uppercase) && asked.is_some_and(|it| gather.reader.is_proper(it));
    let digressing = decision.as_ref().map_or_else(|| !is_name(), |decision| decision.yes);
    let rest = decision.map_or(0..reply.text().len(), |decision| decision.rest);
    let words = scope.tokenise(reply.text().get(rest.clone()).unwrap_or_default());
    let situation = Situation { standings: &standings, asked, corrections: false, digressing };
    let mut findings = gather.reader.read(&words, situation, scope.caller());
    findings.retain(|finding| matches!(finding.verdict, Verdict::Valid { .. }));
    for finding in &mut findings {
        finding.words = rest.start + finding.words.start..rest.start + finding.words.end;
    }
    findings
}

/// Whether the finding's value is the one proposed for its field; None if none is.
fn agrees(gather: &Gather, finding: &Finding, proposals: &[Proposal]) -> Option<bool> {
    let name = gather.field(finding.field)?.name();
    let proposal = proposals.iter().find(|proposal| proposal.field == *name)?;
    Some(matches!(&finding.verdict, Verdict::Valid { value, .. } if value.loosely_equals(&proposal.value)))
}
