//! A program as the analysis sees it: sites that read and write, and which runs which.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::expr::{Expr, Template, is_system_variable};
use crate::program::{AgentId, BlockId, CALLER_NAMES, ParameterType, Path, StepId};
use crate::value::{Name, Value};

/// The place of the user's message, by whichever name it is read.
pub(super) const MESSAGE: &str = "#message";

/// The place of a tool's result.
pub(super) fn result_of(tool: &str) -> Name {
    format!("#result {tool}").into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SiteId(pub(super) usize);

/// One action, or all that may interrupt a step or an agent.
#[derive(Default)]
pub(super) struct Site {
    pub(super) runs: Vec<Routine>,
    /// The variables that it always replaces or clears.
    pub(super) overwrites: Vec<Name>,
    /// Nothing after it in its block runs.
    pub(super) leaves: bool,
}

/// Sites that run in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Routine {
    Block(AgentId, BlockId),
    /// A step's digressions, buttons and limits, and its body.
    Step(AgentId, StepId),
    /// What may run at any point in an agent.
    Agent(AgentId),
    /// What may be read at any point at all: the author's rules, and what a parent takes from a child.
    Everywhere,
}

/// One way in which a place gets a value.
#[derive(Clone)]
pub(super) struct Write<'a> {
    pub(super) site: SiteId,
    pub(super) target: Path,
    pub(super) source: Source<'a>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    Expr(&'a Expr),
    /// Each item of this list in turn.
    Item(&'a Expr),
    Text(&'a Template),
    Place(Path),
    Value(Value),
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub(super) sites: Vec<Site>,
    pub(super) routines: BTreeMap<Routine, Range<usize>>,
    /// By the variable that they write.
    pub(super) writes: BTreeMap<Name, Vec<Write<'a>>>,
    /// The variables that the flow itself sets or clears.
    pub(super) changed: BTreeSet<Name>,
    /// The variables that are given from outside, with no end of values to choose from.
    pub(super) unbounded: BTreeSet<Name>,
    /// The declared type of each tool's result, by its place.
    pub(super) results: BTreeMap<Name, ParameterType>,
    /// The blocks in which `result` is a tool's, with that result's place.
    pub(super) mappings: Vec<(Routine, Name)>,
    /// The calls that make a variable of each key of a result of no declared shape.
    pub(super) spreads: Vec<(SiteId, Name)>,
    /// The names of the fields.
    pub(super) fields: BTreeSet<Name>,
}

impl Outline<'_> {
    /// Whether the flow reads it and never gives it more than an initial value.
    pub(super) fn is_left_to_others(&self, name: &str) -> bool {
        let mut writes = self.writes.get(name).into_iter().flatten();
        let is_the_engines = is_system_variable(name) || name.starts_with(['#', '_']) || name.contains('.');
        (CALLER_NAMES.contains(&name) || !is_the_engines)
            && !self.fields.contains(name)
            && writes.all(|write| matches!(write.source, Source::Value(_)))
    }
}

/// The sites that can run from `starts`, short of entering another step or agent.
pub(super) fn sites_within(
    sites: &[Site],
    routines: &BTreeMap<Routine, Range<usize>>,
    starts: impl IntoIterator<Item = Routine>,
) -> BTreeSet<SiteId> {
    let mut pending: Vec<_> = starts.into_iter().collect();
    let mut found = BTreeSet::new();
    while let Some(routine) = pending.pop() {
        for index in routines.get(&routine).cloned().unwrap_or_default() {
            if found.insert(SiteId(index)) {
                let runs = sites.get(index).into_iter().flat_map(|site| &site.runs);
                pending.extend(runs.filter(|run| matches!(run, Routine::Block(..))));
            }
        }
    }
    found
}
