//! The keys below a tool's signature.

use super::binding::{self, BoundTool, Defaults};
use super::outline::Heading;
use super::{DeclaredTool, block, choice, parameters, process};
use crate::compile::context::Context;
use crate::compile::voice;
use crate::diagnostic::{Code, Report};
use crate::program::Tool;
use crate::syntax::{Keys, Node, unquoted, without_comment};
use crate::value::Name;

const IGNORED: &[&str] = &[
    "rate_limit",
    "circuit_breaker",
    "compaction",
    "context_access",
    "pii_access",
    "scrub_secrets",
    "immutable",
    "tls_profile",
    "auth_jit",
    "consent",
    "connection",
    "provides",
    "code",
];

#[derive(Clone, Copy)]
enum Confirm {
    Always,
    Never,
    WhenSideEffects,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DeclaredEffect {
    ReadOnly,
    StateWrite,
    SideEffect,
}

#[derive(Default)]
struct ToolHints {
    side_effects: bool,
    timeout: Option<u32>,
}

pub(super) fn read<'n>(
    heading: &Heading<'n>,
    defaults: &Defaults,
    tool_timeout: Option<u32>,
    cx: &mut Context,
) -> DeclaredTool<'n> {
    let mut keys = Keys::new(heading.properties.iter().copied());
    keys.take_prose("description", cx.report);
    keys.take("returns");
    let parameters = parameters::read(heading.signature.as_deref(), keys.take_any(&["parameters", "params"]), cx);
    // A required parameter may be filled from the variable of its name.
    cx.named.extend(parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name.clone()));
    let hints = keys.take("hints").map(|node| hints(node, cx.report)).unwrap_or_default();
    let effect = effect(&mut keys, &hints, cx.report);
    let mut tool = Tool {
        name: heading.name.clone(),
        span: heading.span,
        confirm: needs_confirmation(&mut keys, effect, cx.report),
        has_side_effects: effect != DeclaredEffect::ReadOnly,
        store_result: keys.take("store_result").is_none_or(|flag| flag.flag(cx.report)),
        voice: keys.take("voice").map(|node| voice::of_tool(node, cx)).unwrap_or_default(),
        process: keys.take("process").map(|node| process::read(node, &parameters, cx)).unwrap_or_default(),
        result_secrets: keys.take_all("result_secrets").iter().flat_map(|node| secrets(node, cx.report)).collect(),
        parameters,
        returns: heading.returns.clone(),
        binding: None,
    };
    let declares_side_effects = effect != DeclaredEffect::ReadOnly;
    let subject =
        BoundTool { tool: &tool, defaults, hinted_timeout: hints.timeout, tool_timeout, declares_side_effects };
    tool.binding = binding::read(&subject, &mut keys, cx.report);
    let (on_result, on_error) = (keys.take("on_result"), keys.take("on_error"));
    keys.ignore(IGNORED, cx.report);
    keys.finish(cx.report);
    DeclaredTool { tool, on_result, on_error }
}

fn hints(node: &Node, report: &mut Report) -> ToolHints {
    let block = block(node, report);
    let mut keys = Keys::of(&block);
    let side_effects = keys.take("side_effects").is_some_and(|flag| flag.flag_failing_closed(report));
    let timeout = keys.take("timeout").and_then(|timeout| timeout.whole(1..=u32::MAX, report));
    keys.ignore(&["cacheable", "latency", "requires_auth", "parallelizable"], report);
    keys.finish(report);
    ToolHints { side_effects, timeout }
}

fn effect(keys: &mut Keys, hints: &ToolHints, report: &mut Report) -> DeclaredEffect {
    const EFFECTS: [(&str, DeclaredEffect); 3] = [
        ("read_only", DeclaredEffect::ReadOnly),
        ("state_write", DeclaredEffect::StateWrite),
        ("side_effect", DeclaredEffect::SideEffect),
    ];
    let effect = keys.take("effect").and_then(|effect| choice(effect, &EFFECTS, Code::InvalidValue, report));
    let flag = keys.take("side_effects").is_some_and(|flag| flag.flag_failing_closed(report));
    if flag || hints.side_effects { DeclaredEffect::SideEffect } else { effect.unwrap_or(DeclaredEffect::ReadOnly) }
}

fn needs_confirmation(keys: &mut Keys, effect: DeclaredEffect, report: &mut Report) -> bool {
    let policies = [keys.take("confirm"), keys.take("confirmation")].map(|node| policy(node?, report));
    policies.into_iter().flatten().any(|policy| match policy {
        Confirm::Always => true,
        Confirm::Never => false,
        Confirm::WhenSideEffects => effect == DeclaredEffect::SideEffect,
    })
}

/// A word, or a block whose `require` is one.
fn policy(node: &Node, report: &mut Report) -> Option<Confirm> {
    const POLICIES: [(&str, Confirm); 3] =
        [("always", Confirm::Always), ("never", Confirm::Never), ("when_side_effects", Confirm::WhenSideEffects)];
    let node = node.expanded(report);
    if node.has_value() || node.children().is_empty() {
        return choice(&node, &POLICIES, Code::InvalidValue, report);
    }
    let mut keys = Keys::of(&node);
    let policy = keys.take("require").and_then(|require| choice(require, &POLICIES, Code::InvalidValue, report));
    let ignored = ["immutable_params", "consent_required_in", "consent_scope", "consent_action", "consent_fallback"];
    keys.ignore(&ignored, report);
    keys.finish(report);
    policy
}

/// The paths of `path -> key (options)` lines. A path that begins `result.` is taken both with that key and without.
fn secrets(node: &Node, report: &mut Report) -> Vec<Vec<Name>> {
    let lines = if node.has_value() { node.list(report) } else { node.children().iter().map(Node::line).collect() };
    let mut paths = Vec::new();
    for line in lines {
        let line = unquoted(&without_comment(&line, report));
        let (path, vault) = line.text().split_once("->").unwrap_or((line.text(), ""));
        let path = path.trim().trim_start_matches("$.");
        let keys = path.split(['.', '[', ']']).filter(|key| !matches!(*key, "" | "*"));
        let keys: Vec<Name> = keys.map(Name::from).collect();
        if keys.is_empty() || path.contains([' ', ':', ',', '"', '\'']) {
            let help = "write `path -> key`, as in `card.token -> card_token`";
            report.add(Code::InvalidValue, line.span(), "this is not the path of a part of the result").help(help);
            continue;
        }
        if let Some(options) = vault.find('(').and_then(|at| vault.get(at..)) {
            let message = "these options have no effect here: the value is sensitive for the whole conversation";
            report.add(Code::Ignored, line.part(options).span(), message).help("`CLEAR` the variable after its use");
        }
        paths.extend(keys.strip_prefix(&["result".into()]).filter(|rest| !rest.is_empty()).map(<[Name]>::to_vec));
        paths.push(keys);
    }
    paths
}
