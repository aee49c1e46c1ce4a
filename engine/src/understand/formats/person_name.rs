//! People's names: said, spelled, or said and then spelled, whole or a half at a time.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::guess::{Earlier, Guess, Missing, letters_and_digits};
use super::reader::FormatReader;
use super::search;
use crate::language::{Alphabet, Cost, FormatWords, NameHalf, NamePart, NameReading, TokenSpan, Utterance};

/// How many readings of a spelled name are kept.
const SPELLINGS: usize = 3;
/// It is not plain which words the letters spell, or which half of the name the words are.
const UNPLACED: Cost = 10;
/// Letters are taken to spell a word that is at least this much like them.
const LIKE: f64 = 0.5;

/// With `needs_full_name` the parts of each guess are a first name and the rest; otherwise there is one part.
pub(super) fn guesses(reader: &FormatReader, reply: &Utterance, span: TokenSpan, earlier: Earlier) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for reading in reader.words().names(reply, span, &reader.field.traits) {
        let is_spelled = reading.parts.iter().any(|part| matches!(part, NamePart::Spelled { .. }));
        let spellings = if reading.parts.len() == 1 && is_spelled { SPELLINGS } else { 1 };
        for (words, cost) in (0..spellings).filter_map(|nth| words_of(reader, reply, &reading, nth)) {
            let halves = match reader.field.spec.needs_full_name {
                true => halves(reader.words(), &words, reading.half, earlier, is_spelled),
                false => vec![(vec![cased(reader.words(), &words, false)], 0)],
            };
            let guess = |(parts, extra)| Guess { parts, cost: reading.cost + cost + extra, is_spelled };
            guesses.extend(halves.into_iter().map(guess));
        }
    }
    guesses
}

pub(super) fn missing(parts: &[String]) -> Option<Missing> {
    let [first, last] = parts else { return None };
    match (first.is_empty(), last.is_empty()) {
        (true, false) => Some(Missing::FirstName),
        (false, true) => Some(Missing::Surname),
        _ => None,
    }
}

/// A surname is seldom one letter, or the first name again.
pub(super) fn unlikeliness(parts: &[String]) -> Cost {
    let [first, last] = parts else { return 0 };
    let is_letter = last.rsplit(' ').next().is_some_and(|word| word.chars().count() == 1);
    if first == last || is_letter { 3 * UNPLACED } else { 0 }
}

/// The words of the name, with spelled letters in place of the words that they spell.
fn words_of(reader: &FormatReader, reply: &Utterance, name: &NameReading, nth: usize) -> Option<(Vec<String>, Cost)> {
    let (mut words, mut cost) = (Vec::new(), 0);
    for part in &name.parts {
        match part {
            NamePart::Said(word) => words.push(word.clone()),
            NamePart::Spelled { tokens, restates } => {
                let steps = reader.characters(reply, tokens.clone(), Alphabet::Name);
                let path = search::paths(&steps, tokens.clone()).into_iter().nth(nth)?;
                let letters = path.text();
                // One pause among many letters parts two names. More are a recogniser's commas.
                let is_parted =
                    letters.matches(',').count() == 1 && (reader.field.spec.needs_full_name || words.len() > 1);
                let letters = letters.replace(',', if is_parted { " " } else { "" });
                cost += path.cost;
                for spelled in letters.split_whitespace().filter(|word| word.contains(char::is_alphabetic)) {
                    cost += place(reader.words(), &mut words, spelled, *restates);
                }
            }
        }
    }
    (!words.is_empty()).then_some((words, cost))
}

