//! One agent under construction: its blocks, and its part of the graph.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::agents::{DelegateEntry, RouteEntry};
use super::context::Context;
use super::lifecycle::{HandlerEntry, Hooks};
use super::lints::Facts;
use super::repeats::Repeats;
use crate::diagnostic::{Code, Problem};
use crate::program::{
    Action, Agent, AgentId, BlockId, Edge, EdgeId, EdgeKind, Field, Handler, Node, NodeId, NodeKind, StepGraph,
};
use crate::source::Span;
use crate::value::Name;

/// The agents of a program, known before any is compiled, so that each can name the others.
pub(super) struct Roster {
    /// Each agent's start node, in the order of their ids.
    pub(super) starts: IndexMap<Name, NodeId>,
    pub(super) is_folder: bool,
}

pub(super) struct Lowering<'a> {
    pub(super) cx: Context<'a>,
    pub(super) id: AgentId,
    pub(super) agent: Agent,
    pub(super) graph: &'a mut StepGraph,
    pub(super) roster: &'a Roster,
    repeats: &'a mut Repeats,
    pub(super) facts: Facts,
    pub(super) routes: Vec<RouteEntry>,
    pub(super) delegates: Vec<DelegateEntry>,
    /// For each agent, the index of the first of `routes` that leads to it.
    pub(super) first_routes: IndexMap<Name, usize>,
    /// The same for `delegates`.
    pub(super) first_delegates: IndexMap<Name, usize>,
    /// The names of the top-level fields, at their indices.
    pub(super) top_level_names: IndexSet<Name>,
    /// Each declared tool with each of its parameters.
    pub(super) parameters: IndexSet<(Name, Name)>,
    /// The tools whose result some call turns into variables.
    pub(super) spreading_tools: IndexSet<Name>,
    /// The current step's handlers, then the agent's.
    pub(super) handlers: Vec<HandlerEntry>,
    /// Handlers already lowered for a node and a kind of error, so that each has one edge.
    pub(super) lowered_handlers: IndexMap<(NodeId, &'static str, BlockId), Handler>,
    /// The first definition of each field, a step's before the top level's.
    pub(super) fields: IndexMap<Name, Field>,
    pub(super) hooks: Hooks,
    pub(super) has_constraints: bool,
    pub(super) has_complete_rules: bool,
    shared_nodes: IndexMap<Name, NodeId>,
    edge_ids: IndexSet<Name>,
}

/// A list of actions being written.
pub(super) struct Block {
    name: String,
    pub(super) way: Way,
    pub(super) actions: Vec<Action>,
}

/// What a block passes on to the edges and blocks within it.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) from: NodeId,
    pub(super) kind: EdgeKind,
    pub(super) branch: Option<u32>,
    pub(super) label: Name,
    pub(super) failures: Failures,
    /// The variables cleared since the step was entered.
    pub(super) cleared: Arc<Vec<Name>>,
    /// It runs after the step's GATHER is complete.
    pub(super) after_gather: bool,
}

/// What becomes of a failed call or a refused handoff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failures {
    Handled,
    /// It is a handler's own action, so no handler matches.
    Unhandled,
    /// In `ON_START` and hooks a failed call runs this block, if any, and nothing else.
    Skipped(Option<BlockId>),
}

impl Block {
    pub(super) fn new(name: impl Into<String>, from: NodeId, kind: EdgeKind) -> Self {
        let (failures, cleared) = (Failures::Handled, Arc::default());
        let way = Way { from, kind, branch: None, label: "".into(), failures, cleared, after_gather: false };
        Self { name: name.into(), way, actions: Vec::new() }
    }

    /// An empty block within this one. `part` must not change between releases: saved sessions hold it.
    pub(super) fn child(&self, part: &str) -> Block {
        Block { name: format!("{}/{part}", self.name), way: self.way.clone(), actions: Vec::new() }
    }

    pub(super) fn via(mut self, kind: EdgeKind, label: &str) -> Block {
        self.way = Way { kind, label: label.into(), branch: None, ..self.way };
        self
    }

    pub(super) fn with(mut self, actions: impl IntoIterator<Item = Action>) -> Block {
        self.actions.extend(actions);
        self
    }

