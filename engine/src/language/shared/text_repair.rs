//! A name that is taken back in the same reply: "Leeds, sorry, York".

use super::clause::clauses;
use super::free_text::TextWords;
use crate::language::interface::*;

/// The words of the last repair that has something before it and after it.
pub(crate) fn last(words: &TextWords, reply: &Utterance) -> Option<TokenSpan> {
    let first_word = reply
        .all()
        .find(|&at| !reply.is_function_word(at) && reply.is_word(at) && (words.repair)(reply, at).is_none())?;
    let (mut found, mut at) = (None, first_word + 1);
    while at < reply.len() {
        let mut end = at;
        while let Some(next) =
            (words.repair)(reply, end).or_else(|| (end > at && is_pause(reply, end)).then_some(end + 1))
        {
            end = next;
        }
        let end = if end > at { reply.skip_any(end, words.after_repair) } else { end };
        if end > at && end < reply.len() {
            found = Some(at..end);
        }
        at = end.max(at + 1);
    }
    found
}

/// A name is in doubt if a repair that was not understood follows it, or if it may repair only a part of another.
pub(crate) fn fit(words: &TextWords, reply: &Utterance, text: &TokenSpan, field: &Traits) -> Fit {
    if !(field.naming.is_proper() || field.is_pointed) || text.len() == reply.len() {
        return Fit::Whole;
    }
    let is_in_doubt = last(words, reply).is_some_and(|repair| {
        let is_name_like = |at: usize| reply.is_letters(at) && !reply.is_function_word(at);
        let after = reply.trim(repair.end..reply.len());
        let is_taken_back = (text.end..repair.start).all(|at| !reply.is_word(at) || reply.is_filler(at))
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
    let next = clauses(reply).find(|next| next.start >= text.end);
    let is_remark = is_small
        && text.start == 0
        && field.naming == Naming::OwnName
        && next.is_some_and(|next| next.len() > 2 && (words.is_talk)(reply, &next));
    // In "Leeds, er, York" another name follows, with nothing to say which one is meant.
    let is_other_name = |next: &TokenSpan| {
        next.start > text.end
            && reply.is_capitalised(next.start)
            && (words.may_be_name)(reply, next.start)
            && next.clone().all(|at| reply.is_function_word(at) || reply.is_capitalised(at))
            && !(words.is_aside)(reply, next, field)
    };
    let has_rival = clauses(reply).last().is_some_and(|last| is_other_name(&last) && reply.is(last.start - 1, ","));
    // With words between the two, the first is most likely being taken back.
    let is_withdrawn = has_rival && clauses(reply).filter(|clause| clause.start >= text.end).count() > 1;
    match () {
        _ if is_withdrawn => Fit::Spoiled,
        _ if is_in_doubt || is_remark || has_rival => Fit::Doubtful(Doubt::UnknownWord),
        _ => Fit::Whole,
    }
}

fn is_pause(reply: &Utterance, at: usize) -> bool {
    reply.is_punctuation(at) || reply.is(at, "-") || reply.is_filler(at)
}
