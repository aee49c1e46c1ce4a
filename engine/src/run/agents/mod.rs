//! The agents of a conversation: which one is active, which wait for it, and what passes between them.

pub(super) mod delegate;
pub(super) mod escalation;
pub(super) mod handoff;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(crate) use delegate::Delegated;
pub(crate) use handoff::Handoffs;
pub use handoff::{MESSAGE_NAMES, stays_behind};

use super::constraints::Breaks;
use super::gather::{StepAttempts, Unsettled};
use super::stack::Stack;
use super::variables::{Failures, Variables, is_default};
use crate::program::{AgentId, BlockId, StepId};
use crate::value::Name;

/// Agents that may wait at once, and handoffs between two user inputs.
const MAX_CHAIN: usize = 10;

/// One agent at work.
#[derive(Clone)]
pub(crate) struct AgentFrame {
    pub(crate) agent: AgentId,
    pub(crate) step: Option<StepId>,
    pub(crate) stack: Stack,
    pub(crate) data: AgentData,
}

impl AgentFrame {
    pub(crate) fn new(agent: AgentId, block: BlockId, on_completion: OnCompletion) -> Self {
        Self { agent, step: None, stack: Stack::new(block), data: AgentData { on_completion, ..AgentData::default() } }
    }

    fn is_delegate(&self) -> bool {
        matches!(self.data.on_completion, OnCompletion::Report(_))
    }
}

/// What each part keeps for one agent. It is part of the saved format.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AgentData {
    #[serde(flatten)]
    pub(crate) vars: Variables,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) failures: Failures,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) attempts: StepAttempts,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unsettled: Unsettled,
    /// The current step has got as far as its GATHER.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) gathering: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) breaks: Breaks,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) delegated: Delegated,
    /// The triggers and outside agents that have had their transfer. If it goes unanswered, their `WHEN` still holds,
    /// and they would never let the flow go on.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) tried_transfers: BTreeSet<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intent: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intent_at_handoff: Option<Name>,
    #[serde(rename = "duty", skip_serializing_if = "is_default")]
    pub(crate) on_completion: OnCompletion,
}

impl AgentData {
    /// Forgets what belonged to the step before.
    pub(crate) fn begin_step(&mut self) {
        (self.gathering, self.unsettled) = Default::default();
    }
}

/// What happens when an agent completes.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnCompletion {
    /// The conversation ends.
    #[default]
    #[serde(rename = "nothing")]
    End,
    /// The agent that handed off goes on.
    Return,
    /// It is a delegate, and its caller gets what it would have said.
    Report(Vec<String>),
}

impl OnCompletion {
    pub(crate) fn report(&mut self) -> Option<&mut Vec<String>> {
        if let Self::Report(said) = self { Some(said) } else { None }
    }
}

/// The agents that wait for a child, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Parents(Vec<AgentFrame>);

impl Parents {
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &AgentFrame> {
        self.0.iter()
    }

    pub(crate) fn push(&mut self, parent: AgentFrame) {
        self.0.push(parent);
    }

    pub(crate) fn pop(&mut self) -> Option<AgentFrame> {
        self.0.pop()
    }

    /// The report of the innermost delegate among them.
    pub(crate) fn report(&mut self) -> Option<&mut Vec<String>> {
        self.0.iter_mut().rev().find_map(|parent| parent.data.on_completion.report())
    }

    /// The parent that `active` returns to.
    pub(crate) fn returned_to_by(&self, active: &AgentFrame) -> Option<AgentId> {
        self.0.last().filter(|_| active.data.on_completion == OnCompletion::Return).map(|parent| parent.agent)
    }

    /// Drops the innermost delegate and the agents that it started, and gives its caller. None if no delegate runs.
    pub(crate) fn abandon_delegate(&mut self, active: &AgentFrame) -> Option<AgentFrame> {
        if !active.is_delegate() {
            self.0.truncate(self.0.iter().rposition(AgentFrame::is_delegate)?);
        }
        self.pop()
    }

    fn is_in_chain(&self, agent: AgentId, active: AgentId) -> bool {
        agent == active || self.iter().any(|parent| parent.agent == agent)
    }

    fn is_full(&self) -> bool {
        self.0.len() >= MAX_CHAIN
    }
}

impl FromIterator<AgentFrame> for Parents {
    fn from_iter<I: IntoIterator<Item = AgentFrame>>(parents: I) -> Self {
        Self(parents.into_iter().collect())
    }
}
