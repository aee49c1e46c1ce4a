//! The arguments of a `model:` request. Beside the user's words they hold only the author's, never a variable.

use crate::program::{Field, Gather};
use crate::understand::{Caller, FieldType, Shape};
use crate::value::{Object, Value};

/// A longer list would crowd a prompt. The model's value is still checked against all of it.
const MAX_OPTIONS: usize = 200;

/// Asks for the `wanted` fields' values.
pub(super) fn values(
    gather: &Gather,
    wanted: &[usize],
    asked: Option<usize>,
    messages: Value,
    caller: Caller,
) -> Object {
    let fields = wanted.iter().filter_map(|&index| gather.field(index)).map(|it| Value::from(field(it)));
    entries([
        ("messages", messages),
        ("fields", fields.collect()),
        ("asked", asked.and_then(|index| gather.field(index)).map(Field::name).into()),
        ("now", caller.now.to_string().into()),
        ("locale", caller.locale.into()),
    ])
}

/// Asks whether `value` meets the field's `validate`.
pub(super) fn judgement(field: &Field, value: Value) -> Object {
    entries([("field", field.name().into()), ("rule", field.model_use.judges.as_deref().into()), ("value", value)])
}

fn field(field: &Field) -> Object {
    let spec = &field.spec;
    let entries_of_table = spec.table.iter().flat_map(|table| &table.entries);
    let options: Vec<_> = match &*spec.options {
        [] => entries_of_table.take(MAX_OPTIONS + 1).collect(),
        _ if spec.menu.is_some() => Vec::new(),
        options => options.iter().map(|option| &option.value).take(MAX_OPTIONS + 1).collect(),
    };
    let options = (1..=MAX_OPTIONS).contains(&options.len()).then(|| options.into_iter().collect::<Value>());
    let shape = match spec.shape {
        Shape::Single => None,
        Shape::List => Some("list"),
        Shape::Range => Some("range"),
    };
    entries([
        ("name", field.name().into()),
        ("type", type_name(spec.kind).into()),
        ("shape", shape.into()),
        ("question", spec.prompt.trim().into()),
        ("description", spec.hints.join("; ").into()),
        ("options", options.into()),
        ("unit", spec.conversion.as_ref().map(|(unit, _)| unit.as_str()).into()),
    ])
}

fn type_name(kind: FieldType) -> &'static str {
    match kind {
        FieldType::String | FieldType::Text | FieldType::Enum | FieldType::Pattern | FieldType::Password => "string",
        FieldType::Number => "number",
        FieldType::Integer => "integer",
        FieldType::Currency => "currency",
        FieldType::Boolean => "boolean",
        FieldType::Date => "date",
        FieldType::DateTime => "datetime",
        FieldType::Time => "time",
        FieldType::Email => "email",
        FieldType::Phone => "phone",
        FieldType::Location => "location",
    }
}

/// Those that have a value.
fn entries<const N: usize>(entries: [(&str, Value); N]) -> Object {
    entries.into_iter().filter(|(_, value)| value.is_filled()).map(|(key, value)| (key.into(), value)).collect()
}
