//! What happens around the steps: the start, hooks, endings, constraints, memory and requests to the line.

pub(super) mod constraints;
pub(super) mod endings;
pub(super) mod hooks;
pub(super) mod memory;
pub(super) mod repair;
pub(super) mod start;
