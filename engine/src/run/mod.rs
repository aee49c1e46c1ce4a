//! Runs a conversation, one input at a time.

mod content;
mod hints;
mod listen;
mod offer;
mod present;
