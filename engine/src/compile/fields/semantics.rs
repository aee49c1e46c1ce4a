//! A field's `type`, and the `semantics` block that refines it.

use super::{Written, keyword, rules};
use crate::diagnostic::{Code, Report, nearest};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
use crate::understand::{Choices, FieldType, Format, Temporal};

pub(super) const TYPES: &[(&str, FieldType)] = &[
    ("string", FieldType::String),
    ("text", FieldType::Text),
    ("free_text", FieldType::Text),
    ("number", FieldType::Number),
    ("integer", FieldType::Integer),
    ("float", FieldType::Number),
    ("currency", FieldType::Currency),
    ("boolean", FieldType::Boolean),
    ("date", FieldType::Date),
    ("datetime", FieldType::DateTime),
    ("email", FieldType::Email),
    ("phone", FieldType::Phone),
    ("enum", FieldType::Enum),
    ("pattern", FieldType::Pattern),
    ("location", FieldType::Location),
    ("password", FieldType::Password),
    ("passcode", FieldType::Password),
];

pub(super) fn field_type(node: &Node, report: &mut Report) -> FieldType {
    let meant = nearest(node.word(report).text(), TYPES.iter().map(|&(name, _)| name));
    let (code, effect) = match TYPES.iter().find(|&&(name, _)| Some(name) == meant) {
        Some((_, FieldType::Password)) => (Code::GuardSkipped, ", so the answer would be shown"),
        _ => (Code::UnknownFieldType, ", so the field takes any text"),
    };
    keyword(node, TYPES, code, effect, report).unwrap_or_default()
}

#[derive(Debug, Default)]
pub(super) struct Semantics {
    pub(super) temporal: Temporal,
    pub(super) lookup: Option<Snippet>,
    pub(super) enum_set: Option<Choices>,
    pub(super) unit: Option<String>,
    pub(super) convert_to: Option<Written<String>>,
    /// `format: time`.
    pub(super) is_time: bool,
    pub(super) format: Option<Written<Format>>,
    /// `components` names both a first and a last name.
    pub(super) needs_full_name: bool,
    pub(super) locale: Option<String>,
}

impl Semantics {
    pub(super) fn read(node: &Node, report: &mut Report) -> Self {
        let block = node.expanded(report);
        if block.has_value() {
            let message = "`semantics` takes a block of keys";
            report
                .add(Code::InvalidValue, block.value_span(), message)
                .help("write them below it, as `temporal: past`");
        }
        let mut keys = Keys::of(&block).without_camel_case();
        let format = keys.take("format").map(|node| Written::at(node, lower_case(node, report)));
        let semantics = Self {
            temporal: keys.take("temporal").and_then(|node| temporal(node, report)).unwrap_or_default(),
            lookup: keys.take("lookup").map(|node| node.word(report)),
            enum_set: keys.take("enum_set").map(|node| rules::choices(&node.list(report))),
            unit: keys.take("unit").map(|node| lower_case(node, report)),
            convert_to: keys.take("convert_to").map(|node| Written::at(node, lower_case(node, report))),
            is_time: format.as_ref().is_some_and(|format| format.value == "time"),
            format: format.and_then(|format| known_format(&format, report)),
            needs_full_name: keys.take("components").is_some_and(|node| names_both_parts(node, report)),
            locale: keys.take("locale").map(|node| node.word(report).text().to_owned()),
        };
        // It describes the field to a model.
        keys.take("kore_entity_type");
        keys.finish_as(Code::UnknownFieldKey, Code::DuplicateKey, report);
        semantics
    }
}

/// Any other format only describes the field to a model, so it is reported only if it looks like a misspelling.
fn known_format(written: &Written<String>, report: &mut Report) -> Option<Written<Format>> {
    const FORMATS: [(&str, Option<Format>); 5] = [
        ("postal_code", Some(Format::PostalCode)),
        ("person_name", Some(Format::PersonName)),
        ("birth_date", Some(Format::BirthDate)),
        ("digits", Some(Format::Digits)),
        ("time", None),
    ];
    if let Some((_, format)) = FORMATS.iter().find(|(name, _)| *name == written.value) {
        return format.map(|value| Written { value, span: written.span });
    }
    let meant = nearest(&written.value, FORMATS.map(|(name, _)| name))?;
    let message = format!("the format `{}` changes nothing", written.value);
    report.add(Code::GatherFormatIgnored, written.span, message).help(format!("did you mean `{meant}`?"));
    None
}

fn names_both_parts(components: &Node, report: &mut Report) -> bool {
    // Upstream also takes a block here, to describe the field to a model.
    let parts = if components.has_value() || components.is_list() { components.list(report) } else { Vec::new() };
    ["first", "last"].iter().all(|wanted| parts.iter().any(|part| part.text().to_lowercase().starts_with(wanted)))
}

fn temporal(node: &Node, report: &mut Report) -> Option<Temporal> {
    const SIDES: &[(&str, Temporal)] =
        &[("past", Temporal::Past), ("future", Temporal::Future), ("any", Temporal::Any)];
    keyword(node, SIDES, Code::UnknownTemporal, ", so any day is accepted", report)
}

fn lower_case(node: &Node, report: &mut Report) -> String {
    node.word(report).text().to_lowercase()
}
