//! Follows a conversation, and tests the rules on entering each step, at each call and after each turn.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use gatherflow_engine::inspect::{self, Locale};
use gatherflow_engine::{Program, Refusal, Request, Session, Start, Turn};
use serde_json::{Value as Json, json};

use super::{FACT, Fact, RULE_NAMES, RuleKind, Rules};
use crate::formula::{Formula, FormulaNode, FormulaOp, FutureInput, Linear, NOW, Name, TermLowering, ZONE, atoms};

/// A count of calls that is compared with more than a constant is followed this far in a search.
const MOST_CALLS: u32 = 8;

pub(crate) struct Monitor {
    /// Each rule that is no assumption: its number, whether it must always hold, its test, and that of its premise.
    tests: Vec<(usize, bool, Formula, Option<Formula>)>,
    facts: Vec<Fact>,
    /// The variables that the rules read.
    names: Arc<[Name]>,
    /// Counts of calls above this are all alike. None if some rule could tell any two apart.
    call_limit: Option<u32>,
}

/// What the rules need to know of the conversation so far.
#[derive(Clone, Default)]
pub(crate) struct RuleHistory {
    /// By fact.
    counts: Vec<u32>,
    /// The rules that did not hold when they were last tested.
    broken: BTreeSet<usize>,
}

/// How the rules fared in one turn.
#[derive(Default)]
pub(crate) struct Verdicts {
    /// Each rule that stopped holding, with the agent and the step in which it did.
    pub(crate) broken: Vec<(usize, String, Option<String>)>,
    /// The rules whose premise held, and those that were reached.
    pub(crate) met: BTreeSet<usize>,
    /// The numbers of the facts that hold as the turn ends.
    pub(crate) facts: Vec<usize>,
    /// The rules that are reached as the turn ends.
    pub(crate) met_at_end: BTreeSet<usize>,
}

/// A point at which the rules are tested.
struct RuleMoment<'a> {
    agent: &'a str,
    step: Option<&'a str>,
    /// None on entering a step.
    turn: Option<&'a Turn>,
    values: &'a [Json],
}

fn name_of(node: &Formula) -> Option<&Name> {
    match &**node {
        FormulaNode::Variable(variable) => Some(&variable.name),
        FormulaNode::Input(FutureInput::Engine(name) | FutureInput::Unsteered(name)) => Some(name),
        _ => None,
    }
}

impl Monitor {
    pub(crate) fn new(program: &Program, rules: &Rules) -> Self {
        let lowering = TermLowering { program, agent: 0, written: &BTreeSet::new() };
        let tested = rules.iter().filter(|(_, rule)| !matches!(rule.kind, RuleKind::Assume(_)));
        let tests: Vec<_> = tested
            .map(|(index, rule)| {
                (
                    index,
                    rule.kind == RuleKind::Always,
                    lowering.lower(&rule.term, &[]).under(FormulaOp::Holds),
                    rule.premise(lowering, &[]),
                )
            })
            .collect();
        let all = || tests.iter().map(|(_, _, test, _)| test);
        let is_variable = |name: &&Name| {
            !RULE_NAMES.contains(&&***name) && !name.starts_with(FACT) && ![NOW, ZONE].contains(&&***name)
        };
        let names: BTreeSet<_> =
            all().flat_map(Formula::nodes).filter_map(name_of).filter(is_variable).cloned().collect();

        let counts = rules.facts.iter().enumerate().filter(|(_, fact)| matches!(fact, Fact::Calls(_)));
        let compared = counts.flat_map(|(index, _)| atoms(all(), &lowering.variable(&format!("{FACT}{index}")).into()));
        let limit_of = |test: Formula| Some(Linear::of_test(&test)?.solve(0.0)?.1.max(0.0) as u32);
        let call_limit = compared.map(limit_of).try_fold(0, |most, limit| Some(limit?.max(most)));
        Self { tests, facts: rules.facts.clone(), names: names.into_iter().collect(), call_limit }
    }

    pub(crate) fn start(&self, program: &Program, start: Start) -> Result<(Session, Turn), Refusal> {
        if self.tests.is_empty() {
            program.start(start)
        } else {
            inspect::start_watching(program, start, self.names.clone())
        }
    }

    /// All of a history that a rule can tell apart.
    pub(crate) fn key(&self, history: &RuleHistory) -> impl Iterator<Item = u8> {
        let most = self.call_limit.unwrap_or(MOST_CALLS).saturating_add(1);
        history.counts.iter().flat_map(move |count| most.min(*count).to_le_bytes())
    }

    /// Whether [`Monitor::key`] has lost something of it.
    pub(crate) fn has_lost_count(&self, history: &RuleHistory) -> bool {
        self.call_limit.is_none() && history.counts.iter().any(|count| *count > MOST_CALLS)
    }

