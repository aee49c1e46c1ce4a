//! Finds a person's name in a reply, said or spelled.

use super::characters::CharacterWords;
use crate::language::interface::*;
use crate::language::shared::{Parsed, WordTest, Words};

/// Something about the words is odd for a name, so the caller should hear it back.
pub(crate) const ODD: Cost = 10;

const MOST_WORDS: usize = 7;

pub(crate) struct PersonWords {
    pub(crate) characters: &'static CharacterWords,
    /// Where the name starts, if these tokens hold words such as "under the name"; else their own start.
    pub(crate) after_introduction: fn(&Utterance, TokenSpan) -> usize,
    /// The one word of a name that starts these tokens, with its hyphens and apostrophes.
    pub(crate) said_word: fn(&Utterance, TokenSpan) -> Parsed<String>,
    /// What it costs that said words read like talk. `None` if they can only be talk.
    pub(crate) oddness: fn(&Utterance, &TokenSpan) -> Option<Cost>,
    /// Function words and small talk that are also common names.
    pub(crate) is_also_a_name: WordTest,
    pub(crate) is_title: WordTest,
    pub(crate) is_particle: WordTest,
    /// Words that may open a reply, besides fillers.
    pub(crate) openings: Words,
    /// The words that may stand before a label such as "last name", in their order.
    pub(crate) before_label: Words,
    /// Leads from a name to its spelling.
    pub(crate) spells: Words,
    pub(crate) spelled: Words,
    pub(crate) first_name: Words,
    pub(crate) last_name: Words,
    pub(crate) is: Words,
    pub(crate) or_but: Words,
    pub(crate) capital: &'static str,
}

impl PersonWords {
    pub(crate) fn readings(&self, reply: &Utterance, span: TokenSpan, field: &Traits) -> Vec<NameReading> {
        let mut found = Vec::new();
        let (name, half) = self.bare_name(reply, span.clone(), field);
        let in_words =
            self.in_words(reply, name.clone()).map(|reading| NameReading { half: reading.half.or(half), ..reading });
        let is_plainly_spelled = in_words.as_ref().is_some_and(|name| match name.parts[..] {
            [NamePart::Spelled { .. }] => true,
            [NamePart::Said(_), .., NamePart::Spelled { restates, .. }] => restates && name.cost == 0,
            _ => false,
        });
        found.extend(in_words);
        // A recogniser runs spelled letters together into words, and may make a lead-in of them: "I am a n d a".
        let letters = span.clone().filter(|&at| (self.characters.letter)(reply, at).is_some()).count();
        if !is_plainly_spelled && letters >= 2 && letters * 4 >= span.len() {
            let parts = vec![NamePart::Spelled { tokens: name, restates: false }];
            found.push(NameReading { parts, half, cost: 2 * ODD });
        }
        found
    }

    /// The span less its lead-in and courtesy, and the half of the name that the lead-in announces.
    fn bare_name(&self, reply: &Utterance, span: TokenSpan, field: &Traits) -> (TokenSpan, Option<NameHalf>) {
        let field = Traits { naming: Naming::OwnName, ..field.clone() };
        let is_opening = |at: usize| {
            let is_name = (self.is_also_a_name)(reply.word(at)) && reply.is_capitalised(at) && reply.is_word(at + 1);
            !reply.is_word(at) || (reply.is_filler(at) && !is_name) || reply.is_any(at, self.openings)
        };
        let last = reply.trim(span.clone()).end.saturating_sub(1).max(span.start);
        let start = (span.start..last).find(|&at| !is_opening(at)).unwrap_or(last);
        let start = (self.after_introduction)(reply, start..last);
        let mut name = self.characters.frame.cleaning.clean(reply, start..span.end, &field);
        let mut half = self.label_in(reply, span.start..name.start);
        if (self.is_title)(reply.word(name.start)) && name.len() > 1 {
            name.start = reply.skip(name.start + 1, ".");
            half = half.or((name.len() == 1).then_some(NameHalf::Last));
        }
        (reply.trim(name), half)
    }

    fn label_in(&self, reply: &Utterance, span: TokenSpan) -> Option<NameHalf> {
        let is_last = reply.holds(span.clone(), self.last_name).then_some(NameHalf::Last);
        is_last.or_else(|| reply.holds(span, self.first_name).then_some(NameHalf::First))
    }

    /// The end of "and my last name is", and the half that it names.
    fn label(&self, reply: &Utterance, at: usize) -> Option<(NameHalf, usize)> {
        let start = self.before_label.iter().fold(at, |at, word| reply.skip(at, word));
        let last = reply.any_phrase(start, self.last_name).map(|end| (NameHalf::Last, end));
        let (half, end) =
            last.or_else(|| reply.any_phrase(start, self.first_name).map(|end| (NameHalf::First, end)))?;
        Some((half, reply.skip_any(end, self.is)))
    }

