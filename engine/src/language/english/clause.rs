//! Clauses, and the words that negate, repair, join or correct what stands in them.

use super::lexicon;
use crate::language::interface::{Class, Link, Relation, TokenSpan, Utterance, back};
use crate::language::shared;
pub(super) use crate::language::shared::clause::clauses;

word_list! { is_abbreviation: "dr" "mr" "mrs" "ms" "st" "mt" "ft" "jr" "sr" "prof" "vs" }

pub(super) fn ends_sentence(reply: &Utterance, at: usize) -> bool {
    shared::clause::ends_sentence(reply, at, is_abbreviation)
}

pub(super) fn ends_clause(reply: &Utterance, at: usize) -> bool {
    match reply.class(at) {
        Class::Mark => matches!(reply.word(at), "," | ";" | "—") || ends_sentence(reply, at),
        Class::Other => reply.is(at, "and") || (reply.is(at, "but") && !is_exception(reply, at)),
        _ => false,
    }
}

fn is_exception(reply: &Utterance, at: usize) -> bool {
    matches!(reply.word_before(at), "anything" | "everything" | "anywhere" | "anytime" | "all")
        || reply.word(back(at, 2)) == "any"
}

/// Each clause, and whether it is part of a question. In "That's right, how long is it?" only the second is.
pub(super) fn clauses_with_mood<'r>(reply: &'r Utterance) -> impl Iterator<Item = (TokenSpan, bool)> + 'r {
    let (mut sentence_end, mut question_from) = (0, usize::MAX);
    clauses(reply).map(move |clause| {
        if clause.start >= sentence_end {
            sentence_end = (clause.end..reply.len()).find(|&at| ends_sentence(reply, at)).unwrap_or(reply.len());
            let opens_clause =
                |at: usize| at == clause.start || ends_clause(reply, at - 1) || lexicon::is_filler(reply.word(at - 1));
            let opening = (clause.start..sentence_end).find(|&at| opens_clause(at) && opens_question(reply, at));
            question_from = opening.unwrap_or(if reply.is(sentence_end, "?") { clause.start } else { usize::MAX });
        }
        // The "ok" of "Ok, how much is it?" only opens the question.
        let opens_it = question_from != usize::MAX
            && reply.words(clause.clone()).all(|word| lexicon::is_filler(word) || matches!(word, "fine" | "right"));
        let is_question = clause.start >= question_from || opens_it;
        (clause, is_question)
    })
}

pub(super) fn opens_question(reply: &Utterance, at: usize) -> bool {
    let (word, next) = (reply.word(at), reply.word(at + 1));
    let is_inverted = lexicon::is_auxiliary(word)
        && matches!(next, "i" | "you" | "we" | "it" | "that" | "there" | "they" | "this" | "the");
    let is_command = word == "do" && matches!(next, "it" | "that" | "this" | "the");
    (lexicon::is_question_word(word) && word != "which") || (is_inverted && !is_command)
}

/// Whether what follows this token in its clause is ruled out (`true`) or no longer ruled out (`false`).
pub(super) fn negation(reply: &Utterance, at: usize) -> Option<bool> {
    let next = reply.word(at + 1);
    match reply.class(at) {
        Class::Negation => {
            let is_idiom = reply.word_before(at) == "why" || matches!(next, "mind" | "wait");
            (!is_idiom).then_some(true)
        }
        Class::Other => match reply.word(at) {
            "but" | "unavailable" | "allergic" | "intolerant" | "hate" | "hates" | "dislike" | "avoid" => Some(true),
            "skip" | "hold" => (next == "the").then_some(true),
            "way" => (reply.word_before(at) == "no").then_some(true),
            "off" | "out" => (reply.word_before(at) == "leave" && !lexicon::is_preposition(next)).then_some(true),
            "none" => (next == "of").then_some(true),
            "no" => (next == "to" && at == 0).then_some(true),
            "apart" | "aside" => (next == "from").then_some(true),
            // Unpunctuated speech: "I can't eat prawns so chicken".
            "so" => (reply.word_before(at) != "not").then_some(false),
            "busy" => matches!(reply.word_before(at), "i'm" | "am" | "we're" | "are").then_some(true),
            "than" => matches!(reply.word_before(at), "other" | "rather").then_some(true),
            "instead" => (next == "of").then_some(true),
            // Unpunctuated speech: "that's not right make it four".
            "right" | "correct" => (reply.word_before(at) == "not" && next != "now").then_some(false),
            _ => None,
        },
        _ => None,
    }
}

/// Whether "no" stands directly before this token.
pub(super) fn follows_no(reply: &Utterance, at: usize) -> bool {
    reply.word_before(at) == "no"
}

#[rustfmt::skip]
pub(super) const REPAIRS: &[&str] = &[
    "sorry", "i mean", "i meant", "actually", "make that", "no wait", "no , wait", "wait no", "wait , no", "scratch that",
    "scrap that", "strike that", "ignore that", "whoops",
    "or rather", "correction", "oops", "my mistake", "my bad", "on second thought", "on second thoughts",
];

