//! A flow's graph in the languages that draw it.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Graph, GraphEdge, GraphNode, NodeKind};

use crate::printable::printable;

/// How a node or an edge stands in a coverage report.
#[derive(Clone, Copy)]
pub(crate) enum CoverageMark {
    Taken,
    Missed,
    Unreachable,
}

impl CoverageMark {
    /// A colour and a width. The width tells what is missed to those who cannot tell red from green.
    pub(crate) fn pen(self) -> (&'static str, u8) {
        match self {
            Self::Taken => ("#1a7f37", 1),
            Self::Missed => ("#cf222e", 3),
            Self::Unreachable => ("#8c959f", 1),
        }
    }
}

/// In the graph's order. A plain picture has none.
#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) nodes: Vec<CoverageMark>,
    pub(crate) edges: Vec<CoverageMark>,
}

/// The graph in Graphviz's DOT.
pub fn dot(graph: &Graph) -> String {
    marked_dot(graph, &Marks::default())
}

/// The graph as a Mermaid flowchart.
pub fn mermaid(graph: &Graph) -> String {
    marked_mermaid(graph, &Marks::default())
}

pub(crate) fn marked_dot(graph: &Graph, marks: &Marks) -> String {
    let mut lines = vec!["digraph flow {".to_owned(), "  node [shape=box, style=rounded];".to_owned()];
    let groups = by_agent(graph);
    for (number, (agent, nodes)) in groups.iter().enumerate() {
        let nodes = nodes.iter().map(|(index, node)| {
            let pen = dot_pen(marks.nodes.get(*index));
            format!("n{index} [label=\"{}\"{}{pen}];", dot_text(&node_label(node)), dot_shape(node.kind))
        });
        let opening = format!("subgraph cluster_{number} {{ label=\"{}\";", dot_text(agent));
        lines.extend(framed(nodes, (groups.len() > 1).then_some((&opening, "}"))));
    }
    for (index, edge) in drawn_edges(graph) {
        let style = if is_detour(edge) { ", style=dashed" } else { "" }.to_owned() + &dot_pen(marks.edges.get(index));
        lines.push(format!("  n{} -> n{} [label=\"{}\"{style}];", edge.from, edge.to, dot_text(&edge_label(edge))));
    }
    lines.join("\n") + "\n}\n"
}

pub(crate) fn marked_mermaid(graph: &Graph, marks: &Marks) -> String {
    let mut lines = vec!["flowchart TD".to_owned()];
    let groups = by_agent(graph);
    for (number, (agent, nodes)) in groups.iter().enumerate() {
        let nodes = nodes.iter().map(|(index, node)| {
            let (open, close) = mermaid_shape(node.kind);
            format!("n{index}{open}\"{}\"{close}", mermaid_text(&node_label(node)))
        });
        let opening = format!("subgraph agent{number}[\"{}\"]", mermaid_text(agent));
        lines.extend(framed(nodes, (groups.len() > 1).then_some((&opening, "end"))));
    }
    for (_, edge) in drawn_edges(graph) {
        let arrow = if is_detour(edge) { "-.->" } else { "-->" };
        let label = mermaid_text(&edge_label(edge));
        let label = if label.is_empty() { label } else { format!("|\"{label}\"|") };
        lines.push(format!("  n{} {arrow}{label} n{}", edge.from, edge.to));
    }
    let drawn = groups.values().flatten().filter_map(|&(index, _)| Some((index, marks.nodes.get(index)?)));
    lines.extend(drawn.map(|(index, mark)| format!("  style n{index} {}", mermaid_pen(*mark))));
    let edges = drawn_edges(graph).filter_map(|(index, _)| marks.edges.get(index)).enumerate();
    lines.extend(edges.map(|(index, mark)| format!("  linkStyle {index} {}", mermaid_pen(*mark))));
    lines.join("\n") + "\n"
}

/// All but the built-in edges, which are the same in every flow.
pub(crate) fn drawn_edges(graph: &Graph) -> impl Iterator<Item = (usize, &GraphEdge)> {
    graph.edges.iter().enumerate().filter(|(_, edge)| !edge.is_built_in)
}

type NumberedNodes<'a> = Vec<(usize, &'a GraphNode)>;

