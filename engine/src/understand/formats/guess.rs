//! One reading of a transcript, cut into the parts that can be heard or missed on their own.

use serde::{Deserialize, Serialize};

use crate::language::Cost;

/// The most that one part can count against a value. Past it, the part was simply not heard.
pub(crate) const MISMATCH: Cost = 45;

/// Stands in a part for a character that the recogniser lost.
pub(super) const LOST: char = '?';

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Guess {
    /// The two halves of a name or a postal code, or a year, a month and a day. One that was not heard is empty.
    pub(crate) parts: Vec<String>,
    pub(crate) cost: Cost,
    /// It was given character by character, so a part may be wrong in one and right in the others.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_spelled: bool,
}

/// The part of a value that a reply left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Missing {
    Year,
    Day,
    DayAndMonth,
    FirstName,
    Surname,
    /// The rest of a code or a number.
    Rest,
}

/// What earlier attempts at the field mean for how this one is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Earlier<'a> {
    /// What the last question asked for.
    pub(crate) missing: Option<Missing>,
    /// The first characters of a code, if the rest was asked for.
    pub(crate) opening: &'a str,
    /// The parts that were likeliest so far.
    pub(crate) parts: &'a [String],
}

impl Guess {
    pub(crate) fn new(parts: Vec<String>, cost: Cost) -> Self {
        Self { parts, cost, is_spelled: false }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.parts.iter().all(|part| Self::is_whole_part(part))
    }

    pub(crate) fn is_whole_part(part: &str) -> bool {
        !part.is_empty() && !part.contains(LOST)
    }
}

/// The `most` cheapest guesses, each once. Equal ones keep their order.
pub(crate) fn cheapest(mut guesses: Vec<Guess>, most: usize) -> Vec<Guess> {
    guesses.sort_by_key(|guess| guess.cost);
    let mut kept: Vec<Guess> = Vec::new();
    for guess in guesses {
        if kept.len() < most && kept.iter().all(|other| other.parts != guess.parts) {
            kept.push(guess);
        }
    }
    kept
}

/// The form in which values are compared: in lower case, with no spaces or marks.
pub(crate) fn letters_and_digits(text: &str) -> String {
    crate::value::composed(text)
        .chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
