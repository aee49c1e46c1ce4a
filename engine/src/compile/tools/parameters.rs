//! A tool's `parameters:` block, which adds to its signature or, in YAML, stands for it.

use indexmap::IndexMap;

use super::signature::{DeclaredNames, is_type_name, parameter_type, set_default};
use super::{block, choice, process};
use crate::compile::context::Context;
use crate::diagnostic::{Code, Report};
use crate::program::{Parameter, ParameterType};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
use crate::value::Name;

/// Each source, and whether it is supported. For every supported source, `value` is an expression.
const SOURCES: [(&str, bool); 7] = [
    ("model", true),
    ("system", true),
    ("runtime", true),
    ("config", true),
    ("auth", true),
    ("expr", true),
    ("lookup", false),
];

/// What the block says of one parameter.
struct ParameterEntry<'n> {
    name: Snippet,
    /// The `string` of `id: string`.
    shorthand: Option<&'n Node>,
    keys: Vec<&'n Node>,
}

pub(super) fn read(signature: Option<&[Parameter]>, node: Option<&Node>, cx: &mut Context) -> Vec<Parameter> {
    let known = signature.unwrap_or_default().iter().map(|parameter| (parameter.name.clone(), parameter.clone()));
    let mut parameters: IndexMap<Name, Parameter> = known.collect();
    let block = node.map(|node| block(node, cx.report));
    let mut names = DeclaredNames::default();
    for line in block.iter().flat_map(|block| block.children()) {
        let line = line.expanded_line(cx.report);
        let Some(entry) = ParameterEntry::read(&line, cx.report) else { continue };
        let Some(named) = names.declare(&entry.name, cx.report) else { continue };
        if signature.is_some() && !parameters.contains_key(&named.name) {
            let message = format!("`{}` is not a parameter of this tool", named.name);
            let help = cx.report.did_you_mean(&named.name, parameters.keys().map(|known| &**known));
            let help = help.unwrap_or_else(|| "add it to the signature".to_owned());
            cx.report.add(Code::UnknownKey, entry.name.span(), message).help(help);
            continue;
        }
        entry.apply(parameters.entry(named.name.clone()).or_insert(named), cx);
    }
    parameters.into_values().collect()
}

impl<'n> ParameterEntry<'n> {
    fn read(line: &'n Node, report: &mut Report) -> Option<Self> {
        let mut keys = line.entries(|first| !first.has_value());
        if !line.key().is_empty() {
            let name = Snippet::new(line.key(), line.span());
            return Some(Self { name, shorthand: line.has_value().then_some(line), keys });
        }
        let Some(at) = keys.iter().position(|key| key.is("name")) else {
            let help = "write `- name: site`, and its `type` below that";
            report.add(Code::ToolSignatureInvalid, line.span(), "this parameter has no name").help(help);
            return None;
        };
        Some(Self { name: keys.remove(at).word(report), shorthand: None, keys })
    }

    fn apply(self, parameter: &mut Parameter, cx: &mut Context) {
        let is_structured = matches!(parameter.kind, ParameterType::Object(_) | ParameterType::List(_));
        let is_member = |key: &&Node| is_structured && !key.is("type") && is_type_name(key.raw());
        let (members, keys): (Vec<&Node>, Vec<&Node>) = self.keys.into_iter().partition(is_member);
        if let Some(member) = members.first() {
            let message = format!("the fields listed under `{}` are not checked", parameter.name);
            cx.report.add(Code::Ignored, member.span(), message).help("write them in the type, as `{field: string}`");
        }
        let mut keys = Keys::new(keys);
        if let Some(kind) = keys.take("type").or(self.shorthand) {
            let kind = parameter_type(&kind.word(cx.report), cx.report);
            // The signature's type wins, because this key can say only `object` or `array`.
            if parameter.kind == ParameterType::Any {
                parameter.kind = kind;
            }
        }
        if let Some(default) = keys.take("default") {
            set_default(parameter, default, cx.report);
        }
        if let Some(required) = keys.take("required") {
            parameter.required = required.flag(cx.report);
        }
        let is_read = keys.take_any(&["source", "default_source"]).is_none_or(|source| is_read(source, cx.report));
        parameter.value = keys.take("value").filter(|_| is_read).map(|value| process::expression(value, cx));
        keys.take_prose("description", cx.report);
        keys.ignore(&["hidden", "visibility", "key", "table", "properties", "items", "enum", "validate"], cx.report);
        keys.finish(cx.report);
    }
}

fn is_read(source: &Node, report: &mut Report) -> bool {
    let is_read = choice(source, &SOURCES, Code::InvalidValue, report).unwrap_or(true);
    if !is_read {
        let message = "a parameter is not filled from a lookup table here";
        report.add(Code::Ignored, source.span(), message).help("give the argument in the call's `WITH`");
    }
    is_read
}
