//! `CONSTRAINTS`: the first rule that breaks runs its `ON_FAIL`.

use super::machine::{Machine, Next};
use super::stack::Progress;
use crate::program::{Action, Checkpoint, Constraint, ConstraintScope, Demand, Role};
use crate::value::{Name, Object, Value};

impl<'a> Machine<'a> {
    pub(super) fn constrain(&mut self, checkpoint: Checkpoint) -> Next {
        // Fields that a rule is collecting are checked when it has them all.
        if !self.is_fresh() || (checkpoint == Checkpoint::Turn && self.is_collecting()) {
            return Next::Continue;
        }
        let scope =
            if checkpoint == Checkpoint::Responding { ConstraintScope::Responding } else { ConstraintScope::Always };
        match self.first_broken(&scope) {
            Some(rule) => self.break_rule(rule, rule.checks_again || checkpoint == Checkpoint::Completing),
            None => Next::Continue,
        }
    }

    pub(super) fn constrain_call(&mut self, tool: &Name, arguments: &Object) -> Option<Next> {
        if self.agent.constraints.is_empty() {
            return None;
        }
        let tool_args = if self.agent.settings.guardrail_builtins { arguments.clone().into() } else { Value::Null };
        let scope = ConstraintScope::Calling(tool.clone());
        let rule = self.with_bound("tool_args", tool_args, |machine| machine.first_broken(&scope))?;
        Some(self.break_rule(rule, rule.checks_again))
    }

    fn is_collecting(&self) -> bool {
        let mut actions = self.active.stack.frames().filter_map(|frame| self.agent[frame.block].get(frame.next));
        actions.any(|action| matches!(action, Action::Gather(gather) if gather.role == Role::Aside))
    }

    fn first_broken(&mut self, scope: &ConstraintScope) -> Option<&'a Constraint> {
        self.agent.constraints.iter().filter(|rule| rule.scope == *scope).find(|rule| self.breaks(rule))
    }

    fn breaks(&mut self, rule: &Constraint) -> bool {
        if rule.needs.iter().any(|path| self.read_path(path).is_null()) || !self.allows(rule.when.as_ref()) {
            return false;
        }
        let passed = match self.test(&rule.condition) {
            Some(truth) => truth != (rule.demand == Demand::Restrict),
            // A guard on a call or a result fails closed.
            None => rule.scope == ConstraintScope::Always,
        };
        let line = self.program.sources.line(rule.condition.span());
        if rule.demand == Demand::Warn {
            if !passed {
                self.trace("constraint_warning").with("line", line);
            }
            return false;
        }
        self.trace("constraint_check").with("line", line).with("passed", passed);
        !passed
    }

    /// If the rule's block ends without leaving, the current action runs again: from the start if `check_again`.
    fn break_rule(&mut self, rule: &Constraint, check_again: bool) -> Next {
        let count = self.active.data.breaks.entry(rule.name.clone()).or_default();
        *count = count.saturating_add(1);
        let count = *count;
        let mut block = rule.on_fail;
        if let Some((_, on_exhausted)) = rule.limit.filter(|&(limit, _)| count > limit) {
            self.trace("constraint_repeat_limit").with("count", count);
            block = on_exhausted;
        }
        self.scratch.failed.clear();
        self.active.stack.top.state.progress = if check_again { Progress::Fresh } else { Progress::Begun };
        self.active.stack.push_bound(block, "_abl_constraint_fail_count", count.into());
        Next::Moved
    }
}
