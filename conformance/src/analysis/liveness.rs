//! Which variables can still be read from each point, before something overwrites them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use gatherflow_engine::inspect::{AgentState, Outline, Routine, Site};
use indexmap::IndexSet;

use super::demand::Level;
use super::terms::Name;

pub(super) struct Liveness {
    names: IndexSet<Name>,
    /// What is live anywhere in each routine.
    within: BTreeMap<Routine, FixedBitSet>,
}

/// The live variables at one point. Each has two bits: for its presence, and for its value.
pub(super) struct Live<'a> {
    names: &'a IndexSet<Name>,
    bits: FixedBitSet,
}

impl Liveness {
    pub(super) fn new(
        sites: &[Site],
        routines: &BTreeMap<Routine, Range<usize>>,
        reads: &BTreeSet<(usize, Name, Level)>,
    ) -> Self {
        let names: IndexSet<Name> = reads.iter().map(|(_, name, _)| name.clone()).collect();
        let empty = FixedBitSet::with_capacity(2 * names.len());
        let bits_of = |name: &Name| names.get_index_of(name).map_or(0..0, |index| 2 * index..2 * index + 2);
        let mut read_at: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (site, name, level) in reads {
            read_at.entry(*site).or_default().extend(bits_of(name).take(if *level == Level::Value { 2 } else { 1 }));
        }

        let (mut on_entry, mut within) = (BTreeMap::new(), BTreeMap::new());
        // Later routines first, since most flows run in the order written.
        let mut pending: BTreeSet<Routine> = routines.keys().copied().collect();
        let callers = callers(sites, routines);
        while let Some(routine) = pending.pop_last() {
            let (mut live, mut anywhere) = (empty.clone(), empty.clone());
            for index in routines.get(&routine).cloned().unwrap_or_default().rev() {
                let Some(site) = sites.get(index) else { continue };
                if site.leaves {
                    live.clear();
                }
                site.overwrites.iter().for_each(|name| live.remove_range(bits_of(name)));
                live.extend(read_at.get(&index).into_iter().flatten().copied());
                site.runs.iter().filter_map(|run| on_entry.get(run)).for_each(|entry| live.union_with(entry));
                anywhere.union_with(&live);
            }
            within.insert(routine, anywhere);
            if on_entry.get(&routine).unwrap_or(&empty) != &live {
                on_entry.insert(routine, live);
                pending.extend(callers.get(&routine).into_iter().flatten());
            }
        }
        Self { names, within }
    }

    /// A halt or a digression can lead back to any part of the current step, so all of that counts.
    pub(super) fn of(&self, agent: AgentState) -> Live<'_> {
        let mut bits = FixedBitSet::with_capacity(2 * self.names.len());
        for routine in agent.blocks().chain(agent.surroundings()) {
            self.within.get(&routine).into_iter().for_each(|live| bits.union_with(live));
        }
        Live { names: &self.names, bits }
    }
}

fn callers(sites: &[Site], routines: &BTreeMap<Routine, Range<usize>>) -> BTreeMap<Routine, Vec<Routine>> {
    let mut callers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (routine, range) in routines {
        let runs = sites.get(range.clone()).unwrap_or_default().iter().flat_map(|site| &site.runs);
        runs.for_each(|run| callers.entry(*run).or_default().push(*routine));
    }
    callers
}

impl Live<'_> {
    /// None if it is dead.
    pub(super) fn level(&self, name: &str) -> Option<Level> {
        self.level_at(self.names.get_index_of(name)?)
    }

    fn level_at(&self, index: usize) -> Option<Level> {
        self.bits
            .contains(2 * index)
            .then(|| if self.bits.contains(2 * index + 1) { Level::Value } else { Level::Presence })
    }

    /// In a fixed order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Name, Level)> {
        let indices = self.bits.ones().filter(|bit| bit.is_multiple_of(2)).map(|bit| bit / 2);
        indices.filter_map(|index| Some((self.names.get_index(index)?, self.level_at(index)?)))
    }
}

/// The sites that can run from `starts`, short of entering another step or agent.
pub(super) fn sites_within(outline: &Outline, starts: impl IntoIterator<Item = Routine>) -> BTreeSet<usize> {
    let mut pending: Vec<_> = starts.into_iter().collect();
    let mut found = BTreeSet::new();
    while let Some(routine) = pending.pop() {
        for index in outline.routines.get(&routine).cloned().unwrap_or_default().filter(|index| found.insert(*index)) {
            let runs = outline.sites.get(index).into_iter().flat_map(|site| &site.runs);
            pending.extend(runs.filter(|run| matches!(run, Routine::Block(..))));
        }
    }
    found
}
