//! The way out: what the turn tells the caller about where the conversation stands.

use super::listen::{Listening, listen};
use super::machine::Machine;
use super::stack::Waiting;
use super::state::{Ending, Exchange, ShownForm};
use crate::input::Channel;
use crate::program::{Action, Field, SecureField, SecureInput};
use crate::turn::{Status, Turn};

impl<'a> Machine<'a> {
    pub(super) fn finish_turn(&mut self) {
        let waiting = self.active.stack.waiting();
        if !waiting.is_some_and(Waiting::is_secure) {
            self.secrets.clear();
        }
        match waiting.map(Waiting::is_for_tool) {
            Some(true) => self.turn.status = Status::Tool,
            Some(false) => self.wait_for_user(),
            None => self.conversation.form = None,
        }
        self.report();
    }

    pub(super) fn report(&mut self) {
        if let Some(ending) = &self.conversation.ending {
            self.turn.status = ending.status();
            match ending {
                Ending::Escalated(escalation) => self.turn.escalation = Some((**escalation).clone()),
                Ending::HandedOff(handoff) => self.turn.handoff = Some((**handoff).clone()),
                Ending::Failed(failure) => self.turn.failure = Some(failure.clone()),
                Ending::Completed | Ending::Abandoned => {}
            }
        }
        if self.turn.status != Status::Tool {
            self.conversation.exchange = Exchange::default();
        }
    }

    pub(crate) fn take_turn(&mut self) -> Turn {
        let listed = self.active.data.vars.iter().filter(|(name, _)| !self.agent.unlisted.contains(&&***name));
        Turn {
            agent: String::from(&*self.agent.name),
            step: self.step_name().map(|name| String::from(&**name)),
            asking: self.scratch.asking.map(|name| String::from(&**name)),
            vars: listed.map(|(name, value)| (String::from(&**name), value.to_json())).collect(),
            ..std::mem::take(&mut self.turn)
        }
    }

    fn wait_for_user(&mut self) {
        self.remember();
        self.conversation.lingering = self.scratch.lingers.take();
        let step = self.step_name();
        if !self.active.data.attempts.is_empty() {
            self.active.data.attempts.retain(|name, _| Some(name) == step);
        }

        let field = self.waiting_field();
        let action = self.current_action();
        let secure_field = match (self.active.stack.waiting(), action) {
            (Some(Waiting::Secure { field, .. }), Some(Action::Secure(secure))) => {
                secure.input.fields.iter().find(|it| it.name == *field).map(|field| (&secure.input, field))
            }
            _ => None,
        };
        self.scratch.asking = field.map(|field| field.name()).or(secure_field.map(|(_, field)| &field.name));
        self.turn.asks_sensitive = secure_field.is_some() || field.is_some_and(|field| self.is_sensitive(field));
        let is_question = matches!(self.active.stack.waiting(), Some(Waiting::Answer | Waiting::Message));

        if self.conversation.channel == Channel::Chat {
            self.turn.form = match (self.conversation.exchange.collect_data.take(), action) {
                (None, Some(Action::Gather(gather))) if is_question && field.is_some() => Some(self.show_form(gather)),
                (form, _) => {
                    self.conversation.form = form.clone().map(ShownForm::CollectData);
                    form
                }
            };
        } else {
            self.tell_how_to_listen(field, secure_field, is_question);
        }
    }

    #[inline(never)]
    fn tell_how_to_listen(
        &mut self,
        field: Option<&'a Field>,
        secure_field: Option<(&'a SecureInput, &'a SecureField)>,
        is_question: bool,
    ) {
        let narrowest = match self.current_action() {
            Some(Action::Call(site)) => self.agent.tools.get(&site.tool).map(|callable| &callable.tool.voice),
            _ => field.map(|field| &field.voice).or(secure_field.map(|(_, field)| &field.voice)),
        };
        let (offers, locale) = (self.conversation.offers.clone(), self.conversation.locale.clone());
        let (barge_in, message_voice) = self.scratch.last_spoken.take().unzip();
        let layers: Vec<_> = message_voice.iter().chain(self.layers_under(narrowest)).collect();
        let listening = Listening {
            layers: &layers,
            asked: field.map(|field| &field.spec),
            confirming: !is_question && secure_field.is_none(),
            offers: &offers,
            locale: &locale,
            barge_in,
            secure: secure_field.map(|(input, _)| input),
        };
        self.turn.listen = Some(listen(&listening, self));
    }
}
