//! The `TOOLS` section: signatures, imports, and what each declaration says.

mod auth;
mod binding;
mod headers;
mod imports;
mod outline;
mod parameters;
mod process;
mod properties;
mod retry;
mod signature;
#[cfg(test)]
pub(crate) mod tests;

use std::borrow::Cow;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::context::Context;
use crate::diagnostic::{Code, Report};
use crate::program::Tool;
use crate::source::Span;
use crate::syntax::Node;
use crate::value::Name;
use imports::Import;
pub(crate) use imports::imports;
use outline::{Heading, ToolsOutline};

/// A tool, and the two blocks of it that are lowered to actions.
pub(super) struct DeclaredTool<'n> {
    pub(super) tool: Tool,
    pub(super) on_result: Option<&'n Node>,
    pub(super) on_error: Option<&'n Node>,
}

/// An agent's tools: its own, and then those that it imports.
///
/// `libraries` holds the name and the `TOOLS` section of each `.tools.abl` source.
pub(super) fn read<'n>(
    section: &'n Node,
    document_name: &str,
    libraries: &[(&str, &'n Node)],
    tool_timeout: Option<u32>,
    cx: &mut Context,
) -> Vec<DeclaredTool<'n>> {
    let own = ToolsOutline::read(section, cx.report);
    if let Some(span) = own.first_default {
        let message = "upstream reads defaults for tools only in a `.tools.abl` file";
        cx.report.add(Code::NotPortable, span, message).help("move these tools to such a file, and import it");
    }
    let declare = |heading: &Heading<'n>, outline: &ToolsOutline, cx: &mut Context| {
        properties::read(heading, &outline.defaults, tool_timeout, cx)
    };
    let mut declared: IndexMap<Name, DeclaredTool> =
        own.tools.iter().map(|(name, heading)| (name.clone(), declare(heading, &own, cx))).collect();
    let mut outlines = IndexMap::new();
    for line in &own.imports {
        let import = Import::read(line, cx.report);
        let Some((name, tools)) = import.library(document_name, libraries, cx.report) else { continue };
        let library = outlines.entry(name).or_insert_with(|| ToolsOutline::read(tools, cx.report));
        for (heading, span) in import.chosen(library, cx.report) {
            match declared.entry(heading.name.clone()) {
                Entry::Vacant(place) => drop(place.insert(declare(heading, library, cx))),
                Entry::Occupied(earlier) => report_duplicate(earlier.key(), span, cx.report),
            }
        }
    }
    declared.into_values().collect()
}

/// Reports a library's own faults, whether or not anything imports it.
pub(super) fn check_library(tools: &Node, cx: &mut Context) {
    let library = ToolsOutline::read(tools, cx.report);
    for line in &library.imports {
        let message = "a tool library cannot import another";
        cx.report.add(Code::InvalidValue, line.span(), message).help("import both files in the agent");
    }
    for heading in library.tools.values() {
        properties::read(heading, &library.defaults, None, cx);
    }
}

fn report_duplicate(name: &str, span: Span, report: &mut Report) {
    let message = format!("there is already a tool named `{name}`");
    report.add(Code::ToolDuplicate, span, message).help("rename or remove one of the two");
}

/// A node that must hold keys or items, inline or below it.
fn block<'n>(node: &'n Node, report: &mut Report) -> Cow<'n, Node> {
    let block = node.expanded_line(report);
    if block.has_value() {
        let message = format!("`{}` takes a block of keys", node.key());
        report.add(Code::InvalidValue, node.value_span(), message).help("write each `key: value` on a line below it");
    }
    block
}

/// The meaning of a key that takes one of a few words, in any case. Any other word is reported as `code`.
fn choice<T: Copy>(node: &Node, choices: &[(&'static str, T)], code: Code, report: &mut Report) -> Option<T> {
    let word = node.word(report);
    report.offer(word.span(), choices.iter().map(|&(name, _)| name));
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.text()));
    if chosen.is_none() {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        let message = format!("`{}` cannot be `{}`", node.key(), word.text());
        let help = report.did_you_mean(word.text(), names.iter().copied());
        let help = help.unwrap_or_else(|| format!("write one of `{}`", names.join("`, `")));
        report.add(code, node.value_span(), message).help(help);
    }
    chosen.map(|&(_, meaning)| meaning)
}
