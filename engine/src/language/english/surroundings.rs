//! What the words around each value say about it.

use super::predicate::{self, Judgement};
use super::{clause, clock, cues, everyday, lexicon, number, range};
use crate::language::interface::{Candidate, Cues, Meaning, Span, Utterance, back};

pub(super) fn find_cues(reply: &Utterance, candidates: &mut [Candidate], no_may_answer: bool) {
    let (mut at, mut clause_start, mut is_negated) = (0, 0, false);
    let (mut last_end, mut last_day_end, mut is_list_negated) = (0, 0, false);
    for index in 0..candidates.len() {
        let Some((earlier, [candidate, later @ ..])) = candidates.split_at_mut_checked(index) else { break };
        let span = candidate.span.clone();
        for between in at..span.start {
            if clause::ends_clause(reply, between) {
                (clause_start, is_negated) = (between + 1, false);
            } else {
                is_negated = clause::negation(reply, between).unwrap_or(is_negated);
            }
        }
        let is_option = matches!(candidate.meaning, Meaning::Choice { .. });
        // "4, no 5" is a repair, where "ham, no egg" is not.
        let is_repair = !is_option
            && earlier.last().is_some_and(|earlier| {
                earlier.is_like(candidate) && clause::is_bare_no(reply, earlier.span.end..span.start)
            });
        let follows_no = clause::follows_no(reply, span.start) && !(no_may_answer && span.start == 1) && !is_repair;
        // "No raw onions", "everything minus onions".
        let adjective = back(span.start, 1);
        let follows_no = follows_no
            || (is_option
                && (reply.is(adjective, "minus")
                    || (clause::follows_no(reply, adjective)
                        && lexicon::may_be_noun(reply, adjective)
                        && !everyday::is_known(reply.word(adjective))
                        && !reply.is(adjective, "wait"))));
        let is_listed_under_no =
            is_list_negated && earlier.last().is_some_and(|earlier| continues_list(reply, earlier, candidate, later));
        is_list_negated = is_negated || follows_no || is_listed_under_no;
        let limit = later.first().map_or(reply.len(), |next| next.span.start);
        // What follows a count is about the things counted, unless it rules out a bound: "over 500 is too much".
        let has_predicate =
            !matches!(candidate.meaning, Meaning::Amount(..)) || range::end_given(reply, &span, false).is_some();
        let is_rejected = clause::is_rejected_after(reply, span.end)
            || (has_predicate && predicate::judgement(reply, &span, limit) == Judgement::Rejects);
        candidate.is_negated = is_list_negated || is_rejected;
        let is_day = matches!(candidate.meaning, Meaning::Day(_));
        let lead = clause_start.max(last_end)..span.start;
        // The verb of "back at noon on Friday" reaches the day past the time.
        let verb_start = if is_day { clause_start.max(last_day_end) } else { lead.start };
        candidate.cues = cues_of(reply, candidate, clause_start, lead, verb_start);
        at = span.end;
        last_end = at + usize::from(matches!(candidate.meaning, Meaning::Amount(_, Some(_))));
        if is_day {
            last_day_end = last_end;
        }
    }
}

/// Whether a value is the next in a list, so that a negation before the list covers it: "no pickles or onions".
fn continues_list(reply: &Utterance, earlier: &Candidate, value: &Candidate, later: &[Candidate]) -> bool {
    /// Look at most this many values ahead for the word that ends the list.
    const REACH: usize = 8;
    let joiner = |first: &Candidate, second: &Candidate| {
        let after_comma = reply.skip(first.span.end, ",");
        let is_word = matches!(reply.word(after_comma), "or" | "nor" | "and" | "/" | "&");
        let start = reply.skip(reply.skip(reply.skip(after_comma + usize::from(is_word), "the"), "any"), "on");
        let joiner = if is_word { reply.word(after_comma) } else { reply.word(first.span.end) };
        (start >= second.span.start && first.is_like(second)).then_some(joiner)
    };
    match joiner(earlier, value) {
        Some("or" | "nor" | "/" | "and" | "&") => true,
        // In "not Friday, Monday" the comma ends the negation. In "no ham, egg or cheese" it does not.
        Some(",") => {
            let joiners =
                std::iter::once(value).chain(later).zip(later).take(REACH).map(|(first, second)| joiner(first, second));
            matches!(value.meaning, Meaning::Choice { .. })
                && matches!(joiners.into_iter().find(|&joiner| joiner != Some(",")), Some(Some("or" | "nor")))
        }
        _ => false,
    }
}

fn has_vague_time(reply: &Utterance, day: &Span) -> bool {
    let next = reply
        .any_phrase(day.end, &["in the", "between", "from", "around", "about", "after", "before", "by", ","])
        .unwrap_or(day.end);
    let is_number = reply.class(next).is_number() && !number::counts_something(reply, next + 1);
    is_number || clock::day_part(reply.word(next)).is_some() || clock::day_part(reply.word_before(day.end)).is_some()
}

fn cues_of(reply: &Utterance, candidate: &Candidate, clause_start: usize, lead: Span, verb_start: usize) -> Cues {
    let (span, is_calendar) = (&candidate.span, candidate.meaning.is_calendar());
    let is_bare = candidate.meanings().any(Meaning::is_bare_number);
    let movement =
        || cues::movement_before(reply, verb_start..span.start).or_else(|| cues::movement_after(reply, span.end));
    Cues {
        direction: cues::direction_before(reply, span.start, clause_start),
        may_be_destination: !is_calendar && cues::follows_transfer(reply, span.start),
        movement: is_calendar.then(movement).flatten(),
        counted: is_bare.then(|| cues::counted_before(reply, span, lead.start)).flatten(),
        is_part_of_name: is_bare && cues::is_part_of_name(reply, span),
        may_be_head_count: cues::follows_for(reply, span.start),
        has_vague_time: matches!(candidate.meaning, Meaning::Day(_)) && has_vague_time(reply, span),
        range_end: range::end_given(reply, span, candidate.is_negated),
        lead,
    }
}
