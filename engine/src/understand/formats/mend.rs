//! Changes one part of a value as the caller asks.

use super::guess::{Guess, Missing, letters_and_digits};
use super::reader::FormatReader;
use super::{birth_date, person_name};
use crate::language::{Alphabet, CharacterKind, Mend, NameHalf, NamePart, RepairPlace, SURE, TokenSpan, Utterance};

/// The value with each change that the words may ask for, likeliest first. The caller checks that it is still valid.
pub(super) fn mended(reader: &FormatReader, value: &str, reply: &Utterance, span: TokenSpan) -> Vec<String> {
    let mender = Mender { reader, reply, value };
    let apply = |mend: Mend| match mend {
        _ if reader.is_date() => mender.date(&mend),
        _ if reader.is_name() => mender.name(&mend).or_else(|| mender.characters(&mend, Alphabet::Name)),
        _ => mender.characters(&mend, Alphabet::LettersAndDigits),
    };
    reader.words().mends(reply, span).into_iter().filter_map(apply).filter(|mended| mended != value).collect()
}

struct Mender<'a> {
    reader: &'a FormatReader<'a>,
    reply: &'a Utterance<'a>,
    value: &'a str,
}

impl Mender<'_> {
    /// The year, the month or the day, or two of them.
    fn date(&self, mend: &Mend) -> Option<String> {
        let (date, time) = self.value.split_at_checked("2026-03-11".len())?;
        let parts: Vec<String> = date.split('-').map(str::to_owned).collect();
        let read = |span: &TokenSpan| {
            let read = |missing| birth_date::guesses(self.reader, self.reply, span.clone(), missing);
            let mut guesses = [read(None), read(Some(Missing::Year))].concat();
            guesses.retain(|guess| guess.cost <= SURE);
            guesses
        };
        let said = |guess: &Guess| guess.parts.iter().map(|part| !part.is_empty()).collect::<Vec<_>>();
        let new = match mend {
            Mend::Replace { old, new } => {
                let is_ours = |old: &Guess| old.parts.iter().zip(&parts).all(|(a, b)| a.is_empty() || a == b);
                let old = read(old).into_iter().find(is_ours)?;
                read(new).into_iter().find(|new| said(new) == said(&old))?
            }
            // A bare number is a day if it can be. A whole date is a new answer.
            Mend::Part(span) => Some(read(span))
                .filter(|guesses| guesses.iter().all(|guess| !guess.is_whole() || guess.parts == parts))?
                .into_iter()
                .min_by_key(|guess| (guess.cost, said(guess).iter().filter(|said| **said).count(), said(guess)))?,
            _ => return None,
        };
        let merged = new.parts.iter().zip(&parts).map(|(new, old)| if new.is_empty() { old } else { new }.as_str());
        Some(merged.collect::<Vec<_>>().join("-") + time)
    }

    /// A word of a name, or how one is spelled.
    fn name(&self, mend: &Mend) -> Option<String> {
        let mut words: Vec<String> = self.value.split(' ').map(str::to_owned).collect();
        let (at, word) = match mend {
            Mend::Repeat { letter, times } => self.each_word(&words, |word| with_run(word, *letter, *times))?,
            Mend::With(span) => {
                let letters = self.read(span, Alphabet::Name).filter(|letters| letters.len() <= 2)?.to_lowercase();
                let appended = |word: &str| (!word.ends_with(&letters)).then(|| format!("{word}{letters}"));
                self.each_word(&words, |word| self.same_sound(word, Vec::from_iter(appended(word))))
                    .or_else(|| self.each_word(&words, |word| self.same_sound(word, with_letters(word, &letters))))?
            }
            Mend::Without(letter) => {
                let edits = |word: &str| without_letter(word, letter.to_ascii_lowercase());
                self.each_word(&words, |word| self.same_sound(word, edits(word)))
                    .or_else(|| self.each_word(&words, |word| edits(word).into_iter().next()))?
            }
            Mend::Replace { old, new } => {
                let old = letters_and_digits(self.reply.slice(old.clone()));
                (words.iter().position(|word| letters_and_digits(word) == old)?, self.one_word(new)?.0)
            }
            Mend::Part(span) if words.len() > 1 => match self.one_word(span)? {
                (word, Some(NameHalf::First)) => (0, word),
                (word, Some(NameHalf::Last)) => (words.len() - 1, word),
                (_, None) => return None,
            },
            _ => return None,
        };
        *words.get_mut(at)? = word;
        Some(person_name::cased(self.reader.words(), &words, false))
    }

    /// The first word that `change` applies to, and what it becomes. If the reply says one of them, only that is tried.
    fn each_word(&self, words: &[String], change: impl Fn(&str) -> Option<String>) -> Option<(usize, String)> {
        let is_said = |word: &str| self.reply.words(self.reply.all()).any(|said| self.reader.sounds_same(said, word));
        let is_any_said = words.iter().any(|word| is_said(word));
        let mut meant = words.iter().enumerate().filter(|(_, word)| !is_any_said || is_said(word));
        meant.find_map(|(at, word)| Some((at, change(&word.to_lowercase())?)))
    }

    fn one_word(&self, span: &TokenSpan) -> Option<(String, Option<NameHalf>)> {
        let name = self.reader.words().names(self.reply, span.clone(), &self.reader.field.traits).into_iter().next()?;
        match name.parts.as_slice() {
            [NamePart::Said(word)] => Some((word.clone(), name.half)),
            [.., NamePart::Spelled { tokens, .. }] if name.parts.len() <= 2 => {
                Some((self.read(tokens, Alphabet::Name)?, name.half))
            }
            _ => None,
        }
    }

    /// "With a C" says how a name is spelled, so it changes the spelling and not the sound.
    fn same_sound(&self, word: &str, spellings: Vec<String>) -> Option<String> {
        let sound = self.reader.words().sound(word);
        spellings.into_iter().find(|spelling| self.reader.words().sound(spelling) == sound)
    }

    /// Some characters of a code, a number, an address or a name.
    fn characters(&self, mend: &Mend, alphabet: Alphabet) -> Option<String> {
        // "The last letter" of an email address is that of the name in it.
        let (text, domain) = self.value.split_at_checked(self.value.find('@').unwrap_or(self.value.len()))?;
        let mut characters: Vec<char> = text.chars().collect();
        let places = |among: Option<CharacterKind>| -> Vec<usize> {
            let is_counted = |character: char| match among {
                Some(CharacterKind::Letter) => character.is_alphabetic(),
                Some(CharacterKind::Digit) => character.is_ascii_digit(),
                None => character.is_alphanumeric(),
            };
            text.chars().enumerate().filter(|&(_, character)| is_counted(character)).map(|(at, _)| at).collect()
        };
        let (places, new) = match mend {
            Mend::At { place, among, new } => {
                let alphabet = match among {
                    Some(CharacterKind::Letter) => Alphabet::Name,
                    Some(CharacterKind::Digit) => Alphabet::Digits,
                    None => alphabet,
                };
                let (places, new) = (places(*among), self.read(new, alphabet)?);
                let start = match place {
                    RepairPlace::FromStart(start) => *start,
                    RepairPlace::End => places.len().checked_sub(new.chars().count())?,
                };
                (places.get(start..start + new.chars().count())?.to_vec(), new)
            }
            Mend::Replace { old, new } => {
                let (places, old) = (places(None), self.read(old, alphabet)?);
                let spells_old = |run: &&[usize]| {
                    run.iter().filter_map(|&at| characters.get(at)).map(char::to_ascii_uppercase).eq(old.chars())
                };
                (places.windows(old.chars().count()).rfind(spells_old)?.to_vec(), self.read(new, alphabet)?)
            }
            Mend::Repeat { letter, times } if !domain.is_empty() => {
                return Some(with_run(text, *letter, *times)? + domain);
            }
            Mend::Part(span) => {
                let has_letters = text.contains(char::is_alphabetic);
                let new = self.read(span, if has_letters { alphabet } else { Alphabet::Digits });
                let half = new.as_deref().filter(|_| has_letters && alphabet != Alphabet::Name);
                if let Some(mended) = half.and_then(|half| with_second_half(self.value, half)) {
                    return Some(mended);
                }
                like_end(&characters, &places(None), new.filter(|_| alphabet != Alphabet::Name)?, has_letters)?
            }
            _ => return None,
        };
        let new = if text.contains(char::is_lowercase) { new.to_lowercase() } else { new };
        if places.len() == new.chars().count() {
            for (&at, new) in places.iter().zip(new.chars()) {
                let old = characters.get_mut(at)?;
                *old = if old.is_uppercase() { new.to_ascii_uppercase() } else { new };
            }
        } else {
            characters.splice(*places.first()?..=*places.last()?, new.chars());
        }
        Some(characters.into_iter().chain(domain.chars()).collect())
    }

    fn read(&self, span: &TokenSpan, alphabet: Alphabet) -> Option<String> {
        self.reader.likeliest_characters(self.reply, span.clone(), alphabet).map(|(text, _)| text.replace(',', ""))
    }
}

