//! The way in: each input is refused before anything changes, or handed to the part that waits for it.

use zeroize::Zeroizing;

use super::read::button_handler;
use super::state::{Ending, State};
use super::{Interpreter, Parts};
use crate::input::{Input, Press, Refusal, Speech};
use crate::language::BuiltIn;
use crate::program::{Announcement, Compiled};
use crate::run::calls::Secrets;
use crate::run::gather::{ACCEPT, Consultation, DECLINE, Inquiry, dormant_fields, holds_secret};
use crate::run::heard::{Medium, UserMessage};
use crate::run::output::{Keyed, Silence, silence, silence_voices, voice_layers, without_terminator};
use crate::run::repair::Said;
use crate::run::routing::Routed;
use crate::run::stack::{FlowError, Next, Pending, Question, Wait};
use crate::run::variables::Writer;
use crate::time::Timestamp;
use crate::turn::{Traced, Turn};
use crate::understand::Utterance;
use crate::value::{Object, Value};

/// Runs a new conversation's first turn.
pub(crate) fn start(program: &Compiled, state: &mut State, vars: &Object) -> Turn {
    let secrets = &mut Secrets::default();
    let mut interpreter = Interpreter::new(program, state, secrets);
    let mut scope = interpreter.scope();
    scope.restore_initial(&scope.agent.memory.initial);
    for (name, value) in vars {
        let merged = overlay(scope.variables.get(name), value.clone());
        scope.write_variable(name, merged, Writer::System);
    }
    interpreter.run();
    interpreter.into_turn()
}

/// `start.vars` over a default, key by key, so that giving `user.name` keeps the default of `user.tier`.
fn overlay(default: Option<&Value>, given: Value) -> Value {
    let (Some(default), Some(given)) = (default.and_then(Value::as_object), given.as_object()) else { return given };
    let mut merged = default.clone();
    for (key, value) in given {
        merged.insert(key.clone(), overlay(default.get(key), value.clone()));
    }
    merged.into()
}

/// Runs the turn that answers `input`. A refusal leaves the state as it was.
pub(crate) fn receive(
    program: &Compiled,
    state: &mut State,
    secrets: &mut Secrets,
    input: Input,
    now: Option<Timestamp>,
) -> Result<Turn, Refusal> {
    input.check_limits()?;
    let wait = state.active.stack.waiting().cloned();
    let awaits_transfer = state.conversation.awaits_transfer;
    check_expected(&input, wait.as_ref(), awaits_transfer)?;
    let outcome = match &input {
        Input::ToolResult(json) => {
            Ok(Value::from_json(json).map_err(|it| Refusal::too_large(format!("`tool_result`: {it}")))?)
        }
        Input::ToolError(error) => Err(error.clone().into()),
        _ => Ok(Value::Null),
    };
    // Whether a button is taken depends on its handlers' conditions, so it can be refused after they have run.
    let before = matches!(input, Input::Action(_)).then(|| state.clone());
    if let Some(now) = now.filter(|_| wait.is_some() || (awaits_transfer && matches!(input, Input::Transfer(_)))) {
        state.conversation.environment.now = state.conversation.environment.now.moved_to(now);
    }
    let mut interpreter = Interpreter::new(program, state, secrets);
    interpreter.fill_menus();
    let next = match interpreter.stack().waiting().cloned() {
        None if let Input::Transfer(outcome) = input => Ok(interpreter.take_transfer_outcome(outcome)),
        None if awaits_transfer && input == Input::Hangup => Ok(interpreter.end_for_good()),
        None => Ok(interpreter.take_after_the_end(&input)),
        Some(_) if input == Input::Hangup => Ok(interpreter.abandon()),
        Some(Wait::Caller(pending)) => {
            interpreter.screen_outcome(&input);
            Ok(interpreter.take_outcome(pending, outcome))
        }
        Some(Wait::User(question)) => interpreter.take_answer(question, input),
    };
    let turn = next.map(|next| {
        interpreter.apply(next);
        interpreter.run();
        interpreter.into_turn()
    });
    if let (Err(_), Some(before)) = (&turn, before) {
        *state = before;
    }
    turn
}

