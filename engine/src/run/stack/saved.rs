//! A wait as a saved session holds it: plain data, which is joined to its action again when the session is opened.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::{Pending, Question, Wait};
use crate::program::{Action, Gather};
use crate::run::gather::{Consultation, Inquiry, Proposal, ProposalOrigin, ReadBack, ReplyEffects};
use crate::run::heard::UserMessage;
use crate::value::Name;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedWait {
    Answer,
    Confirmation(ReadBack),
    /// An older form of a confirmation, which is read but never written.
    Suggestion(Proposal),
    Message,
    Approval {
        unclear: u32,
    },
    Secure {
        field: Name,
        failures: u32,
    },
    Tool,
    Lookup(Box<ReplyEffects>),
    Model(Consultation),
    Intent {
        question: Box<SavedWait>,
        message: Box<UserMessage>,
    },
    SecureCheck {
        field: Name,
        failures: u32,
        check: usize,
    },
    SecureDelivery,
}

impl From<Wait> for SavedWait {
    fn from(wait: Wait) -> Self {
        match wait {
            Wait::User(question) => match question {
                Question::Field(_) => Self::Answer,
                Question::Confirm(_, read_back) => Self::Confirmation(read_back),
                Question::Approval { site: _, unclear } => Self::Approval { unclear },
                Question::Secure { block: _, field, failures } => Self::Secure { field, failures },
                Question::Buttons(_) | Question::Rest | Question::Pause => Self::Message,
            },
            Wait::Caller(pending) => match pending {
                Pending::Call(_) => Self::Tool,
                Pending::Inquiry(_, Inquiry::Lookup(effects)) => Self::Lookup(effects),
                Pending::Inquiry(_, Inquiry::Model(consultation)) => Self::Model(consultation),
                Pending::Intent(question, message) => {
                    Self::Intent { question: Box::new(Wait::User(question).into()), message }
                }
                Pending::SecureCheck { block: _, field, failures, check } => {
                    Self::SecureCheck { field, failures, check }
                }
                Pending::SecureDelivery(_) => Self::SecureDelivery,
            },
        }
    }
}

impl Serialize for Wait {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedWait::from(self.clone()).serialize(serializer)
    }
}

impl SavedWait {
    /// The wait at `action`. The flow may have been edited, and the error then names what the action lacks.
    pub(crate) fn at(self, action: Option<&Action>) -> Result<Wait, String> {
        let confirm = |gather: &Arc<Gather>, read_back: ReadBack| {
            has_fields(gather, read_back.values(), false)?;
            Ok(Wait::User(Question::Confirm(gather.clone(), read_back)))
        };
        let inquire = |gather: &Arc<Gather>, inquiry| Wait::Caller(Pending::Inquiry(gather.clone(), inquiry));
        Ok(match (self, action) {
            (Self::Answer, Some(Action::Gather(gather))) => Wait::User(Question::Field(gather.clone())),
            (Self::Confirmation(read_back), Some(Action::Gather(gather))) => return confirm(gather, read_back),
            (Self::Suggestion(entry), Some(Action::Gather(gather))) => {
                return confirm(gather, ReadBack::new(vec![entry], ProposalOrigin::NearEntry));
            }
            (Self::Lookup(effects), Some(Action::Gather(gather))) => {
                has_fields(gather, effects.lookups(), true)?;
                inquire(gather, Inquiry::Lookup(effects))
            }
            (Self::Model(consultation), Some(Action::Gather(gather))) => {
                if let Consultation::Judgement(effects) = &consultation {
                    has_fields(gather, effects.unjudged(), false)?;
                }
                inquire(gather, Inquiry::Model(consultation))
            }
            (Self::Intent { question, message }, _) => {
                let question = question.at(action)?.question().cloned().ok_or("the question")?;
                Wait::Caller(Pending::Intent(question, message))
            }
            (Self::Message, Some(Action::Listen(listen))) => Wait::User(Question::Buttons(listen.clone())),
            (Self::Message, Some(Action::Rest)) => Wait::User(Question::Rest),
            (Self::Message, Some(Action::Pause)) => Wait::User(Question::Pause),
            (Self::Approval { unclear }, Some(Action::Call(site))) => {
                Wait::User(Question::Approval { site: site.clone(), unclear })
            }
            (Self::Tool, Some(Action::Call(site))) => Wait::Caller(Pending::Call(site.clone())),
            (Self::Secure { field, failures }, Some(Action::Secure(block))) => {
                Wait::User(Question::Secure { block: block.clone(), field, failures })
            }
            (Self::SecureCheck { field, failures, check }, Some(Action::Secure(block))) => {
                Wait::Caller(Pending::SecureCheck { block: block.clone(), field, failures, check })
            }
            (Self::SecureDelivery, Some(Action::Secure(block))) => Wait::Caller(Pending::SecureDelivery(block.clone())),
            _ => return Err("the wait".to_owned()),
        })
    }
}

fn has_fields(gather: &Gather, proposals: &[Proposal], needs_lookup: bool) -> Result<(), String> {
    let fits = |name| gather.fields.get(name).is_some_and(|field| !needs_lookup || field.lookup.is_some());
    proposals.iter().find(|it| !fits(&it.field)).map_or(Ok(()), |it| Err(format!("the field `{}`", it.field)))
}
