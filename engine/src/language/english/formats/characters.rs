//! Reads words as letters and digits: spelled, by radio words, or as a recogniser mistook them.

use super::{frame, sounds};
use crate::language::english::{digits, lexicon, spelling};
use crate::language::interface::{Alphabet, Class, Cost, Span, Step, Traits, Utterance};

/// A hesitation that could also be letters: "er", "uh".
const HESITATION: Cost = 3;
/// A word that sounds just like a character: "to", "bee".
pub(super) const HOMOPHONE: Cost = 6;
/// A word that sounds much like one: "free", "and".
const NEAR_HOMOPHONE: Cost = 10;
/// Part of a character's name that was written as a character of its own: the "a" of "a f".
const ECHO: Cost = 14;
/// A word of the caller's own spelling alphabet: "Peter" for P.
const INITIAL: Cost = 18;
const STRAY_SMALL_WORD: Cost = 16;
const STRAY_WORD: Cost = 24;

/// The readings of the tokens that start at one place.
struct Readings<'a> {
    reply: &'a Utterance<'a>,
    alphabet: Alphabet,
    at: usize,
    steps: Vec<Step<char>>,
}

pub(super) fn steps(reply: &Utterance, span: Span, alphabet: Alphabet, field: &Traits) -> Vec<Step<char>> {
    let read = |at: usize| Readings::at(reply, at, alphabet);
    let may_be_part = |at: usize| read(at).iter().any(|step| !step.symbols.is_empty() && step.cost <= NEAR_HOMOPHONE);
    let core = match alphabet {
        Alphabet::Name => span.clone(),
        _ => frame::core(reply, span.clone(), field, may_be_part),
    };
    let passed = |tokens: Span| (!tokens.is_empty()).then_some(Step { tokens, symbols: Vec::new(), cost: 0 });
    let inner = core.clone().flat_map(read).filter(|step| step.tokens.end <= core.end);
    passed(span.start..core.start).into_iter().chain(inner).chain(passed(core.end..span.end)).collect()
}

