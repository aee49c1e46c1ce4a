//! Unicode can write `ü` as one character or as two. Texts are compared in the first form, and kept as they came.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The text in Normalization Form C.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

pub(super) fn decomposed(text: &str) -> String {
    text.nfd().collect()
}
