//! From a user's words to typed values.

mod field;
mod finding;

pub(crate) use field::{Choice, FieldSpec, FieldType, Pattern, Shape, Table, Temporal};
pub(crate) use finding::{Caller, Evidence, Finding, Reason, Situation, Standing, Verdict};
