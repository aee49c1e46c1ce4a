//! Writes the fixtures that nobody wants to: a few conversations that take every edge, and meet every retry limit.

mod goals;
mod routes;

use std::collections::BTreeSet;

use gatherflow_engine::{GraphEdge, Program, Request};
use rayon::prelude::*;

use crate::fixture::Fixture;
use crate::reach::reachable_edges;
use crate::search::{Explored, Gap, Gaps, OneFlow, Search, SearchError, TurnSummary, on_other_channel, starts_like};
use goals::Story;

/// What [`generate`] made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// Each with a distinct name that can be part of a file's.
    pub fixtures: Vec<(String, Fixture)>,
    /// How many edges they take.
    pub edges_taken: usize,
    /// The edges that they do not take. If nothing is open, no conversation can.
    pub edges_missed: Vec<GraphEdge>,
    /// What the search left open.
    pub open: Vec<Gap>,
}

/// Makes fixtures that take every edge that a conversation can, and bring each field to its `max_retries`.
///
/// They begin as `search.start` does, unless an edge needs the other channel, or variables from the caller.
pub fn generate(program: &Program, search: &Search) -> Result<Generated, SearchError> {
    let (explored, gaps) = explore_every_start(program, search)?;
    let graph = program.graph();
    let stories = goals::stories(&explored, &graph);
    let record = |story: &Story| {
        let requests = story.links.iter().map(|link| Request::clone(&explored.graph[*link].play.request));
        search.record(program, requests.collect()).with_comment(story.goal.describe(&graph))
    };
    let fixtures: Vec<_> = stories.par_iter().map(record).collect();
    let taken: BTreeSet<_> = fixtures.par_iter().flat_map_iter(|fixture| edges_of(fixture, program)).collect();
    let drawn = reachable_edges(&graph, std::slice::from_ref(program));
    let missed = &drawn - &taken;
    Ok(Generated {
        fixtures: distinct_names(stories.iter().map(|story| story.goal.name(&graph))).zip(fixtures).collect(),
        edges_taken: drawn.len() - missed.len(),
        edges_missed: missed.into_iter().filter_map(|edge| graph.edges.get(edge).cloned()).collect(),
        open: gaps.into_iter().collect(),
    })
}

/// Those of `edges` that no conversation can take, however it starts. Empty unless a search can show that.
pub(crate) fn impossible_edges(program: &Program, edges: &BTreeSet<usize>) -> BTreeSet<usize> {
    if edges.is_empty() {
        return BTreeSet::new();
    }
    match explore_every_start(program, &Search::default()) {
        Ok((explored, gaps)) if gaps.is_empty() => edges - &taken_edges(&explored),
        _ => BTreeSet::new(),
    }
}

/// On the given channel alone, if that takes every edge.
fn explore_every_start(program: &Program, search: &Search) -> Result<(Explored<TurnSummary>, Gaps), SearchError> {
    let one_flow = OneFlow::new(program, search, search.rules.assumptions())?;
    let starts = |start: &_| starts_like(&[&one_flow.mover], start, search.varies_clock);
    let (explored, gaps) = one_flow.explore(starts(&search.start), search);
    let drawn = reachable_edges(&program.graph(), std::slice::from_ref(program));
    if explored.limit.is_some() || drawn.is_subset(&taken_edges(&explored)) {
        return Ok((explored, gaps));
    }
    let mut both = starts(&search.start);
    both.add(&starts(&on_other_channel(&search.start)));
    Ok(one_flow.explore(both, search))
}

fn taken_edges(explored: &Explored<TurnSummary>) -> BTreeSet<usize> {
    explored.links().flat_map(|(_, link)| link.seen.edges.iter().copied()).collect()
}

fn edges_of(fixture: &Fixture, program: &Program) -> Vec<usize> {
    let conversation = fixture.replay(program);
    conversation.exchanges().iter().flat_map(|it| &it.answer).flat_map(|turn| turn.edges.iter().copied()).collect()
}

/// A repeated name gets a number. Case is ignored, as some file systems ignore it.
fn distinct_names(names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut taken = BTreeSet::new();
    names.map(move |name| {
        let name = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
        let mut numbered = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        numbered.find(|name| taken.insert(name.clone())).unwrap_or_default()
    })
}
