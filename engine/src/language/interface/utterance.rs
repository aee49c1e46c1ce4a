//! A reply, cut into tokens once.

use std::borrow::Cow;
use std::ops::Range;

use chrono::Weekday;
use zeroize::Zeroize;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::Language;
use crate::value::composed;

/// A longer reply has no tokens, so nothing is found in it.
const MAX_REPLY_CHARS: usize = 10_000;

/// Whether a reply is past the limit, so that it gives no value, in words, in keys or as a form.
pub(crate) fn is_too_long(text: &str) -> bool {
    text.len() > MAX_REPLY_CHARS && text.chars().nth(MAX_REPLY_CHARS).is_some()
}

/// A run of tokens.
pub(crate) type TokenSpan = Range<usize>;

/// The position so many tokens earlier. Before the first token, it gives a position past the end of any reply.
pub(crate) fn back(at: usize, steps: usize) -> usize {
    at.checked_sub(steps).unwrap_or(usize::MAX / 2)
}

/// What a token is, looked up once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Past the last token.
    End,
    Mark,
    Digits,
    /// A number below thirty that is one word, and no round ten above ten.
    Small(u8),
    /// Twenty to ninety.
    Tens(u8),
    /// So many hundreds in one word.
    Hundreds(u8),
    /// A hundred, a thousand and so on, as a power of ten.
    Scale(u8),
    Ordinal(u8),
    Month(u8),
    Weekday(Weekday),
    Negation,
    /// Another word that may start a number, a day or a time.
    Opener,
    Other,
}

impl Class {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Digits | Self::Small(_) | Self::Tens(_) | Self::Hundreds(_))
    }
}

/// How much a word adds to a reply, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WordKind {
    /// "um", "please".
    Filler,
    /// A word of thanks or apology.
    Courtesy,
    /// Any other function word.
    Grammar,
    Content,
}

/// A run of letters, a run of digits, or one other character.
struct Token<'t> {
    bytes: Range<usize>,
    /// In lower case, with straight apostrophes and no accents on Latin letters.
    word: Cow<'t, str>,
    /// Where the word is in [`Utterance::spaced`].
    place: usize,
    class: Class,
}

/// Asking about a token past the end gives an empty answer, so grammars can look ahead freely.
pub(crate) struct Utterance<'t> {
    text: &'t str,
    /// The tokens' words, each followed by a space, to match phrases in.
    spaced: String,
    tokens: Vec<Token<'t>>,
    language: &'static dyn Language,
    /// What was last said to the user, if that is known.
    question: &'t str,
}

impl<'t> Utterance<'t> {
    pub(crate) fn in_language(text: &'t str, language: &'static dyn Language) -> Self {
        if is_too_long(text) {
            return Self { text, spaced: String::new(), tokens: Vec::new(), language, question: "" };
        }
        let spaced = String::with_capacity(text.len() + text.len() / 2 + 2);
        let mut reply = Self { text, spaced, tokens: Vec::with_capacity(text.len() / 3 + 2), language, question: "" };
        let mut rest = text.trim_start_matches(is_blank);
        while let Some((raw, after)) = rest.split_at_checked(token_length(rest)).filter(|_| !rest.is_empty()) {
            reply.push(text.len() - rest.len(), raw);
            rest = after.trim_start_matches(is_blank);
        }
        reply
    }

    /// The same reply, to be read against the words of the question that it follows.
    pub(crate) fn answering(self, question: &'t str) -> Self {
        Self { question, ..self }
    }