impl<'a> Readings<'a> {
    fn at(reply: &'a Utterance<'a>, at: usize, alphabet: Alphabet) -> Vec<Step<char>> {
        let mut readings = Self { reply, alphabet, at, steps: Vec::new() };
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
    fn add(&mut self, end: usize, text: &str, cost: Cost) {
        let fits = |character: char| match self.alphabet {
            Alphabet::Digits => character.is_ascii_digit(),
            Alphabet::LettersAndDigits => character.is_ascii_alphanumeric(),
            Alphabet::Name => !character.is_ascii_digit(),
        };
        if text.chars().all(fits) {
            self.steps.push(Step { tokens: self.at..end, symbols: text.to_uppercase().chars().collect(), cost });
        }
    }

    fn add_digits(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let mut group = String::new();
        let Some(end) = digits::push_group(reply, at, &mut group) else { return };
        let is_oh = matches!(reply.word(end - 1), "o" | "oh") && self.alphabet != Alphabet::Digits;
        self.add(end, &group, if is_oh { 2 } else { 0 });
        if self.alphabet == Alphabet::Name {
            self.add(end, &group.replace('0', "o").replace('8', "a"), NEAR_HOMOPHONE);
            self.add(end, "", STRAY_WORD);
        }
        if self.alphabet != Alphabet::LettersAndDigits {
            return;
        }
        // "Seventy" and "seven T" sound the same, and "fifty one" may come as "50 1".
        if let Some(tens) = group.strip_suffix('0').filter(|tens| tens.ends_with(|digit| digit > '1')) {
            self.add(end, &format!("{tens}t"), ECHO + HOMOPHONE);
            if reply.digits(end, 1..=1).is_some() {
                self.add(end, tens, NEAR_HOMOPHONE);
            }
        }
        if reply.is(end, "t") {
            self.add(end + 1, &group, ECHO);
            self.add(end + 1, &format!("{group}0"), ECHO + HOMOPHONE);
        }
    }

    /// "k", "kilo", "double k", "K for king".
    fn add_spelled_letter(&mut self) {
        let reply = self.reply;
        let times = digits::repeats(reply.word(self.at));
        let start = self.at + usize::from(times.is_some());
        let named = || sounds::homophone(reply.word(start)).and_then(|text| text.chars().next()).zip(Some(start + 1));
        let letter = spelling::letter(reply, start).or_else(|| named().filter(|_| times.is_some()));
        if let Some((letter, end)) = letter {
            self.add(end, &letter.to_string().repeat(times.unwrap_or(1)), 0);
            // "B for 2" is a 4, however the word after it starts.
            if end > start + 1 && reply.is(start + 1, "for") {
                self.add(start + 1, &letter.to_string(), HOMOPHONE);
            }
        }
        // The example tells the letter better than the letter does: "D for Bravo".
        let example = reply.any_phrase(start + 1, &["as in", "for", "4"]).filter(|_| reply.is_word(start));
        if let Some(example) = example.filter(|&example| reply.is_letters(example) && reply.word(example).len() > 2) {
            let initial: String = reply.word(example).chars().take(1).collect();
            self.add(example + 1, &initial, if reply.is(start, &initial) { HESITATION } else { ECHO });
        }
    }

    fn add_sound_alikes(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let word = reply.word(at);
        if let Some(text) = sounds::homophone(word) {
            self.add(at + 1, text, if word == "oh" { 0 } else { HOMOPHONE });
        }
        for text in sounds::near_homophones(word) {
            self.add(at + 1, text, NEAR_HOMOPHONE);
        }
        if self.alphabet != Alphabet::Digits && sounds::is_echo(reply.word_before(at), word, reply.word(at + 1)) {
            self.add(at + 1, "", ECHO);
        }
    }

    /// A word as the letters that it is written with, as its initial, or as nothing.
    fn add_word(&mut self) {
        let (reply, at) = (self.reply, self.at);
        let (word, end) = (reply.word(at), at + 1);
        let length = word.chars().count();
        let touches_digits =
            reply.is_glued(at) && reply.is_digits(at - 1) || reply.is_glued(end) && reply.is_digits(end);
        if self.alphabet == Alphabet::Name {
            self.add_name_word();
        }
        if reply.class(at) == Class::Negation || reply.class(at).is_number() {
            return;
        }
        if length > 1 || !word.is_ascii() {
            let is_no_word = touches_digits
                || !reply.raw(at).contains(char::is_lowercase)
                || !word.contains(['a', 'e', 'i', 'o', 'u']);
            match length {
                _ if is_no_word || length == 1 => self.add(end, word, 0),
                2 => self.add(end, word, 2),
                3 => self.add(end, word, NEAR_HOMOPHONE),
                _ if self.alphabet == Alphabet::Name => self.add(end, word, ECHO),
                _ => {}
            }
        }
        if length > 3 && !touches_digits && !lexicon::is_function_word(word) {
            let initial: String = word.chars().take(1).collect();
            self.add(end, &initial, if sounds::is_like_radio_word(word) { HOMOPHONE } else { INITIAL });
        }
        match word {
            _ if touches_digits => {}
            _ if digits::is_hesitation(word) => {
                self.add(end, "", if length == 2 && self.alphabet != Alphabet::Digits { HESITATION } else { 0 });
            }
            "dash" | "hyphen" | "space" if self.alphabet != Alphabet::Name => self.add(end, "", 0),
            "then" | "capital" | "letter" | "number" => self.add(end, "", 0),
            "and" if self.alphabet == Alphabet::Digits || reply.is(end, "then") => self.add(end, "", 0),
            "a" | "an" | "i" if at == 0 || frame::is_framing(reply, at - 1) && reply.word_before(at).len() > 2 => {
                self.add(end, "", if at == 0 { STRAY_SMALL_WORD } else { HOMOPHONE });
            }
            "i" if reply.word(end).len() > 3 && !reply.class(end).is_number() => {
                self.add(end, "", STRAY_SMALL_WORD / 2)
            }
            // Among digits, a word that is not understood may well part two numbers.
            _ if length == 1 || self.alphabet == Alphabet::Digits && is_between_numbers(reply, at) => {}
            _ => self.add(end, "", if lexicon::is_function_word(word) { STRAY_SMALL_WORD } else { STRAY_WORD }),
        }
    }

    fn add_name_word(&mut self) {
        let mark = match self.reply.word(self.at) {
            "space" => " ",
            "apostrophe" => "'",
            "dash" | "hyphen" => "-",
            _ => return,
        };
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
