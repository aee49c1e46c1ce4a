//! `ESCALATE`: what the user is told, and what the person who takes over is given.

use serde_json::{Map, Value as Json};

use crate::input::Channel;
use crate::language::BuiltIn;
use crate::program::{Escalate, EscalationReason};
use crate::run::output::Output;
use crate::run::variables::{FlowScope, object};
use crate::turn::{Escalation, Traced};

const MAX_REASON_LENGTH: usize = 500;

pub(crate) fn announce(escalate: &Escalate, scope: &mut FlowScope, out: &mut Output) -> Escalation {
    let reason = match &escalate.reason {
        EscalationReason::Written(template) => template.render(scope),
        EscalationReason::FailedField => {
            scope.bound("error").map(|error| error.get("message").shown()).unwrap_or_default()
        }
    };
    let (reason, priority) = (reason.chars().take(MAX_REASON_LENGTH).collect::<String>(), escalate.priority);
    out.say_built_in(&BuiltIn::Escalation { reason: reason.as_str().into(), priority: priority.into() }, scope);
    scope.trace(Traced::Escalation { reason: reason.clone(), priority });
    let values = scope.agent.human.context.iter().map(|path| (path.join("."), scope.read_path(path)));
    let context = values.filter(|(_, value)| value.is_filled()).map(|(name, value)| (name, value.to_json())).collect();
    let routing = routing(priority, scope);
    Escalation { reason, priority: priority.to_owned(), tags: escalate.tags.clone(), context, routing }
}

fn routing(priority: &str, scope: &mut FlowScope) -> Map<String, Json> {
    let channel = scope.environment.channel;
    let system = object([
        ("channel", channel.name().into()),
        ("isVoice", (channel == Channel::Voice).into()),
        ("locale", (&scope.environment.locale).into()),
        ("triggerPriority", priority.into()),
    ]);
    let routing = scope.with_bound("system", system, |scope| {
        let (_, block) = scope.agent.human.routing.iter().find(|(when, _)| scope.allows(when.as_ref()))?;
        block.value(scope)
    });
    match routing.map(|routing| routing.to_json()) {
        Some(Json::Object(keys)) => keys,
        _ => Map::new(),
    }
}
