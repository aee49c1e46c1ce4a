//! Finds the words that answer an asked field with no type, options or pattern.

use super::clause::clauses;
use super::free_text::{NameSearch, TextWords, is_dated, with_names};
use super::text_repair;
use crate::language::interface::*;

pub(crate) fn find(
    words: &TextWords,
    TextSearch { reply, field, candidates, cued, may_store }: TextSearch,
) -> Option<TokenSpan> {
    let from = |start| {
        AskedText { words, reply, start, index: field.index, traits: field.traits, cued, may_store }.find(candidates)
    };
    let repair = text_repair::last(words, reply).filter(|_| field.traits.naming.is_proper() || field.traits.is_pointed);
    let repaired = repair.and_then(|repair| {
        from(repair.end).filter(|text| {
            // In "Wells, sorry I'm late" the small letters show that no other name follows.
            let has_capital =
                |mut span: TokenSpan| span.any(|at| reply.is_capitalised(at) && !reply.is_function_word(at));
            text.start >= repair.end
                && (text.start == repair.end || has_capital(text.clone()) || !has_capital(0..repair.start))
        })
    });
    // In "not Leeds, York" the first clause only rules something out.
    let is_ruled_out = reply.is(0, words.not) && field.traits.naming.is_proper();
    let second = || from(clauses(reply).nth(1).filter(|_| is_ruled_out)?.start);
    repaired.or_else(second).or_else(|| from(0))
}

struct AskedText<'a> {
    words: &'a TextWords,
    reply: &'a Utterance<'a>,
    /// The words before this token were taken back.
    start: usize,
    index: usize,
    traits: &'a Traits,
    cued: &'a [CuedText],
    may_store: &'a dyn Fn(usize) -> bool,
}

