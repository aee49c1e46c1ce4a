//! What a session waits for. A wait holds all that its answer needs.

use std::sync::Arc;

use crate::program::{CallSite, Field, Gather, MessageWait, Secure};
use crate::run::gather::{Inquiry, ReadBack, asked};
use crate::run::heard::UserMessage;
use crate::run::variables::FlowScope;
use crate::value::Name;

#[derive(Clone)]
pub(crate) enum Wait {
    User(Question),
    Caller(Pending),
}

/// What the user has been asked.
#[derive(Clone)]
pub(crate) enum Question {
    /// The GATHER's first missing field.
    Field(Arc<Gather>),
    /// A yes or no to values that are not stored yet.
    Confirm(Arc<Gather>, ReadBack),
    /// A yes or no to a tool call. `unclear` counts the replies that were neither.
    Approval {
        site: Arc<CallSite>,
        unclear: u32,
    },
    Secure {
        block: Arc<Secure>,
        field: Name,
        failures: u32,
    },
    /// A button, or a message for `ON_INPUT`.
    Buttons(Arc<MessageWait>),
    /// Any message, after which the `COMPLETE` rules are tried again.
    Rest,
    /// Any message, which is left unread.
    Pause,
}

/// The tool request whose outcome is due from the program's caller.
#[derive(Clone)]
pub(crate) enum Pending {
    Call(Arc<CallSite>),
    Inquiry(Arc<Gather>, Inquiry),
    /// The model's intent for a message that the question has yet to read.
    Intent(Question, Box<UserMessage>),
    /// The verdict of the secure field's tool number `check`.
    SecureCheck {
        block: Arc<Secure>,
        field: Name,
        failures: u32,
        check: usize,
    },
    SecureDelivery(Arc<Secure>),
}

impl Wait {
    pub(crate) fn question(&self) -> Option<&Question> {
        if let Self::User(question) = self { Some(question) } else { None }
    }

    pub(crate) fn gather(&self) -> Option<&Arc<Gather>> {
        match self {
            Self::User(question) | Self::Caller(Pending::Intent(question, _)) => question.gather(),
            Self::Caller(Pending::Inquiry(gather, _)) => Some(gather),
            Self::Caller(Pending::Call(_) | Pending::SecureCheck { .. } | Pending::SecureDelivery(_)) => None,
        }
    }

    pub(crate) fn gather_mut(&mut self) -> Option<&mut Arc<Gather>> {
        match self {
            Self::User(Question::Field(gather) | Question::Confirm(gather, _))
            | Self::Caller(Pending::Inquiry(gather, _)) => Some(gather),
            Self::User(
                Question::Approval { .. }
                | Question::Secure { .. }
                | Question::Buttons(_)
                | Question::Rest
                | Question::Pause,
            )
            | Self::Caller(
                Pending::Call(_) | Pending::Intent(..) | Pending::SecureCheck { .. } | Pending::SecureDelivery(_),
            ) => None,
        }
    }

    pub(crate) fn is_secure(&self) -> bool {
        matches!(
            self,
            Self::User(Question::Secure { .. })
                | Self::Caller(Pending::SecureCheck { .. } | Pending::SecureDelivery(_))
        )
    }
}

impl Question {
    pub(crate) fn gather(&self) -> Option<&Arc<Gather>> {
        match self {
            Self::Field(gather) | Self::Confirm(gather, _) => Some(gather),
            Self::Approval { .. } | Self::Secure { .. } | Self::Buttons(_) | Self::Rest | Self::Pause => None,
        }
    }

    /// The GATHER's field that it is about.
    pub(crate) fn field(&self, scope: &mut FlowScope) -> Option<&Field> {
        match self {
            Self::Confirm(gather, read_back) => read_back.field(gather),
            Self::Field(gather) => asked(gather, scope).map(|(_, field)| field),
            Self::Approval { .. } | Self::Secure { .. } | Self::Buttons(_) | Self::Rest | Self::Pause => None,
        }
    }

    /// Whether its answer may hold a sensitive or secure value. `field` is that of [`Question::field`].
    pub(crate) fn is_sensitive(&self, field: Option<&Field>, scope: &FlowScope) -> bool {
        matches!(self, Self::Secure { .. }) || field.is_some_and(|field| scope.is_sensitive(field))
    }
}
