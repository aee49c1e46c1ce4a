//! The `gatherflow` command.

fn main() {}
