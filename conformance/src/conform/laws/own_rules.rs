//! The author's `always` rules hold, for as long as the tools and the start are as the author assumes.

use std::collections::BTreeSet;

use gatherflow_engine::{Input, Request, Session};
use serde_json::Value as Json;

use super::LawRuling;
use crate::conform::observation::Observation;
use crate::formula::{Formula, TermLowering};
use crate::rules::{RuleHistory, RuleKind};

/// Follows the conversation in a session of its own, which notes each step that is entered.
#[derive(Default)]
pub(super) struct Watcher {
    /// None if there is no such rule, or an assumption has failed.
    watched: Option<(Session, RuleHistory)>,
    broken: Option<String>,
}

impl Watcher {
    pub(super) fn note(&mut self, seen: &Observation) {
        let (subject, rules) = (seen.subject, &seen.subject.mover.analysis.rules);
        let followed = match (&seen.sent.request, self.watched.take()) {
            _ if rules.iter().all(|(_, rule)| rule.kind != RuleKind::Always) || !is_as_assumed(seen) => None,
            (Request::Start(start), _) => {
                subject.monitor.start(&subject.program, start.clone()).ok().map(|it| (it, RuleHistory::default()))
            }
            (Request::Input(input, now), Some((mut session, history))) => {
                session.send_at(input.clone(), *now).ok().map(|turn| ((session, turn), history))
            }
            _ => None,
        };
        let Some(((mut session, turn), mut history)) = followed else { return };
        let broken = subject.monitor.follow(&mut history, &mut session, &turn).broken.into_iter().next();
        self.broken = broken.map(|(rule, agent, step)| {
            format!("the rule `{}` does not hold in `{}`", rules.source_of(rule).0, step.unwrap_or(agent))
        });
        self.watched = Some((session, history));
    }
}

pub(super) fn rules_hold(watcher: &Watcher) -> LawRuling {
    watcher.broken.clone().map_or(Ok(watcher.watched.is_some()), Err)
}

fn is_as_assumed(seen: &Observation) -> bool {
    let call = seen.before.as_ref().and_then(|before| before.turn.tool.as_ref());
    let (tool, value) = match (&seen.sent.request, call) {
        (Request::Start(start), _) => (None, Json::Object(start.vars.clone())),
        (Request::Input(Input::ToolResult(result), _), Some(call)) => (Some(&*call.name), result.clone()),
        _ => return true,
    };
    let lowering = TermLowering { program: &seen.subject.program, agent: 0, written: &BTreeSet::new() };
    let assumed = seen.subject.mover.analysis.rules.assumed_of(tool, lowering, &Formula::constant(value));
    assumed.iter().all(|holds| *holds == Formula::constant(true))
}
