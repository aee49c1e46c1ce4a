//! Who takes a user's message: a digression, a sub-intent, the GATHER, a button or `ON_INPUT`.

use super::machine::{Machine, Next};
use super::offer::{pressed_by_keys, pressed_by_text};
use super::scope::object;
use super::stack::Waiting;
use super::state::{Medium, Stage, UserMessage};
use crate::program::{Action, BlockId, Digression, Listen};
use crate::understand::Utterance;
use crate::value::{Name, Value};

/// A digression may itself wait, for the approval of a call. Another may interrupt that, but no deeper.
const MAX_NESTED_WAITS: usize = 2;

impl<'a> Machine<'a> {
    pub(super) fn set_stage(&mut self, stage: Stage) {
        if let Some(message) = &mut self.conversation.exchange.message {
            message.stage = stage;
        }
    }

    fn message_at(&self, stage: Stage) -> Option<UserMessage> {
        self.conversation.exchange.message.as_ref().filter(|message| message.stage == stage).cloned()
    }

    pub(super) fn classify_intent(&mut self) {
        let (Some(intents), Some(message)) = (&self.agent.intents, &mut self.conversation.exchange.message) else {
            return;
        };
        if message.medium == Medium::Words {
            message.intent = intents.classify(&Utterance::new(&message.text)).cloned();
            self.active.data.intent = message.intent.clone().or(self.active.data.intent.take());
        }
    }

    pub(super) fn read_after_hooks(&mut self) -> Next {
        match self.message_at(Stage::Unread) {
            Some(_) if self.active.stack.unwind_to_wait() => self.read(),
            _ => self.resume(),
        }
    }

    /// The frame that waits is on top.
    pub(super) fn read(&mut self) -> Next {
        let Some(message) = self.message_at(Stage::Unread) else { return Next::Moved };
        self.set_stage(Stage::Taken);
        let reply = Utterance::new(&message.text);
        let action = self.current_action();
        let gather = if let Some(Action::Gather(gather)) = action { Some(&**gather) } else { None };
        if message.medium == Medium::Words {
            if self.digress(&reply, message.intent.as_ref()) {
                return self.after_reading(Next::Moved);
            }
            self.keep_form_answers(&message.text, gather);
        }
        if let Medium::Button(id) = &message.medium
            && self.press(id)
        {
            return self.after_reading(Next::Moved);
        }
        let next = match (self.active.stack.waiting().cloned(), action) {
            (Some(Waiting::Confirmation { pending, unclear }), Some(Action::Gather(gather))) => {
                self.answer_confirmation(gather, (pending, unclear), &reply, &message.medium)
            }
            (Some(Waiting::Suggestion(proposal)), Some(Action::Gather(gather))) => {
                self.answer_suggestion(gather, proposal, &reply, &message.medium)
            }
            (_, Some(Action::Gather(gather))) => self.answer(gather, &reply, &message.medium),
            (Some(Waiting::Approval { unclear }), Some(Action::Call(site))) => {
                self.answer_approval(site, unclear, &reply, &message.medium)
            }
            (_, Some(Action::Listen(listen))) => self.answer_listen(listen, &message),
            _ => self.stop_waiting(),
        };
        self.after_reading(next)
    }

    /// Triggers and constraints see the stored values before anything else happens.
    pub(super) fn after_reading(&mut self, next: Next) -> Next {
        self.apply(next);
        let stack = &mut self.active.stack;
        let is_busy = self.conversation.ending.is_some() || stack.waiting().is_some_and(Waiting::is_for_tool);
        if let Some(checks) = self.agent.routines.after_reading.filter(|_| !is_busy) {
            stack.push(checks);
        }
        Next::Moved
    }

    /// Goes on from a pause, or tries the rules of a step at rest again.
    fn stop_waiting(&mut self) -> Next {
        if !matches!(self.current_action(), Some(Action::Rest)) {
            return Next::Continue;
        }
        let top = &mut self.active.stack.top;
        top.jump(top.next);
        Next::Moved
    }

    /// Starts the first digression or sub-intent that the message matches.
    fn digress(&mut self, reply: &Utterance, category: Option<&Name>) -> bool {
        if self.active.stack.frames().filter(|frame| frame.state.waiting.is_some()).count() > MAX_NESTED_WAITS {
            return false;
        }
        let (own, sub_intents) = self.step().map_or((&[][..], &[][..]), |step| (&step.digressions, &step.sub_intents));
        let digressions = own.iter().chain(&self.agent.digressions).map(|digression| ("digression", digression));
        let mut candidates = digressions.chain(sub_intents.iter().map(|sub_intent| ("sub_intent", sub_intent)));
        let mut matches = |digression: &Digression| {
            (category == Some(&digression.intent) || digression.phrases.found_in(reply))
                && self.allows(digression.condition.as_ref())
        };
        let Some((event, digression)) = candidates.find(|(_, digression)| matches(digression)) else { return false };
        if let ("digression", Some(Waiting::Answer), Some(Action::Gather(gather))) =
            (event, self.active.stack.waiting(), self.current_action())
        {
            self.overhear(gather, reply);
        }
        self.trace(event).with("intent", &digression.intent);
        self.active.stack.push(digression.body);
        true
    }

