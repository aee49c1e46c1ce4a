//! A breadth-first search of every conversation, on the real engine.
//!
//! `moves` makes the inputs that are worth trying at each wait, and `explore` tries them until no new state turns up.
//! `one_flow` is the search of one flow, which `verify` and `generate` read in their own ways.

mod explore;
mod laps;
mod moves;
mod one_flow;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gatherflow_engine::{Program, Refusal, Request, Start};
use serde::Serialize;

use crate::analysis::{Analysis, SearchWatch};
use crate::files::FileError;
use crate::fixture::Fixture;
use crate::rules::{FileLine, RuleError, Rules};
pub(crate) use explore::{END, Explored, Model, MoveOutcome, ORIGIN, SearchEdge, explore};
pub(crate) use laps::Laps;
pub(crate) use moves::{
    Move, MoveMaker, MovePurpose, MoveSet, Standstill, answer, asks_to_leave, on_other_channel, starts_like,
};
pub(crate) use one_flow::{Defect, OneFlow, TurnSummary};

const DEFAULT_MAX_STATES: usize = 250_000;
/// A fixed time, so that a search gives the same result on any day.
const DEFAULT_NOW: &str = "2026-06-10T09:00:00Z";

/// Where a search begins, and how far it may go. Begin from `Search::default()`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Search {
    /// How each conversation begins. Variables that the flow tests, and that this leaves out, are varied.
    pub start: Start,
    /// Whether conversations also begin at other times in the year after `start.now`, where the flow tells them apart.
    pub varies_clock: bool,
    /// What the flow is held to, and what may be assumed of its tools.
    pub rules: Rules,
    /// It stops when it has found this many states.
    pub max_states: usize,
    /// It stops after this long.
    pub time: Option<Duration>,
    /// Called now and then with the number of states so far.
    pub on_progress: Option<Arc<dyn Fn(usize) + Send + Sync>>,
}

impl Default for Search {
    fn default() -> Self {
        let mut start = Start::default();
        start.now = DEFAULT_NOW.parse().ok();
        Self {
            start,
            varies_clock: true,
            rules: Rules::default(),
            max_states: DEFAULT_MAX_STATES,
            time: None,
            on_progress: None,
        }
    }
}

impl Search {
    /// Refuses a start that the flow refuses, and rules that name what it lacks.
    pub(crate) fn analyse(&self, program: &Program, rules: Rules, watch: SearchWatch) -> Result<Analysis, SearchError> {
        program.start(self.start.clone())?;
        let analysis = Analysis::new(program, &self.start, rules, watch);
        analysis.rules.check_names(program, &|name| analysis.knows(name))?;
        Ok(analysis)
    }

    /// A fixture of a conversation that this search found. Only `start.vars` can hold a real person's values, and then
    /// the sensitive ones are replaced.
    #[doc(hidden)]
    pub fn record(&self, program: &Program, requests: Vec<Request>) -> Fixture {
        let record = if self.start.vars.is_empty() { Fixture::record_made_up } else { Fixture::record };
        record(program, requests)
    }
}

/// Reads the rules beside the flow at `path`, and refuses any that names what `program` lacks.
pub fn load_rules(path: &Path, program: &Program) -> Result<Rules, FileError> {
    let rules = Rules::beside(path)?;
    if rules.is_empty() {
        return Ok(rules);
    }
    let analysis = Search::default().analyse(program, rules, SearchWatch::Faults);
    analysis.map(|analysis| analysis.rules).map_err(|error| FileError::new(path, error.to_string()))
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("max_states", &self.max_states).field("time", &self.time).finish_non_exhaustive()
    }
}

/// Why a search cannot begin: the flow refuses the start, or a rule cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SearchError(String);

impl From<Refusal> for SearchError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

impl From<RuleError> for SearchError {
    fn from(error: RuleError) -> Self {
        Self(error.to_string())
    }
}

/// Something that a search left open: a limit that it met, or a condition that it may not have seen from every side.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Gap {
    /// Where it is written, if it is in a document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What was not seen.
    pub message: String,
}

pub(crate) type Gaps = BTreeSet<Gap>;

impl Gap {
    pub(crate) fn new(message: impl Into<String>, location: Option<FileLine>) -> Self {
        let (file, line) = location.unzip();
        Self { file, line, message: message.into() }
    }
}
