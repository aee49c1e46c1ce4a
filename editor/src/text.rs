//! Lines, words, and places as an editor counts them.

use std::ops::Range;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';
pub(crate) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// A line and a column in UTF-16 units, both from 0.
pub(crate) type TextPosition = (usize, usize);

/// A text that knows where its lines are.
pub(crate) struct LineIndex<'t> {
    text: &'t str,
    /// Each line without its end. There is always one.
    ranges: Vec<Range<usize>>,
}

impl<'t> LineIndex<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let (mut ranges, mut start) = (Vec::new(), 0);
        for (at, _) in text.match_indices(LINE_ENDS) {
            if at >= start {
                ranges.push(start..at);
                start = at + if after(text, at).starts_with("\r\n") { 2 } else { 1 };
            }
        }
        ranges.push(start..text.len());
        Self { text, ranges }
    }

    pub(crate) fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }

    /// Past the last line it is empty, and at the end of the text.
    pub(crate) fn range(&self, line: usize) -> Range<usize> {
        self.ranges.get(line).cloned().unwrap_or(self.text.len()..self.text.len())
    }

    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.ranges.partition_point(|line| line.start <= offset).saturating_sub(1)
    }

    pub(crate) fn position(&self, offset: usize) -> TextPosition {
        let line = self.line_of(offset);
        let Range { start, end } = self.range(line);
        (line, slice(self.text, start..self.text.floor_char_boundary(offset.min(end))).encode_utf16().count())
    }

    /// A column past the end of its line means that end.
    pub(crate) fn offset(&self, (line, column): TextPosition) -> usize {
        let line = self.range(line);
        let mut passed = 0;
        let is_reached = |(_, character): &(usize, char)| {
            passed += character.len_utf16();
            passed > column
        };
        slice(self.text, line.clone()).char_indices().find(is_reached).map_or(line.end, |(at, _)| line.start + at)
    }
}

/// Empty if the bytes are not a part of the text.
pub(crate) fn slice(text: &str, bytes: Range<usize>) -> &str {
    text.get(bytes).unwrap_or_default()
}

pub(crate) fn before(text: &str, offset: usize) -> &str {
    slice(text, 0..offset)
}

pub(crate) fn after(text: &str, offset: usize) -> &str {
    slice(text, offset..text.len())
}

pub(crate) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The word that `offset` is in or beside. It is empty if there is none.
pub(crate) fn word_at(text: &str, offset: usize) -> Range<usize> {
    let start = before(text, offset).trim_end_matches(is_in_word).len();
    start..text.len() - after(text, offset).trim_start_matches(is_in_word).len()
}

/// What follows the dash, if a list item begins here.
pub(crate) fn after_dash(text: &str) -> Option<&str> {
    text.strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace)).map(str::trim_start)
}
