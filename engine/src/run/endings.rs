//! How an agent ends: it completes, or it escalates.

use serde_json::{Map, Value as Json};

use super::machine::{Machine, Next};
use super::scope::object;
use super::state::{Duty, Ending};
use crate::input::Channel;
use crate::program::{EdgeId, Escalate, Reason};
use crate::turn::Escalation;

const MAX_REASON_LENGTH: usize = 500;

impl Machine<'_> {
    /// Runs `after_agent` before the current action, once.
    pub(super) fn after_agent(&self) -> Option<Next> {
        let hook = self.agent.routines.after_agent.filter(|_| self.is_fresh())?;
        // A tool that the hook calls may itself end the agent.
        (!self.active.stack.frames().any(|frame| frame.block == hook)).then_some(Next::RunThenReturn(hook))
    }

    pub(super) fn finish(&mut self, edge: Option<EdgeId>) -> Next {
        if let Some(hook) = self.after_agent() {
            return hook;
        }
        edge.into_iter().for_each(|edge| self.take_edge(edge));
        match self.active.data.duty {
            Duty::Nothing => {
                self.remember();
                self.clear_transient();
                self.end(Ending::Completed)
            }
            Duty::Return => self.return_to_parent(),
            Duty::Report(_) => self.complete_delegate(),
        }
    }

    #[cold]
    pub(super) fn escalate(&mut self, escalate: &Escalate) -> Next {
        if let Some(hook) = self.after_agent() {
            return hook;
        }
        self.take_edge(escalate.edge);
        if self.fail_delegate("it escalated") {
            return Next::Moved;
        }
        let reason = match &escalate.reason {
            Reason::Written(template) => template.render(self),
            Reason::FailedField => {
                self.active.stack.bound("error").map(|error| error.get("message").shown()).unwrap_or_default()
            }
        };
        let reason: String = reason.chars().take(MAX_REASON_LENGTH).collect();
        let priority = escalate.priority;
        self.say_built_in("escalation_format", &[("reason", reason.as_str().into()), ("priority", priority.into())]);
        self.trace("escalation").with("reason", reason.as_str()).with("priority", priority);
        let values = self.agent.human.context.iter().map(|path| (path.join("."), self.read_path(path)));
        let context =
            values.filter(|(_, value)| value.is_filled()).map(|(name, value)| (name, value.to_json())).collect();
        let routing = self.routing(priority);
        self.remember();
        let escalation =
            Escalation { reason, priority: priority.to_owned(), tags: escalate.tags.clone(), context, routing };
        self.end(Ending::Escalated(Box::new(escalation)))
    }

    fn routing(&mut self, priority: &str) -> Map<String, Json> {
        let channel = self.conversation.channel;
        let system = object([
            ("channel", channel.name().into()),
            ("isVoice", (channel == Channel::Voice).into()),
            ("locale", (&self.conversation.locale).into()),
            ("triggerPriority", priority.into()),
        ]);
        let routing = self.with_bound("system", system, |machine| {
            let (_, block) = machine.agent.human.routing.iter().find(|(when, _)| machine.allows(when.as_ref()))?;
            block.value(machine)
        });
        match routing.map(|routing| routing.to_json()) {
            Some(Json::Object(keys)) => keys,
            _ => Map::new(),
        }
    }
}
