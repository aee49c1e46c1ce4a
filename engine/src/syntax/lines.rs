//! The physical lines of a file, however its editor ended and indented them.

use std::ops::Range;

const BYTE_ORDER_MARK: char = '\u{feff}';
pub(super) const NO_BREAK_SPACE: char = '\u{a0}';
const TAB_COLUMNS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'t> {
    /// The blanks before `text`.
    pub(super) margin: &'t str,
    /// The margin's width, in columns.
    pub(super) indent: usize,
    /// The line without the blanks at either end.
    pub(super) text: &'t str,
    pub(super) ends_in_blanks: bool,
}

impl<'t> Line<'t> {
    fn new(whole: &'t str) -> Self {
        let rest = whole.trim_start();
        let (margin, _) = whole.split_at(whole.len() - rest.len());
        let text = rest.trim_end();
        Self { margin, indent: columns(margin), text, ends_in_blanks: text.len() < rest.len() }
    }

    /// Whether it is blank or a comment.
    pub(super) fn is_skipped(&self) -> bool {
        self.text.is_empty() || self.text.starts_with('#') || self.text.starts_with("//")
    }

    /// The part of the margin that lies beyond `indent` columns.
    pub(super) fn margin_beyond(&self, indent: usize) -> &'t str {
        let mut passed = 0;
        let mut rest = self.margin.chars();
        while passed < indent
            && let Some(blank) = rest.next()
        {
            passed += width(blank);
        }
        rest.as_str()
    }
}

/// Each part of a line is a slice of `text`, so [`range_in`] gives its place.
pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let ended_by_newline = without_byte_order_mark(text).split('\n');
    ended_by_newline.flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).map(Line::new)
}

pub(super) fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// The bytes of `whole` that `part`, a slice of it, covers.
pub(super) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(whole.as_ptr().addr());
    start..start + part.len()
}

/// What to do about a line that could not be read, if it bears a mark of being pasted from somewhere.
pub(crate) fn pasting_help(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("```") {
        Some("remove the ``` lines of Markdown from around the document")
    } else if line.contains('\u{1b}') {
        Some("remove the terminal's colour codes from the file")
    } else {
        line.contains(NO_BREAK_SPACE).then_some("replace each no-break space (U+00A0) with a plain one")
    }
}

pub(super) fn columns(margin: &str) -> usize {
    margin.chars().map(width).sum()
}

fn width(blank: char) -> usize {
    if blank == '\t' { TAB_COLUMNS } else { 1 }
}
