//! The way in: each input is refused before anything changes, or handed to the part that waits for it.

use super::confirm::{ACCEPT, DECLINE};
use super::listen::{Keyed, without_terminator};
use super::machine::{Machine, Next};
use super::stack::{Fault, Waiting};
use super::state::{Ending, Medium, UserMessage};
use super::variables::Writer;
use crate::input::{Input, Press, Refusal};
use crate::program::{Action, Announcement, Field};
use crate::turn::Status;
use crate::understand::without_terminal_codes;
use crate::value::{Object, Value};

/// Characters in one message. Far fewer are understood; this bounds what a session can be made to hold.
const MAX_MESSAGE_LENGTH: usize = 100_000;

/// An input that has passed [`admit`].
pub(crate) enum Admitted {
    User(Input),
    Outcome(Result<Value, Fault>),
}

/// Refuses what cannot be used, whatever the flow says.
pub(crate) fn admit(input: Input, status: Status, waiting: Option<&Waiting>) -> Result<Admitted, Refusal> {
    let texts = match &input {
        Input::Text(text) | Input::Dtmf(text) | Input::Secure(text) => [Some(text), None, None],
        Input::Action(press) => [Some(&press.id), press.value.as_ref(), None],
        Input::ToolError(error) => [error.kind.as_ref(), error.subtype.as_ref(), error.message.as_ref()],
        Input::NoInput | Input::Hangup | Input::ToolResult(_) => [None; 3],
    };
    if texts
        .into_iter()
        .flatten()
        .any(|text| text.len() > MAX_MESSAGE_LENGTH && text.chars().count() > MAX_MESSAGE_LENGTH)
    {
        return Err(Refusal::too_large(format!("`{}` is over {MAX_MESSAGE_LENGTH} characters", input.key())));
    }
    let is_secure_wait = matches!(waiting, Some(Waiting::Secure { .. }));
    match (input, status) {
        (Input::ToolResult(json), Status::Tool) => match Value::from_json(&json) {
            Ok(result) => Ok(Admitted::Outcome(Ok(result))),
            Err(error) => Err(Refusal::too_large(format!("`tool_result`: {error}"))),
        },
        (Input::ToolError(error), Status::Tool) => Ok(Admitted::Outcome(Err(error.into()))),
        (Input::ToolResult(_) | Input::ToolError(_), _) => Err(Refusal::unexpected("no tool call is pending")),
        (Input::Hangup, _) => Ok(Admitted::User(Input::Hangup)),
        (_, Status::Tool) => {
            Err(Refusal::unexpected("a tool call is pending: send `tool_result`, `tool_error` or `hangup`"))
        }
        (Input::Secure(_), _) if !is_secure_wait => {
            Err(Refusal::unexpected("no SECURE_INPUT is waiting for an answer"))
        }
        (Input::Action(_), _) if is_secure_wait => Err(Refusal::unexpected("a SECURE_INPUT is waiting: send `secure`")),
        (Input::Dtmf(keys), _) if !keys.chars().all(|key| key.is_ascii_digit() || matches!(key, '*' | '#')) => {
            Err(Refusal::invalid("`dtmf` holds only the keys 0 to 9, * and #"))
        }
        (input, _) => Ok(Admitted::User(input)),
    }
}

impl<'a> Machine<'a> {
    pub(crate) fn start(&mut self, vars: &Object) {
        self.restore_initial(&self.agent.memory.initial);
        for (name, value) in vars {
            let merged = overlay(self.active.data.vars.get(name), value.clone());
            self.write_variable(name, merged, Writer::System);
        }
        self.run();
    }

    /// Only a button that nothing handles is refused here, and by then conditions have run: the caller restores the state.
    pub(crate) fn receive(&mut self, input: Admitted) -> Result<(), Refusal> {
        let is_secure_wait = matches!(self.active.stack.waiting(), Some(Waiting::Secure { .. }));
        let next = match input {
            Admitted::Outcome(outcome) => self.take_outcome(outcome),
            Admitted::User(input) if self.conversation.ending.is_some() => {
                self.after_the_end(&input);
                return Ok(());
            }
            Admitted::User(Input::Text(answer) | Input::Dtmf(answer) | Input::Secure(answer)) if is_secure_wait => {
                self.answer_secure(Some(&zeroize::Zeroizing::new(answer)))
            }
            Admitted::User(Input::NoInput) if is_secure_wait => self.answer_secure(None),
            Admitted::User(Input::NoInput) => self.silence(),
            Admitted::User(Input::Text(text)) => self.take_message(&text, Medium::Words),
            Admitted::User(Input::Dtmf(keys)) => self.take_keys(&keys),
            Admitted::User(Input::Action(press)) => self.take_press(&press)?,
            Admitted::User(_) => {
                self.clear_transient();
                self.end(Ending::Abandoned)
            }
        };
        self.apply(next);
        self.run();
        Ok(())
    }

