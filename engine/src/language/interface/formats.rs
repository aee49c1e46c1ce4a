//! What a language knows of spelled codes, names and birth dates.
//!
//! A recogniser's words can be read in several ways: "to" may be a 2, and "us" two letters. So a language gives every
//! reading as a [`SymbolStep`] with a cost, and `understand` finds the cheapest way through them that makes a valid value.

use super::{FieldWords, TokenSpan, Traits, Utterance};

/// How unlikely a reading is, in about tenths of a natural logarithm: 7 more is half as likely.
pub(crate) type Cost = u16;

/// A reading that costs no more than this needs no check with the caller.
pub(crate) const SURE: Cost = 4;

/// One way to read some tokens. With no symbols, it passes over them.
#[derive(Clone, Debug)]
pub(crate) struct SymbolStep<T> {
    pub(crate) tokens: TokenSpan,
    pub(crate) symbols: Vec<T>,
    pub(crate) cost: Cost,
}

/// The characters that a value is made of. Letters come as capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alphabet {
    Digits,
    LettersAndDigits,
    /// Letters, and the spaces, apostrophes and hyphens of a name. A comma stands for a pause.
    Name,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DatePart {
    /// A group of digits, with its leading zeros.
    Digits(String),
    Ordinal(u32),
    Month(u32),
}

/// One way to read a reply as a person's name.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameReading {
    pub(crate) parts: Vec<NamePart>,
    /// The reply says that it gives only this half: "my surname is".
    pub(crate) half: Option<NameHalf>,
    pub(crate) cost: Cost,
}

#[derive(Clone, Debug)]
pub(crate) enum NamePart {
    Said(String),
    /// `restates`: the reply says that these letters spell what came before them.
    Spelled {
        tokens: TokenSpan,
        restates: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameHalf {
    First,
    Last,
}

/// A change to one part of a value.
#[derive(Clone, Debug)]
pub(crate) enum Mend {
    /// "The last letter is D".
    At { place: RepairPlace, among: Option<CharacterKind>, new: TokenSpan },
    /// "1981, not 1991".
    Replace { old: TokenSpan, new: TokenSpan },
    /// "With two Ls".
    Repeat { letter: char, times: usize },
    /// "With a C".
    With(TokenSpan),
    /// "Without the E".
    Without(char),
    /// Words that may be a part of the value, and do not say which: "no, the 14th".
    Part(TokenSpan),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RepairPlace {
    /// Counted from 0.
    FromStart(usize),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CharacterKind {
    Letter,
    Digit,
}

/// A reply, cut where the speaker takes something back.
pub(crate) struct Statement {
    /// Less any value that it rules out.
    pub(crate) said: TokenSpan,
    /// What follows "sorry" or "I mean": a new value, or a mend.
    pub(crate) repair: Option<TokenSpan>,
}

/// What a field's name and prompt ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Implied {
    Surname,
    BirthDate,
}

/// The words of the formats. The provided methods read only what needs no words.
pub(crate) trait FormatWords {
    /// `is_date`: the field has the type `date`.
    fn implied(&self, _field: FieldWords, _is_date: bool) -> Option<Implied> {
        None
    }

    fn statement(&self, reply: &Utterance) -> Statement {
        Statement { said: reply.all(), repair: None }
    }

    /// Every way to read these tokens as characters, in the order of their first tokens.
    fn characters(
        &self,
        reply: &Utterance,
        span: TokenSpan,
        alphabet: Alphabet,
        _field: &Traits,
    ) -> Vec<SymbolStep<char>> {
        let step = |at: usize| {
            let symbols: Vec<_> = reply.words(at..at + 1).flat_map(str::chars).flat_map(char::to_uppercase).collect();
            let fits = !reply.is_letters(at) || alphabet != Alphabet::Digits;
            fits.then_some(SymbolStep { tokens: at..at + 1, symbols, cost: 0 })
        };
        span.filter_map(step).collect()
    }

    /// Every way to read these tokens as the parts of a date, in the order of their first tokens.
    fn date_parts(&self, reply: &Utterance, span: TokenSpan) -> Vec<SymbolStep<DatePart>> {
        let digits = |at: usize| reply.words(at..at + 1).map(|word| DatePart::Digits(word.to_owned())).collect();
        let steps = span.filter(|&at| !reply.is_letters(at));
        steps.map(|at| SymbolStep { tokens: at..at + 1, symbols: digits(at), cost: 0 }).collect()
    }

    fn names(&self, reply: &Utterance, span: TokenSpan, _field: &Traits) -> Vec<NameReading> {
        let words = reply.slice(reply.trim(span.clone())).split_whitespace();
        let parts = words.map(|word| NamePart::Said(word.to_owned())).collect();
        let has_digits = span.into_iter().any(|at| reply.is_digits(at));
        if has_digits { Vec::new() } else { vec![NameReading { parts, ..NameReading::default() }] }
    }

    /// The changes that these words may ask for, likeliest first.
    fn mends(&self, _reply: &Utterance, _span: TokenSpan) -> Vec<Mend> {
        Vec::new()
    }

    /// The characters that a caller may have said when this one was heard.
    fn misheard_from(&self, _heard: char) -> Vec<(char, Cost)> {
        Vec::new()
    }

    /// A key that two words in lower case share only if they sound the same.
    fn sound(&self, word: &str) -> String {
        word.to_owned()
    }

    /// Whether a word in lower case is written so inside a name: "van", "de".
    fn is_name_particle(&self, _word: &str) -> bool {
        false
    }
}

/// The formats of a language that has no words for them.
pub(crate) struct NoFormatWords;

impl FormatWords for NoFormatWords {}
