//! The English of spelled codes, people's names and birth dates.

mod characters;
mod dates;
mod frame;
mod implied;
mod mends;
mod people;
mod sounds;

use crate::language::shared::formats::Formats;

pub(super) static WORDS: Formats = Formats {
    characters: &characters::WORDS,
    dates: &dates::WORDS,
    people: &people::WORDS,
    mends: &mends::WORDS,
    implied: implied::implied,
    sound: sounds::sound,
    close: sounds::CLOSE,
    loose: sounds::LOOSE,
};
