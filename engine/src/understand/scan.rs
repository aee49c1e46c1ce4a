//! Runs the recognisers that the fields need, and leaves candidates that do not overlap.

use std::cmp::Reverse;

use super::candidate::{Candidate, Meaning};
use super::english::{clause, digits, email, number};
use super::profile::{Kind, Profile};
use super::reading::Reading;
use super::{contact, quantities};

/// The candidates of a reply, in order.
pub(super) fn candidates(reading: &Reading) -> Vec<Candidate> {
    let reply = reading.reply;
    let mut found = Vec::new();
    if reading.listening().all(|(_, field)| matches!(field.kind, Kind::Boolean | Kind::WholeText)) {
        return found;
    }
    let is_only_worded_options =
        |(_, field): (usize, &Profile)| field.kind == Kind::Choice && !field.options.may_match_number;
    if !reading.listening().all(is_only_worded_options) {
        found = quantities::find(reading);
    }
    let quantities = found.len();
    add_emails(reading, &mut found);
    for (field, profile) in reading.listening() {
        match profile.kind {
            Kind::Phone => add_phones(reading, field, profile, &mut found),
            Kind::Choice => profile
                .options
                .find(reply, |span, index| found.push(Candidate::new(span, Meaning::Choice { field, index }))),
            Kind::Code => profile.code.find(&profile.spec, reply, |span, text, by_pattern| {
                found.push(Candidate::new(span, Meaning::Code { field, text, by_pattern }));
            }),
            _ => {}
        }
    }
    if found.len() > quantities && found.len() > 1 {
        found = without_overlaps(reading, found);
    }
    place_in_clauses(reading, &mut found);
    found
}

fn add_emails(reading: &Reading, found: &mut Vec<Candidate>) {
    let (reply, before) = (reading.reply, found.len());
    for bytes in contact::typed_emails(reply.text()) {
        let address = reply.text().get(bytes.clone()).unwrap_or_default().to_lowercase().replace('’', "'");
        found.push(Candidate::new(reply.span_of(bytes), Meaning::Email(address)));
    }
    if found.len() == before && reading.is_asking_for(Kind::Email) {
        let spoken = email::spoken_email(reply).filter(|(address, _)| contact::is_email(address));
        found.extend(spoken.map(|(address, span)| Candidate::new(span, Meaning::Email(address))));
    }
}

#[inline(never)]
fn add_phones(reading: &Reading, field: usize, profile: &Profile, found: &mut Vec<Candidate>) {
    let (reply, region) = (reading.reply, profile.region(reading.caller));
    let mut at = 0;
    while at < reply.len() {
        let Some((digits, end)) = digits::phone_digits(reply, at, true) else {
            at += 1;
            continue;
        };
        // In "202 555 0143, 2 adults" the last group is a count.
        let before_count = || {
            let (digits, end) =
                digits::phone_digits(reply, at, false).filter(|_| number::counts_something(reply, end))?;
            Some((Some(contact::e164(&digits, region)?), end))
        };
        let (number, end) = before_count().unwrap_or_else(|| (contact::e164(&digits, region), end));
        if number.is_some() || (reading.is_asked(field) && digits.len() >= contact::FEWEST_PHONE_DIGITS) {
            found.push(Candidate::new(at..end, Meaning::Phone { field, number }));
        }
        at = end;
    }
}

/// The longer span wins, and equal spans become one candidate. But words that no field can use hide no option.
#[inline(never)]
fn without_overlaps(reading: &Reading, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let reply = reading.reply;
    let names_an_option = |candidate: &Candidate| {
        let is_worded = candidate.span.clone().any(|at| reply.is_letters(at) && !reply.class(at).is_number());
        is_worded && matches!(candidate.meaning, Meaning::Choice { .. } | Meaning::Code { .. })
    };
    let yields = |candidate: &Candidate| {
        !matches!(candidate.meaning, Meaning::Email(_)) && reading.takers(candidate).next().is_none()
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

/// Gives each candidate its clause, and notes a negation before it there.
fn place_in_clauses(reading: &Reading, candidates: &mut [Candidate]) {
    let reply = reading.reply;
    // The "no" of "no Friday" may answer a question, and have lost its comma to a speech recogniser.
    let no_may_answer = reading.situation.corrections && reading.is_asking_for(Kind::Boolean);
    let (mut at, mut clause_start, mut is_negated) = (0, 0, false);
    for candidate in candidates.iter_mut() {
        for between in at..candidate.span.start {
            if clause::ends_clause(reply, between) {
                (clause_start, is_negated) = (between + 1, false);
            } else {
                is_negated = clause::negation(reply, between).unwrap_or(is_negated);
            }
        }
        let follows_no =
            clause::follows_no(reply, candidate.span.start) && !(no_may_answer && candidate.span.start == 1);
        (candidate.clause.start, candidate.is_negated, at) = (
            clause_start,
            is_negated || follows_no || clause::is_rejected_after(reply, candidate.span.end),
            candidate.span.end,
        );
    }
    let (mut limit, mut clause_end) = (reply.len(), reply.len());
    for candidate in candidates.iter_mut().rev() {
        clause_end = (candidate.span.end..limit).find(|&at| clause::ends_clause(reply, at)).unwrap_or(clause_end);
        (candidate.clause.end, limit) = (clause_end, candidate.span.start);
    }
}
