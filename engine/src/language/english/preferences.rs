//! Stated likes and dislikes.

use super::{clause, cleaning, lexicon};
use crate::language::interface::Utterance;

const CUES: &[(&str, &[&str])] = &[
    ("accept", &["i don't mind", "i do not mind", "i am fine with", "i'm fine with"]),
    ("desire", &["i want", "i'd like", "i would like", "i love", "i prefer", "i'd prefer"]),
    ("avoid", &["i don't like", "i do not like", "avoid"]),
    ("refuse", &["i refuse", "never", "i am allergic to", "i'm allergic to"]),
];

/// For each clause that starts with a cue: the list that it adds to, and the rest of it in lower case.
pub(super) fn preferences(reply: &Utterance) -> Vec<(&'static str, String)> {
    let stated = clause::clauses(reply).filter_map(|clause| {
        let start = clause.clone().find(|&at| !lexicon::is_filler(reply.word(at)))?;
        let (list, after) = CUES.iter().find_map(|&(list, cues)| Some((list, reply.any_phrase(start, cues)?)))?;
        let rest = cleaning::without_courtesy(reply, after..clause.end);
        (!rest.is_empty()).then(|| (list, reply.slice(rest).to_lowercase()))
    });
    stated.collect()
}
