//! Weighs a reply to the asked field with its other transcripts, and with the attempts before it.

use super::policy::on_file;
use super::unsettled::{FollowUp, Unsettled};
use crate::expr::Scope;
use crate::input::Channel;
use crate::language::{Evidence, Reason};
use crate::program::{Field, Gather};
use crate::run::variables::FlowScope;
use crate::understand::{Doubt, FieldType, Finding, HeardSoFar, Hearing, Missing, Transcripts, Utterance, Verdict};
use crate::value::Value;

/// If a follow-up was asked and the reply answers it, makes that the asked field's finding.
pub(super) fn take_follow_up(
    gather: &Gather,
    (index, field): (usize, &Field),
    reply: &Utterance,
    findings: &mut Vec<Finding>,
    unsettled: &Unsettled,
    scope: &FlowScope,
) {
    let verdict = match unsettled.follow_up(field.name()) {
        Some(FollowUp::Rest { part, .. }) => gather.reader.complete(index, part, reply, scope.caller()),
        Some(FollowUp::Choice(offered)) if field.menu.is_some() => {
            gather.reader.pick(index, offered, reply, scope.caller())
        }
        Some(FollowUp::Choice(offered)) => {
            gather.reader.choose(offered, reply).map(|value| Verdict::Valid { value, before_conversion: None })
        }
        Some(FollowUp::Missing(_)) | None => None,
    };
    verdict.into_iter().for_each(|verdict| set_verdict(findings, index, reply.text(), verdict));
}

/// Puts the likeliest value in place of the asked field's finding. If the reply is only a part of one, it removes that
/// finding and says what is missing.
pub(super) fn weigh(
    gather: &Gather,
    (index, field): (usize, &Field),
    (text, alternatives): (&str, &[String]),
    findings: &mut Vec<Finding>,
    unsettled: &mut Unsettled,
    scope: &mut FlowScope,
) -> Option<Missing> {
    let is_spoken = scope.environment.channel == Channel::Voice || !alternatives.is_empty();
    let own = findings.iter().find(|finding| finding.field == index).cloned();
    let own_value = own.as_ref().and_then(|own| own.verdict.value());
    let has_more_to_weigh = !alternatives.is_empty()
        || gather.reader.format(index, scope.caller()).is_some()
        || (is_spoken
            && (own_value.is_none() || field.must_match.is_some() || unsettled.heard(field.name()).is_some()));
    let is_settled = match &own {
        Some(own) => {
            own.evidence == Evidence::Model
                || matches!(own.verdict, Verdict::Either(..) | Verdict::Part(_) | Verdict::Near(_))
        }
        // The reply is about other fields.
        None => {
            findings.iter().any(|finding| finding.verdict.value().is_some())
                && unsettled.follow_up(field.name()).is_none()
        }
    };
    // With only two values, ruling one out would leave the user no way to give it.
    if is_settled || !has_more_to_weigh || (field.spec.kind == FieldType::Boolean && own_value.is_some()) {
        return None;
    }
    let (heard, on_file) = (Transcripts { text, alternatives, is_spoken }, on_file(field, scope));
    let was_half_given = unsettled.follow_up(field.name()).is_some();
    let so_far = unsettled.heard_mut(field.name());
    if was_half_given && scope.language().announces_correction(&scope.tokenise(text)) {
        so_far.drop_opening();
    }
    let hearing = match &on_file {
        Some(on_file) => gather.reader.match_on_file(index, heard, findings, on_file, scope.caller(), so_far),
        None => gather.reader.hear(index, heard, findings, scope.caller(), so_far),
    };
    let doubtful = |value| Verdict::Doubtful { value, before_conversion: None, why: Doubt::SoundAlike };
    let verdict = match hearing {
        Hearing::Part(missing) => {
            findings.retain(|finding| finding.field != index);
            return Some(missing);
        }
        Hearing::Value { value, .. } if field.bounds.check(&value, scope).is_err() => {
            doubtful(next_best(field, &mut so_far.clone(), &value, scope).unwrap_or(value))
        }
        Hearing::Value { value, is_doubtful: true } => doubtful(value),
        Hearing::Value { value, .. } if own_value == Some(&value) => return None,
        Hearing::Value { value, .. } => Verdict::Valid { value, before_conversion: None },
        Hearing::Nothing if on_file.is_some() && (own_value.is_some() || was_half_given) => {
            Verdict::Rejected { reason: Reason::Mismatch, why: "it is not the value on file" }
        }
        Hearing::Nothing if own_value.is_none() => return None,
        // Heard again, a refused value is likely the same mishearing. Typed again, it is meant.
        Hearing::Nothing if is_spoken => {
            Verdict::Rejected { reason: Reason::Unsure, why: "it gives no value that has not been refused" }
        }
        Hearing::Nothing => return None,
    };
    set_verdict(findings, index, text, verdict);
    None
}

/// Rules out `refused`, and gives the next candidate within the field's bounds, if one is nearly as good.
pub(super) fn next_best(
    field: &Field,
    so_far: &mut HeardSoFar,
    refused: &Value,
    scope: &mut FlowScope,
) -> Option<Value> {
    so_far.refuse(refused);
    let next = so_far.next_best()?;
    if field.bounds.check(&next, scope).is_ok() { Some(next) } else { next_best(field, so_far, &next, scope) }
}

/// Gives the field this verdict. If it had no finding, all of `text` is its words.
pub(super) fn set_verdict(findings: &mut Vec<Finding>, field: usize, text: &str, verdict: Verdict) {
    match findings.binary_search_by_key(&field, |finding| finding.field) {
        Ok(position) => findings.get_mut(position).into_iter().for_each(|own| own.verdict = verdict.clone()),
        Err(position) => {
            findings.insert(position, Finding { field, words: 0..text.len(), evidence: Evidence::Asked, verdict })
        }
    }
}
