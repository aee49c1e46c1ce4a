//! Gives a candidate to the field that the words around it name.

use super::ReplyContext;
use crate::language::{Candidate, Claim, Counted, Direction, Evidence, Meaning, Movement, back, covering, only};
use crate::understand::field::{FieldType, PreparedField, ValueKind};
use crate::understand::finding::Standing;

/// How many words before a value a cue may stand.
const CUE_REACH: usize = 3;

pub(super) fn give_cued(context: &ReplyContext, candidates: &mut [Candidate]) {
    for at in 0..candidates.len() {
        let Some(candidate) = candidates.get(at).filter(|it| context.takers(it).next().is_some()) else { continue };
        let search = CueSearch { context, candidate, all: candidates };
        let claim = search.by_preposition().or_else(|| search.by_movement());
        let claim = claim.or_else(|| search.by_word_after()).or_else(|| search.by_words_before());
        candidates.get_mut(at).into_iter().for_each(|candidate| candidate.claim = claim.unwrap_or(Claim::Free));
    }
}

struct CueSearch<'a> {
    context: &'a ReplyContext<'a>,
    candidate: &'a Candidate,
    all: &'a [Candidate],
}

impl CueSearch<'_> {
    /// The claim of the one field that could take the candidate and passes the test.
    fn only_taker(&self, test: impl Fn(&PreparedField) -> bool) -> Option<Claim> {
        let (index, _) = only(self.context.takers(self.candidate).filter(|(_, field)| test(field)))?;
        Some(Claim::Taken(index, Evidence::Cued))
    }

    fn every_taker(&self, test: impl Fn(&PreparedField) -> bool) -> bool {
        self.context.takers(self.candidate).all(|(_, field)| test(field))
    }

    fn by_word(&self, at: usize) -> Option<Claim> {
        // A prompt may list its options, but one option does not say which field the next is for.
        let is_option = |candidate: &Candidate| matches!(candidate.meaning, Meaning::Choice { .. });
        let is_listed = is_option(self.candidate) && covering(self.all, at).is_some_and(is_option);
        self.only_taker(|field| !is_listed && field.has_cue(self.context.reply.word(at)))
    }

    fn by_count(&self, counted: Counted) -> Option<Claim> {
        self.only_taker(|field| field.traits.counts.contains(&counted))
    }

    fn by_preposition(&self) -> Option<Claim> {
        let cues = &self.candidate.cues;
        // With no earlier answer to change, "move $50 to savings" names a destination.
        let is_first =
            || self.context.takers(self.candidate).all(|(index, _)| self.context.standing(index) != Standing::Filled);
        let direction = cues.direction.or_else(|| (cues.may_be_destination && is_first()).then_some(Direction::To))?;
        let loosely =
            || self.only_taker(|field| field.traits.direction == Some(direction) && field.kind != ValueKind::Number);
        self.only_taker(|field| field.traits.firm_direction() == Some(direction)).or_else(loosely)
    }

    fn by_movement(&self) -> Option<Claim> {
        let movement = self.candidate.cues.movement?;
        let is_that_end = |field: &PreparedField| field.traits.firm_direction() == Some(field.direction_of(movement));
        // The day of a return is no answer to "When do you leave?".
        let is_other_end = matches!(movement, Movement::Start | Movement::End)
            && self.every_taker(|field| field.traits.movement.is_some() && !is_that_end(field));
        if is_other_end { Some(Claim::Dropped) } else { self.only_taker(is_that_end) }
    }

    fn by_word_after(&self) -> Option<Claim> {
        let reply = self.context.reply;
        let at = reply.skip(self.candidate.span.end, "-");
        let counted = self.candidate.meanings().find_map(|meaning| match meaning {
            Meaning::Amount(_, counted) => *counted,
            _ => None,
        });
        reply.is_letters(at).then(|| self.by_word(at)).flatten().or_else(|| self.by_count(counted?))
    }

    fn by_words_before(&self) -> Option<Claim> {
        let (reply, Candidate { span, cues, .. }) = (self.context.reply, self.candidate);
        let mut words = cues.lead.clone().rev().filter(|&at| reply.is_word(at)).take(CUE_REACH);
        if !self.candidate.meanings().any(Meaning::is_bare_number) {
            return words.find_map(|at| self.by_word(at));
        }
        let is_quantity =
            |field: &PreparedField| !field.traits.counts.is_empty() || field.spec.kind == FieldType::Currency;
        if self.every_taker(is_quantity) && cues.is_part_of_name {
            return Some(Claim::Dropped);
        }
        let by_count = || self.by_count(cues.counted?);
        if !cues.may_be_head_count {
            return words.find_map(|at| self.by_word(at)).or_else(by_count);
        }
        // "A room for 2" counts people, not rooms, and "for 7" may be the time that was asked for.
        let named = reply.word(back(span.start, 2));
        let by_name = || self.only_taker(|field| field.traits.counts.is_empty() && field.has_cue(named));
        by_count().filter(|_| !self.candidate.meaning.is_calendar()).or_else(by_name)
    }
}
