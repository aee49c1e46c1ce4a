//! Reads words as letters and digits: spelled, by radio words, or as a recogniser mistook them.

use super::frame::FrameWords;
use crate::language::interface::*;
use crate::language::shared::digits::DigitWords;
use crate::language::shared::spelling::RADIO_WORDS;
use crate::language::shared::{Grammar, Words};
use crate::value::composed;

pub(crate) struct CharacterWords {
    pub(crate) frame: &'static FrameWords,
    pub(crate) digits: &'static DigitWords,
    pub(crate) letter: Grammar<char>,
    /// Adds the readings of a group of digits that ends at this token.
    pub(crate) add_digits: fn(&mut Readings, usize, &str),
    /// The characters that a word sounds just like.
    pub(crate) homophone: fn(&str) -> Option<&'static str>,
    pub(crate) near_homophones: fn(&str) -> Words,
    /// Whether a word, between these two others, may be only the vowel in the name of a letter.
    pub(crate) is_echo: fn(&str, &str, &str) -> bool,
    /// The space, apostrophe or hyphen that a word names.
    pub(crate) mark_named: fn(&str) -> Option<&'static str>,
    /// What it costs to pass over a small word that the language treats in its own way.
    pub(crate) stray_cost: fn(&Utterance, usize, Alphabet) -> Option<Cost>,
    /// Leads from a letter to its example.
    pub(crate) as_in: Words,
    /// Homophones that are the usual way to say their character.
    pub(crate) plain_names: Words,
    /// Words that are said among characters and stand for none: "then", "capital".
    pub(crate) passed_over: Words,
}

/// A hesitation that could also be letters: "er", "uh".
const HESITATION: Cost = 3;
/// A word that sounds just like a character: "to", "bee".
pub(crate) const HOMOPHONE: Cost = 6;
/// A word that sounds much like one: "free", "and".
pub(crate) const NEAR_HOMOPHONE: Cost = 10;
/// Part of a character's name that was written as a character of its own: the "a" of "a f".
pub(crate) const ECHO: Cost = 14;
/// A word of the caller's own spelling alphabet: "Peter" for P.
const INITIAL: Cost = 18;
pub(crate) const STRAY_SMALL_WORD: Cost = 16;
pub(crate) const STRAY_WORD: Cost = 24;

/// The readings of the tokens that start at one place.
pub(crate) struct Readings<'a> {
    words: &'a CharacterWords,
    pub(crate) reply: &'a Utterance<'a>,
    pub(crate) alphabet: Alphabet,
    at: usize,
    steps: Vec<SymbolStep<char>>,
}

pub(crate) fn steps(
    words: &CharacterWords,
    reply: &Utterance,
    span: TokenSpan,
    alphabet: Alphabet,
    field: &Traits,
) -> Vec<SymbolStep<char>> {
    let read = |at: usize| Readings::at(words, reply, at, alphabet);
    let may_be_part = |at: usize| read(at).iter().any(|step| !step.symbols.is_empty() && step.cost <= NEAR_HOMOPHONE);
    let core = match alphabet {
        Alphabet::Name => span.clone(),
        _ => words.frame.core(reply, span.clone(), field, may_be_part),
    };
    let passed =
        |tokens: TokenSpan| (!tokens.is_empty()).then_some(SymbolStep { tokens, symbols: Vec::new(), cost: 0 });
    let inner = core.clone().flat_map(read).filter(|step| step.tokens.end <= core.end);
    passed(span.start..core.start).into_iter().chain(inner).chain(passed(core.end..span.end)).collect()
}

impl<'a> Readings<'a> {
    fn at(words: &'a CharacterWords, reply: &'a Utterance<'a>, at: usize, alphabet: Alphabet) -> Vec<SymbolStep<char>> {
        let mut readings = Self { words, reply, alphabet, at, steps: Vec::new() };
        readings.add_digits();
        readings.add_spelled_letter();
        readings.add_sound_alikes();
        if reply.is_letters(at) {
            readings.add_word();
        } else if !reply.is_word(at) {
            readings.add_mark();
        }
        readings.steps
    }

    /// Adds a reading if the alphabet has its characters.
    pub(crate) fn add(&mut self, end: usize, text: &str, cost: Cost) {
        let fits = |character: char| match self.alphabet {
            Alphabet::Digits => character.is_ascii_digit(),
            Alphabet::LettersAndDigits => character.is_ascii_alphanumeric(),
            Alphabet::Name => !character.is_ascii_digit(),
        };
        if text.chars().all(fits) {
            self.steps.push(SymbolStep { tokens: self.at..end, symbols: text.to_uppercase().chars().collect(), cost });
        }
    }

    fn add_digits(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let mut group = String::new();
        let Some(end) = (self.words.digits.push_group)(reply, at, &mut group) else { return };
        (self.words.add_digits)(self, end, &group);
    }

