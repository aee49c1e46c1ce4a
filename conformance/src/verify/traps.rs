//! Points from which no answers reach an ending.

use std::collections::BTreeSet;

use gatherflow_engine::Status;
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, EdgeFiltered, EdgeRef, Walker};

use super::{Finding, FindingKind, FinishedSearch};
use crate::search::{END, MovePurpose, SearchEdge, TurnSummary};

/// Silence is no way out, and nor is asking for a person or to stop.
fn is_a_way(link: EdgeReference<SearchEdge<TurnSummary>>) -> bool {
    link.weight().play.purpose != MovePurpose::Silence && !link.weight().seen.asks_to_leave
}

impl FinishedSearch<'_> {
    /// The first waiting point of each trap, once for each step.
    pub(super) fn traps(&self) -> Vec<Finding> {
        let (graph, free) = (&self.explored.graph, self.free_states());
        let mut inside = BTreeSet::new();
        let mut reported = BTreeSet::new();
        let mut findings = Vec::new();
        for node in graph.node_indices().filter(|node| !free.contains(node)) {
            let Some(arrival) = graph[node].arrival.filter(|&arrival| !graph[arrival].is_unlikely) else { continue };
            let seen = &graph[arrival].seen;
            let was_inside = graph.edge_endpoints(arrival).is_some_and(|(from, _)| inside.contains(&from));
            let is_first = !was_inside && seen.status == Status::Waiting && !seen.stands_still;
            inside.extend((was_inside || is_first).then_some(node));
            if is_first && reported.insert((&seen.agent, &seen.step)) {
                let finding = self.places.finding(FindingKind::Trap, seen, self.account_of_trap(node, arrival));
                findings.push(finding.shown_by(self.explored.conversation(arrival)));
            }
        }
        findings
    }

    /// Whether some way on from the state may not have been tried.
    pub(super) fn is_unsure(&self, node: NodeIndex) -> bool {
        let (graph, node) = (&self.explored.graph, &self.explored.graph[node]);
        !node.is_expanded || node.is_open || node.arrival.is_some_and(|link| graph[link].seen.may_meet_open)
    }

    /// The states that can reach an ending, or for all that the search can tell, may.
    fn free_states(&self) -> BTreeSet<NodeIndex> {
        let graph = &self.explored.graph;
        let ways = graph.edge_references().filter(|link| is_a_way(*link)).map(|link| (link.source(), link.target()));
        let unsure = graph.node_indices().filter(|node| self.is_unsure(*node)).map(|node| (node, END.into()));
        let all = ways.chain(self.standstills()).chain(unsure).chain([(END.into(), END.into())]);
        let backward = DiGraph::<(), ()>::from_edges(all.map(|(from, to)| (to, from)));
        Dfs::new(&backward, END.into()).iter(&backward).collect()
    }

    /// Each state in which few moves were tried, with the earlier one whose moves it has too.
    pub(super) fn standstills(&self) -> impl Iterator<Item = (NodeIndex, NodeIndex)> {
        let graph = &self.explored.graph;
        let arrivals =
            graph.node_weights().filter_map(|node| node.arrival).filter(|link| graph[*link].seen.stands_still);
        arrivals.filter_map(|link| graph.edge_endpoints(link)).map(|(earlier, later)| (later, earlier))
    }

    /// Says where the caller ends up, which may be some steps after the last chance to get out.
    fn account_of_trap(&self, node: NodeIndex, arrival: EdgeIndex) -> String {
        let graph = &self.explored.graph;
        let onward = EdgeFiltered::from_fn(graph, |link| {
            link.weight().play.purpose == MovePurpose::Answer && link.source() != link.target()
        });
        let mut walk = DfsPostOrder::new(&onward, node);
        let arrivals = std::iter::from_fn(|| walk.next(&onward)).filter_map(|node| graph[node].arrival);
        let mut turns = arrivals.map(|link| &graph[link].seen);
        let last = turns.find(|seen| seen.status == Status::Waiting).unwrap_or(&graph[arrival].seen);
        let at = last.step.as_ref().unwrap_or(&last.agent);
        let asking = last.asking.as_ref().map(|field| format!(", being asked for `{field}`")).unwrap_or_default();
        format!("from here no answers reach an ending: the caller is left at `{at}`{asking}")
    }
}
