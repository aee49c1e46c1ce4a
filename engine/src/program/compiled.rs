//! The whole program, and what a caller can ask of it.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Agent, EdgeId, EdgeKind, HttpBinding, NodeKind, Sensitivity, StepGraph, StepNode};
use crate::diagnostic::Diagnostic;
use crate::input::Refusal;
use crate::source::{Location, SourceMap};
use crate::speech::SpokenAs;
use crate::value::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AgentId(pub(crate) usize);

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) agents: IndexMap<Name, Agent>,
    /// How the fields of all agents are said, for the variables that one passes to another.
    pub(crate) spoken: IndexMap<Name, SpokenAs>,
    pub(crate) graph: StepGraph,
    pub(crate) entry: Result<AgentId, Refusal>,
    /// How many of the user's messages a session keeps.
    pub(crate) window: usize,
    pub(crate) sensitivity: Sensitivity,
    pub(crate) sources: SourceMap,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) fingerprint: String,
}

impl Compiled {
    pub(crate) fn agent_named(&self, name: &str) -> Option<AgentId> {
        self.agents.get_index_of(name).map(AgentId)
    }

    /// How a variable prints on voice, if a field fills it.
    pub(crate) fn spoken_as(&self, agent: &Agent, variable: &str) -> Option<SpokenAs> {
        match agent.spoken.get(variable) {
            Some(own) => agent.gathered.contains(variable).then(|| own.clone()),
            None => self.spoken.get(variable).cloned(),
        }
    }

    pub(crate) fn target(&self, edge: EdgeId) -> Option<&StepNode> {
        self.graph.node_weight(self.graph.edge_endpoints(edge)?.1)
    }
}

impl Index<AgentId> for Compiled {
    type Output = Agent;

    #[expect(clippy::indexing_slicing, reason = "ids come from this map, and a session stays with its program")]
    fn index(&self, id: AgentId) -> &Agent {
        &self.agents[id.0]
    }
}

/// A compiled flow. It never changes, is cheap to clone, and can serve any number of sessions on any threads.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Compiled>);

impl Program {
    /// Its warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Tells one version of the sources from another. It guards against accident, not against an adversary.
    pub fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    /// The agent that conversations start in, or why there is none.
    pub fn entry_agent(&self) -> Result<&str, Refusal> {
        self.0.entry.clone().map(|id| &*self.0[id].name)
    }

    /// The entry agent's `session_idle_timeout`, if it sets one.
    pub fn idle_timeout_ms(&self) -> Option<u32> {
        self.0[*self.0.entry.as_ref().ok()?].settings.idle_timeout_ms
    }

    /// The entry agent's `LANGUAGE`, if it sets one.
    pub fn language(&self) -> Option<&str> {
        self.0[*self.0.entry.as_ref().ok()?].settings.language.as_deref()
    }

    /// Whether a field, a variable or a tool's result is marked sensitive, or a step has a `SECURE_INPUT`.
    pub fn has_sensitive_values(&self) -> bool {
        self.0.sensitivity.is_present
    }

    /// Each `queue` that an escalation's `routing` can name. None stands for one that is a template.
    pub fn queues(&self) -> impl Iterator<Item = Option<&str>> {
        self.0.agents.values().flat_map(|agent| &agent.human.queues).map(Option::as_deref)
    }

    /// How to make a [`ToolRequest`](crate::ToolRequest) over HTTP, if the agent's document says.
    pub fn http_binding(&self, agent: &str, tool: &str) -> Option<&HttpBinding> {
        let agent = self.0.agents.get(agent)?;
        match tool.strip_prefix("lookup:") {
            Some(table) => agent.tables.iter().find(|it| &*it.name == table)?.binding.as_ref(),
            None => agent.tools.get(tool)?.tool.binding.as_ref(),
        }
    }

    /// A copy of the step graph, for pictures and coverage.
    pub fn graph(&self) -> Graph {
        let Compiled { graph, sources, .. } = &*self.0;
        let node = |node: &StepNode| {
            let agent = &self.0[node.agent];
            let gather = node.step.and_then(|step| agent.step(step)?.1.gather.as_deref());
            let asked = gather.iter().flat_map(|gather| gather.fields.values()).filter(|field| !field.extract_only);
            GraphNode {
                kind: node.kind,
                agent: agent.name.to_string(),
                name: node.name.to_string(),
                fields: asked.map(|field| field.name().to_string()).collect(),
                location: sources.locate(node.span),
            }
        };
        let edges = graph.raw_edges().iter().map(|edge| GraphEdge {
            id: edge.weight.id.to_string(),
            from: edge.source().index(),
            to: edge.target().index(),
            kind: edge.weight.kind.name(),
            is_built_in: edge.weight.kind == EdgeKind::Repair { is_built_in: true },
            label: edge.weight.label.to_string(),
            location: sources.locate(edge.weight.span),
        });
        Graph { nodes: graph.node_weights().map(node).collect(), edges: edges.collect() }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents: Vec<_> = self.0.agents.keys().collect();
        f.debug_struct("Program").field("agents", &agents).field("fingerprint", &self.0.fingerprint).finish()
    }
}

/// The steps and endings of a program, and every way from one to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// Each agent's start comes before its steps, which are in the order written.
    pub nodes: Vec<GraphNode>,
    /// [`Turn::edges`](crate::Turn::edges) holds indices into this.
    pub edges: Vec<GraphEdge>,
}

/// A step, an ending, or an agent's start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphNode {
    /// What it stands for.
    pub kind: NodeKind,
    /// The agent whose document holds it.
    pub agent: String,
    /// The step's name, the agent's, or the ending's.
    pub name: String,
    /// The fields that it gathers.
    pub fields: Vec<String>,
    /// Where it is written.
    pub location: Location,
}

/// One way to leave a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphEdge {
    /// Unique, and made of names in the document, so it survives edits elsewhere.
    pub id: String,
    /// An index into [`Graph::nodes`].
    pub from: usize,
    /// Likewise.
    pub to: usize,
    /// As a `flow_transition` event gives it under `via`: `then`, `on_input`, `on_error`, `digression` and so on.
    pub kind: &'static str,
    /// It is a default for a request to the line, which no document declares.
    pub is_built_in: bool,
    /// The condition, intent or error that leads along it. It may be empty.
    pub label: String,
    /// Where its target is written.
    pub location: Location,
}
