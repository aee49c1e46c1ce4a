//! A program as an analysis sees it: sites that read and write, and which runs which.

mod calls;
mod messages;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::term::{Origin, Term};
use crate::expr::is_system_variable;
use crate::program::{AgentId, CALLER_NAMES, ParameterType, Path, Program};
use crate::value::Name;
use survey::Survey;

/// One action, or all that may interrupt a step or an agent.
#[derive(Default)]
pub struct Site {
    pub reads: Vec<Read>,
    pub runs: Vec<Routine>,
    /// The variables that it always replaces or clears.
    pub overwrites: Vec<Name>,
    /// Nothing after it in its block runs.
    pub leaves: bool,
}

/// What a site does with a value.
pub enum Read {
    Condition(Term),
    /// It is shown, and may be unset.
    Shown(Term),
    /// It ought to be set.
    Needed(Term),
    Converted(Term, ParameterType),
    /// It is tested for printing as one of these.
    Printed(Term, Vec<String>),
    /// Each item of the list is used, and these reads are made for each. None if it is no `#each`.
    Items(Term, Option<Vec<Read>>),
}

/// Sites that run in order. The numbers are those of an agent, and of its block or step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Routine {
    Block(usize, usize),
    /// A step's digressions, buttons and limits, and its body.
    Step(usize, usize),
    /// What may run at any point in an agent.
    Agent(usize),
    /// What may be read at any point at all, such as what a parent takes from a child. It is the first site.
    Everywhere,
}

/// One way in which a place gets a value.
pub struct Write {
    pub site: usize,
    pub target: Path,
    pub value: Term,
    /// The place takes each item of the value in turn.
    pub is_item: bool,
}

#[derive(Default)]
pub struct Outline {
    pub sites: Vec<Site>,
    pub routines: BTreeMap<Routine, Range<usize>>,
    /// By the variable that they write.
    pub writes: BTreeMap<Name, Vec<Write>>,
    /// The variables that get more than an initial value.
    assigned: BTreeSet<Name>,
    /// The variables that the flow itself sets or clears.
    pub changed: BTreeSet<Name>,
    /// The variables that are given from outside, with no end of values to choose from.
    pub unbounded: BTreeSet<Name>,
    /// The declared type of each tool's result, by its place.
    pub results: BTreeMap<Name, ParameterType>,
    /// The blocks in which `result` is a tool's, with that result's place.
    pub mappings: Vec<(Routine, Name)>,
    /// The calls that make a variable of each key of a result of no declared shape, by site.
    pub spreads: Vec<(usize, Name)>,
    /// The names of the fields.
    pub fields: BTreeSet<Name>,
}

impl Outline {
    /// The place of the user's message, by whichever name it is read.
    pub const MESSAGE: &str = "#message";
    /// Stands for the window of earlier messages, which an inferring field reads.
    pub const WINDOW: &str = "#window";

    /// With `wording`, each choice of words within a message counts as a condition.
    pub fn of(program: &Program, wording: bool) -> Self {
        let mut survey = Survey { program: &program.0, agent: AgentId(0), site: 0, wording, outline: Self::default() };
        survey.program();
        survey.outline
    }

    /// The place of a tool's result.
    pub fn result_of(tool: &str) -> Name {
        format!("#result {tool}").into()
    }

    /// Gives a variable a value at the start.
    pub fn start_with(&mut self, name: &str, value: &serde_json::Value) {
        let value = Term { op: super::Op::Constant(value.clone()), operands: Vec::new(), origin: Origin::default() };
        let write = Write { site: 0, target: vec![name.into()], value, is_item: false };
        self.writes.entry(name.into()).or_default().push(write);
    }

    /// Whether the flow never gives it more than an initial value.
    pub fn is_left_to_others(&self, name: &str) -> bool {
        let is_the_engines = is_system_variable(name) || name.starts_with(['#', '_']) || name.contains('.');
        (CALLER_NAMES.contains(&name) || !is_the_engines)
            && !self.fields.contains(name)
            && !self.assigned.contains(name)
    }
}
