//! Where an agent stands in its blocks, and what it waits for there.

mod error;
mod saved;
mod wait;

use serde::{Deserialize, Serialize};

pub(crate) use error::FlowError;
pub(crate) use saved::SavedWait;
pub(crate) use wait::{Pending, Question, Wait};

use super::variables::is_default;
use crate::program::{BlockId, Handler};
use crate::value::{Name, Object, Value};

/// Never empty. A block that interrupts a wait, as a digression does, runs on top of the frame that waits.
#[derive(Clone)]
pub(crate) struct Stack {
    top: Frame,
    below: Vec<Frame>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) block: BlockId,
    /// The action to run next, or the one that waits.
    pub(crate) next: usize,
    pub(crate) state: FrameState,
}

/// `W` is [`SavedWait`] in a saved session.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FrameState<W = Wait> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) waiting: Option<W>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) progress: Progress,
    /// A name, such as `error`, that this block and those above it can read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bound: Option<(Name, Value)>,
}

/// How far the current action has got, if it runs in more than one go.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    #[default]
    Fresh,
    /// What it does first, such as a hook or a check, is done.
    Begun,
    Calling(Box<CallProgress>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CallProgress {
    pub(crate) id: u32,
    pub(crate) arguments: Object,
    pub(crate) retries: u32,
    /// The latest failure.
    pub(crate) error: Option<FlowError>,
    /// The handler that the first failure chose, by its place among the call's handlers.
    pub(crate) handler: Option<usize>,
}

/// What the interpreter does after an action.
#[must_use]
pub(crate) enum Next {
    /// Go on to the next action.
    Continue,
    /// Run this block, then go on.
    Run(BlockId),
    /// Run this block, then this action again, as [`Progress::Begun`].
    RunThenReturn(BlockId),
    Ask(Question),
    Await(Pending),
    /// End the turn at the current step.
    Halt,
    /// Nothing handles this error: apologise, and halt.
    GiveUp(FlowError),
    /// The action has set the stack itself.
    Moved,
}

impl Frame {
    pub(crate) fn new(block: BlockId) -> Self {
        Self { block, next: 0, state: FrameState { waiting: None, progress: Progress::Fresh, bound: None } }
    }
}

impl Stack {
    pub(crate) fn new(block: BlockId) -> Self {
        Self { top: Frame::new(block), below: Vec::new() }
    }

    pub(crate) fn from_frames(mut frames: Vec<Frame>) -> Option<Self> {
        frames.pop().map(|top| Self { top, below: frames })
    }

    pub(crate) fn top(&self) -> &Frame {
        &self.top
    }

    /// From the bottom up.
    pub(crate) fn frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.below.iter().chain([&self.top])
    }

    pub(crate) fn depth(&self) -> usize {
        self.below.len() + 1
    }

    pub(crate) fn is_running(&self, block: BlockId) -> bool {
        self.frames().any(|frame| frame.block == block)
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

    /// Runs a handler's body and then its `THEN`, with no retries.
    pub(crate) fn push_handler(&mut self, handler: &Handler, error: &FlowError) {
        self.push_bound(handler.then, "error", error.value());
        self.push(handler.body);
    }

    /// False if the top frame is the only one.
    pub(crate) fn pop(&mut self) -> bool {
        self.below.pop().map(|frame| self.top = frame).is_some()
    }

    /// Makes the action at `next` the current one, from its beginning.
    pub(crate) fn jump(&mut self, next: usize) {
        self.top.next = next;
        self.top.state.waiting = None;
        self.top.state.progress = Progress::Fresh;
    }

    pub(crate) fn advance(&mut self) {
        self.jump(self.top.next + 1);
    }

    /// Whether the current action is running for the first time.
    pub(crate) fn is_fresh(&self) -> bool {
        matches!(self.top.state.progress, Progress::Fresh)
    }

    pub(crate) fn set_progress(&mut self, progress: Progress) {
        self.top.state.progress = progress;
    }

    pub(crate) fn waiting(&self) -> Option<&Wait> {
        self.top.state.waiting.as_ref()
    }

    pub(crate) fn question(&self) -> Option<&Question> {
        self.waiting()?.question()
    }

    /// Those of every frame, interrupted ones too.
    pub(crate) fn waits(&self) -> impl Iterator<Item = &Wait> {
        self.frames().filter_map(|frame| frame.state.waiting.as_ref())
    }

    pub(crate) fn waits_mut(&mut self) -> impl Iterator<Item = &mut Wait> {
        self.below.iter_mut().chain([&mut self.top]).filter_map(|frame| frame.state.waiting.as_mut())
    }

    pub(crate) fn wait_for(&mut self, wait: Wait) {
        self.top.state.waiting = Some(wait);
    }

    /// The current action then runs again.
    pub(crate) fn stop_waiting(&mut self) -> Option<Wait> {
        self.top.state.waiting.take()
    }

    /// Drops the frames above the nearest one that waits, and gives its question. If none waits, it drops nothing.
    pub(crate) fn unwind_to_question(&mut self) -> Option<Question> {
        self.waits().next()?;
        while self.waiting().is_none() && self.pop() {}
        self.question().cloned()
    }

    /// From the bottom up.
    pub(crate) fn bindings(&self) -> Vec<(Name, Value)> {
        self.frames().filter_map(|frame| frame.state.bound.clone()).collect()
    }
}
