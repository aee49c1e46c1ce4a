//! What might stand in for a word. A candidate follows the word's shape, and owes nothing else to it.

use gatherflow_engine::inspect::{passes_luhn, word_sets};

use super::words::is_number;
use crate::made_up::with_check_digit;

/// How many characters a rule may fix at the start of a code, as in `GB…`.
const LONGEST_PREFIX: usize = 2;

/// Best first, and never none. `year` is the conversation's, and `options` are the choices that were on offer.
pub(super) fn candidates(key: &str, year: usize, options: &[String]) -> Vec<String> {
    if is_number(key) {
        return numbers(key, year);
    }
    let kinds = word_sets().flat_map(|language| language.kinds).filter(|kind| kind.split(' ').any(|word| word == key));
    let mut candidates: Vec<_> = kinds.flat_map(|kind| kind.split(' ')).map(str::to_owned).collect();
    if options.iter().any(|option| option == key) {
        candidates.extend_from_slice(options);
    }
    let has_digit = key.contains(|character: char| character.is_ascii_digit());
    let longest_prefix = if has_digit { LONGEST_PREFIX.min(key.chars().count() / 2) } else { 0 };
    for kept in 0..=longest_prefix {
        candidates.extend((0..6).map(|shift| scrambled(key, kept, shift)));
    }
    candidates
}

/// Letters for letters and digits for digits, after the first `kept`. The letters also do for hexadecimal.
fn scrambled(key: &str, kept: usize, shift: usize) -> String {
    let fillers = "abcdef".chars().cycle().zip("123456789".chars().cycle()).skip(shift);
    let fill = |(old, (letter, digit)): (char, _)| if old.is_numeric() { digit } else { letter };
    key.chars().take(kept).chain(key.chars().skip(kept).zip(fillers).map(fill)).collect()
}

fn numbers(digits: &str, year: usize) -> Vec<String> {
    let length = digits.len();
    let repeated = |pattern: &str, skipped| pattern.chars().cycle().skip(skipped).take(length).collect::<String>();
    let mut candidates = Vec::new();
    if (13..=19).contains(&length) && passes_luhn(digits) {
        let cards = ["42", "54", "37", "60"].map(|pattern| repeated(pattern, 0));
        candidates.extend(cards.into_iter().filter_map(with_check_digit));
    }
    candidates.extend((0..10).map(|skipped| repeated("1234567890", skipped)));
    // Then what a rule may ask for: an expiry date, a date in either order, a year, a phone number, a small amount.
    for year in [year + 3, year + 4, 1990, 1991] {
        let short = year % 100;
        let dates = [format!("12{short:02}"), format!("0101{short:02}"), format!("{year}0101"), format!("0101{year}")];
        let endings = [format!("{year}"), format!("1{year}"), format!("11{year}")];
        candidates.extend(dates.into_iter().chain(endings).filter(|date| date.len() == length));
    }
    candidates.extend(["2025550142", "12025550142", "10", "01", "9"].map(|pattern| repeated(pattern, 0)));
    if passes_luhn(digits) {
        candidates.extend((0..10).filter_map(|skipped| with_check_digit(repeated("1234567890", skipped))));
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_number_gives_way_to_a_valid_one_as_long() {
        assert_eq!(candidates("4111111111111111", 2026, &[])[0], "4242424242424242");
        assert!(!passes_luhn("4111111111111112"));
    }

    #[test]
    fn a_month_gives_way_to_one_of_its_own_language() {
        assert_eq!(candidates("october", 2026, &[])[0], "january");
        assert_eq!(candidates("octubre", 2026, &[])[0], "enero");
    }

    #[test]
    fn a_code_keeps_its_character_classes() {
        assert_eq!(candidates("zq70x", 2026, &[])[0], "ab34e");
    }
}
