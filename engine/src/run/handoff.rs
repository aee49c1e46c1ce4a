//! Handing the conversation to another agent, and getting it back.

use super::machine::{Machine, Next};
use super::scope::descend;
use super::stack::{Fault, Stack};
use super::state::{Activation, AgentData, Duty, Ending, increment};
use super::variables::Writer;
use crate::expr::{Condition, Scope};
use crate::program::{Action, AgentId, Catches, Handoff, Origin, Path, ResumeIntent, Route};
use crate::turn;
use crate::value::{Name, Object, Value};

/// Agents that may wait at once, and handoffs between two user inputs.
pub(super) const MAX_CHAIN: usize = 10;
/// A route that passes one of these, unset, passes the user's last message.
pub(crate) const MESSAGE_NAMES: [&str; 4] = ["request", "query", "message", "utterance"];
const METADATA: &str = "_metadata";

impl<'a> Machine<'a> {
    #[cold]
    pub(super) fn hand_off(&mut self, handoff: &'a Handoff) -> Next {
        let route = &*handoff.route;
        let is_return = route.target.is_some() && route.target == self.returns_to();
        let waits = route.returns && route.target.is_some() && !is_return;
        if self.is_fresh() {
            if handoff.origin != Origin::Named && !self.route_holds(route, handoff.origin) {
                return Next::Continue;
            }
            if let Some(cause) = self.obstacle(route).filter(|_| !is_return) {
                return self.refuse(handoff, cause);
            }
            if let Some(hook) = self.after_agent().filter(|_| !waits) {
                return hook;
            }
        }
        self.take_edge(handoff.edge);
        if route.target.is_none() && self.fail_delegate("it handed off to an outside agent") {
            return Next::Moved;
        }
        let from = &self.agent.name;
        self.trace("handoff").with("from", from).with("to", &route.to).with("returnExpected", waits);
        self.say_built_in("handoff_message", &[("target", Value::from(&route.to))]);
        increment(&mut self.conversation.exchange.handoffs);
        if is_return {
            return self.return_to_parent();
        }

        let (passed, summary) = (self.passed(route), route.summary.as_ref().map(|summary| summary.render(self)));
        self.remember();
        self.clear_transient();
        let Some(target) = route.target else { return self.leave_program(route, passed, summary) };
        let mut writes = vec![(vec!["handoff_from".into()], from.into())];
        writes.extend(self.inherited().chain(passed));
        writes.extend(summary.map(|summary| (vec!["handoff_summary".into()], summary.into())));
        self.trim_window(route.history.unwrap_or(usize::MAX));
        self.active.data.intent_at_handoff = self.active.data.intent.take();
        if waits {
            let parent = self.activate(target, Duty::Return, writes);
            self.parents.push(parent);
        } else {
            self.conversation.exchange.departed.push(from.clone());
            let duty = std::mem::take(&mut self.active.data.duty);
            self.activate(target, duty, writes);
        }
        Next::Moved
    }

    /// The parent that waits for the active agent.
    fn returns_to(&self) -> Option<AgentId> {
        self.parents.last().filter(|_| self.active.data.duty == Duty::Return).map(|parent| parent.agent)
    }

    fn route_holds(&mut self, route: &Route, origin: Origin) -> bool {
        let is_returning_flow = self.agent.has_flow && self.active.data.duty != Duty::Nothing;
        if is_returning_flow || !self.is_enabled(route.enabled_when.as_ref()) {
            return false;
        }
        // With a FLOW, top-level fields are only definitions: nothing would ask them.
        let fields = if self.agent.has_flow || origin == Origin::Start { &[][..] } else { &self.agent.top_level };
        let holds = match &route.when {
            Some(when) => {
                self.holds(when)
                    && !fields
                        .iter()
                        .any(|it| route.pass.iter().any(|path| path.first() == Some(it.name())) && self.is_missing(it))
            }
            None if origin == Origin::Start => true,
            None => self.conversation.exchange.message.is_some() && !fields.iter().any(|field| self.is_missing(field)),
        };
        self.trace("handoff_condition_check").with("to", &route.to).with("holds", holds);
        holds
    }

    /// `ENABLED_WHEN` is off while it reads an unset value.
    pub(super) fn is_enabled(&mut self, enabled_when: Option<&Condition>) -> bool {
        let mut known = true;
        if let Some(condition) = enabled_when {
            condition.each_required_path(&mut |path| known &= !self.read_path(path).is_null());
        }
        known && self.allows(enabled_when)
    }

