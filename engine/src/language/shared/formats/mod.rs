//! Spelled codes, people's names and birth dates.

pub(crate) mod characters;
mod dates;
mod frame;
mod mends;
pub(crate) mod people;

use characters::CharacterWords;
pub(crate) use dates::DateWords;
pub(crate) use frame::FrameWords;
pub(crate) use mends::MendWords;
use people::PersonWords;

use super::Words;
use crate::language::interface::*;

pub(crate) struct Formats {
    pub(crate) characters: &'static CharacterWords,
    pub(crate) dates: &'static DateWords,
    pub(crate) people: &'static PersonWords,
    pub(crate) mends: &'static MendWords,
    pub(crate) implied: fn(&FieldWords, bool) -> Option<Implied>,
    pub(crate) sound: fn(&str) -> String,
    /// Groups of characters whose names differ in one sound that a phone line carries badly.
    pub(crate) close: Words,
    /// Groups of characters whose names rhyme.
    pub(crate) loose: Words,
}

impl FormatWords for Formats {
    fn implied(&self, field: FieldWords, is_date: bool) -> Option<Implied> {
        (self.implied)(&field, is_date)
    }

    fn statement(&self, reply: &Utterance) -> Statement {
        self.characters.frame.statement(reply)
    }

    fn characters(
        &self,
        reply: &Utterance,
        span: TokenSpan,
        alphabet: Alphabet,
        field: &Traits,
    ) -> Vec<SymbolStep<char>> {
        characters::steps(self.characters, reply, span, alphabet, field)
    }

    fn date_parts(&self, reply: &Utterance, span: TokenSpan) -> Vec<SymbolStep<DatePart>> {
        self.dates.steps(reply, span)
    }

    fn names(&self, reply: &Utterance, span: TokenSpan, field: &Traits) -> Vec<NameReading> {
        self.people.readings(reply, span, field)
    }

    fn mends(&self, reply: &Utterance, span: TokenSpan) -> Vec<Mend> {
        self.mends.mends(reply, span)
    }

    fn misheard_from(&self, heard: char) -> Vec<(char, Cost)> {
        let mut meant: Vec<(char, Cost)> = Vec::new();
        for (groups, cost) in [(self.close, 22), (self.loose, 30)] {
            for other in groups.iter().filter(|group| group.contains(heard)).flat_map(|group| group.chars()) {
                if other != heard && meant.iter().all(|&(listed, _)| listed != other) {
                    meant.push((other, cost));
                }
            }
        }
        meant
    }

    fn sound(&self, word: &str) -> String {
        (self.sound)(word)
    }

    fn is_name_particle(&self, word: &str) -> bool {
        (self.people.is_particle)(word)
    }
}
