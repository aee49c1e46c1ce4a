//! Fills fields from the window of earlier messages.

use super::ask::standings;
use super::effects::{ReplyEffects, is_judged};
use super::policy::{Ruling, ValueSource, rule};
use super::proposal::Proposal;
use crate::program::{Field, Gather};
use crate::run::variables::{FlowScope, Writer};
use crate::turn::{ByField, Traced};
use crate::understand::{Doubt, Evidence, Verdict};

/// What earlier messages give the open fields that infer, by field. The newest message with a candidate decides.
pub(super) fn search_window(gather: &Gather, scope: &mut FlowScope) -> Vec<(usize, Verdict)> {
    if scope.heard.window().is_empty() || gather.fields.values().all(|field| field.infer.is_none()) {
        return Vec::new();
    }
    let standings = standings(gather, scope);
    let mut undecided: Vec<_> = (gather.fields.values())
        .map(|field| field.infer.is_some() && scope.is_active(field) && !scope.variables.has_value(field.name()))
        .collect();
    let recent = scope.heard.window().recent(scope.agent.settings.history_window);
    let messages: Vec<_> = recent.rev().map(|(position, message)| (position, message.unspent())).collect();
    let mut found = Vec::new();
    for (position, text) in messages {
        for finding in gather.reader.infer(&scope.tokenise(&text), &standings, &undecided, scope.caller()) {
            let was_undecided = undecided.get_mut(finding.field).is_some_and(std::mem::take);
            if let Some(field) = gather.field(finding.field)
                && was_undecided
                && finding.verdict.value().is_some()
                && field.infer.is_some_and(|inference| confidence(finding.evidence) >= inference.confidence)
            {
                found.push((finding.field, as_heard(finding.verdict, field, position, scope)));
                scope.heard.spend_earlier(position, finding.words, scope.is_sensitive(field));
            }
        }
    }
    found.sort_by_key(|&(index, _)| index);
    found
}

/// A value is doubtful if the message at `position`, which gave it, was heard with low confidence.
pub(super) fn as_heard(verdict: Verdict, field: &Field, position: usize, scope: &FlowScope) -> Verdict {
    let confidence = scope.heard.window().iter().nth(position).and_then(|message| message.confidence());
    match verdict {
        Verdict::Valid { value, before_conversion }
            if confidence.is_some_and(|it| it < scope.agent.min_confidence(Some(field))) =>
        {
            Verdict::Doubtful { value, before_conversion, why: Doubt::SoundAlike }
        }
        verdict => verdict,
    }
}

/// Stores the inferred values, except those that the user must confirm first, which it returns.
pub(super) fn store_or_hold(gather: &Gather, found: Vec<(usize, Verdict)>, scope: &mut FlowScope) -> Vec<Proposal> {
    let (mut held, mut applied, mut extracted) = (Vec::<Proposal>::new(), Vec::new(), Vec::new());
    for (index, verdict) in found {
        let Some(field) = gather.field(index) else { continue };
        let asks_first = field.infer.is_some_and(|inference| inference.confirm) && field.must_match.is_none();
        let (proposal, asks_first) = match rule(gather, (index, field), verdict, ValueSource::Earlier, scope) {
            Ruling::Store(proposal) => (proposal, asks_first),
            Ruling::ReadBack(proposal, _) => (proposal, true),
            Ruling::Suggest(_) | Ruling::FollowUp(_) | Ruling::Refuse(..) => continue,
        };
        extracted.push((proposal.field.clone(), proposal.value.clone()));
        // The caller is asked to judge a value or look it up only once the user has agreed to it.
        if field.lookup.is_some() || is_judged(field, scope) || asks_first {
            held.push(proposal);
        } else {
            applied.push(proposal.field.clone());
            ReplyEffects::forgiving().store(field, proposal, Writer::System, scope);
        }
    }
    if !extracted.is_empty() {
        let (mode, extracted) = ("prior_turn_inference", ByField(extracted));
        let pending = Some(held.iter().map(|proposal| proposal.field.clone()).collect());
        scope.trace(Traced::Collect { mode, extracted, errors: None, applied, pending, readings: None });
    }
    held
}

pub(super) fn confidence(evidence: Evidence) -> f64 {
    match evidence {
        Evidence::Pattern => 1.0,
        Evidence::Cued => 0.9,
        Evidence::Evident | Evidence::Model => 0.8,
        Evidence::OnlyNumber => 0.6,
        Evidence::Asked | Evidence::FreeText => -1.0,
    }
}
