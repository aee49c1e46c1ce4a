//! Which of a flow's steps and edges its fixtures take.

mod lcov;
mod summary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gatherflow_engine::{Graph, GraphEdge, GraphNode, Location, NodeKind, Program};

use crate::files;
use crate::generate::impossible_edges;
use crate::picture::{self, CoverageMark, Marks};
use crate::reach::reachable_edges;
use crate::replay::{CompiledFlow, Outcome};

/// What some fixtures cover of the flows that they are for. It prints as a report of what they miss.
///
/// Only fixtures that pass count. An edge that no conversation can take is left out of every figure.
#[derive(Debug)]
pub struct Coverage {
    flows: Vec<FlowCoverage>,
}

impl Coverage {
    /// The coverage of what [`replay`](crate::replay) returned.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let mut flows = BTreeMap::new();
        for walk in outcomes.iter().filter_map(|outcome| outcome.walk.as_ref()) {
            let flow = flows.entry(&walk.flow.path).or_insert_with(|| FlowCoverage::untouched(&walk.flow));
            flow.add(&walk.flow.program, &walk.edges);
        }
        Self { flows: flows.into_values().map(FlowCoverage::without_unreachable).collect() }
    }

    /// The share of edges taken, over all the flows, from 0 to 100. It is rounded down to a tenth.
    pub fn percent(&self) -> f64 {
        self.edge_tally().percent()
    }

    /// An LCOV tracefile: steps are functions, edges are branches, and both are lines.
    pub fn lcov(&self) -> String {
        lcov::tracefile(&self.flows)
    }

    /// As [`dot`](crate::dot), coloured by coverage. None if no fixture was for this program.
    pub fn dot(&self, program: &Program) -> Option<String> {
        self.flow_of(program).map(|flow| picture::marked_dot(&flow.graph, &flow.marks()))
    }

    /// As [`mermaid`](crate::mermaid), coloured by coverage. None if no fixture was for this program.
    pub fn mermaid(&self, program: &Program) -> Option<String> {
        self.flow_of(program).map(|flow| picture::marked_mermaid(&flow.graph, &flow.marks()))
    }

    /// As [`svg`](crate::svg()), coloured by coverage. None if no fixture was for this program.
    pub fn svg(&self, program: &Program) -> Option<String> {
        self.flow_of(program).map(|flow| crate::svg::marked_svg(&flow.graph, &flow.marks()))
    }

    fn flow_of(&self, program: &Program) -> Option<&FlowCoverage> {
        let is_same = |known: &Program| known.fingerprint() == program.fingerprint();
        self.flows.iter().find(|flow| flow.programs.iter().any(is_same))
    }

    fn edge_tally(&self) -> CoverageTally {
        CoverageTally::of(self.flows.iter().flat_map(FlowCoverage::edges))
    }
}

#[derive(Debug)]
struct FlowCoverage {
    path: PathBuf,
    /// What the graph's file names are relative to.
    folder: PathBuf,
    graph: Graph,
    /// One for each agent that a fixture starts in.
    programs: Vec<Program>,
    /// For each edge.
    counts: Vec<Count>,
}

/// How often something was taken. None if it cannot be.
type Count = Option<usize>;

impl FlowCoverage {
    fn untouched(flow: &CompiledFlow) -> Self {
        let graph = flow.program.graph();
        let folder = if flow.path.is_dir() { &flow.path } else { files::folder_of(&flow.path) };
        let counts = vec![Some(0); graph.edges.len()];
        Self { path: flow.path.clone(), folder: folder.to_owned(), graph, programs: Vec::new(), counts }
    }

    fn add(&mut self, program: &Program, edges: &[usize]) {
        if self.programs.iter().all(|known| known.entry_agent() != program.entry_agent()) {
            self.programs.push(program.clone());
        }
        for &edge in edges {
            if let Some(Some(count)) = self.counts.get_mut(edge) {
                *count += 1;
            }
        }
    }

    fn without_unreachable(mut self) -> Self {
        let drawn = reachable_edges(&self.graph, &self.programs);
        let missed = drawn.iter().copied().filter(|&edge| self.counts.get(edge) == Some(&Some(0))).collect();
        let reachable = &drawn - &self.programs.iter().fold(missed, |edges, program| impossible_edges(program, &edges));
        for ((index, count), edge) in self.counts.iter_mut().enumerate().zip(&self.graph.edges) {
            *count = count.filter(|&count| (count > 0 && !edge.is_built_in) || reachable.contains(&index));
        }
        self
    }

    fn edges(&self) -> impl Iterator<Item = (&GraphEdge, Count)> {
        self.graph.edges.iter().zip(self.counts.iter().copied())
    }

    /// Each node, with how often an edge led to it. A start, or `any step`, goes by the edges that leave it too.
    fn nodes(&self) -> impl Iterator<Item = (&GraphNode, Count)> {
        let mut counts = vec![None; self.graph.nodes.len()];
        let is_origin = |node: &GraphNode| matches!(node.kind, NodeKind::Start | NodeKind::AnyStep);
        for (edge, count) in self.edges().filter_map(|(edge, count)| Some((edge, count?))) {
            let origin = self.graph.nodes.get(edge.from).is_some_and(is_origin).then_some(edge.from);
            for node in origin.into_iter().chain([edge.to]) {
                if let Some(total) = counts.get_mut(node) {
                    *total.get_or_insert(0) += count;
                }
            }
        }
        self.graph.nodes.iter().zip(counts)
    }

    fn steps(&self) -> impl Iterator<Item = (&GraphNode, Count)> {
        self.nodes().filter(|(node, _)| node.kind == NodeKind::Step)
    }

    fn marks(&self) -> Marks {
        Marks {
            nodes: self.nodes().map(|(_, count)| mark(count)).collect(),
            edges: self.edges().map(|(_, count)| mark(count)).collect(),
        }
    }

    fn file_of(&self, location: &Location) -> PathBuf {
        shortened(&self.folder.join(&location.file))
    }
}

fn mark(count: Count) -> CoverageMark {
    match count {
        None => CoverageMark::Unreachable,
        Some(0) => CoverageMark::Missed,
        Some(_) => CoverageMark::Taken,
    }
}

/// Relative to the working folder, if it lies within that.
fn shortened(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".into(),
        rest => rest.unwrap_or(path).to_owned(),
    }
}

#[derive(Clone, Copy, Default)]
struct CoverageTally {
    taken: usize,
    reachable: usize,
}

impl CoverageTally {
    fn of<T>(items: impl Iterator<Item = (T, Count)>) -> Self {
        items.filter_map(|(_, count)| count).fold(Self::default(), |tally, count| Self {
            taken: tally.taken + usize::from(count > 0),
            reachable: tally.reachable + 1,
        })
    }

    fn percent(self) -> f64 {
        (self.taken * 1000).checked_div(self.reachable).map_or(100.0, |tenths| tenths as f64 / 10.0)
    }
}
