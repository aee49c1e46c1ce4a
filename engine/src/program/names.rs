//! Variable names that mean something to the engine.

/// They come from the caller, and no flow may change them.
pub(crate) const SYSTEM_IDENTIFIERS: [&str; 4] = ["user_id", "session_id", "tenant_id", "project_id"];

/// Whatever the caller binds to these reaches every agent.
pub(crate) const CALLER_NAMES: [&str; 9] =
    ["user_id", "session_id", "tenant_id", "project_id", "env", "config", "user", "caller", "_metadata"];
