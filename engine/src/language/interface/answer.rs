//! What a reply says as a whole.

use std::ops::Range;

use super::{TokenSpan, Traits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct YesNo {
    pub(crate) yes: bool,
    /// The bytes after the yes or no.
    pub(crate) rest: Range<usize>,
}

/// A yes or no, with its words.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub(crate) yes: bool,
    pub(crate) span: TokenSpan,
    /// It is a yes or no itself, not a word of approval.
    pub(crate) is_plain: bool,
    /// The reply also holds a reservation: "yes, but make it four".
    pub(crate) is_qualified: bool,
}

/// What a yes or no is looked for as an answer to.
#[derive(Clone, Copy)]
pub(crate) enum AnswerTo<'a> {
    /// A question of the engine's own.
    Check,
    /// A boolean field, with the authored words of its prompt.
    Prompt(&'a Traits, &'a str),
    /// A field that the reply names at this token: "no insurance".
    NameAt(usize),
}

/// A whole reply that answers without naming a value.
#[derive(Clone, Copy)]
pub(crate) enum Unnamed {
    /// "None".
    Nothing,
    /// "The second one".
    Position(Position),
}

#[derive(Clone, Copy)]
pub(crate) enum Position {
    /// Counted from 1.
    Nth(usize),
    Last,
}
