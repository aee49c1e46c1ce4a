//! What a caller who asks for help is told, before the question is asked again.

use crate::expr::Scope;
use crate::language::{Accepted, BuiltIn};
use crate::program::Field;
use crate::run::output::Output;
use crate::run::stack::Question;
use crate::run::variables::{FlowScope, object};
use crate::speech::SpokenAs;
use crate::understand::{FieldType, Format};
use crate::value::Value;

/// Nobody remembers more than this from a list that is read aloud.
const MOST_NAMED: usize = 10;

pub(super) fn say(question: &Question, scope: &mut FlowScope, out: &mut Output) {
    let field = question.field(scope);
    let buttons = out.offers().iter().filter(|offer| offer.is_button || offer.is_option);
    let buttons: Vec<Value> = buttons.map(|offer| offer.label.as_str().into()).collect();
    let (accepted, range) = match (question, field) {
        (Question::Field(_), Some(Field { help: Some(help), voice, .. })) => {
            return out.in_voice([voice], |out| out.say(help, scope));
        }
        (Question::Field(_), Some(field)) => (accepted_by(field, scope), range_of(field, scope)),
        (Question::Confirm(..) | Question::Approval { .. }, _) => (Accepted::YesOrNo, None),
        (Question::Secure { .. }, _) => (Accepted::Digits, None),
        (Question::Field(_), None) | (Question::Buttons(_) | Question::Rest | Question::Pause, _) => {
            (if buttons.is_empty() { Accepted::Words } else { one_of(&buttons, scope) }, None)
        }
    };
    out.in_voice(field.map(|field| &field.voice), |out| out.say_built_in(&BuiltIn::Help { accepted, range }, scope));
}

fn accepted_by(field: &Field, scope: &FlowScope) -> Accepted {
    match (field.spec.format, field.spec.kind) {
        (Some(Format::PostalCode), _) => Accepted::PostalCode,
        (Some(Format::PersonName), _) => Accepted::Name,
        (Some(Format::BirthDate), _) => Accepted::BirthDate,
        (Some(Format::Digits), _) => Accepted::Digits,
        (_, FieldType::Enum) => one_of(
            &field
                .spec
                .options
                .iter()
                .map(|option| scope.named(&Value::from(&option.value), &SpokenAs::Option))
                .collect::<Vec<_>>(),
            scope,
        ),
        (_, FieldType::Boolean) => Accepted::YesOrNo,
        (_, FieldType::Number | FieldType::Integer) => Accepted::Number,
        (_, FieldType::Currency) => Accepted::Amount,
        (_, FieldType::Date) => Accepted::Day,
        (_, FieldType::DateTime) => Accepted::DayAndTime,
        (_, FieldType::Time) => Accepted::Time,
        (_, FieldType::Phone) => Accepted::Phone,
        (_, FieldType::Email) => Accepted::Email,
        _ if field.spec.pattern.is_some() || field.spec.kind == FieldType::Password => Accepted::Code,
        _ => Accepted::Words,
    }
}

fn one_of(choices: &[Value], scope: &FlowScope) -> Accepted {
    let named = choices.get(..MOST_NAMED).unwrap_or(choices);
    Accepted::OneOf {
        choices: scope.listener().choice(named, &SpokenAs::Option),
        has_more: named.len() < choices.len(),
    }
}

fn range_of(field: &Field, scope: &mut FlowScope) -> Option<String> {
    let ends = [&field.bounds.min, &field.bounds.max].map(|bound| bound.as_ref().and_then(|bound| bound.value(scope)));
    let [low, high] = ends.map(|end| end.filter(|end| !end.is_sensitive()).unwrap_or_default());
    let is_bounded = !low.is_null() || !high.is_null();
    is_bounded.then(|| scope.listener().words(&object([("low", low), ("high", high)]), &field.spoken_as))
}
