//! A flow's graph as a finished picture.
//!
//! Nodes take every other row, and the labels of edges the rows between. An edge keeps a place in each row that it
//! passes, so nothing is drawn over anything else.

mod layout;
mod levels;
mod line;
#[cfg(test)]
mod tests;
mod text;
mod traffic;

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Graph, GraphNode, NodeKind};

use crate::picture::{CoverageMark, Marks, asks, by_agent, drawn_edges, edge_label, is_detour, node_name};
use layout::{CellId, GraphLayout};
use line::LinePath;
use text::{DrawnLabel, LabelStyle};
pub use traffic::Traffic;

/// An edge that would pass more levels than this ends at a label that names its target. Lines of any length would
/// bury a long flow under those that lead to `escalate`, and cost the square of its length.
const MAX_LEVELS_SPANNED: usize = 8;
const INK: &str = "#8b93a5";

/// The graph as SVG, with no script or style sheet.
///
/// The element for `graph.nodes[3]` has the id `n3`, and that for `graph.edges[3]` has `e3`. Edges that join the same two
/// nodes share a line, in a group of the class `link`.
pub fn svg(graph: &Graph) -> String {
    draw(graph, &Overlay::default())
}

pub(crate) fn marked_svg(graph: &Graph, marks: &Marks) -> String {
    let pens = |marks: &[CoverageMark]| marks.iter().map(|mark| mark.pen()).collect();
    draw(graph, &Overlay { node_pens: pens(&marks.nodes), edge_pens: pens(&marks.edges), ..Overlay::default() })
}

/// A colour and a width.
type Pen = (&'static str, u8);

/// What is added to the plain picture. Each list is empty, or in the graph's order.
#[derive(Default)]
struct Overlay {
    node_pens: Vec<Pen>,
    edge_pens: Vec<Pen>,
    node_notes: Vec<Vec<DrawnLabel>>,
    edge_counts: Vec<u64>,
}

fn draw(graph: &Graph, overlay: &Overlay) -> String {
    let ends: BTreeSet<_> = drawn_edges(graph).map(|(_, edge)| (edge.from, edge.to)).collect();
    let levels = levels::levels(graph.nodes.len(), &ends);
    let mut layout = GraphLayout::default();
    let nodes = DrawnNode::all(graph, overlay, &levels, &mut layout);
    let links = DrawnLink::all(graph, overlay, &nodes, &mut layout);
    let (width, height) = layout.arrange();
    let mut lines = vec![format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="11" fill="#596173" text-anchor="middle">"##
    )];
    lines.push(r##"<rect class="paper" width="100%" height="100%" fill="#fff"/>"##.to_owned());
    lines.extend(links.iter().map(|link| link.draw(&layout, overlay)));
    lines.extend(nodes.iter().map(|(&index, node)| node.draw(index, &layout, overlay)));
    lines.join("\n") + "\n</svg>\n"
}

struct DrawnNode<'a> {
    node: &'a GraphNode,
    labels: Vec<DrawnLabel>,
    cell: CellId,
}

impl<'a> DrawnNode<'a> {
    fn all(graph: &'a Graph, overlay: &Overlay, levels: &[usize], layout: &mut GraphLayout) -> BTreeMap<usize, Self> {
        let agents = by_agent(graph);
        let new = |&(index, node): &(usize, &'a GraphNode)| {
            let mut labels = vec![DrawnLabel::new(node_name(node), LabelStyle::Name)];
            labels.extend((agents.len() > 1).then(|| DrawnLabel::new(&node.agent, LabelStyle::Detail)));
            labels.extend(asks(node).map(|asks| DrawnLabel::new(&asks, LabelStyle::Detail)));
            labels.extend(overlay.node_notes.get(index).into_iter().flatten().cloned());
            let (width, height) = size(&labels);
            let row = 2 * levels.get(index).copied().unwrap_or_default();
            (index, Self { node, labels, cell: layout.add(row, (width + 32.0, height + 14.0)) })
        };
        agents.values().flatten().map(new).collect()
    }

