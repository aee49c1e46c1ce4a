//! What a field's `min`, `max` and `must_match` come to at one moment, worked out without the engine's own checks.

use std::cmp::Ordering;

use gatherflow_engine::Session;
use gatherflow_engine::inspect::Field;
use serde_json::Value as Json;

#[derive(Clone, Default)]
pub(super) struct Allowed {
    /// The least and the most.
    pub(super) bounds: [Option<Json>; 2],
    /// None if the field has no `must_match`.
    pub(super) on_file: Option<Vec<Json>>,
}

impl Allowed {
    pub(super) fn of(field: &Field, session: &Session) -> Self {
        let entries = |on_file| match on_file {
            Json::Array(entries) => entries,
            Json::Null => Vec::new(),
            entry => vec![entry],
        };
        Self { bounds: field.bounds(session), on_file: field.on_file(session).map(entries) }
    }

    /// None if a bound is of another kind than the value, such as a time of day for a date and time.
    pub(super) fn is_within_bounds(&self, value: &Json) -> Option<bool> {
        match value {
            Json::Array(items) => items.iter().try_fold(true, |all, item| Some(all && self.is_within_bounds(item)?)),
            Json::Object(ends) => ends.values().try_fold(true, |all, end| Some(all && self.is_within_bounds(end)?)),
            _ => {
                let side = |bound: &Option<Json>| bound.as_ref().map_or(Some(Ordering::Equal), |it| compare(value, it));
                let [min, max] = &self.bounds;
                Some(side(min)?.is_ge() && side(max)?.is_le())
            }
        }
    }

    pub(super) fn is_on_file(&self, value: &Json) -> bool {
        self.on_file.iter().flatten().any(|entry| entry == value)
    }

    /// Whether the field is sure to take the value.
    pub(super) fn takes(&self, value: &Json) -> bool {
        self.is_within_bounds(value) == Some(true) && (self.on_file.is_none() || self.is_on_file(value))
    }
}

/// Stored dates and times of one kind are as long as each other, and sort as text.
fn compare(value: &Json, bound: &Json) -> Option<Ordering> {
    match (value, bound) {
        (Json::String(value), Json::String(bound)) => (value.len() == bound.len()).then(|| value.cmp(bound)),
        _ => value.as_f64()?.partial_cmp(&bound.as_f64()?),
    }
}
