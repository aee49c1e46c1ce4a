//! Which `ON_ERROR` handler runs, and what it does for a field at its limit or a failed call.

use serde_json::json;

use super::gather::Failure;
use super::steps::STEP_ESCALATION;
use super::{Model, Wait};
use crate::random::document::{
    ESCALATION_REASON, Handler, RETRY_DELAY, RETRY_MAX_DELAY, Recovery, Slot, Target, step_name,
};
use crate::random::reply::Outcome;

/// After this many re-entries with no input between, no handler matches.
const MAX_REENTRIES: u32 = 3;

#[derive(Clone)]
pub(super) struct Handling<'a> {
    handler: &'a Handler,
    /// Where it is written.
    place: String,
}

fn best_of<'a>(handlers: &'a [Handler], owner: &str, kind: &str, subtype: Option<&str>) -> Option<Handling<'a>> {
    let groups = [(kind, subtype), (kind, None), ("default", None)];
    let index = groups.iter().find_map(|&group| handlers.iter().position(|it| (it.kind, it.subtype) == group))?;
    Some(Handling { handler: &handlers[index], place: format!("{owner} handler{index}") })
}

impl<'a> Model<'a> {
    fn handler(&self, kind: &str, subtype: Option<&str>, step_has_branch: bool) -> Option<Handling<'a>> {
        let of_step = self.step().and_then(|step| best_of(&step.handlers, &step_name(self.at), kind, subtype));
        let of_agent = best_of(&self.document.handlers, "agent", kind, subtype).filter(|_| !step_has_branch);
        of_step.or(of_agent).filter(|_| self.since_input.reentries_by_handlers < MAX_REENTRIES)
    }

    fn begin_handling(&mut self, Handling { handler, place }: &Handling, kind: &str) {
        self.trace(json!({"event": "agent_error_handled", "type": kind}));
        self.assign(handler.set);
        if handler.responds {
            self.say(place);
        }
    }

    pub(super) fn raise_limit(&mut self, slot: Slot, failures: &[Failure]) {
        let handling = self.handler("validation_error", Some("max_retries_exceeded"), false);
        let handling = match (handling, self.step()) {
            (Some(handling), Some(_)) => handling,
            (handling, _) => {
                self.assign(handling.and_then(|it| it.handler.set));
                return self.complete_or_ask(failures);
            }
        };
        self.begin_handling(&handling, "validation_error");
        match handling.handler.then {
            None | Some(Recovery::Continue) => self.complete_or_ask(failures),
            Some(Recovery::RetryStep) => self.complete_or_ask(&[]),
            Some(recovery) => self.leave(recovery, &format!("Validation failed for {}", slot.name())),
        }
    }

    pub(in crate::random) fn end_call(&mut self, outcome: Outcome) {
        let Wait::Tool { handling, retries } = self.wait.clone() else { panic!("the model has no pending call") };
        let Outcome::Failure(subtype) = outcome else { return self.after_call() };
        let branch = self.call_failure().or(self.check_failure());
        let is_first_failure = handling.is_none();
        let Some(handling) = handling.or_else(|| self.handler("tool_error", subtype, branch.is_some())) else {
            return self.fail_unhandled(branch);
        };
        if is_first_failure {
            self.begin_handling(&handling, "tool_error");
        }
        let handler = handling.handler;
        if retries < handler.retries {
            self.turn.delay_ms = Some(delay(handler, retries + 1));
            self.wait = Wait::Tool { handling: Some(handling), retries: retries + 1 };
            return;
        }
        let recovery = handler.then.unwrap_or(Recovery::Continue);
        if matches!(recovery, Recovery::Continue | Recovery::RetryStep) && !handler.responds {
            self.say("error_default");
        }
        match (recovery, branch) {
            (Recovery::Continue, Some(target)) => self.take(target),
            (Recovery::Continue, None) => self.after_call(),
            _ => self.leave(recovery, STEP_ESCALATION),
        }
    }

    fn fail_unhandled(&mut self, branch: Option<Target>) {
        if let Some(target) = branch {
            return self.take(target);
        }
        self.say("error_default");
        // `COMPLETE_WHEN` can end a `GATHER` with a field still missing.
        self.wait_for_user(if self.missing().is_empty() { Wait::Halted } else { Wait::Answer(self.next_asked()) });
    }

    fn leave(&mut self, recovery: Recovery, default_reason: &str) {
        match recovery {
            Recovery::Continue => panic!("CONTINUE does not leave the step"),
            Recovery::RetryStep => self.leave(Recovery::Backtrack(self.at), default_reason),
            Recovery::Backtrack(step) => {
                self.since_input.reentries_by_handlers += 1;
                self.take(Target::Step(step));
            }
            Recovery::Complete => self.wait = Wait::Ended("completed"),
            Recovery::Escalate { has_reason } => {
                self.escalate(if has_reason { ESCALATION_REASON } else { default_reason });
            }
            Recovery::Handoff => self.wait = Wait::Ended("handed_off"),
        }
    }
}

fn delay(handler: &Handler, retry: u32) -> u32 {
    let factor = match handler.backoff {
        "linear" => retry,
        "exponential" => 2_u32.pow(retry - 1),
        _ => 1,
    };
    (RETRY_DELAY * factor).min(RETRY_MAX_DELAY)
}
