//! What a question takes, in words.

use crate::language::interface::Accepted;

pub(in crate::language::english) fn help(accepted: &Accepted, range: Option<&str>) -> String {
    let needed = match accepted {
        Accepted::OneOf { choices, has_more: false } => return format!("You can choose {choices}."),
        Accepted::OneOf { choices, has_more: true } => return format!("You can choose {choices}, among others."),
        Accepted::Words => return "Just tell me in a few words, as best you can.".to_owned(),
        Accepted::YesOrNo => "a yes or a no",
        Accepted::Number => "a number",
        Accepted::Amount => "an amount of money",
        Accepted::Day => "a date, or a day of the week",
        Accepted::DayAndTime => "a day and a time",
        Accepted::Time => "a time of day",
        Accepted::BirthDate => "the day, the month and the year",
        Accepted::Phone => "a phone number, with its area code",
        Accepted::Email => "an email address",
        Accepted::PostalCode => "the whole postal code",
        Accepted::Name => "the name. You can spell it",
        Accepted::Digits => "the digits, one at a time",
        Accepted::Code => "the code, one character at a time",
    };
    range.map_or_else(|| format!("I need {needed}."), |range| format!("I need {needed}, {range}."))
}
