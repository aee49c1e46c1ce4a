//! Strings of digits, typed or spoken, whose leading zeros matter.

use super::{Parsed, number};
use crate::language::interface::{Class, Utterance};
use crate::language::shared::digits::DigitWords;

pub(super) const WORDS: DigitWords = DigitWords {
    push_group,
    repeats,
    counts_something: number::counts_something,
    is_exclamation: |reply, at| reply.phrase(at, "oh ,").is_some(),
    is_hesitation,
    plus: &["plus"],
    dash: &["dash", "hyphen"],
};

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

word_list! { pub(super) is_hesitation: "um" "umm" "uh" "uhh" "er" "erm" "ah" "hm" "hmm" }
