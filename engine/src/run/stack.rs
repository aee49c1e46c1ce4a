//! Where an agent stands in its blocks, and what it waits for there.

use serde::{Deserialize, Serialize};

use super::state::is_default;
use crate::program::BlockId;
use crate::value::{Name, Object, Value};

/// Never empty. A block that interrupts a wait, as a digression does, runs on top of the frame that waits.
#[derive(Clone)]
pub(crate) struct Stack {
    pub(crate) top: Frame,
    below: Vec<Frame>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) block: BlockId,
    /// The action to run next, or the one that waits.
    pub(crate) next: usize,
    pub(crate) state: FrameState,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FrameState {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) waiting: Option<Waiting>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) progress: Progress,
    /// A name, such as `error`, that this block and those above it can read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bound: Option<(Name, Value)>,
}

/// What a session waits for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Waiting {
    /// An answer to the GATHER's first missing field.
    Answer,
    /// A yes or no to inferred values.
    Confirmation {
        pending: Vec<Proposal>,
        unclear: bool,
    },
    /// A yes or no to a table entry that the reply was close to.
    Suggestion(Proposal),
    /// Any message.
    Message,
    /// A yes or no to a tool call.
    Approval {
        unclear: u32,
    },
    Secure {
        field: Name,
        failures: u32,
    },

    /// The outcome of a `CALL`.
    Tool,
    /// The outcome of a lookup of the first of the reply's values that need one.
    Lookup(Box<Reading>),
    Model(Consultation),
    /// The verdict of a tool on a secure field.
    SecureCheck {
        field: Name,
        failures: u32,
        check: usize,
    },
    SecureDelivery,
}

/// What the model has been asked about.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Consultation {
    /// The user's message, which no field has taken yet.
    Reply,
    /// Earlier messages, before the GATHER begins.
    Window,
    /// The first of the reply's values that are unjudged.
    Judgement(Box<Reading>),
}

impl Waiting {
    pub(crate) fn is_for_tool(&self) -> bool {
        matches!(self, Self::Tool | Self::Lookup(_) | Self::Model(_) | Self::SecureCheck { .. } | Self::SecureDelivery)
    }

    pub(crate) fn is_secure(&self) -> bool {
        matches!(self, Self::Secure { .. } | Self::SecureCheck { .. } | Self::SecureDelivery)
    }
}

/// A value that is not stored yet. It is already masked if its field is sensitive.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposal {
    pub(crate) field: Name,
    pub(crate) value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) before_conversion: Option<f64>,
}

/// What one reply has done to a GATHER so far.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Reading {
    pub(crate) asked: Option<Name>,
    /// It cannot fail a field: it answers a confirmation, or a digression took it.
    pub(crate) forgiving: bool,
    /// The fields that it gave a valid value, new or not.
    pub(crate) given: Vec<Name>,
    pub(crate) changed: bool,
    pub(crate) corrected: Vec<Name>,
    /// Each field that failed, with the reason.
    pub(crate) failed: Vec<(Name, Name)>,
    pub(crate) lookups: Vec<Proposal>,
    /// Values for the model to hold to their fields' rules, before any lookup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unjudged: Vec<Proposal>,
    pub(crate) suggestion: Option<Proposal>,
}

/// How far the current action has got, if it runs in more than one go.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    #[default]
    Fresh,
    /// What it does first, such as a hook or a check, is done.
    Begun,
    Calling(Box<Call>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Call {
    pub(crate) id: u32,
    pub(crate) arguments: Object,
    pub(crate) retries: u32,
    /// The latest failure.
    pub(crate) error: Option<Fault>,
    /// The handler that the first failure chose, by its place among the call's handlers.
    pub(crate) handler: Option<usize>,
}

/// An error on its way to a handler, which reads it as `error`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fault {
    pub(crate) kind: Name,
    pub(crate) subtype: Option<Name>,
    pub(crate) message: Value,
    pub(crate) field: Option<Name>,
}

impl Frame {
    pub(crate) fn new(block: BlockId) -> Self {
        Self { block, next: 0, state: FrameState::default() }
    }

    /// Makes the action at `next` the current one, from its beginning.
    pub(crate) fn jump(&mut self, next: usize) {
        self.next = next;
        self.state.waiting = None;
        self.state.progress = Progress::Fresh;
    }

    pub(crate) fn advance(&mut self) {
        self.jump(self.next + 1);
    }
}

impl Stack {
    pub(crate) fn new(block: BlockId) -> Self {
        Self { top: Frame::new(block), below: Vec::new() }
    }

    pub(crate) fn from_frames(mut frames: Vec<Frame>) -> Option<Self> {
        frames.pop().map(|top| Self { top, below: frames })
    }

    /// Drops every frame, and runs `block` instead.
    pub(crate) fn reset(&mut self, block: BlockId) {
        self.below.clear();
        self.top = Frame::new(block);
    }

    pub(crate) fn push(&mut self, block: BlockId) {
        self.below.push(std::mem::replace(&mut self.top, Frame::new(block)));
    }

    pub(crate) fn push_bound(&mut self, block: BlockId, name: &str, value: Value) {
        self.push(block);
        self.top.state.bound = Some((name.into(), value));
    }

    /// False if the top frame is the only one.
    pub(crate) fn pop(&mut self) -> bool {
        self.below.pop().map(|frame| self.top = frame).is_some()
    }

    /// Drops the frames above the nearest one that waits. False, with nothing dropped, if none does.
    pub(crate) fn unwind_to_wait(&mut self) -> bool {
        let waits = self.frames().any(|frame| frame.state.waiting.is_some());
        while waits && self.waiting().is_none() && self.pop() {}
        waits
    }

    pub(crate) fn waiting(&self) -> Option<&Waiting> {
        self.top.state.waiting.as_ref()
    }

    /// From the bottom up.
    pub(crate) fn frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.below.iter().chain([&self.top])
    }

    pub(crate) fn depth(&self) -> usize {
        self.below.len() + 1
    }

    pub(crate) fn bound(&self, name: &str) -> Option<&Value> {
        let mut bindings = self.frames().rev().filter_map(|frame| frame.state.bound.as_ref());
        bindings.find(|(bound, _)| &**bound == name).map(|(_, value)| value)
    }
}
