//! What a program's documents say, whatever the session.

use crate::program::Program;

/// The text of every document.
pub fn source_text(program: &Program) -> String {
    program.0.sources.sources().map(|(_, source)| source.text()).collect()
}

/// How many of the user's messages the agent may infer from.
pub fn history_window(program: &Program, agent: &str) -> usize {
    program.0.agents.get(agent).map_or(0, |agent| agent.settings.history_window)
}