    fn draw(&self, index: usize, layout: &GraphLayout, overlay: &Overlay) -> String {
        let (class, look) = match self.node.kind {
            NodeKind::Step => ("step", r##"rx="7" fill="#fff""##),
            NodeKind::AnyStep => ("any", r##"rx="7" fill="#fff" stroke-dasharray="4 3""##),
            NodeKind::Outside => ("outside", r##"fill="#eef0f4""##),
            _ => ("end", r##"rx="15" fill="#eef0f4""##),
        };
        let cell = &layout[self.cell];
        let mut top = cell.y - cell.height / 2.0 + 7.0;
        let text: String = self.labels.iter().map(|label| write_line(label, cell.x, &mut top)).collect();
        let shape = rectangle(layout, self.cell, &format!("{look} {}", stroke_of(overlay.node_pens.get(index))));
        format!(r#"<g id="n{index}" class="node {class}">{}{shape}{text}</g>"#, DrawnLabel::tooltip(&self.labels))
    }
}

/// The edges from one node to another.
struct DrawnLink {
    /// Each edge's index, and its label.
    edges: Vec<(usize, DrawnLabel)>,
    /// Where the edges lead, if the line stops at their labels.
    target: Option<DrawnLabel>,
    is_detour: bool,
    label_cell: CellId,
    cells: Vec<CellId>,
}

impl DrawnLink {
    fn all(
        graph: &Graph,
        overlay: &Overlay,
        nodes: &BTreeMap<usize, DrawnNode>,
        layout: &mut GraphLayout,
    ) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, edge) in drawn_edges(graph) {
            let text = match (overlay.edge_counts.get(index), edge_label(edge)) {
                (None, text) => text,
                (Some(count), text) if text.is_empty() => count.to_string(),
                (Some(count), text) => format!("{count} · {text}"),
            };
            let label = DrawnLabel::new(&text, LabelStyle::Detail);
            groups.entry((edge.from, is_detour(edge), edge.to)).or_default().push((index, label));
        }
        let new = |((from, is_detour, to), edges)| {
            Some(Self::new(edges, is_detour, (nodes.get(&from)?, nodes.get(&to)?), layout))
        };
        groups.into_iter().filter_map(new).collect()
    }

    fn new(
        edges: Vec<(usize, DrawnLabel)>,
        is_detour: bool,
        (from, to): (&DrawnNode, &DrawnNode),
        layout: &mut GraphLayout,
    ) -> Self {
        let (first, last) = (layout[from.cell].row, layout[to.cell].row);
        let target = match first.abs_diff(last) / 2 {
            0 => Some(format!("↺ {}", node_name(to.node))),
            1..=MAX_LEVELS_SPANNED => None,
            _ => Some(format!("→ {}", node_name(to.node))),
        };
        let target = target.map(|text| DrawnLabel::new(&text, LabelStyle::Detail));
        let (width, height) = size(edges.iter().map(|(_, label)| label).chain(&target));
        let padding = if height == 0.0 { 0.0 } else { 4.0 };
        let leads_up = target.is_none() && last < first;
        let row_at = |distance| if leads_up { first - distance } else { first + distance };
        let label_cell = layout.add(row_at(1), (width + 3.0 * padding, height + padding));
        let mut cells = vec![from.cell, label_cell];
        if target.is_none() {
            cells.extend((2..first.abs_diff(last)).map(|distance| layout.add(row_at(distance), (0.0, 0.0))));
            cells.push(to.cell);
        }
        for (&one, &other) in cells.iter().zip(cells.iter().skip(1)) {
            // The way on from step to step is kept straightest, and then the middle of a long line.
            let is_main = cells.len() == 3 && !leads_up && !is_detour;
            let is_middle = one != from.cell && other != to.cell;
            layout.join(one, other, if is_main || is_middle { 4.0 } else { 1.0 });
        }
        Self { edges, target, is_detour, label_cell, cells }
    }

    fn draw(&self, layout: &GraphLayout, overlay: &Overlay) -> String {
        let pen_of = |index: usize| overlay.edge_pens.get(index);
        let pen = self.edges.iter().filter_map(|&(index, _)| pen_of(index)).max_by_key(|(_, width)| width);
        let dashes = if self.is_detour { r#" stroke-dasharray="5 4""# } else { "" };
        let mut parts = Vec::new();
        if let Some(LinePath { stroke, head }) = LinePath::through(layout, &self.cells) {
            parts.push(format!(r#"<path class="line" d="{stroke}" fill="none" {}{dashes}/>"#, stroke_of(pen)));
            parts.push(format!(r#"<path class="head" d="{head}" fill="{}"/>"#, pen.map_or(INK, |(colour, _)| colour)));
        }
        let cell = &layout[self.label_cell];
        if cell.height > 0.0 {
            parts.push(rectangle(layout, self.label_cell, r##"rx="4" fill="#f6f7f9""##));
        }
        let mut top = cell.y - cell.height / 2.0 + 2.0;
        for (index, label) in &self.edges {
            let colour = pen_of(*index).map(|(colour, _)| format!(r#" fill="{colour}""#)).unwrap_or_default();
            let (tooltip, text) =
                (DrawnLabel::tooltip(std::slice::from_ref(label)), write_line(label, cell.x, &mut top));
            parts.push(format!(r#"<g id="e{index}" class="edge"{colour}>{tooltip}{text}</g>"#));
        }
        parts.extend(self.target.iter().map(|label| label.draw(cell.x, top)));
        format!(r#"<g class="link">{}</g>"#, parts.concat())
    }
}

fn size<'a>(labels: impl IntoIterator<Item = &'a DrawnLabel>) -> (f64, f64) {
    labels.into_iter().fold((0.0, 0.0), |(width, height), label| (label.width().max(width), height + label.height()))
}

/// Draws `label` at `top`, and moves that below it.
fn write_line(label: &DrawnLabel, x: f64, top: &mut f64) -> String {
    let text = label.draw(x, *top);
    *top += label.height();
    text
}

fn rectangle(layout: &GraphLayout, id: CellId, look: &str) -> String {
    let layout::LayoutCell { x, y, width, height, .. } = layout[id];
    format!(r#"<rect x="{}" y="{}" width="{width}" height="{height}" {look}/>"#, x - width / 2.0, y - height / 2.0)
}

fn stroke_of(pen: Option<&Pen>) -> String {
    let (colour, width) = pen.unwrap_or(&(INK, 1));
    format!(r#"stroke="{colour}" stroke-width="{width}""#)
}
