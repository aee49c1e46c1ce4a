//! Lowers the YAML form to the tree of the line form.
//!
//! Events first become a flat list of tokens, in which each alias is a copy of its anchor's. That bounds the size of
//! the document before any of the tree is built.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::lines::{self, Line, pasting_help, range_in, without_byte_order_mark};
use super::node::Style;
use super::{
    Document, DocumentForm, MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, Node, ParsedFile, report_too_deep,
    report_too_many_nodes,
};
use crate::diagnostic::{Code, Report};
use crate::source::{Snippet, Span};

/// The text that a document may hold once its aliases are expanded.
const MAX_EXPANDED_BYTES: usize = 4 * MAX_FILE_BYTES;

pub(super) fn parse(file: u32, text: &str, report: &mut Report) -> ParsedFile {
    let (mut tokenizer, mut sections) = (Tokenizer::new(file, text), Vec::new());
    let scanned = tokenizer.run();
    if matches!(scanned, Err(YamlError::TooManyNodes(_) | YamlError::TooMuchText(_))) {
        tokenizer.tokens.clear();
    }
    let built = read_sections(&mut tokenizer.tokens.into_iter(), &mut sections);
    let is_whole = scanned.and(built).map_err(|error| report_error(error, report)).is_ok();
    ParsedFile { documents: vec![Document { form: DocumentForm::Yaml, sections }], is_whole }
}

fn report_error(error: YamlError, report: &mut Report) {
    match error {
        YamlError::Syntax { span, cause, help } => _ = report.add(Code::SyntaxError, span, cause).help(help),
        YamlError::TooDeep(span) => report_too_deep(span, report),
        YamlError::TooManyNodes(span) => report_too_many_nodes(span, report),
        YamlError::TooMuchText(span) => {
            let message = format!("aliases expand this document to more than {} MiB", MAX_EXPANDED_BYTES >> 20);
            report.add(Code::LimitExceeded, span, message).help("use fewer aliases");
        }
    }
}

enum YamlError {
    Syntax { span: Span, cause: String, help: &'static str },
    TooDeep(Span),
    TooManyNodes(Span),
    TooMuchText(Span),
}

fn syntax_error(span: Span, cause: impl Into<String>, help: &'static str) -> YamlError {
    YamlError::Syntax { span, cause: cause.into(), help }
}

#[derive(Clone)]
enum YamlToken {
    Scalar(Rc<Snippet>, Style),
    Open(Span, Style),
    Close,
}

struct Tokenizer<'t> {
    file: u32,
    text: &'t str,
    /// The last position that was looked up, as a count of characters and of bytes.
    cursor: (usize, usize),
    tokens: Vec<YamlToken>,
    anchors: BTreeMap<usize, Range<usize>>,
    /// The anchor and first token of each list or map that is open.
    open: Vec<(usize, usize)>,
    nodes: usize,
    bytes: usize,
}

impl<'t> Tokenizer<'t> {
    fn new(file: u32, text: &'t str) -> Self {
        let cursor = (0, text.len() - without_byte_order_mark(text).len());
        Self { file, text, cursor, tokens: Vec::new(), anchors: BTreeMap::new(), open: Vec::new(), nodes: 0, bytes: 0 }
    }

    fn run(&mut self) -> Result<(), YamlError> {
        for event in Parser::new_from_str(without_byte_order_mark(self.text)) {
            let (event, place) = event.map_err(|error| self.scan_error(&error))?;
            let span = Span::new(self.file, self.offset(place.start)..self.offset(place.end));
            let first_new = self.tokens.len();
            self.read(event, span)?;
            self.count_from(first_new, span)?;
        }
        Ok(())
    }

    fn scan_error(&mut self, error: &saphyr_parser::ScanError) -> YamlError {
        let at = self.offset(*error.marker());
        let span = Span::new(self.file, at..at);
        if error.info().contains("recursion limit") {
            return YamlError::TooDeep(span);
        }
        // The parser often stops one line after the cause.
        let read = lines::split(self.text).take_while(|line| range_in(self.text, line.margin).start <= at);
        let whole =
            |line: Line| self.text.get(range_in(self.text, line.margin).start..range_in(self.text, line.text).end);
        let (previous, last) =
            read.filter(|line| !line.is_skipped()).fold((None, None), |(_, last), line| (last, whole(line)));
        let help = match [last, previous].into_iter().flatten().find_map(pasting_help) {
            Some(help) => help,
            None if error.info().contains("tab") => "indent with spaces",
            None => "check the indentation, and quote any value that holds `: ` or starts with a bracket",
        };
        syntax_error(span, format!("this is not valid YAML: {}", error.info()), help)
    }

