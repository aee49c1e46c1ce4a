//! What happens around the steps: the start, hooks, errors, endings, constraints, memory and silence.

mod constraints;
mod endings;
mod handlers;
mod hooks;
mod memory;
mod silence;
mod start;

pub(super) use handlers::HandlerEntry;
pub(super) use hooks::Hooks;
