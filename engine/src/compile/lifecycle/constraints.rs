//! The `CONSTRAINTS` section.

use std::sync::Arc;

use crate::compile::lowering::{Block, Lowering};
use crate::compile::messages;
use crate::compile::targets::Escalation;
use crate::compile::words::{after_keyword, split_at_keyword};
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{
    Action, Announcement, BlockId, Constraint, ConstraintScope, Demand, EdgeKind, Entry, Origin, Path,
};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node, unquoted, without_comment};

/// Jumps that one rule may make in a conversation; the next escalates.
const MAX_JUMPS: u32 = 3;
const KEYWORDS: [(&str, Demand); 4] =
    [("REQUIRE", Demand::Require), ("LIMIT", Demand::Require), ("RESTRICT", Demand::Restrict), ("WARN", Demand::Warn)];

/// What a rule's `ON_FAIL` says besides its actions.
#[derive(Default)]
struct Repeats<'n> {
    most: Option<u32>,
    on_exhausted: Option<&'n Node>,
    moves_on: bool,
}

impl Lowering<'_> {
    pub(in crate::compile) fn constraints(&mut self, section: &Node) {
        for line in self.cx.lines_below(section) {
            if line.is_item() {
                self.constraint(line);
                continue;
            }
            if !line.is("always") {
                self.report(Code::ConstraintLabel, line.span(), "a label does not limit when its rules apply")
                    .help("scope a rule with `WHEN`, or with `BEFORE calling tool`");
            }
            self.cx.items(line).into_iter().for_each(|(item, _)| self.constraint(item));
        }
    }

    fn constraint(&mut self, item: &Node) {
        let line = without_comment(&item.line(), self.cx.report);
        let Some((rest, demand)) =
            KEYWORDS.iter().find_map(|&(keyword, demand)| Some((after_keyword(&line, keyword)?, demand)))
        else {
            item.entries(|_| false);
            self.report(Code::PlainConstraintListItems, item.span(), "this is not a rule, so nothing enforces it")
                .help("write `- REQUIRE: condition`");
            return;
        };
        let mut keys = Keys::new(item.entries(|_| false).into_iter().skip(1));
        let same = |word: &str, keyword: &str| word == keyword;
        let (rest, when) = split_at_keyword(&rest, "WHEN", same);
        let (text, before) = split_at_keyword(&rest, "BEFORE", same);
        let when = when
            .or_else(|| keys.take("WHEN").map(|when| when.code(self.cx.report)))
            .map(|when| self.cx.condition_from(&when));
        let before = before.or_else(|| keys.take("BEFORE").map(|before| before.word(self.cx.report)));
        let condition = self.cx.condition_from(&text);
        let scope = before.map_or(Some(ConstraintScope::Always), |before| self.constraint_scope(&before));
        let (Some(scope), None) = (scope, condition.prose()) else { return };
        self.check_tool_args(&condition);

        let name = format!("constraint {}", self.agent.constraints.len() + 1);
        let mut on_fail = self.anywhere(&name, EdgeKind::Constraint).via(EdgeKind::Constraint, condition.text());
        let exhausted = on_fail.child("on_exhausted");
        let mut repeats = Repeats::default();
        match keys.take("ON_FAIL").filter(|_| demand != Demand::Warn) {
            Some(node) if !node.has_value() => self.violation_block(node, &mut repeats, &mut on_fail),
            Some(node) => {
                self.violation_action(node, &mut on_fail);
                self.repeats(&mut Keys::of(node), &mut repeats, true);
            }
            None => on_fail.actions.extend([Action::Announce(Announcement::ConstraintBlocked), Action::Halt]),
        }
        self.repeats(&mut keys, &mut repeats, false);
        keys.finish(self.cx.report);

        self.check_way_back(&condition, &on_fail);
        let limit = self.repeat_limit(&repeats, &on_fail, exhausted, text.span());
        let needs = needs(&condition, &scope);
        if scope == ConstraintScope::Always && demand != Demand::Warn && limit.is_none() {
            self.check_way_out(&condition, &on_fail);
        }
        let (on_fail, checks_again) = (self.add(on_fail), !repeats.moves_on);
        self.agent.constraints.push(Constraint {
            name: name.into(),
            demand,
            condition,
            when,
            scope,
            needs,
            on_fail,
            checks_again,
            limit,
        });
    }

    fn constraint_scope(&mut self, before: &Snippet) -> Option<ConstraintScope> {
        if let Some(tool) = after_keyword(before, "calling").filter(|tool| !tool.text().is_empty()) {
            let name = tool.text().trim_end_matches("()");
            if !self.agent.tools.contains_key(name) {
                self.report_undeclared_tool(name, tool.span());
            }
            return Some(ConstraintScope::Calling(name.into()));
        }
        if after_keyword(before, "returning").is_some_and(|rest| rest.text().eq_ignore_ascii_case("results")) {
            return Some(ConstraintScope::Responding);
        }
        self.report(
            Code::ConstraintScopeUnknown,
            before.span(),
            "there is no such moment, so this rule is never checked",
        )
        .help("write `BEFORE calling tool` or `BEFORE returning results`");
        None
    }

    fn check_tool_args(&mut self, condition: &Condition) {
        condition.expr().each_path(&mut |path, span| {
            if !self.agent.settings.guardrail_builtins && path.first().is_some_and(|root| &**root == "tool_args") {
                self.report(Code::GuardrailBuiltinNotBound, span, "`tool_args` has no value in this agent")
                    .help("add `guardrail_builtins: true` under `EXECUTION`");
            }
        });
    }

    fn check_way_out(&mut self, condition: &Condition, on_fail: &Block) {
        let mut reads_field = false;
        condition
            .expr()
            .each_path(&mut |path, _| reads_field |= path.first().is_some_and(|root| self.fields.contains_key(root)));
        let only_halts =
            on_fail.actions.iter().all(|action| matches!(action, Action::Say(_) | Action::Announce(_) | Action::Halt));
        if reads_field && only_halts {
            self.report(
                Code::ConstraintNoWayOut,
                condition.span(),
                "the value stays stored, so once this rule breaks it breaks on every turn",
            )
            .help("give `ON_FAIL` a `COLLECT: [field]`");
        }
    }

    /// A `GOTO` to the step that gathered the offending value asks nothing while the value is still there.
    fn check_way_back(&mut self, condition: &Condition, on_fail: &Block) -> Option<()> {
        let edge = on_fail
            .actions
            .iter()
            .find_map(|action| if let Action::Go { edge, .. } = action { Some(*edge) } else { None })?;
        let (target, span) = (self.graph.edge_endpoints(edge)?.1, self.graph.edge_weight(edge)?.span);
        let (name, step) = self.agent.steps.get_index(self.graph.node_weight(target)?.step?.0)?;
        let fields = &step.gather.as_ref()?.fields;
        let field = condition.compared_variables().into_iter().find(|variable| fields.contains_key(variable))?;
        let facts = self.facts.steps.get(&target)?;
        if !facts.listens && !facts.clears_a_field && !on_fail.way.cleared.iter().any(|it| fields.contains_key(it)) {
            let message = format!("`{name}` still has its answers, so coming back asks nothing");
            self.report(Code::FlowReentryWithoutClear, span, message)
                .help(format!("give `ON_FAIL` a `CLEAR: [{field}]`"));
        }
        Some(())
    }

    /// The one-line forms of `ON_FAIL` and `ON_EXHAUSTED`.
    fn violation_action(&mut self, node: &Node, block: &mut Block) {
        let is_text = node.is_block() || (node.is_quoted() && node.form() == crate::syntax::Form::Lines);
        let text = if is_text { Snippet::default() } else { node.code(self.cx.report) };
        // Only capitals make a keyword: a message may well begin with "Block" or "Respond".
        let after = |keyword| {
            after_keyword(&text, keyword).filter(|rest| text.text().starts_with(keyword) || rest.text().is_empty())
        };
        if let Some(rest) = after("ESCALATE") {
            let escalation = self.escalation(&rest);
            self.escalate(escalation, text.span(), block);
        } else if let Some(agent) = after("HANDOFF") {
            self.hand_off_to(&agent, Origin::Named, block);
        } else if let Some(step) = after("GOTO") {
            self.go_with_entry(&step, Entry::Unchecked, block);
        } else {
            block.push(match after("RESPOND").or_else(|| after("BLOCK")) {
                Some(rest) if rest.text().is_empty() => Action::Announce(Announcement::ConstraintBlocked),
                Some(rest) => Action::Say(Arc::new(messages::inline(&unquoted(&rest), &mut self.cx))),
                None => Action::Say(Arc::new(messages::text_or_template(node, &mut self.cx))),
            });
        }
        block.push(Action::Halt);
    }

    fn violation_block<'n>(&mut self, node: &'n Node, repeats: &mut Repeats<'n>, block: &mut Block) {
        let mut keys = Keys::of(node);
        self.clears(&mut keys, block);
        self.respond(&mut keys, block);
        let (collect, target) = (keys.take("COLLECT"), keys.take("GOTO"));
        let retry = keys.take("RETRY").filter(|retry| retry.flag(self.cx.report));
        repeats.moves_on =
            keys.take("THEN").and_then(|then| self.cx.one_of(then, &[("continue", true), ("retry", false)]))
                == Some(true);
        match (collect, target, retry) {
            (Some(fields), ..) => self.collect_again(fields, block),
            (None, Some(target), _) => {
                let target = target.word(self.cx.report);
                self.go_with_entry(&target, Entry::Unchecked, block);
            }
            (None, None, Some(retry)) => self.reenter(Entry::Unchecked, retry.span(), block),
            (None, None, None) => {
                let is_silent = !block.ends_by(|last| matches!(last, Action::Say(_)));
                block.actions.extend(is_silent.then_some(Action::Announce(Announcement::ConstraintBlocked)));
                block.push(Action::Halt);
            }
        }
        self.repeats(&mut keys, repeats, true);
    }

    fn collect_again(&mut self, names: &Node, block: &mut Block) {
        self.clear(names, block);
        let names = names.list(self.cx.report);
        let fields =
            names.iter().map(|name| self.fields.get(name.text()).cloned().unwrap_or_else(|| plain_field(name)));
        let fields: Vec<_> = fields.collect();
        self.cx.written.extend(fields.iter().map(|field| field.name().clone()));
        self.ask_aside(fields, block);
    }

    fn repeats<'n>(&mut self, keys: &mut Keys<'n>, repeats: &mut Repeats<'n>, is_last: bool) {
        repeats.most =
            keys.take("MAX_REPEATS").and_then(|most| most.whole(0..=u32::MAX, self.cx.report)).or(repeats.most);
        repeats.on_exhausted = keys.take("ON_EXHAUSTED").or(repeats.on_exhausted);
        if is_last {
            std::mem::replace(keys, Keys::new([])).finish(self.cx.report);
        }
    }

    fn repeat_limit(
        &mut self,
        repeats: &Repeats,
        on_fail: &Block,
        mut exhausted: Block,
        span: Span,
    ) -> Option<(u32, BlockId)> {
        let jumps = on_fail.actions.iter().any(|action| matches!(action, Action::Go { .. } | Action::Reenter(_)));
        let declared = repeats.most.filter(|&most| !jumps || most <= MAX_JUMPS);
        let most = declared.or(jumps.then_some(MAX_JUMPS))?;
        match repeats.on_exhausted.filter(|_| declared.is_some()) {
            Some(action) => self.violation_action(action, &mut exhausted),
            None => self.escalate(Escalation::because("A constraint was broken too many times"), span, &mut exhausted),
        }
        Some((most, self.add(exhausted)))
    }
}

/// What an unscoped rule waits for before it is checked.
fn needs(condition: &Condition, scope: &ConstraintScope) -> Vec<Path> {
    let mut paths = Vec::new();
    if *scope == ConstraintScope::Always && !condition.tests_presence() && !condition.is_only_or_terms() {
        condition.expr().each_path(&mut |path, _| paths.push(path.to_vec()));
    }
    paths
}

/// A variable that no GATHER defines is asked for as text, by its label.
fn plain_field(name: &Snippet) -> crate::program::Field {
    let spec = crate::understand::FieldSpec { name: name.text().into(), ..Default::default() };
    crate::program::Field { spec, span: name.span(), ..Default::default() }
}
