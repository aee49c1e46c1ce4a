//! The search of one flow.

use std::collections::BTreeSet;

use gatherflow_engine::inspect;
use gatherflow_engine::{Failure, Input, Program, Request, Session, Status, ToolRequest, Turn, UnsetRead};

use super::{
    Explored, Gap, Gaps, Laps, Model, Move, MoveMaker, MoveOutcome, MoveSet, Search, SearchError, Standstill, answer,
    asks_to_leave, explore,
};
use crate::analysis::{SearchWatch, Shelf, StateKey};
use crate::formula::{printed, write_key};
use crate::rules::{Monitor, RuleHistory, Rules, Verdicts};

/// A shorter value turns up inside other text by chance.
const SHORTEST_SECRET: usize = 4;

pub(crate) struct OneFlow {
    pub(crate) mover: MoveMaker,
    monitor: Monitor,
    /// The text of the documents.
    source: String,
}

#[derive(Clone)]
pub(crate) struct SearchState {
    session: Session,
    shelf: Shelf,
    key: StateKey,
    history: RuleHistory,
    standstill: Standstill,
    laps: Laps,
    /// A tool has failed since the user last spoke.
    tool_failed: bool,
    /// The tools with side effects that have been called since the user last spoke.
    effects: BTreeSet<String>,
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
    pub(crate) defects: Vec<Defect>,
    pub(crate) rules: Verdicts,
    /// It took a request for a person, or to stop.
    pub(crate) asks_to_leave: bool,
    /// It only counted a silence or a failure, or checked such a request.
    pub(crate) stands_still: bool,
    /// A test of something that the search cannot choose lies ahead.
    pub(crate) may_meet_open: bool,
}

pub(crate) enum Defect {
    UnsetRead(UnsetRead),
    Failure(Failure),
    /// The value of this sensitive variable is said.
    Leak(String),
    /// This tool has side effects, and is called again before the user has spoken.
    RepeatedCall(String),
}

impl OneFlow {
    pub(crate) fn new(program: &Program, search: &Search, rules: Rules) -> Result<Self, SearchError> {
        let monitor = Monitor::new(program, &rules);
        let mover = MoveMaker::new(search.analyse(program, rules, SearchWatch::Faults)?);
        Ok(Self { mover, monitor, source: inspect::source_text(program) })
    }

    /// Also gives all that the search left open.
    pub(crate) fn explore(&self, starts: MoveSet, search: &Search) -> (Explored<TurnSummary>, Gaps) {
        let mut explored = explore(self, starts.moves, search);
        let met = std::mem::take(&mut explored.gaps).into_iter().chain(explored.limit.clone());
        let gaps = self.mover.gaps().into_iter().chain(starts.gaps).chain(met).collect();
        (explored, gaps)
    }

    /// The next session and its turn, with what is on the shelf afterwards.
    fn answer(&self, before: Option<&SearchState>, request: &Request) -> Option<(Session, Turn, Shelf)> {
        let program = &self.mover.analysis.program;
        let (Some(before), Request::Input(..)) = (before, request) else {
            let Request::Start(start) = request else { return None };
            return self
                .monitor
                .start(program, start.clone())
                .ok()
                .map(|(session, turn)| (session, turn, Shelf::default()));
        };
        let (session, turn) = answer(program, Some(&before.session), request).ok()?;
        if turn.unset_reads.is_empty() || before.shelf.is_empty() {
            return Some((session, turn, before.shelf.clone()));
        }
        let mut whole = before.session.clone();
        before.shelf.put_back(&mut whole);
        answer(program, Some(&whole), request).ok().map(|(session, turn)| (session, turn, Shelf::default()))
    }

