//! JSON whose strings know where they were written, so that an error in a template has a line and a column.

use std::ops::Range;

use serde_json::{Deserializer, Value as Json};

use crate::source::{Snippet, Span};
use crate::value::parse_json;

pub(super) enum Placed {
    Text(Snippet),
    /// A number, a boolean or null.
    Scalar(Json),
    List(Vec<Placed>),
    Object(Vec<(Snippet, Placed)>),
}

/// Why a text is not JSON, and where.
pub(super) struct JsonError {
    pub(super) span: Span,
    pub(super) cause: String,
}

pub(super) fn parse(source: &Snippet) -> Result<Placed, JsonError> {
    // This pass finds every error and bounds the depth, so the walk below has only to find the places.
    serde_json::from_str::<Json>(source.text()).map_err(|error| locate(&error, source))?;
    Ok(Walk { source, rest: source.text() }.value())
}

fn locate(error: &serde_json::Error, source: &Snippet) -> JsonError {
    let text = source.text();
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let start = text.floor_char_boundary(offset);
    let described = error.to_string();
    let cause = described.rsplit_once(" at line ").map_or(&*described, |(cause, _)| cause).to_owned();
    JsonError { span: source.span_of(start..text.ceil_char_boundary(start + 1)), cause }
}

struct Walk<'s> {
    source: &'s Snippet,
    rest: &'s str,
}

impl Walk<'_> {
    fn value(&mut self) -> Placed {
        if self.passes('[') {
            Placed::List(std::iter::from_fn(|| self.has_more_before(']').then(|| self.value())).collect())
        } else if self.passes('{') {
            Placed::Object(std::iter::from_fn(|| self.entry()).collect())
        } else {
            self.scalar()
        }
    }

    fn entry(&mut self) -> Option<(Snippet, Placed)> {
        match self.has_more_before('}').then(|| self.scalar())? {
            Placed::Text(key) => Some((key, self.value())),
            _ => None,
        }
    }

    fn scalar(&mut self) -> Placed {
        let mut values = Deserializer::from_str(self.rest).into_iter::<Json>();
        let value = values.next().and_then(Result::ok);
        let length = value.as_ref().map_or(self.rest.len(), |_| values.byte_offset());
        let start = self.source.text().len() - self.rest.len();
        let (written, rest) = self.rest.split_at_checked(length).unwrap_or_default();
        self.rest = rest;
        match value.unwrap_or_default() {
            Json::String(text) => Placed::Text(self.placed(text, start + 1..start + length - 1)),
            _ => Placed::Scalar(parse_json(written.as_bytes()).unwrap_or_default()),
        }
    }

    /// The text of the string whose inside is at `bytes`. An escape there is longer than what it stands for.
    fn placed(&self, text: String, bytes: Range<usize>) -> Snippet {
        if text.len() == bytes.len() {
            return Snippet::new(text, self.source.span_of(bytes));
        }
        let (mut placed, mut at) = (Snippet::new("", self.source.span_of(bytes.start..bytes.start)), bytes.start);
        for character in text.chars() {
            let width = match self.source.text().as_bytes().get(at..) {
                Some([b'\\', b'u', ..]) => r"\u0000".len() * character.len_utf16(),
                Some([b'\\', ..]) => 2,
                _ => character.len_utf8(),
            };
            placed.append("", character.encode_utf8(&mut [0; 4]), self.source.span_of(at..at + width));
            at += width;
        }
        placed
    }

    fn has_more_before(&mut self, closing: char) -> bool {
        !self.passes(closing) && !self.rest.is_empty()
    }

    /// Moves past any separators, and then past `bracket` if it is next.
    fn passes(&mut self, bracket: char) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.rest.strip_prefix(bracket).inspect(|rest| self.rest = rest).is_some()
    }
}
