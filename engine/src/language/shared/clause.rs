//! Sentences and clauses.

use super::{Finder, TokenTest, WordTest};
use crate::language::interface::*;

pub(crate) fn ends_sentence(reply: &Utterance, at: usize, is_abbreviation: WordTest) -> bool {
    match reply.word(at) {
        "!" | "?" | "…" => true,
        "." if !reply.is_word(at + 1) => true,
        "." => {
            let is_initial =
                reply.word_before(at).len() == 1 && reply.is_capitalised(at - 1) && !reply.is_function_word(at + 1);
            let is_inside_word =
                reply.is_glued(at + 1) && (!reply.is_capitalised(at + 1) || reply.word_before(at).len() == 1);
            !is_initial && !is_inside_word && !is_abbreviation(reply.word_before(at))
        }
        _ => false,
    }
}

/// The clauses that hold a word, in order.
pub(crate) fn clauses<'r>(reply: &'r Utterance) -> impl Iterator<Item = TokenSpan> + 'r {
    let mut start = 0;
    let ends = (0..=reply.len()).filter(|&at| at == reply.len() || reply.ends_clause(at));
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
        .filter(|clause| clause.clone().any(|at| reply.is_word(at)))
}

/// What a request refuses. `refused_from` says where the refused thing starts, if a refusal starts at a token.
pub(crate) fn refusals(reply: &Utterance, refused_from: Finder, ends_refusal: TokenTest) -> Vec<TokenSpan> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < reply.len() {
        let Some(object) = refused_from(reply, at) else {
            at += 1;
            continue;
        };
        let end = (object..reply.len()).find(|&next| ends_refusal(reply, next)).unwrap_or(reply.len());
        found.push(at..end);
        at = end;
    }
    found
}
