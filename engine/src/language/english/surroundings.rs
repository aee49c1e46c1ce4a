//! What the words around each value say about it.

use super::{clause, cues, day, range};
use crate::language::interface::{Candidate, Cues, Meaning, Span, Utterance};

pub(super) fn find_cues(reply: &Utterance, candidates: &mut [Candidate], no_may_answer: bool) {
    let (mut at, mut clause_start, mut is_negated) = (0, 0, false);
    let (mut last_end, mut last_day_end) = (0, 0);
    for candidate in candidates {
        let span = candidate.span.clone();
        for between in at..span.start {
            if clause::ends_clause(reply, between) {
                (clause_start, is_negated) = (between + 1, false);
            } else {
                is_negated = clause::negation(reply, between).unwrap_or(is_negated);
            }
        }
        let follows_no = clause::follows_no(reply, span.start) && !(no_may_answer && span.start == 1);
        candidate.is_negated = is_negated || follows_no || clause::is_rejected_after(reply, span.end);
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
        is_limit: day::is_limit(reply, span.start),
        range_end: range::end_given(reply, span, candidate.is_negated),
        lead,
    }
}
