//! Gives each line its margin: two spaces for each entry or item that it is within.

use std::ops::Range;

use super::shape::{BlockMark, DocumentShape};
use crate::text::{LineIndex, after, after_dash, before, is_in_word, slice};

const STEP: usize = 2;

/// A line of the result.
#[derive(Default)]
pub(super) struct OutputRow {
    pub(super) kind: RowKind,
    pub(super) indent: usize,
    pub(super) text: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum RowKind {
    #[default]
    Blank,
    Comment,
    /// An entry or an item begins on it.
    Code,
    /// The heading of a step.
    Step,
    /// A later line of a value in which blank lines count.
    Text,
    /// A later line of a value in brackets.
    Continued,
}

/// An entry or an item that later lines may be within.
#[derive(Clone, Copy)]
struct Level {
    /// Where it was written.
    column: usize,
    is_item: bool,
}

/// A block of text whose lines are being read.
struct TextBlock {
    mark: BlockMark,
    /// The column of the key or the dash that it belongs to.
    owner: usize,
    /// The margin that its lines get.
    indent: usize,
    /// The margin that they had, once it is known.
    margin: Option<usize>,
}

struct Indenter<'s> {
    shape: &'s DocumentShape,
    rows: Vec<OutputRow>,
    /// From the outermost in.
    open: Vec<Level>,
    block: Option<TextBlock>,
    /// Whether the last line of code ends at its colon.
    awaits_children: bool,
    /// The row and the column of each comment that waits for the next line's margin.
    comments: Vec<(usize, usize)>,
    /// Likewise for the later lines of the last value in brackets.
    continued: Vec<(usize, usize)>,
}

pub(super) fn lay_out(text: &str, shape: &DocumentShape) -> Vec<OutputRow> {
    let (rows, open, comments, continued) = Default::default();
    let mut layout = Indenter { shape, rows, open, block: None, awaits_children: false, comments, continued };
    for bytes in LineIndex::new(text).ranges() {
        layout.read(slice(text, bytes.clone()), bytes.clone());
    }
    layout.place_continued();
    layout.place_comments(0, 0);
    layout.rows
}

