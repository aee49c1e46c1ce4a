//! Compiles ABL documents and runs conversations on them.

#![forbid(unsafe_code)]

mod diagnostic;
mod expr;
mod pattern;
mod source;
mod syntax;
mod time;
mod understand;
mod value;

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use source::{Location, Source};
pub use time::{Timestamp, TimestampError};
