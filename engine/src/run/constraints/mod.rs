//! `CONSTRAINTS`: the first rule that breaks runs its `ON_FAIL`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::stack::{Progress, Stack};
use super::variables::{FlowScope, increment};
use crate::program::{Action, Checkpoint, Constraint, ConstraintScope, Demand, Role};
use crate::turn::Traced;
use crate::value::{Name, Object, Value};

/// How often each constraint has broken.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Breaks(IndexMap<Name, u32>);

impl Breaks {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &u32)> {
        self.0.iter()
    }

    /// False if a rule breaks, and its block is then on the stack.
    pub(crate) fn check(&mut self, checkpoint: Checkpoint, scope: &mut FlowScope, stack: &mut Stack) -> bool {
        // Fields that a rule is collecting are checked when it has them all.
        let mut actions = stack.frames().filter_map(|frame| scope.agent[frame.block].get(frame.next));
        let is_collecting = actions.any(|action| matches!(action, Action::Gather(it) if it.role == Role::Aside));
        drop(actions);
        let applies_to = match checkpoint {
            Checkpoint::Turn if is_collecting => return true,
            Checkpoint::Turn | Checkpoint::Completing => ConstraintScope::Always,
            Checkpoint::Responding => ConstraintScope::Responding,
        };
        let Some(rule) = first_broken(&applies_to, scope) else { return true };
        self.run_on_fail(rule, rule.checks_again || checkpoint == Checkpoint::Completing, scope, stack);
        false
    }

    /// As [`Breaks::check`], for the rules that guard a call.
    pub(crate) fn check_call(
        &mut self,
        tool: &Name,
        arguments: &Object,
        scope: &mut FlowScope,
        stack: &mut Stack,
    ) -> bool {
        let tool_args = if scope.agent.settings.guardrail_builtins { arguments.clone().into() } else { Value::Null };
        let applies_to = ConstraintScope::Calling(tool.clone());
        let broken = scope.with_bound("tool_args", tool_args, |scope| first_broken(&applies_to, scope));
        broken.inspect(|rule| self.run_on_fail(rule, rule.checks_again, scope, stack)).is_none()
    }

    /// If the rule's block ends without leaving, the current action runs again: from the start if `check_again`.
    fn run_on_fail(&mut self, rule: &Constraint, check_again: bool, scope: &mut FlowScope, stack: &mut Stack) {
        let count = increment(self.0.entry(rule.name.clone()).or_default());
        let mut block = rule.on_fail;
        if let Some((_, on_exhausted)) = rule.limit.filter(|&(limit, _)| count > limit) {
            scope.trace(Traced::ConstraintRepeatLimit { count });
            block = on_exhausted;
        }
        stack.set_progress(if check_again { Progress::Fresh } else { Progress::Begun });
        stack.push_bound(block, "_abl_constraint_fail_count", count.into());
    }
}

fn first_broken<'a>(applies_to: &ConstraintScope, scope: &mut FlowScope<'a>) -> Option<&'a Constraint> {
    scope.agent.constraints.iter().filter(|rule| rule.scope == *applies_to).find(|rule| is_broken(rule, scope))
}

fn is_broken(rule: &Constraint, scope: &mut FlowScope) -> bool {
    if rule.needs.iter().any(|path| scope.read_path(path).is_null()) || !scope.allows(rule.when.as_ref()) {
        return false;
    }
    let passed = match scope.test(&rule.condition) {
        Some(truth) => truth != (rule.demand == Demand::Restrict),
        // A guard on a call or a result fails closed.
        None => rule.scope == ConstraintScope::Always,
    };
    let line = scope.program.sources.line(rule.condition.span());
    match rule.demand {
        Demand::Warn if passed => {}
        Demand::Warn => scope.trace(Traced::ConstraintWarning { line }),
        Demand::Require | Demand::Restrict => scope.trace(Traced::ConstraintCheck { line, passed }),
    }
    !passed && rule.demand != Demand::Warn
}
