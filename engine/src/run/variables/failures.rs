//! The fields that have failed since they were last valid. Flows read this as the `_validation_` variables.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::increment;
use crate::program::Field;
use crate::understand::Reason;
use crate::value::{Name, Object, Value};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failures(IndexMap<Name, FieldFailures>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FieldFailures {
    pub(crate) count: u32,
    pub(crate) exceeded: bool,
    pub(crate) reason: Name,
}

impl Failures {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &FieldFailures)> {
        self.0.iter()
    }

    pub(crate) fn count(&self, field: &str) -> u32 {
        self.0.get(field).map_or(0, |failures| failures.count)
    }

    /// Counts a failure, and gives the field's `max_retries` if it has just reached that.
    pub(crate) fn add(&mut self, field: &Field, reason: Reason) -> Option<u32> {
        let failures = self.0.entry(field.name().clone()).or_default();
        failures.reason = reason.name().into();
        increment(&mut failures.count);
        let (limit, _) = field.max_retries.filter(|&(limit, _)| limit == failures.count)?;
        failures.exceeded = true;
        Some(limit)
    }

    pub(crate) fn forget(&mut self, is_forgotten: impl Fn(&Name) -> bool) {
        self.0.retain(|name, _| !is_forgotten(name));
    }

    pub(super) fn retries(&self) -> Value {
        let counted = self.iter().filter(|(_, failures)| failures.count > 0);
        counted.map(|(field, failures)| (field.clone(), failures.count.into())).collect::<Object>().into()
    }

    pub(super) fn exceeded(&self) -> Value {
        self.iter().filter(|(_, failures)| failures.exceeded).map(|(field, _)| field).collect()
    }

    pub(super) fn reasons(&self) -> Value {
        self.iter().map(|(field, failures)| (field.clone(), Value::from(&failures.reason))).collect::<Object>().into()
    }
}
