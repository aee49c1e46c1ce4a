//! Branch lists, their bodies, and `DO` lists.

use std::sync::Arc;

use crate::compile::calls::Beside;
use crate::compile::lowering::{Block, Lowering};
use crate::compile::messages;
use crate::compile::words::{LANGUAGE_ACTIONS, is_bare, item_entries};
use crate::diagnostic::Code;
use crate::program::{Action, Branch, EdgeKind, Entry};
use crate::source::Span;
use crate::syntax::{Keys, Node};

const TARGET_KEYS: [&str; 3] = ["THEN", "GOTO", "TRANSITION"];

/// Whose `DO` list it is, which decides the actions that it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::compile) enum Owner {
    Step,
    Digression,
    Start,
}

/// A branch whose list decides what happens if it has no target.
pub(super) struct OpenBranch {
    pub(super) span: Span,
    pub(super) condition: Option<crate::expr::Condition>,
    pub(super) body: Block,
}

impl OpenBranch {
    pub(super) fn has_target(&self) -> bool {
        self.body.actions.iter().any(|action| leaves(action) || matches!(action, Action::Handoff(_) | Action::Rest))
    }
}

/// Whether nothing after it runs.
pub(super) fn leaves(action: &Action) -> bool {
    matches!(action, Action::Go { .. } | Action::Escalate(_) | Action::Reenter(_) | Action::Resume)
}

