//! A reply as the pieces that a secret could be made of, however it is spaced or spoken.

use std::ops::Range;

use crate::language::{Spelled, TokenSpan, Utterance};
use crate::understand::letters_and_digits;

/// A word in lower case, a typed group of digits, or the digits of a row of number words.
pub(super) struct Piece {
    pub(super) bytes: Range<usize>,
    pub(super) key: String,
    pub(super) is_spoken: bool,
}

pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    /// Which pieces make up each string of digits.
    pub(super) numbers: Vec<Range<usize>>,
}

impl Pieces {
    pub(super) fn of(reply: &Utterance) -> Self {
        let mut pieces = Self { all: Vec::new(), numbers: Vec::new() };
        let mut at = 0;
        while at < reply.len() {
            let Some(end) = number_end(reply, at) else {
                if reply.is_word(at) {
                    pieces.add_word(reply, at);
                }
                at += 1;
                continue;
            };
            pieces.add_number(reply, at..end);
            at = end;
        }
        pieces
    }

    /// An apostrophe parts a word, so that a secret is found with an ending on it.
    fn add_word(&mut self, reply: &Utterance, at: usize) {
        let mut start = reply.bytes(at..at + 1).start;
        for (part, key) in reply.raw(at).split_inclusive(['\'', '’']).zip(reply.word(at).split('\'')) {
            let bytes = start..start + part.trim_end_matches(['\'', '’']).len();
            self.all.push(Piece { bytes, key: letters_and_digits(key), is_spoken: false });
            start += part.len();
        }
    }

    fn add_number(&mut self, reply: &Utterance, span: TokenSpan) {
        let (first, mut at) = (self.all.len(), span.start);
        while at < span.end {
            let is_spoken = reply.is_letters(at);
            let end = (at + 1..span.end).find(|&next| !is_spoken || !reply.is_word(next)).unwrap_or(span.end);
            let mut key = reply.language().spoken_digits(reply.slice(at..end));
            key.retain(|character| character.is_ascii_digit());
            if !key.is_empty() {
                self.all.push(Piece { bytes: reply.bytes(at..end), key, is_spoken });
            }
            at = end;
        }
        self.numbers.extend(Some(first..self.all.len()).filter(|number| !number.is_empty()));
    }

    pub(super) fn each_number(&self) -> impl Iterator<Item = &[Piece]> {
        self.numbers.iter().filter_map(|number| self.all.get(number.clone()))
    }
}

/// The end of the digits, typed or spoken, that start at `at`.
pub(super) fn number_end(reply: &Utterance, at: usize) -> Option<usize> {
    let said = reply.language().spellings(reply, at, Spelled::Phone).into_iter().map(|(span, _)| span.end);
    said.chain(reply.is_digits(at).then_some(at + 1)).max().filter(|&end| end > at)
}

pub(super) fn joined(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.key.as_str()).collect()
}

pub(super) fn bytes_of(pieces: &[Piece]) -> Range<usize> {
    pieces.first().zip(pieces.last()).map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
}
