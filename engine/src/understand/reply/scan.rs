//! Runs the recognisers that the fields need, and leaves candidates that do not overlap.

use std::cmp::Reverse;

use chrono::Timelike;

use super::{ReplyContext, contact};
use crate::language::{Amount, Candidate, Counted, Doubt, Fit, HeadCount, Meaning, Spelled, Wanted};
use crate::understand::field::{CodeMatch, FieldType, PreparedField, ValueKind};
use crate::understand::part::{Part, Rest};

/// The candidates of a reply, in order.
pub(super) fn candidates(context: &ReplyContext) -> Vec<Candidate> {
    let reply = context.reply;
    let mut found = Vec::new();
    if context.listening().all(|(_, field)| matches!(field.kind, ValueKind::Boolean | ValueKind::WholeText)) {
        return found;
    }
    let is_only_worded_options =
        |(_, field): (usize, &PreparedField)| field.kind == ValueKind::Choice && !field.options.may_match_number;
    if !context.listening().all(is_only_worded_options) {
        found = context.language().quantities(reply, wanted(context));
        if let Some(number) = digits_one_by_one(context, &found) {
            found = vec![number];
        }
    }
    let quantities = found.len();
    add_emails(context, &mut found);
    for (field, profile) in context.listening() {
        match profile.kind {
            ValueKind::Phone => add_phones(context, field, profile, &mut found),
            ValueKind::Choice => profile
                .options
                .find(reply, |span, index| found.push(Candidate::new(span, Meaning::Choice { field, index }))),
            ValueKind::Code => profile.code.find(&profile.spec, reply, |span, text, how| {
                let fit = if how == CodeMatch::InOtherCase { Fit::Doubtful(Doubt::Convention) } else { Fit::Whole };
                let meaning = Meaning::Code { field, text, by_pattern: how == CodeMatch::ByPattern };
                found.push(Candidate { fit, ..Candidate::new(span, meaning) });
            }),
            _ => {}
        }
    }
    if found.len() > quantities && found.len() > 1 {
        found = without_overlaps(context, found);
    }
    // The "no" of "no Friday" may answer a question, and have lost its comma to a speech recogniser.
    let no_may_answer = context.situation.corrections && context.is_asking_for(ValueKind::Boolean);
    context.language().find_cues(reply, &mut found, no_may_answer);
    found
}

/// "7 4 1 0 3" as the asked whole number, if the reply holds no other. It may also be a list, so it is in doubt.
fn digits_one_by_one(context: &ReplyContext, found: &[Candidate]) -> Option<Candidate> {
    /// "2, 3" is more likely a rough count.
    const FEWEST_DIGITS: usize = 3;
    let ([first, .., last], reply) = (found, context.reply) else { return None };
    context.asked().filter(|(_, field)| field.spec.kind == FieldType::Integer && field.is_single())?;
    let (span, digits) = context.language().spellings(reply, first.span.start, Spelled::Phone).pop()?;
    let is_row = span == (first.span.start..last.span.end)
        && found.iter().all(|candidate| candidate.meaning.is_bare_number())
        && span.clone().all(|at| reply.is_word(at) || matches!(reply.word(at), "," | "-"))
        && digits.len() == span.clone().filter(|&at| reply.is_word(at)).count()
        && digits.len() >= FEWEST_DIGITS;
    let amount = Amount { value: digits.parse::<u32>().ok().filter(|_| is_row)?.into(), is_money: false, unit: None };
    Some(Candidate { fit: Fit::Doubtful(Doubt::SoundAlike), ..Candidate::new(span, Meaning::Amount(amount, None)) })
}

fn wanted(context: &ReplyContext) -> Wanted {
    let rest = context.kept.map(Part::missing);
    let numbers = || {
        context
            .listening_for(ValueKind::Number)
            .map(|(_, field)| field)
            .filter(|field| field.spec.kind != FieldType::Currency)
    };
    let counting = |counted| numbers().filter(|field| field.traits.counts.contains(&counted)).count();
    let asks_for_any_count = context
        .asked()
        .is_some_and(|(_, asked)| numbers().any(|field| std::ptr::eq(field, asked)) && asked.traits.counts.is_empty());
    let people = match (counting(Counted::People), counting(Counted::Children)) {
        (0, 0) => asks_for_any_count.then_some(HeadCount::Total),
        (1, 0) if !numbers().any(|field| field.traits.counts_only_adults) => Some(HeadCount::Total),
        (0 | 1, 0 | 1) => Some(HeadCount::AdultsAndChildren),
        // Fields for adults, seniors and students each take their own number.
        _ => None,
    };
    Wanted {
        measures: context.listening().any(|(_, field)| field.spec.conversion.is_some()),
        counts_days: numbers().any(|field| field.traits.counts.iter().all(|counted| counted.is_time())),
        counts_rooms: counting(Counted::Rooms) + counting(Counted::Beds) > 0,
        asks_for_day: context.is_asking_for(ValueKind::Day),
        asks_for_time: rest.map_or(context.is_asking_for(ValueKind::Time), |rest| rest == Rest::Time),
        takes_time: context
            .listening()
            .any(|(_, field)| matches!(field.spec.kind, FieldType::Time | FieldType::DateTime)),
        asks_for_day_of_month: rest == Some(Rest::DayOfMonth),
        people,
        hour_now: context.caller.now.0.hour(),
    }
}

