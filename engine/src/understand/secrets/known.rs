//! Finds the secrets that a conversation already holds, when they are said again.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};

use super::ascii_digits::AsciiDigits;
use super::pieces::{Piece, bytes_of};
use super::shapes::DigitShape;
use crate::understand::letters_and_digits;
use crate::value::Value;

/// A card's security code. Anything shorter is said by chance.
const SHORTEST: usize = 3;
/// A secret this long that turns up inside a longer number is no coincidence.
const SHORTEST_WITHIN: usize = 7;
const SHORTEST_UNGUESSABLE: usize = 12;

#[derive(Default)]
pub(crate) struct KnownSecrets {
    exact: SecretKeys,
    /// Of the secrets that the user did not give. To mask only the right one among many guesses would give it away.
    outlines: SecretKeys,
    /// Of the codes that the user gave in digits. Another as long may be a correction.
    lengths: BTreeSet<usize>,
}

#[derive(Default)]
struct SecretKeys(BTreeSet<String>);

impl KnownSecrets {
    /// Adds each sensitive part of `value`.
    pub(crate) fn add(&mut self, value: &Value, is_from_user: bool) {
        let code = value.revealed().as_text().filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        self.lengths.extend(code.filter(|_| is_from_user && value.is_hidden()).map(str::len));
        each_secret(value, false, &mut |key| {
            if is_from_user || key.len() >= SHORTEST_UNGUESSABLE {
                self.exact.0.insert(key);
            } else if key.contains(char::is_numeric) {
                self.outlines.0.insert(outline(&key));
            }
        });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.exact.0.is_empty() && self.outlines.0.is_empty()
    }

    /// Whether these are the letters and digits of a secret that the user gave.
    pub(super) fn holds(&self, key: &str) -> bool {
        self.exact.0.contains(key)
    }

    pub(super) fn repeats(&self, pieces: &[Piece]) -> impl Iterator<Item = Range<usize>> {
        let within = pieces.iter().filter(|piece| self.exact.is_within(piece)).map(|piece| piece.bytes.clone());
        self.exact.spelled_by(pieces, str::to_owned).chain(within)
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = DigitShape> {
        self.lengths.iter().map(|&length| DigitShape { lengths: length..=length, rules: Vec::new() })
    }

    pub(super) fn lookalikes(&self, pieces: &[Piece]) -> impl Iterator<Item = Range<usize>> {
        self.outlines.spelled_by(pieces, outline)
    }
}

fn each_secret(value: &Value, is_within_secret: bool, report: &mut impl FnMut(String)) {
    let is_secret = is_within_secret || value.is_hidden();
    match value.revealed() {
        Value::List(items) => items.iter().for_each(|item| each_secret(item, is_secret, report)),
        Value::Object(entries) => entries.values().for_each(|item| each_secret(item, is_secret, report)),
        plain @ (Value::Text(_) | Value::Number(_)) if is_secret && plain.is_small() => {
            // Replies are searched in the digits 0 to 9, whichever the secret was given in.
            let key = letters_and_digits(&plain.printed());
            let key = AsciiDigits::of(&key).map_or(key, |ascii| ascii.text);
            Some(key).filter(|key| key.len() >= SHORTEST).into_iter().for_each(report);
        }
        _ => {}
    }
}

/// Where its letters and its digits stand.
fn outline(key: &str) -> String {
    key.chars().map(|character| if character.is_numeric() { '9' } else { 'a' }).collect()
}

impl SecretKeys {
    /// Each row of pieces that spells a key, once they are put in `form`. A long key may have single words between its
    /// pieces, as "dot" and "at" are in an email address.
    fn spelled_by(&self, pieces: &[Piece], form: fn(&str) -> String) -> impl Iterator<Item = Range<usize>> {
        (0..pieces.len()).filter_map(move |start| {
            let (mut said, mut found, mut skipped) = (String::new(), None, None);
            for (last, piece) in pieces.iter().enumerate().skip(start) {
                let length = said.len();
                said += &form(&piece.key);
                if !self.begins_one(&said) {
                    if last == start || skipped == Some(last - 1) || piece.key.contains(char::is_numeric) {
                        break;
                    }
                    said.truncate(length);
                    skipped = Some(last);
                } else if self.0.contains(&said) && (skipped.is_none() || said.len() >= SHORTEST_UNGUESSABLE) {
                    found = pieces.get(start..=last).map(bytes_of);
                }
            }
            found
        })
    }

    fn begins_one(&self, start: &str) -> bool {
        self.0
            .range::<str, _>((Bound::Included(start), Bound::Unbounded))
            .next()
            .is_some_and(|key| key.starts_with(start))
    }

    /// Whether a key stands among the piece's other digits.
    fn is_within(&self, piece: &Piece) -> bool {
        let (digits, shortest) = (&piece.key, if piece.is_spoken { SHORTEST } else { SHORTEST_WITHIN });
        let holds_from = |start: usize| {
            let parts = (start + shortest..=digits.len()).map_while(|end| digits.get(start..end));
            parts.take_while(|part| self.begins_one(part)).any(|part| self.0.contains(part))
        };
        digits.starts_with(|first: char| first.is_ascii_digit()) && (0..digits.len()).any(holds_from)
    }
}
