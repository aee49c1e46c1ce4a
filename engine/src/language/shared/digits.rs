//! Strings of digits, typed or spoken, whose leading zeros matter.

use super::{Parsed, TokenTest, WordTest, Words};
use crate::language::interface::*;

pub(crate) struct DigitWords {
    /// Adds the digits of the one group that starts here, and says where it ends.
    pub(crate) push_group: fn(&Utterance, usize, &mut String) -> Option<usize>,
    /// How often a word such as "double" makes the next character stand.
    pub(crate) repeats: fn(&str) -> Option<usize>,
    /// Whether a number that ends here counts the noun after it.
    pub(crate) counts_something: TokenTest,
    /// Whether a word for a digit is only a cry: "oh, ...".
    pub(crate) is_exclamation: TokenTest,
    pub(crate) is_hesitation: WordTest,
    pub(crate) plus: Words,
    pub(crate) dash: Words,
}

impl DigitWords {
    /// The digits of a phone number that starts here. In "202 555 0143, 2 adults" it may end before the count.
    pub(crate) fn phones(&self, reply: &Utterance, at: usize) -> Vec<(TokenSpan, String)> {
        let Some(whole) = self.phone_digits(reply, at, true) else { return Vec::new() };
        let before_count =
            (self.counts_something)(reply, whole.1).then(|| self.phone_digits(reply, at, false)).flatten();
        before_count.into_iter().chain([whole]).map(|(digits, end)| (at..end, digits)).collect()
    }

    /// A digit string as a phone number is written, with `+` first if it has one. `across_commas` lets it run on over them.
    pub(crate) fn phone_digits(&self, reply: &Utterance, at: usize, across_commas: bool) -> Parsed<String> {
        let mut digits = String::new();
        let mut next = reply.skip(at, "(");
        if reply.is(next, "+") || reply.is_any(next, self.plus) {
            digits.push('+');
            next += 1;
        }
        if (self.is_exclamation)(reply, next) || (reply.is_glued(next) && reply.is_letters(next - 1)) {
            return None;
        }
        let mut end = (self.push_group)(reply, next, &mut digits)?;
        loop {
            let is_separator = |at: &usize| match reply.word(*at) {
                "," => across_commas,
                "." => across_commas || reply.is_glued(at + 1),
                word => matches!(word, "-" | "(" | ")" | "/") || self.dash.contains(&word),
            };
            next = end + (end..end + 3).take_while(is_separator).count();
            // The trunk prefix in "+44 (0) 20" is not dialled.
            if digits.starts_with('+') && reply.phrase(next - 1, "( 0 )").is_some() {
                next += 2;
            }
            let starts_another_value =
                reply.joins_digits(next + 1, ":") || (reply.is_glued(next + 1) && reply.is_letters(next + 1));
            match (!starts_another_value).then(|| (self.push_group)(reply, next, &mut digits)).flatten() {
                Some(after) => end = after,
                None => return Some((digits, end)),
            }
        }
    }

    /// Drops spaces, dashes and a recogniser's punctuation, and turns digit words into digits. Other characters stay.
    pub(crate) fn spoken_digits(&self, text: &str, language: &'static dyn Language) -> String {
        let reply = Utterance::in_language(text, language);
        // Room for all of it, so that growing leaves no copy behind.
        let mut digits = String::with_capacity(text.len());
        let mut at = 0;
        while at < reply.len() {
            at = (self.push_group)(&reply, at, &mut digits).unwrap_or_else(|| {
                let is_pause =
                    reply.is_punctuation(at) && !is_decimal_point(&reply, at) || (self.is_hesitation)(reply.word(at));
                digits.push_str(if is_pause || reply.is(at, "-") { "" } else { reply.raw(at) });
                at + 1
            });
        }
        reply.wipe();
        digits
    }
}

/// The point of "12.50", but not those of "1.2.3.4".
fn is_decimal_point(reply: &Utterance, at: usize) -> bool {
    reply.joins_digits(at, ".") && at == 1 && !reply.joins_digits(at + 2, ".")
}
