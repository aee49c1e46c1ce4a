//! What one part of a flow wants to know about one value.

use std::sync::Arc;

use super::hints::Hint;
use super::outline::SiteId;
use crate::expr::{Bound, EvalError, Expr, Scope};
use crate::program::{ParameterType, Path};
use crate::source::Span;
use crate::time::Timestamp;
use crate::value::Value;

/// The name by which a [`Check`] reads the value that it tests.
pub(super) const SUBJECT: &str = "#subject";

#[derive(Clone)]
pub(super) struct Demand {
    pub(super) want: Want,
    pub(super) hints: Vec<Hint>,
    /// Where it is written.
    pub(super) span: Span,
    pub(super) site: SiteId,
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
        (kind, detail, stages.iter().map(|stage| stage.expr.span()).chain([self.span]).collect())
    }
}

pub(super) type Identity = (&'static str, usize, Vec<Span>);

/// A test of one value, after what the flow computes from it. The engine's own evaluator runs it.
#[derive(Clone)]
pub(super) struct Probe {
    /// The last runs first.
    pub(super) stages: Vec<Arc<Stage>>,
    pub(super) check: Arc<Check>,
    /// The hints lead to every outcome that there can be.
    pub(super) is_split: bool,
}

/// An expression that reads only the place `input`.
pub(super) struct Stage {
    pub(super) expr: Expr,
    pub(super) input: Path,
}

pub(super) enum Check {
    Holds(Expr),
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
    pub(super) fn outcome(&self, value: &Value, now: Timestamp) -> Option<bool> {
        let value = self.stages.iter().rev().try_fold(value.clone(), |value, stage| stage.apply(value, now))?;
        Some(match &*self.check {
            Check::Holds(expr) => evaluate(expr, &[(SUBJECT, value)], now)?.is_truthy(),
            Check::Truth => value.is_truthy(),
            Check::Fits(kind) => kind.convert(&value).is_some(),
            Check::PrintsAs(texts) => texts.iter().any(|text| *text == value.revealed().printed()),
        })
    }
}

impl Stage {
    pub(super) fn apply(&self, input: Value, now: Timestamp) -> Option<Value> {
        let (root, inner) = self.input.split_first()?;
        let mut whole = Value::Null;
        whole.set_path(inner, input);
        evaluate(&self.expr, &[(root, whole)], now)
    }
}

/// With only `names` set, and the clock at `now`.
pub(super) fn evaluate(expr: &Expr, names: &[(&str, Value)], now: Timestamp) -> Option<Value> {
    expr.eval(&mut Bound { outer: &mut Clock(now), names }).ok()
}

/// A scope with nothing in it but the time.
struct Clock(Timestamp);

impl Scope for Clock {
    fn variable(&mut self, _: &str) -> Value {
        Value::Null
    }

    fn locale_text(&mut self, _: &str) -> Value {
        Value::Null
    }

    fn now(&self) -> Timestamp {
        self.0
    }

    fn next_random(&mut self) -> u64 {
        0
    }

    fn matched(&mut self, _: Value) {}

    fn error(&mut self, _: EvalError) {}

    fn printed_unset(&mut self, _: Span) {}
}
