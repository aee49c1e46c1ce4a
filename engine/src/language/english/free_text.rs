//! The words that free text is found by.

use super::names::NameFinder;
use super::{aside, clause, cleaning, cues, everyday, lexicon, own_name, relative};
use crate::language::interface::{Naming, TokenSpan, Traits, Utterance, back};
use crate::language::shared::free_text::TextWords;

pub(super) const WORDS: TextWords = TextWords {
    cleaning: &cleaning::WORDS,
    is_aside: aside::is_aside,
    is_preamble: aside::is_preamble,
    is_talk: aside::is_talk,
    ends_sentence: clause::ends_sentence,
    is_negated: clause::is_negated,
    negates: |reply, at| clause::negation(reply, at).is_some(),
    not: "not",
    direction_at: cues::direction_at,
    may_be_name: |reply, at| lexicon::may_be_noun(reply, at) && !everyday::is_known(reply.word(at)),
    is_plainly_a_day: relative::is_tomorrow,
    names_part_of_name,
    repair,
    after_repair: &["to say"],
    preferences: PREFERENCES,
    run: |search, at| NameFinder::of(search).run(at),
    best: |search| NameFinder::of(search).best(),
    is_wrapped: |search, clause| NameFinder::of(search).is_wrapped(clause),
    is_other_end: |search, at| NameFinder::of(search).is_other_end(at),
    after_preposition: |search, at, any_case| NameFinder::of(search).after_preposition(at, any_case),
    opening_leg: |search| NameFinder::of(search).opening_leg(),
    own_name: |search, at| own_name::stated(&NameFinder::of(search), at),
};

/// A name, less the ending that makes it the owner of an account: "Ada's savings account".
pub(super) fn stored<'t>(reply: &'t Utterance, text: &TokenSpan, field: &Traits) -> &'t str {
    let is_owned =
        |at: usize| matches!(reply.word(at), "account" | "checking" | "savings" | "bank") && !reply.is_capitalised(at);
    let is_name = matches!(field.naming, Naming::Name | Naming::OwnName);
    let owner = text.clone().find(|&at| is_name && reply.word(at).ends_with("'s") && is_owned(at + 1));
    let name = owner.and_then(|owner| reply.slice(text.start..owner + 1).rsplit_once(['\'', '’']));
    name.map_or_else(|| reply.slice(text.clone()), |(name, _)| name)
}

word_list! { names_part_of_name: "first" "last" "given" "family" "middl" "surnam" "firstnam" "lastnam" "user" }

const PREFERENCES: &[(&str, &[&str])] = &[
    ("accept", &["i don't mind", "i do not mind", "i am fine with", "i'm fine with"]),
    ("desire", &["i want", "i'd like", "i would like", "i love", "i prefer", "i'd prefer"]),
    ("avoid", &["i don't like", "i do not like", "avoid"]),
    ("refuse", &["i refuse", "never", "i am allergic to", "i'm allergic to"]),
];

/// The end of a word of repair that starts here. "No" and "wait" are one only where a pause sets them off.
fn repair(reply: &Utterance, at: usize) -> Option<usize> {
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
                "beg pardon",
                "i tell a lie",
                "forget that",
                "that's wrong",
            ],
        )
    };
    reply.any_phrase(at, clause::REPAIRS).or_else(is_request).or(is_short.then_some(at + 1))
}
