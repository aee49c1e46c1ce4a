//! What a session remembers between inputs. Whatever derives `Serialize` here is part of the saved format.

use std::collections::VecDeque;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::offer::Offer;
use super::stack::Stack;
use crate::input::Channel;
use crate::program::{AgentId, StepId};
use crate::time::Timestamp;
use crate::turn::{Escalation, Failure, Form, Handoff, Status};
use crate::value::{Name, Value};

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) conversation: Conversation,
    pub(crate) active: Activation,
    /// The agents that wait for a child, outermost first.
    pub(crate) parents: Vec<Activation>,
}

impl State {
    pub(crate) fn status(&self) -> Status {
        match (&self.conversation.ending, self.active.stack.waiting()) {
            (Some(ending), _) => ending.status(),
            (None, Some(waiting)) if waiting.is_for_tool() => Status::Tool,
            (None, _) => Status::Waiting,
        }
    }
}

/// What all the agents of a conversation share.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conversation {
    pub(crate) now: Timestamp,
    pub(crate) channel: Channel,
    pub(crate) locale: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) random: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) calls: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) silences: u32,
    /// The caller answers `model:` requests.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) model: bool,
    /// The latest messages, oldest first.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub(crate) window: VecDeque<Heard>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) offers: Vec<Offer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) form: Option<ShownForm>,
    /// The `TERMINAL: false` rule that ended the last turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lingering: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exchange: Exchange,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ending: Option<Ending>,
}

/// A message in the inference window.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Heard {
    /// Empty if the message was sensitive.
    pub(crate) text: Name,
    /// The bytes that filled a field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) spent: Vec<Range<usize>>,
    /// It came while a sensitive field was open, so no model is shown it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) withheld: bool,
}

/// The form that the user last saw, by whose labels a reply is cut.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ShownForm {
    /// A GATHER's: each label, with its field.
    Fields(Vec<(String, Name)>),
    CollectData(Form),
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
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) handoffs: u32,
    /// The agents that have handed off for good.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) departed: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) resumed_intent: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) owes_after_turn: bool,
    /// A message has offered buttons.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) offered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) collect_data: Option<Form>,
    /// The groups of the latest `matches` that held.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) matched: Value,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct UserMessage {
    /// Trimmed text, keys, or a button's value.
    pub(crate) text: Name,
    pub(crate) medium: Medium,
    pub(crate) sensitive: bool,
    pub(crate) in_window: bool,
    pub(crate) stage: Stage,
    pub(crate) intent: Option<Name>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Medium {
    #[default]
    Words,
    Keys,
    /// The button with this id.
    Button(Name),
}

/// How far a message has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    #[default]
    Unread,
    /// The step's GATHER has read it, and its `ON_INPUT` may test it too.
    Gathered,
    Taken,
    /// The step that took it has been left.
    Spent,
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

impl Ending {
    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Completed => Status::Completed,
            Self::Escalated(_) => Status::Escalated,
            Self::HandedOff(_) => Status::HandedOff,
            Self::Abandoned => Status::Abandoned,
            Self::Failed(_) => Status::Failed,
        }
    }
}

/// One agent at work.
#[derive(Clone)]
pub(crate) struct Activation {
    pub(crate) agent: AgentId,
    pub(crate) step: Option<StepId>,
    pub(crate) stack: Stack,
    pub(crate) data: AgentData,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AgentData {
    /// Every turn looks up several, so they have a quicker hasher than other objects.
    pub(crate) vars: IndexMap<Name, Value, foldhash::fast::RandomState>,
    /// The fields that have failed since they were last valid.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) failures: IndexMap<Name, Failures>,
    /// For each step with `MAX_ATTEMPTS` that was entered since another step last waited.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) attempts: IndexMap<Name, u32>,
    /// The current step has got as far as its GATHER.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) gathering: bool,
    /// How often each constraint has broken.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) breaks: IndexMap<Name, u32>,
    /// The variables that hold a tool's result; kept only if some field has `satisfied_by`.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    pub(crate) from_tools: IndexSet<Name>,
    /// The delegates whose `WHEN` held when it was last tested.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    pub(crate) delegated: IndexSet<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intent: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intent_at_handoff: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) duty: Duty,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Failures {
    /// Stays 0 for a field with no rule.
    pub(crate) count: u32,
    pub(crate) exceeded: bool,
    pub(crate) reason: Name,
}

/// What an agent owes its parent when it completes.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Duty {
    #[default]
    Nothing,
    Return,
    /// It is a delegate, and this is what it would have said.
    Report(Vec<String>),
}

impl Duty {
    pub(crate) fn report(&mut self) -> Option<&mut Vec<String>> {
        if let Self::Report(said) = self { Some(said) } else { None }
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A count may come from a saved session, where it can be any number.
pub(super) fn increment(count: &mut u32) {
    *count = count.saturating_add(1);
}
