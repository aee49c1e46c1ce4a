//! What a session remembers between inputs. Whatever derives `Serialize` here is part of the saved format.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::program::{AgentId, Compiled};
use crate::run::agents::{AgentFrame, Handoffs, OnCompletion, Parents};
use crate::run::heard::{UserMessage, Window};
use crate::run::output::{Sent, SentSinceInput};
use crate::run::repair::Repairs;
use crate::run::routing::IntentChoice;
use crate::run::stack::Wait;
use crate::run::variables::{Environment, is_default};
use crate::turn::{Escalation, Failure, Handoff, Status};
use crate::value::{Name, Value};

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) conversation: Conversation,
    pub(crate) active: AgentFrame,
    pub(crate) parents: Parents,
}

impl State {
    pub(crate) fn new(program: &Compiled, agent: AgentId, environment: Environment) -> Self {
        Self {
            conversation: Conversation { environment, ..Conversation::default() },
            active: AgentFrame::new(agent, program[agent].routines.start, OnCompletion::End),
            parents: Parents::default(),
        }
    }

    pub(crate) fn status(&self) -> Status {
        match &self.conversation.ending {
            Some(Ending::Completed) => Status::Completed,
            Some(Ending::Escalated(_)) => Status::Escalated,
            Some(Ending::HandedOff(_)) => Status::HandedOff,
            Some(Ending::Abandoned) => Status::Abandoned,
            Some(Ending::Failed(_)) => Status::Failed,
            None if matches!(self.active.stack.waiting(), Some(Wait::Caller(_))) => Status::Tool,
            None => Status::Waiting,
        }
    }
}

/// What all the agents of a conversation share.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conversation {
    #[serde(flatten)]
    pub(crate) environment: Environment,
    #[serde(flatten)]
    pub(crate) sent: Sent,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) silences: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) repairs: Repairs,
    /// Set while the caller is being asked which intent they meant. The next reply goes to it first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intent_choice: Option<Box<IntentChoice>>,
    #[serde(skip_serializing_if = "Window::is_empty")]
    pub(crate) window: Window,
    /// The `TERMINAL: false` rule that ended the last turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lingering: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exchange: Exchange,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ending: Option<Ending>,
    /// The ending is a transfer that may go unanswered. The stack then holds the block that runs if it does.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) awaits_transfer: bool,
}

impl Conversation {
    pub(crate) fn may_go_on(&self) -> bool {
        self.ending.is_none() || self.awaits_transfer
    }
}

/// What lasts from one user input until the user's turn comes again, across any tool calls between.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exchange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<UserMessage>,
    pub(crate) steps_entered: u32,
    /// The active agent's steps that have run; kept only if it has `COMPLETE` rules.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    pub(crate) visited: IndexSet<Name>,
    /// Steps entered by error handlers.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reentries: u32,
    #[serde(flatten)]
    pub(crate) handoffs: Handoffs,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) owes_after_turn: bool,
    #[serde(flatten)]
    pub(crate) sent: SentSinceInput,
    /// The groups of the latest `matches` that held.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) matched: Value,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Completed,
    Escalated(Box<Escalation>),
    HandedOff(Box<Handoff>),
    Abandoned,
    Failed(Failure),
}
