//! The types of a tool's parameters, and the conversion of an argument to one.

use std::fmt;

use chrono::{NaiveDate, NaiveDateTime};

use crate::time::Timestamp;
use crate::value::{Decimal, Name, Object, Value, parse_json};

#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub enum ParameterType {
    #[default]
    Any,
    Text,
    Number,
    Integer,
    Boolean,
    Date,
    /// Keys that are not among the members pass as they are.
    Object(Vec<Member>),
    List(Box<ParameterType>),
}

/// One `name: type` of an object type.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Member {
    pub name: Name,
    pub required: bool,
    pub kind: ParameterType,
}

impl ParameterType {
    /// The type of one of its members, or of a list's items.
    pub fn part(&self, key: &str) -> Option<&ParameterType> {
        match self {
            Self::Object(members) => members.iter().find(|member| &*member.name == key).map(|member| &member.kind),
            Self::List(item_type) => Some(item_type),
            _ => None,
        }
    }

    /// Whether the value converts to it.
    pub fn takes(&self, value: &serde_json::Value) -> bool {
        Value::from_json(value).is_ok_and(|value| self.convert(&value).is_some())
    }

    /// `value` as this type, if it fits. What was sensitive stays so, with the same display.
    pub(crate) fn convert(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Any, _) | (Self::Text, Value::Text(_)) | (Self::Boolean, Value::Bool(_)) => Some(value.clone()),
            (_, Value::Sensitive(_)) => Some(Value::sensitive(self.convert(value.revealed())?, value.shown().into())),
            (Self::Text, Value::Number(_) | Value::Bool(_)) => Some(value.shown().into()),
            (Self::Number, _) => spelled_number(value)?.to_value().ok(),
            (Self::Integer, _) => spelled_number(value).filter(|number| number.is_whole())?.to_value().ok(),
            (Self::Boolean, Value::Text(text)) => text.parse::<bool>().ok().map(Value::from),
            (Self::Date, Value::Text(text)) => is_iso_date(text).then(|| value.clone()),
            (Self::Object(_) | Self::List(_), Value::Text(json)) => self.convert(&parse_collection(json)?),
            (Self::Object(members), Value::Object(object)) => convert_members(members, object).map(Value::from),
            (Self::List(item_type), Value::List(items)) => items.iter().map(|item| item_type.convert(item)).collect(),
            _ => None,
        }
    }
}

impl fmt::Display for ParameterType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Text => f.write_str("string"),
            Self::Number => f.write_str("number"),
            Self::Integer => f.write_str("integer"),
            Self::Boolean => f.write_str("boolean"),
            Self::Date => f.write_str("date"),
            Self::Object(members) if members.is_empty() => f.write_str("object"),
            Self::Object(members) => {
                let members: Vec<String> = members.iter().map(Member::to_string).collect();
                write!(f, "{{{}}}", members.join(", "))
            }
            Self::List(item_type) => write!(f, "{item_type}[]"),
        }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", self.name, if self.required { "" } else { "?" }, self.kind)
    }
}

fn spelled_number(value: &Value) -> Option<Decimal> {
    matches!(value, Value::Number(_) | Value::Text(_)).then(|| value.to_exact())?
}

fn is_iso_date(text: &str) -> bool {
    // chrono also reads `2026-3-1`, which is not ISO.
    let is_day = text.parse::<NaiveDate>().is_ok_and(|day| day.to_string() == text);
    is_day || text.parse::<Timestamp>().is_ok() || text.parse::<NaiveDateTime>().is_ok()
}

fn parse_collection(json: &str) -> Option<Value> {
    let value = Value::from_json(&parse_json(json.as_bytes()).ok()?).ok()?;
    matches!(value, Value::List(_) | Value::Object(_)).then_some(value)
}

fn convert_members(members: &[Member], object: &Object) -> Option<Object> {
    let mut converted = object.clone();
    for member in members {
        match converted.get_mut(&member.name).filter(|value| !value.is_null()) {
            Some(value) => *value = member.kind.convert(value)?,
            None if member.required => return None,
            None => {}
        }
    }
    Some(converted)
}
