//! Email addresses that are said aloud.

use super::{digits, lexicon};
use crate::language::interface::{Span, Utterance};

fn symbol(word: &str) -> Option<char> {
    match word {
        "dot" | "period" => Some('.'),
        "underscore" | "_" => Some('_'),
        "dash" | "hyphen" | "-" => Some('-'),
        "plus" | "+" => Some('+'),
        _ => None,
    }
}

word_list! { introduces_address: "is" "it's" "its" "that's" "to" "use" "at" "be" "try" "email" "address" }

/// The words around the last "at", joined into what may be an address.
pub(super) fn spoken_email(reply: &Utterance) -> Option<(String, Span)> {
    let at = reply.all().rfind(|&at| matches!(reply.word(at), "at" | "@"))?;
    let is_part = |at: usize| {
        let is_inner_dot = reply.is(at, ".") && reply.is_glued(at) && reply.is_glued(at + 1);
        reply.is_word(at) || is_inner_dot || symbol(reply.word(at)).is_some()
    };
    let is_local = |&at: &usize| {
        let word = reply.word(at);
        let is_zero = word == "oh" && at > 0 && reply.is_word(at - 1);
        let is_between_letters = word == "," && reply.word_before(at).len() == 1 && reply.word(at + 1).len() == 1;
        is_between_letters || is_zero || (is_part(at) && !introduces_address(word) && !lexicon::is_filler(word))
    };
    let start = at - (0..at).rev().take_while(is_local).count();
    let run_end = (at + 1..reply.len()).find(|&at| !is_part(at)).unwrap_or(reply.len());
    let run_end = (at + 1..run_end).find(|&at| matches!(reply.word(at), "and" | "but" | "or")).unwrap_or(run_end);
    let last_dot = (at + 1..run_end).rfind(|&at| matches!(reply.word(at), "dot" | "period" | "."))?;
    let spelled = (last_dot + 1..run_end).take_while(|&at| reply.word(at).len() == 1).count();
    let end = (last_dot + 1 + spelled.max(1)).min(run_end);
    Some((format!("{}@{}", join(reply, start..at), join(reply, at + 1..end)), start..end))
}

fn join(reply: &Utterance, span: Span) -> String {
    let mut joined = String::new();
    let mut at = span.start;
    while at < span.end {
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
