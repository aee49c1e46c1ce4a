//! Finds the words that a cue gives to a field with no type, options or pattern.

use super::free_text::{TextWords, with_names};
use crate::language::interface::*;

/// "My town is Hull", "from Leeds to York": every value that a cue gives to a free-text field.
pub(crate) fn find(
    words: &TextWords,
    reply: &Utterance,
    fields: &[TextField],
    candidates: &[Candidate],
) -> Vec<CuedText> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < reply.len() {
        found.extend(
            own_name(words, reply, fields, candidates, at).or_else(|| stated(words, reply, fields, candidates, at)),
        );
        let may_start_journey = at == 0 || (words.direction_at)(reply, at).is_some();
        if may_start_journey && found.last().is_none_or(|text| text.words.end <= at) {
            add_journey(words, reply, fields, candidates, at, &mut found);
        }
        at = found.last().map_or(0, |text| text.words.end).max(at + 1);
    }
    found
}

fn own_name(
    words: &TextWords,
    reply: &Utterance,
    fields: &[TextField],
    candidates: &[Candidate],
    at: usize,
) -> Option<CuedText> {
    let field = only(fields.iter().filter(|field| field.traits.naming == Naming::OwnName))?;
    // A field for a first name or a surname takes only what is said to be one.
    let is_whole_name =
        field.traits.cues.iter().take(field.traits.name_cues).all(|cue| !(words.names_part_of_name)(cue));
    let (said, value) =
        with_names(reply, field.traits, candidates, |names| (words.own_name)(names, at)).filter(|_| is_whole_name)?;
    Some(CuedText { field: field.index, words: said, value })
}

fn stated(
    words: &TextWords,
    reply: &Utterance,
    fields: &[TextField],
    candidates: &[Candidate],
    at: usize,
) -> Option<CuedText> {
    let statement = |at, test: fn(&Traits, &str) -> bool| {
        only(fields.iter().filter_map(|field| {
            Some((field, words.cleaning.statement(reply, at, |word| test(field.traits, reply.language().stem(word)))?))
        }))
    };
    let cued_at = |at| {
        // Most words start no statement at all, and are not put to each field in turn.
        words.cleaning.statement(reply, at, |_| true)?;
        statement(at, Traits::has_name_cue).or_else(|| statement(at, Traits::has_cue))
    };
    let (field, start) = cued_at(at)?;
    let ends_value = |at: usize| {
        let is_other_value = covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some());
        reply.ends_clause(at) || is_other_value || cued_at(at).is_some()
    };
    let end = (start..reply.len()).find(|&at| ends_value(at)).unwrap_or(reply.len());
    let mut value = words.cleaning.clean(reply, start..end, field.traits);
    while value.len() > 1 && end < reply.len() && !reply.ends_clause(end) && reply.is_function_word(value.end - 1) {
        value.end -= 1;
    }
    value = (words.cleaning.without_article)(reply, value, field.traits);
    if field.traits.naming != Naming::Open {
        let run = with_names(reply, field.traits, candidates, |names| (words.run)(names, value.start));
        value = run.filter(|run| run.end >= value.end || reply.is_function_word(run.end)).unwrap_or(value);
    }
    let is_wrapped =
        !value.is_empty() && with_names(reply, field.traits, candidates, |names| (words.is_wrapped)(names, &value));
    let is_answer = !value.is_empty()
        && !is_wrapped
        && !(words.negates)(reply, start)
        && !(words.is_aside)(reply, &value, field.traits);
    is_answer.then_some(CuedText { field: field.index, words: at..value.end, value })
}

/// "From X to Y" in any case, or "from" or "to" before capitalised words.
fn add_journey(
    words: &TextWords,
    reply: &Utterance,
    fields: &[TextField],
    candidates: &[Candidate],
    at: usize,
    found: &mut Vec<CuedText>,
) {
    let fields = || fields.iter();
    let Some(any_field) = fields().find(|field| field.traits.naming == Naming::Place).or_else(|| fields().next())
    else {
        return;
    };
    let leg = |at, any_case| {
        with_names(reply, any_field.traits, candidates, |names| (words.after_preposition)(names, at, any_case))
    };
    let opening = || {
        with_names(reply, any_field.traits, candidates, |names| (words.opening_leg)(names))
            .map(|value| (Direction::From, value))
    };
    let Some((direction, value)) = leg(at, true).or_else(|| (at == 0).then(opening).flatten()) else { return };
    let with_direction = |direction| {
        let loosely = || {
            only(
                fields()
                    .filter(|field| field.traits.direction == Some(direction) && field.traits.naming == Naming::Place),
            )
        };
        only(fields().filter(|field| field.traits.firm_direction() == Some(direction)))
            .or_else(loosely)
            .map(|field| field.index)
    };
    let onward = leg(value.end, true).filter(|(next, _)| (direction, *next) == (Direction::From, Direction::To));
    let mut give = |field: Option<usize>, lead: usize, value: TokenSpan| {
        found.extend(field.map(|field| CuedText { field, words: lead..value.end, value }))
    };
    if let Some((_, destination)) = onward {
        let mut open = fields().filter(|field| field.is_open && field.traits.naming != Naming::OwnName);
        let ends = match (with_direction(Direction::From), with_direction(Direction::To)) {
            (None, None) => open.next().zip(open.next()).map(|(from, to)| (from.index, to.index)).unzip(),
            ends => ends,
        };
        give(ends.0, at, value.clone());
        give(ends.1, value.end, destination);
    } else if leg(at, false).is_some() && !(words.is_negated)(reply, at) {
        give(with_direction(direction), at, value);
    }
}
