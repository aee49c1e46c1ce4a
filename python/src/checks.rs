//! Replay and the search: long work on every core, which Ctrl-C stops.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use gatherflow_conformance::{
    self as conformance, Conversation, Coverage, Finding, Fixture, OnMismatch, Rules, Search, Verdict,
};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::{Value as Json, json};

use crate::convert::{PyObjectResult, SearchError, refused, to_python, unusable};
use crate::program::Program;
use crate::session::read_start;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A fixture's path, `passed`, `updated` or `failed`, and what went wrong.
type FixtureResult = (PathBuf, &'static str, String);

#[pyfunction]
pub(crate) fn is_fixture(text: &str) -> bool {
    text.parse::<Fixture>().is_ok()
}

/// Each outcome, and the percentage of edges taken.
#[pyfunction]
pub(crate) fn replay(py: Python<'_>, paths: Vec<PathBuf>, update: bool) -> PyResult<(Vec<FixtureResult>, f64)> {
    let on_mismatch = if update { OnMismatch::Update } else { OnMismatch::Fail };
    let work = move |_| conformance::replay(&paths, on_mismatch).map(|all| (Coverage::of(&all).percent(), all));
    let (coverage, outcomes) = in_background(py, work)?.map_err(unusable)?;
    let describe = |outcome: conformance::Outcome| match outcome.verdict {
        Verdict::Passed => (outcome.path, "passed", String::new()),
        Verdict::Updated => (outcome.path, "updated", String::new()),
        Verdict::Failed(report) => (outcome.path, "failed", report),
        Verdict::Unusable(error) => (outcome.path, "failed", error.to_string()),
        _ => (outcome.path, "failed", String::new()),
    };
    Ok((outcomes.into_iter().map(describe).collect(), coverage))
}

/// The parts of `verify --json` in order, with its dialogue beside each finding. `start` is a line of `run --json`.
#[pyfunction]
pub(crate) fn verify<'py>(
    py: Python<'py>,
    program: &Program,
    start: &str,
    always: Vec<String>,
    reach: Vec<(String, usize)>,
    max_states: Option<usize>,
    seconds: Option<f64>,
) -> PyObjectResult<'py> {
    let mut search = Search::default();
    let mut start = read_start(start).map_err(refused)?;
    search.varies_clock = start.now.is_none();
    start.now = start.now.or(search.start.now);
    search.start = start;
    search.rules = program.path.as_deref().map(Rules::beside).transpose().map_err(unusable)?.unwrap_or_default();
    let reachable = reach.iter().try_for_each(|(goal, turns)| search.rules.reach(goal, *turns));
    reachable.map_err(|error| SearchError::new_err(error.to_string()))?;
    search.max_states = max_states.unwrap_or(search.max_states);
    let time = seconds.map(Duration::try_from_secs_f64).transpose();
    search.time = time.map_err(|_| SearchError::new_err("`seconds` must be a number of seconds, such as 30"))?;

    let program = program.program.clone();
    let found = in_background(py, move |caller| {
        // A search has no other way out. Unlike a panic, this prints nothing.
        search.on_progress = Some(Arc::new(move |_| {
            if caller.strong_count() == 0 {
                panic::resume_unwind(Box::new(()));
            }
        }));
        let shown = |findings: &[Finding]| -> Json {
            let dialogue = |finding: &Finding| Conversation::play(&program, finding.inputs.clone()).to_string();
            findings.iter().map(|finding| json!([finding, dialogue(finding)])).collect()
        };
        conformance::verify(&program, &search, &always).map(|found| {
            let (findings, notes) = (shown(&found.findings), shown(&found.notes));
            json!([found.complete, found.states, findings, notes, found.open])
        })
    })?;
    to_python(py, &found.map_err(|error| SearchError::new_err(error.to_string()))?)
}

/// Waits for `work` while letting Python handle signals. The work can tell from its argument that nobody waits any more.
///
/// It gets threads of its own, since those of rayon's global pool would be missing in a process that forks later.
fn in_background<T: Send + 'static>(py: Python<'_>, work: impl FnOnce(Weak<()>) -> T + Send + 'static) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (waiting, (sender, receiver)) = (Arc::new(()), mpsc::channel());
    let caller = Arc::downgrade(&waiting);
    pool.spawn(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(caller))))));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                Ok(outcome) => return Ok(outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))),
                Err(_) => Python::attach(|py| py.check_signals())?,
            }
        }
    })
}
