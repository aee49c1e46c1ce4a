//! Calls to tools: a `CALL` with its approval and its recovery, and a `SECURE_INPUT`.

mod echo;
mod recovery;
mod secure;
mod tool;

pub(crate) use echo::without_stray_echoes;
pub(crate) use secure::{Secrets, SecureEntry};
pub(crate) use tool::ToolCall;
