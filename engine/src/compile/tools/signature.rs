//! `name(a: string, b?: number, c: boolean = true) -> type`

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Report};
use crate::program::{Member, Parameter, ParameterType};
use crate::source::{Snippet, Span};
use crate::syntax::{Node, split_list, without_comment};
use crate::value::{MAX_DEPTH, Value};

const SHAPE: &str = "write `name(parameter: type) -> type`";
const TYPE_NAMES: [&str; 6] = ["string", "number", "integer", "boolean", "date", "object"];

/// A return type is documentation, so what cannot be read of it is no fault, and takes any value.
pub(super) fn return_type(line: &Snippet) -> ParameterType {
    let unreported = &mut Report::default();
    let line = without_comment(line, unreported);
    let returned = line.text().rsplit_once("->").map_or("", |(_, returned)| returned.trim_matches([':', ' ']));
    let Some(members) = returned.strip_prefix('{').and_then(|members| members.strip_suffix('}')) else {
        return parameter_type(&line.part(returned), unreported);
    };
    let mut names = DeclaredNames::default();
    let member = |text: Snippet| {
        let typed = text.text().contains(':');
        let parameter =
            if typed { typed_name(&text, &mut names, 1, unreported) } else { names.declare(&text, unreported) };
        parameter.map(|Parameter { name, required, kind, .. }| Member { name, required, kind })
    };
    ParameterType::Object(split_list(&line.part(members)).into_iter().filter_map(member).collect())
}

/// The name and the parameters. One parameter's fault does not hide the next one's.
pub(super) fn read(line: &Snippet, report: &mut Report) -> Option<(Snippet, Vec<Parameter>)> {
    let line = without_comment(line, report);
    let text = line.text().trim_end_matches([':', ' ']);
    let mut arrows = text.rmatch_indices("->").map(|(at, _)| text.split_at(at));
    let (head, returned) = arrows.find(|(head, _)| head.trim_end().ends_with(')')).unwrap_or((text, ""));
    let Some((name, list)) = head.trim_end().strip_suffix(')').and_then(|head| head.split_once('(')) else {
        invalid(line.span(), "a tool's parameters stand between `(` and `)`", SHAPE, report);
        return None;
    };
    if returned.strip_prefix("->").is_some_and(|kind| !is_complete(kind)) {
        let help = "write a type such as `{found: boolean}`, or leave out the arrow";
        invalid(line.part(returned).span(), "the return type is not complete", help, report);
    }
    let name = checked_name(line.part(name.trim_end()), report)?;
    let mut names = DeclaredNames::default();
    let parameters = split_list(&line.part(list)).into_iter().filter_map(|text| parameter(&text, &mut names, report));
    Some((name, parameters.collect()))
}

pub(super) fn checked_name(name: Snippet, report: &mut Report) -> Option<Snippet> {
    if is_name(name.text()) {
        return Some(name);
    }
    let message = format!("`{}` cannot be a name", name.text());
    invalid(name.span(), &message, "use letters, digits and `_`, and do not begin with a digit", report);
    None
}

/// The names of one list of parameters or members, so far.
#[derive(Default)]
pub(super) struct DeclaredNames(BTreeSet<String>);

impl DeclaredNames {
    /// The parameter that `name` or `name?` begins, if the name is valid and new.
    pub(super) fn declare(&mut self, written: &Snippet, report: &mut Report) -> Option<Parameter> {
        let optional = written.text().strip_suffix('?');
        let name = checked_name(written.part(optional.unwrap_or(written.text()).trim_end()), report)?;
        if !self.0.insert(name.text().to_owned()) {
            invalid(name.span(), &format!("`{}` is named twice", name.text()), "remove one of the two", report);
            return None;
        }
        Some(Parameter { name: name.text().into(), required: optional.is_none(), ..Parameter::default() })
    }
}

/// The type that `text` names. A fault is reported, and gives the type that takes any value.
pub(super) fn parameter_type(text: &Snippet, report: &mut Report) -> ParameterType {
    nested_type(text, 0, report)
}

/// Whether `word` is one of the types that have a name.
pub(super) fn is_type_name(word: &str) -> bool {
    named_type(word.trim_end_matches("[]")).is_some()
}

