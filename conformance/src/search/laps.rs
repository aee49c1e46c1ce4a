//! Stops a search from following a loop that changes a value without end.

use std::collections::BTreeMap;

use gatherflow_engine::inspect::{self, Position};
use gatherflow_engine::{Session, Turn};

use super::{Gap, MoveSet};
use crate::analysis::Analysis;

/// Arrivals at one step that each still give a new state. A search that is open anyway gives up sooner.
const MAX_LAPS: u32 = 128;
const MAX_OPEN_LAPS: u32 = 3;

/// How often a conversation has come to each step, while such a value lay ahead.
#[derive(Clone, Default)]
pub(crate) struct Laps(BTreeMap<Position, u32>);

impl Laps {
    pub(crate) fn after(mut self, analysis: &Analysis, session: &Session, turn: &Turn) -> Self {
        if turn.trace.iter().any(|event| event.name() == "flow_step_enter")
            && analysis.changing_ahead(session).is_some()
        {
            *self.0.entry(inspect::position(session)).or_default() += 1;
        }
        self
    }

    /// `choices`, or none of them if the conversation has gone round too often.
    pub(crate) fn limit(&self, analysis: &Analysis, session: &Session, mut choices: MoveSet) -> MoveSet {
        let most = if choices.is_open { MAX_OPEN_LAPS } else { MAX_LAPS };
        let is_past = self.0.get(&inspect::position(session)).is_some_and(|laps| *laps > most);
        if let Some(name) = is_past.then(|| analysis.changing_ahead(session)).flatten() {
            choices.moves.clear();
            choices.leave_open([Gap::new(format!("a loop changes `{name}` without end"), None)]);
        }
        choices
    }
}
