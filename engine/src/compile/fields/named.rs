//! FieldSections that hold named blocks: a map by name, or a list of items with a `name`.

use indexmap::IndexMap;

use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node};

pub(super) struct Named<'n> {
    pub(super) name: Snippet,
    pub(super) properties: Vec<&'n Node>,
}

/// How the line form writes a section's blocks upstream. YAML has both ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Map,
    List,
}

pub(super) fn blocks<'n>(section: Option<&'n Node>, layout: Layout, report: &mut Report) -> Vec<Named<'n>> {
    let Some(section) = section else { return Vec::new() };
    let shape = if layout == Layout::Map { "`name:`" } else { "`- NAME: name`" };
    let help = format!("write {shape} on a line of its own, with its keys below");
    if section.has_value() && section.raw() != "[]" {
        let message = format!("`{}` takes named blocks", section.key());
        report.add(Code::InvalidValue, section.value_span(), message).help(&help);
    }
    let mut blocks = Vec::new();
    for child in section.children() {
        let block = if child.is_item() { item(child, report) } else { entry(child) };
        let Some(block) = block else {
            report.add(Code::InvalidValue, child.span(), "this is not a named block").help(&help);
            continue;
        };
        if child.form() == DocumentForm::Lines && child.is_item() != (layout == Layout::List) {
            report.add(Code::NotPortable, child.span(), "upstream does not read a block in this shape").help(&help);
        }
        blocks.push(block);
    }
    without_repeats(blocks, |block| &block.name, report)
}

/// `name:`, with properties below it.
pub(super) fn entry(node: &Node) -> Option<Named<'_>> {
    let is_header = !node.key().is_empty() && !node.has_value();
    is_header.then(|| Named { name: node.name(), properties: node.children().iter().collect() })
}

/// `- name: x`, with properties beside it.
pub(super) fn item<'n>(node: &'n Node, report: &mut Report) -> Option<Named<'n>> {
    let mut keys = Keys::new(node.entries(|first| !first.has_value()));
    let name = keys.take("name").filter(|name| name.has_value())?.word(report);
    let properties = keys.rest();
    keys.finish(report);
    Some(Named { name, properties })
}

/// Of two blocks with one name, the later takes the place of the first.
pub(super) fn without_repeats<T>(blocks: Vec<T>, name_of: impl Fn(&T) -> &Snippet, report: &mut Report) -> Vec<T> {
    let mut by_name = IndexMap::new();
    for block in blocks {
        let name = name_of(&block).clone();
        if by_name.insert(name.text().to_owned(), block).is_some() {
            let message = format!("`{}` is already declared in this block; this later one wins", name.text());
            report.add(Code::DuplicateKey, name.span(), message).help("remove or rename one of them");
        }
    }
    by_name.into_values().collect()
}
