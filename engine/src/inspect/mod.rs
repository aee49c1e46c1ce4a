//! A look inside programs and sessions, for the conformance and server crates.
//!
//! Nothing here is part of the compatibility promise: any release may change it. It shows sensitive values in the clear.

mod analysis;
mod fields;
mod offers;
mod openings;
mod secure;
mod survey;
mod waiting;

pub use analysis::{Analysis, Hint, Needs, Open, RuleError, Watch};
pub use fields::{Field, FieldId, Locale, Reading, Verdict, fields};
pub use offers::{Button, Cue, PendingCall, Position, buttons, cues, is_call, open_form, pending_call, position};
pub use openings::Openings;
pub use secure::SecureField;
pub use survey::{Survey, ToolUse};
pub use waiting::{Gathering, Slot, Wait, gathering, history_window, revealed_details, revealed_vars, wait};

pub use crate::program::{Member, ParameterType};
pub use crate::understand::{FieldType, Shape, Temporal};

/// The next number of the sequence that `UNIQUE_ID` draws from.
pub fn split_mix(state: &mut u64) -> u64 {
    crate::expr::split_mix(state)
}
