//! What a turn tells the caller about where the conversation stands, and about how to take the user's answer.

use crate::input::Channel;
use crate::program::{Field, SecureField, SecureInput};
use crate::run::gather::show_form;
use crate::run::output::{Listening, Output, ShownForm, listen, voice_layers};
use crate::run::stack::Question;
use crate::run::variables::FlowScope;
use crate::turn::{Form, Listen, Turn};

/// A turn with its agent, step and variables, and all that describes `question`.
pub(super) fn position(question: Option<&Question>, scope: &mut FlowScope, out: &mut Output) -> Turn {
    let mut turn = Turn::default();
    if let Some(question) = question {
        let (field, secure) = (question.field(scope), secure_field(question));
        turn.asking = field.map(Field::name).or(secure.map(|(_, field)| &field.name)).map(|name| String::from(&**name));
        turn.asks_sensitive = question.is_sensitive(field, scope);
        if let Question::Confirm(_, confirmation) = question {
            turn.confirming =
                confirmation.values().iter().map(|it| (it.field.to_string(), it.value.to_json())).collect();
        }
        match scope.environment.channel {
            Channel::Chat => turn.form = form(question, field, scope, out),
            Channel::Voice => turn.listen = Some(how_to_listen(question, field, scope, out)),
        }
    }
    let listed = scope.variables.iter().filter(|(name, _)| !scope.agent.unlisted.contains(&&***name));
    turn.vars = serde_json::Map::with_capacity(scope.variables.iter().count());
    turn.vars.extend(listed.map(|(name, value)| (String::from(&**name), value.to_json())));
    turn.agent = String::from(&*scope.agent.name);
    turn.step = scope.step_name().map(|name| String::from(&**name));
    turn
}

fn secure_field(question: &Question) -> Option<(&SecureInput, &SecureField)> {
    let Question::Secure { block, field, .. } = question else { return None };
    Some((&block.input, block.input.fields.iter().find(|it| it.name == *field)?))
}

/// The form of a `collect_data` call, else that of the missing fields.
fn form(question: &Question, field: Option<&Field>, scope: &mut FlowScope, out: &mut Output) -> Option<Form> {
    let queued = out.take_queued_form();
    if let (None, Question::Field(gather), Some(_)) = (&queued, question, field) {
        return Some(show_form(gather, scope, out));
    }
    out.set_shown_form(queued.clone().map(ShownForm::CollectData));
    queued
}

fn how_to_listen(question: &Question, field: Option<&Field>, scope: &mut FlowScope, out: &Output) -> Listen {
    let secure = secure_field(question);
    let (voice, confirming) = match question {
        Question::Field(_) => (field.map(|field| &field.voice), false),
        Question::Confirm(..) => (field.map(|field| &field.voice), true),
        Question::Approval { site, .. } => (scope.agent.tools.get(&site.tool).map(|it| &it.tool.voice), true),
        Question::Secure { .. } => (secure.map(|(_, field)| &field.voice), false),
        Question::Buttons(_) | Question::Rest | Question::Pause => (None, false),
    };
    let (barge_in, message_voice) = out.last_spoken().map(|(barge_in, voice)| (*barge_in, voice)).unzip();
    let spec = field.map(|field| field.spec.translated(&scope.environment.locale));
    let listening = Listening {
        layers: &voice_layers(message_voice.into_iter().chain(voice), scope),
        asked: spec.as_deref(),
        confirming,
        offers: out.offers(),
        locale: &scope.environment.locale.clone(),
        written_in: scope.agent.written_in(),
        barge_in,
        secure: secure.map(|(input, _)| input),
    };
    listen(&listening, scope)
}