impl Lowering<'_> {
    /// Reads a target, one branch body, or a branch list.
    pub(super) fn branches(&mut self, node: &Node, kind: EdgeKind, parent: &Block) -> Vec<OpenBranch> {
        let name = node.key().to_lowercase();
        if !node.is_list() {
            let mut body = parent.child(&name).via(kind, "");
            if node.has_value() {
                self.go(node, &mut body);
            } else {
                self.body(Keys::of(node), &mut body);
            }
            return vec![OpenBranch { span: node.span(), condition: None, body }];
        }
        let mut branches: Vec<OpenBranch> = Vec::new();
        for (index, (item, _)) in (0..).zip(self.cx.items(node)) {
            if branches.last().is_some_and(|last| last.condition.is_none()) {
                self.report(
                    Code::InvalidValue,
                    item.span(),
                    "this branch can never run: the one before it has no `IF`",
                )
                .help("put the `ELSE` last");
            }
            let (condition, keys) = self.branch_condition(item);
            let label = condition.as_ref().map_or("else", |condition| condition.text());
            let mut body = parent.child(&format!("{name} {}", index + 1)).via(kind, label);
            body.way.branch = Some(index);
            self.body(keys, &mut body);
            branches.push(OpenBranch { span: item.span(), condition, body });
        }
        branches
    }

    /// An item's `IF`, and its other keys.
    pub(in crate::compile) fn branch_condition<'n>(
        &mut self,
        item: &'n Node,
    ) -> (Option<crate::expr::Condition>, Keys<'n>) {
        let entries = item_entries(item);
        self.check_else_is_first(&entries);
        let (bare, keyed): (Vec<&Node>, Vec<&Node>) = entries.into_iter().partition(|entry| is_bare(entry, "ELSE"));
        bare.into_iter().for_each(|word| self.check_stands_alone(word));
        let mut keys = Keys::new(keyed);
        if let Some(otherwise) =
            keys.take("ELSE").filter(|otherwise| otherwise.has_value() && otherwise.raw() != "true")
        {
            self.report(Code::InvalidValue, otherwise.value_span(), "`ELSE` takes no value")
                .help("put its actions on the lines below");
        }
        (keys.take_any(&["IF", "CONDITION"]).map(|condition| self.cx.condition(condition)), keys)
    }

    /// An `ELSE` within an `IF` item would never run.
    fn check_else_is_first(&mut self, entries: &[&Node]) {
        let has_condition = entries.iter().any(|entry| entry.is("IF") || entry.is("CONDITION"));
        for later in entries.iter().skip(1).filter(|entry| entry.is("ELSE") || is_bare(entry, "ELSE")) {
            if has_condition || !later.children().is_empty() {
                self.report(Code::InvalidValue, later.span(), "this `ELSE` is part of the branch above it")
                    .help("begin a new item with `- ELSE:`");
            }
        }
    }

    /// For a bare word, since `- ELSE IF ready` must not pass for `- ELSE`.
    fn check_stands_alone(&mut self, line: &Node) {
        let Some((word, rest)) = line.raw().split_once(char::is_whitespace) else { return };
        if !["#", "//"].iter().any(|comment| rest.trim_start().starts_with(comment)) {
            self.report(Code::InvalidValue, line.span(), format!("nothing can follow `{word}`"))
                .help("put a condition in an `- IF:` item, and words in a `RESPOND`");
        }
    }

    /// Finishes branches. One that does not leave the step ends with `otherwise`.
    pub(super) fn close(&mut self, branches: Vec<OpenBranch>, otherwise: impl Fn() -> Option<Action>) -> Vec<Branch> {
        let close = |OpenBranch { condition, body, .. }| {
            let tail = otherwise().filter(|_| !body.ends_by(leaves));
            Branch { condition, body: self.add(body.with(tail)) }
        };
        branches.into_iter().map(close).collect()
    }

    pub(super) fn body(&mut self, mut keys: Keys, block: &mut Block) {
        let is_failure = block.way.kind == EdgeKind::OnFail;
        self.clears(&mut keys, block);
        if let Some(collect) = is_failure.then(|| keys.take("COLLECT")).flatten() {
            self.clear(collect, block);
        }
        self.sets(&mut keys, block);
        self.logs(&mut keys, block);
        self.calls(&mut keys, Beside::NotPortable, block);
        self.respond(&mut keys, block);
        self.action_lists(&mut keys, Owner::Step, block);
        if let Some(delegate) = keys.take("DELEGATE") {
            self.delegate_step(delegate, &mut keys, Owner::Step, block);
        }
        if let Some(handoff) = keys.take("HANDOFF") {
            self.handoff_step(handoff, &mut keys, Owner::Step, block);
        }
        let retry = is_failure.then(|| keys.take("RETRY")).flatten().filter(|retry| retry.flag(self.cx.report));
        let complete = keys.take("COMPLETE").filter(|complete| complete.flag(self.cx.report));
        match (keys.take_any(&TARGET_KEYS), complete, retry) {
            (Some(target), ..) => self.go(target, block),
            (None, Some(complete), _) => self.complete(complete.span(), block),
            (None, None, Some(retry)) => self.reenter(Entry::Checked, retry.span(), block),
            (None, None, None) => {}
        }
        keys.ignore(&LANGUAGE_ACTIONS, self.cx.report);
        keys.finish(self.cx.report);
    }

    pub(in crate::compile) fn respond(&mut self, keys: &mut Keys, block: &mut Block) {
        block.actions.extend(messages::respond(keys, &mut self.cx).map(|message| Action::Say(Arc::new(message))));
    }

    pub(in crate::compile) fn action_lists(&mut self, keys: &mut Keys, owner: Owner, block: &mut Block) {
        for list in keys.take_all("DO") {
            for line in self.cx.lines_below(list) {
                self.listed_action(line, owner, block);
            }
        }
    }

    fn listed_action(&mut self, item: &Node, owner: Owner, block: &mut Block) {
        let code_for = |in_digression| if owner == Owner::Digression { in_digression } else { Code::SyntaxError };
        let entries = item_entries(item);
        let Some(&first) = entries.first().filter(|_| item.is_item()) else {
            self.report(
                code_for(Code::DigressionActionNotListed),
                item.span(),
                "each action under `DO` is a list item",
            )
            .help("begin it with `- `");
            return;
        };
        if block.ends_by(|last| leaves(last) || (owner == Owner::Digression && matches!(last, Action::Handoff(_)))) {
            self.report(
                code_for(Code::DigressionTerminalNotLast),
                item.span(),
                "this action can never run: the one before it leaves",
            )
            .help("put `GOTO`, `COMPLETE`, `HANDOFF` or `RESUME` last");
        }
        let word = if first.key().is_empty() {
            first.raw().split_whitespace().next().unwrap_or_default()
        } else {
            first.key()
        };
        let word = word.to_uppercase();
        if self.skip_language_action(item) {
            return;
        }
        if owner == Owner::Start && !["SET", "CALL", "CALL_SPEC", "HANDOFF"].contains(&word.as_str()) {
            self.report(
                Code::StartActionDropped,
                first.span(),
                format!("`{word}` does not run in this `DO`, and is dropped"),
            )
            .help("only `SET`, `CALL` and one `HANDOFF` do; put a `RESPOND` in the branch itself");
            return;
        }
        let reads_first = matches!(word.as_str(), "RESPOND" | "CALL" | "CALL_SPEC");
        let mut keys = Keys::new(entries.iter().copied().skip(usize::from(!reads_first)));
        match word.as_str() {
            "RESPOND" => self.respond(&mut keys, block),
            "CALL" | "CALL_SPEC" => self.calls(&mut keys, Beside::Fine, block),
            "SET" => self.set(first, block),
            "CLEAR" => self.clear(first, block),
            "LOG" if owner != Owner::Digression => self.log(first, block),
            "DELEGATE" => self.delegate_step(first, &mut keys, owner, block),
            "HANDOFF" => self.handoff_step(first, &mut keys, owner, block),
            "GOTO" | "THEN" | "TRANSITION" => self.go(first, block),
            "COMPLETE" if self.is_switched_on(first) => self.complete(first.span(), block),
            "RESUME" if owner == Owner::Digression => {
                block.actions.extend(self.is_switched_on(first).then_some(Action::Resume))
            }
            "COMPLETE" => {}
            _ => {
                let (code, known) = match owner {
                    Owner::Digression => (Code::DigressionActionUnknown, "`RESUME`"),
                    _ => (Code::InvalidValue, "`LOG`"),
                };
                self.report(code, first.span(), format!("`{word}` is not an action that can stand here")).help(
                    format!(
                        "use `RESPOND`, `SET`, `CLEAR`, `CALL`, `DELEGATE`, `HANDOFF`, `GOTO`, `COMPLETE` or {known}"
                    ),
                );
                return;
            }
        }
        keys.finish(self.cx.report);
    }

    /// True if this list item switches the language, which is then noted as having no effect.
    pub(in crate::compile) fn skip_language_action(&mut self, item: &Node) -> bool {
        let is_switch = |first: &&Node| LANGUAGE_ACTIONS.iter().any(|word| first.is(word) || is_bare(first, word));
        let Some(action) = item.children().first().filter(|first| item.is_item() && is_switch(first)) else {
            return false;
        };
        self.report(Code::Ignored, action.span(), "the language is set when the conversation starts, and stays")
            .help("remove it, unless the flow also runs upstream");
        true
    }

    /// `- RESUME` and `- RESUME: true` mean the same.
    fn is_switched_on(&mut self, action: &Node) -> bool {
        if action.key().is_empty() {
            self.check_stands_alone(action);
            return true;
        }
        !action.has_value() || action.flag(self.cx.report)
    }
}
