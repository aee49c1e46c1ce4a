//! The parser of the line form: indentation, list items, blocks and values that run over several lines.

use std::collections::BTreeSet;
use std::iter::Peekable;

use super::lines::{self, Line, NO_BREAK_SPACE, columns, range_in};
use super::node::Style;
use super::scan::{Brackets, report_comment, split_comment};
use super::{
    Document, DocumentForm, MAX_DEPTH, MAX_DOCUMENTS, MAX_NODES, Node, ParsedFile, report_too_deep,
    report_too_many_nodes,
};
use crate::diagnostic::{Code, Report};
use crate::source::{Snippet, Span};

/// Keys whose values are prose or a regex, where an open bracket is only a character.
const TEXT_KEYS: &[&str] = &[
    "description",
    "extraction_pattern",
    "goal",
    "label",
    "log",
    "message",
    "pattern",
    "persona",
    "plain_text",
    "present",
    "prompt",
    "reason",
    "respond",
    "retry_prompt",
    "summary",
    "text",
];

pub(super) fn parse(file: u32, text: &str, report: &mut Report) -> ParsedFile {
    let lines = lines::split(text).peekable();
    let mut parser = LineParser {
        file,
        text,
        lines,
        open: Vec::new(),
        sections: Vec::new(),
        never_closed: BTreeSet::new(),
        nodes: 0,
        report,
    };
    parser.check_margins();
    while let Some(line) = parser.lines.find(|line| !line.is_skipped()) {
        parser.read_line(line);
        if parser.nodes > MAX_NODES {
            report_too_many_nodes(parser.span(line.text), parser.report);
            return ParsedFile::default();
        }
    }
    parser.close_while(|_| true);
    into_documents(parser.sections, report)
}

/// A node that later lines may still join.
struct Open {
    node: Node,
    column: usize,
    follows_dash: bool,
}

impl Open {
    /// A list may be level with its key. So may bare lines with `- SET:`, which is where one more tab puts them.
    fn holds(&self, node: &Node, column: usize) -> bool {
        let awaits_value = || !self.node.key.is_empty() && !self.node.has_value();
        let may_be_level = node.is_item || (self.follows_dash && node.key.is_empty());
        self.column < column || (self.column == column && may_be_level && awaits_value())
    }
}

struct LineParser<'t, 'r, L: Iterator> {
    file: u32,
    text: &'t str,
    lines: Peekable<L>,
    /// From the outermost in.
    open: Vec<Open>,
    sections: Vec<Node>,
    /// Where the lines begin whose brackets are known not to close.
    never_closed: BTreeSet<usize>,
    nodes: usize,
    report: &'r mut Report,
}

impl<'t, L: Iterator<Item = Line<'t>> + Clone> LineParser<'t, '_, L> {
    fn span(&self, part: &str) -> Span {
        Span::new(self.file, range_in(self.text, part))
    }

    fn snippet(&self, part: &str) -> Snippet {
        Snippet::new(part, self.span(part))
    }

    fn check_margins(&mut self) {
        if !self.text.contains('\t') && !self.text.contains(NO_BREAK_SPACE) {
            return;
        }
        let mut indented = self.lines.clone().filter(|line| !line.is_skipped() && line.indent > 0).peekable();
        let uses_tabs = indented.peek().is_some_and(|first| first.margin.starts_with('\t'));
        let is_odd = |line: &Line| line.margin.contains(NO_BREAK_SPACE) || line.margin.starts_with('\t') != uses_tabs;
        let Some(line) = indented.find(is_odd) else { return };
        let message = if line.margin.contains(NO_BREAK_SPACE) {
            "this line is indented with a no-break space, which counts as one column"
        } else {
            "this file is indented with both tabs and spaces; a tab counts as two columns"
        };
        self.report.add(Code::MixedIndent, self.span(line.margin), message).help("indent with plain spaces only");
    }

