//! The words around a value: what leads up to it, closes it, or takes it back.

use crate::language::english::{clause, cleaning, lexicon, traits};
use crate::language::interface::{Class, Span, Statement, Traits, Utterance};

#[rustfmt::skip]
const REPAIRS: &[&str] = &[
    "sorry", "i mean", "i meant", "actually", "make that", "no", "wait", "scratch that", "or rather", "correction",
    "oops", "or is it", "or was it",
];

word_list! {
    /// Words that say the value is not quite the one that follows.
    is_hedge:
    "before" "after" "about" "around" "near" "maybe" "perhaps" "probably" "if" "or" "than" "between" "until" "since"
    "either" "might" "was" "were" "but"
}

word_list! { is_subject_matter:
    "postcode" "post" "postal" "code" "zip" "zipcode" "eircode" "number" "digits" "date" "birth" "birthday" "dob"
    "born" "live" "name" "surname" "spelled" "spelt" "course" "right" "nope" "nah" "wrong" "said" "see" "let" "mine"
    "its" "cheers" "should" "mean" "meant" "year" "month" "day" "rest" "then"
}

/// Cuts the reply at its last repair, and drops a value that it rules out.
pub(super) fn statement(reply: &Utterance) -> Statement {
    let first_value = reply.all().find(|&at| reply.is_word(at) && !is_framing(reply, at)).unwrap_or(reply.len());
    let marker = |at: usize| reply.any_phrase(at, REPAIRS).filter(|_| !reply.is_glued(at) || !reply.is_word(at - 1));
    let last_value = reply.all().rfind(|&at| reply.is_word(at) && !is_framing(reply, at)).unwrap_or(0);
    let markers = (first_value + 1..reply.len()).filter_map(|at| Some(at..marker(at)?));
    let repair = markers.clone().rfind(|marker| marker.end <= last_value);
    if let Some((first, last)) = markers.clone().next().zip(repair) {
        return Statement { said: 0..first.start, repair: Some(last.end..reply.len()) };
    }
    // "Philip with two Ls".
    if let Some(at) = (first_value + 1..reply.len()).find(|&at| matches!(reply.word(at), "with" | "without")) {
        return Statement { said: 0..at, repair: Some(at..reply.len()) };
    }
    Statement { said: contrast(reply, reply.all()).map_or(reply.all(), |(_, meant)| meant), repair: None }
}

/// The words that are ruled out and those that are meant: "B, not D", "not D but B", "B instead of D".
pub(super) fn contrast(reply: &Utterance, span: Span) -> Option<(Span, Span)> {
    let denial = |at: usize| {
        let is_negation = reply.is(at, "not") || matches!(reply.word(at), "isn't" | "isnt");
        is_negation.then_some(at + 1).or_else(|| reply.any_phrase(at, &["instead of", "rather than"]))
    };
    let (start, after) = span.clone().find_map(|at| Some((at, denial(at)?)))?;
    let is_value = |at: usize| reply.is_word(at) && (!is_framing(reply, at) || reply.word(at).len() == 1);
    if (span.start..start).any(is_value) {
        return Some((after..span.end, span.start..start));
    }
    let turn = (after + 1..span.end).find(|&at| matches!(reply.word(at), "," | "." | "but" | "it's" | "its" | "it"))?;
    Some((after..turn, reply.skip(reply.skip(turn, ","), "but")..span.end))
}

/// Whether the token is grammar, courtesy or the name of what was asked for.
pub(super) fn is_framing(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    let is_was_born = word == "was" && reply.is(at + 1, "born");
    let is_framing = (lexicon::is_function_word(word) && !is_hedge(word)) || is_subject_matter(word) || is_was_born;
    is_framing || word.strip_suffix("'s").is_some_and(is_subject_matter)
}

/// The span less the words before and after the value that cannot be a part of it.
///
/// `may_be_part` says which words could: the "a" of "it's a 1 2" stays, for the value's shape to decide.
pub(super) fn core(reply: &Utterance, span: Span, field: &Traits, may_be_part: impl Fn(usize) -> bool) -> Span {
    let is_own = |word: &str| traits::is_own_word(field, word) || is_subject_matter(word);
    let frames = |at: usize| {
        let is_whole_word = !reply.is_glued(at + 1) || !reply.is_digits(at + 1);
        let is_framing = is_framing(reply, at) || (reply.is_letters(at) && is_own(reply.word(at)));
        !reply.is_word(at) || (is_whole_word && is_framing && reply.class(at) != Class::Negation)
    };
    let is_set_off = |at: usize| lexicon::is_filler(reply.word(at)) && reply.is(at + 1, ",") && at == span.start;
    let is_plain = |at: usize| reply.is_word(at) && (!may_be_part(at) || is_set_off(at));
    let (mut start, mut at) = (span.start, span.start);
    while at < span.end {
        if let Some(end) = cleaning::statement(reply, at, is_own).or_else(|| lead_phrase(reply, at)) {
            (start, at) = (end, end);
        } else if frames(at) {
            let links = start == at && at > span.start && matches!(reply.word(at), "is" | "be" | "in" | "at" | "on");
            start = if is_plain(at) || links || (start == at && !reply.is_word(at)) { at + 1 } else { start };
            at += 1;
        } else {
            break;
        }
    }
    let start = start.min(span.end);
    let closing = (start..span.end).rev().take_while(|&at| frames(at)).filter(|&at| is_plain(at)).last();
    let remark = (start + 1..span.end).find(|&at| opens_remark(reply, at..span.end));
    reply.trim(start..closing.into_iter().chain(remark).min().unwrap_or(span.end))
}

fn lead_phrase(reply: &Utterance, at: usize) -> Option<usize> {
    let openings = ["it's", "it is", "that is", "this is", "it should be", "it would be", "that would be", "i said"];
    reply.any_phrase(at, &openings).or_else(|| reply.any_phrase(at, &["yes", "no"]).filter(|_| at == 0))
}

/// Whether a new clause starts here that has nothing to say of the value: ", it's the flat over the shop".
fn opens_remark(reply: &Utterance, rest: Span) -> bool {
    let start = reply.skip(rest.start + 1, "and");
    let has_subject = lexicon::is_subject(reply.word(start)) && reply.word(start + 1).len() > 1;
    let bears_on_value = |at: usize| {
        reply.class(at).is_number()
            || matches!(reply.class(at), Class::Negation | Class::Ordinal(_) | Class::Month(_))
            || is_hedge(reply.word(at))
            || matches!(reply.word(at), "think" | "guess" | "believe" | "old" | "spelled" | "spelt")
    };
    clause::ends_clause(reply, rest.start) && has_subject && rest.len() > 3 && !rest.into_iter().any(bears_on_value)
}
