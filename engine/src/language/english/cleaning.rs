//! Takes lead-ins and courtesy off the ends of free text.

use super::traits;
use super::{clause, lexicon};
use crate::language::interface::{Direction, Naming, Span, Traits, Utterance, back};

/// The most words between "my" and "is" in "my old account number is".
const LONGEST_SUBJECT: usize = 5;

/// What is left of the span for this field.
pub(super) fn clean(reply: &Utterance, span: Span, traits: &Traits) -> Span {
    let mut span = without_courtesy(reply, span);
    if traits.naming.is_proper() {
        let closings: &[&str] = if traits.naming == Naming::OwnName {
            &["thanks", "thank you", "here", "speaking"]
        } else {
            &["thanks", "thank you"]
        };
        let closing =
            (span.start + 1..span.end).rev().take(2).find(|&at| reply.any_phrase(at, closings) == Some(span.end));
        span.end = closing.unwrap_or(span.end);
    }
    let start = span.start;
    loop {
        let after_filler = span.clone().find(|&at| !lexicon::is_filler(reply.word(at))).unwrap_or(span.end);
        match lead_in(reply, after_filler, traits).filter(|&end| end < span.end) {
            Some(end) => span.start = reply.skip(end, ":"),
            None if span.start > start => return without_article(reply, span, traits),
            None => return span,
        }
    }
}

/// After a lead-in, a small "the" before a capitalised name belongs to the sentence: "the country is the US".
pub(super) fn without_article(reply: &Utterance, span: Span, traits: &Traits) -> Span {
    let name = span.start + 1..span.end;
    let is_in_name = |at| reply.is_capitalised(at) || !reply.is_letters(at) || reply.is(at, "of");
    let is_article = reply.raw(span.start) == "the" && traits.naming != Naming::Title && !name.is_empty();
    if is_article && reply.is_capitalised(name.start) && name.clone().all(is_in_name) { name } else { span }
}

/// Drops filler that a comma sets off, a last "please" and one final stop.
pub(super) fn without_courtesy(reply: &Utterance, Span { mut start, mut end }: Span) -> Span {
    let is_pause = |at: usize| matches!(reply.word(at), "," | "." | "!" | "…");
    while start + 2 < end && lexicon::is_filler(reply.word(start)) && is_pause(start + 1) {
        start = (start + 1..end).find(|&at| !is_pause(at)).unwrap_or(end);
    }
    let is_dotted_abbreviation = |stop: usize| reply.is(back(stop, 2), ".") && reply.word_before(stop).len() == 1;
    if start < end && (reply.is(end - 1, "!") || (reply.is(end - 1, ".") && !is_dotted_abbreviation(end - 1))) {
        end -= 1;
    }
    while end > start + 1 {
        let last = if reply.phrase(end - 2, "thank you").is_some() { end - 2 } else { end - 1 };
        let is_courtesy = last == end - 2 || lexicon::is_filler(reply.word(last));
        // "Tulsa, OK" ends in a state.
        let is_set_off = last > start + 1 && is_pause(last - 1) && !matches!(reply.raw(last), "OK" | "OH" | "HI");
        match (is_courtesy && is_set_off, reply.is(last, "please")) {
            (true, _) => end = last - 1,
            (false, true) => end = last,
            (false, false) => break,
        }
    }
    start..end.max(start)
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
        .or_else(|| statement(reply, at, |word| traits::is_own_word(traits, word)))
        .or_else(|| said(traits.direction == Some(Direction::From), &["from"]))
        .or_else(|| said(traits.direction == Some(Direction::To) && traits.is_direction_firm, &["to"]))
        .or_else(|| {
            said(traits.naming.is_proper(), &["i'm", "im", "i am", "this is", "call me", "my name's", "name's"])
        })
        .or_else(|| said(is_place, &["in", "at", "near", "from", "to", "around"]))
}

/// The end of "my … is" or "the … is", if it starts here and holds a cue.
pub(super) fn statement(reply: &Utterance, at: usize, is_cue: impl Fn(&str) -> bool) -> Option<usize> {
    if !matches!(reply.word(at), "my" | "the" | "our") {
        return None;
    }
    let mut subject = (at + 1..=at + 1 + LONGEST_SUBJECT).take_while(|&at| !clause::ends_clause(reply, at));
    let (verb, end) =
        subject.find_map(|verb| Some((verb, reply.any_phrase(verb, &["is", "will be", "should be"])?)))?;
    let starts_anew = reply.words(at + 1..verb).any(|word| word == "my" || lexicon::is_subject(word));
    (!starts_anew && reply.words(at + 1..verb).any(is_cue)).then_some(end)
}
