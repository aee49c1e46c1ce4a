//! The one interpreter. A [`Machine`] lives for one turn; its other methods are in the files beside this one.

use super::ask::Missing;
use super::secure::Secrets;
use super::stack::{Progress, Stack, Waiting};
use super::state::{Activation, Conversation, Ending, State};
use crate::program::{Action, Agent, BlockId, Branch, Compiled, Step, Voice};
use crate::turn::{Details, Event, Failure, Turn};
use crate::value::{Name, Value};

/// Actions in one turn. Steps have their own limit; this one ends loops within a step, such as a tool that calls itself.
const MAX_ACTIONS: u32 = 2_000_000;
const MAX_STACK_DEPTH: usize = 200;
/// Bytes said and logged in one turn.
pub(super) const MAX_OUTPUT: usize = 8 << 20;
/// The work of all the expressions and messages of one turn.
const FUEL: usize = 500_000_000;
/// Enough for a turn that takes a reply, leaves its step and ends in the next.
const USUAL_EVENTS: usize = 9;

pub(crate) struct Machine<'a> {
    pub(super) program: &'a Compiled,
    /// The active agent's code.
    pub(super) agent: &'a Agent,
    pub(super) conversation: &'a mut Conversation,
    pub(super) active: &'a mut Activation,
    pub(super) parents: &'a mut Vec<Activation>,
    pub(super) secrets: &'a mut Secrets,
    pub(super) turn: Turn,
    pub(super) fuel: usize,
    pub(super) scratch: Scratch<'a>,
}

/// What matters only until this turn ends.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    /// Fields that the reply failed, with the reason, until the re-ask is said.
    pub(super) failed: Vec<(Name, Name)>,
    /// The reply stored nothing.
    pub(super) unanswered: bool,
    /// The missing fields, when they were last judged.
    pub(super) missing: Missing<'a>,
    /// The field whose question ends the turn.
    pub(super) asking: Option<&'a Name>,
    /// The voice settings of the field or tool that is being asked about.
    pub(super) voice: Option<&'a Voice>,
    /// The silence policy's own settings, while its messages are said.
    pub(super) silence_voice: Vec<&'a Voice>,
    /// On voice, whether the last message may be interrupted, and its own settings.
    pub(super) last_spoken: Option<(bool, Voice)>,
    pub(super) output: usize,
    /// No less than the weight of the active agent's large variables, once they have been weighed.
    pub(super) held: Option<usize>,
    pub(super) in_condition: bool,
    /// What is being rendered will not be said, so its faults are not reported.
    pub(super) quiet: bool,
    pub(super) judging_fields: bool,
    /// The `TERMINAL: false` rule that ends this turn.
    pub(super) lingers: Option<Name>,
    pub(super) locale_depth: u32,
    /// What the model has just answered, until it is read.
    pub(super) model_answer: Option<Value>,
}

/// What the interpreter does after an action.
#[must_use]
pub(super) enum Next {
    /// Go on to the next action.
    Continue,
    /// Run this block, then go on.
    Run(BlockId),
    /// Run this block, then this action again, as [`Progress::Begun`].
    RunThenReturn(BlockId),
    Wait(Waiting),
    /// The action has set the stack itself.
    Moved,
}

impl<'a> Machine<'a> {
    // A machine is large, so it is built where it is used.
    #[inline]
    pub(crate) fn new(program: &'a Compiled, state: &'a mut State, secrets: &'a mut Secrets) -> Self {
        let State { conversation, active, parents } = state;
        let turn = Turn { trace: Vec::with_capacity(USUAL_EVENTS), ..Turn::default() };
        Self {
            program,
            agent: &program[active.agent],
            conversation,
            active,
            parents,
            secrets,
            turn,
            fuel: FUEL,
            scratch: Scratch::default(),
        }
    }

    /// Runs until the conversation waits or ends.
    pub(super) fn run(&mut self) {
        let mut actions = 0;
        while self.conversation.ending.is_none() {
            if self.fuel == 0 || self.scratch.output > MAX_OUTPUT {
                self.fail_at_limit();
                break;
            }
            if let Some(waiting) = self.active.stack.waiting() {
                if waiting.is_for_tool() || self.may_wait_for_user() {
                    break;
                }
                continue;
            }
            actions += 1;
            let next = if actions > MAX_ACTIONS || self.active.stack.depth() > MAX_STACK_DEPTH {
                self.exceed_iterations("the turn ran too many actions without waiting")
            } else if let Some(action) = self.current_action() {
                self.act(action)
            } else if self.active.stack.pop() {
                Next::Moved
            } else {
                self.halt()
            };
            self.apply(next);
        }
        self.finish_turn();
    }

    /// The last action may have been cut short, so a call that it asked for is not made.
    #[cold]
    fn fail_at_limit(&mut self) {
        self.turn.tool = None;
        let next = if self.fuel == 0 {
            self.exceed_iterations("the turn's expressions took too much work without waiting")
        } else {
            self.fail("turn_too_large", "the turn said or logged more than 8 MiB without waiting")
        };
        self.apply(next);
    }

