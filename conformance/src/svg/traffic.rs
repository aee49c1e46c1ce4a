//! A flow's graph with the number of conversations that went each way.

use gatherflow_engine::{Graph, GraphNode, NodeKind};

use super::text::{DrawnLabel, LabelStyle};
use super::{INK, Overlay, draw};

const BUSY: &str = "#3451d1";
/// The width of a line that every conversation takes.
const WIDEST: u64 = 5;

/// Where conversations went. The lists are in the graph's order.
pub struct Traffic {
    /// How many there were.
    pub total: u64,
    /// How many reached each node.
    pub nodes: Vec<u64>,
    /// How many took each edge.
    pub edges: Vec<u64>,
    /// For each node, a line on how many went no further. It may be empty.
    pub losses: Vec<String>,
}

impl Traffic {
    /// As [`svg`](crate::svg()), with counts. An edge that nobody took is drawn only if it leads to a node that nobody
    /// reached.
    pub fn svg(&self, graph: &Graph) -> String {
        let mut graph = graph.clone();
        for (edge, &count) in graph.edges.iter_mut().zip(&self.edges) {
            let is_drawn = match edge.is_built_in {
                true => count > 0 && edge.from != edge.to,
                false => count > 0 || self.nodes.get(edge.to) == Some(&0),
            };
            edge.is_built_in = !is_drawn;
        }
        let scaled = |count: u64, whole: u64| (count * whole + self.total / 2).checked_div(self.total).unwrap_or(0);
        let pen = |count, width| if count == 0 { (INK, 1) } else { (BUSY, u8::try_from(width).unwrap_or(1)) };
        let notes = |((node, &count), losses): ((&GraphNode, &u64), &String)| {
            let reached = DrawnLabel::new(&format!("{count} · {}%", scaled(count, 100)), LabelStyle::Name);
            if node.kind == NodeKind::AnyStep {
                Vec::new()
            } else {
                vec![reached, DrawnLabel::new(losses, LabelStyle::Loss)]
            }
        };
        let overlay = Overlay {
            node_pens: self.nodes.iter().map(|&count| pen(count, 1)).collect(),
            edge_pens: self.edges.iter().map(|&count| pen(count, scaled(count, WIDEST - 1) + 1)).collect(),
            node_notes: graph.nodes.iter().zip(&self.nodes).zip(&self.losses).map(notes).collect(),
            edge_counts: self.edges.clone(),
        };
        draw(&graph, &overlay)
    }
}
