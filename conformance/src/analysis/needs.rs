//! All that a flow wants to know about a value and its parts, and so which values it cannot tell apart.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::Origin;
use serde_json::Value as Json;

use super::demand::{Demand, Level, Probe, Want};
use super::hints::Hint;
use super::terms::{Name, is_truthy, part};

/// The part of a path that stands for every item of a list.
pub(super) const EVERY_ITEM: &str = "*";

/// Values that fall in one class lead the flow the same way.
#[derive(Clone, Default)]
pub(crate) struct Needs {
    hints: Vec<Hint>,
    members: BTreeMap<Name, Needs>,
    probes: Vec<Probe>,
    /// The probes, by index, whose hints are only guesses.
    guessed: Vec<(usize, Origin)>,
    ought_to_be_set: bool,
    is_tested_for_absence: bool,
    is_related: bool,
    is_whole: bool,
    pub(super) counter: Option<Counter>,
}

/// Which ways a counted variable moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Counter {
    pub(super) rises: bool,
    pub(super) falls: bool,
}

impl Needs {
    pub(crate) fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// Its keys, positions, `length`, and `*` for every item.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Needs)> {
        self.members.iter().map(|(key, needs)| (&**key, needs))
    }

    pub(crate) fn member(&self, key: &str) -> Option<&Needs> {
        self.members.get(key)
    }

    /// The members that are items of a list, each with its position. Every item counts as the first.
    pub(crate) fn items(&self) -> impl Iterator<Item = (usize, &Needs)> {
        self.members().filter_map(|(key, needs)| Some((if key == EVERY_ITEM { 0 } else { key.parse().ok()? }, needs)))
    }

    /// A message or a call counts on its being set.
    pub(crate) fn ought_to_be_set(&self) -> bool {
        self.ought_to_be_set
    }

    pub(crate) fn is_tested_for_absence(&self) -> bool {
        self.is_tested_for_absence
    }

    /// Each of its values is a class of its own, as when it is compared with another variable.
    pub(crate) fn tells_all_apart(&self) -> bool {
        self.is_related || self.is_whole
    }

    /// Some condition reads it, or a part of it.
    pub(crate) fn is_tested(&self) -> bool {
        self.is_tested_for_absence || self.is_value_tested() || self.members.values().any(Self::is_tested)
    }

    fn is_value_tested(&self) -> bool {
        !self.probes.is_empty() || self.tells_all_apart() || self.counter.is_some()
    }

    pub(super) fn at(&self, path: &[Name]) -> Option<&Needs> {
        path.iter().try_fold(self, |needs, key| needs.members.get(key))
    }

    pub(super) fn at_mut(&mut self, path: &[Name]) -> &mut Needs {
        path.iter().fold(self, |needs, key| needs.members.entry(key.clone()).or_default())
    }

    pub(super) fn add(&mut self, demand: &Demand) {
        self.add_hints(&demand.hints);
        match &demand.want {
            Want::Mention => {}
            Want::Presence => self.ought_to_be_set = true,
            Want::Absence => self.is_tested_for_absence = true,
            Want::Probe(probe) => {
                self.guessed
                    .extend(demand.hints.iter().any(Hint::is_guess).then_some((self.probes.len(), demand.span)));
                self.probes.push(probe.clone());
            }
            Want::Related(_) => self.is_related = true,
            Want::Count => self.counter = self.counter.or(Some(Counter::default())),
            Want::Whole => self.is_whole = true,
        }
    }

    /// Whether any was new.
    pub(super) fn add_hints(&mut self, hints: &[Hint]) -> bool {
        let before = self.hints.len();
        for hint in hints {
            if !self.hints.contains(hint) {
                self.hints.push(hint.clone());
            }
        }
        self.hints.len() > before
    }

    /// Also tells apart whatever `other` does.
    pub(crate) fn absorb(&mut self, other: &Needs) {
        self.add_hints(&other.hints);
        self.probes.extend_from_slice(&other.probes);
        self.ought_to_be_set |= other.ought_to_be_set;
        self.is_tested_for_absence |= other.is_tested_for_absence;
        self.is_related |= other.is_related;
        self.is_whole |= other.is_whole;
        self.counter = self.counter.or(other.counter);
        for (key, member) in &other.members {
            self.members.entry(key.clone()).or_default().absorb(member);
        }
    }

    /// The same for two values only if they are in one class.
    pub(crate) fn class(&self, value: &Json, now: Timestamp) -> Vec<u8> {
        let mut class = Vec::new();
        self.write_class(value, Level::Value, now, &mut class);
        class
    }

    pub(super) fn write_class(&self, value: &Json, level: Level, now: Timestamp, class: &mut Vec<u8>) {
        if self.ought_to_be_set || self.is_tested_for_absence || self.is_value_tested() {
            class.push(presence(value));
        }
        if level == Level::Value {
            class.extend(self.probes.iter().map(|probe| probe.outcome(value, now).map_or(2, u8::from)));
            if let Some(exact) = self.exact_part(value) {
                class.extend(exact.to_string().bytes().chain([0]));
            }
        }
        for (key, member) in &self.members {
            if &**key != EVERY_ITEM {
                member.write_class(&part(value, key), level, now, class);
                continue;
            }
            let class_of = |item| {
                let mut class = Vec::new();
                member.write_class(item, level, now, &mut class);
                class
            };
            let items: BTreeSet<_> = value.as_array().into_iter().flatten().map(class_of).collect();
            class.extend(items.len().to_le_bytes().into_iter().chain(items.into_iter().flatten()));
        }
    }

    /// The value, if it matters as it is. A counter that is past every constant, and cannot come back, stays there.
    fn exact_part(&self, value: &Json) -> Option<Json> {
        if self.tells_all_apart() {
            return Some(value.clone());
        }
        let counter = self.counter?;
        let Some(count) = value.as_f64() else { return Some(value.clone()) };
        let constants = || self.hints.iter().filter_map(Hint::number);
        let is_past = (!counter.falls && constants().all(|constant| count > constant))
            || (!counter.rises && constants().all(|constant| count < constant));
        Some(if is_past { Json::Bool(true) } else { count.into() })
    }

    /// One more than any constant that it, or a part of it, is compared with.
    pub(super) fn ceiling(&self) -> u32 {
        let own = self.hints.iter().filter_map(Hint::number).map(|number| (number as u32).saturating_add(1));
        own.chain(self.members.values().map(Self::ceiling)).max().unwrap_or(1)
    }

    /// The conditions, on it or on a part of it, that had only guesses to go by and that all of `values` fall on one side of.
    pub(super) fn unsplit(&self, values: &[Json], now: Timestamp) -> Vec<Origin> {
        let is_unsplit = |index: usize| {
            let outcomes = self.probes.get(index).into_iter().flat_map(|it| values.iter().map(|v| it.outcome(v, now)));
            outcomes.map(|outcome| outcome == Some(true)).collect::<BTreeSet<_>>().len() == 1
        };
        let own = self.guessed.iter().filter(|(index, _)| is_unsplit(*index)).map(|(_, span)| *span);
        own.chain(self.members().flat_map(|(key, member)| member.unsplit(&parts(values, key), now))).collect()
    }
}

/// What each of `values` has under `key`.
fn parts(values: &[Json], key: &str) -> Vec<Json> {
    if key == EVERY_ITEM {
        values.iter().filter_map(Json::as_array).flatten().cloned().collect()
    } else {
        values.iter().map(|value| part(value, key)).collect()
    }
}

/// Unset, empty or filled: a handoff leaves an empty value behind, and an empty text fills no field.
fn presence(value: &Json) -> u8 {
    match value {
        Json::Null => 0,
        Json::String(_) | Json::Array(_) | Json::Object(_) if !is_truthy(value) => 1,
        _ => 2,
    }
}
