//! Finds secrets in a reply that was not asked for them: card numbers, repeats, and what a sensitive field would take.

mod ascii_digits;
mod card;
mod dates;
mod known;
mod ordinary;
mod pieces;
mod shapes;

use std::collections::BTreeSet;
use std::ops::Range;

use ascii_digits::AsciiDigits;
pub(crate) use card::CARD_DIGITS;
pub use card::passes_luhn;
pub(crate) use known::KnownSecrets;
use ordinary::ordinary_values;
use pieces::{Pieces, bytes_of, joined};
pub(crate) use shapes::DigitShape;
use shapes::{FEWEST_DIGITS, SensitiveListener};

use super::{Caller, FieldSpec};
use crate::language::Utterance;

const MOST_NAMED_FIELDS: usize = 32;

/// Some words of a reply that hold a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SecretWords {
    /// Bytes of the reply.
    pub(crate) words: Range<usize>,
    pub(crate) clue: Clue,
    /// The letters and digits of the value that they give, where those are not their own: "19740309" for "9 March 1974".
    pub(crate) value_key: Option<String>,
}

impl SecretWords {
    /// The form that their value has too, once it is stored.
    pub(crate) fn key(&self, reply: &Utterance) -> String {
        let words = reply.text().get(self.words.clone()).unwrap_or_default();
        let own_key = || joined(&Pieces::of(&Utterance::in_language(words, reply.language())).all);
        self.value_key.clone().unwrap_or_else(own_key)
    }

    pub(crate) fn lies_within(&self, bytes: &Range<usize>) -> bool {
        bytes.start <= self.words.start && self.words.end <= bytes.end
    }
}

/// Why words are taken for a secret, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Clue {
    /// They could be a misheard card number or a date of birth in bare digits, and as well some other long number.
    Likeness,
    /// A sensitive field would accept them.
    Shape,
    /// The reply also names that field, or they are a date or a phone number as the field is.
    Named,
    /// They repeat a secret, come just after a secure entry broke off, or make a card number with words among it.
    Known,
    /// The reply names a sensitive field, and they fit its rule or repeat its value: "my PIN is 6142".
    Labelled,
    Card,
}

/// What the sensitive fields of a program would accept.
#[derive(Debug, Default)]
pub(crate) struct SecretFinder {
    listeners: Vec<SensitiveListener>,
    digits: Vec<DigitShape>,
}

impl SecretFinder {
    pub(crate) fn new(fields: impl IntoIterator<Item = FieldSpec>, mut digits: Vec<DigitShape>) -> Self {
        let mut seen = BTreeSet::new();
        digits.retain(|shape| seen.insert(format!("{shape:?}")));
        // Every reply is read once for each listener, so past the first few, fields that differ only in name share one.
        let is_new = |(index, field): &(usize, FieldSpec)| {
            let FieldSpec { kind, format, rule, pattern, .. } = field;
            seen.insert(format!("{kind:?} {format:?} {rule:?} {pattern:?}")) || *index < MOST_NAMED_FIELDS
        };
        Self {
            listeners: fields
                .into_iter()
                .enumerate()
                .filter(is_new)
                .map(|(_, it)| SensitiveListener::new(it))
                .collect(),
            digits,
        }
    }

    /// With `any_digits`, every number that is longer than a menu's key counts. The finds may overlap.
    pub(crate) fn find(
        &self,
        reply: &Utterance,
        known: &KnownSecrets,
        any_digits: bool,
        caller: Caller,
    ) -> Vec<SecretWords> {
        if let Some(ascii) = AsciiDigits::of(reply.text()) {
            let found = self.find(&Utterance::in_language(&ascii.text, reply.language()), known, any_digits, caller);
            return found.into_iter().map(|it| SecretWords { words: ascii.original(it.words), ..it }).collect();
        }
        let mut found = Vec::new();
        let mut add = |words, clue| found.push(SecretWords { words, clue, value_key: None });
        if any_digits || !known.is_empty() || !self.digits.is_empty() || card::has_room_for_card(reply) {
            let pieces = Pieces::of(reply);
            known.repeats(&pieces.all).for_each(|words| add(words, Clue::Known));
            known.lookalikes(&pieces.all).for_each(|words| add(words, Clue::Shape));
            self.digits.iter().for_each(|shape| shape.find(reply, &pieces, |words| add(words, Clue::Shape)));
            known.shapes().for_each(|shape| shape.find(reply, &pieces, |words| add(words, Clue::Shape)));
            card::find(reply, &pieces, &mut add);
            card::find_misheard(reply, &pieces, |words| add(words, Clue::Likeness));
            let long_numbers = pieces.each_number().filter(|it| any_digits && joined(it).len() >= FEWEST_DIGITS);
            long_numbers.for_each(|number| add(bytes_of(number), Clue::Known));
        }
        for listener in &self.listeners {
            listener.find(reply, caller, &mut add);
        }
        if !known.is_empty() {
            found.extend(self.listeners.iter().flat_map(|listener| listener.repeated_dates(reply, known, caller)));
        }
        if found.iter().any(|secret| secret.clue == Clue::Shape) {
            let ordinary = ordinary_values(reply);
            found.retain(|secret| secret.clue > Clue::Shape || !ordinary.iter().any(|value| secret.lies_within(value)));
        }
        found
    }
}

/// In order, with those that overlap made one.
pub(crate) fn merged(mut found: Vec<SecretWords>) -> Vec<SecretWords> {
    found.sort_by_key(|secret| secret.words.start);
    found.dedup_by(|next, last| {
        let overlaps = next.words.start < last.words.end;
        if overlaps {
            (last.words.end, last.clue) = (last.words.end.max(next.words.end), last.clue.max(next.clue));
            last.value_key = last.value_key.take().or(next.value_key.take());
        }
        overlaps
    });
    found
}
