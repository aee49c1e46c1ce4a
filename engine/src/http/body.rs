//! The body of a request.

use serde::de::IgnoredAny;
use serde_json::{Map, Value as Json};

use super::url::{encoded, form_pairs};
use super::values::{Values, invalid_argument, items, printed};
use crate::expr::escape_xml;
use crate::input::ToolError;
use crate::program::{Binding, BindingPart, BindingText, BodyType, ParameterType, Payload};
use crate::value::{Decimal, Number};

pub(super) fn content_type(body_type: BodyType) -> &'static str {
    match body_type {
        BodyType::Json => "application/json",
        BodyType::Form => "application/x-www-form-urlencoded",
        BodyType::Xml => "application/xml; charset=utf-8",
        BodyType::Text => "text/plain; charset=utf-8",
    }
}

pub(super) fn build(
    binding: &Binding,
    unused: &Map<String, Json>,
    values: &Values,
) -> Result<Option<String>, ToolError> {
    let body = match (&binding.payload, binding.body_type) {
        (Payload::Query | Payload::Nowhere, _) => return Ok(None),
        (Payload::Template(template), BodyType::Json) => json_from(template, &binding.parameters, values)?,
        (Payload::Template(template), BodyType::Form) => values.escaped(template, encoded)?,
        (Payload::Template(template), BodyType::Xml) => values.escaped(template, escape_xml)?,
        (Payload::Template(template), BodyType::Text) => values.plain(template)?,
        (Payload::Body, BodyType::Form) => form_pairs(unused).collect::<Vec<_>>().join("&"),
        (Payload::Body, BodyType::Xml) => xml_document(unused)?,
        (Payload::Body, BodyType::Text) if unused.len() <= 1 => unused.values().map(printed).collect(),
        (Payload::Body, BodyType::Json | BodyType::Text) => {
            typed_json(&Json::Object(unused.clone()), Some(&binding.parameters))
        }
    };
    Ok(Some(body))
}

/// Whether `template` gives JSON whatever its arguments are.
pub(crate) fn is_json_template(template: &BindingText) -> bool {
    // `true` is a value outside a string, and completes no number or `\u` escape. Its space ends a lone backslash.
    let sample = template.parts.iter().map(|part| if let BindingPart::Literal(text) = part { text } else { " true" });
    serde_json::from_str::<IgnoredAny>(&sample.collect::<String>()).is_ok()
}

/// Within a string a placeholder is more of that string. Outside one it is a whole value.
fn json_from(template: &BindingText, parameters: &ParameterType, values: &Values) -> Result<String, ToolError> {
    let mut json = String::new();
    let mut is_in_string = false;
    for part in &template.parts {
        match part {
            BindingPart::Literal(text) => {
                is_in_string ^= unescaped_quotes(text) % 2 == 1;
                json.push_str(text);
            }
            _ if is_in_string => {
                let quoted = Json::from(values.part(part)?).to_string();
                json.push_str(quoted.get(1..quoted.len() - 1).unwrap_or_default());
            }
            BindingPart::Argument { name, keys } => {
                let kind = std::iter::once(name).chain(keys).try_fold(parameters, |kind, key| kind.part(key));
                json.push_str(&typed_json(values.argument(name, keys), kind));
            }
            BindingPart::Setting(variable) => {
                let text = values.setting(variable)?;
                json.push_str(&crate::value::parse_json(text.as_bytes()).unwrap_or(Json::String(text)).to_string());
            }
        }
    }
    Ok(json)
}

/// A number that is too long for 64 bits is held as text, and is written as a number where `kind` declares one.
fn typed_json(value: &Json, kind: Option<&ParameterType>) -> String {
    let part = |key: &str, value| typed_json(value, kind.and_then(|kind| kind.part(key)));
    match (value, kind) {
        (Json::String(digits), Some(ParameterType::Number | ParameterType::Integer))
            if let Some(number) = Decimal::parse(digits).filter(|&number| Number::new(number).is_none()) =>
        {
            number.to_string()
        }
        (Json::Array(items), Some(_)) => {
            format!("[{}]", items.iter().map(|item| part("", item)).collect::<Vec<_>>().join(","))
        }
        (Json::Object(members), Some(_)) => {
            let members = members.iter().map(|(key, member)| format!("{}:{}", Json::from(&**key), part(key, member)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

fn unescaped_quotes(json: &str) -> usize {
    json.replace(r"\\", "").replace("\\\"", "").matches('"').count()
}

fn xml_document(arguments: &Map<String, Json>) -> Result<String, ToolError> {
    let mut xml = String::from("<request>");
    for (name, value) in arguments {
        write_elements(&mut xml, name, value)
            .ok_or_else(|| invalid_argument(name, "holds a key that cannot be the name of an XML element"))?;
    }
    Ok(xml + "</request>")
}

/// One element, or one for each item of a list.
fn write_elements(xml: &mut String, name: &str, value: &Json) -> Option<()> {
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.'));
    is_name.then_some(())?;
    for item in items(value) {
        xml.extend(["<", name, ">"]);
        match item {
            Json::Object(members) => members.iter().try_for_each(|(key, member)| write_elements(xml, key, member))?,
            _ => xml.push_str(&escape_xml(&printed(item))),
        }
        xml.extend(["</", name, ">"]);
    }
    Some(())
}