impl AskedText<'_> {
    fn find(&self, candidates: &[Candidate]) -> Option<TokenSpan> {
        let (reply, traits) = (self.reply, self.traits);
        let clauses = self.clauses(candidates);
        let preamble = clauses.iter().take_while(|clause| (self.words.is_preamble)(reply, clause)).count();
        let (first, later) = clauses.get(preamble.min(clauses.len().saturating_sub(1))..)?.split_first()?;
        let cleaned = self.words.cleaning.clean(reply, first.clone(), traits);
        let own = || {
            self.cued
                .iter()
                .filter(|text| text.field == self.index && text.value.start >= self.start)
                .map(|text| text.value.clone())
        };
        let is_cued_later = traits.naming != Naming::Open && own().any(|value| value.start >= first.end);
        // The words that lead to one's own name show where it starts: "first name Ada".
        if let Some(name) = only(own())
            .filter(|name| traits.naming == Naming::OwnName && name.start > cleaned.start && name.start < cleaned.end)
        {
            return Some(name);
        }
        let is_remark = cleaned.start == first.start && self.is_remark(&cleaned, later);
        if cleaned.is_empty() || is_remark || is_cued_later || self.is_out_of_turn(first, &cleaned, candidates) {
            return if own().next().is_some() { only(own()) } else { self.search(candidates) };
        }
        let is_wrapped = |names: &NameSearch| {
            (self.words.is_wrapped)(names, &cleaned) || (self.words.is_other_end)(names, first.start)
        };
        if with_names(self.reply, self.traits, candidates, is_wrapped) {
            // A title may itself read like a sentence.
            let name = only(own()).or_else(|| self.search(candidates));
            if name.is_some() || traits.naming != Naming::Title {
                return name;
            }
        }
        Some(self.extent(first, &cleaned, later, candidates))
    }

    /// Whether the words are only a remark. In "Oh, bother. We are late" the writer uses capitals, but not on "bother".
    fn is_remark(&self, span: &TokenSpan, later: &[TokenSpan]) -> bool {
        let (reply, traits) = (self.reply, self.traits);
        let is_small = !span.clone().any(|at| reply.is_capitalised(at) || reply.is_digits(at));
        let goes_on =
            |next: &TokenSpan| (self.words.is_aside)(reply, next, traits) && !(self.words.is_preamble)(reply, next);
        traits.naming.is_proper() && reply.is_capitalised(0) && is_small && later.first().is_some_and(goes_on)
    }

    /// The reply's clauses. A mark inside a value ends none.
    fn clauses(&self, candidates: &[Candidate]) -> Vec<TokenSpan> {
        let mut joined: Vec<TokenSpan> = Vec::new();
        for clause in clauses(self.reply).filter(|clause| clause.end > self.start) {
            let clause = clause.start.max(self.start)..clause.end;
            match joined.last_mut() {
                Some(last) if covering(candidates, last.end).is_some() => last.end = clause.end,
                _ => joined.push(clause),
            }
        }
        joined
    }

    fn others_text_in(&self, clause: &TokenSpan) -> bool {
        let from = self.cued.partition_point(|text| text.words.start < clause.start);
        self.cued
            .iter()
            .skip(from)
            .take_while(|text| text.words.start < clause.end)
            .any(|text| text.field != self.index)
    }

    fn is_out_of_turn(&self, clause: &TokenSpan, cleaned: &TokenSpan, candidates: &[Candidate]) -> bool {
        let mut values = candidates.iter().filter(|candidate| clause.contains(&candidate.span.start));
        values.any(|candidate| self.answers_another(candidate) || self.dates_a_name(candidate, cleaned))
            || self.is_only_values(cleaned, candidates)
            || self.others_text_in(clause)
            || (self.words.is_aside)(self.reply, cleaned, self.traits)
    }

    /// Whether the value is plainly for another field, and no part of a text such as "12 May Street".
    fn answers_another(&self, candidate: &Candidate) -> bool {
        let Claim::Taken(field, evidence) = candidate.claim else { return false };
        let is_unmistakable = |meaning: &Meaning| match meaning {
            Meaning::Amount(..) | Meaning::Email(_) | Meaning::Phone { .. } => true,
            Meaning::Code { by_pattern, .. } => *by_pattern,
            _ => self.reply.words(candidate.span.clone()).any(self.words.is_plainly_a_day),
        };
        (self.may_store)(field) && (evidence == Evidence::Cued || candidate.meanings().any(is_unmistakable))
    }

    /// Whether a day or a time stands where a name holds none. "Wednesday Addams" and "4 June Road" are names.
    fn dates_a_name(&self, candidate: &Candidate, name: &TokenSpan) -> bool {
        let reply = self.reply;
        let follows_small_word = candidate.span.start > name.start && !reply.is_capitalised(name.start);
        self.traits.naming.is_proper()
            && is_dated(candidate)
            && !reply.is_digits(name.start)
            && (candidate.span.len() > 1 || follows_small_word)
    }

    fn is_only_values(&self, span: &TokenSpan, candidates: &[Candidate]) -> bool {
        let reply = self.reply;
        let is_proper = self.traits.naming.is_proper();
        let is_value = |at| {
            covering(candidates, at).is_some_and(|value| value.owner().is_some() || (is_proper && is_dated(value)))
        };
        let is_slight = |at| !reply.is_word(at) || reply.is_function_word(at);
        span.clone().any(is_value) && span.clone().all(|at| is_value(at) || is_slight(at))
    }

    /// Looks for the answer among the words that other fields left.
    fn search(&self, candidates: &[Candidate]) -> Option<TokenSpan> {
        let traits = self.traits;
        let is_taken = |at| {
            let is_value =
                covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some() || is_dated(candidate));
            let next_text = self.cued.get(self.cued.partition_point(|text| text.words.end <= at));
            at < self.start
                || is_value
                || next_text.is_some_and(|text| text.field != self.index && text.words.contains(&at))
        };
        let names = &NameSearch { reply: self.reply, traits, is_taken: &is_taken };
        let by_direction = || {
            let has_others = candidates.iter().any(|candidate| candidate.owner().is_some()) || !self.cued.is_empty();
            let legs = self
                .reply
                .all()
                .filter(|&at| !(self.words.is_negated)(self.reply, at))
                .filter_map(|at| (self.words.after_preposition)(names, at, true));
            let is_trusted = has_others || (traits.is_direction_firm && traits.naming != Naming::Place);
            only(legs.filter(|(direction, _)| is_trusted && Some(*direction) == traits.direction))
                .map(|(_, value)| value)
        };
        if traits.naming == Naming::Open { by_direction() } else { (self.words.best)(names).or_else(by_direction) }
    }

    /// From the first clause up to a later one that is an aside, or that another field took from.
    fn extent(
        &self,
        first: &TokenSpan,
        cleaned: &TokenSpan,
        later: &[TokenSpan],
        candidates: &[Candidate],
    ) -> TokenSpan {
        let (reply, traits) = (self.reply, self.traits);
        let run = with_names(self.reply, self.traits, candidates, |names| (self.words.run)(names, cleaned.start));
        let run = run.filter(|run| traits.naming.is_proper() && run.end >= cleaned.end);
        let ends_answer = |clause: &&TokenSpan| {
            let from = candidates.partition_point(|candidate| candidate.span.start < clause.start);
            let mut values = candidates.iter().skip(from).take_while(|candidate| candidate.span.start < clause.end);
            let leaves_name = run.is_some()
                && !reply.is_digits(cleaned.start)
                && !reply.is_word(clause.start - 1)
                && !reply.is_capitalised(clause.start);
            let is_new_sentence = traits.naming.is_proper() && (self.words.ends_sentence)(reply, clause.start - 1);
            let is_taken = values.any(|candidate| candidate.owner().is_some()) || self.others_text_in(clause);
            is_taken || leaves_name || is_new_sentence || (self.words.is_aside)(reply, clause, traits)
        };
        let kept = later.iter().take_while(|clause| !ends_answer(clause)).count();
        let end = if kept == later.len() {
            reply.len()
        } else {
            later.get(..kept).and_then(<[TokenSpan]>::last).unwrap_or(first).end
        };
        self.words.cleaning.clean(reply, first.start..end.max(run.map_or(0, |run| run.end)), traits)
    }
}
