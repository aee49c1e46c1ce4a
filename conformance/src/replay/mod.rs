//! Holds flows to the fixtures that lie on disk.

mod find;
mod junit;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gatherflow_engine::{Program, Severity};
use rayon::prelude::*;

use crate::conversation::Player;
use crate::files::{self, FileError};
use crate::fixture::{self, Fixture, Mismatch};
use crate::flow::load;
use crate::rules::Rules;
use crate::search::load_rules;
pub use junit::junit;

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
    /// None if its flow could not be run.
    pub(crate) walk: Option<FixturePath>,
}

/// The way that a fixture took through its flow.
#[derive(Debug)]
pub(crate) struct FixturePath {
    pub(crate) flow: CompiledFlow,
    /// Empty unless it passed.
    pub(crate) edges: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledFlow {
    /// Canonical, so that it is the same however a fixture came to it.
    pub(crate) path: PathBuf,
    pub(crate) program: Program,
    rules: Arc<Rules>,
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
        Some(Ok(flow)) => {
            let (mismatches, edges) = play(&case.fixture, &flow.program);
            let verdict =
                match flow.rules.first_broken(&flow.program, case.fixture.turns.iter().map(|turn| &turn.request)) {
                    Some(broken) => failed(case.path, &format!("turn {}: {broken}", broken.request + 1)),
                    None => case.judge(&flow.program, &mismatches, on_mismatch),
                };
            let edges = if matches!(verdict, Verdict::Passed | Verdict::Updated) { edges } else { Vec::new() };
            (verdict, Some(FixturePath { flow: flow.clone(), edges }))
        }
        Some(Err(cause)) => (failed(case.path, cause), None),
        None => (failed(case.path, "its flow was not compiled"), None),
    };
    let verdicts: Vec<_> =
        cases.into_par_iter().map(|case| case.map_or_else(|verdict| (verdict, None), judge)).collect();
    Ok(paths.into_iter().zip(verdicts).map(|(path, (verdict, walk))| Outcome { path, verdict, walk }).collect())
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
    fn compile(&self) -> Result<CompiledFlow, String> {
        let flow = load(&self.path, self.agent.as_deref());
        let flow = flow.map_err(|error| format!("cannot load its flow, {error}\n{}", find::HOW_TO_NAME_A_FLOW))?;
        let program = flow.compile().map_err(|error| {
            let first = error.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let first = first.map(ToString::to_string).unwrap_or_default();
            format!("its flow does not compile; see `gatherflow check {}`\n{first}", self.path.display())
        })?;
        program.entry_agent().map_err(|refusal| format!("{refusal}\nA fixture names its first agent with `agent`."))?;
        let rules =
            load_rules(&self.path, &program).map_err(|error| format!("cannot use its flow's rules, {error}"))?;
        Ok(CompiledFlow { path: files::real_path(&self.path), program, rules: rules.into() })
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

    fn judge(&self, program: &Program, mismatches: &[Vec<Mismatch>], on_mismatch: OnMismatch) -> Verdict {
        let first_where = |test: fn(&Mismatch) -> bool| mismatches.iter().position(|turn| turn.iter().any(test));
        let Some(first) = first_where(|_| true) else { return Verdict::Passed };
        if on_mismatch == OnMismatch::Fail {
            return Verdict::Failed(report::failure(self, program, first));
        }
        let stubborn = first_where(|mismatch| !mismatch.can_be_updated());
        let passes = |text: &String| text.parse().is_ok_and(|fixture| holds(&fixture, program));
        match fixture::rewrite(&self.text, mismatches).filter(|text| stubborn.is_none() && passes(text)) {
            Some(text) => {
                files::write_atomically(self.path, &text).map_or_else(Verdict::Unusable, |()| Verdict::Updated)
            }
            None => Verdict::Failed(report::failure(self, program, stubborn.unwrap_or(first)) + NOT_UPDATED),
        }
    }
}

const NOT_UPDATED: &str = "\nNot updated: only you may change an input, or what a fixture forbids.\n";

/// For each turn, the expectations that are false; and the edges taken in all.
fn play(fixture: &Fixture, program: &Program) -> (Vec<Vec<Mismatch>>, Vec<usize>) {
    let mut player = Player::new(program);
    let (mut mismatches, mut edges) = (Vec::new(), Vec::new());
    for turn in &fixture.turns {
        let answer = player.answer(turn.request.clone());
        mismatches.push(Mismatch::all(&turn.expectations, &answer));
        edges.extend(answer.into_iter().flat_map(|turn| turn.edges));
    }
    (mismatches, edges)
}

fn holds(fixture: &Fixture, program: &Program) -> bool {
    play(fixture, program).0.iter().all(Vec::is_empty)
}
