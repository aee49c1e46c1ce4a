//! An agent's variables. All reading and writing by the flow goes through a [`FlowScope`].

mod failures;
mod scope;
mod watch;
mod write;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

pub(crate) use failures::Failures;
pub(crate) use scope::{Environment, Evaluation, FlowScope};
pub use watch::StepEntry;
pub(crate) use watch::Watch;
pub(crate) use write::{ORIGINAL, Writer};

use crate::value::{Name, Object, Value};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Variables {
    vars: IndexMap<Name, Value, foldhash::fast::RandomState>,
    /// The variables that hold a tool's result; kept only if some field has `satisfied_by`.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    from_tools: IndexSet<Name>,
}

impl Variables {
    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.vars.get(name)
    }

    pub(crate) fn has_value(&self, name: &str) -> bool {
        self.get(name).is_some_and(Value::is_filled)
    }

    pub(crate) fn is_from_tool(&self, name: &str) -> bool {
        self.from_tools.contains(name)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.vars.iter()
    }

    /// Unsets a variable, and keeps its field's failures.
    pub(crate) fn remove(&mut self, name: &str) {
        self.vars.shift_remove(name);
    }

    /// Sets a variable that was removed, with no guard consulted.
    pub(crate) fn put_back(&mut self, name: &Name, value: &Value) {
        self.vars.entry(name.clone()).or_insert_with(|| value.clone());
    }

    pub(crate) fn into_object(self) -> Value {
        Object::from_iter(self.vars).into()
    }
}

/// An object of the entries that are not null.
pub(crate) fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let set = entries.into_iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| (key.into(), value)).collect::<Object>().into()
}

pub(crate) fn descend(value: Value, path: &[Name]) -> Value {
    path.iter().fold(value, |value, key| value.get(key))
}

/// For leaving a default out of a saved session.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A count may come from a saved session, where it can be any number.
pub(crate) fn increment(count: &mut u32) -> u32 {
    *count = count.saturating_add(1);
    *count
}