    /// Why the route cannot be taken now.
    fn obstacle(&mut self, route: &Route) -> Option<&'static str> {
        let exchange = &self.conversation.exchange;
        if route.target.is_some_and(|target| self.is_in_chain(target)) {
            Some("the target is already in the conversation")
        } else if exchange.departed.contains(&route.to) {
            Some("the target has just handed off")
        } else if exchange.handoffs as usize >= MAX_CHAIN || self.parents.len() >= MAX_CHAIN {
            Some("too many handoffs")
        } else {
            (!self.is_enabled(route.enabled_when.as_ref())).then_some("the route is off")
        }
    }

    pub(super) fn is_in_chain(&self, agent: AgentId) -> bool {
        self.active.agent == agent || self.parents.iter().any(|parent| parent.agent == agent)
    }

    fn refuse(&mut self, handoff: &Handoff, cause: &str) -> Next {
        self.trace("handoff_completed").with("to", &handoff.route.to).with("outcome", "rejected").with("reason", cause);
        if let Some(block) = handoff.on_failure {
            return Next::Run(block);
        }
        let fault = Fault { kind: Catches::ROUTING.into(), message: cause.into(), ..Fault::default() };
        let Some(handler) = handoff.handler.as_ref().filter(|_| self.may_handle()) else { return self.give_up(&fault) };
        self.active.stack.top.advance();
        self.handle(handler, &fault);
        Next::Moved
    }

    /// The variables that a target gets unasked.
    fn inherited(&self) -> impl Iterator<Item = (Path, Value)> {
        let goes_along = |name: &Name, value: &Value| {
            let is_empty = !value.is_filled()
                || value.as_list().is_some_and(<[_]>::is_empty)
                || value.as_object().is_some_and(Object::is_empty);
            let is_private =
                name.starts_with('_') || name.starts_with("handoff_") || self.agent.gathered.contains(name);
            &**name == METADATA || !(is_empty || is_private || value.is_sensitive())
        };
        let vars = self.active.data.vars.iter().filter(move |(name, value)| goes_along(name, value));
        vars.map(|(name, value)| (vec![name.clone()], value.clone()))
    }

    /// `PASS`, then `CONTEXT.set`.
    fn passed(&mut self, route: &Route) -> Vec<(Path, Value)> {
        let mut passed = Vec::new();
        for path in &route.pass {
            let mut value = self.read_path(path);
            if !value.is_filled() && matches!(&path[..], [name] if MESSAGE_NAMES.contains(&&**name)) {
                value = self.variable("turn_input");
            }
            passed.extend(value.is_filled().then(|| (path.clone(), value)));
        }
        passed.extend(route.set.iter().filter_map(|set| Some((set.path.clone(), set.value.value(self)?))));
        passed
    }

    fn leave_program(&mut self, route: &Route, passed: Vec<(Path, Value)>, summary: Option<String>) -> Next {
        let vars = passed.into_iter().map(|(path, value)| (path.join("."), value.to_json())).collect();
        self.end(Ending::HandedOff(Box::new(turn::Handoff { to: route.to.to_string(), vars, summary })))
    }

    /// Starts `target` with these variables, and returns the activation that it replaces.
    pub(super) fn activate(&mut self, target: AgentId, duty: Duty, writes: Vec<(Path, Value)>) -> Activation {
        let stack = Stack::new(self.program[target].routines.activate);
        let caller = self.switch_to(Activation {
            agent: target,
            step: None,
            stack,
            data: AgentData { duty, ..AgentData::default() },
        });
        self.restore_initial(&self.agent.memory.initial);
        writes.into_iter().for_each(|(path, value)| self.write(&path, value, Writer::System));
        self.classify_intent();
        caller
    }

    pub(super) fn switch_to(&mut self, activation: Activation) -> Activation {
        self.agent = &self.program[activation.agent];
        self.conversation.exchange.visited.clear();
        self.scratch.held = None;
        std::mem::replace(self.active, activation)
    }

    pub(super) fn return_to_parent(&mut self) -> Next {
        let Some(parent) = self.parents.pop() else { return self.end(Ending::Completed) };
        self.remember();
        let from = &self.agent.name;
        let child = self.switch_to(parent).data.vars;
        self.leave_message_behind();
        let Some(Action::Handoff(handoff)) = self.current_action() else { return self.halt() };
        let on_return = &handoff.route.on_return;
        self.trace("handoff_return_handler").with("from", from);
        self.restore_initial(&self.agent.memory.reset_each_activation);
        on_return.clear.iter().for_each(|path| self.clear(path));
        if let Some((name, metadata)) = child.get_key_value(METADATA) {
            self.put(name, metadata.clone());
        }
        let child = Value::from(Object::from_iter(child));
        for mapping in &on_return.map {
            let value = descend(child.clone(), &mapping.child);
            if let Some(path) = mapping.parent.as_ref().filter(|_| !value.is_null()) {
                self.write(path, value, Writer::System);
            }
        }

        self.active.stack.top.advance();
        if handoff.origin == Origin::Routing {
            self.active.stack.pop();
        }
        let intent_at_handoff = self.active.data.intent_at_handoff.take();
        if let Some(resume) = on_return.resume.filter(|_| !self.agent.has_flow) {
            self.resume_intent(resume, intent_at_handoff);
        }
        on_return.body.into_iter().for_each(|body| self.active.stack.push(body));
        Next::Moved
    }

    /// Tries the routes again, once between two user inputs.
    fn resume_intent(&mut self, resume: ResumeIntent, intent_at_handoff: Option<Name>) {
        if std::mem::replace(&mut self.conversation.exchange.resumed_intent, true) {
            return;
        }
        match resume {
            ResumeIntent::AtHandoff => self.active.data.intent = intent_at_handoff,
            ResumeIntent::OfLastMessage => self.classify_intent(),
        }
        let intent = self.active.data.intent.clone();
        self.trace("resume_intent").with("intent", intent.as_ref());
        let block = self.step().map_or(self.agent.routines.enter, |step| step.body);
        self.active.stack.reset(block);
    }
}
