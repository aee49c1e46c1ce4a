//! Answers to a `SECURE_INPUT`.

use chrono::Datelike;
use gatherflow_engine::inspect::{Locale, SecureField, passes_luhn};

use super::regex_text::text_from;
use super::{Dice, MOST_GUESSES, today};

const CARD_LENGTH: u32 = 16;
const USUAL_LENGTH: u32 = 6;
/// No field takes more keys than 32.
const TOO_LONG: u32 = 33;

/// Digits that pass every rule that needs no tool.
pub(crate) fn valid_secure(field: &SecureField, seed: u64, locale: &Locale) -> Option<String> {
    let dice = &mut Dice::new(seed);
    let mut guesses = (0..MOST_GUESSES).filter_map(|_| guess(field, locale, dice));
    guesses.find(|digits| field.accepts(digits, locale.now) && !field.cancels(digits))
}

fn guess(field: &SecureField, locale: &Locale, dice: &mut Dice) -> Option<String> {
    if field.is_expiry() {
        let year = today(locale)?.year().max(2000).unsigned_abs() + dice.within(1..=4);
        return Some(format!("{:02}{:02}", dice.within(1..=12), year % 100));
    }
    let usual = if field.needs_luhn() { CARD_LENGTH } else { USUAL_LENGTH };
    let length = usual.min(*field.lengths().end()).max(*field.lengths().start()).min(TOO_LONG);
    let mut digits = match dice.pick(&field.regexes().collect::<Vec<_>>()) {
        Some(regex) => text_from(regex, dice)?,
        None => String::new(),
    };
    // A regex may say only how the digits start.
    if digits.is_empty() || (!field.accepts(&digits, locale.now) && dice.one_in(2)) {
        digits.extend(dice.digits(length).chars().skip(digits.len()));
    }
    if field.needs_luhn() { with_check_digit(digits) } else { Some(digits) }
}

/// An answer that fails a rule: a slip of one key, if that is enough.
pub(crate) fn invalid_secure(field: &SecureField, seed: u64, locale: &Locale) -> Option<String> {
    let mut short = valid_secure(field, seed, locale).unwrap_or_default();
    short.pop();
    let slips = (0..2).map(|last| format!("{short}{last}"));
    let others = [short.clone(), Dice::new(seed).digits(TOO_LONG), "pardon".to_owned()];
    slips
        .chain(others)
        .find(|answer| !answer.is_empty() && !field.accepts(answer, locale.now) && !field.cancels(answer))
}

/// With the last digit that makes it pass the Luhn check.
pub(crate) fn with_check_digit(mut digits: String) -> Option<String> {
    digits.pop();
    (0..10).map(|last| format!("{digits}{last}")).find(|number| passes_luhn(number))
}
