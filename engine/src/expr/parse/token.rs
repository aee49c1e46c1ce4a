//! Tokens. The parser asks for one at a time, because `/` and `0.1` mean other things after `matches` and a dot.

use std::ops::Range;

use crate::source::Snippet;

/// Longest first. `===` and `!==` are here to be named in an error.
const SYMBOLS: [&str; 8] = ["===", "!==", "==", "!=", "<=", ">=", "&&", "||"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    Number,
    Quoted,
    UnclosedQuote,
    /// An operator, or any other character.
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ExprToken<'a> {
    pub(super) shape: TokenKind,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl<'a> ExprToken<'a> {
    /// The first token at or after `offset`.
    pub(super) fn at(source: &'a str, offset: usize) -> Self {
        let rest = skip_blanks(source.get(offset..).unwrap_or_default());
        let (shape, length) = match rest.chars().next() {
            None => (TokenKind::End, 0),
            Some(quote @ ('"' | '\'')) => quoted(rest, quote),
            Some('0'..='9') => (TokenKind::Number, number_length(rest)),
            Some('@') if rest.starts_with("@index") => (TokenKind::Word, 1 + word_length(rest.trim_start_matches('@'))),
            Some(first) if is_word_char(first) => (TokenKind::Word, word_length(rest)),
            Some(first) => {
                let symbol = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
                (TokenKind::Symbol, symbol.map_or(first.len_utf8(), str::len))
            }
        };
        ExprToken { shape, text: rest.get(..length).unwrap_or(rest), start: source.len() - rest.len() }
    }

    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.start..self.end()
    }

    /// What a quoted token stands for. Only `\\`, `\"`, `\'`, `\n` and `\t` are escapes.
    pub(super) fn unquote(self, source: &Snippet) -> Snippet {
        let inside = source.slice(self.start + 1..self.end() - 1);
        if !inside.text().contains('\\') {
            return inside;
        }
        let mut decoded = inside.slice(0..0);
        let mut append = |escaped: &str, plain: &str| decoded.append(escaped, plain, inside.part(plain).span());
        let (mut escaped, mut rest) = ("", inside.text());
        while let Some((plain, after)) = rest.split_once('\\') {
            append(escaped, plain);
            (escaped, rest) = match after.split_at_checked(1) {
                Some(("n", tail)) => ("\n", tail),
                Some(("t", tail)) => ("\t", tail),
                Some((same @ ("\\" | "\"" | "'"), tail)) => (same, tail),
                _ => ("\\", after),
            };
        }
        append(escaped, rest);
        decoded
    }
}

pub(in crate::expr) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|c| !is_word_char(c)).unwrap_or(text.len())
}

/// Where the `/` is that closes a regex literal, in the text after the one that opens it.
pub(super) fn closing_slash(text: &str) -> Option<usize> {
    let mut in_class = false;
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '[' | ']' => in_class = c == '[',
            '/' if !in_class => return Some(at),
            _ => {}
        }
    }
    None
}

fn skip_blanks(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with("//") {
        rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line.trim_start());
    }
    rest
}

fn quoted(text: &str, quote: char) -> (TokenKind, usize) {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == quote {
            return (TokenKind::Quoted, at + 1);
        }
        if c == '\\' {
            chars.next();
        }
    }
    (TokenKind::UnclosedQuote, text.len())
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    match text.get(whole..).and_then(|rest| rest.strip_prefix('.')).map(digits) {
        Some(fraction @ 1..) => whole + 1 + fraction,
        _ => whole,
    }
}
