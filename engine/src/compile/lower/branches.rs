//! Branch lists, their bodies, and `DO` lists.

use std::sync::Arc;

use super::calls::Beside;
use super::{Block, Lowering, assignments, calls, delegates, handoffs};
use crate::compile::context::Context;
use crate::compile::messages;
use crate::compile::words::{LANGUAGE_ACTIONS, is_bare, item_entries};
use crate::diagnostic::Code;
use crate::program::{Action, Branch, EdgeKind, Entry};
use crate::source::Span;
use crate::syntax::{Keys, Node};

const TARGET_KEYS: [&str; 3] = ["THEN", "GOTO", "TRANSITION"];

/// Whose `DO` list it is, which decides the actions that it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Step,
    Digression,
    Start,
}

/// A branch whose list decides what happens if it has no target.
pub(crate) struct OpenBranch {
    pub(crate) span: Span,
    pub(crate) condition: Option<crate::expr::Condition>,
    pub(crate) body: Block,
}

impl OpenBranch {
    pub(crate) fn has_target(&self) -> bool {
        self.body.actions.iter().any(|action| leaves(action) || matches!(action, Action::Handoff(_) | Action::Rest))
    }
}

/// Whether nothing after it runs.
pub(crate) fn leaves(action: &Action) -> bool {
    matches!(action, Action::Go { .. } | Action::Escalate(_) | Action::Reenter(_) | Action::Resume)
}

/// Reads a target, one branch body, or a branch list.
pub(crate) fn branches(lowering: &mut Lowering, node: &Node, kind: EdgeKind, parent: &Block) -> Vec<OpenBranch> {
    let name = node.key().to_lowercase();
    if !node.is_list() {
        let mut body = parent.child(&name).via(kind, "");
        if node.has_value() {
            lowering.go(node, &mut body);
        } else {
            branch_body(lowering, Keys::of(node), &mut body);
        }
        return vec![OpenBranch { span: node.span(), condition: None, body }];
    }
    let mut branches: Vec<OpenBranch> = Vec::new();
    for (index, (item, _)) in (0..).zip(lowering.cx.items(node)) {
        if branches.last().is_some_and(|last| last.condition.is_none()) {
            lowering
                .report(Code::InvalidValue, item.span(), "this branch can never run: the one before it has no `IF`")
                .help("put the `ELSE` last");
        }
        let (condition, keys) = branch_condition(&mut lowering.cx, item);
        let label = condition.as_ref().map_or("else", |condition| condition.text());
        let mut body = parent.child(&format!("{name} {}", index + 1)).via(kind, label);
        body.approach.branch = Some(index);
        branch_body(lowering, keys, &mut body);
        branches.push(OpenBranch { span: item.span(), condition, body });
    }
    branches
}

/// An item's `IF`, and its other keys.
pub(crate) fn branch_condition<'n>(cx: &mut Context, item: &'n Node) -> (Option<crate::expr::Condition>, Keys<'n>) {
    let entries = item_entries(item);
    check_else_is_first(cx, &entries);
    let (bare, keyed): (Vec<&Node>, Vec<&Node>) = entries.into_iter().partition(|entry| is_bare(entry, "ELSE"));
    bare.into_iter().for_each(|word| check_stands_alone(cx, word));
    let mut keys = Keys::new(keyed);
    if let Some(otherwise) = keys.take("ELSE").filter(|otherwise| otherwise.has_value() && otherwise.raw() != "true") {
        cx.report
            .add(Code::InvalidValue, otherwise.value_span(), "`ELSE` takes no value")
            .help("put its actions on the lines below");
    }
    (keys.take_any(&["IF", "CONDITION"]).map(|condition| cx.condition(condition)), keys)
}

/// An `ELSE` within an `IF` item would never run.
fn check_else_is_first(cx: &mut Context, entries: &[&Node]) {
    let has_condition = entries.iter().any(|entry| entry.is("IF") || entry.is("CONDITION"));
    for later in entries.iter().skip(1).filter(|entry| entry.is("ELSE") || is_bare(entry, "ELSE")) {
        if has_condition || !later.children().is_empty() {
            cx.report
                .add(Code::InvalidValue, later.span(), "this `ELSE` is part of the branch above it")
                .help("begin a new item with `- ELSE:`");
        }
    }
}

