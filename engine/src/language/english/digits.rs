//! Strings of digits, typed or spoken, whose leading zeros matter.

use super::{English, Parsed, number};
use crate::language::interface::{Class, Span, Utterance};

fn digit_word(reply: &Utterance, at: usize) -> Option<char> {
    match reply.class(at) {
        Class::Small(value) => char::from_digit(value.into(), 10),
        _ => matches!(reply.word(at), "oh" | "o").then_some('0'),
    }
}

pub(super) fn repeats(word: &str) -> Option<usize> {
    match word {
        "double" => Some(2),
        "triple" | "treble" => Some(3),
        _ => None,
    }
}

/// "five", "oh", "double 7": a digit and how often it stands.
pub(super) fn spoken_digit(reply: &Utterance, at: usize) -> Parsed<(char, usize)> {
    let Some(times) = repeats(reply.word(at)) else {
        return digit_word(reply, at).map(|digit| ((digit, 1), at + 1));
    };
    let typed = || char::from_digit(reply.digits(at + 1, 1..=1)?, 10);
    digit_word(reply, at + 1).or_else(typed).map(|digit| ((digit, times), at + 2))
}

/// Adds one group ("0143", "double five", "twenty three", "eight hundred") to `digits`, and says where it ends.
pub(super) fn push_group(reply: &Utterance, at: usize, digits: &mut String) -> Option<usize> {
    if reply.is_digits(at) {
        digits.push_str(reply.word(at));
        return Some(at + 1);
    }
    let words = number::below_hundred(reply, at);
    if let Some((value, end)) = words.filter(|&(_, end)| matches!(reply.class(end), Class::Scale(2 | 3))) {
        // "eight hundred five five five" is 800 555, but "a hundred and five" and "a hundred twelve" are one group.
        let goes_on = reply.is(end + 1, "and") || matches!(reply.class(end + 1), Class::Tens(_) | Class::Small(10..));
        let goes_on = goes_on || reply.class(end + 2) == Class::Scale(2) && reply.class(end) == Class::Scale(3);
        let round = f64::from(value) * if reply.class(end) == Class::Scale(2) { 100.0 } else { 1000.0 };
        let (value, end) = number::cardinal(reply, at).filter(|_| goes_on).unwrap_or((round, end + 1));
        digits.push_str(&value.to_string());
        return Some(end);
    }
    if let Some(((digit, times), end)) = spoken_digit(reply, at) {
        digits.extend(std::iter::repeat_n(digit, times));
        return Some(end);
    }
    let (value, end) = words?;
    digits.push_str(&value.to_string());
    Some(end)
}

/// Groups with only spaces between them.
pub(super) fn digit_groups(reply: &Utterance, at: usize) -> Parsed<String> {
    let (mut digits, mut end) = (String::new(), at);
    loop {
        // In "one point five million" the scale belongs to the whole number.
        if let (Some(digit), Class::Scale(_)) = (digit_word(reply, end), reply.class(end + 1)) {
            digits.push(digit);
            return Some((digits, end + 1));
        }
        match push_group(reply, end, &mut digits) {
            Some(after) => end = after,
            None => return (end > at).then_some((digits, end)),
        }
    }
}

/// The digits of a phone number that starts here. In "202 555 0143, 2 adults" it may end before the count.
pub(super) fn phones(reply: &Utterance, at: usize) -> Vec<(Span, String)> {
    let Some(whole) = phone_digits(reply, at, true) else { return Vec::new() };
    let before_count = number::counts_something(reply, whole.1).then(|| phone_digits(reply, at, false)).flatten();
    before_count.into_iter().chain([whole]).map(|(digits, end)| (at..end, digits)).collect()
}

/// A digit string as a phone number is written, with `+` first if it has one. `across_commas` lets it run on over them.
pub(super) fn phone_digits(reply: &Utterance, at: usize, across_commas: bool) -> Parsed<String> {
    let mut digits = String::new();
    let mut next = reply.skip(at, "(");
    if matches!(reply.word(next), "+" | "plus") {
        digits.push('+');
        next += 1;
    }
    if reply.phrase(next, "oh ,").is_some() || (reply.is_glued(next) && reply.is_letters(next - 1)) {
        return None;
    }
    let mut end = push_group(reply, next, &mut digits)?;
    loop {
        let is_separator = |at: &usize| match reply.word(*at) {
            "," => across_commas,
            "." => across_commas || reply.is_glued(at + 1),
            word => matches!(word, "-" | "(" | ")" | "/" | "dash"),
        };
        next = end + (end..end + 3).take_while(is_separator).count();
        // The trunk prefix in "+44 (0) 20" is not dialled.
        if digits.starts_with('+') && reply.phrase(next - 1, "( 0 )").is_some() {
            next += 2;
        }
        let starts_another_value =
            reply.joins_digits(next + 1, ":") || (reply.is_glued(next + 1) && reply.is_letters(next + 1));
        match (!starts_another_value).then(|| push_group(reply, next, &mut digits)).flatten() {
            Some(after) => end = after,
            None => return Some((digits, end)),
        }
    }
}

word_list! { pub(super) is_hesitation: "um" "umm" "uh" "uhh" "er" "erm" "ah" "hm" "hmm" }

/// The point of "12.50", but not those of "1.2.3.4".
fn is_decimal_point(reply: &Utterance, at: usize) -> bool {
    reply.joins_digits(at, ".") && at == 1 && !reply.joins_digits(at + 2, ".")
}

/// Drops spaces, dashes and a recogniser's punctuation, and turns digit words into digits. Other characters stay.
pub(super) fn spoken_digits(text: &str) -> String {
    let reply = Utterance::in_language(text, &English);
    // Room for all of it, so that growing leaves no copy behind.
    let mut digits = String::with_capacity(text.len());
    let mut at = 0;
    while at < reply.len() {
        at = push_group(&reply, at, &mut digits).unwrap_or_else(|| {
            let is_pause = reply.is_punctuation(at) && !is_decimal_point(&reply, at) || is_hesitation(reply.word(at));
            digits.push_str(if is_pause || reply.is(at, "-") { "" } else { reply.raw(at) });
            at + 1
        });
    }
    reply.wipe();
    digits
}
