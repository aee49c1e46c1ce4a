//! Runs a GATHER: which field is next, what a reply does to the fields, and how often the user may try.
//!
//! It knows nothing of the stack. Each entry point gives a [`GatherNext`], which the interpreter acts on.

mod answer;
mod ask;
mod attempts;
mod confirm;
mod effects;
mod evidence;
mod form;
mod infer;
mod menu;
mod model;
mod model_request;
mod policy;
mod proposal;
mod unsettled;

pub(crate) use answer::{dormant_fields, holds_secret, overhear};
use ask::Occasion;
pub(crate) use ask::{asked, explanation, standings};
pub(crate) use attempts::StepAttempts;
use confirm::Decision;
pub(crate) use confirm::{ACCEPT, DECLINE, yes_or_no};
pub(crate) use effects::ReplyEffects;
pub(crate) use form::{keep_form_answers, show_form};
pub(crate) use menu::with_menus;
pub(crate) use model::{Consultation, awaits_secret};
pub(crate) use proposal::{Proposal, ProposalOrigin, ReadBack};
pub(crate) use unsettled::Unsettled;

use super::heard::{Medium, Stage};
use super::output::Output;
use super::variables::FlowScope;
use crate::language::BuiltIn;
use crate::program::{BlockId, Field, Gather, Role};
use crate::turn::Traced;
use crate::understand::{Reason, Utterance};
use crate::value::{Name, Value};

/// What a GATHER needs next.
pub(crate) enum GatherNext {
    /// It has what it needs.
    Complete,
    /// The step's attempts are used up, and this is its `ON_EXHAUSTED`.
    Exhausted(BlockId),
    /// This field is next, and its `options_from` gives nothing to choose. `is_again`: its handler has already run.
    NoOptions {
        field: Name,
        is_again: bool,
    },
    /// It has asked for the first missing field.
    AwaitField,
    AwaitConfirmation(ReadBack),
    /// It has put a request in the turn.
    AwaitCaller(Inquiry),
    /// The reply is dealt with, and the GATHER should run again. `at_limit` has just reached its `max_retries`.
    Answered {
        at_limit: Option<Name>,
    },
}

/// What a GATHER has asked of the program's caller.
#[derive(Clone)]
pub(crate) enum Inquiry {
    /// To look up the first of the reply's values that need it.
    Lookup(Box<ReplyEffects>),
    Model(Consultation),
}

/// How the user's reply went, for the question that follows it in the same turn.
#[derive(Default)]
pub(crate) struct LastReply {
    failed: Vec<(Name, Reason)>,
    stored_nothing: bool,
    lacked_options: bool,
}

impl LastReply {
    /// The next question is then asked as if for the first time.
    pub(crate) fn forget_failures(&mut self) {
        self.failed.clear();
    }

    /// Something other than the GATHER has dealt with the reply, so it was not out of scope.
    pub(crate) fn mark_handled(&mut self) {
        self.stored_nothing = false;
    }
}

/// One GATHER at work.
pub(crate) struct Gatherer<'s, 'a> {
    pub(crate) gather: &'s Gather,
    pub(crate) attempts: &'s mut StepAttempts,
    pub(crate) unsettled: &'s mut Unsettled,
    pub(crate) last_reply: &'s mut LastReply,
    pub(crate) scope: &'s mut FlowScope<'a>,
    pub(crate) out: &'s mut Output<'a>,
}

impl Gatherer<'_, '_> {
    /// Begins. `from_model` is the model's answer about earlier messages, once it has been asked.
    pub(crate) fn enter(&mut self, from_model: Option<&Value>) -> GatherNext {
        let gather = self.gather;
        if gather.role != Role::Step {
            return self.ask_next(true);
        }
        if from_model.is_none() && model::ask_about_window(gather, self.scope, self.out) {
            return GatherNext::AwaitCaller(Inquiry::Model(Consultation::Window));
        }
        self.scope.failures.forget(|name| gather.fields.contains_key(name));
        let mut found = infer::search_window(gather, self.scope);
        from_model.into_iter().for_each(|answer| model::add_inferences(gather, answer, &mut found, self.scope));
        let pending = infer::store_or_hold(gather, found, self.scope);
        if !pending.is_empty() {
            self.unsettled.queue(ReadBack::new(pending, ProposalOrigin::Inferred), true);
        }
        self.ask_next(true)
    }

    /// Runs again after a reply or a digression.
    pub(crate) fn go_on(&mut self) -> GatherNext {
        self.ask_next(false)
    }

    fn ask_next(&mut self, is_entering: bool) -> GatherNext {
        let Self { gather, attempts, unsettled, last_reply, scope, out } = self;
        unsettled.tidy(gather, scope);
        let read_back = unsettled.next_read_back(gather);
        let (missing, asked) = ask::note_missing(gather, scope);
        scope.trace(Traced::Missing { missing: missing.clone() });
        let is_complete = match (&gather.complete_when, gather.role) {
            (_, Role::TopLevel { .. }) => false,
            (Some(condition), _) => scope.holds(condition),
            (None, _) => missing.is_empty(),
        };
        if is_complete && read_back.is_none() {
            return GatherNext::Complete;
        }
        if gather.role == Role::Step
            && let Some(block) = attempts.exhausted(scope)
        {
            return GatherNext::Exhausted(block);
        }
        if let Some(field) = asked.filter(|it| read_back.is_none() && it.menu.is_some() && it.spec.options.is_empty()) {
            let is_again = std::mem::replace(&mut last_reply.lacked_options, true);
            return GatherNext::NoOptions { field: field.name().clone(), is_again };
        }
        if is_entering && !is_complete {
            gather.present.iter().chain(&gather.prompt).for_each(|message| out.say(message, scope));
        }
        if let Some(read_back) = read_back {
            return self.confirm(read_back);
        }
        match (asked, gather.role) {
            (Some(field), _) => self.ask(field, missing, is_entering),
            (None, Role::Step | Role::Aside) => {
                scope.trace(Traced::NothingToAsk { missing });
                out.say_built_in(&BuiltIn::MoreNeeded, scope);
            }
            (None, Role::TopLevel { .. }) if last_reply.stored_nothing => {
                scope.trace(Traced::NoRoute);
                out.say_built_in(&BuiltIn::OutOfScope, scope);
            }
            (None, Role::TopLevel { .. }) => {}
        }
        GatherNext::AwaitField
    }

