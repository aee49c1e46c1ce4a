//! Checks that need a whole agent, or the whole program. A new one is a function, and a line in [`LINTS`].

mod graph;
mod intents;
mod languages;
mod links;
mod tools;
mod variables;

use indexmap::{IndexMap, IndexSet};

use super::lower::facts::{Facts, StepFacts};
use crate::diagnostic::Report;
use crate::program::{Agent, NodeId, StepGraph};

const LINTS: &[fn(&Subject, &mut Report)] = &[
    graph::unreachable_steps,
    graph::cycles_that_never_wait,
    graph::reentry_without_clear,
    graph::silent_wait_after_gather,
    variables::misread_variables,
    variables::unused_fields,
    tools::called_only_by_a_model,
    intents::indistinct_examples,
    languages::unread_languages,
    languages::untranslated_texts,
    links::undeclared_categories,
    links::unknown_return_fields,
    links::delegates_that_cannot_finish,
];

/// One agent, within its program.
struct Subject<'a> {
    agent: &'a Agent,
    facts: &'a Facts,
    graph: &'a StepGraph,
    all: &'a [(Agent, Facts)],
    /// The variables that any document declares or writes.
    known: &'a IndexSet<&'a str>,
    /// For each node, the group of nodes that can all reach each other.
    component: &'a IndexMap<NodeId, usize>,
}

pub(super) fn run(all: &[(Agent, Facts)], graph: &StepGraph, report: &mut Report) {
    let known = all.iter().flat_map(|(_, facts)| facts.written.iter().map(|name| &**name)).collect();
    let components = petgraph::algo::kosaraju_scc(graph).into_iter().enumerate();
    let component = components.flat_map(|(index, nodes)| nodes.into_iter().map(move |node| (node, index))).collect();
    for (agent, facts) in all {
        let subject = Subject { agent, facts, graph, all, known: &known, component: &component };
        LINTS.iter().for_each(|lint| lint(&subject, report));
    }
}
