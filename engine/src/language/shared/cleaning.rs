//! Takes lead-ins and courtesy off the ends of free text.

use super::{WordTest, Words};
use crate::language::interface::*;

/// The most words between "my" and "is" in "my old account number is".
const LONGEST_SUBJECT: usize = 5;

pub(crate) struct CleaningWords {
    /// The end of a lead-in to this field's value, if one starts here.
    pub(crate) lead_in: fn(&Utterance, usize, &Traits) -> Option<usize>,
    /// The words after a lead-in, less an article that belongs to the sentence.
    pub(crate) without_article: fn(&Utterance, TokenSpan, &Traits) -> TokenSpan,
    /// Words that show that the subject of "my … is" has been given up.
    pub(crate) starts_anew: WordTest,
    /// Phrases of two words that are filler as a whole.
    pub(crate) courtesies: Words,
    /// Words that, written just so, are part of a value: "Tulsa, OK".
    pub(crate) not_fillers: Words,
    pub(crate) please: Words,
    pub(crate) thanks: Words,
    pub(crate) after_own_name: Words,
    pub(crate) determiners: Words,
    pub(crate) copulas: Words,
}

impl CleaningWords {
    /// What is left of the span for this field.
    pub(crate) fn clean(&self, reply: &Utterance, span: TokenSpan, traits: &Traits) -> TokenSpan {
        let mut span = self.without_courtesy(reply, span);
        if traits.naming.is_proper() {
            let closings = if traits.naming == Naming::OwnName { self.after_own_name } else { self.thanks };
            let closing =
                (span.start + 1..span.end).rev().take(2).find(|&at| reply.any_phrase(at, closings) == Some(span.end));
            span.end = closing.unwrap_or(span.end);
        }
        let start = span.start;
        loop {
            let after_filler = span.clone().find(|&at| !reply.is_filler(at)).unwrap_or(span.end);
            match (self.lead_in)(reply, after_filler, traits).filter(|&end| end < span.end) {
                Some(end) => span.start = reply.skip(end, ":"),
                None if span.start > start => return (self.without_article)(reply, span, traits),
                None => return span,
            }
        }
    }

    /// Drops filler that a comma sets off, a last "please" and one final stop.
    pub(crate) fn without_courtesy(&self, reply: &Utterance, TokenSpan { mut start, mut end }: TokenSpan) -> TokenSpan {
        let is_pause = |at: usize| matches!(reply.word(at), "," | "." | "!" | "…");
        while start + 2 < end && reply.is_filler(start) && is_pause(start + 1) {
            start = (start + 1..end).find(|&at| !is_pause(at)).unwrap_or(end);
        }
        let is_dotted_abbreviation = |stop: usize| reply.is(back(stop, 2), ".") && reply.word_before(stop).len() == 1;
        if start < end && (reply.is(end - 1, "!") || (reply.is(end - 1, ".") && !is_dotted_abbreviation(end - 1))) {
            end -= 1;
        }
        while end > start + 1 {
            let last = if reply.any_phrase(end - 2, self.courtesies) == Some(end) { end - 2 } else { end - 1 };
            let is_courtesy = last == end - 2 || reply.is_filler(last);

            let is_set_off = last > start + 1 && is_pause(last - 1) && !self.not_fillers.contains(&reply.raw(last));
            match (is_courtesy && is_set_off, reply.any_phrase(last, self.please) == Some(end) && last > start) {
                (true, _) => end = last - 1,
                (false, true) => end = last,
                (false, false) => break,
            }
        }
        start..end.max(start)
    }

    /// The end of "my … is" or "the … is", if it starts here and holds a cue.
    pub(crate) fn statement(&self, reply: &Utterance, at: usize, is_cue: impl Fn(&str) -> bool) -> Option<usize> {
        if !reply.is_any(at, self.determiners) {
            return None;
        }
        let mut subject = (at + 1..=at + 1 + LONGEST_SUBJECT).take_while(|&at| !reply.ends_clause(at));
        let (verb, end) = subject.find_map(|verb| Some((verb, reply.any_phrase(verb, self.copulas)?)))?;
        let starts_anew = reply.words(at + 1..verb).any(self.starts_anew);
        (!starts_anew && reply.words(at + 1..verb).any(is_cue)).then_some(end)
    }
}
