//! What a binding's placeholders are filled from.

use std::borrow::Cow;

use serde_json::{Map, Value as Json};

use crate::input::ToolError;
use crate::program::{BindingPart, BindingText, Variable};
use crate::value::{Name, Number};

pub(super) struct Values<'a> {
    pub(super) args: &'a Map<String, Json>,
    pub(super) secrets: &'a dyn Fn(&str) -> Option<String>,
}

impl Values<'_> {
    /// Null if it was not given.
    pub(super) fn argument(&self, name: &str, keys: &[Name]) -> &Json {
        let whole = self.args.get(name).unwrap_or(&Json::Null);
        keys.iter().fold(whole, |value, key| {
            let part = value.get(&**key).or_else(|| value.get(key.parse::<usize>().ok()?));
            part.unwrap_or(&Json::Null)
        })
    }

    /// An empty variable counts as missing, because that is how a shell passes on one that it does not have.
    pub(super) fn setting(&self, variable: &Variable) -> Result<String, ToolError> {
        let value = (self.secrets)(variable.name()).filter(|value| !value.is_empty());
        value.ok_or_else(|| auth_failure(format!("the environment variable {} is not set", variable.name())))
    }

    /// Whether `text` is just one argument, and that was not given. A header or query parameter is then left out.
    pub(super) fn is_absent(&self, text: &BindingText) -> bool {
        matches!(text.parts.as_slice(), [BindingPart::Argument { name, keys }] if self.argument(name, keys).is_null())
    }

    pub(super) fn part<'p>(&'p self, part: &'p BindingPart) -> Result<Cow<'p, str>, ToolError> {
        match part {
            BindingPart::Literal(text) => Ok(text.into()),
            BindingPart::Setting(variable) => self.setting(variable).map(Cow::Owned),
            BindingPart::Argument { name, keys } => Ok(printed(self.argument(name, keys))),
        }
    }

    pub(super) fn plain(&self, text: &BindingText) -> Result<String, ToolError> {
        text.parts.iter().map(|part| self.part(part)).collect()
    }

    /// As [`Values::plain`], with `escape` applied to all but the author's own text.
    pub(super) fn escaped(&self, text: &BindingText, escape: fn(&str) -> String) -> Result<String, ToolError> {
        let filled = |part: &BindingPart| match part {
            BindingPart::Literal(text) => Ok(text.clone()),
            _ => Ok(escape(&self.part(part)?)),
        };
        text.parts.iter().map(filled).collect()
    }
}

/// Text as it is, null as nothing, and anything else as JSON.
pub(super) fn printed(value: &Json) -> Cow<'_, str> {
    match value {
        Json::Null => "".into(),
        Json::String(text) => text.into(),
        // serde_json would write a very large or small number with an exponent.
        Json::Number(number) if let Some(number) = Number::from_json(number) => number.exact().to_string().into(),
        _ => value.to_string().into(),
    }
}

/// A list's items, or the value alone. Nulls are left out.
pub(super) fn items(value: &Json) -> impl Iterator<Item = &Json> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|item| !item.is_null())
}

pub(super) fn auth_failure(message: String) -> ToolError {
    failure("auth_failure", message)
}

pub(super) fn invalid_argument(name: &str, fault: &str) -> ToolError {
    failure("invalid_arguments", format!("the argument `{name}` {fault}"))
}

fn failure(subtype: &str, message: String) -> ToolError {
    let (kind, subtype) = (Some("tool_error".to_owned()), Some(subtype.to_owned()));
    ToolError { kind, subtype, message: Some(message), status: None }
}
