//! The words with which a user picks from a list that was offered, or asks for what it does not hold.

use super::Position;

#[derive(Clone, Copy)]
pub(crate) enum ChoiceWord {
    Rank(Rank),
    /// "Morning": from the first hour until the second.
    PartOfDay(u32, u32),
    /// "Anything later?"
    Request(Beyond),
    /// "After" and "before". With no day or time behind it, it is a request.
    Bound(Beyond),
    /// "All of them", or with a count, "both".
    Every(Option<usize>),
    /// "None of them".
    Nothing,
    /// "Either", "whichever".
    Whichever,
    /// It stands between two items of a list.
    And,
    /// It stands between two parts of one choice: "Tuesday at three". So does the pronoun of "the Tuesday one".
    Joiner,
    /// It asks or hesitates, so an item beside it may not be wanted yet: "is there anything on Friday?"
    Enquiry,
    /// It changes nothing about what is picked.
    Harmless,
}

#[derive(Clone, Copy)]
pub(crate) enum Rank {
    Place(Position),
    Middle,
    NextToLast,
    /// "The first two", "the last three".
    Several {
        count: usize,
        are_last: bool,
    },
    /// First or last in time. `of_two`: "the later one", which presumes that there are two.
    InTime {
        is_latest: bool,
        of_two: bool,
    },
}

/// What is wanted in place of the choices on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Later,
    Earlier,
    Other,
}

impl Beyond {
    pub(crate) const ALL: [Self; 3] = [Self::Later, Self::Earlier, Self::Other];

    /// As a flow writes it, and as it is stored.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Later => "later",
            Self::Earlier => "earlier",
            Self::Other => "other",
        }
    }
}