    /// "k", "kilo", "double k", "K for king".
    fn add_spelled_letter(&mut self) {
        let reply = self.reply;
        let times = (self.words.digits.repeats)(reply.word(self.at));
        let start = self.at + usize::from(times.is_some());
        let named =
            || (self.words.homophone)(reply.word(start)).and_then(|text| text.chars().next()).zip(Some(start + 1));
        let letter = (self.words.letter)(reply, start).or_else(|| named().filter(|_| times.is_some()));
        if let Some((letter, end)) = letter {
            self.add(end, &letter.to_string().repeat(times.unwrap_or(1)), 0);
            // "B for 2" is a 4, however the word after it starts.
            if end > start + 1
                && (self.words.homophone)(reply.word(start + 1)).is_some_and(|text| text.parse::<u8>().is_ok())
            {
                self.add(start + 1, &letter.to_string(), HOMOPHONE);
            }
        }
        // The example tells the letter better than the letter does: "D for Bravo".
        let example = reply.any_phrase(start + 1, self.words.as_in).filter(|_| reply.is_word(start));
        if let Some(example) = example.filter(|&example| reply.is_letters(example) && reply.word(example).len() > 2) {
            let initial: String = reply.word(example).chars().take(1).collect();
            self.add(example + 1, &initial, if reply.is(start, &initial) { HESITATION } else { ECHO });
        }
    }

    /// The "um" of "V, um, A" is set off, and is not written as the letters are.
    fn is_pause_among_letters(&self) -> bool {
        let (reply, at) = (self.reply, self.at);
        (self.words.digits.is_hesitation)(reply.word(at))
            && reply.word_before(at) == ","
            && reply.is(at + 1, ",")
            && !reply.is_capitalised(at)
    }

    fn add_sound_alikes(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let word = reply.word(at);
        if let Some(text) = (self.words.homophone)(word) {
            self.add(at + 1, text, if self.words.plain_names.contains(&word) { 0 } else { HOMOPHONE });
        }
        for text in (self.words.near_homophones)(word) {
            self.add(at + 1, text, NEAR_HOMOPHONE);
        }
        if self.alphabet != Alphabet::Digits && (self.words.is_echo)(reply.word_before(at), word, reply.word(at + 1)) {
            self.add(at + 1, "", ECHO);
        }
    }

    /// A word as the letters that it is written with, as its initial, or as nothing.
    fn add_word(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let (word, end) = (reply.word(at), at + 1);
        let length = word.chars().count();
        let written = &composed(reply.raw(at));
        let touches_digits =
            reply.is_glued(at) && reply.is_digits(at - 1) || reply.is_glued(end) && reply.is_digits(end);
        if self.alphabet == Alphabet::Name {
            self.add_name_word();
        }
        if reply.class(at) == Class::Negation || reply.class(at).is_number() {
            return;
        }
        if length > 1 || !written.is_ascii() {
            let is_no_word = touches_digits
                || !reply.raw(at).contains(char::is_lowercase)
                || !word.contains(['a', 'e', 'i', 'o', 'u']);
            match length {
                _ if is_no_word || length == 1 => self.add(end, written, 0),
                2 => self.add(end, written, 2),
                3 => self.add(end, written, NEAR_HOMOPHONE),
                _ if self.alphabet == Alphabet::Name => self.add(end, written, ECHO),
                _ => {}
            }
        }
        if length > 3 && !touches_digits && !reply.is_function_word(at) {
            let initial: String = word.chars().take(1).collect();
            self.add(end, &initial, if is_like_radio_word(word) { HOMOPHONE } else { INITIAL });
        }
        match word {
            _ if touches_digits => {}
            _ if (self.words.digits.is_hesitation)(word) => {
                let may_be_letters = length == 2 && self.alphabet != Alphabet::Digits;
                self.add(end, "", if may_be_letters && !self.is_pause_among_letters() { HESITATION } else { 0 });
            }
            _ if (self.words.mark_named)(word).is_some_and(|mark| mark != "'") && self.alphabet != Alphabet::Name => {
                self.add(end, "", 0)
            }
            _ if self.words.passed_over.contains(&word) => self.add(end, "", 0),
            _ if let Some(cost) = (self.words.stray_cost)(reply, at, self.alphabet) => self.add(end, "", cost),
            // Among digits, a word that is not understood may well part two numbers.
            _ if length == 1 || self.alphabet == Alphabet::Digits && is_between_numbers(reply, at) => {}
            _ => self.add(end, "", if reply.is_function_word(at) { STRAY_SMALL_WORD } else { STRAY_WORD }),
        }
    }

    fn add_name_word(&mut self) {
        let Some(mark) = (self.words.mark_named)(self.reply.word(self.at)) else { return };
        self.add(self.at + 1, mark, 0);
    }

    fn add_mark(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let is_amount = reply.joins_digits(at, ".") || matches!(reply.word(at), "$" | "£" | "€" | "%" | "?");
        match reply.word(at) {
            "," | "." | "/" if self.alphabet == Alphabet::Name => self.add(at + 1, ",", 0),
            "'" if self.alphabet == Alphabet::Name => self.add(at + 1, "'", 0),
            "+" | "&" | "@" => self.add(at + 1, "", STRAY_SMALL_WORD),
            _ => self.add(at + 1, "", if is_amount { NEAR_HOMOPHONE } else { 0 }),
        }
    }
}

fn is_between_numbers(reply: &Utterance, at: usize) -> bool {
    let is_number = |at: usize| reply.class(at).is_number();
    (0..at).any(is_number) && (at + 1..reply.len()).any(is_number)
}

/// A radio word with a letter wrong, or with an ending: "Juliette", "hotels".
fn is_like_radio_word(word: &str) -> bool {
    let is_like = |radio: &&str| radio.get(..1) == word.get(..1) && strsim::levenshtein(radio, word) <= radio.len() / 3;
    RADIO_WORDS.iter().any(is_like)
}
