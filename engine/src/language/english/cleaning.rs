//! Takes lead-ins and courtesy off the ends of free text.

use super::{lexicon, traits};
use crate::language::interface::{Direction, Naming, TokenSpan, Traits, Utterance};
use crate::language::shared::cleaning::CleaningWords;

pub(super) const WORDS: CleaningWords = CleaningWords {
    lead_in,
    without_article,
    starts_anew: |word| word == "my" || lexicon::is_subject(word),
    courtesies: &["thank you"],
    not_fillers: &["OK", "OH", "HI"],
    please: &["please"],
    thanks: &["thanks", "thank you"],
    after_own_name: &["thanks", "thank you", "here", "speaking"],
    determiners: &["my", "the", "our"],
    copulas: &["is", "will be", "should be"],
};

/// After a lead-in, a small "the" before a capitalised name belongs to the sentence: "the country is the US".
pub(super) fn without_article(reply: &Utterance, span: TokenSpan, traits: &Traits) -> TokenSpan {
    let name = span.start + 1..span.end;
    let is_in_name = |at| reply.is_capitalised(at) || !reply.is_letters(at) || reply.is(at, "of");
    let is_article = reply.raw(span.start) == "the" && traits.naming != Naming::Title && !name.is_empty();
    if is_article && reply.is_capitalised(name.start) && name.clone().all(is_in_name) { name } else { span }
}

/// The end of a lead-in that starts here.
pub(super) fn lead_in(reply: &Utterance, at: usize, traits: &Traits) -> Option<usize> {
    let said = |applies: bool, phrases: &[&str]| reply.any_phrase(at, phrases).filter(|_| applies);
    let is_place = traits.naming == Naming::Place;
    said(true, &["it's"])
        .or_else(|| {
            said(
                traits.naming != Naming::Open,
                &["it is", "its", "that's", "that would be", "that'd be", "it would be", "called"],
            )
        })
        .or_else(|| WORDS.statement(reply, at, |word| traits::is_own_word(traits, word)))
        .or_else(|| said(traits.direction == Some(Direction::From), &["from"]))
        .or_else(|| said(traits.direction == Some(Direction::To) && traits.is_direction_firm, &["to"]))
        .or_else(|| {
            said(traits.naming.is_proper(), &["i'm", "im", "i am", "this is", "call me", "my name's", "name's"])
        })
        .or_else(|| said(is_place || traits.is_pointed, &["i live on", "i live at", "i live in"]))
        .or_else(|| said(is_place, &["in", "at", "near", "from", "to", "around"]))
}