/// Reports text after a bare word, so that `- ELSE IF ready` is not read as `- ELSE`.
fn check_stands_alone(cx: &mut Context, line: &Node) {
    let Some((word, rest)) = line.raw().split_once(char::is_whitespace) else { return };
    if !["#", "//"].iter().any(|comment| rest.trim_start().starts_with(comment)) {
        cx.report
            .add(Code::InvalidValue, line.span(), format!("nothing can follow `{word}`"))
            .help("put a condition in an `- IF:` item, and words in a `RESPOND`");
    }
}

/// Finishes branches. One that does not leave the step ends with `otherwise`.
pub(crate) fn close(
    lowering: &mut Lowering,
    branches: Vec<OpenBranch>,
    otherwise: impl Fn() -> Option<Action>,
) -> Vec<Branch> {
    let close = |OpenBranch { condition, body, .. }| {
        let tail = otherwise().filter(|_| !body.ends_by(leaves));
        Branch { condition, body: lowering.add(body.with(tail)) }
    };
    branches.into_iter().map(close).collect()
}

pub(crate) fn branch_body(lowering: &mut Lowering, mut keys: Keys, block: &mut Block) {
    let is_failure = block.approach.kind == EdgeKind::OnFail;
    assignments::clears(&mut lowering.cx, &mut keys, block);
    if let Some(collect) = is_failure.then(|| keys.take("COLLECT")).flatten() {
        assignments::clear(&mut lowering.cx, collect, block);
    }
    assignments::sets(lowering, &mut keys, block);
    assignments::logs(&mut lowering.cx, &mut keys, block);
    calls::calls(lowering, &mut keys, Beside::NotPortable, block);
    respond(&mut lowering.cx, &mut keys, block);
    action_lists(lowering, &mut keys, Owner::Step, block);
    if let Some(delegate) = keys.take("DELEGATE") {
        delegates::delegate_step(lowering, delegate, &mut keys, Owner::Step, block);
    }
    if let Some(handoff) = keys.take("HANDOFF") {
        handoffs::handoff_step(lowering, handoff, &mut keys, Owner::Step, block);
    }
    let retry = is_failure.then(|| keys.take("RETRY")).flatten().filter(|retry| retry.flag(lowering.cx.report));
    let complete = keys.take("COMPLETE").filter(|complete| complete.flag(lowering.cx.report));
    match (keys.take_any(&TARGET_KEYS), complete, retry) {
        (Some(target), ..) => lowering.go(target, block),
        (None, Some(complete), _) => lowering.complete(complete.span(), block),
        (None, None, Some(retry)) => lowering.reenter(Entry::Checked, retry.span(), block),
        (None, None, None) => {}
    }
    keys.ignore(&LANGUAGE_ACTIONS, lowering.cx.report);
    keys.finish(lowering.cx.report);
}

pub(crate) fn respond(cx: &mut Context, keys: &mut Keys, block: &mut Block) {
    block.actions.extend(messages::respond(keys, cx).map(|message| Action::Say(Arc::new(message))));
}

pub(crate) fn action_lists(lowering: &mut Lowering, keys: &mut Keys, owner: Owner, block: &mut Block) {
    for list in keys.take_all("DO") {
        for line in lowering.cx.lines_below(list) {
            listed_action(lowering, line, owner, block);
        }
    }
}

