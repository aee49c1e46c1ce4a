//! What lowering learns about an agent for the lints. The runtime needs none of it.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Approach;
use crate::expr::Use;
use crate::program::{AgentId, Delegate, EdgeId, NodeId, Route};
use crate::source::Span;
use crate::value::Name;

#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) start: NodeId,
    pub(crate) steps: IndexMap<NodeId, StepFacts>,
    /// How each of the agent's edges is reached.
    pub(crate) approaches: IndexMap<EdgeId, Approach>,
    pub(crate) unknown_targets: usize,
    pub(crate) digression_intents: IndexSet<String>,
    /// Where a `COMPLETE` rule has `TERMINAL: false`.
    pub(crate) non_terminal_rule: Option<Span>,
    pub(crate) uses: Vec<Use>,
    /// The variables that `ESCALATE` triggers read. Triggers run before any step has its answers.
    pub(crate) trigger_uses: Vec<Use>,
    pub(crate) named: IndexSet<Name>,
    pub(crate) written: IndexSet<Name>,
    /// A call with no `AS` makes variables of a result whose keys are not declared.
    pub(crate) writes_unknown_names: bool,
    pub(crate) lists: IndexSet<Name>,
    /// For each field: whether some GATHER demands it, and whether some gives it a default.
    pub(crate) presence: IndexMap<Name, (bool, bool)>,
    pub(crate) categories: IndexSet<Name>,
    /// The agents that it hands off or delegates to.
    pub(crate) targets: Vec<AgentId>,
    /// The `RETURN_HANDLERS` that some route names.
    pub(crate) return_handlers: IndexSet<Name>,
    pub(crate) routes: Vec<Arc<Route>>,
    pub(crate) delegates: Vec<Arc<Delegate>>,
}

impl Facts {
    pub(crate) fn note_presence(&mut self, field: &Name, is_demanded: bool, has_default: bool) {
        let (demanded, defaulted) = self.presence.entry(field.clone()).or_default();
        *demanded |= is_demanded;
        *defaulted |= has_default;
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct StepFacts {
    /// It has no wait, `CHECK`, branch or `MAX_ATTEMPTS`.
    pub(crate) passes_through: bool,
    /// It may wait for a message after its `RESPOND`.
    pub(crate) listens: bool,
    pub(crate) listens_in_silence: bool,
    /// It clears one of its own fields on entry.
    pub(crate) clears_a_field: bool,
}
