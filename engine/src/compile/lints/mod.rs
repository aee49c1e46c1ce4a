//! Checks that need a whole agent, or the whole program. A new one is a function, and a line in [`LINTS`].

mod graph;
mod links;
mod variables;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::lowering::Way;
use crate::diagnostic::Report;
use crate::expr::Use;
use crate::program::{Agent, AgentId, Delegate, EdgeId, NodeId, Route, StepGraph};
use crate::source::Span;
use crate::value::Name;

const LINTS: &[fn(&Subject, &mut Report)] = &[
    graph::unreachable_steps,
    graph::cycles_that_never_wait,
    graph::reentry_without_clear,
    graph::silent_wait_after_gather,
    variables::misread_variables,
    variables::unused_fields,
    links::undeclared_categories,
    links::unknown_return_fields,
    links::delegates_that_cannot_finish,
];

/// What lowering learns about an agent that the runtime does not need.
#[derive(Default)]
pub(super) struct Facts {
    pub(super) start: NodeId,
    pub(super) steps: IndexMap<NodeId, StepFacts>,
    /// How each of the agent's edges is reached.
    pub(super) ways: IndexMap<EdgeId, Way>,
    pub(super) unknown_targets: usize,
    pub(super) digression_intents: IndexSet<String>,
    /// Where a `COMPLETE` rule has `TERMINAL: false`.
    pub(super) lingers: Option<Span>,
    pub(super) uses: Vec<Use>,
    /// Those of the `ESCALATE` triggers, which are tried before any step has its answers.
    pub(super) trigger_uses: Vec<Use>,
    pub(super) named: IndexSet<Name>,
    pub(super) written: IndexSet<Name>,
    /// A call with no `AS` makes variables of a result whose keys are not declared.
    pub(super) writes_unknown_names: bool,
    pub(super) lists: IndexSet<Name>,
    /// For each field: whether some GATHER demands it, and whether some gives it a default.
    presence: IndexMap<Name, (bool, bool)>,
    pub(super) categories: IndexSet<Name>,
    /// The agents that it hands off or delegates to.
    pub(super) targets: Vec<AgentId>,
    /// The `RETURN_HANDLERS` that some route names.
    pub(super) return_handlers: IndexSet<Name>,
    pub(super) routes: Vec<Arc<Route>>,
    pub(super) delegates: Vec<Arc<Delegate>>,
}

impl Facts {
    pub(super) fn note_presence(&mut self, field: &Name, is_demanded: bool, has_default: bool) {
        let (demanded, defaulted) = self.presence.entry(field.clone()).or_default();
        *demanded |= is_demanded;
        *defaulted |= has_default;
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct StepFacts {
    /// It has no wait, `CHECK`, branch or `MAX_ATTEMPTS`.
    pub(super) passes_through: bool,
    /// It may wait for a message after its `RESPOND`.
    pub(super) listens: bool,
    pub(super) listens_in_silence: bool,
    /// It clears one of its own fields on entry.
    pub(super) clears_a_field: bool,
}

/// One agent, within its program.
struct Subject<'a> {
    agent: &'a Agent,
    facts: &'a Facts,
    graph: &'a StepGraph,
    all: &'a [(Agent, Facts)],
    /// The variables that any document declares or writes.
    known: &'a IndexSet<&'a str>,
    /// For each node, the group of nodes that can all reach each other.
    component: &'a IndexMap<NodeId, usize>,
}

pub(super) fn run(all: &[(Agent, Facts)], graph: &StepGraph, report: &mut Report) {
    let known = all.iter().flat_map(|(_, facts)| facts.written.iter().map(|name| &**name)).collect();
    let components = petgraph::algo::kosaraju_scc(graph).into_iter().enumerate();
    let component = components.flat_map(|(index, nodes)| nodes.into_iter().map(move |node| (node, index))).collect();
    for (agent, facts) in all {
        let subject = Subject { agent, facts, graph, all, known: &known, component: &component };
        LINTS.iter().for_each(|lint| lint(&subject, report));
    }
}
