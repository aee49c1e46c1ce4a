//! The tree that both forms give.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::DocumentForm;
use super::keys::report_stray;
use super::lines::range_in;
use super::scan::{inside_quotes, split_comment, split_key};
use crate::diagnostic::Report;
use crate::source::{Snippet, Span};

/// How a node's value was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// As it stands. In the line form it may hold quotes and brackets that nothing has read yet.
    Plain,
    /// A YAML scalar whose quotes are gone.
    Quoted,
    /// After `|` or `>`.
    Block,
    /// A YAML sequence or an expanded `[..]`. This tells an empty one from no value.
    List,
    /// A YAML map or an expanded `{..}`.
    Map,
}

/// `key: value`, `key:`, bare text (which has no key), or a list item.
///
/// An item has neither key nor value. Its children are its *entries*: what follows the dash, and then the lines that
/// line up with that. Equality ignores places, the form and the case of keys.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(super) form: DocumentForm,
    pub(super) style: Style,
    pub(super) is_item: bool,
    /// Key, colon and value. For an item it is empty, and placed at the dash.
    pub(super) line: Snippet,
    pub(super) key: Range<usize>,
    pub(super) value_start: usize,
    pub(super) children: Vec<Node>,
    pub(super) portable_header: bool,
    /// Shared with its copies, since the compiler reads an expanded copy in its place.
    read: Rc<Read>,
}

/// What the compiler has looked at, for [`Node::report_unread`].
#[derive(Debug, Default)]
struct Read {
    value: Cell<bool>,
    children: Cell<bool>,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.is_item == other.is_item
            && self.key().eq_ignore_ascii_case(other.key())
            && self.raw() == other.raw()
            && self.children == other.children
    }
}

impl Node {
    pub(super) fn bare(form: DocumentForm, text: Snippet) -> Self {
        Self {
            form,
            style: Style::Plain,
            is_item: false,
            line: text,
            key: 0..0,
            value_start: 0,
            children: Vec::new(),
            portable_header: true,
            read: Rc::default(),
        }
    }

    pub(super) fn item(form: DocumentForm, dash: Span) -> Self {
        Self { is_item: true, ..Self::bare(form, Snippet::new("", dash)) }
    }

    /// Reads `key: value`, or bare text, by the rules of the line form.
    pub(crate) fn from_line(line: Snippet) -> Self {
        let whole = line.text();
        let parts = split_key(whole).map(|(key, value)| (range_in(whole, key), whole.len() - value.len()));
        let (key, value_start) = parts.unwrap_or_default();
        Self { key, value_start, ..Self::bare(DocumentForm::Lines, line) }
    }

    pub(crate) fn form(&self) -> DocumentForm {
        self.form
    }

    /// The key, else the bare text, else an item's first entry.
    pub(crate) fn span(&self) -> Span {
        match self.children.first() {
            Some(entry) if self.is_item => entry.span(),
            _ if self.key.is_empty() => self.line.span(),
            _ => self.line.span_of(self.key.clone()),
        }
    }

    /// The key with its place, for a key that is a name.
    pub(crate) fn name(&self) -> Snippet {
        self.line.slice(self.key.clone())
    }

    /// The value, else [`Node::span`].
    pub(crate) fn value_span(&self) -> Span {
        if self.has_value() { self.line.span_of(self.value_start..self.line.text().len()) } else { self.span() }
    }

    /// Empty for bare text and for an item.
    pub(crate) fn key(&self) -> &str {
        self.line.text().get(self.key.clone()).unwrap_or_default()
    }

    /// Whether this is its key, in any case. `camelCase` equals `snake_case`.
    pub(crate) fn is(&self, key: &str) -> bool {
        let own = self.key();
        let letters = |byte: u8| (byte != b'_').then_some(byte.to_ascii_lowercase());
        own.eq_ignore_ascii_case(key)
            || (own.bytes().filter_map(letters).eq(key.bytes().filter_map(letters))
                && (is_camel_case(own) || is_camel_case(key)))
    }

    pub(crate) fn is_item(&self) -> bool {
        self.is_item
    }

    /// Whether it holds a list, even an empty one. An inline list of the line form counts once it is expanded.
    pub(crate) fn is_list(&self) -> bool {
        self.style == Style::List || self.children.first().is_some_and(Node::is_item)
    }

    pub(crate) fn children(&self) -> &[Node] {
        self.read.children.set(true);
        &self.children
    }

