//! Whether a message is a request at all. An answer to some other question gets an intent only beyond doubt.

use crate::language::Utterance;
use crate::program::{Branch, Role};
use crate::run::heard::{Medium, UserMessage};
use crate::run::output::{Output, pressed_by_text};
use crate::run::stack::Question;
use crate::run::variables::FlowScope;
use crate::understand::FieldType;

/// What the question that waits is asking for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AskedFor {
    /// Its step routes by the reply, so an earlier intent must not stand in for it.
    NewRequest,
    /// It takes any words, and no request is being served yet.
    Open,
    Answer,
}

impl AskedFor {
    pub(super) fn of(question: &Question, scope: &mut FlowScope) -> Self {
        let is_open = match question {
            Question::Buttons(listen) if listen.on_input.iter().any(tests_only_intent) => return Self::NewRequest,
            Question::Rest => return Self::Open,
            Question::Buttons(_) | Question::Pause => true,
            Question::Field(gather) => {
                let asked = question.field(scope);
                let takes_text = asked.is_some_and(|field| field.spec.kind == FieldType::Text);
                if takes_text && scope.agent.has_flow && scope.step().is_some_and(|step| step.reads_intent) {
                    return Self::NewRequest;
                }
                let index = asked.and_then(|field| gather.fields.get_index_of(field.name()));
                matches!(gather.role, Role::TopLevel { .. }) || index.is_some_and(|it| gather.reader.is_free_text(it))
            }
            Question::Confirm(..) | Question::Approval { .. } | Question::Secure { .. } => false,
        };
        if is_open && scope.intent.is_none() { Self::Open } else { Self::Answer }
    }
}

fn tests_only_intent(branch: &Branch) -> bool {
    let mut roots = Vec::new();
    if let Some(condition) = &branch.condition {
        condition.expr().each_path(&mut |path, _| roots.extend(path.first().cloned()));
    }
    !roots.is_empty() && roots.iter().all(|root| &**root == "intent")
}

/// Whether a button or a digression's keywords will take the message.
pub(super) fn is_spoken_for(message: &UserMessage, reply: &Utterance, scope: &FlowScope, out: &Output) -> bool {
    let own = scope.step().into_iter().flat_map(|step| step.digressions.iter().chain(&step.sub_intents));
    message.medium != Medium::Words
        || message.is_pressed
        || pressed_by_text(out.offers(), reply.text()).is_some()
        || own.chain(&scope.agent.digressions).any(|digression| digression.phrases.found_in(reply))
}
