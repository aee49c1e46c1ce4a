//! Saying things: the author's messages, and the built-in ones that `MESSAGES` can replace.

use super::machine::Machine;
use super::present::{Presented, present, present_text};
use super::state::Duty;
use crate::expr::{Bound, Scope};
use crate::input::Channel;
use crate::program::{Announcement, Message, Voice};
use crate::turn::{Rich, Speak};
use crate::understand::built_in_message;
use crate::value::{Name, Value};

impl<'a> Machine<'a> {
    pub(super) fn say(&mut self, message: &Message) {
        let is_only_text = self.conversation.channel == Channel::Chat && message.rich.is_none();
        if !is_only_text || self.active.data.duty != Duty::Nothing || !self.parents.is_empty() {
            let presented = self.presented(message, &[]);
            return self.deliver(presented);
        }
        // What `deliver` does, for the usual message of a chat.
        let text = self.text_of(message);
        self.scratch.output += text.len();
        if !text.chars().all(char::is_whitespace) {
            self.turn.say.push(text);
        }
    }

    pub(super) fn presented(&mut self, message: &Message, names: &[(&str, Value)]) -> Presented {
        let text = self.agent.messages.text_of(message, &self.conversation.locale);
        let (channel, layers) = (self.conversation.channel, self.voice_layers());
        let scope: &mut dyn Scope = if names.is_empty() { self } else { &mut Bound { outer: self, names } };
        present(message, text, channel, &layers, scope)
    }

    /// Says the message `key`. Its text can read `names`.
    #[cold]
    pub(super) fn say_built_in(&mut self, key: &str, names: &[(&str, Value)]) {
        let presented = match self.agent.messages.named(key, &self.conversation.locale) {
            Some(message) => self.presented(message, names),
            None => present_text(built_in_message(key, names), self.conversation.channel, &self.voice_layers()),
        };
        self.deliver(presented);
    }

    pub(super) fn announce(&mut self, announcement: Announcement) {
        let key = match announcement {
            Announcement::Error => "error_default",
            Announcement::ConstraintBlocked => "constraint_blocked",
            Announcement::Completion if self.active.data.duty != Duty::Nothing => return,
            Announcement::Completion => "conversation_complete",
        };
        self.say_built_in(key, &[]);
    }

    /// A message's text, for use inside another.
    pub(super) fn text_of(&mut self, message: &Message) -> String {
        self.agent.messages.text_of(message, &self.conversation.locale).render(self)
    }

    /// How messages name a field.
    #[cold]
    pub(super) fn label(&mut self, field: &str) -> String {
        match self.agent.messages.named(&format!("gather_field_label_{field}"), &self.conversation.locale) {
            Some(message) => self.text_of(message),
            None => field.to_lowercase().replace('_', " "),
        }
    }

    pub(super) fn labels<'n>(&mut self, fields: impl IntoIterator<Item = &'n Name>) -> Value {
        fields.into_iter().map(|field| self.label(field)).collect::<Vec<_>>().join(", ").into()
    }

    /// The voice settings that apply now, narrowest first.
    pub(super) fn voice_layers(&self) -> Vec<&'a Voice> {
        if self.conversation.channel == Channel::Chat {
            return Vec::new();
        }
        [self.scratch.silence_voice.clone(), self.layers_under(self.scratch.voice)].concat()
    }

    pub(super) fn layers_under(&self, narrowest: Option<&'a Voice>) -> Vec<&'a Voice> {
        narrowest.into_iter().chain(self.step().map(|step| &step.voice)).chain([&self.agent.voice]).collect()
    }

    /// Adds a message to the turn. Buttons with no text of their own go with the message before.
    pub(super) fn deliver(&mut self, presented: Presented) {
        let Presented { text, rich, speak, offers, markup_size, barge_in, voice } = presented;
        self.scratch.output += text.len() + markup_size;
        let has_text = !text.trim().is_empty();
        let mut duties = [&mut *self.active].into_iter().chain(self.parents.iter_mut().rev());
        if let Some(report) = duties.find_map(|agent| agent.data.duty.report()) {
            report.extend(has_text.then_some(text));
            return;
        }
        if !offers.is_empty() {
            if !std::mem::replace(&mut self.conversation.exchange.offered, true) {
                self.conversation.offers.clear();
            }
            self.conversation.offers.extend(offers);
        }
        if has_text {
            self.turn.speak.extend(speak.map(|speak| Speak { say: self.turn.say.len(), ..speak }));
            self.scratch.last_spoken = Some((barge_in, voice));
            self.turn.say.push(text);
        }
        let Some(rich) = rich else { return };
        let say = self.turn.say.len().saturating_sub(1);
        match self.turn.rich.last_mut().filter(|last| last.say == say) {
            Some(last) => {
                last.formats.extend(rich.formats);
                last.actions.extend(rich.actions);
            }
            None => self.turn.rich.push(Rich { say, ..rich }),
        }
    }
}
