//! The English of spelled codes, people's names and birth dates.

mod characters;
mod dates;
mod frame;
mod implied;
mod mends;
mod people;
mod sounds;

use super::names;
use crate::language::interface::*;

pub(super) struct EnglishFormats;

impl FormatWords for EnglishFormats {
    fn implied(&self, field: FieldWords, is_date: bool) -> Option<Implied> {
        implied::implied(&field, is_date)
    }

    fn statement(&self, reply: &Utterance) -> Statement {
        frame::statement(reply)
    }

    fn characters(&self, reply: &Utterance, span: Span, alphabet: Alphabet, field: &Traits) -> Vec<Step<char>> {
        characters::steps(reply, span, alphabet, field)
    }

    fn date_parts(&self, reply: &Utterance, span: Span) -> Vec<Step<DatePart>> {
        dates::steps(reply, span)
    }

    fn names(&self, reply: &Utterance, span: Span, field: &Traits) -> Vec<NameReading> {
        people::readings(reply, span, field)
    }

    fn mends(&self, reply: &Utterance, span: Span) -> Vec<Mend> {
        mends::mends(reply, span)
    }

    fn misheard_from(&self, heard: char) -> Vec<(char, Cost)> {
        sounds::misheard_from(heard)
    }

    fn sound(&self, word: &str) -> String {
        sounds::sound(word)
    }

    fn is_name_particle(&self, word: &str) -> bool {
        names::is_particle(word)
    }
}
