//! `DELEGATE`: a call to another agent, which never talks to the user.

use super::handoff::MAX_CHAIN;
use super::machine::{Machine, Next};
use super::scope::{descend, object};
use super::state::{Activation, Duty};
use super::variables::Writer;
use crate::program::{Action, CALLER_NAMES, Delegation};
use crate::value::{Object, Value};

impl Machine<'_> {
    #[cold]
    pub(super) fn delegate(&mut self, delegation: &Delegation) -> Next {
        let delegate = &*delegation.delegate;
        let holds = self.is_enabled(delegate.enabled_when.as_ref()) && self.allows(delegate.when.as_ref());
        let delegated = &mut self.active.data.delegated;
        let runs = match &delegation.watch {
            Some(name) if holds => delegated.insert(name.clone()),
            Some(name) => {
                delegated.shift_remove(name);
                false
            }
            None => holds,
        };
        if !runs {
            return Next::Continue;
        }
        self.turn.edges.push(delegation.edge.index());
        self.scratch.unanswered = false;
        self.trace("delegate_start").with("to", &delegate.to);
        let target = match delegate.target {
            None => return self.delegation_failed("it is not in this program"),
            Some(target) if self.is_in_chain(target) => return self.delegation_failed("it is already in the chain"),
            Some(_) if self.parents.len() >= MAX_CHAIN => return self.delegation_failed("the chain is too long"),
            Some(target) => target,
        };
        let shared = self.active.data.vars.iter().filter(|(name, _)| CALLER_NAMES.contains(&&***name));
        let mut writes: Vec<_> = shared.map(|(name, value)| (vec![name.clone()], value.clone())).collect();
        writes
            .extend(delegate.input.iter().filter_map(|(name, source)| Some((vec![name.clone()], source.value(self)?))));
        let parent = self.activate(target, Duty::Report(Vec::new()), writes);
        self.parents.push(parent);
        Next::Moved
    }

    pub(super) fn complete_delegate(&mut self) -> Next {
        let Some(parent) = self.parents.pop() else { return self.halt() };
        let mut child = self.switch_to(parent).data;
        let Some(Action::Delegate(delegation)) = self.current_action() else { return self.halt() };
        let delegate = &*delegation.delegate;
        let response = child.duty.report().map(|said| said.join("\n")).unwrap_or_default();
        let child = Value::from(Object::from_iter(child.vars));
        let values = delegate.returns.iter().map(|mapping| (mapping, descend(child.clone(), &mapping.child)));
        let mut returns = Object::new();
        for (mapping, value) in values.filter(|(_, value)| !value.is_null()) {
            returns.insert(mapping.child.join(".").into(), value.clone());
            mapping.parent.iter().for_each(|path| self.write(path, value.clone(), Writer::System));
        }
        if returns.is_empty() && !delegate.returns.is_empty() {
            return self.delegation_failed("it set none of RETURNS");
        }
        let result = object([("response", response.into()), ("returns", returns.into())]);
        self.write_variable(&delegate.result, result, Writer::System);
        self.trace("delegate_complete").with("to", &delegate.to).with("outcome", "success");
        Next::Continue
    }

    /// Abandons the innermost delegate, and runs its caller's `ON_FAILURE`. False if no delegate is running.
    pub(super) fn fail_delegate(&mut self, cause: &str) -> bool {
        let is_delegate = |activation: &Activation| matches!(activation.data.duty, Duty::Report(_));
        let position = if is_delegate(self.active) {
            Some(self.parents.len())
        } else {
            self.parents.iter().rposition(is_delegate)
        };
        let Some(position) = position else { return false };
        self.parents.truncate(position);
        let Some(caller) = self.parents.pop() else { return false };
        self.switch_to(caller);
        let next = self.delegation_failed(cause);
        self.apply(next);
        true
    }

    fn delegation_failed(&mut self, cause: &str) -> Next {
        let Some(Action::Delegate(delegation)) = self.current_action() else { return self.halt() };
        self.trace("delegate_complete")
            .with("to", &delegation.delegate.to)
            .with("outcome", "failed")
            .with("reason", cause);
        Next::Run(delegation.on_failure)
    }
}
