//! How far down each node is, so that edges lead down the page wherever they can.

use std::collections::BTreeSet;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

/// A level for each of `count` nodes, from 0 at the top. Two nodes that an edge joins never share one.
///
/// The search takes the lowest index first, which is the order written, and an edge that closes a cycle leads back up.
pub(super) fn levels(count: usize, edges: &BTreeSet<(usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<Option<usize>, ()>::new();
    let nodes: Vec<_> = (0..count).map(|_| graph.add_node(None)).collect();
    graph.extend_with_edges(edges.iter().map(|&(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    let mut search = DfsPostOrder::empty(&graph);
    let mut finished = Vec::new();
    for &root in &nodes {
        search.move_to(root);
        finished.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    let levels_around = |graph: &DiGraph<Option<usize>, ()>, node| -> Vec<usize> {
        graph.neighbors_undirected(node).filter_map(|other| *graph.node_weight(other)?).collect()
    };
    for &node in finished.iter().rev() {
        let level = levels_around(&graph, node).into_iter().max().map_or(0, |above| above + 1);
        set(&mut graph, node, level);
    }
    // A node that nothing leads to, such as `any step`, goes down to just above the first that it leads to.
    for &node in &nodes {
        let below = levels_around(&graph, node).into_iter().filter(|&level| level > 0).min();
        if let (Some(Some(0)), Some(below)) = (graph.node_weight(node), below) {
            set(&mut graph, node, below - 1);
        }
    }
    graph.node_weights().map(|level| level.unwrap_or_default()).collect()
}

fn set(graph: &mut DiGraph<Option<usize>, ()>, node: NodeIndex, level: usize) {
    if let Some(weight) = graph.node_weight_mut(node) {
        *weight = Some(level);
    }
}