    #[cold]
    fn after_the_end(&mut self, input: &Input) {
        if matches!(self.conversation.ending, Some(Ending::Completed)) && *input != Input::Hangup {
            let random = self.conversation.random;
            self.announce(Announcement::Completion);
            self.conversation.random = random;
            self.conversation.offers.clear();
        }
        self.report();
    }

    #[inline(never)]
    fn take_outcome(&mut self, outcome: Result<Value, Fault>) -> Next {
        match (self.active.stack.top.state.waiting.take(), self.current_action()) {
            (Some(Waiting::Lookup(reading)), Some(Action::Gather(gather))) => {
                let next = self.finish_lookup(gather, *reading, &outcome.unwrap_or_default());
                self.after_reading(next)
            }
            (Some(Waiting::Model(consultation)), Some(Action::Gather(gather))) => {
                self.finish_consultation(gather, consultation, outcome.unwrap_or_default())
            }
            (Some(waiting), Some(Action::Secure(secure))) => self.secure_outcome(secure, waiting, outcome.ok()),
            (_, Some(Action::Call(site))) => self.call_outcome(site, outcome),
            _ => self.halt(),
        }
    }

    #[inline(never)]
    fn take_keys(&mut self, keys: &str) -> Next {
        let asked = self.waiting_field();
        let layers = self.layers_under(asked.map(|field| &field.voice));
        match without_terminator(keys, &layers, asked.map(|field| &field.spec)) {
            Keyed::Keys(keys) => self.take_message(keys, Medium::Keys),
            Keyed::Silence => self.silence(),
        }
    }

    #[inline(never)]
    fn take_press(&mut self, press: &Press) -> Result<Next, Refusal> {
        let offer = self.conversation.offers.iter().find(|offer| offer.id == press.id);
        let is_offered = offer.is_some();
        let value =
            press.value.clone().or_else(|| offer.map(|offer| offer.value.clone())).unwrap_or_else(|| press.id.clone());
        let button = Medium::Button(press.id.as_str().into());
        let confirms = matches!(self.active.stack.waiting(), Some(Waiting::Confirmation { .. }))
            && [ACCEPT, DECLINE].contains(&press.id.as_str());
        self.conversation.exchange.message =
            Some(UserMessage { text: value.as_str().into(), ..UserMessage::default() });
        if confirms || self.button_handler(&press.id).is_some() {
            Ok(self.take_message(&value, button))
        } else if is_offered {
            Ok(self.take_message(&value, Medium::Words))
        } else {
            Err(Refusal::new("unknown_action", "no button with that id is on offer, and no handler takes it"))
        }
    }

    fn take_message(&mut self, text: &str, medium: Medium) -> Next {
        let text = without_terminal_codes(text);
        let text = text.trim();
        let sensitive = self.holds_secret(text, &medium);
        self.turn.took_sensitive = sensitive;
        self.conversation.silences = 0;
        self.conversation.exchange.owes_after_turn = true;
        self.conversation.exchange.message =
            Some(UserMessage { text: text.into(), medium, sensitive, ..UserMessage::default() });
        self.hear();
        self.classify_intent();
        self.mark_visited();
        // A hook that itself asks the user, to approve a call, does not run again for the answer.
        let is_running = |hooks| self.active.stack.frames().any(|frame| frame.block == hooks);
        match self.agent.routines.before_reading.filter(|&hooks| !is_running(hooks)) {
            Some(hooks) => {
                self.active.stack.push(hooks);
                Next::Moved
            }
            None => self.read(),
        }
    }

    /// The field whose question or confirmation is waiting.
    pub(super) fn waiting_field(&mut self) -> Option<&'a Field> {
        let Some(Action::Gather(gather)) = self.current_action() else { return None };
        match self.active.stack.waiting()? {
            Waiting::Answer => self.asked(gather).map(|(_, field)| field),
            Waiting::Confirmation { pending, .. } => gather.fields.get(&pending.first()?.field),
            Waiting::Suggestion(proposal) => gather.fields.get(&proposal.field),
            _ => None,
        }
    }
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
