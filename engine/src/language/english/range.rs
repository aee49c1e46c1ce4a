//! The words that make a value one end of a range.

use crate::language::shared::range::RangeWords;

#[rustfmt::skip]
const LOW: &[&str] = &[
    "at least", "over", "more than", "from", "above", "minimum of", "minimum", "after", "later than", "higher than",
    "greater than", "bigger than", "larger than", "dearer than", "expensive than", "beyond", "past", "exceeding", "exceed",
    "upwards of", "north of", "excess of", "starting at",
];
#[rustfmt::skip]
const HIGH: &[&str] = &[
    "at most", "under", "less than", "fewer than", "up to", "below", "maximum of", "maximum", "max", "before", "until",
    "earlier than", "lower than", "smaller than", "cheaper than", "within",
];

pub(super) const WORDS: RangeWords = RangeWords {
    low: LOW,
    high: HIGH,
    low_after: &["or more", "and up", "or later", "at least", "minimum"],
    high_after: &[
        "or less",
        "or fewer",
        "or earlier",
        "at most",
        "at the most",
        "and no more",
        "at the very most",
        "maximum",
        "max",
        "tops",
    ],
    nothing: &["no", "nothing", "none", "nowhere"],
};
