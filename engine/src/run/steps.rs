//! Moving along the graph: entering and leaving steps, attempts, halts.

use super::machine::{Machine, Next};
use super::stack::{Progress, Waiting};
use super::state::{Stage, increment};
use crate::program::{Action, EdgeId, EdgeKind, Entry, StepId};
use crate::turn::Detail;
use crate::value::Name;

impl Machine<'_> {
    pub(super) fn go(&mut self, edge: EdgeId, entry: Entry) -> Next {
        let target = self.program.target(edge).and_then(|node| node.step);
        if let Some(rules) = self.agent.routines.complete_rules
            && self.is_fresh()
            && target.is_some_and(|step| self.has_visited(step))
        {
            return Next::RunThenReturn(rules);
        }
        self.take_edge(edge);
        match target {
            Some(step) => self.enter(step, entry),
            None => {
                self.active.stack.reset(self.agent.routines.completion);
                Next::Moved
            }
        }
    }

    fn has_visited(&self, step: StepId) -> bool {
        self.agent.step(step).is_some_and(|(name, _)| self.conversation.exchange.visited.contains(name))
    }

    /// Records that the current step is left along `id`.
    pub(super) fn take_edge(&mut self, id: EdgeId) {
        self.turn.edges.push(id.index());
        let (Some(edge), Some(target)) = (self.program.graph.edge_weight(id), self.program.target(id)) else { return };
        match edge.kind {
            EdgeKind::Digression => self.active.data.attempts.clear(),
            EdgeKind::OnError if target.step.is_some() => increment(&mut self.conversation.exchange.reentries),
            _ => {}
        }
        if let Some(from) = self.step_name() {
            self.trace_step("flow_step_exit");
            let transition = self.trace("flow_transition").with("from", from).with("to", &target.name);
            transition.with("via", Detail::Word(edge.kind.name())).with("branch", edge.branch);
        }
    }

    pub(super) fn reenter(&mut self, entry: Entry) -> Next {
        match self.active.step {
            Some(step) => self.enter(step, entry),
            None => {
                self.active.stack.reset(self.agent.routines.enter);
                Next::Moved
            }
        }
    }

    fn enter(&mut self, id: StepId, entry: Entry) -> Next {
        let Some((_, step)) = self.agent.step(id) else { return self.halt() };
        let limit = self.agent.settings.max_flow_iterations;
        if self.conversation.exchange.steps_entered >= limit {
            return self
                .exceed_iterations(&format!("more than {limit} steps were entered without waiting for the user"));
        }
        self.conversation.exchange.steps_entered += 1;
        self.active.step = Some(id);
        self.active.data.gathering = false;
        self.active.stack.reset(step.body);
        self.leave_message_behind();
        if !self.agent.has_flow {
            return Next::Moved;
        }
        self.trace_step("flow_step_enter");
        self.mark_visited();
        self.restore_initial(&self.agent.memory.reset_each_step);
        if let (Entry::Checked, Some(check)) = (entry, self.agent.routines.entry_check) {
            self.active.stack.push(check);
        }
        Next::Moved
    }

    /// The message, its failures and the buttons that it answered belong to the step that took it.
    pub(super) fn leave_message_behind(&mut self) {
        self.scratch.failed.clear();
        self.scratch.unanswered = false;
        self.conversation.silences = 0;
        self.set_stage(Stage::Spent);
        if !self.conversation.exchange.offered {
            self.conversation.offers.clear();
        }
    }

    pub(super) fn mark_visited(&mut self) {
        if let (Some(name), Some(_)) = (self.step_name(), self.agent.routines.complete_rules) {
            self.conversation.exchange.visited.insert(name.clone());
        }
    }

    /// Coming back before another step has waited is an attempt.
    pub(super) fn count_entry(&mut self) -> Next {
        if let Some(name) = self.step_name() {
            self.active.data.attempts.entry(name.clone()).and_modify(increment).or_insert(0);
        }
        self.exhaust_attempts().unwrap_or(Next::Continue)
    }

    pub(super) fn count_attempt(&mut self) {
        if let Some(name) = self.step_name().filter(|_| self.step().is_some_and(|step| step.attempts.is_some())) {
            increment(self.active.data.attempts.entry(name.clone()).or_default());
        }
    }

    /// Takes `ON_EXHAUSTED` if the step's attempts are used up.
    pub(super) fn exhaust_attempts(&mut self) -> Option<Next> {
        let (name, attempts) = (self.step_name()?, self.step()?.attempts.as_ref()?);
        let count = *self.active.data.attempts.get(name).filter(|&&count| count >= attempts.limit)?;
        self.active.data.attempts.shift_remove(name);
        self.trace_step("flow_step_attempts_exhausted").with("attempts", count).with("target", &attempts.target);
        Some(Next::Run(attempts.on_exhausted))
    }

    pub(super) fn rest(&mut self) -> Next {
        match self.agent.routines.complete_rules {
            Some(rules) if self.is_fresh() => Next::RunThenReturn(rules),
            _ => Next::Wait(Waiting::Message),
        }
    }

    /// Ends the turn here. The next input answers the step's missing field if it has one, else enters the step again.
    #[cold]
    pub(super) fn halt(&mut self) -> Next {
        // With no FLOW there is one step, and a reply is read there even if the start was cut short.
        if !self.agent.has_flow {
            self.active.step = Some(StepId(0));
        }
        let open_gather = self.step().and_then(|step| {
            let gather = step.gather.as_deref()?;
            let is_open = !self.agent.has_flow || (self.active.data.gathering && !self.missing(gather).is_empty());
            let position = self.agent[step.body].iter().position(|action| matches!(action, Action::Gather(_)));
            Some(step.body).zip(position.filter(|_| is_open))
        });
        let stack = &mut self.active.stack;
        let Some((body, position)) = open_gather else {
            stack.reset(self.agent.routines.halted);
            return Next::Moved;
        };
        stack.reset(body);
        stack.top.next = position;
        stack.top.state.progress = Progress::Begun;
        Next::Wait(Waiting::Answer)
    }

    pub(super) fn keep_waiting(&mut self) -> Next {
        if self.active.stack.unwind_to_wait() { Next::Moved } else { self.halt() }
    }

    #[cold]
    pub(super) fn linger(&mut self, rule: &Name) -> Next {
        if self.conversation.lingering.as_ref() == Some(rule) {
            return Next::Continue;
        }
        self.scratch.lingers = Some(rule.clone());
        if !self.agent.has_flow {
            return self.halt();
        }
        self.active.stack.reset(self.agent.routines.restart);
        Next::Moved
    }
}
