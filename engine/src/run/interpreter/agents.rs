//! Moving between agents: handing off and returning, delegating, and how an agent ends.

use super::state::Ending;
use super::{Interpreter, Parts};
use crate::input::TransferOutcome;
use crate::language::BuiltIn;
use crate::program::{
    Action, AgentId, BlockId, Delegation, EdgeId, Escalate, HandoffSite, Path, ResumeIntent, RouteOrigin,
    TRANSFER_STATUS,
};
use crate::run::agents::{AgentFrame, OnCompletion, delegate, escalation, handoff};
use crate::run::stack::{FlowError, Next};
use crate::run::variables::Writer;
use crate::turn::{self, Traced};
use crate::value::{Name, Value};

impl Interpreter<'_> {
    /// Runs `after_agent` before the current action, once.
    fn after_agent(&self) -> Option<Next> {
        let stack = &self.state.active.stack;
        // A tool that the hook calls may itself end the agent.
        let hook = self.agent().routines.after_agent.filter(|&hook| stack.is_fresh() && !stack.is_running(hook));
        hook.map(Next::RunThenReturn)
    }

    pub(super) fn finish(&mut self, edge: Option<EdgeId>) -> Next {
        if let Some(hook) = self.after_agent() {
            return hook;
        }
        edge.into_iter().for_each(|edge| self.take_edge(edge));
        match self.state.active.data.on_completion {
            OnCompletion::End => {
                self.remember();
                self.scope().clear_transient();
                self.end(Ending::Completed)
            }
            OnCompletion::Return => self.return_to_parent(),
            OnCompletion::Report(_) => self.complete_delegate(),
        }
    }

    pub(super) fn escalate(&mut self, escalate: &Escalate) -> Next {
        if let Some(hook) = self.after_agent() {
            return hook;
        }
        self.take_edge(escalate.edge);
        if self.fail_delegate("it escalated") {
            return Next::Moved;
        }
        let Parts { mut scope, mut out, .. } = self.parts();
        let escalation = escalation::announce(escalate, &mut scope, &mut out);
        self.remember();
        self.transfer(Ending::Escalated(Box::new(escalation)), self.agent().human.on_no_answer)
    }

    /// Ends the conversation. With `on_no_answer`, it keeps what is needed to go on there.
    fn transfer(&mut self, ending: Ending, on_no_answer: Option<BlockId>) -> Next {
        let parents = std::mem::take(&mut self.state.parents);
        let next = self.end(ending);
        if let Some(block) = on_no_answer {
            self.state.conversation.awaits_transfer = true;
            self.state.parents = parents;
            self.stack().reset(block);
        }
        next
    }

    pub(super) fn take_transfer_outcome(&mut self, outcome: TransferOutcome) -> Next {
        self.trace(Traced::TransferOutcome { status: outcome.name() });
        if outcome == TransferOutcome::Answered {
            return self.end_for_good();
        }
        self.state.conversation.ending = None;
        self.state.conversation.awaits_transfer = false;
        self.scope().write_variable(&TRANSFER_STATUS.into(), outcome.name().into(), Writer::System);
        Next::Moved
    }

    /// Stops waiting for a transfer's outcome.
    pub(super) fn end_for_good(&mut self) -> Next {
        self.state.conversation.ending.take().map_or(Next::Moved, |ending| self.end(ending))
    }

    pub(super) fn once(&mut self, name: &Name) -> Next {
        if self.state.active.data.tried_transfers.insert(name.clone()) {
            return Next::Continue;
        }
        self.stack().pop();
        Next::Moved
    }

    pub(super) fn hand_off(&mut self, action: &HandoffSite) -> Next {
        let (route, from) = (&*action.route, &self.agent().name);
        let is_return = route.target.is_some() && route.target == self.state.parents.returned_to_by(&self.state.active);
        let waits = route.returns && route.target.is_some() && !is_return;
        if self.stack().is_fresh() {
            let has_parent = self.state.active.data.on_completion != OnCompletion::End;
            let is_due = action.origin == RouteOrigin::Named
                || (!self.state.active.data.tried_transfers.contains(&route.to)
                    && handoff::holds(route, action.origin, has_parent, &mut self.scope()));
            if !is_due {
                return Next::Continue;
            }
            let handoffs = &self.state.conversation.exchange.handoffs;
            let obstacle = handoffs.obstacle(route, self.state.active.agent, &self.state.parents).or_else(|| {
                (!handoff::is_enabled(route.enabled_when.as_ref(), &mut self.scope())).then_some("the route is off")
            });
            if let Some(cause) = obstacle.filter(|_| !is_return) {
                return self.refuse(action, cause);
            }
            if let Some(hook) = self.after_agent().filter(|_| !waits) {
                return hook;
            }
        }
        self.take_edge(action.edge);
        if route.target.is_none() && self.fail_delegate("it handed off to an outside agent") {
            return Next::Moved;
        }
        self.trace(Traced::Handoff { from: from.clone(), to: route.to.clone(), return_expected: waits });
        self.say_built_in(&BuiltIn::Handoff { target: Value::from(&route.to) });
        self.state.conversation.exchange.handoffs.count();
        if is_return {
            return self.return_to_parent();
        }

        let passed = handoff::passed(route, &mut self.scope());
        let summary = route.summary.as_ref().map(|summary| summary.render(&mut self.scope()));
        self.remember();
        self.scope().clear_transient();
        let Some(target) = route.target else {
            let vars = passed.into_iter().map(|(path, value)| (path.join("."), value.to_json())).collect();
            self.state.active.data.tried_transfers.extend(route.on_no_answer.map(|_| route.to.clone()));
            let handoff = turn::Handoff { to: route.to.to_string(), vars, summary };
            return self.transfer(Ending::HandedOff(Box::new(handoff)), route.on_no_answer);
        };
        let values = handoff::starting_values(passed, summary, &self.scope());
        self.state.conversation.window.keep_last(route.history.unwrap_or(usize::MAX));
        let data = &mut self.state.active.data;
        data.intent_at_handoff = data.intent.take();
        if waits {
            let parent = self.activate(target, OnCompletion::Return, values);
            self.state.parents.push(parent);
        } else {
            let on_completion = std::mem::take(&mut data.on_completion);
            self.state.conversation.exchange.handoffs.note_departure(from);
            self.activate(target, on_completion, values);
        }
        Next::Moved
    }

    fn refuse(&mut self, action: &HandoffSite, reason: &'static str) -> Next {
        self.trace(Traced::HandoffRefused { to: action.route.to.clone(), outcome: "rejected", reason });
        if let Some(block) = action.on_failure {
            return Next::Run(block);
        }
        let error = FlowError::routing(reason);
        let Some(handler) = action.handler.as_ref().filter(|_| self.may_handle()) else { return Next::GiveUp(error) };
        self.trace(error.event(Some(handler)));
        self.stack().advance();
        self.stack().push_handler(handler, &error);
        Next::Moved
    }

    /// Starts `target` with these variables, and returns the agent that it replaces.
    fn activate(&mut self, target: AgentId, on_completion: OnCompletion, values: Vec<(Path, Value)>) -> AgentFrame {
        let (previous, is_handoff) = (self.agent(), !matches!(on_completion, OnCompletion::Report(_)));
        let replaced = self.switch_to(AgentFrame::new(target, self.program[target].routines.activate, on_completion));
        let scope = &mut self.scope();
        scope.restore_initial(&scope.agent.memory.initial);
        values.into_iter().for_each(|(path, value)| scope.write(&path, value, Writer::System));
        if is_handoff {
            scope.take_agent_language(previous);
        }
        scope.classify_intent();
        replaced
    }

    fn switch_to(&mut self, agent: AgentFrame) -> AgentFrame {
        self.state.conversation.exchange.visited.clear();
        self.evaluation.forget_weight();
        std::mem::replace(&mut self.state.active, agent)
    }

    fn return_to_parent(&mut self) -> Next {
        let Some(parent) = self.state.parents.pop() else { return self.end(Ending::Completed) };
        self.remember();
        let (previous, from) = (self.agent(), self.agent().name.clone());
        let child = self.switch_to(parent).data.vars.into_object();
        self.scope().take_agent_language(previous);
        self.leave_message_behind();
        let Some(Action::Handoff(action)) = self.current_action() else { return Next::Halt };
        let on_return = &action.route.on_return;
        self.trace(Traced::Return { from });
        handoff::take_back(on_return, &child, &mut self.scope());
        self.stack().advance();
        if action.origin == RouteOrigin::Routing {
            self.stack().pop();
        }
        let intent_at_handoff = self.state.active.data.intent_at_handoff.take();
        if let Some(resume) = on_return.resume.filter(|_| !self.agent().has_flow)
            && self.state.conversation.exchange.handoffs.may_resume_intent()
        {
            self.resume_intent(resume, intent_at_handoff);
        }
        on_return.body.into_iter().for_each(|body| self.stack().push(body));
        Next::Moved
    }

    /// Tries the routes again.
    fn resume_intent(&mut self, resume: ResumeIntent, intent_at_handoff: Option<Name>) {
        let Parts { scope, stack, .. } = &mut self.parts();
        match resume {
            ResumeIntent::AtHandoff => *scope.intent = intent_at_handoff,
            ResumeIntent::OfLastMessage => scope.classify_intent(),
        }
        scope.trace(Traced::ResumeIntent { intent: scope.intent.clone() });
        stack.reset(scope.step().map_or(scope.agent.routines.enter, |step| step.body));
    }

    pub(super) fn delegate(&mut self, delegation: &Delegation) -> Next {
        let called = &*delegation.delegate;
        let holds = delegate::holds(called, &mut self.scope());
        if !self.state.active.data.delegated.is_due(delegation, holds) {
            return Next::Continue;
        }
        self.edges.push(delegation.edge.index());
        self.last_reply.mark_handled();
        self.trace(Traced::DelegateStart { to: called.to.clone() });
        let target = match delegate::target(called, self.state.active.agent, &self.state.parents) {
            Ok(target) => target,
            Err(cause) => return self.end_delegation(Some(cause)),
        };
        let values = delegate::starting_values(called, &mut self.scope());
        let parent = self.activate(target, OnCompletion::Report(Vec::new()), values);
        self.state.parents.push(parent);
        Next::Moved
    }

    fn complete_delegate(&mut self) -> Next {
        let Some(parent) = self.state.parents.pop() else { return Next::Halt };
        let child = self.switch_to(parent).data;
        let Some(Action::Delegate(delegation)) = self.current_action() else { return Next::Halt };
        let has_returned = delegate::take_back(&delegation.delegate, child, &mut self.scope());
        self.end_delegation((!has_returned).then_some("it set none of RETURNS"))
    }

    /// Abandons the innermost delegate, and runs its caller's `ON_FAILURE`. False if no delegate is running.
    pub(super) fn fail_delegate(&mut self, cause: &'static str) -> bool {
        let Some(caller) = self.state.parents.abandon_delegate(&self.state.active) else { return false };
        self.switch_to(caller);
        let next = self.end_delegation(Some(cause));
        self.apply(next);
        true
    }

    /// Goes on after the current `DELEGATE`. `failure` says why it failed, if it did.
    fn end_delegation(&mut self, failure: Option<&'static str>) -> Next {
        let Some(Action::Delegate(delegation)) = self.current_action() else { return Next::Halt };
        let (outcome, next) =
            failure.map_or(("success", Next::Continue), |_| ("failed", Next::Run(delegation.on_failure)));
        self.trace(Traced::DelegateComplete { to: delegation.delegate.to.clone(), outcome, reason: failure });
        next
    }
}
