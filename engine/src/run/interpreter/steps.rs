//! Moving along the graph: entering and leaving steps, running a step's GATHER, and halting.

use std::sync::Arc;

use super::{Interpreter, Parts};
use crate::program::{Action, Catches, EdgeId, EdgeKind, Entry, Gather, Role, StepId};
use crate::run::gather::{Consultation, GatherNext, Inquiry, with_menus};
use crate::run::heard::Stage;
use crate::run::stack::{FlowError, Next, Pending, Progress, Question, Wait};
use crate::run::variables::increment;
use crate::turn::Traced;
use crate::value::Name;

impl Interpreter<'_> {
    pub(super) fn go(&mut self, edge: EdgeId, entry: Entry) -> Next {
        let (agent, target) = (self.agent(), self.program.target(edge).and_then(|node| node.step));
        if let Some(rules) = agent.routines.complete_rules
            && self.stack().is_fresh()
            && let Some((name, _)) = target.and_then(|step| agent.step(step))
            && self.state.conversation.exchange.visited.contains(name)
        {
            return Next::RunThenReturn(rules);
        }
        self.take_edge(edge);
        let Some(step) = target else {
            self.stack().reset(agent.routines.completion);
            return Next::Moved;
        };
        self.enter(step, entry)
    }

    /// Records that the current step is left along `id`.
    pub(super) fn take_edge(&mut self, id: EdgeId) {
        self.edges.push(id.index());
        let (Some(edge), Some(target)) = (self.program.graph.edge_weight(id), self.program.target(id)) else { return };
        match edge.kind {
            EdgeKind::Digression => self.state.active.data.attempts.keep_only(None),
            EdgeKind::OnError if target.step.is_some() => {
                _ = increment(&mut self.state.conversation.exchange.reentries)
            }
            _ => {}
        }
        if let Some(from) = self.scope().step_name().cloned() {
            self.trace(Traced::StepExit { step: from.clone() });
            self.trace(Traced::Transition {
                from,
                to: target.name.clone(),
                via: edge.kind.name(),
                branch: edge.branch,
            });
        }
    }

    pub(super) fn reenter(&mut self, entry: Entry) -> Next {
        let Some(step) = self.state.active.step else {
            self.state.active.stack.reset(self.agent().routines.enter);
            return Next::Moved;
        };
        self.enter(step, entry)
    }

    fn enter(&mut self, id: StepId, entry: Entry) -> Next {
        let agent = self.agent();
        let Some((name, step)) = agent.step(id) else { return Next::Halt };
        let limit = agent.settings.max_flow_iterations;
        if increment(&mut self.state.conversation.exchange.steps_entered) > limit {
            return self
                .exceed_iterations(&format!("more than {limit} steps were entered without waiting for the user"));
        }
        self.state.active.step = Some(id);
        self.state.active.data.begin_step();
        self.stack().reset(step.body);
        self.leave_message_behind();
        if !agent.has_flow {
            return Next::Moved;
        }
        self.trace(Traced::StepEnter { step: name.clone() });
        self.mark_visited();
        let said = self.draft.said();
        let mut scope = self.scope();
        scope.watch_entry(name, said);
        scope.restore_initial(&agent.memory.reset_each_step);
        if let (Entry::Checked, Some(check)) = (entry, agent.routines.entry_check) {
            self.stack().push(check);
        }
        Next::Moved
    }

    /// The message, its failures and the buttons that it answered belong to the step that took it.
    pub(super) fn leave_message_behind(&mut self) {
        self.state.conversation.silences = 0;
        self.last_reply = Default::default();
        let Parts { scope, out, .. } = &mut self.parts();
        scope.heard.set_stage(Stage::Spent);
        out.withdraw_old_offers();
    }

    pub(super) fn mark_visited(&mut self) {
        if self.agent().routines.complete_rules.is_some() {
            let step = self.scope().step_name().cloned();
            self.state.conversation.exchange.visited.extend(step);
        }
    }

    pub(super) fn count_entry(&mut self) -> Next {
        let Parts { scope, attempts, .. } = &mut self.parts();
        attempts.count_entry(scope);
        attempts.exhausted(scope).map_or(Next::Continue, Next::Run)
    }

    /// Runs on entering a GATHER, and again after each reply.
    pub(super) fn gather(&mut self, gather: &Arc<Gather>) -> Next {
        let is_entering = self.stack().is_fresh();
        let gather = &if gather.has_menu { with_menus(gather, &mut self.scope()) } else { gather.clone() };
        let outcome = self.with_gatherer(gather, |it| if is_entering { it.enter(None) } else { it.go_on() });
        self.follow(gather, outcome)
    }

    /// Does what a GATHER needs next.
    pub(super) fn follow(&mut self, gather: &Arc<Gather>, outcome: GatherNext) -> Next {
        if !matches!(outcome, GatherNext::AwaitCaller(Inquiry::Model(Consultation::Window))) {
            self.stack().set_progress(Progress::Begun);
            self.state.active.data.gathering |= gather.role == Role::Step;
        }
        match outcome {
            GatherNext::Complete => Next::Continue,
            GatherNext::Exhausted(block) => Next::Run(block),
            GatherNext::NoOptions { field, is_again } => self.raise_no_options(gather, field, is_again),
            GatherNext::AwaitField => Next::Ask(Question::Field(gather.clone())),
            GatherNext::AwaitConfirmation(read_back) => Next::Ask(Question::Confirm(gather.clone(), read_back)),
            GatherNext::AwaitCaller(inquiry) => Next::Await(Pending::Inquiry(gather.clone(), inquiry)),
            GatherNext::Answered { at_limit } => {
                self.gather_again(gather);
                at_limit.into_iter().for_each(|field| self.raise_max_retries(gather, field));
                Next::Moved
            }
        }
    }

    /// Ends the wait, so that the GATHER runs again. At the top level, routes and `COMPLETE` rules get their turn first.
    pub(super) fn gather_again(&mut self, gather: &Gather) {
        self.stack().stop_waiting();
        if matches!(gather.role, Role::TopLevel { .. }) {
            self.stack().jump(0);
        }
    }

    /// Gives the GATHERs that wait the options that their menus have now.
    pub(super) fn fill_menus(&mut self) {
        if self.stack().waits().filter_map(Wait::gather).any(|gather| gather.has_menu) {
            let Parts { scope, stack, .. } = &mut self.parts();
            for gather in stack.waits_mut().filter_map(Wait::gather_mut) {
                *gather = scope.quietly(|scope| with_menus(gather, scope));
            }
        }
    }

    /// A handler that neither leaves nor fills the list ends the turn, since the GATHER would only raise it again.
    fn raise_no_options(&mut self, gather: &Gather, field: Name, is_again: bool) -> Next {
        let error = FlowError::of_field(Catches::NO_OPTIONS, field);
        let Some(handler) = gather.without_options.as_ref().filter(|_| self.may_handle()) else {
            return Next::GiveUp(error);
        };
        if is_again {
            return Next::Halt;
        }
        self.trace(error.event(Some(handler)));
        self.stack().push_handler(handler, &error);
        Next::Moved
    }

    fn raise_max_retries(&mut self, gather: &Gather, field: Name) {
        let error = FlowError::of_field(Catches::MAX_RETRIES, field);
        match (&gather.at_limit, gather.role) {
            (_, Role::TopLevel { inline: true }) => {}
            // Only the handler's `SET`s run, and at once, so that this turn's triggers see them.
            (Some(handler), Role::TopLevel { .. }) => self.scope().with_bound("error", error.value(), |scope| {
                for action in &scope.agent[handler.body] {
                    if let Action::Set(assignment) = action {
                        scope.assign(assignment);
                    }
                }
            }),
            (Some(handler), Role::Step | Role::Aside) => {
                self.trace(error.event(Some(handler)));
                self.stack().push_handler(handler, &error);
            }
            (None, _) => self.trace(error.event(None)),
        }
    }

    pub(super) fn rest(&mut self) -> Next {
        let rules = self.agent().routines.complete_rules.filter(|_| self.stack().is_fresh());
        rules.map_or(Next::Ask(Question::Rest), Next::RunThenReturn)
    }

    /// Ends the turn here. The next input answers the step's missing field if it has one, else enters the step again.
    pub(super) fn halt(&mut self) {
        let agent = self.agent();
        // With no FLOW there is one step, and a reply is read there even if the start was cut short.
        if !agent.has_flow {
            self.state.active.step = Some(StepId(0));
        }
        let has_begun = self.state.active.data.gathering;
        let Parts { scope, stack, .. } = &mut self.parts();
        let open = scope.step().and_then(|step| {
            let gather = step.gather.as_ref()?;
            let is_open = !agent.has_flow || (has_begun && gather.fields.values().any(|field| scope.is_missing(field)));
            let position = agent[step.body].iter().position(|action| matches!(action, Action::Gather(_)))?;
            is_open.then_some((step.body, position, gather))
        });
        let Some((body, position, gather)) = open else { return stack.reset(agent.routines.halted) };
        stack.reset(body);
        stack.jump(position);
        stack.set_progress(Progress::Begun);
        stack.wait_for(Wait::User(Question::Field(gather.clone())));
    }

    pub(super) fn linger(&mut self, rule: &Name) -> Next {
        if self.state.conversation.lingering.as_ref() == Some(rule) {
            return Next::Continue;
        }
        self.lingers = Some(rule.clone());
        if !self.agent().has_flow {
            return Next::Halt;
        }
        self.state.active.stack.reset(self.agent().routines.restart);
        Next::Moved
    }
}
