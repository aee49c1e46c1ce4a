//! The check digit of a card number.

pub(crate) fn passes_luhn(digits: &str) -> bool {
    let values = digits.chars().rev().filter_map(|digit| digit.to_digit(10)).enumerate();
    let weighted = values.map(|(place, value)| if place % 2 == 0 { value } else { value * 2 % 10 + value / 5 });
    weighted.sum::<u32>().is_multiple_of(10)
}

/// With the last digit that makes it pass.
pub(crate) fn with_check_digit(mut digits: String) -> Option<String> {
    digits.pop();
    (0..10).map(|last| format!("{digits}{last}")).find(|number| passes_luhn(number))
}
