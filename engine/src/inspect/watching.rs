//! What a search does to a session besides sending it inputs: watch its variables, and set some aside.

use std::sync::Arc;

use serde_json::Value as Json;

use super::Outline;
use crate::expr::Scope;
use crate::input::{Refusal, Start};
use crate::program::Program;
use crate::run::{Stage, StepEntry, Watch, evaluate};
use crate::session::Session;
use crate::turn::Turn;
use crate::value::{Name, Value};

/// Begins a conversation that notes the values of `names` on entering each step.
pub fn start_watching(program: &Program, start: Start, names: Arc<[Name]>) -> Result<(Session, Turn), Refusal> {
    program.start_with(start, Some(Box::new(Watch { names, entries: Vec::new() })))
}

/// The steps that a watched session has entered since this was last called.
pub fn take_entries(session: &mut Session) -> Vec<StepEntry> {
    let watch = session.state.conversation.environment.watch.as_mut();
    watch.map(|watch| std::mem::take(&mut watch.entries)).unwrap_or_default()
}

/// Each name as an expression would read it, with nothing masked.
pub fn read(session: &Session, names: &[Name]) -> Vec<Json> {
    evaluate(&session.program.0, &session.state, |scope| {
        let read = |name: &Name| match &**name {
            Outline::FRESH_INPUT if scope.heard.message_at(Stage::Spent).is_some() => "".into(),
            Outline::FRESH_INPUT => scope.variable("input").to_json_revealed(),
            name => scope.variable(name).to_json_revealed(),
        };
        names.iter().map(read).collect()
    })
}

/// A variable that has been taken out of a session, so that copies of the session are small.
pub struct SetAside(Name, Value);

impl SetAside {
    /// None if the active agent's variable is unset or sensitive.
    pub fn take(session: &mut Session, name: &Name) -> Option<Self> {
        let variables = &mut session.state.active.data.vars;
        let value = variables.get(name).filter(|value| !value.is_sensitive())?.clone();
        variables.remove(name);
        Some(Self(name.clone(), value))
    }

    pub fn put_back(&self, session: &mut Session) {
        session.state.active.data.vars.put_back(&self.0, &self.1);
    }
}