    pub(crate) fn question(&self) -> &'t str {
        self.question
    }

    fn push(&mut self, start: usize, raw: &'t str) {
        let (word, place) = (folded(raw), self.spaced.len());
        let class = match raw.chars().next() {
            Some(first) if first.is_ascii_digit() => Class::Digits,
            Some(first) if is_letter(first) => self.language.classify(&word),
            _ => Class::Mark,
        };
        self.spaced.push_str(&word);
        self.spaced.push(' ');
        self.tokens.push(Token { bytes: start..start + raw.len(), word, place, class });
    }

    pub(crate) fn text(&self) -> &'t str {
        self.text
    }

    pub(crate) fn language(&self) -> &'static dyn Language {
        self.language
    }

    /// Whether it holds a letter or a digit.
    pub(crate) fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| token.class != Class::Mark)
    }

    /// Overwrites the copies that were made of a secret text.
    pub(crate) fn wipe(mut self) {
        self.spaced.zeroize();
        for token in self.tokens {
            if let Cow::Owned(mut word) = token.word {
                word.zeroize();
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn all(&self) -> TokenSpan {
        0..self.len()
    }

    pub(crate) fn class(&self, at: usize) -> Class {
        self.tokens.get(at).map_or(Class::End, |token| token.class)
    }

    /// The token in lower case. Its Latin letters have no accents, since users and recognisers often leave them off.
    pub(crate) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    pub(crate) fn word_before(&self, at: usize) -> &str {
        self.word(back(at, 1))
    }

    /// The tokens of a span in lower case, less its marks.
    pub(crate) fn words(&self, span: TokenSpan) -> impl DoubleEndedIterator<Item = &str> {
        span.filter(|&at| self.is_word(at)).map(|at| self.word(at))
    }

    /// The token as it was typed.
    pub(crate) fn raw(&self, at: usize) -> &'t str {
        self.tokens.get(at).and_then(|token| self.text.get(token.bytes.clone())).unwrap_or_default()
    }

    pub(crate) fn is(&self, at: usize, word: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.word == word)
    }

    pub(crate) fn is_any(&self, at: usize, words: &[&str]) -> bool {
        words.contains(&self.word(at))
    }

    pub(crate) fn is_filler(&self, at: usize) -> bool {
        self.language.word_kind(self.word(at)) == WordKind::Filler
    }

    pub(crate) fn is_function_word(&self, at: usize) -> bool {
        self.language.word_kind(self.word(at)) != WordKind::Content
    }

    pub(crate) fn ends_clause(&self, at: usize) -> bool {
        self.language.ends_clause(self, at)
    }

    /// Letters or digits.
    pub(crate) fn is_word(&self, at: usize) -> bool {
        !matches!(self.class(at), Class::Mark | Class::End)
    }

    pub(crate) fn is_letters(&self, at: usize) -> bool {
        !matches!(self.class(at), Class::Mark | Class::End | Class::Digits)
    }

    pub(crate) fn is_digits(&self, at: usize) -> bool {
        self.class(at) == Class::Digits
    }

    pub(crate) fn is_punctuation(&self, at: usize) -> bool {
        matches!(self.word(at), "," | ";" | "." | "!" | "?" | ":" | "…" | "—" | "¿" | "¡")
    }

    pub(crate) fn is_capitalised(&self, at: usize) -> bool {
        self.raw(at).starts_with(char::is_uppercase)
    }

    /// Whether the token touches the one before it.
    pub(crate) fn is_glued(&self, at: usize) -> bool {
        let pair = self.tokens.get(back(at, 1)).zip(self.tokens.get(at));
        pair.is_some_and(|(before, token)| before.bytes.end == token.bytes.start)
    }

    /// Whether this is `mark`, touching both the token before it and digits after it.
    pub(crate) fn joins_digits(&self, at: usize, mark: &str) -> bool {
        self.is_digits(at + 1) && self.is(at, mark) && self.is_glued(at) && self.is_glued(at + 1)
    }

    /// The value of a run of digits whose length is in `widths`.
    pub(crate) fn digits(&self, at: usize, widths: std::ops::RangeInclusive<usize>) -> Option<u32> {
        self.tokens.get(at).filter(|token| token.class == Class::Digits && widths.contains(&token.bytes.len()))?;
        self.word(at).parse().ok()
    }

    /// Steps over `word`, if it is there.
    pub(crate) fn skip(&self, at: usize, word: &str) -> usize {
        at + usize::from(self.is(at, word))
    }

    /// Steps over the first of these phrases that is there.
    pub(crate) fn skip_any(&self, at: usize, phrases: &[&str]) -> usize {
        self.any_phrase(at, phrases).unwrap_or(at)
    }

    /// Where one of these phrases, of up to four tokens, starts if it ends here.
    pub(crate) fn phrase_before(&self, end: usize, phrases: &[&str]) -> Option<usize> {
        let ends_here = |at: usize| phrases.iter().any(|phrase| self.phrase(at, phrase) == Some(end));
        (end.saturating_sub(4)..end).find(|&at| ends_here(at))
    }

    /// Where `phrase` (lower-case tokens with a space between each two) ends, if it starts here.
    pub(crate) fn phrase(&self, at: usize, phrase: &str) -> Option<usize> {
        self.any_phrase(at, &[phrase])
    }

    /// Where the first of these phrases that starts here ends.
    pub(crate) fn any_phrase(&self, at: usize, phrases: &[&str]) -> Option<usize> {
        let rest = self.spaced.as_bytes().get(self.tokens.get(at)?.place..)?;
        let mut phrases = phrases.iter().map(|phrase| phrase.as_bytes());
        let found = phrases.find(|phrase| {
            rest.first() == phrase.first() && rest.get(phrase.len()) == Some(&b' ') && rest.starts_with(phrase)
        })?;
        Some(at + 1 + found.iter().filter(|&&byte| byte == b' ').count())
    }

    /// Whether one of these phrases starts inside the span.
    pub(crate) fn holds(&self, mut span: TokenSpan, phrases: &[&str]) -> bool {
        span.any(|at| self.any_phrase(at, phrases).is_some())
    }

    pub(crate) fn bytes(&self, span: TokenSpan) -> Range<usize> {
        let start = self.tokens.get(span.start).map_or(self.text.len(), |token| token.bytes.start);
        let last = self.tokens.get(back(span.end, 1));
        start..last.map_or(start, |token| token.bytes.end.max(start))
    }

    pub(crate) fn slice(&self, span: TokenSpan) -> &'t str {
        self.text.get(self.bytes(span)).unwrap_or_default()
    }

    /// The tokens that these bytes touch.
    pub(crate) fn span_of(&self, bytes: Range<usize>) -> TokenSpan {
        let start = self.tokens.partition_point(|token| token.bytes.end <= bytes.start);
        start..self.tokens.partition_point(|token| token.bytes.start < bytes.end)
    }

    /// The span without the marks at its ends.
    pub(crate) fn trim(&self, span: TokenSpan) -> TokenSpan {
        let start = span.clone().find(|&at| self.is_word(at)).unwrap_or(span.end);
        start..(start..span.end).rfind(|&at| self.is_word(at)).map_or(start, |last| last + 1)
    }
}

