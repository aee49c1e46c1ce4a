//! Email addresses that are said aloud.

use super::{clause, digits, lexicon};
use crate::language::interface::{Span, Utterance, back};

pub(super) fn symbol(word: &str) -> Option<char> {
    match word {
        "dot" | "period" => Some('.'),
        "underscore" | "_" => Some('_'),
        "dash" | "hyphen" | "-" => Some('-'),
        "plus" | "+" => Some('+'),
        _ => None,
    }
}

word_list! { introduces_address: "is" "it's" "its" "that's" "to" "use" "at" "be" "try" "email" "address" }

#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "all in lowercase", "all in lower case", "all lowercase", "all lower case", "in lowercase", "in lower case", "lowercase",
    "lower case", "in small letters", "without spaces", "all small letters", "small letters", "all small", "all caps", "all one word", "as one word", "one word",
    "all together", "together", "with no spaces", "no spaces", "no space", "no dots", "no capitals", "no caps", "um", "uh", "er", "erm",
];

/// The most plain words in a row that are taken for one name.
const MOST_PLAIN_WORDS: usize = 2;

/// A word that is neither a letter, a number, a symbol nor part of a remark.
pub(super) fn is_plain_word(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    reply.is_letters(at)
        && word.len() > 1
        && symbol(word).is_none()
        && !reply.class(at).is_number()
        && !matches!(word, "at" | "oh" | "double")
        && !is_in_remark(reply, at)
}

fn is_in_remark(reply: &Utterance, at: usize) -> bool {
    (at.saturating_sub(3)..=at).any(|start| reply.any_phrase(start, REMARKS).is_some_and(|end| end > at))
}

/// The words around the last "at", joined into what may be an address.
pub(super) fn spoken_email(reply: &Utterance) -> Option<(String, Span)> {
    let at = reply.all().rfind(|&at| matches!(reply.word(at), "at" | "@"))?;
    let is_part = |at: usize| {
        let is_inner_dot = reply.is(at, ".") && reply.is_glued(at) && reply.is_glued(at + 1);
        reply.is_word(at) || is_inner_dot || symbol(reply.word(at)).is_some()
    };
    let is_typed = reply.is(at, "@") && reply.is_glued(at);
    let is_local = |&at: &usize| {
        let word = reply.word(at);
        let is_zero = word == "oh" && at > 0 && reply.is_word(at - 1);
        let is_between_letters = word == "," && reply.word_before(at).len() == 1 && reply.word(at + 1).len() == 1;
        let sets_off_remark =
            word == "," && at > 0 && !lexicon::is_filler(reply.word_before(at)) && is_in_remark(reply, at + 1)
                || word == "," && is_in_remark(reply, back(at, 1));
        // Before a typed address, only what is plainly spelled out is part of it.
        let is_other_word =
            is_typed && is_plain_word(reply, at) && !reply.is_glued(at + 1) && symbol(reply.word(at + 1)).is_none();
        is_between_letters
            || is_zero
            || sets_off_remark
            || is_in_remark(reply, at)
            || (is_part(at) && !introduces_address(word) && !lexicon::is_filler(word) && !is_other_word)
    };
    let start = at - (0..at).rev().take_while(is_local).count();
    let start = (start..at).find(|&at| !is_in_remark(reply, at) && !reply.is(at, ","))?;
    let run_end = (at + 1..reply.len()).find(|&at| !is_part(at)).unwrap_or(reply.len());
    let run_end = (at + 1..run_end).find(|&at| matches!(reply.word(at), "and" | "but" | "or")).unwrap_or(run_end);
    let last_dot = (at + 1..run_end).rfind(|&at| matches!(reply.word(at), "dot" | "period" | "."))?;
    let spelled = (last_dot + 1..run_end).take_while(|&at| reply.word(at).len() == 1).count();
    let end = (last_dot + 1 + spelled.max(1)).min(run_end);
    // Grammar among the words, or too many in a row, is a remark that is not known. A symbol before them began the address.
    let is_loose = |at: usize| {
        is_plain_word(reply, at)
            && [at + 1, back(at, 1)].iter().any(|&next| {
                (start..end).contains(&next)
                    && reply.is_word(next)
                    && reply.word(next) != "at"
                    && symbol(reply.word(next)).is_none()
                    && !is_in_remark(reply, next)
            })
    };
    let has_remark = (start..end).any(|at| {
        (is_loose(at)
            && lexicon::is_function_word(reply.word(at))
            && !matches!(reply.word(at), "will" | "my" | "me" | "the"))
            || (at..=at + MOST_PLAIN_WORDS).all(|at| at < end && is_plain_word(reply, at))
    });
    let has_remark = has_remark || reply.holds(start..end, &["capital", "uppercase"]);
    let has_lost_front = reply.holds(0..start, &["dot", "underscore"]) && !reply.holds(0..start, clause::REPAIRS);
    (!has_remark && !has_lost_front)
        .then(|| (format!("{}@{}", join(reply, start..at), join(reply, at + 1..end)), start..end))
}

fn join(reply: &Utterance, span: Span) -> String {
    let mut joined = String::new();
    let mut at = span.start;
    while at < span.end {
        if is_in_remark(reply, at) {
            at += 1;
            continue;
        }
        let word = reply.word(at);
        let is_letter_o = word == "o" && !joined.ends_with(|last: char| last.is_ascii_digit());
        at = (!is_letter_o).then(|| digits::push_group(reply, at, &mut joined)).flatten().unwrap_or_else(|| {
            match symbol(word) {
                Some(symbol) => joined.push(symbol),
                None if word == "double" && reply.word(at + 1).len() == 1 => joined.push_str(reply.word(at + 1)),
                None if word == "," => {}
                None => joined.push_str(word),
            }
            at + 1
        });
    }
    joined
}
