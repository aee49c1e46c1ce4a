//! Values and phrases as they stand in a message.

use super::spoken::say;
use crate::language::interface::{Spoken, Wording};
use crate::value::Decimal;

pub(super) fn word(wording: Wording) -> String {
    match wording {
        Wording::YesOrNo(yes) => if yes { "yes" } else { "no" }.to_owned(),
        Wording::Ordinal(number) => ordinal(number),
        Wording::Grouped { number, decimals } => in_thousands(&format!("{number:.decimals$}")),
        Wording::ShortMonth(month) => say(Spoken::Month(month)).chars().take(3).collect(),
        Wording::Spoken(spoken) => say(spoken),
        Wording::Fields(labels) => labels.join(", "),
        Wording::Values(values) => {
            values.iter().map(|(label, value)| format!("{label}: {value}")).collect::<Vec<_>>().join(", ")
        }
        Wording::ToolAction(tool) => format!(" with {}", tool.replace('_', " ")),
        Wording::ToolDetails([]) => String::new(),
        Wording::ToolDetails(arguments) => format!(" ({})", word(Wording::Values(arguments))),
    }
}

fn in_thousands(digits: &str) -> String {
    let point = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::new();
    for (at, digit) in digits.char_indices() {
        if (1..point).contains(&at) && (point - at).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

pub(super) fn ordinal(number: Decimal) -> String {
    let last_two = number.last_two_digits();
    let suffix = match (last_two / 10, last_two % 10) {
        (1, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
