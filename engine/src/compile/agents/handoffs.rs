//! The places where a route is taken.

use std::sync::Arc;

use super::routes::{OnFailure, RouteEntry};
use crate::compile::flow::Owner;
use crate::compile::lowering::{Block, Lowering};
use crate::compile::targets::Escalation;
use crate::diagnostic::Code;
use crate::program::{Action, BlockId, EdgeKind, Handoff, Origin};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};

impl Lowering<'_> {
    /// The block that tries the routes in turn: by priority, then as written, with fallbacks last.
    pub(in crate::compile) fn routing(&mut self) -> Option<BlockId> {
        let is_tried = |entry: &&RouteEntry| entry.is_declared && (entry.route.when.is_some() || !self.agent.has_flow);
        let mut entries: Vec<_> = self.routes.iter().filter(is_tried).cloned().collect();
        let priority = |entry: &RouteEntry| entry.priority.unwrap_or(f64::INFINITY);
        entries.sort_by(|a, b| {
            a.route.when.is_none().cmp(&b.route.when.is_none()).then(priority(a).total_cmp(&priority(b)))
        });
        let mut block = (!entries.is_empty()).then(|| self.anywhere("routes", EdgeKind::Route))?;
        for entry in &entries {
            block = block.via(EdgeKind::Route, entry.route.when.as_ref().map_or("otherwise", |when| when.text()));
            self.hand_off(entry, Origin::Routing, entry.route.span, &mut block);
        }
        Some(self.add(block))
    }

    /// The first route to this agent. With none declared, the handoff is for good.
    pub(in crate::compile) fn route_to(&mut self, agent: &Snippet) -> RouteEntry {
        if let Some(entry) = self.declared_route(agent) {
            return entry;
        }
        self.report(
            Code::HandoffUndeclared,
            agent.span(),
            format!("no route leads to `{}`, so it is handed to for good", agent.text()),
        )
        .help(format!("add `- TO: {}` under `HANDOFF`, as upstream demands", agent.text()));
        RouteEntry {
            route: Arc::new(self.plain_route(agent, false)),
            priority: None,
            on_failure: None,
            is_declared: false,
        }
    }

    fn declared_route(&self, agent: &Snippet) -> Option<RouteEntry> {
        self.routes.get(*self.first_routes.get(agent.text())?).cloned()
    }

    pub(in crate::compile) fn hand_off_to(&mut self, agent: &Snippet, origin: Origin, block: &mut Block) {
        if origin == Origin::Start && self.declared_route(agent).is_none() {
            self.report(
                Code::OnStartHandoffTargetInvalid,
                agent.span(),
                format!("no route leads to `{}`, so this is skipped", agent.text()),
            )
            .help(format!("add `- TO: {}` under `HANDOFF`", agent.text()));
            return;
        }
        let entry = self.route_to(agent);
        self.hand_off(&entry, origin, agent.span(), block);
    }

    /// `HANDOFF: Agent` in a branch or a `DO` list.
    pub(in crate::compile) fn handoff_step(&mut self, node: &Node, keys: &mut Keys, owner: Owner, block: &mut Block) {
        let agent = node.word(self.cx.report);
        let mut below = keys.below(node);
        let returns = keys.take("RETURN").or(below.take("RETURN"));
        below.finish(self.cx.report);
        if let Some(key) = returns.filter(|key| key.flag(self.cx.report)) {
            let (code, help) = match owner {
                Owner::Digression => (Code::DigressionHandoffMustBeTerminal, "remove it, or use `DELEGATE`"),
                _ => (Code::UnknownKey, "put `RETURN: true` on the route, under `HANDOFF`"),
            };
            self.report(code, key.span(), "`RETURN` cannot be set on this `HANDOFF`").help(help);
        }
        self.hand_off_to(&agent, if owner == Owner::Start { Origin::Start } else { Origin::Named }, block);
    }

    fn hand_off(&mut self, entry: &RouteEntry, origin: Origin, span: Span, block: &mut Block) {
        let route = entry.route.clone();
        let target = self.node_of(route.target, &route.to);
        let edge = self.edge(block, target, span);
        // Only an agent of this program can be busy, and only a route with a switch can be off.
        let can_be_refused = route.target.is_some() || route.enabled_when.is_some();
        let on_failure = entry.on_failure.as_ref().filter(|_| can_be_refused).map(|on_failure| {
            let mut refused = block.child(&format!("{} refused", route.to)).via(EdgeKind::OnFail, "handoff refused");
            match on_failure {
                OnFailure::Continue => {}
                OnFailure::Respond(_) => refused.actions.extend(on_failure.words().into_iter().chain([Action::Halt])),
                OnFailure::Escalate => self.escalate(Escalation::because("Handoff failed"), span, &mut refused),
            }
            self.add(refused)
        });
        let handler = (can_be_refused && on_failure.is_none()).then(|| self.routing_handler(block)).flatten();
        block.push(Action::Handoff(Box::new(Handoff { route, edge, origin, on_failure, handler })));
    }
}
