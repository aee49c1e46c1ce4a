//! The `DELEGATE` section, and the places where a delegate runs.

use std::sync::Arc;

use super::branches::Owner;
use super::routes::OnFailure;
use super::targets::EscalationTerms;
use super::{Block, Lowering, OnCallFailure, agents, routes};
use crate::compile::context::Context;
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Expr;
use crate::program::{Action, Announcement, Assignment, Delegate, Delegation, EdgeKind, Mapping};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};
use crate::value::Name;

const TYPE_NAMES: [&str; 10] =
    ["string", "number", "integer", "boolean", "date", "object", "array", "any", "json", "unknown"];

#[derive(Clone)]
pub(crate) struct DelegateEntry {
    pub(crate) delegate: Arc<Delegate>,
    on_failure: Option<OnFailure>,
}

pub(crate) fn read_delegates(lowering: &mut Lowering, section: &Node) {
    for (item, mut keys) in lowering.cx.items(section) {
        let Some(to) = lowering.cx.required(&mut keys, &["TO", "AGENT"], item) else { continue };
        let to = to.word(lowering.cx.report);
        let is_remote = agents::is_remote(&mut lowering.cx, &mut keys);
        let mut delegate = plain_delegate(lowering, &to, is_remote);
        delegate.when = keys.take("WHEN").map(|when| lowering.cx.condition(when));
        delegate.enabled_when = agents::enabled_when(&mut lowering.cx, &mut keys);
        delegate.input =
            keys.take_any(&["INPUT", "PASS"]).map(|input| delegate_input(&mut lowering.cx, input)).unwrap_or_default();
        delegate.returns =
            keys.take("RETURNS").map(|returns| delegate_returns(&mut lowering.cx, returns)).unwrap_or_default();
        if let Some(name) = keys.take("USE_RESULT").map(|name| name.word(lowering.cx.report)) {
            name_result(&mut lowering.cx, &name, &mut delegate);
        }
        if let Some(key) = keys.take("ON_FAIL") {
            let meant = if key.key() == "on_fail" { "on_failure" } else { "ON_FAILURE" };
            let problem = lowering.report(Code::DelegateOnFailIgnored, key.span(), "a delegate ignores `ON_FAIL`");
            problem.help(format!("write `{meant}`"));
            let is_action = ["CONTINUE", "ESCALATE"].contains(&key.raw()) || key.raw().starts_with("RESPOND ");
            if is_action && !keys.any(|other| other.is("ON_FAILURE")) {
                problem.fix(key.span(), meant);
            }
        }
        let on_failure = keys
            .take("ON_FAILURE")
            .and_then(|action| routes::on_failure(&mut lowering.cx, action, Code::InvalidDelegateFailureAction));
        keys.take_prose("PURPOSE", lowering.cx.report);
        keys.withhold(&["ON_FAIL"]);
        keys.ignore(&["SUMMARY"], lowering.cx.report);
        keys.finish(lowering.cx.report);
        add_delegate(lowering, delegate, on_failure);
    }
}

fn add_delegate(lowering: &mut Lowering, delegate: Delegate, on_failure: Option<OnFailure>) -> DelegateEntry {
    lowering.first_delegates.entry(delegate.to.clone()).or_insert(lowering.delegates.len());
    lowering.delegates.push_mut(DelegateEntry { delegate: Arc::new(delegate), on_failure }).clone()
}

fn plain_delegate(lowering: &mut Lowering, to: &Snippet, is_remote: bool) -> Delegate {
    let target = agents::agent_named(lowering, to, is_remote);
    Delegate { to: to.text().into(), span: to.span(), target, result: "delegate_result".into(), ..Delegate::default() }
}

fn name_result(cx: &mut Context, name: &Snippet, delegate: &mut Delegate) {
    if crate::compile::words::is_name(name.text()) {
        delegate.result = name.text().into();
        cx.written_path(name);
    } else {
        let message = "only a model could follow this, so the result goes to `delegate_result`";
        cx.report.add(Code::NeedsModel, name.span(), message).help("name a variable");
    }
}

fn delegate_input(cx: &mut Context, node: &Node) -> Vec<(Name, Expr)> {
    let mut input = Vec::new();
    for (name, source) in agents::name_pairs(cx, node) {
        let value = Expr::parse_value(&source, &mut cx.parsing());
        if value.as_path().is_some() {
            cx.written.insert(name.text().into());
            cx.report.mention(NameKind::Variable, NameRole::Written, &name);
            input.push((name.text().into(), value));
        } else {
            cx.report
                .add(Code::CelInInputMapping, source.span(), "`INPUT` takes a variable or a path, so this is dropped")
                .help("work the value out with `SET` first");
        }
    }
    input
}

fn delegate_returns(cx: &mut Context, node: &Node) -> Vec<Mapping> {
    let pairs = agents::name_pairs(cx, node);
    let are_types = pairs.iter().all(|(_, parent)| is_type_name(parent.text()));
    pairs.iter().filter_map(|(child, parent)| agents::mapping(cx, child, (!are_types).then_some(parent))).collect()
}

