//! An error on its way to an `ON_ERROR` handler.

use serde::{Deserialize, Serialize};

use crate::input::ToolError;
use crate::program::{Catches, Handler};
use crate::run::variables::object;
use crate::turn::Traced;
use crate::value::{Name, Value};

/// A handler reads it as `error`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FlowError {
    pub(crate) kind: Name,
    pub(crate) subtype: Option<Name>,
    pub(crate) message: Value,
    field: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
}

impl FlowError {
    fn of_tool(subtype: &str, message: Value) -> Self {
        Self { kind: Catches::TOOL.into(), subtype: Some(subtype.into()), message, ..Self::default() }
    }

    pub(crate) fn invalid_arguments(message: String) -> Self {
        Self::of_tool("invalid_arguments", message.into())
    }

    pub(crate) fn declined() -> Self {
        Self::of_tool("declined", "the user declined".into())
    }

    pub(crate) fn routing(cause: &str) -> Self {
        Self { kind: Catches::ROUTING.into(), message: cause.into(), ..Self::default() }
    }

    /// `subtype` says that the field has reached its `max_retries`, or has no options.
    pub(crate) fn of_field(subtype: &str, field: Name) -> Self {
        let message = format!("Validation failed for {field}").into();
        Self {
            kind: Catches::VALIDATION.into(),
            subtype: Some(subtype.into()),
            message,
            field: Some(field),
            status: None,
        }
    }

    /// Whether trying the same call again could help.
    pub(crate) fn may_pass(&self) -> bool {
        !matches!(self.subtype.as_deref(), Some("invalid_arguments" | "declined"))
    }

    /// As expressions read it.
    pub(crate) fn value(&self) -> Value {
        object([
            ("type", Value::from(&self.kind)),
            ("subtype", self.subtype.as_ref().into()),
            ("message", self.message.clone()),
            ("field", self.field.as_ref().into()),
            ("status", self.status.map_or(Value::Null, |status| Value::count(status.into()))),
        ])
    }

    /// The event that says which handler took it, or that none did.
    pub(crate) fn event(&self, handler: Option<&Handler>) -> Traced {
        let Self { kind, subtype, field, .. } = self.clone();
        match handler {
            Some(handler) => Traced::ErrorHandled { kind, subtype, field, action: handler.action },
            None => Traced::ErrorUnhandled { kind, subtype, field },
        }
    }
}

impl From<ToolError> for FlowError {
    fn from(error: ToolError) -> Self {
        let kind = error.kind.map_or_else(|| Catches::TOOL.to_owned(), |kind| kind.to_lowercase());
        let subtype = error.subtype.map(|subtype| subtype.to_lowercase());
        let (kind, subtype) = match Catches::KINDS.into_iter().find(|known| *known == kind) {
            Some(known) => (known, subtype),
            None => (Catches::TOOL, subtype.or(Some(kind))),
        };
        let message = error.message.unwrap_or_else(|| "the tool failed".to_owned());
        Self {
            kind: kind.into(),
            subtype: subtype.map(Into::into),
            message: message.into(),
            field: None,
            status: error.status,
        }
    }
}
