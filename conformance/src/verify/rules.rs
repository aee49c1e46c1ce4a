//! What a search shows of the author's rules: those that break, those that cannot be kept in reach, and those that say nothing.

use std::collections::BTreeSet;

use gatherflow_engine::inspect::{self, Locale};
use gatherflow_engine::{Request, Status};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Finding, FindingKind, FinishedSearch};
use crate::analysis::Analysis;
use crate::formula::{Formula, FormulaNode, FormulaOp, call};
use crate::rules::{Fact, Rule, RuleKind};
use crate::search::MovePurpose;
use crate::split::{Domain, DomainMember, Promise, Query, Splitter, subject};

/// For each `reach` rule, the first wait from which it is too far.
pub(super) fn out_of_reach(evidence: &FinishedSearch, analysis: &Analysis) -> Vec<Finding> {
    let graph = &evidence.explored.graph;
    let finding = |(index, rule): (usize, &Rule)| {
        let RuleKind::Reach(most) = rule.kind else { return None };
        let turns = turns_to(evidence, index);
        let (node, arrival) =
            graph.node_indices().filter_map(|node| Some((node, graph[node].arrival?))).find(|(node, arrival)| {
                let link = &graph[*arrival];
                let is_point = link.seen.status == Status::Waiting && !link.seen.stands_still && !link.is_unlikely;
                is_point
                    && !link.seen.rules.met_at_end.contains(&index)
                    && turns(*node).is_none_or(|turns| turns > most)
            })?;
        let message = match turns(node) {
            Some(turns) => {
                format!("from here `{}` takes {turns} turns to reach, and the rule allows {most}", rule.text)
            }
            None => format!("from here no answers reach `{}`", rule.text),
        };
        Some(
            evidence
                .places
                .finding(FindingKind::Violation, &graph[arrival].seen, message)
                .shown_by(evidence.explored.conversation(arrival)),
        )
    };
    analysis.rules.iter().filter_map(finding).collect()
}

/// The fewest turns of the user's from a state to one in which the rule is met. A state that is open may be there already.
fn turns_to(evidence: &FinishedSearch, rule: usize) -> impl Fn(NodeIndex) -> Option<usize> {
    let graph = &evidence.explored.graph;
    let goal = NodeIndex::new(graph.node_count());
    let links = graph
        .edge_references()
        .filter(|link| link.weight().play.purpose != MovePurpose::Silence && !link.weight().is_unlikely);
    let links = links.map(|link| {
        let is_of_user = matches!(&*link.weight().play.request, Request::Input(..))
            && graph[link.source()].arrival.is_some_and(|arrival| graph[arrival].seen.status == Status::Waiting);
        (
            if link.weight().seen.rules.met.contains(&rule) { goal } else { link.target() },
            link.source(),
            usize::from(is_of_user),
        )
    });
    let unsure = graph.node_indices().filter(|node| evidence.is_unsure(*node)).map(|node| (goal, node, 0));
    let alike = evidence.standstills().map(|(later, earlier)| (earlier, later, 0));
    let backward = DiGraph::<(), usize>::from_edges(links.chain(unsure).chain(alike).chain([(goal, goal, 0)]));
    let turns = dijkstra(&backward, goal, None, |link| *link.weight());
    move |node| turns.get(&node).copied()
}

/// The rules that hold for no reason of the flow's. Only a complete search can say that a premise is never met.
pub(super) fn vacuous(
    evidence: &FinishedSearch,
    analysis: &Analysis,
    locale: &Locale,
    is_complete: bool,
) -> Vec<Finding> {
    let met: BTreeSet<_> = evidence.explored.links().flat_map(|(_, link)| &link.seen.rules.met).collect();
    let facts: BTreeSet<_> = evidence.explored.links().flat_map(|(_, link)| &link.seen.rules.facts).collect();
    let source = inspect::source_text(&analysis.program);
    let never = |(number, fact): (usize, &Fact)| match fact {
        _ if !is_complete || facts.contains(&number) => None,
        Fact::Calls(tool) => Some(format!("counts the calls of `{tool}`, and no conversation makes one")),
        Fact::Said(text) if !source.contains(text) => Some(format!("listens for `{text}`, which no document holds")),
        _ => None,
    };
    let note = |(index, rule): (usize, &Rule)| {
        let test = (rule.kind == RuleKind::Always).then(|| analysis.lowering().lower(&rule.term, &[]))?;
        let cause = if is_tautology(&test, locale) {
            "can never be false, whatever the flow does".to_owned()
        } else if is_complete && !met.contains(&index) {
            "holds only because its premise is never met".to_owned()
        } else {
            analysis.rules.facts_in(&test).into_iter().find_map(never)?
        };
        Some(evidence.places.of_rule(FindingKind::VacuousRule, rule, format!("`{}` {cause}", rule.text)))
    };
    analysis.rules.iter().filter_map(note).collect()
}

/// Whether it holds for every class of value of each name that it reads.
fn is_tautology(rule: &Formula, locale: &Locale) -> bool {
    let names: BTreeSet<_> = rule.variables().map(|variable| variable.name.clone()).collect();
    let test = rule
        .rewrite(&|node| if let FormulaNode::Variable(it) = &**node { Some(subject().part(&it.name)) } else { None })
        .under(FormulaOp::Holds);
    // A count of calls is never below zero.
    let assumed = names
        .iter()
        .filter(|name| Rule::is_history(name))
        .map(|name| call("<=", [&Formula::constant(0), &subject().part(name)]))
        .collect();
    let members =
        names.iter().map(|name| DomainMember { name: name.clone(), domain: Domain::Unknown, promise: Promise::Rare });
    let question = Query { tests: vec![test], assumed, shown: Vec::new() };
    let mut splitter = Splitter::new("", Domain::Object(members.collect()), locale, &|_| Domain::Unknown);
    let classes = splitter.classes(&question, Promise::Certain);
    splitter.doubts.is_empty()
        && classes.iter().all(|class| question.class_of(&class.value) == [Formula::constant(true)])
}
