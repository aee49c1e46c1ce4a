//! What an editor can ask about a flow. Places here are files by number, and bytes; `server` speaks the protocol.

pub(crate) mod completion;
pub(crate) mod fixes;
pub(crate) mod hover;
pub(crate) mod keys;
pub(crate) mod names;
pub(crate) mod outline;
pub(crate) mod rename;
mod rules;
pub(crate) mod verify;
