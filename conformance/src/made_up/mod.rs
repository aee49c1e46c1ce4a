//! Made-up digits and texts, which a seed repeats. Samples are built of them, and so are stand-ins for secrets.

mod dice;
mod regex_text;
mod secure;

use chrono::NaiveDate;
use gatherflow_engine::inspect::Locale;

pub(crate) use dice::Dice;
pub(crate) use regex_text::text_from;
pub(crate) use secure::{invalid_secure, valid_secure, with_check_digit};

/// How many guesses are tried before a field is taken to have no more values.
pub(crate) const MOST_GUESSES: u64 = 64;

pub(crate) fn today(locale: &Locale) -> Option<NaiveDate> {
    locale.now.to_string().get(.."YYYY-MM-DD".len())?.parse().ok()
}