/// Ends the conversation as abandoned, however it stands.
pub(crate) fn abandon(program: &Compiled, state: &mut State, secrets: &mut Secrets) -> Turn {
    let mut interpreter = Interpreter::new(program, state, secrets);
    let next = interpreter.abandon();
    interpreter.apply(next);
    interpreter.into_turn()
}

fn check_expected(input: &Input, wait: Option<&Wait>, awaits_transfer: bool) -> Result<(), Refusal> {
    let awaits_tool = matches!(wait, Some(Wait::Caller(_)));
    let awaits_secret = matches!(wait, Some(Wait::User(Question::Secure { .. })));
    Err(match input {
        Input::Transfer(_) if !awaits_transfer => Refusal::unexpected("the flow awaits no transfer's outcome"),
        Input::ToolResult(_) | Input::ToolError(_) if !awaits_tool => Refusal::unexpected("no tool call is pending"),
        Input::ToolResult(_) | Input::ToolError(_) | Input::Hangup => return Ok(()),
        _ if awaits_tool => Refusal::unexpected("a tool call is pending: send `tool_result`, `tool_error` or `hangup`"),
        Input::Secure(_) if !awaits_secret => Refusal::unexpected("no SECURE_INPUT is waiting for an answer"),
        Input::Action(_) if awaits_secret => Refusal::unexpected("a SECURE_INPUT is waiting: send `secure`"),
        Input::Dtmf(keys) if !keys.chars().all(|key| key.is_ascii_digit() || matches!(key, '*' | '#')) => {
            Refusal::invalid("`dtmf` holds only the keys 0 to 9, * and #")
        }
        _ => return Ok(()),
    })
}

