//! Gives each candidate to at most one field: by a cue, then to the asked field, then where it is evident.

use super::ReplyContext;
use super::cued::give_cued;
use crate::language::{Candidate, Claim, Direction, Evidence, Link, Meaning, only};
use crate::understand::field::{FieldType, PreparedField, ValueKind};
use crate::understand::finding::Standing;

/// `is_correcting`: the reply sets out to change an earlier answer.
pub(super) fn assign(context: &ReplyContext, candidates: &mut [Candidate], is_correcting: bool) {
    give_cued(context, candidates);
    for second in 1..candidates.len() {
        relate_to_earlier(context, candidates, second);
    }
    give_to_asked(context, candidates);
    if candidates.iter().any(|candidate| candidate.claim == Claim::Free) {
        give_evident(context, candidates, is_correcting);
    }
    join_days_and_times(context, candidates);
}

/// Applies what stands between a candidate and the last one of its kind: a repair, "or", "to".
fn relate_to_earlier(context: &ReplyContext, candidates: &mut [Candidate], index: usize) {
    /// Look back at most this many candidates for an earlier one of the same kind.
    const REACH: usize = 4;
    let Some((earlier, [second, ..])) = candidates.split_at_mut_checked(index) else { return };
    let Some(first) = earlier.iter_mut().rev().take(REACH).find(|first| first.is_like(second)) else { return };
    let relation = context.relation(first, second);
    let is_open = |end: Option<usize>| end.is_some_and(|field| context.standing(field) == Standing::Open);
    let link = match relation.link {
        // With a field waiting for each end, "move it from savings to checking" replaces nothing.
        Some(Link::Replacement) if two_ends(context, first, second).is_some_and(|(a, b)| is_open(a) && is_open(b)) => {
            Some(Link::Stretch)
        }
        link => link,
    };
    let has_two_fields = first.owner().zip(second.owner()).is_some_and(|(a, b)| a != b);
    let is_repair = relation.is_repair && !second.is_negated && !(has_two_fields && relation.adds);
    match link {
        _ if is_repair || link == Some(Link::Replacement) => {
            if second.claim == Claim::Free
                && first.owner().is_some_and(|owner| context.takers(second).any(|(index, _)| index == owner))
                && is_repair
            {
                second.claim = first.claim;
            }
            first.claim = Claim::Dropped;
        }
        Some(Link::Choice | Link::Stretch) if !has_two_fields => {
            let shared = if first.claim == Claim::Free { second.claim } else { first.claim };
            let claim =
                |field: Option<usize>| field.map_or(Claim::Dropped, |field| Claim::Taken(field, Evidence::Cued));
            let ends = two_ends(context, first, second).filter(|_| link == Some(Link::Stretch));
            (first.claim, second.claim) = ends.map_or((shared, shared), |(from, to)| (claim(from), claim(to)));
        }
        _ => {}
    }
}

/// "From X to Y" goes to the fields for those ends, else to the first two that are open.
fn two_ends(context: &ReplyContext, first: &Candidate, second: &Candidate) -> Option<(Option<usize>, Option<usize>)> {
    let is_stated = first.cues.direction == Some(Direction::From);
    let takers = context.takers(first).filter(|(_, field)| field.is_single());
    let with_direction = |direction| {
        only(takers.clone().filter(|(_, field)| field.traits.firm_direction() == Some(direction)))
            .map(|(index, _)| index)
    };
    let mut open = takers.clone().map(|(index, _)| index).filter(|&index| context.standing(index) == Standing::Open);
    let is_count = matches!(second.meaning, Meaning::Amount(_, Some(_)));
    match ((with_direction(Direction::From), with_direction(Direction::To)), open.next(), open.next()) {
        (ends @ (Some(_), Some(_)), ..) => Some(ends),
        (_, from, to @ Some(_)) if is_stated && !is_count => Some((from, to)),
        // Asked only for one end of a period, the user gave both.
        (ends @ ((Some(_), None) | (None, Some(_))), ..) if is_stated && matches!(first.meaning, Meaning::Day(_)) => {
            Some(ends)
        }
        _ => None,
    }
}