    /// The sensitive variables whose values are said, though no document and no other answer holds the same text.
    fn leaks(&self, session: &Session, turn: &Turn) -> Vec<String> {
        let Some(agent) = inspect::agents(session).next_back() else { return Vec::new() };
        let text_of = |name: &str| agent.variable(name).as_ref().map(printed);
        let is_answer = |text: &str| {
            let mut fields =
                agent.names().filter(|name| !agent.is_sensitive(name) && !self.mover.analysis.changes(name));
            fields.any(|name| text_of(name).is_some_and(|other| other.contains(text)))
        };
        let is_said = |text: String| {
            text.len() >= SHORTEST_SECRET
                && turn.say.iter().any(|it| it.contains(&text))
                && !self.source.contains(&text)
                && !is_answer(&text)
        };
        let secrets = agent.names().filter(|name| agent.is_sensitive(name));
        secrets.filter(|name| text_of(name).is_some_and(is_said)).map(ToString::to_string).collect()
    }
}

impl Model for OneFlow {
    type State = SearchState;
    type Summary = TurnSummary;

    fn moves(&self, state: &SearchState) -> MoveSet {
        let mut choices = state.standstill.moves().unwrap_or_else(|| self.mover.moves(&state.session, None));
        if self.monitor.has_lost_count(&state.history) {
            choices.leave_open([Gap::new("a rule compares a count of calls that grows without end", None)]);
        }
        state.laps.limit(&self.mover.analysis, &state.session, choices)
    }

    fn play(&self, before: Option<&SearchState>, play: &Move) -> Option<MoveOutcome<Self>> {
        let analysis = &self.mover.analysis;
        let (mut session, turn, mut shelf) = self.answer(before, &play.request)?;
        let mut history = before.map(|state| state.history.clone()).unwrap_or_default();
        let rules = self.monitor.follow(&mut history, &mut session, &turn);
        let tool_failed =
            matches!(*play.request, Request::Input(Input::ToolError(_), _)) || before.is_some_and(|it| it.tool_failed);
        let at_limit = field_at_limit(&turn);

        let asks_to_leave = asks_to_leave(&turn);
        let laps = before.map(|state| state.laps.clone()).unwrap_or_default().after(analysis, &session, &turn);
        let mut effects = before.map(|state| state.effects.clone()).unwrap_or_default();
        let has_effects = |call: &&ToolRequest| {
            call.delay_ms.is_none()
                && inspect::has_side_effects(&analysis.program, &turn.agent, &call.name)
                && !analysis.rules.lets_repeat(&call.name)
        };
        let repeated = turn.tool.as_ref().filter(has_effects).filter(|call| !effects.insert(call.name.clone()));
        let mut defects: Vec<_> = self.leaks(&session, &turn).into_iter().map(Defect::Leak).collect();
        let (is_final, waits_for_tool) = (turn.status.is_final() && !turn.awaits_transfer, turn.status == Status::Tool);
        let key = (!is_final).then(|| {
            effects.retain(|_| waits_for_tool);
            analysis.tidy(&mut session, &mut shelf);
            let mut key = analysis.key(&session, &shelf);
            key.situation.extend(self.monitor.key(&history));
            write_key(&(tool_failed && waits_for_tool, &effects), &mut key.situation);
            key
        });
        let standstill =
            Standstill::after(play, &turn, before.zip(key.as_ref()).map(|(before, key)| [&before.key, key]));
        defects.extend(repeated.map(|call| Defect::RepeatedCall(call.name.clone())));
        defects.extend(turn.unset_reads.into_iter().map(Defect::UnsetRead));
        defects.extend(turn.failure.filter(|_| !tool_failed).map(Defect::Failure));

        let seen = TurnSummary {
            status: turn.status,
            agent: turn.agent,
            step: turn.step,
            asking: turn.asking,
            edges: turn.edges,
            at_limit,
            defects,
            rules,
            asks_to_leave,
            stands_still: standstill != Standstill::No,
            may_meet_open: !is_final && analysis.may_meet_unsteered(&session),
        };
        let tool_failed = tool_failed && waits_for_tool;
        let next = key.map(|key| {
            (key.bytes(), SearchState { session, shelf, key, history, standstill, laps, tool_failed, effects })
        });
        Some(MoveOutcome { seen, next })
    }
}

fn field_at_limit(turn: &Turn) -> Option<String> {
    let event = turn.trace.iter().find(|event| event.name() == "validation_max_retries")?;
    event.details().find(|(key, _)| *key == "field")?.1.as_str().map(str::to_owned)
}