fn listed_action(lowering: &mut Lowering, item: &Node, owner: Owner, block: &mut Block) {
    let code_for = |in_digression| if owner == Owner::Digression { in_digression } else { Code::SyntaxError };
    let entries = item_entries(item);
    let Some(&first) = entries.first().filter(|_| item.is_item()) else {
        lowering
            .report(code_for(Code::DigressionActionNotListed), item.span(), "each action under `DO` is a list item")
            .help("begin it with `- `");
        return;
    };
    if block.ends_by(|last| leaves(last) || (owner == Owner::Digression && matches!(last, Action::Handoff(_)))) {
        lowering
            .report(
                code_for(Code::DigressionTerminalNotLast),
                item.span(),
                "this action can never run: the one before it leaves",
            )
            .help("put `GOTO`, `COMPLETE`, `HANDOFF` or `RESUME` last");
    }
    let word =
        if first.key().is_empty() { first.raw().split_whitespace().next().unwrap_or_default() } else { first.key() };
    let word = word.to_uppercase();
    if skip_language_action(&mut lowering.cx, item) {
        return;
    }
    if owner == Owner::Start && !["SET", "CALL", "CALL_SPEC", "HANDOFF"].contains(&word.as_str()) {
        let message = format!("`{word}` does not run in this `DO`, and is dropped");
        lowering
            .report(Code::StartActionDropped, first.span(), message)
            .help("only `SET`, `CALL` and one `HANDOFF` do; put a `RESPOND` in the branch itself");
        return;
    }
    let everywhere = ["RESPOND", "SET", "CLEAR", "CALL", "DELEGATE", "HANDOFF", "GOTO"];
    lowering.cx.report.offer(first.span(), everywhere.into_iter().chain((owner != Owner::Digression).then_some("LOG")));
    let reads_first = matches!(word.as_str(), "RESPOND" | "CALL" | "CALL_SPEC");
    let mut keys = Keys::new(entries.iter().copied().skip(usize::from(!reads_first)));
    match word.as_str() {
        "RESPOND" => respond(&mut lowering.cx, &mut keys, block),
        "CALL" | "CALL_SPEC" => calls::calls(lowering, &mut keys, Beside::Fine, block),
        "SET" => assignments::set(lowering, first, block),
        "CLEAR" => assignments::clear(&mut lowering.cx, first, block),
        "LOG" if owner != Owner::Digression => assignments::log(&mut lowering.cx, first, block),
        "DELEGATE" => delegates::delegate_step(lowering, first, &mut keys, owner, block),
        "HANDOFF" => handoffs::handoff_step(lowering, first, &mut keys, owner, block),
        "GOTO" | "THEN" | "TRANSITION" => lowering.go(first, block),
        "COMPLETE" if is_switched_on(&mut lowering.cx, first) => lowering.complete(first.span(), block),
        "RESUME" if owner == Owner::Digression => {
            block.actions.extend(is_switched_on(&mut lowering.cx, first).then_some(Action::Resume))
        }
        "COMPLETE" => {}
        _ => {
            let (code, known) = match owner {
                Owner::Digression => (Code::DigressionActionUnknown, "`RESUME`"),
                _ => (Code::InvalidValue, "`LOG`"),
            };
            lowering.report(code, first.span(), format!("`{word}` is not an action that can stand here")).help(
                format!("use `RESPOND`, `SET`, `CLEAR`, `CALL`, `DELEGATE`, `HANDOFF`, `GOTO`, `COMPLETE` or {known}"),
            );
            return;
        }
    }
    keys.finish(lowering.cx.report);
}

/// True if this list item switches the language, which is then noted as having no effect.
pub(crate) fn skip_language_action(cx: &mut Context, item: &Node) -> bool {
    let is_switch = |first: &&Node| LANGUAGE_ACTIONS.iter().any(|word| first.is(word) || is_bare(first, word));
    let Some(action) = item.children().first().filter(|first| item.is_item() && is_switch(first)) else {
        return false;
    };
    cx.report
        .add(Code::Ignored, action.span(), "this does not change the language here")
        .help("write `SET: language = \"es\"`");
    true
}

/// `- RESUME` and `- RESUME: true` mean the same.
fn is_switched_on(cx: &mut Context, action: &Node) -> bool {
    if action.key().is_empty() {
        check_stands_alone(cx, action);
        return true;
    }
    !action.has_value() || action.flag(cx.report)
}
