//! How far conversations got. Steps and edges are known by name, so the counts of all versions add up.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_conformance::Traffic;
use gatherflow_engine::{Graph, GraphNode, NodeKind, Turn};

use super::{Outcome, Outcomes};
use crate::report::played::Played;

/// An agent's name and a node's, and whether that is a step's, which may be called what an ending is.
type NodeName = (String, String, bool);

#[derive(Default)]
pub(crate) struct Funnel {
    conversations: u64,
    nodes: BTreeMap<NodeName, NodeTally>,
    /// By id.
    edges: BTreeMap<String, u64>,
}

#[derive(Default)]
pub(crate) struct NodeTally {
    /// Conversations, however often each came by.
    pub(crate) reached: u64,
    /// Of those that went no further.
    pub(crate) endings: Outcomes,
}

pub(crate) struct FunnelStep<'a> {
    pub(crate) agent: &'a str,
    pub(crate) name: &'a str,
    pub(crate) tally: &'a NodeTally,
}

impl Funnel {
    pub(super) fn add(&mut self, played: &Played, graph: &Graph, outcome: Outcome) {
        let taken: BTreeSet<_> = played.turns().flat_map(|turn| &turn.edges).collect();
        let taken = taken.into_iter().filter_map(|&edge| graph.edges.get(edge));
        let last = played.replay.conversation.latest_turn().and_then(|turn| node_of(turn, graph));
        let mut reached = BTreeSet::from_iter(last);
        for edge in taken {
            *self.edges.entry(edge.id.clone()).or_default() += 1;
            reached.extend([edge.from, edge.to]);
        }
        for (index, node) in reached.into_iter().filter_map(|index| Some((index, graph.nodes.get(index)?))) {
            let tally = self.nodes.entry(name_of(node)).or_default();
            tally.reached += 1;
            if last == Some(index) {
                tally.endings.add(outcome);
            }
        }
        self.conversations += 1;
    }

    /// How many conversations are in it.
    pub(crate) fn total(&self) -> u64 {
        self.conversations
    }

    /// The steps that were reached, in the order of `graph`, and then those that only older versions have.
    pub(crate) fn steps(&self, graph: &Graph) -> Vec<FunnelStep<'_>> {
        let places: BTreeMap<_, _> = graph.nodes.iter().map(name_of).zip(0..).collect();
        let mut steps: Vec<_> = self.nodes.iter().filter(|((.., is_step), _)| *is_step).collect();
        steps.sort_by_key(|(name, _)| places.get(name).copied().unwrap_or(usize::MAX));
        steps.into_iter().map(|((agent, name, _), tally)| FunnelStep { agent, name, tally }).collect()
    }

    /// By id, how many conversations took each edge.
    pub(crate) fn edges(&self) -> &BTreeMap<String, u64> {
        &self.edges
    }

    pub(crate) fn svg(&self, graph: &Graph) -> String {
        let nodes = || graph.nodes.iter().map(|node| self.nodes.get(&name_of(node)));
        let losses = |tally: &NodeTally| {
            let lost = tally.endings.iter().filter(|(outcome, _)| Outcomes::LOSSES.contains(outcome));
            lost.map(|(outcome, count)| format!("{count} {}", outcome.name())).collect::<Vec<_>>().join(", ")
        };
        let traffic = Traffic {
            total: self.conversations,
            nodes: nodes().map(|tally| tally.map_or(0, |tally| tally.reached)).collect(),
            edges: graph.edges.iter().map(|edge| self.edges.get(&edge.id).copied().unwrap_or_default()).collect(),
            losses: nodes().map(|tally| tally.map(losses).unwrap_or_default()).collect(),
        };
        traffic.svg(graph)
    }
}

fn name_of(node: &GraphNode) -> NodeName {
    let is_step = node.kind == NodeKind::Step;
    (node.agent.clone(), if is_step { node.name.clone() } else { format!("{:?} {}", node.kind, node.name) }, is_step)
}

/// An agent with no `FLOW` names no step, and has one at most.
fn node_of(turn: &Turn, graph: &Graph) -> Option<usize> {
    let find =
        |is_it: &dyn Fn(&GraphNode) -> bool| graph.nodes.iter().position(|it| it.agent == turn.agent && is_it(it));
    let step = find(&|node| node.kind == NodeKind::Step && turn.step.as_ref().is_none_or(|step| *step == node.name));
    step.or_else(|| find(&|node| node.kind == NodeKind::Start))
}