    pub(super) fn push(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub(super) fn ends_by(&self, is_such: impl Fn(&Action) -> bool) -> bool {
        self.actions.last().is_some_and(is_such)
    }

    pub(super) fn note_cleared(&mut self, name: &Name) {
        // Each edge keeps this list, so it is cut short rather than copied at any length.
        const MOST_NOTED: usize = 1024;
        if self.way.cleared.len() < MOST_NOTED {
            Arc::make_mut(&mut self.way.cleared).push(name.clone());
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        cx: Context<'a>,
        id: AgentId,
        agent: Agent,
        graph: &'a mut StepGraph,
        roster: &'a Roster,
        repeats: &'a mut Repeats,
    ) -> Self {
        Self {
            cx,
            id,
            agent,
            graph,
            roster,
            repeats,
            facts: Facts::default(),
            routes: Vec::new(),
            delegates: Vec::new(),
            first_routes: IndexMap::new(),
            first_delegates: IndexMap::new(),
            top_level_names: IndexSet::new(),
            parameters: IndexSet::new(),
            spreading_tools: IndexSet::new(),
            handlers: Vec::new(),
            lowered_handlers: IndexMap::new(),
            fields: IndexMap::new(),
            hooks: Hooks::default(),
            has_constraints: false,
            has_complete_rules: false,
            shared_nodes: IndexMap::new(),
            edge_ids: IndexSet::new(),
        }
    }

    /// The finished agent, and what the lints need to know of it.
    pub(super) fn into_parts(self) -> (Agent, Facts) {
        let start = self.start_node();
        let routes = self.routes.into_iter().map(|entry| entry.route).collect();
        let delegates = self.delegates.into_iter().map(|entry| entry.delegate).collect();
        let Context { uses, named, written, .. } = self.cx;
        let mut facts = self.facts;
        (facts.start, facts.routes, facts.delegates) = (start, routes, delegates);
        (facts.uses, facts.named, facts.written) = (uses, named, written);
        (self.agent, facts)
    }

    pub(super) fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.cx.report.add(code, span, message)
    }

    /// Whether so many more of the agent's parts may be copied to where `block` runs.
    pub(super) fn may_repeat(&mut self, copies: usize, block: &Block) -> bool {
        let span = self.graph.node_weight(block.way.from).map_or(self.agent.span, |node| node.span);
        self.repeats.allow(copies, span, self.cx.report)
    }

    pub(super) fn add(&mut self, block: Block) -> BlockId {
        let Block { name, mut actions, .. } = block;
        actions.shrink_to_fit();
        let name = unused(name, self.agent.blocks.len(), |name| self.agent.blocks.contains_key(name));
        BlockId(self.agent.blocks.insert_full(name, actions).0)
    }

    /// None if there is nothing to run.
    pub(super) fn add_unless_empty(&mut self, block: Block) -> Option<BlockId> {
        (!block.actions.is_empty()).then(|| self.add(block))
    }

    /// An edge from where `block` runs.
    pub(super) fn edge(&mut self, block: &Block, to: NodeId, span: Span) -> EdgeId {
        let target = self.graph.node_weight(to).map_or("", |node| &node.name);
        let id = format!("{}/{} -> {target}", self.agent.name, block.name);
        let id = unused(id, self.edge_ids.len(), |id| self.edge_ids.contains(id));
        self.edge_ids.insert(id.clone());
        let Way { from, kind, branch, label, .. } = block.way.clone();
        let edge = self.graph.add_edge(from, to, Edge { id, kind, branch, label, span });
        self.facts.ways.insert(edge, block.way.clone());
        edge
    }

    /// A block that may run in any step.
    pub(super) fn anywhere(&mut self, name: &str, kind: EdgeKind) -> Block {
        let only_step = self.agent.steps.first().filter(|_| !self.agent.has_flow).map(|(_, step)| step.node);
        let from = only_step.unwrap_or_else(|| self.shared_node(NodeKind::AnyStep, "any step"));
        Block::new(name, from, kind)
    }

    pub(super) fn top_level_field(&self, name: &str) -> Option<&Field> {
        self.agent.top_level.get(self.top_level_names.get_index_of(name)?)
    }

    pub(super) fn start_node(&self) -> NodeId {
        self.roster.starts.get_index(self.id.0).map(|(_, node)| *node).unwrap_or_default()
    }

    /// A node that is no step, made when it is first needed.
    pub(super) fn shared_node(&mut self, kind: NodeKind, name: &str) -> NodeId {
        let node = Node { agent: self.id, kind, name: name.into(), step: None, span: self.agent.span };
        *self.shared_nodes.entry(format!("{kind:?} {name}").into()).or_insert_with(|| self.graph.add_node(node))
    }
}

/// `name`, numbered if it is taken. Past a few tries the number is `fresh`, so that many repeats stay cheap.
fn unused(name: String, fresh: usize, is_taken: impl Fn(&str) -> bool) -> Name {
    const ORDERLY_REPEATS: usize = 16;
    if !is_taken(&name) {
        return name.into();
    }
    let mut numbered = (2..ORDERLY_REPEATS).chain(fresh..).map(|number| format!("{name} #{number}"));
    numbered.find(|name| !is_taken(name)).unwrap_or_default().into()
}