impl Interpreter<'_> {
    fn take_after_the_end(&mut self, input: &Input) -> Next {
        self.screen_late(input);
        if matches!(self.state.conversation.ending, Some(Ending::Completed)) && *input != Input::Hangup {
            // An ended session never changes, whatever the message computes or offers.
            let before = self.state.conversation.clone();
            self.announce(Announcement::Completion);
            self.state.conversation = before;
        }
        Next::Moved
    }

    pub(super) fn abandon(&mut self) -> Next {
        self.scope().clear_transient();
        self.end(Ending::Abandoned)
    }

    fn take_outcome(&mut self, pending: Pending, outcome: Result<Value, FlowError>) -> Next {
        self.said = Said::Continued;
        self.stack().stop_waiting();
        match pending {
            Pending::Call(site) => self.with_call(&site, |call| call.take_outcome(outcome)),
            Pending::Inquiry(gather, inquiry) => {
                let is_about_reply = !matches!(inquiry, Inquiry::Model(Consultation::Window));
                let outcome = self.with_gatherer(&gather, |it| it.resume(inquiry, &outcome.unwrap_or_default()));
                let next = self.follow(&gather, outcome);
                if is_about_reply { self.after_reading(next) } else { next }
            }
            Pending::Intent(question, message) => {
                self.stack().wait_for(Wait::User(question.clone()));
                let routed =
                    self.with_router(&question, |router| router.resume(*message, &outcome.unwrap_or_default()));
                self.follow_route(question, routed)
            }
            Pending::SecureCheck { block, field, failures, check } => {
                self.with_secure(&block, |entry| entry.checked(&field, failures, check, outcome.ok()))
            }
            Pending::SecureDelivery(block) => self.with_secure(&block, |entry| entry.delivered(outcome.ok())),
        }
    }

    fn take_answer(&mut self, question: Question, mut input: Input) -> Result<Next, Refusal> {
        if let Question::Secure { block, field, failures } = &question {
            let transcripts: Vec<_> =
                input.transcripts_mut().map(|text| Zeroizing::new(std::mem::take(text))).collect();
            let answer = transcripts.first().map(|text| text.as_str());
            if let Some(next) = self.repair_secure(&question, answer) {
                return Ok(next);
            }
            self.stack().stop_waiting();
            let next = self.with_secure(block, |entry| entry.answer(field, *failures, answer));
            self.state.conversation.sent.secure_broke_off = matches!(next, Next::Run(_));
            return Ok(next);
        }
        Ok(match input {
            Input::Text(text) => self.take_message(question, UserMessage::new(&text, Medium::Words)),
            Input::Speech(Speech { text, alternatives, confidence }) => self.take_message(
                question,
                UserMessage { alternatives, confidence, ..UserMessage::new(&text, Medium::Words) },
            ),
            Input::Dtmf(keys) => self.take_keys(question, &keys),
            Input::Action(press) => self.take_press(question, press)?,
            // The other inputs have been refused or dealt with before this.
            _ => self.take_silence(&question),
        })
    }

    /// A secure answer never becomes a message, so a request to the line is looked for here. None for a silence.
    fn repair_secure(&mut self, question: &Question, answer: Option<&str>) -> Option<Next> {
        let Some(answer) = answer else {
            self.state.conversation.repairs.interrupt();
            return self.end_pause(question);
        };
        self.state.conversation.repairs.begin_reply();
        self.scope().heard.note_sensitive(true);
        let medium = if answer.contains(char::is_alphabetic) { Medium::Words } else { Medium::Keys };
        let reply = self.scope().tokenise(answer.trim().trim_end_matches('#'));
        let next = self.repair(question, &reply, &medium);
        reply.wipe();
        next
    }

    /// The silence after "hold on" counts nothing.
    fn end_pause(&mut self, question: &Question) -> Option<Next> {
        let was_paused = self.state.conversation.repairs.end_pause();
        was_paused.then(|| self.ask_again(question, false)).map(|()| Next::Moved)
    }

    fn take_keys(&mut self, question: Question, keys: &str) -> Next {
        let mut scope = self.scope();
        let asked = question.field(&mut scope);
        let layers = voice_layers(asked.map(|field| &field.voice), &scope);
        match without_terminator(keys, &layers, asked.map(|field| &field.spec)) {
            Keyed::Keys(keys) => self.take_message(question, UserMessage::new(keys, Medium::Keys)),
            Keyed::Silence => self.take_silence(&question),
        }
    }

    fn take_press(&mut self, question: Question, press: Press) -> Result<Next, Refusal> {
        let confirms = matches!(question, Question::Confirm(..)) && [ACCEPT, DECLINE].contains(&press.id.as_str());
        let (sent, id) = (&self.state.conversation.sent, press.id.as_str());
        let value = &if confirms { press.value.clone().unwrap_or_else(|| id.into()) } else { sent.value_of(&press)? };
        let is_shown = sent.shown().0.iter().any(|offer| offer.id == id);
        self.state.conversation.exchange.message = Some(UserMessage::new(value, Medium::Words));
        if confirms || button_handler(id, &mut self.scope()).is_some() {
            Ok(self.take_message(question, UserMessage::new(value, Medium::Button(id.into()))))
        } else if is_shown {
            Ok(self.take_message(question, UserMessage { is_pressed: true, ..UserMessage::new(value, Medium::Words) }))
        } else {
            Err(Refusal::new("unknown_action", "that button is not on offer any more, and no handler takes it"))
        }
    }

    fn take_message(&mut self, question: Question, mut message: UserMessage) -> Next {
        let (text, medium) = (message.text.clone(), message.medium.clone());
        let last_said = self.last_said();
        let Parts { mut scope, mut out, .. } = self.parts();
        let mut reply = scope.tokenise(&text).answering(&last_said);
        message.sensitive = question.gather().is_some_and(|gather| {
            gather.fields.values().any(|field| scope.is_sensitive(field))
                && holds_secret(gather, question.field(&mut scope), &reply, &medium, &mut scope, &mut out)
        });
        message.dormant = question.gather().map(|gather| dormant_fields(gather, &mut scope)).unwrap_or_default();
        self.screen(&question, &reply, &mut message);
        let screened = message.text.clone();
        if screened != text {
            reply = self.scope().tokenise(&screened).answering(&last_said);
        }
        let answers_check = self.state.conversation.repairs.pending_check().is_some();
        self.state.conversation.silences = 0;
        self.state.conversation.repairs.begin_reply();
        match self.with_router(&question, |router| router.route(message, &reply, answers_check)) {
            Routed::Read(message) if message.text == screened => self.hear(question, message, &reply),
            routed => self.follow_route(question, routed),
        }
    }

    fn follow_route(&mut self, question: Question, routed: Routed) -> Next {
        match routed {
            Routed::Read(message) => {
                let (text, last_said) = (message.text.clone(), self.last_said());
                let reply = self.scope().tokenise(&text).answering(&last_said);
                self.hear(question, message, &reply)
            }
            Routed::Asked => {
                self.state.conversation.repairs.interrupt();
                Next::Moved
            }
            Routed::Consulting(message) => Next::Await(Pending::Intent(question, Box::new(message))),
        }
    }

    /// Lets the hooks and then the question read a message whose intent is settled.
    fn hear(&mut self, question: Question, message: UserMessage, reply: &Utterance) -> Next {
        let (withheld, medium) = (self.keeps_from_model(), message.medium.clone());
        let mut scope = self.scope();
        *scope.intent = message.intent.clone().or(scope.intent.take());
        scope.heard.take(message, scope.program, withheld);
        self.state.conversation.exchange.owes_after_turn = true;
        self.mark_visited();
        // A hook that itself asks the user, to approve a call, does not run again for the answer.
        let Some(hooks) = self.agent().routines.before_reading.filter(|&hooks| !self.stack().is_running(hooks)) else {
            return self.read(question, reply, &medium);
        };
        self.stack().push(hooks);
        Next::Moved
    }

    fn take_silence(&mut self, question: &Question) -> Next {
        let (agent, count) = (self.agent(), self.state.conversation.silences.saturating_add(1));
        let step = self.state.active.step.and_then(|step| agent.step(step)).map(|(_, step)| step);
        let step_voice = step.map(|step| &step.voice);
        self.lingers = self.state.conversation.lingering.clone();
        self.said = Said::InPassing;
        if let Some(next) = self.end_pause(question) {
            return next;
        }
        self.draft.prefer_voices(silence_voices(step_voice, &agent.voice));
        match silence(step_voice, &agent.voice, count) {
            Silence::Ignored => {}
            Silence::Reprompt { agent, step } => {
                self.state.conversation.silences = count;
                self.trace(Traced::NoInput { count });
                let Parts { mut scope, mut out, .. } = self.parts();
                let has_own_words = agent.or(step).is_some();
                out.in_voice(question.field(&mut scope).map(|field| &field.voice), |out| match has_own_words {
                    true => out.say_joined(agent.into_iter().chain(step), &mut scope),
                    false => out.say_built_in(&BuiltIn::NoInput, &mut scope),
                });
                if !has_own_words {
                    self.ask_again(question, false);
                }
            }
            Silence::Exhausted(message) => {
                self.state.conversation.silences = 0;
                self.state.conversation.repairs.interrupt();
                self.said = Said::Anew;
                self.trace(Traced::NoInputExhausted { count });
                let outcome = step.and_then(|step| step.silence_exhausted).unwrap_or(agent.routines.silence_exhausted);
                let Parts { scope, out, stack, .. } = &mut self.parts();
                match message {
                    Some(message) => out.say(message, scope),
                    None if outcome.leaves_call => out.say_built_in(&BuiltIn::NoInputExhausted, scope),
                    None => {}
                }
                stack.push(outcome.block);
            }
        }
        self.draft.prefer_voices([]);
        Next::Moved
    }
}
