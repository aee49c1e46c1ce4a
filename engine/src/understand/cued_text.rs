//! Finds the words that a cue gives to a field with no type, options or pattern.

use super::Standing;
use super::calendar::Base;
use super::candidate::{Candidate, Meaning, covering};
use super::english::cues::{self, Role};
use super::english::names::Names;
use super::english::traits::Naming;
use super::english::{aside, clause, cleaning, is_function_word};
use super::profile::Profile;
use super::reading::{Reading, only};
use super::utterance::Span;

/// Words that a cue gave to a free-text field.
pub(super) struct CuedText {
    pub(super) field: usize,
    /// The cue and the value.
    pub(super) words: Span,
    pub(super) value: Span,
}

/// Runs a search for the field's name that keeps off days, times and other fields' values.
pub(super) fn with_names<T>(
    reading: &Reading,
    field: &Profile,
    candidates: &[Candidate],
    search: impl FnOnce(&Names) -> T,
) -> T {
    let is_taken =
        |at| covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some() || is_dated(candidate));
    search(&Names { reply: reading.reply, traits: &field.traits, is_taken: &is_taken })
}

pub(super) fn is_dated(candidate: &Candidate) -> bool {
    candidate.meaning.is_calendar()
        && !matches!(candidate.meaning, Meaning::Day(day) if day.base == Base::Period && candidate.span.len() == 1)
}

/// "My town is Hull", "from Leeds to York": every value that a cue gives to a free-text field.
pub(super) fn find(reading: &Reading, candidates: &[Candidate]) -> Vec<CuedText> {
    let mut found = Vec::new();
    if reading.listening_for_cued_text().next().is_none() {
        return found;
    }
    let mut at = 0;
    while at < reading.reply.len() {
        found.extend(stated(reading, candidates, at));
        let may_start_journey = at == 0 || cues::role_at(reading.reply, at).is_some();
        if may_start_journey && found.last().is_none_or(|text| text.words.end <= at) {
            add_journey(reading, candidates, at, &mut found);
        }
        at = found.last().map_or(0, |text| text.words.end).max(at + 1);
    }
    found
}

#[inline(never)]
fn stated(reading: &Reading, candidates: &[Candidate], at: usize) -> Option<CuedText> {
    let reply = reading.reply;
    let statement = |at, test: fn(&Profile, &str) -> bool| {
        let fields = reading.listening_for_cued_text();
        only(fields.filter_map(|(index, field)| {
            Some((index, field, cleaning::statement(reply, at, |word| test(field, word))?))
        }))
    };
    let cued_at = |at| {
        // Most words start no statement at all, and are not put to each field in turn.
        cleaning::statement(reply, at, |_| true)?;
        statement(at, Profile::has_name_cue).or_else(|| statement(at, Profile::has_cue))
    };
    let (index, field, start) = cued_at(at)?;
    let ends_value = |at: usize| {
        let is_other_value = covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some());
        clause::ends_clause(reply, at) || is_other_value || cued_at(at).is_some()
    };
    let end = (start..reply.len()).find(|&at| ends_value(at)).unwrap_or(reply.len());
    let mut value = cleaning::clean(reply, start..end, &field.traits);
    while value.len() > 1
        && end < reply.len()
        && !clause::ends_clause(reply, end)
        && is_function_word(reply.word(value.end - 1))
    {
        value.end -= 1;
    }
    value = cleaning::without_article(reply, value, &field.traits);
    if field.traits.naming != Naming::Open {
        let run = with_names(reading, field, candidates, |names| names.run(value.start));
        value = run.filter(|run| run.end >= value.end || is_function_word(reply.word(run.end))).unwrap_or(value);
    }
    let is_wrapped = !value.is_empty() && with_names(reading, field, candidates, |names| names.is_wrapped(&value));
    let is_answer = !value.is_empty()
        && !is_wrapped
        && clause::negation(reply, start).is_none()
        && !aside::is_aside(reply, &value, &field.traits);
    is_answer.then_some(CuedText { field: index, words: at..value.end, value })
}

/// "From X to Y" in any case, or "from" or "to" before capitalised words.
#[inline(never)]
fn add_journey(reading: &Reading, candidates: &[Candidate], at: usize, found: &mut Vec<CuedText>) {
    let fields = || reading.listening_for_cued_text();
    let Some((_, any_field)) =
        fields().find(|(_, field)| field.traits.naming == Naming::Place).or_else(|| fields().next())
    else {
        return;
    };
    let leg = |at, any_case| with_names(reading, any_field, candidates, |names| names.after_preposition(at, any_case));
    let opening =
        || with_names(reading, any_field, candidates, |names| names.opening_leg()).map(|value| (Role::From, value));
    let Some((role, value)) = leg(at, true).or_else(|| (at == 0).then(opening).flatten()) else { return };
    let with_role = |role| {
        let loosely = || {
            only(fields().filter(|(_, field)| field.traits.role == Some(role) && field.traits.naming == Naming::Place))
        };
        only(fields().filter(|(_, field)| field.firm_role() == Some(role))).or_else(loosely).map(|(index, _)| index)
    };
    let onward = leg(value.end, true).filter(|(next, _)| (role, *next) == (Role::From, Role::To));
    let mut give = |field: Option<usize>, lead: usize, value: Span| {
        found.extend(field.map(|field| CuedText { field, words: lead..value.end, value }))
    };
    if let Some((_, destination)) = onward {
        let mut open = fields().filter(|&(index, field)| {
            reading.standing(index) == Standing::Open && field.traits.naming != Naming::OwnName
        });
        let ends = match (with_role(Role::From), with_role(Role::To)) {
            (None, None) => open.next().zip(open.next()).map(|((from, _), (to, _))| (from, to)).unzip(),
            ends => ends,
        };
        give(ends.0, at, value.clone());
        give(ends.1, value.end, destination);
    } else if leg(at, false).is_some() && !clause::is_negated(reading.reply, at) {
        give(with_role(role), at, value);
    }
}
