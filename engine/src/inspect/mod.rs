//! A look inside programs and sessions, for the `gatherflow-conformance` crate.
//!
//! Nothing here is part of the compatibility promise: any release may change it. It shows sensitive values in the clear.

mod fields;
mod openings;
mod secure;
mod survey;
mod waiting;

pub use fields::{Field, FieldId, Locale, Reading, Verdict, fields};
pub use openings::Openings;
pub use secure::SecureField;
pub use survey::{Survey, ToolUse};
pub use waiting::{Gathering, Slot, Wait, gathering, history_window, revealed_details, revealed_vars, wait};

pub use crate::understand::{FieldType, Shape, Temporal};

/// The next number of the sequence that `UNIQUE_ID` draws from.
pub fn split_mix(state: &mut u64) -> u64 {
    crate::expr::split_mix(state)
}
