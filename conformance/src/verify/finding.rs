//! One thing that a search found, and where it is written.

use std::collections::BTreeMap;

use gatherflow_engine::{Graph, GraphNode, Location, NodeKind, Program, Request};
use serde::{Serialize, Serializer};

use crate::rules::Rule;
use crate::search::TurnSummary;

/// A fault in a flow, or a note about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What sort it is.
    pub kind: FindingKind,
    /// The agent that it is in.
    pub agent: String,
    /// The step, unless the agent has no `FLOW`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// For the flow's author.
    pub message: String,
    /// The document.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// A shortest conversation that shows it. A step that none reaches has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Request>,
}

/// What sort of thing a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// From here no answers reach an ending.
    Trap,
    /// A message or a tool argument prints something that has no value.
    UnsetRead,
    /// The conversation ends as `failed`, and no tool failed.
    Failure,
    /// One of the author's rules does not hold, or one of the two that are built in.
    Violation,
    /// No conversation reaches a step that an edge leads to.
    Unreachable,
    /// A note: a field can be asked for ever.
    EndlessRetry,
    /// A note: a step is reached only on the channel that was not searched.
    OtherChannel,
    /// A note: a rule can never be false, or its premise is never met.
    VacuousRule,
}

impl FindingKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trap => "trap",
            Self::UnsetRead => "unset_read",
            Self::Failure => "failure",
            Self::Violation => "violation",
            Self::Unreachable => "unreachable",
            Self::EndlessRetry => "endless_retry",
            Self::OtherChannel => "other_channel",
            Self::VacuousRule => "vacuous_rule",
        }
    }
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Finding {
    pub(super) fn new(kind: FindingKind, agent: &str, step: Option<&str>, message: String, at: &Location) -> Self {
        let (agent, step) = (agent.to_owned(), step.map(str::to_owned));
        Self { kind, agent, step, message, file: at.file.clone(), line: at.line, inputs: Vec::new() }
    }

    pub(super) fn shown_by(self, inputs: Vec<Request>) -> Self {
        Self { inputs, ..self }
    }

    /// The same for two that an author would take for one.
    pub(super) fn identity(&self) -> impl Ord + use<> {
        (self.kind, self.agent.clone(), self.step.clone(), self.message.clone(), self.line)
    }
}

/// Where each step and agent is written.
pub(super) struct Places {
    pub(super) graph: Graph,
    /// By agent, and by step unless it is the agent's own place.
    nodes: BTreeMap<(String, Option<String>), Location>,
}

impl Places {
    pub(super) fn of(program: &Program) -> Self {
        let graph = program.graph();
        let place = |node: &GraphNode| match node.kind {
            NodeKind::Start => Some(((node.agent.clone(), None), node.location.clone())),
            NodeKind::Step => Some(((node.agent.clone(), Some(node.name.clone())), node.location.clone())),
            _ => None,
        };
        Self { nodes: graph.nodes.iter().filter_map(place).collect(), graph }
    }

    /// A finding at the step where a turn ended.
    pub(super) fn finding(&self, kind: FindingKind, seen: &TurnSummary, message: String) -> Finding {
        self.in_step(kind, (seen.agent.clone(), seen.step.clone()), message)
    }

    pub(super) fn in_step(&self, kind: FindingKind, place: (String, Option<String>), message: String) -> Finding {
        let (file, line) =
            self.nodes.get(&place).map(|location| (location.file.clone(), location.line)).unwrap_or_default();
        Finding { kind, agent: place.0, step: place.1, message, file, line, inputs: Vec::new() }
    }

    /// A finding at a rule, or at the first agent if the rule is in no file.
    pub(super) fn of_rule(&self, kind: FindingKind, rule: &Rule, message: String) -> Finding {
        let agent = self.graph.nodes.first().map(|node| node.agent.clone()).unwrap_or_default();
        let finding = self.in_step(kind, (agent, None), message);
        rule.location.clone().map_or(finding.clone(), |(file, line)| Finding { file, line, ..finding })
    }
}
