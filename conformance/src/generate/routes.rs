//! The most natural way to each state, and from it to an ending.

use gatherflow_engine::{Input, Request, Status, TransferOutcome};
use petgraph::Direction;
use petgraph::algo::dijkstra;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};

use crate::search::{END, Explored, MovePurpose, ORIGIN, SearchEdge, TurnSummary};

/// More than any number of ordinary turns.
const LAST_RESORT: u64 = 1_000_000;

pub(super) struct Routes<'a> {
    explored: &'a Explored<TurnSummary>,
    /// By node. None if there is no way.
    from_origin: Vec<Option<u64>>,
    to_end: Vec<Option<u64>>,
}

impl<'a> Routes<'a> {
    pub(super) fn new(explored: &'a Explored<TurnSummary>) -> Self {
        let graph = &explored.graph;
        let from_origin = dijkstra(graph, ORIGIN.into(), None, |link| cost(link.weight()));
        let to_end = dijkstra(Reversed(graph), END.into(), None, |link| cost(link.weight()));
        Self {
            explored,
            from_origin: graph.node_indices().map(|node| from_origin.get(&node).copied()).collect(),
            to_end: graph.node_indices().map(|node| to_end.get(&node).copied()).collect(),
        }
    }

    /// From the start to the end of `link`.
    pub(super) fn cost_through(&self, link: EdgeIndex) -> u64 {
        let graph = &self.explored.graph;
        let before = graph.edge_endpoints(link).and_then(|(from, _)| *self.from_origin.get(from.index())?);
        before.unwrap_or_default() + cost(&graph[link])
    }

    /// A whole conversation, or only its start if none ends.
    pub(super) fn plainest(&self) -> Vec<EdgeIndex> {
        let links = self.walk(ORIGIN.into(), Direction::Outgoing);
        if links.is_empty() { self.explored.links().map(|(link, _)| link).take(1).collect() } else { links }
    }

    /// A whole conversation that takes `link`.
    pub(super) fn through(&self, link: EdgeIndex) -> Vec<EdgeIndex> {
        let Some((from, to)) = self.explored.graph.edge_endpoints(link) else { return Vec::new() };
        let before = self.walk(from, Direction::Incoming).into_iter().rev();
        before.chain([link]).chain(self.walk(to, Direction::Outgoing)).collect()
    }

    /// Back to the origin, or on to the end. Of two ways that cost the same, it takes the one found first.
    fn walk(&self, mut node: NodeIndex, direction: Direction) -> Vec<EdgeIndex> {
        let left = if direction == Direction::Incoming { &self.from_origin } else { &self.to_end };
        let step = || {
            let ways = self.explored.graph.edges_directed(node, direction).filter_map(|link| {
                let next = if direction == Direction::Incoming { link.source() } else { link.target() };
                Some(((*left.get(next.index())?)? + cost(link.weight()), link.id(), next))
            });
            let (_, link, next) = ways.min()?;
            node = next;
            Some(link)
        };
        std::iter::from_fn(step).collect()
    }
}

/// How far a turn is from what a reader would expect.
fn cost(link: &SearchEdge<TurnSummary>) -> u64 {
    let of_input = match (&*link.play.request, link.play.purpose) {
        (Request::Start(start), _) => 1 + start.vars.len() as u64,
        (_, MovePurpose::Answer) => 2,
        (_, MovePurpose::Mistake) => 3,
        (_, MovePurpose::Aside) => 8,
        (_, MovePurpose::Silence) => 20,
        (_, MovePurpose::Request) => 40,
    };
    // The ending that an answered transfer confirms has been counted already.
    let is_answered = matches!(*link.play.request, Request::Input(Input::Transfer(TransferOutcome::Answered), _));
    let ends_badly = link.seen.status.is_final() && link.seen.status != Status::Completed && !is_answered;
    of_input
        + LAST_RESORT * (u64::from(link.play.is_unlikely) + u64::from(ends_badly) + u64::from(link.seen.asks_to_leave))
}