/// Spaces, and the invisible marks of direction and byte order that come with pasted text.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
}

fn folded(raw: &str) -> Cow<'_, str> {
    if raw.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return raw.into();
    }
    let mut word = String::with_capacity(raw.len());
    for character in composed(raw).chars() {
        match character {
            ..='\x7f' => word.push(character.to_ascii_lowercase()),
            '\u{2018}' | '\u{2019}' => word.push('\''),
            '\u{2010}'..='\u{2013}' | '\u{2212}' => word.push('-'),
            _ => word.extend(unaccented(character).to_lowercase()),
        }
    }
    word.into()
}

fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '\u{2019}')
}

fn unaccented(character: char) -> char {
    let mut base = None;
    decompose_canonical(character, |part| _ = base.get_or_insert(part));
    base.filter(char::is_ascii_alphabetic).unwrap_or(character)
}

fn is_letter(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphabetic();
    }
    // A variation selector only changes how an emoji looks.
    let is_accent = is_combining_mark(character) && !matches!(character, '\u{20e3}' | '\u{fe00}'..='\u{fe0f}');
    is_accent || character.is_alphanumeric()
}

/// The bytes in the first token. An apostrophe between letters is part of a word.
fn token_length(text: &str) -> usize {
    match text.chars().next() {
        Some(first) if first.is_ascii_digit() => text.bytes().take_while(u8::is_ascii_digit).count(),
        Some(first) if is_letter(first) => {
            let mut rest = text.trim_start_matches(is_letter);
            while let Some(after) = rest.strip_prefix(is_apostrophe).filter(|after| after.starts_with(is_letter)) {
                rest = after.trim_start_matches(is_letter);
            }
            text.len() - rest.len()
        }
        first => first.map_or(0, char::len_utf8),
    }
}
