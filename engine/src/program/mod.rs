//! A compiled flow: shared, immutable, and all that the runtime reads.

mod action;
mod agent;
mod binding;
mod bounds;
mod call;
mod collect_data;
mod compiled;
mod field;
mod gather;
mod graph;
mod menu;
mod message;
mod names;
mod parameter_type;
mod repair;
mod rich;
mod route;
mod secure;
mod sensitive;
mod tool;
mod voice;

pub(crate) use crate::language::ByLanguage;
pub use crate::understand::passes_luhn;
pub(crate) use action::{
    Action, Announcement, Assignment, Branch, Checkpoint, Entry, Escalate, EscalationReason, MessageWait, Path, Secure,
    Sort, Transform,
};
pub(crate) use agent::{
    Agent, Attempts, BlockId, ButtonHandler, Constraint, ConstraintScope, Demand, Digression, HumanHandover, LANGUAGE,
    RememberRule, Settings, SilenceOutcome, Step, StepId, TRANSFER_STATUS,
};
pub use binding::HttpBinding;
pub(crate) use binding::{
    Auth, Binding, BindingPart, BindingText, BodyType, Braces, DEFAULT_TIMEOUT_MS, Payload, PlaceholderError, Variable,
};
pub(crate) use bounds::{Bounds, OutOfBounds, compare_with_bound};
pub(crate) use call::{Backoff, CallSite, Callable, Catches, Handler, Recovery, Retry};
pub(crate) use collect_data::{COLLECT_DATA, collect_data_form};
pub(crate) use compiled::{AgentId, Compiled};
pub use compiled::{Graph, GraphEdge, GraphNode, Program};
pub(crate) use field::{Activation, Confirmation, ExternalTable, Field, Inference, Lookup, Writers};
pub(crate) use gather::{Gather, Role};
pub use graph::NodeKind;
pub(crate) use graph::{Edge, EdgeId, EdgeKind, NodeId, StepGraph, StepNode};
pub(crate) use menu::MenuSource;
pub(crate) use message::{Catalogue, Message, Messages};
pub(crate) use names::{CALLER_NAMES, SYSTEM_IDENTIFIERS};
pub use parameter_type::{Member, ParameterType};
pub(crate) use repair::{RepairPolicies, RepairPolicy};
pub(crate) use rich::{Content, RichContent, RichFormat};
pub(crate) use route::{Delegate, Delegation, HandoffSite, Mapping, OnReturn, ResumeIntent, Route, RouteOrigin};
pub(crate) use secure::{
    Cancel, Receipt, SecureCall, SecureField, SecureInput, SecureOccasion, SecurePrompt, SecureRule,
};
pub(crate) use sensitive::Sensitivity;
pub(crate) use tool::{Parameter, Process, Tool, Unmet};
pub(crate) use voice::{
    AnswerSettings, Asr, Delivery, Dtmf, FinishKeyAlone, HintTerms, NoInput, VocabularyMode, Voice,
};