/// Puts spelled letters in place of the words that they are most like, or else after them.
fn place(language: &dyn FormatWords, words: &mut Vec<String>, spelled: &str, restates: bool) -> Cost {
    let runs = (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
    let said = |run: &TokenSpan| words.get(run.clone()).unwrap_or_default();
    let scored = runs.map(|run| (likeness(language, &said(&run).concat(), spelled), run));
    let best = scored.filter(|(likeness, _)| *likeness >= LIKE).max_by(|a, b| a.0.total_cmp(&b.0));
    match best {
        Some((_, run)) if spells(spelled, &said(&run).concat()) => {
            if run.len() == 1 && spelled.contains(['\'', '-']) {
                words.splice(run, [spelled.to_owned()]);
            }
            0
        }
        Some((_, run)) => {
            let respelled = match said(&run).split_first() {
                Some((first, rest)) if !rest.is_empty() => cut_like(spelled, first, &rest.concat()).to_vec(),
                _ => vec![spelled.to_owned()],
            };
            words.splice(run, respelled);
            0
        }
        None if words.is_empty() => {
            words.push(spelled.to_owned());
            0
        }
        None => {
            if restates {
                words.pop();
            }
            words.push(spelled.to_owned());
            if restates { UNPLACED } else { 0 }
        }
    }
}

/// Whether the letters are those of the word. Nobody spells out an accent, though a tilde makes another letter.
fn spells(letters: &str, word: &str) -> bool {
    let (letters, word) = (letters_and_digits(letters), letters_and_digits(word));
    let unaccented = word.nfd().filter(|&part| !is_combining_mark(part) || part == '\u{303}');
    letters == word || letters.nfd().eq(unaccented)
}

/// From 0 to 1.
fn likeness(language: &dyn FormatWords, a: &str, b: &str) -> f64 {
    let (a, b) = (letters_and_digits(a), letters_and_digits(b));
    let by_sound = strsim::normalized_levenshtein(&language.sound(&a), &language.sound(&b));
    strsim::normalized_levenshtein(&a, &b).midpoint(by_sound)
}

/// Cuts letters in two where the pieces are most like these two words.
fn cut_like(letters: &str, first: &str, second: &str) -> [String; 2] {
    let distance = |a: &str, b: &str| strsim::levenshtein(&letters_and_digits(a), &letters_and_digits(b));
    let cuts = letters.char_indices().skip(1).filter_map(|(at, _)| letters.split_at_checked(at));
    let best = cuts.min_by_key(|(head, tail)| distance(head, first) + distance(tail, second));
    let (head, tail) = best.unwrap_or((letters, ""));
    [head.to_owned(), tail.to_owned()]
}

/// The ways to share the words between a first name and a surname.
fn halves(
    language: &dyn FormatWords,
    words: &[String],
    half: Option<NameHalf>,
    earlier: Earlier,
    is_spelled: bool,
) -> Vec<(Vec<String>, Cost)> {
    let both = |first: &[String], last: &[String]| vec![cased(language, first, true), cased(language, last, false)];
    let (as_first, as_last) = (both(words, &[]), both(&[], words));
    let Some((first, rest)) = words.split_at_checked(1) else { return Vec::new() };
    let (known_first, known_last) = match earlier.parts {
        [first, last] => (first.as_str(), last.as_str()),
        _ => ("", ""),
    };
    let like = |word: &str, known: &str| if known.is_empty() { 0.0 } else { likeness(language, word, known) };
    match (half, words) {
        (Some(NameHalf::First), _) => vec![(as_first, 0)],
        (Some(NameHalf::Last), _) => vec![(as_last, 0)],
        (None, [word]) => {
            let (like_first, like_last) = (like(word, known_first), like(word, known_last));
            let like_both = like(word, &format!("{known_first}{known_last}"));
            let [head, tail] = cut_like(word, known_first, known_last);
            match earlier.missing {
                _ if is_spelled && like_both > like_first.max(like_last) => vec![(both(&[head], &[tail]), 0)],
                Some(Missing::Surname) if is_spelled && (LIKE..1.0).contains(&like_first) => vec![(as_first, 0)],
                Some(Missing::Surname) => vec![(as_last, if like_first < 1.0 { 0 } else { UNPLACED })],
                Some(Missing::FirstName) => vec![(as_first, 0)],
                _ => vec![(if like_last > like_first { as_last } else { as_first }, 0)],
            }
        }
        _ if starts_as_surname(language, words) => vec![(as_last, 0)],
        // Asked for a surname, two words may be one: Lloyd Webber.
        _ if earlier.missing == Some(Missing::Surname) && words.iter().all(|word| like(word, known_first) < LIKE) => {
            let is_particled = first.iter().any(|word| language.is_name_particle(&word.to_lowercase()));
            vec![(both(first, rest), if is_particled { 2 * UNPLACED } else { UNPLACED / 2 }), (as_last, UNPLACED)]
        }
        _ => vec![(both(first, rest), 0)],
    }
}

/// "van der Berg" and "de Souza" do, but "Van Morrison" and "al green" do not.
fn starts_as_surname(language: &dyn FormatWords, words: &[String]) -> bool {
    let is_particle = |word: &str| language.is_name_particle(&word.to_lowercase());
    match words {
        [first, second, _, ..] if is_particle(first) && is_particle(second) => true,
        [first, second, ..] => language.is_name_particle(first) && second.starts_with(char::is_uppercase),
        _ => false,
    }
}

/// The words as a name is written. One that has both cases is left as its owner wrote it.
pub(super) fn cased(language: &dyn FormatWords, words: &[String], is_first_name: bool) -> String {
    let has_both_cases = |word: &str| word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let written = |(at, word): (usize, &String)| {
        let lower = word.to_lowercase();
        let may_be_particle = at + 1 < words.len() && !is_first_name && (at > 0 || words.len() > 1);
        match word.starts_with(char::is_uppercase) && has_both_cases(word) {
            true => word.clone(),
            false if may_be_particle && language.is_name_particle(&lower) => lower,
            false if has_both_cases(word) && word.contains(['\'', '-']) => word.clone(),
            false => capitalised(&lower),
        }
    };
    words.iter().enumerate().map(written).collect::<Vec<_>>().join(" ")
}

/// With a capital at its start, after a hyphen, and after the O' or Mc that it opens with.
fn capitalised(word: &str) -> String {
    let mut name = String::new();
    for letter in word.chars() {
        let piece = name.rsplit('-').next().unwrap_or_default();
        let is_after_prefix = piece == "Mc" || piece.chars().count() == 2 && piece.ends_with(['\'', '’']);
        if piece.is_empty() || is_after_prefix {
            name.extend(letter.to_uppercase());
        } else {
            name.push(letter);
        }
    }
    name
}