fn add_emails(context: &ReplyContext, found: &mut Vec<Candidate>) {
    let (reply, before) = (context.reply, found.len());
    for bytes in contact::typed_emails(reply.text()) {
        let address = reply.text().get(bytes.clone()).unwrap_or_default().to_lowercase().replace('’', "'");
        found.push(Candidate::new(reply.span_of(bytes), Meaning::Email(address)));
    }
    if found.len() <= before + 1 && context.is_asking_for(ValueKind::Email) {
        let spoken = context.language().spoken_email(reply).filter(|(address, _)| contact::is_email(address));
        // A recogniser may have written only the end of an address as one.
        let typed = found.get(before).map(|typed| typed.span.clone());
        let spoken = spoken.filter(|(address, span)| {
            typed.clone().is_none_or(|typed| {
                let words = reply.slice(typed.clone());
                let is_spelled = words.contains('-') && words.replace('-', "").eq_ignore_ascii_case(address);
                span.start <= typed.start && span.end >= typed.end && (span.len() > typed.len() || is_spelled)
            })
        });
        if spoken.as_ref().map(|(_, span)| span) == typed.as_ref() {
            found.truncate(before);
        }
        found.extend(spoken.map(|(address, span)| Candidate::new(span, Meaning::Email(address))));
    }
}

fn add_phones(context: &ReplyContext, field: usize, profile: &PreparedField, found: &mut Vec<Candidate>) {
    let (reply, region) = (context.reply, profile.region(context.caller));
    let mut at = 0;
    while at < reply.len() {
        let spellings = context.language().spellings(reply, at, Spelled::Phone);
        let possible = spellings.iter().find_map(|(span, digits)| Some((span, Some(contact::e164(digits, region)?))));
        // The asked field is told of digits that make no number, so that it can say so.
        let impossible = spellings
            .last()
            .filter(|(_, digits)| context.is_asked(field) && digits.len() >= contact::FEWEST_PHONE_DIGITS);
        at = spellings.last().map_or(at + 1, |(span, _)| span.end);
        if let Some((span, number)) = possible.or(impossible.map(|(span, _)| (span, None))) {
            at = span.end;
            found.push(Candidate::new(span.clone(), Meaning::Phone { field, number }));
        }
    }
}

/// The longer span wins, and equal spans become one candidate. A span that no field can use yields to an option in it.
fn without_overlaps(context: &ReplyContext, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let reply = context.reply;
    let names_an_option = |candidate: &Candidate| {
        let is_worded = candidate.span.clone().any(|at| reply.is_letters(at) && !reply.class(at).is_number());
        is_worded && matches!(candidate.meaning, Meaning::Choice { .. } | Meaning::Code { .. })
    };
    let yields = |candidate: &Candidate| {
        !matches!(candidate.meaning, Meaning::Email(_)) && context.takers(candidate).next().is_none()
    };
    found.sort_by_key(|candidate| (Reverse(candidate.span.len()), candidate.span.start));
    let mut holder: Vec<Option<usize>> = vec![None; reply.len()];
    let mut kept: Vec<Option<Candidate>> = Vec::with_capacity(found.len());
    for candidate in found {
        let holders = holder.get_mut(candidate.span.clone()).unwrap_or_default();
        let live = |index: &Option<usize>| index.filter(|&index| matches!(kept.get(index), Some(Some(_))));
        if let Some(slot) = holders.iter().find_map(live).and_then(|index| kept.get_mut(index)) {
            match slot {
                Some(rival) if rival.span == candidate.span => {
                    rival.other_meanings.push(candidate.meaning);
                    rival.other_meanings.extend(candidate.other_meanings);
                    continue;
                }
                Some(rival)
                    if names_an_option(&candidate)
                        && yields(rival)
                        && rival.span.start <= candidate.span.start
                        && candidate.span.end <= rival.span.end =>
                {
                    *slot = None
                }
                _ => continue,
            }
        }
        holders.fill(Some(kept.len()));
        kept.push(Some(candidate));
    }
    let mut kept: Vec<_> = kept.into_iter().flatten().collect();
    kept.sort_by_key(|candidate| candidate.span.start);
    kept
}
