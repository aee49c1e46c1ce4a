//! Finds commas, brackets and comments in a value, passing over strings and regexes.

use super::MAX_DEPTH;
use crate::diagnostic::{Code, Edit, Problem, Report};
use crate::source::{Snippet, Span};

/// The bytes of a text that lie outside strings and `matches /regex/` literals, with their offsets.
///
/// A quote opens a string only at the start of a word and only if it is closed, so `don't` and `6"` are plain text.
struct Unquoted<'t> {
    bytes: &'t [u8],
    at: usize,
    /// Delimiters that are known not to close. Looking for each only once keeps the scan linear.
    unclosed: Vec<u8>,
}

impl<'t> Unquoted<'t> {
    fn new(text: &'t str) -> Self {
        Self { bytes: text.as_bytes(), at: 0, unclosed: Vec::new() }
    }

    fn opens_literal(&self, at: usize, byte: u8) -> bool {
        const OPERATOR: &[u8] = b"matches";
        let before = || self.bytes.get(..at).unwrap_or_default();
        match byte {
            b'"' | b'\'' => !before().last().is_some_and(|&previous| is_in_word(previous)),
            b'/' => {
                let word = before().trim_ascii_end().last_chunk::<{ OPERATOR.len() }>();
                word.is_some_and(|word| word.eq_ignore_ascii_case(OPERATOR))
            }
            _ => false,
        }
    }

    /// The offset after the `delimiter` that closes the literal which is open at the cursor.
    fn literal_end(&self, delimiter: u8) -> Option<usize> {
        let mut at = self.at;
        loop {
            let byte = *self.bytes.get(at)?;
            at += if byte == b'\\' { 2 } else { 1 };
            let is_apostrophe = byte == b'\'' && self.bytes.get(at).is_some_and(|&next| is_in_word(next));
            if byte == delimiter && !is_apostrophe {
                return Some(at);
            }
        }
    }
}

impl Iterator for Unquoted<'_> {
    type Item = (usize, u8);

    fn next(&mut self) -> Option<(usize, u8)> {
        loop {
            let at = self.at;
            let byte = *self.bytes.get(at)?;
            self.at += 1;
            if !self.opens_literal(at, byte) || self.unclosed.contains(&byte) {
                return Some((at, byte));
            }
            match self.literal_end(byte) {
                Some(end) => self.at = end,
                None => self.unclosed.push(byte),
            }
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

/// Why brackets do not pair up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BracketError {
    Unmatched,
    TooDeep,
}

/// The brackets that are open so far.
#[derive(Debug, Default)]
pub(super) struct Brackets {
    closers: Vec<u8>,
}

impl Brackets {
    pub(super) fn are_closed(&self) -> bool {
        self.closers.is_empty()
    }

    pub(super) fn depth(&self) -> usize {
        self.closers.len()
    }

    pub(super) fn read(&mut self, text: &str) -> Result<(), BracketError> {
        Unquoted::new(text).try_for_each(|(_, byte)| self.step(byte))
    }

    fn step(&mut self, byte: u8) -> Result<(), BracketError> {
        match byte {
            b'(' => self.closers.push(b')'),
            b'[' => self.closers.push(b']'),
            b'{' => self.closers.push(b'}'),
            b')' | b']' | b'}' if self.closers.pop() != Some(byte) => return Err(BracketError::Unmatched),
            _ => {}
        }
        if self.closers.len() > MAX_DEPTH { Err(BracketError::TooDeep) } else { Ok(()) }
    }
}

/// What lies within the bracket that `text` starts with, or `None` if more text follows its partner.
pub(super) fn inside_brackets(text: &str) -> Result<Option<&str>, BracketError> {
    let mut brackets = Brackets::default();
    for (at, byte) in Unquoted::new(text) {
        brackets.step(byte)?;
        if brackets.are_closed() {
            return Ok(text.get(1..at).filter(|_| at + 1 == text.len()));
        }
    }
    Err(BracketError::Unmatched)
}

/// Cuts `text` before a `marker` that follows a blank, outside quotes.
pub(super) fn split_comment<'t>(text: &'t str, marker: &str) -> (&'t str, Option<&'t str>) {
    if !text.contains(marker) {
        return (text, None);
    }
    let mut cuts = Unquoted::new(text).filter_map(|(at, _)| text.split_at_checked(at));
    match cuts.find(|(before, rest)| rest.starts_with(marker) && before.ends_with(char::is_whitespace)) {
        Some((before, comment)) => (before.trim_end(), Some(comment)),
        None => (text, None),
    }
}

/// Drops a trailing `# comment`, with a warning.
pub(crate) fn without_comment(line: &Snippet, report: &mut Report) -> Snippet {
    let (kept, comment) = split_comment(line.text(), "#");
    if let Some(comment) = comment {
        report_comment(line.part(comment).span(), "it is dropped here, and upstream may read it as a value", report);
    }
    line.part(kept)
}

pub(crate) fn report_comment<'r>(span: Span, effect: &str, report: &'r mut Report) -> &'r mut Problem {
    report
        .add(Code::TrailingComment, span, format!("a comment cannot follow other text on a line: {effect}"))
        .help("move the comment to a line of its own, or quote a value that holds `#`")
        .edit(Edit::LiftComment(span))
}

/// The text within one pair of like quotes, if it begins and ends with them.
pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

/// Removes one pair of like quotes from the ends, if they are there.
pub(crate) fn unquoted(text: &Snippet) -> Snippet {
    text.part(inside_quotes(text.text()).unwrap_or(text.text()))
}

/// Splits at the commas outside quotes and brackets. The parts are trimmed, and blank ones are dropped.
pub(crate) fn split_list(text: &Snippet) -> Vec<Snippet> {
    let whole = text.text();
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (at, byte) in Unquoted::new(whole) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                parts.extend(whole.get(start..at));
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend(whole.get(start..));
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).map(|part| text.part(part)).collect()
}

/// Splits `key: value` at its colon, or gives `None` for bare text. A key may be quoted whole, and is given unquoted.
pub(super) fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = match line.chars().next()? {
        quote @ ('"' | '\'') => line.strip_prefix(quote)?.split_once(quote)?,
        _ => {
            let (key, rest) = line.split_at(line.find([':', '=', '(', ')', '[', ']', '{', '}', '"', '\'', '#'])?);
            (key.trim_end(), rest)
        }
    };
    let value = rest.trim_start().strip_prefix(':')?;
    (!key.is_empty()).then_some((key, value.trim_start()))
}
