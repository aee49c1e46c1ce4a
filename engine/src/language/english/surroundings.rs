//! What the words around each value say about it.

use super::predicate::{self, Judgement};
use super::{clause, clock, cues, everyday, lexicon, number, range};
use crate::language::interface::{Candidate, Cues, Meaning, TokenSpan, Utterance, back};
use crate::language::shared::surroundings::SurroundingWords;

pub(super) const WORDS: SurroundingWords = SurroundingWords {
    negation: clause::negation,
    is_bare_no: clause::is_bare_no,
    follows_no: clause::follows_no,
    is_left_out,
    is_rejected_after,
    or: &["or", "nor"],
    and: &["and", "/", "&"],
    before_item: &["the", "any", "on"],
    cues_of,
};

/// "No raw onions", "everything minus onions".
fn is_left_out(reply: &Utterance, option: usize) -> bool {
    let adjective = back(option, 1);
    reply.is(adjective, "minus")
        || (clause::follows_no(reply, adjective)
            && lexicon::may_be_noun(reply, adjective)
            && !everyday::is_known(reply.word(adjective))
            && !reply.is(adjective, "wait"))
}

fn is_rejected_after(reply: &Utterance, candidate: &Candidate, limit: usize) -> bool {
    let span = &candidate.span;
    // What follows a count is about the things counted, unless it rules out a bound: "over 500 is too much".
    let has_predicate =
        !matches!(candidate.meaning, Meaning::Amount(..)) || range::WORDS.end_given(reply, span, false).is_some();
    clause::is_rejected_after(reply, span.end)
        || (has_predicate && predicate::judgement(reply, span, limit) == Judgement::Rejects)
}

fn has_vague_time(reply: &Utterance, day: &TokenSpan) -> bool {
    let next = reply
        .any_phrase(day.end, &["in the", "between", "from", "around", "about", "after", "before", "by", ","])
        .unwrap_or(day.end);
    let is_number = reply.class(next).is_number() && !number::counts_something(reply, next + 1);
    let after_pause = reply.skip(day.end, ",");
    let is_part_of_day = (matches!(reply.word(after_pause), "after" | "before")
        && lexicon::may_be_noun(reply, after_pause + 1))
        || reply
            .any_phrase(after_pause, &["after work", "before work", "first thing", "early", "late", "lunchtime"])
            .is_some();
    is_number
        || is_part_of_day
        || clock::day_part(reply.word(next)).is_some()
        || clock::day_part(reply.word_before(day.end)).is_some()
}

fn cues_of(reply: &Utterance, candidate: &Candidate, clause_start: usize, lead: TokenSpan, verb_start: usize) -> Cues {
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
        range_end: range::WORDS.end_given(reply, span, candidate.is_negated),
        lead,
    }
}
