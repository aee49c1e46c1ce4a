//! How far a negation reaches, and which words lead to each value.

use super::{TokenTest, Words};
use crate::language::interface::*;

pub(crate) struct SurroundingWords {
    /// Whether what follows this token in its clause is ruled out (`true`) or no longer ruled out (`false`).
    pub(crate) negation: fn(&Utterance, usize) -> Option<bool>,
    /// Whether only a "no" stands between two values.
    pub(crate) is_bare_no: fn(&Utterance, TokenSpan) -> bool,
    pub(crate) follows_no: TokenTest,
    /// Whether the words before an option leave it out: "minus onions".
    pub(crate) is_left_out: TokenTest,
    /// Whether the words after a value, up to where the next one starts, reject it.
    pub(crate) is_rejected_after: fn(&Utterance, &Candidate, usize) -> bool,
    pub(crate) or: Words,
    pub(crate) and: Words,
    /// Small words between a joiner and the next item of a list.
    pub(crate) before_item: Words,
    /// Takes the start of the value's clause, the words that lead to it, and the first token that may be its verb.
    pub(crate) cues_of: fn(&Utterance, &Candidate, usize, TokenSpan, usize) -> Cues,
}

impl SurroundingWords {
    pub(crate) fn find_cues(&self, reply: &Utterance, candidates: &mut [Candidate], no_may_answer: bool) {
        let (mut at, mut clause_start, mut is_negated) = (0, 0, false);
        let (mut last_end, mut last_day_end, mut is_list_negated) = (0, 0, false);
        for index in 0..candidates.len() {
            let Some((earlier, [candidate, later @ ..])) = candidates.split_at_mut_checked(index) else { break };
            let span = candidate.span.clone();
            for between in at..span.start {
                if reply.ends_clause(between) {
                    (clause_start, is_negated) = (between + 1, false);
                } else {
                    is_negated = (self.negation)(reply, between).unwrap_or(is_negated);
                }
            }
            let is_option = matches!(candidate.meaning, Meaning::Choice { .. });
            // "4, no 5" is a repair, where "ham, no egg" is not.
            let is_repair = !is_option
                && earlier.last().is_some_and(|earlier| {
                    earlier.is_like(candidate) && (self.is_bare_no)(reply, earlier.span.end..span.start)
                });
            let follows_no = (self.follows_no)(reply, span.start) && !(no_may_answer && span.start == 1) && !is_repair;
            let follows_no = follows_no || (is_option && (self.is_left_out)(reply, span.start));
            let is_listed_under_no = is_list_negated
                && earlier.last().is_some_and(|earlier| self.continues_list(reply, earlier, candidate, later));
            is_list_negated = is_negated || follows_no || is_listed_under_no;
            let limit = later.first().map_or(reply.len(), |next| next.span.start);
            candidate.is_negated = is_list_negated || (self.is_rejected_after)(reply, candidate, limit);
            let is_day = matches!(candidate.meaning, Meaning::Day(_));
            let lead = clause_start.max(last_end)..span.start;
            // The verb of "back at noon on Friday" reaches the day past the time.
            let verb_start = if is_day { clause_start.max(last_day_end) } else { lead.start };
            candidate.cues = (self.cues_of)(reply, candidate, clause_start, lead, verb_start);
            at = span.end;
            last_end = at + usize::from(matches!(candidate.meaning, Meaning::Amount(_, Some(_))));
            if is_day {
                last_day_end = last_end;
            }
        }
    }

    /// Whether a value is the next in a list, so that a negation before the list covers it: "no pickles or onions".
    fn continues_list(&self, reply: &Utterance, earlier: &Candidate, value: &Candidate, later: &[Candidate]) -> bool {
        /// Look at most this many values ahead for the word that ends the list.
        const REACH: usize = 8;
        let joiner = |first: &Candidate, second: &Candidate| {
            let after_comma = reply.skip(first.span.end, ",");
            let is_word = reply.is_any(after_comma, self.or) || reply.is_any(after_comma, self.and);
            let start = after_comma + usize::from(is_word);
            let start = start + (start..start + 2).take_while(|&at| reply.is_any(at, self.before_item)).count();
            let joiner = if is_word { reply.word(after_comma) } else { reply.word(first.span.end) };
            (start >= second.span.start && first.is_like(second)).then_some(joiner)
        };
        match joiner(earlier, value) {
            Some(word) if self.or.contains(&word) || self.and.contains(&word) => true,
            // In "not Friday, Monday" the comma ends the negation. In "no ham, egg or cheese" it does not.
            Some(",") => {
                let joiners = std::iter::once(value)
                    .chain(later)
                    .zip(later)
                    .take(REACH)
                    .map(|(first, second)| joiner(first, second));
                matches!(value.meaning, Meaning::Choice { .. })
                    && matches!(joiners.into_iter().find(|&joiner| joiner != Some(",")), Some(Some(word)) if self.or.contains(&word))
            }
            _ => false,
        }
    }
}
