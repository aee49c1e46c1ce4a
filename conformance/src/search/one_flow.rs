//! The search of one flow.

use gatherflow_engine::{Failure, Input, Program, Request, Session, Status, Turn, UnsetRead};

use super::moves::{answer, only_reprompts};
use super::{Explored, Gaps, Model, Move, MoveMaker, Outcome, Search, SearchError, explore};
use crate::analysis::{Analysis, Rules, Watch};

pub(crate) struct OneFlow {
    pub(crate) mover: MoveMaker,
}

pub(crate) struct State {
    session: Session,
    /// A tool has failed since the user last spoke.
    tool_failed: bool,
    only_reprompts: bool,
    broken_rules: Vec<usize>,
}

/// What is kept of a turn.
pub(crate) struct TurnSummary {
    pub(crate) status: Status,
    pub(crate) agent: String,
    pub(crate) step: Option<String>,
    pub(crate) asking: Option<String>,
    pub(crate) edges: Vec<usize>,
    /// The field that reached its `max_retries`.
    pub(crate) at_limit: Option<String>,
    pub(crate) faults: Vec<Defect>,
    pub(crate) only_reprompts: bool,
    /// A condition that could not be split lies ahead.
    pub(crate) may_meet_open: bool,
}

pub(crate) enum Defect {
    UnsetRead(UnsetRead),
    Failure(Failure),
    /// The rule at this index held until this turn.
    Violation(usize),
}

impl OneFlow {
    pub(crate) fn new(program: &Program, search: &Search, rules: &[String]) -> Result<Self, SearchError> {
        program.start(search.start.clone())?;
        let analysis = Analysis::new(program, &search.start, Rules::parse(rules)?, Watch::Faults);
        Ok(Self { mover: MoveMaker::new(program, analysis) })
    }

    pub(crate) fn explore(&self, starts: Vec<Move>, search: &Search) -> (Explored<TurnSummary>, Gaps) {
        let explored = explore(self, starts, search);
        let gaps = self.mover.gaps().into_iter().chain(explored.limit.clone()).collect();
        (explored, gaps)
    }
}

impl Model for OneFlow {
    type State = State;
    type Summary = TurnSummary;

    fn moves(&self, state: &State) -> Vec<Move> {
        if state.only_reprompts { vec![Move::silence()] } else { self.mover.moves(&state.session) }
    }

    fn play(&self, before: Option<&State>, play: &Move) -> Option<Outcome<Self>> {
        let analysis = &self.mover.analysis;
        let (session, turn) = answer(&self.mover.program, before.map(|state| &state.session), &play.request).ok()?;
        let tool_failed = matches!(*play.request, Request::Input(Input::ToolError(_), _))
            || before.is_some_and(|state| state.tool_failed);
        let broken_rules = analysis.broken_rules(&session, &turn);
        let newly_broken = broken_rules.iter().filter(|rule| before.is_none_or(|it| !it.broken_rules.contains(rule)));
        let (only_reprompts, at_limit) = (only_reprompts(&turn), field_at_limit(&turn));
        let faults = (turn.unset_reads.into_iter().map(Defect::UnsetRead))
            .chain(turn.failure.filter(|_| !tool_failed).map(Defect::Failure))
            .chain(newly_broken.copied().map(Defect::Violation));
        let seen = TurnSummary {
            status: turn.status,
            agent: turn.agent,
            step: turn.step,
            asking: turn.asking,
            edges: turn.edges,
            at_limit,
            faults: faults.collect(),
            only_reprompts,
            may_meet_open: analysis.may_meet_open(&session),
        };
        let next = (!seen.status.is_final()).then(|| {
            let tool_failed = tool_failed && seen.status == Status::Tool;
            let mut key = analysis.key(&session);
            key.push(tool_failed.into());
            (key, State { session, tool_failed, only_reprompts, broken_rules })
        });
        Some(Outcome { seen, next })
    }
}

fn field_at_limit(turn: &Turn) -> Option<String> {
    let event = turn.trace.iter().find(|event| event.name() == "validation_max_retries")?;
    event.details().find(|(key, _)| *key == "field")?.1.as_str().map(str::to_owned)
}
