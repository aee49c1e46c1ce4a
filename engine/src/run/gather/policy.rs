//! The one policy for doubt: whether a reading is stored, read back, followed up, or asked for again.

use super::proposal::Proposal;
use super::unsettled::FollowUp;
use crate::expr::Scope;
use crate::input::Channel;
use crate::language::Reason;
use crate::program::{Confirmation, Field, Gather, OutOfBounds};
use crate::run::heard::Medium;
use crate::run::variables::FlowScope;
use crate::time::Moment;
use crate::understand::{FieldType, Format, Part, Verdict};
use crate::value::Value;

/// How a value reached the engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueSource {
    /// Keys, a button or a form, which cannot be misheard.
    Exact,
    /// The words of the message in hand.
    Words,
    /// The words of an earlier message.
    Earlier,
}

impl ValueSource {
    pub(super) fn of_message(scope: &FlowScope) -> Self {
        let is_words = scope.heard.message().is_some_and(|it| it.medium == Medium::Words && !it.is_pressed);
        if is_words { Self::Words } else { Self::Exact }
    }
}

pub(super) enum Ruling {
    Store(Proposal),
    /// The text says why, for the trace.
    ReadBack(Proposal, &'static str),
    /// Offer this entry of the field's table.
    Suggest(Proposal),
    FollowUp(FollowUp),
    /// The text says why, for the trace. It never quotes the reply.
    Refuse(Reason, &'static str),
}

const IN_DOUBT: Ruling = Ruling::Refuse(Reason::Unsure, "it is in doubt, and cannot be read back");
const NOT_ON_FILE: Ruling = Ruling::Refuse(Reason::Mismatch, "it is not the value on file");

/// What to do with the reading of `field`, which is at `index` in the GATHER.
pub(super) fn rule(
    gather: &Gather,
    (index, field): (usize, &Field),
    verdict: Verdict,
    source: ValueSource,
    scope: &mut FlowScope,
) -> Ruling {
    let is_sensitive = scope.is_sensitive(field);
    let (value, before_conversion, doubt) = match in_light_of_bounds(gather, (index, field), verdict, scope) {
        Verdict::Valid { value, before_conversion } => (value, before_conversion, None),
        Verdict::Doubtful { value, before_conversion, why } => (value, before_conversion, Some(why.name())),
        Verdict::Rejected { reason, why } => return Ruling::Refuse(reason, why),
        Verdict::Part(part) => return Ruling::FollowUp(FollowUp::Rest { part, is_volunteered: false }),
        // Trying both, or a near miss, would give one reply more than one guess at the record.
        Verdict::Either(..) | Verdict::Near(_) if field.must_match.is_some() => return NOT_ON_FILE,
        Verdict::Either(..) | Verdict::Near(_) if is_sensitive => return IN_DOUBT,
        Verdict::Near(entry) => return Ruling::Suggest(Proposal::new(field, &entry, None, scope)),
        Verdict::Either(values) => {
            let within: Vec<_> = values.iter().filter(|it| field.bounds.check(it, scope).is_ok()).cloned().collect();
            if within.len() > 1 {
                return Ruling::FollowUp(FollowUp::Choice(within));
            }
            (within.last().or(values.last()).cloned().unwrap_or_default(), None, Some("one_of_two"))
        }
    };
    if let Err(outside) = field.bounds.check(&value, scope) {
        return match outside {
            OutOfBounds::Below(_) => Ruling::Refuse(Reason::TooLow, "it is below `min`"),
            OutOfBounds::Above(_) => Ruling::Refuse(Reason::TooHigh, "it is above `max`"),
            OutOfBounds::Unchecked => Ruling::Refuse(Reason::InvalidValue, "a bound could not be checked"),
        };
    }
    if let Some(on_file) = on_file(field, scope) {
        let entry = gather.reader.entry_on_file(index, &value, &on_file, scope.caller());
        return entry
            .map_or(NOT_ON_FILE, |entry| Ruling::Store(Proposal::new(field, &entry, before_conversion, scope)));
    }
    let doubt = match source {
        // A key may count among all of a menu, or among those that a follow-up named.
        ValueSource::Exact => doubt.filter(|_| field.menu.is_some()),
        ValueSource::Words if matches!(value, Value::Bool(yes) if next_transcript_says(!yes, scope)) => Some("rival"),
        ValueSource::Words => doubt.or(is_faint(Some(field), scope).then_some("low_confidence")),
        ValueSource::Earlier => doubt,
    };
    let is_spoken = source != ValueSource::Exact && scope.environment.channel == Channel::Voice;
    let proposal = Proposal::new(field, &value, before_conversion, scope);
    match (doubt, field.confirmation) {
        (Some(_), _) if is_sensitive => IN_DOUBT,
        (Some(_), Confirmation::Never) => IN_DOUBT,
        (Some(why), _) => Ruling::ReadBack(proposal, why),
        (None, Confirmation::Always) => Ruling::ReadBack(proposal, "always"),
        (None, _) if is_spoken && is_checked_when_spoken(field) && !is_sensitive => {
            Ruling::ReadBack(proposal, "spoken")
        }
        (None, _) => Ruling::Store(proposal),
    }
}

/// Settles am or pm where only one lies within the bounds. Where they are times, a day alone is half an answer.
fn in_light_of_bounds(
    gather: &Gather,
    (index, field): (usize, &Field),
    verdict: Verdict,
    scope: &mut FlowScope,
) -> Verdict {
    if !matches!(verdict, Verdict::Part(_)) && field.spec.kind != FieldType::DateTime {
        return verdict;
    }
    let [min, max] =
        [&field.bounds.min, &field.bounds.max].map(|bound| bound.as_ref()?.value(scope).filter(|it| !it.is_null()));
    if let Verdict::Part(part) = verdict {
        return gather.reader.within(index, part, min.as_ref(), max.as_ref(), scope.caller());
    }
    let moment = |value: &Value| Moment::parse(value.revealed().as_text()?, scope.now());
    let needs_time = min.iter().chain(&max).filter_map(moment).any(|bound| bound.day.is_none());
    let day_alone = verdict.value().and_then(moment).filter(|said| needs_time && said.time.is_none());
    day_alone.map_or(verdict, |day| Verdict::Part(Part::of_moment(day)))
}

/// What the field's `must_match` names, if it has one. Null matches nothing.
pub(super) fn on_file(field: &Field, scope: &mut FlowScope) -> Option<Value> {
    Some(field.must_match.as_ref()?.value(scope).unwrap_or_default())
}

/// Whether the recogniser's confidence in the message is below the floor.
pub(super) fn is_faint(field: Option<&Field>, scope: &FlowScope) -> bool {
    let confidence = scope.heard.message().and_then(|message| message.confidence);
    confidence.is_some_and(|confidence| confidence < scope.agent.min_confidence(field))
}

/// Whether the recogniser's second transcript of the message is this yes or no.
pub(super) fn next_transcript_says(yes: bool, scope: &FlowScope) -> bool {
    let second = scope.heard.message().and_then(|message| message.alternatives.first());
    second.and_then(|text| scope.language().yes_or_no(&scope.tokenise(text))).is_some_and(|answer| answer.yes == yes)
}

fn is_checked_when_spoken(field: &Field) -> bool {
    let is_often_misheard = field.spec.kind == FieldType::Email
        || matches!(field.spec.format, Some(Format::PostalCode | Format::PersonName | Format::BirthDate));
    field.confirmation == Confirmation::Spoken || (field.confirmation == Confirmation::Auto && is_often_misheard)
}
