//! The parts of a step, in order. Each function runs its part and then the rest of the turn.

use serde_json::json;

use super::read_back::Doubts;
use super::{Model, Wait};
use crate::random::document::{Branch, MAX_ITERATIONS, Step, Target, step_name};
use crate::random::reply::printed;

pub(super) const STEP_ESCALATION: &str = "Escalated via flow step transition";

impl<'a> Model<'a> {
    fn current(&self) -> &'a Step {
        self.step().unwrap()
    }

    pub(super) fn take(&mut self, target: Target) {
        match target {
            Target::Step(index) if self.since_input.steps_run.contains(&index) && self.completes_by_rule() => {}
            Target::Step(index) => self.enter(index),
            Target::Complete if self.completes_by_rule() => {}
            Target::Complete => self.wait = Wait::Ended("completed"),
            Target::Escalate => self.escalate(STEP_ESCALATION),
        }
    }

    pub(super) fn escalate(&mut self, reason: &str) {
        self.say(&format!("escalation_format {reason}"));
        self.wait = Wait::Ended("escalated");
    }

    pub(super) fn completes_by_rule(&mut self) -> bool {
        let Some(rule) = self.document.complete_rules.iter().position(|when| self.holds(when)) else { return false };
        self.say(&format!("rule{rule}"));
        self.wait = Wait::Ended("completed");
        true
    }

    pub(super) fn enter(&mut self, index: usize) {
        self.attempts.entry(index).and_modify(|count| *count += 1).or_insert(0);
        self.since_input.entries += 1;
        if self.since_input.entries > MAX_ITERATIONS {
            self.wait = Wait::Ended("failed");
            return;
        }
        self.at = index;
        self.input = None;
        self.doubts = Doubts::default();
        self.since_input.steps_run.insert(index);
        self.trace(json!({"event": "flow_step_enter", "step": step_name(index)}));
        if self.leaves_exhausted() {
            return;
        }
        let step = self.current();
        self.write(&step.writes);
        if step.check.as_ref().is_some_and(|(condition, _)| !self.holds(condition)) {
            self.trace(json!({"event": "flow_check_failed"}));
            return match self.check_failure().or(self.call_failure()) {
                Some(target) => self.take(target),
                None => self.wait_for_user(Wait::Halted),
            };
        }
        if self.respond_opens() {
            self.respond();
        }
        if step.fields.is_empty() { self.after_gather() } else { self.begin_gather() }
    }

    /// `ON_FAIL`. It and `ON_FAILURE` each stand in for the other.
    pub(super) fn check_failure(&self) -> Option<Target> {
        self.current().check.as_ref()?.1
    }

    /// `ON_FAILURE`.
    pub(super) fn call_failure(&self) -> Option<Target> {
        self.current().call.as_ref()?.on_failure
    }

    pub(super) fn count_attempt(&mut self) {
        *self.attempts.entry(self.at).or_default() += 1;
    }

    /// Takes `ON_EXHAUSTED`, if the attempts are used up.
    pub(super) fn leaves_exhausted(&mut self) -> bool {
        let used = self.attempts.get(&self.at).copied().unwrap_or(0);
        let Some((_, target)) = self.current().attempts.filter(|&(limit, _)| used >= limit) else { return false };
        self.attempts.remove(&self.at);
        self.trace(json!({"event": "flow_step_attempts_exhausted", "step": step_name(self.at)}));
        self.take(target);
        true
    }

    fn respond_opens(&self) -> bool {
        let step = self.current();
        let names_own_field = step.fields.iter().any(|field| step.respond == Some(Some(field.slot)));
        !step.fields.is_empty() && step.call.is_none() && !names_own_field
    }

    pub(super) fn respond(&mut self) {
        let name = step_name(self.at);
        match self.current().respond {
            None => {}
            Some(None) => self.say(&name),
            Some(Some(slot)) => {
                let value = self.shown(slot.name()).as_ref().map(printed).unwrap_or_default();
                self.say(&format!("{name} [{value}]"));
            }
        }
    }

    pub(super) fn after_gather(&mut self) {
        if self.current().call.is_some() {
            self.wait = Wait::Tool { handling: None, retries: 0 };
        } else {
            self.after_call();
        }
    }

    pub(super) fn after_call(&mut self) {
        let step = self.current();
        if let Some(branch) = self.run_first_branch(&step.on_result, "result") {
            return match branch.target {
                Some(target) => self.take(target),
                None => self.rest(),
            };
        }
        if !self.respond_opens() {
            self.respond();
        }
        match (step.on_input.is_empty(), step.then) {
            (false, _) if self.input.is_some() && !step.fields.is_empty() => self.test_input(),
            (false, _) => self.wait_for_user(Wait::Input),
            (true, Some(target)) => self.take(target),
            (true, None) => self.rest(),
        }
    }

    pub(super) fn test_input(&mut self) {
        let step = self.current();
        let branch = self.run_first_branch(&step.on_input, "input");
        if let Some(target) = branch.and_then(|branch| branch.target).or(step.then) {
            return self.take(target);
        }
        if branch.is_none() {
            self.count_attempt();
            if self.leaves_exhausted() {
                return;
            }
            self.respond();
        }
        self.wait_for_user(Wait::Input);
    }

    fn run_first_branch(&mut self, branches: &'a [Branch], list: &str) -> Option<&'a Branch> {
        let matches = |branch: &Branch| branch.condition.as_ref().is_none_or(|condition| self.holds(condition));
        let index = branches.iter().position(matches)?;
        self.write(&branches[index].writes);
        if branches[index].responds {
            self.say(&format!("{} {list}{index}", step_name(self.at)));
        }
        Some(&branches[index])
    }

    pub(super) fn rest(&mut self) {
        if !self.completes_by_rule() {
            self.wait_for_user(Wait::Resting);
        }
    }
}
