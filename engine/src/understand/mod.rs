//! From a user's words to typed values.
//!
//! An [`Utterance`] is a reply cut into tokens. A [`Reader`] reads it for the fields of one GATHER: `scan` finds
//! candidates, `assign` gives each to at most one field, `cued_text` and `asked_text` share out the words that have
//! no type, and `settle` makes stored values. `passes` runs them in that order. Every English word is in `english`.

mod alone;
mod asked_text;
mod assign;
mod calendar;
mod candidate;
mod code;
mod contact;
mod cued;
mod cued_text;
mod english;
mod field;
mod finding;
mod form;
mod intents;
mod keypad;
mod options;
mod passes;
mod profile;
mod quantities;
mod reader;
mod reading;
mod scan;
mod settle;
mod terminal;
#[cfg(test)]
mod tests;
mod units;
mod utterance;

pub(crate) use crate::language::Reason;
pub(crate) use english::digits::spoken_digits;
pub(crate) use english::preferences::preferences;
pub(crate) use english::replies::built_in_message;
pub(crate) use english::yes_no::{YesNo, yes_or_no};
pub(crate) use field::{Choice, Choices, FieldSpec, Pattern, Table};
pub use field::{FieldType, Shape, Temporal};
pub(crate) use finding::{Caller, Evidence, Finding, Situation, Standing, Verdict};
pub(crate) use form::cut_form_reply;
pub(crate) use intents::{IntentSpec, Intents, Phrases};
pub(crate) use keypad::yes_or_no_key;
pub(crate) use reader::Reader;
pub(crate) use terminal::without_terminal_codes;
pub(crate) use units::can_convert;
pub(crate) use utterance::{Utterance, is_too_long};
