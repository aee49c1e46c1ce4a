//! The search itself. States are expanded on every core and taken in a fixed order, so the result never varies.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use gatherflow_engine::Request;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rayon::prelude::*;

use super::{Gap, Gaps, Move, MoveSet, Search};

/// States expanded between two looks at the limits.
const BATCH: usize = 256;
/// Inputs in one conversation. Only a value that grows without end leads this far.
const MAX_INPUTS: usize = 5_000;

/// Before the start.
pub(crate) const ORIGIN: u32 = 0;
/// After any ending.
pub(crate) const END: u32 = 1;

/// What is searched: one flow, or two side by side.
pub(crate) trait Model: Sync {
    type State: Send + Sync;
    /// What is kept of each turn.
    type Summary: Send + Sync;

    fn moves(&self, state: &Self::State) -> MoveSet;

    /// With no state, the move is a start. None if it is refused.
    fn play(&self, state: Option<&Self::State>, play: &Move) -> Option<MoveOutcome<Self>>;
}

pub(crate) struct MoveOutcome<M: Model + ?Sized> {
    pub(crate) seen: M::Summary,
    /// The next state and its key, unless there is nothing to go on with.
    pub(crate) next: Option<(Vec<u8>, M::State)>,
}

pub(crate) struct Explored<Summary> {
    /// Nodes and links are numbered in the order found, so the first of any kind ends a shortest conversation.
    pub(crate) graph: DiGraph<SearchNode, SearchEdge<Summary>>,
    /// Why it stopped short, if it did.
    pub(crate) limit: Option<Gap>,
    /// What the moves that were made leave open.
    pub(crate) gaps: Gaps,
}

#[derive(Default)]
pub(crate) struct SearchNode {
    /// The link that found it.
    pub(crate) arrival: Option<EdgeIndex>,
    pub(crate) is_expanded: bool,
    /// Some class of input may not have been tried in it.
    pub(crate) is_open: bool,
    inputs: usize,
}

pub(crate) struct SearchEdge<Summary> {
    pub(crate) play: Move,
    pub(crate) seen: Summary,
    /// It is an unlikely move, or only such a move leads to it.
    pub(crate) is_unlikely: bool,
}

/// A state, and the moves still to be tried in it if that is not all of them.
struct StateToExpand<State> {
    node: NodeIndex,
    state: Option<State>,
    moves: Option<Vec<Move>>,
}

struct Expansion<M: Model> {
    outcomes: Vec<(Move, MoveOutcome<M>)>,
    /// With the moves that are left for later.
    put_off: MoveSet,
}

struct Explorer<'a, M: Model> {
    model: &'a M,
    explored: Explored<M::Summary>,
    known: HashMap<Vec<u8>, NodeIndex>,
    queue: VecDeque<StateToExpand<M::State>>,
    /// Unlikely moves wait until all the others are done.
    put_off: Option<VecDeque<StateToExpand<M::State>>>,
}

pub(crate) fn explore<M: Model>(model: &M, starts: Vec<Move>, search: &Search) -> Explored<M::Summary> {
    let mut graph = DiGraph::new();
    let origin = graph.add_node(SearchNode::default());
    graph.add_node(SearchNode { is_expanded: true, ..SearchNode::default() });
    let mut explorer = Explorer {
        model,
        explored: Explored { graph, limit: None, gaps: Gaps::new() },
        known: HashMap::new(),
        queue: [StateToExpand { node: origin, state: None, moves: Some(starts) }].into(),
        put_off: Some(VecDeque::new()),
    };
    let began = Instant::now();
    while explorer.expand_batch(search.time.and_then(|time| began.checked_add(time))) {
        search.on_progress.iter().for_each(|report| report(explorer.known.len()));
        if let Some(limit) = explorer.limit_met(search, began) {
            explorer.explored.limit = Some(Gap::new(format!("the search stopped at {limit}"), None));
            let unfinished = explorer.queue.iter().chain(explorer.put_off.iter().flatten());
            unfinished.for_each(|task| explorer.explored.graph[task.node].is_expanded = false);
            break;
        }
    }
    explorer.explored
}

