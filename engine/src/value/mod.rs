//! The values that variables hold.

mod compare;
mod decimal;
mod json;
mod json_text;
mod limits;
mod mask;
mod number;
mod path;
mod print;
mod saved;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

pub(crate) use compare::parse_number;
pub(crate) use decimal::Decimal;
pub(crate) use json::Masked;
pub use json_text::{is_same_number, parse_json};
pub(crate) use limits::{MAX_DEPTH, MAX_TEXT_CHARS, ValueError};
pub use mask::REDACTED;
pub(crate) use mask::{Mask, PiiType, mask_middle};
pub(crate) use number::Number;
pub(crate) use text::composed;

/// The name of an agent, step, field, variable or key. Cheap to clone.
pub(crate) type Name = Arc<str>;

pub(crate) type Object = IndexMap<Name, Value>;

/// Cheap to clone, because turns and the verifier copy variables freely.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    List(Arc<Vec<Value>>),
    Object(Arc<Object>),
    Sensitive(Arc<Sensitive>),
}

/// A value that only conditions, tool arguments and the saved session may see.
#[derive(Clone, PartialEq)]
pub(crate) struct Sensitive {
    /// Never null, and with no sensitive part of its own.
    value: Value,
    shown: Arc<str>,
}

impl fmt::Debug for Sensitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sensitive").field(&self.shown).finish()
    }
}

impl Value {
    /// Hides `value` behind the text `shown`. Null stays null, because being unset is no secret.
    pub(crate) fn sensitive(value: Value, shown: Arc<str>) -> Value {
        match value {
            Self::Null => Self::Null,
            _ => Self::Sensitive(Arc::new(Sensitive { value: value.fully_revealed(), shown })),
        }
    }

    /// Hides it entirely. Used for a part of a sensitive value, and for a result computed from one.
    pub(crate) fn redacted(self) -> Value {
        Self::sensitive(self, REDACTED.into())
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the whole of it is sensitive, and not only some part.
    pub(crate) fn is_hidden(&self) -> bool {
        matches!(self, Self::Sensitive(_))
    }

    /// Whether it, or any part of it, is sensitive.
    pub(crate) fn is_sensitive(&self) -> bool {
        match self {
            Self::List(items) => items.iter().any(Self::is_sensitive),
            Self::Object(object) => object.values().any(Self::is_sensitive),
            _ => self.is_hidden(),
        }
    }

    pub(crate) fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => number.to_float() != 0.0,
            Self::Text(text) => !matches!(&**text, "" | "false"),
            Self::List(items) => !items.is_empty(),
            Self::Object(object) => !object.is_empty(),
            Self::Sensitive(secret) => secret.value.is_truthy(),
        }
    }

    /// Whether a field that holds it has a value.
    pub(crate) fn is_filled(&self) -> bool {
        !self.is_null() && self.revealed().as_text() != Some("")
    }

    /// What a sensitive value hides. Only for conditions and tool arguments.
    pub(crate) fn revealed(&self) -> &Value {
        match self {
            Self::Sensitive(secret) => &secret.value,
            _ => self,
        }
    }

    /// As [`Value::revealed`], for its parts too.
    pub(crate) fn fully_revealed(&self) -> Value {
        match self {
            Self::List(items) if self.is_sensitive() => items.iter().map(Self::fully_revealed).collect(),
            Self::Object(object) if self.is_sensitive() => {
                object.iter().map(|(key, value)| (key.clone(), value.fully_revealed())).collect::<Object>().into()
            }
            _ => self.revealed().clone(),
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The nearest float. To compare or calculate, use [`Value::to_exact`].
    pub(crate) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.to_float()),
            _ => None,
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether it is too small to count against the limits: one number, flag or line of text.
    pub(crate) fn is_small(&self) -> bool {
        match self.revealed() {
            Self::Text(text) => text.len() <= 256,
            value => !matches!(value, Self::List(_) | Self::Object(_)),
        }
    }

    /// Stops at the first limit that it passes, however large the value is.
    pub(crate) fn check_limits(&self) -> Result<(), ValueError> {
        self.weight().map(drop)
    }

    /// Its items and bytes of text together, which is what a walk over it costs.
    pub(crate) fn weight(&self) -> Result<usize, ValueError> {
        limits::weight(self)
    }

    /// A length or a position, as a number.
    pub(crate) fn count(count: usize) -> Value {
        Self::Number((count as u64).into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

/// A float that is not finite becomes null.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Number::from_float(number).map_or(Self::Null, Self::Number)
    }
}

impl From<u32> for Value {
    fn from(count: u32) -> Self {
        Self::Number(u64::from(count).into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::count(count)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Name> for Value {
    fn from(name: &Name) -> Self {
        Self::Text(name.clone())
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(Arc::new(object))
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(Arc::new(items.into_iter().map(Into::into).collect()))
    }
}
