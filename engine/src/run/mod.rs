//! Runs a conversation, one input at a time.
//!
//! `receive` takes an input, `machine` interprets actions until something waits, and `report` fills in the turn. The
//! other files are the machine's methods, a subject each. `state` and `stack` hold all that outlives a turn.

mod answer;
mod ask;
mod call;
mod confirm;
mod constraints;
mod content;
mod delegate;
mod endings;
mod errors;
mod form;
mod handoff;
mod hints;
mod infer;
mod listen;
mod lookup;
mod machine;
mod model;
mod offer;
mod present;
mod read;
mod receive;
mod report;
mod saved;
mod say;
mod scope;
mod secure;
mod silence;
mod stack;
mod state;
mod steps;
mod variables;

pub(crate) use handoff::MESSAGE_NAMES;
pub(crate) use infer::unspent;
pub(crate) use machine::Machine;
pub(crate) use offer::Offer;
pub(crate) use receive::admit;
pub use saved::RestoreError;
pub(crate) use saved::{restore, save};
pub(crate) use secure::Secrets;
pub(crate) use stack::{Frame, Progress, Stack, Waiting};
pub(crate) use state::{Activation, AgentData, Conversation, Duty, Heard, ShownForm, Stage, State};
