//! Tells a payment card's number from other numbers.

use std::ops::RangeInclusive;

use super::pieces::{Piece, joined};
use crate::language::Utterance;

pub(crate) const CARD_DIGITS: RangeInclusive<usize> = 13..=19;
/// Among other digits only these lengths count, or one long number in two would hold a card's by chance.
const USUAL_LENGTHS: [usize; 2] = [15, 16];
const SHORTEST_GROUP: usize = 4;

/// Whether the last digit is the check digit of a card number.
pub fn passes_luhn(digits: &str) -> bool {
    let from_right = digits.chars().rev().filter_map(|digit| digit.to_digit(10));
    let weighted = from_right.zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.fold(0, |sum, product| (sum + product / 10 + product % 10) % 10) == 0
}

fn is_card(digits: &str) -> bool {
    let has_issuer = matches!(digits.as_bytes(), [b'2'..=b'6', ..] | [b'8', b'1' | b'2', ..]);
    CARD_DIGITS.contains(&digits.len()) && has_issuer && passes_luhn(digits)
}

/// A quick test that nearly every reply fails. A number word is at most a few digits, as "twenty" is.
pub(super) fn has_room_for_card(reply: &Utterance) -> bool {
    let digits =
        |at| if reply.is_digits(at) { reply.word(at).len() } else { 3 * usize::from(reply.class(at).is_number()) };
    reply.all().map(digits).sum::<usize>() >= *CARD_DIGITS.start()
}

/// Whether a string of digits is a card's number, or has one beside an expiry date or a code.
pub(super) fn holds_card(number: &[Piece]) -> bool {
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
    is_card(&digits) || starts.iter().any(|&start| USUAL_LENGTHS.iter().any(|length| is_card_at(start, start + length)))
}
