//! A look inside programs and sessions, for the other crates of this workspace.
//!
//! Nothing here is part of the compatibility promise: any release may change it. It shows sensitive values in the clear.

mod documents;
mod fields;
mod listening;
mod offers;
mod outline;
mod saying;
mod secure;
mod state;
mod survey;
mod term;
mod waiting;
mod watching;

pub use documents::{
    ToolShape, asked_names, has_secure_input, has_side_effects, history_window, source_text, tools, unbound_tools,
};
pub use fields::{Field, FieldId, FieldReading, Locale, MenuSource, Verdict, fields};
pub use listening::{min_confidence, takes_request};
pub use offers::{
    Button, Cue, PendingCall, Position, buttons, cues, handled_ids, is_call, open_form, pending_call, position,
};
pub use outline::{Effect, Outline, Point, WaitPoints};
pub use saying::{Promises, promises, refusal};
pub use secure::SecureField;
pub use state::{AgentState, KeyWriter, StillRead, agents};
pub use survey::{Mention, Survey, function_names, is_yaml, same_tree, system_variables};
pub use term::{Function, Op, Origin, Term, translated_regex};
pub use waiting::{
    Gathering, Slot, Wait, asks_sensitive, gathering, revealed_details, revealed_vars, step_attempts, wait,
};
pub use watching::{SetAside, read, start_watching, take_entries};

pub use crate::compile::is_ending;
pub use crate::diagnostic::{NameKind, NameRole};
pub use crate::language::{Phrase, WordSets, word_sets};
pub use crate::program::{Member, ParameterType, passes_luhn};
pub use crate::run::{MESSAGE_NAMES, StepEntry, stays_behind};
pub use crate::understand::{FieldType, Shape, Temporal};
pub use crate::value::REDACTED;

/// The next number of the sequence that `UNIQUE_ID` draws from.
pub fn split_mix(state: &mut u64) -> u64 {
    crate::expr::split_mix(state)
}
