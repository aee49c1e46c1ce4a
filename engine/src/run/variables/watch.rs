//! Lets a checker see the variables at each step that a turn enters, and not only where the turn ends.

use std::sync::Arc;

use serde_json::Value as Json;

use super::FlowScope;
use crate::expr::Scope;
use crate::value::Name;

#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub(crate) names: Arc<[Name]>,
    /// Since they were last taken.
    pub(crate) entries: Vec<StepEntry>,
}

/// How things stood on entering a step.
#[derive(Clone)]
#[doc(hidden)]
pub struct StepEntry {
    pub agent: Name,
    pub step: Name,
    /// How many of the turn's messages had been said.
    pub said: usize,
    /// Of the watched names, with nothing masked.
    pub values: Vec<Json>,
}

impl FlowScope<'_> {
    pub(crate) fn watch_entry(&mut self, step: &Name, said: usize) {
        let Some(mut watch) = self.environment.watch.take() else { return };
        let values = watch.names.iter().map(|name| self.variable(name).to_json_revealed()).collect();
        watch.entries.push(StepEntry { agent: self.agent.name.clone(), step: step.clone(), said, values });
        self.environment.watch = Some(watch);
    }
}