    /// Reads said words and spelled runs, up to a remark.
    fn in_words(&self, reply: &Utterance, span: TokenSpan) -> Option<NameReading> {
        let mut name = NameReading::default();
        let (mut at, mut restates, mut labels) = (span.start, false, 0);
        let mut insert_at = None;
        while at < span.end {
            let is_first = name.parts.is_empty();
            let part = if let Some((half, end)) = self.label(reply, at) {
                // With both halves given, the name is whole, and the first name goes first.
                name.half = (is_first && labels == 0).then_some(half);
                insert_at = (half == NameHalf::First).then_some(0);
                (at, labels, restates) = (end, labels + 1, false);
                continue;
            } else if let Some(end) = self.spelled_run(reply, at..span.end) {
                (NamePart::Spelled { tokens: at..end, restates: restates && !is_first }, end)
            } else if let Some(end) =
                reply.any_phrase(at, self.spells).filter(|&end| self.is_spelled_later(reply, end..span.end))
            {
                (at, restates) = (end, true);
                continue;
            } else if !is_first && self.is_remark(reply, at..span.end) {
                break;
            } else if !reply.is_word(at) || (self.characters.digits.is_hesitation)(reply.word(at)) && span.len() > 1 {
                let follows_word = matches!(name.parts.last(), Some(NamePart::Said(_)));
                let parts_names =
                    follows_word && reply.is(at, ",") && (self.said_word)(reply, at + 1..span.end).is_some();
                let parts_names = parts_names
                    && self.label(reply, at + 1).is_none()
                    && reply.any_phrase(at + 1, self.spells).is_none();
                let is_odd = parts_names && self.spelled_run(reply, at + 1..span.end).is_none() || reply.is(at, "?");
                name.cost += if is_odd { ODD } else { 0 };
                (at, restates) = (at + 1, restates || reply.is(at, ","));
                continue;
            } else {
                let (word, end) = (self.said_word)(reply, at..span.end)?;
                restates = false;
                (NamePart::Said(word), end)
            };
            name.parts.insert(insert_at.take().unwrap_or(name.parts.len()), part.0);
            at = part.1;
        }
        name.cost += if name.parts.iter().any(|part| matches!(part, NamePart::Spelled { .. }))
            || name.parts.len() * 2 < at - span.start
        {
            0
        } else {
            (self.oddness)(reply, &(span.start..at))?
        };
        (1..=MOST_WORDS).contains(&name.parts.len()).then_some(name)
    }

    fn is_spelled_later(&self, reply: &Utterance, rest: TokenSpan) -> bool {
        let start = reply.skip(reply.skip_any(rest.start, self.spelled), ",");
        self.spelled_run(reply, start..rest.end).is_some()
    }

    /// Whether the rest of the reply is a clause about something else: ", and I need a table".
    fn is_remark(&self, reply: &Utterance, rest: TokenSpan) -> bool {
        let words = reply.trim(rest.clone());
        let is_value =
            |at: usize| reply.class(at) == Class::Negation || self.spelled_run(reply, at..rest.end).is_some();
        reply.ends_clause(rest.start)
            && (words.len() > 1 || !reply.is_capitalised(words.start))
            && (self.characters.frame.is_framing)(reply, words.start)
            && !reply.is_any(words.start, self.or_but)
            && !rest.clone().any(|at| is_value(at) || self.label(reply, at).is_some())
    }

    /// The end of the letters that are spelled out from here.
    fn spelled_run(&self, reply: &Utterance, span: TokenSpan) -> Option<usize> {
        let (mut at, mut end) = (span.start, span.start);
        let (mut letters, mut radio_words, mut others) = (0, 0, 0);
        while at < span.end {
            let start = at + usize::from((self.characters.digits.repeats)(reply.word(at)).is_some());
            let word = reply.word(at);
            if let Some((_, after)) = (self.characters.letter)(reply, start) {
                *(if word.len() > 1 && start == at { &mut radio_words } else { &mut letters }) += 1 + start - at;
                (at, end) = (after, after);
            } else if self.may_be_letters(reply, at)
                && (end > span.start || word == self.capital || word.len() <= 2 && !(self.is_particle)(word))
            {
                (at, end, others) = (at + 1, at + 1, others + 1);
            } else if !reply.is_word(at) && end > span.start {
                at += 1;
            } else {
                break;
            }
        }
        // Charlie Victor is a name, and J R are the initials of whatever follows.
        let is_all = end == span.end && others + radio_words == 0;
        let is_spelled =
            letters + radio_words >= 3 || letters >= 2 && (others > 0 || is_all) || others >= 3 && letters > 0;
        let are_initials =
            span.start == 0 && end < span.end && letters <= 3 && !reply.holds(0..end, &["a", "e", "i", "o", "u", "y"]);
        (is_spelled && !(are_initials && radio_words + others == 0)).then_some(end.min(span.end))
    }

    fn may_be_letters(&self, reply: &Utterance, at: usize) -> bool {
        let word = reply.word(at);
        let is_short = word.chars().count() <= 2 || word.len() <= 4 && !reply.raw(at).contains(char::is_lowercase);
        let is_named = word == self.capital || (self.characters.mark_named)(word).is_some();
        reply.is_letters(at) && (is_short || is_named || (self.characters.homophone)(word).is_some())
    }
}
