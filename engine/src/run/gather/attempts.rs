//! How often a user may try: a step's `MAX_ATTEMPTS`, and a field's `max_retries`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::program::{BlockId, Gather};
use crate::run::variables::{FlowScope, increment};
use crate::turn::Traced;
use crate::understand::Reason;
use crate::value::Name;

/// A count for each step with `MAX_ATTEMPTS` that was entered since another step last waited.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepAttempts(IndexMap<Name, u32>);

impl StepAttempts {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &u32)> {
        self.0.iter()
    }

    /// Coming back to the current step before another has waited is an attempt.
    pub(crate) fn count_entry(&mut self, scope: &FlowScope) {
        if let Some(name) = scope.step_name() {
            self.0.entry(name.clone()).and_modify(|count| _ = increment(count)).or_insert(0);
        }
    }

    /// Counts a reply that got the current step nowhere.
    pub(crate) fn count(&mut self, scope: &FlowScope) {
        if let Some(name) = scope.step_name().filter(|_| scope.step().is_some_and(|step| step.attempts.is_some())) {
            increment(self.0.entry(name.clone()).or_default());
        }
    }

    /// The current step's `ON_EXHAUSTED`, if its attempts are used up. The count then starts again.
    pub(crate) fn exhausted(&mut self, scope: &mut FlowScope) -> Option<BlockId> {
        let (name, allowed) = (scope.step_name()?, scope.step()?.attempts.as_ref()?);
        let attempts = *self.0.get(name).filter(|&&count| count >= allowed.limit)?;
        self.0.shift_remove(name);
        scope.trace(Traced::AttemptsExhausted { step: name.clone(), attempts, target: allowed.target.clone() });
        Some(allowed.on_exhausted)
    }

    pub(crate) fn keep_only(&mut self, step: Option<&Name>) {
        self.0.retain(|name, _| Some(name) == step);
    }
}

/// Counts each failure, and gives the first field that has just reached its `max_retries`.
pub(super) fn count_failures(gather: &Gather, failed: &[(Name, Reason)], scope: &mut FlowScope) -> Option<Name> {
    let at_limit = failed.iter().filter_map(|(name, reason)| {
        let (index, name, field) = gather.fields.get_full(name)?;
        let limit = scope.failures.add(field, *reason)?;
        scope.trace(Traced::MaxRetries { field: name.clone(), count: limit, limit });
        Some((index, name))
    });
    at_limit.min().map(|(_, name)| name.clone())
}
