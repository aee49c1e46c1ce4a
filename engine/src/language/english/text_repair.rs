//! A name that is taken back in the same reply: "Leeds, sorry, York".

use super::{aside, clause, everyday, lexicon};
use crate::language::interface::{Class, Doubt, Fit, Naming, Span, Traits, Utterance, WordKind, back};

/// The end of a word of repair that starts here. "No" and "wait" are one only where a pause sets them off.
fn marker(reply: &Utterance, at: usize) -> Option<usize> {
    let is_set_off =
        || reply.is_punctuation(back(at, 1)) || reply.is(back(at, 1), "-") || lexicon::is_filler(reply.word_before(at));
    let is_between_names =
        || reply.is_capitalised(back(at, 1)) && reply.is_capitalised(at + 1) && !reply.is_capitalised(at);
    let is_short = matches!(reply.word(at), "no" | "nope" | "wait" | "rather")
        && !reply.is_digits(reply.skip(at + 1, "."))
        && (is_set_off() || is_between_names());
    let is_request = || {
        reply.any_phrase(
            at,
            &[
                "make it",
                "change that to",
                "change it to",
                "i should say",
                "hang on",
                "hold on",
                "pardon me",
                "beg your pardon",
            ],
        )
    };
    reply.any_phrase(at, clause::REPAIRS).or_else(is_request).or(is_short.then_some(at + 1))
}

/// The words of the last repair that has something before it and after it.
pub(super) fn last(reply: &Utterance) -> Option<Span> {
    let first_word = reply.all().find(|&at| {
        lexicon::word_kind(reply.word(at)) == WordKind::Content && reply.is_word(at) && marker(reply, at).is_none()
    })?;
    let (mut found, mut at) = (None, first_word + 1);
    while at < reply.len() {
        let mut end = at;
        while let Some(next) = marker(reply, end).or_else(|| (end > at && is_pause(reply, end)).then_some(end + 1)) {
            end = next;
        }
        let end = if end > at { reply.phrase(end, "to say").unwrap_or(end) } else { end };
        if end > at && end < reply.len() {
            found = Some(at..end);
        }
        at = end.max(at + 1);
    }
    found
}

fn is_pause(reply: &Utterance, at: usize) -> bool {
    reply.is_punctuation(at) || reply.is(at, "-") || lexicon::is_filler(reply.word(at))
}

/// A name is in doubt if a repair that was not understood follows it, or if it may repair only a part of another.
pub(super) fn fit(reply: &Utterance, text: &Span, field: &Traits) -> Fit {
    if !field.naming.is_proper() || text.len() == reply.len() {
        return Fit::Whole;
    }
    let is_in_doubt = last(reply).is_some_and(|repair| {
        let is_name_like = |at: usize| reply.is_letters(at) && !lexicon::is_function_word(reply.word(at));
        let after = reply.trim(repair.end..reply.len());
        let is_taken_back = reply.words(text.end..repair.start.max(text.end)).all(lexicon::is_filler)
            && text.end <= repair.start
            && after.clone().any(|at| is_name_like(at) && reply.is_capitalised(at) && reply.class(at) == Class::Other);
        let replaced =
            (0..repair.start).rev().skip_while(|&at| is_pause(reply, at)).take_while(|&at| is_name_like(at)).count();
        is_taken_back
            || (text.start >= repair.end
                && field.naming != Naming::Place
                && replaced > reply.words(text.clone()).count())
    });
    // Small letters, and then talk: "meh, can I speak to someone".
    let is_small = !text.clone().any(|at| reply.is_capitalised(at) || reply.is_digits(at));
    let next = clause::clauses(reply).find(|next| next.start >= text.end);
    let is_remark = is_small
        && text.start == 0
        && field.naming == Naming::OwnName
        && next.is_some_and(|next| next.len() > 2 && aside::is_talk(reply, &next));
    // In "Leeds, er, York" another name follows, with nothing to say which one is meant.
    let is_other_name = |next: &Span| {
        next.start > text.end
            && next.clone().all(|at| {
                reply.is_capitalised(at) && lexicon::may_be_noun(reply, at) && !everyday::is_known(reply.word(at))
            })
            && !aside::is_aside(reply, next, field)
    };
    let has_rival =
        clause::clauses(reply).last().is_some_and(|last| is_other_name(&last) && reply.is(last.start - 1, ","));
    if is_in_doubt || is_remark || has_rival { Fit::Doubtful(Doubt::UnknownWord) } else { Fit::Whole }
}
