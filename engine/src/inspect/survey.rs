//! What a flow's conditions look for and what its actions write, wherever they stand.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use crate::expr::{Condition, Expr, Kind};
use crate::program::{Action, Activation, Agent, Path, Program, Recovery};

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Each path that a condition reads or a `SET` copies, with the constants that it is compared with.
    pub reads: BTreeMap<Vec<String>, Vec<Json>>,
    /// The variables that the flow itself sets or clears.
    pub written: BTreeSet<String>,
    /// The tools that some `CALL` names.
    pub tools: BTreeMap<String, ToolUse>,
    /// The text of every document.
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct ToolUse {
    /// The keys of its return type.
    pub declared_keys: BTreeSet<String>,
    /// The `AS` of its calls.
    pub variables: BTreeSet<String>,
}

impl Survey {
    pub fn of(program: &Program) -> Self {
        let text = program.0.sources.sources().map(|(_, source)| source.text()).collect();
        let mut survey = Self { text, ..Self::default() };
        for agent in program.0.agents.values() {
            survey.agent(agent);
            agent.blocks.values().flatten().for_each(|action| survey.action(action, agent));
        }
        survey
    }

    fn agent(&mut self, agent: &Agent) {
        self.conditions(agent.constraints.iter().flat_map(|it| it.when.iter().chain([&it.condition])));
        let memory = &agent.memory;
        self.writes(memory.reset_each_step.iter().chain(&memory.reset_each_activation).map(|(path, _)| path));
        self.writes(memory.remember.iter().map(|rule| &rule.path));
        self.written.extend(agent.top_level.iter().filter(|it| it.transient).map(|it| it.name().to_string()));
    }

    pub(super) fn action(&mut self, action: &Action, agent: &Agent) {
        match action {
            Action::Set(assignment) => {
                self.writes([&assignment.path]);
                self.expression(&assignment.value);
            }
            Action::Clear(paths) => self.writes(paths),
            Action::Transform(transform) => self.writes([&transform.into]),
            Action::Choose(branches) => self.conditions(branches.iter().flat_map(|branch| &branch.condition)),
            Action::Listen(listen) => {
                self.conditions(listen.on_input.iter().flat_map(|branch| &branch.condition).chain(&listen.exit_when));
            }
            Action::Gather(gather) => {
                let gates = gather.fields.values().filter_map(|field| match &field.activation {
                    Activation::When(condition) => Some(condition),
                    _ => None,
                });
                self.conditions(gates.chain(&gather.complete_when));
            }
            Action::Call(site) => {
                if let Recovery::Handled { on_fail, .. } = &site.recovery {
                    self.conditions(on_fail.iter().flat_map(|branch| &branch.condition));
                }
                self.conditions(&site.when);
                self.written.extend(site.result.as_deref().map(str::to_owned));
                let keys = agent.tools.get(&site.tool).and_then(|it| it.tool.result_keys()).into_iter().flatten();
                let tool = self.tools.entry(site.tool.to_string()).or_default();
                tool.declared_keys.extend(keys.map(ToString::to_string));
                tool.variables.extend(site.result.as_deref().map(str::to_owned));
            }
            Action::Handoff(handoff) => self.conditions(&handoff.route.when),
            Action::Delegate(delegation) => self.conditions(&delegation.delegate.when),
            _ => {}
        }
    }

    fn writes<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        self.written.extend(paths.into_iter().filter_map(|path| path.first()).map(ToString::to_string));
    }

    fn conditions<'a>(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        conditions.into_iter().for_each(|condition| self.expression(condition.expr()));
    }

    fn expression(&mut self, whole: &Expr) {
        self.note(whole, &[]);
        whole.walk(&mut |expr| {
            let Kind::Compare(_, left, right) = &expr.kind else { return };
            for (subject, other) in [(left, right), (right, left)] {
                match other.as_constant().map(|constant| constant.to_json()) {
                    Some(Json::Array(items)) => self.note(subject, &items),
                    Some(constant) => self.note(subject, &[constant]),
                    None => {}
                }
            }
        });
    }

    fn note(&mut self, subject: &Expr, constants: &[Json]) {
        subject.each_path(&mut |path, _| {
            self.reads.entry(path.iter().map(ToString::to_string).collect()).or_default().extend_from_slice(constants);
        });
    }
}
