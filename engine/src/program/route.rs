//! How one agent passes the conversation, or a task, to another.

use std::sync::Arc;

use super::{AgentId, Assignment, BlockId, EdgeId, Handler, Path};
use crate::expr::{Condition, Expr, Template};
use crate::source::Span;
use crate::value::Name;

/// An entry of `HANDOFF`.
#[derive(Debug, Default)]
pub(crate) struct Route {
    pub(crate) to: Name,
    pub(crate) span: Span,
    /// None for an agent outside the program.
    pub(crate) target: Option<AgentId>,
    /// A fallback has none.
    pub(crate) when: Option<Condition>,
    pub(crate) enabled_when: Option<Condition>,
    pub(crate) returns: bool,
    pub(crate) pass: Vec<Path>,
    pub(crate) set: Vec<Assignment>,
    pub(crate) summary: Option<Template>,
    /// How many earlier messages the target may infer from, if not all.
    pub(crate) history: Option<usize>,
    pub(crate) on_return: OnReturn,
    /// Only a route to an outside agent has one.
    pub(crate) on_no_answer: Option<BlockId>,
}

#[derive(Debug, Default)]
pub(crate) struct OnReturn {
    pub(crate) clear: Vec<Path>,
    pub(crate) map: Vec<Mapping>,
    /// `SET`, then the handler's `RESPOND`.
    pub(crate) body: Option<BlockId>,
    pub(crate) resume: Option<ResumeIntent>,
}

/// A child's variable, and where the parent keeps it.
#[derive(Debug)]
pub(crate) struct Mapping {
    pub(crate) child: Path,
    pub(crate) span: Span,
    /// None if the value only goes into a delegate's `returns`.
    pub(crate) parent: Option<Path>,
}

/// Which intent a parent routes by when its child returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResumeIntent {
    AtHandoff,
    OfLastMessage,
}

/// One place where a route may be taken.
#[derive(Debug)]
pub(crate) struct HandoffSite {
    pub(crate) route: Arc<Route>,
    pub(crate) edge: EdgeId,
    pub(crate) origin: RouteOrigin,
    /// The route's `ON_FAILURE`.
    pub(crate) on_failure: Option<BlockId>,
    /// For `routing_error`.
    pub(crate) handler: Option<Handler>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RouteOrigin {
    /// The agent is trying its routes in turn.
    Routing,
    /// `ON_START` names the target, and its `WHEN` must hold.
    Start,
    /// A step, handler or constraint names the target, and `WHEN` is not read.
    Named,
}

/// An entry of `DELEGATE`.
#[derive(Debug, Default)]
pub(crate) struct Delegate {
    pub(crate) to: Name,
    pub(crate) span: Span,
    pub(crate) target: Option<AgentId>,
    pub(crate) when: Option<Condition>,
    pub(crate) enabled_when: Option<Condition>,
    pub(crate) input: Vec<(Name, Expr)>,
    pub(crate) returns: Vec<Mapping>,
    pub(crate) result: Name,
}

/// One place where a delegate may run.
#[derive(Debug)]
pub(crate) struct Delegation {
    pub(crate) delegate: Arc<Delegate>,
    pub(crate) edge: EdgeId,
    /// Set if it runs each time its `WHEN` becomes true; the name under which the session remembers that it has.
    pub(crate) watch: Option<Name>,
    pub(crate) on_failure: BlockId,
}
