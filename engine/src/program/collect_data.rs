//! The built-in tool `collect_data`, which shows a form.

use std::collections::BTreeSet;

use crate::turn::{Form, FormField, FormFieldKind};
use crate::value::Value;

pub(crate) const COLLECT_DATA: &str = "collect_data";

const KEYS: [&str; 4] = ["label", "type", "options", "multiple"];

/// The form that a `fields` argument describes, or what is wrong with it. Sensitive parts are seen only as masked.
pub(crate) fn collect_data_form(fields: &Value) -> Result<Form, String> {
    let listed = fields.as_list().filter(|listed| !listed.is_empty());
    let listed = listed.ok_or("`fields` must be a list of one or more fields, each with a `label` and a `type`")?;
    let mut labels = BTreeSet::new();
    let mut form = Form { fields: Vec::new() };
    for (number, field) in (1..).zip(listed) {
        let field = form_field(field).map_err(|fault| format!("field {number} of the form {fault}"))?;
        // A reply names its fields in any case.
        if !labels.insert(field.label.trim().to_lowercase()) {
            return Err(format!("field {number} of the form has the `label` of an earlier one"));
        }
        form.fields.push(field);
    }
    Ok(form)
}

fn form_field(field: &Value) -> Result<FormField, &'static str> {
    let keys = field.as_object().ok_or("must be an object with a `label` and a `type`")?;
    if keys.keys().any(|key| !KEYS.contains(&&**key)) {
        return Err("may hold only `label`, `type`, `options` and `multiple`");
    }
    let label = shown_text(&field.get("label")).ok_or("needs a `label` that is text")?;
    let kind = serde_json::from_value(field.get("type").to_json())
        .map_err(|_| "needs a `type` of `text`, `number`, `email`, `date`, `phone` or `options`")?;
    let (options, multiple) = match (kind, field.get("options"), field.get("multiple")) {
        (FormFieldKind::Options, options, multiple @ (Value::Null | Value::Bool(_))) => {
            (choices(&options).ok_or("needs `options`, a list of one or more texts")?, multiple.is_truthy())
        }
        (FormFieldKind::Options, ..) => return Err("takes `true` or `false` for `multiple`"),
        (_, Value::Null, Value::Null) => (Vec::new(), false),
        _ => return Err("may have `options` and `multiple` only if its `type` is `options`"),
    };
    Ok(FormField { label, kind, options, multiple })
}

fn choices(options: &Value) -> Option<Vec<String>> {
    let choice = |option: &Value| option.as_number().map(|_| option.shown()).or_else(|| shown_text(option));
    options.as_list().filter(|options| !options.is_empty())?.iter().map(choice).collect()
}

fn shown_text(value: &Value) -> Option<String> {
    matches!(value, Value::Text(_) | Value::Sensitive(_)).then(|| value.shown()).filter(|text| !text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::value::Object;

    fn form(fields: &Json) -> Result<Form, String> {
        collect_data_form(&Value::from_json(fields).unwrap())
    }

    #[test]
    fn a_valid_list_is_its_own_form() {
        let fields = json!([
            {"label": "Bread", "type": "options", "options": ["rye", "spelt"], "multiple": true},
            {"label": "Pickup", "type": "date"},
        ]);
        assert_eq!(json!(form(&fields).unwrap().fields), fields);
    }

    #[test]
    fn each_fault_is_named() {
        let faults = [
            (json!([]), "one or more fields"),
            (json!(["Name"]), "must be an object"),
            (json!([{"label": " ", "type": "text"}]), "needs a `label`"),
            (json!([{"label": "A", "type": "colour"}]), "needs a `type`"),
            (json!([{"label": "A", "type": "options"}]), "needs `options`"),
            (json!([{"label": "A", "type": "options", "options": [[]]}]), "needs `options`"),
            (json!([{"label": "A", "type": "options", "options": ["x"], "multiple": "yes"}]), "for `multiple`"),
            (json!([{"label": "A", "type": "text", "multiple": false}]), "only if its `type`"),
            (json!([{"label": "A", "type": "text", "hint": "x"}]), "may hold only"),
            (json!([{"label": "A", "type": "text"}, {"label": "a", "type": "date"}]), "field 2 of the form has"),
        ];
        for (fields, expected) in faults {
            assert!(form(&fields).unwrap_err().contains(expected), "{fields}");
        }
    }

    #[test]
    fn a_sensitive_label_is_shown_masked() {
        let label = Value::sensitive("4417".into(), "****".into());
        let field = Object::from([("label".into(), label), ("type".into(), "text".into())]);
        assert_eq!(collect_data_form(&Value::from_iter([field])).unwrap().fields[0].label, "****");
    }
}
