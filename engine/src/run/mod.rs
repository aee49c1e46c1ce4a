//! Runs a conversation, one input at a time.
//!
//! Each folder is a part that keeps its data private, and uses only the parts listed before it:
//!
//! - `heard`: the user's message, and the window of earlier ones;
//! - `variables`: their values, and the scope through which expressions read and write them;
//! - `output`: messages, buttons, forms and tool requests;
//! - `gather`: which field is next, and what a reply does to the fields;
//! - `stack`: where an agent stands, and what it waits for;
//! - `calls`, `constraints`, `agents`: tools and secure input, rules, handoffs and delegates;
//! - `repair`: requests to the line, such as "say that again";
//! - `routing`: which intent a message has, and the choice between two;
//! - `interpreter`: the order of a turn, and the saved session.

mod agents;
mod calls;
mod constraints;
mod gather;
mod heard;
mod interpreter;
mod output;
mod repair;
mod routing;
mod stack;
mod variables;

pub(crate) use agents::{AgentData, AgentFrame, OnCompletion};
pub use agents::{MESSAGE_NAMES, stays_behind};
pub(crate) use calls::Secrets;
pub(crate) use gather::{Inquiry, ProposalOrigin, explanation, with_menus};
pub(crate) use heard::{PastMessage, Stage};
pub use interpreter::RestoreError;
pub(crate) use interpreter::{Conversation, State, abandon, evaluate, receive, restore, save, start};
pub(crate) use output::{Offer, ShownForm};
pub(crate) use stack::{Frame, Pending, Progress, Question, Wait};
pub use variables::StepEntry;
pub(crate) use variables::{Environment, Watch};
