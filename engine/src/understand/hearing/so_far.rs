//! What the attempts at one field have shown, as a session keeps it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::understand::formats::{Earlier, Guess, Missing};
use crate::value::Value;

const MOST_ATTEMPTS: usize = 3;
const MOST_REFUSED: usize = 16;
/// The most partial answers in a row. The next one fails, so that no caller circles for ever.
const MOST_HALVES: u8 = 4;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HeardSoFar {
    /// The guesses of the latest attempts, oldest first.
    attempts: Vec<Vec<Guess>>,
    refused: Vec<Value>,
    /// The values that are nearly as good as the one proposed, best first.
    runners_up: Vec<Value>,
    /// The parts that were likeliest, whether or not they made a value.
    likeliest: Vec<String>,
    missing: Option<Missing>,
    /// The first characters of a code, while the rest is asked for.
    opening: String,
    halves: u8,
}

/// The field may be sensitive.
impl fmt::Debug for HeardSoFar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeardSoFar").field("attempts", &self.attempts.len()).finish_non_exhaustive()
    }
}

impl HeardSoFar {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The caller said no to this value, so it is not proposed again.
    pub(crate) fn refuse(&mut self, value: &Value) {
        push_bounded(&mut self.refused, value.fully_revealed(), MOST_REFUSED);
    }

    /// The caller takes back the first characters of a code, so the next reply is not their rest.
    pub(crate) fn drop_opening(&mut self) {
        if !self.opening.is_empty() {
            self.opening.clear();
            self.attempts.clear();
            self.missing = None;
        }
    }

    /// The next value to propose, if one is nearly as good as those that were refused.
    pub(crate) fn next_best(&self) -> Option<Value> {
        self.runners_up.iter().find(|value| !self.is_refused(value)).cloned()
    }

    pub(super) fn is_refused(&self, value: &Value) -> bool {
        self.refused.contains(value)
    }

    pub(super) fn attempts(&self) -> &[Vec<Guess>] {
        &self.attempts
    }

    pub(super) fn earlier(&self) -> Earlier<'_> {
        Earlier { missing: self.missing, opening: &self.opening, parts: &self.likeliest }
    }

    pub(super) fn add_attempt(&mut self, guesses: Vec<Guess>) {
        push_bounded(&mut self.attempts, guesses, MOST_ATTEMPTS);
    }

    pub(super) fn forget_attempts(&mut self) {
        self.attempts.clear();
    }

    /// Ends an attempt that gave a whole value or nothing.
    pub(super) fn conclude(&mut self, likeliest: Option<Vec<String>>, runners_up: Vec<Value>) {
        self.likeliest = likeliest.unwrap_or_else(|| std::mem::take(&mut self.likeliest));
        (self.runners_up, self.missing, self.halves) = (runners_up, None, 0);
        self.opening.clear();
    }

    /// Ends an attempt that gave half a value. False if it is no more than the last one gave, or one too many.
    pub(super) fn keep_half(&mut self, missing: Missing, parts: Vec<String>, opening: String) -> bool {
        let is_progress = (Some(missing), &opening) != (self.missing, &self.opening) && self.halves < MOST_HALVES;
        self.runners_up.clear();
        (self.missing, self.likeliest, self.opening) = (Some(missing), parts, opening);
        self.halves = self.halves.saturating_add(1);
        is_progress
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}