    /// The children of a key with no value. Lines below a value are left unread, and so are reported.
    pub(crate) fn children_unless_valued(&self) -> &[Node] {
        if self.has_value() { &[] } else { self.children() }
    }

    /// An item's entries as they are written, or any other line alone.
    pub(crate) fn without_dash(&self) -> &[Node] {
        if self.is_item { self.children() } else { std::slice::from_ref(self) }
    }

    /// The last child with this key.
    pub(crate) fn child(&self, key: &str) -> Option<&Node> {
        self.children().iter().rfind(|child| child.is(key))
    }

    /// Whether anything but a comment follows the colon.
    pub(crate) fn has_value(&self) -> bool {
        !self.raw().is_empty() || matches!(self.style, Style::Quoted | Style::Block)
    }

    /// Whether the value is a `|` or `>` block.
    pub(crate) fn is_block(&self) -> bool {
        self.subject().style == Style::Block
    }

    pub(crate) fn is_quoted(&self) -> bool {
        let node = self.subject();
        node.style == Style::Quoted || (node.is_unparsed() && inside_quotes(split_comment(node.raw(), "#").0).is_some())
    }

    /// The value or bare text, trimmed. The quotes of the line form are kept.
    pub(crate) fn raw(&self) -> &str {
        self.line.text().get(self.value_start..).unwrap_or_default()
    }

    /// Key, colon and value together, for a parent that reads the line itself. For an item, its first entry's.
    pub(crate) fn line(&self) -> Snippet {
        match self.children.first() {
            Some(entry) if self.is_item => entry.line(),
            _ => {
                self.read.value.set(true);
                self.line.clone()
            }
        }
    }

    /// An item's entries, with the first entry's children lifted beside it unless `keeps` holds for that entry, as it
    /// should for `- SET:`. A list or a condition below an empty key always stays. For another node, its children.
    pub(crate) fn entries(&self, keeps: impl Fn(&Node) -> bool) -> Vec<&Node> {
        match self.children().split_first() {
            Some((first, others)) if self.is_item && !first.has_value_below() && !keeps(first) => {
                std::iter::once(first).chain(first.children()).chain(others).collect()
            }
            _ => self.children.iter().collect(),
        }
    }

    fn has_value_below(&self) -> bool {
        let is_condition = ["when", "if", "condition"].iter().any(|key| self.is(key));
        !self.has_value() && (is_condition || (self.is_list() && !self.is("else")))
    }

    /// The node that readers read: an item's only entry, else this one.
    pub(super) fn subject(&self) -> &Node {
        match self.children.as_slice() {
            [entry] if self.is_item && !entry.is_item => entry,
            _ => self,
        }
    }

    /// The value with its place. With no value it is empty, and placed at the key.
    pub(super) fn value(&self) -> Snippet {
        self.read.value.set(true);
        if self.has_value() { self.line.part(self.raw()) } else { Snippet::new("", self.span()) }
    }

    /// Whether the value's quotes, brackets and comments are still in it.
    pub(super) fn is_unparsed(&self) -> bool {
        self.form == DocumentForm::Lines && self.style == Style::Plain
    }

    pub(super) fn report_unread(&self, report: &mut Report) {
        let is_passed_over = self.read.value.get() && !self.read.children.get();
        for child in &self.children {
            if !is_passed_over {
                child.report_unread(report);
            } else if child.key.is_empty() {
                report_stray(child, report);
            } else {
                child.report_skipped(report);
            }
        }
    }

    /// For a description, which nothing reads. Its text may run on below, but a key there was meant for the block.
    pub(crate) fn skip_prose(&self, report: &mut Report) {
        let is_key = |line: &&Node| !line.key.is_empty() && !line.key().contains(char::is_whitespace);
        if self.has_value() {
            self.children.iter().filter(is_key).for_each(|key| key.report_skipped(report));
        }
    }

    fn report_skipped(&self, report: &mut Report) {
        let message = format!("`{}` is indented under a line that takes no keys, and is skipped", self.key());
        report
            .add(super::guards::code_for_skipped(self), self.span(), message)
            .help("line it up with the keys that it belongs to");
    }
}

fn is_camel_case(key: &str) -> bool {
    key.as_bytes().array_windows().any(|[first, second]| first.is_ascii_lowercase() && second.is_ascii_uppercase())
}
