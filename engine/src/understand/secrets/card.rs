//! Tells a payment card's number from other numbers.

use std::cell::LazyCell;
use std::ops::{Range, RangeInclusive};

use super::Clue;
use super::ordinary::ordinary_values;
use super::pieces::{Piece, Pieces, bytes_of, joined};
use crate::language::{Utterance, WordKind, back};

pub(crate) const CARD_DIGITS: RangeInclusive<usize> = 13..=19;
const SHORTEST_GROUP: usize = 4;
/// No phone number has more digits.
const LONGEST_PHONE: usize = 15;
/// The words that may stand between two groups of a card's digits, or before its security code.
const LONGEST_GAP: usize = 3;
/// "Won" and "ate" may be digits that a recogniser wrote as words.
const LONGEST_SOUND_ALIKE: usize = 3;
/// Cards with fewer digits are rare, and a phone number beside a time is not.
const SHORTEST_MISHEARD: usize = 15;
/// Numbers with words between more often than this are a list.
const MOST_PARTS: usize = 3;
/// Of a security code, or of an expiry date.
const DETAIL_DIGITS: RangeInclusive<usize> = 3..=4;

/// Whether the last digit is the check digit of a card number.
pub fn passes_luhn(digits: &str) -> bool {
    let from_right = digits.chars().rev().filter_map(|digit| digit.to_digit(10));
    let weighted = from_right.zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.fold(0, |sum, product| (sum + product / 10 + product % 10) % 10) == 0
}

/// The lengths that the issuer of a number which begins so most often gives. Empty if there is no such issuer.
fn usual_lengths(digits: &str) -> &'static [usize] {
    match digits.as_bytes() {
        [b'3', b'4' | b'7', ..] => &[15],
        [b'3', b'0' | b'6' | b'8' | b'9', ..] => &[14, 16],
        [b'6', ..] => &[16, 19],
        [b'2', b'2'..=b'7', ..] | [b'3'..=b'5', ..] | [b'8', b'1' | b'2', ..] => &[16],
        _ => &[],
    }
}

fn is_card(digits: &str) -> bool {
    CARD_DIGITS.contains(&digits.len()) && !usual_lengths(digits).is_empty() && passes_luhn(digits)
}

/// A quick test that nearly every reply fails. A number word is at most a few digits, as "twenty" is.
pub(super) fn has_room_for_card(reply: &Utterance) -> bool {
    let digits =
        |at| if reply.is_digits(at) { reply.word(at).len() } else { 3 * usize::from(reply.class(at).is_number()) };
    reply.all().map(digits).sum::<usize>() >= *CARD_DIGITS.start()
}

/// Reports each card number, and the short numbers that follow one as its expiry date and security code do.
pub(super) fn find(reply: &Utterance, pieces: &Pieces, mut report: impl FnMut(Range<usize>, Clue)) {
    let numbers: Vec<_> = pieces.each_number().collect();
    let are_close = |a: &&[Piece], b: &&[Piece]| {
        reply.words(reply.span_of(bytes_of(a).end..bytes_of(b).start)).count() <= LONGEST_GAP
    };
    for row in numbers.chunk_by(are_close) {
        let mut follows_card = false;
        for (at, number) in row.iter().enumerate() {
            let (words, length) = (bytes_of(number), joined(number).len());
            let has_plus = reply.text().get(..words.start).is_some_and(|before| before.ends_with('+'));
            if !(has_plus && length <= LONGEST_PHONE) && holds_card(number) {
                follows_card = true;
                report(words, Clue::Card);
            } else if let Some(end) = row.get(at..).and_then(end_of_scattered_card) {
                follows_card = true;
                // Four amounts in a row can be one by chance, so this is hidden and never struck out.
                report(words.start..end, Clue::Known);
            } else if follows_card && DETAIL_DIGITS.contains(&length) {
                report(words, Clue::Shape);
            }
        }
    }
}

