//! Steps that an edge leads to, and no conversation.

use std::collections::BTreeSet;

use gatherflow_engine::{Channel, Graph, NodeKind, Program};

use super::{Finding, FindingKind, FinishedSearch};
use crate::reach::reachable_edges;
use crate::search::{Explored, Gaps, OneFlow, Search, TurnSummary, on_other_channel, starts_like};

#[derive(Default)]
pub(super) struct Unreached {
    pub(super) on_any_channel: Vec<Finding>,
    pub(super) on_this_channel: Vec<Finding>,
    /// What kept the search of the other channel from closing.
    pub(super) gaps: Gaps,
}

/// A step of a phone line that chat cannot reach is no fault, so the other channel is searched before any is reported.
pub(super) fn unreached_steps(
    program: &Program,
    one_flow: &OneFlow,
    evidence: &FinishedSearch,
    search: &Search,
) -> Unreached {
    let graph = &evidence.places.graph;
    let drawn = targets(graph, reachable_edges(graph, std::slice::from_ref(program)));
    let missed = &drawn - &entered(graph, evidence.explored);
    // The one step of an agent with no FLOW is not the author's.
    let is_step =
        |index: &usize| graph.nodes.get(*index).is_some_and(|it| it.kind == NodeKind::Step && it.name != "GATHER");
    let missed: Vec<_> = missed.into_iter().filter(is_step).collect();
    if missed.is_empty() {
        return Unreached::default();
    }

    let start = on_other_channel(&search.start);
    let name = if start.channel == Channel::Chat { "chat" } else { "voice" };
    let (elsewhere, gaps) = one_flow.explore(starts_like(&[&one_flow.mover], &start, search.varies_clock), search);
    let reached = entered(graph, &elsewhere);
    let mut unreached = Unreached { gaps, ..Unreached::default() };
    for (index, node) in missed.into_iter().filter_map(|index| Some((index, graph.nodes.get(index)?))) {
        let finding = |kind, message| Finding::new(kind, &node.agent, Some(&node.name), message, &node.location);
        if reached.contains(&index) {
            let message = format!("`{}` is reached only on {name}: verify it with `--channel {name}`", node.name);
            unreached.on_this_channel.push(finding(FindingKind::OtherChannel, message));
        } else if unreached.gaps.is_empty() {
            let message = format!("no conversation reaches `{}`{}", node.name, way_in(graph, index));
            unreached.on_any_channel.push(finding(FindingKind::Unreachable, message));
        }
    }
    unreached
}

fn entered(graph: &Graph, explored: &Explored<TurnSummary>) -> BTreeSet<usize> {
    targets(graph, explored.links().flat_map(|(_, link)| link.seen.edges.iter().copied()))
}

fn targets(graph: &Graph, edges: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    edges.into_iter().filter_map(|edge| graph.edges.get(edge)).map(|edge| edge.to).collect()
}

/// The first edge that ought to lead there.
fn way_in(graph: &Graph, node: usize) -> String {
    let Some(edge) = graph.edges.iter().find(|edge| edge.to == node && edge.from != node) else { return String::new() };
    let condition = if edge.label.is_empty() { String::new() } else { format!(" ({})", edge.label) };
    format!(": none takes the edge on line {}{condition}", edge.location.line)
}
