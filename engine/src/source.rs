//! Source files, and the places in them that diagnostics and edges point at.

use std::fmt;
use std::ops::Range;

/// The two ways to write a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DocumentForm {
    Lines,
    Yaml,
}

/// One file of a flow: a document, a tool library or a message catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// `name` is the path that diagnostics show. In a folder it is relative to that folder, with `/` between parts.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// The name it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, exactly as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A range of bytes in the source at index `file`. Texts are never normalised, so a fix applies to the user's bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: u32,
    start: u32,
    end: u32,
}

/// It shows no place, so that two layouts of one flow print as the same program.
impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

impl Span {
    pub(crate) fn new(file: u32, bytes: Range<usize>) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: narrow(bytes.start), end: narrow(bytes.end.max(bytes.start)) }
    }

    pub(crate) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What lies after this span and before `next`.
    pub(crate) fn between(self, next: Span) -> Span {
        Span { start: self.end, end: next.start.max(self.end), ..self }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }
}

/// Text taken from a source, which can still say where each of its parts was written.
///
/// Equality ignores the place, so two spellings of one document give equal trees.
#[derive(Clone, Default)]
pub(crate) struct Snippet {
    text: String,
    span: Span,
    /// Where the text stops following the file, as at each line of a block: (offset in `text`, offset in the file).
    jumps: Vec<(usize, usize)>,
}

impl PartialEq for Snippet {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl Snippet {
    pub(crate) fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, jumps: Vec::new() }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// Adds `separator`, which the file does not hold, and then `text`, written at `span`.
    pub(crate) fn append(&mut self, separator: &str, text: &str, span: Span) {
        self.text.push_str(separator);
        let follows_on = span.bytes().start == self.span.bytes().end && self.unclamped_end() == span.bytes().start;
        if !follows_on {
            self.jumps.push((self.text.len(), span.bytes().start));
        }
        self.text.push_str(text);
        self.span = self.span.to(span);
    }

    /// Adds `separator`, which the file does not hold, and then `other`.
    pub(crate) fn join(&mut self, separator: &str, other: &Snippet) {
        let start = self.text.len() + separator.len();
        self.append(separator, &other.text, other.span);
        self.jumps.extend(other.jumps.iter().map(|&(at, offset)| (start + at, offset)));
    }

    /// Where the text would end in the file, had it followed the file since its last jump.
    fn unclamped_end(&self) -> usize {
        let (at, file_offset) = self.jumps.last().copied().unwrap_or((0, self.span.bytes().start));
        file_offset + self.text.len() - at
    }

    /// Where these bytes of the text were written.
    pub(crate) fn span_of(&self, part: Range<usize>) -> Span {
        Span::new(self.span.file, self.file_offset(part.start)..self.file_offset(part.end))
    }

    /// A part of the text, with its place. A range that is not within the text gives an empty snippet.
    pub(crate) fn slice(&self, part: Range<usize>) -> Snippet {
        let first = self.jumps.partition_point(|&(at, _)| at <= part.start);
        let inside = self.jumps.iter().skip(first).take_while(|&&(at, _)| at <= part.end);
        Snippet {
            jumps: inside.map(|&(at, offset)| (at - part.start, offset)).collect(),
            text: self.text.get(part.clone()).unwrap_or_default().to_owned(),
            span: self.span_of(part),
        }
    }

    /// The snippet for `part`, which must be a subslice of [`Snippet::text`], such as `str::trim` returns.
    pub(crate) fn part(&self, part: &str) -> Snippet {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len());
        self.slice(start..start + part.len())
    }

    /// The parts of `file`, its source's text, that it was joined from.
    pub(crate) fn written_parts<'f>(&self, file: &'f str) -> impl Iterator<Item = &'f str> {
        let starts = std::iter::once((0, self.span.bytes().start)).chain(self.jumps.iter().copied());
        let ends = self.jumps.iter().map(|&(at, _)| at).chain([self.text.len()]);
        starts.zip(ends).filter_map(|((at, offset), end)| {
            let length = self.text.get(at..end)?.trim_end().len();
            Some(file.get(offset..offset + length)?.trim_start())
        })
    }

    fn file_offset(&self, offset: usize) -> usize {
        let passed = self.jumps.partition_point(|&(at, _)| at <= offset);
        let latest = passed.checked_sub(1).and_then(|index| self.jumps.get(index));
        let (at, file_offset) = latest.copied().unwrap_or((0, self.span.bytes().start));
        (file_offset + offset - at).min(self.span.bytes().end)
    }
}

/// A place in a source, as people count: lines and characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub file: String,
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// Turns spans into lines and columns.
#[derive(Debug)]
pub(crate) struct SourceMap {
    files: Vec<(Source, Vec<usize>)>,
}

impl SourceMap {
    pub(crate) fn new(sources: Vec<Source>) -> Self {
        let with_lines = |source: Source| {
            let starts = line_starts(&source.text);
            (source, starts)
        };
        Self { files: sources.into_iter().map(with_lines).collect() }
    }

    /// The sources, each with the index that its spans carry.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (u32, &Source)> {
        (0..).zip(self.files.iter().map(|(source, _)| source))
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        self.files.get(span.file as usize).and_then(|(source, _)| source.text.get(span.bytes())).unwrap_or_default()
    }

    /// FNV-1a over every text. Saved sessions hold it, so it cannot be a hasher that may change between releases.
    pub(crate) fn fingerprint(&self) -> String {
        let bytes = self.files.iter().flat_map(|(source, _)| source.text.bytes().chain([0xff]));
        let hash =
            bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        format!("{hash:016x}")
    }

    pub(crate) fn line(&self, span: Span) -> usize {
        let starts = self.files.get(span.file as usize).map_or(&[][..], |(_, starts)| starts);
        starts.partition_point(|&start| start <= span.bytes().start).max(1)
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let line = self.line(span);
        let Some((source, starts)) = self.files.get(span.file as usize) else {
            return Location { file: String::new(), line, column: 1 };
        };
        let before = starts.get(line - 1).and_then(|&start| source.text.get(start..span.bytes().start));
        Location { file: source.name.clone(), line, column: before.unwrap_or_default().chars().count() + 1 }
    }

    /// Each column is counted on from the one before it, which keeps many places on one long line linear.
    pub(crate) fn locate_in_order(&self, spans: impl Iterator<Item = Span>) -> Vec<Location> {
        let mut locations = Vec::new();
        let mut previous = Span::default();
        for span in spans {
            let counted_on = locations.last().and_then(|location| self.count_on(previous, location, span));
            locations.push(counted_on.unwrap_or_else(|| self.locate(span)));
            previous = span;
        }
        locations
    }

    fn count_on(&self, earlier: Span, known: &Location, span: Span) -> Option<Location> {
        // Column 1 may lie before a byte order mark, which is no column.
        if known.column == 1 || earlier.file != span.file || known.line != self.line(span) {
            return None;
        }
        let (source, _) = self.files.get(span.file as usize)?;
        let passed = source.text.get(earlier.bytes().start..span.bytes().start)?;
        Some(Location { column: known.column + passed.chars().count(), ..known.clone() })
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends_line = |at: usize, byte: u8| byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let later = bytes.iter().enumerate().filter(|&(at, &byte)| ends_line(at, byte)).map(|(at, _)| at + 1);
    std::iter::once(first).chain(later).collect()
}
