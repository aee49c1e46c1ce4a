//! Gives a candidate to the field that the words around it name.

use super::candidate::{Candidate, Claim, Meaning};
use super::english::cues::{self, Counted, Movement, Role};
use super::profile::{Kind, Profile};
use super::reading::{Reading, only};
use super::utterance::back;
use super::{Evidence, FieldType, Standing};

/// How many words before a value a cue may stand.
const CUE_REACH: usize = 3;

pub(super) fn give_cued(reading: &Reading, candidates: &mut [Candidate]) {
    let (mut last_end, mut last_day_end) = (0, 0);
    for candidate in candidates {
        let is_day = matches!(candidate.meaning, Meaning::Day(_));
        if reading.takers(candidate).next().is_some() {
            let cueing = Cueing { reading, candidate, lead_start: candidate.clause.start.max(last_end) };
            // The verb of "back at noon on Friday" reaches the day past the time.
            let verb_start = if is_day { candidate.clause.start.max(last_day_end) } else { cueing.lead_start };
            let claim = cueing.by_preposition().or_else(|| cueing.by_movement(verb_start));
            let claim = claim.or_else(|| cueing.by_word_after()).or_else(|| cueing.by_words_before());
            candidate.claim = claim.unwrap_or(Claim::Free);
        }
        last_end = candidate.span.end + usize::from(matches!(candidate.meaning, Meaning::Amount(_, Some(_))));
        if is_day {
            last_day_end = last_end;
        }
    }
}

struct Cueing<'a> {
    reading: &'a Reading<'a>,
    candidate: &'a Candidate,
    /// Words before this are about an earlier value.
    lead_start: usize,
}

impl Cueing<'_> {
    /// The claim of the one field that could take the candidate and passes the test.
    fn only_taker(&self, test: impl Fn(&Profile) -> bool) -> Option<Claim> {
        let (index, _) = only(self.reading.takers(self.candidate).filter(|(_, field)| test(field)))?;
        Some(Claim::Taken(index, Evidence::Cued))
    }

    fn every_taker(&self, test: impl Fn(&Profile) -> bool) -> bool {
        self.reading.takers(self.candidate).all(|(_, field)| test(field))
    }

    fn by_word(&self, at: usize) -> Option<Claim> {
        self.only_taker(|field| field.has_cue(self.reading.reply.word(at)))
    }

    fn by_count(&self, counted: Counted) -> Option<Claim> {
        self.only_taker(|field| field.traits.counts.contains(&counted))
    }

    fn by_preposition(&self) -> Option<Claim> {
        let (reply, Candidate { span, clause, meaning, .. }) = (self.reading.reply, self.candidate);
        // With no earlier answer to change, "move $50 to savings" names a destination.
        let is_first =
            || self.reading.takers(self.candidate).all(|(index, _)| self.reading.standing(index) != Standing::Filled);
        let is_destination = || !meaning.is_calendar() && cues::follows_transfer(reply, span.start) && is_first();
        let role =
            cues::role_before(reply, span.start, clause.start).or_else(|| is_destination().then_some(Role::To))?;
        let loosely = || self.only_taker(|field| field.traits.role == Some(role) && field.kind != Kind::Number);
        self.only_taker(|field| field.firm_role() == Some(role)).or_else(loosely)
    }

    fn by_movement(&self, verb_start: usize) -> Option<Claim> {
        let (reply, Candidate { span, clause, meaning, .. }) = (self.reading.reply, self.candidate);
        if !meaning.is_calendar() {
            return None;
        }
        let after = || cues::movement_after(reply, span.end..clause.end);
        let movement = cues::movement_before(reply, verb_start..span.start).or_else(after)?;
        let is_that_end = |field: &Profile| field.firm_role() == Some(field.role_of(movement));
        // The day of a return is no answer to "When do you leave?".
        let is_other_end = matches!(movement, Movement::Start | Movement::End)
            && self.every_taker(|field| field.traits.movement.is_some() && !is_that_end(field));
        if is_other_end { Some(Claim::Dropped) } else { self.only_taker(is_that_end) }
    }

    fn by_word_after(&self) -> Option<Claim> {
        let reply = self.reading.reply;
        let at = reply.skip(self.candidate.span.end, "-");
        let counted = self.candidate.meanings().find_map(|meaning| match meaning {
            Meaning::Amount(_, counted) => *counted,
            _ => None,
        });
        reply.is_letters(at).then(|| self.by_word(at)).flatten().or_else(|| self.by_count(counted?))
    }

    fn by_words_before(&self) -> Option<Claim> {
        let (reply, span) = (self.reading.reply, &self.candidate.span);
        let is_bare = |meaning: &Meaning| matches!(meaning, Meaning::Amount(amount, None) if !amount.is_money);
        let mut words = (self.lead_start..span.start).rev().filter(|&at| reply.is_word(at)).take(CUE_REACH);
        if !self.candidate.meanings().any(is_bare) {
            return words.find_map(|at| self.by_word(at));
        }
        let is_quantity = |field: &Profile| !field.traits.counts.is_empty() || field.spec.kind == FieldType::Currency;
        if self.every_taker(is_quantity) && cues::is_part_of_name(reply, span) {
            return Some(Claim::Dropped);
        }
        let by_count = || self.by_count(cues::counted_before(reply, span, self.lead_start)?);
        if !cues::follows_for(reply, span.start) {
            return words.find_map(|at| self.by_word(at)).or_else(by_count);
        }
        // "A room for 2" counts people, not rooms, and "for 7" may be the time that was asked for.
        let named = reply.word(back(span.start, 2));
        let by_name = || self.only_taker(|field| field.traits.counts.is_empty() && field.has_cue(named));
        by_count().filter(|_| !self.candidate.meaning.is_calendar()).or_else(by_name)
    }
}
