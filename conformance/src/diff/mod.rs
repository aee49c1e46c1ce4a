//! Finds a shortest conversation on which two versions of a flow behave differently.

mod changes;

use std::collections::BTreeSet;

use gatherflow_engine::inspect;
use gatherflow_engine::{Program, Request, Session};
use serde::Serialize;

use crate::analysis::{Analysis, Rules, Watch};
use crate::search::{
    Gap, Model, Move, MoveMaker, Outcome, Search, SearchError, answer, distinct, explore, only_reprompts,
};
pub use changes::Change;

/// What [`diff`] found. It serialises as the output of `diff --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The search closed, and saw every condition from every side.
    pub complete: bool,
    /// How many different pairs of states it met.
    pub states: usize,
    /// One for each step in which the two part ways, the shortest first. What follows one is not compared.
    pub differences: Vec<Difference>,
    /// Why it is not complete.
    pub open: Vec<Gap>,
}

/// A conversation that the two versions answer alike until its last input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// From the start.
    pub inputs: Vec<Request>,
    /// How the last answers differ.
    pub changes: Vec<Change>,
}

/// Holds every conversation with both versions, and compares what a user or a caller would see.
pub fn diff(old: &Program, new: &Program, search: &Search) -> Result<Comparison, SearchError> {
    let analyse = |program: &Program| {
        program.start(search.start.clone())?;
        Ok::<_, SearchError>(Analysis::new(program, &search.start, Rules::default(), Watch::Wording))
    };
    let (mut of_old, mut of_new) = (analyse(old)?, analyse(new)?);
    of_old.align(&mut of_new);
    let pair = Pair { old: MoveMaker::new(old, of_old), new: MoveMaker::new(new, of_new) };
    let explored = explore(&pair, vec![Move::start(search.start.clone())], search);

    let mut reported = BTreeSet::new();
    let parted = explored.links().filter_map(|(index, link)| Some((index, link.seen.as_ref()?)));
    let differences = parted
        .filter(|(_, parting)| reported.insert(parting.place))
        .map(|(index, parting)| Difference { inputs: explored.conversation(index), changes: parting.changes.clone() });
    let mut gaps = pair.old.gaps();
    gaps.extend(pair.new.gaps().into_iter().chain(explored.limit.clone()));
    let (complete, states) = (gaps.is_empty(), explored.states());
    Ok(Comparison { complete, states, differences: differences.collect(), open: gaps.into_iter().collect() })
}

struct Pair {
    old: MoveMaker,
    new: MoveMaker,
}

struct Sessions {
    old: Session,
    new: Session,
    only_reprompt: bool,
}

struct Parting {
    /// Where the old version was waiting.
    place: Option<inspect::Position>,
    changes: Vec<Change>,
}

impl Model for Pair {
    type State = Sessions;
    type Summary = Option<Parting>;

    fn moves(&self, state: &Sessions) -> Vec<Move> {
        if state.only_reprompt {
            return vec![Move::silence()];
        }
        distinct([self.old.moves(&state.old), self.new.moves(&state.new)].concat())
    }

    fn play(&self, before: Option<&Sessions>, play: &Move) -> Option<Outcome<Self>> {
        let old = answer(&self.old.program, before.map(|state| &state.old), &play.request);
        let new = answer(&self.new.program, before.map(|state| &state.new), &play.request);
        let changes = changes::between(old.as_ref().map(|(_, turn)| turn), new.as_ref().map(|(_, turn)| turn));
        if !changes.is_empty() {
            let place = before.map(|state| inspect::position(&state.old));
            return Some(Outcome { seen: Some(Parting { place, changes }), next: None });
        }
        let ((old, old_turn), (new, new_turn)) = (old.ok()?, new.ok()?);
        let next = (!old_turn.status.is_final()).then(|| {
            let own_keys = [self.old.analysis.key(&old), self.new.analysis.key(&new)];
            let key = own_keys.iter().flat_map(|key| key.len().to_le_bytes().into_iter().chain(key.iter().copied()));
            let key = key.chain(differing_variables(&old, &new).into_bytes()).collect();
            (key, Sessions { old, new, only_reprompt: only_reprompts(&old_turn) && only_reprompts(&new_turn) })
        });
        Some(Outcome { seen: None, next })
    }
}

/// Each key forgets values that decide nothing. That the two versions disagree on one must not be forgotten.
fn differing_variables(old: &Session, new: &Session) -> String {
    let (old, new) = (inspect::revealed_vars(old), inspect::revealed_vars(new));
    let names: BTreeSet<_> = old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect();
    names.into_iter().flat_map(|name| [name, "\n"]).collect()
}
