//! Values and phrases as they stand in a message.

use super::spoken::say;
use crate::language::interface::{Phrase, RepairKind, Spoken, Wording};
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
        Wording::Reply(phrase) => reply(phrase),
        Wording::ToolDetails([]) => String::new(),
        Wording::ToolDetails(arguments) => format!(" ({})", word(Wording::Values(arguments))),
    }
}

fn reply(phrase: Phrase) -> String {
    match phrase {
        Phrase::Yes | Phrase::No => word(Wording::YesOrNo(matches!(phrase, Phrase::Yes))),
        Phrase::Nothing => "none".to_owned(),
        Phrase::Request(kind) => RepairKind::named(kind).map_or("", request).to_owned(),
        Phrase::Between(low, high) => format!("between {low} and {high}"),
        Phrase::AtLeast(low) => format!("at least {low}"),
        Phrase::AtMost(high) => format!("at most {high}"),
        Phrase::Stated { label, value } => format!("my {label} is {value}"),
        Phrase::Correction(value) => format!("actually {value}"),
    }
}

fn request(kind: RepairKind) -> &'static str {
    match kind {
        RepairKind::Repeat => "repeat that",
        RepairKind::Wait => "hold on",
        RepairKind::Help => "help",
        RepairKind::Back => "go back",
        RepairKind::Person => "operator",
        RepairKind::Stop => "goodbye",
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
