//! Going back: which answer the caller means, and clearing it.

use std::slice;
use std::sync::Arc;

use crate::language::{RequestDetail, Utterance};
use crate::program::{Action, Field, Gather};
use crate::run::output::label;
use crate::run::stack::{Progress, Question, Stack};
use crate::run::variables::FlowScope;
use crate::turn::Traced;
use crate::value::Name;

/// Clears the answer, and puts the stack at the GATHER that will ask for it. None if there is no such answer.
pub(super) fn clear(
    detail: &RequestDetail,
    reply: &Utterance,
    question: &Question,
    scope: &mut FlowScope,
    stack: &mut Stack,
) -> Option<Arc<Gather>> {
    let (gather, position) = match question.gather() {
        Some(gather) => (gather.clone(), stack.top().next),
        None => finished_gather(scope, stack)?,
    };
    let fields = match detail {
        RequestDetail::About(subject) => vec![named(subject, reply, &gather, scope)?],
        RequestDetail::FromStart => answered(&gather, scope).collect(),
        // The last answer is the one being read back. It is not stored yet, and goes with its question.
        _ if matches!(question, Question::Confirm(..)) => Vec::new(),
        _ => Vec::from_iter(latest(&gather, question.field(scope), scope)),
    };
    if fields.is_empty() && !matches!(question, Question::Confirm(..)) {
        return None;
    }
    let names: Vec<Name> = fields.iter().map(|field| field.name().clone()).collect();
    let mut dependents = gather.with_dependents(&names).split_off(names.len());
    dependents.retain(|name| scope.variables.has_value(name));
    names.iter().chain(dependents.iter().copied()).for_each(|name| scope.clear(slice::from_ref(name)));
    if !dependents.is_empty() {
        scope.trace(Traced::DependentsCleared { fields: dependents.into_iter().cloned().collect() });
    }
    stack.jump(position);
    stack.set_progress(Progress::Begun);
    Some(gather)
}

/// The step's GATHER and its place, if all that has run since can safely run again.
fn finished_gather(scope: &FlowScope, stack: &Stack) -> Option<(Arc<Gather>, usize)> {
    let step = scope.step().filter(|step| step.body == stack.top().block)?;
    let done = scope.agent[step.body].get(..stack.top().next)?;
    let position = done.iter().rposition(|action| !matches!(action, Action::Say(_) | Action::Constrain(_)))?;
    let Action::Gather(gather) = done.get(position)? else { return None };
    Some((gather.clone(), position))
}

/// The fields that have a value, and that the caller could be asked for again.
fn answered<'g>(gather: &'g Gather, scope: &FlowScope) -> impl DoubleEndedIterator<Item = &'g Field> {
    let is_asked_again = |field: &Field| !field.is_silent() && field.required && !field.has_default;
    let is_callers_own = |name: &str| scope.variables.has_value(name) && !scope.variables.is_from_tool(name);
    gather.fields.values().filter(move |field| is_asked_again(field) && is_callers_own(field.name()))
}

/// Fields are asked in order, so the latest answer is the last one before the field being asked.
fn latest<'g>(gather: &'g Gather, asked: Option<&Field>, scope: &FlowScope) -> Option<&'g Field> {
    let index_of = |field: &Field| gather.fields.get_index_of(field.name());
    let earlier = answered(gather, scope).rfind(|field| index_of(field) < asked.and_then(index_of));
    earlier.or_else(|| answered(gather, scope).next_back())
}

/// The answered field that the most of these tokens name: by its label or its value, else by its prompt.
pub(super) fn named<'g>(
    subject: &[usize],
    reply: &Utterance,
    gather: &'g Gather,
    scope: &mut FlowScope,
) -> Option<&'g Field> {
    let fields: Vec<&Field> = answered(gather, scope).collect();
    let scores = fields.into_iter().map(|field| {
        let value = scope.variables.get(field.name()).map(|value| value.shown()).unwrap_or_default();
        let own_words = format!("{} {value}", label(field.name(), scope));
        ([own_words.as_str(), &field.spec.prompt].map(|words| mentions(subject, reply, words)), field)
    });
    scores.filter(|(score, _)| *score > [0, 0]).max_by_key(|(score, _)| *score).map(|(_, field)| field)
}

/// How many of these tokens of the reply are among the words of `text`.
pub(super) fn mentions(tokens: &[usize], reply: &Utterance, text: &str) -> usize {
    let words = Utterance::in_language(text, reply.language());
    tokens.iter().filter(|&&at| reply.language().is_among(reply.word(at), &words)).count()
}
