//! What a program's documents say, whatever the session.

use std::collections::BTreeMap;

use crate::program::{Action, ParameterType, Program};

/// The text of every document.
pub fn source_text(program: &Program) -> String {
    program.0.sources.sources().map(|(_, source)| source.text()).collect()
}

/// How many of the user's messages the agent may infer from.
pub fn history_window(program: &Program, agent: &str) -> usize {
    program.0.agents.get(agent).map_or(0, |agent| agent.settings.history_window)
}

/// What a tool takes and gives, in any agent that declares or calls it.
#[derive(Default)]
pub struct ToolShape {
    pub parameters: Vec<String>,
    pub returns: ParameterType,
}

/// By name.
pub fn tools(program: &Program) -> BTreeMap<String, ToolShape> {
    let mut tools = BTreeMap::<_, ToolShape>::new();
    for agent in program.0.agents.values() {
        for (name, callable) in &agent.tools {
            let shape = tools.entry(name.to_string()).or_default();
            shape.parameters.extend(callable.tool.parameters.iter().map(|parameter| parameter.name.to_string()));
            shape.parameters.extend(callable.tool.process.arguments.iter().map(|(name, _)| name.to_string()));
            shape.returns = callable.tool.returns.clone();
        }
        for action in agent.blocks.values().flatten() {
            let (tool, arguments) = match action {
                Action::Call(site) => (&site.tool, &site.arguments),
                Action::Secure(secure) => (&secure.input.delivery.tool, &secure.input.delivery.arguments),
                _ => continue,
            };
            tools.entry(tool.to_string()).or_default().parameters.extend(arguments.iter().map(|it| it.0.to_string()));
        }
    }
    tools
}

pub fn has_side_effects(program: &Program, agent: &str, tool: &str) -> bool {
    let tool = program.0.agents.get(agent).and_then(|agent| agent.tools.get(tool)).map(|callable| &callable.tool);
    tool.is_some_and(|tool| tool.has_side_effects || tool.binding.as_ref().is_some_and(|it| it.has_side_effects()))
}

/// What a turn's `asking` can be.
pub fn asked_names(program: &Program) -> impl Iterator<Item = String> {
    let actions = program.0.agents.values().flat_map(|agent| agent.blocks.values().flatten());
    actions.flat_map(|action| match action {
        Action::Gather(gather) => gather.fields.keys().map(ToString::to_string).collect(),
        Action::Secure(secure) => secure.input.fields.iter().map(|field| field.name.to_string()).collect(),
        _ => Vec::new(),
    })
}

pub fn has_secure_input(program: &Program) -> bool {
    let mut actions = program.0.agents.values().flat_map(|agent| agent.blocks.values().flatten());
    actions.any(|action| matches!(action, Action::Secure(_)))
}

/// The tools that a step calls, and that have no HTTP binding.
pub fn unbound_tools(program: &Program) -> impl Iterator<Item = &str> {
    program.0.agents.values().flat_map(|agent| {
        agent.blocks.values().flatten().filter_map(|action| match action {
            Action::Call(site) if agent.tools.get(&site.tool)?.tool.binding.is_none() => Some(&*site.tool),
            _ => None,
        })
    })
}