/// With no FLOW, each entry runs whenever its `WHEN` becomes true.
pub(crate) fn watch_delegates(lowering: &mut Lowering, block: &mut Block) {
    for (number, entry) in (1..).zip(lowering.delegates.clone()).filter(|(_, entry)| entry.delegate.when.is_some()) {
        let watch = format!("{} {number}", entry.delegate.to).into();
        delegate(lowering, &entry, Some(watch), entry.delegate.span, block);
    }
}

pub(crate) fn delegate_to(lowering: &mut Lowering, agent: &Snippet, block: &mut Block) -> Arc<Delegate> {
    lowering.cx.report.mention(NameKind::Agent, NameRole::Read, agent);
    let declared = lowering.first_delegates.get(agent.text()).and_then(|&index| lowering.delegates.get(index)).cloned();
    let entry = declared.unwrap_or_else(|| {
        let delegate = plain_delegate(lowering, agent, false);
        add_delegate(lowering, delegate, None)
    });
    delegate(lowering, &entry, None, agent.span(), block);
    entry.delegate
}

/// `DELEGATE: Agent` in a branch or a `DO` list.
pub(crate) fn delegate_step(lowering: &mut Lowering, node: &Node, keys: &mut Keys, owner: Owner, block: &mut Block) {
    let agent = node.word(lowering.cx.report);
    let delegate = delegate_to(lowering, &agent, block);
    let mut below = keys.below(node);
    let [on_return, returns] = ["ON_RETURN", "RETURN"].map(|key| keys.take(key).or(below.take(key)));
    below.finish(lowering.cx.report);
    if let Some(on_return) = on_return {
        map_result(&mut lowering.cx, on_return, &delegate, block);
    }
    if lowering.cx.flag(returns) {
        return;
    }
    match owner {
        Owner::Digression => drop(
            lowering
                .report(Code::DigressionDelegateMustReturn, node.span(), "a digression's delegate must come back")
                .help("add `RETURN: true` under it"),
        ),
        _ => block.push(Action::Rest),
    }
}

/// `ON_RETURN` under a `DELEGATE` action. Its `MAP` copies out of the result whatever is set there.
fn map_result(cx: &mut Context, on_return: &Node, delegate: &Delegate, block: &mut Block) {
    let on_return = on_return.expanded_line(cx.report);
    let mut keys = cx.keys_below(&on_return);
    let pairs = keys.take("MAP").map(|map| agents::name_pairs(cx, map)).unwrap_or_default();
    keys.finish(cx.report);
    for (part, variable) in pairs {
        let Some(Mapping { child, parent: Some(path), span }) = agents::mapping(cx, &part, Some(&variable)) else {
            continue;
        };
        let within_result = match child.join(".").as_str() {
            "response" | "responseText" => "response".to_owned(),
            written if written.split('.').next() == Some("returns") => written.to_owned(),
            written if delegate.returns.iter().any(|it| it.child.first() == child.first()) => {
                format!("returns.{written}")
            }
            written => {
                cx.report
                    .add(Code::UnknownDelegateReturnField, span, format!("the result has no `{written}`"))
                    .help("map `response`, or a name that is listed under the delegate's `RETURNS`");
                continue;
            }
        };
        let copy = format!("COALESCE({}.{within_result}, {})", delegate.result, path.join("."));
        let value = Expr::parse_value(&Snippet::new(copy, span), &mut cx.parsing());
        block.push(Action::Set(Box::new(Assignment { path, value })));
    }
}

fn delegate(lowering: &mut Lowering, entry: &DelegateEntry, watch: Option<Name>, span: Span, block: &mut Block) {
    let delegate = entry.delegate.clone();
    let call = block.child(&delegate.to).via(EdgeKind::Delegate, delegate.when.as_ref().map_or("", |when| when.text()));
    let target = agents::node_of(lowering, delegate.target, &delegate.to);
    let edge = lowering.edge(&call, target, span);
    let mut failed = call.child("failed").via(EdgeKind::OnFail, "delegate failed");
    let words = entry.on_failure.as_ref().and_then(OnFailure::words);
    let is_in_step = watch.is_none() && !matches!(block.approach.failures, OnCallFailure::Skipped(_));
    match entry.on_failure {
        Some(OnFailure::Escalate) => lowering.escalate(EscalationTerms::because("Delegate failed"), span, &mut failed),
        _ if is_in_step => {
            failed.actions.extend([words.unwrap_or(Action::Announce(Announcement::Error)), Action::Halt])
        }
        _ => failed.actions.extend(words),
    }
    let on_failure = lowering.add(failed);
    block.push(Action::Delegate(Box::new(Delegation { delegate, edge, watch, on_failure })));
}

/// A capitalised name is a type of the author's own.
fn is_type_name(word: &str) -> bool {
    TYPE_NAMES.contains(&word.trim_end_matches("[]")) || word.starts_with(char::is_uppercase)
}
