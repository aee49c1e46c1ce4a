//! The words around a person's name, and those that can be one.

use super::characters;
use crate::language::english::{aside, clause, everyday, lexicon, names, yes_no};
use crate::language::interface::{Class, Cost, TokenSpan, Traits, Utterance};
use crate::language::shared::formats::people::{ODD, PersonWords};

pub(super) const WORDS: PersonWords = PersonWords {
    characters: &characters::WORDS,
    after_introduction,
    said_word,
    oddness,
    is_also_a_name,
    is_title,
    is_particle: names::is_particle,
    openings: &["no", "nope", "sorry"],
    before_label: &["and", "my", "the"],
    spells: SPELLS,
    spelled: &["spelled", "spelt"],
    first_name: FIRST_NAME,
    last_name: LAST_NAME,
    is: &["is", "would be", "will be"],
    or_but: &["or", "but"],
    capital: "capital",
};

const FIRST_NAME: &[&str] = &["first name", "first name's", "given name", "christian name", "forename"];
const LAST_NAME: &[&str] = &["surname", "surname's", "last name", "last name's", "family name", "second name"];
const SPELLS: &[&str] =
    &["spelled", "spelt", "spelling", "that's", "that is", "which is", "is spelled", "is spelt", "it's", "as in"];

word_list! { is_title: "mr" "mrs" "ms" "miss" "mx" "mister" "dr" "doctor" }

word_list! {
    /// Function words and small talk that are also common names.
    is_also_a_name: "will" "can" "do" "he" "so" "an" "oh" "her" "well" "to" "than" "much" "sure" "fine" "right" "more"
}

fn after_introduction(reply: &Utterance, TokenSpan { start, end: last }: TokenSpan) -> usize {
    let introduces = |at: &usize| {
        let is_name_of = reply.phrase(at.saturating_sub(1), "name of").is_some();
        matches!(reply.word(*at), "under" | "called") && !reply.is_capitalised(*at) || is_name_of
    };
    let introduction = (start..last).rfind(introduces).filter(|&at| !clause::is_negated(reply, at));
    introduction.map_or(start, |at| reply.any_phrase(at + 1, &["the name"]).unwrap_or(at + 1))
}

/// One word of a name, with its hyphens and apostrophes.
fn said_word(reply: &Utterance, span: TokenSpan) -> Option<(String, usize)> {
    let (at, word) = (span.start, reply.word(span.start));
    let mut end = at + 1;
    while reply.is(end, "-") && reply.is_glued(end) && reply.is_glued(end + 1) && reply.is_letters(end + 1) {
        end += 2;
    }
    let is_grammar = (lexicon::is_function_word(word) || reply.class(at) == Class::Negation) && end == at + 1;
    let is_initial = word.len() == 1 && reply.is_capitalised(at) && at > 0;
    let may_be_name = matches!(word, "will" | "can" | "do" | "he") || is_also_a_name(word) && reply.is_capitalised(at);
    let is_number = reply.class(at).is_number() && !(names::is_particle(word) && end < span.end);
    if !reply.is_letters(at) || is_number || is_grammar && !is_initial && !may_be_name && !names::is_particle(word) {
        return None;
    }
    // A recogniser may lose the apostrophe of O'Neill, and put one in Howells.
    if word == "o" && end < span.end && reply.word(end).len() > 2 {
        return Some((format!("{}'{}", reply.raw(at), reply.raw(end)), end + 1));
    }
    if matches!(reply.word(end), "hyphen" | "dash") && end + 1 < span.end && reply.is_letters(end + 1) {
        return Some((format!("{}-{}", reply.raw(at), reply.raw(end + 1)), end + 2));
    }
    let text = reply.slice(at..end);
    Some((text.strip_suffix("'s").map_or_else(|| text.to_owned(), |stem| format!("{stem}s")), end))
}

/// What it costs that the words read like talk. `None` if they can only be talk.
fn oddness(reply: &Utterance, span: &TokenSpan) -> Option<Cost> {
    if aside::is_aside(reply, span, &Traits::default()) {
        return None;
    }
    let is_small =
        |at: &usize| reply.is_letters(*at) && !reply.is_capitalised(*at) && !names::is_particle(reply.word(*at));
    let small_words = span.clone().filter(is_small).count();
    // The question mark of "is it under Ada Byron?" is the sentence's.
    let is_introduced = small_words == 0 && span.len() > 1 && reply.word_before(span.start) == "under";
    if is_introduced || !aside::is_talk(reply, span) {
        let is_everyday = |at: usize| is_small(&at) && everyday::is_known(reply.word(at));
        let describes_speaker = matches!(reply.word_before(span.start), "am" | "i'm" | "im")
            && is_small(&span.start)
            && ["less", "ful", "ed", "ing"].iter().any(|ending| reply.word(span.start).ends_with(ending));
        let is_phrase = span.len() > 1 && span.clone().any(is_everyday);
        return Some(if small_words > 3 || is_phrase || describes_speaker { 2 * ODD } else { 0 });
    }
    // Good and Best are surnames, but "yes" and "right" answer another question.
    let is_reply = |word: &str| (lexicon::is_filler(word) || aside::is_vague(word)) && !is_also_a_name(word);
    let is_one_word = span.len() == 1 && !is_reply(reply.word(span.start));
    let is_praise = span.len() == 1
        && !is_also_a_name(reply.word(span.start))
        && yes_no::praises(reply.word(span.start))
        && reply.is_capitalised(span.start);
    match small_words {
        _ if is_praise && is_one_word => Some(0),
        _ if span.len() == 1 => is_one_word.then_some(ODD),
        0 => Some(ODD),
        1 if reply.is_capitalised(span.start) && !aside::is_command(reply.word(span.start)) => Some(2 * ODD),
        _ => None,
    }
}