    fn read_line(&mut self, line: Line<'t>) {
        let (mut text, mut column, mut dash) = (line.text, line.indent, None);
        while let Some(rest) = text.strip_prefix('-').filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))
        {
            if !self.place(Node::item(DocumentForm::Lines, self.span(text)), column, false) {
                return;
            }
            let entry = rest.trim_start();
            dash = Some(column);
            column += 1 + columns(rest.strip_suffix(entry).unwrap_or_default());
            text = entry;
        }
        if !text.is_empty() {
            let entry = self.read_entry(line, text, column, dash);
            self.place(entry, column, dash.is_some());
        }
    }

    /// Reads `text`, the part of `line` from `column` on, and any later lines that its value takes.
    fn read_entry(&mut self, line: Line<'t>, text: &'t str, column: usize, dash: Option<usize>) -> Node {
        let mut node = Node::from_line(self.snippet(text));
        let (head, value) = text.split_at(node.value_start);
        let (kept, comment) = match value.starts_with('#') && head.ends_with(char::is_whitespace) {
            true => ("", Some(value)),
            false => split_comment(value, "#"),
        };
        let is_block = matches!(kept, "|" | "|-" | "|+" | ">" | ">-" | ">+");
        node.portable_header = comment.is_none() && (line.indent == 0 || (line.margin == "  " && !line.ends_in_blanks));
        if kept.is_empty() || is_block {
            self.drop_comment(comment);
            node.line = self.snippet(head);
        }
        if is_block {
            let owner = dash.filter(|_| node.key.is_empty()).unwrap_or(column);
            node.style = Style::Block;
            self.read_block(&mut node.line, owner, kept.starts_with('>'));
        } else if may_continue(&node)
            && !self.never_closed.contains(&range_in(self.text, line.text).start)
            && let Some(count) = self.lines_until_closed(value, dash.unwrap_or(column))
        {
            node.line = self.join(text, count);
        }
        self.join_return_type(&mut node, column);
        node
    }

    /// A signature's `-> type` may stand on the next line.
    fn join_return_type(&mut self, signature: &mut Node, column: usize) {
        if signature.key.is_empty()
            && signature.is_unparsed()
            && signature.raw().ends_with(')')
            && let Some(line) = self.lines.next_if(|line| line.text.starts_with("->"))
        {
            let count = self.lines_until_closed(line.text, column).unwrap_or_default();
            signature.line.join(" ", &self.join(line.text, count));
        }
    }

    fn drop_comment(&mut self, comment: Option<&str>) {
        if let Some(comment) = comment {
            report_comment(self.span(comment), "it is dropped here, and upstream may misread the line", self.report);
        }
    }

    /// Appends the lines that are deeper than `column`.
    fn read_block(&mut self, block: &mut Snippet, column: usize, folds: bool) {
        let mut indent = None;
        let mut blank_lines = 0;
        while let Some(line) = self.lines.next_if(|line| line.indent > column || line.is_skipped()) {
            if line.text.is_empty() {
                blank_lines += 1;
            } else if line.indent > column {
                let separator = match (indent, folds, blank_lines) {
                    (None, ..) => String::new(),
                    (_, true, 0) => " ".to_owned(),
                    _ => "\n".repeat(blank_lines + usize::from(!folds)),
                };
                let margin = line.margin_beyond(*indent.get_or_insert(line.indent));
                let bytes = range_in(self.text, margin).start..range_in(self.text, line.text).end;
                let text = self.text.get(bytes).filter(|_| !folds).unwrap_or(line.text);
                block.append(&separator, text, self.span(text));
                blank_lines = 0;
            }
        }
    }

    /// How many more lines it takes to close the brackets that `value` leaves open, if they do close.
    fn lines_until_closed(&mut self, value: &'t str, column: usize) -> Option<usize> {
        let mut passed = Vec::new();
        let count = self.search_for_closer(value, column, &mut passed);
        if count.is_none() {
            // A search from any of these lines would fail too. Skipping those searches keeps the parser linear.
            self.never_closed.extend(passed.iter().map(|(line, _)| range_in(self.text, line.text).start));
        }
        count.filter(|&count| count > 0)
    }

    /// `passed` holds the later lines whose own brackets are still open, each with the depth before it.
    fn search_for_closer(&self, value: &'t str, column: usize, passed: &mut Vec<(Line<'t>, usize)>) -> Option<usize> {
        let mut brackets = Brackets::default();
        let mut previous = without_comments(value);
        brackets.read(previous).ok()?;
        let mut later = self.lines.clone().filter(|line| !line.is_skipped());
        let mut count = 0;
        while !brackets.are_closed() {
            let line = later.next()?;
            let is_invited = previous.ends_with([',', '(', '[', '{']);
            if line.indent <= column && !is_invited && super::scan::split_key(line.text).is_some() {
                passed.retain(|(opener, _)| line.indent <= opener.indent);
                return None;
            }
            let depth = brackets.depth();
            previous = without_comments(line.text);
            let outcome = brackets.read(previous);
            passed.push((line, depth));
            while passed.pop_if(|(_, before)| *before >= brackets.depth()).is_some() {}
            outcome.ok()?;
            count += 1;
        }
        Some(count)
    }

    /// Joins `first` and the next `count` lines with spaces. Comments are dropped, or they would hide what follows.
    fn join(&mut self, first: &'t str, count: usize) -> Snippet {
        self.drop_comment(split_comment(first, "#").1);
        let mut joined = self.snippet(without_comments(first));
        for _ in 0..count {
            let Some(line) = self.lines.find(|line| !line.is_skipped()) else { break };
            self.drop_comment(split_comment(line.text, "#").1);
            let text = without_comments(line.text);
            joined.append(" ", text, self.span(text));
        }
        joined
    }

    /// Puts `node` under the nearest open node that holds it. If that is too deep, skips it and its children.
    fn place(&mut self, node: Node, column: usize, follows_dash: bool) -> bool {
        self.close_while(|open| !open.holds(&node, column));
        if self.open.len() > MAX_DEPTH {
            report_too_deep(node.span(), self.report);
            while self.lines.next_if(|line| line.indent >= column || line.is_skipped()).is_some() {}
            return false;
        }
        self.nodes += 1;
        self.open.push(Open { node, column, follows_dash });
        true
    }

    fn close_while(&mut self, is_finished: impl Fn(&Open) -> bool) {
        while let Some(closed) = self.open.pop_if(|open| is_finished(open)) {
            self.open.last_mut().map_or(&mut self.sections, |parent| &mut parent.node.children).push(closed.node);
        }
    }
}

