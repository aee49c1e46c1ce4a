//! The small list of actions that steps, branches, handlers, digressions and hooks all lower to.

use std::sync::Arc;

use super::{BlockId, CallSite, Delegation, EdgeId, Gather, HandoffSite, Message, SecureInput};
use crate::expr::{Condition, Expr, Template};
use crate::turn::Traced;
use crate::value::Name;

/// A variable, or a place inside one.
pub(crate) type Path = Vec<Name>;

#[derive(Debug)]
pub(crate) enum Action {
    Set(Box<Assignment>),
    Clear(Vec<Path>),
    Transform(Box<Transform>),
    Log {
        level: &'static str,
        message: Box<Template>,
    },
    Say(Arc<Message>),
    /// Says a built-in message.
    Announce(Announcement),
    Trace(Box<Traced>),

    Run(BlockId),
    /// Runs the first branch that holds.
    Choose(Vec<Branch>),
    /// Runs the `ON_FAIL` of the first constraint that breaks.
    Constrain(Checkpoint),
    /// Counts an entry against the step's `MAX_ATTEMPTS`.
    CountEntry,

    Gather(Arc<Gather>),
    Secure(Arc<Secure>),
    Call(Arc<CallSite>),
    Listen(Arc<MessageWait>),
    /// Tries the `COMPLETE` rules, and again after each message.
    Rest,
    /// Waits for a message, and leaves it unread.
    Pause,

    /// Gives the user's message to the action that waits for it.
    Read,
    /// Goes back to the wait, and repeats its question.
    Resume,
    /// Goes back to the wait in silence.
    KeepWaiting,
    /// Ends a branch or a button's handler that has no target: the step's `THEN` if it has one, else its wait.
    CarryOn,
    /// Makes the coming re-ask use `prompt`, not `retry_prompt`.
    AskByPrompt,
    /// Ends the turn at the current step.
    Halt,
    /// Ends the turn after a rule with `TERMINAL: false`, unless this rule ended the last turn too.
    Linger(Name),

    /// Moves along an edge to a step, or toward completion.
    Go {
        edge: EdgeId,
        entry: Entry,
    },
    /// Takes an edge that leads back to the same step, without entering it again.
    Stay(EdgeId),
    Reenter(Entry),
    /// Completes the agent, with no rule or route consulted.
    Finish(Option<EdgeId>),
    /// Skips the rest of its block if the agent has been here before.
    Once(Name),
    Escalate(Box<Escalate>),
    Handoff(Box<HandoffSite>),
    Delegate(Box<Delegation>),
    Fail {
        code: &'static str,
        message: &'static str,
    },
}

impl Action {
    /// Names the action within its block in a saved session, so these words never change.
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Set(_) => "set",
            Self::Clear(_) => "clear",
            Self::Transform(_) => "transform",
            Self::Log { .. } => "log",
            Self::Say(_) => "say",
            Self::Announce(_) => "announce",
            Self::Trace(..) => "trace",
            Self::Run(_) => "run",
            Self::Choose(_) => "choose",
            Self::Constrain(_) => "constrain",
            Self::CountEntry => "count_entry",
            Self::Gather(_) => "gather",
            Self::Secure(_) => "secure",
            Self::Call(_) => "call",
            Self::Listen(_) => "listen",
            Self::Rest => "rest",
            Self::Pause => "pause",
            Self::Read => "read",
            Self::Resume => "resume",
            Self::KeepWaiting => "keep_waiting",
            Self::CarryOn => "carry_on",
            Self::AskByPrompt => "ask_by_prompt",
            Self::Halt => "halt",
            Self::Linger(_) => "linger",
            Self::Go { .. } => "go",
            Self::Stay(_) => "stay",
            Self::Reenter(_) => "reenter",
            Self::Finish(_) => "finish",
            Self::Once(_) => "once",
            Self::Escalate(_) => "escalate",
            Self::Handoff(_) => "handoff",
            Self::Delegate(_) => "delegate",
            Self::Fail { .. } => "fail",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) path: Path,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) struct Transform {
    pub(crate) source: Expr,
    pub(crate) item: Name,
    pub(crate) into: Path,
    pub(crate) filter: Option<Condition>,
    pub(crate) map: Option<Expr>,
    pub(crate) sort: Option<Sort>,
    pub(crate) limit: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Sort {
    pub(crate) key: Path,
    pub(crate) descending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Announcement {
    Error,
    ConstraintBlocked,
    /// An agent that returns to another leaves it out.
    Completion,
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// An `ELSE` has none.
    pub(crate) condition: Option<Condition>,
    pub(crate) body: BlockId,
}

/// A moment at which constraints are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checkpoint {
    /// After a reply is stored, and on entering a step.
    Turn,
    Completing,
    Responding,
}

/// Whether constraints are checked on the way into a step. A constraint's own jump skips them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Checked,
    Unchecked,
}

/// A step's wait for a message that is not an answer to a field.
#[derive(Debug)]
pub(crate) struct MessageWait {
    pub(crate) on_input: Vec<Branch>,
    pub(crate) exit_when: Option<Condition>,
    /// It has `ON_INPUT` or buttons, so it waits whatever `EXIT_WHEN` says.
    pub(crate) needs_message: bool,
    /// Said again when a message matches nothing.
    pub(crate) question: Option<Arc<Message>>,
    pub(crate) has_then: bool,
}

#[derive(Debug)]
pub(crate) struct Secure {
    pub(crate) input: SecureInput,
    pub(crate) on_success: BlockId,
    pub(crate) on_fail: BlockId,
    pub(crate) on_timeout: BlockId,
    pub(crate) on_cancel: BlockId,
}

#[derive(Debug)]
pub(crate) struct Escalate {
    pub(crate) edge: EdgeId,
    pub(crate) reason: EscalationReason,
    pub(crate) priority: &'static str,
    pub(crate) tags: Vec<String>,
}

/// Why a conversation escalates.
#[derive(Clone, Debug)]
pub(crate) enum EscalationReason {
    Written(Template),
    /// A field reached its limit, and the handler gave no reason.
    FailedField,
}
