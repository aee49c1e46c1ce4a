//! The entries of a turn's trace. A turn makes several, so a small one allocates nothing.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value as Json};
use smallvec::SmallVec;

use crate::value::{Masked, Name, Value};

/// One entry of a turn's trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    name: &'static str,
    pub(super) details: Details,
}

/// Keys of the engine's own, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Details(pub(super) SmallVec<[(&'static str, Detail); 2]>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Detail {
    Value(Value),
    /// A name of the engine's own, such as `gather`, which needs no escape in JSON.
    Word(&'static str),
    Names(Box<[Name]>),
    ByField(Box<[(Name, Value)]>),
    /// They hold nothing sensitive.
    Records(Box<[Details]>),
}

impl Event {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, details: Details::default() }
    }

    pub(crate) fn details_mut(&mut self) -> &mut Details {
        &mut self.details
    }

    /// Such as `validation_max_retries`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its other keys, in order.
    pub fn details(&self) -> impl Iterator<Item = (&'static str, Json)> {
        self.details.0.iter().map(|(key, detail)| (*key, detail.to_json()))
    }

    /// As [`Event::details`], with no value masked.
    pub(crate) fn revealed_details(&self) -> Map<String, Json> {
        self.details.0.iter().map(|(key, detail)| ((*key).to_owned(), detail.to_json_revealed())).collect()
    }
}

impl Details {
    /// Adds a detail, unless it is null.
    #[inline]
    pub(crate) fn with(&mut self, key: &'static str, detail: impl Into<Detail>) -> &mut Self {
        match detail.into() {
            Detail::Value(Value::Null) => {}
            detail => self.0.push((key, detail)),
        }
        self
    }
}

impl Detail {
    pub(crate) fn names<'n>(names: impl IntoIterator<Item = &'n Name>) -> Self {
        Self::Names(names.into_iter().cloned().collect())
    }

    fn to_json(&self) -> Json {
        // Only a key that is not a string can fail, and there is none.
        serde_json::to_value(self).unwrap_or_default()
    }

    fn to_json_revealed(&self) -> Json {
        match self {
            Self::Value(value) => value.to_json_revealed(),
            Self::ByField(values) => values.iter().map(|(field, value)| (&**field, value.to_json_revealed())).collect(),
            Self::Word(_) | Self::Names(_) | Self::Records(_) => self.to_json(),
        }
    }
}

impl<T: Into<Value>> From<T> for Detail {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut event = serializer.serialize_map(Some(1 + self.details.0.len()))?;
        event.serialize_entry("event", self.name)?;
        for (key, detail) in &self.details.0 {
            event.serialize_entry(key, detail)?;
        }
        event.end()
    }
}

impl Serialize for Details {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, detail)| (key, detail)))
    }
}

impl Serialize for Detail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => Masked(value).serialize(serializer),
            Self::Word(word) => serializer.serialize_str(word),
            Self::Names(names) => names.serialize(serializer),
            Self::ByField(values) => serializer.collect_map(values.iter().map(|(field, value)| (field, Masked(value)))),
            Self::Records(records) => records.serialize(serializer),
        }
    }
}