/// The nodes that an edge touches, and every step, under their agents' names.
pub(crate) fn by_agent(graph: &Graph) -> BTreeMap<&str, NumberedNodes<'_>> {
    let touched: BTreeSet<usize> = drawn_edges(graph).flat_map(|(_, edge)| [edge.from, edge.to]).collect();
    let mut groups = BTreeMap::<_, NumberedNodes>::new();
    for (index, node) in graph.nodes.iter().enumerate() {
        if node.kind == NodeKind::Step || touched.contains(&index) {
            groups.entry(node.agent.as_str()).or_default().push((index, node));
        }
    }
    groups
}

fn framed(lines: impl Iterator<Item = String>, frame: Option<(&str, &str)>) -> Vec<String> {
    let Some((opening, closing)) = frame else { return lines.map(|line| format!("  {line}")).collect() };
    let inside = lines.map(|line| format!("    {line}"));
    [format!("  {opening}")].into_iter().chain(inside).chain([format!("  {closing}")]).collect()
}

pub(crate) fn node_name(node: &GraphNode) -> &str {
    match node.kind {
        NodeKind::Start => "start",
        NodeKind::AnyStep => "any step",
        NodeKind::Complete => "complete",
        NodeKind::Escalate => "escalate",
        NodeKind::Abandon => "abandon",
        _ => &node.name,
    }
}

fn node_label(node: &GraphNode) -> String {
    let name = node_name(node);
    asks(node).map_or_else(|| name.to_owned(), |asks| format!("{name}\n{asks}"))
}

/// The fields of a step that has any.
pub(crate) fn asks(node: &GraphNode) -> Option<String> {
    (!node.fields.is_empty()).then(|| format!("asks {}", node.fields.join(", ")))
}

pub(crate) fn edge_label(edge: &GraphEdge) -> String {
    match (edge.kind, edge.label.as_str()) {
        ("start" | "then", label) => label.to_owned(),
        (kind, "") => kind.to_owned(),
        (kind, label) => format!("{kind}: {label}"),
    }
}

/// Taken when something goes wrong, or the user changes the subject.
pub(crate) fn is_detour(edge: &GraphEdge) -> bool {
    matches!(edge.kind, "on_fail" | "on_exhausted" | "on_error" | "on_no_answer" | "digression")
}

fn dot_pen(mark: Option<&CoverageMark>) -> String {
    let attributes = |(colour, width)| format!(", color=\"{colour}\", fontcolor=\"{colour}\", penwidth={width}");
    mark.map(|mark| attributes(mark.pen())).unwrap_or_default()
}

fn mermaid_pen(mark: CoverageMark) -> String {
    let (colour, width) = mark.pen();
    format!("stroke:{colour},stroke-width:{width}px")
}

fn dot_shape(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Step => "",
        NodeKind::AnyStep => ", style=\"rounded,dashed\"",
        NodeKind::Start => ", shape=oval",
        NodeKind::Outside => ", shape=component",
        _ => ", shape=oval, peripheries=2",
    }
}

fn mermaid_shape(kind: NodeKind) -> (&'static str, &'static str) {
    match kind {
        NodeKind::Step => ("(", ")"),
        NodeKind::AnyStep => ("{{", "}}"),
        NodeKind::Outside => ("[[", "]]"),
        _ => ("([", "])"),
    }
}

/// Graphviz reads backslash escapes and HTML entities inside quotes.
fn dot_text(text: &str) -> String {
    let escaped = |row| printable(row).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.lines().map(escaped).collect::<Vec<_>>().join("\\n")
}

/// Mermaid reads HTML, Markdown, maths and directives inside quotes, so punctuation goes by its number.
fn mermaid_text(text: &str) -> String {
    let entity = |character: char| {
        let is_plain = !character.is_ascii_punctuation() || "_.,-=!?'()".contains(character);
        if is_plain { character.to_string() } else { format!("#{};", u32::from(character)) }
    };
    let escaped = |row| printable(row).chars().map(entity).collect::<String>().replace("#58; ", ": ");
    text.lines().map(escaped).collect::<Vec<_>>().join("<br>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text() {
        let label = "a\" ]; <b>&lt; \\N #35; `x`\n%%{y}";
        assert_eq!(dot_text(label), r#"a\" ]; <b>&amp;lt; \\N #35; `x`\n%%{y}"#);
        assert_eq!(
            mermaid_text(label),
            "a#34; #93;#59; #60;b#62;#38;lt#59; #92;N #35;35#59; #96;x#96;<br>#37;#37;#123;y#125;"
        );
    }
}
