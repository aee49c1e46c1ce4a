//! Many conversations, on every core, with the same outcome on any number of them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use gatherflow_engine::{Channel, NodeKind, Program, Refusal, Start};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rayon::prelude::*;
use serde_json::{Map, Value as Json};

use super::audit::Breach;
use super::caller::{Caller, callers};
use super::laws::Law;
use super::observation::TurnSnapshot;
use super::shrink::shrink;
use super::subject::{Subject, plain_start};
use crate::made_up::Dice;
use crate::rules::Rules;

/// What is counted to show that conversations got somewhere, with the event that marks each.
const SIGHTS: [(&str, &str); 12] = [
    ("tool call", "tool_call"),
    ("digression", "digression"),
    ("correction", "correction"),
    ("read-back", "read_back"),
    ("half an answer", "follow_up"),
    ("request to the line", "repair"),
    ("retry limit", "validation_max_retries"),
    ("attempt limit", "flow_step_attempts_exhausted"),
    ("silence limit", "no_input_exhausted"),
    ("secure input", "secure_input"),
    ("handoff", "handoff"),
    ("transfer outcome", "transfer_outcome"),
];

/// What [`run`] is to do. Begin from `Plan::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The same seed gives the same conversations.
    pub seed: u64,
    /// How many conversations to hold.
    pub cases: u32,
    /// Without it, chat and voice take turns.
    pub channel: Option<Channel>,
    /// What each conversation starts with.
    pub vars: Map<String, Json>,
    /// The author's own rules, of which those that must always hold are checked.
    pub rules: Rules,
    /// No conversation begins after this long.
    pub time: Option<Duration>,
}

impl Default for Plan {
    fn default() -> Self {
        Self { seed: 0, cases: 256, channel: None, vars: Map::new(), rules: Rules::default(), time: None }
    }
}

/// What a [`run`] came to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// For each law that broke, the shortest conversation found.
    pub breaches: Vec<Breach>,
    /// Fewer than planned, if time ran out.
    pub conversations: u32,
    /// In all of them.
    pub turns: usize,
    /// For each law, the turns that could have broken it and did not.
    pub tested: BTreeMap<Law, usize>,
    /// How many conversations stopped at each status, by its name.
    pub endings: BTreeMap<&'static str, u32>,
    /// How often each thing of note happened, such as a `correction`.
    pub seen: BTreeMap<&'static str, usize>,
    /// The steps that no conversation entered, each with its agent first.
    pub unreached: Vec<(String, String)>,
}

impl Summary {
    pub(super) fn count_turn(&mut self, moment: &TurnSnapshot) {
        self.turns += 1;
        let sights = SIGHTS.into_iter().filter(|(_, event)| moment.has_event(&[event]));
        sights.for_each(|(sight, _)| *self.seen.entry(sight).or_default() += 1);
    }
}

/// A summary of some conversations, before their breaches are shrunk.
#[derive(Default)]
struct RunTally {
    summary: Summary,
    edges: BTreeSet<usize>,
    /// For each law, its shortest breach, and the number of the first case that has one as short.
    shortest: BTreeMap<Law, (u32, Breach)>,
}

impl RunTally {
    /// The order in which tallies are merged makes no difference.
    fn merge(mut self, other: Self) -> Self {
        self.summary.conversations += other.summary.conversations;
        self.summary.turns += other.summary.turns;
        add(&mut self.summary.tested, other.summary.tested);
        add(&mut self.summary.endings, other.summary.endings);
        add(&mut self.summary.seen, other.summary.seen);
        self.edges.extend(other.edges);
        for (law, (case, breach)) in other.shortest {
            if self.shortest.get(&law).is_none_or(|(held, best)| (breach.turns(), case) < (best.turns(), *held)) {
                self.shortest.insert(law, (case, breach));
            }
        }
        self
    }
}

fn add<K: Ord, N: Default + std::ops::AddAssign>(totals: &mut BTreeMap<K, N>, counts: BTreeMap<K, N>) {
    counts.into_iter().for_each(|(key, count)| *totals.entry(key).or_default() += count);
}

/// Has simulated callers talk to `program`. `on_progress` is called, from any thread, as each conversation ends.
///
/// It is refused if no conversation can start, or if a rule names something that the flow lacks.
pub fn run(program: &Program, plan: &Plan, on_progress: impl Fn() + Sync) -> Result<Summary, Refusal> {
    program.start(plan.start(0))?;
    let subject = Subject::with_rules(program, &plan.start(0), plan.rules.clone());
    let (subject, began) = (subject.map_err(|error| Refusal::new("invalid_rule", error.to_string()))?, Instant::now());
    let cases = (0..plan.cases).take_while(|&case| case == 0 || plan.time.is_none_or(|time| began.elapsed() < time));
    let tallies = cases.par_bridge().filter_map(|case| plan.hold(&subject, case)).inspect(|_| on_progress());
    let RunTally { summary, edges, shortest } = tallies.reduce(RunTally::default, RunTally::merge);
    let shrunk = shortest.into_par_iter().map(|(_, (case, breach))| match plan.caller(case) {
        Some(caller) => shrink(&subject, caller, &plan.start(case), breach),
        None => breach,
    });
    Ok(Summary { breaches: shrunk.collect(), unreached: unreached(program, &edges), ..summary })
}

impl Plan {
    fn start(&self, case: u32) -> Start {
        let mut start = plain_start();
        start.channel = self.channel.unwrap_or(if case.is_multiple_of(2) { Channel::Chat } else { Channel::Voice });
        start.vars.clone_from(&self.vars);
        start
    }

    fn caller(&self, case: u32) -> Option<impl ValueTree<Value = Caller> + use<>> {
        let rng_seed = RngSeed::Fixed(Dice::new(self.seed).seed().wrapping_add(case.into()));
        callers()
            .new_tree(&mut TestRunner::new(Config { rng_seed, failure_persistence: None, ..Config::default() }))
            .ok()
    }

    fn hold(&self, subject: &Subject, case: u32) -> Option<RunTally> {
        let mut audit = subject.audit_call(&self.caller(case)?.current(), self.start(case));
        let (mut summary, edges) = (std::mem::take(&mut audit.summary), std::mem::take(&mut audit.edges));
        summary.conversations = 1;
        summary.endings.insert(audit.latest()?.turn.status.name(), 1);
        let shortest = audit.finish().err().map(|breach| (breach.law(), (case, breach)));
        Some(RunTally { summary, edges, shortest: shortest.into_iter().collect() })
    }
}

fn unreached(program: &Program, edges: &BTreeSet<usize>) -> Vec<(String, String)> {
    let graph = program.graph();
    let entered: BTreeSet<_> = edges.iter().filter_map(|&edge| graph.edges.get(edge)).map(|edge| edge.to).collect();
    let missed = graph
        .nodes
        .into_iter()
        .enumerate()
        .filter(|(index, node)| node.kind == NodeKind::Step && !entered.contains(index));
    missed.map(|(_, node)| (node.agent, node.name)).collect()
}
