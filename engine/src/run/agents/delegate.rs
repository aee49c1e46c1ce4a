//! `DELEGATE`: a call to another agent, which never talks to the user.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::handoff::is_enabled;
use super::{AgentData, Parents};
use crate::program::{AgentId, CALLER_NAMES, Delegate, Delegation, Path};
use crate::run::variables::{FlowScope, Writer, descend, object};
use crate::value::{Name, Object, Value};

/// The delegates whose `WHEN` held when it was last tested.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delegated(IndexSet<Name>);

impl Delegated {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Name> {
        self.0.iter()
    }

    /// Whether to run it, given that its conditions hold or not. A watched one runs only as they become true.
    pub(crate) fn is_due(&mut self, delegation: &Delegation, holds: bool) -> bool {
        match &delegation.watch {
            Some(name) if holds => self.0.insert(name.clone()),
            Some(name) => {
                self.0.shift_remove(name);
                false
            }
            None => holds,
        }
    }
}

pub(crate) fn holds(delegate: &Delegate, scope: &mut FlowScope) -> bool {
    is_enabled(delegate.enabled_when.as_ref(), scope) && scope.allows(delegate.when.as_ref())
}

/// The agent to run, or why it cannot be.
pub(crate) fn target(delegate: &Delegate, active: AgentId, parents: &Parents) -> Result<AgentId, &'static str> {
    match delegate.target {
        None => Err("it is not in this program"),
        Some(target) if parents.is_in_chain(target, active) => Err("it is already in the chain"),
        Some(_) if parents.is_full() => Err("the chain is too long"),
        Some(target) => Ok(target),
    }
}

/// The caller's own variables, then `INPUT`.
pub(crate) fn starting_values(delegate: &Delegate, scope: &mut FlowScope) -> Vec<(Path, Value)> {
    let shared = scope.variables.iter().filter(|(name, _)| CALLER_NAMES.contains(&&***name));
    let mut values: Vec<_> = shared.map(|(name, value)| (vec![name.clone()], value.clone())).collect();
    values.extend(delegate.input.iter().filter_map(|(name, source)| Some((vec![name.clone()], source.value(scope)?))));
    values
}

/// Stores what a completed delegate returns. False if it set none of `RETURNS`.
pub(crate) fn take_back(delegate: &Delegate, mut child: AgentData, scope: &mut FlowScope) -> bool {
    let response = child.on_completion.report().map(|said| said.join("\n")).unwrap_or_default();
    let child = child.vars.into_object();
    let values = delegate.returns.iter().map(|mapping| (mapping, descend(child.clone(), &mapping.child)));
    let mut returns = Object::new();
    for (mapping, value) in values.filter(|(_, value)| !value.is_null()) {
        returns.insert(mapping.child.join(".").into(), value.clone());
        mapping.parent.iter().for_each(|path| scope.write(path, value.clone(), Writer::System));
    }
    if returns.is_empty() && !delegate.returns.is_empty() {
        return false;
    }
    let result = object([("response", response.into()), ("returns", returns.into())]);
    scope.write_variable(&delegate.result, result, Writer::System);
    true
}
