//! The step graph. The runtime leaves a step only along one of its edges.

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};

use super::{AgentId, StepId};
use crate::source::Span;
use crate::value::Name;

pub(crate) type StepGraph = DiGraph<StepNode, Edge>;
pub(crate) type NodeId = NodeIndex;
pub(crate) type EdgeId = EdgeIndex;

#[derive(Debug)]
pub(crate) struct StepNode {
    pub(crate) agent: AgentId,
    pub(crate) kind: NodeKind,
    pub(crate) name: Name,
    pub(crate) step: Option<StepId>,
    pub(crate) span: Span,
}

/// What a node of the graph stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// Where an agent begins.
    Start,
    /// A step, or the top-level `GATHER` of an agent with no `FLOW`.
    Step,
    /// Whichever step is current. Edges that apply to a whole agent, such as global digressions, leave from here.
    AnyStep,
    /// The agent completes.
    Complete,
    /// A person takes over.
    Escalate,
    /// The caller asks to stop.
    Abandon,
    /// An agent that is not in this program.
    Outside,
}

#[derive(Debug)]
pub(crate) struct Edge {
    /// Made of names in the document, so it survives edits elsewhere.
    pub(crate) id: Name,
    pub(crate) kind: EdgeKind,
    /// Its place in a branch list.
    pub(crate) branch: Option<u32>,
    /// The condition, intent or error that leads along it.
    pub(crate) label: Name,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    Start,
    Then,
    OnFail,
    OnSuccess,
    OnResult,
    OnInput,
    OnAction,
    OnExhausted,
    Digression,
    OnError,
    OnTimeout,
    OnCancel,
    NoInput,
    OnNoAnswer,
    Constraint,
    Trigger,
    CompleteRule,
    Route,
    Delegate,
    /// A request to the line.
    Repair {
        is_built_in: bool,
    },
}

impl EdgeKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Then => "then",
            Self::OnFail => "on_fail",
            Self::OnSuccess => "on_success",
            Self::OnResult => "on_result",
            Self::OnInput => "on_input",
            Self::OnAction => "on_action",
            Self::OnExhausted => "on_exhausted",
            Self::Digression => "digression",
            Self::OnError => "on_error",
            Self::OnTimeout => "on_timeout",
            Self::OnCancel => "on_cancel",
            Self::NoInput => "no_input",
            Self::OnNoAnswer => "on_no_answer",
            Self::Constraint => "constraint",
            Self::Trigger => "trigger",
            Self::CompleteRule => "complete_rule",
            Self::Route => "route",
            Self::Delegate => "delegate",
            Self::Repair { .. } => "repair",
        }
    }
}
