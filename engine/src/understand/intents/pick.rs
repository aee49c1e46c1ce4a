//! The answer to a choice between intents.

use std::collections::BTreeSet;

use super::IntentMatch;
use super::examples::wanted_words;
use crate::language::{Position, Unnamed, Utterance, only};
use crate::value::Name;

/// The intent that a reply picks among those `offered`, each with the words that it was offered in. `found` is what the
/// reply matches on its own.
pub(crate) fn picked<'a>(offered: &'a [(Name, String)], reply: &Utterance, found: &IntentMatch) -> Option<&'a Name> {
    let position = match reply.language().unnamed(reply) {
        Some(Unnamed::Position(Position::Nth(nth))) => Some(nth),
        Some(Unnamed::Position(Position::Last)) => Some(offered.len()),
        _ => reply.text().parse().ok(),
    };
    let option = match position {
        Some(nth) => offered.get(nth.checked_sub(1)?),
        None => {
            let matched = offered.iter().find(|(name, _)| found.only() == Some(name));
            if found.is_certain { matched } else { by_own_words(offered, reply).or(matched) }
        }
    };
    option.map(|(name, _)| name)
}

/// The one option that the reply shares a word with, leaving out the words that all options have.
fn by_own_words<'a>(offered: &'a [(Name, String)], reply: &Utterance) -> Option<&'a (Name, String)> {
    let said = stems(reply);
    let labels: Vec<_> = offered.iter().map(|(_, it)| stems(&Utterance::in_language(it, reply.language()))).collect();
    let tells_apart = |stem: &String| labels.iter().any(|label| !label.contains(stem));
    let named = offered.iter().zip(&labels).filter(|(_, label)| label.intersection(&said).any(tells_apart));
    only(named).map(|(option, _)| option)
}

/// The stems of the content words that are not refused.
fn stems(text: &Utterance) -> BTreeSet<String> {
    let (language, refusals) = (text.language(), text.language().refusals(text));
    wanted_words(text, &refusals).map(|at| language.stem(text.word(at)).to_owned()).collect()
}
