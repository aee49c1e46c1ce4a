//! Lowers what any list of actions may hold: assignments, calls, branches, handoffs and their error handlers.
//!
//! [`Lowering`] is the agent under construction, and adds blocks and edges. Each construct is a module of functions
//! that take it, or only its [`Context`] if they add nothing to the agent.

mod agents;
pub(super) mod assignments;
pub(super) mod branches;
pub(super) mod calls;
pub(super) mod delegates;
pub(super) mod facts;
pub(super) mod handlers;
pub(super) mod handoffs;
pub(super) mod routes;
pub(super) mod silence;
pub(super) mod targets;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::context::Context;
use super::repeats::Repeats;
use crate::diagnostic::{Code, Problem};
use crate::expr::Condition;
use crate::program::{
    Action, Agent, AgentId, BlockId, Edge, EdgeId, EdgeKind, Field, Handler, NodeId, NodeKind, StepGraph, StepNode,
    Writers,
};
use crate::source::Span;
use crate::understand::Shape;
use crate::value::Name;
use delegates::DelegateEntry;
use facts::Facts;
use handlers::HandlerEntry;
use routes::RouteEntry;

/// The agents of a program, known before any is compiled, so that each can name the others.
pub(crate) struct Roster {
    /// Each agent's start node, in the order of their ids.
    pub(crate) starts: IndexMap<Name, NodeId>,
    pub(crate) is_folder: bool,
}

pub(crate) struct Lowering<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) id: AgentId,
    pub(crate) agent: Agent,
    pub(crate) graph: &'a mut StepGraph,
    pub(crate) roster: &'a Roster,
    repeats: &'a mut Repeats,
    pub(crate) facts: Facts,
    pub(crate) routes: Vec<RouteEntry>,
    pub(crate) delegates: Vec<DelegateEntry>,
    /// For each agent, the index of the first of `routes` that leads to it.
    pub(crate) first_routes: IndexMap<Name, usize>,
    /// The same for `delegates`.
    pub(crate) first_delegates: IndexMap<Name, usize>,
    /// The names of the top-level fields, at their indices.
    pub(crate) top_level_names: IndexSet<Name>,
    /// Each declared tool with each of its parameters.
    pub(crate) parameters: IndexSet<(Name, Name)>,
    /// The tools whose result some call turns into variables.
    pub(crate) spreading_tools: IndexSet<Name>,
    /// The current step's handlers, then the agent's.
    pub(crate) handlers: Vec<HandlerEntry>,
    /// Handlers already lowered for a node and a kind of error, so that each has one edge.
    pub(crate) lowered_handlers: IndexMap<(NodeId, &'static str, BlockId), Handler>,
    /// The first definition of each field, a step's before the top level's.
    pub(crate) fields: IndexMap<Name, Field>,
    pub(crate) hooks: Hooks,
    pub(crate) has_constraints: bool,
    pub(crate) has_complete_rules: bool,
    shared_nodes: IndexMap<Name, NodeId>,
    edge_ids: IndexSet<Name>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Hooks {
    pub(crate) before_agent: Option<BlockId>,
    pub(crate) after_agent: Option<BlockId>,
    pub(crate) before_turn: Option<BlockId>,
    pub(crate) after_turn: Option<BlockId>,
    pub(crate) on_no_input_exhausted: Option<BlockId>,
}

/// A list of actions being written.
pub(crate) struct Block {
    name: String,
    pub(crate) approach: Approach,
    pub(crate) actions: Vec<Action>,
}

/// How a block is reached. The edges and blocks within it inherit this.
#[derive(Clone)]
pub(crate) struct Approach {
    pub(crate) from: NodeId,
    pub(crate) kind: EdgeKind,
    pub(crate) branch: Option<u32>,
    pub(crate) label: Name,
    pub(crate) failures: OnCallFailure,
    /// The variables cleared since the step was entered.
    pub(crate) cleared: Arc<Vec<Name>>,
    /// It runs after the step's GATHER is complete.
    pub(crate) after_gather: bool,
}

/// What becomes of a failed call or a refused handoff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnCallFailure {
    Handled,
    /// It is a handler's own action, so no handler matches.
    Unhandled,
    /// In `ON_START` and hooks a failed call runs this block, if any, and nothing else.
    Skipped(Option<BlockId>),
}

impl Block {
    pub(crate) fn new(name: impl Into<String>, from: NodeId, kind: EdgeKind) -> Self {
        let (failures, cleared) = (OnCallFailure::Handled, Arc::default());
        let approach = Approach { from, kind, branch: None, label: "".into(), failures, cleared, after_gather: false };
        Self { name: name.into(), approach, actions: Vec::new() }
    }

    /// An empty block within this one. `part` must not change between releases: saved sessions hold it.
    pub(crate) fn child(&self, part: &str) -> Block {
        Block { name: format!("{}/{part}", self.name), approach: self.approach.clone(), actions: Vec::new() }
    }

    pub(crate) fn via(mut self, kind: EdgeKind, label: &str) -> Block {
        self.approach = Approach { kind, label: label.into(), branch: None, ..self.approach };
        self
    }

    pub(crate) fn with(mut self, actions: impl IntoIterator<Item = Action>) -> Block {
        self.actions.extend(actions);
        self
    }