fn give_to_asked(context: &ReplyContext, candidates: &mut [Candidate]) {
    let Some((index, field)) = context.asked() else { return };
    let is_usable = |candidate: &Candidate| !candidate.is_negated && candidate.claim != Claim::Dropped;
    let has_value = candidates.iter().any(|candidate| candidate.owner() == Some(index) && is_usable(candidate));
    let is_currency = field.spec.kind == FieldType::Currency;
    let money_has_a_field = !is_currency
        && context
            .listening()
            .any(|(other, field)| field.spec.kind == FieldType::Currency && context.standing(other) == Standing::Open);
    let takes_several = !field.is_single() || field.spec.kind == FieldType::DateTime;
    for candidate in candidates.iter_mut().filter(|candidate| candidate.claim == Claim::Free) {
        let Some(meaning) = field.meaning_in(index, candidate) else { continue };
        // With no other field for it, a second day, option or amount of money makes the first one doubtful.
        let is_plain_number = matches!(meaning, Meaning::Amount(..)) && !(is_currency && meaning.is_money());
        let counts_the_same = matches!(meaning, Meaning::Amount(_, Some(_))) && !field.traits.counts.is_empty();
        let is_rival = (!is_plain_number || counts_the_same) && only(context.takers(candidate)).is_some();
        if (!has_value || takes_several || is_rival) && !(money_has_a_field && meaning.is_money()) {
            candidate.claim = Claim::Taken(index, Evidence::Asked);
        }
    }
}

fn give_evident(context: &ReplyContext, candidates: &mut [Candidate], is_correcting: bool) {
    let mut is_answered = vec![false; context.fields.len()];
    for owner in candidates.iter().filter(|candidate| !candidate.is_negated).filter_map(Candidate::owner) {
        is_answered.get_mut(owner).into_iter().for_each(|answered| *answered = true);
    }
    let is_answered = |field: usize| is_answered.get(field) == Some(&true);
    // A mistyped code must not fill its neighbour, nor an account number that has no rule fill the PIN.
    let wants_digits = |field: &PreparedField| match field.kind {
        ValueKind::FreeText => field.traits.is_code_like,
        kind => matches!(kind, ValueKind::Code | ValueKind::Phone),
    };
    let guards_digits = context.asked().is_some_and(|(index, field)| wants_digits(field) && !is_answered(index));
    for candidate in candidates.iter_mut().filter(|candidate| candidate.claim == Claim::Free) {
        let is_only_digits =
            candidate.span.clone().all(|at| !context.reply.is_letters(at) || context.reply.class(at).is_number());
        if guards_digits && is_only_digits && !candidate.meaning.is_calendar() && !candidate.meaning.is_money() {
            continue;
        }
        let able = |standing: Standing| {
            let is_able = |&(index, field): &(usize, &PreparedField)| {
                let is_evident = field
                    .meaning_in(index, candidate)
                    .is_some_and(|meaning| is_evident(context, meaning, field, standing));
                context.standing(index) == standing && !context.is_asked(index) && is_evident
            };
            context.listening().filter(is_able).map(|(index, _)| index).collect::<Vec<_>>()
        };
        let mut fields = able(Standing::Open);
        if fields.is_empty() && is_correcting {
            fields = able(Standing::Filled);
        }
        let unanswered = only(fields.iter().filter(|&&field| !is_answered(field)));
        let is_number = matches!(candidate.meaning, Meaning::Amount(amount, _) if !amount.is_money);
        if let Some(&field) = unanswered.or_else(|| only(&fields).filter(|_| !is_number)) {
            candidate.claim = Claim::Taken(field, Evidence::Evident);
        }
    }
}

/// Whether a value needs no cue to reach a field that was not asked. A bare number does, unless it corrects one.
fn is_evident(context: &ReplyContext, meaning: &Meaning, field: &PreparedField, standing: Standing) -> bool {
    match meaning {
        Meaning::Amount(amount, _) if amount.is_money => {
            let is_currency = |field: &PreparedField| field.spec.kind == FieldType::Currency;
            is_currency(field)
                || (standing == Standing::Filled && !context.listening().any(|(_, field)| is_currency(field)))
        }
        Meaning::Amount(..) => standing == Standing::Filled,
        Meaning::Day(day) => !day.base.is_period() || standing == Standing::Filled,
        _ => true,
    }
}

/// A time beside a day goes where the day went, if that field takes both.
fn join_days_and_times(context: &ReplyContext, candidates: &mut [Candidate]) {
    for index in 1..candidates.len() {
        let Some([first, second]) = candidates.get_mut(index - 1..=index) else { continue };
        let (day, time) = match (&first.meaning, &second.meaning) {
            (Meaning::Day(_), Meaning::Time { .. }) => (&*first, &*second),
            (Meaning::Time { .. }, Meaning::Day(_)) => (&*second, &*first),
            _ => continue,
        };
        let is_cued = |candidate: &Candidate| matches!(candidate.claim, Claim::Taken(_, Evidence::Cued));
        let leader = if is_cued(time) && !is_cued(day) { time } else { day };
        let takes_both = leader
            .owner()
            .and_then(|owner| context.fields.get(owner))
            .is_some_and(|field| field.spec.kind == FieldType::DateTime);
        if takes_both && context.relation(first, second).link == Some(Link::Together) {
            (first.claim, second.claim) = (leader.claim, leader.claim);
        }
    }
}
