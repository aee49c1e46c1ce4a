//! A GATHER's side of the talk: which field is missing, and the question for it.

use smallvec::SmallVec;

use super::machine::{Machine, Next};
use super::present::present_controls;
use super::stack::{Progress, Waiting};
use crate::program::{Activation, Field, Gather, Role};
use crate::turn::Detail;
use crate::understand::Standing;

pub(super) type Missing<'a> = SmallVec<[&'a Field; 4]>;

impl<'a> Machine<'a> {
    pub(crate) fn is_active(&mut self, field: &Field) -> bool {
        match &field.activation {
            Activation::Always => true,
            Activation::Progressive => field.depends_on.iter().all(|name| self.has_value(name)),
            Activation::When(condition) => self.holds(condition),
            Activation::Invalid => false,
        }
    }

    pub(super) fn is_missing(&mut self, field: &Field) -> bool {
        let is_invalid = matches!(field.activation, Activation::Invalid);
        field.required && (is_invalid || (!field.has_default && !self.has_value(field.name()) && self.is_active(field)))
    }

    pub(super) fn missing(&mut self, gather: &'a Gather) -> Missing<'a> {
        gather.fields.values().filter(|field| self.is_missing(field)).collect()
    }

    /// The first missing field that is not silent, with its index.
    pub(super) fn asked(&mut self, gather: &'a Gather) -> Option<(usize, &'a Field)> {
        gather.fields.values().enumerate().find(|(_, field)| !field.is_silent() && self.is_missing(field))
    }

    /// Notes the missing fields for the trace and for `_missing`, and gives the one to ask for.
    fn judge_missing(&mut self, gather: &'a Gather) -> Option<&'a Field> {
        self.scratch.missing = self.missing(gather);
        self.scratch.missing.iter().copied().find(|field| !field.is_silent())
    }

    fn missing_names(&self) -> Detail {
        Detail::names(self.scratch.missing.iter().map(|field| field.name()))
    }

    /// Which fields a reply could reach.
    pub(super) fn standings(&mut self, gather: &Gather) -> SmallVec<[Standing; 16]> {
        let standing = |field: &Field| {
            if field.unread || !field.writers.user_input || !self.is_active(field) {
                Standing::Closed
            } else if self.has_value(field.name()) {
                Standing::Filled
            } else {
                Standing::Open
            }
        };
        gather.fields.values().map(standing).collect()
    }

    /// Runs on entering a GATHER, and again after each reply.
    pub(super) fn gather(&mut self, gather: &'a Gather) -> Next {
        let entering = self.is_fresh();
        if entering
            && gather.role == Role::Step
            && let Some(wait) = self.consult_on_window(gather)
        {
            return wait;
        }
        self.active.stack.top.state.progress = Progress::Begun;
        let mut pending = Vec::new();
        if entering && gather.role == Role::Step {
            self.active.data.gathering = true;
            if !self.active.data.failures.is_empty() {
                self.active.data.failures.retain(|name, _| !gather.fields.contains_key(name));
            }
            pending = self.infer(gather);
        }

        let asked = self.judge_missing(gather);
        let missing = self.missing_names();
        self.trace("gather_slot_ledger").with("missingFields", missing);
        let complete = match (&gather.complete_when, gather.role) {
            (_, Role::TopLevel { .. }) => false,
            (Some(condition), _) => self.holds(condition),
            (None, _) => self.scratch.missing.is_empty(),
        };
        if complete && pending.is_empty() {
            return Next::Continue;
        }
        if gather.role == Role::Step
            && let Some(exhausted) = self.exhaust_attempts()
        {
            return exhausted;
        }

        if entering && !complete {
            gather.present.iter().chain(&gather.prompt).for_each(|message| self.say(message));
        }
        if !pending.is_empty() {
            self.ask_to_confirm(gather, &pending);
            return Next::Wait(Waiting::Confirmation { pending, unclear: false });
        }
        match asked {
            Some(field) => self.ask(gather, field, entering),
            None => self.have_nothing_to_ask(gather),
        }
        Next::Wait(Waiting::Answer)
    }

    /// Ends the wait, so that the GATHER runs again. At the top level, routes and `COMPLETE` rules get their turn first.
    pub(super) fn ask_or_go_on(&mut self, gather: &Gather) {
        let top = &mut self.active.stack.top;
        top.state.waiting = None;
        if matches!(gather.role, Role::TopLevel { .. }) {
            top.jump(0);
        }
    }

    fn ask(&mut self, gather: &'a Gather, field: &'a Field, block_prompt_said: bool) {
        let missing = self.missing_names();
        self.trace("dsl_prompt").with("field", field.name()).with("missingFields", missing);
        let failure = std::mem::take(&mut self.scratch.failed).into_iter().find(|(name, _)| name == field.name());
        self.scratch.voice = Some(&field.voice);
        match (failure, &field.retry_prompt) {
            (Some(_), Some(retry_prompt)) => self.say(retry_prompt),
            (failure, _) => {
                if let Some((_, reason)) = failure {
                    self.say_built_in(&format!("gather_{reason}"), &[]);
                }
                self.say_prompt(gather, field, block_prompt_said);
            }
        }
        self.scratch.voice = None;
        if let Some(controls) = &gather.controls {
            let presented = present_controls(controls, self.conversation.channel, self);
            self.deliver(presented);
        }
    }

    fn say_prompt(&mut self, gather: &Gather, field: &Field, block_prompt_said: bool) {
        // A `message_key` with no text of its own says nothing if no catalogue has it.
        let own = field
            .prompt
            .as_ref()
            .filter(|prompt| !self.agent.messages.is_untranslated_key(prompt, &self.conversation.locale));
        match (own, &gather.prompt) {
            (Some(prompt), _) => self.say(prompt),
            (None, Some(_)) if block_prompt_said => {}
            (None, Some(prompt)) => self.say(prompt),
            (None, None) => {
                let label = self.label(field.name());
                self.say_built_in("gather_prompt", &[("fields", label.into())]);
            }
        }
    }

    /// Asks the pending question again, and changes nothing.
    pub(super) fn repeat_prompt(&mut self, gather: &'a Gather) {
        if let Some(field) = self.judge_missing(gather) {
            self.ask(gather, field, false);
        }
    }

    #[cold]
    fn have_nothing_to_ask(&mut self, gather: &Gather) {
        if !matches!(gather.role, Role::TopLevel { .. }) {
            let missing = self.missing_names();
            self.trace("missing_extract_only_context").with("missingFields", missing);
            self.say_built_in("gather_more_needed", &[]);
        } else if self.scratch.unanswered {
            self.trace("routing_no_match");
            self.say_built_in("out_of_scope", &[]);
        }
    }
}
