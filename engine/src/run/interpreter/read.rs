//! Who takes a user's message: a digression, a sub-intent, a button's handler, the line itself, or the question that waits.

use std::sync::Arc;

use super::{Interpreter, Parts};
use crate::program::{BlockId, Digression, MessageWait, SecureOccasion};
use crate::run::gather::{keep_form_answers, overhear, with_menus, yes_or_no};
use crate::run::heard::{Medium, Stage};
use crate::run::output::{pressed_by_keys, pressed_by_text};
use crate::run::repair::{RepairNext, Repairer};
use crate::run::stack::{Next, Question, Wait};
use crate::run::variables::{FlowScope, object};
use crate::turn::Traced;
use crate::understand::Utterance;
use crate::value::{Name, Value};

/// A digression may itself wait, for the approval of a call. Another may interrupt that, but no deeper.
const MAX_NESTED_WAITS: usize = 2;

impl Interpreter<'_> {
    pub(super) fn read_after_hooks(&mut self) -> Next {
        let unread = self.scope().heard.message_at(Stage::Unread).cloned();
        let Some((message, question)) = unread.zip(self.stack().unwind_to_question()) else { return self.resume() };
        let last_said = self.last_said();
        let reply = self.scope().tokenise(&message.text).answering(&last_said);
        self.read(question, &reply, &message.medium)
    }

    /// The words of the question, against which a yes or a no is read.
    pub(super) fn last_said(&self) -> Name {
        self.state.conversation.repairs.last_said().last().cloned().unwrap_or_default()
    }

    /// The frame that waits on `question` is on top.
    pub(super) fn read(&mut self, question: Question, reply: &Utterance, medium: &Medium) -> Next {
        self.scope().heard.set_stage(Stage::Taken);
        let is_taken = match medium {
            Medium::Words => self.digress(&question, reply),
            Medium::Button(id) => self.press(id),
            Medium::Keys => false,
        };
        if is_taken {
            self.state.conversation.repairs.interrupt();
            return self.after_reading(Next::Moved);
        }
        let next = self.repair(&question, reply, medium).unwrap_or_else(|| self.answer(question, reply, medium));
        self.after_reading(next)
    }

    /// Takes a request to the line, or the answer to its check. None if the reply is neither.
    pub(super) fn repair(&mut self, question: &Question, reply: &Utterance, medium: &Medium) -> Option<Next> {
        let outcome = {
            let Parts { scope, out, stack, repairs, edges, unsettled, .. } = &mut self.parts();
            Repairer { question, repairs, scope, out, stack, edges, unsettled }.take(reply, medium)?
        };
        self.lingers = self.state.conversation.lingering.clone();
        match outcome {
            RepairNext::KeepWaiting => {}
            RepairNext::AskAgain => self.ask_again(question, false),
            RepairNext::SayAgain => self.ask_again(question, true),
            // Its words are no digits, so they fail a secure field as they are.
            RepairNext::Failure if matches!(question, Question::Secure { .. }) => return None,
            RepairNext::Failure => {
                let nothing = self.scope().tokenise("");
                return Some(self.answer(question.clone(), &nothing, &Medium::Keys));
            }
            RepairNext::Run(block) => self.stack().push(block),
            RepairNext::Gather(gather) => self.gather_again(&gather),
            RepairNext::Abandon(edge) => {
                self.take_edge(edge);
                return Some(self.abandon());
            }
        }
        Some(Next::Moved)
    }

    /// The question is made afresh, for its buttons and its SSML. The last turn's other messages go before it with
    /// `with_lead_in`, and stand in for a question that has no words of its own.
    pub(super) fn ask_again(&mut self, question: &Question, with_lead_in: bool) {
        let first = self.parts().out.said().len();
        self.repeat(question);
        let Parts { scope, out, repairs, .. } = &mut self.parts();
        if with_lead_in || out.said().len() == first {
            let is_unsaid = |text: &&Name| out.said().iter().all(|said| **said != ***text);
            let lead_in: Vec<_> = repairs.last_said().iter().filter(is_unsaid).collect();
            out.say_at(first, &lead_in, scope);
        }
    }

    fn answer(&mut self, question: Question, reply: &Utterance, medium: &Medium) -> Next {
        if *medium == Medium::Words {
            let Parts { scope, out, .. } = &mut self.parts();
            keep_form_answers(question.gather().map(|gather| &**gather), reply.text(), scope, out);
        }
        match question {
            Question::Field(gather) => {
                let outcome = self.with_gatherer(&gather, |it| it.answer(reply, medium));
                self.follow(&gather, outcome)
            }
            Question::Confirm(gather, asked) => {
                let outcome = self.with_gatherer(&gather, |it| it.answer_confirmation(asked, reply, medium));
                self.follow(&gather, outcome)
            }
            Question::Approval { site, unclear } => {
                let yes = yes_or_no(reply, medium, None, &self.scope()).map(|decision| decision.yes);
                self.with_call(&site, |call| call.answer_approval(yes, unclear))
            }
            Question::Buttons(listen) => self.answer_listen(&listen, reply.text(), medium),
            Question::Rest => self.rest_again(),
            // A secure answer never becomes a message.
            Question::Pause | Question::Secure { .. } => Next::Continue,
        }
    }

    /// Triggers and constraints see the stored values before anything else happens.
    pub(super) fn after_reading(&mut self, next: Next) -> Next {
        self.apply(next);
        let is_busy =
            self.state.conversation.ending.is_some() || matches!(self.stack().waiting(), Some(Wait::Caller(_)));
        if let Some(checks) = self.agent().routines.after_reading.filter(|_| !is_busy) {
            self.stack().push(checks);
        }
        Next::Moved
    }

    /// Tries the rules of a step at rest again.
    fn rest_again(&mut self) -> Next {
        let stack = self.stack();
        stack.jump(stack.top().next);
        Next::Moved
    }

    /// Starts the first digression or sub-intent that the message matches.
    fn digress(&mut self, question: &Question, reply: &Utterance) -> bool {
        let Parts { scope, stack, unsettled, .. } = &mut self.parts();
        if stack.waits().count() > MAX_NESTED_WAITS {
            return false;
        }
        let (own, sub_intents) = scope.step().map_or((&[][..], &[][..]), |step| (&step.digressions, &step.sub_intents));
        let (shared, category) = (&scope.agent.digressions, scope.heard.message().and_then(|it| it.intent.clone()));
        let mut matches = |digression: &&Digression| {
            (category.as_ref() == Some(&digression.intent) || digression.phrases.found_in(reply))
                && scope.allows(digression.condition.as_ref())
        };
        if let Some(digression) = own.iter().chain(shared).find(&mut matches) {
            if let Question::Field(gather) = question {
                overhear(gather, reply, unsettled, scope);
            }
            scope.trace(Traced::Digression { intent: digression.intent.clone() });
            stack.push(digression.body);
        } else if let Some(sub_intent) = sub_intents.iter().find(matches) {
            scope.trace(Traced::SubIntent { intent: sub_intent.intent.clone() });
            stack.push(sub_intent.body);
        } else {
            return false;
        }
        true
    }

    /// Starts the button's handler, if it has one.
    fn press(&mut self, id: &str) -> bool {
        let handler = button_handler(id, &mut self.scope());
        handler.map(|(body, action)| self.stack().push_bound(body, "_action", action)).is_some()
    }

    pub(super) fn listen(&mut self, listen: &Arc<MessageWait>) -> Next {
        let question = Question::Buttons(listen.clone());
        if !listen.on_input.is_empty() && self.scope().heard.message_at(Stage::Gathered).is_some() {
            self.scope().heard.set_stage(Stage::Taken);
            self.stack().wait_for(Wait::User(question));
            return self.branch_on_input(listen);
        }
        if !listen.needs_message && self.scope().allows(listen.exit_when.as_ref()) {
            return Next::Continue;
        }
        Next::Ask(question)
    }

    fn answer_listen(&mut self, listen: &MessageWait, text: &str, medium: &Medium) -> Next {
        let (offers, _) = self.state.conversation.sent.shown();
        let offer = if *medium == Medium::Keys { pressed_by_keys(offers, text) } else { pressed_by_text(offers, text) };
        if let Some(offer) = offer.cloned() {
            self.scope().heard.set_text(offer.value.into());
            if self.press(&offer.id) {
                return Next::Moved;
            }
        }
        self.branch_on_input(listen)
    }

    fn branch_on_input(&mut self, listen: &MessageWait) -> Next {
        let Parts { scope, out, stack, attempts, .. } = &mut self.parts();
        if let Some(body) = matching_branch(listen, scope) {
            stack.push(body);
            return Next::Moved;
        }
        let leaves_anyway = listen.has_then && !listen.on_input.is_empty();
        if listen.exit_when.as_ref().map_or(leaves_anyway, |condition| scope.holds(condition)) {
            return Next::Continue;
        }
        scope.trace(Traced::InputUnmatched { step: scope.step_name().cloned() });
        attempts.count(scope);
        if let Some(block) = attempts.exhausted(scope) {
            return Next::Run(block);
        }
        listen.question.iter().for_each(|question| out.say(question, scope));
        Next::Moved
    }

    /// Ends a branch or a button's handler that names no target.
    pub(super) fn carry_on(&mut self) -> Next {
        let Some(Question::Buttons(listen)) = self.stack().unwind_to_question() else { return self.resume() };
        let Parts { scope, attempts, .. } = &mut self.parts();
        match &listen.exit_when {
            Some(condition) if scope.holds(condition) => Next::Continue,
            Some(_) => {
                attempts.count(scope);
                attempts.exhausted(scope).map_or(Next::Moved, Next::Run)
            }
            None if listen.has_then => Next::Continue,
            None => Next::Moved,
        }
    }

    /// Goes back to the question that was interrupted.
    pub(super) fn resume(&mut self) -> Next {
        match self.stack().unwind_to_question() {
            None => return Next::Halt,
            Some(Question::Field(gather)) => self.gather_again(&gather),
            Some(Question::Rest) => return self.rest_again(),
            Some(Question::Pause) => return Next::Continue,
            Some(question) => self.repeat(&question),
        }
        Next::Moved
    }

    /// Says the question again, and changes nothing.
    pub(super) fn repeat(&mut self, question: &Question) {
        if let Some(check) = self.state.conversation.repairs.pending_check() {
            return self.say_built_in(&check);
        }
        if let Some(choice) = self.state.conversation.intent_choice.clone() {
            let Parts { scope, out, .. } = &mut self.parts();
            return choice.ask(scope, out);
        }
        match question {
            Question::Field(gather) => self.with_gatherer(gather, |it| it.repeat_prompt()),
            Question::Confirm(gather, confirmation) => {
                self.with_gatherer(gather, |it| confirmation.ask(&with_menus(gather, it.scope), it.scope, it.out))
            }
            Question::Approval { site, unclear } => _ = self.with_call(site, |call| call.ask_for_approval(*unclear)),
            Question::Buttons(listen) => {
                let Parts { scope, out, .. } = &mut self.parts();
                listen.question.iter().for_each(|question| out.say(question, scope));
            }
            Question::Secure { block, field, .. } => {
                let Parts { scope, out, .. } = &mut self.parts();
                for field in block.input.fields.iter().filter(|it| it.name == *field) {
                    let prompt = field.prompt(SecureOccasion::First, &scope.environment.locale);
                    out.in_voice([&field.voice], |out| out.say(prompt, scope));
                }
            }
            Question::Rest | Question::Pause => {}
        }
    }
}