    /// Takes in the turn that `session` has just given.
    pub(crate) fn follow(&self, history: &mut RuleHistory, session: &mut Session, turn: &Turn) -> Verdicts {
        let mut verdicts = Verdicts::default();
        if self.tests.is_empty() {
            return verdicts;
        }
        history.counts.resize(self.facts.len(), 0);
        let now = Locale::of(session).now.to_string();
        for entry in inspect::take_entries(session) {
            self.note(history, Some(&entry.step), turn.say.get(..entry.said).unwrap_or_default(), None);
            let moment = RuleMoment { agent: &entry.agent, step: Some(&entry.step), turn: None, values: &entry.values };
            self.test(&moment, &now, history, &mut verdicts);
        }
        let call = turn.tool.as_ref().filter(|call| call.delay_ms.is_none());
        self.note(history, None, &turn.say, call.map(|call| call.name.as_str()));
        let values = &inspect::read(session, &self.names);
        self.test(
            &RuleMoment { agent: &turn.agent, step: turn.step.as_deref(), turn: Some(turn), values },
            &now,
            history,
            &mut verdicts,
        );
        verdicts.facts.extend(history.counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(at, _)| at));
        verdicts
    }

    fn note(&self, history: &mut RuleHistory, step: Option<&str>, said: &[String], tool: Option<&str>) {
        for (fact, count) in self.facts.iter().zip(&mut history.counts) {
            match fact {
                Fact::Visited(own) => *count |= u32::from(step == Some(own)),
                Fact::Said(text) => *count |= u32::from(said.iter().any(|message| message.contains(text))),
                Fact::Calls(own) => *count = count.saturating_add(u32::from(tool == Some(own))),
            }
        }
    }

    fn test(&self, moment: &RuleMoment, now: &str, history: &mut RuleHistory, verdicts: &mut Verdicts) {
        let value_of = |name: &str| match name {
            "agent" => moment.agent.into(),
            "step" => moment.step.into(),
            "status" => moment.turn.map(|turn| turn.status.name()).into(),
            "asking" => moment.turn.and_then(|turn| turn.asking.as_deref()).into(),
            "tool" => moment
                .turn
                .and_then(|turn| turn.tool.as_ref())
                .map(|call| json!({"name": call.name, "args": call.args}))
                .into(),
            NOW | ZONE => now.into(),
            _ if let Some(index) = name.strip_prefix(FACT).and_then(|index| index.parse::<usize>().ok()) => {
                let count = history.counts.get(index).copied().unwrap_or_default();
                if matches!(self.facts.get(index), Some(Fact::Calls(_))) { count.into() } else { (count > 0).into() }
            }
            _ => self
                .names
                .iter()
                .zip(moment.values)
                .find(|(own, _)| &***own == name)
                .map_or(Json::Null, |it| it.1.clone()),
        };
        let holds = |test: &Formula| {
            test.rewrite(&|node| Some(Formula::constant(value_of(name_of(node)?)))) == Formula::constant(true)
        };
        let mut broken = BTreeSet::new();
        for (index, is_invariant, test, premise) in &self.tests {
            let is_true = holds(test);
            broken.extend((*is_invariant && !is_true).then_some(*index));
            let is_met = if *is_invariant { premise.as_ref().is_none_or(holds) } else { is_true };
            verdicts.met.extend(is_met.then_some(*index));
            verdicts.met_at_end.extend((is_met && !is_invariant && moment.turn.is_some()).then_some(*index));
        }
        let newly = broken.difference(&history.broken);
        verdicts.broken.extend(newly.map(|rule| (*rule, moment.agent.to_owned(), moment.step.map(str::to_owned))));
        history.broken = broken;
    }
}

/// An `always` rule that a conversation breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenRule {
    /// As it is written.
    pub rule: String,
    /// The position of the request whose turn broke it, from 0.
    pub request: usize,
    /// The step in which it broke, or the agent if that has no `FLOW`.
    pub place: String,
}

impl fmt::Display for BrokenRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rule `{}` does not hold in `{}`", self.rule, self.place)
    }
}

impl Rules {
    /// The first `always` rule that these requests break.
    pub fn first_broken<'r>(
        &self,
        program: &Program,
        requests: impl IntoIterator<Item = &'r Request>,
    ) -> Option<BrokenRule> {
        let monitor = Some(self).filter(|rules| !rules.is_empty()).map(|rules| Monitor::new(program, rules))?;
        let mut current: Option<(Session, RuleHistory)> = None;
        requests.into_iter().enumerate().find_map(|(index, request)| {
            let turn = match request {
                Request::Start(start) => {
                    let (session, turn) = monitor.start(program, start.clone()).ok()?;
                    current = Some((session, RuleHistory::default()));
                    turn
                }
                Request::Input(input, now) => current.as_mut()?.0.send_at(input.clone(), *now).ok()?,
                _ => return None,
            };
            let (session, history) = current.as_mut()?;
            let (rule, agent, step) = monitor.follow(history, session, &turn).broken.into_iter().next()?;
            Some(BrokenRule { rule: self.get(rule)?.text.clone(), request: index, place: step.unwrap_or(agent) })
        })
    }
}