impl Indenter<'_> {
    fn is_blank(&self) -> impl Fn(char) -> bool + Copy + use<> {
        let is_yaml = self.shape.is_yaml;
        move |character| if is_yaml { matches!(character, ' ' | '\t') } else { character.is_whitespace() }
    }

    fn read(&mut self, line: &str, bytes: Range<usize>) {
        let margin = before(line, line.len() - line.trim_start_matches(self.is_blank()).len());
        let (column, start) = (columns(margin), bytes.start + margin.len());
        let text = line.trim_matches(self.is_blank());
        let is_comment = text.starts_with('#') || (!self.shape.is_yaml && text.starts_with("//"));
        if text.is_empty() {
            self.rows.push(OutputRow::default());
        } else if let Some(row) = self.block_row(line, margin) {
            // Any further in, a comment between the lines of a block would be one of them.
            self.place_comments(row.indent.saturating_sub(STEP), usize::MAX);
            self.rows.push(row);
        } else if self.shape.is_yaml && self.shape.is_within_scalar(start) {
            self.rows.push(OutputRow { kind: RowKind::Text, indent: STEP * self.open.len(), text: text.to_owned() });
        } else if is_comment {
            self.block.take_if(|_| self.shape.is_yaml);
            self.comments.push((self.rows.len(), column));
            self.rows.push(OutputRow { kind: RowKind::Comment, indent: 0, text: text.to_owned() });
        } else if self.shape.is_yaml || self.shape.depths.contains_key(&start) {
            self.read_code(text, column, start);
        } else {
            self.continued.append(&mut self.comments);
            self.continued.push((self.rows.len(), column));
            self.rows.push(OutputRow { kind: RowKind::Continued, indent: 0, text: text.to_owned() });
        }
    }

    /// The row for a line of the open block of text. What lies beyond the first line's margin is part of the text.
    fn block_row(&mut self, line: &str, margin: &str) -> Option<OutputRow> {
        let (is_blank, is_yaml) = (self.is_blank(), self.shape.is_yaml);
        let block = self.block.as_mut()?;
        let column = if is_yaml { line.len() - line.trim_start_matches(' ').len() } else { columns(margin) };
        if column <= block.owner || (is_yaml && block.margin.is_some_and(|first| column < first)) {
            return None;
        }
        let first = *block.margin.get_or_insert(column);
        let mut passed = 0;
        let is_beyond = |blank: char| {
            passed += width(blank);
            passed - width(blank) >= first
        };
        let text = after(line, margin.find(is_beyond).unwrap_or(margin.len()));
        // When YAML folds lines, it keeps the blanks at their ends.
        let text = if is_yaml && block.mark.folds { text } else { text.trim_end_matches(is_blank) };
        Some(OutputRow { kind: RowKind::Text, indent: block.indent, text: text.to_owned() })
    }

    fn read_code(&mut self, text: &str, mut column: usize, start: usize) {
        self.place_continued();
        let depth = match self.shape.depths.get(&start) {
            Some(&depth) if !self.shape.is_yaml => depth,
            // YAML's tree has no dashes and no aliases, and there the columns alone decide.
            _ => {
                let is_item = after_dash(text).is_some();
                let holds =
                    |level: &Level| level.column < column || (level.column == column && is_item && !level.is_item);
                self.open.iter().rposition(holds).map_or(0, |parent| parent + 1)
            }
        };
        self.place_comments(STEP * depth, column);
        self.open.truncate(depth);

        let (mut entry, mut dashes) = (text, String::new());
        while let Some(rest) = after_dash(entry) {
            self.open.push(Level { column, is_item: true });
            column += columns(before(entry, entry.len() - rest.len()));
            entry = rest;
            dashes += if rest.is_empty() { "-" } else { "- " };
        }
        let entry_start = start + text.len() - entry.len();
        let mark = self.shape.block_mark_in(entry_start..start + text.len());
        let is_only_mark = mark.is_some() && entry.starts_with(['|', '>', '&']) && !entry.contains(": ");
        if !entry.is_empty() && !is_only_mark {
            self.open.push(Level { column, is_item: false });
        }
        self.block = mark.map(|mark| self.begin_block(mark));
        self.awaits_children = entry.ends_with(':');

        let entry = self.shape.keys.contains(&entry_start).then(|| spaced(entry)).flatten().unwrap_or(entry.to_owned());
        let kind = if self.shape.steps.contains(&entry_start) { RowKind::Step } else { RowKind::Code };
        self.rows.push(OutputRow { kind, indent: STEP * depth, text: dashes + &entry });
    }

    fn begin_block(&self, mark: BlockMark) -> TextBlock {
        let owner = self.open.last().map_or(0, |level| level.column);
        let indent = STEP * self.open.len().saturating_sub(1) + mark.indent.unwrap_or(STEP);
        TextBlock { mark, owner, indent, margin: mark.indent.map(|digit| owner + digit) }
    }

    /// A comment lines up with the next line, unless it was further in: then it stays in the block that it ended.
    fn place_comments(&mut self, next_indent: usize, next_column: usize) {
        let mut deepest = usize::MAX;
        for (row, column) in self.comments.drain(..) {
            let level = self.open.iter().rposition(|level| level.column <= column && level.column > next_column);
            let is_child =
                self.awaits_children && self.open.last().is_some_and(|last| column > last.column.max(next_column));
            let depth = if is_child { self.open.len() } else { level.unwrap_or(0) };
            deepest = deepest.min((STEP * depth).max(next_indent));
            if let Some(row) = self.rows.get_mut(row) {
                row.indent = deepest;
            }
        }
    }

    /// The later lines of a value keep their order of margins, in steps of two from its key.
    fn place_continued(&mut self) {
        let key_column = self.open.last().map_or(0, |level| level.column);
        let mut margins: Vec<usize> = self.continued.iter().map(|&(_, column)| column).collect();
        margins.retain(|&column| column > key_column);
        margins.sort_unstable();
        margins.dedup();
        for (row, column) in self.continued.drain(..) {
            if let Some(row) = self.rows.get_mut(row) {
                let steps_in = margins.partition_point(|&margin| margin <= column);
                row.indent = STEP * (self.open.len().saturating_sub(1) + steps_in);
            }
        }
    }
}

fn columns(margin: &str) -> usize {
    margin.chars().map(width).sum()
}

/// A tab counts as two, as it does for the parser.
fn width(blank: char) -> usize {
    if blank == '\t' { 2 } else { 1 }
}

/// `key: value`, with one space. A space before a `#` would make it a comment.
fn spaced(entry: &str) -> Option<String> {
    let (key, value) = entry.split_once(':')?;
    let (key, value) = (key.trim_end_matches([' ', '\t']), value.trim_start_matches([' ', '\t']));
    let is_safe = key.chars().all(is_in_word) && !value.starts_with('#');
    is_safe.then(|| if value.is_empty() { format!("{key}:") } else { format!("{key}: {value}") })
}
