//! The doubt that a word casts when no part of the reply accounts for it.

use crate::language::interface::{Doubt, Fit};

pub(crate) const UNKNOWN_WORD: Fit = Fit::Doubtful(Doubt::UnknownWord);

pub(crate) fn doubtful_if(is_in_doubt: bool) -> Fit {
    if is_in_doubt { UNKNOWN_WORD } else { Fit::Whole }
}
