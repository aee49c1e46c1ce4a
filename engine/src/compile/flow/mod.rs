//! The `FLOW` section: its steps, where it starts, and what interrupts it.

mod branches;
mod buttons;
mod digressions;
mod step;
mod waits;

use super::fields::Definitions;
use super::lowering::Lowering;
use crate::diagnostic::Code;
use crate::program::{Node as GraphNode, NodeKind, Step, StepId};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node, step_header_is_portable};
pub(super) use branches::Owner;

/// A FLOW whose steps have names and nodes, and no actions yet.
pub(super) struct Outline<'n> {
    pub(super) entry: Option<Snippet>,
    steps: Vec<&'n Node>,
    digressions: Vec<&'n Node>,
}

impl Lowering<'_> {
    /// Declares every step first, so that any part of the document can name one.
    pub(super) fn outline<'n>(&mut self, flow: &'n Node) -> Outline<'n> {
        let mut outline = Outline { entry: None, steps: Vec::new(), digressions: Vec::new() };
        let (mut settings, mut listed) = (Vec::new(), Vec::new());
        for line in self.cx.lines_below(flow) {
            if line.key().is_empty() && line.raw().contains("->") {
                listed.extend(self.arrow_list(line));
            } else if line.is("steps") && is_map(line) {
                outline.steps.extend(line.children());
            } else if is_setting(line) {
                settings.push(line);
            } else {
                outline.steps.push(line);
            }
        }
        outline.steps.retain(|step| self.declare_step(step));
        let mut keys = Keys::new(settings);
        let entry_point = keys.take("entry_point").map(|entry| entry.word(self.cx.report));
        listed.extend(keys.take("steps").map(|steps| self.step_list(steps)).unwrap_or_default());
        outline.digressions = keys.take_all("global_digressions");
        keys.finish(self.cx.report);

        if outline.steps.is_empty() {
            self.report(Code::FlowEmpty, flow.span(), "this FLOW has no step")
                .help("add one below it, such as `greet:`");
        }
        let is_ending = |name: &str| ["COMPLETE", "ESCALATE"].iter().any(|ending| ending.eq_ignore_ascii_case(name));
        for name in &listed {
            if self.step_node(name.text()).is_none() && !is_ending(name.text()) {
                self.report_unknown_step(name, Code::DanglingStepRef);
            }
        }
        let first_written = outline.steps.first().map(|step| Snippet::new(step.key(), step.span()));
        outline.entry = entry_point.or(listed.into_iter().next()).or(first_written);
        outline
    }

    fn step_list(&mut self, steps: &Node) -> Vec<Snippet> {
        match steps.children() {
            _ if steps.raw().contains("->") => self.arrow_list(steps),
            lines @ [first, ..] if !first.is_item() => lines.iter().flat_map(|line| self.arrow_list(line)).collect(),
            _ => steps.list(self.cx.report),
        }
    }

    fn arrow_list(&mut self, line: &Node) -> Vec<Snippet> {
        let text = line.word(self.cx.report);
        text.text().split("->").map(|name| text.part(name.trim())).collect()
    }

    /// False if the name is taken.
    fn declare_step(&mut self, step: &Node) -> bool {
        let name = step.key();
        if self.agent.steps.contains_key(name) {
            self.report(Code::DuplicateStep, step.span(), format!("there is already a step `{name}`"))
                .help("rename one of them");
            return false;
        }
        if !step_header_is_portable(step) {
            self.report(Code::StepHeaderNotPortable, step.span(), format!("upstream would not see `{name}` as a step"))
                .help("indent its name by two spaces, with nothing after the colon");
        }
        self.add_step(name, step.span());
        true
    }

    pub(super) fn add_step(&mut self, name: &str, span: Span) {
        let step = Some(StepId(self.agent.steps.len()));
        let node =
            self.graph.add_node(GraphNode { agent: self.id, kind: NodeKind::Step, name: name.into(), step, span });
        self.agent.steps.insert(name.into(), Step { span, node, ..Step::default() });
    }

    pub(super) fn flow(&mut self, outline: &Outline, definitions: &Definitions) {
        for step in &outline.steps {
            self.step(step, definitions);
        }
        for list in &outline.digressions {
            let anywhere = self.anywhere("global", crate::program::EdgeKind::Digression);
            let digressions = self.digressions(list, &anywhere);
            self.agent.digressions.extend(digressions);
        }
    }
}

/// Whether `steps` holds the steps themselves, as it may in YAML, and not a list of their names.
fn is_map(steps: &Node) -> bool {
    steps.children().first().is_some_and(|first| !first.key().is_empty())
}

/// Whether a line of the FLOW is anything but the name of a step.
fn is_setting(line: &Node) -> bool {
    let is_known = ["entry_point", "steps", "global_digressions"].iter().any(|key| line.is(key));
    is_known || line.key().is_empty() || (line.has_value() && !line.raw().starts_with('#'))
}
