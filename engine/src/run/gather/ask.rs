//! Which field is missing, and the question for it.

use crate::language::BuiltIn;
use crate::program::{Field, Gather};
use crate::run::output::{Output, label};
use crate::run::variables::FlowScope;
use crate::understand::{Reason, Standing};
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

/// Says the field's question, after the reason if it is among the `failed`.
pub(super) fn ask(
    gather: &Gather,
    field: &Field,
    failed: &[(Name, Reason)],
    block_prompt_said: bool,
    scope: &mut FlowScope,
    out: &mut Output,
) {
    let failure = failed.iter().find(|(name, _)| name == field.name()).map(|&(_, reason)| reason);
    out.in_voice([&field.voice], |out| {
        match (failure, &field.retry_prompt) {
            (Some(_), Some(retry_prompt)) => return out.say(retry_prompt, scope),
            (Some(reason), None) => out.say_built_in(&BuiltIn::Rejected(reason), scope),
            (None, _) => {}
        }
        // A `message_key` with no text of its own says nothing if no catalogue has it.
        let has_words = |prompt: &_| !scope.agent.messages.is_untranslated_key(prompt, &scope.environment.locale);
        match (field.prompt.as_ref().filter(|prompt| has_words(prompt)), &gather.prompt) {
            (None, Some(_)) if block_prompt_said => {}
            (Some(prompt), _) | (None, Some(prompt)) => out.say(prompt, scope),
            (None, None) => out.say_built_in(&BuiltIn::Prompt { field: label(field.name(), scope) }, scope),
        }
    });
    if let Some(controls) = &gather.controls {
        out.show_controls(controls, scope);
    }
}
