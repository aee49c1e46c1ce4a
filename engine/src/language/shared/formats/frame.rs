//! The words around a value: what leads up to it, closes it, or takes it back.

use crate::language::interface::*;
use crate::language::shared::cleaning::CleaningWords;
use crate::language::shared::{Finder, TokenTest, WordTest, Words};

pub(crate) struct FrameWords {
    pub(crate) cleaning: &'static CleaningWords,
    /// Whether a token is grammar, courtesy or the name of what was asked for.
    pub(crate) is_framing: TokenTest,
    /// Whether a word names this field, or any kind of value that has a format.
    pub(crate) is_own_word: fn(&Traits, &str) -> bool,
    pub(crate) lead_phrase: Finder,
    pub(crate) opens_sentence: TokenTest,
    pub(crate) casts_doubt: WordTest,
    pub(crate) repairs: Words,
    pub(crate) with_or_without: Words,
    /// Leads to a value that is ruled out: "not", "instead of".
    pub(crate) denials: Words,
    /// Leads on from that value to the one that is meant, as `but` does.
    pub(crate) turns: Words,
    pub(crate) but: &'static str,
    /// Joins a lead-in to its value, though it also sounds like a letter.
    pub(crate) links: Words,
}

impl FrameWords {
    /// Cuts the reply at its last repair, and drops a value that it rules out.
    pub(crate) fn statement(&self, reply: &Utterance) -> Statement {
        let first_value =
            reply.all().find(|&at| reply.is_word(at) && !(self.is_framing)(reply, at)).unwrap_or(reply.len());
        let marker =
            |at: usize| reply.any_phrase(at, self.repairs).filter(|_| !reply.is_glued(at) || !reply.is_word(at - 1));
        let last_value = reply.all().rfind(|&at| reply.is_word(at) && !(self.is_framing)(reply, at)).unwrap_or(0);
        let markers = (first_value + 1..reply.len()).filter_map(|at| Some(at..marker(at)?));
        let repair = markers.clone().rfind(|marker| marker.end <= last_value);
        if let Some((first, last)) = markers.clone().next().zip(repair) {
            return Statement { said: 0..first.start, repair: Some(last.end..reply.len()) };
        }
        // "Philip with two Ls".
        if let Some(at) = (first_value + 1..reply.len()).find(|&at| reply.is_any(at, self.with_or_without)) {
            return Statement { said: 0..at, repair: Some(at..reply.len()) };
        }
        Statement { said: self.contrast(reply, reply.all()).map_or(reply.all(), |(_, meant)| meant), repair: None }
    }

    /// The words that are ruled out and those that are meant: "B, not D", "not D but B", "B instead of D".
    pub(crate) fn contrast(&self, reply: &Utterance, span: TokenSpan) -> Option<(TokenSpan, TokenSpan)> {
        let denial = |at: usize| reply.any_phrase(at, self.denials).filter(|&end| !reply.is(end, ","));
        let (start, after) = span.clone().find_map(|at| Some((at, denial(at)?)))?;
        let is_value = |at: usize| reply.is_word(at) && (!(self.is_framing)(reply, at) || reply.word(at).len() == 1);
        if (span.start..start).any(is_value) {
            return Some((after..span.end, span.start..start));
        }
        let turn = (after + 1..span.end).find(|&at| {
            matches!(reply.word(at), "," | ".") || reply.is(at, self.but) || reply.is_any(at, self.turns)
        })?;
        Some((after..turn, reply.skip(reply.skip(turn, ","), self.but)..span.end))
    }

    /// The span less the words before and after the value that cannot be a part of it.
    ///
    /// `may_be_part` says which words could: the "a" of "it's a 1 2" stays, for the value's shape to decide.
    pub(crate) fn core(
        &self,
        reply: &Utterance,
        span: TokenSpan,
        field: &Traits,
        may_be_part: impl Fn(usize) -> bool,
    ) -> TokenSpan {
        let is_own = |word: &str| (self.is_own_word)(field, word);
        let frames = |at: usize| {
            let is_whole_word = !reply.is_glued(at + 1) || !reply.is_digits(at + 1);
            let is_framing = (self.is_framing)(reply, at) || (reply.is_letters(at) && is_own(reply.word(at)));
            !reply.is_word(at) || (is_whole_word && is_framing && reply.class(at) != Class::Negation)
        };
        let is_set_off = |at: usize| reply.is_filler(at) && reply.is(at + 1, ",") && at == span.start;
        let is_plain = |at: usize| reply.is_word(at) && (!may_be_part(at) || is_set_off(at));
        let (mut start, mut at) = (span.start, span.start);
        while at < span.end {
            if let Some(end) = self.cleaning.statement(reply, at, is_own).or_else(|| (self.lead_phrase)(reply, at)) {
                (start, at) = (end, end);
            } else if frames(at) {
                let links = start == at && at > span.start && reply.is_any(at, self.links);
                start = if is_plain(at) || links || (start == at && !reply.is_word(at)) { at + 1 } else { start };
                at += 1;
            } else {
                break;
            }
        }
        let start = start.min(span.end);
        let closing = (start..span.end).rev().take_while(|&at| frames(at)).filter(|&at| is_plain(at)).last();
        let remark = (start + 1..span.end).find(|&at| self.opens_remark(reply, at..span.end));
        reply.trim(start..closing.into_iter().chain(remark).min().unwrap_or(span.end))
    }

    /// Whether a new clause starts here that has nothing to say of the value: ", it's the flat over the shop".
    fn opens_remark(&self, reply: &Utterance, rest: TokenSpan) -> bool {
        let has_subject = (self.opens_sentence)(reply, rest.start + 1);
        let bears_on_value = |at: usize| {
            reply.class(at).is_number()
                || matches!(reply.class(at), Class::Negation | Class::Ordinal(_) | Class::Month(_))
                || (self.casts_doubt)(reply.word(at))
        };
        reply.ends_clause(rest.start) && has_subject && rest.len() > 3 && !rest.into_iter().any(bears_on_value)
    }
}
