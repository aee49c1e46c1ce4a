//! Values in a saved session, format version 1. Stored sessions depend on this form: it must not change.
//!
//! A plain value is plain JSON. A sensitive one is `{"$shown": display, "$value": value}`, and a key of the user's that
//! begins with `$` is written with one more. Escaping keys, not wrapping objects, adds at most one level to a value.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Masked, Name, Object, Value};

const MARK: char = '$';
const SHOWN: &str = "$shown";
const VALUE: &str = "$value";

/// This reveals sensitive values. Everything but a saved session uses [`Masked`].
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Object(object) => serializer.collect_map(object.iter().map(|(key, value)| (escaped(key), value))),
            Self::Sensitive(secret) => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry(SHOWN, &secret.shown)?;
                map.serialize_entry(VALUE, &secret.value)?;
                map.end()
            }
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::Text(_) => Masked(self).serialize(serializer),
        }
    }
}

fn escaped(key: &Name) -> Name {
    if key.starts_with(MARK) { format!("{MARK}{key}").into() } else { key.clone() }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SavedValue)
    }
}

struct SavedValue;

impl<'de> Visitor<'de> for SavedValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        if number.is_finite() { Ok(number.into()) } else { Err(E::custom("a saved number is not finite")) }
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let damaged = || A::Error::custom("a saved object has a `$` key that is not part of a sensitive value");
        let (mut object, mut shown, mut hidden) = (Object::new(), None, None);
        while let Some((key, value)) = entries.next_entry::<Name, Value>()? {
            match key.strip_prefix(MARK) {
                None => object.extend([(key, value)]),
                Some(unescaped) if unescaped.starts_with(MARK) => object.extend([(unescaped.into(), value)]),
                Some(_) if &*key == SHOWN => shown = Some(value),
                Some(_) if &*key == VALUE => hidden = Some(value),
                Some(_) => return Err(damaged()),
            }
        }
        match (shown, hidden) {
            (None, None) => Ok(object.into()),
            (Some(Value::Text(shown)), Some(value)) if object.is_empty() => Ok(Value::sensitive(value, shown)),
            _ => Err(damaged()),
        }
    }
}
