//! `HANDOFF`: whether a route is taken, and the variables that go along it and come back.

use serde::{Deserialize, Serialize};

use super::{MAX_CHAIN, Parents};
use crate::expr::{Condition, Scope};
use crate::program::{AgentId, OnReturn, Path, Route, RouteOrigin};
use crate::run::variables::{FlowScope, Writer, descend, increment, is_default};
use crate::turn::Traced;
use crate::value::{Name, Object, Value};

/// A route that passes one of these, unset, passes the user's last message.
pub const MESSAGE_NAMES: [&str; 4] = ["request", "query", "message", "utterance"];

/// Whether a variable's name keeps the next agent from inheriting it.
pub fn stays_behind(name: &str) -> bool {
    name.starts_with('_') || name.starts_with("handoff_")
}

const METADATA: &str = "_metadata";

/// The handoffs since the user's last input, kept so that agents cannot pass a conversation round for ever.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Handoffs {
    #[serde(rename = "handoffs", skip_serializing_if = "is_default")]
    count: u32,
    /// The agents that have handed off for good.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    departed: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    resumed_intent: bool,
}

impl Handoffs {
    /// Why the route cannot be taken, whatever its conditions.
    pub(crate) fn obstacle(&self, route: &Route, active: AgentId, parents: &Parents) -> Option<&'static str> {
        if route.target.is_some_and(|target| parents.is_in_chain(target, active)) {
            Some("the target is already in the conversation")
        } else if self.departed.contains(&route.to) {
            Some("the target has just handed off")
        } else {
            (self.count as usize >= MAX_CHAIN || parents.is_full()).then_some("too many handoffs")
        }
    }

    pub(crate) fn count(&mut self) {
        increment(&mut self.count);
    }

    pub(crate) fn note_departure(&mut self, agent: &Name) {
        self.departed.push(agent.clone());
    }

    /// True only the first time.
    pub(crate) fn may_resume_intent(&mut self) -> bool {
        !std::mem::replace(&mut self.resumed_intent, true)
    }
}

/// Whether the route's conditions hold. `has_parent`: another agent waits for this one.
pub(crate) fn holds(route: &Route, origin: RouteOrigin, has_parent: bool, scope: &mut FlowScope) -> bool {
    let agent = scope.agent;
    if (agent.has_flow && has_parent) || !is_enabled(route.enabled_when.as_ref(), scope) {
        return false;
    }
    // With a FLOW, top-level fields are only definitions: nothing would ask them.
    let fields = if agent.has_flow || origin == RouteOrigin::Start { &[][..] } else { &agent.top_level };
    let holds = match &route.when {
        Some(when) => {
            let mut passed = fields.iter().filter(|it| route.pass.iter().any(|path| path.first() == Some(it.name())));
            scope.holds(when) && !passed.any(|field| scope.is_missing(field))
        }
        None if origin == RouteOrigin::Start => true,
        None => scope.heard.message().is_some() && !fields.iter().any(|field| scope.is_missing(field)),
    };
    scope.trace(Traced::RouteCheck { to: route.to.clone(), holds });
    holds
}

/// `ENABLED_WHEN` is off while it reads an unset value.
pub(crate) fn is_enabled(enabled_when: Option<&Condition>, scope: &mut FlowScope) -> bool {
    let mut is_known = true;
    if let Some(condition) = enabled_when {
        condition.each_required_path(&mut |path| is_known &= !scope.read_path(path).is_null());
    }
    is_known && scope.allows(enabled_when)
}

/// `PASS`, then `CONTEXT.set`.
pub(crate) fn passed(route: &Route, scope: &mut FlowScope) -> Vec<(Path, Value)> {
    let mut passed = Vec::new();
    for path in &route.pass {
        let mut value = scope.read_path(path);
        if !value.is_filled() && matches!(&path[..], [name] if MESSAGE_NAMES.contains(&&**name)) {
            value = scope.variable("turn_input");
        }
        passed.extend(value.is_filled().then(|| (path.clone(), value)));
    }
    passed.extend(route.set.iter().filter_map(|set| Some((set.path.clone(), set.value.value(scope)?))));
    passed
}

/// The variables that a target begins with: those that it inherits, then those that are `passed`.
pub(crate) fn starting_values(
    passed: Vec<(Path, Value)>,
    summary: Option<String>,
    scope: &FlowScope,
) -> Vec<(Path, Value)> {
    let is_inherited = |(name, value): &(&Name, &Value)| {
        let is_empty = !value.is_filled()
            || value.as_list().is_some_and(<[_]>::is_empty)
            || value.as_object().is_some_and(Object::is_empty);
        let is_private = stays_behind(name) || scope.agent.gathered.contains(*name);
        &***name == METADATA || !(is_empty || is_private || value.is_sensitive())
    };
    let inherited =
        scope.variables.iter().filter(is_inherited).map(|(name, value)| (vec![name.clone()], value.clone()));
    let from = (vec!["handoff_from".into()], Value::from(&scope.agent.name));
    let summary = summary.map(|summary| (vec!["handoff_summary".into()], summary.into()));
    [from].into_iter().chain(inherited).chain(passed).chain(summary).collect()
}

/// Gives a parent what `ON_RETURN` takes from the variables of its `child`.
pub(crate) fn take_back(on_return: &OnReturn, child: &Value, scope: &mut FlowScope) {
    scope.restore_initial(&scope.agent.memory.reset_each_activation);
    on_return.clear.iter().for_each(|path| scope.clear(path));
    if let Some(metadata) = Some(child.get(METADATA)).filter(|metadata| !metadata.is_null()) {
        scope.put(&METADATA.into(), metadata);
    }
    for mapping in &on_return.map {
        let value = descend(child.clone(), &mapping.child);
        if let Some(path) = mapping.parent.as_ref().filter(|_| !value.is_null()) {
            scope.write(path, value, Writer::System);
        }
    }
}
