//! Words that change one part of a value: "the last letter is D", "with two Ls", "1981, not 1991".

use super::frame::FrameWords;
use crate::language::interface::*;
use crate::language::shared::{Grammar, Words};

/// A mend is short, and the search for one is quadratic.
const MOST_TOKENS: usize = 40;

/// Reads a mend that starts at the first of these tokens.
type MendGrammar = fn(&MendWords, &Utterance, TokenSpan) -> Option<Mend>;

pub(crate) struct MendWords {
    pub(crate) frame: &'static FrameWords,
    pub(crate) letter: Grammar<char>,
    /// "The last letter is D".
    pub(crate) by_position: MendGrammar,
    /// "Two Ls".
    pub(crate) repeated: MendGrammar,
    /// Prepositions that say where in the value a letter stands.
    pub(crate) placing: Words,
    pub(crate) is: Words,
    pub(crate) articles: Words,
    pub(crate) definite: Words,
    pub(crate) ends_with: Words,
    pub(crate) starts_with: Words,
    pub(crate) at_end: Words,
    pub(crate) at_start: Words,
    pub(crate) change: Words,
    pub(crate) change_to: Words,
    pub(crate) with: Words,
    pub(crate) without: Words,
}

impl MendWords {
    pub(crate) fn mends(&self, reply: &Utterance, span: TokenSpan) -> Vec<Mend> {
        if span.len() > MOST_TOKENS {
            return Vec::new();
        }
        let contrast = self.frame.contrast(reply, span.clone());
        let meant = reply.trim(contrast.clone().map_or(span, |(_, meant)| meant));
        let grammars: [MendGrammar; 5] =
            [self.by_position, Self::by_end, Self::by_change, self.repeated, Self::with_or_without];
        let mut found: Vec<_> = grammars
            .iter()
            .filter_map(|grammar| meant.clone().find_map(|at| grammar(self, reply, at..meant.end)))
            .collect();
        if let Some((old, _)) = contrast {
            found.push(Mend::Replace {
                old: self.value(reply, old),
                new: self.value(reply, self.after_lead_in(reply, meant.clone())),
            });
        }
        // A short word on its own, such as "no" or "ta", is a reply and not two letters of a code.
        let mut words = self.after_lead_in(reply, meant.clone()).filter(|&at| reply.is_word(at));
        if words.clone().count() > 1 || words.any(|at| reply.is_digits(at) || reply.word(at).len() > 2) {
            found.push(Mend::Part(meant));
        }
        found
    }

    fn after_lead_in(&self, reply: &Utterance, span: TokenSpan) -> TokenSpan {
        let leads = |at: usize| !reply.is_word(at) || (self.frame.is_framing)(reply, at) && reply.word(at).len() > 1;
        span.clone().find(|&at| !leads(at)).unwrap_or(span.end)..span.end
    }

    /// The span less the article of "a D".
    pub(crate) fn value(&self, reply: &Utterance, span: TokenSpan) -> TokenSpan {
        let span = reply.trim(span);
        let has_article = reply.is_any(span.start, self.articles) && reply.raw(span.start) != "A";
        span.start + usize::from(has_article && span.len() > 1)..span.end
    }

    /// "it ends in 89", "it starts with a C", "a D at the end".
    fn by_end(&self, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
        let at = rest.start;
        let ends = reply.any_phrase(at, self.ends_with);
        let starts = reply.any_phrase(at, self.starts_with);
        if let Some((place, start)) =
            ends.map(|end| (RepairPlace::End, end)).or(starts.map(|end| (RepairPlace::FromStart(0), end)))
        {
            return Some(Mend::At { place, among: None, new: self.value(reply, start..rest.end) });
        }
        let place = reply.any_phrase(at, self.at_end).map(|_| RepairPlace::End);
        let place = place.or_else(|| reply.any_phrase(at, self.at_start).map(|_| RepairPlace::FromStart(0)))?;
        // "With an E on the end" adds a letter.
        let is_added = reply.holds(0..at, self.frame.with_or_without);
        (!is_added).then(|| Mend::At { place, among: None, new: self.value(reply, self.after_lead_in(reply, 0..at)) })
    }

    /// "the B should be a D", "change the B to a D".
    fn by_change(&self, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
        let is_command = reply.is_any(rest.start, self.change);
        let links = if is_command { self.change_to } else { self.is };
        let start = rest.start + 1;
        let (link, end) = (start + 1..rest.end).find_map(|at| Some((at, reply.any_phrase(at, links)?)))?;
        let (old, new) = (self.value(reply, start..link), self.value(reply, end..rest.end));
        (is_command || reply.is_any(rest.start, self.definite)).then_some(Mend::Replace { old, new })
    }

    /// "with a C", "without the E", "there's no H".
    fn with_or_without(&self, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
        let end = rest.clone().find(|&at| reply.is_any(at, self.placing)).unwrap_or(rest.end);
        if let Some(start) = reply.any_phrase(rest.start, self.without) {
            let (letter, _) = (self.letter)(reply, self.value(reply, start..end).start)?;
            return Some(Mend::Without(letter));
        }
        let start = reply.any_phrase(rest.start, self.with)?;
        Some(Mend::With(self.value(reply, start..end)))
    }
}
