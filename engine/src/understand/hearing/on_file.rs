//! Checks a reply against the values on file.
//!
//! The record picks among the transcripts, but never among the readings of one: only what a transcript most plainly
//! says is compared. So a value that differs when it is heard right does not pass.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::listener::{FieldListener, rank_cost, with_earlier_half};
use super::{HeardSoFar, Hearing, Transcripts};
use crate::language::{Cost, SURE, only};
use crate::understand::field::{FieldType, Format, PreparedField, ValueKind};
use crate::understand::finding::{Caller, Finding};
use crate::understand::formats::{Guess, letters_and_digits};
use crate::value::{Value, composed};

/// A reading that takes more repair than this proves nothing of the caller.
const MOST_REPAIR: Cost = 30;

impl FieldListener<'_> {
    pub(crate) fn match_on_file(
        &self,
        heard: Transcripts,
        findings: &[Finding],
        on_file: &Value,
        so_far: &mut HeardSoFar,
    ) -> Hearing {
        let mut transcripts = self.guesses(heard, findings, so_far.earlier());
        // A code or a date that comes out the same twice running was heard right.
        let first = transcripts.first().and_then(|guesses| guesses.first());
        if !self.reader.is_name() && first.is_some_and(|it| it.cost <= SURE && it.parts == so_far.earlier().parts) {
            transcripts.truncate(1);
        }
        let plainest = transcripts.iter().enumerate().flat_map(|(rank, guesses)| self.plainest(guesses, rank));
        let valued =
            |guess: &Guess| Some((self.value(&with_earlier_half(&guess.parts, so_far.earlier()))?, guess.is_spelled));
        let said: Vec<(Value, bool)> = plainest.filter_map(valued).collect();
        let exact =
            said.iter().find_map(|(value, _)| entry_on_file(self.reader.field, value, on_file, self.reader.caller));
        let by_sound =
            || said.iter().filter(|(_, is_spelled)| !is_spelled).find_map(|(it, _)| self.sound_alike(it, on_file));
        if let Some(value) = exact.or_else(by_sound) {
            return Hearing::Value { value, is_doubtful: false };
        }
        let own = transcripts.first().map_or(&[][..], Vec::as_slice);
        let is_whole = self.plainest(own, 0).any(|guess| valued(guess).is_some());
        let half = (!is_whole).then(|| self.half(heard.text, own, so_far)).flatten();
        half.unwrap_or_else(|| {
            so_far.conclude(own.first().map(|guess| guess.parts.clone()), Vec::new());
            Hearing::Nothing
        })
    }

    fn plainest<'g>(&self, guesses: &'g [Guess], rank: usize) -> impl Iterator<Item = &'g Guess> {
        let least = guesses.iter().map(|guess| guess.cost).min().unwrap_or(0);
        let most_repair = match self.reader.field.format {
            // That the value is the one on file settles any doubt that the reader had.
            None => MOST_REPAIR,
            _ if !self.reader.is_spoken && !self.reader.is_name() => SURE,
            // A code's shape vouches for a repair, but almost any three numbers make a date.
            Some(Format::BirthDate) if rank > 0 => SURE,
            _ => MOST_REPAIR.saturating_sub(rank_cost(rank)),
        };
        guesses.iter().filter(move |guess| guess.cost <= (least + SURE).min(most_repair))
    }

    /// The one name on file that sounds the same as a spoken one.
    fn sound_alike(&self, said: &Value, on_file: &Value) -> Option<Value> {
        let said = said.as_text().filter(|_| self.reader.is_spoken && self.reader.is_name())?;
        let sounds_same =
            |entry: &&Value| entry.revealed().as_text().is_some_and(|it| self.reader.sounds_same(said, it));
        only(entries(on_file).iter().filter(sounds_same)).map(Value::fully_revealed)
    }
}

/// The entry on file that is this value. A phone number or a date may be on file in any form that the field reads.
pub(crate) fn entry_on_file(field: &PreparedField, value: &Value, on_file: &Value, caller: Caller) -> Option<Value> {
    let has_other_forms = matches!(field.kind, ValueKind::Phone | ValueKind::Day);
    let in_stored_form = |entry: &Value| field.check(entry.revealed(), caller).into_value().ok();
    let is_it = |entry: &&Value| {
        is_same(field, value.revealed(), entry.revealed())
            || has_other_forms && in_stored_form(entry).as_ref() == Some(value.revealed())
    };
    entries(on_file).iter().find(is_it).map(Value::fully_revealed)
}

/// Case, spaces and punctuation do not count, except in a password or an email address.
fn is_same(field: &PreparedField, said: &Value, entry: &Value) -> bool {
    match (said, entry) {
        (Value::Text(said), Value::Text(entry)) if field.spec.kind == FieldType::Password => {
            composed(said) == composed(entry)
        }
        (Value::Text(said), Value::Text(entry)) if field.kind == ValueKind::Email => {
            composed(said) == composed(entry).to_lowercase()
        }
        (Value::Text(said), Value::Text(entry)) => {
            // Recognisers and keyboards leave out accents, but one that is given must be right.
            let entry = if said.is_ascii() {
                entry.nfd().filter(|&it| !is_combining_mark(it)).collect()
            } else {
                entry.to_string()
            };
            let said = letters_and_digits(said);
            !said.is_empty() && said == letters_and_digits(&entry)
        }
        (Value::Text(said), Value::Number(_)) => **said == *entry.printed(),
        _ => !entry.is_null() && said.loosely_equals(entry),
    }
}

fn entries(on_file: &Value) -> &[Value] {
    on_file.revealed().as_list().unwrap_or(std::slice::from_ref(on_file))
}
