//! Finds the shortest conversations on which two versions of a flow behave differently, or say different things.

mod changes;

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::{self, Position};
use gatherflow_engine::{Graph, Program, Request, Session, Turn};
use serde::Serialize;

use crate::analysis::{Analysis, SearchWatch, Shelf, StateKey};
use crate::formula::write_key;
use crate::search::{
    Gap, Laps, Model, Move, MoveMaker, MoveOutcome, MoveSet, Search, SearchError, Standstill, answer, explore,
    starts_like,
};
pub use changes::Change;

/// What [`diff`] found. It serialises as the output of `diff --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The search closed, and split everything that either version reads or shows.
    pub complete: bool,
    /// How many different pairs of states it met.
    pub states: usize,
    /// Those of behaviour, and then those of wording: one of each for each step, the shortest first.
    pub differences: Vec<Difference>,
    /// Why it is not complete.
    pub open: Vec<Gap>,
}

/// A conversation whose last input the two versions answer differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Whether more than words differ.
    pub kind: DifferenceKind,
    /// From the start.
    pub inputs: Vec<Request>,
    /// How the last answers differ.
    pub changes: Vec<Change>,
}

/// What sort of thing a [`Difference`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DifferenceKind {
    /// The two part ways. What follows is not compared.
    Behaviour,
    /// They take the same way with the same values, in other words. The comparison goes on.
    Wording,
}

/// Holds every conversation with both versions, and compares what a user or a caller would see.
///
/// Of `search.rules`, only the assumptions count.
pub fn diff(old: &Program, new: &Program, search: &Search) -> Result<Comparison, SearchError> {
    let new_analysis = search.analyse(new, search.rules.assumptions(), SearchWatch::Wording)?;
    // The old version may lack a tool that is assumed something of.
    old.start(search.start.clone())?;
    let old_analysis = Analysis::new(old, &search.start, search.rules.assumptions(), SearchWatch::Wording);
    let pair = FlowPair {
        old: MoveMaker::new(old_analysis),
        new: MoveMaker::new(new_analysis),
        graphs: [old.graph(), new.graph()],
    };
    let starts = starts_like(&[&pair.old, &pair.new], &search.start, search.varies_clock);
    let explored = explore(&pair, starts.moves, search);

    let mut reported = BTreeSet::new();
    let parted = explored.links().filter_map(|(index, link)| Some((index, link.seen.as_ref()?)));
    let mut differences: Vec<_> = parted
        .filter(|(_, parting)| reported.insert((parting.kind, parting.place)))
        .map(|(index, it)| Difference {
            kind: it.kind,
            inputs: explored.conversation(index),
            changes: it.changes.clone(),
        })
        .collect();
    differences.sort_by_key(|difference| difference.kind);
    let mut gaps = &pair.old.gaps() | &pair.new.gaps();
    gaps.extend(starts.gaps.into_iter().chain(explored.gaps.iter().cloned()).chain(explored.limit.clone()));
    if differences.iter().all(|difference| difference.kind == DifferenceKind::Wording) {
        gaps.extend(changed_readers(old, new));
    }
    Ok(Comparison {
        complete: gaps.is_empty(),
        states: explored.states(),
        differences,
        open: gaps.into_iter().collect(),
    })
}

/// The fields that read replies in another way. There is no end of wordings, so finding none that shows it proves nothing.
fn changed_readers(old: &Program, new: &Program) -> Vec<Gap> {
    let mut ways = BTreeMap::<_, BTreeSet<_>>::new();
    for field in inspect::fields(old) {
        ways.entry(field.name().to_owned()).or_default().insert(field.way_of_reading());
    }
    let is_changed =
        |field: &inspect::Field| ways.get(field.name()).is_some_and(|ways| !ways.contains(&field.way_of_reading()));
    let gap = |field: inspect::Field| {
        let (location, name) = (field.location(new), field.name());
        Gap::new(
            format!("`{name}` is read in another way, and no reply was found that shows it"),
            Some((location.file, location.line)),
        )
    };
    inspect::fields(new).into_iter().filter(is_changed).map(gap).collect()
}

struct FlowPair {
    old: MoveMaker,
    new: MoveMaker,
    graphs: [Graph; 2],
}

