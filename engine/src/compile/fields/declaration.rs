//! Every way to write a field, brought to one shape.

use super::Written;
use super::named::{self, Named, without_repeats};
use crate::compile::words::is_name;
use crate::diagnostic::{Code, Report};
use crate::program::SYSTEM_IDENTIFIERS;
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node, report_comment, split_list, unquoted};

const BLOCK_KEYS: [&str; 3] = ["PROMPT", "MESSAGE_KEY", "STRATEGY"];
const STEP_KEYS: [&str; 2] = ["CORRECTIONS", "COMPLETE_WHEN"];

pub(super) struct Declaration<'n> {
    pub(super) name: Snippet,
    pub(super) shorthand: Option<Written<Shorthand>>,
    pub(super) properties: Vec<&'n Node>,
}

/// What follows a field's name in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shorthand {
    Required,
    Optional,
    /// `default=x`.
    Default,
}

impl Shorthand {
    fn parse(text: &str) -> Option<Self> {
        let (word, default) = text.split_once('=').map_or((text, None), |(word, value)| (word, Some(value)));
        match (word.trim_end().to_lowercase().as_str(), default) {
            ("required", None) => Some(Self::Required),
            ("optional", None) => Some(Self::Optional),
            ("default", Some(_)) => Some(Self::Default),
            _ => None,
        }
    }
}

impl<'n> From<Named<'n>> for Declaration<'n> {
    fn from(Named { name, properties }: Named<'n>) -> Self {
        Self { name, shorthand: None, properties }
    }
}

pub(super) fn top_level<'n>(gather: &'n Node, report: &mut Report) -> Vec<Declaration<'n>> {
    const HELP: &str = "at the top level write each field as `name:`, with its properties indented below";
    if gather.has_value() {
        report.add(Code::GatherInlineAtTopLevel, gather.value_span(), "only a step can list fields inline").help(HELP);
    }
    let mut fields = Vec::new();
    for child in gather.children() {
        let is_yaml_item = child.is_item() && child.form() == DocumentForm::Yaml;
        if let Some(block) = if is_yaml_item { named::item(child, report) } else { named::entry(child) } {
            fields.push(block.into());
        } else if child.is_item() {
            let message = "a list item declares no field at the top level";
            report.add(Code::GatherListFormIgnored, child.span(), message).help(HELP);
        } else {
            report.add(Code::InvalidValue, child.span(), "this is not a named block").help(HELP);
        }
    }
    with_usable_names(fields, report)
}

/// The GATHER of a step.
pub(super) struct StepBlock<'n> {
    pub(super) fields: Vec<Declaration<'n>>,
    pub(super) prompt: Option<&'n Node>,
    pub(super) message_key: Option<&'n Node>,
    pub(super) strategy: Option<&'n Node>,
}

impl<'n> StepBlock<'n> {
    pub(super) fn read(gather: &'n Node, report: &mut Report) -> Self {
        let (mut fields, mut settings) = (Vec::new(), Vec::new());
        collect(gather, &mut fields, &mut settings, report);
        let mut keys = Keys::new(settings);
        let [prompt, message_key, strategy] = BLOCK_KEYS.map(|key| keys.take(key));
        keys.finish(report);
        Self { fields: with_usable_names(fields, report), prompt, message_key, strategy }
    }
}

/// Sorts what stands on and below `GATHER:` or `FIELDS:` into fields and keys of the block.
fn collect<'n>(list: &'n Node, fields: &mut Vec<Declaration<'n>>, settings: &mut Vec<&'n Node>, report: &mut Report) {
    if list.has_value() {
        fields.extend(inline(list, report));
    }
    for child in list.children() {
        if child.is_item() {
            fields.extend(item(child, report));
        } else if holds_fields(child) {
            collect(child, fields, settings, report);
        } else if is_keyword(child, &BLOCK_KEYS) {
            settings.push(child);
        } else if is_keyword(child, &STEP_KEYS) {
            let message = format!("`{}` is a key of the step, and does nothing under GATHER", child.key());
            report.add(Code::UnknownKey, child.span(), message).help("line it up with `GATHER:`");
        } else {
            fields.push(field(child, child.children().iter().collect(), report));
        }
    }
}