/// The first handler for this button whose condition holds, with what it reads as `_action`.
pub(super) fn button_handler(id: &str, scope: &mut FlowScope) -> Option<(BlockId, Value)> {
    let own = scope.step().map_or(&[][..], |step| &step.button_handlers);
    let action = object([("id", id.into()), ("value", scope.heard.text())]);
    let mut handlers = own.iter().chain(&scope.agent.button_handlers).filter(|handler| &*handler.id == id);
    let handler =
        scope.with_bound("_action", action.clone(), |scope| handlers.find(|it| scope.allows(it.condition.as_ref())));
    handler.map(|handler| (handler.body, action))
}

/// Each `IF` gets a second try, forgiving case and closing punctuation, before the `ELSE`.
fn matching_branch(listen: &MessageWait, scope: &mut FlowScope) -> Option<BlockId> {
    let tested = listen.on_input.iter().take_while(|branch| branch.condition.is_some()).count();
    let (conditional, otherwise) = listen.on_input.split_at_checked(tested)?;
    let chosen = scope.choose(conditional).or_else(|| {
        let typed = scope.heard.message()?.text.clone();
        let plain =
            Some(typed.trim_end_matches(['.', '!', '?']).trim_end().to_lowercase()).filter(|it| **it != *typed)?;
        scope.heard.set_text(plain.into());
        let body = scope.choose(conditional);
        scope.heard.set_text(typed);
        body
    });
    chosen.or_else(|| otherwise.first().map(|branch| branch.body))
}