/// Reports what would be a card number if one digit had been misheard, lost or added.
pub(super) fn find_misheard(reply: &Utterance, pieces: &Pieces, mut report: impl FnMut(Range<usize>)) {
    let ordinary = LazyCell::new(|| ordinary_values(reply));
    let is_content = |word: &str| reply.language().word_kind(word) == WordKind::Content;
    let are_close = |a: &&[Piece], b: &&[Piece]| {
        let gap = reply.span_of(bytes_of(a).end..bytes_of(b).start);
        gap.len() <= LONGEST_GAP && reply.words(gap).all(|word| word.len() <= LONGEST_SOUND_ALIKE || !is_content(word))
    };
    let numbers: Vec<_> = pieces.each_number().collect();
    let starts = numbers.chunk_by(are_close).flat_map(|row| (0..row.len()).filter_map(|first| row.get(first..)));
    for words in starts.filter_map(nearly_a_card) {
        let first = reply.span_of(words.clone()).start;
        let mut before = reply.words(first.saturating_sub(LONGEST_GAP + 1)..first);
        // An IBAN begins as "DE89 3704" does.
        let is_other = before.any(|word| reply.language().names_other_number(word))
            || (reply.is_glued(first) && reply.is_letters(back(first, 1)))
            || reply.is_digits(back(first, 1))
            || ordinary.iter().any(|value| value.contains(&words.start));
        if !is_other {
            report(words);
        }
    }
}

/// The bytes of the first of these numbers, if they begin as a card's does and are about as long.
fn nearly_a_card(numbers: &[&[Piece]]) -> Option<Range<usize>> {
    // Phone numbers begin with a group of three, and no card's does.
    let first = numbers.first()?.first().filter(|piece| piece.is_spoken || piece.key.len() != 3)?;
    let (start, mut digits) = (first.bytes.start, String::new());
    for (index, number) in numbers.iter().take(MOST_PARTS).enumerate() {
        for (at, piece) in number.iter().take(*CARD_DIGITS.end()).enumerate() {
            digits += &piece.key;
            // An unbroken card number may run on into its expiry date.
            let may_end = index == 0 || at + 1 == number.len();
            let is_near = |&usual: &usize| usual >= SHORTEST_MISHEARD && usual.abs_diff(digits.len()) <= 1;
            if may_end && usual_lengths(&digits).iter().any(is_near) {
                return Some(start..bytes_of(number).end);
            }
        }
    }
    None
}

/// Where the card number ends that the first of these numbers make together, as in "5500 0000, um, then 0000 0004".
fn end_of_scattered_card(numbers: &[&[Piece]]) -> Option<usize> {
    let is_group = |piece: &&Piece| piece.is_spoken || piece.key.len() >= SHORTEST_GROUP;
    let mut digits = String::new();
    for piece in numbers.iter().copied().flatten().take(*CARD_DIGITS.end()).take_while(is_group) {
        digits += &piece.key;
        if usual_lengths(&digits).contains(&digits.len()) && passes_luhn(&digits) {
            return Some(piece.bytes.end);
        }
    }
    None
}

/// Whether a string of digits is a card's number, or has one beside an expiry date or a code.
fn holds_card(number: &[Piece]) -> bool {
    let digits = joined(number);
    let (mut starts, mut ends, mut at) = (Vec::new(), Vec::new(), 0);
    for piece in number {
        if at == 0 || piece.key.len() >= SHORTEST_GROUP {
            starts.push(at);
        }
        // Spoken digits show no groups, and keys that run on past the longest card have none.
        let is_unbroken = piece.is_spoken || piece.key.len() > *CARD_DIGITS.end();
        ends.extend((at + 1..at + piece.key.len()).filter(|_| is_unbroken));
        at += piece.key.len();
        ends.push(at);
    }
    let is_card_at =
        |start: usize, end| ends.binary_search(&end).is_ok() && digits.get(start..end).is_some_and(is_card);
    // Among other digits only the usual lengths count, or one long number in two would hold a card's by chance.
    let begins_card = |&start: &usize| {
        usual_lengths(digits.get(start..).unwrap_or_default()).iter().any(|length| is_card_at(start, start + length))
    };
    is_card(&digits) || starts.iter().any(begins_card)
}
