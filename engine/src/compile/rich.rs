//! Reads `RICH_CONTENT` (or `FORMATS`) and `ACTIONS`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::content::{self, LIST_KEYS};
use super::context::Context;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{Content, RichContent, RichFormat};
use crate::syntax::{Keys, Node};

/// How a format's value is written.
#[derive(Clone, Copy)]
enum Notation {
    Text,
    Html,
    Json,
    /// Keys. With the key that holds its list, if it has one.
    Keys(Option<&'static str>),
}

const CAROUSEL: (&str, Notation) = ("carousel", Notation::Keys(Some("cards")));

const FORMATS: [(&str, Notation); 19] = [
    ("markdown", Notation::Text),
    ("html", Notation::Html),
    ("adaptive_card", Notation::Json),
    ("slack", Notation::Json),
    ("ag_ui", Notation::Json),
    ("whatsapp", Notation::Json),
    CAROUSEL,
    ("quick_replies", Notation::Keys(Some("items"))),
    ("list", Notation::Keys(Some("items"))),
    ("image", Notation::Keys(None)),
    ("video", Notation::Keys(None)),
    ("audio", Notation::Keys(None)),
    ("file", Notation::Keys(None)),
    ("kpi", Notation::Keys(None)),
    ("table", Notation::Keys(Some("rows"))),
    ("chart", Notation::Keys(Some("data"))),
    ("form", Notation::Keys(Some("fields"))),
    ("progress", Notation::Keys(None)),
    ("feedback", Notation::Keys(None)),
];

const ELEMENT_TYPES: [&str; 3] = ["button", "select", "input"];

/// From the keys of a step or a branch.
pub(super) fn beside_message(keys: &mut Keys, cx: &mut Context) -> RichContent {
    read(keys, &[CAROUSEL], cx)
}

/// From the keys under a text or of a named template, where any format may stand on its own.
pub(super) fn below_message(keys: &mut Keys, cx: &mut Context) -> RichContent {
    read(keys, &FORMATS, cx)
}

fn read(keys: &mut Keys, bare_formats: &[(&'static str, Notation)], cx: &mut Context) -> RichContent {
    let mut content = RichContent { formats: formats(keys, bare_formats, None, cx), elements: elements(keys, cx) };
    if let Some(block) = keys.take_any(&["RICH_CONTENT", "FORMATS"]) {
        content.add(format_block(block, cx));
    }
    content
}

fn format_block(block: &Node, cx: &mut Context) -> RichContent {
    // Below the key a bracket may start Markdown or JSON text, so only a block written on one line is expanded.
    let block = &*block.expanded_line(cx.report);
    if block.has_value() {
        invalid(block, "formats", "write them on the lines below, as in `MARKDOWN: \"**Done**\"`", cx);
    }
    let mut keys = Keys::of(block);
    let condition = keys.take("when").map(|when| cx.condition(when));
    let formats = formats(&mut keys, &FORMATS, condition.as_ref(), cx);
    let elements = elements(&mut keys, cx);
    keys.ignore(&["RENDERABLES"], cx.report);
    keys.finish(cx.report);
    RichContent { formats, elements }
}

fn formats(
    keys: &mut Keys,
    known: &[(&'static str, Notation)],
    condition: Option<&Condition>,
    cx: &mut Context,
) -> Vec<Arc<RichFormat>> {
    let mut written: Vec<_> =
        known.iter().filter_map(|&(name, notation)| Some((keys.take(name)?, name, notation))).collect();
    written.sort_by_key(|(node, ..)| node.span());
    let read = |(node, name, notation)| {
        let (content, own_condition) = format(node, notation, cx);
        let conditions = condition.cloned().into_iter().chain(own_condition).collect();
        Arc::new(RichFormat { name, conditions, content })
    };
    written.into_iter().map(read).collect()
}

fn format(node: &Node, notation: Notation, cx: &mut Context) -> (Content, Option<Condition>) {
    match notation {
        Notation::Text => (Content::Text(cx.template(node)), None),
        Notation::Html => (Content::Html(cx.template(node)), None),
        Notation::Json if node.has_value() => (content::of_json_text(node, cx), None),
        Notation::Json => (content::of_value(&node.expanded(cx.report), cx), None),
        Notation::Keys(list_key) => structured(&node.expanded(cx.report), list_key, cx),
    }
}

fn structured(node: &Node, list_key: Option<&'static str>, cx: &mut Context) -> (Content, Option<Condition>) {
    if node.has_value() && list_key.is_none() {
        return (content::of_value(node, cx), None);
    }
    if node.has_value() || node.is_list() {
        return (content::of_list(node, cx), None);
    }
    let mut keys = Keys::of(node);
    let condition = keys.take("when").map(|when| cx.condition(when));
    let binding = list_key.and_then(|key| Some((key, content::binding(&mut keys, cx)?)));
    let is_list = |entry: &Node| list_key.is_some() && LIST_KEYS.iter().any(|key| entry.is(key));
    let mut entries = content::entries(&keys.rest(), is_list, cx);
    keys.finish(cx.report);
    match binding {
        Some((_, list)) if entries.is_empty() => return (list, condition),
        Some((key, list)) => entries.push((key.to_owned(), list)),
        None => {}
    }
    (Content::Object(entries), condition)
}

/// Takes `ACTIONS` and `SUBMIT_*`. Each part of the result gives a list of elements.
pub(super) fn elements(keys: &mut Keys, cx: &mut Context) -> Vec<Arc<Content>> {
    let mut lists = Vec::new();
    if let Some(actions) = keys.take("ACTIONS") {
        add_elements(&actions.expanded(cx.report), &mut lists, cx);
    }
    lists.extend(submit_button(keys, cx));
    lists.into_iter().map(Arc::new).collect()
}

fn add_elements(node: &Node, lists: &mut Vec<Content>, cx: &mut Context) {
    if node.has_value() {
        return lists.push(content::of_list(node, cx));
    }
    let (items, others): (Vec<&Node>, Vec<&Node>) = node.children().iter().partition(|child| child.is_item());
    items.into_iter().for_each(|item| add_item(item, lists, cx));
    let mut keys = Keys::new(others);
    if let Some(nested) = keys.take_any(&["elements", "items"]) {
        add_elements(nested, lists, cx);
    }
    lists.extend(content::binding(&mut keys, cx));
    lists.extend(submit_button(&mut keys, cx));
    keys.ignore(&["RENDER_ID", "WIDTH"], cx.report);
    keys.finish(cx.report);
}

/// An element, or a layout item.
fn add_item(item: &Node, lists: &mut Vec<Content>, cx: &mut Context) {
    let mut keys = Keys::new(item.entries(|first| !first.has_value() || first.is("TEXT")));
    if let Some(row) = keys.take("ROW") {
        let message = "there is no layout here, so the elements of this `ROW` join the others";
        cx.report.add(Code::Ignored, row.span(), message).help("remove it, unless the flow also runs upstream");
        add_elements(row, lists, cx);
    } else if let Some(submit) = keys.take("SUBMIT") {
        let mut parts = Keys::new(submit.children().iter().filter(|_| !submit.has_value()).chain(keys.rest()));
        let label = parts.take("label").or(submit.has_value().then_some(submit));
        lists.push(button(parts.take("id"), label, cx));
        keys = parts;
    } else if item.children().first().is_some_and(|first| first.is("TEXT")) {
        keys.ignore(&["TEXT"], cx.report);
        keys.rest();
    } else {
        lists.push(Content::List(vec![element(item, &mut keys, cx)]));
    }
    keys.ignore(&["WIDTH", "RENDER_ID"], cx.report);
    keys.finish(cx.report);
}

fn element(item: &Node, keys: &mut Keys, cx: &mut Context) -> Content {
    let (id, kind, label) = (keys.take("id"), keys.take("type"), keys.take("label"));
    if id.is_none() || label.is_none() {
        let help = "write `- id: keep`, and below it `type: button` and `label: \"Keep it\"`";
        cx.report.add(Code::InvalidValue, item.span(), "an element needs an `id` and a `label`").help(help);
    }
    let mut entries = vec![
        ("id", text_or(id, "", cx)),
        ("type", Content::Fixed(kind.map_or("button", |kind| element_type(kind, cx)).into())),
        ("label", text_or(label, "", cx)),
    ];
    let spellings: [&[&str]; 5] =
        [&["value"], &["description"], &["url", "link", "web_url"], &["inputType"], &["placeholder"]];
    for spellings in spellings {
        entries.extend(spellings.first().copied().zip(keys.take_any(spellings).map(|node| content::of_text(node, cx))));
    }
    entries.extend(keys.take("options").map(|node| ("options", content::of_list(node, cx))));
    entries.extend(keys.take("required").map(|node| ("required", Content::Fixed(node.flag(cx.report).into()))));
    object(entries)
}

fn element_type(node: &Node, cx: &mut Context) -> &'static str {
    let written = node.word(cx.report);
    let known = ELEMENT_TYPES.into_iter().find(|kind| kind.eq_ignore_ascii_case(written.text()));
    if known.is_none() {
        invalid(node, "a kind of element", "write `button`, `select` or `input`", cx);
    }
    known.unwrap_or_default()
}

fn submit_button(keys: &mut Keys, cx: &mut Context) -> Option<Content> {
    let (id, label) = (keys.take("SUBMIT_ID"), keys.take("SUBMIT_LABEL"));
    id.or(label).map(|_| button(id, label, cx))
}

/// A list of one submit button.
fn button(id: Option<&Node>, label: Option<&Node>, cx: &mut Context) -> Content {
    let kind = Content::Fixed("button".into());
    let (id, label) = (text_or(id, "submit", cx), text_or(label, "Submit", cx));
    let entries = vec![("id", id), ("type", kind), ("label", label), ("submit", Content::Fixed(true.into()))];
    Content::List(vec![object(entries)])
}

fn text_or(node: Option<&Node>, default: &str, cx: &mut Context) -> Content {
    node.map_or_else(|| Content::Fixed(Json::from(default)), |node| content::of_text(node, cx))
}

fn object(entries: Vec<(&str, Content)>) -> Content {
    Content::Object(entries.into_iter().map(|(key, content)| (key.to_owned(), content)).collect())
}

fn invalid(node: &Node, expected: &str, help: &str, cx: &mut Context) {
    cx.report.add(Code::InvalidValue, node.value_span(), format!("`{}` takes {expected}", node.key())).help(help);
}

#[cfg(test)]
mod tests {
    use crate::compile::fragment::Fragment;

    #[test]
    fn faults_in_rich_content_are_reported_at_their_place() {
        let cases = [
            ("FORMATS:\n  MARKDWN: x", "UNKNOWN_KEY MARKDWN"),
            ("FORMATS:\n  SLACK: |\n    {\n      \"n\": {{count}}\n    }", "INVALID_VALUE {"),
            ("FORMATS:\n  LIST:\n    items: many", "INVALID_VALUE many"),
            ("ACTIONS:\n  - id: a\n    type: slider\n    label: A", "INVALID_VALUE slider"),
            ("ACTIONS:\n  - label: A", "INVALID_VALUE label"),
            ("ACTIONS:\n  - id: a\n    label: A\n    colour: red", "UNKNOWN_KEY colour"),
            ("ACTIONS:\n  - TEXT: \"Pick\"", "IGNORED TEXT"),
        ];
        for (text, problem) in cases {
            assert_eq!(Fragment::problems(text), [problem], "{text}");
        }
    }

    #[test]
    fn a_row_is_flattened_and_submit_adds_a_button() {
        let text = "ACTIONS:\n  - ROW:\n      - id: who\n        type: input\n        label: Name\n      \
                    - SUBMIT:\n          id: next\n  submitId: send\nSUBMIT_LABEL: Go";
        let fragment = Fragment::read(text, &[]);
        assert_eq!(fragment.problems, ["IGNORED ROW"]);
        assert!(["who", "next", "send", "submit"].iter().all(|id| fragment.message.offers(id)));
    }
}
