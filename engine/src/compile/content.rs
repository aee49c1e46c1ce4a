//! Turns the keys or the JSON text of a format into [`Content`]. Nodes given here are already expanded.

use indexmap::IndexMap;

use super::context::Context;
use super::json::{self, Placed};
use crate::diagnostic::{Code, NameRole};
use crate::expr::{Expr, Template};
use crate::program::Content;
use crate::source::Snippet;
use crate::syntax::{Keys, Node, report_duplicate};
use crate::value::{Name, Value};

/// The keys of a format that hold a list.
pub(super) const LIST_KEYS: [&str; 6] = ["cards", "items", "columns", "rows", "data", "fields"];
/// Those that hold one at any depth.
const INNER_LIST_KEYS: [&str; 2] = ["options", "buttons"];

pub(super) fn of_value(node: &Node, cx: &mut Context) -> Content {
    let is_binding = node.child("from").is_some() && node.child("template").is_some() && !node.is_item();
    if is_binding || (node.is_list() && !node.has_value()) {
        return of_list(node, cx);
    }
    match node.children() {
        [] if node.has_value() && !node.is_quoted() => of_unquoted(node, cx),
        [] if !node.has_value() => Content::Fixed(node.data(cx.report).to_json()),
        [only] if node.is_item() && (only.key().is_empty() || (only.has_value() && only.is_cut_at_inner_colon())) => {
            of_item_text(node, only, cx)
        }
        _ if node.has_value() => {
            Keys::of(node).finish(cx.report);
            of_text(node, cx)
        }
        _ => Content::Object(entries(&node.entries(|first| !first.has_value()), |_| false, cx)),
    }
}

/// `- items`, `"{{path}}"`, or `from:` with or without a `template:`.
pub(super) fn of_list(node: &Node, cx: &mut Context) -> Content {
    if node.has_value() {
        let text = node.text(cx.report);
        let Some(path) = sole_placeholder(&text) else {
            let help = "write `- item` lines, or \"{{path}}\" for the list in a variable";
            cx.report.add(Code::InvalidValue, node.value_span(), format!("`{}` takes a list", node.key())).help(help);
            return Content::List(Vec::new());
        };
        return Content::Each { from: Expr::parse_value(&path, &mut cx.parsing()), template: None };
    }
    let (items, others): (Vec<&Node>, Vec<&Node>) = node.children().iter().partition(|child| child.is_item());
    let mut keys = Keys::new(others);
    let bound = if items.is_empty() { binding(&mut keys, cx) } else { None };
    keys.finish(cx.report);
    bound.unwrap_or_else(|| Content::List(items.into_iter().map(|item| of_value(item, cx)).collect()))
}

/// Takes `from` and `template`.
pub(super) fn binding(keys: &mut Keys, cx: &mut Context) -> Option<Content> {
    let written = keys.take("from")?.word(cx.report);
    let from = Expr::parse_value(&sole_placeholder(&written).unwrap_or(written), &mut cx.parsing());
    let first_use = cx.uses.len();
    let template = keys.take("template").map(|template| Box::new(of_value(template, cx)));
    // A name in the template may be a key of the item, which nothing declares.
    for read in cx.uses.drain(first_use..) {
        read.mention_as(NameRole::ItemOrVariable, cx.report);
        cx.named.insert(read.root);
    }
    Some(Content::Each { from, template })
}

pub(super) fn entries(nodes: &[&Node], is_list: impl Fn(&Node) -> bool, cx: &mut Context) -> Vec<(String, Content)> {
    let keyed = by_key(nodes.iter().copied(), cx);
    let entry = |node: &Node| {
        let holds_list = is_list(node) || INNER_LIST_KEYS.iter().any(|key| node.is(key));
        (node.key().to_owned(), if holds_list { of_list(node, cx) } else { of_value(node, cx) })
    };
    keyed.into_values().map(entry).collect()
}

/// Lines whose keys the author chooses. One with no key is reported, and of two with the same key the later wins.
pub(super) fn by_key<'n>(nodes: impl IntoIterator<Item = &'n Node>, cx: &mut Context) -> IndexMap<Name, &'n Node> {
    let (strays, keyed): (Vec<&Node>, Vec<&Node>) = nodes.into_iter().partition(|node| node.key().is_empty());
    Keys::new(strays).finish(cx.report);
    let mut entries = IndexMap::new();
    for node in keyed {
        if entries.insert(node.key().into(), node).is_some() {
            report_duplicate(Code::DuplicateKey, node, cx.report);
        }
    }
    entries
}

/// Text, even if it looks like a number.
pub(super) fn of_text(node: &Node, cx: &mut Context) -> Content {
    of_snippet(&node.text(cx.report), cx)
}

/// JSON written as text. It is parsed here, and only its strings are templates.
pub(super) fn of_json_text(node: &Node, cx: &mut Context) -> Content {
    let text = node.text(cx.report);
    if let Some(path) = sole_placeholder(&text) {
        return Content::Value(Expr::parse_value(&path, &mut cx.parsing()));
    }
    match json::parse(&text) {
        Ok(placed) => of_placed(placed, cx),
        Err(error) => {
            let message = format!("`{}` is not valid JSON: {}", node.key(), error.cause);
            let help = "it is parsed before it is rendered, so put each `{{...}}` inside a JSON string";
            cx.report.add(Code::InvalidValue, error.span, message).help(help);
            Content::List(Vec::new())
        }
    }
}

/// What is within the braces, if the text is exactly one `{{...}}`.
pub(super) fn sole_placeholder(text: &Snippet) -> Option<Snippet> {
    let inside = text.text().trim().strip_prefix("{{")?.strip_suffix("}}")?;
    (!inside.contains("{{")).then(|| text.part(inside.trim()))
}

fn of_placed(placed: Placed, cx: &mut Context) -> Content {
    match placed {
        Placed::Text(text) => of_snippet(&text, cx),
        Placed::Scalar(value) => Content::Fixed(value),
        Placed::List(items) => Content::List(items.into_iter().map(|item| of_placed(item, cx)).collect()),
        Placed::Object(entries) => {
            let entry = |(key, value): (Snippet, Placed)| (key.text().to_owned(), of_placed(value, cx));
            Content::Object(entries.into_iter().map(entry).collect())
        }
    }
}

fn of_snippet(text: &Snippet, cx: &mut Context) -> Content {
    let template = Template::parse(text, &mut cx.parsing());
    template.as_constant().map(|text| Content::Fixed(text.into())).unwrap_or(Content::Text(template))
}

fn of_unquoted(node: &Node, cx: &mut Context) -> Content {
    match node.data(cx.report) {
        Value::Text(_) => of_text(node, cx),
        other => Content::Fixed(other.to_json()),
    }
}

fn of_item_text(item: &Node, entry: &Node, cx: &mut Context) -> Content {
    if entry.key().is_empty() { of_value(entry, cx) } else { of_snippet(&item.line(), cx) }
}
