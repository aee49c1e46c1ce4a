//! What happens around the steps: the start, hooks, endings, constraints and memory.

pub(super) mod constraints;
pub(super) mod endings;
pub(super) mod hooks;
pub(super) mod memory;
pub(super) mod start;
