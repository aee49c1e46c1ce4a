//! What a language must know for free text to be found in a reply.

use super::clause::clauses;
use super::cleaning::CleaningWords;
use super::{Finder, TokenTest, WordTest, Words};
use crate::language::interface::*;

/// A search of one reply for one field's name.
#[derive(Clone, Copy)]
pub(crate) struct NameSearch<'a> {
    pub(crate) reply: &'a Utterance<'a>,
    pub(crate) traits: &'a Traits,
    /// Whether a token is part of another value.
    pub(crate) is_taken: &'a dyn Fn(usize) -> bool,
}

/// An end of a journey, with the words that name it.
pub(crate) type Leg = (Direction, TokenSpan);

pub(crate) struct TextWords {
    pub(crate) cleaning: &'static CleaningWords,
    /// Whether a cleaned clause is no answer to this field.
    pub(crate) is_aside: fn(&Utterance, &TokenSpan, &Traits) -> bool,
    /// Whether a clause only leads up to what follows it.
    pub(crate) is_preamble: fn(&Utterance, &TokenSpan) -> bool,
    /// Whether a clause is a question, a request or any other sentence.
    pub(crate) is_talk: fn(&Utterance, &TokenSpan) -> bool,
    pub(crate) ends_sentence: TokenTest,
    /// Whether a negation stands shortly before this token.
    pub(crate) is_negated: TokenTest,
    /// Whether this token rules out what follows it.
    pub(crate) negates: TokenTest,
    /// The word that opens a reply by ruling a name out.
    pub(crate) not: &'static str,
    pub(crate) direction_at: fn(&Utterance, usize) -> Option<Direction>,
    /// Whether a token could be a name, and is no everyday word.
    pub(crate) may_be_name: TokenTest,
    /// Words for a day that no name or title holds.
    pub(crate) is_plainly_a_day: WordTest,
    /// Whether a stem in a field's name shows that it wants only a part of a person's name.
    pub(crate) names_part_of_name: WordTest,
    /// The end of a word of repair that starts here.
    pub(crate) repair: Finder,
    /// What may follow a repair before the new value: "to say".
    pub(crate) after_repair: Words,
    /// The lists that likes and dislikes add to, each with the words that open one.
    pub(crate) preferences: &'static [(&'static str, Words)],
    /// The capitalised words that start here, with the small words that names hold.
    pub(crate) run: fn(&NameSearch, usize) -> Option<TokenSpan>,
    /// The one name in the reply that fits best.
    pub(crate) best: fn(&NameSearch) -> Option<TokenSpan>,
    /// Whether a clause has more in it than the name.
    pub(crate) is_wrapped: fn(&NameSearch, &TokenSpan) -> bool,
    /// Whether the words from here give the other end of a journey than was asked for.
    pub(crate) is_other_end: fn(&NameSearch, usize) -> bool,
    /// What follows "from" or "to" here. The flag lets words with no capitals count.
    pub(crate) after_preposition: fn(&NameSearch, usize, bool) -> Option<Leg>,
    /// The first place of a reply that starts "Leeds to York".
    pub(crate) opening_leg: fn(&NameSearch) -> Option<TokenSpan>,
    /// The user's own name, if it is given from this token on: all the words, and those of the name itself.
    pub(crate) own_name: fn(&NameSearch, usize) -> Option<(TokenSpan, TokenSpan)>,
}

/// The whole reply less its lead-in and courtesy, and whether that is an answer rather than a remark.
pub(crate) fn whole_text(words: &TextWords, reply: &Utterance, field: &Traits) -> (TokenSpan, bool) {
    let text = words.cleaning.clean(reply, reply.all(), field);
    (text.clone(), !text.is_empty() && !(words.is_aside)(reply, &text, field))
}

/// Runs a search for the field's name that keeps off days, times and other fields' values.
pub(crate) fn with_names<T>(
    reply: &Utterance,
    traits: &Traits,
    candidates: &[Candidate],
    search: impl FnOnce(&NameSearch) -> T,
) -> T {
    let is_taken =
        |at| covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some() || is_dated(candidate));
    search(&NameSearch { reply, traits, is_taken: &is_taken })
}

pub(crate) fn is_dated(candidate: &Candidate) -> bool {
    candidate.meaning.is_calendar()
        && !matches!(candidate.meaning, Meaning::Day(day) if day.base.is_period() && candidate.span.len() == 1)
}

/// For each clause that starts with a cue: the list that it adds to, and the rest of it in lower case.
pub(crate) fn preferences(words: &TextWords, reply: &Utterance) -> Vec<(&'static str, String)> {
    let stated = clauses(reply).filter_map(|clause| {
        let start = clause.clone().find(|&at| !reply.is_filler(at))?;
        let (list, after) =
            words.preferences.iter().find_map(|&(list, cues)| Some((list, reply.any_phrase(start, cues)?)))?;
        let rest = words.cleaning.without_courtesy(reply, after..clause.end);
        (!rest.is_empty()).then(|| (list, reply.slice(rest).to_lowercase()))
    });
    stated.collect()
}
