//! The language server and the formatter.
//!
//! Neither has a parser or a list of keys of its own. They read the engine's syntax tree, and ask the compiler what it
//! met in a flow and what it would have taken at the cursor.

#![forbid(unsafe_code)]

mod features;
mod flow;
mod format;
mod server;
mod text;

pub use format::{FormatError, format};
pub use server::{ClientExit, VerifyOnSave, serve};
