//! Writing variables. Every write passes the variable's guard, so `satisfied_by` and masks cannot be bypassed.

use std::cmp::Ordering;
use std::slice;

use super::{FlowScope, descend};
use crate::expr::{Bound, EvalError, Scope};
use crate::language;
use crate::program::{Agent, Assignment, LANGUAGE, Path, Sort, Transform, Writers};
use crate::turn::{Remember, Traced};
use crate::value::{Mask, Name, Value};

/// Bytes and items that a `TRANSFORM` may hold before its `LIMIT` applies.
const MAX_MAPPED_WEIGHT: usize = 32_000_000;
/// The bytes and items of all the variables of one agent.
const MAX_HELD_WEIGHT: usize = 16_000_000;

/// Where a value comes from, for `satisfied_by`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writer {
    User,
    Tool,
    System,
}

impl Writer {
    fn is_among(self, writers: Writers) -> bool {
        match self {
            Self::User => writers.user_input,
            Self::Tool => writers.authoritative_tool,
            Self::System => writers.system,
        }
    }
}

impl FlowScope<'_> {
    pub(crate) fn write_variable(&mut self, name: &Name, value: Value, writer: Writer) {
        self.write(slice::from_ref(name), value, writer);
    }

    /// Null removes the variable.
    pub(crate) fn write(&mut self, path: &[Name], value: Value, writer: Writer) {
        let Some((root, inner)) = path.split_first() else { return };
        if self.agent.guards.get(root).is_some_and(|guard| !writer.is_among(guard.writers)) {
            self.trace(Traced::WriteDropped { field: root.clone(), reason: "provenance_class_not_allowed" });
            return;
        }
        if self.agent.tracks_provenance && writer == Writer::Tool {
            self.variables.from_tools.insert(root.clone());
        } else {
            self.variables.from_tools.shift_remove(root);
        }
        let mut whole = value;
        if !inner.is_empty() {
            let part = std::mem::replace(&mut whole, self.variables.vars.get(root).cloned().unwrap_or_default());
            if part.is_null() {
                whole.remove_path(inner)
            } else {
                whole.set_path(inner, part)
            }
            if whole.check_limits().is_err() {
                self.trace(Traced::WriteDropped { field: root.clone(), reason: "value_too_large" });
                return;
            }
        }
        self.put(root, whole);
    }

    /// Stores a whole variable, masked as its guard demands, whoever the writer is.
    pub(crate) fn put(&mut self, name: &Name, mut value: Value) {
        if let Some(guard) = self.agent.guards.get(name) {
            for path in &guard.hidden {
                let part = descend(value.clone(), path);
                if !part.is_null() {
                    value.set_path(path, Mask::Redact.hide(part));
                }
            }
            if let Some(mask) = guard.mask.as_ref().filter(|_| !matches!(value, Value::Sensitive(_))) {
                value = mask.hide(value);
            }
        }
        if value.is_null() {
            self.variables.vars.shift_remove(name);
        } else if value.is_small() || self.has_room_for(name, &value) {
            self.variables.vars.insert(name.clone(), value);
        } else {
            self.trace(Traced::WriteDropped { field: name.clone(), reason: "variables_too_large" });
        }
    }

    /// Copies of a value share their memory, but every turn prints each in full.
    fn has_room_for(&mut self, name: &Name, value: &Value) -> bool {
        let weigh = |value: &Value| value.weight().unwrap_or_default();
        let weight = weigh(value);
        let estimate = self.evaluation.held.map(|held| held + weight).filter(|&held| held <= MAX_HELD_WEIGHT);
        let others = self.variables.vars.iter().filter(|(other, _)| *other != name).map(|(_, value)| weigh(value));
        let held = estimate.unwrap_or_else(|| weight + others.sum::<usize>());
        self.evaluation.fuel = self.evaluation.fuel.saturating_sub(if estimate.is_some() { weight } else { held });
        self.evaluation.held = Some(held);
        held <= MAX_HELD_WEIGHT
    }

    pub(crate) fn assign(&mut self, assignment: &Assignment) {
        let value = assignment.value.value(self).unwrap_or_default();
        let copies_result = self.agent.tracks_provenance
            && assignment.value.as_path().is_some_and(|path| path.first().is_some_and(|root| self.is_result(root)));
        if let ([name], Some(tag)) = (assignment.path.as_slice(), value.as_text().filter(|text| language::is_tag(text)))
            && &**name == LANGUAGE
        {
            let locale = &mut self.environment.locale;
            *locale = language::in_region_of(tag, if language::region_of(tag).is_some() { tag } else { locale });
        }
        self.write(&assignment.path, value, if copies_result { Writer::Tool } else { Writer::System });
    }

    /// Changes the conversation's language to the active agent's `LANGUAGE`, unless the `previous` agent has it too.
    pub(crate) fn take_agent_language(&mut self, previous: &Agent) {
        let Some(own) = self.agent.settings.language.as_deref() else { return };
        let is_new = |other: &str| !language::same_language(own, other);
        if is_new(&self.environment.locale) && previous.settings.language.as_deref().is_none_or(is_new) {
            self.environment.locale = language::in_region_of(own, &self.environment.locale);
            // An earlier `SET` would hide the new language.
            self.variables.vars.shift_remove(LANGUAGE);
        }
    }

    fn is_result(&self, name: &str) -> bool {
        self.variables.from_tools.contains(name) || (name == "result" && self.bound(name).is_some())
    }

    pub(crate) fn clear(&mut self, path: &[Name]) {
        let data = &mut *self.variables;
        match path {
            [name] => {
                data.vars.shift_remove(name);
                self.failures.forget(|field| field == name);
                data.from_tools.shift_remove(name);
                if let Some(originals) = data.vars.get_mut(ORIGINAL) {
                    originals.remove_path(path);
                }
            }
            [root, inner @ ..] => data.vars.get_mut(root).into_iter().for_each(|value| value.remove_path(inner)),
            [] => {}
        }
    }

    pub(crate) fn clear_transient(&mut self) {
        for field in self.agent.top_level.iter().filter(|field| field.transient) {
            self.clear(slice::from_ref(field.name()));
        }
    }

    pub(crate) fn restore_initial(&mut self, values: &[(Path, Value)]) {
        for (path, value) in values {
            self.write(path, value.clone(), Writer::System);
        }
    }

    /// Applies the `remember:` rules, and gives the values for the caller to keep.
    pub(crate) fn remember(&mut self) -> Vec<Remember> {
        let mut kept = Vec::new();
        for rule in &self.agent.memory.remember {
            if !self.allows(rule.when.as_ref()) {
                continue;
            }
            let Some(value) = rule.value.value(self).filter(|value| !value.is_null()) else { continue };
            if value.to_json_revealed() == self.read_path(&rule.path).to_json_revealed() {
                continue;
            }
            self.write(&rule.path, value, Writer::System);
            let stored = self.read_path(&rule.path);
            if !stored.is_null() && !stored.is_sensitive() {
                let ttl = rule.ttl.as_ref().map(Value::to_json);
                kept.push(Remember { path: rule.path.join("."), value: stored.to_json(), ttl });
            }
        }
        kept
    }

    pub(crate) fn transform(&mut self, transform: &Transform) {
        let source = transform.source.value(self).unwrap_or_default();
        let result = self.transformed(transform, source.revealed().as_list().unwrap_or_default());
        let result = match result {
            Some(list) if source.is_hidden() => Mask::Redact.hide(list),
            Some(list) => list,
            None => {
                self.error(EvalError { span: transform.source.span(), message: "the transformed list is too large" });
                Value::Null
            }
        };
        self.write(&transform.into, result, Writer::System);
    }

    /// None if the list is too large.
    fn transformed(&mut self, transform: &Transform, source: &[Value]) -> Option<Value> {
        let (mut items, mut room) = (Vec::new(), MAX_MAPPED_WEIGHT);
        for item in source {
            let scope = &mut Bound { outer: self, names: &[(&transform.item, item.clone())] };
            if transform.filter.as_ref().is_none_or(|filter| filter.holds(scope))
                && let Some(mapped) = transform.map.as_ref().map_or_else(|| Some(item.clone()), |map| map.value(scope))
            {
                room = room.checked_sub(mapped.weight().ok()?)?;
                items.push(mapped);
            }
        }
        if let Some(sort) = &transform.sort {
            items.sort_by(|a, b| sort_order(sort, a, b));
        }
        items.truncate(transform.limit.unwrap_or(usize::MAX));
        Some(Value::from_iter(items)).filter(|list| list.check_limits().is_ok())
    }
}

/// The variable that keeps each converted number as the user gave it.
pub(crate) const ORIGINAL: &str = "_original";

/// Numbers, then text, then items without the key, in either direction.
fn sort_order(sort: &Sort, a: &Value, b: &Value) -> Ordering {
    let (a, b) = (descend(a.clone(), &sort.key), descend(b.clone(), &sort.key));
    let group = |key: &Value| match key {
        Value::Number(_) => 0,
        Value::Text(_) => 1,
        Value::Bool(_) => 2,
        _ => 3,
    };
    let within_group = match (a.revealed(), b.revealed()) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        _ => Ordering::Equal,
    };
    let directed = if sort.descending { within_group.reverse() } else { within_group };
    group(a.revealed()).cmp(&group(b.revealed())).then(directed)
}
