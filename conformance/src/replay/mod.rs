//! Holds flows to the fixtures that lie on disk.

mod find;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gatherflow_engine::{Program, Severity};
use rayon::prelude::*;

use crate::conversation::Player;
use crate::files::{self, FileError};
use crate::fixture::{self, Fixture, Mismatch};
use crate::flow::load;

/// What [`replay`] does with a fixture that no longer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnMismatch {
    /// Reports it.
    Fail,
    /// Rewrites its expectations, if that alone makes it pass.
    Update,
}

/// How one fixture fared.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The fixture's file.
    pub path: PathBuf,
    /// What came of it.
    pub verdict: Verdict,
}

/// What came of replaying a fixture.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Every expectation holds.
    Passed,
    /// They hold now that the file is rewritten.
    Updated,
    /// The fixture or its flow is at fault. The text begins with the place, and may run over many lines.
    Failed(String),
    /// The fixture could not be read or written.
    Unusable(FileError),
}

/// Replays the fixtures that `paths` name, on every core. Outcomes are in the order of the paths, then of file names.
///
/// A path is a fixture, a folder to search, or a document, which stands for the fixtures that share its stem.
pub fn replay(paths: &[PathBuf], on_mismatch: OnMismatch) -> Result<Vec<Outcome>, FileError> {
    let paths = find::fixtures(paths)?;
    let finder = find::FlowFinder::beside(&paths);
    let cases: Vec<_> = paths.par_iter().map(|path| Case::read(path, &finder)).collect();
    let flows: BTreeSet<_> = cases.iter().flatten().map(|case| case.flow.clone()).collect();
    let programs: BTreeMap<_, _> = flows.into_par_iter().map(|flow| (flow.clone(), flow.compile())).collect();
    let judge = |case: Case| match programs.get(&case.flow) {
        Some(Ok(program)) => case.judge(program, on_mismatch),
        Some(Err(cause)) => failed(case.path, cause),
        None => failed(case.path, "its flow was not compiled"),
    };
    let verdicts: Vec<_> = cases.into_par_iter().map(|case| case.map_or_else(|verdict| verdict, judge)).collect();
    Ok(paths.into_iter().zip(verdicts).map(|(path, verdict)| Outcome { path, verdict }).collect())
}

fn failed(path: &Path, cause: &str) -> Verdict {
    Verdict::Failed(format!("{}: {cause}", path.display()))
}

/// Fixtures with the same one share a program.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct FlowName {
    path: PathBuf,
    agent: Option<String>,
}

impl FlowName {
    fn compile(&self) -> Result<Program, String> {
        let flow = load(&self.path, self.agent.as_deref());
        let flow = flow.map_err(|error| format!("cannot load its flow, {error}\n{}", find::HOW_TO_NAME_A_FLOW))?;
        let program = flow.compile().map_err(|error| {
            let first = error.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let first = first.map(ToString::to_string).unwrap_or_default();
            format!("its flow does not compile; see `gatherflow check {}`\n{first}", self.path.display())
        })?;
        program.entry_agent().map_err(|refusal| format!("{refusal}\nA fixture names its first agent with `agent`."))?;
        Ok(program)
    }
}

struct Case<'a> {
    path: &'a Path,
    text: String,
    fixture: Fixture,
    flow: FlowName,
}

impl<'a> Case<'a> {
    fn read(path: &'a Path, finder: &find::FlowFinder) -> Result<Self, Verdict> {
        let text = files::read_test_file(path).map_err(Verdict::Unusable)?;
        let fixture: Fixture = text.parse().map_err(|error| Verdict::Failed(format!("{}:{error}", path.display())))?;
        let flow = finder.flow_of(path, &fixture).map_err(|cause| failed(path, &cause))?;
        let flow = FlowName { path: flow, agent: fixture.agent.clone() };
        Ok(Self { path, text, fixture, flow })
    }

    fn judge(&self, program: &Program, on_mismatch: OnMismatch) -> Verdict {
        let mismatches = mismatches(&self.fixture, program);
        let first_where = |test: fn(&Mismatch) -> bool| mismatches.iter().position(|turn| turn.iter().any(test));
        let Some(first) = first_where(|_| true) else { return Verdict::Passed };
        if on_mismatch == OnMismatch::Fail {
            return Verdict::Failed(report::failure(self, program, first));
        }
        let stubborn = first_where(|mismatch| !mismatch.can_be_updated());
        let passes = |text: &String| text.parse().is_ok_and(|fixture| holds(&fixture, program));
        match fixture::rewrite(&self.text, &mismatches).filter(|text| stubborn.is_none() && passes(text)) {
            Some(text) => {
                files::write_atomically(self.path, &text).map_or_else(Verdict::Unusable, |()| Verdict::Updated)
            }
            None => Verdict::Failed(report::failure(self, program, stubborn.unwrap_or(first)) + NOT_UPDATED),
        }
    }
}

const NOT_UPDATED: &str = "\nNot updated: only you may change an input, or what a fixture forbids.\n";

/// For each turn, the expectations that are false.
fn mismatches(fixture: &Fixture, program: &Program) -> Vec<Vec<Mismatch>> {
    let mut player = Player::new(program);
    fixture.turns.iter().map(|turn| Mismatch::all(&turn.expectations, &player.answer(turn.request.clone()))).collect()
}

fn holds(fixture: &Fixture, program: &Program) -> bool {
    mismatches(fixture, program).iter().all(Vec::is_empty)
}
