//! What a reply is read against, and what comes of reading it.

use std::ops::Range;

use super::part::Part;
use crate::language::{self, Doubt, Evidence, Fit, Language, Reason};
use crate::time::Timestamp;
use crate::value::Value;

/// Where and when the user is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller<'a> {
    pub(crate) now: Timestamp,
    pub(crate) locale: &'a str,
}

impl Caller<'_> {
    pub(crate) fn language(self) -> &'static dyn Language {
        language::for_locale(self.locale)
    }
}

/// Whether a field can take a value from this reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It is inactive, or the user may not write it.
    Closed,
    Open,
    /// It has a value, which only a correction changes.
    Filled,
}

/// The state of a GATHER when a reply comes. Fields are known by their index in the reader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation<'a> {
    pub(crate) standings: &'a [Standing],
    pub(crate) asked: Option<usize>,
    pub(crate) corrections: bool,
    /// A digression took the message, so free text gets nothing from it.
    pub(crate) digressing: bool,
}

/// What some words of a reply mean for one field.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) field: usize,
    /// Bytes of the reply.
    pub(crate) words: Range<usize>,
    pub(crate) evidence: Evidence,
    pub(crate) verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// A sure value: in its stored form, and past the field's rule and inline table.
    Valid { value: Value, before_conversion: Option<f64> },
    /// As `Valid`, but it must not be stored unless the user confirms it.
    Doubtful { value: Value, before_conversion: Option<f64>, why: Doubt },
    /// The user named several values for the asked field, or words that fit several, and must choose.
    Either(Vec<Value>),
    /// Half an answer.
    Part(Part),
    /// A table entry that the reply is close to. The user must confirm it.
    Near(Value),
    /// `why` is for the trace: a fixed phrase, such as "two different values", that never quotes the reply.
    Rejected { reason: Reason, why: &'static str },
}

impl Verdict {
    /// The whole value that it gives, sure or not.
    pub(crate) fn value(&self) -> Option<&Value> {
        if let Self::Valid { value, .. } | Self::Doubtful { value, .. } = self { Some(value) } else { None }
    }

    /// A sure value becomes doubtful if its words do not account for those around them.
    pub(super) fn given(self, fit: Fit) -> Self {
        match (self, fit) {
            (Self::Valid { value, before_conversion }, Fit::Doubtful(why)) => {
                Self::Doubtful { value, before_conversion, why }
            }
            (verdict, _) => verdict,
        }
    }

    pub(crate) fn into_value(self) -> Result<Value, Self> {
        match self {
            Self::Valid { value, .. } => Ok(value),
            other => Err(other),
        }
    }
}