    pub(crate) fn push(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub(crate) fn ends_by(&self, is_such: impl Fn(&Action) -> bool) -> bool {
        self.actions.last().is_some_and(is_such)
    }

    pub(crate) fn note_cleared(&mut self, name: &Name) {
        // Each edge keeps this list, so it has a maximum length.
        const MOST_NOTED: usize = 1024;
        if self.approach.cleared.len() < MOST_NOTED {
            Arc::make_mut(&mut self.approach.cleared).push(name.clone());
        }
    }
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(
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
    pub(crate) fn into_parts(mut self) -> (Agent, Facts) {
        let start = self.start_node();
        let routes = self.routes.into_iter().map(|entry| entry.route).collect();
        let delegates = self.delegates.into_iter().map(|entry| entry.delegate).collect();
        let Context { uses, named, written, .. } = self.cx;
        for name in &written {
            self.agent.spoken.entry(name.clone()).or_default();
        }
        let mut facts = self.facts;
        (facts.start, facts.routes, facts.delegates) = (start, routes, delegates);
        (facts.uses, facts.named, facts.written) = (uses, named, written);
        (self.agent, facts)
    }

    pub(crate) fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.cx.report.add(code, span, message)
    }

    /// Whether the program has room for `copies` more copies of agent-wide parts, in the step of `block`.
    pub(crate) fn may_repeat(&mut self, copies: usize, block: &Block) -> bool {
        let span = self.graph.node_weight(block.approach.from).map_or(self.agent.span, |node| node.span);
        self.repeats.allow(copies, span, self.cx.report)
    }

    pub(crate) fn add(&mut self, block: Block) -> BlockId {
        let Block { name, mut actions, .. } = block;
        actions.shrink_to_fit();
        let name = unused(name, self.agent.blocks.len(), |name| self.agent.blocks.contains_key(name));
        BlockId(self.agent.blocks.insert_full(name, actions).0)
    }

    /// None if there is nothing to run.
    pub(crate) fn add_unless_empty(&mut self, block: Block) -> Option<BlockId> {
        (!block.actions.is_empty()).then(|| self.add(block))
    }

    /// An edge from where `block` runs.
    pub(crate) fn edge(&mut self, block: &Block, to: NodeId, span: Span) -> EdgeId {
        let target = self.graph.node_weight(to).map_or("", |node| &node.name);
        let id = format!("{}/{} -> {target}", self.agent.name, block.name);
        let id = unused(id, self.edge_ids.len(), |id| self.edge_ids.contains(id));
        self.edge_ids.insert(id.clone());
        let Approach { from, kind, branch, label, .. } = block.approach.clone();
        let edge = self.graph.add_edge(from, to, Edge { id, kind, branch, label, span });
        self.facts.approaches.insert(edge, block.approach.clone());
        edge
    }

    /// A block that may run in any step.
    pub(crate) fn anywhere(&mut self, name: &str, kind: EdgeKind) -> Block {
        let only_step = self.agent.steps.first().filter(|_| !self.agent.has_flow).map(|(_, step)| step.node);
        let from = only_step.unwrap_or_else(|| self.shared_node(NodeKind::AnyStep, "any step"));
        Block::new(name, from, kind)
    }

    /// A field that is sensitive or restricted in one place is so throughout its agent.
    pub(crate) fn note_field(&mut self, field: &Field) {
        let name = field.name();
        self.agent.gathered.insert(name.clone());
        self.agent.spoken.entry(name.clone()).or_insert_with(|| field.spoken_as.clone()).merge(&field.spoken_as);
        if field.spec.shape == Shape::List {
            self.facts.lists.insert(name.clone());
        }
        let is_restricted = field.writers != Writers::default();
        if field.mask.is_some() || is_restricted {
            let guard = self.agent.guards.entry(name.clone()).or_default();
            guard.mask = guard.mask.take().or_else(|| field.mask.clone());
            if guard.writers == Writers::default() {
                guard.writers = field.writers;
            }
            self.agent.tracks_provenance |= is_restricted;
        }
        let always_has_value = field.required && matches!(field.activation, crate::program::Activation::Always);
        self.facts.note_presence(name, always_has_value, field.has_default);
        if self.has_constraints && !self.fields.contains_key(name) {
            self.fields.insert(name.clone(), field.clone());
        }
    }

    /// With no FLOW, rules are tried before the first question. There `fee < 50` must not take a missing fee for 0.
    pub(crate) fn once_answered(&self, condition: Condition) -> Condition {
        let is_asked = |name: &str| self.top_level_field(name).is_some_and(|field| field.required);
        if self.agent.has_flow { condition } else { condition.bounds_need_a_value(&is_asked) }
    }

    pub(crate) fn top_level_field(&self, name: &str) -> Option<&Field> {
        self.agent.top_level.get(self.top_level_names.get_index_of(name)?)
    }

    pub(crate) fn start_node(&self) -> NodeId {
        self.roster.starts.get_index(self.id.0).map(|(_, node)| *node).unwrap_or_default()
    }

    /// A node that is no step, made when it is first needed.
    pub(crate) fn shared_node(&mut self, kind: NodeKind, name: &str) -> NodeId {
        let node = StepNode { agent: self.id, kind, name: name.into(), step: None, span: self.agent.span };
        *self.shared_nodes.entry(format!("{kind:?} {name}").into()).or_insert_with(|| self.graph.add_node(node))
    }
}

/// Adds a number to `name` if it is taken. After a few tries it jumps to `fresh`, to avoid quadratic time.
fn unused(name: String, fresh: usize, is_taken: impl Fn(&str) -> bool) -> Name {
    const ORDERLY_REPEATS: usize = 16;
    if !is_taken(&name) {
        return name.into();
    }
    let mut numbered = (2..ORDERLY_REPEATS).chain(fresh..).map(|number| format!("{name} #{number}"));
    numbered.find(|name| !is_taken(name)).unwrap_or_default().into()
}
