//! Compiles ABL documents and runs conversations on them.

#![forbid(unsafe_code)]

mod compile;
mod diagnostic;
mod expr;
mod http;
mod input;
mod pattern;
mod program;
mod request;
mod run;
mod source;
mod syntax;
mod time;
mod turn;
mod understand;
mod value;

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use http::{ClientCredentials, HttpBinding, HttpRequest};
pub use input::{Channel, Input, Press, Refusal, Start, ToolError};
pub use request::Request;
pub use source::{Location, Source};
pub use time::{Timestamp, TimestampError};
pub use turn::{
    Escalation, Event, Failure, Form, FormField, FormFieldKind, Handoff, Keypad, Listen, Remember, Rich, Speak, Status,
    ToolRequest, Turn, UnsetRead,
};