    /// The first handler for this button whose condition holds, with what it reads as `_action`.
    pub(super) fn button_handler(&mut self, id: &str) -> Option<(BlockId, Value)> {
        let own = self.step().map_or(&[][..], |step| &step.button_handlers);
        let action = object([("id", id.into()), ("value", self.message_text())]);
        let mut handlers = own.iter().chain(&self.agent.button_handlers).filter(|handler| &*handler.id == id);
        let handler = self
            .with_bound("_action", action.clone(), |machine| handlers.find(|it| machine.allows(it.condition.as_ref())));
        handler.map(|handler| (handler.body, action))
    }

    #[inline(never)]
    fn press(&mut self, id: &str) -> bool {
        self.button_handler(id).map(|(body, action)| self.active.stack.push_bound(body, "_action", action)).is_some()
    }

    pub(super) fn listen(&mut self, listen: &'a Listen) -> Next {
        if !listen.on_input.is_empty() && self.message_at(Stage::Gathered).is_some() {
            self.set_stage(Stage::Taken);
            self.active.stack.top.state.waiting = Some(Waiting::Message);
            return self.branch_on_input(listen);
        }
        if !listen.needs_message && self.allows(listen.exit_when.as_ref()) {
            return Next::Continue;
        }
        Next::Wait(Waiting::Message)
    }

    #[inline(never)]
    fn answer_listen(&mut self, listen: &'a Listen, message: &UserMessage) -> Next {
        let offers = &self.conversation.offers;
        let offer = match message.medium {
            Medium::Keys => pressed_by_keys(offers, &message.text),
            _ => pressed_by_text(offers, &message.text),
        };
        if let Some(offer) = offer.cloned() {
            self.replace_input(offer.value.into());
            if self.press(&offer.id) {
                return Next::Moved;
            }
        }
        self.branch_on_input(listen)
    }

    fn replace_input(&mut self, text: Name) -> Option<Name> {
        self.conversation.exchange.message.as_mut().map(|message| std::mem::replace(&mut message.text, text))
    }

    fn branch_on_input(&mut self, listen: &'a Listen) -> Next {
        if let Some(body) = self.matching_branch(listen) {
            self.active.stack.push(body);
            return Next::Moved;
        }
        let leaves = match &listen.exit_when {
            Some(condition) => self.holds(condition),
            None => listen.has_then && !listen.on_input.is_empty(),
        };
        if leaves {
            return Next::Continue;
        }
        self.count_attempt();
        self.exhaust_attempts().unwrap_or_else(|| {
            self.repeat_question();
            Next::Moved
        })
    }

    /// Each `IF` gets a second try, forgiving case and closing punctuation, before the `ELSE`.
    fn matching_branch(&mut self, listen: &Listen) -> Option<BlockId> {
        let tested = listen.on_input.iter().take_while(|branch| branch.condition.is_some()).count();
        let (conditional, otherwise) = listen.on_input.split_at_checked(tested)?;
        let exact = self.choose(conditional);
        let forgiven = exact.or_else(|| {
            let typed = &self.conversation.exchange.message.as_ref()?.text;
            let plain = typed.trim_end_matches(['.', '!', '?']).trim_end().to_lowercase();
            let typed = (*plain != **typed).then(|| self.replace_input(plain.into()))??;
            let body = self.choose(conditional);
            self.replace_input(typed);
            body
        });
        forgiven.or_else(|| otherwise.first().map(|branch| branch.body))
    }

    pub(super) fn carry_on(&mut self) -> Next {
        if !self.active.stack.unwind_to_wait() {
            return self.halt();
        }
        let Some(Action::Listen(listen)) = self.current_action() else { return self.resume() };
        match &listen.exit_when {
            Some(condition) if self.holds(condition) => Next::Continue,
            Some(_) => {
                self.count_attempt();
                self.exhaust_attempts().unwrap_or(Next::Moved)
            }
            None if listen.has_then => Next::Continue,
            None => Next::Moved,
        }
    }

    pub(super) fn resume(&mut self) -> Next {
        if !self.active.stack.unwind_to_wait() {
            return self.halt();
        }
        match (self.active.stack.waiting(), self.current_action()) {
            (Some(Waiting::Answer), Some(Action::Gather(gather))) => self.ask_or_go_on(gather),
            (_, Some(Action::Rest | Action::Pause)) => return self.stop_waiting(),
            _ => self.repeat_question(),
        }
        Next::Moved
    }

    /// Says again what the session waits on, and changes nothing.
    pub(super) fn repeat_question(&mut self) {
        match (self.active.stack.waiting().cloned(), self.current_action()) {
            (Some(Waiting::Confirmation { pending, .. }), Some(Action::Gather(gather))) => {
                self.ask_to_confirm(gather, &pending)
            }
            (Some(Waiting::Suggestion(proposal)), Some(Action::Gather(gather))) => self.suggest(gather, &proposal),
            (_, Some(Action::Gather(gather))) => self.repeat_prompt(gather),
            (_, Some(Action::Call(site))) => self.ask_for_approval(site),
            (_, Some(Action::Listen(listen))) => listen.question.iter().for_each(|question| self.say(question)),
            _ => {}
        }
    }
}
