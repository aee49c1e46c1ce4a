//! When a field is active, and who may fill it.

use super::{FieldPlace, suggest_lower_case, suggestion};
use crate::compile::context::Context;
use crate::diagnostic::{Code, Problem, Report};
use crate::program::{Activation, Writers};
use crate::syntax::{DocumentForm, Keys, Node};

/// The value of `activation`.
#[derive(Clone, Debug)]
pub(super) enum Mode {
    Optional,
    Required(Activation),
}

pub(super) fn mode(node: &Node, place: FieldPlace, cx: &mut Context) -> Mode {
    const MODES: [&str; 3] = ["required", "optional", "progressive"];
    const INVALID: Mode = Mode::Required(Activation::Invalid);
    if !node.has_value() {
        return condition(node, cx).unwrap_or_else(|| {
            report_invalid(node, cx.report).help("write `when: <condition>` below it");
            INVALID
        });
    }
    if node.is_inline() {
        let help = "write `when: <condition>` on a line of its own, below `activation:`";
        report_invalid(node, cx.report).help(help).edit(node.map_on_own_lines());
        return INVALID;
    }
    let word = node.word(cx.report);
    cx.report.offer(word.span(), MODES);
    let lower = word.text().to_lowercase();
    match if place == FieldPlace::Step { &lower } else { word.text() } {
        "required" => Mode::Required(Activation::Always),
        "optional" => Mode::Optional,
        "progressive" => Mode::Required(Activation::Progressive),
        _ => {
            suggest_lower_case(&word, MODES, report_invalid(node, cx.report));
            INVALID
        }
    }
}

fn condition(node: &Node, cx: &mut Context) -> Option<Mode> {
    let mut keys = Keys::of(node);
    let when = keys.take("when").filter(|when| when.form() == DocumentForm::Lines || when.key() == "when")?;
    keys.finish_as(Code::UnknownFieldKey, Code::DuplicateKey, cx.report);
    Some(Mode::Required(Activation::When(cx.condition(when))))
}

fn report_invalid<'r>(node: &Node, report: &'r mut Report) -> &'r mut Problem {
    let code =
        if node.form() == DocumentForm::Yaml { Code::YamlActivationInvalid } else { Code::GatherActivationInvalid };
    let message = "this is no activation mode, so the field is never asked and, if required, is always missing";
    report.add(code, node.value_span(), message)
}

/// `satisfied_by`. With an empty list, anyone may write.
pub(super) fn writers(node: &Node, report: &mut Report) -> Writers {
    const NOBODY: Writers = Writers { user_input: false, authoritative_tool: false, system: false };
    let mut writers = NOBODY;
    let words = node.list(report);
    for word in &words {
        match word.text().to_lowercase().as_str() {
            "user_input" => writers.user_input = true,
            "authoritative_tool" => writers.authoritative_tool = true,
            "system" => writers.system = true,
            unknown => {
                let message = format!("`{}` is no value of `satisfied_by`, and is dropped", word.text());
                let help = suggestion(unknown, ["user_input", "authoritative_tool", "system"]);
                report.add(Code::GatherUnknownValue, word.span(), message).help(help);
            }
        }
    }
    if writers == NOBODY && !words.is_empty() {
        let message = "`satisfied_by` names no writer, so anyone could write the field";
        report.add(Code::GuardSkipped, node.span(), message).help("use `user_input`, `authoritative_tool` or `system`");
    }
    if writers == NOBODY { Writers::default() } else { writers }
}
