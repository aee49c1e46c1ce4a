//! Fills fields from the window of earlier messages.

use super::ask::standings;
use super::effects::{Proposal, ReplyEffects, is_judged};
use crate::program::Gather;
use crate::run::variables::{FlowScope, Writer};
use crate::turn::{ByField, Traced};
use crate::understand::{Evidence, Verdict};

/// What earlier messages give the open fields that infer, by field. The newest message with a candidate decides.
pub(super) fn search_window(gather: &Gather, scope: &mut FlowScope) -> Vec<(usize, Proposal)> {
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
            if let (Some(field), Verdict::Valid { value, before_conversion }) =
                (gather.field(finding.field), &finding.verdict)
                && was_undecided
                && field.infer.is_some_and(|inference| confidence(finding.evidence) >= inference.confidence)
            {
                found.push((finding.field, Proposal::new(field, value, *before_conversion, scope)));
                scope.heard.spend_earlier(position, finding.words, scope.is_sensitive(field));
            }
        }
    }
    found.sort_by_key(|&(index, _)| index);
    found
}

/// Stores the inferred values, except those that the user must confirm first, which it returns.
pub(super) fn store_or_hold(gather: &Gather, found: Vec<(usize, Proposal)>, scope: &mut FlowScope) -> Vec<Proposal> {
    let (mut held, mut applied, mut extracted) = (Vec::<Proposal>::new(), Vec::new(), Vec::new());
    for (field, proposal) in found.into_iter().filter_map(|(index, proposal)| Some((gather.field(index)?, proposal))) {
        extracted.push((proposal.field.clone(), proposal.value.clone()));
        // The caller is asked to judge a value or look it up only once the user has agreed to it.
        if field.lookup.is_some() || is_judged(field, scope) || field.infer.is_some_and(|inference| inference.confirm) {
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
