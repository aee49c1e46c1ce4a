//! The places where a route is taken.

use std::sync::Arc;

use super::branches::Owner;
use super::routes::{OnFailure, RouteEntry};
use super::targets::EscalationTerms;
use super::{Block, Lowering, agents, handlers, routes};
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::program::{Action, BlockId, EdgeKind, HandoffSite, RouteOrigin};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};

/// The block that tries the routes in turn: by priority, then as written, with fallbacks last.
pub(crate) fn routing(lowering: &mut Lowering) -> Option<BlockId> {
    let is_tried = |entry: &&RouteEntry| entry.is_declared && (entry.route.when.is_some() || !lowering.agent.has_flow);
    let mut entries: Vec<_> = lowering.routes.iter().filter(is_tried).cloned().collect();
    let priority = |entry: &RouteEntry| entry.priority.unwrap_or(f64::INFINITY);
    entries
        .sort_by(|a, b| a.route.when.is_none().cmp(&b.route.when.is_none()).then(priority(a).total_cmp(&priority(b))));
    let mut block = (!entries.is_empty()).then(|| lowering.anywhere("routes", EdgeKind::Route))?;
    for entry in &entries {
        block = block.via(EdgeKind::Route, entry.route.when.as_ref().map_or("otherwise", |when| when.text()));
        hand_off(lowering, entry, RouteOrigin::Routing, entry.route.span, &mut block);
    }
    Some(lowering.add(block))
}

/// The first route to this agent. If none is declared, the handoff does not return.
pub(crate) fn route_to(lowering: &mut Lowering, agent: &Snippet) -> RouteEntry {
    lowering.cx.report.mention(NameKind::Agent, NameRole::Read, agent);
    if let Some(entry) = declared_route(lowering, agent) {
        return entry;
    }
    let message = format!("no route leads to `{}`, so it is handed to for good", agent.text());
    lowering
        .report(Code::HandoffUndeclared, agent.span(), message)
        .help(format!("add `- TO: {}` under `HANDOFF`, as upstream demands", agent.text()));
    RouteEntry {
        route: Arc::new(routes::plain_route(lowering, agent, false)),
        priority: None,
        on_failure: None,
        is_declared: false,
    }
}

fn declared_route(lowering: &Lowering, agent: &Snippet) -> Option<RouteEntry> {
    lowering.routes.get(*lowering.first_routes.get(agent.text())?).cloned()
}

pub(crate) fn hand_off_to(lowering: &mut Lowering, agent: &Snippet, origin: RouteOrigin, block: &mut Block) {
    if origin == RouteOrigin::Start && declared_route(lowering, agent).is_none() {
        let message = format!("no route leads to `{}`, so this is skipped", agent.text());
        lowering
            .report(Code::OnStartHandoffTargetInvalid, agent.span(), message)
            .help(format!("add `- TO: {}` under `HANDOFF`", agent.text()));
        return;
    }
    let entry = route_to(lowering, agent);
    hand_off(lowering, &entry, origin, agent.span(), block);
}

/// `HANDOFF: Agent` in a branch or a `DO` list.
pub(crate) fn handoff_step(lowering: &mut Lowering, node: &Node, keys: &mut Keys, owner: Owner, block: &mut Block) {
    let agent = node.word(lowering.cx.report);
    let mut below = keys.below(node);
    let returns = keys.take("RETURN").or(below.take("RETURN"));
    below.finish(lowering.cx.report);
    if let Some(key) = returns.filter(|key| key.flag(lowering.cx.report)) {
        let (code, help) = match owner {
            Owner::Digression => (Code::DigressionHandoffMustBeTerminal, "remove it, or use `DELEGATE`"),
            _ => (Code::UnknownKey, "put `RETURN: true` on the route, under `HANDOFF`"),
        };
        lowering.report(code, key.span(), "`RETURN` cannot be set on this `HANDOFF`").help(help);
    }
    hand_off_to(lowering, &agent, if owner == Owner::Start { RouteOrigin::Start } else { RouteOrigin::Named }, block);
}

fn hand_off(lowering: &mut Lowering, entry: &RouteEntry, origin: RouteOrigin, span: Span, block: &mut Block) {
    let route = entry.route.clone();
    let target = agents::node_of(lowering, route.target, &route.to);
    let edge = lowering.edge(block, target, span);
    // A handoff can be refused only if its agent is in this program, or its route has `ENABLED_WHEN`.
    let can_be_refused = route.target.is_some() || route.enabled_when.is_some();
    let on_failure = entry.on_failure.as_ref().filter(|_| can_be_refused).map(|on_failure| {
        let mut refused = block.child(&format!("{} refused", route.to)).via(EdgeKind::OnFail, "handoff refused");
        match on_failure {
            OnFailure::Continue => {}
            OnFailure::Respond(_) => refused.actions.extend(on_failure.words().into_iter().chain([Action::Halt])),
            OnFailure::Escalate => lowering.escalate(EscalationTerms::because("Handoff failed"), span, &mut refused),
        }
        lowering.add(refused)
    });
    let handler =
        (can_be_refused && on_failure.is_none()).then(|| handlers::routing_handler(lowering, block)).flatten();
    block.push(Action::Handoff(Box::new(HandoffSite { route, edge, origin, on_failure, handler })));
}