/// The code with these characters as its second half, if they have the same letters and digits in the same places.
fn with_second_half(code: &str, new: &str) -> Option<String> {
    let (first, second) = code.split_once(' ')?;
    let shape = |half: &str| half.chars().map(|character| character.is_ascii_digit()).collect::<Vec<_>>();
    (shape(second) == shape(new) && shape(first) != shape(new)).then(|| format!("{first} {new}"))
}

/// A few characters on their own stand for the end that they are much like: "0188, sorry, 0189".
fn like_end(characters: &[char], places: &[usize], new: String, may_be_start: bool) -> Option<(Vec<usize>, String)> {
    let kept = places.len().checked_sub(new.len()).filter(|&kept| kept > 1 && new.len() > 1)?;
    let is_like = |end: &&[usize]| {
        let same = end.iter().zip(new.chars()).filter(|&(&at, new)| characters.get(at) == Some(&new));
        same.count() * 2 >= new.len()
    };
    let start = places.get(..new.len()).filter(|_| may_be_start);
    let end = places.get(kept..).into_iter().chain(start).find(is_like)?.to_vec();
    Some((end, new))
}

/// The word with its first run of this letter that has another length, past its first letter, made `times` long.
fn with_run(word: &str, letter: char, times: usize) -> Option<String> {
    let letters: Vec<char> = word.chars().collect();
    let mut runs: Vec<Vec<char>> = letters.chunk_by(|a, b| a == b).map(<[char]>::to_vec).collect();
    let first = usize::from(runs.iter().skip(1).any(|run| run.contains(&letter)) || times > 1);
    runs.iter_mut().skip(first).find(|run| run.contains(&letter) && run.len() != times)?.resize(times, letter);
    Some(runs.concat().into_iter().collect())
}

/// Each way to put these letters in a word: in place of one or two others, or else between them.
fn with_letters(word: &str, letters: &str) -> Vec<String> {
    let cuts: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    let replaced = [1, 2].into_iter().flat_map(|width| cuts.iter().zip(cuts.iter().skip(width)));
    let inserted = cuts.iter().rev().zip(cuts.iter().rev());
    let edit = |(&start, &end): (&usize, &usize)| Some(format!("{}{letters}{}", word.get(..start)?, word.get(end..)?));
    let adds_them = |edited: &String| edited.matches(letters).count() > word.matches(letters).count();
    let doubles_them = |edited: &String| edited.contains(&letters.repeat(2));
    replaced.chain(inserted).filter_map(edit).filter(|edited| adds_them(edited) && !doubles_them(edited)).collect()
}

/// Each way to take this letter out of a word, from the end.
fn without_letter(word: &str, letter: char) -> Vec<String> {
    let without = |(at, found): (usize, &str)| Some(format!("{}{}", word.get(..at)?, word.get(at + found.len()..)?));
    word.rmatch_indices(letter).filter_map(without).collect()
}