    /// Asks for the first missing field again, and changes nothing.
    pub(crate) fn repeat_prompt(&mut self) {
        if let (missing, Some(field)) = ask::note_missing(self.gather, self.scope) {
            self.ask(field, missing, false);
        }
    }

    fn ask(&mut self, field: &Field, missing: Vec<Name>, block_prompt_said: bool) {
        self.scope.trace(Traced::Prompt { field: field.name().clone(), missing });
        let failure = std::mem::take(&mut self.last_reply.failed).into_iter().find(|(name, _)| name == field.name());
        let occasion = match (failure, self.unsettled.follow_up(field.name())) {
            (Some((_, reason)), _) => Occasion::Failed(reason),
            (None, Some(follow_up)) => Occasion::FollowUp(follow_up),
            (None, None) => Occasion::Plain { block_prompt_said },
        };
        ask::ask(self.gather, field, occasion, self.scope, self.out);
    }

    fn confirm(&mut self, read_back: ReadBack) -> GatherNext {
        read_back.ask(self.gather, self.scope, self.out);
        GatherNext::AwaitConfirmation(read_back)
    }

    /// Takes a reply to a field's question.
    pub(crate) fn answer(&mut self, reply: &Utterance, medium: &Medium) -> GatherNext {
        self.answer_with(reply, medium, None)
    }

    fn answer_with(&mut self, reply: &Utterance, medium: &Medium, from_model: Option<&Value>) -> GatherNext {
        let Self { gather, unsettled, scope, out, .. } = self;
        let mut read = answer::read(gather, reply, medium, scope, out);
        if *medium == Medium::Words && !read.is_form {
            match from_model {
                Some(answer) => model::amend_findings(gather, answer, reply.text(), &mut read.findings, scope),
                None if model::ask_about_reply(gather, reply.text(), &read.findings, scope, out) => {
                    return GatherNext::AwaitCaller(Inquiry::Model(Consultation::Reply));
                }
                None => {}
            }
        }
        let effects = answer::apply(gather, reply, read, unsettled, scope);
        self.settle(effects)
    }

    /// Takes a reply to a yes-or-no question about some values.
    pub(crate) fn answer_confirmation(&mut self, asked: ReadBack, reply: &Utterance, medium: &Medium) -> GatherNext {
        match confirm::answer(asked, self.gather, reply, medium, self.unsettled, self.scope) {
            Decision::Decided(effects) => self.settle(effects),
            Decision::AskAgain(read_back) => self.confirm(read_back),
            Decision::FailedAttempt(read_back) => {
                self.attempts.count(self.scope);
                self.attempts.exhausted(self.scope).map_or_else(|| self.confirm(read_back), GatherNext::Exhausted)
            }
        }
    }

    /// Takes the caller's answer to an inquiry. It is null if the request failed.
    pub(crate) fn resume(&mut self, inquiry: Inquiry, answer: &Value) -> GatherNext {
        match inquiry {
            Inquiry::Lookup(mut effects) => {
                effects.take_lookup(self.gather, answer, self.scope);
                self.settle(*effects)
            }
            Inquiry::Model(Consultation::Window) => self.enter(Some(answer)),
            Inquiry::Model(Consultation::Reply) => {
                let text = self.scope.heard.message().map(|message| message.text.clone()).unwrap_or_default();
                self.answer_with(&self.scope.tokenise(&text), &Medium::Words, Some(answer))
            }
            Inquiry::Model(Consultation::Judgement(mut effects)) => {
                let is_valid = if let Value::Bool(is_valid) = answer.get("valid") { Some(is_valid) } else { None };
                effects.take_judgement(self.gather, is_valid, self.scope);
                self.settle(*effects)
            }
        }
    }

    /// Finishes with a reply, once the model has judged its values and the caller has looked them up.
    fn settle(&mut self, mut effects: ReplyEffects) -> GatherNext {
        let Self { gather, attempts, unsettled, last_reply, scope, out } = self;
        if model::ask_for_judgement(gather, &mut effects, scope, out) {
            return GatherNext::AwaitCaller(Inquiry::Model(Consultation::Judgement(effects.into())));
        }
        if effects.request_lookup(gather, scope, out) {
            return GatherNext::AwaitCaller(Inquiry::Lookup(effects.into()));
        }
        effects.queue_saved_suggestion(unsettled, scope);
        scope.heard.set_stage(Stage::Gathered);
        effects.acknowledge_corrections(gather, scope, out);
        **last_reply = LastReply {
            stored_nothing: effects.is_unanswered(),
            failed: effects.into_failures(gather),
            lacked_options: false,
        };
        last_reply.failed.iter().for_each(|(field, _)| unsettled.start_again(field));
        if gather.role == Role::Step && (last_reply.stored_nothing || !last_reply.failed.is_empty()) {
            attempts.count(scope);
        }
        GatherNext::Answered { at_limit: attempts::count_failures(gather, &last_reply.failed, scope) }
    }
}
