//! Readers of lists, maps and plain data, whether they are written inline or on lines of their own.

use std::borrow::Cow;

use super::keys::report_stray;
use super::node::Style;
use super::readers::check_quotes;
use super::scan::{BracketError, inside_brackets, inside_quotes, split_comment};
use super::{DocumentForm, Node, report_too_deep, split_list, unquoted, without_comment};
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::value::{Object, Value};

const LIST_OF_VALUES: &str = "a list of single values: write `[a, b]`, or one `- a` a line";

impl Node {
    /// `[a, b]`, `a, b` or `- a` lines. The items are trimmed and unquoted.
    pub(crate) fn list(&self, report: &mut Report) -> Vec<Snippet> {
        let node = self.subject();
        let node = node.brackets_below().unwrap_or(node);
        if !node.has_value() {
            return node.children().iter().filter_map(|item| item.listed_value(node, report)).collect();
        }
        if node.style == Style::Quoted {
            return vec![node.value()];
        }
        let value = node.code(report);
        let items = match opening(value.text()) {
            None => split_list(&value),
            Some(Style::List) => match inside_brackets(value.text()) {
                Ok(inside) => split_list(&value.part(inside.unwrap_or(value.text()))),
                Err(fault) => {
                    node.report_brackets(fault, report);
                    Vec::new()
                }
            },
            Some(_) => {
                node.report_invalid(LIST_OF_VALUES, report);
                Vec::new()
            }
        };
        items.iter().map(|item| unquoted_item(item, report)).collect()
    }

