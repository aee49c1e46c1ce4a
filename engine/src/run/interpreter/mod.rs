//! Orders a turn: `receive` takes the input, `read` finds who it is for, actions run until something waits, and
//! `report` says where the conversation stands. `steps` and `agents` move it from one step or agent to another.

mod agents;
mod read;
mod receive;
mod report;
mod saved;
mod screen;
mod state;
mod steps;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use receive::{abandon, receive, start};
pub use saved::RestoreError;
pub(crate) use saved::{restore, save};
use state::Ending;
pub(crate) use state::{Conversation, Exchange, State};

use super::agents::{AgentFrame, OnCompletion, Parents};
use super::calls::{Secrets, SecureEntry, ToolCall};
use super::constraints::Breaks;
use super::gather::{Gatherer, LastReply, StepAttempts, Unsettled, awaits_secret};
use super::heard::Heard;
use super::output::{Draft, Output};
use super::repair::{Repairs, Said};
use super::routing::{Routed, Router};
use super::stack::{Next, Progress, Question, Stack, Wait};
use super::variables::{Evaluation, FlowScope};
use crate::language::BuiltIn;
use crate::program::{Action, Agent, Announcement, CallSite, Compiled, Gather, Secure};
use crate::turn::{Failure, Remember, Status, Traced, Turn};
use crate::value::Name;

/// Actions in one turn. Steps have their own limit; this one ends loops within a step, such as a tool that calls itself.
const MAX_ACTIONS: u32 = 2_000_000;
const MAX_STACK_DEPTH: usize = 200;
/// Steps that handlers may enter with no user input between; after that, no handler matches.
const MAX_REENTRIES: u32 = 3;

/// Lives for one turn.
struct Interpreter<'a> {
    program: &'a Compiled,
    state: &'a mut State,
    secrets: &'a mut Secrets,
    evaluation: Evaluation,
    draft: Draft,
    last_reply: LastReply,
    took_sensitive: bool,
    screened: Option<screen::Screened>,
    edges: Vec<usize>,
    said: Said,
    remembered: Vec<Remember>,
    /// The `TERMINAL: false` rule that ends this turn.
    lingers: Option<Name>,
}

/// The parts of the active agent, borrowed apart so that each call can be given only those that it needs.
struct Parts<'a> {
    scope: FlowScope<'a>,
    out: Output<'a>,
    stack: &'a mut Stack,
    attempts: &'a mut StepAttempts,
    unsettled: &'a mut Unsettled,
    last_reply: &'a mut LastReply,
    breaks: &'a mut Breaks,
    secrets: &'a mut Secrets,
    repairs: &'a mut Repairs,
    edges: &'a mut Vec<usize>,
}

/// Evaluates expressions as the session would. That can change a state, so it is done on a copy.
pub(crate) fn evaluate<T>(program: &Compiled, state: &State, work: impl FnOnce(&mut FlowScope) -> T) -> T {
    work(&mut Interpreter::new(program, &mut state.clone(), &mut Secrets::default()).scope())
}

impl<'a> Interpreter<'a> {
    fn new(program: &'a Compiled, state: &'a mut State, secrets: &'a mut Secrets) -> Self {
        Self {
            program,
            state,
            secrets,
            evaluation: Evaluation::new(),
            draft: Draft::default(),
            last_reply: LastReply::default(),
            took_sensitive: false,
            screened: None,
            edges: Vec::new(),
            said: Said::Anew,
            remembered: Vec::new(),
            lingers: None,
        }
    }

