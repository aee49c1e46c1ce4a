//! Values and phrases as they stand in a message.

use super::spoken::say;
use crate::language::interface::{Spoken, Wording};
use crate::language::shared::wording::{in_thousands, labelled};
use crate::value::Decimal;

pub(super) fn word(wording: Wording) -> String {
    match wording {
        Wording::YesOrNo(yes) => if yes { "yes" } else { "no" }.to_owned(),
        Wording::Ordinal(number) => ordinal(number),
        Wording::Grouped { number, decimals } => in_thousands(&format!("{number:.decimals$}"), '.'),
        Wording::ShortMonth(month) => say(Spoken::Month(month)).chars().take(3).collect(),
        Wording::Spoken(spoken) => say(spoken),
        Wording::Fields(labels) => labels.join(", "),
        Wording::Values(values) => labelled(values),
        Wording::ToolAction(tool) => format!(" with {}", tool.replace('_', " ")),
        Wording::ToolDetails([]) => String::new(),
        Wording::ToolDetails(arguments) => format!(" ({})", word(Wording::Values(arguments))),
    }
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
