//! The words that may stand in for each other.

use crate::language::interface::WordSets;

pub(super) const WORD_SETS: WordSets = WordSets {
    digits: [
        &["zero", "oh"],
        &["one"],
        &["two"],
        &["three"],
        &["four"],
        &["five"],
        &["six"],
        &["seven"],
        &["eight"],
        &["nine"],
    ],
    kinds: &[
        "january february march april may june july august september october november december",
        "jan feb mar apr jun jul aug sep oct nov dec",
        "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
        "twenty thirty forty fifty sixty seventy eighty ninety",
    ],
};
