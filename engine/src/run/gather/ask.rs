//! Which field is missing, and the question for it.

use super::unsettled::FollowUp;
use crate::expr::{Bound, Scope};
use crate::input::Channel;
use crate::language::{BuiltIn, Lacking, Reason};
use crate::program::{Field, Gather};
use crate::run::output::{Output, label, text_of};
use crate::run::variables::FlowScope;
use crate::speech::SpokenAs;
use crate::understand::{FieldType, Format, Missing, Rest, Standing};
use crate::value::Name;

/// The first missing field that is not silent, with its index.
pub(crate) fn asked<'g>(gather: &'g Gather, scope: &mut FlowScope) -> Option<(usize, &'g Field)> {
    gather.fields.values().enumerate().find(|(_, field)| !field.is_silent() && scope.is_missing(field))
}

pub(super) fn missing<'g>(gather: &'g Gather, scope: &mut FlowScope) -> Vec<&'g Field> {
    gather.fields.values().filter(|field| scope.is_missing(field)).collect()
}

/// Sets `_missing`, and gives those fields' names and the one to ask for.
pub(super) fn note_missing<'g>(gather: &'g Gather, scope: &mut FlowScope) -> (Vec<Name>, Option<&'g Field>) {
    let missing = missing(gather, scope);
    let names: Vec<_> = missing.iter().map(|field| field.name().clone()).collect();
    scope.set_missing(names.clone());
    (names, missing.into_iter().find(|field| !field.is_silent()))
}

/// For each field, whether a reply could reach it.
pub(crate) fn standings(gather: &Gather, scope: &mut FlowScope) -> Vec<Standing> {
    let standing = |field: &Field| {
        if field.unread || !field.writers.user_input || !scope.is_active(field) {
            Standing::Closed
        } else if scope.variables.has_value(field.name()) {
            Standing::Filled
        } else {
            Standing::Open
        }
    };
    gather.fields.values().map(standing).collect()
}

/// Why a field is being asked.
pub(super) enum Occasion<'a> {
    /// `block_prompt_said`: the GATHER's own prompt has just been said, and may stand for the field's.
    Plain {
        block_prompt_said: bool,
    },
    Failed(Reason),
    FollowUp(&'a FollowUp),
}

pub(super) fn ask(gather: &Gather, field: &Field, occasion: Occasion, scope: &mut FlowScope, out: &mut Output) {
    out.in_voice([&field.voice], |out| match (occasion, &field.retry_prompt) {
        (Occasion::Plain { block_prompt_said }, _) => say_prompt(gather, field, block_prompt_said, scope, out),
        (Occasion::FollowUp(follow_up), _) => out.say_built_in(&follow_up_question(field, follow_up, scope), scope),
        (Occasion::Failed(_), Some(retry_prompt)) => out.say(retry_prompt, scope),
        (Occasion::Failed(reason), None) => {
            out.say_built_in(&rejection(field, reason, scope), scope);
            if let Some(invitation) = invitation(field, reason).filter(|_| scope.environment.channel == Channel::Voice)
            {
                out.say_built_in(&invitation, scope);
            }
            say_prompt(gather, field, false, scope, out);
        }
    });
    if let Some(controls) = &gather.controls {
        out.show_controls(controls, scope);
    }
}

fn say_prompt(gather: &Gather, field: &Field, block_prompt_said: bool, scope: &mut FlowScope, out: &mut Output) {
    // A `message_key` with no text of its own says nothing if no catalogue has it.
    let has_words = |prompt: &_| !scope.agent.messages.is_untranslated_key(prompt, &scope.environment.locale);
    match (field.prompt.as_ref().filter(|prompt| has_words(prompt)), &gather.prompt) {
        (None, Some(_)) if block_prompt_said => {}
        (Some(prompt), _) | (None, Some(prompt)) => out.say(prompt, scope),
        (None, None) => out.say_built_in(&BuiltIn::Prompt { field: label(field.name(), scope) }, scope),
    }
}

/// What [`ask`] says of a failure, as plain text.
pub(crate) fn explanation(field: &Field, reason: Reason, scope: &mut FlowScope) -> String {
    if let Some(retry_prompt) = &field.retry_prompt {
        return text_of(retry_prompt, scope);
    }
    let (message, language, messages) = (rejection(field, reason, scope), scope.language(), &scope.agent.messages);
    let locale = scope.environment.locale.clone();
    let Some(own) = messages.named(&message.key(), &locale) else { return language.message(&message) };
    messages.text_of(own, &locale).render(&mut Bound { outer: scope, names: &message.placeholders(language) })
}

/// The reason for a failure. It names a bound, unless that is sensitive.
fn rejection(field: &Field, reason: Reason, scope: &mut FlowScope) -> BuiltIn {
    let bound = match reason {
        Reason::TooLow => field.bounds.min.as_ref(),
        Reason::TooHigh => field.bounds.max.as_ref(),
        _ => None,
    };
    let Some(bound) = bound.and_then(|bound| bound.value(scope)).filter(|it| it.is_filled() && !it.is_sensitive())
    else {
        return BuiltIn::Rejected(reason);
    };
    let is_moment = matches!(field.spec.kind, FieldType::Date | FieldType::DateTime | FieldType::Time);
    BuiltIn::OutOfBounds { reason, bound: scope.listener().words(&bound, &field.spoken_as), is_moment }
}

/// A surer way to give a name, a code or a number than saying it whole.
fn invitation(field: &Field, reason: Reason) -> Option<BuiltIn> {
    match field.spoken_as {
        _ if field.spec.format == Some(Format::Digits) || field.voice.digits().is_some() => Some(BuiltIn::InviteKeypad),
        SpokenAs::Phone => Some(BuiltIn::InviteKeypad),
        SpokenAs::PersonName | SpokenAs::Email | SpokenAs::Spelled | SpokenAs::Code => Some(BuiltIn::InviteSpelling),
        _ if reason == Reason::Unsure && field.spec.kind == FieldType::Integer => Some(BuiltIn::InviteKeypad),
        _ => None,
    }
}

fn follow_up_question(field: &Field, follow_up: &FollowUp, scope: &mut FlowScope) -> BuiltIn {
    let (lacking, names_field) = match follow_up {
        FollowUp::Choice(values) => {
            let values: Vec<_> =
                values.iter().map(|value| scope.named(&field.spec.labelled(value), &field.spoken_as)).collect();
            return BuiltIn::Choice { values: scope.listener().choice(&values, &field.spoken_as) };
        }
        FollowUp::Rest { part, is_volunteered } => match part.missing() {
            Rest::HalfOfDay => (Lacking::HalfOfDay, *is_volunteered),
            Rest::DayOfMonth => (Lacking::DayOfMonth, *is_volunteered),
            Rest::Day => (Lacking::Day, *is_volunteered),
            Rest::Time => (Lacking::Time, *is_volunteered),
        },
        FollowUp::Missing(missing) => match missing {
            Missing::Year => (Lacking::Year, false),
            Missing::Day => (Lacking::DayOfMonth, false),
            Missing::DayAndMonth => (Lacking::DayAndMonth, false),
            Missing::FirstName => (Lacking::FirstName, false),
            Missing::Surname => (Lacking::Surname, false),
            Missing::Rest => (Lacking::Rest, false),
        },
    };
    BuiltIn::AskForRest { lacking, field: label(field.name(), scope), names_field }
}