/// Gives `parameter` the literal in `node` as its default, which makes it optional.
pub(super) fn set_default(parameter: &mut Parameter, node: &Node, report: &mut Report) {
    let default = match node.data(report) {
        // A string's default is kept as written, so `1.10` does not become `1.1`.
        Value::Number(_) if parameter.kind == ParameterType::Text => node.code(report).text().into(),
        default => default,
    };
    if !default.is_null() && parameter.kind.convert(&default).is_none() {
        let message = format!("the default of `{}` does not fit the type `{}`", parameter.name, parameter.kind);
        invalid(node.value_span(), &message, "write a literal of that type, or compute one with `value:`", report);
    } else if default.as_text().is_some_and(|text| text.contains("{{")) {
        let message = "a default is not a template, so its braces are sent as they are";
        report.add(Code::Ignored, node.value_span(), message).help("compute the argument with `value:`");
    }
    parameter.required = false;
    parameter.default = default;
}

fn parameter(text: &Snippet, names: &mut DeclaredNames, report: &mut Report) -> Option<Parameter> {
    let (typed, default) = text.text().split_once('=').map_or((text.text(), None), |(a, b)| (a, Some(b.trim())));
    let mut parameter = typed_name(&text.part(typed.trim_end()), names, 0, report)?;
    match default.map(|default| Node::from_line(text.part(default))) {
        Some(default) if default.has_value() && default.key().is_empty() => {
            set_default(&mut parameter, &default, report)
        }
        Some(_) => {
            invalid(text.span(), "a literal must follow `=`", "write a default as `= 1` or `= \"text\"`", report)
        }
        None => {}
    }
    Some(parameter)
}

fn typed_name(text: &Snippet, names: &mut DeclaredNames, depth: usize, report: &mut Report) -> Option<Parameter> {
    let Some((name, kind)) = text.text().split_once(':') else {
        invalid(text.span(), &format!("`{}` has no type", text.text()), "write `name: string`", report);
        return None;
    };
    let parameter = names.declare(&text.part(name.trim_end()), report)?;
    Some(Parameter { kind: nested_type(&text.part(kind.trim()), depth, report), ..parameter })
}

fn nested_type(text: &Snippet, depth: usize, report: &mut Report) -> ParameterType {
    let written = text.text();
    let within = |open: &str, close: &str| Some(text.part(written.strip_prefix(open)?.strip_suffix(close)?.trim()));
    if depth >= MAX_DEPTH {
        let message = format!("this type is nested more than {MAX_DEPTH} levels deep");
        report.add(Code::LimitExceeded, text.span(), message).help("write `object` for its inner parts");
    } else if let Some(item_type) = within("", "[]").or_else(|| within("array<", ">")) {
        return ParameterType::List(Box::new(nested_type(&item_type, depth + 1, report)));
    } else if let Some(list) = within("{", "}").or_else(|| within("object<{", "}>")) {
        let mut names = DeclaredNames::default();
        let members =
            split_list(&list).into_iter().filter_map(|member| typed_name(&member, &mut names, depth + 1, report));
        return ParameterType::Object(
            members.map(|Parameter { name, required, kind, .. }| Member { name, required, kind }).collect(),
        );
    } else if let Some(kind) = named_type(written) {
        return kind;
    } else if !(is_name(written) && written.starts_with(char::is_uppercase)) {
        let help = report.did_you_mean(written, TYPE_NAMES);
        let help =
            help.unwrap_or_else(|| format!("write `{}`, `{{field: type}}` or `type[]`", TYPE_NAMES.join("`, `")));
        invalid(text.span(), &format!("`{written}` is not a type"), &help, report);
    }
    ParameterType::Any
}

fn named_type(name: &str) -> Option<ParameterType> {
    Some(match name {
        "string" => ParameterType::Text,
        "number" => ParameterType::Number,
        "integer" => ParameterType::Integer,
        "boolean" => ParameterType::Boolean,
        "date" | "datetime" => ParameterType::Date,
        "object" => ParameterType::Object(Vec::new()),
        "array" => ParameterType::List(Box::default()),
        "any" => ParameterType::Any,
        _ => return None,
    })
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// A return type is documentation, so it need only be there and close its brackets.
fn is_complete(kind: &str) -> bool {
    let is_paired = |(open, close): (char, char)| kind.matches(open).count() == kind.matches(close).count();
    !kind.trim().is_empty() && [('{', '}'), ('[', ']'), ('(', ')')].into_iter().all(is_paired)
}

fn invalid(span: Span, message: &str, help: &str, report: &mut Report) {
    report.add(Code::ToolSignatureInvalid, span, message).help(help);
}
