//! Faults in the shape of the step graph.

use indexmap::IndexSet;
use petgraph::graph::EdgeReference;
use petgraph::visit::EdgeRef;

use super::{StepFacts, Subject};
use crate::diagnostic::{Code, Report};
use crate::program::{Edge, EdgeKind, Gather, NodeId, NodeKind};

/// Edges followed in search of one step's loop. It keeps the check linear; a longer loop goes unreported.
const LONGEST_SEARCH: usize = 256;
/// Steps of a cycle that its message names.
const LONGEST_LISTING: usize = 8;

impl Subject<'_> {
    fn step_facts(&self, node: NodeId) -> StepFacts {
        self.facts.steps.get(&node).copied().unwrap_or_default()
    }

    /// The edges from `node` that this agent's document makes.
    fn edges(&self, node: NodeId) -> impl Iterator<Item = EdgeReference<'_, Edge>> {
        self.graph.edges(node).filter(|edge| self.facts.approaches.contains_key(&edge.id()))
    }

    fn then(&self, node: NodeId) -> Option<EdgeReference<'_, Edge>> {
        self.edges(node).find(|edge| edge.weight().kind == EdgeKind::Then)
    }
}

pub(super) fn unreachable_steps(subject: &Subject, report: &mut Report) {
    // A misspelt target already has its error.
    if subject.facts.unknown_targets > 0 {
        return;
    }
    let is_any_step =
        |node: &NodeId| subject.graph.node_weight(*node).is_some_and(|node| node.kind == NodeKind::AnyStep);
    let any_step = subject.facts.approaches.values().map(|approach| approach.from).find(is_any_step);
    let mut reached: IndexSet<_> = any_step.into_iter().chain([subject.facts.start]).collect();
    let mut next = 0;
    while let Some(&node) = reached.get_index(next) {
        reached.extend(subject.edges(node).map(|edge| edge.target()));
        next += 1;
    }
    for (name, step) in subject.agent.steps.iter().filter(|(_, step)| !reached.contains(&step.node)) {
        report
            .add(Code::FlowStepUnreachable, step.span, format!("nothing leads to the step `{name}`"))
            .help("name it in a `THEN` or a branch; the `steps` list makes no edges");
    }
}

pub(super) fn cycles_that_never_wait(subject: &Subject, report: &mut Report) {
    let mut seen = IndexSet::new();
    for step in subject.agent.steps.values() {
        let first_of_walk = seen.len();
        let (mut node, mut last_edge) = (step.node, None);
        while subject.step_facts(node).passes_through && seen.insert(node) {
            let Some(edge) = subject.then(node) else { break };
            (node, last_edge) = (edge.target(), Some(edge));
        }
        let closes = last_edge.filter(|edge| seen.last() == Some(&edge.source()));
        let (Some(edge), Some(start)) = (closes, seen.get_index_of(&node).filter(|&start| start >= first_of_walk))
        else {
            continue;
        };
        let cycle = seen.iter().skip(start).take(LONGEST_LISTING).chain([&node]);
        let names: Vec<_> = cycle.filter_map(|&node| Some(&*subject.graph.node_weight(node)?.name)).collect();
        let message = format!("these steps loop without ever waiting: {}", names.join(" -> "));
        report
            .add(Code::FlowCycleNeverWaits, edge.weight().span, message)
            .help("leave the loop with a `CHECK` or a branch, or wait with `GATHER` or `ON_INPUT`");
    }
}

pub(super) fn reentry_without_clear(subject: &Subject, report: &mut Report) {
    for (name, step) in subject.agent.steps.iter().filter(|(_, step)| !subject.step_facts(step.node).listens) {
        let Some(edge) = step.gather.as_deref().and_then(|gather| way_back(subject, step.node, gather)) else {
            continue;
        };
        let message = format!("`{name}` still has its answers, so coming back asks nothing");
        report
            .add(Code::FlowReentryWithoutClear, edge.span, message)
            .help("`CLEAR` the fields to ask again, on the way back");
    }
}

/// The last edge of a path from the completed GATHER back to its step, on which none of its fields is cleared.
fn way_back<'a>(subject: &'a Subject, step: NodeId, gather: &Gather) -> Option<&'a Edge> {
    let keeps_answers = |edge: &EdgeReference<Edge>| {
        let approach = subject.facts.approaches.get(&edge.id());
        // A loop that retries a failed call is meant to keep the answers, so it is not reported.
        let is_retry = edge.source() == edge.target() && edge.weight().kind == EdgeKind::OnError;
        !is_retry
            && subject.component.get(&edge.target()) == subject.component.get(&step)
            && approach.is_some_and(|approach| {
                (approach.after_gather || edge.source() != step)
                    && !approach.cleared.iter().any(|it| gather.fields.contains_key(it))
            })
    };
    let (mut reached, mut next, mut followed) = (IndexSet::from([step]), 0, 0);
    while let Some(&node) = reached.get_index(next) {
        for edge in subject
            .edges(node)
            .take(LONGEST_SEARCH.saturating_sub(followed))
            .inspect(|_| followed += 1)
            .filter(keeps_answers)
        {
            if edge.target() == step {
                return Some(edge.weight());
            }
            reached.insert(edge.target());
        }
        next += 1;
    }
    None
}

pub(super) fn silent_wait_after_gather(subject: &Subject, report: &mut Report) {
    let gathering = subject.agent.steps.values().filter(|step| step.gather.is_some());
    for edge in gathering
        .filter_map(|step| subject.then(step.node))
        .filter(|edge| subject.step_facts(edge.target()).listens_in_silence)
    {
        let message = "that step waits in silence for a new message: this one's answer is spent";
        report
            .add(Code::FlowOnInputGateAfterConsumedInput, edge.weight().span, message)
            .help("branch on the answer with `ON_RESULT`, not `ON_INPUT`");
    }
}
