//! From a user's words to typed values, in any language.
//!
//! A [`Reader`] holds the fields of one GATHER. `field` prepares them, `reply` reads words for them, and `input` reads
//! keys and forms. `formats` reads codes, names and birth dates, and `hearing` weighs transcripts and attempts.
//! All that needs a word of some language is asked of the reply's [`Language`](crate::language::Language).

mod field;
mod finding;
mod formats;
mod hearing;
mod input;
mod intents;
mod part;
mod reader;
mod reply;
mod secrets;
#[cfg(test)]
mod tests;

pub(crate) use field::{
    Choice, Choices, ExtractionPattern, FieldSpec, Format, Glossary, Menu, Table, Translations, can_convert,
};
pub use field::{FieldType, Shape, Temporal};
pub(crate) use finding::{Caller, Finding, Situation, Standing, Verdict};
pub(crate) use formats::Missing;
pub(crate) use formats::letters_and_digits;
pub(crate) use hearing::{HeardSoFar, Hearing, Transcripts};
pub(crate) use input::form::cut_form_reply;
pub(crate) use input::keypad::yes_or_no_key;
pub(crate) use input::terminal::without_terminal_codes;
pub(crate) use intents::{IntentMatch, IntentSpec, Intents, Phrases, Samples as IntentSamples, picked};
pub(crate) use part::{Part, Rest};
pub(crate) use reader::Reader;
pub use secrets::passes_luhn;
pub(crate) use secrets::{CARD_DIGITS, Clue, DigitShape, KnownSecrets, SecretFinder, SecretWords, merged};

pub(crate) use crate::language::{Doubt, Evidence, Reason, Utterance, YesNo, is_too_long};