pub(super) fn holds_repair(reply: &Utterance, between: TokenSpan) -> bool {
    reply.holds(between, REPAIRS)
}

/// Whether only a "no" stands between two values: "4, no, 5".
pub(super) fn is_bare_no(reply: &Utterance, between: TokenSpan) -> bool {
    between.len() <= 3 && reply.words(between).eq(["no"])
}

pub(super) fn relation(reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation {
    let between = first.end..second.start;
    let adds = between.len() > 6 || reply.holds(between.clone(), &["and", "also", "plus"]);
    Relation {
        link: link(reply, first, second),
        is_repair: is_bare_no(reply, between.clone()) || holds_repair(reply, between),
        adds,
    }
}

pub(super) fn link(reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Option<Link> {
    let start = reply.skip(first.end, ",");
    let is_between = |phrases: &[&str]| {
        reply.any_phrase(start, phrases).is_some_and(|end| end == second.start || reply.skip(end, "on") == second.start)
    };
    if is_between(&["or maybe", "or", "maybe", "/"]) {
        return Some(Link::Choice);
    }
    if is_between(&["to", "until", "till", "til", "through", "thru", "-", "up to", "up until"]) {
        let is_change = reply.is(start, "to") && speaks_of_change(reply, first.start.saturating_sub(6)..first.start);
        return Some(if is_change { Link::Replacement } else { Link::Stretch });
    }
    if reply.word_before(first.start) == "between" && is_between(&["and"]) {
        return Some(Link::Stretch);
    }
    (start == second.start || is_between(&["at", "on", "around"])).then_some(Link::Together)
}

word_list! { is_change:
    "change" "changed" "changing" "switch" "move" "update" "reschedule" "modify" "alter" "adjust" "shift" "postpone"
}

pub(super) fn speaks_of_change(reply: &Utterance, span: TokenSpan) -> bool {
    reply.words(span).any(is_change)
}

/// Whether the reply says that it changes an earlier answer.
pub(super) fn announces_correction(reply: &Utterance) -> bool {
    const OPENINGS: &[&str] =
        &["no", "nope", "nah", "sorry", "wait", "oops", "wrong", "i'm sorry", "i mean", "make it", "make that"];
    let start = reply.all().find(|&at| reply.is_word(at) && !lexicon::is_filler(reply.word(at))).unwrap_or(0);
    reply.any_phrase(start, OPENINGS).is_some()
        || reply
            .holds(reply.all(), &["instead", "actually", "i meant", "my mistake", "second thought", "second thoughts"])
        || speaks_of_change(reply, reply.all())
}

/// Whether a yes comes with a reservation: "yes, but make it four".
pub(super) fn is_qualified(reply: &Utterance) -> bool {
    reply.holds(reply.all(), &["but", "except", "however", "instead", "actually", "make it", "make that"])
        || speaks_of_change(reply, reply.all())
}

/// Whether the whole reply says that there is nothing to list or count.
pub(super) fn is_none(reply: &Utterance) -> bool {
    let mut words = reply
        .words(reply.all())
        .filter(|&word| !lexicon::is_filler(word) && !matches!(word, "thank" | "you" | "no" | "at" | "all"));
    matches!(words.next(), Some("none" | "nothing")) && words.next().is_none()
}

/// Whether a negation stands a few words before this token, in its clause.
pub(super) fn is_negated(reply: &Utterance, at: usize) -> bool {
    const REACH: usize = 6;
    let mut lead = (0..at).rev().take(REACH).take_while(|&at| !ends_clause(reply, at));
    lead.any(|at| negation(reply, at) == Some(true))
}

/// Whether the reply asks for something other than what was offered. "Sorry, what was that?" does not.
pub(super) fn asks_for_change(reply: &Utterance) -> bool {
    let is_quantity = |at: usize| {
        matches!(reply.class(at), Class::Digits | Class::Small(2..) | Class::Tens(_) | Class::Weekday(_))
            || matches!(reply.word(at), "today" | "tomorrow")
    };
    let states_wish =
        reply.holds(reply.all(), &["want", "need", "prefer", "rather", "i'd like", "would like", "should be"]);
    let is_plain =
        reply.holds(reply.all(), &["instead", "make it", "make that"]) || speaks_of_change(reply, reply.all());
    is_plain || (announces_correction(reply) && (states_wish || reply.all().any(is_quantity)))
}

/// Whether the words after a value reject it: "Friday doesn't work", "red is no good".
pub(super) fn is_rejected_after(reply: &Utterance, end: usize) -> bool {
    let negation_at = end + usize::from(lexicon::is_auxiliary(reply.word(end)));
    let is_negated =
        reply.class(negation_at) == Class::Negation && (negation_at > end || reply.word(end).ends_with("n't"));
    let is_verdict = |at| {
        matches!(
            reply.word(at),
            "work" | "suit" | "do" | "good" | "possible" | "ok" | "okay" | "right" | "correct" | "convenient"
        )
    };
    (is_negated && (is_verdict(negation_at + 1) || is_verdict(negation_at + 2)))
        || reply.any_phrase(end, &["is no good", "is wrong", "is impossible", "was wrong"]).is_some()
}
