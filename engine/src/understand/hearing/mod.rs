//! Weighs all that has been heard for the asked field: every transcript of this attempt, and the attempts before it.
//!
//! Each transcript gives guesses. `ranking` finds the values that explain the guesses of all attempts best, and
//! [`HeardSoFar`] carries them from turn to turn.

mod listener;
mod on_file;
mod ranking;
mod so_far;
mod sound_alike;

pub(super) use listener::FieldListener;
pub(super) use on_file::entry_on_file;
pub(crate) use so_far::HeardSoFar;

use super::formats::Missing;
use crate::value::Value;

/// One reply, in each way that it was written down.
#[derive(Clone, Copy)]
pub(crate) struct Transcripts<'a> {
    pub(crate) text: &'a str,
    /// Further transcripts, best first.
    pub(crate) alternatives: &'a [String],
    /// It was spoken, so it may have been misheard.
    pub(crate) is_spoken: bool,
}

/// What an attempt at a field comes to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hearing {
    /// The likeliest value that the caller has not refused, in its stored form.
    Value {
        value: Value,
        is_doubtful: bool,
    },
    /// Half an answer, which is kept. The rest is to be asked for.
    Part(Missing),
    Nothing,
}
