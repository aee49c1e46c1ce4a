//! Looks for faults in every conversation that a flow can hold.

mod finding;
mod reach;
mod rules;
mod traps;

use std::collections::BTreeSet;

use gatherflow_engine::Program;
use gatherflow_engine::inspect::Locale;
use serde::Serialize;

use crate::rules::Rules;
use crate::search::{Defect, Explored, Gap, MovePurpose, OneFlow, Search, SearchError, TurnSummary, starts_like};
use finding::Places;
pub use finding::{Finding, FindingKind};

/// What [`verify`] found. It serialises as the output of `verify --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The search closed, and split every test that it met into exact classes.
    pub complete: bool,
    /// How many different states it met.
    pub states: usize,
    /// The faults, those with the shortest conversations first.
    pub findings: Vec<Finding>,
    /// What is worth knowing, and is no fault.
    pub notes: Vec<Finding>,
    /// Why it is not complete.
    pub open: Vec<Gap>,
}

/// Searches every conversation for traps, unset variables, failures and unreachable steps, and holds it to
/// `search.rules`.
///
/// Each of `always` is one more rule, as [`Rules::always`] takes it.
///
/// ```
/// use gatherflow_conformance::{FindingKind, Search, verify};
///
/// let program = gatherflow_engine::compile(r#"
/// AGENT: Cloakroom
/// GOAL: "Return a coat."
/// FLOW:
///   greet:
///     REASONING: false
///     RESPOND: "Your coat is on hook {{session.hook}}."
///     THEN: COMPLETE
/// "#)?;
/// let verification = verify(&program, &Search::default(), &[])?;
/// assert_eq!(verification.findings[0].kind, FindingKind::UnsetRead);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(program: &Program, search: &Search, always: &[String]) -> Result<Verification, SearchError> {
    let mut rules = search.rules.clone();
    always.iter().try_for_each(|rule| rules.always(rule))?;
    let one_flow = OneFlow::new(program, search, rules)?;
    let (mover, places) = (&one_flow.mover, Places::of(program));
    let (explored, mut gaps) = one_flow.explore(starts_like(&[mover], &search.start, search.varies_clock), search);
    let evidence = FinishedSearch { explored: &explored, places: &places };
    let (mut findings, mut notes) = (evidence.faults(&mover.analysis.rules), evidence.endless_retries());
    // A way out may need a remark that was not found.
    if !mover.lacks_remarks() {
        findings.extend(evidence.traps().into_iter().chain(rules::out_of_reach(&evidence, &mover.analysis)));
    }
    let locale = Locale::of(&program.start(search.start.clone())?.0);
    notes.extend(rules::vacuous(&evidence, &mover.analysis, &locale, gaps.is_empty()));
    findings.sort_by_key(|finding| finding.inputs.len());
    if gaps.is_empty() {
        let unreached = reach::unreached_steps(program, &one_flow, &evidence, search);
        findings.extend(unreached.on_any_channel);
        notes.extend(unreached.on_this_channel);
        gaps = unreached.gaps;
    }
    let (complete, states) = (gaps.is_empty(), explored.states());
    Ok(Verification { complete, states, findings, notes, open: gaps.into_iter().collect() })
}

/// A finished search, ready to be read.
struct FinishedSearch<'a> {
    explored: &'a Explored<TurnSummary>,
    places: &'a Places,
}

impl FinishedSearch<'_> {
    /// The first time that each was seen.
    fn faults(&self, rules: &Rules) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut reported = BTreeSet::new();
        for (index, link) in self.explored.links().filter(|(_, link)| !link.is_unlikely) {
            let violations = link.seen.rules.broken.iter().map(|(rule, agent, step)| {
                let message = format!("`{}` does not hold", rules.source_of(*rule).0);
                self.places.in_step(FindingKind::Violation, (agent.clone(), step.clone()), message)
            });
            for finding in link.seen.defects.iter().map(|defect| self.describe(defect, &link.seen)).chain(violations) {
                if reported.insert(finding.identity()) {
                    findings.push(finding.shown_by(self.explored.conversation(index)));
                }
            }
        }
        findings
    }

    fn describe(&self, defect: &Defect, seen: &TurnSummary) -> Finding {
        match defect {
            Defect::UnsetRead(read) => {
                let message = format!("`{}` has no value here", read.path);
                Finding::new(FindingKind::UnsetRead, &read.agent, read.step.as_deref(), message, &read.location)
            }
            Defect::Failure(failure) => {
                let message = format!("the conversation fails: {} ({})", failure.message, failure.code);
                self.places.finding(FindingKind::Failure, seen, message)
            }
            Defect::Leak(name) => {
                self.places.finding(FindingKind::Violation, seen, format!("the sensitive value of `{name}` is said"))
            }
            Defect::RepeatedCall(tool) => {
                let message = format!(
                    "`{tool}` has side effects, and is called twice for one answer; if that is meant, add the rule `repeatable: {tool}`"
                );
                self.places.finding(FindingKind::Violation, seen, message)
            }
        }
    }

    /// The fields for which a bad reply changes nothing, and so can be given for ever.
    fn endless_retries(&self) -> Vec<Finding> {
        let graph = &self.explored.graph;
        let is_loop = |index| graph.edge_endpoints(index).is_some_and(|(from, to)| from == to);
        let mut reported = BTreeSet::new();
        let mistakes =
            self.explored.links().filter(|(_, it)| it.play.purpose == MovePurpose::Mistake && !it.is_unlikely);
        let notes = mistakes.filter(|(index, _)| is_loop(*index)).filter_map(|(index, link)| {
            let message = format!("`{}` can be asked for ever: no retry limit ends it", link.seen.asking.as_ref()?);
            let note = self.places.finding(FindingKind::EndlessRetry, &link.seen, message);
            reported.insert(note.identity()).then(|| note.shown_by(self.explored.conversation(index)))
        });
        notes.collect()
    }
}