    /// False if something has to run first.
    fn may_wait_for_user(&mut self) -> bool {
        if self.fail_delegate("it would wait for the user") {
            return false;
        }
        let owed = std::mem::take(&mut self.conversation.exchange.owes_after_turn);
        let hook = self.agent.routines.after_turn.filter(|_| owed);
        hook.inspect(|&hook| self.active.stack.push(hook)).is_none()
    }

    pub(super) fn apply(&mut self, next: Next) {
        let stack = &mut self.active.stack;
        match next {
            Next::Continue => stack.top.advance(),
            Next::Run(block) => {
                stack.top.advance();
                stack.push(block);
            }
            Next::RunThenReturn(block) => {
                stack.top.state.progress = Progress::Begun;
                stack.push(block);
            }
            Next::Wait(waiting) => stack.top.state.waiting = Some(waiting),
            Next::Moved => {}
        }
    }

    fn act(&mut self, action: &'a Action) -> Next {
        match action {
            Action::Set(assignment) => self.assign(assignment),
            Action::Clear(paths) => paths.iter().for_each(|path| self.clear(path)),
            Action::Transform(transform) => self.transform(transform),
            Action::Log { level, message } => {
                let message = message.render(self);
                self.scratch.output += message.len();
                self.trace("log").with("level", *level).with("message", message);
            }
            Action::Say(message) => self.say(message),
            Action::Announce(announcement) => self.announce(*announcement),
            Action::Trace(name, detail) => {
                let event = self.trace(name);
                if let Some((key, value)) = detail {
                    event.with(key, value);
                }
            }
            Action::AskByPrompt => self.scratch.failed.clear(),
            Action::Stay(edge) => self.turn.edges.push(edge.index()),

            Action::Run(block) => return Next::Run(*block),
            Action::Choose(branches) => return self.choose(branches).map_or(Next::Continue, Next::Run),
            Action::Constrain(checkpoint) => return self.constrain(*checkpoint),
            Action::CountEntry => return self.count_entry(),
            Action::Gather(gather) => return self.gather(gather),
            Action::Secure(secure) => return self.begin_secure(secure),
            Action::Call(site) => return self.call(site),
            Action::Listen(listen) => return self.listen(listen),
            Action::Rest => return self.rest(),
            Action::Pause => return Next::Wait(Waiting::Message),
            Action::Read => return self.read_after_hooks(),
            Action::Resume => return self.resume(),
            Action::KeepWaiting => return self.keep_waiting(),
            Action::CarryOn => return self.carry_on(),
            Action::Halt => return self.halt(),
            Action::Linger(rule) => return self.linger(rule),
            Action::Go { edge, entry } => return self.go(*edge, *entry),
            Action::Reenter(entry) => return self.reenter(*entry),
            Action::Finish(edge) => return self.finish(*edge),
            Action::Escalate(escalate) => return self.escalate(escalate),
            Action::Handoff(handoff) => return self.hand_off(handoff),
            Action::Delegate(delegation) => return self.delegate(delegation),
            Action::Fail { code, message } => return self.fail(code, message),
        }
        Next::Continue
    }

    pub(super) fn choose(&mut self, branches: &[Branch]) -> Option<BlockId> {
        branches.iter().find(|branch| self.allows(branch.condition.as_ref())).map(|branch| branch.body)
    }

    pub(super) fn current_action(&self) -> Option<&'a Action> {
        let top = &self.active.stack.top;
        self.agent[top.block].get(top.next)
    }

    /// Whether the current action is running for the first time.
    pub(super) fn is_fresh(&self) -> bool {
        matches!(self.active.stack.top.state.progress, Progress::Fresh)
    }

    pub(super) fn step(&self) -> Option<&'a Step> {
        self.agent.step(self.active.step?).map(|(_, step)| step)
    }

    /// None outside a FLOW.
    pub(super) fn step_name(&self) -> Option<&'a Name> {
        self.agent.step(self.active.step.filter(|_| self.agent.has_flow)?).map(|(name, _)| name)
    }

    pub(super) fn trace(&mut self, name: &'static str) -> &mut Details {
        self.turn.trace.push_mut(Event::new(name)).details_mut()
    }

    /// An event about the current step.
    pub(super) fn trace_step(&mut self, name: &'static str) -> &mut Details {
        let step = self.step_name();
        self.trace(name).with("step", step)
    }

    #[cold]
    pub(super) fn fail(&mut self, code: &str, message: &str) -> Next {
        self.end(Ending::Failed(Failure { code: code.to_owned(), message: message.to_owned() }))
    }

    #[cold]
    pub(super) fn exceed_iterations(&mut self, message: &str) -> Next {
        const CODE: &str = "flow_iteration_limit";
        self.trace_step(CODE);
        self.fail(CODE, message)
    }

    /// Ends the conversation, and drops what only a live one needs.
    pub(super) fn end(&mut self, ending: Ending) -> Next {
        self.conversation.ending = Some(ending);
        self.conversation.window.clear();
        self.conversation.offers.clear();
        self.active.stack = Stack::new(self.agent.routines.start);
        self.parents.clear();
        Next::Moved
    }
}
