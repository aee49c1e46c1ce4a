//! A program as an analysis sees it: a graph of points, each with what it reads and writes.
//!
//! The graph has every path that a conversation can take, and some that none can. A block that runs from several places
//! is copied for each, so that a path which enters it from one place does not leave it for another.

mod actions;
mod agents;
mod builder;
mod calls;
mod effects;

use std::collections::BTreeMap;

use super::fields::Field;
use super::term::Term;
use crate::program::{AgentId, BlockId, ParameterType, Path, Program, StepId};
use crate::value::Name;
use builder::OutlineBuilder;

#[derive(Default)]
pub struct Outline {
    pub points: Vec<Point>,
    /// Where the variables that a conversation starts with have just been set.
    pub start: usize,
    /// By number.
    pub agents: Vec<Name>,
    pub(super) waits: BTreeMap<WaitSite, Vec<WaitPoints>>,
}

pub struct Point {
    pub agent: usize,
    pub step: Option<Name>,
    /// In order.
    pub effects: Vec<Effect>,
    pub next: Vec<usize>,
}

/// The points just before and just after an input.
#[derive(Clone, Copy)]
pub struct WaitPoints {
    pub before: usize,
    pub after: usize,
}

/// An action that waits, in one step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WaitSite {
    pub(super) agent: AgentId,
    pub(super) step: Option<StepId>,
    pub(super) block: BlockId,
    pub(super) action: usize,
    pub(super) is_for_user: bool,
}

pub enum Effect {
    /// The value decides what happens next, or whether something unset is printed.
    Decide(Term),
    /// The value leaves the flow. The name tells it from others of the same text.
    Show(Term, Name),
    /// `value` is read among the variables of the agent `source`.
    Assign { target: Path, value: Term, source: usize, is_certain: bool },
    /// A variable gets its initial value.
    Initialise(Path, Term),
    /// The user's next message replaces the last.
    Hear,
    /// The next message may be any at all, and so may have any intent.
    AnyMessage,
    /// The user may fill this field. Only with `corrects` may that replace a value.
    Answer { field: Field, corrects: bool },
    /// This field may be inferred from earlier messages.
    Infer(Field),
    /// A variable gets a value of this type from `source`, such as a tool.
    Receive { variable: Name, source: Name, kind: ParameterType },
    /// Each key of [`Outline::RESULT`] becomes a variable.
    Spread,
    /// The agent begins, with no variables.
    Begin,
    /// The agent gets its parent's variables, but for these, and those whose names begin with `_`.
    Inherit { parent: usize, withheld: Vec<Name> },
    /// A step is entered or a turn ends, perhaps with a call of this tool with these arguments.
    Moment(Option<(Name, Term)>),
}

impl Outline {
    /// `input` as a condition reads it, which is empty once the step that took the message has been left.
    pub const FRESH_INPUT: &str = "#input";
    /// The result of the latest call.
    pub const RESULT: &str = "#result";
    /// The failure of the latest call, as `error` gives it.
    pub const ERROR: &str = "#error";

    /// With `wording`, every value and choice of words in a message counts as shown.
    pub fn of(program: &Program, wording: bool) -> Self {
        OutlineBuilder::build(&program.0, wording)
    }

    /// Of every wait.
    pub fn wait_points(&self) -> impl Iterator<Item = &WaitPoints> {
        self.waits.values().flatten()
    }
}