fn holds_fields(node: &Node) -> bool {
    let holds_blocks = || node.children().iter().all(|child| !child.has_value() || has_shorthand(child));
    let is_yaml_list = node.form() == DocumentForm::Yaml && !has_shorthand(node) && holds_blocks();
    node.key() == "FIELDS" || (node.is("fields") && (node.is_list() || is_yaml_list))
}

/// A field may be called `prompt`, so the line form tells a keyword by its case, and YAML by its value.
fn is_keyword(node: &Node, keywords: &[&str]) -> bool {
    match node.form() {
        DocumentForm::Lines => keywords.contains(&node.key()),
        DocumentForm::Yaml => keywords.iter().any(|key| node.is(key)) && node.has_value() && !has_shorthand(node),
    }
}

fn has_shorthand(node: &Node) -> bool {
    Shorthand::parse(node.raw()).is_some()
}

/// `a, b`, `[a, b]` or `a: required, b: optional`.
fn inline<'n>(list: &Node, report: &mut Report) -> Vec<Declaration<'n>> {
    let value = list.code(report);
    let inside = value.text().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let parts = split_list(&value.part(inside.unwrap_or(value.text())));
    parts.iter().map(|part| field(&Node::from_line(unquoted(part)), Vec::new(), report)).collect()
}

fn item<'n>(item: &'n Node, report: &mut Report) -> Option<Declaration<'n>> {
    let has_name_key =
        || item.children().iter().any(|entry| entry.is("name") && entry.has_value() && !has_shorthand(entry));
    if item.form() == DocumentForm::Yaml && has_name_key() {
        return named::item(item, report).map(Declaration::from);
    }
    let Some((head, beside)) = item.children().split_first() else {
        report.add(Code::InvalidValue, item.span(), "this item names no field").help("write `- name: required`");
        return None;
    };
    Some(field(head, head.children().iter().chain(beside).collect(), report))
}

/// `head` is `name`, `name:` or `name: shorthand`.
fn field<'n>(head: &Node, properties: Vec<&'n Node>, report: &mut Report) -> Declaration<'n> {
    if head.key().is_empty() {
        return Declaration { name: head.word(report), shorthand: None, properties };
    }
    let shorthand = if head.has_value() { shorthand(head, report) } else { None };
    Declaration { name: head.name(), shorthand: shorthand.map(|value| Written::at(head, value)), properties }
}

fn shorthand(head: &Node, report: &mut Report) -> Option<Shorthand> {
    let written = head.code(&mut Report::default());
    if written.text() != head.raw() {
        let comment = head.raw().strip_prefix(written.text()).unwrap_or_default().trim_start();
        let line = head.line();
        let start = line.text().len() - comment.len();
        report_comment(line.span_of(start..line.text().len()), "it makes this field required", report);
        return Some(Shorthand::Required);
    }
    let shorthand = Shorthand::parse(unquoted(&written).text());
    if shorthand.is_none() {
        let message = format!("`{}` is read as a field, which takes `required`, `optional` or `default=x`", head.key());
        let help =
            "indent a property under its field; `PROMPT`, `MESSAGE_KEY` and `STRATEGY` of the block are upper case";
        report.add(Code::InvalidValue, written.span(), message).help(help);
    }
    shorthand
}

fn with_usable_names<'n>(mut fields: Vec<Declaration<'n>>, report: &mut Report) -> Vec<Declaration<'n>> {
    fields.retain(|field| check_name(&field.name, report));
    without_repeats(fields, |field| &field.name, report)
}

/// Whether a field can have this name.
fn check_name(name: &Snippet, report: &mut Report) -> bool {
    let text = name.text();
    if SYSTEM_IDENTIFIERS.contains(&text) {
        let message = format!("`{text}` is set by the caller, and this field would let the user write it");
        report.add(Code::SystemIdentifierShadow, name.span(), message).help(format!("rename it, as `claimed_{text}`"));
    }
    let is_usable = is_name(text);
    if !is_usable {
        let message = format!("`{text}` cannot be a field's name, so no field is declared");
        report.add(Code::GatherFieldNameIgnored, name.span(), message).help("use only letters, digits and `_`");
    }
    is_usable
}