    /// The active agent's code.
    fn agent(&self) -> &'a Agent {
        &self.program[self.state.active.agent]
    }

    fn stack(&mut self) -> &mut Stack {
        &mut self.state.active.stack
    }

    fn current_action(&self) -> Option<&'a Action> {
        let top = self.state.active.stack.top();
        self.agent()[top.block].get(top.next)
    }

    /// The scope sees the names that are bound on the stack at this moment.
    fn parts(&mut self) -> Parts<'_> {
        let State { conversation, active, parents } = &mut *self.state;
        let (AgentFrame { agent, step, stack, data }, exchange) = (active, &mut conversation.exchange);
        let scope = FlowScope {
            program: self.program,
            agent: &self.program[*agent],
            step: *step,
            environment: &mut conversation.environment,
            variables: &mut data.vars,
            failures: &mut data.failures,
            heard: Heard::new(&mut exchange.message, &mut conversation.window, &mut self.took_sensitive),
            intent: &mut data.intent,
            matched: &mut exchange.matched,
            bindings: stack.bindings(),
            evaluation: &mut self.evaluation,
        };
        let report = data.on_completion.report().or_else(|| parents.report());
        let out = Output::new(&mut self.draft, &mut conversation.sent, &mut exchange.sent, report);
        let (attempts, unsettled, breaks) = (&mut data.attempts, &mut data.unsettled, &mut data.breaks);
        let (repairs, edges) = (&mut conversation.repairs, &mut self.edges);
        Parts {
            scope,
            out,
            stack,
            attempts,
            unsettled,
            last_reply: &mut self.last_reply,
            breaks,
            secrets: self.secrets,
            repairs,
            edges,
        }
    }

    fn scope(&mut self) -> FlowScope<'_> {
        self.parts().scope
    }

    fn with_gatherer<T>(&mut self, gather: &Gather, work: impl FnOnce(&mut Gatherer) -> T) -> T {
        let Parts { scope, out, attempts, unsettled, last_reply, .. } = &mut self.parts();
        work(&mut Gatherer { gather, attempts, unsettled, last_reply, scope, out })
    }

    fn with_call<T>(&mut self, site: &Arc<CallSite>, work: impl FnOnce(&mut ToolCall) -> T) -> T {
        let Parts { scope, out, stack, .. } = &mut self.parts();
        work(&mut ToolCall { site, scope, out, stack })
    }

    fn with_secure(&mut self, block: &Arc<Secure>, work: impl FnOnce(&mut SecureEntry) -> Next) -> Next {
        let Parts { scope, out, secrets, .. } = &mut self.parts();
        work(&mut SecureEntry { block, secrets, scope, out })
    }

    fn with_router(&mut self, question: &Question, work: impl FnOnce(&mut Router) -> Routed) -> Routed {
        let (mut choice, awaits_secret) = (self.state.conversation.intent_choice.take(), self.keeps_from_model());
        let routed = {
            let Parts { scope, out, .. } = &mut self.parts();
            work(&mut Router { question, choice: &mut choice, awaits_secret, scope, out })
        };
        self.state.conversation.intent_choice = choice;
        routed
    }

    /// Whether there is a model, and what the user says now may be a sensitive field's value.
    fn keeps_from_model(&mut self) -> bool {
        let Parts { scope, stack, .. } = &self.parts();
        let has_model = scope.environment.model || scope.environment.intent_model;
        has_model && stack.waits().filter_map(Wait::gather).any(|gather| awaits_secret(gather, scope))
    }

    fn trace(&mut self, event: Traced) {
        self.evaluation.trace(event);
    }

    fn say_built_in(&mut self, message: &BuiltIn) {
        let Parts { scope, out, .. } = &mut self.parts();
        out.say_built_in(message, scope);
    }

    /// Runs until the conversation waits or ends.
    fn run(&mut self) {
        let mut actions = 0;
        while self.state.conversation.ending.is_none() {
            let next = if self.evaluation.is_out_of_fuel() || self.draft.is_too_large() {
                self.fail_at_limit()
            } else if let Some(wait) = self.stack().waiting() {
                if wait.question().is_none() || self.may_wait_for_user() {
                    return;
                }
                continue;
            } else if actions >= MAX_ACTIONS || self.stack().depth() > MAX_STACK_DEPTH {
                self.exceed_iterations("the turn ran too many actions without waiting")
            } else if let Some(action) = self.current_action() {
                self.act(action)
            } else if self.stack().pop() {
                Next::Moved
            } else {
                Next::Halt
            };
            actions += 1;
            self.apply(next);
        }
    }

    /// False if something has to run first.
    fn may_wait_for_user(&mut self) -> bool {
        if self.fail_delegate("it would wait for the user") {
            return false;
        }
        let is_owed = std::mem::take(&mut self.state.conversation.exchange.owes_after_turn);
        let hook = self.agent().routines.after_turn.filter(|_| is_owed);
        hook.inspect(|&hook| self.stack().push(hook)).is_none()
    }

    fn apply(&mut self, next: Next) {
        let stack = self.stack();
        match next {
            Next::Continue => stack.advance(),
            Next::Run(block) => {
                stack.advance();
                stack.push(block);
            }
            Next::RunThenReturn(block) => {
                stack.set_progress(Progress::Begun);
                stack.push(block);
            }
            Next::Ask(question) => {
                stack.wait_for(Wait::User(question));
                self.state.conversation.intent_choice = None;
            }
            Next::Await(pending) => stack.wait_for(Wait::Caller(pending)),
            Next::Halt => self.halt(),
            Next::GiveUp(error) => {
                self.trace(error.event(None));
                self.announce(Announcement::Error);
                self.halt();
            }
            Next::Moved => {}
        }
    }

    fn act(&mut self, action: &'a Action) -> Next {
        match action {
            Action::Set(assignment) => self.scope().assign(assignment),
            Action::Clear(paths) => paths.iter().for_each(|path| self.scope().clear(path)),
            Action::Transform(transform) => self.scope().transform(transform),
            Action::Log { level, message } => {
                let Parts { scope, out, .. } = &mut self.parts();
                let message = message.render(scope);
                out.count(message.len());
                scope.trace(Traced::Log { level, message });
            }
            Action::Say(message) => {
                let Parts { scope, out, .. } = &mut self.parts();
                out.say(message, scope);
            }
            Action::Announce(announcement) => self.announce(*announcement),
            Action::Trace(event) => self.trace((**event).clone()),
            Action::AskByPrompt => self.last_reply.forget_failures(),
            Action::Stay(edge) => self.edges.push(edge.index()),
            Action::Constrain(checkpoint) => {
                let Parts { scope, stack, breaks, last_reply, .. } = &mut self.parts();
                if stack.is_fresh() && !breaks.check(*checkpoint, scope, stack) {
                    last_reply.forget_failures();
                    return Next::Moved;
                }
            }

            Action::Run(block) => return Next::Run(*block),
            Action::Choose(branches) => return self.scope().choose(branches).map_or(Next::Continue, Next::Run),
            Action::CountEntry => return self.count_entry(),
            Action::Gather(gather) => return self.gather(gather),
            Action::Secure(block) => return self.with_secure(block, |entry| entry.begin()),
            Action::Call(site) => return self.call(site),
            Action::Listen(listen) => return self.listen(listen),
            Action::Rest => return self.rest(),
            Action::Pause => return Next::Ask(Question::Pause),
            Action::Read => return self.read_after_hooks(),
            Action::Resume => return self.resume(),
            Action::KeepWaiting => return self.stack().unwind_to_question().map_or(Next::Halt, |_| Next::Moved),
            Action::CarryOn => return self.carry_on(),
            Action::Halt => return Next::Halt,
            Action::Linger(rule) => return self.linger(rule),
            Action::Go { edge, entry } => return self.go(*edge, *entry),
            Action::Reenter(entry) => return self.reenter(*entry),
            Action::Finish(edge) => return self.finish(*edge),
            Action::Once(name) => return self.once(name),
            Action::Escalate(escalate) => return self.escalate(escalate),
            Action::Handoff(handoff) => return self.hand_off(handoff),
            Action::Delegate(delegation) => return self.delegate(delegation),
            Action::Fail { code, message } => return self.fail(code, message),
        }
        Next::Continue
    }

    fn call(&mut self, site: &Arc<CallSite>) -> Next {
        let may_handle = self.may_handle();
        let arguments = match self.with_call(site, |call| call.begin(may_handle)) {
            ControlFlow::Continue(arguments) => arguments,
            ControlFlow::Break(next) => return next,
        };
        let Parts { scope, out, stack, breaks, last_reply, .. } = &mut self.parts();
        if stack.is_fresh() && !breaks.check_call(&site.tool, &arguments, scope, stack) {
            last_reply.forget_failures();
            return Next::Moved;
        }
        ToolCall { site, scope, out, stack }.make(arguments)
    }

    fn may_handle(&self) -> bool {
        self.state.conversation.exchange.reentries < MAX_REENTRIES
    }

    fn announce(&mut self, announcement: Announcement) {
        self.say_built_in(&match announcement {
            Announcement::Error => BuiltIn::Error,
            Announcement::ConstraintBlocked => BuiltIn::ConstraintBlocked,
            Announcement::Completion if self.state.active.data.on_completion != OnCompletion::End => return,
            Announcement::Completion => BuiltIn::Complete,
        });
    }

    fn remember(&mut self) {
        let kept = self.scope().remember();
        self.remembered.extend(kept);
    }

    /// The last action may have been cut short, so a call that it asked for is not made.
    fn fail_at_limit(&mut self) -> Next {
        self.draft.cancel_request();
        if self.evaluation.is_out_of_fuel() {
            self.exceed_iterations("the turn's expressions took too much work without waiting")
        } else {
            self.fail("turn_too_large", "the turn said or logged more than 8 MiB without waiting")
        }
    }

    fn exceed_iterations(&mut self, message: &str) -> Next {
        let step = self.scope().step_name().cloned();
        self.trace(Traced::IterationLimit { step });
        self.fail("flow_iteration_limit", message)
    }

    fn fail(&mut self, code: &str, message: &str) -> Next {
        self.end(Ending::Failed(Failure { code: code.to_owned(), message: message.to_owned() }))
    }

    /// Ends the conversation, and drops what only a live one needs.
    fn end(&mut self, ending: Ending) -> Next {
        self.state.conversation.ending = Some(ending);
        self.state.conversation.awaits_transfer = false;
        self.state.conversation.window.keep_last(0);
        self.state.conversation.repairs = Repairs::default();
        self.state.conversation.intent_choice = None;
        self.state.conversation.sent.withdraw_offers();
        self.state.active.stack = Stack::new(self.agent().routines.start);
        self.state.parents = Parents::default();
        Next::Moved
    }

    fn into_turn(mut self) -> Turn {
        if !self.stack().waiting().is_some_and(Wait::is_secure) {
            self.secrets.wipe();
        }
        self.fill_menus();
        let (status, question) = (self.state.status(), self.stack().question().cloned());
        if question.is_some() {
            self.remember();
            self.state.conversation.lingering = self.lingers.take();
        }
        let mut turn = {
            let Parts { scope, out, attempts, .. } = &mut self.parts();
            if question.is_some() {
                attempts.keep_only(scope.step_name());
            } else if status.is_final() {
                out.set_shown_form(None);
            }
            report::position(question.as_ref(), scope, out)
        };
        match &self.state.conversation.ending {
            Some(Ending::Escalated(escalation)) => turn.escalation = Some((**escalation).clone()),
            Some(Ending::HandedOff(handoff)) => turn.handoff = Some((**handoff).clone()),
            Some(Ending::Failed(failure)) => turn.failure = Some(failure.clone()),
            Some(Ending::Completed | Ending::Abandoned) | None => {}
        }
        turn.awaits_transfer = self.state.conversation.awaits_transfer;
        (turn.shown_input, turn.kept_input) = self.screened.take().map_or((None, None), |it| (it.shown, Some(it.kept)));
        let (program, agent) = (self.program, self.agent());
        let step = self.state.active.step.and_then(|step| agent.step(step)).map(|(_, step)| step);
        let waiting = self.state.parents.iter().flat_map(|parent| &program[parent.agent].button_handlers);
        let handlers = step.iter().flat_map(|step| &step.button_handlers).chain(&agent.button_handlers).chain(waiting);
        let handled = handlers.filter(|_| !status.is_final()).map(|handler| &*handler.id).collect();
        self.state.conversation.sent.keep_pressable(&handled, self.draft.rich());
        if status != Status::Tool {
            self.state.conversation.exchange = Exchange::default();
        }
        self.draft.write_to(&mut turn);
        (turn.trace, turn.unset_reads) = self.evaluation.into_reports();
        (turn.status, turn.took_sensitive) = (status, self.took_sensitive);
        (turn.remember, turn.edges) = (self.remembered, self.edges);
        if !status.is_final() {
            let repairs = &mut self.state.conversation.repairs;
            repairs.note_said(&turn.say, self.said);
            turn.listen.iter_mut().for_each(|listen| repairs.adjust(listen));
        }
        turn
    }
}
