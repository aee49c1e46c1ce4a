//! Values found in a reply, before it is known which field takes them.

use super::Evidence;
use super::calendar::{Clock, Day};
use super::english::cues::Counted;
use super::utterance::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amount {
    /// NaN for digits that make no number.
    pub(crate) value: f64,
    pub(crate) is_money: bool,
    /// The token after the number itself.
    pub(crate) unit_at: usize,
}

/// One way to read some words.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    Amount(Amount, Option<Counted>),
    Day(Day),
    /// `is_bare`: it is only a number, which could be a time.
    Time {
        clock: Clock,
        is_bare: bool,
    },
    /// So many seconds from now.
    FromNow(i64),
    /// A date and time typed as RFC 3339.
    Stamp(Day, Clock),
    Email(String),
    /// In E.164, if the digits are a possible number for that field.
    Phone {
        field: usize,
        number: Option<String>,
    },
    /// An option or a table entry, by its index.
    Choice {
        field: usize,
        index: usize,
    },
    Code {
        field: usize,
        text: String,
        by_pattern: bool,
    },
}

/// Some words of the reply, with every meaning that fits exactly those words.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) span: Span,
    pub(super) meaning: Meaning,
    /// Those that are open to any field come first, and the rest in field order.
    pub(super) other_meanings: Vec<Meaning>,
    pub(super) clause: Span,
    pub(super) is_negated: bool,
    pub(super) claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Free,
    /// No field may take it.
    Dropped,
    Taken(usize, Evidence),
}

impl Meaning {
    /// The field that it was found for, if no other could take it.
    fn field(&self) -> Option<usize> {
        match self {
            Self::Phone { field, .. } | Self::Choice { field, .. } | Self::Code { field, .. } => Some(*field),
            _ => None,
        }
    }

    pub(super) fn is_money(&self) -> bool {
        matches!(self, Self::Amount(amount, _) if amount.is_money)
    }

    pub(super) fn is_calendar(&self) -> bool {
        matches!(self, Self::Day(_) | Self::Time { .. } | Self::FromNow(_) | Self::Stamp(..))
    }
}

impl Candidate {
    pub(super) fn new(span: Span, meaning: Meaning) -> Self {
        Self { clause: span.clone(), span, meaning, other_meanings: Vec::new(), is_negated: false, claim: Claim::Free }
    }

    pub(super) fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        std::iter::once(&self.meaning).chain(&self.other_meanings)
    }

    /// The first meaning that passes `test`, of those that are not another field's own.
    pub(super) fn meaning_for(&self, field: usize, test: impl Fn(&Meaning) -> bool) -> Option<&Meaning> {
        if test(&self.meaning) {
            return Some(&self.meaning);
        }
        // Thousands of fields may share an option, so the field's own meaning is not searched for one by one.
        let others = &self.other_meanings;
        let own = others.get(others.partition_point(|meaning| meaning.field() < Some(field)));
        others.iter().take_while(|meaning| meaning.field().is_none()).chain(own).find(|meaning| test(meaning))
    }

    pub(super) fn owner(&self) -> Option<usize> {
        match self.claim {
            Claim::Taken(field, _) => Some(field),
            Claim::Free | Claim::Dropped => None,
        }
    }

    /// Whether the two could be values of one field.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.meanings().any(|mine| {
            let is_same_kind = |theirs: &Meaning| std::mem::discriminant(mine) == std::mem::discriminant(theirs);
            match *mine {
                Meaning::Choice { field, .. } | Meaning::Code { field, .. } => {
                    other.meaning_for(field, |theirs| is_same_kind(theirs) && theirs.field() == Some(field)).is_some()
                }
                _ => other.meanings().any(is_same_kind),
            }
        })
    }
}

/// The candidate that holds this token. They are in order and do not overlap.
pub(super) fn covering(candidates: &[Candidate], at: usize) -> Option<&Candidate> {
    let index = candidates.partition_point(|candidate| candidate.span.end <= at);
    candidates.get(index).filter(|candidate| candidate.span.start <= at)
}
