//! Values whose form says what they are, so that their digits are no PIN or account number, however many they are.

use std::ops::Range;

use crate::language::{Candidate, Meaning, Spelled, Utterance, Wanted, back};

/// The bytes of each sum of money, measure, date, time and phone number.
pub(super) fn ordinary_values(reply: &Utterance) -> Vec<Range<usize>> {
    let quantities = reply.language().quantities(reply, Wanted { measures: true, ..Wanted::default() });
    let marked = quantities.into_iter().filter(|quantity| is_marked(reply, quantity)).map(|quantity| quantity.span);
    let phone_starts = reply.all().filter(|&at| reply.is(at, "+") || has_area_code(reply, at));
    let phones = phone_starts.flat_map(|at| reply.language().spellings(reply, at, Spelled::Phone));
    marked.chain(phones.map(|(span, _)| span)).map(|span| reply.bytes(span)).collect()
}

fn is_marked(reply: &Utterance, quantity: &Candidate) -> bool {
    let mut tokens = quantity.span.clone();
    match quantity.meaning {
        Meaning::Amount(amount, _) => {
            let has_cents = tokens.len() > 2
                && reply.digits(back(tokens.end, 1), 2..=2).is_some()
                && [".", ","].iter().any(|point| reply.joins_digits(back(tokens.end, 2), point));
            amount.is_money || amount.unit.is_some() || has_cents
        }
        // 20-06-26 may as well be a sort code.
        Meaning::Day(_) => {
            tokens.len() > 1 && tokens.any(|at| reply.is_letters(at) || reply.digits(at, 4..=4).is_some())
        }
        Meaning::Time { is_bare, .. } => !is_bare,
        Meaning::Stamp(..) => true,
        _ => false,
    }
}

/// As in "(202) 555 0143".
fn has_area_code(reply: &Utterance, at: usize) -> bool {
    reply.is(at, "(") && reply.digits(at + 1, 2..=3).is_some() && reply.is(at + 2, ")") && reply.is_digits(at + 3)
}
