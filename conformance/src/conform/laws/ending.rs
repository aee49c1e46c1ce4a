//! A turn comes to a wait or an ending by itself, and says truly which.

use std::collections::BTreeSet;

use gatherflow_engine::inspect::Wait;
use gatherflow_engine::{Input, Status};

use super::LawRuling;
use crate::conform::observation::Observation;

pub(super) fn turn_ends(seen: &Observation) -> LawRuling {
    let (after, turn) = (&seen.after, &seen.after.turn);
    if let Some(failure) = turn.failure.as_ref().filter(|_| after.has_event(&["flow_iteration_limit"])) {
        let mut entered = BTreeSet::new();
        let repeated =
            after.events("flow_step_enter").filter_map(|it| it.text("step")).find(|&step| !entered.insert(step));
        return match repeated {
            Some(step) => Err(format!("the flow comes back to `{step}` again and again without waiting")),
            // A loop around a call goes on only because the made-up tool never gave the answer that ends it.
            None if matches!(seen.input(), Some(Input::ToolResult(_) | Input::ToolError(_))) => Ok(false),
            None => Err(failure.message.clone()),
        };
    }
    let is_as_said = match &after.wait {
        None => turn.status.is_final() && turn.tool.is_none(),
        Some(Wait::Tool | Wait::Lookup | Wait::SecureCheck | Wait::SecureDelivery(_)) => {
            turn.status == Status::Tool && turn.tool.is_some()
        }
        Some(Wait::Transfer) => turn.awaits_transfer && matches!(turn.status, Status::Escalated | Status::HandedOff),
        Some(_) => turn.status == Status::Waiting && turn.tool.is_none(),
    };
    if is_as_said {
        Ok(true)
    } else {
        Err(format!("the status is `{}`, which is not what the session waits for", turn.status.name()))
    }
}
