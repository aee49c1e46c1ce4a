//! The `FLOW` section: its steps, where it starts, and what interrupts it.

pub(super) mod buttons;
mod digressions;
mod step;
mod waits;

use super::fields::Definitions;
use crate::compile::context::Context;
use crate::compile::lower::Lowering;
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::program::{NodeKind, Step, StepId, StepNode as GraphNode};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node, step_header_is_portable};

/// A FLOW whose steps have names and nodes, and no actions yet.
pub(super) struct FlowOutline<'n> {
    pub(super) entry: Option<Snippet>,
    steps: Vec<&'n Node>,
    digressions: Vec<&'n Node>,
}

/// Declares every step first, so that any part of the document can name one.
pub(super) fn outline<'n>(lowering: &mut Lowering, flow: &'n Node) -> FlowOutline<'n> {
    let mut outline = FlowOutline { entry: None, steps: Vec::new(), digressions: Vec::new() };
    let (mut settings, mut listed) = (Vec::new(), Vec::new());
    for line in lowering.cx.lines_below(flow) {
        if line.key().is_empty() && line.raw().contains("->") {
            listed.extend(arrow_list(&mut lowering.cx, line));
        } else if line.is("steps") && is_map(line) {
            outline.steps.extend(line.children());
        } else if is_setting(line) {
            settings.push(line);
        } else {
            outline.steps.push(line);
        }
    }
    outline.steps.retain(|step| declare_step(lowering, step));
    let mut keys = Keys::new(settings);
    let entry_point = keys.take("entry_point").map(|entry| entry.word(lowering.cx.report));
    listed.extend(keys.take("steps").map(|steps| step_list(&mut lowering.cx, steps)).unwrap_or_default());
    outline.digressions = keys.take_all("global_digressions");
    keys.finish(lowering.cx.report);

    if outline.steps.is_empty() {
        lowering
            .report(Code::FlowEmpty, flow.span(), "this FLOW has no step")
            .help("add one below it, such as `greet:`");
    }
    for name in &listed {
        lowering.mention_step(name);
        if lowering.step_node(name.text()).is_none() && !is_ending(name.text()) {
            lowering.report_unknown_step(name, Code::DanglingStepRef);
        }
    }
    let first_written = outline.steps.first().map(|step| Snippet::new(step.key(), step.span()));
    outline.entry = entry_point.or(listed.into_iter().next()).or(first_written);
    outline
}

fn step_list(cx: &mut Context, steps: &Node) -> Vec<Snippet> {
    match steps.children() {
        _ if steps.raw().contains("->") => arrow_list(cx, steps),
        lines @ [first, ..] if !first.is_item() => lines.iter().flat_map(|line| arrow_list(cx, line)).collect(),
        _ => steps.list(cx.report),
    }
}

fn arrow_list(cx: &mut Context, line: &Node) -> Vec<Snippet> {
    let text = line.word(cx.report);
    text.text().split("->").map(|name| text.part(name.trim())).collect()
}

/// False if the name is taken.
fn declare_step(lowering: &mut Lowering, step: &Node) -> bool {
    let name = step.key();
    if lowering.agent.steps.contains_key(name) {
        lowering
            .report(Code::DuplicateStep, step.span(), format!("there is already a step `{name}`"))
            .help("rename one of them");
        return false;
    }
    if !step_header_is_portable(step) {
        lowering
            .report(Code::StepHeaderNotPortable, step.span(), format!("upstream would not see `{name}` as a step"))
            .help("indent its name by two spaces, with nothing after the colon");
    }
    lowering.cx.report.mention(NameKind::Step, NameRole::Declared, &step.name());
    add_step(lowering, name, step.span());
    true
}

pub(super) fn add_step(lowering: &mut Lowering, name: &str, span: Span) {
    let step = Some(StepId(lowering.agent.steps.len()));
    let node =
        lowering.graph.add_node(GraphNode { agent: lowering.id, kind: NodeKind::Step, name: name.into(), step, span });
    lowering.agent.steps.insert(name.into(), Step { span, node, ..Step::default() });
}

pub(super) fn flow(lowering: &mut Lowering, outline: &FlowOutline, definitions: &Definitions) {
    for step in &outline.steps {
        step::step(lowering, step, definitions);
    }
    for list in &outline.digressions {
        let anywhere = lowering.anywhere("global", crate::program::EdgeKind::Digression);
        let digressions = digressions::digressions(lowering, list, &anywhere);
        lowering.agent.digressions.extend(digressions);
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

/// Whether a target of this name ends the conversation, where no step has the name.
pub fn is_ending(name: &str) -> bool {
    ["COMPLETE", "ESCALATE"].iter().any(|ending| ending.eq_ignore_ascii_case(name))
}
