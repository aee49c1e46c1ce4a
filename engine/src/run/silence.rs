//! What happens when the user says nothing.

use super::listen::{Silence, silence, silence_layers};
use super::machine::{Machine, Next};
use super::present::Presented;
use crate::program::Message;

impl Machine<'_> {
    #[cold]
    pub(super) fn silence(&mut self) -> Next {
        let count = self.conversation.silences.saturating_add(1);
        let step = self.step();
        self.scratch.lingers = self.conversation.lingering.clone();
        self.scratch.silence_voice = silence_layers(step.map(|step| &step.voice), &self.agent.voice);
        match silence(step.map(|step| &step.voice), &self.agent.voice, count) {
            Silence::Ignored => {}
            Silence::Reprompt { agent, step } => {
                self.conversation.silences = count;
                self.trace("no_input").with("count", count);
                self.reprompt(agent, step);
            }
            Silence::Exhausted(message) => {
                self.conversation.silences = 0;
                self.trace("no_input_exhausted").with("count", count);
                let outcome =
                    step.and_then(|step| step.silence_exhausted).unwrap_or(self.agent.routines.silence_exhausted);
                match message {
                    Some(message) => self.say(message),
                    None if outcome.leaves_call => self.say_built_in("no_input_exhausted", &[]),
                    None => {}
                }
                self.active.stack.push(outcome.block);
            }
        }
        self.scratch.silence_voice.clear();
        Next::Moved
    }

    /// The agent's message and the step's are said as one.
    fn reprompt(&mut self, agent: Option<&Message>, step: Option<&Message>) {
        self.scratch.voice = self.waiting_field().map(|field| &field.voice);
        let parts = agent.into_iter().chain(step).map(|message| self.presented(message, &[]));
        match parts.reduce(Presented::followed_by) {
            Some(message) => self.deliver(message),
            None => {
                self.say_built_in("no_input", &[]);
                self.repeat_question();
            }
        }
        self.scratch.voice = None;
    }
}