fn without_comments(text: &str) -> &str {
    split_comment(split_comment(text, "#").0, "//").0
}

/// Whether the value could be a list, map, signature or expression with a bracket still open.
fn may_continue(node: &Node) -> bool {
    let value = node.raw();
    value.contains(['(', '[', '{']) && (value.starts_with(['[', '{']) || !TEXT_KEYS.iter().any(|key| node.is(key)))
}

/// Starts a document at each further `AGENT:`, and moves steps at column 0 under their `FLOW:`.
fn into_documents(nodes: Vec<Node>, report: &mut Report) -> ParsedFile {
    let mut documents = Vec::new();
    let mut sections: Vec<Node> = Vec::new();
    let mut is_named = false;
    for node in nodes {
        if matches!(node.key(), "AGENT" | "SUPERVISOR") && std::mem::replace(&mut is_named, true) {
            documents.push(Document { form: DocumentForm::Lines, sections: std::mem::take(&mut sections) });
            if documents.len() >= MAX_DOCUMENTS {
                let message = format!("this file holds more than {MAX_DOCUMENTS} documents");
                report.add(Code::LimitExceeded, node.span(), message).help("split it into several flows");
                return ParsedFile { documents, is_whole: false };
            }
            report
                .add(Code::NotPortable, node.span(), "a second document begins here; upstream reads one a file")
                .help("move it to a file of its own");
        }
        match sections.last_mut() {
            Some(flow) if flow.key() == "FLOW" && is_step_header(&node) => flow.children.push(node),
            _ => sections.push(node),
        }
    }
    documents.push(Document { form: DocumentForm::Lines, sections });
    ParsedFile { documents, is_whole: true }
}

fn is_step_header(node: &Node) -> bool {
    !node.has_value() && node.key().contains(char::is_lowercase)
}
