//! What one part of a flow wants to know about one value.

use std::sync::Arc;

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::{Origin, ParameterType, Term};
use serde_json::Value as Json;

use super::hints::Hint;
use super::terms::{evaluate, is_truthy, to_text};

#[derive(Clone)]
pub(super) struct Demand {
    pub(super) want: Want,
    pub(super) hints: Vec<Hint>,
    /// Where it is written.
    pub(super) span: Origin,
    pub(super) site: usize,
    /// It comes straight from a condition, by way of no assignment.
    pub(super) is_direct: bool,
}

#[derive(Clone)]
pub(super) enum Want {
    /// The value is shown, and nothing follows from it.
    Mention,
    /// It ought to be set.
    Presence,
    /// The flow asks whether it is set.
    Absence,
    Probe(Probe),
    /// It is compared with another variable. This is an index into the relations.
    Related(usize),
    /// It goes up or down in steps, and is compared with constants.
    Count,
    /// Any change to it may matter.
    Whole,
}

/// How much of a variable can still matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Presence,
    Value,
}

impl Demand {
    pub(super) fn wanting(&self, want: Want) -> Self {
        Self { want, ..self.clone() }
    }

    pub(super) fn level(&self) -> Option<Level> {
        match self.want {
            Want::Mention => None,
            Want::Presence | Want::Absence => Some(Level::Presence),
            Want::Probe(_) | Want::Related(_) | Want::Count | Want::Whole => Some(Level::Value),
        }
    }

    /// The same for two demands on one place only if the second adds nothing.
    pub(super) fn identity(&self) -> Identity {
        let (kind, detail) = match &self.want {
            Want::Mention => ("mention", self.hints.len()),
            Want::Presence => ("presence", self.hints.len()),
            Want::Absence => ("absence", self.hints.len()),
            Want::Probe(probe) => (probe.check.name(), 0),
            Want::Related(relation) => ("related", *relation),
            Want::Count => ("count", 0),
            Want::Whole => ("whole", 0),
        };
        let stages = if let Want::Probe(probe) = &self.want { &probe.stages[..] } else { &[] };
        (kind, detail, stages.iter().map(|stage| stage.origin).chain([self.span]).collect())
    }
}

pub(super) type Identity = (&'static str, usize, Vec<Origin>);

/// A test of one value, after what the flow computes from it. The engine's own evaluator runs it.
#[derive(Clone)]
pub(super) struct Probe {
    /// Terms that each read one place. The last runs first.
    pub(super) stages: Vec<Arc<Term>>,
    pub(super) check: Arc<Check>,
    /// The hints lead to every outcome that there can be.
    pub(super) is_split: bool,
}

pub(super) enum Check {
    Holds(Term),
    Truth,
    Fits(ParameterType),
    PrintsAs(Vec<String>),
}

impl Check {
    fn name(&self) -> &'static str {
        match self {
            Self::Holds(_) => "holds",
            Self::Truth => "truth",
            Self::Fits(_) => "fits",
            Self::PrintsAs(_) => "prints",
        }
    }
}

impl Probe {
    pub(super) fn new(check: Check, is_split: bool) -> Self {
        Self { stages: Vec::new(), check: Arc::new(check), is_split }
    }

    /// None if it cannot be evaluated.
    pub(super) fn outcome(&self, value: &Json, now: Timestamp) -> Option<bool> {
        let value = self.stages.iter().rev().try_fold(value.clone(), |value, stage| evaluate(stage, &value, now))?;
        Some(match &*self.check {
            Check::Holds(term) => is_truthy(&evaluate(term, &value, now)?),
            Check::Truth => is_truthy(&value),
            Check::Fits(kind) => kind.takes(&value),
            Check::PrintsAs(texts) => texts.contains(&to_text(&value)),
        })
    }
}
