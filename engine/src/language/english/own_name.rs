//! The user's own name, where a sentence gives it: "this is Ada Byron", "a table under Byron".

use super::names::NameFinder;
use super::{clause, everyday, lexicon};
use crate::language::interface::{TokenSpan, Utterance};

/// Words that lead to a name and to nothing else.
#[rustfmt::skip]
const NAME_LEADS: &[&str] = &[
    "under the name of", "under the name", "under my name", "under name", "in the name of", "on the name", "by the name of",
    "the name of", "name is", "name's", "my names", "first name", "last name", "surname is", "surname", "known as", "i go by",
    "call me", "i'm called", "i am called",
];

/// Words that lead to a name if it has capitals.
const LEADS: &[&str] = &["under", "this is", "i'm", "im", "i am", "name"];

/// Words that follow a name with capitals.
#[rustfmt::skip]
const TAILS: &[&str] = &[
    "here", "speaking", "calling", "is my name", "is the name", "is the reservation name", "is the booking name", "party of",
];

word_list! { is_title: "mr" "mrs" "ms" "miss" "mister" "dr" "doctor" "sir" "prof" "professor" }
word_list! { is_booking: "booking" "reservation" "table" "booked" "reserved" "appointment" }

/// The name that is given from this token on: all its words, and those of the name itself.
pub(super) fn stated(names: &NameFinder, at: usize) -> Option<(TokenSpan, TokenSpan)> {
    let reply = names.reply;
    let after_marks = |end: usize| {
        end + (end..end + 2).take_while(|&at| matches!(reply.word(at), "," | ":" | "\"" | "'" | "“" | "is")).count()
    };
    let led = |leads| reply.any_phrase(at, leads).map(after_marks);
    let is_for = reply.is(at, "for") && reply.words(at.saturating_sub(8)..at).any(is_booking);
    let name = if let Some(start) = led(NAME_LEADS) {
        capitalised(names, start).or_else(|| {
            names.plain_words(start).filter(|words| {
                words.len() <= 3
                    && !reply.is_word(words.end)
                    && !reply.is(at, "call")
                    && !reply.words(words.clone()).any(everyday::is_known)
            })
        })
    } else if let Some(start) = led(LEADS) {
        // "I'm Italian" gives no name.
        capitalised(names, start).filter(|name| {
            name.len() > 1 || !matches!(reply.word(at), "i'm" | "im" | "i") || may_be_first_name(reply, name)
        })
    } else if is_for {
        // One word may be an occasion: "a table for Easter".
        capitalised(names, at + 1).filter(|name| {
            name.len() > 1 && !reply.words(name.clone()).any(|word| word.ends_with("'s") || everyday::is_known(word))
        })
    } else {
        let opens_clause = at == 0 || clause::ends_clause(reply, at - 1);
        let name = opens_clause.then(|| capitalised(names, reply.skip(at, "the"))).flatten()?;
        let has_tail = reply.any_phrase(name.end, TAILS).is_some()
            && (name.len() > 1 || reply.is(name.end, "is") || reply.is(name.end, "speaking"));
        return has_tail.then_some((at..name.end, name));
    }?;
    (!clause::is_negated(reply, at)).then_some((at..name.end, name))
}

fn may_be_first_name(reply: &Utterance, name: &TokenSpan) -> bool {
    let word = reply.word(name.start);
    !["an", "ish", "ese", "ing", "ed"].iter().any(|ending| word.ends_with(ending))
        && reply.raw(name.start).contains(char::is_lowercase)
}

/// The capitalised words that start here, less a title, up to the first that is no part of a person's name.
fn capitalised(names: &NameFinder, start: usize) -> Option<TokenSpan> {
    let reply = names.reply;
    let start = if is_title(reply.word(start)) { reply.skip(start + 1, ".") } else { start };
    let run = names.run(start)?;
    let is_other = |at: usize| {
        let word = reply.word(at);
        reply.is_digits(at)
            || matches!(word, "party" | "and" | "at" | "of" | "the")
            || (lexicon::is_function_word(word)
                && reply.is_capitalised(at)
                && !matches!(word, "will" | "he" | "so" | "do" | "an" | "can")
                && word.len() > 1)
    };
    let name = reply.trim(run.start..run.clone().find(|&at| is_other(at)).unwrap_or(run.end));
    let is_shouted = reply.len() > name.len() + 2 && !reply.text().contains(char::is_lowercase);
    (!name.is_empty() && !is_shouted).then_some(name)
}
