//! Sorts the lines of a `TOOLS` section into tools, imports and defaults.

use indexmap::IndexMap;

use super::binding::Defaults;
use super::{report_duplicate, signature};
use crate::diagnostic::{Code, NameKind, NameRole, Report};
use crate::program::{COLLECT_DATA, Parameter, ParameterType};
use crate::source::{Snippet, Span};
use crate::syntax::{DocumentForm, Keys, Node};
use crate::value::Name;

pub(super) struct ToolsOutline<'n> {
    pub(super) tools: IndexMap<Name, Heading<'n>>,
    /// The `file:` lines.
    pub(super) imports: Vec<&'n Node>,
    pub(super) defaults: Defaults<'n>,
    pub(super) first_default: Option<Span>,
}

/// A tool whose properties have not been read yet.
pub(super) struct Heading<'n> {
    pub(super) name: Name,
    pub(super) span: Span,
    /// The parameters of its signature. With none, as in YAML, its `parameters` key declares them.
    pub(super) signature: Option<Vec<Parameter>>,
    pub(super) returns: ParameterType,
    pub(super) properties: Vec<&'n Node>,
}

impl<'n> ToolsOutline<'n> {
    pub(super) fn read(section: &'n Node, report: &mut Report) -> Self {
        if section.has_value() && section.raw() != "[]" {
            let message = format!("`{}` takes no value", section.key());
            report.add(Code::InvalidValue, section.value_span(), message).help("write each tool on a line below it");
        }
        let mut keys = Keys::new(section.children().iter().filter(|line| import_in(line).is_none()));
        let first_default = section.children().iter().find(|line| Defaults::KEYS.iter().any(|key| line.is(key)));
        let defaults = Defaults::take(&mut keys, report);
        let mut tools = IndexMap::new();
        for line in keys.rest() {
            match Heading::read(line, report) {
                Some(Heading { name, span, .. }) if tools.contains_key(&name) => report_duplicate(&name, span, report),
                Some(Heading { name, span, .. }) if &*name == COLLECT_DATA => {
                    let message = format!("`{COLLECT_DATA}` is built in, so this declaration has no effect");
                    report.add(Code::Ignored, span, message).help("remove it");
                }
                Some(heading) => {
                    report.mention_within(NameKind::Tool, NameRole::Declared, &heading.name, heading.span);
                    tools.insert(heading.name.clone(), heading);
                }
                None => {}
            }
        }
        keys.finish(report);
        let imports = section.children().iter().filter_map(import_in).collect();
        Self { tools, imports, defaults, first_default: first_default.map(Node::span) }
    }
}

/// The `file:` key that a line of the section is, or holds after its dash.
pub(super) fn import_in(line: &Node) -> Option<&Node> {
    let entry = match line.is_item().then(|| line.children()) {
        Some([only]) => only,
        _ => line,
    };
    entry.is("file").then_some(entry)
}

impl<'n> Heading<'n> {
    fn read(line: &'n Node, report: &mut Report) -> Option<Self> {
        let mut properties = line.entries(|first| !first.has_value() && !is_signature(first));
        let first = properties.first().copied().filter(|_| line.is_item()).unwrap_or(line);
        if is_signature(first) {
            properties.retain(|property| !std::ptr::eq(*property, first));
            let (name, parameters) = signature::read(&first.line(), report)?;
            let (signature, returns) = (Some(parameters), signature::return_type(&first.line()));
            return Some(Self { name: name.text().into(), span: name.span(), signature, returns, properties });
        }
        let name = if line.is_item() {
            properties.iter().position(|entry| entry.is("name")).map(|at| properties.remove(at).word(report))
        } else {
            (line.form() == DocumentForm::Yaml && !line.has_value()).then(|| Snippet::new(line.key(), line.span()))
        };
        let Some(name) = name else {
            report_nameless(line, report);
            return None;
        };
        let name = signature::checked_name(name, report)?;
        Some(Self {
            name: name.text().into(),
            span: name.span(),
            signature: None,
            returns: ParameterType::Any,
            properties,
        })
    }
}

fn is_signature(line: &Node) -> bool {
    line.key().is_empty() || line.key().contains('(')
}

fn report_nameless(line: &Node, report: &mut Report) {
    let (message, help) = match line.form() {
        DocumentForm::Yaml => ("this tool has no name", "begin each tool with `- name: find_locker`"),
        DocumentForm::Lines => (
            "this line is not a tool's signature",
            "write `name(parameter: type) -> type`, and indent the tool's keys below it",
        ),
    };
    report.add(Code::ToolSignatureInvalid, line.span(), message).help(help);
}
