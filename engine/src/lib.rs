//! Compiles ABL documents and runs conversations on them.
//!
//! The engine never touches a file, a socket, a clock or a source of randomness. Time and the seed come in with the
//! input, and a tool call is a request in the [`Turn`] whose result is the next [`Input`]. So the same inputs always
//! give the same turns.
//!
//! ```
//! use gatherflow_engine::{Input, Start, Status, compile};
//! # const FLOW: &str = r#"
//! # AGENT: Cafe
//! # GOAL: "Book a table."
//! # FLOW:
//! #   book:
//! #     REASONING: false
//! #     GATHER:
//! #       - guests: required
//! #         type: integer
//! #         prompt: "How many guests?"
//! #     RESPOND: "A table for {{guests}}."
//! #     THEN: COMPLETE
//! # "#;
//!
//! let program = compile(FLOW)?;
//! let (session, turn) = program.start(Start::default())?;
//! assert_eq!(turn.say, ["How many guests?"]);
//!
//! let mut session = program.restore(&session.save())?; // later, or on another machine
//! let turn = session.send(Input::text("there will be six of us"))?;
//! assert_eq!(turn.say, ["A table for 6."]);
//! assert_eq!(turn.status, Status::Completed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod bundle;
mod classifier;
mod compile;
mod diagnostic;
mod expr;
mod http;
mod input;
#[doc(hidden)]
pub mod inspect;
mod language;
mod pattern;
mod program;
mod request;
mod run;
mod session;
mod source;
mod speech;
mod syntax;
mod time;
mod turn;
mod understand;
mod value;

pub use bundle::{Bundle, CompileError, compile};
#[doc(hidden)]
pub use classifier::{Ridge, dot};
pub use diagnostic::{Diagnostic, Explanation, Fix, Severity, explain, explanations};
pub use http::{ClientCredentials, HttpRequest};
pub use input::{Channel, Input, Press, Refusal, Speech, Start, ToolError, TransferOutcome};
pub use language::{Notice, page_words};
pub use program::{Graph, GraphEdge, GraphNode, HttpBinding, NodeKind, Program};
pub use request::Request;
pub use run::RestoreError;
pub use session::Session;
pub use source::{Location, Source};
pub use syntax::{SyntaxKind, SyntaxNode, SyntaxTree};
pub use time::{Timestamp, TimestampError};
pub use turn::{
    Escalation, Event, Failure, Form, FormField, FormFieldKind, Handoff, Keypad, Listen, Remember, Rich, Speak, Status,
    ToolRequest, Turn, UnsetRead,
};
pub use value::{is_same_number, parse_json};