    /// As [`Node::expanded`], but only for a value on the key's own line: the lines below may hold expressions.
    pub(crate) fn expanded_line(&self, report: &mut Report) -> Cow<'_, Node> {
        if self.has_value() { self.expanded(report) } else { Cow::Borrowed(self) }
    }

    /// Whether the whole value is an inline `[..]` or `{..}` of the line form.
    pub(crate) fn is_inline(&self) -> bool {
        self.opens_bracket() && matches!(inside_brackets(split_comment(self.raw(), "#").0), Ok(Some(_)))
    }

    /// The items of a one-line list that are written in quotes, which upstream keeps in some lists.
    pub(crate) fn quoted_items(&self) -> Vec<Snippet> {
        let value = self.value();
        let list = split_comment(value.text(), "#").0;
        let items = split_list(&value.part(list.trim_start_matches('[').trim_end_matches(']')));
        items.into_iter().filter(|item| self.is_unparsed() && inside_quotes(item.text()).is_some()).collect()
    }

    /// This node with each inline `[..]` or `{..}` value turned into children, at every depth.
    pub(crate) fn expanded(&self, report: &mut Report) -> Cow<'_, Node> {
        if !self.holds_brackets() {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        copy.expand(report);
        Cow::Owned(copy)
    }

    /// Numbers, booleans, null, text, lists and maps. Nothing in it is an expression or a template.
    pub(crate) fn data(&self, report: &mut Report) -> Value {
        self.expanded(report).expanded_data(report)
    }

    fn expanded_data(&self, report: &mut Report) -> Value {
        let entry = self.subject();
        if self.is_item && (entry.key.is_empty() || entry.is_cut_at_inner_colon()) && entry.has_value() {
            let mut text = entry.clone();
            text.value_start = 0;
            return text.scalar_data(report);
        }
        if self.has_value() {
            return self.scalar_data(report);
        }
        let entries = self.entries(|first| !first.has_value());
        if self.is_list() {
            let (items, strays): (Vec<&Node>, Vec<&Node>) = entries.into_iter().partition(|entry| entry.is_item);
            strays.into_iter().for_each(|stray| report_stray(stray, report));
            return items.into_iter().map(|item| item.expanded_data(report)).collect();
        }
        if entries.is_empty() && self.style != Style::Map { Value::Null } else { object_of(&entries, report).into() }
    }

    /// Whether the colon is part of a word, as in `10:30` or a URL.
    pub(crate) fn is_cut_at_inner_colon(&self) -> bool {
        self.line.text().get(..self.value_start).is_some_and(|head| head.ends_with(':'))
    }

    fn scalar_data(&self, report: &mut Report) -> Value {
        let written = if self.is_unparsed() { split_comment(self.raw(), "#").0 } else { self.raw() };
        // `007` is a code, not seven.
        let has_leading_zero = matches!(written.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let literal = match written {
            _ if self.style != Style::Plain || has_leading_zero => None,
            "true" => Some(true.into()),
            "false" => Some(false.into()),
            "null" => Some(Value::Null),
            _ => Value::written_number(written),
        };
        let Some(literal) = literal else { return self.text(report).text().into() };
        self.code(report);
        literal
    }

    /// The value of one `- a` line of `list`.
    fn listed_value(&self, list: &Node, report: &mut Report) -> Option<Snippet> {
        let entry = self.subject();
        if !self.is_item {
            list.report_invalid(LIST_OF_VALUES, report);
        } else if entry.is_item {
            self.report_invalid("a single value: write one after each dash", report);
        } else if entry.is_unparsed() {
            return Some(unquoted_item(&without_comment(&entry.line(), report), report));
        } else if entry.key.is_empty() {
            return Some(entry.value());
        } else {
            list.report_invalid("a list of single values: quote an item that holds `: `", report);
        }
        None
    }

    /// The only line below an empty key or a dash, if it is an inline list or map.
    fn brackets_below(&self) -> Option<&Node> {
        match self.children.as_slice() {
            [only] if !self.has_value() && only.key.is_empty() && only.opens_bracket() => self.children().first(),
            _ => None,
        }
    }

    fn opens_bracket(&self) -> bool {
        self.is_unparsed() && opening(self.raw()).is_some()
    }

    fn holds_brackets(&self) -> bool {
        self.form == DocumentForm::Lines && (self.opens_bracket() || self.children.iter().any(Node::holds_brackets))
    }

    fn expand(&mut self, report: &mut Report) {
        let takes_line_below = self.brackets_below().is_some();
        self.children.iter_mut().for_each(|child| child.expand(report));
        if takes_line_below && let Some(only) = self.children.pop_if(|only| !only.has_value()) {
            (self.style, self.children) = (only.style, only.children);
        } else if self.opens_bracket() {
            self.expand_value(report);
        }
    }

    fn expand_value(&mut self, report: &mut Report) {
        let value = without_comment(&self.value(), report);
        let parts = match inside_brackets(value.text()) {
            Ok(Some(inside)) => split_list(&value.part(inside)),
            Ok(None) => return,
            Err(fault) => {
                self.report_brackets(fault, report);
                self.children.clear();
                Vec::new()
            }
        };
        self.style = opening(value.text()).unwrap_or(Style::List);
        self.value_start = self.line.text().len();
        let mut children: Vec<Node> = match self.style {
            Style::List => parts.into_iter().map(item_of).collect(),
            _ => parts.into_iter().map(Node::from_line).collect(),
        };
        children.iter_mut().for_each(|child| child.expand(report));
        self.children.splice(..0, children);
    }

    fn report_brackets(&self, fault: BracketError, report: &mut Report) {
        // The lines below were meant to be within the brackets, so one report covers them too.
        self.children();
        match fault {
            BracketError::TooDeep => report_too_deep(self.value_span(), report),
            BracketError::Unmatched => {
                report
                    .add(Code::SyntaxError, self.value_span(), "the brackets of this value do not pair up")
                    .help("close each bracket, and quote any text that holds a bracket or ` #`");
            }
        }
    }
}

/// The kind of inline value that `text` starts. `{{` starts a template.
fn opening(text: &str) -> Option<Style> {
    match text.as_bytes() {
        [b'[', ..] => Some(Style::List),
        [b'{', b'{', ..] => None,
        [b'{', ..] => Some(Style::Map),
        _ => None,
    }
}

fn item_of(text: Snippet) -> Node {
    let mut item = Node::item(DocumentForm::Lines, text.span());
    item.children.push(Node::bare(DocumentForm::Lines, text));
    item
}

fn unquoted_item(item: &Snippet, report: &mut Report) -> Snippet {
    check_quotes(item, report);
    unquoted(item)
}

fn object_of(entries: &[&Node], report: &mut Report) -> Object {
    let mut object = Object::new();
    for entry in entries {
        if entry.key.is_empty() {
            report_stray(entry, report);
        } else if object.insert(entry.key().into(), entry.expanded_data(report)).is_some() {
            super::keys::report_duplicate(Code::DuplicateKey, entry, report);
        }
    }
    object
}
