//! Values as the caller sends and sees them.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::limits::Tally;
use super::{Number, Object, Value, ValueError};

/// Serialises a value with each sensitive part as its display.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Masked<'a>(pub(crate) &'a Value);

impl Serialize for Masked<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items.iter().map(Masked)),
            Value::Object(object) => serializer.collect_map(object.iter().map(|(key, value)| (key, Masked(value)))),
            Value::Sensitive(secret) => serializer.serialize_str(&secret.shown),
        }
    }
}

impl Value {
    /// With each sensitive part as its display.
    pub(crate) fn to_json(&self) -> Json {
        // Only a key that is not a string can fail, and there is none.
        serde_json::to_value(Masked(self)).unwrap_or_default()
    }

    /// Only for tool arguments.
    pub(crate) fn to_json_revealed(&self) -> Json {
        self.fully_revealed().to_json()
    }

    pub(crate) fn from_json(json: &Json) -> Result<Value, ValueError> {
        convert(json, &mut Tally::default(), 0)
    }

    pub(crate) fn object_from_json(entries: &Map<String, Json>) -> Result<Object, ValueError> {
        convert_object(entries, &mut Tally::default(), 0)
    }
}

fn convert(json: &Json, tally: &mut Tally, depth: usize) -> Result<Value, ValueError> {
    match json {
        Json::Null => Ok(Value::Null),
        Json::Bool(flag) => Ok(Value::Bool(*flag)),
        Json::Number(number) => Ok(Number::from_json(number).map_or(Value::Null, Value::Number)),
        Json::String(text) => tally.text(text).map(|()| text.as_str().into()),
        Json::Array(items) => {
            tally.collection(items.len(), depth)?;
            items.iter().map(|item| convert(item, tally, depth + 1)).collect()
        }
        Json::Object(entries) => convert_object(entries, tally, depth).map(Value::from),
    }
}

fn convert_object(entries: &Map<String, Json>, tally: &mut Tally, depth: usize) -> Result<Object, ValueError> {
    tally.collection(entries.len(), depth)?;
    let mut object = Object::with_capacity(entries.len());
    for (key, item) in entries {
        tally.text(key)?;
        object.insert(key.as_str().into(), convert(item, tally, depth + 1)?);
    }
    Ok(object)
}