impl<M: Model> Explorer<'_, M> {
    /// False if nothing is left to do afterwards.
    fn expand_batch(&mut self, deadline: Option<Instant>) -> bool {
        let tasks: Vec<_> = self.queue.drain(..BATCH.min(self.queue.len())).collect();
        let (model, puts_off) = (self.model, self.put_off.is_some());
        let is_in_time =
            |task: &StateToExpand<_>| task.state.is_none() || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let expansions: Vec<_> =
            tasks.par_iter().map(|task| is_in_time(task).then(|| expand(model, task, puts_off))).collect();
        let mut spent = Vec::new();
        for (task, expansion) in tasks.into_iter().zip(expansions) {
            let Some(expansion) = expansion else {
                self.queue.push_back(task);
                continue;
            };
            let MoveSet { moves: put_off, gaps, is_open } = expansion.put_off;
            let node = &mut self.explored.graph[task.node];
            (node.is_expanded, node.is_open) = (true, node.is_open || is_open);
            self.explored.gaps.extend(gaps);
            for (play, outcome) in expansion.outcomes {
                spent.extend(self.link(task.node, play, outcome));
            }
            if let Some(later) = self.put_off.as_mut().filter(|_| !put_off.is_empty()) {
                later.push_back(StateToExpand { moves: Some(put_off), ..task });
            }
        }
        // Most moves lead to a known state, and freeing their sessions here would keep the other cores waiting.
        spent.into_par_iter().for_each(drop);
        if self.queue.is_empty() {
            self.queue = self.put_off.take().unwrap_or_default();
        }
        !self.queue.is_empty()
    }

    /// Gives back the next state if one like it is known.
    fn link(&mut self, from: NodeIndex, play: Move, outcome: MoveOutcome<M>) -> Option<M::State> {
        let graph = &mut self.explored.graph;
        let (to, repeated) = match outcome.next.map(|(key, state)| (self.known.entry(key), state)) {
            None => (END.into(), None),
            Some((Entry::Occupied(known), state)) => (*known.get(), Some(state)),
            Some((Entry::Vacant(place), state)) => {
                let (arrival, inputs) = (Some(EdgeIndex::new(graph.edge_count())), graph[from].inputs + 1);
                let node = graph.add_node(SearchNode { arrival, is_expanded: false, is_open: false, inputs });
                self.queue.push_back(StateToExpand { node, state: Some(state), moves: None });
                (*place.insert(node), None)
            }
        };
        graph.add_edge(from, to, SearchEdge { play, seen: outcome.seen, is_unlikely: self.put_off.is_none() });
        repeated
    }

    fn limit_met(&self, search: &Search, began: Instant) -> Option<String> {
        if self.known.len() > search.max_states {
            Some(format!("its limit of {} states", search.max_states))
        } else if let Some(time) = search.time.filter(|time| began.elapsed() >= *time) {
            Some(format!("its limit of {} seconds", time.as_secs_f64()))
        } else {
            let is_endless = self.explored.graph[self.queue.front()?.node].inputs > MAX_INPUTS;
            is_endless.then(|| format!("conversations of {MAX_INPUTS} inputs: a loop changes a value without end"))
        }
    }
}

fn expand<M: Model>(model: &M, task: &StateToExpand<M::State>, puts_off: bool) -> Expansion<M> {
    let given = task.moves.clone().map(MoveSet::from);
    let mut choices = given.or_else(|| Some(model.moves(task.state.as_ref()?))).unwrap_or_default();
    let moves = std::mem::take(&mut choices.moves);
    let (put_off, moves): (Vec<_>, Vec<_>) = moves.into_iter().partition(|play| puts_off && play.is_unlikely);
    let played = moves.into_par_iter().filter_map(|play| model.play(task.state.as_ref(), &play).map(|it| (play, it)));
    Expansion { outcomes: played.collect(), put_off: MoveSet { moves: put_off, ..choices } }
}

impl<Summary> Explored<Summary> {
    pub(crate) fn states(&self) -> usize {
        self.graph.node_count() - [ORIGIN, END].len()
    }

    /// In the order found.
    pub(crate) fn links(&self) -> impl Iterator<Item = (EdgeIndex, &SearchEdge<Summary>)> {
        self.graph.edge_indices().map(|index| (index, &self.graph[index]))
    }

    /// The link that found the state which `link` leaves.
    pub(crate) fn before(&self, link: EdgeIndex) -> Option<EdgeIndex> {
        self.graph[self.graph.edge_endpoints(link)?.0].arrival
    }

    /// A shortest conversation that ends with `last`.
    pub(crate) fn conversation(&self, last: EdgeIndex) -> Vec<Request> {
        let links: Vec<_> = std::iter::successors(Some(last), |link| self.before(*link)).collect();
        links.into_iter().rev().map(|link| Request::clone(&self.graph[link].play.request)).collect()
    }
}
