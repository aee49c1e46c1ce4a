//! Coverage as a person reads it.

use std::fmt::{self, Display, Formatter};

use gatherflow_engine::GraphEdge;

use super::{Count, Coverage, CoverageTally, FlowCoverage, shortened};
use crate::picture::{edge_label, node_name};
use crate::printable::printable;

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for flow in &self.flows {
            let name = printable(&shortened(&flow.path).to_string_lossy());
            figures(f, &name, CoverageTally::of(flow.steps()), CoverageTally::of(flow.edges()))?;
            flow.list(f, "missed", Some(0))?;
            flow.list(f, "not counted, as no conversation can take them", None)?;
        }
        if self.flows.len() > 1 {
            figures(
                f,
                "in all",
                CoverageTally::of(self.flows.iter().flat_map(FlowCoverage::steps)),
                self.edge_tally(),
            )?;
        }
        Ok(())
    }
}

fn figures(f: &mut Formatter<'_>, name: &str, steps: CoverageTally, edges: CoverageTally) -> fmt::Result {
    writeln!(f, "{name}: {steps} steps, {edges} edges ({}%)", edges.percent())
}

impl Display for CoverageTally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.taken, self.reachable)
    }
}

impl FlowCoverage {
    /// The steps and edges that have this count, by file and line.
    fn list(&self, f: &mut Formatter<'_>, heading: &str, wanted: Count) -> fmt::Result {
        let steps = self.steps().map(|(step, count)| (&step.location, format!("step {}", step.name), count));
        let declared = self.edges().filter(|(edge, _)| !edge.is_built_in);
        let edges = declared.map(|(edge, count)| (&edge.location, self.described(edge), count));
        let mut items: Vec<_> = steps.chain(edges).filter(|&(.., count)| count == wanted).collect();
        items.sort();
        if !items.is_empty() {
            writeln!(f, "  {heading}:")?;
        }
        items.iter().try_for_each(|(location, what, _)| {
            let line = format!("{}:{}: {what}", self.file_of(location).display(), location.line);
            writeln!(f, "    {}", printable(&line))
        })
    }

    fn described(&self, edge: &GraphEdge) -> String {
        let [from, to] = [edge.from, edge.to].map(|node| self.graph.nodes.get(node).map_or("", node_name));
        match edge_label(edge) {
            label if label.is_empty() => format!("{from} -> {to}"),
            label => format!("{from} -> {to} ({label})"),
        }
    }
}
