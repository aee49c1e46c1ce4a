//! Chooses a few conversations that between them do everything that any can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::Graph;
use petgraph::graph::EdgeIndex;

use super::routes::Routes;
use crate::picture::{edge_label, node_name};
use crate::search::{Explored, TurnSummary};

/// What a fixture is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Goal {
    /// The plainest conversation.
    Plain,
    Edge(usize),
    Limit {
        agent: String,
        step: Option<String>,
        field: String,
    },
}

pub(super) struct Story {
    pub(super) goal: Goal,
    pub(super) links: Vec<EdgeIndex>,
    meets: BTreeSet<Goal>,
}

impl Goal {
    pub(super) fn name(&self, graph: &Graph) -> String {
        match self {
            Self::Plain => "plain".to_owned(),
            Self::Edge(edge) => ends(graph, *edge).map(|(from, to, _)| format!("{from}-to-{to}")).unwrap_or_default(),
            Self::Limit { field, .. } => format!("{field}-limit"),
        }
    }

    pub(super) fn describe(&self, graph: &Graph) -> String {
        let aim = match self {
            Self::Plain => "the plainest conversation".to_owned(),
            Self::Edge(edge) => {
                ends(graph, *edge).map(|(from, to, by)| format!("{from} -> {to} {by}")).unwrap_or_default()
            }
            Self::Limit { field, .. } => format!("`{field}` reaches its max_retries"),
        };
        format!("Generated: {}.", aim.trim_end())
    }
}

fn ends(graph: &Graph, edge: usize) -> Option<(String, String, String)> {
    let edge = graph.edges.get(edge)?;
    let label = Some(edge_label(edge)).filter(|label| !label.is_empty()).map(|label| format!("({label})"));
    let name = |node| graph.nodes.get(node).map(|node| node_name(node).to_string());
    Some((name(edge.from)?, name(edge.to)?, label.unwrap_or_default()))
}

/// The plain one first, and then in the order of the documents.
pub(super) fn stories(explored: &Explored<TurnSummary>, graph: &Graph) -> Vec<Story> {
    let is_built_in =
        |goal: &Goal| matches!(goal, Goal::Edge(edge) if graph.edges.get(*edge).is_some_and(|it| it.is_built_in));
    let goals_of = |explored, link| goals_of(explored, link).filter(|goal| !is_built_in(goal));
    let routes = Routes::new(explored);
    let mut cheapest: BTreeMap<Goal, (u64, EdgeIndex)> = BTreeMap::new();
    for (link, _) in explored.links() {
        let way = (routes.cost_through(link), link);
        for goal in goals_of(explored, link) {
            cheapest.entry(goal).and_modify(|best| *best = way.min(*best)).or_insert(way);
        }
    }
    let story = |goal, links: Vec<_>| Story {
        goal,
        meets: links.iter().flat_map(|link| goals_of(explored, *link)).collect(),
        links,
    };
    let mut stories = vec![story(Goal::Plain, routes.plainest())];
    let mut met: BTreeSet<_> = stories.iter().flat_map(|story| story.meets.clone()).collect();
    // The farthest first, since the way there meets others.
    let mut aims: Vec<_> = cheapest.into_iter().collect();
    aims.sort_by_key(|(_, (cost, _))| Reverse(*cost));
    for (goal, (_, link)) in aims {
        if !met.contains(&goal) {
            met.extend(stories.push_mut(story(goal, routes.through(link))).meets.iter().cloned());
        }
    }
    drop_needless(&mut stories);
    stories.sort_by(|one, other| one.goal.cmp(&other.goal));
    stories
}

fn goals_of(explored: &Explored<TurnSummary>, link: EdgeIndex) -> impl Iterator<Item = Goal> {
    let seen = &explored.graph[link].seen;
    // The handler may have left the step that asked.
    let asked = explored.before(link).map_or(seen, |before| &explored.graph[before].seen);
    let limit = seen.at_limit.clone();
    let limit = limit.map(|field| Goal::Limit { agent: asked.agent.clone(), step: asked.step.clone(), field });
    limit.into_iter().chain(seen.edges.iter().copied().map(Goal::Edge))
}

/// Drops each story that meets nothing which the others do not.
fn drop_needless(stories: &mut Vec<Story>) {
    let mut times: BTreeMap<Goal, usize> = BTreeMap::new();
    stories.iter().flat_map(|story| &story.meets).for_each(|goal| *times.entry(goal.clone()).or_default() += 1);
    stories.retain(|story| {
        let is_needed = story.goal == Goal::Plain || story.meets.iter().any(|goal| times.get(goal) == Some(&1));
        for goal in story.meets.iter().filter(|_| !is_needed) {
            times.entry(goal.clone()).and_modify(|times| *times -= 1);
        }
        is_needed
    });
}
