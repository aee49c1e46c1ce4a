//! The edges that a flow's graph lets a conversation reach, whatever their conditions.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Graph, NodeKind, Program};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

/// The edges that some path leads to from where one of `programs` starts, but for those that no document declares.
pub(crate) fn reachable_edges(graph: &Graph, programs: &[Program]) -> BTreeSet<usize> {
    let nodes_of = |kind| {
        let nodes = graph.nodes.iter().enumerate().filter(move |(_, node)| node.kind == kind);
        nodes.map(|(index, node)| (node.agent.as_str(), index))
    };
    let starts: BTreeMap<_, _> = nodes_of(NodeKind::Start).collect();
    let root = graph.nodes.len();
    let entries = programs.iter().filter_map(|program| Some((root, *starts.get(program.entry_agent().ok()?)?)));
    // No edge leads to `any step`: it applies wherever its agent is active.
    let throughout = nodes_of(NodeKind::AnyStep).filter_map(|(agent, node)| Some((*starts.get(agent)?, node)));
    let links = graph.edges.iter().map(|edge| (edge.from, edge.to)).chain(throughout).chain(entries);
    let paths = DiGraph::<(), (), usize>::from_edges(links.chain([(root, root)]));
    let reached: BTreeSet<_> = Dfs::new(&paths, NodeIndex::new(root)).iter(&paths).map(NodeIndex::index).collect();
    graph
        .edges
        .iter()
        .enumerate()
        .filter(|(_, edge)| reached.contains(&edge.from) && !edge.is_built_in)
        .map(|(index, _)| index)
        .collect()
}