    /// Markers count characters. Each lies near the last, so moving a cursor keeps the conversion linear.
    fn offset(&mut self, marker: Marker) -> usize {
        let (characters, bytes) = &mut self.cursor;
        while *characters < marker.index() && *bytes < self.text.len() {
            (*characters, *bytes) = (*characters + 1, self.text.ceil_char_boundary(*bytes + 1));
        }
        while *characters > marker.index() {
            (*characters, *bytes) = (*characters - 1, self.text.floor_char_boundary(*bytes - 1));
        }
        *bytes
    }

    fn read(&mut self, event: Event, span: Span) -> Result<(), YamlError> {
        match event {
            Event::DocumentStart(_) if !self.tokens.is_empty() => {
                return Err(syntax_error(span, "a second YAML document begins here", "move it to a file of its own"));
            }
            Event::Scalar(.., Some(_)) | Event::SequenceStart(_, Some(_)) | Event::MappingStart(_, Some(_)) => {
                return Err(syntax_error(
                    span,
                    "YAML tags are not read",
                    "remove the tag, or quote text that starts with `!`",
                ));
            }
            Event::Scalar(content, style, anchor, None) => {
                self.tokens.push(self.scalar(&content, style, span));
                self.name(anchor, self.tokens.len() - 1);
            }
            Event::SequenceStart(anchor, None) => self.begin(anchor, span, Style::List)?,
            Event::MappingStart(anchor, None) => self.begin(anchor, span, Style::Map)?,
            Event::SequenceEnd | Event::MappingEnd => {
                self.tokens.push(YamlToken::Close);
                let (anchor, first) = self.open.pop().unwrap_or_default();
                self.name(anchor, first);
            }
            Event::Alias(anchor) => {
                let unfinished = || syntax_error(span, "this alias lies within its own anchor", "write the value out");
                self.tokens.extend_from_within(self.anchors.get(&anchor).cloned().ok_or_else(unfinished)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, anchor: usize, span: Span, style: Style) -> Result<(), YamlError> {
        if self.open.len() > MAX_DEPTH {
            return Err(YamlError::TooDeep(span));
        }
        self.open.push((anchor, self.tokens.len()));
        self.tokens.push(YamlToken::Open(span, style));
        Ok(())
    }

    /// Gives `anchor` the tokens from `first` on. The parser numbers anchors from 1.
    fn name(&mut self, anchor: usize, first: usize) {
        if anchor > 0 {
            self.anchors.insert(anchor, first..self.tokens.len());
        }
    }

    fn count_from(&mut self, first: usize, span: Span) -> Result<(), YamlError> {
        for token in self.tokens.get(first..).unwrap_or_default() {
            self.nodes += usize::from(!matches!(token, YamlToken::Close));
            if let YamlToken::Scalar(text, _) = token {
                self.bytes += text.text().len();
            }
        }
        if self.nodes > MAX_NODES {
            return Err(YamlError::TooManyNodes(span));
        }
        if self.bytes > MAX_EXPANDED_BYTES { Err(YamlError::TooMuchText(span)) } else { Ok(()) }
    }

    fn scalar(&self, content: &str, written: ScalarStyle, span: Span) -> YamlToken {
        // The span starts at the anchor, if there is one, and takes in a quote or a block's first line.
        let whole = self.text.get(span.bytes()).unwrap_or_default();
        let after_anchor = |name: &'t str| name.trim_start_matches(|letter: char| !letter.is_whitespace()).trim_start();
        let body = whole.strip_prefix('&').map_or(whole, after_anchor);
        let locate = |content: &str, body: &str| self.locate(content, written, body);
        let (text, style) = match written {
            ScalarStyle::Plain if matches!(content, "True" | "TRUE" | "False" | "FALSE" | "Null" | "NULL") => {
                (Snippet::new(content.to_lowercase(), locate(content, body).span()), Style::Plain)
            }
            ScalarStyle::Plain => (locate(if content == "~" { "" } else { content }, body), Style::Plain),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                (locate(content, body.get(1..).unwrap_or(body)), Style::Quoted)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let lines: Vec<&str> = content.trim_end().lines().map(str::trim_end).collect();
                (
                    locate(
                        &lines.join("\n"),
                        body.trim_start_matches(|letter| !matches!(letter, '\r' | '\n')).trim_start(),
                    ),
                    Style::Block,
                )
            }
        };
        YamlToken::Scalar(Rc::new(text), style)
    }

    /// Lines a scalar's content up with `rest`, the slice it was written in, which differs by escapes and folded lines.
    fn locate(&self, content: &str, style: ScalarStyle, mut rest: &str) -> Snippet {
        let span_of = |rest: &str, width: usize| {
            let start = range_in(self.text, rest).start;
            Span::new(self.file, start..start + width)
        };
        if rest.starts_with(content) && !content.ends_with(['\\', '\'']) {
            return Snippet::new(content, span_of(rest, content.len()));
        }
        let mut located = Snippet::new("", span_of(rest, 0));
        for character in content.chars() {
            if !character.is_whitespace() {
                let is_escape = |letter| letter == '\\' && style == ScalarStyle::DoubleQuoted;
                rest = rest.trim_start_matches(|letter| letter != character && !is_escape(letter));
            }
            let width = rest.floor_char_boundary(written_width(character, style, rest));
            located.append("", character.encode_utf8(&mut [0; 4]), span_of(rest, width));
            rest = rest.get(width..).unwrap_or(rest);
        }
        located
    }
}

/// How many bytes at the start of `written` stand for `character`. None do for a blank that folding made.
fn written_width(character: char, style: ScalarStyle, written: &str) -> usize {
    match (style, written.as_bytes()) {
        (ScalarStyle::DoubleQuoted, [b'\\', b'x', ..]) => r"\x00".len(),
        (ScalarStyle::DoubleQuoted, [b'\\', b'u', ..]) => r"\u0000".len(),
        (ScalarStyle::DoubleQuoted, [b'\\', b'U', ..]) => r"\U00000000".len(),
        (ScalarStyle::DoubleQuoted, [b'\\', ..]) | (ScalarStyle::SingleQuoted, [b'\'', ..]) => 2,
        _ if character.is_whitespace() && !written.starts_with(character) => 0,
        _ => written.chars().next().map_or(0, char::len_utf8),
    }
}

type Tokens = std::vec::IntoIter<YamlToken>;

/// This and the readers below add to a list that their caller owns, so that what precedes an error is kept.
fn read_sections(tokens: &mut Tokens, sections: &mut Vec<Node>) -> Result<(), YamlError> {
    let span = match tokens.next() {
        Some(YamlToken::Open(_, Style::Map)) => return map_entries(tokens, 0, sections),
        Some(YamlToken::Open(span, _)) => span,
        Some(YamlToken::Scalar(text, _)) => text.span(),
        Some(YamlToken::Close) | None => return Ok(()),
    };
    Err(syntax_error(span, "a YAML document must be a map of sections", "begin it with `agent: Name`"))
}

fn map_entries(tokens: &mut Tokens, depth: usize, entries: &mut Vec<Node>) -> Result<(), YamlError> {
    loop {
        let key = match tokens.next() {
            Some(YamlToken::Scalar(key, _)) => Rc::unwrap_or_clone(key),
            Some(YamlToken::Open(span, _)) => {
                let help = "quote a value that starts with `{{`";
                return Err(syntax_error(span, "a key cannot be a list or a map", help));
            }
            Some(YamlToken::Close) | None => return Ok(()),
        };
        map_value(entries.push_mut(Node::bare(DocumentForm::Yaml, key)), tokens, depth)?;
    }
}

/// Turns `node`, which holds only a key, into the entry of that key.
fn map_value(node: &mut Node, tokens: &mut Tokens, depth: usize) -> Result<(), YamlError> {
    let is_assignment = node.raw().contains(" = ");
    node.key = 0..node.line.text().len();
    node.value_start = node.key.end;
    match tokens.next() {
        // YAML cuts `a = b ? "c" : "d"` at its colon. Put it together again, as the bare text that it is.
        Some(YamlToken::Scalar(value, style)) if is_assignment => {
            let text = if style == Style::Quoted { string_literal(value.text()) } else { value.text().to_owned() };
            node.line.append(" : ", &text, value.span());
            (node.key, node.value_start) = (0..0, 0);
        }
        Some(YamlToken::Scalar(value, style)) => {
            node.line.join(": ", &value);
            node.value_start += ": ".len();
            node.style = style;
        }
        Some(YamlToken::Open(span, style)) => fill(node, span, style, tokens, depth)?,
        Some(YamlToken::Close) | None => {}
    }
    Ok(())
}

/// As an expression writes it, which has no escape for a character beyond ASCII.
fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn list_items(tokens: &mut Tokens, depth: usize, items: &mut Vec<Node>) -> Result<(), YamlError> {
    loop {
        match tokens.next() {
            Some(YamlToken::Scalar(text, style)) => {
                let mut entry = Node::bare(DocumentForm::Yaml, Rc::unwrap_or_clone(text));
                entry.style = style;
                items.push_mut(Node::item(DocumentForm::Yaml, entry.span())).children.push(entry);
            }
            Some(YamlToken::Open(span, style)) => {
                fill(items.push_mut(Node::item(DocumentForm::Yaml, span)), span, style, tokens, depth)?;
            }
            Some(YamlToken::Close) | None => return Ok(()),
        }
    }
}

/// Reads the list or map that opened at `span` as the children of `node`. Aliases may have made it too deep.
fn fill(node: &mut Node, span: Span, style: Style, tokens: &mut Tokens, depth: usize) -> Result<(), YamlError> {
    if depth >= MAX_DEPTH {
        return Err(YamlError::TooDeep(span));
    }
    let read = if style == Style::List { list_items } else { map_entries };
    node.style = style;
    read(tokens, depth + 1, &mut node.children)
}
