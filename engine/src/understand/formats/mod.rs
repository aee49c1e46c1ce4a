//! Reads postal codes, people's names, birth dates and runs of digits from one transcript.
//!
//! The language gives every way to read the words, with costs. `search` finds the cheapest ways through them, and each
//! format's file keeps those that make a value of its shape. What comes out is a list of [`Guess`]es, for `hearing` to
//! weigh against other transcripts and other attempts.

mod birth_date;
mod digits;
mod distance;
mod guess;
mod mend;
mod person_name;
mod postal_code;
mod postal_schemes;
mod reader;
mod search;

pub(crate) use guess::Missing;
pub(crate) use guess::letters_and_digits;
pub(super) use guess::{Earlier, Guess, MISMATCH, cheapest};
pub(super) use reader::FormatReader;