struct SessionPair {
    old: Session,
    new: Session,
    key: StateKey,
    standstill: Standstill,
    laps: Laps,
}

struct Divergence {
    kind: DifferenceKind,
    /// Where the old version was waiting.
    place: Option<Position>,
    changes: Vec<Change>,
}

impl FlowPair {
    /// Whether the two turns took the same way, and left the same values.
    fn go_alike(&self, turns: [&Turn; 2]) -> bool {
        let [old, new] = [0, 1].map(|version| {
            let (graph, turn) = (self.graphs.get(version)?, turns.get(version)?);
            let edges: Vec<_> =
                turn.edges.iter().filter_map(|edge| graph.edges.get(*edge)).map(|edge| &edge.id).collect();
            let events: Vec<_> = turn.trace.iter().map(|event| event.name()).collect();
            Some((edges, events, &turn.asking, &turn.vars))
        });
        old == new
    }

    /// Each version's key forgets values that decide nothing. That the two disagree on one must not be forgotten.
    fn key(&self, old: &Session, new: &Session) -> StateKey {
        let keys = [self.old.analysis.key(old, &Shelf::default()), self.new.analysis.key(new, &Shelf::default())];
        let (mut key, mut counts) = (Vec::new(), Vec::new());
        write_key(&keys.each_ref().map(|key| &key.situation), &mut key);
        write_key(&keys.each_ref().map(|key| &key.counts), &mut counts);
        let shown = (self.old.analysis.shown_ahead(old), self.new.analysis.shown_ahead(new));
        write_key(&shown.0.symmetric_difference(&shown.1).collect::<Vec<_>>(), &mut key);
        let (old, new) = (inspect::revealed_vars(old), inspect::revealed_vars(new));
        write_key(
            &old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect::<BTreeSet<_>>(),
            &mut key,
        );
        StateKey { situation: key, counts }
    }
}

impl Model for FlowPair {
    type State = SessionPair;
    type Summary = Option<Divergence>;

    fn moves(&self, state: &SessionPair) -> MoveSet {
        state.standstill.moves().unwrap_or_else(|| {
            let mut choices = self.old.moves(&state.old, Some((&self.new, &state.new)));
            choices.add(&self.new.moves(&state.new, Some((&self.old, &state.old))));
            state.laps.limit(&self.new.analysis, &state.new, choices.distinct())
        })
    }

    fn play(&self, before: Option<&SessionPair>, play: &Move) -> Option<MoveOutcome<Self>> {
        let old = answer(&self.old.analysis.program, before.map(|state| &state.old), &play.request);
        let new = answer(&self.new.analysis.program, before.map(|state| &state.new), &play.request);
        let mut changes = changes::between(old.as_ref().map(|(_, turn)| turn), new.as_ref().map(|(_, turn)| turn));
        let both = old.ok().zip(new.ok());
        if let Some(((_, old), (_, new))) = both.as_ref().filter(|_| changes.iter().all(Change::is_of_words)) {
            changes
                .extend(changes::of_requests([(&self.old.analysis.program, old), (&self.new.analysis.program, new)]));
        }
        let is_wording = changes.iter().all(Change::is_of_words)
            && both.as_ref().is_some_and(|(old, new)| self.go_alike([&old.1, &new.1]));
        let kind = if is_wording { DifferenceKind::Wording } else { DifferenceKind::Behaviour };
        let place = before.map(|state| inspect::position(&state.old));
        let seen = (!changes.is_empty()).then_some(Divergence { kind, place, changes });
        if seen.is_some() && !is_wording {
            return Some(MoveOutcome { seen, next: None });
        }
        let ((old, old_turn), (new, new_turn)) = both?;
        let next = (!old_turn.status.is_final() || old_turn.awaits_transfer).then(|| {
            let key = self.key(&old, &new);
            let keys = before.map(|before| [&before.key, &key]);
            let [standstill, other] = [&old_turn, &new_turn].map(|turn| Standstill::after(play, turn, keys));
            let standstill = if standstill == other { standstill } else { Standstill::No };
            let laps = before.map(|it| it.laps.clone()).unwrap_or_default().after(&self.new.analysis, &new, &new_turn);
            (key.bytes(), SessionPair { old, new, key, standstill, laps })
        });
        Some(MoveOutcome { seen, next })
    }
}
