//! The `DELEGATE` section, and the places where a delegate runs.

use std::sync::Arc;

use super::routes::OnFailure;
use crate::compile::flow::Owner;
use crate::compile::lowering::{Block, Failures, Lowering};
use crate::compile::targets::Escalation;
use crate::diagnostic::Code;
use crate::expr::Expr;
use crate::program::{Action, Announcement, Assignment, Delegate, Delegation, EdgeKind, Mapping};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};
use crate::value::Name;

const TYPE_NAMES: [&str; 10] =
    ["string", "number", "integer", "boolean", "date", "object", "array", "any", "json", "unknown"];

#[derive(Clone)]
pub(in crate::compile) struct DelegateEntry {
    pub(in crate::compile) delegate: Arc<Delegate>,
    on_failure: Option<OnFailure>,
}

impl Lowering<'_> {
    pub(in crate::compile) fn read_delegates(&mut self, section: &Node) {
        for (item, mut keys) in self.cx.items(section) {
            let Some(to) = self.cx.required(&mut keys, &["TO", "AGENT"], item) else { continue };
            let to = to.word(self.cx.report);
            let is_remote = self.is_remote(&mut keys);
            let mut delegate = self.plain_delegate(&to, is_remote);
            delegate.when = keys.take("WHEN").map(|when| self.cx.condition(when));
            delegate.enabled_when = self.enabled_when(&mut keys);
            delegate.input =
                keys.take_any(&["INPUT", "PASS"]).map(|input| self.delegate_input(input)).unwrap_or_default();
            delegate.returns = keys.take("RETURNS").map(|returns| self.delegate_returns(returns)).unwrap_or_default();
            if let Some(name) = keys.take("USE_RESULT").map(|name| name.word(self.cx.report)) {
                self.name_result(&name, &mut delegate);
            }
            if let Some(key) = keys.take("ON_FAIL") {
                let meant = if key.key() == "on_fail" { "on_failure" } else { "ON_FAILURE" };
                let problem = self.report(Code::DelegateOnFailIgnored, key.span(), "a delegate ignores `ON_FAIL`");
                problem.help(format!("write `{meant}`"));
                let is_action = ["CONTINUE", "ESCALATE"].contains(&key.raw()) || key.raw().starts_with("RESPOND ");
                if is_action && !keys.any(|other| other.is("ON_FAILURE")) {
                    problem.fix(key.span(), meant);
                }
            }
            let on_failure =
                keys.take("ON_FAILURE").and_then(|action| self.on_failure(action, Code::InvalidDelegateFailureAction));
            keys.take_prose("PURPOSE", self.cx.report);
            keys.ignore(&["SUMMARY"], self.cx.report);
            keys.finish(self.cx.report);
            self.add_delegate(delegate, on_failure);
        }
    }

    fn add_delegate(&mut self, delegate: Delegate, on_failure: Option<OnFailure>) -> DelegateEntry {
        self.first_delegates.entry(delegate.to.clone()).or_insert(self.delegates.len());
        self.delegates.push_mut(DelegateEntry { delegate: Arc::new(delegate), on_failure }).clone()
    }

    fn plain_delegate(&mut self, to: &Snippet, is_remote: bool) -> Delegate {
        let target = self.agent_named(to, is_remote);
        Delegate {
            to: to.text().into(),
            span: to.span(),
            target,
            result: "delegate_result".into(),
            ..Delegate::default()
        }
    }

    fn name_result(&mut self, name: &Snippet, delegate: &mut Delegate) {
        if crate::compile::words::is_name(name.text()) {
            delegate.result = name.text().into();
            self.cx.written_path(name);
        } else {
            self.report(
                Code::NeedsModel,
                name.span(),
                "only a model could follow this, so the result goes to `delegate_result`",
            )
            .help("name a variable");
        }
    }

    fn delegate_input(&mut self, node: &Node) -> Vec<(Name, Expr)> {
        let mut input = Vec::new();
        for (name, source) in self.name_pairs(node) {
            let value = Expr::parse_value(&source, &mut self.cx.parsing());
            if value.as_path().is_some() {
                self.cx.written.insert(name.text().into());
                input.push((name.text().into(), value));
            } else {
                self.report(
                    Code::CelInInputMapping,
                    source.span(),
                    "`INPUT` takes a variable or a path, so this is dropped",
                )
                .help("work the value out with `SET` first");
            }
        }
        input
    }

    fn delegate_returns(&mut self, node: &Node) -> Vec<Mapping> {
        let pairs = self.name_pairs(node);
        let are_types = pairs.iter().all(|(_, parent)| is_type_name(parent.text()));
        pairs.iter().filter_map(|(child, parent)| self.mapping(child, (!are_types).then_some(parent))).collect()
    }

    /// With no FLOW, each entry runs whenever its `WHEN` becomes true.
    pub(in crate::compile) fn watch_delegates(&mut self, block: &mut Block) {
        for (number, entry) in (1..).zip(self.delegates.clone()).filter(|(_, entry)| entry.delegate.when.is_some()) {
            let watch = format!("{} {number}", entry.delegate.to).into();
            self.delegate(&entry, Some(watch), entry.delegate.span, block);
        }
    }

    pub(in crate::compile) fn delegate_to(&mut self, agent: &Snippet, block: &mut Block) -> Arc<Delegate> {
        let declared = self.first_delegates.get(agent.text()).and_then(|&index| self.delegates.get(index)).cloned();
        let entry = declared.unwrap_or_else(|| {
            let delegate = self.plain_delegate(agent, false);
            self.add_delegate(delegate, None)
        });
        self.delegate(&entry, None, agent.span(), block);
        entry.delegate
    }

    /// `DELEGATE: Agent` in a branch or a `DO` list.
    pub(in crate::compile) fn delegate_step(&mut self, node: &Node, keys: &mut Keys, owner: Owner, block: &mut Block) {
        let agent = node.word(self.cx.report);
        let delegate = self.delegate_to(&agent, block);
        let mut below = keys.below(node);
        let [on_return, returns] = ["ON_RETURN", "RETURN"].map(|key| keys.take(key).or(below.take(key)));
        below.finish(self.cx.report);
        if let Some(on_return) = on_return {
            self.map_result(on_return, &delegate, block);
        }
        if self.cx.flag(returns) {
            return;
        }
        match owner {
            Owner::Digression => drop(
                self.report(Code::DigressionDelegateMustReturn, node.span(), "a digression's delegate must come back")
                    .help("add `RETURN: true` under it"),
            ),
            _ => block.push(Action::Rest),
        }
    }

    /// `ON_RETURN` under a `DELEGATE` action. Its `MAP` copies out of the result whatever is set there.
    fn map_result(&mut self, on_return: &Node, delegate: &Delegate, block: &mut Block) {
        let on_return = on_return.expanded_line(self.cx.report);
        let mut keys = self.cx.keys_below(&on_return);
        let pairs = keys.take("MAP").map(|map| self.name_pairs(map)).unwrap_or_default();
        keys.finish(self.cx.report);
        for (part, variable) in pairs {
            let Some(Mapping { child, parent: Some(path), span }) = self.mapping(&part, Some(&variable)) else {
                continue;
            };
            let within_result = match child.join(".").as_str() {
                "response" | "responseText" => "response".to_owned(),
                written if written.split('.').next() == Some("returns") => written.to_owned(),
                written if delegate.returns.iter().any(|it| it.child.first() == child.first()) => {
                    format!("returns.{written}")
                }
                written => {
                    self.report(Code::UnknownDelegateReturnField, span, format!("the result has no `{written}`"))
                        .help("map `response`, or a name that is listed under the delegate's `RETURNS`");
                    continue;
                }
            };
            let copy = format!("COALESCE({}.{within_result}, {})", delegate.result, path.join("."));
            let value = Expr::parse_value(&Snippet::new(copy, span), &mut self.cx.parsing());
            block.push(Action::Set(Box::new(Assignment { path, value })));
        }
    }

    fn delegate(&mut self, entry: &DelegateEntry, watch: Option<Name>, span: Span, block: &mut Block) {
        let delegate = entry.delegate.clone();
        let call =
            block.child(&delegate.to).via(EdgeKind::Delegate, delegate.when.as_ref().map_or("", |when| when.text()));
        let target = self.node_of(delegate.target, &delegate.to);
        let edge = self.edge(&call, target, span);
        let mut failed = call.child("failed").via(EdgeKind::OnFail, "delegate failed");
        let words = entry.on_failure.as_ref().and_then(OnFailure::words);
        let is_in_step = watch.is_none() && !matches!(block.way.failures, Failures::Skipped(_));
        match entry.on_failure {
            Some(OnFailure::Escalate) => self.escalate(Escalation::because("Delegate failed"), span, &mut failed),
            _ if is_in_step => {
                failed.actions.extend([words.unwrap_or(Action::Announce(Announcement::Error)), Action::Halt])
            }
            _ => failed.actions.extend(words),
        }
        let on_failure = self.add(failed);
        block.push(Action::Delegate(Box::new(Delegation { delegate, edge, watch, on_failure })));
    }
}

/// A capitalised name is a type of the author's own.
fn is_type_name(word: &str) -> bool {
    TYPE_NAMES.contains(&word.trim_end_matches("[]")) || word.starts_with(char::is_uppercase)
}
