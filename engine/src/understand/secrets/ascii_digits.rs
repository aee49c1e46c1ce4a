//! Digits of other scripts, and the wide ones that an East Asian keyboard types, as the digits 0 to 9.

use std::ops::Range;

pub(super) struct AsciiDigits {
    pub(super) text: String,
    /// For each byte of `text`, and for its end, the place in the original.
    places: Vec<usize>,
}

impl AsciiDigits {
    /// None if `original` has no digit to change.
    pub(super) fn of(original: &str) -> Option<Self> {
        original.chars().find_map(ascii_digit)?;
        let (mut text, mut places) = (String::new(), Vec::new());
        for (at, character) in original.char_indices() {
            text.push(ascii_digit(character).unwrap_or(character));
            places.resize(text.len(), at);
        }
        places.push(original.len());
        Some(Self { text, places })
    }

    pub(super) fn original(&self, bytes: Range<usize>) -> Range<usize> {
        self.places.get(bytes.start).zip(self.places.get(bytes.end)).map_or(0..0, |(&start, &end)| start..end)
    }
}

/// Unicode keeps each script's ten digits together and in order, so a digit's value is its place in the row.
fn ascii_digit(character: char) -> Option<char> {
    if character.is_ascii() || !character.is_numeric() {
        return None;
    }
    let before = ('\0'..character).rev().take_while(|other| other.is_numeric()).count();
    let is_in_full_row = (character..=char::MAX).take(10 - before % 10).all(char::is_numeric);
    char::from_digit((before % 10) as u32, 10).filter(|_| is_in_full_row)
}
